//! Lets the data decide among drafts, where it clearly can.

use fanfold_core::Program;
use fanfold_discover::{Sample, Trial};
use fanfold_protocol::Diagnostic;

use crate::draft::Draft;
use crate::misfits::{misfit, share_garbled};
use crate::settling::settle;
use crate::tried_sample::TRIED_LINES;
use crate::wording::listed;

/// A file may have bad lines, so a draft is out only if it rejects this much more than the best.
const MARGIN: f64 = 0.15;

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

fn best_on(sample: &Sample, drafts: Vec<Draft>) -> Result<Vec<Draft>, Diagnostic> {
    let (mut tried, mut first_misfit) = (Vec::new(), None);
    for mut draft in drafts {
        let fills_lines = settle(&mut draft, sample)?;
        draft.others.iter_mut().try_for_each(|other| settle(other, sample).map(drop))?;
        let trial = Trial::of_lines(&draft.mapping, sample, TRIED_LINES)?;
        if let Some(found) = misfit(&draft, &trial, sample) {
            first_misfit.get_or_insert(found);
            continue;
        }
        if let Some(reject) = trial.first_reject.as_ref().filter(|_| trial.share_rejected() > 0.5) {
            let field = reject.why.place.field.as_ref().map(|field| format!(", field “{field}”")).unwrap_or_default();
            draft.notes.push(format!(
                "Most of the data does not fit this layout. Line {}{field}: {}",
                reject.line(),
                reject.why.reason(Diagnostic::IN_KEYS)
            ));
        }
        let garbled = share_garbled(&draft.mapping, &trial, sample);
        tried.push((draft, trial.share_rejected(), fills_lines, garbled));
    }
    let least = tried.iter().map(|(_, failure, ..)| *failure).fold(1.0, f64::min);
    if let Some(misfit) = first_misfit.filter(|_| least > 0.5) {
        return Err(misfit);
    }
    // Where nothing fits, the data is no guide.
    if least <= 0.5 {
        tried.retain(|(_, failure, ..)| *failure <= least + MARGIN);
        let least_garbled = tried.iter().map(|(.., garbled)| *garbled).fold(1.0, f64::min);
        tried.retain(|(.., garbled)| *garbled <= least_garbled + 0.5);
        if tried.iter().any(|(draft, _, fills_lines, _)| *fills_lines && !draft.is_fallback) {
            tried.retain(|(_, _, fills_lines, _)| *fills_lines);
        }
    }
    Ok(tried.into_iter().map(|(draft, ..)| draft).collect())
}
