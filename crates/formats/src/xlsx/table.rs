//! A table's sheet: its title, its headings, its rows, and formulas for their subtotals and their total.

use fanfold_mapping::{FieldType, Workbook};
use fanfold_values::{Decimal, Padded};

use super::cells::{Row, TagPart, fits_excel, letters, lines_of};
use super::columns::SheetOptions;
use super::sheet::{Sheet, SheetPlan};
use super::styles::{AS_TEXT, Look, Styles};
use crate::held::HeldTable;

struct SheetColumn {
    name: String,
    letters: TagPart,
    column_type: FieldType,
    is_indented: bool,
    format: String,
    /// For its values, and for those that must be text.
    styles: [TagPart; 2],
}

impl SheetColumn {
    fn is_right(&self) -> bool {
        self.column_type.is_number() || self.column_type.is_temporal()
    }
}

/// What some rows of a column come to.
#[derive(Clone, Copy, Default)]
struct Sum {
    exact: Decimal,
    float: f64,
    /// Whether a value is written as text, which a formula would pass over.
    has_text: bool,
    has_overflowed: bool,
}

/// The rows since a total or a subtotal began.
#[derive(Clone, Default)]
struct RowSums {
    first_row: u32,
    /// For each column that is summed.
    sums: Vec<Sum>,
}

pub struct TableSheet {
    pub plan: SheetPlan,
    /// Those that its total adds together, if several.
    pub files: Option<usize>,
    columns: Vec<SheetColumn>,
    /// The places of those whose text wraps.
    wrapped: Vec<usize>,
    options: SheetOptions,
    /// The lines above the headings.
    above: Vec<(String, Look)>,
    all: RowSums,
    /// With the value that its rows share.
    group: Option<(Vec<u8>, RowSums)>,
    has_several_sheets: bool,
}

impl TableSheet {
    pub fn new(
        held: &HeldTable,
        options: SheetOptions,
        above: Vec<(String, Look)>,
        workbook: &Workbook,
        styles: &mut Styles,
    ) -> Self {
        let (mut columns, mut widths, mut wrapped) = (Vec::new(), Vec::new(), Vec::new());
        for (place, (column, measure)) in held.table.columns.iter().zip(&held.measures).enumerate() {
            let (format, width, wraps) = options.look(place, column, measure, held.rows, workbook);
            let look = if wraps { Look::Wrapped } else { Look::Plain };
            let is_indented = columns.last().is_some_and(|before: &SheetColumn| before.is_right());
            let styles = [styles.attribute(&format, Look::Plain), styles.text(look, is_indented)];
            columns.push(SheetColumn {
                name: column.name.clone(),
                letters: letters(place),
                column_type: column.column_type,
                is_indented,
                format,
                styles,
            });
            widths.push(width);
            if wraps {
                wrapped.push(place);
            }
        }
        let plan = SheetPlan {
            name: options.name.clone(),
            widths,
            heading_row: Some(above.len() as u32 + 1),
            repeated_row: Some(above.len() as u32 + 1),
            has_outline: options.group.is_some(),
        };
        Self {
            plan,
            files: None,
            columns,
            wrapped,
            options,
            above,
            all: RowSums::default(),
            group: None,
            has_several_sheets: false,
        }
    }

    /// The most that one more row can bring with it: two subtotals, and the total.
    pub fn rows_of_sums(&self) -> u32 {
        2 * u32::from(self.options.group.is_some()) + u32::from(!self.options.summed.is_empty())
    }

    fn row_sums(&self, sheet: &Sheet) -> RowSums {
        RowSums { first_row: sheet.rows + 1, sums: vec![Sum::default(); self.options.summed.len()] }
    }

    pub fn start(&mut self, sheet: &mut Sheet, styles: &mut Styles) {
        for (text, look) in &self.above {
            let mut row = sheet.row(0, 1 + usize::from(*look == Look::Title));
            if !text.is_empty() {
                row.text(&letters(0), &styles.attribute(AS_TEXT, *look), text.as_bytes());
            }
        }
        let lines =
            self.columns.iter().zip(&self.plan.widths).map(|(column, width)| lines_of(column.name.as_bytes(), *width));
        // The filter's button takes the corner of a line, which it must not share with a heading.
        let mut row = sheet.row(0, lines.max().unwrap_or(1) + 1);
        for column in &self.columns {
            let look = if column.is_right() { Look::RightHeading } else { Look::Heading };
            row.text(&column.letters, &styles.text(look, column.is_indented), column.name.as_bytes());
        }
        drop(row);
        self.all = self.row_sums(sheet);
    }

