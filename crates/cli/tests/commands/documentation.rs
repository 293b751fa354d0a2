//! The manual cannot drift from the code: its references are checked, and its examples run.

use std::collections::BTreeSet;

use regex::Regex;
use serde_json::Value;

use crate::folder::{Folder, project, project_text};

/// `docs/mapping.md`, and the pages that it leaves keys to.
const MAPPING_PAGES: [&str; 3] = ["docs/mapping.md", "docs/steps.md", "docs/outputs.md"];

fn all<'a>(pattern: &str, text: &'a str) -> Vec<&'a str> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found.get(1).unwrap().as_str()).collect()
}

fn files_in(folder: &str) -> Vec<String> {
    let name = |entry: std::io::Result<std::fs::DirEntry>| entry.unwrap().file_name().into_string().unwrap();
    std::fs::read_dir(project(folder)).unwrap().map(name).collect()
}

/// Each with its text.
fn pages() -> Vec<(String, String)> {
    let docs = files_in("docs").into_iter().filter(|name| name.ends_with(".md")).map(|name| format!("docs/{name}"));
    docs.chain(["README.md".into()]).map(|path| (path.clone(), project_text(&path))).collect()
}

fn blocks<'a>(language: &str, text: &'a str) -> Vec<&'a str> {
    all(&format!("(?s)```{language}\n(.*?)```"), text)
}

/// What stands in backticks in running text.
fn spans(text: &str) -> Vec<&str> {
    text.split("```").step_by(2).flat_map(|prose| prose.split('`').skip(1).step_by(2)).collect()
}

fn words_in_code(text: &str) -> BTreeSet<&str> {
    let code = spans(text).into_iter().chain(blocks("json", text));
    code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_')).collect()
}

/// It has the examples' files, both beside each other and where the repository has them.
fn with_examples() -> Folder {
    let folder = Folder::with(&[]);
    for place in ["docs/examples", "web/samples"] {
        std::fs::create_dir_all(folder.0.path().join(place)).unwrap();
        for name in files_in(place) {
            for copy in [format!("{place}/{name}"), name.clone()] {
                std::fs::copy(project(place).join(&name), folder.0.path().join(copy)).unwrap();
            }
        }
    }
    folder
}

fn help() -> String {
    let folder = Folder::with(&[]);
    let overview = folder.run("--help").out;
    let section = |name: &str| format!("\n## `fanfold {name}`\n\n```\n{}```\n", folder.run(&format!("{name} -h")).out);
    let sections: String =
        all(r"(?m)^  ([a-z]+)  ", &overview).into_iter().filter(|name| *name != "help").map(section).collect();
    format!(
        "# Commands\n\nThis is the help that `fanfold` prints. [The command line](command-line.md) says more.\n\n```\n{overview}```\n{sections}"
    )
}

#[test]
fn the_command_reference_is_the_help() {
    if std::env::var_os("REWRITE_DOCS").is_some() {
        std::fs::write(project("docs/commands.md"), help()).unwrap();
    }
    assert!(project_text("docs/commands.md") == help(), "docs/commands.md is out of date: test with REWRITE_DOCS=1");
}

#[test]
fn every_option_that_the_manual_names_exists() {
    let help = help();
    let known = all(r"(--[a-z-]+)", &help);
    // These two have the benchmark's options, and CSS variables.
    for (path, text) in pages().iter().filter(|(path, _)| !path.contains("performance") && !path.contains("embedding"))
    {
        for option in spans(text).into_iter().flat_map(|span| all(r"^(--[a-z-]+)", span)) {
            assert!(known.contains(&option), "{path} names {option}");
        }
    }
}

#[test]
fn bash_completes_commands_options_values_and_files() {
    let folder = Folder::with(&[]);
    for (typed, offered) in
        [("conv", "convert"), ("convert --rej", "--rejects"), ("convert --to pa", "parquet"), ("view -m m.", "m.json")]
    {
        let run = folder.script(&format!(
            r#"source <(fanfold completions bash); COMP_WORDS=(fanfold {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _fanfold fanfold "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"; echo "${{COMPREPLY[@]}}""#
        ));
        assert_eq!(run.out.trim(), offered, "{run:?}");
    }
}

/// The texts that a part of the schema allows, where it lists them.
fn choices<'a>(part: &'a Value, schema: &'a Value) -> Vec<&'a str> {
    let list = |key: &str| part[key].as_array().into_iter().flatten();
    let referred = part["$ref"].as_str().and_then(|pointer| schema.pointer(&pointer[1..]));
    let inner = list("oneOf").chain(list("anyOf")).chain(list("allOf")).chain(referred);
    let own = list("enum").chain([&part["const"]]).filter_map(Value::as_str);
    own.chain(inner.flat_map(|inner| choices(inner, schema))).collect()
}

#[test]
fn the_mapping_reference_has_the_keys_and_values_of_the_schema() {
    let schema: Value = serde_json::from_str(&project_text("docs/mapping.schema.json")).unwrap();
    let definitions = schema["definitions"].as_object().unwrap().values().chain([&schema]);
    let forms = definitions.flat_map(|each| each["oneOf"].as_array().into_iter().flatten().chain([each]));
    let objects: Vec<_> = forms.filter_map(|form| form["properties"].as_object()).collect();
    let text = MAPPING_PAGES.map(project_text).concat();
    let sections: Vec<_> = text.split("\n#").map(words_in_code).collect();

    let mut complaints = BTreeSet::new();
    for (key, part) in objects.iter().copied().flatten() {
        for word in choices(part, &schema).into_iter().chain([key.as_str()]) {
            if !sections.iter().any(|words| words.contains(key.as_str()) && words.contains(word)) {
                complaints.insert(format!("no section has `{key}` with `{word}`"));
            }
        }
    }
    let tables = all(r"(?m)^\| key.*\n((?:\|.*\n)+)", &text);
    assert!(tables.len() > 5);
    for table in tables {
        let keys: Vec<&str> = all(r"(?m)^\|([^|]*)", table).into_iter().flat_map(spans).collect();
        if !objects.iter().any(|object| keys.iter().all(|key| object.contains_key(*key))) {
            complaints.insert(format!("no object has all of {keys:?}"));
        }
    }
    assert!(complaints.is_empty(), "{complaints:#?}");
}

