//! What stands above the data: titles, a line of names, an underline.
//!
//! A line that is set aside here is lost to the table, so in doubt a line is data.

use std::collections::BTreeSet;
use std::ops::Range;

use fanfold_core::Line;
use fanfold_mapping::limits;

use super::columns::{self, Column};
use super::grid::{Class, Row, is_number};
use super::words::{is_placeholder, names_column};

/// How far down the data may start.
const REACH: usize = 40;

/// Places among the file's first lines.
#[derive(Clone, Copy, Debug, Default)]
pub struct Heading {
    /// All the lines above the data.
    pub lines: usize,
    /// The lines above the names, if any of them has text.
    pub titles: usize,
    pub names: Option<usize>,
    pub underline: Option<usize>,
    /// Whether little but one odd value tells the names from a row.
    pub is_doubtful: bool,
}

pub fn is_rule(line: &Line) -> bool {
    let text = line.text().as_str();
    text.chars().all(|c| "-=_─═┼+|: ".contains(c)) && text.chars().filter(|c| "-=_─═".contains(*c)).count() >= 3
}

pub fn find(lines: &[Line]) -> Heading {
    // No mapping could hold such a table, and comparing its words with its columns would take minutes.
    if lines
        .iter()
        .filter(|line| line.width() as usize > limits::FIELDS)
        .any(|line| line.text().as_str().split_ascii_whitespace().nth(2 * limits::FIELDS).is_some())
    {
        return Heading::default();
    }
    let written: Vec<usize> = (0..lines.len()).filter(|&line| !lines[line].is_blank()).collect();
    let titles = |above: usize| if written.first().is_some_and(|&first| first < above) { above } else { 0 };
    let model = [2, 3]
        .into_iter()
        .map(|quarters| Model::new(lines, &written, (written.len() * quarters / 4).clamp(1, REACH)))
        .min_by_key(|model| std::cmp::Reverse(model.has_digits()));
    let Some(model) = model.filter(|_| written.len() > 1) else { return Heading::default() };
    let top = &written[..written.len().min(REACH)];

    // A rule under a line of words, with nothing that is surely data above it.
    let surely_data = top.iter().position(|&line| model.agrees_wholly(&lines[line])).unwrap_or(top.len());
    let is_underline = |&&line: &&usize| {
        let above = line.checked_sub(1).map(|above| &lines[above]);
        is_rule(&lines[line])
            && above.is_some_and(|above| {
                !is_rule(above) && model.spans_columns(&Row::new(above)) && !model.has_amount(above)
            })
    };
    let in_reach = if model.has_digits() { surely_data + 2 } else { top.len().div_ceil(2) + 1 };
    let underlines: Vec<usize> = top.iter().take(in_reach).filter(is_underline).copied().collect();
    let in_columns = underlines.iter().find(|&&line| Row::new(&lines[line]).tokens().count() > 1);
    if let Some(&underline) = in_columns.or(underlines.last()) {
        return Heading {
            lines: underline + 1,
            titles: titles(underline - 1),
            names: Some(underline - 1),
            underline: Some(underline),
            is_doubtful: false,
        };
    }

    // A title with a year in it may pass for data, but not above a line of names.
    let is_data = |line: &Line| model.agreement(line).unwrap_or_else(|| model.has_shape(&Row::new(line)));
    let is_names = |place: usize| model.is_names(&lines[top[place]]);
    let first_row = match model.has_digits() {
        true => surely_data,
        false => (0..top.len()).find(|&place| !is_names(place) && is_data(&lines[top[place]])).unwrap_or(0),
    };
    if let Some(names) = (0..first_row.min(top.len() - 1)).rfind(|&place| is_names(place)).map(|place| top[place]) {
        let is_doubtful = model.columns.iter().filter(|seen| seen.has_digits).count() == 1
            && known_names(&Row::new(&lines[names])) == 0;
        return Heading { lines: names + 1, titles: titles(names), names: Some(names), underline: None, is_doubtful };
    }

    // Text that keeps to one column, with rows straight under it, may be a row with little in it.
    let stands_off =
        |line: usize| lines.get(line + 1).is_some_and(Line::is_blank) || model.is_overrun(&Row::new(&lines[line]));
    let is_foreign = |line: &&usize| {
        !is_data(&lines[**line]) && !model.has_amount(&lines[**line]) && !model.has_shape(&Row::new(&lines[**line]))
    };
    let foreign = top.iter().take_while(is_foreign).count();
    let count = top[..foreign].iter().rposition(|&line| stands_off(line)).map_or(0, |last| last + 1);
    let lines = top.get(count).copied().filter(|_| count > 0).unwrap_or(0);
    Heading { lines, titles: lines, ..Heading::default() }
}

/// What the lines further down look like.
struct Model<'a> {
    columns: Vec<Seen<'a>>,
}

struct Seen<'a> {
    column: Column,
    values: BTreeSet<&'a str>,
    shapes: BTreeSet<Vec<Class>>,
    always_filled: bool,
    /// Whether every value has a digit, which a name seldom has.
    has_digits: bool,
}

fn known_names(row: &Row) -> usize {
    let is_known = |word: &Range<u32>| row.text(word.clone()).split(['_', '-', '.']).any(names_column);
    row.tokens().filter(is_known).count()
}

fn shape(text: &str) -> Vec<Class> {
    let mut classes: Vec<Class> = text.chars().map(Class::of).collect();
    classes.dedup();
    classes
}

