//! Counts what became of each line, and ends the reading at `max_rows`.

use fanfold_core::{Batch, Fate, LineEntry};
use fanfold_mapping::Mapping;
use fanfold_protocol::{KindCount, Summary};

pub struct Account {
    pub summary: Summary,
    rows_left: Option<u64>,
    /// By record type: whether its rows count towards `max_rows`.
    counted: Vec<bool>,
    has_groups: bool,
}

impl Account {
    pub fn new(mapping: &Mapping) -> Self {
        let record_types = mapping.record_types();
        let is_wanted =
            |record_type: usize| match (&mapping.output.table, record_types[record_type].record.table_name()) {
                (Some(chosen), table) => table == Some(chosen),
                (None, table) => table.is_some(),
            };
        // With no table chosen, headings are not rows in their own right.
        let is_counted = |record_type: usize| {
            is_wanted(record_type) && !record_types[record_type].subtree.clone().skip(1).any(is_wanted)
        };
        let counts = record_types
            .iter()
            .map(|record_type| KindCount { name: record_type.record.name.clone(), ..KindCount::default() });
        Self {
            summary: Summary { kinds: counts.collect(), ..Summary::default() },
            rows_left: mapping.input.max_rows,
            counted: (0..record_types.len()).map(is_counted).collect(),
            has_groups: record_types.iter().any(|record_type| record_type.record.occurs.is_some()),
        }
    }

    /// Those of the chosen table, or else of the innermost ones.
    pub fn rows(&self) -> u64 {
        self.summary
            .kinds
            .iter()
            .zip(&self.counted)
            .filter(|(_, is_counted)| **is_counted)
            .map(|(count, _)| count.rows)
            .sum()
    }

    /// What was counted since it was last taken.
    pub fn take(&mut self) -> Summary {
        let counts = vec![KindCount::default(); self.summary.kinds.len()];
        std::mem::replace(&mut self.summary, Summary { kinds: counts, ..Summary::default() })
    }

    /// Counts a batch, having cut it short if `max_rows` is reached in it.
    pub fn add(&mut self, batch: &mut Batch) {
        if self.rows_left.is_some() {
            self.limit(batch);
        }
        let summary = &mut self.summary;
        for alike in batch.lines.chunk_by(|one, next| (one.fate, one.record_type) == (next.fate, next.record_type)) {
            let (LineEntry { fate, record_type, .. }, lines) = (&alike[0], alike.len() as u64);
            let overprints: u64 = alike.iter().map(|line| u64::from(line.overprints)).sum();
            summary.pages += alike.iter().map(|line| u64::from(line.starts_page)).sum::<u64>();
            summary.overprinted += overprints;
            summary.lines += lines + overprints;
            *match fate {
                Fate::Row | Fate::Joined => &mut summary.read,
                Fate::Ignored => &mut summary.ignored,
                Fate::LeftOut => &mut summary.left_out,
                Fate::Blank => &mut summary.blank,
                Fate::Removed => &mut summary.removed,
                Fate::Header => &mut summary.header,
                Fate::Rejected => &mut summary.rejected,
            } += lines;
            if let Some(record_type) = record_type {
                let count = &mut summary.kinds[usize::from(*record_type)];
                if *fate == Fate::Rejected {
                    count.rejected += lines;
                } else {
                    count.lines += lines;
                }
                if *fate == Fate::Row {
                    count.rows += lines;
                }
            }
        }
        if self.has_groups {
            for line in batch.good_lines() {
                for occurrence in batch.rows_of(line).iter().skip(1) {
                    summary.kinds[usize::from(occurrence.record_type)].rows += 1;
                }
            }
        }
        for total in &batch.totals {
            summary.totals_checked += 1;
            summary.totals_agreed += u64::from(total.agrees);
            summary.kinds[usize::from(total.record_type)].totals_differ += u64::from(!total.agrees);
        }
    }

    /// The last row keeps the lines that add to it, and its line all its occurrences; the next row or reject is where reading stops.
    fn limit(&mut self, batch: &mut Batch) {
        let Some(left) = &mut self.rows_left else { return };
        let stop = batch.lines.iter().position(|line| {
            let stops = *left == 0 && matches!(line.fate, Fate::Row | Fate::Rejected);
            if !stops && line.fate == Fate::Row {
                let rows = batch.rows_of(line).iter().filter(|row| self.counted[usize::from(row.record_type)]);
                *left = left.saturating_sub(rows.count() as u64);
            }
            stops
        });
        if let Some(stop) = stop {
            batch.truncate(batch.first + stop as u64);
            self.summary.stopped_early = true;
        }
    }
}
