//! A host that runs jobs in memory.

#![allow(dead_code, reason = "each test file uses its own part")]

#[cfg(not(target_arch = "wasm32"))]
pub mod tables;

use std::cell::RefCell;
use std::rc::Rc;

use fanfold_engine::{Job, Options, Scratch, ScratchFile, Step, Stream};
use fanfold_mapping::Mapping;
use fanfold_protocol::{Diagnostic, Summary};
use serde_json::Value;

#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub files: Vec<Vec<u8>>,
    pub rejects: String,
    pub left_out: String,
    pub audit: String,
    pub summary: Summary,
}

impl Outcome {
    pub fn text(&self) -> &str {
        std::str::from_utf8(&self.files[0]).unwrap()
    }

    pub fn rejected_lines(&self) -> Vec<u64> {
        lines_in(&self.rejects)
    }

    pub fn left_out_lines(&self) -> Vec<u64> {
        lines_in(&self.left_out)
    }
}

fn lines_in(list: &str) -> Vec<u64> {
    let numbers = list.lines().filter_map(|row| row.strip_prefix("in")?.split(',').nth(1)?.parse().ok());
    numbers.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

#[derive(Clone, Default)]
pub struct MemoryFile(pub Rc<RefCell<Vec<u8>>>);

impl ScratchFile for MemoryFile {
    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> Result<(), String> {
        let (mut file, end) = (self.0.borrow_mut(), offset as usize + bytes.len());
        let len = file.len().max(end);
        file.resize(len, 0);
        file[offset as usize..end].copy_from_slice(bytes);
        Ok(())
    }

    fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> Result<(), String> {
        bytes.copy_from_slice(&self.0.borrow()[offset as usize..][..bytes.len()]);
        Ok(())
    }
}

pub fn keep_going() -> Options {
    Options { keep_going: true, list_rejects: true, list_left_out: true, ..Options::default() }
}

pub fn mapping(json: Value) -> Mapping {
    Mapping::from_json(&json.to_string()).unwrap()
}

/// Feeds the inputs in chunks of the given sizes, over and over.
pub fn run_with(
    mapping: &Mapping,
    inputs: &[Vec<u8>],
    options: Options,
    chunks: &[usize],
    scratch: Scratch,
) -> Result<Outcome, Diagnostic> {
    let mut sizes = chunks.iter().cycle();
    run_job(new_job(mapping, inputs.len(), options, scratch)?, |job, source, offset| {
        match &inputs[source][offset as usize..] {
            [] => job.end_source(),
            rest => job.feed(&rest[..rest.len().min(*sizes.next().unwrap())]),
        }
        Ok(())
    })
}

pub fn new_job(mapping: &Mapping, inputs: usize, options: Options, scratch: Scratch) -> Result<Job, Diagnostic> {
    Job::new(mapping, (0..inputs).map(|number| format!("in{number}.txt")).collect(), options, scratch)
}

/// `supply` answers the job's need of a source at an offset.
pub fn run_job(
    mut job: Job,
    mut supply: impl FnMut(&mut Job, usize, u64) -> Result<(), Diagnostic>,
) -> Result<Outcome, Diagnostic> {
    let mut outcome = Outcome { files: vec![Vec::new(); job.file_names().len()], ..Outcome::default() };
    loop {
        match job.step()? {
            Step::Need { source, offset } => supply(&mut job, source, offset)?,
            Step::Output(Stream::File(number)) => outcome.files[number].extend_from_slice(job.output()),
            Step::Output(Stream::Rejects) => outcome.rejects += std::str::from_utf8(job.output()).unwrap(),
            Step::Output(Stream::LeftOut) => outcome.left_out += std::str::from_utf8(job.output()).unwrap(),
            Step::Output(Stream::Audit) => outcome.audit += std::str::from_utf8(job.output()).unwrap(),
            Step::Progress => {}
            Step::Done => return Ok(Outcome { summary: job.summary(), ..outcome }),
        }
    }
}

pub fn run(mapping: &Mapping, input: impl AsRef<[u8]>, options: Options) -> Result<Outcome, Diagnostic> {
    run_with(mapping, &[input.as_ref().to_vec()], options, &[100_000], Scratch::new(None))
}

/// The cases in `tests/cases`.
pub fn cases() -> Vec<Value> {
    let groups = [
        include_str!("../../../../tests/cases/input.json"),
        include_str!("../../../../tests/cases/values.json"),
        include_str!("../../../../tests/cases/reports.json"),
        include_str!("../../../../tests/cases/writing.json"),
        include_str!("../../../../tests/cases/mainframe.json"),
        include_str!("../../../../tests/cases/formats.json"),
        include_str!("../../../../tests/cases/edges.json"),
        include_str!("../../../../tests/cases/occurs.json"),
        include_str!("../../../../tests/cases/steps.json"),
        include_str!("../../../../tests/cases/results.json"),
        include_str!("../../../../tests/cases/suspect.json"),
    ];
    groups.iter().flat_map(|group| serde_json::from_str::<Vec<Value>>(group).unwrap()).chain(shapes()).collect()
}

/// Those of the cases that have a report's harder shapes.
pub fn shapes() -> Vec<Value> {
    serde_json::from_str(include_str!("../../../../tests/cases/shapes.json")).unwrap()
}

/// A case's `input` or `output`, which may be given in hex.
pub fn bytes_of(case: &Value, key: &str) -> Vec<u8> {
    let Some(text) = case[key].as_str() else {
        let pairs = case[format!("{key}_hex")].as_str().unwrap().split(' ');
        return pairs.map(|pair| u8::from_str_radix(pair, 16).unwrap()).collect();
    };
    // Encoded by other code than the engine's, so that a mistake cannot cancel itself.
    match case["saved_as"].as_str().filter(|_| key == "input") {
        None => text.into(),
        Some("utf-16-le") => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Some("utf-16-be") => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        Some("cp437") => text
            .chars()
            .map(|c| {
                [('Ä', 0x8E), ('║', 0xBA), ('ß', 0xE1)]
                    .iter()
                    .find(|(known, _)| *known == c)
                    .map_or(c as u8, |(_, byte)| *byte)
            })
            .collect(),
        Some(label) => {
            encoding_rs::Encoding::for_label(label.replace("cp932", "sjis").as_bytes()).unwrap().encode(text).0.into()
        }
    }
}

pub fn inputs_of(case: &Value) -> Vec<Vec<u8>> {
    let more = case["more_inputs"].as_array().into_iter().flatten().map(|text| text.as_str().unwrap().into());
    let joined = case["sources"].as_object().into_iter().flatten().map(|(_, text)| text.as_str().unwrap().into());
    std::iter::once(bytes_of(case, "input")).chain(more).chain(joined).collect()
}

/// The options with the places of a case's sources among its inputs.
pub fn with_sources(case: &Value, options: Options) -> Options {
    let names = case["sources"].as_object().into_iter().flatten().map(|(name, _)| name.clone());
    Options { sources: names.rev().zip((0..inputs_of(case).len()).rev().map(|place| vec![place])).collect(), ..options }
}

/// A case's mapping, with what its command-line arguments change.
pub fn mapping_of(case: &Value) -> Result<Mapping, Diagnostic> {
    let mut json = case["mapping"].clone();
    for pair in case["args"].as_array().map_or(&[][..], Vec::as_slice).chunks(2) {
        json["output"][pair[0].as_str().unwrap().trim_start_matches('-')] = pair[1].clone();
    }
    Mapping::from_json(&json.to_string())
}
