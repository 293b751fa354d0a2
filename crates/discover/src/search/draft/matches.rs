//! Conditions that some lines fit, and that next month's lines will fit too.

use std::ops::Range;

use fanfold_core::Line;
use fanfold_mapping::Condition;

use crate::conditions::{escaped, regex};
use crate::guess::grid::{has_digit, runs};
use crate::guess::words;
use crate::search::printout::word::{Sort, Word};
use crate::search::printout::{PrintedLine, spread};

/// Positions past this one tell no lines apart.
const WIDTH: u32 = 300;
/// An amount with no label may start so much further left next month: a sign, three digits and their mark.
const WIDER_AMOUNT: usize = 5;

/// The words by which a line can be known: its first phrase that has no digits and names no day, or as much of one.
pub fn label_of(line: &PrintedLine) -> Option<Condition> {
    let is_fixed = |word: &&Word| !word.sort.has_digits() && !words::is_date(line.text(word));
    let first = line.words.iter().position(|word| is_fixed(&word) && word.sort == Sort::Text)?;
    let fixed: Vec<_> = line.words[first..].iter().take(6).take_while(is_fixed).collect();
    let count = fixed
        .windows(2)
        .take_while(|pair| !line.text(pair[0]).ends_with(':') && pair[1].end - fixed[0].start < 40)
        .count();
    Some(Condition::text_at(fixed[0].start, line.chars.text(fixed[0].start..fixed[count].end)))
}

/// A typeset title may be centred, and so start elsewhere when its date or its page's number is longer.
pub fn unpinned(label: Condition, line: &PrintedLine) -> Condition {
    match label.text.as_ref().filter(|_| line.is_typeset && line.start() > 8 && label.start == Some(line.start() + 1)) {
        Some(text) => {
            let words = Vec::from_iter(text.split_whitespace().map(escaped)).join(r"\s+");
            regex(format!(r"^\s{{8,}}{words}(\s|$)"))
        }
        None => label,
    }
}

/// Conditions that pin the lines down, so that no row that differs from today's could pass for one of them.
pub fn pinning_conditions(lines: &[&PrintedLine]) -> Vec<Condition> {
    let slots: String = common_slots(lines).into_iter().collect();
    let mask = slots.trim_end_matches(['?', '_']).replace('A', "*");
    let indent = mask.len() - mask.trim_start_matches('_').len();
    let first = mask[indent..].find(['*', '#']).map_or(indent, |at| indent + at + 1);
    // A wider number starts further left.
    let room = if lines.iter().all(|line| line.words[0].sort.is_number()) && indent > 12 { 4 } else { 0 };
    let mask = [&mask[..indent - room], &"?".repeat(room), &mask[indent..first]].concat();
    Vec::from_iter((first > 0).then(|| Condition::mask_at(0, mask)))
}

/// A condition that no row passes, and that the `others` pass with room to spare.
pub fn lacks_digits_of(rows: &[&PrintedLine], others: &[&PrintedLine]) -> Option<Condition> {
    let (slots, mut start) = (common_slots(rows), 0);
    let runs = slots.chunk_by(|one, other| one == other).map(|run| {
        start += run.len() as u32;
        (run[0], start - run.len() as u32..start)
    });
    let is_clear =
        |run: &Range<u32>| !others.iter().any(|line| line.chars.has_digit(run.start.saturating_sub(1)..run.end + 1));
    let run =
        runs.filter(|(slot, run)| *slot == '#' && is_clear(run)).map(|(_, run)| run).max_by_key(|run| run.len())?;
    Some(Condition { not: true, ..Condition::mask_at(run.start, "#".repeat(run.len().min(2))) })
}

/// The same where the rows have their digits in no one place: a condition that turns away a line with a digit under
/// their numbers. None if the `others` have one there, or start where no row's text does.
pub fn lacks_figures_of(rows: &[&PrintedLine], others: &[&PrintedLine]) -> Option<Condition> {
    let (first, is_figure) = (others.first()?, |word: &&Word| word.sort.is_number());
    let is_where_rows_start = rows.iter().any(|row| row.words[0].sort == Sort::Text)
        && (first.is_typeset || rows.iter().any(|row| row.start() == first.start()));
    let start = rows.iter().filter_map(|row| row.words[1..].iter().find(is_figure)).map(|word| word.start).min()?;
    let is_clear = |line: &&PrintedLine| !line.chars.has_digit(start..line.end());
    (is_where_rows_start && others.iter().all(is_clear)).then(|| Condition {
        start: Some(start + 1),
        not: true,
        ..regex("[0-9]".into())
    })
}

