//! Records made from a table's rows, by the output's own fields.

use std::ops::Range;

use fanfold_mapping::{
    Align, Field, FieldType, Mapping, Notation, Overflow, Positions, Storage, find_name, suggestion,
};
use fanfold_values::{Codec, Column, Misfit, Printed, Printer, Stored};

use super::frame::{Frame, Pad, QUOTED};
use crate::batch::{Batch, Fate};
use crate::encoding::Encoding;
use crate::fault::{Cause, Fault};
use crate::tables::Table;

#[derive(Debug)]
pub struct FieldLayout {
    frame: Frame,
    table: Table,
    /// From left to right.
    fields: Vec<FieldWriter>,
    pub header: Vec<u8>,
}

#[derive(Debug)]
pub(super) struct FieldWriter {
    /// With its column's type, if it has none of its own.
    pub field: Field,
    place: u16,
    pub range: Range<u32>,
    column: Option<usize>,
    /// Checks the values of a column of another type.
    cast: Option<Codec>,
    /// Whether that column is text, so that nothing has said what its marks mean.
    casts_text_to_number: bool,
    printer: Printer,
    stored: Option<Stored>,
    pad: Pad,
    /// For a field with an encoding of its own.
    own_frame: Option<Frame>,
}

impl FieldLayout {
    pub(super) fn new(mapping: &Mapping, frame: Frame) -> Result<Self, String> {
        let table = match (mapping.only_table(), mapping.tables().as_slice()) {
            (Some(name), _) => Table::flat(mapping, name).map_err(|error| error.to_string())?,
            (None, []) => return Err("the mapping has no field to write".into()),
            (None, all) => {
                return Err(format!(
                    "a layout writes one table, and the mapping has several ({}); choose it with table",
                    all.join(", ")
                ));
            }
        };
        let writer = |(place, field): (usize, &Field)| {
            FieldWriter::new(place, field, mapping.output.pad, &table.columns, &frame)
                .map_err(|what| format!("field \"{}\": {what}", field.name))
        };
        let mut fields: Vec<FieldWriter> =
            mapping.output.fields.iter().enumerate().map(writer).collect::<Result<_, _>>()?;
        fields.sort_by_key(|writer| writer.range.start);
        let mut layout = Self { frame, table, fields, header: Vec::new() };
        if mapping.output.has_header() {
            layout.header = layout.names()?;
        }
        Ok(layout)
    }

    /// The line of column names, each cut to its field.
    fn names(&self) -> Result<Vec<u8>, String> {
        let mut header = Vec::new();
        let name = |writer: &FieldWriter, out: &mut Vec<u8>| {
            let name = if writer.field.skip { "" } else { &writer.field.name };
            writer.fit("", name, &self.frame.pad, Overflow::Truncate, &self.frame, out)
        };
        self.record(&mut header, name).map(|()| header).map_err(|(place, _)| {
            let name = self.field(place).map_or("", |field| &field.name);
            format!(
                "field \"{name}\": its name cannot be written in the header in {}; rename it",
                self.frame.encoding.name()
            )
        })
    }

    pub fn field(&self, place: u16) -> Option<&Field> {
        self.fields.iter().find(|writer| writer.place == place).map(|writer| &writer.field)
    }

    fn record(
        &self,
        out: &mut Vec<u8>,
        mut write: impl FnMut(&FieldWriter, &mut Vec<u8>) -> Result<(), Misfit>,
    ) -> Result<(), (u16, Misfit)> {
        let fields = |out: &mut Vec<u8>| {
            self.fields.iter().try_fold(0, |reached, writer| {
                self.frame.fill(&self.frame.pad, writer.range.start - reached, out.len(), out);
                write(writer, out).map(|()| writer.range.end).map_err(|why| (writer.place, why))
            })
        };
        self.frame.record(out, fields, |why| (self.fields.last().map_or(0, |last| last.place), why))
    }

