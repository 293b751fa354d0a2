//! The fields of the rows, and of the lines that their texts wrap onto.

use std::ops::Range;

use fanfold_mapping::{Fill, Joint};

use super::cut::{self, Cut};
use super::ragged;
use crate::guess::grid::{has_digit, is_number, overlap};
use crate::names::label_name;
use crate::search::columns;
use crate::search::columns::headings::ColumnHeadings;
use crate::search::outline::{Outline, Role};
use crate::search::printout::PrintedLine;
use crate::search::printout::word::Word;
use crate::search::shares::{share, share_of};
use crate::search::weights::Weights;
use crate::sorting::sort_by_key;

#[derive(Default)]
pub struct RowCuts<'a> {
    pub cuts: Vec<Cut<'a>>,
    /// Where each has its values, on a usual row.
    pub inks: Vec<Range<u32>>,
}

/// `hinted` has the positions that a person has called columns.
pub fn of_rows<'a>(outline: &Outline<'a, '_>, hinted: &[Range<u32>], is_print: bool, weights: &Weights) -> RowCuts<'a> {
    let (printout, headings) = (outline.printout, &outline.headings_of(outline.rows[0]));
    let rows = printout.pick(&outline.rows);
    let wraps = printout.pick(&outline.lines_with(|role| matches!(role, Role::Wrap { .. })).collect::<Vec<_>>());
    let mut inks = columns::exact(&rows, headings, is_print, weights);
    inks.dedup_by(|right, left| {
        let bridges =
            |line: &&&PrintedLine| line.words.iter().any(|word| word.start < left.end + 1 && word.end > right.start);
        let is_text =
            |ink: &Range<u32>| share_of(&rows, |row| row.cell(ink).is_some_and(|cell| cell.sort.is_number())) < 0.5;
        let is_wrapped = wraps.iter().any(|line| bridges(&line)) && right.start <= left.end + 2;
        let is_one_cell = printout.cell_ends.iter().find(|end| **end > left.start).is_some_and(|end| right.end <= *end);
        let joins = is_one_cell || (is_wrapped && is_text(left) && is_text(right));
        if joins {
            left.end = right.end;
        }
        joins
    });
    join_ordinals(&mut inks, &rows, headings);
    let empty = add_empty_columns(&mut inks, headings);
    for column in hinted {
        let rest = |ink: Range<u32>| [ink.start..ink.end.min(column.start), ink.start.max(column.end)..ink.end];
        inks = inks
            .into_iter()
            .flat_map(rest)
            .filter(|ink| rows.iter().any(|row| !row.value(ink).is_empty()))
            .chain([column.clone()])
            .collect();
        sort_by_key(&mut inks, |ink| ink.start);
    }
    let ragged =
        (hinted.is_empty() && !rows[0].is_typeset).then(|| ragged::cuts(&rows, &inks, headings, weights)).flatten();
    let (mut cuts, inks) = ragged.unwrap_or_else(|| {
        for word in wraps.iter().flat_map(|line| &line.words) {
            let own = inks.partition_point(|ink| ink.start <= word.start + 1).max(1) - 1;
            let next = inks.get(own + 1).map_or(u32::MAX, |next| next.start);
            let start = word.start.max(own.checked_sub(1).map_or(0, |last| inks[last].end));
            inks[own] = inks[own].start.min(start)..inks[own].end.max(word.end.min(next));
        }
        let ranges = cut::widened(&inks, &rows, headings.main(), rows[0].line().control()..u32::MAX);
        (ranges.into_iter().map(|range| Cut::of_span(range, &rows)).collect(), inks)
    });
    cuts.iter_mut().zip(headings.of_columns(&inks)).for_each(|(cut, name)| cut.name = name);
    name_by_labels(&mut cuts);
    // Such a heading may be for the rows' further lines.
    let later: Vec<usize> =
        outline.lines_with(|role| matches!(role, Role::Line | Role::Part { heading: None })).collect();
    let is_own = |(_, ink): &(Cut, Range<u32>)| {
        !empty.contains(ink) || later.iter().all(|&place| printout.lines[place].cell(ink).is_none())
    };
    let (cuts, inks) = cuts.into_iter().zip(inks).filter(is_own).unzip();
    RowCuts { cuts, inks }
}

/// `1.` before a text is a part of it, unless a heading stands over just one of the two.
fn join_ordinals(inks: &mut Vec<Range<u32>>, rows: &[&PrintedLine], headings: &ColumnHeadings) {
    let is_ordinal = |value: &str| value.strip_suffix('.').is_some_and(|digits| digits.parse::<u16>().is_ok());
    let mut names = headings.names.iter().flat_map(|line| &line.phrases);
    if let [numbers, text, ..] = &inks[..]
        && rows.iter().all(|row| is_ordinal(row.value(numbers)) && !is_number(row.value(text)))
        && headings.main().is_some()
        && names.all(|name| name.start > text.start)
    {
        inks[0].end = inks.remove(1).end;
    }
}

