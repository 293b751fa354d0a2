//! A kind of line in a report, and the order in which the kinds come.

use fanfold_protocol::Meaning;

/// How far from a line its neighbours are looked for.
const NEAR: usize = 100;

pub struct Kind<'a> {
    pub lines: Vec<usize>,
    pub meaning: Meaning,
    /// Whether it is the title of a table, and all its lines say the same.
    pub is_title: bool,
    /// The lines that print the open heading again on a new page, and the words that they add to it.
    pub repeats: Vec<usize>,
    pub continued: Option<&'a str>,
    /// The kind whose work it does, in another shape.
    pub stands_for: Option<usize>,
    /// Whether it has rows that stand among the table's and could not join them.
    pub is_apart: bool,
}

impl Kind<'_> {
    pub fn new(lines: Vec<usize>, meaning: Meaning) -> Self {
        Self {
            lines,
            meaning,
            is_title: false,
            repeats: Vec::new(),
            continued: None,
            stands_for: None,
            is_apart: false,
        }
    }

    pub fn absorb(&mut self, lines: &[usize]) {
        self.lines.extend(lines);
        self.lines.sort_unstable();
    }
}

/// The lines that have a kind, in order, each with that kind.
pub struct Order(pub Vec<(usize, usize)>);

impl Order {
    pub fn new(kinds: &[Kind]) -> Self {
        let read = kinds.iter().enumerate().filter(|(_, kind)| kind.meaning != Meaning::Ignore);
        let mut order: Vec<(usize, usize)> =
            read.flat_map(|(number, kind)| kind.lines.iter().map(move |&place| (place, number))).collect();
        order.sort_unstable();
        Self(order)
    }

    /// The nearest lines above a line, the nearest first.
    pub fn above(&self, place: usize) -> impl Iterator<Item = &(usize, usize)> {
        self.0[..self.0.partition_point(|(other, _)| *other < place)].iter().rev().take(NEAR)
    }

    pub fn before(&self, place: usize) -> impl Iterator<Item = usize> {
        self.above(place).map(|(_, kind)| *kind)
    }

    pub fn after(&self, place: usize) -> impl Iterator<Item = usize> {
        self.0[self.0.partition_point(|(other, _)| *other <= place)..].iter().take(NEAR).map(|(_, kind)| *kind)
    }
}

/// Whether groups end in totals, so that a line with no total above it starts none.
pub fn has_subtotals(kinds: &[Kind]) -> bool {
    kinds.iter().any(|kind| kind.meaning == Meaning::Total && kind.lines.len() > 1)
}
