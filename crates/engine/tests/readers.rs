//! A job gives the same whether its lines are read in runs or one by one, by one reader or several, whole or in parts.
#![cfg(not(target_arch = "wasm32"))]

mod common;

use common::tables::{Sample, any_sample, fields};
use common::{Outcome, cases, inputs_of, keep_going, mapping, mapping_of, new_job, run_job, run_with, with_sources};
use fanfold_core::Program;
use fanfold_engine::{Bytes, Joiner, Options, PieceReader, Scratch};
use fanfold_mapping::Mapping;
use fanfold_protocol::{Code, Diagnostic};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

/// It gives a few bytes at a time, and counts them.
struct Files<'a>(&'a [Vec<u8>], usize);

impl Bytes for Files<'_> {
    fn size(&mut self, file: usize) -> Result<u64, Diagnostic> {
        Ok(self.0[file].len() as u64)
    }

    fn read_at(&mut self, file: usize, offset: u64, buffer: &mut [u8]) -> Result<usize, Diagnostic> {
        let rest = self.0[file].get(offset as usize..).unwrap_or_default();
        let len = rest.len().min(buffer.len()).min(37);
        buffer[..len].copy_from_slice(&rest[..len]);
        self.1 += len;
        Ok(len)
    }
}

struct Shared {
    outcome: Outcome,
    pieces: usize,
    bytes_read: usize,
    right_guesses: u64,
}

/// Three readers take the pieces in turn.
fn shared(
    mapping: &Mapping,
    inputs: &[Vec<u8>],
    options: Options,
    piece_bytes: u64,
    part: Option<&str>,
) -> Result<Shared, Diagnostic> {
    let mut job = new_job(mapping, inputs.len(), options, Scratch::new(None))?;
    let reading = match part {
        Some(part) => job.reading_of_part(part.parse().unwrap())?,
        None => job.reading().expect("the job can be shared"),
    };
    job.share();
    let mut readers: Vec<_> = (0..3).map(|_| PieceReader::new(&reading, Scratch::new(None)).unwrap()).collect();
    let (mut files, mut pieces, mut count) = (Files(inputs, 0), reading.pieces(piece_bytes), 0);
    let (mut joiner, mut needs_piece) = (Joiner::new(&reading, Scratch::new(None)).unwrap(), true);
    let outcome = run_job(job, |job, source, offset| {
        if !reading.files().contains(&source) {
            if offset < inputs[source].len() as u64 {
                job.feed(&inputs[source])
            } else {
                job.end_source()
            }
            return Ok(());
        }
        let supplied = joiner.supply(job, &mut files, |portion, files| {
            if needs_piece {
                count += 1;
                readers[count % 3].start(pieces.next(files)?.expect("the job needs a piece"), files);
            }
            readers[count % 3].read(portion, files);
            needs_piece = portion.ends_piece;
            Ok(())
        });
        supplied.map(drop)
    })?;
    // After some wrong guesses, the joiner reads the rest itself.
    assert!(pieces.is_empty() || Program::new(mapping)?.why_uncuttable().is_some());
    Ok(Shared { outcome, pieces: count, bytes_read: files.1, right_guesses: joiner.hits })
}

fn alone(mapping: &Mapping, inputs: &[Vec<u8>], options: Options) -> Result<Outcome, Diagnostic> {
    run_with(mapping, inputs, options, &[100_000], Scratch::new(None))
}

fn flat(input: &Value) -> Value {
    json!({"version": 1, "input": input, "records": [{"name": "row", "fields": fields()}]})
}

/// Keys that replace those of a flat mapping. All of these can be cut, and joined end to end.
fn row_by_row() -> Vec<Value> {
    let note = json!({"name": "note", "match": {"start": 1, "text": "+"}, "role": "ignore"});
    let checked =
        json!([{"filter": "1 / (n - round(n)) <> 7"}, {"compute": {"name": "x", "value": "1 / round(n / 10)"}}]);
    vec![
        json!({}),
        json!({"output": {"format": "jsonl"}}),
        json!({"output": {"format": "text", "bom": true}}),
        json!({"output": {"encoding": "windows-1252", "line_end": "crlf"}}),
        json!({"output": {"format": "fixed", "fields": [{"name": "t", "start": 1, "length": 3}]}}),
        json!({"records": [note, {"name": "row", "match": {"start": 2, "mask": "#"}, "fields": fields()}]}),
        json!({"steps": checked}),
    ]
}

fn others() -> Vec<Value> {
    let filled = json!([{"name": "t", "start": 4, "length": 1, "fill": "down"}, {"name": "at", "from": "line"}]);
    vec![
        json!({"output": {"format": "parquet"}}),
        json!({"output": {"format": "json"}}),
        json!({"output": {"format": "fixed"}}),
        json!({"steps": [{"sort": ["t"]}, {"compute": {"name": "x", "value": "1 / round(n / 10)"}}]}),
        json!({"records": [{"name": "row", "unmapped": "ignore", "fields": filled}]}),
    ]
}

