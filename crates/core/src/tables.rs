//! Tables: which columns a row has once its page and its ancestors are joined to it.

use fanfold_mapping::{
    FieldType, Mapping, RecordNode, Role, loose_name, pages_and_footings, types_above_footing, unused_name,
};
use fanfold_protocol::Diagnostic;
use fanfold_values::{Column, Meaning, Padded, Span};

use crate::batch::{Batch, NONE, Row};

#[derive(Clone, Debug)]
pub struct Table {
    pub name: String,
    pub columns: Vec<Column>,
    /// By record type: where each column's value is, if that record type feeds the table.
    feeds: Vec<Option<ColumnSources>>,
}

#[derive(Clone, Debug)]
struct ColumnSources {
    owners: Vec<Owner>,
    /// For each column, an owner and one of its columns.
    sources: Vec<Option<(usize, usize)>>,
}

/// A record that gives a row some of its values.
#[derive(Clone, Copy, Debug)]
struct Owner {
    record_type: usize,
    link: Link,
}

#[derive(Clone, Copy, Debug)]
enum Link {
    /// The page record or footing of this number.
    Page(usize),
    /// So many parents up; 0 is the row itself.
    Up(usize),
}

impl Table {
    /// A table with page fields, then ancestors' fields from the outermost, then its own.
    pub fn flat(mapping: &Mapping, name: &str) -> Result<Self, Diagnostic> {
        Self::new(mapping, name, false)
    }

    /// As [`flat`](Self::flat), less the ancestors that its rows are written inside.
    pub fn nested(mapping: &Mapping, name: &str) -> Result<Self, Diagnostic> {
        Self::new(mapping, name, true)
    }

    fn new(mapping: &Mapping, name: &str, nested: bool) -> Result<Self, Diagnostic> {
        const OWN: usize = usize::MAX - 1;

        struct Candidate<'a> {
            /// Pages first, then by depth, then the table's own, and footings last.
            rank: usize,
            owner: &'a str,
            field: &'a str,
            column_type: FieldType,
            least_scale: usize,
        }

        let types = mapping.record_types();
        let mut found: Vec<Candidate> = Vec::new();
        let mut known = std::collections::BTreeMap::new();
        let mut feeders = Vec::new();
        for feeder in (0..types.len()).filter(|&record_type| types[record_type].record.table_name() == Some(name)) {
            let owners = owners(&types, feeder, nested);
            let mut sources = Vec::new();
            for (number, owner) in owners.iter().enumerate() {
                let RecordNode { record, depth, .. } = types[owner.record_type];
                let rank = match owner.link {
                    Link::Page(_) if record.role == Role::Footing => usize::MAX,
                    Link::Page(_) => 0,
                    Link::Up(0) => OWN,
                    Link::Up(_) => depth + 1,
                };
                let owner = record.table_name().unwrap_or(&record.name);
                for (column, field) in record.columns().into_iter().enumerate() {
                    let column_type = field.column_type();
                    let candidate = *known.entry((rank, owner, &field.name)).or_insert_with(|| {
                        found.push(Candidate { rank, owner, field: &field.name, column_type, least_scale: 0 });
                        found.len() - 1
                    });
                    if found[candidate].column_type != column_type {
                        let (one, other) = (found[candidate].column_type.name(), column_type.name());
                        let field = &field.name;
                        return Err(Diagnostic::mapping(format!(
                            "table \"{name}\": field \"{field}\" is {one} in one record type and {other} in another; give it one type"
                        )));
                    }
                    let scale = field.notation.implied_decimals.unwrap_or(0).max(0) as usize;
                    found[candidate].least_scale = found[candidate].least_scale.max(scale);
                    sources.push((candidate, (number, column)));
                }
            }
            feeders.push((feeder, owners, sources));
        }

