//! How the types of heading stand inside each other, from the order in which they come.

use super::{Outline, Role};
use crate::search::printout::wording::says;
use crate::search::shares::share_of;
use crate::sorting::sort_by_key;

/// Levels beyond these are carried as page headings are.
const DEPTH: usize = 10;

pub struct Level {
    pub line_type: usize,
    /// Its lines, less those that only repeat the heading that is open.
    pub openings: Vec<usize>,
}

/// The headings that every row stands under, from the outermost. Any other is carried until the next of its line type.
#[derive(Default)]
pub struct Nesting {
    pub levels: Vec<Level>,
}

impl Nesting {
    pub fn new(outline: &Outline) -> Self {
        let lines = &outline.printout.lines;
        let is_whole = |one: usize, other: usize| lines[one].run == lines[other].run;
        let mut line_types: Vec<usize> = (0..outline.line_types.len())
            .filter(|&line_type| outline.line_types[line_type].role == Role::Heading)
            .collect();
        line_types.retain(|&line_type| outline.line_types[line_type].lines[0] < outline.rows[0]);
        // The last line of each before the first row gives their order.
        let last_above = |line_type: &usize| {
            outline.line_types[*line_type].lines.iter().copied().rfind(|line| *line < outline.rows[0])
        };
        sort_by_key(&mut line_types, last_above);

        // From the innermost: a level holds the one inside it if that comes again after each of its openings.
        let mut levels: Vec<Level> = Vec::new();
        for &line_type in line_types.iter().rev() {
            let own = &outline.line_types[line_type].lines;
            let opens = |nth: &usize| *nth == 0 || says(&lines[own[*nth]]) != says(&lines[own[nth - 1]]);
            let openings: Vec<usize> = (0..own.len()).filter(opens).map(|nth| own[nth]).collect();
            let is_followed = |inner: &Level, opening: usize| {
                let inner = &outline.line_types[inner.line_type].lines;
                let next = inner.get(inner.partition_point(|line| *line < opening));
                let row = outline.rows.get(outline.gap(opening));
                row.is_none_or(|&row| !is_whole(opening, row) || next.is_some_and(|next| *next < row))
            };
            let holds = levels.last().is_none_or(|inner| openings.iter().all(|&opening| is_followed(inner, opening)));
            let is_page_heading = share_of(outline.printout.pick(own), |line| line.says_page) > 0.5;
            let has_parts =
                outline.line_types.iter().any(|other| other.role == Role::Part { heading: Some(line_type) });
            if holds && levels.len() < DEPTH && (!is_page_heading || has_parts) {
                levels.push(Level { line_type, openings });
            }
        }
        levels.reverse();
        // A heading that says the same as the last opens a group all the same if the one around it is new.
        for inner in 1..levels.len() {
            let own = &outline.line_types[levels[inner].line_type].lines;
            let firsts: Vec<usize> = levels[inner - 1]
                .openings
                .iter()
                .filter_map(|opening| own.get(own.partition_point(|line| line < opening)).copied())
                .collect();
            let openings = &mut levels[inner].openings;
            openings.extend(firsts);
            openings.sort_unstable();
            openings.dedup();
        }
        Self { levels }
    }

    pub fn level_of(&self, line_type: usize) -> Option<usize> {
        self.levels.iter().position(|level| level.line_type == line_type)
    }
}
