//! Lines gathered by shape: where their values and phrases stand, whatever they say.

use std::collections::HashMap;

use super::printed::{Mark, Printed};
use crate::guess::cells::{Cell, Sort};
use crate::guess::grid::overlap;

const MOST_SLOTS: usize = 200;
const MOST_CLUSTERS: usize = 40;

/// A place that some of a cluster's lines fill.
struct Slot {
    cell: Cell,
    lines: usize,
    /// Whether it is text one blank after another cell, which may be no more than a second word.
    is_inner: bool,
}

#[derive(Default)]
pub struct Cluster {
    /// Places among the printed lines, in order.
    pub lines: Vec<usize>,
    slots: Vec<Slot>,
    /// The cells that its lines may start with.
    pub openings: Vec<Cell>,
    pub fewest_figures: usize,
}

/// How a line lies over a cluster's slots.
pub struct Fit {
    /// Slots that it fills.
    pub matched: usize,
    /// Its phrases that start in no slot, other than those further left than any.
    pub strays: usize,
    /// Slots that it runs across, or fills with the wrong sort of thing.
    pub clashes: usize,
    /// Whether it fills the slots after its start that nearly every line does, other than those of amounts.
    pub has_all_text: bool,
    /// Whether it also has as many figures as any line.
    pub is_complete: bool,
}

/// Equal for lines whose cells are of the same sorts in the same places.
pub fn shape(line: &Printed) -> (Mark, Vec<(Sort, u32)>) {
    let sort = |cell: &Cell| if cell.is_number() { Sort::Amount } else { cell.sort };
    (line.mark, line.cells.iter().map(|cell| (sort(cell), cell.anchors.0)).collect())
}

/// The lines of each shape, those with the most in them first.
pub fn by_shape(lines: &[Printed], places: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
    let mut groups = HashMap::<_, Vec<usize>>::new();
    places.for_each(|place| groups.entry(shape(&lines[place])).or_default().push(place));
    let mut groups: Vec<Vec<usize>> = groups.into_values().collect();
    groups.sort_by_cached_key(|group| (std::cmp::Reverse(weight(lines, group)), group[0]));
    groups
}

pub fn weight(lines: &[Printed], places: &[usize]) -> usize {
    let of_line = |line: &Printed| line.cells.len().min(6) + 3 * line.figures().count().min(2);
    places.iter().map(|&place| of_line(&lines[place])).sum()
}

pub fn meet(one: &Cell, other: &Cell) -> bool {
    let has = |sort: Sort| one.sort == sort || other.sort == sort;
    let (same_start, same_end) = (one.range.start == other.range.start, one.anchors.1 == other.anchors.1);
    match (one.is_number(), other.is_number()) {
        _ if has(Sort::Filler) => overlap(&one.range, &other.range) > 0,
        _ if has(Sort::Leader) => one.sort == other.sort,
        (true, true) => one.anchors.0 == other.anchors.0 || same_end || (same_start && !has(Sort::Amount)),
        _ => (same_start && !has(Sort::Amount)) || (same_end && !has(Sort::Words)),
    }
}

fn open_alike(one: &Cell, other: &Cell) -> bool {
    meet(one, other)
        && ((one.sort == Sort::Words) == (other.sort == Sort::Words)
            || one.sort == Sort::Filler
            || other.sort == Sort::Filler)
}

impl Cluster {
    pub fn new(lines: &[Printed], group: &[usize]) -> Self {
        let mut cluster = Self { fewest_figures: usize::MAX, ..Self::default() };
        cluster.add(lines, group, true);
        cluster
    }

    /// Of lines of any shapes. There must be some.
    pub fn of(lines: &[Printed], places: Vec<usize>) -> Self {
        let shapes = by_shape(lines, places.into_iter());
        let mut cluster = Self::new(lines, &shapes[0]);
        cluster.grow(lines, &mut shapes[1..].iter().map(Vec::as_slice).collect(), |_, _| Some(false));
        cluster
    }

