//! Whether the reader would refuse a file under a mapping.

use fanfold_core::Cause;
use fanfold_mapping::Mapping;
use fanfold_protocol::{Code, Diagnostic, DiagnosticKind};

use crate::sample::Sample;
use crate::trial::Trial;

/// Lines that say enough of how well a mapping reads.
const TRIED: u64 = 2000;
/// One reject is allowed for each so many lines that are read, and one more once a few are.
const LINES_FOR_REJECT: u64 = 10;
const FEW_LINES: u64 = 5;

pub fn knows_its_files(mapping: &Mapping) -> bool {
    let names_columns = mapping.input.delimiter.is_some() && mapping.input.header;
    names_columns || !mapping.expect.headings.is_empty() || mapping.expect.width.is_some()
}

/// Why the reader would refuse the file, or too much of it.
pub fn refusal(mapping: &Mapping, sample: &Sample) -> Option<Diagnostic> {
    let tried = sample
        .under(&mapping.input.document())
        .and_then(|sample| Ok((Trial::of_lines(mapping, &sample, TRIED)?, sample)));
    let (trial, sample) = match tried {
        Ok(tried) => tried,
        Err(error) => return Some(error),
    };
    // A total that is missing or differs is the file's fault, which a fresh guess could hide.
    let (read, rejected) = (trial.read + trial.unproven, trial.rejected - trial.unproven);
    // A few bad lines are what the mapping is there to find.
    let allowed = read / LINES_FOR_REJECT + u64::from(read >= FEW_LINES);
    let is_unread = rejected > allowed || trial.suspects(&Cause::RowInHeading);
    // The head may end inside a record.
    let counts = |failure: &Diagnostic| sample.is_whole() || read == 0 || failure.code == Code::OtherFile;
    let no_rows = || Diagnostic::new(DiagnosticKind::Data, "no line is a row.").with_code(Code::NoRows);
    let rejects = trial.first_reject.filter(|_| is_unread).map(Diagnostic::from);
    let mut refusal =
        trial.failure.filter(counts).or(rejects).or((read == 0 && !knows_its_files(mapping)).then(no_rows))?;
    refusal.place.file = None;
    Some(refusal)
}
