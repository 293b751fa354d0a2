//! The data-driven cases, natively and in WebAssembly, whole and a byte at a time.

mod common;

use common::{MemoryFile, bytes_of, cases, inputs_of, keep_going, mapping_of, run, run_with, with_sources};
use fanfold_engine::{Guess, Options, Sample, Scratch, guess, import};
use fanfold_mapping::Mapping;
use fanfold_protocol::DiagnosticKind;
use serde_json::{Value, json};

fn fault_in(case: &Value, chunk: usize) -> Option<String> {
    // A byte at a time, all that can spill does.
    let scratch = || {
        if chunk == 1 { Scratch::new(Some(Box::new(MemoryFile::default()))).with_budget(0) } else { Scratch::new(None) }
    };
    let run =
        |options| run_with(&mapping_of(case)?, &inputs_of(case), with_sources(case, options), &[chunk], scratch());
    let rejected = case.get("rejected");
    if let Some(fails) = case.get("fails").cloned().or(rejected.map(|_| json!({"exit": 1, "says": []}))) {
        let Err(error) = run(Options::default()) else { return Some("it should fail".into()) };
        let exit = if matches!(error.kind, DiagnosticKind::Reject | DiagnosticKind::Data) { 1 } else { 2 };
        let says =
            fails["says"].as_array().unwrap().iter().all(|word| error.to_string().contains(word.as_str().unwrap()));
        if fails["exit"] != exit || !says {
            return Some(format!("it should fail with {fails}, not: {error}"));
        }
        rejected?;
    }
    let strict = Options { list_left_out: true, ..Options::default() };
    let outcome = match run(if rejected.is_some() { keep_going() } else { strict }) {
        Ok(outcome) => outcome,
        Err(error) => return Some(error.to_string()),
    };
    if outcome.files[0] != bytes_of(case, "output") {
        return Some(format!("it wrote {:?}", String::from_utf8_lossy(&outcome.files[0])));
    }
    if case.get("left_out").unwrap_or(&json!([])) != &json!(outcome.left_out_lines()) {
        return Some(format!("it left out {}", outcome.left_out));
    }
    (rejected.unwrap_or(&json!([])) != &json!(outcome.rejected_lines()))
        .then(|| format!("it rejected {}", outcome.rejects))
}

/// The one reading of a layout that is given as its lines, or as a mapping.
fn imported(layout: &Value, data: Option<&Sample>) -> Mapping {
    let Some(lines) = layout.as_array() else { return common::mapping(layout.clone()) };
    let text: String = lines.iter().flat_map(|line| [line.as_str().unwrap(), "\n"]).collect();
    let [(_, mapping)] =
        import(&text, data).unwrap_or_else(|error| panic!("{error}\n{text}")).readings.try_into().unwrap();
    mapping
}

/// These cases have no mapping. Their input is guessed, or `read_as` a layout, and may be written as
/// the layout in `write_as`. The guess may be that of another file, `guessed_from`.
/// Doubts, questions and notes must hold the words in `says`.
#[cfg_attr(not(target_arch = "wasm32"), test)]
#[cfg_attr(target_arch = "wasm32", wasm_bindgen_test::wasm_bindgen_test)]
fn guesses_and_layouts_give_their_results() {
    let fault = |mut case: Value| {
        let sample =
            Sample::of(&bytes_of(&case, if case["guessed_from"].is_null() { "input" } else { "guessed_from" }));
        let Guess { mut mapping, doubts, questions } = match case.get("read_as") {
            Some(layout) => Guess::sure(imported(layout, Some(&sample))),
            None => guess(&sample),
        };
        let mut said: Vec<String> = doubts.into_iter().map(|doubt| doubt.to_string()).collect();
        said.extend(questions.into_iter().map(|question| question.message));
        said.push(mapping.notes.clone());
        if let Some(layout) = case.get("write_as").map(|layout| imported(layout, None)) {
            mapping.write_as(&layout).unwrap();
            said.push(layout.notes);
        }
        case["mapping"] = serde_json::to_value(&mapping).unwrap();
        let mut words = case["says"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let unsaid =
            words.find(|words| !said.concat().contains(words)).map(|words| format!("no “{words}” in {said:?}"));
        fault_in(&case, usize::MAX).or(unsaid).map(|fault| format!("{}: {fault}", case["name"]))
    };
    let groups =
        [include_str!("../../../tests/cases/discovered.json"), include_str!("../../../tests/cases/next_files.json")];
    let cases = groups.into_iter().flat_map(|group| serde_json::from_str::<Vec<Value>>(group).unwrap());
    let faults: Vec<String> = cases.filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[cfg_attr(not(target_arch = "wasm32"), test)]
#[cfg_attr(target_arch = "wasm32", wasm_bindgen_test::wasm_bindgen_test)]
fn the_zengin_example_writes_a_file_that_is_known_and_adds_up() {
    let writing = Mapping::from_json(include_str!("../../../docs/examples/zengin-transfer.json")).unwrap();
    let csv = include_str!("../../../docs/examples/zengin-transfer.csv");
    let written = run(&writing, csv, Options::default()).unwrap().files.remove(0);
    let records: Vec<&[u8]> = written.split_inclusive(|&byte| byte == b'\n').collect();
    assert!(records.iter().all(|record| record[120..] == *b"\r\n"));
    assert_eq!(records.iter().map(|record| record[0]).collect::<Vec<_>>(), b"122289");
    assert!(records[4].starts_with(b"8000003000002595515 "));

    let mut reading = guess(&Sample::of(&written)).mapping;
    assert_eq!((reading.name.as_str(), reading.input.encoding_label()), ("Zengin transfer file", "shift_jis"));
    reading.output.table = Some("transfer".into());
    let read = run(&reading, &written, Options::default()).unwrap();
    assert!(read.text().contains(",0001,ｱｵｿﾞﾗ,007,ｴｷﾏｴ,0000,2,0045678,ﾕ)ｱﾙﾀﾞ-,15,"), "{}", read.text());
    assert!(read.summary.to_string().contains("2 of 2 printed totals agree"), "{}", read.summary);
    // A bank takes no full-width name.
    assert_eq!(run(&writing, csv.replace("ﾊﾅｺ", "花子"), keep_going()).unwrap().rejected_lines(), [4]);
}

#[cfg_attr(not(target_arch = "wasm32"), test)]
#[cfg_attr(target_arch = "wasm32", wasm_bindgen_test::wasm_bindgen_test)]
fn every_case_gives_its_result() {
    let faults = |case: &Value| {
        [usize::MAX, 1]
            .iter()
            .find_map(|&chunk| fault_in(case, chunk))
            .map(|fault| format!("{}: {fault}", case["name"]))
    };
    let faults: Vec<String> = cases().iter().filter_map(faults).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