    fn add(&mut self, lines: &[Printed], group: &[usize], sets_opening: bool) {
        let line = &lines[group[0]];
        for (nth, cell) in line.cells.iter().enumerate() {
            let is_inner = line.is_inner(nth);
            match self.slots.iter().position(|slot| meet(&slot.cell, cell)) {
                Some(slot) if self.slots[slot].cell.sort == Sort::Filler => {
                    self.slots[slot] =
                        Slot { cell: cell.clone(), lines: self.slots[slot].lines + group.len(), is_inner }
                }
                Some(slot) => {
                    self.slots[slot].lines += group.len();
                    self.slots[slot].is_inner &= is_inner;
                }
                None if self.slots.len() < MOST_SLOTS => {
                    self.slots.push(Slot { cell: cell.clone(), lines: group.len(), is_inner })
                }
                None => {}
            }
        }
        if sets_opening && !self.opens_like(line) {
            self.openings.push(line.opening().clone());
        }
        self.fewest_figures = self.fewest_figures.min(line.figures().count());
        self.lines.extend(group);
    }

    pub fn opens_like(&self, line: &Printed) -> bool {
        self.openings.iter().any(|opening| open_alike(opening, line.opening()))
    }

    pub fn has_slot_for(&self, cell: &Cell) -> bool {
        self.slots.iter().any(|slot| meet(&slot.cell, cell))
    }

    /// Where its leftmost lines start.
    pub fn indent(&self) -> u32 {
        self.openings.iter().map(|opening| opening.range.start).min().unwrap_or(0)
    }

    /// The slots that a fair share of its lines fill.
    pub fn columns(&self) -> impl Iterator<Item = &Cell> + Clone {
        self.firm_slots().filter(|slot| slot.lines * 10 >= self.lines.len()).map(|slot| &slot.cell)
    }

    fn firm_slots(&self) -> impl Iterator<Item = &Slot> + Clone {
        self.slots.iter().filter(|slot| !slot.is_inner || (slot.lines >= 8 && slot.lines * 10 >= self.lines.len() * 9))
    }

    pub fn figure_columns(&self) -> impl Iterator<Item = &Cell> + Clone {
        let is_opening =
            |cell: &Cell| cell.sort == Sort::Integer && self.openings.iter().any(|opening| meet(opening, cell));
        self.columns().filter(move |cell| cell.is_number() && !is_opening(cell))
    }

    /// Whether the line has a number in one of the columns of numbers.
    pub fn has_figure_under(&self, line: &Printed) -> bool {
        line.figures().any(|cell| self.figure_columns().any(|column| meet(column, cell)))
    }

    /// Whether the line keeps to the columns, as a row with blanks in it would.
    pub fn could_hold(&self, line: &Printed) -> bool {
        let fit = self.fit(line);
        fit.clashes == 0 && fit.matched > fit.strays && !line.first_word().ends_with(':')
    }

    /// Whether its lines often leave blank a column other than one of amounts.
    pub fn is_sparse(&self) -> bool {
        self.firm_slots().any(|slot| slot.cell.sort != Sort::Amount && slot.lines * 20 < self.lines.len() * 19)
    }

    /// Whether the line is no more than the start or the end of a row.
    pub fn is_piece_of_row(&self, line: &Printed) -> bool {
        let is_end =
            self.columns().all(|column| column.core() <= line.opening().range.start) && self.columns().count() < 3;
        self.could_hold(line) && (is_end || self.openings.iter().any(|opening| meet(opening, line.opening())))
    }