        let mut order: Vec<usize> = (0..found.len()).collect();
        order.sort_by_key(|&candidate| found[candidate].rank);
        let mut taken = std::collections::BTreeSet::new();
        let mut named = Vec::new();
        // Where names clash, the innermost keeps its own.
        let (others, footings) = order.split_at(order.partition_point(|&candidate| found[candidate].rank <= OWN));
        for &candidate in others.iter().rev().chain(footings) {
            let Candidate { owner, field, column_type, least_scale, .. } = found[candidate];
            let wanted = if taken.contains(field) { format!("{owner}.{field}") } else { field.to_owned() };
            let name = unused_name(&wanted, |name| taken.contains(name));
            taken.insert(name.clone());
            named.push(Column { least_scale, ..Column::new(name, column_type) });
        }
        named[..others.len()].reverse();

        let mut feeds = vec![None; types.len()];
        for (feeder, owners, sources) in feeders {
            let sources: std::collections::BTreeMap<_, _> = sources.into_iter().collect();
            feeds[feeder] = Some(ColumnSources {
                owners,
                sources: order.iter().map(|candidate| sources.get(candidate).copied()).collect(),
            });
        }
        Ok(Self { name: name.into(), columns: named, feeds })
    }

    /// As [`flat`](Self::flat), and the rows' own columns that a check adds up are marked so.
    pub fn with_meanings(mapping: &Mapping, name: &str) -> Result<Self, Diagnostic> {
        let mut table = Self::flat(mapping, name)?;
        for (column, _) in table.checked_columns(mapping).into_iter().filter(|(_, is_added)| *is_added) {
            // Percentages come to 100 in each group.
            table.columns[column].meaning = Meaning::adds_up_if(!table.columns[column].name.contains('%'));
        }
        Ok(table)
    }

    /// The columns that checks name, each with whether one adds it up over this table's rows.
    pub fn checked_columns(&self, mapping: &Mapping) -> Vec<(usize, bool)> {
        let (types, checked, mut found) = (mapping.record_types(), mapping.checked_fields(), Vec::new());
        let feeders = (0..types.len()).filter(|&record_type| self.feeds[record_type].is_some());
        for (feeder, column) in feeders.flat_map(|feeder| (0..self.columns.len()).map(move |column| (feeder, column))) {
            let Some((record_type, place)) = self.source(feeder, column).filter(|_| !checked.is_empty()) else {
                continue;
            };
            let record = types[record_type].record;
            let parts = record.children.iter().filter(|child| child.role == Role::Part).map(|part| part.name.as_str());
            let owners = Vec::from_iter(parts.chain([record.name.as_str()]).chain(record.table_name()));
            let name = loose_name(&record.columns()[place].name);
            let own =
                checked.iter().filter(|one| owners.contains(&one.rows.as_str()) && loose_name(&one.field) == name);
            found.extend(own.map(|one| (column, one.is_added && record_type == feeder)));
        }
        found
    }

    #[inline]
    pub fn takes(&self, row: &Row) -> bool {
        self.feeds[usize::from(row.record_type)].is_some()
    }

    /// The record type that holds a column for rows of the record type `feeder`, and its column there.
    pub fn source(&self, feeder: usize, column: usize) -> Option<(usize, usize)> {
        let feed = self.feeds.get(feeder)?.as_ref()?;
        feed.sources[column].map(|(owner, column)| (feed.owners[owner].record_type, column))
    }

    /// Replaces `columns` with the values of a batch's good rows of this table, and gives the number of rows.
    pub fn gather(&self, batch: &Batch, columns: &mut Vec<Vec<Span>>) -> usize {
        columns.resize_with(self.columns.len(), Vec::new);
        columns.iter_mut().for_each(Vec::clear);
        let (mut rows, mut slots) = (Vec::with_capacity(batch.rows.len()), Vec::new());
        for line in batch.good_lines() {
            batch.rows_of(line).iter().filter(|row| self.takes(row)).for_each(|row| rows.push(row));
        }
        for alike in rows.chunk_by(|one, next| one.record_type == next.record_type) {
            let Some(feed) = &self.feeds[usize::from(alike[0].record_type)] else { continue };
            slots.clear();
            for owner in &feed.owners {
                slots.extend(
                    alike.iter().map(|row| owning_row(batch, row, owner.link).map_or(NONE, |owning| owning.slot)),
                );
            }
            // A record type's own slots rise, so the first and the last tell whether any between was left out.
            let own = alike[0].slot as usize..alike[alike.len() - 1].slot as usize + 1;
            for (column, source) in columns.iter_mut().zip(&feed.sources) {
                let Some((owner, place)) = *source else {
                    column.resize(column.len() + alike.len(), Span::NULL);
                    continue;
                };
                let spans = &batch.columns[feed.owners[owner].record_type][place];
                if matches!(feed.owners[owner].link, Link::Up(0)) && own.len() == alike.len() {
                    column.extend_from_slice(&spans[own.clone()]);
                } else {
                    let slots = &slots[owner * alike.len()..][..alike.len()];
                    column.extend(slots.iter().map(|&slot| spans.get(slot as usize).copied().unwrap_or(Span::NULL)));
                }
            }
        }
        rows.len()
    }

    pub fn rows<'a>(&'a self, batch: &'a Batch) -> TableRows<'a> {
        let resolve = |feed: &ColumnSources| {
            let spans = |&(owner, column): &(usize, usize)| {
                (owner, batch.columns[feed.owners[owner].record_type][column].as_slice())
            };
            feed.sources.iter().map(|source| source.as_ref().map_or((0, &[][..]), spans)).collect()
        };
        let columns = self.feeds.iter().map(|feed| feed.as_ref().map_or(Vec::new(), resolve)).collect();
        TableRows { table: self, batch, columns, slots: Vec::new() }
    }
}

