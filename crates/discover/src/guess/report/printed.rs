//! The sampled lines of a report, each with what can be seen in it alone.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use fanfold_core::Line;

use crate::guess::cells::{Cell, Sort, cells};
use crate::guess::grid::{BARS, Class, Row, runs};
use crate::guess::words;

/// What the lines of rules are drawn with.
pub const RULE_MARKS: &str = "-=_*~+|.─═━┼│";

/// What a line's own words suggest that it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    Plain,
    Total,
    Carry,
    PageNumber,
    Rule,
}

/// A line that is not blank.
pub struct Printed<'a> {
    pub row: Row<'a>,
    pub cells: Vec<Cell>,
    pub mark: Mark,
    /// Where its page number stands.
    pub page_number: Option<Range<u32>>,
    /// The run of neighbouring lines that it is in.
    pub run: usize,
    /// Whether a blank line is above it.
    pub is_spaced: bool,
    /// Whether it is the first on its page.
    pub starts_page: bool,
}

impl<'a> Printed<'a> {
    pub fn all(runs: &[&'a [Line]]) -> Vec<Self> {
        let mut all = Vec::new();
        for (run, lines) in runs.iter().enumerate() {
            let (mut is_spaced, mut starts_page) = (false, run == 0);
            for line in *lines {
                starts_page |= line.starts_page;
                is_spaced |= line.control() > 0 && line.text().bytes().first().is_some_and(|byte| b"0-".contains(byte));
                let mut row = Row::new(line);
                row.erase_bars();
                let mut cells = cells(&row);
                if line.is_blank()
                    || (cells.is_empty() && Row::new(line).tokens().next().is_none())
                    || line.flaw.is_some()
                {
                    is_spaced = true;
                    continue;
                }
                if cells.is_empty() {
                    // Upright rules alone.
                    row = Row::new(line);
                    cells = self::cells(&row);
                }
                let page_number = page_number(&row);
                let mark = if page_number.is_some() { Mark::PageNumber } else { mark(&row, &cells) };
                all.push(Self { row, cells, mark, page_number, run, is_spaced, starts_page });
                (is_spaced, starts_page) = (false, false);
            }
        }
        all
    }

    pub fn line(&self) -> &'a Line {
        self.row.line
    }

    pub fn opening(&self) -> &Cell {
        &self.cells[0]
    }

    pub fn ink(&self) -> Range<u32> {
        self.opening().range.start..self.cells[self.cells.len() - 1].range.end
    }

    pub fn text(&self) -> &'a str {
        self.row.text(self.ink())
    }

    /// Its first word, or its first few if a colon ends them.
    pub fn first_word(&self) -> &'a str {
        let text = self.text();
        let is_label = |label: &&str| {
            !label.contains("  ") && label.split(' ').count() <= 3 && !label.contains(|c: char| c.is_ascii_digit())
        };
        let label = text.find(':').map(|colon| &text[..=colon]).filter(is_label);
        label.or(text.split_whitespace().next()).unwrap_or_default()
    }

    /// Whether a cell is text that only one blank parts from the cell before it.
    pub fn is_inner(&self, nth: usize) -> bool {
        let cell = &self.cells[nth];
        matches!(cell.sort, Sort::Words | Sort::Code)
            && nth > 0
            && self.cells[nth - 1].range.end + 1 == cell.range.start
    }

    pub fn is_one_phrase(&self) -> bool {
        self.cells.windows(2).all(|pair| pair[0].range.end + 1 == pair[1].range.start)
    }

    pub fn has_amount(&self) -> bool {
        self.cells.iter().any(|cell| cell.sort == Sort::Amount)
    }

    /// Whether it has more in it than a title would, so that it may not be ignored.
    pub fn may_be_data(&self) -> bool {
        self.has_amount() || self.figures().count() > 1 + usize::from(self.page_number.is_some())
    }

    /// Its numbers, less one that opens it as a code might.
    pub fn figures(&self) -> impl Iterator<Item = &Cell> {
        let opens_with_integer = self.opening().sort == Sort::Integer;
        self.cells.iter().skip(opens_with_integer.into()).filter(|cell| cell.is_number())
    }

    /// Its figures, each with the position where its column ends.
    pub fn amounts(&self) -> Vec<(u32, i64)> {
        self.figures().map(|cell| (cell.anchors.1, self.units(cell))).collect()
    }

    /// A figure in units of its last digit.
    pub fn units(&self, cell: &Cell) -> i64 {
        let text = self.row.text(cell.range.clone());
        let digits = text.bytes().filter(u8::is_ascii_digit);
        let size = digits.fold(0_i64, |size, digit| size.wrapping_mul(10).wrapping_add((digit - b'0').into()));
        if text.contains(['-', '(']) || text.ends_with("CR") { size.wrapping_neg() } else { size }
    }

    /// The same for lines that differ only in their digits and blanks.
    pub fn wording(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.text()
            .bytes()
            .filter(|byte| !byte.is_ascii_digit() && *byte != b' ')
            .for_each(|byte| byte.hash(&mut hasher));
        hasher.finish()
    }
}

