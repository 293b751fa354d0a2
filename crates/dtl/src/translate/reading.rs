//! How the files of one side are read.

use std::cell::Cell;
use std::collections::BTreeSet;

use fanfold_mapping::{
    BlankLines, Condition, Field, Input, Mapping, Match, Origin, Place, Positions, Record, Unmapped, suggestion,
};
use fanfold_protocol::Diagnostic;

use super::notes::Notes;
use super::shape::{Content, Shape};
use super::value::Value;
use crate::diagnostics::refusal;
use crate::encoding::{Encoding, Family};
use crate::framing::{Framing, RecordEnd};
use crate::limits::TERMS;
use crate::syntax::{DataType, File, Infile, Layout, LayoutField, Name, Reference, Reformat, Task};

/// Every other column that is read has a dot in its name, and none that is written has a blank.
const WHOLE_RECORD: &str = "whole record";
const FILE_PATH: &str = "source file";

pub struct Reading<'a> {
    /// In a join.
    pub side: Option<usize>,
    /// The first. The others are read alike.
    pub infile: &'a Infile,
    pub layout: Option<&'a Layout>,
    pub encoding: Encoding,
    pub separator: Option<char>,
    /// Of the [`TERMS`] that the targets may have.
    terms: Cell<usize>,
}

impl<'a> Reading<'a> {
    pub fn new(task: &'a Task, side: usize, notes: &mut Notes) -> Result<Self, Diagnostic> {
        let mut all = task.sides[side].infiles.iter().map(|infile| Self::of_file(task, side, infile, notes));
        let first = all.next().expect("a side has a file")?;
        for other in all {
            first.check_alike(&other?)?;
        }
        Ok(first)
    }

    fn of_file(task: &'a Task, side: usize, infile: &'a Infile, notes: &mut Notes) -> Result<Self, Diagnostic> {
        let (line, encoding) = (infile.file.line, infile.file.encoding.unwrap_or_default());
        let layout = match &infile.layout {
            Some(name) => Some(layout_named(task, name)?),
            None => only_layout(task),
        };
        let mut separator = separator_of(&infile.file, encoding)?;
        if separator.is_none() && layout.is_some_and(|layout| layout.is_delimited) {
            notes.insert((line, "the source has no FIELDSEPARATOR, so a comma is taken.".into()));
            separator = Some(',');
        }
        let positional = layout.filter(|layout| !layout.is_delimited);
        let reach = positional
            .and_then(|layout| layout.fields.last())
            .map_or(0, |last| last.offset + last.format.length.unwrap_or(0));
        let suits = |own: Encoding| {
            own == encoding || (own.label == "us-ascii" && encoding.unit() == 1 && encoding.family != Family::Ebcdic)
        };
        if let Some(field) =
            layout.iter().flat_map(|layout| &layout.fields).find(|field| !field.encoding.is_none_or(suits))
        {
            let message = format!("{} has another ENCODING than its source. Name that one in the /INFILE.", field.name);
            return Err(refusal(field.name.line, message));
        }
        let message = match (infile.file.record_end.and_then(RecordEnd::length), separator) {
            (Some(_), Some(_)) => "Fanfold does not read delimited fields in FIXED records.".into(),
            (_, Some(_)) if positional.is_some() => {
                "a FIELDSEPARATOR needs a /DELIMITEDRECORDLAYOUT. Change the layout, or take it away.".into()
            }
            (_, Some(_)) if infile.header_bytes > 0 && encoding.unit() > 1 => {
                "Fanfold cannot count HEADER SIZE in a delimited UTF-16 file. Use FDISCARDFIRST.".into()
            }
            (Some(length), _) if reach > length => {
                format!("the layout has {reach} bytes, but the records are FIXED {length}. Correct one of them.")
            }
            _ => {
                return Ok(Self {
                    side: (task.sides.len() > 1).then_some(side),
                    infile,
                    layout,
                    encoding,
                    separator,
                    terms: Cell::new(0),
                });
            }
        };
        Err(refusal(line, message))
    }

