//! Where a new kind stands in the tree, from the order in which the kinds come in the file.

use fanfold_core::Line;
use fanfold_mapping::{Field, Mapping, Placement, Record, Role};
use fanfold_protocol::Meaning;

use crate::kinds::corpus::Corpus;
use crate::sample::Stretches;

/// The number that stands for the new kind.
const NEW: usize = usize::MAX;

/// The records in the sample: each one's kind and run.
struct Order(Vec<(usize, usize)>);

impl Order {
    fn new(corpus: &Corpus, record: &Record, example: &Line) -> Self {
        let is_claimed = corpus.claimed_by(&record.matching, example);
        let (mut order, mut last_key) = (Vec::new(), None);
        for seen in corpus.lines.iter().filter(|seen| seen.nth == 1) {
            if !is_claimed(seen) {
                order.extend(seen.kind.filter(|_| !seen.repeats).map(|kind| (kind, seen.run)));
                continue;
            }
            let key = record
                .fields
                .iter()
                .find(|field| record.key.contains(&field.name))
                .and_then(Field::range)
                .map(|range| seen.row.text(range));
            if key.is_none() || std::mem::replace(&mut last_key, key) != key {
                order.push((NEW, seen.run));
            }
        }
        Self(order)
    }

    fn places(&self, kind: usize) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(move |&place| self.0[place].0 == kind)
    }

    fn comes_first(&self, one: usize, other: usize) -> bool {
        self.places(one).next().is_some_and(|first| self.places(other).next().is_none_or(|later| first < later))
    }

    /// The share of the groups under `heading` in which `member` comes. A group that the sample cuts off says nothing.
    fn share_with(&self, heading: usize, member: usize) -> f64 {
        let starts: Vec<usize> = self.places(heading).collect();
        let groups: Vec<&[usize]> = starts.windows(2).filter(|pair| self.0[pair[0]].1 == self.0[pair[1]].1).collect();
        if groups.is_empty() {
            return f64::from(u8::from(self.comes_first(heading, member) && self.places(member).next().is_some()));
        }
        let has_member = |pair: &&&[usize]| self.0[pair[0]..pair[1]].iter().any(|(kind, _)| *kind == member);
        groups.iter().filter(has_member).count() as f64 / groups.len() as f64
    }

    /// Whether each run of the new kind comes straight after `kind`.
    fn always_follows(&self, kind: usize) -> bool {
        self.places(NEW).all(|place| place == 0 || [NEW, kind].contains(&self.0[place - 1].0))
    }
}

/// Adds a data record or a part to the tree.
pub fn insert(
    mapping: &mut Mapping,
    record: Record,
    meaning: Meaning,
    stretches: &Stretches,
    example: &Line,
) -> Result<(), String> {
    let corpus = Corpus::new(mapping, stretches);
    let kinds = mapping.kinds();
    let order = Order::new(&corpus, &record, example);
    let is_heading = |kind: usize| {
        let record = kinds[kind].record;
        record.children.iter().any(|child| child.role == Role::Data)
            || (record.table_name().is_none() && !record.is_total())
    };

    let open = corpus.find(example).and_then(|seen| seen.open);
    let holds = |&kind: &usize| match meaning {
        Meaning::Continuation => true,
        // In a bank file, addenda belong to the entry before them.
        Meaning::Detail => {
            is_heading(kind)
                || (corpus.type_codes().is_some() && !kinds[kind].record.is_total() && order.always_follows(kind))
        }
        Meaning::Total => is_heading(kind) && order.share_with(kind, NEW) >= 0.9,
        _ => {
            is_heading(kind) && order.comes_first(kind, NEW) && order.places(kind).count() <= order.places(NEW).count()
        }
    };
    let parent = std::iter::successors(open, |&kind| kinds[kind].parent).find(holds);
    if meaning == Meaning::Continuation && parent.is_none() {
        return Err("A continuation adds to the line above it. Say what that line is first.".into());
    }

    let siblings = || (0..kinds.len()).filter(|&kind| kinds[kind].parent == parent);
    let is_adopted = |&kind: &usize| {
        let least = if kinds[kind].record.is_total() { 0.9 } else { f64::MIN_POSITIVE };
        meaning == Meaning::GroupHeading
            && kinds[kind].record.role == Role::Data
            && order.comes_first(NEW, kind)
            && order.share_with(NEW, kind) >= least
    };
    let adopted: Vec<String> = siblings().filter(is_adopted).map(|kind| kinds[kind].record.name.clone()).collect();

    // The tree reads as the report does, totals last; but a kind whose match is too loose is tried later.
    let goes_later = |&kind: &usize| {
        let other = kinds[kind].record;
        let would_take =
            corpus.find(example).and_then(|seen| seen.kind).is_some_and(|taker| kinds[kind].subtree.contains(&taker));
        other.role != Role::Page
            && other.role != Role::Ignore
            && (would_take || other.matching.is_empty() || (other.is_total() && meaning != Meaning::Total))
    };
    let (name, placement) =
        (record.name.clone(), siblings().find(goes_later).map_or(Placement::Inside(parent), Placement::Before));
    mapping.insert_kind(record, placement);
    for child in adopted {
        if let Some(child) = mapping.kind_named(&child) {
            mapping.move_kind(child, Placement::Inside(mapping.kind_named(&name)));
        }
    }
    Ok(())
}