impl<'a> Model<'a> {
    fn new(lines: &'a [Line], written: &[usize], skip: usize) -> Self {
        let body: Vec<&Line> =
            written.iter().skip(skip).take(500).map(|&line| &lines[line]).filter(|line| !is_rule(line)).collect();
        let (columns, body) = columns::find(&body, None, None);
        let seen = |column: Column| {
            let all: Vec<&str> = body.iter().map(|line| line.trimmed(column.range.clone())).collect();
            let filled = all.iter().filter(|value| !value.is_empty()).count();
            let with_digits = all.iter().filter(|value| value.contains(|c: char| c.is_ascii_digit())).count();
            Seen {
                shapes: all.iter().map(|value| shape(value)).filter(|shape| shape.contains(&Class::Digit)).collect(),
                always_filled: filled == all.len(),
                has_digits: with_digits * 10 >= filled * 8 && filled * 2 > all.len(),
                values: all.into_iter().filter(|value| !value.is_empty()).collect(),
                column,
            }
        };
        Self { columns: columns.into_iter().filter(|column| !column.is_rule).map(seen).collect() }
    }

    fn has_digits(&self) -> bool {
        self.columns.iter().any(|seen| seen.has_digits)
    }

    /// How many of the columns with digits hold what they hold below, and how many there are.
    fn agreeing(&self, line: &Line) -> (usize, usize) {
        let telling: Vec<&Seen> = self.columns.iter().filter(|seen| seen.has_digits).collect();
        let agrees = |seen: &&&Seen| {
            let value = line.trimmed(seen.column.range.clone());
            is_number(value) || seen.shapes.contains(&shape(value)) || seen.values.contains(value)
        };
        (telling.iter().filter(agrees).count(), telling.len())
    }

    fn agrees_wholly(&self, line: &Line) -> bool {
        let (agreeing, telling) = self.agreeing(line);
        agreeing == telling && self.fills_half(&Row::new(line))
    }

    /// Whether the line is data, if there are columns with digits to tell by.
    fn agreement(&self, line: &Line) -> Option<bool> {
        let (agreeing, telling) = self.agreeing(line);
        (telling > 0).then(|| self.agrees_wholly(line) || (agreeing * 2 >= telling && self.has_shape(&Row::new(line))))
    }

    /// Whether a column of numbers has one on this line that is no year.
    fn has_amount(&self, line: &Line) -> bool {
        let row = Row::new(line);
        let is_amount = |token: &Range<u32>| {
            row.is_number(token.clone())
                && !row.text(token.clone()).parse().is_ok_and(|year: u16| year < 100 || (1900..2100).contains(&year))
        };
        let ends_column = |token: &Range<u32>| {
            self.columns.iter().any(|seen| seen.has_digits && seen.column.ink.end.abs_diff(token.end) <= 1)
        };
        row.tokens().any(|token| is_amount(&token) && ends_column(&token))
    }

    fn fills_half(&self, row: &Row) -> bool {
        let expected = self.columns.iter().filter(|seen| seen.always_filled);
        expected.clone().filter(|seen| row.extent(seen.column.range.clone()).is_some()).count() * 2 > expected.count()
    }

    /// Whether its words keep to the columns, and most of the columns have one.
    fn has_shape(&self, row: &Row) -> bool {
        let crosses = |pair: &&[Seen]| {
            let (left, right) = (&pair[0].column.ink, &pair[1].column.ink);
            left.end < right.start && (left.end - 1..=right.start).all(|position| row.inked(position))
        };
        self.fills_half(row) && self.columns.windows(2).filter(crosses).count() * 4 < self.columns.len().max(2) - 1
    }

    /// Whether it has text where no line below has any, or letters where they have digits.
    fn is_overrun(&self, row: &Row) -> bool {
        let belongs = |position: u32| {
            let column = self.columns.iter().find(|seen| seen.column.range.contains(&position));
            column.is_some_and(|seen| !seen.has_digits || row.class(position) != Class::Letter)
        };
        (0..row.width()).any(|position| row.inked(position) && !belongs(position))
    }

    fn spans_columns(&self, row: &Row) -> bool {
        let named = self.columns.iter().filter(|seen| row.extent(seen.column.range.clone()).is_some()).count();
        row.line.text().as_str().contains(char::is_alphabetic) && named * 2 >= self.columns.len()
    }

    fn is_names(&self, line: &Line) -> bool {
        let row = Row::new(line);
        let words: Vec<&str> = row.tokens().map(|token| row.text(token)).filter(|word| *word != "|").collect();
        let repeats_below =
            self.columns.iter().any(|seen| seen.values.contains(line.trimmed(seen.column.range.clone())));
        let is_wordy =
            |word: &&&str| word.starts_with(char::is_alphabetic) || !word.contains(|c: char| c.is_ascii_digit());
        let means_null = words.iter().any(|word| ["NA", "N/A", "NULL"].contains(word));
        // A title is one run of prose; names stand apart, or each over its own column.
        let stand_apart = row.phrases().count() > 1 || self.has_shape(&row);
        if repeats_below
            || means_null
            || !stand_apart
            || !self.spans_columns(&row)
            || words.iter().filter(is_wordy).count() * 4 < words.len() * 3
        {
            return false;
        }
        match self.agreement(line) {
            Some(agrees) => {
                // A dash, or the stars of an amount that overflowed, name nothing.
                let telling = self.columns.iter().filter(|seen| seen.has_digits);
                let is_named = |seen: &&Seen| {
                    let text = row.text(seen.column.range.clone());
                    text.contains(|c: char| c.is_alphabetic() || "#%$".contains(c))
                        && (!is_placeholder(text.trim()) || known_names(&row) > 0)
                };
                !agrees && telling.clone().filter(is_named).count() * 2 > telling.count()
            }
            None => known_names(&row) * 2 > words.len(),
        }
    }
}
