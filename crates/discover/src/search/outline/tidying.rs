//! Makes line types of the groups of lines that have roles: some are one line type after all, and some belong to
//! another.

use super::{LineClass, LineType, Outline, Role};
use crate::search::fields::years;
use crate::search::printout::PrintedLine;
use crate::search::printout::word::Sort;
use crate::search::printout::wording::{label, lead, says};
use crate::search::rows::template::keeps_to_columns;
use crate::search::shares::share_of;
use crate::sorting::{commonest, sort_by_key};

const WRAP: Role = Role::Wrap { above: false };
const PART: Role = Role::Part { heading: None };
/// Line types that are held against each other.
const COMPARED: usize = 200;
/// A line type that has one line for this many rows is damage.
const RARE: usize = 2000;
/// More rows than this under each heading make a long run.
const LONG_RUN: usize = 200;

pub fn add_line_types(outline: &mut Outline, mut line_types: Vec<LineType>) {
    settle_wraps(outline, &mut line_types);
    sort_by_key(&mut line_types, |line_type| std::cmp::Reverse(line_type.lines.len()));
    follow_majority(outline, &mut line_types);
    for line_type in line_types {
        match outline.line_types.iter().position(|larger| are_one(outline, larger, &line_type)) {
            Some(nth) => join(&mut outline.line_types[nth], line_type.lines),
            None => outline.line_types.push(line_type),
        }
    }
    sort_by_key(&mut outline.line_types, |line_type| line_type.lines[0]);
    drop_false_headings(outline);
    if let Some(period) = years::period(outline).filter(|period| !outline.hinted.contains(period)) {
        outline
            .line_types
            .iter_mut()
            .filter(|line_type| line_type.lines.contains(&period))
            .for_each(|line_type| line_type.role = Role::Heading);
    }
    drop_loose_ends(outline);
    for line_type in 0..outline.line_types.len() {
        if let Some(heading) = heading_that_it_adds_to(outline, line_type) {
            outline.line_types[line_type].role = Role::Part { heading: Some(heading) };
        }
    }
    join_like_parts(outline);
}

/// A title and a few damaged lines in a long run of rows are no headings, though each has rows under it.
fn drop_false_headings(outline: &mut Outline) {
    let (lines, rows) = (&outline.printout.lines, &outline.rows);
    let is_damage = |first: usize, place: usize| {
        let is_like_first = place != first && lines[place].words[0].sort == lines[first].words[0].sort;
        let is_like_first = is_like_first && (outline.is_row(first + 1) || lead(&lines[place]) == lead(&lines[first]));
        !is_like_first && outline.is_under_row(place) && outline.is_over_row(place)
    };
    let is_false = |line_type: &LineType| {
        let first = line_type.lines[0];
        let later = &line_type.lines[usize::from(first < rows[0])..];
        // Where some lines are unseen, any odd one would be taken for a lone heading's fellow, but for its label.
        let is_lone_heading =
            || later.is_empty() && (outline.printout.whole || (first + 1 == rows[0] && label(&lines[first]).is_some()));
        line_type.role == Role::Heading
            && line_type.lines.len() * LONG_RUN < rows.len()
            && !outline.is_hinted(line_type)
            && later.iter().all(|&place| is_damage(first, place))
            && !is_lone_heading()
    };
    let found: Vec<usize> =
        (0..outline.line_types.len()).filter(|&line_type| is_false(&outline.line_types[line_type])).collect();
    found.into_iter().for_each(|line_type| outline.line_types[line_type].role = Role::Other);
}

/// Lines that start in one place, and stand between the same sorts of line, have the role that most of them have.
/// The `line_types` come with the largest first.
fn follow_majority(outline: &Outline, line_types: &mut [LineType]) {
    let lines = &outline.printout.lines;
    let company = |&place: &usize| {
        let line = &lines[place];
        let is_text = !line.has_figures() && !line.says_page && outline.classes[place] == LineClass::Other;
        is_text
            .then(|| (line.start(), outline.is_under_row(place), outline.is_over_row(place), outline.is_row(place + 1)))
    };
    let usual: Vec<_> = line_types
        .iter()
        .take(COMPARED)
        .map(|line_type| commonest(line_type.lines.iter().map(company)).flatten())
        .collect();
    for nth in 1..usual.len() {
        let own = &line_types[nth];
        let outweighs = |other: &usize| {
            let (line_type, gaps) = (&line_types[*other], outline.gaps(&line_types[*other].lines));
            usual[*other] == usual[nth]
                && line_type.role != Role::Other
                && line_type.lines.len() >= own.lines.len() * 2
                && label(&lines[line_type.lines[0]]).is_none()
                && own.lines.iter().all(|&place| gaps.binary_search(&outline.gap(place)).is_err())
        };
        let touches_row = usual[nth].is_some_and(|(_, is_under, _, leads)| is_under || leads);
        if let Some(other) = (0..nth).find(outweighs).filter(|_| touches_row && !outline.is_hinted(own)) {
            line_types[nth].role = line_types[other].role;
        }
    }
}

