//! What each kind of line is: rows, a total, a group's heading, or an addition to another line.

use std::collections::{BTreeMap, HashSet};

use fanfold_protocol::Meaning;

use super::headings::{demote_second_lines, find_headings, mark_repeats};
use super::kind::{Kind, Order};
use super::places::{membership, most};
use super::printed::{Mark, Printed, adding_up};
use super::splitting::Splitter;
use super::survey::Survey;
use crate::guess::cells::Sort;
use crate::guess::words;

/// Titles that are few enough for each to name a table.
const TITLES: usize = 12;

/// The kinds: the survey's tables first, then the rest as they first come. A kind that is found to be
/// nothing more is a continuation. Lines that turn out to be titles move to the survey's.
pub fn find<'a>(survey: &mut Survey<'a>) -> Vec<Kind<'a>> {
    let mut kinds: Vec<Kind> =
        survey.tables.iter().map(|table| Kind::new(table.lines.clone(), Meaning::Detail)).collect();
    let mut others = split(survey);
    others.sort_by_key(|kind| kind.lines[0]);
    for kind in others {
        if is_title(&kind, survey) { survey.titles.extend(kind.lines) } else { kinds.push(kind) }
    }
    survey.titles.sort_unstable();
    set_aside_page_sums(&mut kinds, &survey.lines);
    find_headings(&mut kinds, survey);
    mark_repeats(&mut kinds, &survey.lines);
    demote_second_lines(&mut kinds);
    merge_remarks(&mut kinds, survey);
    kinds
}

/// The clusters as kinds, with the totals among them known.
fn split<'a>(survey: &Survey<'a>) -> Vec<Kind<'a>> {
    let (lines, table) = (&survey.lines, survey.table());
    let is_row = membership(&table.lines, lines.len());
    let is_body = membership(&[survey.clusters.concat(), table.lines.clone()].concat(), lines.len());
    let adds_up = adding_up(lines, &is_row);
    let splitter = Splitter { lines, is_body: &is_body, is_row: &is_row };
    let (first_row, last_row) = (table.lines[0], table.lines[table.lines.len() - 1]);
    let is_total = |cluster: &[usize]| {
        let is_summary = cluster[0] > last_row
            && cluster.len() <= 3
            && most(cluster, |place| {
                lines[place].mark != Mark::PageNumber && lines[place].cells.iter().any(|cell| cell.is_number())
            });
        let sums = most(cluster, |place| adds_up[place]) && (cluster.len() > 1 || lines[cluster[0]].has_amount());
        cluster[0] > first_row
            && (is_summary
                || most(cluster, |place| lines[place].mark == Mark::Total)
                || (sums && !most(cluster, |place| lines[place].mark == Mark::Carry)))
    };

    let (centred, clusters): (Vec<&Vec<usize>>, Vec<&Vec<usize>>) =
        survey.clusters.iter().partition(|cluster| cluster.iter().all(|&place| survey.is_centred_title(place)));
    let mut kinds = Vec::new();
    for cluster in clusters {
        let is_balance = most(cluster, |place| {
            let line = &lines[place];
            line.mark != Mark::Total
                && line.opening().sort == Sort::Words
                && line.has_amount()
                && table.has_figure_under(line)
        });
        // Totals that bear their groups' names are one kind all the same.
        let are_sums = cluster.iter().all(|&place| adds_up[place] && lines[place].mark == Mark::Plain);
        let parts = match cluster {
            _ if is_balance && !are_sums => splitter.balances(cluster),
            _ if is_total(cluster) => vec![cluster.clone()],
            _ => splitter.labelled(cluster),
        };
        for part in parts {
            match is_total(&part) {
                true => kinds.extend(splitter.totals(&part).into_iter().map(|lines| Kind::new(lines, Meaning::Total))),
                false => kinds.push(Kind::new(part, Meaning::Continuation)),
            }
        }
    }

    // Centred titles name tables. Where totals follow, or there are many, they name groups.
    let mut titles = BTreeMap::<&str, Vec<usize>>::new();
    let mut places: Vec<usize> = centred.into_iter().flatten().copied().collect();
    places.sort_unstable();
    places.iter().for_each(|&place| titles.entry(lines[place].text()).or_default().push(place));
    if (2..=TITLES).contains(&titles.len()) && kinds.iter().all(|kind| kind.meaning != Meaning::Total) {
        kinds.extend(
            titles.into_values().map(|lines| Kind { is_title: true, ..Kind::new(lines, Meaning::GroupHeading) }),
        );
    } else if !places.is_empty() {
        kinds.push(Kind::new(places, Meaning::Continuation));
    }
    kinds
}

