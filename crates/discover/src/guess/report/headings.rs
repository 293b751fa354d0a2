//! Which kinds of line are the headings of groups, and which of their lines only repeat or add to one.

use fanfold_protocol::Meaning;

use super::kind::{Kind, Order, has_subtotals};
use super::places::most;
use super::printed::Printed;
use super::survey::Survey;
use crate::guess::cells::Sort;
use crate::guess::words;

/// A heading comes before the first row, or else stands out from the rows or the inner heading that it leads to.
pub fn find_headings(kinds: &mut Vec<Kind>, survey: &Survey) {
    let (lines, table, order) = (&survey.lines, survey.table(), Order::new(kinds));
    let undecided: Vec<usize> = (0..kinds.len()).filter(|&kind| kinds[kind].meaning == Meaning::Continuation).collect();
    let is_early = |kind: &Kind| kind.lines[0] < table.lines[0];
    for &number in &undecided {
        let places = &kinds[number].lines;
        let is_in_runs = places.len() > 2
            && most(places, |place| order.after(place).next() == Some(number) && lines[place].has_amount());
        let is_total_label = places.iter().all(|&place| {
            lines[place].text().split_whitespace().any(words::is_total)
                && order.after(place).next().is_some_and(|next| kinds[next].meaning == Meaning::Total)
        });
        let is_more_totals = places.iter().all(|&place| {
            lines[place].opening().sort == Sort::Amount
                && order.before(place).next().is_some_and(|above| kinds[above].meaning == Meaning::Total)
        });
        kinds[number].meaning = match () {
            _ if is_in_runs => Meaning::Detail,
            _ if is_more_totals => Meaning::Total,
            _ if is_early(&kinds[number]) => Meaning::GroupHeading,
            _ if is_total_label
                && places.len() > 1
                && most(places, |place| {
                    !lines[place].has_amount() && (lines[place].is_spaced || lines[place].ink().start <= table.indent())
                }) =>
            {
                Meaning::Ignore
            }
            _ => continue,
        };
    }
    let rows_are_spaced = most(&table.lines, |place| lines[place].is_spaced);
    let is_late_heading = |number: &usize| {
        let places = &kinds[*number].lines;
        let start = lines[places[0]].ink().start;
        let is_set_off = most(places, |place| {
            lines[place].is_spaced
                || order.before(place).next().is_some_and(|above| kinds[above].meaning == Meaning::Total)
        });
        let is_heading = |kind: &Kind| kind.meaning == Meaning::GroupHeading && !kind.is_title;
        // Words under a column of codes go on with nothing, and here the headings start just there.
        let stands_as_heading = start == table.indent()
            && lines[places[0]].opening().sort == Sort::Words
            && table.openings.iter().all(|opening| opening.sort != Sort::Words)
            && !has_subtotals(kinds)
            && kinds.iter().any(|usual| {
                is_heading(usual) && usual.lines.len() > 2 * places.len() && lines[usual.lines[0]].ink().start == start
            });
        let opens_group = |place: usize| match order
            .after(place)
            .take(6)
            .find(|&next| kinds[next].meaning != Meaning::Continuation)
        {
            Some(0) => {
                start < table.indent()
                    || stands_as_heading
                    || (is_set_off && (start == table.indent() || !rows_are_spaced))
            }
            Some(inner) => {
                is_set_off
                    && is_heading(&kinds[inner])
                    && kinds[..inner].iter().any(is_heading)
                    && start < lines[kinds[inner].lines[0]].ink().start
            }
            None => false,
        };
        kinds[*number].meaning == Meaning::Continuation && most(places, opens_group)
    };
    let late: Vec<usize> = undecided.iter().copied().filter(is_late_heading).collect();
    for number in late.into_iter().rev() {
        // A few headings may differ from their fellows in no more than starting with a digit.
        let start = |kind: &Kind| lines[kind.lines[0]].ink().start;
        let is_fellow = |other: &usize| {
            let touches = |&place: &usize| order.before(place).next() == Some(*other);
            let (own, theirs) = (&kinds[number], &kinds[*other]);
            theirs.meaning == Meaning::GroupHeading
                && start(theirs) == start(own)
                && !lines[theirs.lines[0]].first_word().ends_with(':')
                && own.lines.len() < theirs.lines.len()
                && !own.lines.iter().any(touches)
        };
        match (0..number).rfind(is_fellow) {
            Some(fellow) => {
                let lines = std::mem::take(&mut kinds[number].lines);
                kinds[fellow].absorb(&lines);
                kinds[number].meaning = Meaning::Ignore;
            }
            None => kinds[number].meaning = Meaning::GroupHeading,
        }
    }
    kinds.retain(|kind| !kind.lines.is_empty());
}