    /// `held` is the same values, as they were held.
    pub fn add_row(&mut self, values: &[&[u8]], held: &[u8], sheet: &mut Sheet, styles: &mut Styles) {
        if let Some(key) = self.options.group.map(|column| values[column])
            && self.group.as_ref().is_none_or(|(open, _)| open != key)
        {
            self.end_group(sheet, styles);
            self.group = Some((key.into(), self.row_sums(sheet)));
        }
        sheet.rows += 1;
        sheet.block.add_row(sheet.rows, held);
        for row_sums in self.group.iter_mut().map(|(_, row_sums)| row_sums).chain([&mut self.all]) {
            for (sum, &column) in row_sums.sums.iter_mut().zip(&self.options.summed) {
                sum.add(values[column], self.columns[column].column_type);
            }
        }
    }

    pub fn write_row(&self, number: u32, values: &[Padded], xml: &mut Vec<u8>) {
        let lines = self.wrapped.iter().map(|&column| lines_of(values[column].bytes(), self.plan.widths[column])).max();
        let mut row = Row::new(number, if self.plan.has_outline { 2 } else { 0 }, lines.unwrap_or(1), xml);
        for (column, value) in self.columns.iter().zip(values).filter(|(_, value)| !value.is_empty()) {
            row.value(&column.letters, &column.styles, *value, column.column_type);
        }
    }

    fn end_group(&mut self, sheet: &mut Sheet, styles: &mut Styles) {
        const LONGEST: usize = 200;
        let Some((key, row_sums)) = self.group.take() else { return };
        let label = format!("Total {}", String::from_iter(String::from_utf8_lossy(&key).chars().take(LONGEST)));
        self.write_sums((label.trim_end(), self.options.group), &row_sums, Look::Subtotal, sheet, styles);
    }

    /// `goes_on` says that the table has rows for another sheet.
    pub fn end(&mut self, goes_on: bool, sheet: &mut Sheet, styles: &mut Styles) {
        self.end_group(sheet, styles);
        self.has_several_sheets |= goes_on;
        sheet.last_filtered = sheet.rows;
        if !self.options.summed.is_empty() && sheet.rows >= self.all.first_row {
            let label = match self.files {
                _ if self.has_several_sheets => "Total of this sheet".into(),
                Some(files) => format!("Total of all {files} files"),
                None => "Total".into(),
            };
            let place = (0..self.columns.len()).find(|place| !self.options.summed.contains(place));
            self.write_sums((&label, place), &self.all, Look::Total, sheet, styles);
        }
    }

    /// `SUBTOTAL` passes over other subtotals, and follows the filter.
    fn write_sums(
        &self,
        (label, label_place): (&str, Option<usize>),
        row_sums: &RowSums,
        look: Look,
        sheet: &mut Sheet,
        styles: &mut Styles,
    ) {
        let (first, last, text_style) = (row_sums.first_row, sheet.rows, styles.attribute(AS_TEXT, look));
        let mut row = sheet.row(u8::from(look == Look::Subtotal), 1);
        for (place, SheetColumn { letters, column_type, format, .. }) in self.columns.iter().enumerate() {
            let sum = self.options.summed.iter().position(|summed| *summed == place).map(|nth| row_sums.sums[nth]);
            match sum.map(|sum| sum.shown(*column_type)) {
                Some((digits, true)) => {
                    let formula = format!("SUBTOTAL(9,{letters}{first}:{letters}{last})");
                    row.formula(letters, &styles.attribute(format, look), &formula, &digits);
                }
                Some((text, false)) => row.text(letters, &text_style, text.as_bytes()),
                None if label_place == Some(place) => row.text(letters, &text_style, label.as_bytes()),
                None => row.empty(letters, &text_style),
            }
        }
    }
}

impl Sum {
    fn add(&mut self, value: &[u8], column_type: FieldType) {
        if column_type == FieldType::Float {
            self.float += String::from_utf8_lossy(value).parse().unwrap_or(0.0);
        } else {
            self.has_overflowed |= !self.exact.accumulate(&Decimal::from_canonical(value));
            self.has_text |= !fits_excel(value);
        }
    }

    /// Its text, and whether a formula would give the same.
    fn shown(self, column_type: FieldType) -> (String, bool) {
        if self.has_overflowed || !self.float.is_finite() {
            return ("too large".into(), false);
        }
        if column_type == FieldType::Float {
            return (format!("{:e}", self.float), true);
        }
        let digits = self.exact.to_string();
        let fits = !self.has_text && fits_excel(digits.as_bytes());
        (digits, fits)
    }
}
