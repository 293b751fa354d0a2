//! The account of a job: what became of every line.

use fanfold_mapping::{Ignore, Mapping};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::wording::{plural, thousands};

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
    /// The sheets of a workbook that were started because the one before was full.
    pub overflow_sheets: u64,
    /// Whether `max_rows` ended the job.
    pub stopped_early: bool,
    /// One for each record type, in document order.
    pub kinds: Vec<KindCount>,
    pub steps: Vec<StepCount>,
    /// The steps of each result that was worked out.
    pub results: Vec<ResultCount>,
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
pub struct ResultCount {
    pub name: String,
    pub rows: u64,
    pub steps: Vec<StepCount>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct StepCount {
    pub step: String,
    /// Rows that came out of it.
    pub rows: u64,
    pub rejected: u64,
    /// Rows in which a sum is empty because one of its values is.
    pub emptied: u64,
    /// For a join.
    pub matches: Option<Matches>,
    /// For a join in which more rows could match.
    pub near_match: Option<NearMatch>,
    /// For a comparison.
    pub changes: Option<Changes>,
}

/// Two keys that would match if the join ignored more.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct NearMatch {
    pub left: String,
    pub right: String,
    /// All that the near matches differ in.
    pub ignore: Vec<Ignore>,
}

impl NearMatch {
    pub fn differences(&self) -> String {
        Vec::from_iter(self.ignore.iter().map(|each| each.words())).join(" and ")
    }
}

impl std::fmt::Display for NearMatch {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { left, right, .. } = self;
        write!(formatter, "more would match, such as “{left}” and “{right}”, if it ignored {}", self.differences())
    }
}

/// The two periods that were compared, and the keys by what has become of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Changes {
    pub before: String,
    pub after: String,
    pub new: u64,
    pub gone: u64,
    pub changed: u64,
    pub same: u64,
}

impl std::fmt::Display for Changes {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [new, gone, changed, same] = [self.new, self.gone, self.changed, self.same].map(thousands);
        let Self { before, after, .. } = self;
        write!(formatter, "from {before} to {after}: {new} new, {gone} gone, {changed} changed, {same} the same")
    }
}

impl StepCount {
    /// A step that only makes or picks columns gives the rows that it was given.
    fn is_worth_telling(&self) -> bool {
        !["compute", "select"].contains(&self.step.as_str()) || self.rejected > 0 || self.emptied > 0
    }

    fn add(&mut self, other: &Self) {
        self.rows += other.rows;
        self.rejected += other.rejected;
        self.emptied += other.emptied;
        if let (Some(own), Some(other)) = (&mut self.matches, other.matches) {
            own.left += other.left;
            own.left_matched += other.left_matched;
            own.right += other.right;
            own.right_matched += other.right_matched;
        }
        // Each has compared periods of its own.
        self.changes = None;
    }
}

impl std::fmt::Display for StepCount {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} gives {}", self.step, plural(self.rows, "row"))?;
        let remarks = [
            self.matches.map(|matches| matches.to_string()),
            self.near_match.as_ref().map(NearMatch::to_string),
            self.changes.as_ref().map(Changes::to_string),
            (self.emptied > 0)
                .then(|| format!("in {}, a blank has made its result empty", plural(self.emptied, "row"))),
        ];
        let remarks = Vec::from_iter(remarks.into_iter().flatten());
        if remarks.is_empty() { Ok(()) } else { write!(formatter, " ({})", remarks.join("; ")) }
    }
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
        self.overflow_sheets += other.overflow_sheets;
        self.stopped_early |= other.stopped_early;
        self.rows_rejected += other.rows_rejected;
        for (own, other) in self.kinds.iter_mut().zip(&other.kinds) {
            own.lines += other.lines;
            own.rows += other.rows;
            own.rejected += other.rejected;
            own.totals_differ += other.totals_differ;
        }
        self.steps.iter_mut().zip(&other.steps).for_each(|(own, other)| own.add(other));
        for (own, other) in self.results.iter_mut().zip(&other.results) {
            own.rows += other.rows;
            own.steps.iter_mut().zip(&other.steps).for_each(|(own, other)| own.add(other));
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

    /// `245 lines = 200 read + 45 blank + 0 rejected`.
    pub fn account(&self) -> String {
        let accounts = self.accounts().into_iter().chain([(self.rejected, "rejected")]);
        let accounts: Vec<String> = accounts.map(|(count, fate)| format!("{} {fate}", thousands(count))).collect();
        format!("{} = {}", plural(self.lines, "line"), accounts.join(" + "))
    }

    pub fn steps_of(&self, mapping: &Mapping, table: &str) -> &[StepCount] {
        match self.results.iter().find(|result| result.name == table) {
            Some(result) => &result.steps,
            None if mapping.stepped_table() == Some(table) => &self.steps,
            None => &[],
        }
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
        formatter.write_str(&self.account())?;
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
        if self.overflow_sheets > 0 {
            let sheets = plural(self.overflow_sheets, "more sheet");
            write!(formatter, "; a sheet was full, so its rows continue on {sheets}")?;
        }
        for step in self.steps.iter().filter(|step| step.is_worth_telling()) {
            write!(formatter, "; {step}")?;
        }
        if self.rows_rejected > 0 {
            write!(formatter, "; {} rejected after reading", plural(self.rows_rejected, "row"))?;
        }
        for ResultCount { name, steps, .. } in self.results.iter().filter(|result| !result.steps.is_empty()) {
            write!(formatter, "\n{name}: {}", Vec::from_iter(steps.iter().map(StepCount::to_string)).join("; "))?;
        }
        self.sources.iter().try_for_each(|source| write!(formatter, "\n{}: {}", source.name, source.summary))
    }
}