    pub fn fit(&self, line: &Printed) -> Fit {
        let row = &line.row;
        let is_filled = |slot: &&Slot| {
            let start = slot.cell.range.start;
            let starts_word = matches!(slot.cell.sort, Sort::Words | Sort::Code)
                && row.inked(start)
                && (start == 0 || !row.inked(start - 1));
            line.cells.iter().any(|cell| meet(&slot.cell, cell) || (starts_word && cell.range.contains(&start)))
        };
        let clashes = |slot: &&Slot| {
            let cell = &slot.cell;
            let covers = |other: &&Cell| other.range.contains(&cell.core()) && !meet(cell, other);
            match (cell.sort, line.cells.iter().find(covers)) {
                (_, None) | (Sort::Leader | Sort::Filler, _) => false,
                (Sort::Amount | Sort::Integer, Some(_)) => row.at(cell.core()).is_alphabetic(),
                (_, Some(other)) => (other.sort == Sort::Amount || row.inked(cell.core())) && !is_filled(slot),
            }
        };
        let is_missing = |slot: &&Slot| {
            slot.lines * 20 >= self.lines.len() * 19
                && slot.cell.sort != Sort::Amount
                && slot.cell.core() > line.opening().range.start
                && !row.inked(slot.cell.core())
                && !is_filled(slot)
        };
        let is_stray = |(nth, cell): &(usize, &Cell)| {
            !line.is_inner(*nth) && !cell.is_number() && cell.range.start >= self.indent() && !self.has_slot_for(cell)
        };
        let has_all_text = !self.firm_slots().any(|slot| is_missing(&slot));
        Fit {
            matched: self.slots.iter().filter(is_filled).count(),
            strays: line.cells.iter().enumerate().filter(is_stray).count(),
            clashes: self.firm_slots().filter(|slot| slot.lines * 5 >= self.lines.len()).filter(clashes).count(),
            has_all_text,
            is_complete: has_all_text && line.figures().count() >= self.fewest_figures,
        }
    }

    /// Takes in shapes until none is left that it `admits`.
    pub fn grow(
        &mut self,
        lines: &[Printed],
        groups: &mut Vec<&[usize]>,
        admits: impl Fn(&Self, &[usize]) -> Option<bool>,
    ) {
        for _ in 0..8 {
            let before = groups.len();
            groups
                .retain(|group| admits(self, group).map(|sets_opening| self.add(lines, group, sets_opening)).is_none());
            if groups.len() == before {
                break;
            }
        }
        self.lines.sort_unstable();
    }

    /// Whether the line is plainly one more row: it starts as they do, and mostly keeps to their columns.
    pub fn is_row(&self, line: &Printed) -> bool {
        if !self.opens_like(line) {
            return false;
        }
        let fit = self.fit(line);
        let has_figures = self.figure_columns().next().is_some();
        let figures_agree = if has_figures { line.figures().next().is_some() } else { !line.has_amount() };
        let is_shown = fit.matched > 1 || (has_figures && fit.is_complete && fit.strays == 0);
        figures_agree && is_shown && fit.strays <= fit.matched && fit.clashes * 3 < fit.matched
    }
}

/// The lines outside the tables, as clusters; and those for which there would be too many.
pub fn others(
    lines: &[Printed],
    table: &Cluster,
    places: impl Iterator<Item = usize>,
) -> (Vec<Vec<usize>>, Vec<usize>) {
    let shapes = by_shape(lines, places);
    let mut rest: Vec<&[usize]> = shapes.iter().map(Vec::as_slice).collect();
    let mut clusters = Vec::new();
    while !rest.is_empty() && clusters.len() < MOST_CLUSTERS {
        let group = rest.remove(0);
        let seed = &lines[group[0]];
        let mut cluster = Cluster::new(lines, group);
        cluster.grow(lines, &mut rest, |cluster, group| {
            let line = &lines[group[0]];
            let (own, other) = (line.opening(), seed.opening());
            let is_total = |line: &Printed| line.mark == Mark::Total && table.has_figure_under(line);
            let is_alike = match (seed.mark, line.mark) {
                _ if own.sort == Sort::Amount || other.sort == Sort::Amount => {
                    own.sort == other.sort && cluster.fit(line).matched > 0
                }
                _ if is_total(seed) != is_total(line) || seed.page_number.is_some() != line.page_number.is_some() => {
                    false
                }
                (Mark::Total, Mark::Total) => {
                    own.range.start == other.range.start || (own.range.end == other.range.end && own.range.start > 8)
                }
                _ if own.sort == Sort::Words
                    && line.first_word() == seed.first_word()
                    && own.range.start == other.range.start =>
                {
                    seed.has_amount() == line.has_amount()
                        || (seed.mark == line.mark && seed.figures().count().abs_diff(line.figures().count()) <= 1)
                }
                (one, another) if seed.has_amount() || line.has_amount() => one == another && cluster.is_row(line),
                _ => cluster.opens_like(line),
            };
            is_alike.then_some(false)
        });
        clusters.push(cluster.lines);
    }
    (clusters, rest.concat())
}
