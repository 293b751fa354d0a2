//! Makes kinds of the groups of lines that have roles: some are one kind after all, and some belong to another.

use super::{Kind, Outline, Role, Standing};
use crate::search::fields::years;
use crate::search::rows::template::keeps_to_columns;
use crate::search::shares::share_of;
use crate::search::sheet::Printed;
use crate::search::sheet::word::Sort;
use crate::search::sheet::wording::{label, lead, says};
use crate::sorting::{commonest, sort_by_key};

const WRAP: Role = Role::Wrap { above: false };
const PART: Role = Role::Part { heading: None };
/// Kinds that are held against each other.
const COMPARED: usize = 200;
/// A kind that has one line for this many rows is damage.
const RARE: usize = 2000;
/// More rows than this under each heading make a long run.
const LONG_RUN: usize = 200;

pub fn add_kinds(outline: &mut Outline, mut kinds: Vec<Kind>) {
    settle_wraps(outline, &mut kinds);
    sort_by_key(&mut kinds, |kind| std::cmp::Reverse(kind.lines.len()));
    follow_majority(outline, &mut kinds);
    for kind in kinds {
        match outline.kinds.iter().position(|larger| are_one(outline, larger, &kind)) {
            Some(nth) => join(&mut outline.kinds[nth], kind.lines),
            None => outline.kinds.push(kind),
        }
    }
    sort_by_key(&mut outline.kinds, |kind| kind.lines[0]);
    drop_false_headings(outline);
    if let Some(period) = years::period(outline).filter(|period| !outline.told.contains(period)) {
        outline.kinds.iter_mut().filter(|kind| kind.lines.contains(&period)).for_each(|kind| kind.role = Role::Heading);
    }
    drop_loose_ends(outline);
    for kind in 0..outline.kinds.len() {
        if let Some(heading) = heading_that_it_adds_to(outline, kind) {
            outline.kinds[kind].role = Role::Part { heading: Some(heading) };
        }
    }
    join_like_parts(outline);
}

/// A title and a few damaged lines in a long run of rows are no headings, though each has rows under it.
fn drop_false_headings(outline: &mut Outline) {
    let (lines, rows) = (&outline.sheet.lines, &outline.rows);
    let is_damage = |first: usize, place: usize| {
        let is_like_first = place != first && lines[place].words[0].sort == lines[first].words[0].sort;
        let is_like_first = is_like_first && (outline.is_row(first + 1) || lead(&lines[place]) == lead(&lines[first]));
        !is_like_first && outline.is_under_row(place) && outline.is_over_row(place)
    };
    let is_false = |kind: &Kind| {
        let first = kind.lines[0];
        let later = &kind.lines[usize::from(first < rows[0])..];
        // Where some lines are unseen, any odd one would be taken for a lone heading's fellow, but for its label.
        let is_lone_heading =
            || later.is_empty() && (outline.sheet.whole || (first + 1 == rows[0] && label(&lines[first]).is_some()));
        kind.role == Role::Heading
            && kind.lines.len() * LONG_RUN < rows.len()
            && !outline.is_told(kind)
            && later.iter().all(|&place| is_damage(first, place))
            && !is_lone_heading()
    };
    let found: Vec<usize> = (0..outline.kinds.len()).filter(|&kind| is_false(&outline.kinds[kind])).collect();
    found.into_iter().for_each(|kind| outline.kinds[kind].role = Role::Other);
}

/// Lines that start in one place, and stand between the same sorts of line, have the role that most of them have.
/// The `kinds` come with the largest first.
fn follow_majority(outline: &Outline, kinds: &mut [Kind]) {
    let lines = &outline.sheet.lines;
    let company = |&place: &usize| {
        let line = &lines[place];
        let is_text = !line.has_figures() && !line.says_page && outline.standings[place] == Standing::Other;
        is_text
            .then(|| (line.start(), outline.is_under_row(place), outline.is_over_row(place), outline.is_row(place + 1)))
    };
    let usual: Vec<_> =
        kinds.iter().take(COMPARED).map(|kind| commonest(kind.lines.iter().map(company)).flatten()).collect();
    for nth in 1..usual.len() {
        let own = &kinds[nth];
        let outweighs = |other: &usize| {
            let (kind, gaps) = (&kinds[*other], outline.gaps(&kinds[*other].lines));
            usual[*other] == usual[nth]
                && kind.role != Role::Other
                && kind.lines.len() >= own.lines.len() * 2
                && label(&lines[kind.lines[0]]).is_none()
                && own.lines.iter().all(|&place| gaps.binary_search(&outline.gap(place)).is_err())
        };
        let touches_row = usual[nth].is_some_and(|(_, is_under, _, leads)| is_under || leads);
        if let Some(other) = (0..nth).find(outweighs).filter(|_| touches_row && !outline.is_told(own)) {
            kinds[nth].role = kinds[other].role;
        }
    }
}

