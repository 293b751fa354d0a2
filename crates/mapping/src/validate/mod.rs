//! The rules that a mapping must keep, beyond its shape. Encodings, patterns and date formats are
//! checked where they are compiled.

mod field;
mod occurs;
mod output;
mod patterns;
mod report;
mod steps;

use std::collections::BTreeMap;
use std::fmt::Display;

use crate::expression::Expression;
use crate::json::{check_version, suggestion};
use crate::{
    Check, Condition, Diagnostic, Expect, Field, Input, Kind, Mapping, Match, Pdf, Record, Role, Table, limits,
};

type Verdict = Result<(), Diagnostic>;

fn require(holds: bool, otherwise: impl Display) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise.to_string().into()) }
}

fn within(key: &str, value: Option<u32>, most: u32) -> Verdict {
    match value {
        Some(value) if !(1..=most).contains(&value) => {
            Err(format!("{key} is {value}, but must be from 1 to {most}").into())
        }
        _ => Ok(()),
    }
}

fn at(place: impl Display, verdict: Verdict) -> Verdict {
    verdict.map_err(|what| what.within(place))
}

impl Mapping {
    pub fn validate(&self) -> Result<(), Diagnostic> {
        check_version(self.version)?;
        self.input.validate()?;
        records(&self.kinds(), &self.input)
            .and_then(|()| at("input", framing(&self.settled_input())))
            .and_then(|()| at("expect", expect(&self.expect)))
            .and_then(|()| at("output", output::output(self)))
            .and_then(|()| steps::steps(self))
            .and_then(|()| patterns::patterns(self))
    }
}

impl Input {
    pub fn validate(&self) -> Result<(), Diagnostic> {
        at("input", input(self))
    }
}

fn input(input: &Input) -> Verdict {
    within("record_length", input.record_length, limits::POSITION)?;
    if let Some(length) = input.length_field {
        at("length_field", within("start", Some(length.start), limits::POSITION))?;
        at("length_field", within("times", Some(length.times), limits::POSITION))?;
        at("length_field", field::place(&length.field()).and_then(|()| field::keys(&length.field())))?;
    }
    within("tab_size", input.tab_size, limits::TAB_SIZE)?;
    within("max_line_length", input.max_line_length, limits::MAX_LINE_LENGTH)?;
    for (key, added) in [("add_characters", input.add_characters), ("add_lines", input.add_lines)] {
        require(added <= limits::ADDED, format_args!("{key} may add at most {}", limits::ADDED))?;
    }
    require(
        input.carriage_control.is_none() || input.max_line_length.is_none(),
        "carriage_control needs whole lines, so it cannot go with max_line_length",
    )?;
    input.pdf.iter().try_for_each(pdf)?;
    let widths = input.sheet.iter().flat_map(|sheet| sheet.widths.iter().flatten());
    room(widths.copied())?;
    require(input.skip_lines == 0 || input.add_lines <= 0, "skip_lines cannot go with a positive add_lines")?;
    framing(input)?;
    report::input(input)?;
    for (key, matching) in input.matches() {
        let tests_own_text = |test: &&Condition| test.field.is_none() && test.page_line.is_none() && test.line == 1;
        require(
            matching.conditions().iter().all(tests_own_text),
            format_args!("{key} may test only its own line's text"),
        )?;
        at(key, conditions(matching, &[]))?;
    }
    let Some(pages) = &input.pages else { return Ok(()) };
    require(pages.lines.is_some() == pages.matching.is_empty(), "pages takes either lines or match")?;
    within("pages.lines", pages.lines, limits::POSITION)?;
    require(
        pages.offset.unsigned_abs() <= limits::RECORD_LINES,
        format_args!("pages.offset may reach at most {} lines", limits::RECORD_LINES),
    )
}

fn pdf(pdf: &Pdf) -> Verdict {
    require(pdf.page_ranges().is_some(), "pdf.pages must be pages and ranges, such as 2-5,8,10-")?;
    require(pdf.stops.is_empty() || pdf.margin.is_some(), "pdf.stops needs a margin")?;
    let edges = pdf.margin.into_iter().chain(pdf.stops.iter().map(|stop| stop.until));
    require(edges.is_sorted_by(|left, right| left < right), "each stop's until must be past the one before it")?;
    room(pdf.stops.iter().map(|stop| stop.length))
}