/// Finds the headings that a new page prints again.
pub fn mark_repeats<'a>(kinds: &mut [Kind<'a>], lines: &[Printed<'a>]) {
    let mut open: Vec<Option<&str>> = vec![None; kinds.len()];
    let mut doubles = vec![0; kinds.len()];
    let (mut is_page_top, mut last) = (false, 0);
    for (place, number) in Order::new(kinds).0 {
        is_page_top |= (last + 1..=place).any(|between| lines[between].starts_page);
        if lines[place].run != lines[std::mem::replace(&mut last, place)].run {
            open.fill(None);
        }
        let kind = &mut kinds[number];
        if kind.meaning != Meaning::GroupHeading {
            is_page_top = false;
            continue;
        }
        // A heading that shares its line with the page number is compared without it.
        let line = &lines[place];
        let text =
            line.page_number.as_ref().map_or(line.text(), |number| line.row.text(line.ink().start..number.start));
        let added = open[number].and_then(|above| text.strip_prefix(above)).map(str::trim);
        let says_so = added.filter(|added| {
            words::is_continued(added) || (added.starts_with('(') && !added.contains(|c: char| c.is_ascii_digit()))
        });
        let is_known = open[number].is_none() && kind.continued.is_some_and(|words| text.ends_with(words));
        if is_page_top && (added == Some("") || says_so.is_some() || is_known) {
            kind.repeats.push(place);
            kind.continued = kind.continued.or(says_so);
            continue;
        }
        doubles[number] += usize::from(added == Some(""));
        open[number..].fill(None);
        (open[number], is_page_top) = (Some(text), false);
    }
    // Where a heading may come twice in mid-page, it may at the top of one too.
    for (kind, doubles) in kinds.iter_mut().zip(doubles) {
        if kind.continued.is_none() && kind.repeats.len() <= doubles {
            kind.repeats.clear();
        }
    }
}

/// A line that only ever comes with a heading, before any row of its group, is part of that heading.
pub fn demote_second_lines(kinds: &mut [Kind]) {
    let order = Order::new(kinds);
    for number in 0..kinds.len() {
        let kind = &kinds[number];
        if kind.meaning != Meaning::GroupHeading || kind.is_title || !kind.repeats.is_empty() {
            continue;
        }
        let heading_above = |place: usize| {
            let above = order.above(place);
            let mut fresh = above
                .filter(|(place, other)| kinds[*other].repeats.binary_search(place).is_err())
                .map(|(_, other)| *other);
            fresh.find(|&other| match kinds[other].meaning {
                Meaning::GroupHeading => other < number,
                meaning => meaning != Meaning::Continuation,
            })
        };
        let owner = heading_above(kind.lines[0]).filter(|&owner| kinds[owner].meaning == Meaning::GroupHeading);
        let elsewhere = kind.lines.iter().filter(|&&place| heading_above(place) != owner).count();
        if owner.is_some() && elsewhere * 40 <= kind.lines.len() {
            kinds[number].meaning = Meaning::Continuation;
        }
    }
}
