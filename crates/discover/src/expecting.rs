//! What a mapping can expect of other files, from the one that it is made for.

use std::ops::Range;

use fanfold_core::{Cause, Glyph, Line, Standing, blank_borders};
use fanfold_mapping::{Expect, Field, FieldType, Mapping, Role, limits, loose_name};
use fanfold_protocol::{Code, Hint};

use crate::guess::Guess;
use crate::guess::grid::{LineChars, has_digit, overlap};
use crate::guess::words;
use crate::sample::Sample;
use crate::search::columns::headings::ColumnHeadings;
use crate::search::printout::{PrintedLine, Printout};
use crate::search::rows::template::Template;
use crate::search::weights::Weights;
use crate::trial::Trial;

/// Lines that are enough to see a file's headings and first rows, as a rule.
const HEAD: u64 = 3000;
/// Rows that show where the columns are.
const ROWS: usize = 60;

/// It is tried with the reader, so the sample itself is never refused for it. Where no headings are found, those that
/// the mapping expects stay for as long as the sample has them, whatever it makes of their lines.
pub fn expectation(mapping: &Mapping, sample: &Sample) -> Expect {
    let with = |expect: &Expect| Trial::of_lines(&Mapping { expect: expect.clone(), ..mapping.clone() }, sample, HEAD);
    // Names that stand over other fields would end the reading, unless some heading is expected.
    let mut nameless = Mapping { expect: Expect::default(), ..mapping.clone() };
    let mut trial = with(&Expect::default());
    if trial.as_ref().is_ok_and(|trial| trial.failure.as_ref().is_some_and(|failure| failure.code == Code::OtherFile)) {
        for record_type in 0..mapping.record_types().len() {
            let places = 0..mapping.record(record_type).map_or(0, |record| record.fields.len());
            places.for_each(|place| nameless.rename_field(record_type, place, &format!("f{record_type}x{place}")));
        }
        trial = Trial::of_lines(&nameless, sample, HEAD);
    }
    let Ok(trial) = trial else { return Expect::default() };
    let holds = |expect: &Expect| {
        with(expect).is_ok_and(|tried| tried.failure == trial.failure && !tried.suspects(&Cause::LacksValues))
    };
    let mut headings = headings(mapping, sample, &trial);
    let before = Expect { headings: mapping.expect.headings.clone(), ..Expect::default() };
    if headings.is_empty() && !before.is_empty() && mapping.input.delimiter.is_none() && holds(&before) {
        headings = before.headings;
    }
    let filled = if nameless.records == mapping.records { trial.expectation.filled.clone() } else { Vec::new() };
    let width = trial.expectation.width.filter(|_| headings.is_empty() && mapping.is_flat());
    let all = Expect { headings, width, filled };
    let fewer =
        [Expect { filled: Vec::new(), width: None, ..all.clone() }, Expect { headings: Vec::new(), ..all.clone() }];
    [all].into_iter().chain(fewer).find(holds).unwrap_or_default()
}

/// Gives a guess its expectation. What a person has said of a line, or is asked, outweighs the reader's suspicion.
pub fn complete(guess: &mut Guess, sample: &Sample, hints: &[Hint]) {
    let mapping = &mut guess.mapping;
    share_grouping(mapping);
    mapping.expect = expectation(mapping, sample);
    let Ok(trial) = Trial::new(mapping, sample) else { return };
    if trial.failure.as_ref().is_some_and(|failure| failure.code == Code::OtherFile) {
        mapping.expect.headings.clear();
    }
    let asked = guess.questions.iter().flat_map(|question| question.lines.iter().copied());
    let settled: Vec<u64> = hints.iter().filter_map(Hint::line).chain(asked).collect();
    for (number, cause) in &trial.suspects {
        match cause {
            Cause::LacksValues => mapping.expect.filled.clear(),
            Cause::TotalLine if settled.contains(number) => mapping.input.totals_are_rows = true,
            Cause::RowInHeading if settled.contains(number) => mapping.input = mapping.input.skipping_head(),
            _ => {}
        }
    }
}

