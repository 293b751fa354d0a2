//! Finds a table's headings, the rows that are fields, and what each column holds.

use std::collections::BTreeSet;

use super::cells::{Position, Row};
use super::headings::{Heading, MOST_COLUMNS};
use super::types;
use crate::tokens::whole_number;

/// Columns of numbers that are tried against each other.
const MOST_NUMBERS: usize = 5;
/// The first rows, among which the headings are looked for.
const ROWS_FOR_HEADINGS: usize = 50;

#[derive(Default)]
pub struct Columns<'a> {
    /// The last line of the headings.
    pub heading: Option<&'a Row>,
    pub meanings: Vec<Option<Heading>>,
    pub fields: Vec<&'a Row>,
    /// The columns that may place a field.
    pub numbers: Vec<usize>,
    pub name: Option<usize>,
    pub types: Vec<usize>,
    pub decimals: Option<usize>,
    /// Whether the table seems to give decimals, in a column that is not known.
    pub has_stray_decimals: bool,
}

impl<'a> Columns<'a> {
    pub fn find(rows: &'a [Row]) -> Option<Self> {
        let width = rows.iter().map(|row| row.cells.len()).max()?.min(MOST_COLUMNS);
        let headings = heading_rows(rows);
        let meaning = |column| Heading::of(&headings.iter().map(|row| row.cell(column)).collect::<Vec<_>>().join(" "));
        let heading = headings.last();
        let is_below = |row: &&Row| heading.is_none_or(|heading| row.line > heading.line);
        let fields = rows.iter().filter(is_below).filter(|row| row.has_position()).collect();
        let mut columns = Self { heading, meanings: (0..width).map(meaning).collect(), fields, ..Self::default() };
        let (numeric, worded): (Vec<usize>, Vec<usize>) = (0..width).partition(|column| columns.is_numeric(*column));
        columns.find_numbers(numeric);
        columns.fields.retain(|row| columns.numbers.iter().all(|column| is_position(row.cell(*column))));
        if columns.numbers.is_empty() || columns.fields.is_empty() {
            return None;
        }
        columns.find_name_and_types(worded);
        columns.decimals = columns.meanings.iter().position(|heading| *heading == Some(Heading::Decimals));
        // Precision counts all digits in SQL, and the decimals in many a specification.
        let has_precision =
            heading.is_some_and(|row| row.cells.iter().any(|cell| cell.eq_ignore_ascii_case("precision")));
        columns.has_stray_decimals = columns.decimals.is_none()
            && (columns.says(|heading| heading == Heading::Decimals)
                || has_precision
                || (0..width).any(|column| columns.could_be_decimals(column)));
        Some(columns)
    }

    /// Whether a heading, or a word in one, has such a meaning.
    pub fn says(&self, wanted: impl Fn(Heading) -> bool) -> bool {
        let words = self.heading.into_iter().flat_map(|row| row.text.split_whitespace()).map(Heading::of);
        self.meanings.iter().copied().chain(words).flatten().any(wanted)
    }

    /// Whether the headings are those of csvkit's schema files.
    pub fn is_csvkit(&self) -> bool {
        self.heading.is_some_and(|row| {
            row.text.contains(',')
                && ["column", "start", "length"].iter().all(|name| row.cells.iter().any(|cell| cell == name))
        })
    }

    fn count(&self, column: usize, test: impl Fn(&str) -> bool) -> usize {
        self.fields.iter().filter(|row| test(row.cell(column))).count()
    }

    fn filled(&self, column: usize) -> usize {
        self.count(column, |cell| !cell.is_empty())
    }

    pub fn positions(&self, column: usize) -> impl Iterator<Item = Position> {
        self.fields.iter().filter_map(move |row| Position::parse(row.cell(column)))
    }

    /// Each field's start, if a column seems to give it.
    pub fn starts(&self) -> impl Iterator<Item = u32> {
        let is_start = |column: &&usize| {
            matches!(self.meanings[**column], Some(Heading::Start | Heading::Offset | Heading::Position))
        };
        let has_more =
            |column: &usize| self.numbers.len() > 1 || self.positions(*column).any(|value| value.last.is_some());
        let unheaded = self.numbers.first().filter(|column| self.meanings[**column].is_none() && has_more(column));
        self.numbers
            .iter()
            .find(is_start)
            .or(unheaded)
            .into_iter()
            .flat_map(|column| self.positions(*column).map(|value| value.first))
    }

    /// Whether the column numbers the fields, or gives their places or types.
    pub fn places_or_types(&self, column: usize) -> bool {
        let is_worded = matches!(
            self.meanings.get(column),
            Some(None | Some(Heading::Description | Heading::Name | Heading::Field))
        );
        !is_worded || self.numbers.contains(&column) || self.types.contains(&column) || self.is_ordinal(column)
    }

    fn is_numeric(&self, column: usize) -> bool {
        let tenths = if self.meanings[column].is_some() { 5 } else { 7 };
        self.count(column, is_position) * 10 >= self.fields.len().max(1) * tenths
    }

