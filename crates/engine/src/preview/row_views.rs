//! A batch's lines and rows, as the page is told of them.

use std::ops::Range;

use fanfold_core::{Batch, Cause, Fate, Fault, LineEntry, Program, Row, Table};
use fanfold_mapping::hex;
use fanfold_mapping::{Field, Mapping, RecordNode, Role};
use fanfold_protocol::{BinaryValue, Cell, ColumnShape, LineFate, Member, Reading, RowView, TableShape};

/// Records of one family that are shown.
pub const MEMBERS: usize = 300;
/// Characters of a value that are shown.
const CELL: usize = 300;
/// Lines below a row's first in which a field's own line is looked for.
const LINES_OF_ROW: usize = 300;

/// The record type that took a line, or that would have if a line above had not closed its parent.
pub fn record_type_of(batch: &Batch, line: &LineEntry) -> Option<usize> {
    match batch.faults_of(line).next().map(|fault| &fault.cause) {
        Some(Cause::Orphan { record_type, after: Some(_) }) => Some(usize::from(*record_type)),
        _ => line.record_type.map(usize::from),
    }
}

/// The rows of the line at a place in the batch, each with the positions of its fields if the line has its own.
fn rows_with_positions<'a>(
    batch: &'a Batch,
    place: usize,
    record_types: &'a [RecordNode],
) -> impl Iterator<Item = (&'a Row, &'a [Range<u32>])> {
    let mut rest = batch.field_positions(place);
    let with_positions = move |row: &'a Row| {
        (row, rest.split_off(..record_types[usize::from(row.record_type)].record.fields.len()).unwrap_or_default())
    };
    batch.rows_of(&batch.lines[place]).iter().map(with_positions)
}

fn binary_values(batch: &Batch, place: usize, record_types: &[RecordNode]) -> Vec<BinaryValue> {
    let (line, bytes) = (&batch.lines[place], batch.bytes_of(place));
    let Some(record_type) = line.record_type.filter(|_| !bytes.is_empty()) else { return Vec::new() };
    let mut values = Vec::new();
    let mut add = |record_type: u16, row: Option<&Row>, positions: &[Range<u32>]| {
        let mut column = 0;
        let view = |(place, field): (usize, &Field)| {
            column += usize::from(!field.skip);
            let range = field.range_on(u32::from(line.nth) + 1).filter(|_| field.is_binary())?;
            let range = positions.get(place).unwrap_or(&range);
            let bytes = bytes.get(range.start as usize..bytes.len().min(range.end as usize))?;
            let value = row.filter(|_| !field.skip).map_or("", |row| batch.value(row, column - 1).as_str());
            Some(BinaryValue {
                positions: range.start..range.start + bytes.len() as u32,
                hex: hex(bytes).replace(' ', ""),
                value: value.into(),
            })
        };
        values.extend(record_types[usize::from(record_type)].record.fields.iter().enumerate().filter_map(view));
    };
    match batch.row_of(line) {
        Some(_) => rows_with_positions(batch, place, record_types)
            .for_each(|(row, positions)| add(row.record_type, Some(row), positions)),
        None => add(record_type, None, &[]),
    }
    values
}

pub fn reading(batch: &Batch, index: u64, program: &Program, record_types: &[RecordNode]) -> Reading {
    let place = (index - batch.first) as usize;
    let line = &batch.lines[place];
    Reading {
        fields: batch
            .field_positions(place)
            .iter()
            .take(line.record_type.map_or(0, |record_type| record_types[usize::from(record_type)].record.fields.len()))
            .cloned()
            .collect(),
        binary: binary_values(batch, place, record_types),
        fate: match line.fate {
            Fate::Row | Fate::Joined => LineFate::Read,
            Fate::Ignored => LineFate::Ignored,
            Fate::LeftOut => LineFate::LeftOut,
            Fate::Blank => LineFate::Blank,
            Fate::Removed => LineFate::Removed,
            Fate::Header => LineFate::Header,
            Fate::Rejected => LineFate::Rejected,
        },
        record_type: record_type_of(batch, line),
        nth: u32::from(line.nth) + 1,
        starts_page: line.starts_page && line.page > 1,
        faults: batch
            .faults_of(line)
            .map(|fault| fault.positions.clone())
            .filter(|positions| !positions.is_empty())
            .collect(),
        reason: batch.faults_of(line).next().map(|fault| fault.diagnostic(batch.text_of(line).as_str(), program)),
    }
}

/// The fields that fill one of a record type's columns: its own, or its parts'.
fn fields_of(record_types: &[RecordNode], record_type: usize, name: &str) -> Vec<(usize, usize)> {
    let is_part = |other: &usize| {
        record_types[*other].parent == Some(record_type) && record_types[*other].record.role == Role::Part
    };
    let named = |other: usize| {
        Some((other, record_types[other].record.fields.iter().position(|field| !field.skip && field.name == name)?))
    };
    std::iter::once(record_type)
        .chain(record_types[record_type].subtree.clone().filter(is_part))
        .filter_map(named)
        .collect()
}