    /// One mapping reads them all, and it takes any line end.
    fn check_alike(&self, other: &Self) -> Result<(), Diagnostic> {
        let length = |reading: &Self| reading.infile.file.record_end.and_then(RecordEnd::length);
        let layout = |reading: &Self| reading.layout.map(std::ptr::from_ref);
        let differences = [
            ("record type", length(self) != length(other)),
            ("ENCODING", self.encoding != other.encoding),
            ("HEADER SIZE", self.infile.header_bytes != other.infile.header_bytes),
            ("FIELDSEPARATOR", self.separator != other.separator),
            ("ENCLOSEDBY", self.infile.is_enclosed != other.infile.is_enclosed),
            ("FDISCARDFIRST", self.infile.records_discarded != other.infile.records_discarded),
            ("LAYOUT", layout(self) != layout(other)),
        ];
        let Some((what, _)) = differences.into_iter().find(|(_, differs)| *differs) else { return Ok(()) };
        let message = format!(
            "its {what} differs from that on line {}, and Fanfold reads all files of a source alike. Convert one in a task of its own.",
            self.infile.file.line
        );
        Err(refusal(other.infile.file.line, message))
    }

    pub fn count_terms(&self, more: usize, line: u64) -> Result<(), Diagnostic> {
        self.terms.update(|terms| terms + more);
        if self.terms.get() <= TERMS {
            return Ok(());
        }
        let what = "fields, constants and operations together, with their values written out";
        Err(refusal(line, format!("the targets may have at most {TERMS} {what}. Split the task.")))
    }

    pub fn framing(&self, infile: &Infile) -> Framing {
        Framing {
            record_end: infile.file.record_end.unwrap_or_default(),
            encoding: self.encoding,
            header_bytes: infile.header_bytes,
            is_delimited: self.separator.is_some(),
        }
    }