fn with(mut json: Value, keys: &Value) -> Mapping {
    json.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    mapping(json)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(8), ..ProptestConfig::default() })]

    #[test]
    fn runs_agree_with_single_lines(Sample { input, files } in any_sample(), is_narrow: bool) {
        let output = json!({"output": {"encoding": if is_narrow { "windows-1252" } else { "utf-8" }}});
        let mut padded = flat(&input);
        // The pad is in no line, but a record that has one is read a line and a field at a time.
        padded["records"][0]["fields"][1]["pad"] = json!("~");
        let [quick, general] = [flat(&input), padded].map(|json| alone(&with(json, &output), &files, keep_going()));
        prop_assert_eq!(quick, general);
    }

    #[test]
    fn several_readers_agree_with_one(
        Sample { input, files } in any_sample(),
        keys in select([row_by_row(), others()].concat()),
        piece_bytes in 1..80_u64,
        goes_on in prop::bool::weighted(0.8),
    ) {
        let (mapping, options) = (with(flat(&input), &keys), if goes_on { keep_going() } else { Options::default() });
        let several = shared(&mapping, &files, options.clone(), piece_bytes, None).map(|shared| shared.outcome);
        prop_assert_eq!(several, alone(&mapping, &files, options));
    }

    #[test]
    fn the_parts_together_are_the_whole(Sample { input, files } in any_sample(), keys in select(row_by_row()), count in 1..9) {
        let (mapping, file) = (with(flat(&input), &keys), &files[..1]);
        let part = |number| shared(&mapping, file, keep_going(), 40, Some(&format!("{number}/{count}")));
        match ((1..=count).map(part).collect::<Result<Vec<_>, _>>(), alone(&mapping, file, keep_going())) {
            (Ok(parts), Ok(whole)) => {
                let parts: Vec<Outcome> = parts.into_iter().map(|part| part.outcome).collect();
                prop_assert_eq!(&parts.iter().flat_map(|part| part.files[0].clone()).collect::<Vec<_>>(), &whole.files[0]);
                prop_assert_eq!(parts.iter().map(|part| part.summary.lines).sum::<u64>(), whole.summary.lines);
                prop_assert_eq!(parts.iter().map(|part| part.summary.all_rejected()).sum::<u64>(), whole.summary.all_rejected());
            }
            (Ok(_), Err(error)) => prop_assert!(false, "the parts miss that {error}"),
            (Err(error), whole) => prop_assert!(whole.is_err() || error.code == Code::CannotSplit, "{error}"),
        }
    }
}

#[test]
fn every_case_gives_the_same_with_several_readers() {
    let mut cut = 0;
    for case in cases() {
        let Some(mapping) = mapping_of(&case).ok().filter(|mapping| mapping.input.max_rows.is_none()) else { continue };
        for options in [Options::default(), keep_going()].map(|options| with_sources(&case, options)) {
            let (inputs, name) = (inputs_of(&case), &case["name"]);
            let several = shared(&mapping, &inputs, options.clone(), 1, None);
            cut += usize::from(several.as_ref().is_ok_and(|several| several.pieces > inputs.len()));
            assert_eq!(several.map(|several| several.outcome), alone(&mapping, &inputs, options), "{name}");
        }
    }
    assert!(cut > 50, "only {cut} cases were cut");
}

#[test]
fn every_case_gives_the_same_when_it_is_long_enough_to_be_read_from_guesses() {
    let mut guessed = 0;
    for case in cases() {
        let Some(mapping) = mapping_of(&case).ok().filter(|mapping| mapping.input.max_rows.is_none()) else { continue };
        let ([input], name) = (&inputs_of(&case)[..], &case["name"]) else { continue };
        if Program::new(&mapping).is_ok_and(|program| program.why_uncuttable().is_none()) || input.len() < 20 {
            continue;
        }
        let inputs = [input.repeat(130_000 / input.len())];
        for options in [Options::default(), keep_going()] {
            let several = shared(&mapping, &inputs, options.clone(), 9001, None);
            guessed += usize::from(several.as_ref().is_ok_and(|several| several.right_guesses > 0));
            assert!(several.map(|several| several.outcome) == alone(&mapping, &inputs, options), "{name}");
        }
    }
    assert!(guessed > 80, "only {guessed} cases had a right guess");
}

/// A report with pages, two levels of groups, remarks, and a total at each level. A branch has so many customers.
fn register(seed: u64, customers: u64) -> Vec<String> {
    let (mut state, mut lines, mut all) = (seed, Vec::new(), 0);
    let mut random = |below: u64| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) % below
    };
    while lines.len() < 9000 {
        let mut of_branch = 0;
        lines.push(format!("BRANCH {}", lines.len()));
        for _ in 0..customers {
            let mut of_customer = 0;
            lines.push(format!(" CUSTOMER {}", random(99_999)));
            for _ in 0..=random(6) {
                let amount = random(9000) as i64 - 2000;
                lines.push(format!("  ITEM {:<5}{amount:>9}", random(99_999)));
                lines.extend((0..random(5) / 3).map(|_| format!("   NOTE {}", random(99))));
                of_customer += amount;
            }
            lines.push(format!(" SUM        {of_customer:>9}"));
            of_branch += of_customer;
        }
        lines.push(format!("SUBTOTAL    {of_branch:>9}"));
        all += of_branch;
    }
    lines.push(format!("TOTAL       {all:>9}"));
    let page = |(number, lines): (usize, &[String])| [vec![format!("\x0CPAGE {number}")], lines.to_vec()].concat();
    lines.chunks(57).enumerate().flat_map(page).collect()
}