fn join(line_type: &mut LineType, lines: Vec<usize>) {
    line_type.lines.extend(lines);
    line_type.lines.sort_unstable();
}

/// Lines that start in one place and take turns are all parts, if some are. And a line that a page break has cut off
/// from its row is a wrap like the others.
fn settle_wraps(outline: &Outline, line_types: &mut [LineType]) {
    let (lines, columns) = (&outline.printout.lines, &outline.template.columns);
    let start = |line_type: &LineType| lines[line_type.lines[0]].start();
    let is_cut_off = |&place: &usize| {
        let leads_on =
            outline.is_row(place + 1) || lines.get(place + 1).is_some_and(|next| next.start() == lines[place].start());
        let is_among_rows = outline.gap(place) > 0 && outline.classes[place] == LineClass::Other;
        is_among_rows && leads_on && keeps_to_columns(&lines[place], columns, |column| !column.holds_numbers())
    };
    for nth in 0..line_types.len().min(COMPARED) {
        let at = start(&line_types[nth]);
        let gaps = |role: Role| {
            let has_own_label = |line_type: &LineType| {
                role == PART && line_type.lines.len() > 1 && label(&lines[line_type.lines[0]]).is_some()
            };
            let own = line_types
                .iter()
                .filter(|line_type| line_type.role == role && start(line_type) == at && !has_own_label(line_type));
            own.flat_map(|line_type| &line_type.lines).map(|&place| outline.gap(place)).collect::<Vec<usize>>()
        };
        match line_types[nth].role {
            WRAP => {
                let (mut wraps, parts) = (gaps(WRAP), gaps(PART));
                wraps.sort_unstable();
                if parts.len() * 8 > wraps.len() && parts.iter().all(|gap| wraps.binary_search(gap).is_err()) {
                    line_types
                        .iter_mut()
                        .filter(|line_type| line_type.role == WRAP && start(line_type) == at)
                        .for_each(|line_type| line_type.role = PART);
                }
            }
            Role::Other
                if at > columns[0].range.start
                    && line_types[nth].lines.iter().all(is_cut_off)
                    && gaps(WRAP).len() > 2 =>
            {
                line_types[nth].role = WRAP
            }
            _ => {}
        }
    }
}

/// Wraps always are, and headings or parts if they start alike and take turns.
fn are_one(outline: &Outline, line_type: &LineType, smaller: &LineType) -> bool {
    if line_type.role != smaller.role || matches!(line_type.role, Role::Other | Role::Total | Role::Wrap { .. }) {
        return line_type.role == smaller.role && matches!(line_type.role, Role::Wrap { .. });
    }
    let lines = &outline.printout.lines;
    let (one, other) = (&lines[line_type.lines[0]], &lines[smaller.lines[0]]);
    let (first, other_first) = (one.words[0], other.words[0]);
    let has_own_label = |line_type: &LineType| match line_type.lines[..] {
        [first, second, ..] => label(&lines[first]).is_some() && label(&lines[first]) == label(&lines[second]),
        _ => false,
    };
    let is_labelled =
        has_own_label(line_type) || (has_own_label(smaller) && smaller.lines.len() * 5 > line_type.lines.len());
    let starts_alike =
        one.start().abs_diff(other.start()) <= u32::from(smaller.lines.len() * 20 < line_type.lines.len());
    let is_centred = (one.start() + one.end()).abs_diff(other.start() + other.end()) <= 2;
    let is_placed = starts_alike || is_centred || (first.sort.is_number() && first.edge == other_first.edge);
    let is_alike = outline.is_hinted(line_type)
        || first.sort.has_digits() == other_first.sort.has_digits()
        || one.phrases.len().max(other.phrases.len()) == 1;
    let come_together = || {
        let gaps = outline.gaps(&line_type.lines);
        share_of(&smaller.lines, |&place| gaps.binary_search(&outline.gap(place)).is_ok()) > 0.2
    };
    is_placed && is_alike && !is_labelled && !come_together()
}

