//! The first sorting of the lines that are no rows: what the pages repeat, totals, and the rest.

use fanfold_protocol::Meaning;

use super::{LineClass, Outline};
use crate::guess::words;
use crate::hashing::HashMap;
use crate::search::printout::PrintedLine;
use crate::search::printout::word::Word;
use crate::search::printout::wording::{label, lead, says};
use crate::search::sums::{self, BEYOND_CHANCE, RunningSum};
use crate::sorting::grouped;

/// Gives too how many lines are beyond doubt sums of the rows.
pub fn find(outline: &Outline, line_hints: &[(usize, Meaning)]) -> (Vec<LineClass>, usize) {
    let lines = &outline.printout.lines;
    let mut classes = vec![LineClass::Other; lines.len()];
    outline.rows.iter().for_each(|&row| classes[row] = LineClass::Row);
    mark_furniture(outline, &mut classes);
    let sums = mark_totals(outline, &mut classes);
    for &(place, meaning) in line_hints.iter().filter(|(place, _)| outline.rows.binary_search(place).is_err()) {
        classes[place] = match meaning {
            Meaning::Total => LineClass::Total,
            Meaning::PageHeading | Meaning::Ignore => classes[place],
            _ => LineClass::Other,
        };
    }
    // A heading may print a sum of the rows before it, as an opening balance does.
    for heading in
        line_hints.iter().filter(|(_, meaning)| *meaning == Meaning::GroupHeading).map(|(place, _)| &lines[*place])
    {
        for (place, line) in lines.iter().enumerate().filter(|(place, _)| !outline.hinted.contains(place)) {
            if classes[place] == LineClass::Total
                && !line.says_total
                && lead(line) == lead(heading)
                && line.likeness(heading) > 0.9
            {
                classes[place] = LineClass::Other;
            }
        }
    }
    (classes, sums)
}

/// The column headings, and each line that comes on nearly every page, or in nearly every group, and never changes.
fn mark_furniture(outline: &Outline, classes: &mut [LineClass]) {
    let lines = &outline.printout.lines;
    let others: Vec<usize> = (0..lines.len()).filter(|&place| classes[place] == LineClass::Other).collect();
    // Column headings may differ in a word from group to group. If that names the group, they are a line type like any
    // other.
    let mut names = Vec::new();
    for own in &outline.headings.names {
        let is_variant = |line: &&PrintedLine| {
            line.wording != own.wording
                && line.words.len() > 2
                && line.likeness(own) > 0.7
                && line.common_words(own) > 0.6
        };
        let variants: Vec<&PrintedLine> =
            others.iter().take(2000).map(|&place| &lines[place]).filter(is_variant).collect();
        let names_group =
            |line: &&PrintedLine| line.words.len() == own.words.len() && (lead(line) != lead(own) || line.has_digits());
        if !variants.iter().any(names_group) {
            names
                .extend(variants.into_iter().filter(|line| !line.has_figures()).chain([*own]).map(|line| line.wording));
        }
    }
    let starts_page = |place: &&usize| {
        lines[**place].says_page || lines[**place].starts_page || names.contains(&lines[**place].wording)
    };
    let mut pages = outline.gaps(&others.iter().filter(starts_page).copied().collect::<Vec<_>>());
    pages.retain(|gap| *gap < outline.rows.len());
    // The first page may have a title of its own.
    let later_pages = pages.len().saturating_sub(1).max(2);
    for places in grouped(&others, |place| says(&lines[place])) {
        let line = &lines[places[0]];
        let gaps = outline.gaps(&places);
        let on_pages = gaps.iter().filter(|gap| pages.binary_search(gap).is_ok()).count();
        let is_on_each_page = on_pages * 10 >= later_pages * 8 && gaps.len() <= pages.len() * 3 / 2 + 1;
        // With as many pages as rows, it may be a value that the rows happen to share.
        let is_of_rows = gaps.len() * 2 > outline.rows.len()
            && label(line).is_some()
            && !":=".contains(line.chars.at(line.end() - 1));
        if names.contains(&line.wording) || (is_on_each_page && !is_of_rows && !has_other_values(outline, &places)) {
            places.into_iter().for_each(|place| classes[place] = LineClass::Furniture);
        }
    }
}