fn room(lengths: impl Iterator<Item = u32>) -> Verdict {
    let most = limits::DOCUMENT_POSITIONS;
    require(
        lengths.map(u64::from).sum::<u64>() <= most.into(),
        format_args!("a document's columns may have at most {most} positions"),
    )
}

fn expect(expect: &Expect) -> Verdict {
    let most = limits::HEADING_LINES;
    require(expect.headings.len() <= most, format_args!("headings may have at most {most} lines"))?;
    require(expect.headings.iter().all(|line| !line.trim().is_empty()), "a line of headings cannot be blank")?;
    within("width", expect.width, limits::POSITION)
}

/// Each way of finding records and fields rules some keys out.
fn framing(input: &Input) -> Verdict {
    delimiter(input.delimiter)?;
    require(!input.binary || input.has_records(), "binary needs record_length, record_prefix or length_field")?;
    require(
        input.block_prefix.is_none() || input.states_lengths(),
        "block_prefix needs record_prefix or length_field",
    )?;
    let (length, prefix, delimited) = (
        ("record_length", input.record_length.is_some()),
        ("record_prefix", input.record_prefix.is_some()),
        ("delimiter", input.delimiter.is_some()),
    );
    let (wraps, prints) =
        (("max_line_length", input.max_line_length.is_some()), ("carriage_control", input.carriage_control.is_some()));
    let (codes, adds) =
        (("printer_codes", input.printer_codes.is_some()), ("a positive add_characters", input.add_characters > 0));
    let (flows, drifts, borders) = (
        ("side_by_side", input.side_by_side.is_some()),
        ("column_headings", input.column_headings.is_some()),
        ("borders", input.borders),
    );
    let page_length = ("pages.lines", input.pages.as_ref().is_some_and(|pages| pages.lines.is_some()));
    let ways: [(_, &[_]); 5] = [
        (("length_field", input.length_field.is_some()), &[length, prefix, delimited]),
        (flows, &[wraps, drifts, page_length]),
        (delimited, &[length, prefix, wraps, prints, flows, drifts, borders]),
        (prefix, &[length, wraps, adds]),
        (("binary data", input.binary), &[wraps, prints, codes, adds, flows, drifts, borders]),
    ];
    for ((way, _), others) in ways.into_iter().filter(|((_, is_set), _)| *is_set) {
        others.iter().try_for_each(|(key, is_set)| require(!is_set, format_args!("{way} cannot go with {key}")))?;
    }
    Ok(())
}

fn delimiter(delimiter: Option<char>) -> Verdict {
    require(
        delimiter.is_none_or(|c| c.is_ascii() && !c.is_ascii_alphanumeric() && !"\"\r\n".contains(c)),
        "delimiter must be an ASCII symbol, a tab or a space, and no quote",
    )
}

fn records(kinds: &[Kind], input: &Input) -> Verdict {
    let fields: usize = kinds.iter().map(|kind| kind.record.fields.len()).sum();
    require(fields <= limits::FIELDS, format_args!("a mapping may have at most {} fields", limits::FIELDS))?;
    require(kinds.len() <= limits::KINDS, format_args!("a mapping may have at most {} record types", limits::KINDS))?;
    let mut tables = BTreeMap::new();
    for (number, kind) in kinds.iter().enumerate() {
        let name = &kind.record.name;
        at(format_args!("record \"{name}\""), record(number, kinds, input))?;
        require(
            kinds[..number].iter().all(|earlier| earlier.record.name != *name),
            format_args!(
                "two record types are named \"{name}\"; rename one, and give both the same table if they belong in one"
            ),
        )?;
        if let Some(table) = kind.record.table_name() {
            let other = *tables.entry(table.to_lowercase()).or_insert(table);
            require(
                other == table,
                format_args!("the tables \"{other}\" and \"{table}\" differ only in case; rename one"),
            )?;
        }
    }
    Ok(())
}

