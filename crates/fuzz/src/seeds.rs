//! Each target's first inputs, made from the test cases.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use fanfold_engine::{import, schema_csv};
use fanfold_mapping::Mapping;
use serde_json::Value;

use crate::documents;
use crate::input::DIVIDER;

/// Operators of a page, and texts that the grid treats apart.
const PDF_WORDS: &str = "Tj TJ Td TD Tm Tc Tw Tz TL Ts Tr T* cm q Q m l re S f W n w g (Total) (1,234.50) (-) ($) (CR)";

pub static CASES: LazyLock<Vec<Value>> = LazyLock::new(|| cases_in("tests/cases"));

/// The valid mappings of the cases, each with its input.
pub static MAPPINGS: LazyLock<Vec<(Mapping, Vec<u8>)>> = LazyLock::new(|| {
    let parsed = |case: &Value| Some((Mapping::from_json(&case["mapping"].to_string()).ok()?, bytes(case, "input")));
    CASES.iter().filter_map(parsed).collect()
});

/// The texts of the project's files that fit a pattern.
fn files(pattern: &str) -> Vec<String> {
    let paths = glob::glob(&format!("{}/../../{pattern}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    paths.map(|path| String::from_utf8_lossy(&std::fs::read(path.unwrap()).unwrap()).into()).collect()
}

/// The short texts in the source of the target's parser.
pub fn keywords(target: &str) -> Vec<String> {
    let paths = match target {
        "pdf" => return PDF_WORDS.split_whitespace().map(String::from).collect(),
        "workbook" => vec!["documents/src/workbook/*".into()],
        "reader" | "mapping" => vec!["values/src/*".into(), "mapping/src/field/*".into()],
        "guess" => vec!["discover/src/guess/words".into(), "discover/src/readings/*".into()],
        "expression" => vec!["mapping/src/expression/*".into(), "values/src/expr/**/*".into()],
        "dtl" => vec!["dtl/src/**/*".into()],
        "schema" => vec!["layouts/src/export".into()],
        language => ["", "/*"].map(|below| format!("layouts/src/{language}{below}")).into(),
    };
    let sources = paths.iter().flat_map(|path: &String| files(&format!("crates/{path}.rs"))).collect::<String>();
    let texts = sources.lines().flat_map(|line| line.split('"').skip(1).step_by(2));
    let words: BTreeSet<&str> = texts.filter(|text| text.len() < 30).flat_map(str::split_whitespace).collect();
    words.into_iter().map(String::from).collect()
}

fn cases_in(folder: &str) -> Vec<Value> {
    files(&format!("{folder}/*.json"))
        .iter()
        .flat_map(|text| serde_json::from_str::<Vec<Value>>(text).unwrap())
        .collect()
}

fn bytes(case: &Value, key: &str) -> Vec<u8> {
    let hex = case[format!("{key}_hex")].as_str().unwrap_or_default().split_whitespace();
    case[key].as_str().map_or_else(|| hex.filter_map(|pair| u8::from_str_radix(pair, 16).ok()).collect(), Into::into)
}

pub fn of(target: &str) -> Vec<Vec<u8>> {
    let with_data = |text: &str, data: &[u8]| [text.as_bytes(), DIVIDER, data].concat();
    let mappings = MAPPINGS.iter();
    match target {
        "reader" => {
            (0_u16..).zip(mappings).map(|(number, (_, data))| [&number.to_le_bytes()[..], data].concat()).collect()
        }
        "mapping" => CASES.iter().map(|case| with_data(&case["mapping"].to_string(), &bytes(case, "input"))).collect(),
        "guess" => {
            let samples = ["web/samples/*.txt", "tests/accounts/*.txt", "tests/bank/*.txt"].into_iter().flat_map(files);
            CASES.iter().map(|case| bytes(case, "input")).chain(samples.map(String::into_bytes)).collect()
        }
        "pdf" => {
            let mut seeds = Vec::new();
            for report in files("tests/accounts/*.txt") {
                let lines: Vec<&str> = report.lines().take(16).collect();
                let (first, second) = lines.split_at(lines.len() * 2 / 3);
                for (font, has_rules) in [("Helvetica", false), ("Helvetica", true), ("Courier", false)] {
                    let [first, second] = [first, second].map(|lines| documents::page(lines, font, has_rules));
                    seeds.push(with_data(&first, second.as_bytes()));
                }
            }
            seeds
        }
        "workbook" => documents::sheets(),
        "expression" => {
            let lines = files("tests/cases/*.txt").concat();
            lines
                .lines()
                .filter_map(|line| Some(line.split_once(" !! ").or(line.split_once(" =>"))?.0.into()))
                .collect()
        }
        "dtl" => {
            let cases = files("tests/dtl/*.txt").concat();
            let is_task = |line: &&str| !["<<<", ">>>", "exit", "says"].iter().any(|start| line.starts_with(start));
            let task = |case: &str| case.split_inclusive('\n').skip(1).take_while(is_task).collect::<String>().into();
            cases.split("\n=== ").map(task).collect()
        }
        "schema" => mappings.map(|(mapping, data)| with_data(&schema_csv(mapping), data)).collect(),
        language => {
            let seed = |case: &Value| {
                let lines = case["layout"].as_array()?.iter().filter_map(Value::as_str);
                let text: String = lines.flat_map(|line| [line, "\n"]).collect();
                let is_of_language =
                    import(&text, None).ok()?.kind.to_lowercase().replace("specification", "table").contains(language);
                is_of_language.then(|| with_data(&text, &bytes(case, "data")))
            };
            cases_in("tests/layouts").iter().filter_map(seed).collect()
        }
    }
}
