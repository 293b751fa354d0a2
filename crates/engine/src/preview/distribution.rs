//! How one field's values are spread: a reading of the whole file, once its range is known.

use std::collections::HashMap;

use fanfold_core::{Fate, RecordReader, Scratch, Yield};
use fanfold_mapping::FieldType;
use fanfold_protocol::{Distribution, Reply};
use fanfold_values::Value;

use super::blocks::ReadAhead;
use super::check::Check;
use super::context::{Context, Turn};
use super::findings::own_places;

/// Different values that are counted, and the bytes that they may hold.
const COUNTED: usize = 50_000;
const COUNTED_BYTES: usize = 8 << 20;
const COMMONEST: usize = 8;
const BINS: usize = 16;

pub struct DistributionTask {
    record_type: usize,
    place: usize,
    reader: Option<RecordReader>,
    /// None once there are too many.
    counts: Option<HashMap<Vec<u8>, u64>>,
    bytes: usize,
    /// Each with the least value that it has had.
    bins: [(String, f64, u64); BINS],
}

/// Where a number or a date stands on a line.
fn position(value_type: FieldType, value: &[u8]) -> Option<f64> {
    match value_type {
        FieldType::Date | FieldType::Datetime => Some(fanfold_formats::days(value) as f64),
        _ => value_type.is_number().then(|| Value::read(FieldType::Float, value).as_float()),
    }
}

impl DistributionTask {
    pub fn new(record_type: usize, place: usize) -> Self {
        Self { record_type, place, reader: None, counts: Some(HashMap::new()), bytes: 0, bins: Default::default() }
    }

    pub fn step(&mut self, check: &Check, context: &Context) -> Turn {
        let found = context
            .mapping
            .record(self.record_type)
            .and_then(|record| own_places(record).position(|place| place == self.place));
        let Some((column, (value_type, profile))) =
            found.zip(found.and_then(|column| check.profile(self.record_type, column)))
        else {
            return self.answer();
        };
        if self.reader.is_none() {
            self.reader = check.reader_for(0);
        }
        let Some(reader) = &mut self.reader else { return self.answer() };
        let mut batch = match reader.next(&mut Scratch::new(None)) {
            Ok(Yield::NeedBytes) => {
                return context
                    .blocks
                    .feed(reader.lines(), ReadAhead::WholeFile)
                    .map_or_else(Turn::Wants, |()| Turn::Working);
            }
            Ok(Yield::Working) => return Turn::Working,
            Ok(Yield::Batch(batch)) => batch,
            _ => return self.answer(),
        };
        batch.truncate(check.unread_from().unwrap_or(u64::MAX));
        let range = profile.range.as_ref().and_then(|(least, most)| {
            position(value_type, least.as_bytes()).zip(position(value_type, most.as_bytes()))
        });
        let rows = batch.lines.iter().filter(|line| line.fate != Fate::Rejected).flat_map(|line| batch.rows_of(line));
        for value in rows
            .filter(|row| usize::from(row.record_type) == self.record_type)
            .map(|row| batch.value(row, column))
            .filter(|value| !value.is_empty())
        {
            if let Some(((least, most), at)) = range.zip(position(value_type, value.bytes())) {
                let bin = ((at - least) / (most - least) * BINS as f64) as usize;
                let (lowest, lowest_at, count) = &mut self.bins[bin.min(BINS - 1)];
                if *count == 0 || at < *lowest_at {
                    (*lowest, *lowest_at) = (value.as_str().into(), at);
                }
                *count += 1;
            }
            let Some(counts) = &mut self.counts else { continue };
            match counts.get_mut(value.bytes()) {
                Some(count) => *count += 1,
                None => {
                    counts.insert(value.bytes().into(), 1);
                    self.bytes += value.len();
                }
            }
            if counts.len() > COUNTED || self.bytes > COUNTED_BYTES {
                self.counts = None;
            }
        }
        let is_pointless = self.counts.is_none() && range.is_none();
        if is_pointless || check.unread_from() == Some(batch.end()) { self.answer() } else { Turn::Working }
    }

    fn answer(&mut self) -> Turn {
        let distinct = self.counts.as_ref().map(|counts| counts.len() as u64);
        let is_histogram =
            self.bins.iter().any(|(.., count)| *count > 0) && distinct.is_none_or(|distinct| distinct > BINS as u64);
        let mut counts: Vec<(Vec<u8>, u64)> = self.counts.take().into_iter().flatten().collect();
        counts.sort_unstable_by(|(one, of_one), (other, of_other)| (of_other, one).cmp(&(of_one, other)));
        let bars = if is_histogram {
            self.bins.iter().map(|(lowest, _, count)| (lowest.clone(), *count)).collect()
        } else {
            counts
                .iter()
                .take(COMMONEST)
                .map(|(value, count)| (String::from_utf8_lossy(value).into(), *count))
                .collect()
        };
        Turn::Answers(Reply::Distributed {
            record_type: self.record_type,
            place: self.place,
            distribution: Distribution { distinct, bars, is_histogram },
        })
    }
}
