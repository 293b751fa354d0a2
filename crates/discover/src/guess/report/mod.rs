//! Working out a print report.
//!
//! [`survey`] sorts the lines by shape into tables, page furniture and other clusters. [`meanings`] and
//! [`nesting`] say what each cluster is and where it stands, from the order in which the lines come.
//! [`matches`], [`records`] and [`furniture`] write that down as a mapping, which the report's own
//! totals and the real reader then test.

mod clusters;
mod column_headings;
mod doubts;
mod evidence;
mod furniture;
mod headings;
mod impostors;
mod kind;
mod matches;
mod meanings;
mod nesting;
mod pages;
mod places;
mod printed;
mod records;
mod rows;
mod splitting;
mod stand_ins;
mod survey;

use std::collections::BTreeSet;

use fanfold_core::Line;
use fanfold_mapping::{Field, FieldType, Input, Mapping, Match, Role, Table};
use fanfold_protocol::{Code, Diagnostic, Meaning};

use super::Guess;
use super::doubts::of_lines;
use super::proof;
use crate::kinds::corpus::Corpus;
use crate::sample::{Sample, Stretches};
use crate::trial::Trial;

use furniture::Furniture;
use kind::Kind;
use survey::Survey;

/// Lines at the head of the sample, and at its end, that decide whether it is a report at all.
const GLIMPSE: (usize, usize) = (800, 40);
/// No printer is wider.
const WIDEST: u32 = 600;

pub fn guess(sample: &Sample, stretches: &Stretches, input: &Input) -> Option<Guess> {
    let runs: Vec<&[Line]> = stretches.runs.iter().map(Vec::as_slice).collect();
    if input.binary || stretches.lines().any(|line| line.width() > WIDEST) {
        return None;
    }
    // A plain table must not pay for a study of all its lines.
    let (head, last) = (*runs.first()?, *runs.last()?);
    if runs.len() > 1 || head.len() > 2 * GLIMPSE.0 {
        study(&[&head[..head.len().min(GLIMPSE.0)], &last[last.len().saturating_sub(GLIMPSE.1)..]])?;
    }
    let (survey, mut kinds) = study(&runs)?;
    let nesting = nesting::find(&mut kinds, &survey);

    let matches = matches::of_kinds(&kinds, &survey, input);
    let row_match = matches[0].clone();
    let mut doubts = doubts::of_kinds(&kinds, &survey, &row_match, input);
    doubts.extend(doubts::of_remarks(&kinds, &survey, &nesting.order));
    let builder = records::Builder { survey: &survey, kinds: &kinds, nesting: &nesting, whole: stretches.whole };
    let (records, totals, stand_ins) = builder.build(matches, &mut doubts);
    let mut mapping = Mapping { input: input.clone(), records, ..Mapping::default() };
    let furniture = Furniture::new(&survey, &kinds);
    furniture.add_to(&mut mapping, &mut doubts);
    share_notation(&mut mapping);
    stand_ins.iter().for_each(|stand_in| stand_in.merge(&mut mapping));
    let unchecked = proof::add_checks(&mut mapping, stretches, &totals);
    let unproven = keep_unproven(&mut mapping);
    let lone =
        unchecked.into_iter().filter(|field| unproven.iter().all(|total| field.split('.').next() != Some(total)));
    let names = lone.chain(unproven.iter().cloned()).take(8).collect::<Vec<_>>().join(", ");
    if !names.is_empty() {
        doubts.insert(
            0,
            Diagnostic::doubt(
                Code::UnsureTotal,
                format!(
                    "No sum or count of the rows equals {names}. If one should, the report or this guess is wrong."
                ),
            ),
        );
    }
    if mapping.kinds().iter().all(|kind| !kind.record.has_checks()) {
        doubts.extend(doubts::of_rows(&survey));
        // With no totals, the way to check a row is to find it on paper.
        furniture.add_page_number(&mut mapping);
    }
    let page_sums: Vec<usize> =
        kinds.iter().filter(|kind| kind.meaning == Meaning::Ignore).flat_map(|kind| kind.lines.clone()).collect();
    if !page_sums.is_empty() {
        doubts.push(of_lines("Ignored as no group’s total", survey.lines_at(&page_sums)));
    }
    // A row with no child of its own would be missing from its children's table.
    let is_table = |kind: usize| kinds[kind].meaning == Meaning::Detail;
    let hides_rows = |kind: usize| {
        is_table(kind)
            && nesting.outline.parent(kind).is_some_and(is_table)
            && !nesting.tenancies[kind].is_in_every_group()
    };
    if !(0..kinds.len()).any(hides_rows) {
        proof::choose_table(&mut mapping, &totals);
    }
    stand_ins.iter().rev().for_each(|stand_in| stand_in.separate(&mut mapping));
    let corpus = Corpus::whole(&mapping, stretches);
    let lost = lost_rows(&mapping, &corpus, &survey, &row_match);
    if !lost.is_empty() {
        doubts.insert(0, of_lines("Read as another kind of line, though it seems to be a row", lost.iter().copied()));
    }
    drop_unused(&mut mapping, &corpus);
    if lost.len() * 10 > survey.table().lines.len() || mapping.validate().is_err() {
        return None;
    }

    let trial = Trial::new(&mapping, sample).ok().filter(|trial| trial.is_sound(10))?;
    Some(Guess { mapping, doubts: [trial.doubts(), doubts].concat() })
}

