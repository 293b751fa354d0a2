//! The records of the totals that the rows bear out.

use fanfold_mapping::{Check, Field, FieldType, LeadingZeros, Record, Table, Unmapped, unused_name};

use super::builder::Builder;
use super::figures::Source;
use super::totals::{self, Total};
use crate::names::ROWS;
use crate::readings::Evidence;
use crate::search::fields::rows::RowCuts;
use crate::search::outline::Role;
use crate::search::outline::nesting::Nesting;
use crate::search::sums;

impl Builder<'_, '_, '_> {
    /// `levels` has the entry of each level of heading.
    pub fn add_totals(&mut self, nesting: &Nesting, levels: &[usize], row: &RowCuts) -> Vec<Total> {
        if self.outline.lines_with(|role| role == Role::Total).next().is_none() {
            return Vec::new();
        }
        let mut totals = totals::find(self.outline, nesting, self.sources(row), &self.entries[0].record.fields);
        totals.retain(|total| !self.fallback.line_types.contains(&total.line_type));
        for total in totals.iter().filter(|total| !total.fields.is_empty()) {
            let mut fields: Vec<Field> = Vec::new();
            for (field, summed) in &total.fields {
                if let Some(place) = *summed {
                    as_quantity(&mut self.entries[0].record.fields[place], &row.cuts[place].values);
                }
                let name = unused_name(&field.name, |name| fields.iter().any(|other| other.name == name));
                fields.push(Field { name, ..field.clone() });
            }
            let (lines, parent) =
                (&self.outline.line_types[total.line_type].lines, total.scope.map(|level| levels[level]));
            let name = match (parent, lines.len()) {
                (Some(parent), _) => format!("{}_total", self.entries[parent].record.name),
                (None, 1) => "total".into(),
                (None, _) => "subtotal".into(),
            };
            // A data record would close the groups that go on after it.
            let (role, table) = if total.interrupts {
                (fanfold_mapping::Role::Ignore, Table::Own)
            } else {
                (fanfold_mapping::Role::Data, Table::None)
            };
            let record = Record { role, table, required: total.required, ..Record::new(name, fields) };
            self.add(Record { total: true, unmapped: Unmapped::Ignore, ..record }, lines, parent);
        }
        totals
    }

    /// A heading's figure that is always the sum of the rows below it is a total. The last is checked. The others
    /// are left out, since a column that repeats a total is easily added up by mistake.
    pub fn check_headings(&mut self, nesting: &Nesting, levels: &[usize], row: &RowCuts) {
        let (outline, sources) = (self.outline, self.sources(row));
        for (level, &entry) in nesting.levels.iter().zip(levels).filter(|_| outline.printout.whole) {
            let starts: Vec<usize> = level.openings.iter().map(|&line| outline.gap(line)).collect();
            let ends = starts.iter().skip(1).copied().chain([outline.rows.len()]);
            let groups: Vec<_> = starts.iter().zip(ends).map(|(start, end)| *start..end).collect();
            let summed = self.entries[0].record.fields.clone();
            let record = &mut self.entries[entry].record;
            let mut has_check = false;
            for field in record.fields.iter_mut().rev().filter(|field| field.field_type.is_exact()) {
                let Some(range) = field.range() else { continue };
                let printed = || level.openings.iter().map(|&line| sums::amount(&outline.printout.lines[line], &range));
                let agrees = |source: &&Source| {
                    let stands_over = source.range.start < range.end && range.start < source.range.end;
                    stands_over && printed().eq(groups.iter().map(|rows| source.sum(rows)))
                };
                let digits = printed().zip(&groups).filter(|(_, rows)| rows.len() > 1);
                let is_beyond_chance =
                    digits.map(|(units, _)| sums::significant_digits(units)).sum::<u32>() >= sums::BEYOND_CHANCE;
                if let Some(place) =
                    sources.iter().filter(|_| is_beyond_chance).find(agrees).and_then(|source| source.field)
                {
                    let check = Check::Sum { rows: ROWS.into(), field: summed[place].name.clone() };
                    field.skip = std::mem::replace(&mut has_check, true);
                    field.check = (!field.skip).then(|| check.to_string());
                    record.key.retain(|name| !field.skip || *name != field.name);
                }
            }
        }
    }

    /// The count of the rows, and their columns of numbers from the right.
    fn sources(&self, row: &RowCuts) -> Vec<Source> {
        let fields = &self.entries[0].record.fields;
        let is_wrapped = |field: &Field| {
            self.entries[1..].iter().flat_map(|entry| &entry.record.fields).any(|other| other.name == field.name)
        };
        let could_add_up = |place: &usize| {
            let (field, values) = (&fields[*place], &row.cuts[*place].values);
            let is_digits = field.field_type == FieldType::Text
                && values.iter().any(|value| !value.is_empty())
                && values.iter().all(|value| value.bytes().all(|byte| byte.is_ascii_digit()));
            field.fill.is_none() && !field.skip && (field.field_type.is_exact() || (is_digits && !is_wrapped(field)))
        };
        let source = |place: usize| {
            let numbers: Vec<(i64, u8)> = row.cuts[place]
                .values
                .iter()
                .map(|value| self.outline.printout.number(value).unwrap_or_default())
                .collect();
            let decimals = numbers.iter().map(|(_, decimals)| *decimals).max().unwrap_or(0);
            Source::new(Some(place), row.inks[place].clone(), numbers.into_iter().map(|(units, _)| units), decimals)
        };
        let columns = (0..row.cuts.len()).rev().filter(could_add_up).take(sums::COLUMNS).map(source);
        std::iter::once(Source::count(self.outline.rows.len())).chain(columns).collect()
    }
}

/// Digits that could have been a code are a quantity, since they add up.
fn as_quantity(field: &mut Field, values: &[&str]) {
    if field.field_type == FieldType::Text
        && let Some(reading) = Evidence::in_print(values, true).readings_as(FieldType::Integer).first()
    {
        *field = field.read_as(reading);
    }
    field.notation.leading_zeros = LeadingZeros::Drop;
}