/// Amounts that have yet to pass a thousand will be grouped as the others are.
fn share_grouping(mapping: &mut Mapping) {
    let is_amount = |field: &Field| field.field_type == FieldType::Decimal;
    let record_types = mapping.record_types();
    let mut amounts =
        record_types.iter().flat_map(|record_type| &record_type.record.fields).filter(|field| is_amount(field));
    let Some(grouped) = amounts.find(|field| field.notation.grouping.is_some_and(|mark| mark != ' ')) else { return };
    let (mark, grouping) = (grouped.notation.decimal_mark, grouped.notation.grouping);
    mapping.edit_records(|record| {
        let alike = record.fields.iter_mut().filter(|field| is_amount(field) && field.notation.decimal_mark == mark);
        alike.for_each(|field| field.notation.grouping = field.notation.grouping.or(grouping));
    });
}

/// The lines that name the columns of the first rows, unless the mapping reads them as data.
fn headings(mapping: &Mapping, sample: &Sample, trial: &Trial) -> Vec<String> {
    let (input, record_types) = (mapping.settled_input(), mapping.record_types());
    let rows = trial.taken.iter().filter(|taken| taken.nth == 1 && trial.is_row[taken.record_type]).take(ROWS);
    let Some((first, last)) = rows.clone().next().zip(rows.clone().last()) else { return Vec::new() };
    if input.delimiter.is_some() || input.binary || first.index == 0 {
        return Vec::new();
    }
    let mut runs = [sample.first_lines(&input, last.index as usize + 1)];
    if input.borders {
        blank_borders(&mut runs[0]);
    }
    let printout = Printout::new(&runs, false);
    let place = |index: u64| printout.lines.binary_search_by_key(&index, |line| line.line().index).ok();
    let places: Vec<usize> =
        rows.filter(|row| row.record_type == first.record_type).filter_map(|row| place(row.index)).collect();
    let Some(&top) = places.first() else { return Vec::new() };
    let found = ColumnHeadings::find(&printout, 0..top, &Template::new(&printout, &places, Weights::fitted()).ranges());

    let names: Vec<String> =
        record_types[first.record_type].record.fields.iter().map(|field| loose_name(&field.name)).collect();
    let gives_names = |line: &PrintedLine| {
        let words = line.words.iter().map(|word| loose_name(line.text(word))).filter(|word| !word.is_empty());
        words.filter(|word| names.iter().any(|name| name.contains(word))).count() > 1
    };
    let are_sure = found.are_clear() || found.is_underlined || found.main().is_some_and(gives_names);
    let header = runs[0].iter().find(|line| line.standing == Standing::Header && !line.is_blank());
    let mut lines: Vec<&Line> = found.names.iter().filter(|_| are_sure).map(|names| names.line()).collect();
    lines.extend(header.filter(|_| lines.is_empty()));
    let is_data = |line: &Line| {
        trial
            .taken
            .iter()
            .any(|taken| taken.index == line.index && record_types[taken.record_type].record.role != Role::Ignore)
    };
    let texts = lines
        .into_iter()
        .filter(|line| !is_data(line))
        .map(|line| lasting_text(line, &record_types[first.record_type].record.fields));
    texts.filter(|text| text.contains(char::is_alphabetic)).take(limits::HEADING_LINES).collect()
}

/// With no word that next month's file would have otherwise, unless a field would then keep a wrong name.
fn lasting_text(line: &Line, fields: &[Field]) -> String {
    let row = LineChars::new(line);
    let changes = |word: &str| has_digit(word) || word.split(['-', '/']).any(words::is_date);
    let names_field = |token: &Range<u32>| {
        let is_under = |field: &&Field| field.range().is_none_or(|range| overlap(&range, token) > 0);
        fields
            .iter()
            .filter(is_under)
            .any(|field| loose_name(&field.name).contains(&loose_name(row.text(token.clone()))))
    };
    let changing: Vec<_> =
        row.tokens().filter(|token| changes(row.text(token.clone())) && !names_field(token)).collect();
    let mut text = String::new();
    for Glyph { character, position, width } in line.glyphs(0) {
        if changing.iter().any(|token| token.contains(&position)) {
            text.extend(std::iter::repeat_n(Expect::ANY, width as usize));
        } else {
            text.push(if position < line.control() { ' ' } else { character });
        }
    }
    text.trim_end().into()
}
