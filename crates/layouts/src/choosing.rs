//! Lets the data decide among drafts, where it clearly can.

use fanfold_core::Program;
use fanfold_discover::Sample;
use fanfold_protocol::Diagnostic;

use crate::draft::Draft;
use crate::misfits::{misfit, share_garbled};
use crate::settling::settle;
use crate::tried_sample::{MOST_REJECTED, TriedSample};
use crate::wording::listed;

/// A file may have bad lines, so a draft is out only if it rejects this much more than the best.
const MARGIN: f64 = 0.15;
/// The same for the share of records with garbled text.
const GARBLED_MARGIN: f64 = 0.5;

/// Notes that are worded before the rest are counted.
const NOTES: usize = 40;

pub fn choose(mut drafts: Vec<Draft>, data: Option<&Sample>) -> Result<Vec<Draft>, Diagnostic> {
    for later in (1..drafts.len()).rev() {
        if drafts[..later].iter().any(|earlier| earlier.mapping == drafts[later].mapping) {
            drafts.remove(later);
        }
    }
    let usual = drafts.iter().filter(|draft| !draft.is_fallback).count();
    if let Some(sample) = data {
        drafts = best_on(sample, drafts)?;
    }
    if drafts.iter().any(|draft| !draft.is_fallback) {
        drafts.retain(|draft| !draft.is_fallback);
    } else {
        drafts.truncate(1);
    }
    if let [only] = drafts.as_mut_slice() {
        let label = std::mem::take(&mut only.label);
        if !label.is_empty() && (usual > 1 || only.is_fallback) {
            only.notes.push(format!("The layout can be read in more than one way. The data fits this one: {label}."));
        }
    }
    let mut drafts: Vec<Draft> = drafts.into_iter().flat_map(with_others).collect();
    for draft in &mut drafts {
        Program::new(&draft.mapping)?;
        if data.is_none() && !draft.loosely_typed.is_empty() {
            let fields = listed(draft.loosely_typed.iter().map(|(_, name)| name));
            draft.notes.push(format!(
                "Typed by the layout alone: {fields}. Make a field text if it is a code with leading zeros."
            ));
        }
        if draft.notes.len() > NOTES + 1 {
            // The first are the reader's, and the last are about the data.
            let left_out = draft.notes.drain(NOTES / 2..draft.notes.len() - NOTES / 2).count();
            draft.notes.push(format!("There are {left_out} more notes like these."));
        }
        draft.mapping.notes = draft.notes.join("\n");
    }
    Ok(drafts)
}

/// The draft's others and then itself, each with its answer in its label.
fn with_others(mut draft: Draft) -> Vec<Draft> {
    let (mut all, label) = (std::mem::take(&mut draft.others), draft.label.clone());
    all.push(draft);
    for each in &mut all {
        each.label =
            Vec::from_iter([label.as_str(), &each.answer].into_iter().filter(|part| !part.is_empty())).join("; ");
    }
    all.dedup_by(|later, earlier| later.mapping == earlier.mapping);
    all
}

/// A draft, and how it does on the sample.
struct Fit {
    draft: Draft,
    share_rejected: f64,
    share_garbled: f64,
    /// Whether the longest lines end just where the layout does.
    fills_lines: bool,
}

fn best_on(sample: &Sample, drafts: Vec<Draft>) -> Result<Vec<Draft>, Diagnostic> {
    let (mut fits, mut first_misfit) = (Vec::new(), None);
    for mut draft in drafts {
        let fills_lines = settle(&mut draft, sample)?;
        for other in &mut draft.others {
            settle(other, sample)?;
        }
        let tried = TriedSample::new(&draft.mapping, sample)?;
        if let Some(found) = misfit(&draft, &tried) {
            first_misfit.get_or_insert(found);
            continue;
        }
        let share_rejected = tried.trial.share_rejected();
        if share_rejected > MOST_REJECTED
            && let Some(reject) = &tried.trial.first_reject
        {
            let field = reject.why.place.field.as_ref().map(|field| format!(", field “{field}”")).unwrap_or_default();
            draft.notes.push(format!(
                "Most of the data does not fit this layout. Line {}{field}: {}",
                reject.line(),
                reject.why.reason(Diagnostic::IN_KEYS)
            ));
        }
        let share_garbled = share_garbled(&draft.mapping, &tried);
        fits.push(Fit { draft, share_rejected, share_garbled, fills_lines });
    }
    let least_rejected = fits.iter().map(|fit| fit.share_rejected).fold(1.0, f64::min);
    // Where nothing fits, the data is no guide.
    if least_rejected <= MOST_REJECTED {
        fits.retain(|fit| fit.share_rejected <= least_rejected + MARGIN);
        let least_garbled = fits.iter().map(|fit| fit.share_garbled).fold(1.0, f64::min);
        fits.retain(|fit| fit.share_garbled <= least_garbled + GARBLED_MARGIN);
        if fits.iter().any(|fit| fit.fills_lines && !fit.draft.is_fallback) {
            fits.retain(|fit| fit.fills_lines);
        }
    } else if let Some(misfit) = first_misfit {
        return Err(misfit);
    }
    Ok(fits.into_iter().map(|fit| fit.draft).collect())
}
