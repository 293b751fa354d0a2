//! The guess for a file of several record types, which a code in each record tells apart.
//!
//! `codes` finds where the code stands, and `tree` nests the types by the order in which they come. `trailers` and
//! `proof` then find the totals. Any column of a table can look like a code, so the guess is dropped unless the real
//! reader reads nearly all the lines with it.

mod codes;
mod proof;
mod trailers;
mod tree;

use std::collections::BTreeSet;

use fanfold_core::Line;
use fanfold_mapping::{Field, Input, Mapping, Match, Record, unused_name};
use fanfold_protocol::{Code, Diagnostic};

use super::Guess;
use super::grid::LineChars;
use crate::sample::Sample;
use crate::search::columns;
use crate::search::columns::headings::ColumnHeadings;
use crate::search::fields::cut::{self, Cut};
use crate::search::printout::{PrintedLine, Printout};
use crate::search::weights::Weights;
use crate::stretches::Stretches;
use crate::trial::Trial;
use tree::{Step, Tree};

pub use codes::TypeCodes;

/// Lines in which fields that touch are looked for.
const HEAD: usize = 1500;

pub fn guess(sample: &Sample, stretches: &Stretches, input: &Input) -> Option<Guess> {
    let is_evidence = |line: &&Line| line.flaw.is_none() && !line.is_blank();
    let written: Vec<&Line> = stretches.lines().filter(is_evidence).collect();
    let blanks = stretches.lines().filter(|line| line.is_blank()).count();
    let is_small_word = |word: &str| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase());
    let has_sentence = |line: &&&Line| line.text().as_str().split(' ').filter(|word| is_small_word(word)).count() > 1;
    let has_label = |line: &&&Line| line.text().as_str().contains(": ");
    let is_prose = written.iter().take(HEAD).filter(|line| has_sentence(line) || has_label(line)).count() * 2
        > written.len().min(HEAD);
    let mut codes =
        TypeCodes::find(&written, input).filter(|_| blanks <= 1 && input.carriage_control.is_none() && !is_prose)?;

    // Record types are numbered as they first come.
    let (mut record_types, mut steps): (Vec<(usize, Vec<&Line>)>, Vec<Step>) = (Vec::new(), Vec::new());
    for (run, lines) in stretches.runs.iter().enumerate() {
        for line in lines.iter().filter(is_evidence) {
            let Some(layout) = codes.admit(line) else { continue };
            let record_type = record_types.iter().position(|(other, _)| *other == layout).unwrap_or(record_types.len());
            if record_type == record_types.len() {
                record_types.push((layout, Vec::new()));
            }
            record_types[record_type].1.push(line);
            steps.push(Step { record_type, run });
        }
    }

    let mut tree = Tree::new(steps, record_types.len());
    let (mut records, mut doubts, mut trailers) = (Vec::<(usize, Record)>::new(), Vec::new(), Vec::new());
    for (record_type, (layout, lines)) in record_types.iter().enumerate() {
        let parent = tree.home(record_type, |parent| !trailers.contains(&records[parent].1.name));
        let name = unused_name(&codes.type_name(*layout), |name| records.iter().any(|(_, other)| other.name == name));
        let is_once = parent.map_or(lines.len() == 1, |parent| !tree.under(record_type, parent).repeats);
        if is_once
            && (0..record_type).any(|other| tree.parent(other) == parent && record_types[other].1.len() >= lines.len())
        {
            trailers.push(name.clone());
        }
        tree.place(record_type, parent);
        let matching = codes.match_for(lines[0]);
        let fields = fields(lines, &matching, stretches.whole, &mut doubts);
        records.push((record_type, Record { matching, ..Record::new(name, fields) }));
    }
    for (record_type, _) in
        records.iter().filter(|(_, record)| trailers.contains(&record.name)).cloned().collect::<Vec<_>>()
    {
        // The records that the first such trailer closes.
        let (trailer, parent) = (record_types[record_type].1[0], tree.parent(record_type));
        let opened = parent.and_then(|parent| {
            record_types[parent].1.iter().map(|line| line.index).rfind(|index| *index < trailer.index)
        });
        let is_covered = |line: &&Line| (opened.unwrap_or(0)..trailer.index).contains(&line.index);
        let rows =
            (0..record_types.len()).filter(|&other| other != record_type && stretches.whole && Some(other) != parent);
        let covered =
            rows.map(|other| (&records[other].1, record_types[other].1.iter().copied().filter(is_covered).collect()));
        let totals = trailers::likely_totals(covered);
        trailers::cut_at(&totals, trailer, &mut records[record_type].1);
    }
    let mut mapping = Mapping { input: input.clone(), records: tree.records(&records, None), ..Mapping::default() };
    if !input.binary {
        proof::add_checks(&mut mapping, sample, stretches, &trailers);
    }
    trailers.retain(|name| {
        mapping
            .record_type_named(name)
            .and_then(|record_type| mapping.record(record_type))
            .is_some_and(Record::has_checks)
    });
    // A record with no child would be missing from its children's table.
    if (0..record_types.len()).all(|record_type| {
        tree.parent(record_type).is_none_or(|parent| tree.under(record_type, parent).is_in_every_group())
    }) {
        proof::choose_table(&mut mapping, &trailers);
    }

    let trial = Trial::new(&mapping, sample).ok().filter(|trial| trial.is_sound(10))?;
    let touch = |line: &&Line| LineChars::new(line).tokens().any(|token| token.len() > 14);
    let caveat = if !input.binary && written.iter().take(HEAD).any(touch) {
        " Fields that touch may be left as one: check the boundaries."
    } else {
        ""
    };
    let found = Diagnostic::doubt(
        Code::UnsureLines,
        format!("Position {} tells {} types of record apart.{caveat}", codes.position(), record_types.len()),
    );
    Some(Guess { mapping, doubts: [vec![found], trial.doubts(), doubts].concat(), questions: Vec::new() })
}

/// For the lines of one type, around the code that their match accounts for.
pub fn fields(lines: &[&Line], matching: &Match, whole: bool, doubts: &mut Vec<Diagnostic>) -> Vec<Field> {
    let printed: Vec<PrintedLine> = lines.iter().map(|line| PrintedLine::new(line, b'.')).collect();
    let end = lines.iter().map(|line| line.width()).max().unwrap_or(0);
    let code = matching.0.first().and_then(|test| Some((test.start? - 1, test.text.as_ref()?.chars().count() as u32)));
    let (start, length) = code.unwrap_or_default();
    let mut cuts = Vec::new();
    for side in [0..start, start + length..end] {
        let clipped: Vec<PrintedLine> = printed.iter().filter_map(|line| line.clipped(&side)).collect();
        let clipped: Vec<&PrintedLine> = clipped.iter().collect();
        let inks = columns::exact(&clipped, &ColumnHeadings::default(), false, Weights::fitted());
        let within = if side.end == end { side.start..u32::MAX } else { side };
        cuts.extend(cut::widened(&inks, &clipped, None, within).into_iter().map(|range| Cut::of_span(range, &clipped)));
    }
    cut::fields(&cuts, &mut BTreeSet::new(), &Printout { is_tried_whole: whole, ..Printout::default() }, doubts)
}