/// Whether a line that stands as these do says something else, in a gap that has none of these.
fn has_other_values(outline: &Outline, places: &[usize]) -> bool {
    let (lines, line) = (&outline.printout.lines, &outline.printout.lines[places[0]]);
    let is_other = |place: &usize| {
        let next = |place: usize| lines.get(place + 1).map(|next| (next.start(), next.order, next.stands_off()));
        let is_like = lead(&lines[*place]) == lead(line)
            || (next(*place) == next(places[0])
                && lines[*place].phrases.len() == line.phrases.len()
                && outline.gap(*place) < outline.rows.len());
        let middle = |line: &PrintedLine| line.start() + line.end();
        let is_centred = line.start() > 0 && middle(&lines[*place]).abs_diff(middle(line)) <= 2;
        (lines[*place].start() == line.start() || is_centred) && is_like && says(&lines[*place]) != says(line)
    };
    let is_apart = |place: usize| places.iter().all(|&own| outline.gap(own) != outline.gap(place));
    (0..lines.len().min(3000)).filter(|place| outline.rows.binary_search(place).is_err()).filter(is_other).any(is_apart)
}

fn mark_totals(outline: &Outline, classes: &mut [LineClass]) -> usize {
    let lines = &outline.printout.lines;
    let columns = outline.template.number_columns();
    let columns = &columns[columns.len().saturating_sub(sums::COLUMNS)..];
    let mut running_sums = vec![RunningSum::default(); columns.len()];
    // For the lines that start alike: how many there are, and which of them are sums.
    let (mut by_lead, mut telling) = (HashMap::<u64, (Vec<usize>, Vec<usize>)>::default(), 0);
    let mut named = Vec::new();
    for (place, line) in lines.iter().enumerate() {
        if classes[place] == LineClass::Row {
            for (running, column) in running_sums.iter_mut().zip(columns) {
                if place == 0 || classes[place - 1] != LineClass::Row || line.stands_off() {
                    running.mark();
                }
                running.add(sums::amount(line, column));
            }
        }
        if classes[place] != LineClass::Other {
            continue;
        }
        let agreements = |number: &Word| {
            let (units, range) = (number.units, number.range());
            running_sums.iter().zip(columns).filter_map(move |(running, column)| {
                Some((running.agreement(units)?, range.start < column.end && column.start < range.end))
            })
        };
        let is_beyond_chance = line.numbers().flat_map(agreements).any(|(sum, _)| sum.strength >= BEYOND_CHANCE);
        let figures = || line.phrases.iter().filter(|phrase| phrase.sort.is_number() && phrase.units != 0);
        let agreeing = figures().filter(|figure| agreements(figure).any(|(_, stands_under)| stands_under)).count();
        let is_sum = is_beyond_chance || (agreeing * 2 > figures().count() && outline.has_figures_in_columns(line));
        telling += usize::from(is_beyond_chance);

        let has_number = line.has_digits();
        let is_announced = place > 0
            && lines[place - 1].says_total
            && classes[place - 1] == LineClass::Other
            && outline.has_figures_in_columns(line);
        let says_so =
            line.says_total || (!line.says_page && (is_announced || (line.says_summary && line.has_figures())));
        if has_number && says_so {
            classes[place] = LineClass::Total;
            let is_in_value = line.words[0].sort.has_digits()
                || label(line).is_some_and(|label| !label.split(' ').any(words::is_total));
            if !is_sum && is_in_value {
                named.push(place);
            }
        } else if has_number && !line.says_page {
            let (all, sums) = by_lead.entry(lead(line)).or_default();
            all.push(place);
            if is_sum {
                sums.push(place);
            }
        }
    }
    // A firm may be called Total, on a line that is like many others.
    for place in named {
        let is_like =
            |(all, _): &(Vec<usize>, Vec<usize>)| all.len() > 1 && lines[all[0]].likeness(&lines[place]) > 0.6;
        classes[place] =
            if by_lead.get(&lead(&lines[place])).is_some_and(is_like) { LineClass::Other } else { LineClass::Total };
    }
    for (all, sums) in by_lead.into_values().filter(|(all, sums)| sums.len() * 2 >= all.len()) {
        all.into_iter()
            .filter(|&place| lines[place].has_figures() || sums.contains(&place))
            .for_each(|place| classes[place] = LineClass::Total);
    }
    telling
}
