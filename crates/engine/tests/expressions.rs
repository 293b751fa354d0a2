//! Expressions: the listed cases, their limits, and what renaming does to them.

#![cfg(not(target_arch = "wasm32"))]

mod common;

use common::{mapping, run};
use fanfold_engine::Options;
use fanfold_mapping::Step;
use fanfold_mapping::expression::EXCEL_FUNCTIONS;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

const ROW: &str =
    "name,n,pay,rate,day,at,ok,none,Net pay\nÜnal Oy,7,10.50,2.5,2024-01-31,2024-02-29 13:05:09.50,Y,,-0.05\n";

fn value_of(expression: &str) -> Result<String, String> {
    let types = ["text", "integer", "decimal", "float", "date", "datetime", "boolean", "integer", "decimal"];
    let names = ROW.lines().next().unwrap().split(',');
    let fields: Vec<_> = names.zip(types).map(|(name, of)| json!({"name": name, "type": of})).collect();
    let mapping = mapping(json!({
        "version": 1,
        "input": {"delimiter": ",", "header": true},
        "records": [{"name": "row", "fields": fields}],
        "steps": [{"compute": {"name": "x", "value": expression}}, {"select": ["x"]}],
        "output": {"header": false, "formulas": "keep"},
    }));
    let outcome = run(&mapping, ROW, Options::default()).map_err(|error| error.to_string())?;
    Ok(outcome.text().trim_end().trim_matches('"').into())
}

#[test]
fn each_listed_expression_gives_its_value_or_its_error() {
    let cases = include_str!("../../../tests/cases/expressions.txt").lines().filter(|line| !line.starts_with('#'));
    let fault = |line: &str| {
        let (expression, expected) = line.split_once(" !! ").or(line.split_once(" =>")).unwrap();
        let got = value_of(expression);
        let is_right = match &got {
            Ok(value) => line.contains(" =>") && value == expected.trim(),
            Err(error) => line.contains(" !! ") && error.contains(expected),
        };
        (!is_right).then(|| format!("{line}: {got:?}"))
    };
    let faults: Vec<String> = cases.filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn depth_has_a_limit_and_a_list_has_none() {
    for deep in ["(".repeat(100_000), "NOT ".repeat(100_000), "n + ".repeat(100_000) + "n"]
        .into_iter()
        .chain(["(", "-", "n&", "ABS("].map(|part| format!("={}n", part.repeat(100_000))))
    {
        assert!(value_of(&deep).unwrap_err().contains("at most 128"));
    }
    assert_eq!(value_of(&format!("{}n{}", "abs(".repeat(126), ")".repeat(126))).unwrap(), "7");
    assert_eq!(value_of(&format!("={}n{}", "LEN(".repeat(126), ")".repeat(126))).unwrap(), "1");
    assert_eq!(value_of(&format!("n IN ({}7)", "1, ".repeat(20_000))).unwrap(), "true");
}

#[test]
fn a_renamed_field_is_followed_into_steps_and_checks() {
    let mut renamed = mapping(json!({
        "version": 1,
        "records": [{"name": "row", "fields": [
            {"name": "a", "start": 1, "length": 1, "type": "integer"},
            {"name": "b", "start": 2, "length": 1, "type": "integer", "check": "row.a * 2"},
        ]}],
        "steps": [{"filter": "a > 0 AND 'a' <> 'b'"}, {"sort": ["a desc"]}],
        "results": [{"name": "more", "steps": [{"filter": "=AND([a]>0, \"a\"<>\"\")"}]}],
        "output": {"table": "more"},
    }));
    renamed.rename_field(0, 0, "Net pay");
    assert_eq!(
        renamed.steps,
        [Step::Filter("\"Net pay\" > 0 AND 'a' <> 'b'".into()), Step::Sort(vec!["Net pay desc".into()])]
    );
    assert_eq!(renamed.steps_of("more"), [Step::Filter("=AND([Net pay]>0, \"a\"<>\"\")".into())]);
    assert_eq!(run(&renamed, "12\n24\n", Options::default()).unwrap().text(), "Net pay,b\n2,4\n1,2\n");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn any_words_give_a_value_or_an_error_of_their_step(
        text in "((name|n|pay|rate|day|at|none|NULL|-?9{1,38}|0|'é'|''|1e9)( ?[-+*/%=<,]| \\|\\|| IN \\(|\\)| AND) |(round|substr|lpad|left|add_months|least|CAST|CASE WHEN)\\(){0,4}(n|day|0)\\){0,2}",
    ) {
        prop_assert!(value_of(&text).err().is_none_or(|error| error.contains("step 1, compute")));
    }

    #[test]
    fn any_function_of_any_values_gives_a_value_or_an_error_of_its_step(
        function in prop::sample::select(Vec::from_iter(EXCEL_FUNCTIONS.iter().map(|function| function.name).chain([""]))),
        values in prop::collection::vec(
            "(name|n|pay|rate|day|at|ok|none|-?9{1,38}|0|-1|\"(é|||[0#.,%;ymdh ]{1,9})\"|1e9|0\\.0{1,36}1)([-+*/^&=<](n|day|at|none|rate|\"\")|%)?",
            1..5,
        ),
    ) {
        let text = format!("={function}({})", values.join(","));
        prop_assert!(value_of(&text).err().is_none_or(|error| error.contains("step 1, compute")), "{}", text);
    }
}