fn join(kind: &mut Kind, lines: Vec<usize>) {
    kind.lines.extend(lines);
    kind.lines.sort_unstable();
}

/// Lines that start in one place and take turns are all parts, if some are. And a line that a page break has cut off
/// from its row is a wrap like the others.
fn settle_wraps(outline: &Outline, kinds: &mut [Kind]) {
    let (lines, columns) = (&outline.sheet.lines, &outline.template.columns);
    let start = |kind: &Kind| lines[kind.lines[0]].start();
    let is_cut_off = |&place: &usize| {
        let leads_on =
            outline.is_row(place + 1) || lines.get(place + 1).is_some_and(|next| next.start() == lines[place].start());
        let is_among_rows = outline.gap(place) > 0 && outline.standings[place] == Standing::Other;
        is_among_rows && leads_on && keeps_to_columns(&lines[place], columns, |column| !column.holds_numbers())
    };
    for nth in 0..kinds.len().min(COMPARED) {
        let at = start(&kinds[nth]);
        let gaps = |role: Role| {
            let has_own_label =
                |kind: &Kind| role == PART && kind.lines.len() > 1 && label(&lines[kind.lines[0]]).is_some();
            let own = kinds.iter().filter(|kind| kind.role == role && start(kind) == at && !has_own_label(kind));
            own.flat_map(|kind| &kind.lines).map(|&place| outline.gap(place)).collect::<Vec<usize>>()
        };
        match kinds[nth].role {
            WRAP => {
                let (mut wraps, parts) = (gaps(WRAP), gaps(PART));
                wraps.sort_unstable();
                if parts.len() * 8 > wraps.len() && parts.iter().all(|gap| wraps.binary_search(gap).is_err()) {
                    kinds
                        .iter_mut()
                        .filter(|kind| kind.role == WRAP && start(kind) == at)
                        .for_each(|kind| kind.role = PART);
                }
            }
            Role::Other
                if at > columns[0].range.start && kinds[nth].lines.iter().all(is_cut_off) && gaps(WRAP).len() > 2 =>
            {
                kinds[nth].role = WRAP
            }
            _ => {}
        }
    }
}

/// Wraps always are, and headings or parts if they start alike and take turns.
fn are_one(outline: &Outline, kind: &Kind, smaller: &Kind) -> bool {
    if kind.role != smaller.role || matches!(kind.role, Role::Other | Role::Total | Role::Wrap { .. }) {
        return kind.role == smaller.role && matches!(kind.role, Role::Wrap { .. });
    }
    let lines = &outline.sheet.lines;
    let (one, other) = (&lines[kind.lines[0]], &lines[smaller.lines[0]]);
    let (first, other_first) = (one.words[0], other.words[0]);
    let has_own_label = |kind: &Kind| match kind.lines[..] {
        [first, second, ..] => label(&lines[first]).is_some() && label(&lines[first]) == label(&lines[second]),
        _ => false,
    };
    let is_labelled = has_own_label(kind) || (has_own_label(smaller) && smaller.lines.len() * 5 > kind.lines.len());
    let starts_alike = one.start().abs_diff(other.start()) <= u32::from(smaller.lines.len() * 20 < kind.lines.len());
    let is_centred = (one.start() + one.end()).abs_diff(other.start() + other.end()) <= 2;
    let is_placed = starts_alike || is_centred || (first.sort.is_number() && first.edge == other_first.edge);
    let is_alike = outline.is_told(kind)
        || first.sort.has_digits() == other_first.sort.has_digits()
        || one.phrases.len().max(other.phrases.len()) == 1;
    let come_together = || {
        let gaps = outline.gaps(&kind.lines);
        share_of(&smaller.lines, |&place| gaps.binary_search(&outline.gap(place)).is_ok()) > 0.2
    };
    is_placed && is_alike && !is_labelled && !come_together()
}

