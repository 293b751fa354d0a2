//! What is done with an input, and what must hold besides no panic, hang or runaway memory.

use fanfold_engine::{Job, Options, Sample, Scratch, Step, import, is_layout, layout_text, printable, schema_csv};
use fanfold_mapping::{DocumentSettings, Mapping, Step as TableStep};
use fanfold_protocol::{Destination, Diagnostic, Summary};
use fanfold_sources::Document;
use serde_json::json;

use crate::input::divided;
use crate::seeds;

/// Runs the mapping with the data as its input, and as each source that it joins.
fn convert(mapping: &Mapping, data: &[u8], chunk: usize) -> Result<(Vec<u8>, Summary), Diagnostic> {
    let joined = mapping.all_steps().filter_map(|step| match step {
        TableStep::Join(join) => Some((join.source.clone(), vec![1])),
        _ => None,
    });
    let options = Options {
        destination: Destination::FileOrZip,
        keep_going: true,
        list_rejects: true,
        sources: joined.collect(),
        ..Options::default()
    };
    let names = vec!["data".into(); if options.sources.is_empty() { 1 } else { 2 }];
    let mut job = Job::new(mapping, names, options, Scratch::new(None))?;
    let mut written = std::collections::HashMap::<_, Vec<u8>>::new();
    loop {
        match job.step()? {
            Step::Need { offset, .. } => match &data[offset as usize..] {
                [] => job.end_source(),
                rest => job.feed(&rest[..rest.len().min(chunk)]),
            },
            Step::Output(stream) => written.entry(stream).or_default().extend(job.output()),
            Step::Progress => {}
            Step::Done => break,
        }
    }
    let summary = job.summary();
    assert_eq!(summary.lines, summary.accounts().iter().map(|(count, _)| count).sum::<u64>() + summary.rejected);
    let mut written: Vec<_> = written.into_values().collect();
    written.sort();
    Ok((written.concat(), summary))
}

/// Two bytes choose a test case's mapping, and the rest is data. Chunking must change nothing.
pub fn reader(input: &[u8]) {
    let Some((choice, data)) = input.split_first_chunk() else { return };
    let (mapping, _) = &seeds::MAPPINGS[usize::from(u16::from_le_bytes(*choice)) % seeds::MAPPINGS.len()];
    assert_eq!(convert(mapping, data, usize::MAX), convert(mapping, data, 1 + data.len() % 7));
}

/// A mapping that opens must open as the same once it is saved.
pub fn mapping(input: &[u8]) {
    let (text, data) = divided(input);
    let Ok(mapping) = Mapping::from_json(&String::from_utf8_lossy(text)) else { return };
    assert_eq!(Mapping::from_json(&mapping.to_json()).as_ref(), Ok(&mapping));
    let _ = (convert(&mapping, data, usize::MAX), schema_csv(&mapping), printable(&mapping));
}

pub fn guess(data: &[u8]) {
    let mapping = fanfold_engine::guess(&Sample::of(data)).mapping;
    assert_eq!(mapping.validate(), Ok(()));
    let _ = convert(&mapping, data, usize::MAX);
}

/// Any layout: the seeds decide which importer is tried most.
pub fn layout(input: &[u8]) {
    let (text, data) = divided(input);
    let text = layout_text(text);
    is_layout(&text);
    // Trying a layout on data takes far longer than parsing it.
    let sample = (!data.is_empty() && input.len().is_multiple_of(8)).then(|| Sample::of(data));
    let Ok(imported) = import(&text, sample.as_ref()) else { return };
    for (_, mapping) in &imported.readings {
        assert_eq!(mapping.validate(), Ok(()));
    }
}

pub fn expression(input: &[u8]) {
    const NAMES: [&str; 9] = ["name", "n", "pay", "rate", "day", "at", "ok", "none", "Net pay"];
    const TYPES: [&str; 9] =
        ["text", "integer", "decimal", "float", "date", "datetime", "boolean", "integer", "decimal"];
    const ROWS: &str = "Ünal Oy,7,10.50,2.5,2024-01-31,2024-02-29 13:05:09.50,Y,,-0.05\n\
        ,-99999999999999999999999999999999999999,0.00000000000000000001,1e308,0001-01-01,9999-12-31 23:59:59,N,,0\n";
    let Ok(text) = str::from_utf8(input) else { return };
    let fields: Vec<_> = NAMES.iter().zip(TYPES).map(|(name, of)| json!({"name": name, "type": of})).collect();
    let value = json!({"name": "x", "value": text});
    for step in [json!({"compute": value}), json!({"aggregate": {"values": [value]}})] {
        let records = json!([{"name": "row", "fields": fields}]);
        let mapping = json!({"version": 1, "input": {"delimiter": ","}, "records": records, "steps": [step]});
        if let Ok(mapping) = Mapping::from_json(&mapping.to_string()) {
            let _ = convert(&mapping, ROWS.as_bytes(), usize::MAX);
        }
    }
}

pub fn task(input: &[u8]) {
    const RECORDS: &[u8] = b"NYANN   010.502024-03-01\nCABOB       -42023-12-31\n1,a\n";
    let task = String::from_utf8_lossy(input);
    let surroundings =
        fanfold_dtl::Surroundings { variable: &|_| Some("folder".into()), dictionary: &|_| Ok(task.to_string()) };
    let Ok(plan) = fanfold_dtl::translate(&task, surroundings) else { return };
    for target in &plan.targets {
        let _ = convert(&target.mapping, RECORDS, usize::MAX);
    }
}

/// A mapping saves the settings that were found, so those must give the same text again.
pub fn document(file: Vec<u8>) {
    let Ok(mut document) = fanfold_documents::open(file, "") else { return };
    let Ok(found) = document.start(&DocumentSettings::default()) else { return };
    let Ok(text) = text_of(&mut *document) else { return };
    document.start(&found.settings).unwrap();
    assert_eq!(text_of(&mut *document), Ok(text));
}

fn text_of(document: &mut dyn Document) -> Result<String, Diagnostic> {
    let mut text = Vec::new();
    while document.read(&mut text)? < 1.0 {}
    Ok(String::from_utf8_lossy(&text).into())
}
