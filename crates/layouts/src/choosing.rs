//! Lets the data decide among drafts, where it clearly can.

use fanfold_core::{Line, Program};
use fanfold_discover::{Sample, Trial};
use fanfold_mapping::{Field, FieldType, Input, Mapping};
use fanfold_protocol::Diagnostic;

use super::draft::{Draft, listed};
use super::settling::{TRIED_LINES, settle};

/// A file may have bad lines, so a draft is out only if it rejects this much more than the best.
const MARGIN: f64 = 0.15;

const GLANCED_LINES: usize = 200;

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
    let (mut tried, mut misfit) = (Vec::new(), None);
    for mut draft in drafts {
        let fills_lines = settle(&mut draft, sample)?;
        draft.others.iter_mut().try_for_each(|other| settle(other, sample).map(drop))?;
        if let Some(period) = draft
            .other_period
            .filter(|period| !may_take_turns(&draft, *period) && would_read_anything(&draft.mapping, sample))
        {
            misfit = misfit.or(Some((period, draft.length)));
            continue;
        }
        let trial = Trial::of_lines(&draft.mapping, sample, TRIED_LINES)?;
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
    if let Some((period, length)) = misfit.filter(|_| least > 0.5) {
        return Err(Diagnostic::mapping(format!(
            "the layout’s record has {length} positions, but the data repeats itself every {period}. Check that they belong together, and that the layout is whole."
        )));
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

/// Whether the records pass even when all are out of step, so that it says nothing that they pass as they are.
fn would_read_anything(mapping: &Mapping, sample: &Sample) -> bool {
    let shifted = Mapping { input: Input { add_characters: -1, ..mapping.input.clone() }, ..mapping.clone() };
    Trial::of_lines(&shifted, sample, TRIED_LINES).is_ok_and(|trial| trial.share_rejected() <= 0.5)
}

/// Record types that come in turn repeat only as a group.
fn may_take_turns(draft: &Draft, period: u32) -> bool {
    (draft.mapping.records.len() > 1 || !draft.others.is_empty()) && period.is_multiple_of(draft.length)
}

/// The share of binary records with control characters in a text, as the wrong encoding gives.
fn share_garbled(mapping: &Mapping, trial: &Trial, sample: &Sample) -> f64 {
    let (input, kinds) = (mapping.settled_input(), mapping.kinds());
    let stretches = if input.binary { sample.lines(&input) } else { Default::default() };
    let is_garbled = |kind: usize, line: &Line| {
        let texts = kinds[kind]
            .record
            .fields
            .iter()
            .filter(|field| field.field_type == FieldType::Text && !field.skip && !field.is_binary());
        texts.filter_map(Field::range).any(|range| line.trimmed(range).contains(|c: char| c.is_control() && c != '\0'))
    };
    let lines = Vec::from_iter(trial.taken_among(stretches.head()).take(GLANCED_LINES));
    lines.iter().filter(|(taken, line)| is_garbled(taken.kind, line)).count() as f64 / lines.len().max(1) as f64
}
