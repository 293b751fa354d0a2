//! The rules that a mapping must keep, beyond its shape. Encodings, patterns and date formats are
//! checked where they are compiled.

use std::collections::BTreeMap;
use std::fmt::Display;

use crate::json::{check_version, suggestion};
use crate::{
    Check, Condition, Field, FieldType, Input, Kind, LineEnd, Mapping, MappingError, Match, Output, Record, Role,
    Table, limits,
};

type Verdict = Result<(), String>;

fn require(holds: bool, otherwise: impl Display) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise.to_string()) }
}

fn within(key: &str, value: Option<u32>, most: u32) -> Verdict {
    match value {
        Some(value) if !(1..=most).contains(&value) => Err(format!("{key} is {value}, but must be from 1 to {most}")),
        _ => Ok(()),
    }
}

fn at(place: impl Display, verdict: Verdict) -> Verdict {
    verdict.map_err(|what| format!("{place}: {what}"))
}

impl Mapping {
    pub fn validate(&self) -> Result<(), MappingError> {
        check_version(self.version)?;
        self.input.validate()?;
        records(&self.kinds()).and_then(|()| at("output", output(&self.output, &self.tables()))).map_err(MappingError)
    }
}

impl Input {
    pub fn validate(&self) -> Result<(), MappingError> {
        at("input", input(self)).map_err(MappingError)
    }
}

fn input(input: &Input) -> Verdict {
    within("record_length", input.record_length, limits::POSITION)?;
    within("tab_size", input.tab_size, limits::TAB_SIZE)?;
    within("max_line_length", input.max_line_length, limits::MAX_LINE_LENGTH)?;
    for (key, added) in [("add_characters", input.add_characters), ("add_lines", input.add_lines)] {
        require(added <= limits::ADDED, format_args!("{key} may add at most {}", limits::ADDED))?;
    }
    require(
        input.carriage_control.is_none() || input.max_line_length.is_none(),
        "carriage_control needs whole lines, so it cannot go with max_line_length",
    )?;
    let Some(pages) = &input.pages else { return Ok(()) };
    require(pages.lines.is_some() == pages.matching.is_empty(), "pages takes either lines or match")?;
    within("pages.lines", pages.lines, limits::POSITION)?;
    require(
        pages.offset.unsigned_abs() <= limits::RECORD_LINES,
        format_args!("pages.offset may reach at most {} lines", limits::RECORD_LINES),
    )?;
    let tests_own_text = |test: &&Condition| test.field.is_none() && test.page_line.is_none() && test.line == 1;
    require(pages.matching.conditions().iter().all(tests_own_text), "pages.match may test only its own line's text")?;
    at("pages.match", conditions(&pages.matching, &[]))
}

