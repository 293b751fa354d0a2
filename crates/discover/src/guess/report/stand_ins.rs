//! Lines of an odd shape that do the work of a usual kind: a heading unlike its fellows, or a row with no date.
//!
//! While totals are sought, the usual record takes their lines, so that its sums are whole. Then each gets
//! a record beside it, which closes the open group and feeds the same tables.

use fanfold_mapping::{Field, FieldType, Mapping, Match, Record, Table, unused_name};

use crate::guess::grid::overlap;
use crate::kinds::conditions::any_of;

pub struct StandIn {
    /// The names of the two records.
    pub odd: String,
    pub usual: String,
    pub is_row: bool,
    pub usual_match: Match,
}

impl StandIn {
    pub fn merge(&self, mapping: &mut Mapping) {
        let mut odd_match = Match::default();
        edit(mapping, &self.odd, &mut |odd| (odd.table, odd_match) = (Table::None, odd.matching.clone()));
        edit(mapping, &self.usual, &mut |usual| {
            usual.matching = any_of(vec![usual.matching.clone(), odd_match.clone()])
        });
    }

    pub fn separate(&self, mapping: &mut Mapping) {
        let mut taken: Vec<String> = mapping.kinds().iter().map(|kind| kind.record.name.clone()).collect();
        let mut copies = Mapping::default();
        let mut columns = Vec::new();
        edit(mapping, &self.usual, &mut |usual| {
            usual.matching = self.usual_match.clone();
            (copies.records, columns) = (usual.children.clone(), usual.fields.clone());
        });
        copies.edit_records(|copy| {
            if let Some(table) = copy.table_name() {
                copy.table = Table::Named(table.into());
            }
            copy.name = unused_name(&copy.name, |name| taken.iter().any(|other| other == name));
            taken.push(copy.name.clone());
        });
        edit(mapping, &self.odd, &mut |odd| {
            odd.children.append(&mut copies.records);
            if self.is_row {
                odd.table = Table::Named(self.usual.clone());
                join_columns(&mut odd.fields, &columns);
            }
        });
    }
}

fn edit(mapping: &mut Mapping, name: &str, change: &mut dyn FnMut(&mut Record)) {
    mapping.edit_records(|record| {
        if record.name == name {
            change(record);
        }
    });
}

/// Puts each number in the column of numbers that it stands under, and each text in that of text. The rest get new columns.
fn join_columns(fields: &mut [Field], columns: &[Field]) {
    for place in 0..fields.len() {
        let field = &fields[place];
        let is_joined = |name: &str| fields[..place].iter().any(|earlier| earlier.name == name);
        let shared =
            |column: &&Field| column.range().zip(field.range()).map_or(0, |(one, other)| overlap(&one, &other));
        let is_alike = |column: &&Field| {
            column.field_type == field.field_type
                || (column.field_type == FieldType::Decimal && field.field_type.is_exact())
        };
        let free = columns.iter().filter(|column| !column.skip && !is_joined(&column.name) && shared(column) > 0);
        let is_taken = |name: &str| is_joined(name) || columns.iter().any(|column| column.name == name);
        fields[place] = match free.filter(is_alike).max_by_key(shared) {
            Some(column) => Field { name: column.name.clone(), ..field.read_as(column) },
            None => Field { name: unused_name(&field.name, is_taken), ..field.clone() },
        };
    }
}
