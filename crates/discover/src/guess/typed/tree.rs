//! How record types nest, from the order in which they come.

use fanfold_mapping::{Record, limits};

/// One record in the sample.
#[derive(Clone, Copy)]
pub struct Step {
    pub record_type: usize,
    /// The run of neighbouring lines that it is in. Only run 0 starts with nothing open.
    pub run: usize,
}

/// A tree that grows a record type at a time.
#[derive(Clone)]
pub struct Tree {
    steps: Vec<Step>,
    /// For each record type that has its place: its parent.
    places: Vec<Option<Option<usize>>>,
}

/// How a record type would stand under a parent.
#[derive(Default)]
pub struct Under {
    /// Times that it comes while the parent is closed, and while it is open.
    orphans: usize,
    children: usize,
    /// Whether the parent's record type ever comes again after it, within the same outer group.
    alternates: bool,
    /// The parent's groups that have it, and those that were seen whole and lack it.
    with: usize,
    without: usize,
    /// Whether any one group has it twice.
    pub repeats: bool,
}

impl Under {
    /// Whether the parent is open whenever it comes, but for a few lines that may be damaged.
    pub fn is_enclosed(&self) -> bool {
        self.orphans * 20 < self.children
    }

    pub fn is_in_every_group(&self) -> bool {
        self.without == 0
    }
}

impl Tree {
    pub fn new(steps: Vec<Step>, record_types: usize) -> Self {
        Self { steps, places: vec![None; record_types] }
    }

    pub fn place(&mut self, record_type: usize, parent: Option<usize>) {
        self.places[record_type] = Some(parent);
    }

    /// Whether a record type could have children, and those their parts.
    pub fn has_room(&self, record_type: usize) -> bool {
        self.lineage(record_type).count() + 2 < limits::DEPTH
    }

    pub fn parent(&self, record_type: usize) -> Option<usize> {
        self.places[record_type].flatten()
    }

    /// The record type and those above it.
    pub fn lineage(&self, record_type: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(record_type), |&record_type| self.parent(record_type))
    }

    /// The steps of one record type and of the record types that have their places, each with the placed record type
    /// that came before it. That is `None` at the start of a run.
    pub fn walk(&self, record_type: usize) -> impl Iterator<Item = (Step, Option<usize>)> {
        let mut last: Option<Step> = None;
        self.steps
            .iter()
            .filter(move |step| step.record_type == record_type || self.places[step.record_type].is_some())
            .map(move |&step| {
                let before = last.filter(|last| last.run == step.run).map(|last| last.record_type);
                if step.record_type != record_type {
                    last = Some(step);
                }
                (step, before)
            })
    }

    pub fn under(&self, record_type: usize, parent: usize) -> Under {
        let is_under = |outer: Option<usize>| -> Vec<bool> {
            let holds = |inner| outer.is_none_or(|outer| self.lineage(inner).skip(1).any(|above| above == outer));
            (0..self.places.len()).map(holds).collect()
        };
        let (under_parent, under_outer) = (is_under(Some(parent)), is_under(self.parent(parent)));
        let mut under = Under::default();
        // How often it has come in the group that is open, if that was seen to start.
        let mut times: Option<usize> = None;
        let mut has_come = false;
        for (step, before) in self.walk(record_type) {
            if before.is_none() {
                (times, has_come) = (None, false);
            }
            if step.record_type == record_type {
                match before {
                    Some(before) if before == parent || under_parent[before] => under.children += 1,
                    None if step.run > 0 => continue,
                    _ => under.orphans += 1,
                }
                has_come = true;
                times = times.map(|times| times + 1);
                under.with += usize::from(times == Some(1));
                under.repeats |= times > Some(1);
            } else if !under_parent[step.record_type] {
                under.without += usize::from(times == Some(0));
                under.alternates |= has_come && step.record_type == parent;
                has_come &= under_outer[step.record_type];
                times = (step.record_type == parent).then_some(0);
            }
        }
        under
    }

    /// The innermost of the record types that `may_hold` it under which a record type belongs.
    ///
    /// What follows only the last of several groups, as their total does, belongs further out.
    pub fn home(&self, record_type: usize, may_hold: impl Fn(usize) -> bool) -> Option<usize> {
        let belongs = |parent: &usize| {
            let under = self.under(record_type, *parent);
            under.is_enclosed() && (under.alternates || under.with > under.without * 9)
        };
        let placed = (0..self.places.len()).filter(|&other| other != record_type && self.places[other].is_some());
        placed
            .filter(|&parent| may_hold(parent) && self.has_room(parent))
            .filter(belongs)
            .max_by_key(|&parent| self.lineage(parent).count())
    }

    /// The records, each under its parent, with siblings in the order given.
    pub fn records(&self, records: &[(usize, Record)], parent: Option<usize>) -> Vec<Record> {
        let children = records.iter().filter(|(record_type, _)| self.parent(*record_type) == parent);
        children
            .map(|(record_type, record)| Record {
                children: self.records(records, Some(*record_type)),
                ..record.clone()
            })
            .collect()
    }
}