fn mark(row: &Row, cells: &[Cell]) -> Mark {
    let text = row.text(row.line.control()..row.width());
    if (text.chars().count() > 2 || text.starts_with(BARS)) && text.chars().all(|c| c == ' ' || RULE_MARKS.contains(c))
    {
        return Mark::Rule;
    }
    let has_figure = cells.iter().skip(1).any(Cell::is_number) || cells[0].sort == Sort::Code;
    let tokens =
        || text.split_whitespace().filter(|word| word.len() > 2 && !word.starts_with(|c: char| c.is_ascii_digit()));
    match has_figure || text.ends_with(|c: char| c.is_ascii_digit()) && text.contains(':') {
        true if tokens().any(words::is_total) && cells.len() + usize::from(text.contains(':')) > 1 => Mark::Total,
        true if tokens().any(words::is_carry) => Mark::Carry,
        _ => Mark::Plain,
    }
}

/// What follows a word for "page", if it starts with a digit.
fn page_number(row: &Row) -> Option<Range<u32>> {
    let is_letter = |position: u32| row.class(position) == Class::Letter;
    let word = runs(row.width(), is_letter)
        .filter(|word| word.len() < 8)
        .find(|word| words::is_page(row.text(word.clone())))?;
    let start = (word.end..word.end + 14).find(|&position| row.class(position) == Class::Digit)?;
    let between = row.text(word.end..start).trim_matches([' ', '.', ':', '#', '-']);
    let end = (start..).find(|&position| !row.inked(position))?;
    let is_amount = row.text(start..end).contains(['.', ',']);
    (!is_amount && ["", "no", "nr", "number"].contains(&between.to_lowercase().as_str())).then_some(start..end)
}

/// For each line that is no row: whether its figures are the sums of the columns above them, from
/// the start of some run of rows on.
pub fn adding_up(lines: &[Printed], is_row: &[bool]) -> Vec<bool> {
    // By the position where a column ends: its sum so far, and what that was wherever the rows broke off.
    let mut columns = HashMap::<u32, (i64, HashSet<i64>)>::new();
    let mut judge = |(line, is_row): (&Printed, &bool)| {
        if *is_row {
            for cell in line.figures() {
                let (sum, _) = columns.entry(cell.anchors.1).or_insert_with(|| (0, HashSet::from([0])));
                *sum = sum.wrapping_add(line.units(cell));
            }
            return false;
        }
        let totals = || line.figures().filter(|cell| line.units(cell) != 0);
        let is_sum = |cell: &&Cell| {
            let column = columns.get(&cell.anchors.1);
            column.is_some_and(|(sum, earlier)| earlier.contains(&sum.wrapping_sub(line.units(cell))))
        };
        // A small whole number may do so by chance.
        let adds_up = totals().filter(is_sum).any(|cell| cell.sort == Sort::Amount)
            || totals().filter(is_sum).count() * 2 > totals().count();
        columns.values_mut().for_each(|(sum, earlier)| _ = earlier.insert(*sum));
        adds_up
    };
    lines.iter().zip(is_row).map(&mut judge).collect()
}
