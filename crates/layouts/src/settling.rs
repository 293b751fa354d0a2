//! What the data adds to a draft once it is framed: its heading, the end of its lines, and the
//! notations that the layout names only roughly.

use fanfold_core::{Line, LineTest, Standing};
use fanfold_discover::{Evidence, Sample, heading};
use fanfold_mapping::{Field, limits, loose_name};
use fanfold_protocol::{Diagnostic, plural};

use crate::draft::Draft;
use crate::field_list::FieldList;
use crate::mending::mend_notations;
use crate::stored_numbers;
use crate::wording::listed;

/// Says whether the longest lines end just where the layout does.
pub fn settle(draft: &mut Draft, sample: &Sample) -> Result<bool, Diagnostic> {
    // A schema's settings may be anything, and the reader's parts take only a valid mapping.
    draft.mapping.validate()?;
    let input = draft.mapping.settled_input();
    let mut fills_lines = false;
    if !input.binary {
        if input.lines_set_aside() == 0 && !input.has_records() {
            set_heading_aside(draft, sample.lines(&input).head());
        }
        let stretches = sample.lines(&draft.mapping.input);
        let lines: Vec<&Line> = stretches.lines().filter(|line| line.standing == Standing::Body).collect();
        let width = lines.iter().map(|line| line.width()).max().unwrap_or(0).min(limits::POSITION);
        fills_lines = width == draft.length;
        fit_to_line_width(draft, width);
        settle_loose_types(draft, &lines, stretches.whole);
    } else if let Some(length) = input.record_length {
        fit_to_line_width(draft, length);
    }
    stored_numbers::settle(draft, sample)?;
    mend_notations(draft, sample)?;
    if draft.mapping.input.lines_set_aside() > input.lines_set_aside() {
        // A heading that was found in this file would take a row from one that has none.
        draft.mapping.expect.headings = fanfold_discover::expectation(&draft.mapping, sample).headings;
    }
    Ok(fills_lines)
}

/// A line is set aside only if it has the layout's names or is underlined, so that no row is lost.
fn set_heading_aside(draft: &mut Draft, head: &[Line]) {
    let record_types = draft.mapping.record_types();
    let fields: Vec<&Field> = record_types.iter().flat_map(|record_type| record_type.record.columns()).collect();
    let has_names = |line: &Line| {
        let names_its_field = |field: &&&Field| {
            let Some(range) = field.range() else { return false };
            let (name, text) = (loose_name(&field.name), loose_name(line.trimmed(range)));
            text == name || (text.len() > 2 && name.starts_with(&text))
        };
        fields.iter().filter(names_its_field).count() * 2 > fields.len()
    };
    let found = heading(head);
    let named = head.iter().take(found.lines + 1).position(has_names);
    let (lines, names) = match (named, found.names) {
        (Some(names), _) if found.names != named => (names + 1, names),
        (_, Some(names)) if named.is_some() || found.is_underlined => (found.lines, names),
        (_, Some(names)) if draft.mapping.is_flat() => {
            let line = head[names].number;
            return draft.notes.push(format!("Line {line} of the data is read as a row, but may be column names."));
        }
        _ => return,
    };
    let input = &mut draft.mapping.input;
    input.header = names + 1 == lines;
    input.add_lines = i64::from(input.header) - lines as i64;
    draft
        .notes
        .push(format!("The data starts with a heading of {}, which is set aside.", plural(lines as u64, "line")));
}

fn fit_to_line_width(draft: &mut Draft, width: u32) {
    let length = draft.length;
    let last_start = |field: &Field| field.start().filter(|_| !field.skip);
    let last_start = draft.mapping.records.iter().flat_map(|record| &record.fields).filter_map(last_start).max();
    if draft.may_be_partial {
        for record in &mut draft.mapping.records {
            let mut list = FieldList::from(std::mem::take(&mut record.fields));
            (1..=record.lines.min(limits::RECORD_LINES)).for_each(|line| list.cover(line, 0..width, &[]));
            record.fields = list.fields;
        }
        if width > length {
            draft
                .notes
                .push(format!("The layout ends at position {length} and the data at {width}. The rest is skipped."));
        }
    }
    if width > 0 && last_start.is_some_and(|start| start > width) {
        draft.notes.push(format!("The layout runs to position {length}, but no line of the data goes past {width}."));
    }
}

/// "Numeric" may mean a code of digits, "date" any order of parts, and a scale a printed point.
fn settle_loose_types(draft: &mut Draft, lines: &[&Line], whole: bool) {
    let mut kept_as_text = Vec::new();
    let tests: Vec<Option<LineTest>> =
        draft.mapping.records.iter().map(|record| LineTest::new(&record.matching, &draft.mapping.input).ok()).collect();
    let mut of_records = vec![Vec::new(); tests.len()];
    for line in lines {
        let taker = tests.iter().position(|test| test.as_ref().is_some_and(|test| test.holds(line)));
        if let Some(taker) = taker {
            of_records[taker].push(*line);
        }
    }
    for (record, name) in &draft.loosely_typed {
        let lines = &of_records[*record];
        let Some(field) = draft.mapping.records[*record].fields.iter_mut().find(|field| field.name == *name) else {
            continue;
        };
        let Some(range) = field.range() else { continue };
        let mut values = lines.iter().map(|line| line.trimmed(range.clone()));
        let evidence = Evidence::of_field(field, lines.iter().copied(), whole);
        let readings = evidence.clone().forgiving().readings_as(field.field_type);
        let is_code =
            |value: &str| value.len() > 1 && value.starts_with('0') && value.bytes().all(|byte| byte.is_ascii_digit());
        let reading = match readings.as_slice() {
            _ if field.notation.implied_decimals.is_some() => {
                if values.any(|value| value.contains('.')) {
                    field.notation.implied_decimals = None;
                }
                continue;
            }
            _ if field.field_type.is_number() && !values.any(is_code) => continue,
            [only] if field.field_type.is_temporal() => only.clone(),
            _ => {
                kept_as_text.push(field.name.clone());
                Field::default()
            }
        };
        *field = field.read_as(&reading);
    }
    if !kept_as_text.is_empty() {
        draft.notes.push(format!(
            "Kept as text, since neither the layout nor the data says just how to read them: {}.",
            listed(kept_as_text)
        ));
    }
}
