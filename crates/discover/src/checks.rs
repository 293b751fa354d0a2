//! The checks that a field of a finished mapping could have: which sum or count its numbers equal.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use fanfold_core::Line;
use fanfold_mapping::{Check, Field, FieldType, Mapping, RecordNode, Role};
use fanfold_protocol::CheckOffer;
use fanfold_values::{Codec, Decimal};

use crate::guess::grid::overlap;
use crate::readings::Evidence;
use crate::sample::Sample;
use crate::sorting::sort_by_key;
use crate::stretches::Stretches;
use crate::trial::Trial;
use crate::values::STUDIED;

/// Fields that are tried as the one that a total adds up.
const SUMMED: usize = 200;
/// Checks that are offered for one field.
const OFFERED: usize = 30;
/// Of the totals, those that must agree for a check to be likely.
const LIKELY_PERCENT: u64 = 60;

/// A mapping's records in a sample, for trying sums on.
pub struct Sums<'a> {
    record_types: Vec<RecordNode<'a>>,
    /// The first line of each, with its record type.
    records: Vec<(usize, &'a Line)>,
    columns: RefCell<Columns>,
}

/// The fields that have been looked at, by record type and place.
type Columns = BTreeMap<(usize, usize), Option<Rc<Summable>>>;

/// A field as a number, and its value on each of its record type's lines.
struct Summable {
    field: Field,
    amounts: Vec<Decimal>,
}

/// A check that a field could have.
pub struct Offer {
    pub check: CheckOffer,
    /// The record type and the place of the field that it adds up.
    pub summed: Option<(usize, usize)>,
    /// That field as a number, if it is text now.
    pub retyped: Option<Field>,
    /// Whether some total equals a sum of several amounts, which chance or an average would not.
    pub is_beyond_chance: bool,
}

/// The checks that a field could have, the likeliest first.
pub fn check_offers(
    mapping: &Mapping,
    record_type: usize,
    place: usize,
    sample: &Sample,
    stretches: &Stretches,
) -> Vec<CheckOffer> {
    let sums = Sums::new(mapping, sample, stretches, STUDIED);
    sums.offers(record_type, place, false).into_iter().map(|offer| offer.check).collect()
}

impl<'a> Sums<'a> {
    /// Of about so many of the file's first `lines`.
    pub fn new(mapping: &'a Mapping, sample: &Sample, stretches: &'a Stretches, lines: u64) -> Self {
        let (record_types, trial) =
            (mapping.record_types(), Trial::of_lines(mapping, sample, lines).unwrap_or_default());
        let is_repeat =
            |record_type: usize, is_joined: bool| is_joined && record_types[record_type].record.role == Role::Data;
        let taken = trial.taken_among(stretches.head());
        let firsts = taken.filter(|(taken, _)| taken.nth == 1 && !is_repeat(taken.record_type, taken.is_joined));
        let records = firsts.map(|(taken, line)| (taken.record_type, line)).collect();
        Self { record_types, records, columns: RefCell::default() }
    }