    /// Writes the batch's rows into it, and rejects those that do not fit. Gives the place of the first such line.
    pub fn write(&self, batch: &mut Batch) -> Option<usize> {
        let (mut out, mut ends) = (std::mem::take(&mut batch.written), std::mem::take(&mut batch.written_ends));
        let (mut rows, mut printed, mut values, mut unfit) =
            (self.table.rows(batch), Printed::default(), Vec::new(), Vec::new());
        for (place, line) in batch.lines.iter().enumerate() {
            for row in batch.rows_of(line).iter().filter(|row| line.fate == Fate::Row && self.table.takes(row)) {
                values.clear();
                values.extend(rows.values(row));
                let value_of = |writer: &FieldWriter| writer.column.map(|column| values[column].as_str());
                let outcome =
                    self.record(&mut out, |writer, out| writer.write(value_of(writer), &self.frame, &mut printed, out));
                if let Err((field, why)) = outcome {
                    let value =
                        self.fields.iter().find(|writer| writer.place == field).and_then(value_of).unwrap_or("");
                    unfit.push((
                        place,
                        Cause::Unfit { place: Some(field), value: value.chars().take(QUOTED).collect(), why },
                    ));
                    break;
                }
            }
            ends.push(out.len() as u32);
        }
        (batch.written, batch.written_ends) = (out, ends);
        let first = unfit.first().map(|(place, _)| *place);
        unfit.into_iter().for_each(|(place, cause)| batch.reject_line(place, Fault::new(cause)));
        first
    }
}

impl FieldWriter {
    pub fn new(
        place: usize,
        field: &Field,
        common_pad: Option<char>,
        columns: &[Column],
        frame: &Frame,
    ) -> Result<Self, String> {
        let names = columns.iter().map(|column| column.name.as_str());
        let missing = || {
            format!(
                "the table has no column \"{}\"; {}",
                field.column_name(),
                suggestion(field.column_name(), &names.clone().collect::<Vec<_>>())
            )
        };
        let column = (!field.skip && field.writing.text.is_none())
            .then(|| find_name(field.column_name(), names.clone()).ok_or_else(missing))
            .transpose()?;
        let column_type = column.map_or(FieldType::Text, |column| columns[column].column_type);
        let field_type = field.type_for(column_type);
        let field = Field {
            field_type,
            notation: Notation {
                pad: field.notation.pad.or(common_pad).filter(|_| field.notation.storage.is_none()),
                ..field.notation.clone()
            },
            ..field.clone()
        };
        field.validate_for_writing().map_err(|error| error.to_string())?;
        let range = field.range().ok_or("it needs a start and a length")?;
        let own_frame = Encoding::of_field(&field)?.map(|encoding| frame.in_encoding(encoding)).transpose()?;
        let edges = if own_frame.is_some() { range.len() as u32 } else { range.start | range.end };
        let frame = own_frame.as_ref().unwrap_or(frame);
        if frame.positions == Positions::Bytes && !edges.is_multiple_of(frame.blank.width) {
            return Err("counted in bytes of UTF-16, it must start at an odd position and have an even length".into());
        }
        let writer = Self {
            place: place as u16,
            // An integer is a decimal as it stands, and whether a decimal is whole shows when it is printed.
            cast: (column_type != field_type && !(column_type.is_exact() && field_type.is_exact()))
                .then(|| {
                    Codec::new(&Field {
                        field_type: if field_type.is_exact() { FieldType::Decimal } else { field_type },
                        ..Field::default()
                    })
                })
                .transpose()?,
            casts_text_to_number: column.is_some() && column_type == FieldType::Text && field_type.is_number(),
            printer: Printer::new(&field)?,
            stored: frame.encoding.stored(&field)?,
            pad: frame.pad_of(field.notation.pad.unwrap_or(' '))?,
            range,
            column,
            field,
            own_frame: own_frame.clone(),
        };
        if writer.column.is_none() && writer.write(None, frame, &mut Printed::default(), &mut Vec::new()).is_err() {
            return Err("its text does not fit its length, its type or the encoding".into());
        }
        Ok(writer)
    }

    /// `value` is the column's, if the field writes one.
    pub fn write(
        &self,
        value: Option<&str>,
        frame: &Frame,
        printed: &mut Printed,
        out: &mut Vec<u8>,
    ) -> Result<(), Misfit> {
        let frame = self.own_frame.as_ref().unwrap_or(frame);
        let value = value.or(self.field.writing.text.as_deref()).unwrap_or("");
        if value.is_empty() {
            return self.write_null(frame, out);
        }
        if self.casts_text_to_number && may_be_thousands(value.trim()) {
            return Err(Misfit::AmbiguousMark);
        }
        let cast =
            self.cast.as_ref().map(|codec| codec.parse(value.trim()).map_err(|_| Misfit::WrongType)).transpose()?;
        self.printer.print(cast.as_deref().unwrap_or(value), printed)?;
        match &self.stored {
            Some(stored) => self.store(stored, printed.negative, &printed.body, frame, out),
            None => self.fit(&printed.before, &printed.body, &self.pad, self.field.writing.overflow, frame, out),
        }
    }