fn record(number: usize, kinds: &[Kind], input: &Input) -> Verdict {
    let Kind { record, parent, depth, .. } = kinds[number];
    file_name(&record.name)?;
    if let Table::Named(table) = &record.table {
        at(format_args!("table \"{table}\""), file_name(table))?;
    }
    require(depth < limits::DEPTH, format_args!("records may nest at most {} deep", limits::DEPTH))?;
    within("lines", Some(record.lines), limits::RECORD_LINES)?;
    require(
        record.role != Role::Part || parent.is_some(),
        "a part must stand among the children of the record that it adds to",
    )?;
    require(
        record.role == Role::Data || (record.children.is_empty() && record.key.is_empty() && record.until.is_empty()),
        "only a data record can have children, a key or until",
    )?;

    occurs::record(number, kinds, input)?;
    report::record(number, kinds, input)?;

    let open: Vec<&Record> =
        std::iter::successors(Some(number), |&kind| kinds[kind].parent).map(|kind| kinds[kind].record).collect();
    at("match", conditions(&record.matching, &open[1 + usize::from(record.above)..]))?;
    at("until", conditions(&record.until, &open))?;

    let mut names = std::collections::BTreeSet::new();
    for each in &record.fields {
        let place = format_args!("field \"{}\"", each.name);
        at(place, field::for_reading(each, record, input).and_then(|()| check(each, number, kinds)))?;
        at(place, report::field(each, number, kinds, input))?;
        require(names.insert(&each.name), format_args!("two fields are named \"{}\"; rename one", each.name))?;
    }
    let read: u64 =
        record.fields.iter().map(|field| u64::from(field.length().unwrap_or(0)) * u64::from(field.lines)).sum();
    require(
        read <= limits::POSITIONS_READ,
        format_args!("its fields together may be at most {} positions long", limits::POSITIONS_READ),
    )?;

    let own: Vec<&str> = record.fields.iter().filter(|field| !field.skip).map(|field| field.name.as_str()).collect();
    if let Some(key) = record.key.iter().find(|key| !own.contains(&key.as_str())) {
        return Err(format!("key names no field \"{key}\"; {}", suggestion(key, &own)).into());
    }
    let Some(parent) = parent.filter(|_| record.role == Role::Part) else { return Ok(()) };
    for column in kinds[parent].record.columns() {
        let clashes =
            |field: &Field| !field.skip && field.name == column.name && field.column_type() != column.column_type();
        require(
            !record.fields.iter().any(clashes),
            format_args!(
                "field \"{}\" adds to a column of type {}, so it must have that type",
                column.name,
                column.column_type().name()
            ),
        )?;
    }
    Ok(())
}

/// Tables become files, on any system.
fn file_name(name: &str) -> Verdict {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let numbered_port =
        stem.strip_suffix(|last: char| last.is_ascii_digit()).is_some_and(|port| ["com", "lpt"].contains(&port));
    let plain = (1..=200).contains(&name.len())
        && !name.contains(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c))
        && !name.starts_with(['.', ' '])
        && !name.ends_with(['.', ' '])
        && !numbered_port
        && !["con", "prn", "aux", "nul"].contains(&stem.as_str());
    require(
        plain,
        r#"the name must do as a file's name: 1 to 200 bytes, none of / \ : * ? " < > |, no dot or blank at either end, and no device such as CON"#,
    )
}

fn check(field: &Field, number: usize, kinds: &[Kind]) -> Verdict {
    let Some(text) = &field.check else { return require(field.tolerance.is_none(), "tolerance needs a check") };
    require(!field.skip, "a skip field is not read, so it cannot have a check")?;
    require(
        field.tolerance.is_none_or(|tolerance| (0.0..1e15).contains(&tolerance)),
        "tolerance must be from 0 to 1e15",
    )?;
    match (Check::parse(text).map(|check| plain_check(&check, number, kinds)), Expression::parse(text)) {
        (Some(Ok(())), _) => Ok(()),
        // A formula is checked where it is compiled.
        (Some(Err(what)), Ok(formula)) if Check::is_plain(&formula) => Err(what),
        (_, Ok(_)) => Ok(()),
        (Some(Err(what)), Err(_)) if !text.contains(['\'', '"', '+', '*', '%']) => Err(what),
        (_, Err(mistake)) => Err(mistake.pointing_into(text).within("check")),
    }
}

