//! Makes record types of a copybook's items: a field of each elementary one, and a child table of
//! each that occurs.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fanfold_mapping::{Field, FieldType, Occurs, Origin, Place, Record, Stored, Table, limits, unused_name};
use fanfold_protocol::Diagnostic;

use super::redefines::{RecordType, ViewChoice};
use super::storage::{Area, Node};
use crate::draft::{add_record, table_name};
use crate::field_list::{FieldList, placed};
use crate::notation::skipped;
use crate::wording::fault;

pub fn build(records: &Area, record_types: &[RecordType], is_compact: bool) -> Result<Vec<Record>, Diagnostic> {
    let mut names = BTreeSet::new();
    let whole = records.views[0].item.name.as_deref().filter(|_| records.views.len() == 1);
    let whole = whole.unwrap_or("row");
    let mut built = Vec::new();
    for record_type in record_types {
        let mut builder = Builder {
            record_type,
            is_compact,
            names: &mut names,
            uses: BTreeMap::new(),
            groups: Vec::new(),
            counters: Vec::new(),
        };
        builder.count_names(records);
        let table = table_name(record_type.table.map_or(whole, Node::name));
        let mut level = Level::default();
        let name = builder.unused(record_type.name.unwrap_or(&table));
        builder.area(records, &mut level, 0)?;
        // Rows of a child table need something that ties them to their record.
        if !level.children.is_empty() && level.list.fields.iter().all(|field| field.skip) {
            level.list.add(1, Field { name: "record".into(), place: Place::From(Origin::Line), ..Field::default() })?;
        }
        let record = Record {
            matching: record_type.matching.clone(),
            ..level.into_record(name, table, 0..records.extent().end)
        };
        add_record(&mut built, record, record_type.table.unwrap_or(&records.views[0]).item.line)?;
    }
    Ok(built)
}

/// The fields and child tables of one record type.
#[derive(Default)]
struct Level {
    list: FieldList,
    children: Vec<Record>,
}

impl Level {
    fn into_record(mut self, name: String, table: String, positions: Range<u32>) -> Record {
        let taken: Vec<Range<u32>> =
            self.children.iter().filter_map(|child| child.occurs.as_ref()).map(Occurs::extent).collect();
        self.list.cover(1, positions, &taken);
        let table = if table == name { Table::Own } else { Table::Named(table) };
        Record { table, children: self.children, ..Record::new(name, self.list.fields) }
    }
}

struct Builder<'a> {
    record_type: &'a RecordType<'a>,
    is_compact: bool,
    /// Of the record types so far, in lower case.
    names: &'a mut BTreeSet<String>,
    /// How many fields have each name.
    uses: BTreeMap<String, usize>,
    /// The names of the groups around the item in hand.
    groups: Vec<String>,
    /// The whole numbers so far that could count occurrences: the groups around each and its name, then its field's name.
    counters: Vec<(Vec<String>, String)>,
}

