//! Where the fields are.

mod joining;
mod touching;

use std::ops::Range;

use fanfold_core::Line;
use fanfold_mapping::limits;

pub use joining::are_signs;

use super::grid::{BARS, Class, Row, overlap, runs};

/// Lines at the end of a file that may be a trailer, not rows.
const TRAILER: usize = 3;

#[derive(Clone, Debug)]
pub struct Column {
    /// The positions that hold text in some line.
    pub ink: Range<u32>,
    /// Those and the blanks that a wider value would fill.
    pub range: Range<u32>,
    pub label: Option<String>,
    /// A ruled line between columns, not a field.
    pub is_rule: bool,
}

impl Column {
    fn new(ink: Range<u32>) -> Self {
        Self { range: ink.clone(), ink, label: None, is_rule: false }
    }
}

/// The columns, and the lines that they were found in: all but a trailer of another shape.
pub fn find<'a>(
    lines: &[&'a Line],
    names: Option<&Row<'a>>,
    underline: Option<&Row<'a>>,
) -> (Vec<Column>, Vec<&'a Line>) {
    let mut rows: Vec<Row> = lines.iter().map(|line| Row::new(line)).collect();
    drop_trailer(&mut rows);
    let width = rows.iter().chain(names).chain(underline).map(Row::width).max().unwrap_or(0);
    let bars = bars(&rows);
    let (mut names, mut underline) = (names.cloned(), underline.cloned());
    for row in rows.iter_mut().chain(&mut names).chain(&mut underline) {
        bars.iter().for_each(|&bar| row.erase(bar));
    }

    let inked = inked_positions(&rows, width);
    // A trailing sign hangs past its column's dashes.
    let is_sign_at = |position: u32| {
        rows.iter().any(|row| row.inked(position)) && rows.iter().all(|row| " -".contains(row.at(position)))
    };
    let dashes: Vec<Range<u32>> =
        underline.iter().flat_map(Row::tokens).map(|run| run.start..run.end + u32::from(is_sign_at(run.end))).collect();
    let keeps_to_dashes = dashes.len() > 1
        && runs(width, |position| inked[position as usize])
            .all(|run| dashes.iter().map(|dash| overlap(dash, &run)).sum::<u32>() == run.len() as u32);
    let pieces = if keeps_to_dashes { dashes } else { pieces(&rows, &inked, names.as_ref(), false) };

    let mut columns: Vec<Column> = pieces.into_iter().map(Column::new).collect();
    if let Some(names) = &names {
        label(&mut columns, names);
    }
    columns.extend(bars.into_iter().map(|bar| Column { is_rule: true, ..Column::new(bar..bar + 1) }));
    columns.sort_by_key(|column| column.ink.start);
    share_blanks(&mut columns, &rows, names.as_ref(), keeps_to_dashes);
    (columns, rows.iter().map(|row| row.line).collect())
}

/// The columns of lines that have fixed words at `labels`; each of those is a column of its own.
/// In `print`, fields of text stand at least two blanks apart.
pub fn beside_labels(lines: &[&Line], labels: &[Range<u32>], names: Option<&Row>, print: bool) -> Vec<Column> {
    let mut rows: Vec<Row> = lines.iter().map(|line| Row::new(line)).collect();
    let bars = bars(&rows).into_iter().filter(|bar| labels.iter().all(|label| !label.contains(bar)));
    let labels = &[labels, &bars.map(|bar| bar..bar + 1).collect::<Vec<_>>()].concat();
    for row in &mut rows {
        labels.iter().cloned().flatten().for_each(|position| row.erase(position));
    }
    let width = rows.iter().map(Row::width).max().unwrap_or(0);
    let inked = inked_positions(&rows, width);
    let mut columns = Vec::new();
    // Nothing is joined across a label.
    for span in runs(width, |position| labels.iter().all(|label| !label.contains(&position))) {
        let within: Vec<bool> =
            (0..width).map(|position| inked[position as usize] && span.contains(&position)).collect();
        let pieces = pieces(&rows, &within, names, print);
        let pieces = if print { joining::join_printed(pieces, &rows, names) } else { pieces };
        columns.extend(pieces.into_iter().map(Column::new));
    }
    columns.extend(labels.iter().map(|label| Column { is_rule: true, ..Column::new(label.clone()) }));
    columns.sort_by_key(|column| column.ink.start);
    share_blanks(&mut columns, &rows, names, false);
    columns
}

