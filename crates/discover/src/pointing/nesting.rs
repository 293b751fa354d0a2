//! Where a new kind stands in the tree, from the order in which the kinds come in the file.

use fanfold_mapping::{Mapping, Placement, Record, Role, Table};
use fanfold_protocol::Meaning;

use super::corpus::{Corpus, Seen};
use crate::sample::Stretches;

/// The records in the sample, in order, less repeated headings.
pub fn occurrences<'c, 'a>(corpus: &'c Corpus<'a>, mapping: &Mapping) -> Vec<(usize, &'c Seen<'a>)> {
    let kinds = mapping.kinds();
    let mut last_keys = vec![None; kinds.len()];
    let mut found = Vec::new();
    for seen in corpus.lines.iter().filter(|seen| seen.nth == 1) {
        let Some(kind) = seen.kind else { continue };
        let record = kinds[kind].record;
        let in_key = record.fields.iter().filter(|field| record.key.contains(&field.name));
        let key =
            Some((seen.run, in_key.map(|field| seen.row.text(field.range().unwrap_or_default())).collect::<Vec<_>>()));
        if record.key.is_empty() || std::mem::replace(&mut last_keys[kind], key.clone()) != key {
            found.push((kind, seen));
        }
    }
    found
}

/// The kinds' order in the file, by name, so that it holds while the tree is changed.
struct Order(Vec<(String, usize)>);

impl Order {
    fn places<'s>(&'s self, name: &'s str) -> impl Iterator<Item = usize> + 's {
        (0..self.0.len()).filter(move |&place| self.0[place].0 == name)
    }

    fn comes_first(&self, one: &str, other: &str) -> bool {
        self.places(one).next().is_some_and(|first| self.places(other).next().is_none_or(|later| first < later))
    }

    /// The share of the groups under `heading` in which `member` comes. A group that the sample cuts off says nothing.
    fn share_with(&self, heading: &str, member: &str) -> f64 {
        let starts: Vec<usize> = self.places(heading).collect();
        let groups: Vec<&[usize]> = starts.windows(2).filter(|pair| self.0[pair[0]].1 == self.0[pair[1]].1).collect();
        if groups.is_empty() {
            return f64::from(u8::from(self.comes_first(heading, member) && self.places(member).next().is_some()));
        }
        groups.iter().filter(|pair| self.0[pair[0]..pair[1]].iter().any(|(name, _)| name == member)).count() as f64
            / groups.len() as f64
    }

    /// The kind that most often comes straight before `name`, of those that `eligible` accepts.
    fn usually_before(&self, name: &str, eligible: impl Fn(&str) -> bool) -> Option<&str> {
        let mut counts = std::collections::BTreeMap::new();
        for place in self.places(name) {
            if let Some((before, _)) = self.0[..place].iter().rfind(|(other, _)| eligible(other)) {
                *counts.entry(before.as_str()).or_insert(0) += 1;
            }
        }
        counts.into_iter().max_by_key(|(_, count)| *count).map(|(before, _)| before)
    }
}

fn is_heading(record: &Record) -> bool {
    let has_rows_under = record.children.iter().any(|child| child.role == Role::Data);
    record.role == Role::Data && (has_rows_under || (record.table == Table::None && !record.has_checks()))
}

/// Moves the kind `name`, which is first at the top level, to its place.
pub fn place(mapping: &mut Mapping, name: &str, meaning: Meaning, stretches: &Stretches) -> Result<(), String> {
    if matches!(meaning, Meaning::PageHeading | Meaning::Ignore) {
        return Ok(());
    }
    let corpus = Corpus::new(mapping, stretches);
    let kinds = mapping.kinds();
    let order = Order(
        occurrences(&corpus, mapping)
            .into_iter()
            .map(|(kind, seen)| (kinds[kind].record.name.clone(), seen.run))
            .collect(),
    );

    // A heading holds every line of its kind, so it must come before the first.
    let holds = |heading: &Record| {
        let share = order.share_with(&heading.name, name);
        heading.name != name
            && is_heading(heading)
            && order.comes_first(&heading.name, name)
            && if meaning == Meaning::Total { share >= 0.9 } else { share > 0.0 }
    };
    let parent = if meaning == Meaning::Continuation {
        let is_data =
            |other: &str| kinds.iter().any(|kind| kind.record.name == other && kind.record.role == Role::Data);
        let before = order
            .usually_before(name, is_data)
            .ok_or("A continuation adds to the line above it. Say what that line is first.")?;
        mapping.kind_named(before)
    } else {
        (0..kinds.len()).filter(|&kind| holds(kinds[kind].record)).max_by_key(|&kind| kinds[kind].depth)
    };

    // Shapes are looser than labels, so details are tried last; a kind with no match is last of all.
    let siblings: Vec<usize> = (1..kinds.len()).filter(|&kind| kinds[kind].parent == parent).collect();
    let goes_later = |kind: &usize| {
        let record = kinds[*kind].record;
        record.matching.is_empty()
            || (meaning == Meaning::Total && record.role == Role::Data)
            || (meaning == Meaning::GroupHeading && record.table_name().is_some())
    };
    let adopts = |kind: &usize| {
        let record = kinds[*kind].record;
        let share = order.share_with(name, &record.name);
        let is_total = record.table == Table::None && record.children.is_empty();
        meaning == Meaning::GroupHeading
            && record.role == Role::Data
            && order.comes_first(name, &record.name)
            && if is_total { share >= 0.9 } else { share > 0.0 }
    };
    let adopted: Vec<String> =
        siblings.iter().copied().filter(adopts).map(|kind| kinds[kind].record.name.clone()).collect();
    let placement = siblings.iter().copied().find(goes_later).map_or(Placement::Inside(parent), Placement::Before);
    mapping.move_kind(0, placement);
    for child in adopted {
        if let Some(child) = mapping.kind_named(&child) {
            mapping.move_kind(child, Placement::Inside(mapping.kind_named(name)));
        }
    }
    Ok(())
}
