//! A simulated user, who knows the right table and corrects the first thing that is wrong with the guess.

use std::ops::Range;

use fanfold_core::Fate;
use fanfold_discover::search::printout::{PrintedLine, Printout};
use fanfold_discover::search::view::View;
use fanfold_discover::{Sample, framing, guess_with};
use fanfold_protocol::{Hint, Meaning};
use rayon::prelude::*;

use crate::judge::{Judgement, Verdict, judge};
use crate::known::{Known, squeezed};
use crate::truth::{self, Role, has_value};

const HINTS: usize = 3;

pub fn report(files: &[Known]) {
    let outcomes: Vec<(Vec<Hint>, Judgement)> = files.par_iter().map(correct).collect();
    let mut needed = [0; HINTS + 1];
    for (known, (hints, judgement)) in files.iter().zip(&outcomes) {
        needed[hints.len()] += usize::from(judgement.verdict == Verdict::Exact);
        let hints = serde_json::to_string(hints).unwrap_or_default();
        println!("{:8}{}  {hints} {}", format!("{:?}", judgement.verdict), known.name, judgement.why);
    }
    let exact: usize = needed.iter().sum();
    println!(
        "Of {} files, {exact} are exact within {HINTS} hints. By the hints that they need: {needed:?}",
        files.len()
    );
}

/// The hints that the user gave, and the table that they led to.
fn correct(known: &Known) -> (Vec<Hint>, Judgement) {
    let sample = Sample::of(&known.bytes);
    let framed = framing::find(&sample);
    let view = View::new(framed.stretches, framed.input);
    let printout = view.printout();
    let rows = truth::find(known, &printout).map_or(Vec::new(), |truth| truth.rows);
    let user = User { known, printout: &printout, roles: truth::roles(known, &printout, &rows), rows };
    let mut hints: Vec<Hint> = Vec::new();
    loop {
        // A later word on a line takes the place of an earlier one.
        let is_last = |(nth, hint): &(usize, &Hint)| {
            hint.line().is_none() || hints[nth + 1..].iter().all(|later| later.line() != hint.line())
        };
        let holding: Vec<Hint> = hints.iter().enumerate().filter(is_last).map(|(_, hint)| hint.clone()).collect();
        let judgement = judge(known, &guess_with(&sample, &holding).map(|guess| guess.mapping).unwrap_or_default());
        let is_new = |hint: &Hint| !hints.contains(hint);
        match user.corrections(&judgement).into_iter().find(is_new) {
            Some(hint) if judgement.verdict != Verdict::Exact && hints.len() < HINTS => hints.push(hint),
            _ => return (hints, judgement),
        }
    }
}

struct User<'a> {
    known: &'a Known,
    printout: &'a Printout<'a>,
    /// The places of the rows' lines, and what each other line is.
    rows: Vec<usize>,
    roles: Vec<Role>,
}

impl User<'_> {
    fn number(&self, place: usize) -> u64 {
        self.printout.lines[place].line().number
    }

    /// Says what the line is.
    fn hint(&self, place: usize) -> Hint {
        let line = &self.printout.lines[place];
        let meaning = match self.roles[place] {
            _ if self.rows.contains(&place) => Meaning::Detail,
            Role::Heading => Meaning::GroupHeading,
            Role::Below | Role::Above => Meaning::Continuation,
            _ if line.says_total && line.has_figures() => Meaning::Total,
            _ => Meaning::Ignore,
        };
        Hint::Line { line: self.number(place), meaning }
    }

    /// In the order in which a person would see them: wrong rows, rejects, missing values, and then spare ones.
    fn corrections(&self, judgement: &Judgement) -> Vec<Hint> {
        let places = || 0..self.printout.lines.len();
        let fate = |place: usize| {
            judgement.fates.iter().find(|(number, _)| *number == self.number(place)).map(|(_, fate)| *fate)
        };
        let is_read_as_row = |place: usize| judgement.rows.contains(&self.number(place));
        let is_used = |place: usize| matches!(fate(place), Some(Fate::Row | Fate::Joined));
        let mut lines: Vec<usize> = Vec::new();
        if judgement.rows.len() != self.known.rows() || !self.rows.iter().all(|&row| is_used(row)) {
            let is_other_table = !self.rows.iter().any(|&row| is_read_as_row(row));
            lines.extend(self.rows.first().filter(|_| is_other_table));
            lines.extend(places().filter(|&place| is_read_as_row(place) != self.rows.contains(&place)));
        }
        let mut hints: Vec<Hint> = lines.into_iter().map(|place| self.hint(place)).collect();
        // A total that is rejected is known for one already, so the way on is to ignore it.
        let is_total = |hint: &Hint| matches!(hint, Hint::Line { meaning: Meaning::Total, .. });
        let for_reject = |place: usize| {
            Some(self.hint(place))
                .filter(|hint| !is_total(hint))
                .unwrap_or(Hint::Line { line: self.number(place), meaning: Meaning::Ignore })
        };
        hints.extend(places().find(|&place| Some(self.number(place)) == judgement.first_reject).map(for_reject));
        hints.extend(judgement.missed.iter().filter_map(|&(column, row)| self.for_value(column, row)));
        let is_spare = |place: &usize| {
            is_used(*place)
                && self.roles[*place] == Role::None
                && !self.rows.contains(place)
                && !self.printout.lines[*place].says_total
        };
        hints.extend(places().filter(is_spare).map(|place| self.hint(place)));
        hints
    }

    /// For a column that is missing or wrong, from this row on: its positions, or the line that has its value.
    fn for_value(&self, column: usize, row: usize) -> Option<Hint> {
        let cells = &self.known.columns[column].cells;
        let spans: Vec<Option<Range<u32>>> = self
            .rows
            .iter()
            .zip(cells)
            .filter(|(_, cell)| !cell.is_empty())
            .map(|(&place, cell)| span(&self.printout.lines[place], cell))
            .collect();
        if let Some(spans) = spans.into_iter().collect::<Option<Vec<_>>>() {
            return Some(Hint::column(
                spans.iter().map(|span| span.start).min()?..spans.iter().map(|span| span.end).max()?,
            ));
        }
        let (own, cell) = (*self.rows.get(row)?, &cells[row]);
        let has_some = |place: &usize| {
            let line = &self.printout.lines[*place];
            let text = squeezed(line.line().text().as_str());
            self.roles[*place] != Role::None
                && (has_value(&text, cell) || line.phrases.iter().any(|phrase| cell.contains(line.text(phrase))))
        };
        let below = (own + 1..self.rows.get(row + 1).copied().unwrap_or(self.roles.len()))
            .filter(|&place| self.roles[place] == Role::Below);
        below.chain((0..own).rev()).find(has_some).map(|place| self.hint(place))
    }
}

/// Where the line has the value, as a word of its own if it can be.
fn span(line: &PrintedLine, value: &str) -> Option<Range<u32>> {
    let starts = (line.start()..line.end()).filter(|&at| line.chars.inked(at) && value.starts_with(line.chars.at(at)));
    let from = |start: u32| {
        (start + 1..=line.end())
            .take(200)
            .find(|&end| squeezed(line.chars.text(start..end)) == value)
            .map(|end| start..end)
    };
    let found: Vec<Range<u32>> = starts.filter_map(from).collect();
    let is_whole =
        |span: &&Range<u32>| !line.chars.inked(span.end) && (span.start == 0 || !line.chars.inked(span.start - 1));
    found.iter().find(is_whole).or(found.first()).cloned()
}