/// For lines of nothing but the marks that these have.
pub fn of_rules(rules: &[&Line]) -> Condition {
    let mut marks = String::new();
    for glyph in rules.iter().flat_map(|rule| rule.glyphs(rule.control())).filter(|glyph| !glyph.is_blank()) {
        if marks.len() < 100 && !marks.contains(glyph.character) {
            marks.push(glyph.character);
        }
    }
    let marks = escaped(&marks);
    Condition {
        start: Some(rules[0].control() + 1).filter(|start| *start > 1),
        ..regex(format!(r"^\s*[{marks}][\s{marks}]*$"))
    }
}

/// The runs of words without digits that all the lines have, in one place or anywhere.
pub(super) fn common_words(lines: &[&PrintedLine]) -> Vec<Condition> {
    let (first, some) = (lines[0], spread(lines, 100));
    let is_fixed = |word: &Word| !word.sort.has_digits() && !words::is_date(first.text(word));
    let stays =
        |word: &Word| is_fixed(word) && some.iter().all(|line| line.chars.text(word.range()) == first.text(word));
    let words = &first.words[..first.words.len().min(30)];
    let runs =
        words.chunk_by(|one, next| stays(one) && stays(next) && one.end + 1 == next.start).filter(|run| stays(&run[0]));
    let placed =
        runs.map(|run| Condition::text_at(run[0].start, first.chars.text(run[0].start..run[run.len() - 1].end)));
    let is_anywhere = |word: &&Word| {
        is_fixed(word)
            && word.range().len() > 2
            && some.iter().all(|line| line.line().text().as_str().contains(first.text(word)))
    };
    let floating = words
        .iter()
        .filter(is_anywhere)
        .map(|word| Condition { text: Some(first.text(word).into()), ..Condition::default() });
    placed.chain(floating).collect()
}

/// What all the lines have at each position, as a character of a mask.
fn common_slots(lines: &[&PrintedLine]) -> Vec<char> {
    let width = lines.iter().map(|line| line.end()).max().unwrap_or(0).min(WIDTH);
    let slots = |line: &PrintedLine| {
        let mut slots = vec![b'_'; width as usize];
        slots.iter_mut().take(line.line().control() as usize).for_each(|slot| *slot = b'?');
        for glyph in line.line().glyphs(line.line().control()).filter(|glyph| !glyph.is_blank()) {
            let slot = match line.chars.at(glyph.position) {
                '0'..='9' => b'#',
                // A bar or a leader.
                ' ' => b'?',
                c @ ('.' | ',' | ':' | '/' | '-' | '(' | ')' | '$' | '%' | '=' | '[' | ']') => c as u8,
                c if c.is_alphabetic() => b'A',
                _ => b'*',
            };
            slots.iter_mut().skip(glyph.position as usize).take(glyph.width as usize).for_each(|each| *each = slot);
        }
        slots
    };
    let merge = |mut common: Vec<u8>, own: Vec<u8>| {
        for (common, own) in common.iter_mut().zip(own).filter(|(common, own)| **common != *own) {
            *common = if b"_?".contains(common) || b"_?".contains(&own) { b'?' } else { b'*' };
        }
        common
    };
    lines.iter().map(|line| slots(line)).reduce(merge).unwrap_or_default().into_iter().map(char::from).collect()
}