    /// Whether the column just numbers the rows.
    fn is_ordinal(&self, column: usize) -> bool {
        let values: Vec<u32> =
            self.positions(column).filter(|value| value.last.is_none()).map(|value| value.first).collect();
        matches!(self.meanings[column], None | Some(Heading::Position))
            && values.len() * 10 > self.fields.len().max(2) * 9
            && values.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]))
    }

    /// Single digits, among them a zero or a blank, which no length is.
    fn could_be_decimals(&self, column: usize) -> bool {
        let digits = self.count(column, |cell| cell.len() == 1 && is_position(cell));
        let others = self.count(column, |cell| cell.is_empty() || cell == "0");
        self.meanings[column].is_none()
            && digits == self.filled(column)
            && (1..self.fields.len()).contains(&others)
            && !self.is_ordinal(column)
    }

    fn find_numbers(&mut self, mut numbers: Vec<usize>) {
        numbers.retain(|&column| self.meanings[column].is_none_or(Heading::places_field));
        if let Some(ordinal) = numbers.iter().position(|column| self.is_ordinal(*column)).filter(|_| numbers.len() > 1)
        {
            numbers.remove(ordinal);
        }
        // "Bytes" over ranges is no length, and one heading over two columns says nothing of either.
        for &column in &numbers {
            if self.meanings[column].is_some() && self.positions(column).any(|value| value.last.is_some()) {
                self.meanings[column] = Some(Heading::Position);
            }
        }
        let located: Vec<usize> =
            numbers.iter().copied().filter(|column| self.meanings[*column] == Some(Heading::Position)).collect();
        if located.len() > 1 {
            located.into_iter().for_each(|column| self.meanings[column] = None);
        }
        let headed = numbers.iter().filter(|column| self.meanings[**column].is_some()).count();
        numbers.retain(|&column| self.meanings[column].is_some() || headed < 2);
        numbers.truncate(MOST_NUMBERS);
        self.numbers = numbers;
    }

    fn find_name_and_types(&mut self, mut worded: Vec<usize>) {
        worded.retain(|column| self.filled(*column) > 0);
        let holds_types = |column: &usize| match self.meanings[*column] {
            Some(heading) => heading == Heading::Type,
            None => self.count(*column, types::is_type) * 10 >= self.filled(*column) * 7,
        };
        let mut types: Vec<usize> = worded.iter().copied().filter(holds_types).collect();
        let headed_as = |heading: Heading| worded.iter().find(|column| self.meanings[**column] == Some(heading));
        let could_name = |column: &&usize| {
            let names: BTreeSet<&str> = self
                .fields
                .iter()
                .map(|row| row.cell(**column))
                .filter(|name| name.contains(char::is_alphabetic))
                .collect();
            !types.contains(column)
                && names.len() * 2 >= self.fields.len()
                && self.filled(**column) * 2 > self.fields.len()
        };
        let name = [Heading::Name, Heading::Field, Heading::Position].into_iter().find_map(headed_as);
        // Fields may be named `a`, `date` and `text`.
        let first = worded.first().filter(|column| self.meanings[**column].is_none());
        self.name = name.or(worded.iter().find(could_name)).or(first).copied();
        types.retain(|column| Some(*column) != self.name);
        self.types = types;
    }
}

/// Under a heading for lengths, takes the decimals from one such as `10,2` or `(9.2)` to its row's `scale`.
pub fn take_scales(rows: &mut [Row]) {
    let is_length = |cell: &String| Heading::of(cell) == Some(Heading::Length);
    let Some(column) = heading_rows(rows).iter().find_map(|row| row.cells.iter().position(is_length)) else { return };
    for row in rows {
        let parts = row.cell(column).trim_matches(['(', ')']).split_once([',', '.', 'V', 'v']);
        let numbers = parts.and_then(|(length, scale)| {
            whole_number(length.trim()).zip(whole_number(scale.trim()).filter(|_| scale.trim().len() < 3))
        });
        if let Some((length, scale)) = numbers {
            (row.cells[column], row.scale) = (length.to_string(), scale);
        }
    }
}

fn is_position(cell: &str) -> bool {
    Position::parse(cell).is_some()
}

/// The line that says most about the columns, with a neighbour that continues it.
fn heading_rows(rows: &[Row]) -> &[Row] {
    let score = |row: &Row| {
        let meanings = row.cells.iter().take(MOST_COLUMNS).filter_map(|cell| Heading::of(cell));
        meanings.map(|heading| 1 + usize::from(heading.places_field())).sum::<usize>()
    };
    // A title may hold a number, but a heading does not.
    let mut with_positions = (0..rows.len()).filter(|at| rows[*at].has_position());
    let top = with_positions.nth(1).unwrap_or(rows.len()).min(ROWS_FOR_HEADINGS);
    let is_unshared = |row: &Row| row.cells.len() > 1 && row.cells.iter().all(String::is_empty);
    let is_heading = |at: &usize| {
        !rows[*at].has_position() && !rows[*at].is_rule() && (score(&rows[*at]) >= 2 || is_unshared(&rows[*at]))
    };
    let Some(best) = (0..top).filter(is_heading).max_by_key(|at| score(&rows[*at])) else { return &[] };
    let continues = |at: &usize| {
        *at < top
            && is_heading(at)
            && rows[*at].line.abs_diff(rows[best].line) == 1
            && rows[*at].cells.iter().filter(|cell| !cell.is_empty()).count() > 1
    };
    let first = best.checked_sub(1).filter(continues).unwrap_or(best);
    let last = if continues(&(best + 1)) { best + 1 } else { best };
    &rows[first..=last]
}
