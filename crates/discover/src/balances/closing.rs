//! Finds each group's opening and closing balance, and has the mapping prove that its rows lead from one to the other.

use std::collections::BTreeMap;

use fanfold_mapping::expression::quoted_name;
use fanfold_mapping::{
    Condition, Field, FieldType, Mapping, Place, Placement, Record, Required, Role, Table, unused_name,
};
use fanfold_protocol::{Code, Hint, Meaning};

use crate::conditions::only;
use crate::guess::Guess;
use crate::head::Head;
use crate::sample::Sample;
use crate::search::draft::matches::label_of;
use crate::search::printout::word::Sort;
use crate::search::printout::{PrintedLine, Printout};
use crate::trial::Trial;
use crate::values::STUDIED;

/// Labels that are tried as either balance.
const LABELS: usize = 4;

/// Lines that no record uses, with one label and one amount each.
struct Balances<'a> {
    label: Condition,
    lines: Vec<&'a PrintedLine<'a>>,
}

pub fn prove(guess: &mut Guess, sample: &Sample, hints: &[Hint]) {
    let Some((proven, lines)) = proven(&guess.mapping, sample, hints) else { return };
    let is_settled = |line: &u64| lines.contains(line);
    guess.doubts.retain(|doubt| doubt.code != Code::UnsureLines || !doubt.place.line.as_ref().is_some_and(is_settled));
    guess.questions.retain(|question| question.lines.is_empty() || !question.lines.iter().all(is_settled));
    guess.mapping = proven;
}

/// With the numbers of the balances' lines.
fn proven(mapping: &Mapping, sample: &Sample, hints: &[Hint]) -> Option<(Mapping, Vec<u64>)> {
    let record_types = mapping.record_types();
    let mut with_tables =
        (0..record_types.len()).filter(|&record_type| record_types[record_type].record.table_name().is_some());
    let rows = with_tables.next().filter(|_| with_tables.next().is_none() && !mapping.is_flat())?;
    let is_amount = |field: &&Field| field.field_type == FieldType::Decimal && !field.skip && field.check.is_none();
    let amounts: Vec<&Field> = record_types[rows].record.fields.iter().rev().filter(is_amount).take(2).collect();
    let head = Head::new(mapping, sample).filter(|_| !amounts.is_empty())?;
    let printout = head.printout_with(|_| false);
    let is_unwanted =
        |line: &PrintedLine| hints.contains(&Hint::Line { line: line.line().number, meaning: Meaning::Ignore });
    let mut labelled = labelled(&printout);
    labelled.retain(|balances| !balances.lines.iter().any(|line| is_unwanted(line)));
    let first_row = *head.trial.rows.first()?;
    let (openings, closings): (Vec<_>, Vec<_>) =
        labelled.iter().partition(|balances| balances.lines[0].line().index < first_row);

    let pairs = openings
        .iter()
        .take(LABELS)
        .flat_map(|opening| closings.iter().take(LABELS).map(move |closing| (opening, closing)));
    let columns = [&amounts[..], &amounts[..1]];
    let mut candidates = pairs.flat_map(|(opening, closing)| columns.map(|columns| (*opening, *closing, columns)));
    candidates.find_map(|(opening, closing, columns)| {
        let checked = with_balances(mapping, rows, opening, closing, columns)?;
        let lines = Vec::from_iter(opening.lines.iter().chain(&closing.lines).map(|line| line.line().number));
        holds(&head.trial, &Trial::of_lines(&checked, sample, STUDIED).ok()?).then_some((checked, lines))
    })
}

/// Most balances agree, and nothing else has changed. One that differs is the report's fault.
fn holds(before: &Trial, after: &Trial) -> bool {
    let agreed = after.totals_agreed.saturating_sub(before.totals_agreed);
    let differing = after.differing.len().saturating_sub(before.differing.len()) as u64;
    agreed > differing && after.rows == before.rows && after.rejected == before.rejected + differing
}

fn labelled<'a>(printout: &'a Printout<'a>) -> Vec<Balances<'a>> {
    let mut by_label: BTreeMap<(Option<u32>, Option<String>), Balances> = BTreeMap::new();
    for line in &printout.lines {
        let ends_in_amount = line.words.last().is_some_and(|word| word.sort == Sort::Amount);
        if let Some(label) = label_of(line).filter(|_| ends_in_amount && line.numbers().count() == 1) {
            let balances =
                by_label.entry((label.start, label.text.clone())).or_insert(Balances { label, lines: Vec::new() });
            balances.lines.push(line);
        }
    }
    by_label.into_values().collect()
}

/// `columns` has the rows' amount, or their credit and their debit. A balance stands under one of them.
fn with_balances(
    mapping: &Mapping,
    rows: usize,
    opening: &Balances,
    closing: &Balances,
    columns: &[&Field],
) -> Option<Mapping> {
    let record = |name: &str, balances: &Balances| {
        let texts = balances.lines.iter().flat_map(|line| line.words.iter().rev().nth(1));
        let after_label = texts.map(|word| word.end).max()?;
        let field = |column: &&Field| {
            let range = column.range().filter(|range| range.end > after_label)?;
            let place = Place::span(range.start.max(after_label)..range.end);
            Some(Field {
                name: column.name.clone(),
                place,
                ..Field::reading(FieldType::Decimal, column.notation.clone())
            })
        };
        let fields = columns.iter().rev().map(field).collect::<Option<_>>()?;
        let name = unused_name(name, |name| mapping.record_type_named(name).is_some());
        Some(Record { table: Table::None, matching: only(balances.label.clone()), ..Record::new(name, fields) })
    };
    let (first, mut last) = (record("opening_balance", opening)?, record("closing_balance", closing)?);
    let row = &mapping.record(rows)?.name;
    let sums = |field: &Field| {
        [&first.name, row].map(|record_type| format!("sum({}.{})", quoted_name(record_type), quoted_name(&field.name)))
    };
    let mut check = sums(&last.fields[0]).join(" + ");
    if let Some(credit) = last.fields.get(1) {
        check += &format!(" - {} + coalesce({}.{}, 0)", sums(credit).join(" - "), last.name, quoted_name(&credit.name));
    }
    (last.fields[0].check, last.total, last.required) = (Some(check), true, Required::Never);

    let mut checked = mapping.clone();
    let unlabelled = [opening, closing].map(|balances| Condition { not: true, ..balances.label.clone() });
    checked.edit_records(|record| {
        let ignores_lines = record.role == Role::Ignore && !record.has_checks();
        record.matching.0.extend(unlabelled.iter().filter(|_| ignores_lines).cloned());
    });
    checked.insert_record_type(last, Placement::After(rows))?;
    checked.insert_record_type(first, Placement::Before(rows))?;
    Some(checked)
}
