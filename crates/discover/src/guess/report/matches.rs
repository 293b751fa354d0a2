//! A match for each kind, which holds for all its lines and for no other kind's.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use fanfold_core::Line;
use fanfold_mapping::{Condition, Input, Match, limits};
use fanfold_protocol::Meaning;

use super::clusters::by_shape;
use super::kind::Kind;
use super::printed::{Printed, RULE_MARKS};
use super::survey::Survey;
use crate::guess::cells::{Cell, Sort};
use crate::guess::grid::overlap;
use crate::guess::words;
use crate::kinds::conditions::{any_of, blank_from, mask_of, negated, only, separate, test};

/// Lines of a kind that stand for it when another kind's match is chosen, besides one of each shape.
const EXAMPLES: usize = 150;
const CONDITIONS: usize = 6;

pub fn of_kinds(kinds: &[Kind], survey: &Survey, input: &Input) -> Vec<Match> {
    let lines = &survey.lines;
    let printed: Vec<Vec<&Printed>> =
        kinds.iter().map(|kind| kind.lines.iter().map(|&place| &lines[place]).collect()).collect();
    let shapes: Vec<Vec<&Printed>> = kinds.iter().map(|kind| one_of_each_shape(lines, &kind.lines)).collect();
    let examples: Vec<Vec<&Line>> = kinds.iter().map(|kind| examples(lines, &kind.lines)).collect();
    let leftovers = self::examples(lines, &survey.leftovers);
    let marks: Vec<Vec<Condition>> = kinds.iter().zip(&printed).map(|(kind, lines)| marks(kind, lines)).collect();

    let mut found: Vec<(Match, Vec<&Line>)> = Vec::new();
    for number in 0..kinds.len() {
        let others = || (0..kinds.len()).filter(move |&other| other != number);
        let wanted: Vec<&Line> = printed[number].iter().map(|line| line.line()).collect();
        let mut matching = Match(marks[number].clone());
        if kinds[number].meaning == Meaning::Detail {
            // So that stray text is a reject, not a row of nulls.
            let holds = |condition: &Condition| wanted.iter().copied().all(test(&only(condition.clone()), input));
            matching.0.extend(figure_tests(&shapes[number]).into_iter().find(holds));
        }
        let passes = test(&matching, input);
        let mut unwanted: Vec<&Line> = others()
            .flat_map(|other| &examples[other])
            .chain(&leftovers)
            .copied()
            .filter(|line| passes(line))
            .collect();
        let mut candidates = shape_tests(&shapes[number]);
        candidates.extend(others().filter_map(|other| marks[other].first().cloned().map(negated)));
        candidates.extend(survey.table().figure_columns().map(|cell| blank_from(cell.core())));
        candidates.extend(others().flat_map(|other| shape_tests(&shapes[other][..1])).map(negated));
        matching.0.extend(separate(input, candidates, &wanted, &mut unwanted, CONDITIONS).0);
        if kinds[number].meaning == Meaning::Total {
            matching.0.extend(separate(input, by_own_words(&printed[number]), &wanted, &mut unwanted, 1).0);
        }
        found.push((matching, unwanted));
    }

    // A kind with no shape of its own is whatever the others are not.
    let refusals: Vec<Condition> = found
        .iter()
        .map(|(matching, _)| negated(Condition { any: vec![matching.clone()], ..Condition::default() }))
        .collect();
    let complete = |((mut matching, mut unwanted), lines): ((Match, Vec<&Line>), &Vec<&Printed>)| {
        let wanted: Vec<&Line> = lines.iter().map(|line| line.line()).collect();
        matching.0.extend(separate(input, refusals.clone(), &wanted, &mut unwanted, CONDITIONS).0);
        matching
    };
    found.into_iter().zip(&printed).map(complete).collect()
}

/// The last resort for totals in the shape of rows: what each says before its figures. One that says
/// something else is then a row, so the next total differs, or never comes.
fn by_own_words(lines: &[&Printed]) -> Vec<Condition> {
    let words = |line: &&Printed| {
        let words = line.row.extent(line.ink().start..line.figures().next()?.range.start)?;
        Some((words.start, line.row.text(words).to_owned()))
    };
    let all = lines.iter().map(words).collect::<Option<BTreeSet<_>>>().filter(|all| all.len() <= EXAMPLES);
    let each = |(start, words)| only(Condition::text_at(start, words));
    all.map_or(Vec::new(), |all| vec![Condition { any: all.into_iter().map(each).collect(), ..Condition::default() }])
}

fn one_of_each_shape<'l, 'a>(lines: &'l [Printed<'a>], places: &[usize]) -> Vec<&'l Printed<'a>> {
    by_shape(lines, places.iter().copied()).iter().take(EXAMPLES).map(|group| &lines[group[0]]).collect()
}

pub fn examples<'a>(lines: &[Printed<'a>], places: &[usize]) -> Vec<&'a Line> {
    let spread = places.iter().step_by(places.len() / EXAMPLES + 1).map(|&place| &lines[place]);
    spread.chain(one_of_each_shape(lines, places)).map(Printed::line).collect()
}

