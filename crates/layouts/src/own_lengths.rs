//! Records that state their lengths: by a prefix that the layout leaves out, or in one of the layout's own fields.

use fanfold_core::Line;
use fanfold_discover::{Sample, lengths};
use fanfold_mapping::{Input, LengthField, RecordPrefix};

/// The fields of a layout that might hold their record's length.
#[derive(Default)]
pub struct OwnLengths {
    /// Each with its name.
    pub fields: Vec<(String, LengthField)>,
    /// Whether the layout's first four bytes could be the record's prefix, and whether their name says so.
    pub may_be_prefix: bool,
    pub is_named_prefix: bool,
}

impl OwnLengths {
    /// `input` with each way in which the data's records state their lengths, the likeliest first, and a note on it.
    /// `guessed` is what the data shows by itself, and `length` is that of the layout's longest record.
    pub fn inputs(&self, sample: &Sample, guessed: &Input, input: &Input, length: u32) -> Vec<(Input, Option<String>)> {
        let Input { record_prefix, block_prefix, .. } = *guessed;
        let input = Input { record_length: None, block_prefix, ..input.clone() };
        // Any digits lead from one place to another for a while, unless a prefix bears them out.
        let widths = |input: &Input| {
            let (records, is_sound) = lengths::measured_records(sample, input)?;
            (is_sound || record_prefix.is_some()).then(|| Vec::from_iter(records.iter().map(Line::width)))
        };
        let by_field = |(name, field): &(String, LengthField)| {
            let input = Input { length_field: Some(*field), tab_size: None, ..input.clone() };
            let widths = widths(&input).filter(|widths| widths.iter().all(|width| *width <= length))?;
            Some(((input, Some(format!("Each record is as long as {name} says."))), widths))
        };
        if record_prefix.is_none() {
            let is_fixed = guessed.record_length == Some(length) && sample.may_divide_by(length);
            let varies = |widths: &[u32]| widths.len() > 1 && widths.iter().any(|width| *width < length);
            let mut found = self.fields.iter().filter(|_| !is_fixed).filter_map(by_field);
            return Vec::from_iter(found.find(|(_, widths)| varies(widths)).map(|(way, _)| way));
        }
        let prefixed = (Input { record_prefix, ..input.clone() }, None);
        let fills = widths(&prefixed.0).is_some_and(|widths| widths.contains(&length));
        let is_in_prefix = |field: &LengthField| (field.start - 1 + field.length) as usize <= RecordPrefix::BYTES;
        match self.fields.iter().filter(|(_, field)| self.may_be_prefix && is_in_prefix(field)).find_map(by_field) {
            Some((declared, widths)) if !fills && (self.is_named_prefix || widths.contains(&length)) => {
                vec![declared, prefixed]
            }
            declared => [prefixed].into_iter().chain(declared.map(|(way, _)| way)).collect(),
        }
    }
}