/// A page's commands run in order, in one folder, where its DTL example is `task.dtl`.
#[test]
fn every_shell_example_runs() {
    let mut count = 0;
    for (path, text) in pages() {
        let (folder, tasks) = (with_examples(), blocks("dtl", &text));
        assert_eq!(text.matches("\n/DTL\n").count(), tasks.len(), "{path} has a task that is not marked as dtl");
        assert!(tasks.len() == usize::from(text.contains("fanfold run task.dtl")), "{path} must run its one task");
        std::fs::write(folder.0.path().join("task.dtl"), tasks.concat()).unwrap();
        for line in blocks("sh", &text).into_iter().flat_map(|block| all(r"(?m)^((?:.*[ (])?fanfold [a-z].*)", block)) {
            let run = folder.script(&format!("set -eo pipefail; {line}"));
            assert!(run.exit == 0, "{path}: {line}\n{}", run.said);
            count += 1;
        }
    }
    assert!(count > 10);
}

/// In a `console` block, each command follows `$ `, and all that it prints stands under it.
#[test]
fn every_command_prints_what_is_shown() {
    let mut count = 0;
    for (path, text) in pages() {
        let folder = with_examples();
        for block in blocks("console", &text) {
            let block = format!("\n{}", block.trim_end());
            for example in block.split("\n$ ").skip(1) {
                let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
                let run = folder.script(&format!("exec 2>&1; {command}"));
                let shows_failure = shown.starts_with("fanfold: ");
                assert_eq!(run.out.trim_end(), shown, "{path}: {command}");
                assert_eq!(run.exit != 0, shows_failure, "{path}: {command}");
                count += 1;
            }
        }
    }
    assert!(count > 10);
}

/// Mappings in which a part of one may stand, at the `@`. `ROW` has the fields that the examples name.
const SETTINGS: [&str; 8] = [
    "@",
    r#"{"version": 1, "records": [{ROW}], @}"#,
    r#"{"version": 1, "records": [{ROW}], "steps": [@]}"#,
    r#"{"version": 1, "records": [{ROW}], "input": {"pages": @}}"#,
    r#"{"version": 1, "records": [{ROW, "children": [@]}], "output": {"format": "json"}}"#,
    r#"{"version": 1, "records": [{ROW, "children": [{"name": "tested", "role": "ignore", "match": @}]}]}"#,
    r#"{"version": 1, "input": {"binary": true, "record_length": 2}, "records": [{"name": "tested", "role": "ignore", "match": @}, {ROW, "unmapped": "ignore"}]}"#,
    r#"{"version": 1, "records": [{ROW}], "output": {"format": "fixed", "fields": [{"name": "id", "start": 1, "length": 20}], @}}"#,
];

#[test]
fn every_json_example_runs() {
    let field = |name: &str, kind: &str| format!(r#"{{"name": "{name}", "start": 1, "length": 1, "type": "{kind}"}}"#);
    let texts = ["state", "raw", "kind", "payee"].map(|name| field(name, "text"));
    let numbers = ["id", "count", "amount", "quantity", "price", "total", "Net pay"].map(|name| field(name, "integer"));
    let row = format!(r#""name": "batch", "fields": [{}, {}]"#, texts.join(", "), numbers.join(", "));
    let folder = with_examples();
    std::fs::write(folder.0.path().join("one.txt"), "0\n").unwrap();

    let mut count = 0;
    for (path, text) in pages() {
        let inline = spans(&text).into_iter().filter(|span| span.starts_with("{\"") && !span.contains('…'));
        for example in blocks("json", &text).into_iter().chain(inline) {
            let data = if example.contains("\"Invoices\"") { "invoices.txt" } else { "one.txt" };
            let source = if example.contains("\"join\"") { " --source customers=one.txt" } else { "" };
            let fault = |setting: &&str| {
                let mapping = setting.replace("ROW", &row).replace('@', example);
                let run = folder.piping(mapping.as_bytes(), &format!("convert {data} -m -{source}"));
                (run.exit != 0).then_some(run.said)
            };
            if let Some(faults) = SETTINGS.iter().map(fault).collect::<Option<String>>() {
                panic!("{path}: this runs in no place of a mapping:\n{example}\n{faults}");
            }
            count += 1;
        }
    }
    assert!(count > 10);
}

/// Each is a file, its mapping and its table.
#[test]
fn every_shape_gives_the_table_that_is_shown() {
    let text = project_text("docs/shapes.md");
    let [files, mappings, tables] = ["text", "json mapping", "csv"].map(|language| blocks(language, &text));
    assert!(files.len() > 20 && files.len() == mappings.len() && files.len() == tables.len());
    for ((file, mapping), table) in files.into_iter().zip(mappings).zip(tables) {
        let run = Folder::with(&[("in.txt", file.as_bytes())])
            .piping(mapping.as_bytes(), "convert in.txt -m - --on-reject continue");
        assert_eq!(run.out, table, "{}", run.said);
    }
}
