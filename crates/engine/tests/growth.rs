//! Mappings that make much of little input: work comes in small pieces, and past a limit comes a refusal.
#![cfg(not(target_arch = "wasm32"))]

mod common;

use common::{keep_going, mapping, new_job, run};
use fanfold_engine::{Options, Scratch, Step};
use fanfold_mapping::Mapping;
use serde_json::{Value, json};

fn with_steps(steps: Value, output: Value) -> Mapping {
    let fields = json!([{"name": "a", "start": 1, "length": 1}]);
    mapping(json!({"version": 1, "records": [{"name": "row", "fields": fields}], "steps": steps, "output": output}))
}

#[test]
fn rows_that_grow_keep_their_order_numbers_and_rejects() {
    let long = "rpad(a, 1500000, a)";
    let input = "1\n2\n3\n4\n0\n6\n7\n8\n";
    let computed = json!([
        {"compute": {"name": "long", "value": format!("row_number() || {long} || 6 / CAST(a AS integer)")}},
        {"compute": {"name": "n", "value": "left(long, 2) || row_number()"}},
        {"select": ["n"]},
    ]);
    let values = json!([
        {"name": "n", "value": "sum(row_number() * CAST(a AS integer))"},
        {"name": "m", "value": format!("count({long})")},
        {"name": "k", "value": "count(1 / CAST(a AS integer))"},
    ]);
    let fields = json!([{"name": "b", "start": 1, "length": 1_000_000, "trim": false}]);
    let split = json!([{"split": {"field": "a", "fields": fields}}, {"filter": "left(b, 1) = a"}, {"select": ["a"]}]);
    for (steps, table, rejected) in [
        (computed, "n\n111\n222\n333\n444\n665\n776\n887\n", &[5][..]),
        (json!([{"aggregate": {"values": values}}]), "n,m,k\n179,7,7\n", &[5]),
        (split, &format!("a\n{input}"), &[]),
    ] {
        let outcome = run(&with_steps(steps, json!({})), input, keep_going()).unwrap();
        assert_eq!((outcome.text(), outcome.rejected_lines().as_slice()), (table, rejected));
    }
}

#[test]
fn output_that_grows_comes_in_small_pieces() {
    let padded =
        json!({"format": "fixed", "record_length": 1_000_000, "fields": [{"name": "a", "start": 1, "length": 1}]});
    let grown = json!([{"compute": {"name": "a", "value": "rpad(a, 1000000)"}}]);
    for mapping in [with_steps(json!([{"filter": "true"}]), padded), with_steps(grown, json!({"header": false}))] {
        let mut job = new_job(&mapping, 1, Options::default(), Scratch::new(None)).unwrap();
        let mut pieces = Vec::new();
        loop {
            match job.step().unwrap() {
                Step::Need { offset: 0, .. } => job.feed("x\n".repeat(20).as_bytes()),
                Step::Need { .. } => job.end_source(),
                Step::Output(_) => pieces.push(job.output().len()),
                Step::Progress => {}
                Step::Done => break,
            }
        }
        assert_eq!(pieces.iter().sum::<usize>(), 20_000_020);
        assert!(pieces.iter().all(|&len| len < 10_000_000), "{pieces:?}");
    }
}

#[test]
fn patterns_are_counted_wherever_they_stand() {
    let with = |likes: usize| {
        let fields: Vec<_> =
            (0..100).map(|nth| json!({"name": format!("f{nth}"), "start": 1, "length": 1, "extract": "(.)"})).collect();
        let record = json!({"name": "row", "match": {"any": vec![json!({"regex": "a"}); 100]}, "fields": fields});
        json!({"version": 1, "records": [record], "steps": vec![json!({"filter": "f0 LIKE 'a'"}); likes]}).to_string()
    };
    assert!(Mapping::from_json(&with(50)).is_ok());
    assert!(Mapping::from_json(&with(51)).unwrap_err().to_string().contains("at most 250"));
}