/// The shapes of their amounts, dates and codes; their indent; where their texts start, and where they end.
pub(super) fn masks(lines: &[&PrintedLine]) -> Vec<Condition> {
    let slots = common_slots(lines);
    let mask = |range: Range<usize>| Condition::mask_at(range.start as u32, slots[range].iter().collect::<String>());
    let inked: Vec<_> = runs(slots.len() as u32, |at| !"_?".contains(slots[at as usize]))
        .map(|run| run.start as usize..run.end as usize)
        .collect();
    let (mut shapes, mut starts) = (Vec::new(), Vec::new());
    for run in inked.iter().take(40) {
        let sort = lines[0].cell(&(run.start as u32..run.end as u32)).map(|word| word.sort);
        let last = run.clone().rfind(|&at| slots[at] == '#');
        let point = run.clone().rfind(|&at| ".,".contains(slots[at]));
        match (sort, last) {
            (Some(Sort::Amount), Some(last)) => {
                shapes.push(mask(point.filter(|point| *point < last).unwrap_or(last)..last + 1))
            }
            (Some(Sort::Code), Some(last))
                if slots[run.clone()].iter().any(|slot| ":/-.".contains(*slot)) && run.len() <= 12 =>
            {
                shapes.push(mask(run.start..last + 1))
            }
            (_, Some(last)) => shapes.push(mask(last..last + 1)),
            _ if run.start == 0 || lines.iter().all(|line| !line.chars.inked(run.start as u32 - 1)) => {
                starts.push(Condition::mask_at(run.start as u32, "*"))
            }
            // They all have a letter here by chance.
            _ => {}
        }
    }
    let control = lines[0].line().control() as usize;
    let indent = control + slots.iter().skip(control).take_while(|slot| **slot == '_').count();
    let starts_with_amount = lines.iter().all(|line| line.words[0].sort == Sort::Amount);
    let roomy = (starts_with_amount && indent > control + WIDER_AMOUNT)
        .then(|| Condition::mask_at(control as u32, "_".repeat(indent - control - WIDER_AMOUNT)));
    let indent = (indent > control).then(|| {
        let ends_at_text = inked.first().is_some_and(|run| run.start == indent && lines[0].words[0].sort >= Sort::Code);
        Condition::mask_at(control as u32, "_".repeat(indent - control) + if ends_at_text { "*" } else { "" })
    });
    let blanks = runs(slots.len() as u32, |at| slots[at as usize] == '_')
        .filter(|run| run.len() > 8 && run.start as usize > control);
    let blanks = blanks.map(|run| mask(run.end as usize - (run.len() / 2).min(30)..run.end as usize - 1));
    shapes.into_iter().chain(roomy).chain(indent).chain(starts).chain(blanks).collect()
}

/// For values that do not stay in place, and for lines that end early.
pub(super) fn patterns(lines: &[&PrintedLine]) -> Vec<Condition> {
    let end = lines.iter().map(|line| line.end()).max().unwrap_or(0);
    let fewest = |count: fn(&PrintedLine) -> usize| lines.iter().map(|line| count(line)).min().unwrap_or(0).min(12);
    let numbers = fewest(|line| line.chars.tokens().filter(|token| has_digit(line.chars.text(token.clone()))).count());
    let amounts =
        ["[0-9][.,][0-9]", "[0-9]$", "^ *[0-9]", "^ *[^0-9 ]", "^[^0-9]*$", "[^ ]  +[^ ]", "^ *[^ ]+( [^ ]+)*$"]
            .map(|pattern| regex(pattern.into()));
    let ends = [20, 8, 2, 0].map(|room| Condition { start: Some(end + room + 1), ..regex("^ *$".into()) });
    let counts = [
        format!("([0-9][^ ]* +([^ ]+ +)*){{{}}}[^ ]*[0-9]", numbers.max(1) - 1),
        format!("([^ ]+ +){{{}}}[^ ]", fewest(|line| line.chars.tokens().count()).max(1) - 1),
    ];
    ends.into_iter().chain(amounts).chain(counts.map(regex)).collect()
}

pub(super) fn single_positions(lines: &[&PrintedLine]) -> Vec<Condition> {
    let slots = common_slots(lines).into_iter().zip(0..).filter(|(slot, _)| *slot != '?');
    slots.map(|(slot, position)| Condition::mask_at(position, slot)).collect()
}

/// Conditions that turn these lines away by their own words.
pub(super) fn refusals(lines: &[&PrintedLine]) -> Vec<Condition> {
    let mut found: Vec<Condition> = Vec::new();
    for line in spread(lines, 40) {
        let totals = line.words.iter().filter(|word| words::is_total(line.text(word)));
        let totals = totals.flat_map(|word| {
            [
                Condition::text_at(word.start, line.text(word)),
                Condition { text: Some(line.text(word).into()), ..Condition::default() },
            ]
        });
        let marks = line
            .words
            .iter()
            .filter(|word| word.sort == Sort::Filler)
            .map(|word| Condition::text_at(word.start, line.text(word)));
        let first = Condition::text_at(line.start(), line.text(&line.words[0]));
        for condition in label_of(line)
            .into_iter()
            .chain(totals)
            .chain(marks)
            .chain([first])
            .map(|condition| Condition { not: true, ..condition })
        {
            if !found.contains(&condition) {
                found.push(condition);
            }
        }
    }
    found
}
