//! The sampled lines, each with the kind that would take it if every parent were open.
//!
//! While a mapping is half-made the real reader is no guide: each line that nothing takes yet closes
//! the records around it.

use fanfold_core::{Line, LineTest};
use fanfold_mapping::{Condition, Input, Mapping, Match};

use crate::guess::grid::Row;
use crate::sample::Stretches;

/// Lines that are looked at in each window of the sample.
const LINES_OF_WINDOW: usize = 400;

pub struct Seen<'a> {
    pub row: Row<'a>,
    pub kind: Option<usize>,
    /// Which line of its record it is, from 1.
    pub nth: u32,
    /// The run of neighbours that it belongs to.
    pub run: usize,
}

pub struct Corpus<'a> {
    pub lines: Vec<Seen<'a>>,
    input: Input,
    /// By kind: what its first line must look like.
    tests: Vec<Option<LineTest>>,
}

/// The part of a match that looks at its first line's text, if it has such a part or no conditions at all.
fn text_part(matching: &Match) -> Option<Match> {
    let is_textual = |test: &&Condition| {
        Match(vec![(*test).clone()])
            .conditions()
            .iter()
            .all(|each| each.line == 1 && each.field.is_none() && each.page_line.is_none())
    };
    let textual = Match(matching.0.iter().filter(is_textual).cloned().collect());
    (matching.is_empty() || !textual.is_empty()).then_some(textual)
}

impl<'a> Corpus<'a> {
    pub fn new(mapping: &Mapping, stretches: &'a Stretches) -> Self {
        let kinds = mapping.kinds();
        let input = mapping.input.clone();
        let tests: Vec<Option<LineTest>> =
            kinds.iter().map(|kind| LineTest::new(&text_part(&kind.record.matching)?, &input).ok()).collect();
        let starts_page =
            |kind: usize| kinds[kind].record.matching.0.iter().any(|test| test.page_line == Some(1) && !test.not);
        let mut lines: Vec<Seen> = Vec::new();
        for (run, neighbours) in stretches.runs.iter().enumerate() {
            // The last run is the one around the line that was pointed at, or else the file's end.
            let most = if run == 0 || run + 1 == stretches.runs.len() { Stretches::STUDIED } else { LINES_OF_WINDOW };
            let body = neighbours.iter().filter(|line| run > 0 || line.index >= input.lines_set_aside());
            for line in body.take(most) {
                let above = lines.last().filter(|above| above.run == run);
                let goes_on = above.filter(|above| above.kind.is_some_and(|kind| above.nth < kinds[kind].record.lines));
                let takes = |kind: &usize| match &tests[*kind] {
                    Some(test) => !line.is_blank() && test.holds(line),
                    None => starts_page(*kind) && (line.starts_page || (run == 0 && above.is_none())),
                };
                let (kind, nth) =
                    goes_on.map_or_else(|| ((0..kinds.len()).find(takes), 1), |above| (above.kind, above.nth + 1));
                lines.push(Seen { row: Row::new(line), kind, nth, run });
            }
        }
        Self { lines, input, tests }
    }

    pub fn would_take(&self, kind: usize, line: &Line) -> bool {
        self.tests[kind].as_ref().is_some_and(|test| test.holds(line))
    }

    pub fn written(&self) -> impl Iterator<Item = &Seen<'a>> + Clone {
        self.lines.iter().filter(|seen| !seen.row.line.is_blank())
    }

    /// A test of one line against a match's first-line conditions.
    pub fn test(&self, matching: &Match) -> impl Fn(&Line) -> bool + use<> {
        let test = text_part(matching).and_then(|textual| LineTest::new(&textual, &self.input).ok());
        move |line| test.as_ref().is_some_and(|test| test.holds(line))
    }
}

/// The sampled lines that are the `nth` line, from 1, of a record of `kind`.
pub fn lines_of<'a>(mapping: &Mapping, kind: usize, nth: u32, stretches: &'a Stretches) -> Vec<&'a Line> {
    if mapping.is_flat() {
        return stretches.lines().skip(mapping.input.lines_set_aside() as usize).collect();
    }
    let lines = Corpus::new(mapping, stretches).lines.into_iter();
    lines.filter(|seen| seen.kind == Some(kind) && seen.nth == nth).map(|seen| seen.row.line).collect()
}