    fn write_null(&self, frame: &Frame, out: &mut Vec<u8>) -> Result<(), Misfit> {
        let null = self.field.notation.null_values.first().map_or("", |null| null.trim());
        let digits = null.strip_prefix('-').unwrap_or(null);
        let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        match &self.stored {
            _ if self.field.required && !self.field.skip => Err(Misfit::Null),
            Some(stored) if is_number => self.store(stored, digits != null, digits, frame, out),
            Some(Stored { storage: Storage::Binary | Storage::Bcd, .. }) if !self.field.skip => Err(Misfit::Null),
            Some(stored) if stored.storage != Storage::Zoned => {
                frame.push_blank_bytes(self.range.len(), out);
                Ok(())
            }
            // Zeros would turn no value into the value zero.
            _ if self.field.notation.pad == Some('0')
                && self.field.field_type != FieldType::Text
                && !self.field.skip =>
            {
                self.fit("", null, &frame.blank, Overflow::Reject, frame, out)
            }
            _ => self.fit("", null, &self.pad, Overflow::Reject, frame, out),
        }
    }

    fn store(
        &self,
        stored: &Stored,
        negative: bool,
        digits: &str,
        frame: &Frame,
        out: &mut Vec<u8>,
    ) -> Result<(), Misfit> {
        if stored.storage != Storage::Zoned {
            return stored.write(negative, digits, self.range.len(), out);
        }
        let start = out.len();
        stored.write(negative, digits, self.range.len() / frame.blank.width as usize, out)?;
        frame.push(&String::from_utf8_lossy(&out.split_off(start)), out).map(drop)
    }

    /// Appends a text, padded to the field.
    fn fit(
        &self,
        before: &str,
        mut body: &str,
        pad: &Pad,
        overflow: Overflow,
        frame: &Frame,
        out: &mut Vec<u8>,
    ) -> Result<(), Misfit> {
        let (start, room) = (out.len(), self.range.len() as u32);
        let sign_width = if before.is_empty() { 0 } else { frame.push(before, out)? };
        let digits = out.len();
        if overflow == Overflow::Truncate {
            body = longest_within(body, room, frame);
        }
        let needs = sign_width + frame.push(body, out)?;
        let adds_digits = pad.is_digit && needs < room && body.ends_with(|c: char| c.is_ascii_digit());
        let at = match self.field.side() {
            Align::Left if adds_digits && self.field.notation.align.is_none() => return Err(Misfit::PadAddsDigits),
            Align::Left => out.len(),
            Align::Right if self.field.notation.pad == Some('0') => digits,
            Align::Right => start,
        };
        frame.fill(pad, room.checked_sub(needs).ok_or(Misfit::TooLong { needs })?, at, out);
        Ok(())
    }
}

/// Whether a text such as `1.500` or `-12,250` is one number with a decimal mark and another with grouping.
fn may_be_thousands(text: &str) -> bool {
    let size = text.trim_matches(['+', '-', '−', '(', ')', ' ']);
    size.split_once(['.', ',']).is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && rest.len() == 3
            && whole.bytes().chain(rest.bytes()).all(|byte| byte.is_ascii_digit())
    })
}

/// The most whole characters at the start of `text` that take no more than `room`.
fn longest_within<'a>(text: &'a str, room: u32, frame: &Frame) -> &'a str {
    let ends: Vec<usize> = text.char_indices().map(|(at, character)| at + character.len_utf8()).collect();
    // What cannot be written counts as it would in ASCII, so that it is met if it is not cut off.
    let width = |text: &str| frame.push(text, &mut Vec::new()).unwrap_or(text.chars().count() as u32);
    let kept = ends.partition_point(|&end| width(&text[..end]) <= room);
    &text[..kept.checked_sub(1).map_or(0, |last| ends[last])]
}
