//! A trailer's counts and sums, which stand zero-filled with nothing between them.

use fanfold_core::Line;
use fanfold_mapping::{Field, Record, Unnamed};

use crate::names::unused_field_name;

/// The counts of some records, and the sums of their fields of digits, that are too large to be met by chance.
pub fn likely_totals<'a>(covered: impl Iterator<Item = (&'a Record, Vec<&'a Line>)>) -> Vec<u128> {
    let mut totals = Vec::new();
    for (record, lines) in covered {
        let sum = |field: &Field| {
            let range = field.range()?;
            lines.iter().map(|line| line.trimmed(range.clone()).parse::<u64>().ok().map(u128::from)).sum()
        };
        totals.extend(record.fields.iter().filter_map(sum).filter(|sum: &u128| *sum > 999));
        if lines.len() > 1 {
            totals.push(lines.len() as u128);
        }
    }
    totals
}

/// Cuts the record's fields of digits where, in `line`, they start with zeros and one of the totals.
pub fn cut_at(totals: &[u128], line: &Line, record: &mut Record) {
    let mut fields: Vec<Field> = Vec::new();
    for field in std::mem::take(&mut record.fields) {
        let Some(mut range) = field.range() else {
            fields.push(field);
            continue;
        };
        range.end = range.end.min(line.width().max(range.start + 1));
        let mut rest = line.trimmed(range.clone());
        let mut pieces = Vec::new();
        while rest.bytes().all(|byte| byte.is_ascii_digit()) && rest.len() == range.len() {
            let zeros = rest.len() - rest.trim_start_matches('0').len();
            let starts = totals.iter().map(u128::to_string).filter(|total| rest[zeros..].starts_with(total));
            let Some(length) = starts.map(|total| zeros + total.len()).max() else { break };
            pieces.push(range.start..range.start + length as u32);
            (rest, range.start) = (&rest[length..], range.start + length as u32);
        }
        if pieces.is_empty() || !range.is_empty() {
            pieces.push(range);
        }
        let is_cut = pieces.len() > 1;
        for piece in pieces {
            let name = unused_field_name(&Field::numbered_name(fields.len() + 1), &fields);
            let field = if is_cut { Field::text("", piece) } else { field.clone() };
            fields.push(Field { name, unnamed: Unnamed(true), ..field });
        }
    }
    record.fields = fields;
}