    fn lines(&self, record_type: usize) -> impl Iterator<Item = &'a Line> {
        self.records.iter().filter(move |(other, _)| *other == record_type).map(|(_, line)| *line)
    }

    /// A field's value on each of the record type's lines; a blank is zero.
    fn read(&self, record_type: usize, field: &Field) -> impl Iterator<Item = Option<Decimal>> {
        let (codec, range) = (Codec::new(field).ok(), field.range());
        self.lines(record_type).map(move |line| match line.trimmed(range.clone()?) {
            text if text.is_empty() || field.notation.null_values.iter().any(|null| null == text) => {
                Some(Decimal::default())
            }
            text => Some(Decimal::from_canonical(codec.as_ref()?.parse(text).ok()?.as_bytes())),
        })
    }

    fn column(&self, record_type: usize, place: usize) -> Option<Rc<Summable>> {
        let read = || {
            let field = self
                .as_number(record_type, &self.record_types[record_type].record.fields[place])
                .filter(|field| !field.name.contains(['(', ')']))?;
            Some(Rc::new(Summable {
                amounts: self.read(record_type, &field).map(Option::unwrap_or_default).collect(),
                field,
            }))
        };
        self.columns.borrow_mut().entry((record_type, place)).or_insert_with(read).clone()
    }

    /// The field as a number. Zero-filled digits are text until something shows that they are an amount.
    fn as_number(&self, record_type: usize, field: &Field) -> Option<Field> {
        let range = field.range()?;
        let has_letters =
            || self.lines(record_type).any(|line| line.trimmed(range.clone()).starts_with(char::is_alphabetic));
        let readings = match field.field_type {
            FieldType::Text if !has_letters() => Evidence::of_field(field, self.lines(record_type), true).numbers(),
            _ => Vec::new(),
        };
        Some(readings.first().map_or(field.clone(), |reading| field.read_as(reading)))
            .filter(|field| field.field_type.is_exact() && field.line == 1 && !field.skip)
    }

    /// With `of_digits`, fields that are text because their digits could be a code are tried too.
    pub fn offers(&self, record_type: usize, place: usize, of_digits: bool) -> Vec<Offer> {
        let record_types = &self.record_types;
        let field = record_types.get(record_type).and_then(|record_type| record_type.record.fields.get(place));
        let Some(printed) = &field.and_then(|field| self.as_number(record_type, field)) else { return Vec::new() };
        let on_heading = record_types[record_type].record.children.iter().any(|child| child.role == Role::Data);
        let scope = if on_heading { Some(record_type) } else { record_types[record_type].parent };

        let mut sources: Vec<(usize, usize, Option<usize>)> = Vec::new();
        for (source, RecordNode { record, parent, .. }) in record_types.iter().enumerate() {
            let rows = parent.filter(|_| record.role == Role::Part).unwrap_or(source);
            let in_scope = scope.is_none_or(|scope| rows != scope && record_types[scope].subtree.contains(&rows));
            if rows == record_type
                || !in_scope
                || record_types[rows].record.role != Role::Data
                || record_types[rows].record.is_total()
            {
                continue;
            }
            let is_summable = |place: &usize| {
                (of_digits || record.fields[*place].field_type.is_exact()) && self.column(source, *place).is_some()
            };
            let summable = (0..record.fields.len().min(SUMMED)).filter(is_summable).map(Some);
            let count = (printed.field_type == FieldType::Integer && rows == source).then_some(None);
            sources.extend(summable.chain(count).map(|place| (rows, source, place)));
        }

        let offer = |(rows, source, place): (usize, usize, Option<usize>)| {
            let column = place.and_then(|place| self.column(source, place));
            let summed = column.as_ref().map(|column| &column.field);
            let name = record_types[rows].record.name.clone();
            let check = summed.map_or(Check::Count { rows: name.clone() }, |field| Check::Sum {
                rows: name,
                field: field.name.clone(),
            });
            let field = Field { check: Some(check.to_string()), ..self.in_notation(record_type, printed, summed) };

            let (tried, agreed, is_beyond_chance) =
                self.try_out(record_type, &field, scope, source, column.as_ref().map(|column| &column.amounts[..]));
            let is_detail = record_types[rows].record.table_name().is_some();
            let stands_under = is_detail
                && summed
                    .and_then(|field| field.range())
                    .zip(printed.range())
                    .is_some_and(|(above, below)| overlap(&above, &below) as usize * 2 > above.len().min(below.len()));
            // A grand total lies beyond the sample, so only its place speaks for it; the whole file will tell.
            let share = agreed * 100 / tried.max(1);
            let likely = share >= LIKELY_PERCENT || (tried == 0 && stands_under);
            let retyped = summed
                .filter(|field| place.is_some_and(|place| record_types[source].record.fields[place] != **field))
                .cloned();
            let check = CheckOffer { field, tried, agreed, stands_under, likely };
            (
                (share, is_detail, stands_under, record_types[rows].depth),
                Offer { check, summed: place.map(|place| (source, place)), retyped, is_beyond_chance },
            )
        };
        let mut offers: Vec<_> = sources.into_iter().take(SUMMED).map(offer).collect();
        sort_by_key(&mut offers, |(rank, _)| std::cmp::Reverse(*rank));
        offers.into_iter().take(OFFERED).map(|(_, offer)| offer).collect()
    }

    /// A total's few values may not show their notation, which is that of the column they add up.
    fn in_notation(&self, record_type: usize, printed: &Field, summed: Option<&Field>) -> Field {
        let Some(summed) = summed else { return printed.clone() };
        let is_scaled = summed.notation.implied_decimals.is_some() && printed.field_type == FieldType::Integer;
        let has_other_marks =
            summed.notation.grouping.is_some() && summed.notation.grouping != printed.notation.grouping;
        let alike = printed.read_as(summed);
        let reads = (is_scaled || has_other_marks) && self.read(record_type, &alike).all(|value| value.is_some());
        if reads { alike } else { printed.clone() }
    }

    /// How many of the totals could be compared with the sum of `amounts`, or else the count, how many agree,
    /// and whether one that agrees is of several amounts.
    fn try_out(
        &self,
        record_type: usize,
        printed: &Field,
        scope: Option<usize>,
        source: usize,
        amounts: Option<&[Decimal]>,
    ) -> (u64, u64, bool) {
        let (mut totals, mut amounts) = (self.read(record_type, printed), amounts.into_iter().flatten());
        let (mut tried, mut agreed, mut telling) = (0, 0, false);
        let (mut terms, mut agrees_with_several) = (0, false);
        let (mut sum, mut heading) = (Some(Decimal::default()), None);
        for &(other, _) in &self.records {
            if other == source {
                let amount = amounts.next().copied().unwrap_or(Decimal::from(1));
                sum = sum.and_then(|sum| sum.checked_add(amount));
                terms += usize::from(amount != Decimal::default());
            } else if other == record_type {
                let total = totals.next().flatten().unwrap_or_default();
                let total = if scope == Some(record_type) { heading.replace(total) } else { Some(total) };
                if let Some((total, sum)) = total.zip(sum) {
                    tried += 1;
                    agreed += u64::from(sum == total);
                    agrees_with_several |= sum == total && terms > 1 && sum != Decimal::default();
                    telling |= sum != Decimal::default();
                }
            }
            if scope.unwrap_or(record_type) == other {
                (sum, terms) = (Some(Decimal::default()), 0);
            }
        }
        (tried, if telling { agreed } else { 0 }, agrees_with_several)
    }
}