fn records(kinds: &[Kind]) -> Verdict {
    let fields: usize = kinds.iter().map(|kind| kind.record.fields.len()).sum();
    require(fields <= limits::FIELDS, format_args!("a mapping may have at most {} fields", limits::FIELDS))?;
    require(kinds.len() <= limits::KINDS, format_args!("a mapping may have at most {} record types", limits::KINDS))?;
    let mut tables = BTreeMap::new();
    for (number, kind) in kinds.iter().enumerate() {
        let name = &kind.record.name;
        at(format_args!("record \"{name}\""), record(number, kinds))?;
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

fn record(number: usize, kinds: &[Kind]) -> Verdict {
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
    require(
        record.role != Role::Ignore || !record.has_checks(),
        "an ignored line is not read, so it cannot have a check",
    )?;

    let open: Vec<&Record> =
        std::iter::successors(Some(number), |&kind| kinds[kind].parent).map(|kind| kinds[kind].record).collect();
    at("match", conditions(&record.matching, &open[1..]))?;
    at("until", conditions(&record.until, &open))?;

    let mut names = std::collections::BTreeSet::new();
    for each in &record.fields {
        let place = format_args!("field \"{}\"", each.name);
        at(place, field(each, record).and_then(|()| check(each, number, kinds)))?;
        require(names.insert(&each.name), format_args!("two fields are named \"{}\"; rename one", each.name))?;
    }
    let read: u64 =
        record.fields.iter().map(|field| u64::from(field.length.unwrap_or(0)) * u64::from(field.lines)).sum();
    require(
        read <= limits::POSITIONS_READ,
        format_args!("its fields together may be at most {} positions long", limits::POSITIONS_READ),
    )?;

    let own: Vec<&str> = record.fields.iter().filter(|field| !field.skip).map(|field| field.name.as_str()).collect();
    if let Some(key) = record.key.iter().find(|key| !own.contains(&key.as_str())) {
        return Err(format!("key names no field \"{key}\"; {}", suggestion(key, &own)));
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

fn field(field: &Field, record: &Record) -> Verdict {
    require(!field.name.trim().is_empty(), "every field needs a name")?;
    if field.from.is_some() {
        let bare = Field {
            name: field.name.clone(),
            from: field.from,
            field_type: field.field_type,
            skip: field.skip,
            ..Field::default()
        };
        return require(
            *field == bare && [FieldType::Text, field.column_type()].contains(&field.field_type),
            "a field with from takes no position, type or notation",
        );
    }
    require(field.start.is_some() && field.length.is_some(), "it needs a start and a length")?;
    within("start", field.start, limits::POSITION)?;
    within("length", field.length, limits::POSITION)?;
    within("its last position", field.range().map(|range| range.end), limits::POSITION)?;
    at("the record's lines", within("line", Some(field.line), record.lines))?;
    at("the record's lines", within("lines", Some(field.lines), record.lines + 1 - field.line))?;

    let field_type = field.field_type;
    let numbers = (field_type.is_number(), "integer, decimal or float");
    let dates = (field_type.is_temporal(), "date, time or datetime");
    let keys = [
        ("implied_decimals", field.implied_decimals.is_some(), (field_type == FieldType::Decimal, "decimal")),
        ("decimal_mark", field.decimal_mark.is_some(), numbers),
        ("grouping", field.grouping.is_some(), numbers),
        ("currency", field.currency.is_some(), numbers),
        ("negative", field.negative.is_some(), numbers),
        ("format", field.format.is_some(), dates),
        ("first_year", field.first_year.is_some(), dates),
        ("check", field.check.is_some(), (field_type.is_exact(), "integer or decimal")),
    ];
    for (key, given, (applies, types)) in keys {
        require(!given || applies, format_args!("{key} needs the type {types}, not {}", field_type.name()))?;
    }
    require(
        field.implied_decimals.is_none_or(|digits| usize::from(digits) <= limits::DIGITS),
        format_args!("implied_decimals may be at most {}", limits::DIGITS),
    )?;
    require(field.first_year.is_none_or(|year| (0..=9900).contains(&year)), "first_year must be from 0 to 9900")?;
    notation(field)
}

fn notation(field: &Field) -> Verdict {
    // An integer has no decimal mark for its grouping to be mistaken for.
    let mark = field.decimal_mark.or((field.field_type != FieldType::Integer).then_some('.'));
    require(field.grouping.is_none() || field.grouping != mark, "grouping and decimal_mark must differ")?;
    let is_numeric = |c: char| c.is_ascii_digit() || "+-".contains(c);
    for (key, mark) in [("decimal_mark", field.decimal_mark), ("grouping", field.grouping)] {
        require(!mark.is_some_and(is_numeric), format_args!("{key} cannot be a digit or a sign"))?;
    }
    for (key, text) in [("currency", &field.currency), ("negative", &field.negative)] {
        let usable = |text: &str| {
            !text.trim().is_empty()
                && !text.contains(|c: char| c.is_ascii_digit())
                && ![".", ",", "+"].contains(&text.trim())
        };
        require(
            text.as_deref().is_none_or(usable),
            format_args!("{key} must be a symbol or a word, with no digit in it"),
        )?;
    }
    require(field.currency.as_deref().is_none_or(|sign| !sign.contains(['-', '(', ')'])), "currency cannot hold a sign")
}

fn check(field: &Field, number: usize, kinds: &[Kind]) -> Verdict {
    let Some(text) = &field.check else { return require(field.tolerance.is_none(), "tolerance needs a check") };
    require(!field.skip, "a skip field is not read, so it cannot have a check")?;
    require(
        field.tolerance.is_none_or(|tolerance| (0.0..1e15).contains(&tolerance)),
        "tolerance must be from 0 to 1e15",
    )?;
    let check =
        Check::parse(text).ok_or(format!("check \"{text}\" must be like sum(item.amount), count(item) or count(*)"))?;
    let Some(rows) = check.rows() else { return Ok(()) };
    let targets = check.targets(kinds);
    if targets.is_empty() {
        let names: Vec<&str> =
            kinds.iter().filter(|kind| kind.record.role == Role::Data).map(|kind| kind.record.name.as_str()).collect();
        return Err(format!("check names no data record or table \"{rows}\"; {}", suggestion(rows, &names)));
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
    let Check::Sum { field: summed, .. } = &check else { return Ok(()) };
    let columns: Vec<&Field> = targets.iter().flat_map(|&target| kinds[target].record.columns()).collect();
    let mut named = columns.iter().filter(|column| column.name == *summed).peekable();
    if named.peek().is_none() {
        let names: Vec<&str> = columns.iter().map(|column| column.name.as_str()).collect();
        return Err(format!("check: \"{rows}\" has no field \"{summed}\"; {}", suggestion(summed, &names)));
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
        require(tests == 1, "a condition needs exactly one of text, mask, regex, page_line and any")?;
        require(texts.into_iter().flatten().all(|text| !text.is_empty()), "a condition's text cannot be empty")?;
        require(
            textual == 1 || (test.start.is_none() && test.field.is_none()),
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

fn output(output: &Output, tables: &[&str]) -> Verdict {
    if let Some(table) = output.table.as_deref().filter(|table| !tables.contains(table)) {
        return Err(format!("there is no table \"{table}\"; {}", suggestion(table, tables)));
    }
    require(
        output.delimiter.is_none_or(|c| c.is_ascii() && !c.is_ascii_alphanumeric() && !"\"\r\n\0".contains(c)),
        "delimiter must be an ASCII symbol, a tab or a space, and no quote",
    )?;
    require(output.decimal_mark.is_none_or(|c| ".,".contains(c)), "decimal_mark must be a point or a comma")?;
    require(
        output.line_end != LineEnd::None || !output.format.is_delimited(),
        "line_end none would run the rows together; choose lf, crlf or cr",
    )
}
