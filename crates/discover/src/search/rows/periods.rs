//! Records that all have the same number of lines, some of which may look alike.

use fanfold_mapping::limits;

use crate::hashing::hash;
use crate::search::printout::wording::{label, lead};
use crate::search::printout::{PrintedLine, Printout};
use crate::search::shares::share_of;
use crate::sorting::{commonest, grouped, sort_by_key};

/// Lines in one record.
const MOST_LINES: usize = 60;
/// Sets of such records that are proposed.
const PROPOSED: usize = 2;

/// The first lines of such records, and how many lines each has. Those that cover the most lines come first.
pub fn find(printout: &Printout) -> Vec<(Vec<usize>, usize)> {
    let lines = &printout.lines;
    let by_start = |line: &PrintedLine| hash((line.shape_key().0, line.words[0].sort.broad(), line.stands_off()));
    let by_order = |line: &PrintedLine| hash((line.shape_key().0, line.order));
    let mut found: Vec<(Vec<usize>, usize)> = Vec::new();
    let places: Vec<usize> = (0..lines.len()).filter(|&place| !lines[place].says_page).collect();
    for key in [lead, by_start, by_order] {
        let sets = grouped(&places, |place| key(&lines[place]));
        found.extend(sets.iter().filter(|set| set.len() > 2).filter_map(|set| records(printout, set)));
    }
    sort_by_key(&mut found, |(starts, period)| {
        (
            std::cmp::Reverse(starts.len() * period),
            std::cmp::Reverse(starts.len()),
            !lines[starts[1]].stands_off(),
            starts[0],
        )
    });
    let mut kept: Vec<(Vec<usize>, usize)> = Vec::new();
    for (starts, period) in found {
        let is_known = |(others, other_period): &(Vec<usize>, usize)| {
            *other_period == period && others[0].abs_diff(starts[0]) < period
        };
        if kept.len() < PROPOSED && !kept.iter().any(is_known) {
            kept.push((starts, period));
        }
    }
    kept
}

/// The records around lines that come at even steps.
fn records(printout: &Printout, set: &[usize]) -> Option<(Vec<usize>, usize)> {
    let lines = &printout.lines;
    let steps = || set.windows(2).map(|pair| pair[1] - pair[0]);
    let step =
        commonest(steps()).filter(|step| (2..=MOST_LINES).contains(step) && steps().all(|other| other >= *step))?;
    let pairs: Vec<&[usize]> = set.windows(2).filter(|pair| pair[1] - pair[0] == step).take(40).collect();
    if pairs.len() * 3 < set.len().min(40) * 2 - 2 {
        return None;
    }
    // A record starts at the widest break, or else as far up as the first one's lines go.
    let gap = |back: usize| {
        pairs
            .iter()
            .map(|pair| &lines[pair[1] - back])
            .map(|line| usize::from(line.blanks_above) + usize::from(line.rule_above.is_some() || line.starts_page))
            .sum::<usize>()
    };
    let is_there = |back: &usize| *back <= set[0] && lines[set[0] - back].likeness(&lines[pairs[0][1] - back]) > 0.5;
    let back = (0..step).take_while(|back| *back == 0 || is_there(back)).max_by_key(|&back| (gap(back), back))?;
    let mut starts: Vec<usize> = set.iter().map(|place| place - back).collect();
    // Column headings have the shape of the records, but none of their digits.
    let has_digits = |start: &usize| {
        lines[*start..].iter().take(step).flat_map(|line| &line.words).any(|word| word.sort.has_digits())
    };
    if share_of(&starts, has_digits) > 0.7 {
        starts.retain(has_digits);
    }
    let is_steady = |offset: usize| {
        let distance =
            |start: usize| Some(lines.get(start + offset)?.line().index.wrapping_sub(lines[start].line().index));
        starts.iter().all(|&start| distance(start).is_some() && distance(start) == distance(starts[0]))
    };
    let is_alike = |offset: usize| {
        share_of(&pairs, |pair| {
            lines.get(pair[1] - back + offset).is_some_and(|line| {
                line.likeness(&lines[pair[0] - back + offset]) > 0.4
                    || line.start() == lines[pair[0] - back + offset].start()
            })
        }) > 0.8
    };
    let varies =
        |offset: usize| starts.iter().any(|start| lines[start + offset].wording != lines[starts[0] + offset].wording);
    let has_one_label = |offset: usize| {
        let labels = || starts.iter().map(|start| label(&lines[start + offset]));
        labels().any(|label| label.is_none()) || labels().all(|other| other == label(&lines[starts[0] + offset]))
    };
    let is_regular = |offset: usize| {
        is_steady(offset) && is_alike(offset) && has_one_label(offset) && !lines[starts[0] + offset].says_page
    };
    if !(0..step).all(is_regular) {
        return None;
    }
    let height = lines[starts[0] + step - 1].line().index.wrapping_sub(lines[starts[0]].line().index);
    if height >= u64::from(limits::RECORD_LINES) {
        return None;
    }
    // Lines that are alike are rows, and so are those that a total follows.
    let record = &lines[starts[0]..starts[0] + step];
    let are_rows = |[one, next]: &[PrintedLine; 2]| {
        one.likeness(next) > 0.85
            && one.has_figures()
            && label(one).is_none()
            && one.phrases.len() == next.phrases.len()
    };
    if record.array_windows().any(are_rows)
        || record.iter().any(|line| line.says_total && label(line).is_none() && line.has_figures())
    {
        return None;
    }
    // Column headings before each record are no part of it.
    let own: Vec<usize> =
        (0..step).filter(|&offset| varies(offset) || label(&lines[starts[0] + offset]).is_some()).collect();
    let (&first, &last) =
        own.first().zip(own.last()).filter(|_| own.iter().filter(|&&offset| varies(offset)).count() > 1)?;
    Some((starts.iter().map(|start| start + first).collect(), last - first + 1))
}
