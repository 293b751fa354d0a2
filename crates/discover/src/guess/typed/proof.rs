//! Testing a guess against the file's own totals.

use fanfold_mapping::{Change, FieldType, Mapping, Role};
use fanfold_protocol::CheckOffer;

use crate::checks::{Offer, Sums};
use crate::sample::Sample;
use crate::stretches::Stretches;

/// Numbers that are tried as totals.
const MOST_TOTALS: usize = 200;
/// The percentage of totals that must agree: where they stand under their column, and elsewhere.
const MOST: u64 = 60;
const NEARLY_ALL: u64 = 90;
/// On fewer headings, a number could be a sum by chance.
const FEWEST_HEADINGS: u64 = 4;

/// Gives a check to each number that the rows bear out, on the record types named in `totals` and on headings.
///
/// A total that stands under a column which it or other totals sometimes add up gets one even if it differs: the
/// report may be wrong, and that must show.
pub fn add_checks(mapping: &mut Mapping, sample: &Sample, stretches: &Stretches, totals: &[String]) {
    let record_types = mapping.record_types();
    let is_total = |record_type: usize| totals.contains(&record_types[record_type].record.name);
    let has_rows =
        |record_type: usize| record_types[record_type].record.children.iter().any(|child| child.role == Role::Data);
    let may_be_total = |&(record_type, place): &(usize, usize)| {
        is_total(record_type)
            || (has_rows(record_type) && record_types[record_type].record.fields[place].field_type.is_exact())
    };
    let fields = (0..record_types.len()).flat_map(|record_type| {
        (0..record_types[record_type].record.fields.len()).map(move |place| (record_type, place))
    });
    let fields: Vec<(usize, usize)> = fields.filter(may_be_total).take(MOST_TOTALS).collect();
    if fields.is_empty() {
        return;
    }
    let sums = Sums::new(mapping, sample, stretches, u64::MAX);
    let offers: Vec<Vec<Offer>> =
        fields.iter().map(|&(record_type, place)| sums.offers(record_type, place, is_total(record_type))).collect();

    let borne_out = |number: usize| {
        offers[number].iter().find(|offer| {
            let CheckOffer { tried, agreed, stands_under, .. } = offer.check;
            let is_on_total = is_total(fields[number].0);
            let is_plain_total = is_on_total && offer.retyped.is_none();
            if is_plain_total && stands_under {
                return offer.is_beyond_chance || (agreed > 0 && agreed * 100 >= tried * MOST);
            }
            let fewest = if is_on_total { 1 } else { FEWEST_HEADINGS };
            agreed >= fewest && agreed * 100 >= tried * NEARLY_ALL
        })
    };
    let proven: Vec<_> = (0..fields.len()).filter_map(|number| borne_out(number)?.summed).collect();
    let is_expected = |offer: &&Offer| {
        let CheckOffer { tried, stands_under, ref field, .. } = offer.check;
        let is_proven = offer.summed.is_some_and(|summed| proven.contains(&summed));
        let is_beyond_sample = tried == 0 && field.field_type == FieldType::Decimal && offer.retyped.is_none();
        let is_likely = if proven.is_empty() { is_beyond_sample } else { is_proven && tried <= 2 };
        stands_under && is_likely
    };
    let mut changes = Vec::new();
    for (number, &(record_type, place)) in fields.iter().enumerate() {
        let expected = || offers[number].iter().find(is_expected).filter(|_| is_total(record_type));
        let Some(offer) = borne_out(number).or_else(expected) else { continue };
        changes.push(Change::Field { record_type, place, field: Box::new(offer.check.field.clone()) });
        changes.extend(offer.summed.zip(offer.retyped.clone()).map(|((record_type, place), field)| Change::Field {
            record_type,
            place,
            field: Box::new(field),
        }));
    }
    changes.into_iter().for_each(|change| mapping.apply(change));
}

/// Has one CSV hold the innermost table, if every other is above it and so joins its rows, or is among `totals`.
pub fn choose_table(mapping: &mut Mapping, totals: &[String]) {
    let record_types = mapping.record_types();
    let has_rows = |record_type: &usize| {
        record_types[*record_type].record.table_name().is_some()
            && !totals.contains(&record_types[*record_type].record.name)
    };
    let tables: Vec<usize> = (0..record_types.len()).filter(has_rows).collect();
    let innermost = tables.last().filter(|last| tables.iter().all(|&other| record_types[other].subtree.contains(last)));
    let name = innermost
        .and_then(|&record_type| record_types[record_type].record.table_name())
        .filter(|_| mapping.tables().len() > 1);
    mapping.output.table = name.map(String::from);
}
