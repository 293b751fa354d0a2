//! The layout of a fixed-width output: its defaults, its first draft, and borrowing it from a mapping.

use crate::diagnostic::Diagnostic;
use crate::field::{Align, Field, LeadingZeros, Notation, Place, Stars, Writing};
use crate::field_type::FieldType;
use crate::input::Positions;
use crate::limits;
use crate::mapping::Mapping;
use crate::names::loose_name;
use crate::output::{Format, LineEnd, Output};
use crate::record::{Record, Role};
use crate::record_lengths::RecordPrefix;

/// A column to lay out: its name, the field that it was read by, and the bytes of its longest value.
pub type Draft<'a> = (&'a str, &'a Field, u32);

/// Output fields for a table's columns: where the input has them if they `may_stay` and all can, and otherwise side by side.
pub fn draft_layout(columns: &[Draft], may_stay: bool) -> Vec<Field> {
    let mut ranges: Vec<_> =
        columns.iter().filter_map(|(_, field, _)| field.range().filter(|_| field.lines == 1)).collect();
    ranges.sort_by_key(|range| range.start);
    let can_stay =
        may_stay && ranges.len() == columns.len() && ranges.windows(2).all(|pair| pair[0].end <= pair[1].start);
    let mut end = 0;
    let draft = |&(name, source, longest): &Draft| {
        let length = match source.length() {
            Some(length) if can_stay || source.column_type() != FieldType::Text => length,
            Some(length) => length.max(longest),
            // A notation may add to the canonical text.
            None if source.field_type.is_number() => {
                let Notation { grouping, currency, negative, .. } = &source.notation;
                let group_marks = if grouping.is_some() { longest / 3 } else { 0 };
                let signs: u32 = [currency, negative].into_iter().flatten().map(|text| text.len() as u32).sum();
                longest + group_marks + signs
            }
            None if source.field_type.is_temporal() => {
                longest.max(source.notation.format.as_ref().map_or(0, |format| format.len() as u32 + 4))
            }
            None => longest,
        };
        let start = source.range().filter(|_| can_stay).map_or(end, |range| range.start);
        end = start.saturating_add(length.max(1)).min(limits::POSITION);
        let mut field = Field { name: name.into(), place: Place::span(start..end), ..source.for_writing() };
        (field.writing.column, field.writing.text) = (None, None);
        field.notation.null_values.clear();
        field
    };
    columns.iter().map(draft).collect()
}

impl Field {
    /// Less the keys that only reading has a use for.
    pub fn for_writing(&self) -> Self {
        let notation = Notation {
            positive: None,
            stars: Stars::Reject,
            leading_zeros: LeadingZeros::Drop,
            format: self.notation.format.clone().filter(|_| !self.notation.takes_year()),
            year_from: None,
            year_until: None,
            ..self.notation.clone()
        };
        Self {
            name: self.name.clone(),
            place: if matches!(self.place, Place::Span { .. } | Place::Column { .. }) {
                self.place.clone()
            } else {
                Place::default()
            },
            field_type: self.column_type(),
            notation,
            required: self.required,
            skip: self.skip,
            writing: self.writing.clone(),
            ..Self::default()
        }
    }

    /// For a table whose types may be guesses: a text keeps to the left even if its column looks like numbers.
    fn lent(self) -> Self {
        let is_plain_text = self.field_type == FieldType::Text && !self.skip && self.writing.text.is_none();
        let align = self.notation.align.or((is_plain_text && self.notation.pad != Some('0')).then_some(Align::Left));
        Self { notation: Notation { align, ..self.notation }, ..self }
    }

    /// The type that it writes a column as: its own, or if it is text the column's.
    pub fn type_for(&self, column: FieldType) -> FieldType {
        match (self.field_type, column) {
            (FieldType::Text, FieldType::Integer)
                if self.notation.implied_decimals.is_some() || self.writing.decimals.is_some() =>
            {
                FieldType::Decimal
            }
            (FieldType::Text, column) => column,
            (own, _) => own,
        }
    }
}

impl Mapping {
    /// Whether the fixed-width output holds bytes that are no text.
    pub fn writes_binary(&self) -> bool {
        if self.output.keeps_records() {
            self.settled_input().binary
        } else {
            self.output.controls().flat_map(|control| &control.fields).chain(&self.output.fields).any(Field::is_binary)
        }
    }

    /// What the output's positions count. Records that are kept count as they did, unless they
    /// become Unicode, where a character would outgrow its bytes.
    pub fn output_positions(&self) -> Positions {
        let (from, to) = (self.input.encoding_label().to_lowercase(), self.output.encoding_label().to_lowercase());
        match (self.output.positions, self.input.positions) {
            _ if self.writes_binary() => Positions::Bytes,
            (Some(chosen), _) => chosen,
            (None, Positions::Bytes) if to.starts_with("utf") && from != to => Positions::Characters,
            (None, read) if self.output.keeps_records() => read,
            (None, _) => Positions::Characters,
        }
    }

