//! What each line means, once the rows are known. A line has to earn a meaning; one that earns none is set aside.
//!
//! [`building`] runs the steps. [`classes`] picks out the totals and the *furniture*, which is what every page repeats.
//! [`groups`] gathers the other lines by their looks, [`roles`] measures them and [`weighing`] gives each a role.
//! [`tidying`] makes line types of the result.
//!
//! Line types refer to each other by their indexes, so from then on none may be moved or removed. Each keeps its lines
//! in order, since they are found by binary search.

pub mod building;
pub mod classes;
pub mod groups;
pub mod nesting;
pub mod roles;
pub mod tidying;
pub mod weighing;

use crate::search::columns::headings::ColumnHeadings;
use crate::search::printout::wording;
use crate::search::printout::{PrintedLine, Printout};
use crate::search::rows::template::{Column, Template};

/// What is known of a line before the groups are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum LineClass {
    Row,
    /// Column headings, and what every page or group repeats.
    Furniture,
    /// It has figures, and says or shows that it is a total.
    Total,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Heading,
    /// More values for the heading that is this line type, or else for the row above.
    Part {
        heading: Option<usize>,
    },
    /// It comes so many lines below each row, whose record has several.
    Line,
    /// More of the texts in a row's columns.
    Wrap {
        above: bool,
    },
    Total,
    Other,
}

#[derive(Clone, Debug)]
pub struct LineType {
    pub role: Role,
    pub lines: Vec<usize>,
}

pub struct Outline<'a, 'b> {
    pub printout: &'b Printout<'a>,
    pub rows: Vec<usize>,
    /// The lines that each record takes, if that is what marks them; otherwise 1.
    pub period: usize,
    pub template: Template<'a>,
    pub headings: ColumnHeadings<'a, 'b>,
    /// In the order in which they first come.
    pub line_types: Vec<LineType>,
    pub classes: Vec<LineClass>,
    /// How many lines are beyond doubt sums of the rows.
    pub sums: usize,
    /// The lines that were weighed for a role, each with the odds by which the verdict won.
    pub doubts: Vec<(usize, f32)>,
    /// The lines that a person has spoken of.
    pub hinted: Vec<usize>,
}

impl<'a, 'b> Outline<'a, 'b> {
    /// The names over a row's first line, or over a later line that every row has.
    pub fn headings_of(&self, place: usize) -> ColumnHeadings<'a, 'b> {
        let is_of_each_row = |line_type: &&LineType| {
            matches!(line_type.role, Role::Line | Role::Part { heading: None } | Role::Wrap { above: false })
                && line_type.lines.len() == self.rows.len()
                && self.gaps(&line_type.lines).len() == self.rows.len()
        };
        let later: Vec<usize> =
            self.line_types.iter().filter(is_of_each_row).map(|line_type| line_type.lines[0]).collect();
        match later.iter().position(|first| *first == place) {
            Some(nth) => self.headings.of_line(nth + 1, later.len() + 1),
            None if self.is_row(place) => self.headings.of_line(0, later.len() + 1),
            None => self.headings.clone(),
        }
    }

    /// The gap between rows that the line at `place` is in: how many rows come before it.
    pub fn gap(&self, place: usize) -> usize {
        self.rows.partition_point(|&row| row < place)
    }

    pub fn is_hinted(&self, line_type: &LineType) -> bool {
        self.hinted.iter().any(|place| line_type.lines.binary_search(place).is_ok())
    }

    pub fn is_row(&self, place: usize) -> bool {
        self.classes.get(place) == Some(&LineClass::Row)
    }

    /// Whether a row stands straight above the line.
    pub fn is_under_row(&self, place: usize) -> bool {
        self.printout.touches_above(place) && self.is_row(place - 1)
    }

    pub fn is_over_row(&self, place: usize) -> bool {
        self.printout.touches_above(place + 1) && self.is_row(place + 1)
    }

    pub fn lines_with(&self, holds: impl Fn(Role) -> bool) -> impl Iterator<Item = usize> {
        self.line_types
            .iter()
            .filter(move |line_type| holds(line_type.role))
            .flat_map(|line_type| line_type.lines.iter().copied())
    }

    /// Whether the line has a number under the rows' numbers.
    pub fn has_figures_in_columns(&self, line: &PrintedLine) -> bool {
        let is_under = |column: &&Column| {
            line.phrases.iter().any(|phrase| phrase.sort.is_number() && phrase.overlaps(&column.range))
        };
        self.template.columns.iter().skip(1).filter(|column| column.holds_numbers()).any(|column| is_under(&column))
    }

    /// The gaps that have any of these lines.
    pub fn gaps(&self, lines: &[usize]) -> Vec<usize> {
        let mut gaps: Vec<usize> = lines.iter().map(|&place| self.gap(place)).collect();
        gaps.dedup();
        gaps
    }

    /// Whether the rows are the first lines of records that go by labels.
    pub fn is_form(&self) -> bool {
        wording::is_form(self.printout, &self.rows)
    }
}
