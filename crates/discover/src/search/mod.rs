//! One search, for tables and reports alike, from a file's lines and a person's hints to a mapping.
//!
//! 1. [`sheet`] sees the lines as words, with rules, bars and leaders as decoration.
//! 2. [`rows`] proposes sets of rows: lines of one shape, lines that come at even steps, and lines with one label.
//! 3. For each set, [`outline`] finds what the other lines mean. A line has to earn a meaning, or it is set aside.
//! 4. [`choice`] weighs the whole readings, and [`draft`] makes a mapping of the best, with its totals checked.
//! 5. The real reader tries that mapping. Where it or the weights leave doubt, [`questions`] are asked.
//!
//! A hint is one more constraint on the same steps. What cannot be settled by rule is weighed by a [`model`].

mod abreast;
pub mod choice;
pub mod columns;
pub(crate) mod draft;
mod drift;
pub(crate) mod fields;
pub mod model;
mod odd_lines;
pub(crate) mod one_table;
pub mod outline;
mod proofs;
pub mod questions;
pub mod rows;
pub mod sheet;
pub mod sums;
mod trying;

use std::ops::Range;
use std::sync::Arc;

use fanfold_core::{Line, blank_borders};
use fanfold_mapping::{Field, Input, Mapping, Record, Unnamed, limits};
use fanfold_protocol::{Hint, Meaning};

use crate::guess::Guess;
use crate::sample::{Sample, Stretches};
use crate::trial::Trial;
use choice::Reading;
use draft::Draft;
use model::Weights;
use outline::groups;
use rows::{periods, proposals};
use sheet::Sheet;
use trying::Tried;

/// The readings are proposed and weighed on so many lines, and only the best is carried over the rest.
const STUDIED: usize = 1500;
/// The odds on a reading above which nothing is asked.
pub const SURE: f32 = 0.8;
/// A reading whose odds are this far behind the best is not offered.
const RIVAL: f32 = 4.0;

/// The lines as the search sees them, and the settings under which the reader sees them so.
pub struct View {
    pub input: Input,
    runs: Vec<Vec<Line>>,
    whole: bool,
}

impl View {
    pub fn new(Stretches { mut runs, whole }: Stretches, mut input: Input) -> Self {
        input.borders =
            !input.binary && sheet::has_borders(runs.iter().flatten().filter(|line| !line.is_blank()).take(STUDIED));
        if input.borders {
            runs.iter_mut().for_each(|lines| blank_borders(lines));
        }
        Self { input, runs, whole }
    }

    /// The lines of one table, if a hint asks for that and the file has others.
    fn narrowed(&self, hints: &[Hint]) -> Option<Self> {
        let number =
            hints.iter().rev().find_map(|hint| if let Hint::Only { only } = hint { Some(*only) } else { None })?;
        let (section, indexes) = one_table::find(&self.sheet(), number)?;
        let own = self.runs[0].iter().filter(|line| indexes.contains(&line.index)).cloned().collect();
        let later = self.runs[1..].iter().filter(|_| section.until.is_empty()).cloned();
        let (runs, whole) = (std::iter::once(own).chain(later).collect(), self.whole || !section.until.is_empty());
        Some(Self { input: Input { section: Some(section), ..self.input.clone() }, runs, whole })
    }

    /// The first lines of a long file that is all here, and stretches of the rest down to its end.
    fn thinned(&self, hints: &[Hint]) -> Option<Self> {
        const HEAD: usize = 1500;
        const WINDOWS: usize = 8;
        const WINDOW: usize = 150;
        let [lines] = &self.runs[..] else { return None };
        let has_late_hint = |last: &Line| hints.iter().filter_map(Hint::line).any(|number| number > last.number);
        if !self.whole || lines.len() < 2 * (HEAD + WINDOWS * WINDOW) || has_late_hint(&lines[HEAD - WINDOW]) {
            return None;
        }
        let window = |nth: usize| {
            let end = HEAD + (lines.len() - HEAD) * nth / WINDOWS;
            lines[end - WINDOW..end].to_vec()
        };
        let runs = std::iter::once(lines[..HEAD].to_vec()).chain((1..=WINDOWS).map(window)).collect();
        Some(Self { input: self.input.clone(), runs, whole: false })
    }