    /// What stands before and after each record of the output. Binary records have no line end unless one is asked for.
    pub fn output_framing(&self) -> (Option<RecordPrefix>, LineEnd) {
        let Output { record_prefix, line_end, .. } = self.output;
        match (record_prefix, line_end) {
            (Some(_), _) => (record_prefix, LineEnd::None),
            (None, None) if self.writes_binary() => {
                // Records with a length field of their own make a block each.
                let prefix = self.input.record_prefix.or(self.input.block_prefix);
                (prefix.filter(|_| self.output.keeps_records()), LineEnd::None)
            }
            (None, end) => (None, end.unwrap_or_default()),
        }
    }

    /// The positions that each record of the output is filled to, if all have one length.
    pub fn output_length(&self) -> Option<u32> {
        let end = |fields: &[Field]| fields.iter().filter_map(Field::range).map(|range| range.end).max();
        self.output.record_length.or_else(|| match self.output_framing() {
            _ if !self.output.keeps_records() => {
                self.output.controls().map(|control| end(&control.fields)).fold(end(&self.output.fields), Option::max)
            }
            (None, LineEnd::None) if self.input.length_field.is_none() => self
                .input
                .record_length
                .or_else(|| self.record_types().iter().filter_map(|record_type| record_type.record.reach()).max()),
            _ => None,
        })
    }

    /// Makes the output a fixed-width file of the kind that `layout` reads, or writes if it has output fields.
    pub fn write_as(&mut self, layout: &Self) -> Result<(), Diagnostic> {
        let Output { table, per_file, .. } = self.output.clone();
        let fixed = Some(layout.output.clone()).filter(|output| output.format == Format::Fixed);
        if let Some(mut output) = fixed.clone().filter(|output| !output.keeps_records()) {
            // A field with no type has that of its column in the layout, which steps may have changed.
            let types = layout.record_types();
            let columns =
                types.iter().flat_map(|record_type| &record_type.record.fields).filter(|_| !layout.has_steps());
            for field in &mut output.fields {
                let wanted = loose_name(field.column_name());
                let is_its_column =
                    |own: &&Field| [&own.name, own.column_name()].iter().any(|name| loose_name(name) == wanted);
                if let Some(own) =
                    columns.clone().find(is_its_column).filter(|_| field.writing.text.is_none() && !field.skip)
                {
                    *field = Field { field_type: field.type_for(own.column_type()), ..field.clone() }.lent();
                }
            }
            self.output = Output { table, per_file, ..output };
            return Ok(());
        }
        let is_plain = |record: &Record| {
            let is_one_line = record.role == Role::Data && record.children.is_empty() && record.lines == 1;
            is_one_line && layout.input.delimiter.is_none() && !record.fields.iter().any(|field| field.place.floats())
        };
        let record = match layout.records.as_slice() {
            [only] if is_plain(only) => only,
            _ => {
                return Err(Diagnostic::mapping(
                    "an output layout needs one record type of one line, with fields by position",
                ));
            }
        };
        let mut fields: Vec<Field> = record
            .fields
            .iter()
            .filter(|field| field.origin().is_none())
            .map(|field| field.for_writing().lent())
            .collect();
        // What the layout knows its records by must be in them.
        for test in record.matching.0.iter().filter(|test| !test.not && test.line == 1) {
            let (Some(start), Some(text)) = (test.start, &test.text) else { continue };
            let range = start - 1..start - 1 + text.chars().count() as u32;
            if record.field_at(1, range.start).is_none_or(|place| record.fields[place].skip) {
                fields.retain(|field| field.range().is_none_or(|own| own.end <= range.start || own.start >= range.end));
                fields.insert(
                    0,
                    Field {
                        writing: Writing { text: Some(text.clone()), ..Writing::default() },
                        ..Field::text("record type", range)
                    },
                );
            }
        }
        let (input, settings) = (layout.settled_input(), fixed.unwrap_or_default());
        self.output = Output {
            format: Format::Fixed,
            table,
            per_file,
            encoding: input.encoding,
            positions: Some(input.positions).filter(|unit| *unit != Positions::Characters),
            line_end: input.record_length.map(|_| LineEnd::None).or(settings.line_end),
            header: input.header.then_some(true),
            record_length: input
                .record_length
                .or(settings.record_length)
                .or(record.reach())
                .filter(|length| fields.iter().filter_map(Field::range).all(|range| range.end < *length)),
            record_prefix: input.record_prefix,
            fields,
            ..settings
        };
        Ok(())
    }
}