/// A typeset heading over nothing, where each column has its own, names one that next month may fill. Gives those.
fn add_empty_columns(inks: &mut Vec<Range<u32>>, headings: &ColumnHeadings) -> Vec<Range<u32>> {
    let Some(line) = headings.main().filter(|line| line.is_typeset) else { return Vec::new() };
    let cells = line.words.chunk_by(|one, next| one.end + 1 == next.start);
    let mut names: Vec<Range<u32>> = cells.map(|words| words[0].start..words[words.len() - 1].end).collect();
    let meet = |range: &Range<u32>, others: &[Range<u32>]| others.iter().any(|other| overlap(range, other) > 0);
    let are_all_named = inks.iter().all(|ink| meet(ink, &names));
    names.retain(|name| are_all_named && !meet(name, inks));
    inks.extend(names.clone());
    sort_by_key(inks, |ink| ink.start);
    names
}

/// A column that always has the same label is the name of the next.
fn name_by_labels(cuts: &mut [Cut]) {
    for nth in 1..cuts.len() {
        let label = cuts[nth - 1].values[0];
        if label.ends_with([':', '=']) && !has_digit(label) && !cuts[nth - 1].varies() && cuts[nth].values.len() > 1 {
            cuts[nth - 1].field.skip = true;
            cuts[nth].name = cuts[nth].name.take().or(label_name(label));
        }
    }
}

/// Has the first columns filled down, if they are printed only when they change.
/// `opens_run` tells whether a row comes after something else than a row.
pub fn fill_down(cuts: &mut [Cut], opens_run: impl Fn(usize) -> bool) {
    let rows = cuts.first().map_or(0, |cut| cut.values.len());
    let is_blank = |cut: &Cut, row: usize| cut.values[row].is_empty();
    let mut filled = 0;
    while filled + 1 < cuts.len()
        && let [done @ .., cut] = &cuts[..=filled]
    {
        let blanks = (0..rows).filter(|&row| is_blank(cut, row)).count();
        let printed: Vec<&str> = cut.values.iter().copied().filter(|value| !value.is_empty()).collect();
        let repeats =
            (1..rows).filter(|&row| !cut.values[row].is_empty() && cut.values[row] == cut.values[row - 1]).count();
        let is_blank_with_those_before =
            |row: usize| !is_blank(cut, row) || done.last().is_none_or(|last| is_blank(last, row));
        let is_like_last =
            done.last().is_some_and(|last| (0..rows).all(|row| is_blank(cut, row) == is_blank(last, row)));
        let is_amount = printed.iter().all(|value| is_number(value) && value.contains(['.', ','])) && !is_like_last;
        let is_mark = printed.iter().all(|value| !value.contains(char::is_alphanumeric));
        let is_only_with_last =
            done.last().is_some_and(|last| (0..rows).all(|row| is_blank(cut, row) || !is_blank(last, row)));
        // A lone blank here and there, or blanks like those of every other column, are rows that have no such value.
        let is_sparse = cuts.len() > 3 && cuts.iter().all(|cut| (0..rows).any(|row| is_blank(cut, row)));
        let has_groups = (!is_sparse && (1..rows).any(|row| is_blank(cut, row) && is_blank(cut, row - 1)))
            || (1..rows).all(|row| is_blank(cut, row) || opens_run(row))
            || blanks * 5 > rows * 2
            || !done.is_empty();
        // Of lists that stand side by side, the shorter ends in blanks, and never starts again within its group.
        let goes_on: Vec<usize> = (1..rows).filter(|&row| !is_blank(cut, row) && !opens_run(row)).collect();
        let is_list = goes_on.len() * 4 >= printed.len().max(12) && goes_on.iter().all(|&row| !is_blank(cut, row - 1));
        let is_filled = has_groups
            && !is_list
            && blanks * 12 >= rows
            && !is_amount
            && !is_mark
            && !cut.field.skip
            && (repeats * 4 <= blanks || is_like_last);
        if is_filled && !is_blank(cut, 0) && (0..rows).all(is_blank_with_those_before) {
            cuts[filled].field.fill = Some(Fill::Down);
        } else if is_filled && is_only_with_last && printed.len() > 1 {
            // Its name is put in when the fields have theirs.
            (cuts[filled].field.fill, cuts[filled].field.fill_stops_at) = (Some(Fill::Down), Some(String::new()));
            break;
        } else {
            break;
        }
        filled += 1;
    }
    // A journal prints an entry's sort and number beside its date, wherever their columns are.
    let [first, later @ ..] = cuts else { return };
    for cut in later.iter_mut().filter(|cut| filled > 0 && cut.field.fill.is_none() && !cut.field.skip) {
        let is_amount = cut.values.iter().any(|value| is_number(value) && value.contains(['.', ',']));
        if !is_amount && (0..rows).all(|row| is_blank(cut, row) == is_blank(first, row)) {
            cut.field.fill = Some(Fill::Down);
        }
    }
}