    pub fn sheet(&self) -> Sheet<'_> {
        let mut sheet = Sheet::new(&self.runs, self.whole);
        let is_typeset = self.input.sheet.is_some() || self.input.pdf.as_ref().is_some_and(|pdf| !pdf.stops.is_empty());
        sheet.lines.iter_mut().for_each(|line| line.is_typeset = is_typeset);
        let widths =
            self.input.sheet.iter().filter_map(|sheet| sheet.widths.as_ref()).filter(|widths| widths.len() > 1);
        widths.flatten().for_each(|width| sheet.cell_ends.push(sheet.cell_ends.last().unwrap_or(&0) + width));
        sheet
    }
}

pub struct Search<'a, 'b> {
    pub sample: &'b Sample,
    view: &'b View,
    input: &'b Input,
    pub sheet: &'b Sheet<'a>,
    pub weights: &'b Weights,
    /// The hints about lines, by their places, and those about columns.
    said: Vec<(usize, Meaning)>,
    columns: Vec<Range<u32>>,
}

/// `lines` are the sample's, as `input` reads them.
pub fn guess(sample: &Sample, input: &Input, hints: &[Hint], lines: impl FnOnce() -> Stretches) -> Guess {
    let view = || Arc::new(View::new(lines(), input.clone()));
    let search = || guess_in(sample, &sample.memory.view.recall(input.clone(), view), hints);
    sample.memory.searches.recall((input.clone(), hints.to_vec()), search)
}

fn guess_in(sample: &Sample, view: &View, hints: &[Hint]) -> Guess {
    let narrowed = view.narrowed(hints);
    let view = narrowed.as_ref().unwrap_or(view);
    // A part of a long file will do if the reader then finds nothing amiss in the rest.
    let reads_all = |guess: &Guess| {
        guess.questions.is_empty()
            && Trial::new(&guess.mapping, sample).is_ok_and(|trial| trial.rejected == 0 && !trial.broke_off)
    };
    let of_part = view.thinned(hints).map(|part| guess_from(sample, &part, hints));
    of_part.filter(reads_all).unwrap_or_else(|| guess_from(sample, view, hints))
}

fn guess_from(sample: &Sample, view: &View, hints: &[Hint]) -> Guess {
    let judgements = Some(&sample.memory.judgements);
    let sheet = Sheet { is_tried_whole: sample.is_whole(), judgements, ..view.sheet() };
    Search::new(sample, view, &sheet, hints, Weights::fitted()).best(hints).unwrap_or_else(|| {
        let width = view.runs.iter().flatten().map(Line::width).max().unwrap_or(0).clamp(1, limits::POSITION);
        let field = Field { unnamed: Unnamed(true), ..Field::text(Field::numbered_name(1), 0..width) };
        let records = vec![Record::new(draft::ROWS, vec![field])];
        let mapping = Mapping { input: Input { borders: false, ..view.input.clone() }, records, ..Mapping::default() };
        Guess {
            questions: Vec::from_iter((!sheet.lines.is_empty()).then(questions::of_no_table)),
            ..Guess::sure(mapping)
        }
    })
}

impl<'a, 'b> Search<'a, 'b> {
    pub fn new(sample: &'b Sample, view: &'b View, sheet: &'b Sheet<'a>, hints: &[Hint], weights: &'b Weights) -> Self {
        let (mut said, mut columns) = (Vec::new(), Vec::new());
        for hint in hints {
            match hint {
                Hint::Line { line, meaning } => {
                    let place = sheet.lines.iter().position(|each| each.run == 0 && each.line().number == *line);
                    said.retain(|(other, _)| Some(*other) != place);
                    said.extend(place.map(|place| (place, *meaning)));
                }
                &Hint::Column { start, length } => {
                    let start = start.clamp(1, limits::POSITION) - 1;
                    columns.push(start..start.saturating_add(length.max(1)).min(limits::POSITION));
                }
                Hint::Value { .. } | Hint::Only { .. } => {}
            }
        }
        Self { sample, view, input: &view.input, sheet, weights, said, columns }
    }