pub fn table_shape(table: &Table, mapping: &Mapping) -> TableShape {
    let record_types = mapping.record_types();
    let columns_of: Vec<_> = record_types.iter().map(|record_type| record_type.record.columns()).collect();
    let column = |(number, column): (usize, &fanfold_values::Column)| {
        let sources = (0..record_types.len()).filter_map(|feeder| table.source(feeder, number));
        let fields = sources
            .flat_map(|(record_type, column)| {
                fields_of(&record_types, record_type, &columns_of[record_type][column].name)
            })
            .collect();
        ColumnShape { name: column.name.clone(), column_type: column.column_type, fields }
    };
    TableShape { name: table.name.clone(), columns: table.columns.iter().enumerate().map(column).collect() }
}

pub fn row_view(
    batch: &Batch,
    line: &LineEntry,
    row: &Row,
    table: &Table,
    columns: &Range<usize>,
    record_types: &[RecordNode],
) -> RowView {
    let mut view = table.rows(batch);
    let values: Vec<&str> =
        view.values(row).skip(columns.start).take(columns.len()).map(|value| value.as_str()).collect();
    let cell = |(column, value): (usize, &str)| {
        let source = table.source(row.record_type.into(), column).zip(view.source_line(row, column)).and_then(
            |((record_type, column), start)| {
                let (holder, place) =
                    *fields_of(record_types, record_type, column_name(record_types, record_type, column)?).first()?;
                // The field may be on a later line of the record, or on a part that follows it.
                let nth = record_types[holder].record.fields[place].line as u16 - 1;
                let mut later = (batch.first..)
                    .zip(&batch.lines)
                    .skip_while(|(index, _)| *index < start)
                    .take(if start < batch.first { 0 } else { LINES_OF_ROW });
                let holds_it = later
                    .find(|(_, line)| line.record_type == Some(holder as u16) && line.nth == nth)
                    .filter(|_| holder == record_type || !value.is_empty());
                Some((holds_it.map_or(start, |(index, _)| index), holder, place))
            },
        );
        let fault = source.and_then(|(index, record_type, place)| {
            let line = batch.lines.get(index.checked_sub(batch.first)? as usize)?;
            // Every occurrence has the field, but each in its own positions.
            let positions = || {
                let owner = std::iter::successors(Some(row), |row| batch.parent_of(row))
                    .find(|row| usize::from(row.record_type) == record_type)?;
                let mut rows = rows_with_positions(batch, (index - batch.first) as usize, record_types);
                rows.find(|(other, _)| std::ptr::eq(*other, owner))?.1.get(place)
            };
            let is_here = |fault: &Fault| {
                record_types[record_type].record.occurs.is_none() || positions() == Some(&fault.positions)
            };
            let fault = batch.faults_of(line).find(|fault| {
                fault.field == Some((record_type as u16, place as u16)) && fault.follows().is_none() && is_here(fault)
            })?;
            Some(fault.shown_value(batch.text_of(line).as_str()))
        });
        let text = fault.as_deref().filter(|quoted| !quoted.is_empty()).unwrap_or(value);
        Cell { text: text.chars().take(CELL).collect(), faulty: fault.is_some(), source }
    };
    RowView {
        index: row.index,
        number: line.number,
        rejected: line.fate == Fate::Rejected,
        cells: columns.clone().zip(values).map(cell).collect(),
    }
}

fn column_name<'a>(record_types: &[RecordNode<'a>], record_type: usize, column: usize) -> Option<&'a str> {
    let record = record_types[record_type].record;
    let own = record.fields.iter().filter(|field| !field.skip).nth(column);
    own.or_else(|| record.columns().get(column).copied()).map(|field| field.name.as_str())
}

/// The index of the record at or above a line, or of its parent if it can have no children.
pub fn family_head(batch: &Batch, index: u64, record_types: &[RecordNode]) -> Option<u64> {
    let is_data = |row: &&Row| record_types[usize::from(row.record_type)].record.role == Role::Data;
    let (above, below) = batch.lines.split_at((index + 1).saturating_sub(batch.first) as usize);
    let row = above.iter().rev().chain(below).find_map(|line| batch.row_of(line).filter(is_data))?;
    let has_children =
        record_types[usize::from(row.record_type)].record.children.iter().any(|child| child.role == Role::Data);
    Some(batch.parent_of(row).filter(|_| !has_children).unwrap_or(row).index)
}

/// Adds the line's record if it belongs, and says whether the family may go on. `depth` is the head's.
pub fn join_family(
    batch: &Batch,
    line: &LineEntry,
    record_types: &[RecordNode],
    members: &mut Vec<Member>,
    depth: &mut Option<usize>,
) -> bool {
    let Some(row) =
        batch.row_of(line).filter(|row| record_types[usize::from(row.record_type)].record.role == Role::Data)
    else {
        return true;
    };
    let member = |row: &Row, rejected: bool| {
        let columns = 0..record_types[usize::from(row.record_type)].record.columns().len();
        let values = columns.map(|column| batch.value(row, column).as_str().chars().take(CELL).collect()).collect();
        Member { index: row.index, record_type: row.record_type.into(), rejected, values }
    };
    let own_depth = record_types[usize::from(row.record_type)].depth;
    if depth.is_some_and(|head| own_depth <= head) {
        return false;
    }
    if depth.is_none() {
        *depth = Some(own_depth);
        members.extend(
            std::iter::successors(batch.parent_of(row), |row| batch.parent_of(row))
                .map(|ancestor| member(ancestor, false)),
        );
        members.reverse();
    }
    let rows = batch.rows_of(line).iter().take(MEMBERS.saturating_sub(members.len()));
    members.extend(rows.map(|row| member(row, line.fate == Fate::Rejected)));
    members.len() < MEMBERS
}
