//! The fields of lines that have fixed words beside their values: headings, and the lines of a form.

use std::ops::Range;

use fanfold_mapping::{Condition, Place, Words};

use super::cut::{self, Cut};
use super::{phrases, years};
use crate::guess::grid::has_digit;
use crate::guess::words;
use crate::names::{label_name, name_after};
use crate::search::columns;
use crate::search::columns::headings::ColumnHeadings;
use crate::search::printout::word::Word;
use crate::search::printout::wording::label;
use crate::search::printout::{PrintedLine, spread};
use crate::search::shares::share_of;
use crate::search::weights::Weights;

/// With fewer lines than this, a gap is not weighed: it parts two values if it is wider than one blank.
const FEW_LINES: usize = 5;

#[derive(Default)]
pub struct Labelled<'a> {
    pub cuts: Vec<Cut<'a>>,
    /// For the labels that always stand in one place.
    pub conditions: Vec<Condition>,
    pub first_label: Option<String>,
    /// Whether the fields are found by their labels.
    pub floats: bool,
}

/// On a heading, a code and the name after it are two fields.
pub fn cut<'a>(
    lines: &[&PrintedLine<'a>],
    is_heading: bool,
    headings: &ColumnHeadings,
    weights: &Weights,
) -> Labelled<'a> {
    let labels = phrases::labels(lines);
    let text = |label: &Vec<Range<u32>>| lines[0].chars.text(label[0].clone());
    let is_fixed = |label: &Vec<Range<u32>>| {
        label.iter().all(|range| *range == label[0]) && !follows_date_in_words(lines[0], &label[0])
    };
    let mut labelled = Labelled {
        first_label: labels.iter().find_map(|label| label_name(text(label))),
        floats: !labels.iter().all(is_fixed),
        ..Labelled::default()
    };
    let mut last_name: Option<String> = None;
    let end = lines.iter().map(|line| line.end()).max().unwrap_or(0);
    for nth in 0..=labels.len() {
        let (before, after) = (nth.checked_sub(1).map(|nth| &labels[nth]), labels.get(nth));
        let between = |line: usize| {
            before.map_or(lines[line].line().control(), |label| label[line].end)
                ..after.map_or(end + 40, |label| label[line].start)
        };
        let mut cuts = if before.is_none_or(is_fixed) && after.is_none_or(is_fixed) {
            in_columns(lines, between(0), before.is_some(), is_heading, headings, weights)
        } else {
            let values = (0..lines.len()).map(|line| lines[line].value(&between(line))).collect();
            floating(before.map(text), after.map(text), values)
        };
        let label = before.and_then(|label| label_name(text(label)));
        for (place, cut) in cuts.iter_mut().enumerate() {
            let is_name = cut.values.iter().all(|value| value.is_empty() || value.contains(char::is_alphabetic));
            let follower = last_name.take().map(|name| if is_name { name_after(&name) } else { name });
            let own = label.clone().filter(|_| place == 0).or(cut.name.take());
            cut.is_labelled = place == 0 && label.is_some();
            last_name = own.clone();
            cut.name = own.or(follower);
        }
        if let Some(label) = before {
            if is_fixed(label) {
                labelled.conditions.push(Condition::text_at(label[0].start, text(label)));
            } else if cuts.is_empty() {
                // Something has to account for it.
                cuts = floating(Some(text(label)), None, Vec::new());
            }
        }
        labelled.cuts.extend(cuts);
    }
    labelled
}

/// Such a label stands elsewhere next month, since the months' names differ in length.
fn follows_date_in_words(line: &PrintedLine, label: &Range<u32>) -> bool {
    let before = line.words.iter().find(|word| word.end + 1 == label.start).map_or("", |word| line.text(word));
    before.contains(' ') && years::is_date(before)
}

