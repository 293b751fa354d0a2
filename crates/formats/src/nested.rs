//! The whole tree as JSON: each row holds an array for each table under it.
//!
//! Rows of sibling tables interleave in the file. The first table's go straight into their parent's
//! text; the others' wait in spools until the parent closes.

use fanfold_core::{Batch, Scratch, Table};
use fanfold_mapping::{Format, Mapping, unused_name};
use fanfold_protocol::Diagnostic;

use crate::json::{Members, key};
use crate::spool::Spool;
use crate::writer::Writer;

/// An array in a record type's objects, or at the top level.
struct List {
    key: Vec<u8>,
    waiting: Spool,
    has_rows: bool,
}

/// Where a record type's rows stand in the tree.
struct Nesting {
    table: usize,
    /// Objects around it.
    depth: usize,
    /// The list that it goes into.
    list: usize,
    /// The lists in it.
    lists: Vec<usize>,
}

pub struct Nested {
    tables: Vec<(Table, Members)>,
    /// By record type.
    nestings: Vec<Option<Nesting>>,
    lists: Vec<List>,
    top: Vec<usize>,
    /// The record types of the open objects, each with the list whose spool takes its text, if one does.
    open: Vec<(usize, Option<usize>)>,
    one_per_line: bool,
    started: bool,
}

impl Nested {
    pub fn new(mapping: &Mapping) -> Result<Self, Diagnostic> {
        let names = mapping.tables();
        let table = |name: &&str| {
            let table = Table::nested(mapping, name)?;
            let members = Members::new(&table);
            Ok((table, members))
        };
        let tables: Vec<(Table, Members)> = names.iter().map(table).collect::<Result<_, Diagnostic>>()?;
        let record_types = mapping.record_types();
        let (mut nestings, mut lists, mut top): (Vec<Option<Nesting>>, Vec<List>, Vec<usize>) = Default::default();
        let mut table_of_list = Vec::new();
        for record_type in &record_types {
            let Some(table) = names.iter().position(|name| Some(*name) == record_type.record.table_name()) else {
                nestings.push(None);
                continue;
            };
            let holder = std::iter::successors(record_type.parent, |&above| record_types[above].parent)
                .find(|&above| nestings[above].is_some());
            let (siblings, depth, columns) = match holder.and_then(|holder| nestings[holder].as_mut()) {
                Some(nesting) => (&mut nesting.lists, nesting.depth + 1, tables[nesting.table].0.columns.as_slice()),
                None => (&mut top, 0, &[][..]),
            };
            let list = siblings.iter().copied().find(|&list| table_of_list[list] == table).unwrap_or(lists.len());
            if list == lists.len() {
                let taken = |name: &str| {
                    columns.iter().any(|column| column.name == name) || (name != names[table] && names.contains(&name))
                };
                lists.push(List {
                    key: key(&unused_name(names[table], taken)),
                    waiting: Spool::default(),
                    has_rows: false,
                });
                table_of_list.push(table);
                siblings.push(list);
            }
            nestings.push(Some(Nesting { table, depth, list, lists: Vec::new() }));
        }
        Ok(Self {
            tables,
            nestings,
            lists,
            top,
            open: Vec::new(),
            one_per_line: mapping.output.format == Format::Jsonl,
            started: false,
        })
    }

    fn start(&mut self, out: &mut Vec<u8>) {
        if !std::mem::replace(&mut self.started, true) && !self.one_per_line {
            if self.top.len() > 1 {
                out.push(b'{');
                out.extend_from_slice(&self.lists[self.top[0]].key);
            }
            out.push(b'[');
        }
    }

    fn close_from(&mut self, depth: usize, out: &mut Spool, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        while self.open.len() > depth
            && let Some((record_type, sink)) = self.open.pop()
        {
            let mut text = std::mem::take(sink.map_or(&mut *out, |list| &mut self.lists[list].waiting));
            close_lists(
                self.nestings[record_type].as_ref().map_or(&[], |nesting| &nesting.lists),
                &mut self.lists,
                &mut text,
                scratch,
            )?;
            text.tail.push(b'}');
            if self.one_per_line && self.open.is_empty() {
                text.tail.extend_from_slice(if self.top.len() > 1 { b"}\n" } else { b"\n" });
            }
            *sink.map_or(&mut *out, |list| &mut self.lists[list].waiting) = text;
        }
        Ok(())
    }
}

/// Ends the first list, which is in `text` already, and adds the others.
fn close_lists(
    members: &[usize],
    lists: &mut [List],
    text: &mut Spool,
    scratch: &mut Scratch,
) -> Result<(), Diagnostic> {
    for (place, &member) in members.iter().enumerate() {
        let list = &mut lists[member];
        if place > 0 {
            open_list(&list.key, &mut text.tail);
            text.append(&mut list.waiting, scratch)?;
        }
        text.tail.push(b']');
        list.has_rows = false;
    }
    Ok(())
}

fn open_list(key: &[u8], text: &mut Vec<u8>) {
    text.push(b',');
    text.extend_from_slice(key);
    text.push(b'[');
}

impl Writer for Nested {
    fn write(&mut self, batch: &Batch, out: &mut Spool, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        self.start(&mut out.tail);
        let tables = std::mem::take(&mut self.tables);
        let mut views: Vec<_> = tables.iter().map(|(table, _)| table.rows(batch)).collect();
        for row in batch.good_rows() {
            let record_type = usize::from(row.record_type);
            let Some(&Nesting { table, depth, list, .. }) = self.nestings[record_type].as_ref() else { continue };
            self.close_from(depth, out, scratch)?;
            let is_own_line = self.one_per_line && depth == 0;
            let (siblings, outer_sink) = match self.open.last() {
                Some(&(holder, sink)) => {
                    (self.nestings[holder].as_ref().map_or(&[][..], |nesting| &nesting.lists), sink)
                }
                None => (self.top.as_slice(), None),
            };
            let sink = if is_own_line || siblings.first() == Some(&list) { outer_sink } else { Some(list) };
            let mut text = std::mem::take(sink.map_or(&mut out.tail, |list| &mut self.lists[list].waiting.tail));
            if !is_own_line {
                if std::mem::replace(&mut self.lists[list].has_rows, true) {
                    text.push(b',');
                }
                if !self.one_per_line {
                    text.push(b'\n');
                }
            } else if self.top.len() > 1 {
                text.push(b'{');
                text.extend_from_slice(&self.lists[list].key);
            }
            tables[table].1.open(views[table].values(row), &mut text);
            if let Some(&first) = self.nestings[record_type].as_ref().and_then(|nesting| nesting.lists.first()) {
                open_list(&self.lists[first].key, &mut text);
            }
            *sink.map_or(&mut out.tail, |list| &mut self.lists[list].waiting.tail) = text;
            self.open.push((record_type, sink));
        }
        self.tables = tables;
        self.lists.iter_mut().try_for_each(|list| list.waiting.park(scratch))
    }

    fn finish(&mut self, out: &mut Spool, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        self.start(&mut out.tail);
        self.close_from(0, out, scratch)?;
        if !self.one_per_line {
            close_lists(&self.top, &mut self.lists, out, scratch)?;
            out.tail.extend_from_slice(if self.top.len() > 1 { b"}\n" } else { b"\n" });
        }
        Ok(())
    }
}
