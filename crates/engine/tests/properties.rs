//! What must hold for any input: chunking changes nothing, every line is accounted for, and nothing panics.
#![cfg(not(target_arch = "wasm32"))]

mod common;

use std::io::Write;

use common::{cases, inputs_of, keep_going, mapping, mapping_of, run, run_with, shapes};
use fanfold_engine::{Options, Sample, Scratch, guess};
use fanfold_mapping::{Mapping, Pages};
use flate2::write::GzEncoder;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

const AWKWARD: [&[u8]; 24] = [
    b"\n",
    b"\r",
    b"\r\n",
    b"\x0C",
    b"\t",
    b"\x1A",
    b" ",
    b"   ",
    b"\0",
    b"12",
    b"-",
    b".",
    b"AB",
    b"+",
    b"1",
    b"\xEF\xBB\xBF",
    b"\xFF\xFE",
    b"\xE6\x9D\xB1",
    b"\x93\x8C",
    b"\xCC\x81",
    b"\x15",
    b"\x1B$B",
    b"\x1B(B",
    b"\x1B&l2a1O",
];

fn awkward_bytes() -> impl Strategy<Value = Vec<u8>> {
    let piece =
        prop_oneof![9 => select(&AWKWARD[..]).prop_map(<[u8]>::to_vec), 1 => any::<u8>().prop_map(|byte| vec![byte])];
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

prop_compose! {
    fn any_framing()(
        encoding in select(&["utf-8", "shift_jis", "utf-16be", "cp037", "iso-2022-jp", "gb18030", "big5", "us-ascii"][..]),
        positions in select(&["characters", "bytes", "cells"][..]),
        (add_characters, add_lines) in (-4..4, -2..3),
        record_length in prop::option::weighted(0.3, 1..7),
        tab_size in prop::option::of(1..6),
        wrap in prop::option::weighted(0.4, 1..6),
        control in prop::option::weighted(0.4, select(&["asa", "overprint"][..])),
        pcl in prop::option::weighted(0.3, Just("pcl")),
        header: bool,
    ) -> Mapping {
        let input = json!({
            "encoding": encoding, "positions": positions, "add_characters": add_characters, "add_lines": add_lines,
            "record_length": record_length, "tab_size": tab_size, "max_line_length": wrap, "header": header,
            "carriage_control": control.filter(|_| wrap.is_none()), "printer_codes": pcl,
        });
        let fields = json!([{"name": "a", "start": 1, "length": 2}, {"name": "b", "start": 3, "length": 90, "trim": false}, {"name": "at", "from": "line"}]);
        mapping(json!({"version": 1, "input": input, "records": [{"name": "row", "fields": fields}]}))
    }
}

/// A case's mapping, on its own lines shuffled, repeated and damaged.
fn damaged(cases: Vec<Value>) -> impl Strategy<Value = (Mapping, Vec<u8>)> {
    let usable: Vec<_> = cases
        .iter()
        .filter_map(|case| Some((mapping_of(case).ok()?, inputs_of(case).remove(0))))
        .filter(|(_, input)| !input.is_empty())
        .collect();
    (
        select(usable),
        prop::collection::vec(
            (any::<Index>(), prop::option::weighted(0.15, (any::<Index>(), select(&AWKWARD[..])))),
            0..25,
        ),
    )
        .prop_map(|((mapping, input), picks)| {
            let lines: Vec<&[u8]> = input.split_inclusive(|&byte| byte == b'\n').collect();
            let pick = |(line, damage): &(Index, Option<(Index, &[u8])>)| {
                let line = *line.get(&lines);
                damage.map_or(line.to_vec(), |(at, bytes)| {
                    [&line[..at.index(line.len())], bytes, &line[at.index(line.len())..]].concat()
                })
            };
            (mapping, picks.iter().flat_map(pick).collect())
        })
}

fn check(mapping: &Mapping, input: Vec<u8>, chunks: &[usize]) -> Result<(), TestCaseError> {
    let inputs = [input];
    let [lenient, strict] = [keep_going(), Options::default()].map(|options| {
        let run = |chunks: &[usize]| run_with(mapping, &inputs, options.clone(), chunks, Scratch::new(None));
        (run(&[usize::MAX]), run(chunks))
    });
    prop_assert_eq!(&lenient.0, &lenient.1);
    prop_assert_eq!(&strict.0, &strict.1);
    if let Ok(outcome) = lenient.0 {
        let summary = &outcome.summary;
        prop_assert_eq!(
            summary.lines,
            summary.accounts().iter().map(|(count, _)| count).sum::<u64>() + summary.rejected
        );
        // The default fails exactly when there is a reject, and otherwise writes the same.
        prop_assert_eq!(
            strict.0.ok().map(|strict| strict.files),
            Some(outcome.files).filter(|_| summary.rejected + summary.rows_rejected == 0)
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn chunking_never_changes_how_lines_are_framed(mapping in any_framing(), input in awkward_bytes(), chunks in prop::collection::vec(0..7_usize, 0..4)) {
        check(&mapping, input, &[chunks, vec![1]].concat())?;
    }

    #[test]
    fn chunking_never_changes_how_records_are_read((mapping, input) in damaged(cases()), chunks in prop::collection::vec(1..9_usize, 1..4)) {
        check(&mapping, input, &chunks)?;
    }

    #[test]
    fn chunking_never_changes_how_a_shape_is_read((mapping, input) in damaged(shapes()), chunks in prop::collection::vec(1..9_usize, 1..4)) {
        check(&mapping, input, &chunks)?;
    }

    #[test]
    fn lines_read_in_runs_are_as_lines_read_singly((mapping, input) in damaged(cases())) {
        // Pages make each line depend on those above, which rules runs out.
        let mut singly = mapping.clone();
        singly.input.pages.get_or_insert(Pages { lines: Some(1_000_000), ..Pages::default() });
        prop_assume!(singly.input.side_by_side.is_none());
        prop_assert_eq!(run(&mapping, input.repeat(3), keep_going()), run(&singly, input.repeat(3), keep_going()));
    }

    #[test]
    fn gzip_in_any_members_and_chunks_reads_as_the_plain_file((mapping, input) in damaged(cases()), cut: Index, chunk in 1..40_usize) {
        let (first, second) = input.split_at(cut.index(input.len() + 1));
        let packed = [first, second].map(|member| {
            let mut packer = GzEncoder::new(Vec::new(), flate2::Compression::fast());
            packer.write_all(member).unwrap();
            packer.finish().unwrap()
        });
        prop_assert_eq!(run_with(&mapping, &[packed.concat()], keep_going(), &[chunk], Scratch::new(None)), run(&mapping, &input, keep_going()));
    }

    #[test]
    fn any_bytes_get_a_valid_guess(input in awkward_bytes()) {
        prop_assert_eq!(guess(&Sample::of(&input)).mapping.validate(), Ok(()));
    }

    #[test]
    fn an_exact_number_keeps_its_value_in_any_notation(units in -999_999_999_999_999_999_999_i128..999_999_999_999_999_999_999, shorten in 0..21_u32, scale in 0..5_usize, style in 0..4) {
        let units = units / 10_i128.pow(shorten);
        let digits = format!("{:0>1$}", units.abs(), scale + 1);
        let (whole, fraction) = digits.split_at(digits.len() - scale);
        let with = |mark: &str| if scale > 0 { format!("{mark}{fraction}") } else { String::new() };
        let groups: Vec<&str> = whole.as_bytes().rchunks(3).rev().map(|group| std::str::from_utf8(group).unwrap()).collect();
        let minus = if units < 0 { "-" } else { "" };
        let (text, mut field) = match style {
            0 => (format!("{minus}{digits}"), json!({"implied_decimals": scale})),
            1 => (format!("{digits:0>25}{minus}"), json!({"implied_decimals": scale})),
            2 => (format!("{}{}{}", groups.join("."), with(","), if units < 0 { " CR" } else { "" }), json!({"grouping": ".", "decimal_mark": ",", "negative": "CR"})),
            _ => (format!("{minus}$ {}{}", groups.join(","), with(".")), json!({"grouping": ",", "currency": "$"})),
        };
        field.as_object_mut().unwrap().extend(json!({"name": "v", "start": 1, "length": 40, "type": "decimal"}).as_object().unwrap().clone());
        let outcome = run(&mapping(json!({"version": 1, "records": [{"name": "row", "fields": [field]}]})), format!("{text:>40}"), Options::default()).unwrap();
        prop_assert_eq!(outcome.text(), format!("v\n{minus}{whole}{}\n", with(".")));
    }
}