/// What wrapped lines have under one of the rows' fields.
pub struct Wrapped<'a> {
    pub field: usize,
    pub cut: Cut<'a>,
    /// Whether it goes on with that field's text, or is a remark of its own.
    pub joins: bool,
    /// Whether the row has a value there too.
    pub adds: bool,
}

pub fn of_wraps<'a>(
    outline: &Outline<'a, '_>,
    lines: &[usize],
    above: bool,
    row: &mut RowCuts<'a>,
) -> Vec<Wrapped<'a>> {
    let printout = outline.printout;
    let printed = printout.pick(lines);
    let (mut found, mut is_overrun) = (Vec::new(), false);
    for (field, ink) in row.inks.iter().enumerate() {
        let next = row.inks.get(field + 1).map_or(u32::MAX, |next| next.start);
        let reach =
            printed.iter().filter_map(|line| line.cell(&(ink.start..next))).map(|cell| cell.end.min(next)).max();
        let Some(reach) = reach else { continue };
        // A line above a row that has no text of its own may run on over the row's figures.
        let overruns = above
            && printed.iter().all(|line| line.start() < ink.end && !line.has_figures())
            && printed.iter().any(|line| line.start() < ink.end && line.end() > next);
        if overruns || is_overrun {
            let cut = Cut::of_span(
                ink.start..reach.max(printed.iter().map(|line| line.end()).max().unwrap_or(0)) + cut::ROOM,
                &printed,
            );
            if !is_overrun {
                found.push(Wrapped { field, cut, joins: true, adds: true });
            }
            is_overrun = true;
            continue;
        }
        let range = row.cuts[field]
            .field
            .range()
            .filter(|_| row.cuts[field].field.extract.is_none())
            .unwrap_or(ink.start..reach.max(ink.end));
        let mut cut = Cut::of_span(range.clone(), &printed);
        // Each text with the one that it would go on from.
        let pairs = lines.iter().filter_map(|&place| {
            let top = if above { place } else { place.checked_sub(1)? };
            let [first, second] = printout.lines.get(top..)?.first_chunk()?;
            Some((
                first.cell(&range).map(|cell| if first.has_leader { Word { end: ink.end, ..cell } } else { cell })?,
                *second.words_in(&range).first()?,
            ))
        });
        let pairs: Vec<_> = pairs.collect();
        // A text wraps at the same width whether or not its later lines are indented.
        let overflow = |hang: u32| {
            share_of(&pairs, |(first, second)| {
                first.end + 1 + second.range().len() as u32 + second.start.saturating_sub(first.start).min(hang)
                    > ink.end
            })
        };
        let had_no_room = if overflow(2) == 1.0 { 1.0 } else { overflow(0) };
        let is_flush = share_of(&pairs, |(first, second)| first.start == second.start);
        let is_usual = share(
            lines.iter().filter(|&&place| outline.is_row(place.wrapping_sub(1))).count().min(pairs.len()),
            outline.rows.len(),
        ) > 0.8;
        let is_mostly_alone = || pairs.len() * 2 < cut.values.iter().filter(|value| !value.is_empty()).count();
        let goes_on = if is_usual {
            had_no_room > 0.6 || lines.len() > outline.rows.len() * 3 / 2
        } else {
            had_no_room > 0.75 || is_flush > 0.5
        };
        let joins = above || is_mostly_alone() || goes_on;
        let are_cut_off = pairs.len() > 1
            && share_of(&pairs, |(first, second)| first.end + 1 >= ink.end && second.start <= ink.start + 1) > 0.85;
        let breaks_words = joins
            && are_cut_off
            && is_flush > 0.5
            && row.cuts[field].field.range().is_some()
            && share_of(&pairs, |(first, _)| first.end == ink.end) > 0.7;
        if breaks_words {
            for field in [&mut cut.field, &mut row.cuts[field].field] {
                field.set_range(ink.clone());
                field.join = Joint::MidWord;
            }
        }
        found.push(Wrapped { field, cut, joins, adds: !pairs.is_empty() });
    }
    found
}

/// Whether the lines have texts that run over from one of the rows' fields into the next.
pub fn cross_fields(outline: &Outline, lines: &[usize], row: &RowCuts) -> bool {
    let crosses = |phrase: &Word| row.inks.iter().skip(1).any(|ink| phrase.start < ink.start && ink.start < phrase.end);
    outline.printout.pick(lines).iter().flat_map(|line| &line.phrases).any(crosses)
}