/// A total that nothing bears out may be something else, so it gets a table. Gives the names of such totals.
fn keep_unproven(mapping: &mut Mapping) -> Vec<String> {
    let mut unproven = Vec::new();
    mapping.edit_records(|record| {
        if record.is_unchecked_total() {
            record.table = Table::Own;
            unproven.push(record.name.clone());
        }
    });
    unproven
}

/// The rows that a match which is tried before theirs takes away.
fn lost_rows<'a>(mapping: &Mapping, corpus: &Corpus<'a>, survey: &Survey, row_match: &Match) -> Vec<&'a Line> {
    let is_other: Vec<bool> = mapping.kinds().iter().map(|kind| kind.record.matching != *row_match).collect();
    let rows: BTreeSet<_> = survey.lines_at(&survey.table().lines).into_iter().map(std::ptr::from_ref).collect();
    let taken = corpus.lines.iter().filter(|seen| seen.kind.is_some_and(|kind| is_other[kind]));
    taken.map(|seen| seen.row.line).filter(|line| rows.contains(&std::ptr::from_ref(*line))).collect()
}

/// Removes the records that take no line, so that no table is empty and no total is awaited in vain.
fn drop_unused(mapping: &mut Mapping, corpus: &Corpus) {
    let kinds = mapping.kinds();
    let taken: Vec<usize> = corpus.records().map(|(kind, _)| kind).collect();
    let is_used = places::membership(&taken, kinds.len());
    let unused: Vec<String> = kinds
        .iter()
        .filter(|kind| kind.record.role == Role::Data && !is_used[kind.subtree.clone()].contains(&true))
        .map(|kind| kind.record.name.clone())
        .collect();
    mapping.records.retain(|record| !unused.contains(&record.name));
    mapping.edit_records(|record| record.children.retain(|child| !unused.contains(&child.name)));
}

/// The lines and their kinds, if they show a report.
fn study<'a>(runs: &[&'a [Line]]) -> Option<(Survey<'a>, Vec<Kind<'a>>)> {
    let mut survey = Survey::new(runs)?;
    let kinds = meanings::find(&mut survey);
    evidence::shows_report(&survey, &kinds).then_some((survey, kinds))
}

/// A column of small amounts shows neither thousands nor a minus, but a later line may have them.
fn share_notation(mapping: &mut Mapping) {
    let kinds = mapping.kinds();
    let all = kinds.iter().flat_map(|kind| &kind.record.fields);
    let decimals: Vec<Field> = all.filter(|field| field.field_type == FieldType::Decimal).cloned().collect();
    mapping.edit_records(|record| {
        for field in record.fields.iter_mut().filter(|field| field.field_type == FieldType::Decimal) {
            let mark = field.notation.decimal_mark;
            let alike = || decimals.iter().filter(|other| other.notation.decimal_mark == mark);
            field.notation.grouping =
                field.notation.grouping.or_else(|| alike().find_map(|other| other.notation.grouping));
            field.notation.negative =
                field.notation.negative.take().or_else(|| alike().find_map(|other| other.notation.negative.clone()));
        }
    });
}