/// Leaves out the rare kinds, and each line that would add to a row which a heading or a total has closed.
fn drop_loose_ends(outline: &mut Outline) {
    let lines = &outline.sheet.lines;
    let mut closers: Vec<usize> = outline.lines_with(|role| role == Role::Total).collect();
    for kind in outline.kinds.iter().filter(|kind| kind.role == Role::Heading) {
        closers.extend(
            kind.lines.windows(2).filter(|pair| says(&lines[pair[0]]) != says(&lines[pair[1]])).map(|pair| pair[1]),
        );
    }
    closers.sort_unstable();
    let (mut kinds, mut loose) = (std::mem::take(&mut outline.kinds), Vec::new());
    for kind in kinds.iter_mut().filter(|kind| matches!(kind.role, Role::Part { .. } | Role::Wrap { .. })) {
        let (is_rare, is_above) = (
            outline.told.is_empty() && kind.lines.len() * RARE < outline.rows.len(),
            kind.role == Role::Wrap { above: true },
        );
        let is_closed = |place: usize| {
            closers[..closers.partition_point(|closer| *closer < place)]
                .last()
                .is_some_and(|&closer| outline.gap(closer) == outline.gap(place))
        };
        loose.extend(kind.lines.extract_if(.., |place| is_rare || (!is_above && is_closed(*place))));
    }
    loose.sort_unstable();
    kinds.push(Kind { role: Role::Other, lines: loose });
    kinds.retain(|kind| !kind.lines.is_empty());
    outline.kinds = kinds;
}

/// A heading that only ever comes under another adds to that one, and so do the odd lines between them and the rows.
fn heading_that_it_adds_to(outline: &Outline, kind: usize) -> Option<usize> {
    let (lines, Kind { role, lines: own }) = (&outline.sheet.lines, &outline.kinds[kind]);
    if *role != Role::Heading && (*role != Role::Other || outline.is_told(&outline.kinds[kind])) {
        return None;
    }
    let headings: Vec<usize> = (0..outline.kinds.len())
        .filter(|&other| other != kind && outline.kinds[other].role == Role::Heading)
        .take(COMPARED)
        .collect();
    let heading_at =
        |place: usize| headings.iter().copied().find(|&other| outline.kinds[other].lines.binary_search(&place).is_ok());
    let outer = (0..own[0]).rev().take(40).take_while(|&above| !outline.is_row(above)).find_map(heading_at)?;
    let above = &outline.kinds[outer].lines;

    let is_plain = |place: usize| {
        outline.standings[place] == Standing::Other
            && label(&lines[place]).is_none()
            && !outline.has_figures_in_columns(&lines[place])
    };
    let follows = |&place: &usize| {
        let nth = above.partition_point(|other| *other < place).max(1) - 1;
        let opens = nth == 0 || says(&lines[above[nth]]) != says(&lines[above[nth - 1]]);
        let is_close = *role == Role::Heading
            || (is_plain(place) && (above[nth] + 1..=place).all(|line| outline.sheet.touches_above(line)));
        above[nth] < place && outline.gap(above[nth]) == outline.gap(place) && opens && is_close
    };
    let is_fellow = |other: &Kind| {
        let line = &lines[other.lines[0]];
        other.role == Role::Part { heading: Some(outer) }
            && line.start() == lines[own[0]].start()
            && label(line).is_none()
    };
    let is_wanted = match role {
        Role::Heading => own.len() > 1,
        _ => {
            let has_number = own.len() == above.len() && lines[own[0]].numbers().count() == 1;
            has_number
                || says(&lines[own[0]]) != says(&lines[own[own.len() - 1]])
                || outline.kinds.iter().any(is_fellow)
        }
    };
    let is_paged = || share_of(outline.sheet.pick(above), |line| line.says_page || line.starts_page) > 0.5;
    (is_wanted && above.len() > 1 && !is_paged() && own.iter().all(follows)).then_some(outer)
}

/// Parts with nothing but a text in the same place cannot be told apart, and are one text.
fn join_like_parts(outline: &mut Outline) {
    let lines = &outline.sheet.lines;
    let is_text = |line: &Printed| {
        let is_unbroken = line.words.windows(2).all(|pair| pair[1].start <= pair[0].end + 2);
        is_unbroken && label(line).is_none() && line.words.iter().any(|word| word.sort == Sort::Text)
    };
    let key = |kind: &Kind| {
        let are_texts =
            matches!(kind.role, Role::Part { .. }) && share_of(&kind.lines, |&place| is_text(&lines[place])) > 0.8;
        are_texts.then(|| (kind.role, lines[kind.lines[0]].start()))
    };
    let keys: Vec<_> = outline.kinds.iter().map(key).collect();
    for (nth, own) in keys.iter().enumerate().filter(|(_, key)| key.is_some()) {
        if let Some(first) = keys[..nth].iter().position(|other| other == own) {
            // Parts know their headings by number, so the kind keeps its place.
            let more = std::mem::replace(&mut outline.kinds[nth], Kind { role: Role::Other, lines: Vec::new() }).lines;
            join(&mut outline.kinds[first], more);
        }
    }
}
