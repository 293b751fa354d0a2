//! Whether a sum of all a report's rows means something.

use std::collections::BTreeSet;

use fanfold_mapping::{Check, Mapping, RecordNode};

use crate::head::Head;
use crate::sample::Sample;

/// The most traded, less those whose codes are also words.
const CODES: &str = "USD EUR JPY GBP CNY AUD CAD CHF HKD SGD SEK KRW NOK NZD INR MXN TWD ZAR BRL DKK PLN THB ILS IDR CZK AED \
    HUF SAR MYR RUB";

/// Groups that the report does not add together may be of unlike units. Those of a ledger are accounts.
pub fn suits_total_row(mapping: &Mapping, sample: &Sample) -> bool {
    let record_types = mapping.record_types();
    let covers_all = |(number, record_type): (usize, &RecordNode)| {
        let is_grand = record_type.parent.is_none() && record_type.subtree.len() == 1;
        let mut checks = record_type.record.fields.iter().filter_map(|field| field.check.as_deref());
        checks.any(|check| is_grand || Check::plain(check, number, &record_types).is_none())
    };
    record_types.iter().enumerate().any(covers_all) && !has_several_currencies(mapping, sample)
}

fn has_several_currencies(mapping: &Mapping, sample: &Sample) -> bool {
    let Some(head) = Head::new(mapping, sample) else { return false };
    let words = head.lines().iter().flat_map(|line| line.text().as_str().split(|sign: char| !sign.is_alphabetic()));
    BTreeSet::from_iter(words.filter(|word| word.len() == 3 && CODES.contains(word))).len() > 1
}