    /// The first lines, down to the last that a hint is about.
    pub fn studied(&self) -> Sheet<'a> {
        let count = self.said.iter().map(|(place, _)| place + STUDIED / 10).fold(STUDIED, usize::max);
        Sheet {
            lines: self.sheet.lines.iter().take(count).cloned().collect(),
            rules: Vec::new(),
            whole: false,
            cell_ends: self.sheet.cell_ends.clone(),
            ..*self.sheet
        }
    }

    fn best(&self, hints: &[Hint]) -> Option<Guess> {
        let studied = self.studied();
        let readings = choice::readings(&studied, &self.said, self.weights);
        let weighed = choice::weighed(&readings, self.weights);
        let (odds, best, (mut guess, whole)) =
            weighed.iter().find_map(|&(odds, reading)| Some((odds, reading, self.carry_out(reading)?)))?;
        let as_hint =
            |(place, meaning): (usize, _)| Hint::Line { line: self.sheet.lines[place].line().number, meaning };
        let proven: Vec<Hint> = proofs::corrections(&whole.outline).into_iter().map(as_hint).collect();
        if !proven.is_empty() {
            return Some(guess_from(self.sample, self.view, &[hints, &proven].concat()));
        }
        let again = |(stretches, input): (Stretches, Input)| {
            let guess = guess_from(self.sample, &View::new(stretches, input), hints);
            Trial::new(&guess.mapping, self.sample)
                .is_ok_and(|trial| trial.faulty.is_empty() && !trial.broke_off && !trial.rows.is_empty())
                .then_some(guess)
        };
        if let Some(guess) = drift::undone(&whole.outline, &self.view.runs, self.input).and_then(again) {
            return Some(guess);
        }
        match abreast::find(&whole.outline).filter(|_| self.input.side_by_side.is_none()) {
            Some(abreast) if abreast.go_across => abreast.across(&mut guess.mapping),
            Some(abreast) => {
                let input = abreast.downwards(&whole.outline, self.input);
                if let Some(guess) = again((self.sample.lines(&input), input)) {
                    return Some(guess);
                }
            }
            None => {}
        }
        // In a document, the rows of a second table are not left out unasked.
        let is_typeset = self.sheet.lines[0].is_typeset;
        // A PDF's table that has no headings may be several side by side.
        let is_unnamed_pdf = is_typeset && self.input.pdf.is_some() && whole.outline.headings.main().is_none();
        if odds < SURE || is_unnamed_pdf || (is_typeset && !whole.other_tables.is_empty()) {
            let uses = best.uses();
            let is_rival = |rival: &&Reading| {
                (rival.outline.rows.len() > 2 && !uses[rival.outline.rows[0]])
                    || rival.signs.rows > best.signs.rows * 1.5
            };
            let rivals =
                weighed.iter().filter(|(theirs, _)| *theirs > odds - RIVAL).map(|(_, rival)| *rival).filter(is_rival);
            // Each is named by a row that the best lacks.
            let named = |rival: &Reading| {
                Some((*rival.outline.rows.iter().find(|&&row| !best.outline.is_row(row))?, rival.outline.rows.len()))
            };
            let is_chosen = |&row: &usize| hints.contains(&Hint::Only { only: self.sheet.lines[row].line().number });
            let mut rivals: Vec<_> = rivals.filter_map(named).chain(whole.other_tables.iter().copied()).collect();
            if whole.outline.rows.iter().any(is_chosen) {
                rivals.clear();
            }
            let particular = questions::of_reading(&whole, &rivals, &self.said);
            // The weights hold any prose against a reading, and a typeset page has more of it than a report in print.
            let is_plain = is_typeset && !is_unnamed_pdf && odds > 0.0 && whole.outline.rows.len() > 20;
            let is_vague = particular.is_empty() && self.said.is_empty() && !is_plain;
            guess.questions.extend(particular.into_iter().chain(is_vague.then(|| questions::of_rows(&whole.outline))));
        }
        questions::drop_repeats(&mut guess.questions);
        Some(guess)
    }

    /// Takes a reading of the studied lines over all of them, and makes its mapping.
    pub fn carry_out(&self, studied: &Reading) -> Option<(Guess, Reading<'a, 'b>)> {
        let (sheet, rows, period) = (self.sheet, &studied.outline.rows, studied.outline.period);
        let rows = match studied.odds.len() == sheet.lines.len() {
            true => rows::Rows { places: studied.candidates.clone(), odds: studied.odds.clone(), period },
            false if period > 1 => {
                let (starts, period) =
                    periods::find(sheet).into_iter().find(|(starts, _)| starts.contains(&rows[0]))?;
                proposals::as_they_are(sheet, starts, period)
            }
            false if studied.outline.is_form() => {
                let label = groups::label(&sheet.lines[rows[0]]);
                proposals::as_they_are(
                    sheet,
                    (0..sheet.lines.len()).filter(|&place| groups::label(&sheet.lines[place]) == label).collect(),
                    1,
                )
            }
            false => rows::extend(sheet, &studied.candidates, &studied.odds, self.weights),
        };
        let reading = Reading::new(sheet, rows, &self.said, self.weights);
        let outline = &reading.outline;
        let Tried { draft: Draft { mapping, mut doubts, differing, .. }, trial } = self.try_out(outline)?;
        let mut questions: Vec<_> = differing
            .iter()
            .filter(|place| self.said.iter().all(|(other, _)| other != *place))
            .take(1)
            .map(|&place| questions::of_differing_total((&sheet.lines[place]).into()))
            .collect();
        let read: Vec<usize> = self.places(&trial.rows);
        let seen = outline.rows.iter().filter(|&&row| {
            sheet.lines[row].run == 0 && (sheet.whole || sheet.lines.get(row + 50).is_some_and(|next| next.run == 0))
        });
        let lost =
            seen.filter(|row| read.binary_search(row).is_err()).chain(read.iter().filter(|&&row| !outline.is_row(row)));
        let lost: Vec<usize> =
            lost.copied().filter(|place| trial.rejected == 0 && !outline.told.contains(place)).collect();
        questions.extend(lost.first().map(|&first| questions::of_line(sheet, first, &lost)));
        // No mapping may go against a hint unasked.
        let is_defied =
            |(place, meaning): &&(usize, Meaning)| *meaning != Meaning::Detail && read.binary_search(place).is_ok();
        if self.said.iter().any(|said| is_defied(&said)) {
            let is_open = |row: &&usize| self.said.iter().all(|(place, _)| place != *row);
            let odd = read.iter().filter(is_open).min_by_key(|&&row| sheet.lines[row].start());
            questions.extend(odd.map(|&row| questions::of_line(sheet, row, &[row])));
        }
        questions.extend(questions::of_odd_lines(outline, &self.said));
        questions.extend(questions::of_sign(outline, &mapping).filter(|_| self.columns.is_empty()));
        doubts.splice(0..0, trial.doubts());
        Some((Guess { mapping, doubts, questions }, reading))
    }
}

/// What stands above a table's rows, as places among the lines.
#[derive(Clone, Copy, Debug, Default)]
pub struct Heading {
    /// How many lines it has.
    pub lines: usize,
    pub names: Option<usize>,
    pub is_underlined: bool,
}

/// For a file whose fields are known already. `head` has its first lines.
pub fn heading(head: &[Line]) -> Heading {
    let (runs, weights) = ([head[..head.len().min(columns::ENOUGH)].to_vec()], Weights::fitted());
    let sheet = Sheet::new(&runs, false);
    let readings = choice::readings(&sheet, &[], weights);
    let Some((_, Reading { outline, .. })) = choice::weighed(&readings, weights).into_iter().next() else {
        return Heading::default();
    };
    let place = |line: &Line| head.partition_point(|other| other.index < line.index);
    let Some(names) = outline.headings.main().map(|names| place(names.line())) else { return Heading::default() };
    let below = &sheet.lines[outline.headings.places.end];
    let last = below.rule_above.unwrap_or(sheet.lines[outline.headings.places.end - 1].line());
    Heading { lines: place(last) + 1, names: Some(names), is_underlined: outline.headings.is_underlined }
}
