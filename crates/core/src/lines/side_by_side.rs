//! Columns that are read one after the other, as in a newspaper.
//!
//! The lines that they share are held until a page ends or a line runs across. Each column's piece of each line is then
//! given as a line of its own, moved to where the first column stands.

use fanfold_mapping::{Input, SideBySide, limits};
use fanfold_protocol::{Code, Diagnostic, Repair};

use super::checkpoint::LineCheckpoint;
use crate::borders::is_bar;
use crate::fault::{Cause, Fault};
use crate::line::{Line, Standing};
use crate::matcher::Bounds;

#[derive(Clone, Debug)]
pub struct Columns {
    /// 0-based.
    starts: Vec<u32>,
    bounds: Bounds,
}

/// The lines that the columns share.
#[derive(Clone, Debug, Default)]
pub struct SharedLines {
    /// The place before the first.
    pub start: Option<LineCheckpoint>,
    lines: Vec<Line>,
    bytes: usize,
    pub is_complete: bool,
    /// Pieces of them that have been given.
    pub given: u32,
}

/// What a line does to the columns.
#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    Across,
    /// It is their first, on a page or under a heading.
    Starts,
    GoesOn,
}

impl Columns {
    pub fn new(settings: &SideBySide, input: &Input) -> Result<Self, String> {
        let starts = settings.starts.iter().map(|start| start - 1).collect();
        Ok(Self { starts, bounds: Bounds::new(&settings.from, &settings.until, input)? })
    }

    /// `is_flowing` says that the line above is in columns.
    pub fn flow_at(&self, line: &Line, is_flowing: bool) -> Flow {
        if line.standing != Standing::Body {
            Flow::Across
        } else if self.bounds.starts_at(line) {
            Flow::Starts
        } else if self.bounds.ends_at(line) {
            Flow::Across
        } else if is_flowing && !line.starts_page {
            Flow::GoesOn
        } else if self.bounds.from.is_none() {
            Flow::Starts
        } else {
            Flow::Across
        }
    }

    fn cut(&self, whole: &Line, column: usize, piece: &mut Line) {
        let (start, end) = (if column == 0 { 0 } else { self.starts[column] }, self.starts.get(column + 1).copied());
        let moved = |position: u32| position + self.starts[0] - self.starts[column];
        let is_inside = |position: u32| position >= start && end.is_none_or(|end| position < end);
        *piece = Line::default();
        for glyph in
            whole.glyphs(start).skip_while(|glyph| glyph.position < start).take_while(|glyph| is_inside(glyph.position))
        {
            piece.push_blanks(moved(glyph.position).saturating_sub(piece.width));
            piece.push(glyph.character, glyph.width);
        }
        piece.seal();
        piece.number = whole.number;
        if column == 0 {
            (piece.starts_page, piece.overprints, piece.control) = (whole.starts_page, whole.overprints, whole.control);
        }
        let has_bar = |edge: u32| whole.glyphs(edge - 1).take(2).any(|glyph| is_bar(glyph.character));
        let cut_word = [Some(start), end].into_iter().flatten().find(|&edge| whole.cuts_word(edge) && !has_bar(edge));
        // After a tab or a bad byte, no position to the right can be trusted.
        let flaw = whole.flaw.as_deref().filter(|flaw| end.is_none_or(|end| flaw.positions.start < end));
        let at = |position: u32| moved(position.max(start))..moved(position.max(start)) + 1;
        let fault = flaw.map(|flaw| flaw.clone().at(at(flaw.positions.start)));
        piece.flaw = fault.or(cut_word.map(|edge| Fault::new(Cause::CutsWord).at(at(edge)))).map(Box::new);
    }
}

impl SharedLines {
    pub fn add(&mut self, line: &Line, before: LineCheckpoint) -> Result<(), Diagnostic> {
        self.start.get_or_insert(before);
        self.bytes += line.text().len();
        self.lines.push(line.clone());
        if self.lines.len() > limits::SIDE_BY_SIDE_LINES || self.bytes > limits::HELD_BYTES {
            let (lines, megabytes) = (limits::SIDE_BY_SIDE_LINES, limits::HELD_BYTES >> 20);
            let what = format!("columns side by side may run on for at most {lines} lines, of {megabytes} MB.");
            return Err(Diagnostic::data(line.number, what).with_code(Code::TooLong).with_repair(Repair::EndColumns));
        }
        Ok(())
    }

    /// Makes `line` the next piece, and says whether that is the last.
    pub fn give(&mut self, columns: &Columns, line: &mut Line) -> bool {
        let (given, count) = (self.given as usize, self.lines.len());
        columns.cut(&self.lines[given % count], given / count, line);
        line.index = self.lines[0].index + u64::from(self.given);
        self.given += 1;
        given + 1 == count * columns.starts.len()
    }
}
