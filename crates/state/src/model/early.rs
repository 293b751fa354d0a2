//! Edits that come while the file is still being guessed. They wait, and are made in the guess when it comes.

use fanfold_mapping::{Input, Mapping, Record};
use fanfold_protocol::Request;
use serde_json::Value;

#[derive(Clone, Default)]
pub struct EarlyEdits {
    /// The mapping as it was before the first of them.
    pub base: Option<Mapping>,
    /// The last that the engine has to work out.
    pub request: Option<Request>,
}

fn pick<T: PartialEq + Clone>(base: &T, edited: &T, fresh: &T) -> T {
    if edited == base { fresh.clone() } else { edited.clone() }
}

/// `fresh`, with what has changed from `base` to `edited`. Fields are carried over only if `base` was of the same file.
pub fn merged(base: &Mapping, edited: &Mapping, fresh: &Mapping, is_of_file: bool) -> Mapping {
    let keeps_records = is_of_file || base.records == fresh.records;
    Mapping {
        name: pick(&base.name, &edited.name, &fresh.name),
        notes: pick(&base.notes, &edited.notes, &fresh.notes),
        steps: pick(&base.steps, &edited.steps, &fresh.steps),
        results: pick(&base.results, &edited.results, &fresh.results),
        output: pick(&base.output, &edited.output, &fresh.output),
        input: inputs(&base.input, &edited.input, &fresh.input).unwrap_or(edited.input.clone()),
        records: if keeps_records {
            records(&base.records, &edited.records, &fresh.records)
        } else {
            fresh.records.clone()
        },
        ..fresh.clone()
    }
}

/// Key by key.
fn inputs(base: &Input, edited: &Input, fresh: &Input) -> Option<Input> {
    let [base, edited, mut fresh] = [base, edited, fresh].map(|input| match serde_json::to_value(input) {
        Ok(Value::Object(keys)) => keys,
        _ => Default::default(),
    });
    for key in base.keys().chain(edited.keys()).filter(|key| base.get(*key) != edited.get(*key)) {
        match edited.get(key) {
            Some(value) => fresh.insert(key.clone(), value.clone()),
            None => fresh.remove(key),
        };
    }
    serde_json::from_str(&Value::Object(fresh).to_string()).ok()
}

/// Field by field, where all three have the same one table.
fn records(base: &Vec<Record>, edited: &Vec<Record>, fresh: &Vec<Record>) -> Vec<Record> {
    match (&base[..], &edited[..], &fresh[..]) {
        ([base], [edited], [fresh])
            if [edited, fresh].iter().all(|one| one.fields.len() == base.fields.len() && one.children.is_empty()) =>
        {
            let fields = base.fields.iter().zip(&edited.fields).zip(&fresh.fields);
            let fields = fields.map(|((base, edited), fresh)| pick(base, edited, fresh)).collect();
            vec![Record { fields, ..pick(base, edited, fresh) }]
        }
        _ => pick(base, edited, fresh),
    }
}