impl Builder<'_> {
    fn unused(&mut self, wanted: &str) -> String {
        let name = unused_name(&table_name(wanted), |name| self.names.contains(&name.to_lowercase()));
        self.names.insert(name.to_lowercase());
        name
    }

    /// Counts all that can stand in the record type's table.
    fn count_names(&mut self, area: &Area) {
        let own =
            area.views.iter().find(|view| self.record_type.table.is_some_and(|table| std::ptr::addr_eq(table, *view)));
        for view in area.views.iter().filter(|view| own.is_none_or(|own| std::ptr::addr_eq(own, *view))) {
            *self.uses.entry(view.name().to_uppercase()).or_default() += usize::from(view.reading.is_some());
            view.areas.iter().for_each(|inner| self.count_names(inner));
        }
    }

    /// `depth` counts the OCCURS around the area.
    fn area(&mut self, area: &Area, level: &mut Level, depth: usize) -> Result<(), Diagnostic> {
        match self.record_type.choice(area) {
            None => self.item(&area.views[0], level, depth),
            Some(ViewChoice::Views(views)) => {
                views.iter().try_for_each(|view| self.item(&area.views[*view], level, depth))
            }
            Some(ViewChoice::AsText) => area.views.iter().try_for_each(|view| self.as_text(view, level)),
        }
    }

    fn item(&mut self, node: &Node, level: &mut Level, depth: usize) -> Result<(), Diagnostic> {
        let item = node.item;
        let is_padding = item.counter.is_empty() && node.leaves().all(|(leaf, _)| leaf.item.name.is_none());
        let Some(times) = item.times.filter(|_| !is_padding) else { return self.contents(node, level, depth) };
        if depth + 2 > limits::DEPTH {
            return Err(fault(item.line, format!("OCCURS may nest at most {} deep", limits::DEPTH - 1)));
        }
        let depending_on = self.counter(node)?;
        let stored = if self.is_compact && depending_on.is_some() { Stored::Used } else { Stored::All };
        let occurs = Occurs {
            start: node.range.start + 1,
            length: node.range.end - node.range.start,
            times,
            depending_on,
            stored,
        };
        let (name, mut inner, known) = (self.unused(node.name()), Level::default(), self.counters.len());
        let number = if depth == 0 { "occurrence".into() } else { format!("occurrence_{}", depth + 1) };
        inner
            .list
            .add(item.line, Field { name: number, place: Place::From(Origin::Occurrence), ..Field::default() })?;
        self.contents(node, &mut inner, depth + 1)?;
        self.counters.truncate(known);
        level.children.push(Record {
            occurs: Some(occurs),
            ..inner.into_record(name, table_name(node.name()), node.range.clone())
        });
        Ok(())
    }

    fn contents(&mut self, node: &Node, level: &mut Level, depth: usize) -> Result<(), Diagnostic> {
        let Some(reading) = &node.reading else {
            self.groups.push(node.name().into());
            node.areas.iter().try_for_each(|area| self.area(area, level, depth))?;
            self.groups.pop();
            return Ok(());
        };
        if node.item.name.is_none() {
            return Ok(());
        }
        level.list.add(node.item.line, placed(reading, &self.field_name(node), node.range.clone()))?;
        if reading.field_type == FieldType::Integer
            && let Some(field) = level.list.fields.last()
        {
            self.counters.push(([self.groups.as_slice(), &[node.name().into()]].concat(), field.name.clone()));
        }
        Ok(())
    }

    fn as_text(&mut self, node: &Node, level: &mut Level) -> Result<(), Diagnostic> {
        if node.reading.is_none() && node.item.times.is_none() {
            self.groups.push(node.name().into());
            node.areas.iter().flat_map(|area| &area.views).try_for_each(|view| self.as_text(view, level))?;
            self.groups.pop();
        } else if node.item.name.is_some() {
            let reading = if node.is_binary() { skipped() } else { Field::default() };
            level.list.add(node.item.line, placed(&reading, &self.field_name(node), node.extent()))?;
        }
        Ok(())
    }

    /// A name that several fields have is told apart by its group's.
    fn field_name(&self, node: &Node) -> String {
        match self.groups.last() {
            Some(group) if self.uses.get(&node.name().to_uppercase()) > Some(&1) => format!("{group}.{}", node.name()),
            _ => node.name().into(),
        }
    }

    fn counter(&self, node: &Node) -> Result<Option<String>, Diagnostic> {
        let Some((name, groups)) = node.item.counter.split_first() else { return Ok(None) };
        let is_meant = |(path, _): &&(Vec<String>, String)| {
            path.last().is_some_and(|last| last.eq_ignore_ascii_case(name))
                && groups.iter().all(|group| path.iter().any(|other| other.eq_ignore_ascii_case(group)))
        };
        let missing = || {
            fault(
                node.item.line,
                format!("DEPENDING ON names “{name}”, which is no whole number above it in the record"),
            )
        };
        self.counters.iter().rfind(is_meant).map(|(_, field)| Some(field.clone())).ok_or_else(missing)
    }
}