/// The fields between two labels that stay put. They take all the room, so that nothing is cut short.
fn in_columns<'a>(
    lines: &[&PrintedLine<'a>],
    within: Range<u32>,
    is_labelled: bool,
    is_heading: bool,
    headings: &ColumnHeadings,
    weights: &Weights,
) -> Vec<Cut<'a>> {
    let clipped: Vec<PrintedLine> = lines.iter().filter_map(|line| line.clipped(&within)).collect();
    let clipped: Vec<&PrintedLine> = clipped.iter().collect();
    let some = spread(&clipped, columns::ENOUGH);
    let is_form_value = is_labelled && !is_heading && within.end > lines[0].end() && label(lines[0]).is_some();
    let mut found = columns::join_by(&clipped, &columns::pieces(&clipped), |gap| {
        let is_code = |(_, left, right): (_, &Word, &Word)| {
            left.sort.has_digits() && left.start == some[0].start().min(left.start) && !right.sort.has_digits()
        };
        let ends_code = (is_heading || !is_labelled)
            && gap.rows.iter().all(|row| row.words_in(&gap.left).len() == 1)
            && gap.neighbours().all(is_code);
        // An ornament or a remark that the heading is continued goes with the value before it.
        let is_trimming = |row: &&PrintedLine| {
            words::without_continued(&format!("- {}", row.value(&(gap.right.start..within.end))))
                .chars()
                .all(|c| !c.is_alphanumeric())
        };
        if gap.rows.iter().all(is_trimming) {
            return false;
        }
        // What follows a lone label is its value, however that is spaced.
        if is_form_value && !gap.neighbours().all(|(_, left, _)| left.sort.is_number()) {
            return false;
        }
        let (is_wide, has_few_rows) = (gap.right.start > gap.left.end + 1, gap.rows.len() < FEW_LINES);
        let is_plain_text =
            share_of(gap.neighbours(), |(_, left, right)| left.sort.is_number() && right.sort.is_number()) < 0.5;
        let is_open = is_wide || !(has_few_rows || (is_labelled && is_plain_text));
        let is_likely = || weights.gap.odds(&gap.features(&ColumnHeadings::default(), &[])) > 0.0;
        ends_code || (is_wide && has_few_rows) || (is_open && is_likely())
    });
    found.truncate(100);
    let mut ranges = cut::widened(&found, &clipped, None, within.clone());
    if let [first, ..] = &mut ranges[..] {
        first.start = within.start;
    }
    if let [.., last] = &mut ranges[..] {
        last.end = within.end;
    }
    let names = headings.over(&found);
    // A heading's first word stands under the first column's name by chance.
    let is_in_columns = !is_heading || names.iter().flatten().count() > 1;
    let names = names.into_iter().map(|name| name.filter(|_| is_in_columns));
    let cut = |(range, name): (Range<u32>, Option<String>)| Cut { name, ..Cut::of_span(range, lines) };
    ranges.into_iter().zip(names).map(cut).collect()
}

/// The fields after a label that moves, or before one. A code and the name after it are two.
fn floating<'a>(after: Option<&str>, before: Option<&str>, values: Vec<&'a str>) -> Vec<Cut<'a>> {
    let squeezed = |label: &str| label.split_whitespace().collect::<Vec<_>>().join(" ");
    let place = |words| Place::Label { after: after.map(squeezed), before: before.map(squeezed), words };
    if values.iter().all(|value| value.is_empty()) {
        let mut cut = Cut::new(place(None), values);
        cut.field.skip = true;
        return Vec::from_iter(cut.values.is_empty().then_some(cut));
    }
    let halves =
        values.iter().map(|value| value.split_once(' ').filter(|(code, rest)| has_digit(code) && !has_digit(rest)));
    match halves.collect::<Option<Vec<_>>>() {
        Some(halves) => vec![
            Cut::new(place(Some(Words { first: 1, last: None })), halves.iter().map(|half| half.0).collect()),
            Cut::new(
                place(Some(Words { first: 2, last: Some(-1) })),
                halves.iter().map(|half| half.1.trim()).collect(),
            ),
        ],
        None => vec![Cut::new(place(None), values)],
    }
}
