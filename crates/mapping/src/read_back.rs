//! The mapping that reads a fixed-width output back.

use std::collections::BTreeSet;

use crate::check::Check;
use crate::expression::{Expression, Form};
use crate::field::{Align, Field, Notation, Writing};
use crate::field_type::FieldType;
use crate::input::{BlankLines, Input};
use crate::mapping::Mapping;
use crate::matching::{Condition, Match};
use crate::names::{find_name, unused_name};
use crate::output::{Control, Format, LineEnd, Output};
use crate::record::{Record, Table, Unmapped};

const UNMARKED: &str = "It has no records to read by: a trailer has no fixed text, so nothing tells it from a row. It can lend its layout.";

impl Mapping {
    /// A mapping that reads what this one writes as fixed width, and can lend its layout to another.
    /// `columns` are the written table's.
    pub fn output_as_mapping(&self, columns: &[(&str, FieldType)]) -> Self {
        let (output, (record_prefix, line_end)) = (&self.output, self.output_framing());
        let is_counted = record_prefix.is_none() && line_end == LineEnd::None;
        let input = Input {
            encoding: output.encoding.clone(),
            positions: self.output_positions(),
            record_length: self.output_length().filter(|_| is_counted),
            record_prefix,
            ..Input::default()
        };
        let settings = Output {
            format: Format::Fixed,
            encoding: output.encoding.clone(),
            bom: output.bom,
            line_end: output.line_end,
            header: output.header,
            pad: output.pad,
            record_length: output.record_length,
            record_prefix,
            ..Output::default()
        };
        // Header and trailer records have no other place to be kept in.
        let settings =
            if output.controls().next().is_some() { Output { table: None, ..output.clone() } } else { settings };
        if output.keeps_records() {
            let Input { carriage_control, blank_lines, binary, header, .. } = self.input;
            let (pages, tab_size) = (self.input.pages.clone(), self.input.tab_size);
            let header = header && output.header != Some(false);
            let input =
                match self.input.length_field.filter(|_| line_end == LineEnd::None && output.record_length.is_none()) {
                    None => input,
                    length_field => Input { length_field, block_prefix: record_prefix, record_prefix: None, ..input },
                };
            let input = Input { carriage_control, blank_lines, binary, header, pages, tab_size, ..input };
            return Self { input, records: self.records.clone(), output: settings, ..Self::default() };
        }
        let (header, skip_lines) = (output.has_header(), output.header_records.len() as u32);
        let input = Input { header, skip_lines, tab_size: Some(1), blank_lines: BlankLines::Keep, ..input };
        let name = self.output.table.as_deref().or(self.tables().first().copied()).unwrap_or("row");
        let rows = Record::new(name, self.fields_read_back(columns));
        let read = |(number, control)| {
            trailer(
                control,
                unused_name(&format!("trailer_{number}"), |other| other == name),
                &rows,
                self.visible_pad(),
            )
        };
        match (1..).zip(&output.trailer_records).map(read).collect::<Option<Vec<Record>>>() {
            Some(trailers) => {
                Self { input, records: [trailers, vec![rows]].concat(), output: settings, ..Self::default() }
            }
            None => Self { notes: UNMARKED.into(), input, output: settings, ..Self::default() },
        }
    }

    /// A blank needs no trimming key, and no field to cover it.
    fn visible_pad(&self) -> Option<char> {
        self.output.pad.filter(|pad| !matches!(pad, ' ' | '\0' | '\u{A0}' | '\u{3000}'))
    }

    fn fields_read_back(&self, columns: &[(&str, FieldType)]) -> Vec<Field> {
        let pad = self.visible_pad();
        let mut fields = self.output.fields.clone();
        if pad.is_some() {
            let mut ranges: Vec<_> = fields.iter().filter_map(Field::range).collect();
            ranges.sort_by_key(|range| range.start);
            let starts = ranges.iter().map(|range| range.start).chain(self.output_length());
            let gaps = std::iter::once(0)
                .chain(ranges.iter().map(|range| range.end))
                .zip(starts)
                .filter(|(end, start)| end < start);
            fields.extend(gaps.map(|(from, to)| Field { skip: true, ..Field::text("filler", from..to) }));
        }
        let mut taken = BTreeSet::new();
        for field in &mut fields {
            let column = find_name(field.column_name(), columns.iter().map(|(name, _)| *name))
                .filter(|_| field.writing.text.is_none());
            field.field_type = field.type_for(column.map_or(FieldType::Text, |column| columns[column].1));
            let name = unused_name(&field.name, |name| taken.contains(name));
            taken.insert(name.clone());
            let column = std::mem::replace(&mut field.name, name);
            field.writing.column =
                field.writing.column.take().or(Some(column)).filter(|column| *column != field.name && !field.skip);
            field.notation.pad = field.notation.pad.or(pad.filter(|_| field.notation.storage.is_none()));
        }
        fields
    }
}

/// It is known by its fixed texts. A row that has them too is a reject, by the text around them or by the checks.
fn trailer(control: &Control, name: String, rows: &Record, pad: Option<char>) -> Option<Record> {
    let marks = control.fields.iter().filter_map(|field| {
        let text = field.writing.text.clone().filter(|text| !text.trim().is_empty() && field.side() == Align::Left)?;
        Some(Condition { start: field.start(), text: Some(text), ..Condition::default() })
    });
    let matching = Some(Match(marks.collect())).filter(|marks| !marks.0.is_empty())?;
    let mut taken = BTreeSet::new();
    let fields = control.fields.iter().filter_map(|written| {
        let name = unused_name(&written.name, |name| taken.contains(name));
        taken.insert(name.clone());
        let (pad, read) = (
            written.notation.pad.or(pad),
            Field { name, writing: Writing { value: None, ..written.writing.clone() }, ..written.clone() },
        );
        match written.writing.value.as_deref().and_then(|value| check_of(value, rows)) {
            Some((check, total_type)) => Some(Field {
                field_type: read.type_for(total_type),
                check: Some(check.to_string()),
                notation: Notation { pad: pad.filter(|_| read.notation.storage.is_none()), ..read.notation },
                ..read
            }),
            None if written.skip && pad.is_none() => None,
            None => Some(Field { skip: true, ..Field::text(read.name.clone(), read.range()?) }),
        }
    });
    let unmapped = if pad.is_some() { Unmapped::Ignore } else { Unmapped::Reject };
    Some(Record { matching, unmapped, table: Table::None, ..Record::new(name, fields.collect()) })
}

/// What a trailer's value proves of the rows, and its type.
fn check_of(value: &str, rows: &Record) -> Option<(Check, FieldType)> {
    let Form::Call(function, operands) = Expression::parse(value).ok()?.form else { return None };
    match (function.as_str(), &operands.first()?.form) {
        ("count", Form::Star) => Some((Check::Count { rows: rows.name.clone() }, FieldType::Integer)),
        ("sum", Form::Name(parts)) => {
            let is_summed = |field: &&Field| !field.skip && field.writing.text.is_none() && field.field_type.is_exact();
            let amounts: Vec<&Field> = rows.fields.iter().filter(is_summed).collect();
            let field = amounts[find_name(&parts.join("."), amounts.iter().map(|field| field.column_name()))?];
            Some((Check::Sum { rows: rows.name.clone(), field: field.name.clone() }, field.field_type))
        }
        _ => None,
    }
}
