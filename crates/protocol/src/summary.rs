//! The account of a job: what became of every line.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    /// Always the sum of [`Summary::accounts`] and `rejected`.
    pub lines: u64,
    pub read: u64,
    pub ignored: u64,
    /// Outside the section, or of no record type where such lines are left out.
    pub left_out: u64,
    pub blank: u64,
    /// Taken off the head of a file by `add_lines` or `skip_lines`.
    pub removed: u64,
    pub header: u64,
    /// Printed over the line above, and merged into it.
    pub overprinted: u64,
    pub rejected: u64,
    pub pages: u64,
    pub totals_checked: u64,
    pub totals_agreed: u64,
    /// Text values that were given a leading `'`.
    pub formulas_escaped: u64,
    /// Whether `max_rows` ended the job.
    pub stopped_early: bool,
    /// One for each record type, in document order.
    pub kinds: Vec<KindCount>,
    pub steps: Vec<StepCount>,
    /// Rows that were read, and that a step or the output then rejected.
    pub rows_rejected: u64,
    /// The account of each join's right side.
    pub sources: Vec<SourceSummary>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SourceSummary {
    pub name: String,
    pub summary: Summary,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct StepCount {
    pub step: String,
    /// Rows that came out of it.
    pub rows: u64,
    pub rejected: u64,
    /// For a join.
    pub matches: Option<Matches>,
}

/// The rows on each side of a join, and how many of them have a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Matches {
    pub left: u64,
    pub left_matched: u64,
    pub right: u64,
    pub right_matched: u64,
}

impl std::fmt::Display for Matches {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [left, of_left, right, of_right] =
            [self.left_matched, self.left, self.right_matched, self.right].map(thousands);
        write!(formatter, "{left} of {of_left} left rows and {right} of {of_right} right rows match")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct KindCount {
    pub name: String,
    /// Lines that it took and that were not rejected.
    pub lines: u64,
    pub rows: u64,
    pub rejected: u64,
    pub totals_differ: u64,
}

impl Summary {
    /// Adds what another reader has counted with the same mapping. Record types, steps and sources pair up by place.
    pub fn add(&mut self, other: &Self) {
        self.lines += other.lines;
        self.read += other.read;
        self.ignored += other.ignored;
        self.left_out += other.left_out;
        self.blank += other.blank;
        self.removed += other.removed;
        self.header += other.header;
        self.overprinted += other.overprinted;
        self.rejected += other.rejected;
        self.pages += other.pages;
        self.totals_checked += other.totals_checked;
        self.totals_agreed += other.totals_agreed;
        self.formulas_escaped += other.formulas_escaped;
        self.stopped_early |= other.stopped_early;
        self.rows_rejected += other.rows_rejected;
        for (own, other) in self.kinds.iter_mut().zip(&other.kinds) {
            own.lines += other.lines;
            own.rows += other.rows;
            own.rejected += other.rejected;
            own.totals_differ += other.totals_differ;
        }
        for (own, other) in self.steps.iter_mut().zip(&other.steps) {
            own.rows += other.rows;
            own.rejected += other.rejected;
            if let (Some(own), Some(other)) = (&mut own.matches, other.matches) {
                own.left += other.left;
                own.left_matched += other.left_matched;
                own.right += other.right;
                own.right_matched += other.right_matched;
            }
        }
        for (own, other) in self.sources.iter_mut().zip(&other.sources) {
            own.summary.add(&other.summary);
        }
    }

    /// What became of the lines that were not rejected. Only the first is listed when it is zero.
    pub fn accounts(&self) -> Vec<(u64, &'static str)> {
        let others = [
            (self.ignored, "ignored"),
            (self.left_out, "left out"),
            (self.blank, "blank"),
            (self.removed, "removed"),
            (self.header, "header"),
            (self.overprinted, "overprinted"),
        ];
        std::iter::once((self.read, "read")).chain(others.into_iter().filter(|(count, _)| *count > 0)).collect()
    }

    /// Lines and rows, on every side.
    pub fn all_rejected(&self) -> u64 {
        self.rejected
            + self.rows_rejected
            + self.sources.iter().map(|source| source.summary.all_rejected()).sum::<u64>()
    }

    /// How many printed totals agree, if any were checked.
    pub fn totals(&self) -> Option<String> {
        let agree = if self.totals_checked == 1 { "agrees" } else { "agree" };
        let checked = plural(self.totals_checked, "printed total");
        (self.totals_checked > 0).then(|| format!("{} of {checked} {agree}", thousands(self.totals_agreed)))
    }
}

impl std::fmt::Display for Summary {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let accounts = self.accounts().into_iter().chain([(self.rejected, "rejected")]);
        let accounts: Vec<String> = accounts.map(|(count, fate)| format!("{} {fate}", thousands(count))).collect();
        write!(formatter, "{} = {}", plural(self.lines, "line"), accounts.join(" + "))?;
        if let Some(totals) = self.totals() {
            write!(formatter, "; {totals}")?;
        }
        if self.stopped_early {
            formatter.write_str("; stopped at the row limit")?;
        }
        if self.formulas_escaped > 0 {
            let values = plural(self.formulas_escaped, "value");
            write!(formatter, "; {values} that a spreadsheet would run got a leading '")?;
        }
        for StepCount { step, rows, matches, .. } in &self.steps {
            write!(formatter, "; {step} gives {}", plural(*rows, "row"))?;
            matches.iter().try_for_each(|matches| write!(formatter, " ({matches})"))?;
        }
        if self.rows_rejected > 0 {
            write!(formatter, "; {} rejected after reading", plural(self.rows_rejected, "row"))?;
        }
        self.sources.iter().try_for_each(|source| write!(formatter, "\n{}: {}", source.name, source.summary))
    }
}

/// `1234567` as `1,234,567`.
pub fn thousands(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", thousands(count / 1000), count % 1000),
    }
}

/// `1 line`, `1,200 lines`.
pub fn plural(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}