/// The positions where every row has an upright rule.
fn bars(rows: &[Row]) -> Vec<u32> {
    let width = rows.first().map_or(0, Row::width);
    (0..width).filter(|&position| rows.iter().all(|row| BARS.contains(&row.at(position)))).collect()
}

fn pieces(rows: &[Row], inked: &[bool], names: Option<&Row>, print: bool) -> Vec<Range<u32>> {
    let runs = runs(inked.len() as u32, |position| inked[position as usize]).take(2 * limits::FIELDS);
    joining::join(runs.flat_map(|run| touching::split(rows, run, names, print)).collect(), rows, names)
}

fn inked_positions(rows: &[Row], width: u32) -> Vec<bool> {
    let mut inked = vec![false; width as usize];
    for row in rows {
        (0..row.width().min(width)).for_each(|position| inked[position as usize] |= row.inked(position));
    }
    inked
}

/// A last line such as `(210 rows affected)` would close the gaps that every other line keeps.
fn drop_trailer(rows: &mut Vec<Row>) {
    let body = rows.len().saturating_sub(TRAILER).max(rows.len().min(4));
    let width = rows[..body].iter().map(Row::width).max().unwrap_or(0);
    let inked = inked_positions(&rows[..body], width);
    let pieces: Vec<Range<u32>> = runs(width, |position| inked[position as usize]).collect();
    let always_filled: Vec<&Range<u32>> =
        pieces.iter().filter(|piece| rows[..body].iter().all(|row| row.extent((*piece).clone()).is_some())).collect();
    let is_trailer = |row: &Row| {
        let bridged =
            pieces.windows(2).filter(|pair| (pair[0].end..pair[1].start).any(|position| row.inked(position))).count();
        let missing = always_filled.iter().filter(|piece| row.extent((**piece).clone()).is_none()).count();
        super::heading::is_rule(row.line) || (bridged > 0 && missing * 2 >= always_filled.len() && missing > 0)
    };
    let tail: Vec<Row> = rows.drain(body..).collect();
    rows.extend(tail.into_iter().filter(|row| !is_trailer(row)));
}

/// Gives each word of the names to the column under it. A name over nothing is a column with no values.
pub fn label(columns: &mut Vec<Column>, names: &Row) {
    let mut labels: Vec<Option<Range<u32>>> = vec![None; columns.len()];
    let mut tokens = names.tokens().peekable();
    for phrase in names.phrases() {
        let words: Vec<Range<u32>> = std::iter::from_fn(|| tokens.next_if(|word| word.start < phrase.end)).collect();
        let under = |word: &Range<u32>| {
            (0..columns.len())
                .filter(|&n| overlap(word, &columns[n].ink) > 0)
                .max_by_key(|&n| (overlap(word, &columns[n].ink), usize::MAX - n))
        };
        let distance = |n: usize| {
            columns[n].ink.start.saturating_sub(phrase.end) + phrase.start.saturating_sub(columns[n].ink.end)
        };
        let is_bare = |n: &usize| names.extent(columns[*n].ink.clone()).is_none() && labels[*n].is_none();
        let beside = (0..columns.len()).filter(is_bare).filter(|&n| distance(n) <= 12).min_by_key(|&n| distance(n));
        let mut owner = words.iter().find_map(under).or(beside);
        let mut found = Vec::new();
        for word in words {
            owner = under(&word).or(owner);
            found.push((owner, word));
        }
        if owner.is_none() {
            columns.push(Column::new(phrase.clone()));
            labels.push(Some(phrase));
        }
        for (owner, word) in found {
            if let Some(owner) = owner {
                labels[owner] = Some(labels[owner].as_ref().map_or(word.start, |label| label.start)..word.end);
            }
        }
    }
    for (column, label) in columns.iter_mut().zip(labels) {
        column.label = label.map(|label| names.text(label).split_whitespace().collect::<Vec<_>>().join(" "));
    }
}