/// Whether the kind holds no data and stands only at the start of the report or at its end.
fn is_title(kind: &Kind, survey: &Survey) -> bool {
    let (lines, rows) = (&survey.lines, &survey.table().lines);
    let (first, last) = (kind.lines[0], kind.lines[kind.lines.len() - 1]);
    let is_set_off = || lines.get(last + 1).is_some_and(|below| below.is_spaced || below.mark == Mark::Rule);
    let opens = match survey.column_headings.first() {
        Some(&headings) => {
            last < headings
                && (lines[last].mark == Mark::PageNumber
                    || !lines[last].first_word().ends_with(':')
                    || lines[1..=last].iter().all(|line| !line.is_spaced) && is_set_off())
        }
        None => last < rows[0] && is_set_off(),
    };
    let is_table = kind.lines.len() > 3 && most(&kind.lines, |place| !lines[place].is_one_phrase());
    let is_like_row = !lines[first].is_spaced && survey.table().could_hold(&lines[first]);
    let closes = rows.last().is_some_and(|&row| {
        first > row + 1
            || (first > row && (lines[first].is_spaced || lines[first].ink().start <= survey.table().indent()))
    });
    kind.meaning == Meaning::Continuation
        && (opens || (closes && !is_like_row))
        && !is_table
        && kind.lines.iter().all(|&place| !lines[place].may_be_data())
}

/// A page's own total, and a sum that is carried to the next page, belong to no group.
fn set_aside_page_sums(kinds: &mut [Kind], lines: &[Printed]) {
    let figures = |place: usize| lines[place].figures().map(move |cell| lines[place].row.text(cell.range.clone()));
    let carries: Vec<usize> = (0..lines.len()).filter(|&place| lines[place].mark == Mark::Carry).collect();
    let is_carried = |pair: &&[usize]| {
        figures(pair[0]).eq(figures(pair[1])) && (pair[0] + 1..=pair[1]).any(|place| lines[place].starts_page)
    };
    let carried: HashSet<usize> = carries.windows(2).filter(is_carried).flatten().copied().collect();
    let is_page_total =
        |place: usize| lines[place].mark == Mark::Total && lines[place].text().split_whitespace().any(words::is_page);
    for kind in kinds.iter_mut().filter(|kind| kind.meaning != Meaning::Detail) {
        if most(&kind.lines, |place| carried.contains(&place) || is_page_total(place)) {
            kind.meaning = Meaning::Ignore;
        }
    }
}

/// Free text under a row or a heading is one kind, however it starts.
fn merge_remarks(kinds: &mut Vec<Kind>, survey: &Survey) {
    let (lines, order) = (&survey.lines, Order::new(kinds));
    let as_remark = |number: usize| {
        let kind = Some(&kinds[number]).filter(|kind| kind.meaning == Meaning::Continuation)?;
        let above = |place: usize| order.before(place).find(|&above| kinds[above].meaning != Meaning::Continuation);
        let is_free_text =
            |line: &Printed| !line.has_amount() && !line.first_word().ends_with(':') && line.is_one_phrase();
        let owner = above(kind.lines[0]);
        let is_remark = most(&kind.lines, |place| above(place) == owner && is_free_text(&lines[place]));
        is_remark.then(|| (number, (owner, lines[kind.lines[0]].ink().start)))
    };
    let remarks: Vec<_> = (0..kinds.len()).filter_map(as_remark).collect();
    for (kind, standing) in &remarks {
        if let Some((first, _)) = remarks.iter().find(|(other, theirs)| other < kind && theirs == standing) {
            let lines = std::mem::take(&mut kinds[*kind].lines);
            kinds[*first].absorb(&lines);
        }
    }
    kinds.retain(|kind| !kind.lines.is_empty());
}