/// The conditions that a kind has whatever else there is: its labels, or else its indent.
fn marks(kind: &Kind, lines: &[&Printed]) -> Vec<Condition> {
    let first = lines[0];
    let labels = match kind.meaning {
        _ if kind.is_title => vec![first.ink()],
        Meaning::Detail => Vec::new(),
        _ => labels(kind, lines),
    };
    let mut marks: Vec<Condition> =
        labels.iter().map(|label| Condition::text_at(label.start, first.row.text(label.clone()))).collect();
    if labels.first().is_some_and(|label| label.start == first.ink().start) {
        return marks;
    }
    if kind.meaning == Meaning::Total && marks.is_empty() {
        let is_shared = |word: &&str| words::is_total(word) && lines.iter().all(|line| line.text().contains(word));
        marks.extend(
            first
                .text()
                .split_whitespace()
                .find(is_shared)
                .map(|word| Condition { text: Some(word.into()), ..Condition::default() }),
        );
    }
    let (margin, start) = (first.line().control(), lines.iter().map(|line| line.ink().start).min().unwrap_or(0));
    let is_flush = lines.iter().all(|line| line.ink().start == start) && first.opening().sort != Sort::Amount;
    // A number may grow to the left.
    let (indent, last) = match first.opening().is_number()
        && !lines.iter().all(|line| line.ink().start == start && line.opening().range == first.opening().range)
        || first.opening().sort == Sort::Amount
    {
        true => ((start - margin).saturating_sub(6), ""),
        false => (start - margin, if is_flush { "*" } else { "" }),
    };
    let is_blank = |position: u32| lines.iter().all(|line| line.line().trimmed(position..position + 1).is_empty());
    let mask =
        (margin..margin + indent).map(|position| if is_blank(position) { '_' } else { '?' }).collect::<String>() + last;
    marks.extend((!mask.is_empty()).then(|| Condition::mask_at(margin, mask)));
    if marks.is_empty() {
        marks.push(negated(blank_from(margin)));
    }
    marks
}

/// The words that every line has in the same place, and that introduce a value.
fn labels(kind: &Kind, lines: &[&Printed]) -> Vec<Range<u32>> {
    let first = lines[0];
    let row = &first.row;
    let has_digit = |line: &Printed, range: &Range<u32>| line.row.has_digit(range.clone());
    let up_to_colon = |token: Range<u32>| {
        token.start..token.clone().find(|&position| row.at(position) == ':').map_or(token.end, |colon| colon + 1)
    };
    let ends_in_colon = |range: &Range<u32>| row.at(range.end - 1) == ':';
    let is_fixed = |token: &Range<u32>| {
        let around = token.start.saturating_sub(1)..token.end + u32::from(!ends_in_colon(token));
        !has_digit(first, token)
            && !words::is_date(row.text(token.clone()))
            && !first
                .cells
                .iter()
                .any(|cell| cell.sort != Sort::Words && cell.sort != Sort::Code && overlap(&cell.range, token) > 0)
            && lines.iter().all(|line| around.clone().all(|position| line.row.at(position) == row.at(position)))
    };
    let mut runs: Vec<Range<u32>> = Vec::new();
    for token in row.tokens().map(up_to_colon).filter(is_fixed) {
        match runs.last_mut() {
            Some(run) if run.end + 1 == token.start && !ends_in_colon(run) => run.end = token.end,
            _ => runs.push(token),
        }
    }

    let fresh = kind.lines.iter().zip(lines).filter(|(place, _)| kind.repeats.binary_search(place).is_err());
    let variety = fresh.map(|(_, line)| line.text()).take(EXAMPLES).collect::<HashSet<_>>().len();
    let is_label = |nth: &usize| {
        let run = &runs[*nth];
        if ends_in_colon(run) || (*nth == 0 && matches!(kind.meaning, Meaning::Total | Meaning::Ignore)) {
            return true;
        }
        let before = row.tokens().take_while(|token| token.end <= run.start).last();
        let starts_anew = before
            .is_none_or(|before| !ends_in_colon(&before) && (before.end + 1 < run.start || has_digit(first, &before)));
        let values: Option<Vec<Range<u32>>> =
            lines.iter().map(|line| line.row.tokens().find(|token| token.start > run.end)).collect();
        let is_separator = !row.text(run.clone()).contains(char::is_alphabetic);
        (starts_anew || is_separator)
            && values.is_some_and(|values| {
                let are_coded = lines.iter().zip(&values).all(|(line, value)| has_digit(line, value));
                let are_single = lines
                    .iter()
                    .zip(&values)
                    .all(|(line, value)| line.cells.len() > 1 && !line.row.inked(value.end + 1));
                let line_up = values.iter().all(|value| value.start == values[0].start);
                (are_coded && (variety > 1 || kind.meaning == Meaning::GroupHeading || first.cells.len() > 1))
                    || (line_up && (variety > 3 || is_separator || (variety > 1 && are_single)))
            })
    };
    (0..runs.len())
        .filter(is_label)
        .map(|nth| runs[nth].clone())
        .filter(|run| run.len() < limits::MATCH_CHARACTERS)
        .collect()
}

