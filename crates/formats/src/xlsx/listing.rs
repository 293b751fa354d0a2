//! A sheet whose cells the job writes one by one, such as the tie-out.

use fanfold_core::Scratch;
use fanfold_mapping::FieldType;
use fanfold_protocol::Diagnostic;
use fanfold_values::{Column, Padded};

use super::cells::{fits_excel, letters, lines_of};
use super::columns::usual_format;
use super::sheet::{Sheet, SheetPlan};
use super::styles::{AS_TEXT, Look, Styles};
use crate::held::{Measure, pack_length};
use crate::spool::Spool;

/// Characters in a cell. No more than Excel holds, if each takes two units.
const LONGEST: usize = 16_000;
const LOOKS: [Look; 8] = [
    Look::Plain,
    Look::Wrapped,
    Look::Title,
    Look::Soft,
    Look::Strong,
    Look::Warning,
    Look::Heading,
    Look::RightHeading,
];
/// What starts a packed cell, where that is not the place of its look.
const INTEGER: u8 = b'i';
const DECIMAL: u8 = b'n';
const DIFFERENCE: u8 = b'd';

#[derive(Clone, Debug)]
pub enum Cell {
    Text(String, Look),
    Count(u64),
    /// In canonical notation.
    Number(String),
    /// The value of the cell two to the left, less that of the cell to the left.
    Difference(String),
}

pub struct Listing {
    pub(super) plan: SheetPlan,
    pub(super) rows: Spool,
    pub count: u64,
}

impl Listing {
    /// With `has_headings`, its first row stays in view and has filters.
    pub fn new(name: &str, widths: &[usize], has_headings: bool) -> Self {
        let plan = SheetPlan {
            name: name.into(),
            widths: widths.into(),
            heading_row: has_headings.then_some(1),
            repeated_row: None,
            has_outline: false,
        };
        Self { plan, rows: Spool::default(), count: 0 }
    }

    pub fn add(&mut self, cells: impl IntoIterator<Item = Cell>) {
        let mut cells = cells.into_iter();
        for _ in &self.plan.widths {
            let (tag, text) = match cells.next().unwrap_or(Cell::Text(String::new(), Look::Plain)) {
                Cell::Text(text, look) => (LOOKS.iter().position(|known| *known == look).unwrap_or(0) as u8, text),
                Cell::Count(count) => (INTEGER, count.to_string()),
                Cell::Number(digits) => (DECIMAL, digits),
                Cell::Difference(digits) => (DIFFERENCE, digits),
            };
            let text = &text[..text.char_indices().nth(LONGEST).map_or(text.len(), |(at, _)| at)];
            pack_length(1 + text.len(), &mut self.rows.tail);
            self.rows.tail.extend([tag].iter().chain(text.as_bytes()));
        }
        self.count += 1;
    }

    /// The first such row is printed again on each later page.
    pub fn add_headings(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.add(cells);
        self.plan.repeated_row.get_or_insert(self.count as u32);
    }

    /// Lets the rows so far wait in scratch.
    pub fn park(&mut self, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        self.rows.park(scratch)
    }

    /// `other` has as many columns.
    pub fn append(&mut self, other: &mut Self, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        self.plan.repeated_row = self.plan.repeated_row.or(other.plan.repeated_row.map(|row| row + self.count as u32));
        self.count += std::mem::take(&mut other.count);
        self.rows.append(&mut other.rows, scratch)
    }
}

/// `cells` are packed.
pub fn write_row(cells: &[&[u8]], sheet: &mut Sheet, styles: &mut Styles) {
    let lines = cells.iter().zip(&sheet.plan.widths).map(|(cell, width)| match LOOKS.get(usize::from(cell[0])) {
        Some(Look::Wrapped) => lines_of(&cell[1..], *width),
        Some(Look::Title) => 2,
        _ => 1,
    });
    let mut row = sheet.row(0, lines.max().unwrap_or(1));
    for (place, cell) in cells.iter().enumerate().filter(|(_, cell)| cell.len() > 1) {
        let (tag, value, own) = (cell[0], &cell[1..], letters(place));
        if let Some(look) = LOOKS.get(usize::from(tag)) {
            let is_right =
                |cell: &&[u8]| LOOKS.get(usize::from(cell[0])).is_none_or(|look| *look == Look::RightHeading);
            row.text(&own, &styles.text(*look, cells[..place].last().is_some_and(is_right)), value);
            continue;
        }
        let column_type = if tag == INTEGER { FieldType::Integer } else { FieldType::Decimal };
        let mut measure = Measure::new(&Column::new("", column_type));
        measure.add_all(std::iter::once(value), column_type);
        let styles = [usual_format(column_type, &measure).0.as_str(), AS_TEXT]
            .map(|format| styles.attribute(format, Look::Plain));
        if tag == DIFFERENCE && cells[place - 2..=place].iter().all(|cell| fits_excel(&cell[1..])) {
            let [one, other] = [place - 2, place - 1].map(|place| format!("{}{}", letters(place), row.number));
            let formula = format!("ROUND({one}-{other},{})", measure.scale);
            row.formula(&own, &styles[0], &formula, &String::from_utf8_lossy(value));
        } else {
            row.value(&own, &styles, Padded::pad(&mut value.to_vec()), column_type);
        }
    }
}
