//! How a mapping gets rid of the lines that no record takes: titles, column headings, rules and remarks.
//!
//! A plain table just drops its first lines. A report names the lines that it ignores, so that any other is a reject.
//! Only where they are too many to name does it leave out all that is unlike its records.

use fanfold_core::Line;
use fanfold_mapping::{Condition, Input, Match, OtherLines, Record, Role, Section};
use fanfold_protocol::Diagnostic;

use super::matcher::Matcher;
use super::matches;
use crate::conditions::{any_of, only};
use crate::guess::doubts::of_lines;
use crate::names::IGNORED;
use crate::search::outline::{LineClass, Outline};

/// Sorts of line that are named one by one.
const NAMED: usize = 16;

#[derive(Default)]
pub struct SetAside {
    pub record: Option<Record>,
    /// Some of the lines that nothing names, and so that no match may take.
    pub left_out: Vec<usize>,
    /// The places of the lines that records are tried on.
    pub section: std::ops::Range<usize>,
}

/// `taken` has the lines that the other records are for.
pub fn plan(
    outline: &Outline,
    taken: &[usize],
    matcher: &Matcher,
    input: &mut Input,
    doubts: &mut Vec<Diagnostic>,
) -> SetAside {
    let (printout, lines) = (outline.printout, &outline.printout.lines);
    let strays = strays(outline, taken);
    let mut others: Vec<usize> =
        (0..lines.len()).filter(|place| taken.binary_search(place).is_err() && !strays.contains(place)).collect();
    let first = lines[taken[0]].line();
    let is_above = |line: &&Line| line.index < first.index && std::ptr::from_ref(*line) < std::ptr::from_ref(first);
    let rules: Vec<&Line> = printout.rules.iter().copied().filter(|rule| !(input.borders && rule.is_blank())).collect();

    let remarks =
        others.iter().filter(|&&place| outline.classes[place] != LineClass::Furniture && !lines[place].says_page);
    let (figures, texts): (Vec<usize>, Vec<usize>) = remarks
        .filter(|&&place| lines[place].copies == 1 || lines[place].has_figures())
        .partition(|&&place| outline.classes[place] == LineClass::Total && place > taken[0]);
    for (what, places) in [("Not checked, since no sum of the rows equals it", figures), ("Left out", texts)] {
        if !places.is_empty() {
            doubts.push(of_lines(what, printout.pick(&places).iter().map(|line| line.line())));
        }
    }

    // Next month's file may lack a line between the names and the rows, or one with figures, and would then lose a row.
    let is_title = |&place: &usize| {
        if outline.headings.names.is_empty() {
            !outline.has_figures_in_columns(&lines[place])
        } else {
            place < outline.headings.places.end
        }
    };
    let is_plain = input.column_headings.is_none()
        && input.side_by_side.is_none()
        && input.section.is_none()
        && others.iter().all(is_title);
    let has_only_titles = is_plain
        && taken.len() == outline.rows.len()
        && others.iter().all(|place| *place < taken[0])
        && rules.iter().all(is_above)
        && lines[taken[0]].run == 0;
    if has_only_titles {
        let above =
            others.iter().map(|&place| lines[place].line()).chain(printout.rules.iter().copied().filter(is_above));
        let count = above.map(|line| line.index + 1).max().unwrap_or(0);
        input.header = outline.headings.main().is_some_and(|names| names.line().index + 1 == count);
        input.add_lines = i64::from(input.header) - count as i64;
        return SetAside::default();
    }

    let shapes = matcher.distinct(taken.iter().copied());
    let mut read = 0..lines.len();
    let mut names = name(&others, taken, &shapes, matcher, NAMED + 1);
    if names.len() > NAMED
        && input.section.is_none()
        && let Some((section, inside)) = section(taken, matcher)
    {
        input.section = Some(section);
        others.retain(|place| inside.contains(place));
        read = inside;
        names = name(&others, taken, &shapes, matcher, NAMED + 1);
    }
    let mut left_out = Vec::new();
    if names.len() > NAMED {
        (input.other_lines, left_out) = (OtherLines::LeaveOut, matcher.distinct(others.iter().copied()));
        names.clear();
    }
    // Next month a row may start with a title's words.
    let rows = printout.pick(&outline.rows);
    let guard = matches::lacks_digits_of(&rows, &printout.pick(&others)).filter(|_| !others.is_empty());
    if guard.is_none() {
        for name in &mut names {
            let test = matcher.test_all(name);
            let own: Vec<usize> = others.iter().copied().filter(|&place| test(place)).collect();
            drop(test);
            name.0.extend(matches::lacks_figures_of(&rows, &printout.pick(&own)));
        }
    }
    names.extend((!rules.is_empty()).then(|| only(matches::of_rules(&rules))));
    let mut record = (!names.is_empty()).then(|| ignoring(names));
    if let (Some(record), Some(guard)) = (&mut record, guard) {
        record.matching.0.push(guard);
    }
    SetAside { record, left_out, section: read }
}

