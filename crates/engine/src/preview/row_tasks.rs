//! Requests that need the lines to be read with the mapping.

use std::ops::Range;

use fanfold_core::{Fate, LineEntry, RecordReader, Scratch, Table, Yield};
use fanfold_protocol::{Member, Place, Reading, Reply, Request, RowView, Target};

use super::blocks::ReadAhead;
use super::check::Check;
use super::context::{Context, Turn};
use super::index::Index;
use super::row_views::{MEMBERS, family_head, join_family, reading, record_type_of, row_view};

/// Lines that are searched for a table's rows before the answer is given as it is.
const LINES_FOR_ROWS: u64 = 200_000;
/// How far above the wanted place a table's last rows are looked for.
const LINES_BACK: u64 = 300;

pub struct RowTask {
    goal: Goal,
    /// The first line of interest.
    first: u64,
    reader: Option<RecordReader>,
}

enum Goal {
    Readings {
        count: usize,
        readings: Vec<Reading>,
    },
    Rows {
        table: String,
        least: usize,
        columns: Range<usize>,
        rows: Vec<RowView>,
        looks_back: bool,
    },
    /// Looks for the record whose family is wanted.
    FamilyHead,
    Family {
        members: Vec<Member>,
        depth: Option<usize>,
    },
    Stray {
        after: u64,
        wrapped: bool,
    },
}

impl RowTask {
    pub fn new(request: &Request) -> Option<Self> {
        let (first, goal) = match *request {
            Request::Readings { first, count } => {
                (first, Goal::Readings { count: count as usize, readings: Vec::new() })
            }
            Request::Rows { ref table, first, count, ref columns } => (
                first,
                Goal::Rows {
                    table: table.clone(),
                    least: count as usize,
                    columns: columns.clone(),
                    rows: Vec::new(),
                    looks_back: false,
                },
            ),
            Request::Family { index } => (index, Goal::FamilyHead),
            Request::Seek { target: Target::Stray, index, .. } => (index, Goal::Stray { after: index, wrapped: false }),
            _ => return None,
        };
        Some(Self { goal, first, reader: None })
    }

    pub fn step(&mut self, index: &Index, check: &Check, tables: &[Table], context: &Context) -> Turn {
        let program = &check.program;
        if self.reader.is_none() {
            self.reader = if program.is_stateless() {
                index.checkpoint_for(self.first).map(|lines| check.reader_at(lines))
            } else {
                check.reader_for(self.first)
            };
        }
        let Some(reader) = &mut self.reader else {
            return if program.is_stateless() { Turn::AwaitsIndex } else { Turn::AwaitsCheck };
        };
        let batch = match reader.next(&mut Scratch::new(None)) {
            Ok(Yield::NeedBytes) => {
                return context
                    .blocks
                    .feed(reader.lines(), ReadAhead::Screenful)
                    .map_or_else(Turn::Wants, |()| Turn::Working);
            }
            Ok(Yield::Working) => return Turn::Working,
            Ok(Yield::Batch(batch)) if batch.end() <= self.first => return Turn::Working,
            Ok(Yield::Batch(batch)) => batch,
            Ok(Yield::End) | Err(_) => return self.end_of_file(),
        };
        let record_types = context.mapping.record_types();
        let mut lines = (batch.first..).zip(&batch.lines).skip(self.first.saturating_sub(batch.first) as usize);
        let is_complete = match &mut self.goal {
            Goal::Readings { count, readings } => {
                readings.extend(
                    lines
                        .take(*count - readings.len())
                        .map(|(index, _)| reading(&batch, index, program, &record_types)),
                );
                readings.len() == *count
            }
            Goal::Rows { table, least, columns, rows, looks_back } => {
                // As many again, so that the page can scroll a little before it must ask.
                let count = if *looks_back { usize::MAX } else { *least * 2 + 2 };
                let Some(table) = tables.iter().find(|other| other.name == *table) else { return self.conclude() };
                let of_table = lines.flat_map(|(_, line)| {
                    batch.rows_of(line).iter().filter(|row| table.takes(row)).map(move |row| (line, row))
                });
                rows.extend(
                    of_table
                        .take(count - rows.len())
                        .map(|(line, row)| row_view(&batch, line, row, table, columns, &record_types)),
                );
                rows.len() == count || batch.end() > self.first + LINES_FOR_ROWS
            }
            Goal::FamilyHead => {
                let head = family_head(&batch, self.first, &record_types);
                *self = Self {
                    goal: Goal::Family { members: Vec::new(), depth: None },
                    first: head.unwrap_or(self.first),
                    reader: None,
                };
                false
            }
            Goal::Family { members, depth } => {
                lines.any(|(_, line)| !join_family(&batch, line, &record_types, members, depth))
            }
            Goal::Stray { after, wrapped } => {
                let is_stray = |line: &LineEntry| line.fate == Fate::Rejected && record_type_of(&batch, line).is_none();
                if let Some((index, _)) = lines.find(|(_, line)| is_stray(line)) {
                    return Turn::Answers(Reply::Found(Some(Place { index, positions: 0..0 })));
                }
                *wrapped && batch.end() > *after
            }
        };
        if is_complete { self.conclude() } else { Turn::Working }
    }

    /// Past a table's last rows, those rows are shown, not nothing.
    fn end_of_file(&mut self) -> Turn {
        if let Goal::Rows { least, rows, looks_back, .. } = &mut self.goal {
            if !*looks_back && rows.len() < *least && self.first > 0 {
                rows.clear();
                (*looks_back, self.first, self.reader) = (true, self.first.saturating_sub(LINES_BACK), None);
                return Turn::Working;
            }
            if *looks_back {
                rows.drain(..rows.len().saturating_sub(*least));
            }
        }
        self.conclude()
    }

    fn conclude(&mut self) -> Turn {
        Turn::Answers(match &mut self.goal {
            Goal::Readings { readings, .. } => {
                Reply::Readings { first: self.first, readings: std::mem::take(readings) }
            }
            Goal::Rows { columns, rows, .. } => {
                Reply::Rows { first: self.first, columns: columns.clone(), rows: std::mem::take(rows) }
            }
            Goal::FamilyHead => Reply::Family { members: Vec::new(), cut_short: false },
            Goal::Family { members, .. } => {
                Reply::Family { cut_short: members.len() >= MEMBERS, members: std::mem::take(members) }
            }
            Goal::Stray { wrapped: wrapped @ false, .. } => {
                (*wrapped, self.first, self.reader) = (true, 0, None);
                return Turn::Working;
            }
            Goal::Stray { .. } => Reply::Found(None),
        })
    }
}
