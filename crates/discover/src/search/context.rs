//! What each step of one search works from: the lines, the weights and a person's hints.

use std::ops::Range;

use fanfold_mapping::{Input, limits};
use fanfold_protocol::{Hint, Meaning};

use super::printout::Printout;
use super::view::{STUDIED, View};
use super::weights::Weights;
use crate::sample::Sample;

pub struct Search<'a, 'b> {
    pub sample: &'b Sample,
    pub(super) view: &'b View,
    pub(super) input: &'b Input,
    pub printout: &'b Printout<'a>,
    pub weights: &'b Weights,
    /// The hints about lines, by their places, and those about columns.
    pub(super) line_hints: Vec<(usize, Meaning)>,
    pub(super) columns: Vec<Range<u32>>,
}

impl<'a, 'b> Search<'a, 'b> {
    pub fn new(
        sample: &'b Sample,
        view: &'b View,
        printout: &'b Printout<'a>,
        hints: &[Hint],
        weights: &'b Weights,
    ) -> Self {
        let (mut line_hints, mut columns) = (Vec::new(), Vec::new());
        for hint in hints {
            match hint {
                Hint::Line { line, meaning } => {
                    let place = printout.lines.iter().position(|each| each.run == 0 && each.line().number == *line);
                    line_hints.retain(|(other, _)| Some(*other) != place);
                    line_hints.extend(place.map(|place| (place, *meaning)));
                }
                &Hint::Column { start, length } => {
                    let start = start.clamp(1, limits::POSITION) - 1;
                    columns.push(start..start.saturating_add(length.max(1)).min(limits::POSITION));
                }
                Hint::Value { .. } | Hint::Only { .. } => {}
            }
        }
        Self { sample, view, input: &view.input, printout, weights, line_hints, columns }
    }

    /// The first lines, down to the last that a hint is about.
    pub fn studied(&self) -> Printout<'a> {
        let count = self.line_hints.iter().map(|(place, _)| place + STUDIED / 10).fold(STUDIED, usize::max);
        Printout {
            lines: self.printout.lines.iter().take(count).cloned().collect(),
            rules: Vec::new(),
            whole: false,
            cell_ends: self.printout.cell_ends.clone(),
            ..*self.printout
        }
    }
}