impl Check {
    /// The check on a field of this kind, if it is one sum or count, whose names need no quotes.
    pub fn plain(text: &str, kind: usize, kinds: &[Kind]) -> Option<Self> {
        Self::parse(text).filter(|check| plain_check(check, kind, kinds).is_ok())
    }

    pub fn validate(&self, kind: usize, kinds: &[Kind]) -> Result<(), Diagnostic> {
        plain_check(self, kind, kinds)
    }
}

fn plain_check(check: &Check, number: usize, kinds: &[Kind]) -> Verdict {
    let Some(rows) = check.rows() else { return Ok(()) };
    let targets = check.targets(kinds);
    if targets.is_empty() {
        let names: Vec<&str> =
            kinds.iter().filter(|kind| kind.record.role == Role::Data).map(|kind| kind.record.name.as_str()).collect();
        return Err(format!("check names no data record or table \"{rows}\"; {}", suggestion(rows, &names)).into());
    }
    if let Some(parent) = kinds[number].parent {
        require(
            targets.iter().any(|target| kinds[parent].subtree.contains(target)),
            format_args!(
                "check adds up \"{rows}\", which is not under \"{}\"; move the total beside it",
                kinds[parent].record.name
            ),
        )?;
    }
    let Check::Sum { field: summed, .. } = check else { return Ok(()) };
    let columns: Vec<&Field> = targets.iter().flat_map(|&target| kinds[target].record.columns()).collect();
    let mut named = columns.iter().filter(|column| column.name == *summed).peekable();
    if named.peek().is_none() {
        let names: Vec<&str> = columns.iter().map(|column| column.name.as_str()).collect();
        return Err(format!("check: \"{rows}\" has no field \"{summed}\"; {}", suggestion(summed, &names)).into());
    }
    require(
        named.all(|column| column.column_type().is_exact()),
        format_args!("check can add up {rows}.{summed} only if its type is integer or decimal"),
    )
}

fn conditions(matching: &Match, open: &[&Record]) -> Verdict {
    for test in matching.conditions() {
        let texts = [&test.text, &test.mask, &test.regex];
        let textual = texts.into_iter().flatten().count();
        let tests = textual + usize::from(test.page_line.is_some()) + usize::from(!test.any.is_empty());
        require(
            tests + usize::from(test.hex.is_some()) == 1,
            "a condition needs exactly one of text, mask, regex, hex, page_line and any",
        )?;
        require(
            test.hex.is_none() || test.bytes().is_some(),
            "hex is pairs of the digits 0 to 9 and A to F, as in 00 1C",
        )?;
        require(texts.into_iter().flatten().all(|text| !text.is_empty()), "a condition's text cannot be empty")?;
        require(
            textual == 1 || ((test.start.is_none() || test.hex.is_some()) && test.field.is_none()),
            "start and field go with text, mask or regex",
        )?;
        require(
            test.field.is_none() || (test.start.is_none() && test.line == 1),
            "a condition on a field takes no start or line",
        )?;
        require(
            test.any.is_empty() || (test.line == 1 && !test.ignore_case),
            "put line and ignore_case on the conditions inside any",
        )?;
        require(test.every_pages.is_none() || test.page_line.is_some(), "every_pages needs page_line")?;
        within("start", test.start, limits::POSITION)?;
        within("line", Some(test.line), limits::RECORD_LINES)?;
        within("page_line", test.page_line, limits::POSITION)?;
        within("every_pages", test.every_pages, limits::POSITION)?;
        if let Some(wanted) = &test.field {
            let names: Vec<String> = open
                .iter()
                .flat_map(|record| {
                    record.columns().into_iter().map(|column| format!("{}.{}", record.name, column.name))
                })
                .collect();
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            require(
                names.contains(&wanted.as_str()),
                format_args!("no ancestor has the field \"{wanted}\"; {}", suggestion(wanted, &names)),
            )?;
        }
    }
    Ok(())
}
