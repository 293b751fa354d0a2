//! The guess for a file of several record types, which a code in each record tells apart.

use fanfold_core::Line;
use fanfold_mapping::{Input, Mapping, Record, unused_name};
use fanfold_protocol::{Code, Diagnostic, Meaning};

use super::grid::Row;
use super::outline::{Outline, Step};
use super::type_codes::TypeCodes;
use super::{Guess, proof, trailers};
use crate::kinds::fields::{self, Material};
use crate::sample::{Sample, Stretches};
use crate::trial::Trial;

/// Lines in which fields that touch are looked for.
const HEAD: usize = 1500;

pub fn guess(sample: &Sample, stretches: &Stretches, input: &Input) -> Option<Guess> {
    let is_evidence = |line: &&Line| line.flaw.is_none() && !line.is_blank();
    let written: Vec<&Line> = stretches.lines().filter(is_evidence).collect();
    let blanks = stretches.lines().filter(|line| line.is_blank()).count();
    let mut codes = TypeCodes::find(&written, input).filter(|_| blanks <= 1 && input.carriage_control.is_none())?;

    // Kinds are numbered as they first come.
    let (mut kinds, mut steps): (Vec<(usize, Vec<&Line>)>, Vec<Step>) = (Vec::new(), Vec::new());
    for (run, lines) in stretches.runs.iter().enumerate() {
        for line in lines.iter().filter(is_evidence) {
            let Some(layout) = codes.admit(line) else { continue };
            let kind = kinds.iter().position(|(other, _)| *other == layout).unwrap_or(kinds.len());
            if kind == kinds.len() {
                kinds.push((layout, Vec::new()));
            }
            kinds[kind].1.push(line);
            steps.push(Step { kind, run });
        }
    }

    let mut outline = Outline::new(steps, kinds.len());
    let (mut records, mut doubts, mut trailers) = (Vec::<(usize, Record)>::new(), Vec::new(), Vec::new());
    for (kind, (layout, lines)) in kinds.iter().enumerate() {
        let parent = outline.home(kind, |parent| !trailers.contains(&records[parent].1.name));
        let name = unused_name(&codes.type_name(*layout), |name| records.iter().any(|(_, other)| other.name == name));
        let is_once = parent.map_or(lines.len() == 1, |parent| !outline.tenancy(kind, parent).repeats);
        if is_once && (0..kind).any(|other| outline.parent(other) == parent && kinds[other].1.len() >= lines.len()) {
            trailers.push(name.clone());
        }
        outline.place(kind, parent);
        let mut record = Record { matching: codes.match_for(lines[0]), ..Record::new(name, Vec::new()) };
        let material =
            Material { lines, above: &[], meaning: Meaning::Detail, is_print: false, whole: stretches.whole };
        fields::cut(&mut record, &material, &mut doubts);
        records.push((kind, record));
    }
    for (kind, _) in records.iter().filter(|(_, record)| trailers.contains(&record.name)).cloned().collect::<Vec<_>>() {
        // The records that the first such trailer closes.
        let (trailer, parent) = (kinds[kind].1[0], outline.parent(kind));
        let opened = parent
            .and_then(|parent| kinds[parent].1.iter().map(|line| line.index).rfind(|index| *index < trailer.index));
        let is_covered = |line: &&Line| (opened.unwrap_or(0)..trailer.index).contains(&line.index);
        let rows = (0..kinds.len()).filter(|&other| other != kind && stretches.whole && Some(other) != parent);
        let covered =
            rows.map(|other| (&records[other].1, kinds[other].1.iter().copied().filter(is_covered).collect()));
        let totals = trailers::likely_totals(covered);
        trailers::cut_at(&totals, trailer, &mut records[kind].1);
    }
    let mut mapping = Mapping { input: input.clone(), records: outline.tree(&records, None), ..Mapping::default() };
    if !input.binary {
        proof::add_checks(&mut mapping, stretches, &trailers);
    }
    trailers
        .retain(|name| mapping.kind_named(name).and_then(|kind| mapping.record(kind)).is_some_and(Record::has_checks));
    // A record with no child would be missing from its children's table.
    if (0..kinds.len())
        .all(|kind| outline.parent(kind).is_none_or(|parent| outline.tenancy(kind, parent).is_in_every_group()))
    {
        proof::choose_table(&mut mapping, &trailers);
    }

    let trial = Trial::new(&mapping, sample).ok().filter(|trial| trial.is_sound(10))?;
    let touch = |line: &&Line| Row::new(line).tokens().any(|token| token.len() > 14);
    let caveat = if !input.binary && written.iter().take(HEAD).any(touch) {
        " Fields that touch may be left as one: check the boundaries."
    } else {
        ""
    };
    let found = Diagnostic::doubt(
        Code::UnsureLines,
        format!("Position {} tells {} types of record apart.{caveat}", codes.position(), kinds.len()),
    );
    Some(Guess { mapping, doubts: [vec![found], trial.doubts(), doubts].concat() })
}
