//! The sheet that an auditor reads: each source, the account of its lines, what was not checked, and each printed total
//! beside the sum that was read.

use fanfold_core::{Batch, Scratch, Table};
use fanfold_discover::{Sample, unchecked_figures};
use fanfold_formats::{Cell, Listing, Look};
use fanfold_mapping::{Computed, Mapping, Pivot, Step};
use fanfold_protocol::{Diagnostic, Summary, name_of, plural, thousands};

use super::audit::InputEntry;
use super::inputs::Input;
use super::printed_totals::{PrintedTotals, headings};
use crate::account::Account;

const WIDTHS: [usize; 8] = [13, 50, 44, 13, 16, 16, 12, 9];
/// Characters of a sentence that fit across the columns after the first.
const ACROSS: usize = 140;

pub struct TieOut {
    sources: Listing,
    /// Each after its label.
    unchecked: Vec<(&'static str, String)>,
    /// The columns that checks name.
    covered: Vec<String>,
    totals: Listing,
    /// Of the file being read, from its first batch on.
    account: Option<Account>,
    printed: PrintedTotals,
    /// Of all the files.
    all: Summary,
}

fn listing() -> Listing {
    Listing::new("Tie-out", &WIDTHS, false)
}

fn add_heading(listing: &mut Listing, text: &str, look: Look) {
    listing.add([]);
    listing.add([Cell::Text(text.into(), look)]);
}

/// A cell's text runs on over its neighbours and would widen the printed page, so a long one takes several rows.
fn add_fact(listing: &mut Listing, mut label: &str, text: &str) {
    let mut lines = vec![String::new()];
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.is_empty() || line.len() + word.len() < ACROSS) {
            Some(line) => line.extend([word, " "]),
            None => lines.push(format!("{word} ")),
        }
    }
    for line in lines {
        listing.add([
            Cell::Text(std::mem::take(&mut label).into(), Look::Soft),
            Cell::Text(line.trim_end().into(), Look::Plain),
        ]);
    }
}

fn formulas_of(step: &Step) -> String {
    let named = |Computed { name, value }: &Computed| format!("{name} = {}", value.trim_start_matches('='));
    match step {
        Step::Filter(formula) | Step::Pivot(Pivot { value: formula, .. }) => format!(": {formula}"),
        Step::Compute(computed) | Step::Carry(computed) => format!(": {}", named(computed)),
        Step::Aggregate(aggregate) => format!(": {}", Vec::from_iter(aggregate.values.iter().map(named)).join("; ")),
        Step::Join(join) => format!(": with {} by {}", join.source, join.on.join(", ")),
        _ => String::new(),
    }
}

impl TieOut {
    pub fn new() -> Self {
        Self {
            sources: listing(),
            unchecked: Vec::new(),
            covered: Vec::new(),
            totals: listing(),
            account: None,
            printed: PrintedTotals::default(),
            all: Summary::default(),
        }
    }

    pub fn add_batch(
        &mut self,
        batch: &mut Batch,
        mapping: &Mapping,
        file: &str,
        scratch: &mut Scratch,
    ) -> Result<(), Diagnostic> {
        let account = self.account.get_or_insert_with(|| Account::new(mapping));
        if account.summary.totals_checked == 0 && !batch.totals.is_empty() {
            add_heading(&mut self.totals, &format!("Printed totals in {file}"), Look::Strong);
            self.totals.add_headings(headings());
        }
        account.add(batch);

        self.printed.rows_of(batch, mapping).into_iter().for_each(|row| self.totals.add(row));
        self.totals.park(scratch)
    }