/// The sides towards which a wider value would grow.
#[derive(Clone, Copy, Default)]
struct Growth {
    left: bool,
    right: bool,
    is_number: bool,
}

fn growth(column: &Column, rows: &[Row], names: Option<&Row>) -> Growth {
    let inks: Vec<(&Row, Range<u32>)> =
        rows.iter().filter_map(|row| Some((row, row.extent(column.ink.clone())?))).collect();
    let Some((_, first)) = inks.first().filter(|_| !column.is_rule) else {
        return Growth { right: !column.is_rule, ..Growth::default() };
    };
    let is_number = inks.iter().filter(|(row, ink)| row.is_number(ink.clone())).count() * 2 > inks.len();
    let digits_end = |(row, ink): &(&Row, Range<u32>)| {
        ink.clone().rfind(|&position| !is_number || row.class(position) == Class::Digit)
    };
    let same_start = inks.iter().all(|(_, ink)| ink.start == first.start);
    let same_end = inks.iter().all(|each| digits_end(each) == digits_end(&inks[0]));
    let has_digits = inks.iter().all(|(row, ink)| row.has_digit(ink.clone()));
    let name_sits_left = names.is_some_and(|names| {
        names.inked(first.start) && (first.start == 0 || !names.inked(first.start - 1)) && names.inked(first.end)
    });
    let (left, right) = match (same_start, same_end) {
        (true, true) if is_number => (!name_sits_left, name_sits_left),
        // Dates and codes are as wide as they will ever be.
        (true, true) => (false, !has_digits || inks.len() < 20),
        (true, false) => (false, true),
        (false, true) => (true, false),
        (false, false) => (is_number, true),
    };
    Growth { left, right, is_number }
}

/// Lets each field own the blanks that a wider value would fill.
///
/// Where a wrong guess could put a number's digit or sign into its neighbour unseen, one blank
/// stays outside both, so that a value which reaches it is a reject.
fn share_blanks(columns: &mut [Column], rows: &[Row], names: Option<&Row>, underlined: bool) {
    let growths: Vec<Growth> = columns.iter().map(|column| growth(column, rows, names)).collect();
    for n in 1..columns.len() {
        let (before, after) = (growths[n - 1], growths[n]);
        let gap = columns[n].ink.start.saturating_sub(columns[n - 1].ink.end);
        let shared = gap.saturating_sub(1);
        let (to_before, to_after) = match (before.right, after.left) {
            _ if underlined && gap == 1 => (0, 0),
            (true, true) => (shared / 2, shared - shared / 2),
            (true, false) => (if before.is_number { shared } else { gap }, 0),
            (false, true) => (0, if before.is_number { shared } else { gap }),
            (false, false) => (0, 0),
        };
        columns[n - 1].range.end += to_before;
        columns[n].range.start -= to_after;
    }
    if let (Some(first), Some(Growth { left: true, .. })) = (columns.first_mut(), growths.first()) {
        first.range.start = rows.first().map_or(0, |row| row.line.control());
    }
    if let (Some(last), Some(Growth { right: true, .. })) = (columns.last_mut(), growths.last()) {
        let widest = rows.iter().map(Row::width).max().unwrap_or(0);
        let is_padded = rows.len() > 1 && rows.iter().all(|row| row.width() == widest);
        let room = if is_padded { 0 } else { (last.ink.len() as u32 / 2).max(8) };
        last.range.end = last.range.end.max(widest.max(last.ink.end + room).min(limits::POSITION));
    }
}
