//! Which sum or count a printed number equals.

use fanfold_core::{Codec, Decimal};
use fanfold_mapping::{Change, Check, Field, FieldType, Mapping, Role};
use fanfold_protocol::CheckOffer;

use super::corpus::{Corpus, Seen};
use crate::guess::grid::overlap;
use crate::readings::Evidence;
use crate::sample::Stretches;

/// Reads one field of a line as a number; what cannot be read is zero.
fn amount_reader(field: &Field) -> impl Fn(&Seen) -> Decimal + use<> {
    let (codec, range) = (Codec::new(field).ok(), field.range().unwrap_or_default());
    move |seen| {
        let text = Some(seen.row.text(range.clone())).filter(|text| !text.is_empty());
        let canonical = codec.as_ref().zip(text).and_then(|(codec, text)| codec.parse(text).ok());
        Decimal::from_canonical(canonical.unwrap_or_default().as_bytes())
    }
}

/// The checks that a field could have, the likeliest first.
pub fn check_offers(mapping: &Mapping, kind: usize, place: usize, stretches: &Stretches) -> Vec<CheckOffer> {
    let kinds = mapping.kinds();
    let corpus = Corpus::new(mapping, stretches);
    let records: Vec<(usize, &Seen)> = corpus.records().collect();
    // Zero-filled digits are text until something shows that they are an amount.
    let as_number = |field: &Field| {
        let lines = records.iter().filter(|(other, _)| *other == kind).map(|(_, seen)| seen.row.line);
        let readings = if field.field_type == FieldType::Text {
            Evidence::of_field(field, lines, true).readings()
        } else {
            Vec::new()
        };
        Some(readings.first().map_or(field.clone(), |reading| field.read_as(reading)))
            .filter(|field| field.field_type.is_exact())
    };
    let field =
        kinds.get(kind).and_then(|kind| kind.record.fields.get(place)).filter(|field| field.line == 1 && !field.skip);
    let Some(printed) = &field.and_then(as_number) else { return Vec::new() };
    let on_heading = kinds[kind].record.children.iter().any(|child| child.role == Role::Data);
    let scope = if on_heading { Some(kind) } else { kinds[kind].parent };
    let in_scope = |other: usize| {
        other != kind && scope.is_none_or(|scope| other != scope && kinds[scope].subtree.contains(&other))
    };

    let try_out = |printed: &Field, target: usize, summed: Option<&Field>| {
        let (read_printed, read_summed) = (amount_reader(printed), summed.map(amount_reader));
        let (mut tried, mut agreed, mut telling) = (0, 0, false);
        let mut compare = |total: &Seen, sum: Option<Decimal>| {
            if let Some(sum) = sum {
                tried += 1;
                agreed += u64::from(sum == read_printed(total));
                telling |= sum != Decimal::default();
            }
        };
        // A sum is unknown until its group is seen to start.
        let (mut sum, mut run, mut heading) = (Some(Decimal::default()), 0, None);
        for &(other, seen) in &records {
            if std::mem::replace(&mut run, seen.run) != seen.run {
                (sum, heading) = (None, None);
            }
            if other == target {
                sum = sum
                    .and_then(|sum| sum.checked_add(read_summed.as_ref().map_or(Decimal::from(1), |read| read(seen))));
            } else if other == kind
                && let Some(total) = if on_heading { heading.replace(seen) } else { Some(seen) }
            {
                compare(total, sum);
            }
            if scope.unwrap_or(kind) == other {
                sum = Some(Decimal::default());
            }
        }
        (tried, if telling { agreed } else { 0 })
    };

    let mut offers = Vec::new();
    for target in (0..kinds.len())
        .filter(|&other| in_scope(other) && kinds[other].record.role == Role::Data && !kinds[other].record.has_checks())
    {
        let record = kinds[target].record;
        let summable = record.fields.iter().filter(|field| {
            !field.skip && field.field_type.is_exact() && field.line == 1 && !field.name.contains(['(', ')'])
        });
        for summed in summable.map(Some).chain((printed.field_type == FieldType::Integer).then_some(None)) {
            let rows = record.name.clone();
            let check = summed
                .map_or(Check::Count { rows: rows.clone() }, |field| Check::Sum { rows, field: field.name.clone() });
            let mut field = Field { check: Some(check.to_string()), ..printed.clone() };
            if let Some(implied) =
                summed.and_then(|summed| summed.implied_decimals).filter(|_| field.field_type == FieldType::Integer)
            {
                (field.field_type, field.implied_decimals) = (FieldType::Decimal, Some(implied));
            }
            let (tried, agreed) = try_out(&field, target, summed);
            let stands_under = summed.is_some_and(|field| {
                overlap(&field.range().unwrap_or_default(), &printed.range().unwrap_or_default()) * 2
                    > field.length.unwrap_or(0).min(printed.length.unwrap_or(0))
            });
            let is_detail = record.table_name().is_some();
            offers.push((
                (agreed * 100 / tried.max(1), is_detail, stands_under),
                CheckOffer { field, tried, agreed, stands_under: stands_under && is_detail, likely: false },
            ));
        }
    }
    offers.sort_by_key(|(rank, _)| std::cmp::Reverse(*rank));
    // A grand total lies beyond the sample, so only its place speaks for it; the whole file will tell.
    let judge = |((share, is_detail, stands_under), offer): ((u64, bool, bool), CheckOffer)| CheckOffer {
        likely: share >= 60 || (offer.tried == 0 && is_detail && stands_under),
        ..offer
    };
    offers.into_iter().take(30).map(judge).collect()
}

/// Gives a check to each number that has a likely one, on totals that have none yet.
///
/// The total named `new_total` gets one even if nothing agrees, provided that a number stands under a
/// column: the report may be wrong, and that must show.
pub fn add_checks(mapping: &mut Mapping, stretches: &Stretches, new_total: Option<&String>) {
    for kind in 0..mapping.kinds().len() {
        let Some(record) = mapping.record(kind).filter(|record| record.is_total() && !record.has_checks()) else {
            continue;
        };
        let best = |place: usize| Some((place, check_offers(mapping, kind, place, stretches).into_iter().next()?));
        let (mut chosen, doubtful): (Vec<_>, Vec<_>) =
            (0..record.fields.len()).filter_map(best).partition(|(_, offer)| offer.likely);
        if chosen.is_empty() && new_total == Some(&record.name) {
            chosen.extend(doubtful.into_iter().rfind(|(_, offer)| offer.stands_under));
        }
        for (place, offer) in chosen {
            mapping.apply(Change::Field { kind, place, field: offer.field });
        }
    }
}
