//! Where each kind of a report stands in the tree.

use std::collections::BTreeMap;

use fanfold_protocol::Meaning;

use super::kind::{Kind, Order};
use super::places::most;
use super::printed::Mark;
use super::survey::Survey;
use crate::guess::cells::Sort;
use crate::guess::outline::{Outline, Step, Tenancy};

pub struct Nesting {
    pub order: Order,
    pub outline: Outline,
    /// For each kind, how it stands under its parent.
    pub tenancies: Vec<Tenancy>,
    /// Tables whose rows also come under other headings than their parent, each with such a heading.
    pub also_under: Vec<(usize, Option<usize>)>,
}

/// A continuation that can add to no line becomes a table.
pub fn find(kinds: &mut [Kind], survey: &Survey) -> Nesting {
    let (lines, order) = (&survey.lines, Order::new(kinds));
    for kind in 0..kinds.len() {
        kinds[kind].stands_for = usual_heading(kind, kinds, &order);
    }
    let fresh = order
        .0
        .iter()
        .filter(|(place, kind)| kinds[*kind].is_title || kinds[*kind].repeats.binary_search(place).is_err());
    let mut outline = Outline::new(
        fresh
            .map(|&(place, kind)| Step { kind: kinds[kind].stands_for.unwrap_or(kind), run: lines[place].run })
            .collect(),
        kinds.len(),
    );
    let of = |meaning: Meaning| (0..kinds.len()).filter(|&kind| kinds[kind].meaning == meaning).collect::<Vec<_>>();
    let (mut headings, tables) = (of(Meaning::GroupHeading), of(Meaning::Detail));
    headings.retain(|&kind| kinds[kind].stands_for.is_none());
    let mut tenancies: Vec<Tenancy> = kinds.iter().map(|_| Tenancy::default()).collect();
    let mut place = |outline: &mut Outline, kind: usize, parent: Option<usize>| {
        tenancies[kind] = parent.map(|parent| outline.tenancy(kind, parent)).unwrap_or_default();
        outline.place(kind, parent);
        tenancies[kind].repeats
    };

    for (rank, &kind) in headings.iter().enumerate() {
        let encloses = |outer: &usize| {
            !(kinds[*outer].is_title && kinds[kind].is_title)
                && outline.has_room(*outer)
                && outline.tenancy(kind, *outer).is_enclosed()
        };
        let parent = headings[..rank].iter().copied().rfind(encloses);
        place(&mut outline, kind, parent);
    }
    for kind in of(Meaning::Total) {
        let parent = outline.home(kind, |parent| headings.contains(&parent));
        place(&mut outline, kind, parent);
    }

    let mut also_under = Vec::new();
    let mut homes = Vec::new();
    for &kind in &tables {
        let mut rows = BTreeMap::<Option<usize>, usize>::new();
        for (_, before) in
            outline.walk(kind).filter(|(step, before)| step.kind == kind && (step.run == 0 || before.is_some()))
        {
            let heading = before.and_then(|before| outline.lineage(before).find(|open| headings.contains(open)));
            *rows.entry(heading).or_default() += 1;
        }
        let home = rows.iter().max_by_key(|(_, count)| **count).and_then(|(heading, _)| *heading);
        also_under.extend(rows.into_keys().filter(|heading| *heading != home).map(|heading| (kind, heading)));
        homes.push((kind, home));
    }
    homes.into_iter().for_each(|(kind, home)| _ = place(&mut outline, kind, home));

    // Now that the rows have their places, it shows which groups lack a total.
    for kind in of(Meaning::Total) {
        let parent = outline.parent(kind);
        place(&mut outline, kind, parent);
    }

    for kind in of(Meaning::Continuation) {
        let places = &kinds[kind].lines;
        let has_figures = most(places, |place| {
            lines[place].has_amount()
                || (survey.table().has_figure_under(&lines[place]) && lines[place].figures().count() > 1)
        });
        let above = |place: usize| order.before(place).find(|&above| kinds[above].meaning != Meaning::Continuation);
        let continued = above(places[0]).filter(|table| {
            !has_figures && tables.contains(table) && most(places, |place| above(place) == Some(*table))
        });
        let parent =
            continued.or_else(|| outline.home(kind, |parent| headings.contains(&parent) || tables.contains(&parent)));
        let repeats = place(&mut outline, kind, parent);
        // Odd rows must not vanish into a heading's fields.
        let is_occasional = parent.is_some_and(|parent| outline.tenancy(kind, parent).is_occasional());
        let first = &lines[places[0]];
        let is_like_row = first.ink().start <= survey.table().indent()
            || (first.figures().count() > 1 && survey.table().has_figure_under(first));
        if parent.is_none() || (has_figures && (repeats || (is_occasional && is_like_row))) {
            let table = survey.table();
            let could_be_row = |&place: &usize| {
                let line = &lines[place];
                line.mark == Mark::Plain
                    && line.opening().sort != Sort::Amount
                    && table.has_figure_under(line)
                    && !line.is_spaced
                    && !line.first_word().ends_with(':')
                    && order.before(place).find(|&above| above != kind) == Some(0)
            };
            let joins = first.ink().start <= table.indent() && also_under.is_empty() && places.iter().all(could_be_row);
            let kind = &mut kinds[kind];
            (kind.meaning, kind.stands_for, kind.is_apart) = (Meaning::Detail, joins.then_some(0), !joins);
        }
    }
    for (number, kind) in kinds.iter().enumerate() {
        if let Some(usual) = kind.stands_for {
            outline.place(number, outline.parent(usual));
        }
    }
    Nesting { order, outline, tenancies, also_under }
}

/// The earlier heading that leads to the same lines as this one, unless this one is seen to stand inside its groups.
fn usual_heading(number: usize, kinds: &[Kind], order: &Order) -> Option<usize> {
    let is_heading = |kind: usize| kinds[kind].meaning == Meaning::GroupHeading && !kinds[kind].is_title;
    let counts = |kind: &usize| kinds[*kind].meaning != Meaning::Continuation;
    let (above, below) = (|place| order.before(place).find(counts), |place| order.after(place).find(counts));
    let places = &kinds[number].lines;
    let next = below(places[0]).filter(|_| is_heading(number))?;
    let usual = (0..number).rfind(|&other| {
        is_heading(other)
            && kinds[other].stands_for.is_none()
            && kinds[other].lines.iter().any(|&place| below(place) == Some(next))
    })?;
    let follows = |place: usize, meaning: Meaning| above(place).is_some_and(|kind| kinds[kind].meaning == meaning);
    let ends_in_total = most(&kinds[usual].lines[1..], |place| follows(place, Meaning::Total));
    let is_inside = |place: usize| above(place) == Some(usual) || (ends_in_total && follows(place, Meaning::Detail));
    // What nearly every group has is a part of it.
    let mut groups: Vec<usize> =
        places.iter().map(|place| kinds[usual].lines.partition_point(|start| start < place)).collect();
    groups.dedup();
    let is_custom = places.len() > 1 && groups.len() * 4 >= kinds[usual].lines.len() * 3;
    (!is_custom && places.iter().filter(|&&place| is_inside(place)).count() * 4 < places.len()).then_some(usual)
}