    /// `sample` has the start of its text.
    pub fn end_file(&mut self, input: &Input, entry: &InputEntry, sample: &Sample, period: Option<&str>) {
        let (mapping, name) = (&input.mapping, name_of(&entry.name));
        let summary = self.account.take().map(|account| account.summary).unwrap_or_default();
        self.printed = PrintedTotals::default();
        let title = input.source.as_ref().map_or(name.into(), |_| format!("{name}, which is joined"));
        add_heading(&mut self.sources, &title, Look::Strong);
        if let Some(period) = period {
            add_fact(&mut self.sources, "Period", period);
        }
        add_fact(&mut self.sources, "SHA-256", &entry.sha256);
        add_fact(&mut self.sources, "Size", &plural(entry.bytes, "byte"));
        add_fact(&mut self.sources, "Lines", &summary.account());
        add_fact(&mut self.sources, "Totals", &summary.totals().unwrap_or("None is checked".into()));
        if input.account.summary.stopped_early {
            self.unchecked.push(("Lines", format!("{name}: all after the row limit, which were not read.")));
        }
        let (figures, is_whole) = unchecked_figures(mapping, sample);
        for figure in figures {
            self.unchecked.push(("Figure", format!("{name}, line {}: {}.", thousands(figure.line), figure.in_words())));
        }
        if !is_whole {
            self.unchecked
                .push(("Figure", format!("{name}: only its start was searched for figures that nothing checks.")));
        }
        for table in mapping.written_tables().into_iter().filter_map(|table| Table::flat(mapping, table).ok()) {
            let checked = table.checked_columns(mapping);
            for name in checked.iter().map(|(place, _)| &table.columns[*place].name) {
                if !self.covered.contains(name) {
                    self.covered.push(name.clone());
                }
            }
            let open = (0..table.columns.len()).filter(|place| checked.iter().all(|(other, _)| other != place));
            let (numbers, others): (Vec<_>, Vec<_>) =
                open.map(|place| &table.columns[place]).partition(|column| column.column_type.is_number());
            for (label, columns) in
                [("Numbers", numbers), ("Other values", others)].into_iter().filter(|(_, columns)| !columns.is_empty())
            {
                let names = Vec::from_iter(columns.iter().map(|column| column.name.as_str())).join(", ");
                let fact = (label, format!("No printed total covers these columns: {names}."));
                if !self.unchecked.contains(&fact) {
                    self.unchecked.push(fact);
                }
            }
        }
        self.all.add(&summary);
    }

    pub fn finish(
        mut self,
        title: &str,
        mapping: &Mapping,
        summary: &Summary,
        scratch: &mut Scratch,
    ) -> Result<Listing, Diagnostic> {
        let mut sheet = listing();
        sheet.add([Cell::Text(
            if title.is_empty() { "Tie-out".into() } else { format!("Tie-out: {title}") },
            Look::Title,
        )]);
        sheet.add([Cell::Text(format!("Written by Fanfold {}", env!("CARGO_PKG_VERSION")), Look::Soft)]);
        let rejected = summary.all_rejected();
        let verdict = format!(
            "{}. {}.",
            self.all.totals().unwrap_or("No printed total is checked".into()),
            if rejected == 0 {
                "Nothing is rejected".into()
            } else {
                format!("The sheet Rejects lists {}", plural(rejected, "reject"))
            }
        );
        add_heading(&mut sheet, &verdict, if rejected == 0 { Look::Strong } else { Look::Warning });
        if !self.covered.is_empty() {
            add_fact(
                &mut sheet,
                "They cover",
                &format!("{}. See “Not checked” for the rest.", self.covered.join(", ")),
            );
        }
        if mapping.has_steps() {
            add_fact(
                &mut sheet,
                "Steps",
                "The checks are of the rows as they were read. The steps under “Sheets” came after, and may change a sheet's totals.",
            );
        }
        sheet.append(&mut self.sources, scratch)?;

        add_heading(&mut sheet, "Sheets", Look::Strong);
        let (record_types, workbook) = (mapping.record_types(), &mapping.output.workbook);
        for table in mapping.needed_tables() {
            let own = record_types
                .iter()
                .zip(&summary.kinds)
                .filter(|(record_type, _)| record_type.record.table_name() == Some(table));
            let (read, steps) = (own.map(|(_, count)| count.rows).sum(), summary.steps_of(mapping, table));
            let start = match mapping.lineage(table).into_iter().nth_back(1) {
                Some(from) => format!("from {}", workbook.sheet_name(from)),
                None => format!("{} read", plural(read, "row")),
            };
            add_fact(&mut sheet, "", &format!("{}: {start}.", workbook.sheet_name(table)));
            for (number, (count, step)) in (1..).zip(steps.iter().zip(mapping.steps_of(table))) {
                add_fact(&mut sheet, &format!("Step {number}"), &format!("{count}{}", formulas_of(step)));
            }
        }
        add_heading(&mut sheet, "Not checked", Look::Strong);
        self.unchecked.sort_by_key(|(label, _)| *label);
        self.unchecked.iter().for_each(|(label, text)| add_fact(&mut sheet, label, text));
        sheet.append(&mut self.totals, scratch).map(|()| sheet)
    }
}