fn figure_test(line: &Printed, cell: &Cell) -> Condition {
    let has_fraction = cell.anchors.0 < cell.anchors.1;
    let range = if has_fraction { cell.anchors.0..cell.anchors.0 + 2 } else { cell.anchors.1 - 1..cell.anchors.1 };
    Condition::mask_at(range.start, mask_of(&line.row, range))
}

/// Tests for a number in each column that has them, and last for one in any.
fn figure_tests(shapes: &[&Printed]) -> Vec<Condition> {
    let mut tests: Vec<Condition> = Vec::new();
    for test in shapes.iter().flat_map(|line| line.figures().map(|cell| figure_test(line, cell))) {
        if !tests.contains(&test) && tests.len() < 2 * CONDITIONS {
            tests.push(test);
        }
    }
    tests.sort_by_key(|test| std::cmp::Reverse((test.mask.as_ref().map(String::len), test.start)));
    let fractions: Vec<Match> =
        tests.iter().filter(|test| test.mask.as_deref() != Some("#")).cloned().map(only).collect();
    tests.extend((fractions.len() > 1).then(|| any_of(fractions).0).into_iter().flatten());
    tests
}

/// What the shapes of a kind's lines offer, the most general first.
fn shape_tests(shapes: &[&Printed]) -> Vec<Condition> {
    let line = shapes[0];
    let starts = line.cells.iter().filter(|cell| cell.sort != Sort::Amount).take(20).map(|cell| cell.range.start);
    let classes = starts.clone().map(|start| Condition::mask_at(start, mask_of(&line.row, start..start + 1)));
    let is_code = |token: &Range<u32>| token.len() <= 24 && line.row.has_digit(token.clone());
    let codes = line
        .row
        .tokens()
        .take(8)
        .filter(is_code)
        .map(|token| Condition::mask_at(token.start, mask_of(&line.row, token.start..token.end + 1)));
    let number_ends = line.cells.iter().take(1).filter(|cell| cell.is_number()).map(|cell| figure_test(line, cell));
    let inks = starts.map(|start| Condition::mask_at(start, "*"));
    figure_tests(shapes).into_iter().chain(number_ends).chain(classes).chain(inks).chain(codes).collect()
}

/// A match for lines that are known by what they say: one alternative for each wording and position.
pub fn by_wording(places: &[usize], lines: &[Printed], others: &[&Line], input: &Input) -> Vec<Match> {
    let mut matches = Vec::new();
    let mut rest: Vec<&Printed> = places.iter().map(|&place| &lines[place]).collect();
    while let Some(&line) = rest.first().filter(|_| matches.len() < limits::KINDS) {
        let varies =
            |token: &Range<u32>| line.row.has_digit(token.clone()) || words::is_date(line.row.text(token.clone()));
        let tokens: Vec<Range<u32>> = line.row.tokens().collect();
        let stretches = tokens.split(varies).filter_map(|tokens| Some(tokens.first()?.start..tokens.last()?.end));
        let mut fixed: Vec<Range<u32>> = stretches.map(|range| range.start..range.end.min(range.start + 100)).collect();
        fixed.sort_by_key(|range| std::cmp::Reverse(range.len()));
        let text = |range: &Range<u32>| Condition::text_at(range.start, line.row.text(range.clone()));
        let ink = line.ink();
        // A page number grows, and a month's name changes its length.
        let month = tokens.iter().find(|token| token.len() > 3 && words::is_date(line.row.text((*token).clone())));
        let unsteady = month.into_iter().chain(&line.page_number).map(|token| token.start).min();
        let steady = unsteady.and_then(|start| line.row.extent(ink.start..start)).unwrap_or(ink.clone());
        let whole = Condition::mask_at(ink.start, mask_of(&line.row, ink.start..steady.end.min(ink.start + 200)));
        // A short text could start some other line too, so more of the line is tested.
        let mut matching = Match(fixed.first().map(text).into_iter().collect());
        if fixed.first().is_none_or(|longest| longest.len() < 24) {
            matching.0.push(match fixed.get(1) {
                Some(second) => text(second),
                None if fixed.first() == Some(&ink) => blank_from(ink.end),
                None if fixed.first() == Some(&steady) => blank_from(ink.end + 6),
                None => whole.clone(),
            });
        }
        let passes = test(&matching, input);
        let mut unwanted: Vec<&Line> = others.iter().copied().filter(|other| passes(other)).collect();
        let candidates = fixed
            .iter()
            .map(text)
            .chain([blank_from(ink.end + 4), whole, text(&(ink.start..ink.end.min(ink.start + 200)))])
            .collect();
        matching.0.extend(separate(input, candidates, &[line.line()], &mut unwanted, CONDITIONS).0);
        let takes = test(&matching, input);
        rest.retain(|other| !std::ptr::eq(*other, line) && !takes(other.line()));
        matches.push(matching);
    }
    matches
}

/// A match for the lines that are drawn and hold no text.
pub fn rules(margin: u32) -> Match {
    let marks = RULE_MARKS.replace('~', r"\~");
    only(Condition { start: Some(margin + 1), regex: Some(format!("^[{marks} ]+$")), ..Condition::default() })
}