fn owners(types: &[RecordNode], feeder: usize, nested: bool) -> Vec<Owner> {
    let is_above = |footing: usize| {
        types_above_footing(types, footing).iter().any(|&record_type| types[record_type].subtree.contains(&feeder))
    };
    let pages = pages_and_footings(types)
        .into_iter()
        .enumerate()
        .filter(|&(_, record_type)| types[record_type].record.role == Role::Page || is_above(record_type));
    let lineage =
        std::iter::successors(Some(feeder), |&record_type| types[record_type].parent).take_while(|&record_type| {
            !nested || record_type == feeder || types[record_type].record.table_name().is_none()
        });
    let pages = pages.map(|(number, record_type)| Owner { record_type, link: Link::Page(number) });
    pages.chain(lineage.enumerate().map(|(steps, record_type)| Owner { record_type, link: Link::Up(steps) })).collect()
}

/// One table's view of one batch.
pub struct TableRows<'a> {
    table: &'a Table,
    batch: &'a Batch,
    /// By record type, then column: the owner and its values.
    columns: Vec<Vec<(usize, &'a [Span])>>,
    slots: Vec<u32>,
}

impl<'a> TableRows<'a> {
    /// A value for each of the table's columns; none if the row is of another table.
    #[inline(always)]
    pub fn values(&mut self, row: &Row) -> impl Iterator<Item = Padded<'a>> {
        let text = self.batch.text.as_slice();
        self.spans(row).map(move |span| span.within(text))
    }

    #[inline(always)]
    fn spans(&mut self, row: &Row) -> impl Iterator<Item = Span> {
        let batch = self.batch;
        self.slots.clear();
        for owner in self.table.feeds[usize::from(row.record_type)].iter().flat_map(|feed| &feed.owners) {
            self.slots.push(owning_row(batch, row, owner.link).map_or(NONE, |owning| owning.slot));
        }
        let slots = self.slots.as_slice();
        let value =
            move |&(owner, spans): &(usize, &[Span])| spans.get(slots[owner] as usize).copied().unwrap_or(Span::NULL);
        self.columns[usize::from(row.record_type)].iter().map(value)
    }

    /// The index of the line that starts the record from which a row has a column's value.
    pub fn source_line(&self, row: &Row, column: usize) -> Option<u64> {
        let feed = self.table.feeds[usize::from(row.record_type)].as_ref()?;
        owning_row(self.batch, row, feed.owners[feed.sources[column]?.0].link).map(|owning| owning.index)
    }
}

#[inline]
fn owning_row<'a>(batch: &'a Batch, row: &'a Row, link: Link) -> Option<&'a Row> {
    match link {
        Link::Page(number) => batch.rows.get(*batch.page_rows.get(row.pages as usize + number)? as usize),
        Link::Up(steps) => (0..steps).try_fold(row, |row, _| batch.parent_of(row)),
    }
}
