//! The sampled lines, each with the kind that is meant for it.
//!
//! While a mapping is half-made the real reader is no guide: each line that nothing takes yet closes
//! the records around it. Here such a line closes nothing.

use std::cell::OnceCell;

use fanfold_core::{Line, LineTest};
use fanfold_mapping::{Condition, Field, Input, Mapping, Match, Role};

use crate::guess::grid::Row;
use crate::guess::type_codes::TypeCodes;
use crate::sample::Stretches;

/// Lines that are looked at in each window of the sample.
const LINES_OF_WINDOW: usize = 400;

pub struct Seen<'a> {
    pub row: Row<'a>,
    pub kind: Option<usize>,
    /// Which line of its record it is, from 1.
    pub nth: u32,
    /// The innermost data record that was open before it.
    pub open: Option<usize>,
    /// The run of neighbours that it belongs to.
    pub run: usize,
    /// Whether it repeats the heading that is open.
    pub repeats: bool,
}

pub struct Corpus<'a> {
    pub lines: Vec<Seen<'a>>,
    pub input: Input,
    type_codes: OnceCell<Option<TypeCodes>>,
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
    /// As much of the sample as can be studied between two clicks.
    pub fn new(mapping: &Mapping, stretches: &'a Stretches) -> Self {
        // The last run is the one around the line that was pointed at, or else the file's end.
        let is_outer = |run: usize| run == 0 || run + 1 == stretches.runs.len();
        Self::limited(mapping, stretches, |run| if is_outer(run) { Stretches::STUDIED } else { LINES_OF_WINDOW })
    }

    pub fn whole(mapping: &Mapping, stretches: &'a Stretches) -> Self {
        Self::limited(mapping, stretches, |_| usize::MAX)
    }

    fn limited(mapping: &Mapping, stretches: &'a Stretches, most_of_run: impl Fn(usize) -> usize) -> Self {
        let kinds = mapping.kinds();
        let input = mapping.input.clone();
        let tests: Vec<Option<LineTest>> =
            kinds.iter().map(|kind| LineTest::new(&text_part(&kind.record.matching)?, &input).ok()).collect();
        let starts_page =
            |kind: usize| kinds[kind].record.matching.0.iter().any(|test| test.page_line == Some(1) && !test.not);
        let mut lines: Vec<Seen> = Vec::new();
        let mut keys = vec![Vec::new(); kinds.len()];
        for (run, neighbours) in stretches.runs.iter().enumerate() {
            let body = neighbours.iter().filter(|line| run > 0 || line.index >= input.lines_set_aside());
            let mut open: Option<usize> = None;
            for line in body.take(most_of_run(run)) {
                let above = lines.last().filter(|above| above.run == run);
                let goes_on = above.filter(|above| above.kind.is_some_and(|kind| above.nth < kinds[kind].record.lines));
                // A window starts in mid-file, where any record may be open.
                let is_open =
                    |parent: usize| open.map_or(run > 0, |innermost| kinds[parent].subtree.contains(&innermost));
                let takes = |kind: &usize| {
                    kinds[*kind].parent.is_none_or(is_open)
                        && match &tests[*kind] {
                            Some(test) => !line.is_blank() && test.holds(line),
                            None => starts_page(*kind) && (line.starts_page || (run == 0 && above.is_none())),
                        }
                };
                let (kind, nth) =
                    goes_on.map_or_else(|| ((0..kinds.len()).find(takes), 1), |above| (above.kind, above.nth + 1));
                lines.push(Seen { row: Row::new(line), kind, nth, open, run, repeats: false });
                if let Some(kind) = kind.filter(|&kind| nth == 1 && kinds[kind].record.role == Role::Data) {
                    let record = kinds[kind].record;
                    let in_key = record.fields.iter().filter(|field| record.key.contains(&field.name));
                    let key: Vec<&str> = in_key.filter_map(Field::range).map(|range| line.trimmed(range)).collect();
                    let repeats = !key.is_empty() && is_open(kind) && keys[kind] == key;
                    keys[kind] = key;
                    if !repeats {
                        open = Some(kind);
                    }
                    if let Some(seen) = lines.last_mut() {
                        seen.repeats = repeats;
                    }
                }
            }
        }
        Self { type_codes: OnceCell::new(), lines, input }
    }

    /// The codes that tell the lines' layouts apart, if they have any, as in a bank file.
    pub fn type_codes(&self) -> Option<&TypeCodes> {
        let find = || TypeCodes::find(&self.written().map(|seen| seen.row.line).collect::<Vec<_>>(), &self.input);
        self.type_codes.get_or_init(find).as_ref()
    }

    pub fn place_of(&self, line: &Line) -> Option<usize> {
        self.lines
            .iter()
            .position(|seen| seen.row.line.index == line.index && seen.row.line.text().bytes() == line.text().bytes())
    }

    pub fn find(&self, line: &Line) -> Option<&Seen<'a>> {
        self.place_of(line).map(|place| &self.lines[place])
    }

    /// Whether a new kind with this match would be given a line: one that is free, or of the kind that the example was.
    pub fn claimed_by(&self, matching: &Match, example: &Line) -> impl Fn(&Seen) -> bool + use<> {
        let (test, was) = (self.test(matching), self.find(example).and_then(|seen| seen.kind));
        move |seen| (seen.kind.is_none() || seen.kind == was) && !seen.row.line.is_blank() && test(seen.row.line)
    }

    /// The records, in order, less repeated headings.
    pub fn records(&self) -> impl Iterator<Item = (usize, &Seen<'a>)> {
        self.lines.iter().filter(|seen| seen.nth == 1 && !seen.repeats).filter_map(|seen| Some((seen.kind?, seen)))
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