fn register_mapping(output: &Value) -> Mapping {
    let record = |name: &str, text: &str, fields: Value| json!({"name": name, "match": {"start": 1, "text": text}, "fields": fields});
    let named =
        |name: &str, text: &str| record(name, text, json!([{"name": name, "start": text.len() + 2, "length": 5}]));
    let amount = json!({"name": "amount", "start": 13, "length": 9, "type": "integer"});
    let total = |name: &str, text: &str| {
        let mut total = record(name, text, json!([amount]));
        (total["table"], total["fields"][0]["check"]) = (json!(false), json!("sum(item.amount)"));
        total
    };
    let (mut page, mut branch) = (named("page", "PAGE"), named("branch", "BRANCH"));
    let (mut customer, mut item, mut note) =
        (named("customer", " CUSTOMER"), named("item", "  ITEM"), named("note", "   NOTE"));
    (page["role"], note["role"]) = (json!("page"), json!("part"));
    item["fields"].as_array_mut().unwrap().push(amount.clone());
    item["children"] = json!([note]);
    customer["children"] = json!([item, total("sum", " SUM")]);
    branch["children"] = json!([customer, total("subtotal", "SUBTOTAL")]);
    mapping(json!({"version": 1, "records": [page, total("total", "TOTAL"), branch], "output": output}))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(8), ..ProptestConfig::default() })]

    #[test]
    fn a_report_gives_the_same_rows_or_the_same_error_with_several_readers(
        seed: u64,
        customers in select(vec![1, 8, 200, 5000]),
        output in select(vec![json!({"table": "item"}), json!({"format": "json"}), json!({"format": "parquet", "table": "item"})]),
        piece_bytes in 2000..20_000_u64,
        damage in prop::option::of((0..9000_usize, select(vec!["", "  ITEM 1            1", " CUSTOMER 1", "TOTAL", "?"]))),
    ) {
        let (mapping, mut lines) = (register_mapping(&output), register(seed, customers));
        damage.iter().for_each(|(place, line)| lines[*place] = (*line).into());
        let inputs = [(lines.join("\n") + "\n").into_bytes()];
        let several = shared(&mapping, &inputs, Options::default(), piece_bytes, None);
        if damage.is_none() && customers < 200 {
            let several = several.as_ref().unwrap();
            prop_assert_eq!(several.right_guesses as usize, several.pieces - 2, "all but the first piece and the last");
        }
        let (several, alone) = (several.map(|several| several.outcome), alone(&mapping, &inputs, Options::default()));
        prop_assert_eq!(several.as_ref().err(), alone.as_ref().err());
        prop_assert!(several == alone);
    }
}

#[test]
fn a_part_reads_little_else_and_lists_its_rejects_by_offset() {
    let mut file = b"123abcd\n".repeat(100_000);
    file[400_016] = b'x';
    let [before, own] = ["50/100", "51/100"].map(|part| {
        shared(&mapping(flat(&json!({}))), std::slice::from_ref(&file), keep_going(), 1 << 20, Some(part)).unwrap()
    });
    assert_eq!(before.outcome.rejects, "file,offset,field,reason,text\n");
    assert_eq!(own.outcome.rejected_lines(), [400_016]);
    assert_eq!(own.outcome.text(), "12.3,abcd,cd,\n".repeat(999));
    assert!(own.bytes_read < file.len() / 10, "{} bytes were read", own.bytes_read);
}

#[test]
fn a_job_that_cannot_be_split_says_why() {
    let record = |field: Value| json!({"records": [{"name": "row", "fields": [field]}]});
    let refusals = [
        (record(json!({"name": "at", "from": "line"})), "record \"row\" has a field from the line's number"),
        (record(json!({"name": "t", "start": 1, "length": 1, "fill": "down"})), "fills down"),
        (json!({"steps": [{"select": ["t"]}, {"sort": ["t"]}]}), "step 2, sort, needs all rows"),
        (json!({"steps": [{"filter": "mod(ROW_NUMBER(), 2) = 0"}]}), "row_number()"),
        (json!({"input": {"record_length": 8}}), "record_length does not count bytes"),
        (json!({"input": {"max_rows": 8}}), "max_rows counts from the start"),
        (json!({"input": {"carriage_control": "asa"}}), "overprint"),
    ];
    for (keys, why) in refusals {
        let refused = shared(&with(flat(&json!({})), &keys), &[b"123abcd\n".repeat(9)], keep_going(), 8, Some("2/2"));
        let message = refused.err().expect(why).to_string();
        assert!(message.starts_with("this job cannot be split into parts: ") && message.contains(why), "{message}");
    }
}