/// Leaves out the rare line types, and each line that would add to a row which a heading or a total has closed.
fn drop_loose_ends(outline: &mut Outline) {
    let lines = &outline.printout.lines;
    let mut closers: Vec<usize> = outline.lines_with(|role| role == Role::Total).collect();
    for line_type in outline.line_types.iter().filter(|line_type| line_type.role == Role::Heading) {
        closers.extend(
            line_type
                .lines
                .windows(2)
                .filter(|pair| says(&lines[pair[0]]) != says(&lines[pair[1]]))
                .map(|pair| pair[1]),
        );
    }
    closers.sort_unstable();
    let (mut line_types, mut loose) = (std::mem::take(&mut outline.line_types), Vec::new());
    for line_type in
        line_types.iter_mut().filter(|line_type| matches!(line_type.role, Role::Part { .. } | Role::Wrap { .. }))
    {
        let (is_rare, is_above) = (
            outline.hinted.is_empty() && line_type.lines.len() * RARE < outline.rows.len(),
            line_type.role == Role::Wrap { above: true },
        );
        let is_closed = |place: usize| {
            closers[..closers.partition_point(|closer| *closer < place)]
                .last()
                .is_some_and(|&closer| outline.gap(closer) == outline.gap(place))
        };
        loose.extend(line_type.lines.extract_if(.., |place| is_rare || (!is_above && is_closed(*place))));
    }
    loose.sort_unstable();
    line_types.push(LineType { role: Role::Other, lines: loose });
    line_types.retain(|line_type| !line_type.lines.is_empty());
    outline.line_types = line_types;
}

/// A heading that only ever comes under another adds to that one, and so do the odd lines between them and the rows.
fn heading_that_it_adds_to(outline: &Outline, line_type: usize) -> Option<usize> {
    let (lines, LineType { role, lines: own }) = (&outline.printout.lines, &outline.line_types[line_type]);
    if *role != Role::Heading && (*role != Role::Other || outline.is_hinted(&outline.line_types[line_type])) {
        return None;
    }
    let headings: Vec<usize> = (0..outline.line_types.len())
        .filter(|&other| other != line_type && outline.line_types[other].role == Role::Heading)
        .take(COMPARED)
        .collect();
    let heading_at = |place: usize| {
        headings.iter().copied().find(|&other| outline.line_types[other].lines.binary_search(&place).is_ok())
    };
    let outer = (0..own[0]).rev().take(40).take_while(|&above| !outline.is_row(above)).find_map(heading_at)?;
    let above = &outline.line_types[outer].lines;

    let is_plain = |place: usize| {
        outline.classes[place] == LineClass::Other
            && label(&lines[place]).is_none()
            && !outline.has_figures_in_columns(&lines[place])
    };
    let follows = |&place: &usize| {
        let nth = above.partition_point(|other| *other < place).max(1) - 1;
        let opens = nth == 0 || says(&lines[above[nth]]) != says(&lines[above[nth - 1]]);
        let is_close = *role == Role::Heading
            || (is_plain(place) && (above[nth] + 1..=place).all(|line| outline.printout.touches_above(line)));
        above[nth] < place && outline.gap(above[nth]) == outline.gap(place) && opens && is_close
    };
    let is_fellow = |other: &LineType| {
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
                || outline.line_types.iter().any(is_fellow)
        }
    };
    let is_paged = || share_of(outline.printout.pick(above), |line| line.says_page || line.starts_page) > 0.5;
    (is_wanted && above.len() > 1 && !is_paged() && own.iter().all(follows)).then_some(outer)
}

/// Parts with nothing but a text in the same place cannot be told apart, and are one text.
fn join_like_parts(outline: &mut Outline) {
    let lines = &outline.printout.lines;
    let is_text = |line: &PrintedLine| {
        let is_unbroken = line.words.windows(2).all(|pair| pair[1].start <= pair[0].end + 2);
        is_unbroken && label(line).is_none() && line.words.iter().any(|word| word.sort == Sort::Text)
    };
    let key = |line_type: &LineType| {
        let are_texts = matches!(line_type.role, Role::Part { .. })
            && share_of(&line_type.lines, |&place| is_text(&lines[place])) > 0.8;
        are_texts.then(|| (line_type.role, lines[line_type.lines[0]].start()))
    };
    let keys: Vec<_> = outline.line_types.iter().map(key).collect();
    for (nth, own) in keys.iter().enumerate().filter(|(_, key)| key.is_some()) {
        if let Some(first) = keys[..nth].iter().position(|other| other == own) {
            // Parts know their headings by number, so the line type keeps its place.
            let more =
                std::mem::replace(&mut outline.line_types[nth], LineType { role: Role::Other, lines: Vec::new() })
                    .lines;
            join(&mut outline.line_types[first], more);
        }
    }
}