    pub fn fields(&self) -> &'a [LayoutField] {
        self.layout.map_or(&[], |layout| &layout.fields)
    }

    pub fn field(&self, name: &Name) -> Option<&'a LayoutField> {
        self.fields().iter().find(|field| field.name.is(&name.text) && !field.is_filler)
    }

    /// The expressions for the path of a record's file, and for that less its folder.
    pub fn file_path(&self) -> String {
        format!("\"{}{FILE_PATH}\"", self.prefix())
    }

    pub fn file_name(&self) -> String {
        format!("split_part(replace({}, '\\', '/'), '/', -1)", self.file_path())
    }

    fn prefix(&self) -> String {
        self.side.map_or(String::new(), |side| format!("{}:", Reference::SIDES[side]))
    }

    /// As a task would name the field in full, so that a fault in the data is told in its terms.
    pub fn column(&self, field: &LayoutField) -> String {
        let place = if field.is_filler { format!(" at {}", field.offset + 1) } else { String::new() };
        format!("{}{}.{}{place}", self.prefix(), self.layout.map_or("", |layout| &layout.name.text), field.name)
    }

    pub fn value(&self, field: &LayoutField) -> Value {
        Value::of_field(&self.column(field), field)
    }

    /// The expression for the record as it stands, less its line end.
    pub fn record(&self) -> String {
        format!("\"{}\"", self.record_column())
    }

    fn record_column(&self) -> String {
        self.prefix() + WHOLE_RECORD
    }

    /// Whether text beyond the layout may be the rest of a value that the task uses.
    fn may_cut_a_value(&self, needed: &BTreeSet<String>, target: &Shape) -> bool {
        let is_number_in_use =
            |field: &LayoutField| field.format.data_type == DataType::Number && needed.contains(&self.column(field));
        let Some(last) = self.fields().last() else { return false };
        if self.separator.is_some() { !matches!(target.content, Content::Records) } else { is_number_in_use(last) }
    }

    /// Records that are copied whole may go on beyond the layout, though not with more of its last number.
    fn number_ends(&self) -> Option<Match> {
        let last = self.fields().last()?;
        let end = last.offset + last.format.length?;
        let is_not = |mask: &str| Condition { not: true, ..Condition::mask_at(end, mask) };
        Some(Match(["#", ".", ",", "-"].map(is_not).into()))
    }

    /// It reads the columns that are `needed`. Text beyond the layout is a reject where it would be lost unasked, or
    /// may be the rest of a value that the target takes.
    pub fn mapping(&self, needed: &BTreeSet<String>, target: &Shape) -> Mapping {
        let (may_cut, is_copied) = (self.may_cut_a_value(needed, target), matches!(target.content, Content::Records));
        let is_whole_layout = target.is_whole_layout || (may_cut && !is_copied);
        let field = |field: &LayoutField| {
            let name = self.column(field);
            let skip = !needed.contains(&name);
            let read = Field {
                name,
                place: match field.format.length {
                    Some(length) => Place::Span { start: field.offset + 1, length },
                    None => Place::Column { number: Some(field.offset + 1), name: None },
                },
                trim: false,
                skip,
                ..Field::default()
            };
            (is_whole_layout || !skip).then_some(read)
        };
        let mut fields: Vec<Field> = self.fields().iter().filter_map(field).collect();
        if needed.contains(&self.record_column()) || fields.iter().all(|field| field.skip) {
            fields.push(Field { name: self.record_column(), place: Place::From(Origin::Text), ..Field::default() });
        }
        let path = self.prefix() + FILE_PATH;
        if needed.contains(&path) {
            fields.push(Field { name: path, place: Place::From(Origin::File), ..Field::default() });
        }
        let input = Input {
            encoding: self.infile.file.encoding.map(|encoding| encoding.label.into()),
            positions: Positions::Bytes,
            add_characters: -i64::from(self.infile.header_bytes),
            record_length: self.infile.file.record_end.and_then(RecordEnd::length),
            tab_size: Some(1),
            skip_lines: self.infile.records_discarded,
            totals_are_rows: true,
            blank_lines: BlankLines::Keep,
            delimiter: self.separator,
            unquoted: self.separator.is_some() && !self.infile.is_enclosed,
            ..Input::default()
        };
        let unmapped = if is_whole_layout { Unmapped::Reject } else { Unmapped::Ignore };
        let matching = self.number_ends().filter(|_| may_cut && !is_whole_layout).unwrap_or_default();
        Mapping {
            input,
            records: vec![Record { unmapped, matching, ..Record::new("record", fields) }],
            ..Mapping::default()
        }
    }
}

/// The layout of a source that names none: the only one that no `/REFORMAT` fills.
fn only_layout(task: &Task) -> Option<&Layout> {
    let is_filled = |layout: &&Layout| {
        let fills = |reformat: &Reformat| matches!(reformat, Reformat::MapTo { layout: name, .. } if name.is(&layout.name.text));
        task.outfiles.iter().filter_map(|outfile| outfile.reformat.as_ref()).any(fills)
    };
    let mut left = task.layouts.iter().filter(|layout| !is_filled(layout));
    match (left.next(), left.next()) {
        (Some(only), None) if task.sides.len() == 1 => Some(only),
        _ => None,
    }
}

pub fn separator_of(file: &File, encoding: Encoding) -> Result<Option<char>, Diagnostic> {
    let Some(literal) = &file.separator else { return Ok(None) };
    let separator = literal.decoded(encoding, file.line)?.parse().ok();
    let usable =
        separator.filter(|&separator| Input { delimiter: Some(separator), ..Input::default() }.validate().is_ok());
    let message = "FIELDSEPARATOR must be one ASCII symbol, a space or a tab (X\"09\"), and no double quote.";
    usable.map(Some).ok_or_else(|| refusal(file.line, message))
}

pub fn layout_named<'a>(task: &'a Task, name: &Name) -> Result<&'a Layout, Diagnostic> {
    task.layouts.iter().find(|layout| layout.name.is(&name.text)).ok_or_else(|| {
        let known: Vec<&str> = task.layouts.iter().map(|layout| layout.name.text.as_str()).collect();
        refusal(
            name.line,
            format!("no /RECORDLAYOUT or /DELIMITEDRECORDLAYOUT is named {name}; {}", suggestion(&name.text, &known)),
        )
    })
}
