//! How record types nest, from the order in which they come.

use fanfold_mapping::{Record, limits};

/// One record in the sample.
#[derive(Clone, Copy)]
pub struct Step {
    pub kind: usize,
    /// The run of neighbouring lines that it is in. Only run 0 starts with nothing open.
    pub run: usize,
}

/// A tree that grows a kind at a time.
#[derive(Clone)]
pub struct Tree {
    steps: Vec<Step>,
    /// For each kind that has its place: its parent.
    places: Vec<Option<Option<usize>>>,
}

/// How a kind would stand under a parent.
#[derive(Default)]
pub struct Under {
    /// Times that it comes while the parent is closed, and while it is open.
    orphans: usize,
    children: usize,
    /// Whether the parent's kind ever comes again after it, within the same outer group.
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
    pub fn new(steps: Vec<Step>, kinds: usize) -> Self {
        Self { steps, places: vec![None; kinds] }
    }

    pub fn place(&mut self, kind: usize, parent: Option<usize>) {
        self.places[kind] = Some(parent);
    }

    /// Whether a kind could have children, and those their parts.
    pub fn has_room(&self, kind: usize) -> bool {
        self.lineage(kind).count() + 2 < limits::DEPTH
    }

    pub fn parent(&self, kind: usize) -> Option<usize> {
        self.places[kind].flatten()
    }

    /// The kind and those above it.
    pub fn lineage(&self, kind: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(kind), |&kind| self.parent(kind))
    }

    /// The steps of one kind and of the kinds that have their places, each with the placed kind that came before it.
    /// That is `None` at the start of a run.
    pub fn walk(&self, kind: usize) -> impl Iterator<Item = (Step, Option<usize>)> {
        let mut last: Option<Step> = None;
        self.steps.iter().filter(move |step| step.kind == kind || self.places[step.kind].is_some()).map(move |&step| {
            let before = last.filter(|last| last.run == step.run).map(|last| last.kind);
            if step.kind != kind {
                last = Some(step);
            }
            (step, before)
        })
    }

    pub fn under(&self, kind: usize, parent: usize) -> Under {
        let is_under = |outer: Option<usize>| -> Vec<bool> {
            let holds = |inner| outer.is_none_or(|outer| self.lineage(inner).skip(1).any(|above| above == outer));
            (0..self.places.len()).map(holds).collect()
        };
        let (under_parent, under_outer) = (is_under(Some(parent)), is_under(self.parent(parent)));
        let mut under = Under::default();
        // How often it has come in the group that is open, if that was seen to start.
        let mut times: Option<usize> = None;
        let mut has_come = false;
        for (step, before) in self.walk(kind) {
            if before.is_none() {
                (times, has_come) = (None, false);
            }
            if step.kind == kind {
                match before {
                    Some(before) if before == parent || under_parent[before] => under.children += 1,
                    None if step.run > 0 => continue,
                    _ => under.orphans += 1,
                }
                has_come = true;
                times = times.map(|times| times + 1);
                under.with += usize::from(times == Some(1));
                under.repeats |= times > Some(1);
            } else if !under_parent[step.kind] {
                under.without += usize::from(times == Some(0));
                under.alternates |= has_come && step.kind == parent;
                has_come &= under_outer[step.kind];
                times = (step.kind == parent).then_some(0);
            }
        }
        under
    }

    /// The innermost of the kinds that `may_hold` it under which a kind belongs.
    ///
    /// What follows only the last of several groups, as their total does, belongs further out.
    pub fn home(&self, kind: usize, may_hold: impl Fn(usize) -> bool) -> Option<usize> {
        let belongs = |parent: &usize| {
            let under = self.under(kind, *parent);
            under.is_enclosed() && (under.alternates || under.with > under.without * 9)
        };
        let placed = (0..self.places.len()).filter(|&other| other != kind && self.places[other].is_some());
        placed
            .filter(|&parent| may_hold(parent) && self.has_room(parent))
            .filter(belongs)
            .max_by_key(|&parent| self.lineage(parent).count())
    }

    /// The records, each under its parent, with siblings in the order given.
    pub fn records(&self, records: &[(usize, Record)], parent: Option<usize>) -> Vec<Record> {
        let children = records.iter().filter(|(kind, _)| self.parent(*kind) == parent);
        children
            .map(|(kind, record)| Record { children: self.records(records, Some(*kind)), ..record.clone() })
            .collect()
    }
}