/// Has the mapping ignore these lines too.
pub fn add_names(mapping: &mut fanfold_mapping::Mapping, mut names: Vec<Match>) {
    let place = mapping.records.iter().position(|record| record.name == IGNORED);
    match place.map(|place| mapping.records.remove(place).matching) {
        Some(Match(conditions)) if conditions.len() == 1 && !conditions[0].any.is_empty() => {
            names.extend(conditions[0].any.clone())
        }
        matching => names.extend(matching),
    }
    if !names.is_empty() {
        mapping.records.insert(place.unwrap_or(0), ignoring(names));
    }
}

fn ignoring(names: Vec<Match>) -> Record {
    Record { role: Role::Ignore, matching: any_of(names), ..Record::new(IGNORED, Vec::new()) }
}

/// The odd lines in an unbroken run of rows. They are damage, which the reader must reject.
pub fn strays(outline: &Outline, taken: &[usize]) -> Vec<usize> {
    let (printout, rows) = (outline.printout, &outline.rows);
    let between = (rows[0]..rows[rows.len() - 1])
        .filter(|place| taken.binary_search(place).is_err() && !outline.hinted.contains(place));
    let is_among_rows = |place: &usize| {
        outline.is_under_row(*place)
            && outline.is_over_row(*place)
            && outline.classes[*place] == LineClass::Other
            && printout.lines[*place].copies == 1
            && !printout.lines[*place].says_page
            && outline.headings.main().is_none_or(|names| names.common_words(&printout.lines[*place]) < 0.5)
    };
    let (strays, others): (Vec<usize>, Vec<usize>) = between.partition(is_among_rows);
    let is_like_row = |place: &usize| outline.has_figures_in_columns(&printout.lines[*place]);
    if others.is_empty() && strays.len() * 50 < rows.len() {
        strays
    } else {
        strays.into_iter().filter(is_like_row).take(100).collect()
    }
}

/// Matches that between them take the `lines`, and none of those `taken`. It stops at `most`.
pub fn name(lines: &[usize], taken: &[usize], shapes: &[usize], matcher: &Matcher, most: usize) -> Vec<Match> {
    let (mut left, mut names) = (lines.to_vec(), Vec::new());
    while let Some(&first) = left.first().filter(|_| names.len() < most) {
        let line = &matcher.printout.lines[first];
        let is_safe = |condition: &Condition| !taken.iter().copied().any(matcher.test(condition));
        let label = matches::label_of(line).map(|label| matches::unpinned(label, line));
        // Lines of figures that say different things may still have one shape.
        let alike: Vec<usize> = left
            .iter()
            .copied()
            .filter(|&other| matcher.printout.lines[other].likeness(line) > 0.9)
            .take(200)
            .collect();
        let varies = label.as_ref().is_none_or(|label| {
            line.has_figures() && alike.len() > 3 && !alike.iter().copied().all(matcher.test(label))
        });
        let by_shape = || {
            let known = matches::pinning_conditions(&matcher.printout.pick(&alike));
            let (matching, still) = matcher.separate(known, &alike, shapes, true);
            Some(matching).filter(|matching| {
                still.is_empty() && !matching.is_empty() && !taken.iter().copied().any(matcher.test_all(matching))
            })
        };
        let whole = Condition::text_at(line.start(), line.value(&(0..line.end().min(line.start() + 200))));
        let by_label = || label.clone().filter(is_safe).map(only);
        let found = if varies { by_shape().or_else(by_label) } else { by_label().or_else(by_shape) }
            .or(Some(whole).filter(is_safe).map(only));
        left.remove(0);
        if let Some(matching) = found {
            let test = matcher.test_all(&matching);
            left.retain(|&place| !test(place));
            drop(test);
            names.push(matching);
        }
    }
    names
}

/// Bounds around the lines that are taken, and the places between them.
fn section(taken: &[usize], matcher: &Matcher) -> Option<(Section, std::ops::Range<usize>)> {
    let (lines, first, last) = (&matcher.printout.lines, taken[0], taken[taken.len() - 1]);
    let label = |place: usize| {
        matches::label_of(&lines[place]).filter(|label| label.text.as_ref().is_some_and(|text| text.len() > 4))
    };
    let opens = |place: usize| {
        let label = label(place)?;
        let test = matcher.test(&label);
        let start = (0..=place).find(|&other| test(other)).filter(|start| start + 30 > place)?;
        let is_only_here = !(last + 1..lines.len()).any(&test);
        drop(test);
        is_only_here.then_some((start, only(label)))
    };
    let (start, from) =
        (first.saturating_sub(12)..first).rev().find_map(opens).filter(|_| first > 5).unwrap_or_default();
    let closes = |place: usize| {
        label(place).filter(|label| !(start..=last).any(matcher.test(label))).map(|label| (place, only(label)))
    };
    let (end, until) = (last + 1..lines.len())
        .take(30)
        .find_map(closes)
        .filter(|(end, _)| end + 5 < lines.len())
        .unwrap_or((lines.len(), Match::default()));
    (!from.is_empty() || !until.is_empty()).then_some((Section { from, until }, start..end))
}
