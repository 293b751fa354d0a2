//! What a workbook has besides its tables: the titles above them, the tie-out, and the rejects.

use fanfold_core::{Batch, Scratch};
use fanfold_discover::{Sample, printed_titles};
use fanfold_formats::{Cell, Cover, Listing, Look};
use fanfold_mapping::{Mapping, Step, Title};
use fanfold_protocol::{Diagnostic, ListedReject, Reject, Summary, name_of, plural, stem_of};

use super::audit::InputEntry;
use super::inputs::Input;
use super::tie_out::TieOut;

/// Bytes of a file's text that are looked at for its title, and for figures that nothing checks.
const HEAD_BYTES: usize = 1 << 20;
/// Files that are named under a title.
const NAMED_FILES: usize = 4;
/// Of the columns on the sheet of rejects.
const REJECT_WIDTHS: [usize; 5] = [26, 8, 18, 50, 70];

pub struct CoverBuilder {
    tie_out: Option<TieOut>,
    rejects: Listing,
    /// None while the printed one is yet to be found.
    title: Option<String>,
    /// Those of the main input.
    files: Vec<String>,
    /// Those that the files print.
    periods: Vec<String>,
    has_title: bool,
    /// The start of the file being read, with a byte more if it goes on.
    head: Vec<u8>,
}

impl CoverBuilder {
    pub fn new(mapping: &Mapping, inputs: &[Input]) -> Self {
        let workbook = &mapping.output.workbook;
        let has_checks = |input: &Input| input.mapping.has_checks();
        let mut rejects = Listing::new("Rejects", &REJECT_WIDTHS, true);
        rejects.add_headings(
            ["File", "Line", "Column", "Reason", "Text"].map(|name| Cell::Text(name.into(), Look::Heading)),
        );
        let title = match &workbook.title {
            Title::Text(title) => Some(title.clone()),
            Title::Printed(is_wanted) => (!is_wanted).then(String::new),
        };
        let tie_out = workbook.tie_out.unwrap_or(inputs.iter().any(has_checks)).then(TieOut::new);
        Self {
            tie_out,
            rejects,
            title,
            files: Vec::new(),
            periods: Vec::new(),
            has_title: workbook.has_title(),
            head: Vec::new(),
        }
    }

    pub fn has_tie_out(&self) -> bool {
        self.tie_out.is_some()
    }

    pub fn needs_text(&self) -> bool {
        self.has_title || self.has_tie_out()
    }

    pub fn add_text(&mut self, text: &[u8]) {
        if self.needs_text() {
            self.head.extend_from_slice(&text[..text.len().min(HEAD_BYTES + 1 - self.head.len())]);
        }
    }

    pub fn add_batch(
        &mut self,
        batch: &mut Batch,
        input: &Input,
        file: &str,
        scratch: &mut Scratch,
    ) -> Result<(), Diagnostic> {
        let Some(tie_out) = &mut self.tie_out else { return Ok(()) };
        tie_out.add_batch(batch, &input.mapping, name_of(file), scratch)
    }

    pub fn end_file(&mut self, input: &Input, file: &str, entry: &InputEntry) {
        let mut head = std::mem::take(&mut self.head);
        let mut sample = Sample::new((head.len() <= HEAD_BYTES).then_some(head.len() as u64));
        head.truncate(HEAD_BYTES);
        sample.add(0, head);
        let printed = self.needs_text().then(|| printed_titles(&input.mapping, &sample)).flatten().unwrap_or_default();
        if input.source.is_none() {
            self.title.get_or_insert_with(|| printed.title.unwrap_or(stem_of(file).into()));
            self.periods.extend(printed.period.clone().filter(|period| self.periods.last() != Some(period)));
            self.files.push(name_of(file).into());
        }
        if let Some(tie_out) = &mut self.tie_out {
            tie_out.end_file(input, entry, &sample, printed.period.as_deref());
        }
    }

    pub fn add_reject(&mut self, reject: &Reject, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        let ListedReject { file, line, field, reason, text } = reject.listed();
        let [file, field, reason, text] = [name_of(&file).into(), field.unwrap_or_default(), reason, text]
            .map(|text| Cell::Text(text, Look::Wrapped));
        self.rejects.add([file, Cell::Count(line), field, reason, text]);
        self.rejects.park(scratch)
    }

    pub fn finish(self, mapping: &Mapping, summary: &Summary, scratch: &mut Scratch) -> Result<Cover, Diagnostic> {
        let (workbook, mut cover) = (&mapping.output.workbook, Cover::default());
        let mut files = self.files.iter().take(NAMED_FILES).cloned().collect::<Vec<_>>().join(", ");
        if self.files.len() > NAMED_FILES {
            files += &format!(" and {}", plural((self.files.len() - NAMED_FILES) as u64, "more file"));
        }
        let differing = summary.totals_checked - summary.totals_agreed;
        let warning = match summary.all_rejected() {
            0 => None,
            count if count == differing => {
                Some(format!("Does not tie out: the sheet Rejects lists {}.", plural(count, "printed total")))
            }
            count => Some(format!("Not complete: the sheet Rejects lists {}.", plural(count, "reject"))),
        };
        let periods = match &self.periods[..] {
            [first, .., last] if self.periods.len() > NAMED_FILES => format!("{first} … {last}"),
            all => all.join("; "),
        };
        for table in mapping.written_tables() {
            let steps = Vec::from_iter(mapping.lineage(table).into_iter().flat_map(|from| mapping.steps_of(from)));
            let separates_files = steps.iter().any(|step| matches!(step, Step::Pivot(_) | Step::Compare(_)));
            if self.files.len() > 1 && !separates_files {
                cover.files.insert(table.into(), self.files.len());
            }
            if !self.has_title {
                continue;
            }
            let name = workbook.sheet_name(table);
            let compared = summary.steps_of(mapping, table).iter().rev().find_map(|step| step.changes.as_ref());
            let filtered = if steps.iter().any(|step| matches!(step, Step::Filter(_))) { "filtered, " } else { "" };
            let source = compared.map_or(format!("from {files}"), ToString::to_string);
            let lines = [
                (self.title.clone().unwrap_or_default(), Look::Title),
                (format!("{name}, {filtered}{source}"), Look::Soft),
                warning.clone().map_or((periods.clone(), Look::Soft), |warning| (warning, Look::Warning)),
            ];
            cover.above.insert(table.into(), lines.into());
        }
        if let Some(tie_out) = self.tie_out {
            cover.listings.push(tie_out.finish(&self.title.unwrap_or_default(), mapping, summary, scratch)?);
        }
        // Its first row has the headings.
        if self.rejects.count > 1 {
            cover.listings.push(self.rejects);
        }
        Ok(cover)
    }
}
