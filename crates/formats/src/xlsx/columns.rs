//! How each column of a table's sheet looks: its format, its width, and whether it is added up.

use fanfold_mapping::{FieldType, FormatCode, Workbook};
use fanfold_protocol::{Code, Diagnostic};
use fanfold_values::{Column, Value, column_named, formatted};

use super::styles::{AS_TEXT, GENERAL};
use crate::held::Measure;

/// Decimals that Excel shows.
const DECIMALS: usize = 30;
const WIDEST: usize = 60;
/// Under a title, which is for print, a longer text wraps.
const WIDEST_IN_PRINT: usize = 36;

/// What the mapping asks of a table's sheet, by the places of its columns.
pub struct SheetOptions {
    pub name: String,
    pub summed: Vec<usize>,
    pub group: Option<usize>,
    formats: Vec<(usize, String)>,
}

impl SheetOptions {
    pub fn new(table: &str, columns: &[Column], workbook: &Workbook) -> Result<Self, Diagnostic> {
        let sheet = workbook.sheet(table);
        let at_fault = |what: String| {
            let what = format!("the sheet \"{}\": {what}", workbook.sheet_name(table));
            Diagnostic::mapping(format!("output: workbook: {what}")).with_code(Code::BadOutput).with_value("what", what)
        };
        let summed = |name: &String| match column_named(columns, name)? {
            place if columns[place].column_type.is_number() => Ok(place),
            _ => Err(format!("\"{name}\" is no number, so it cannot be added up")),
        };
        let format = |(name, code): (&String, &String)| {
            let (place, is_for_dates) = (column_named(columns, name)?, FormatCode::parse(code)?.is_for_dates());
            let column_type = columns[place].column_type;
            let suits = if is_for_dates { column_type.is_temporal() } else { column_type.is_number() };
            if !suits {
                return Err(format!("\"{name}\" is {}, which the format {code} does not suit", column_type.name()));
            }
            Ok((place, code.clone()))
        };
        let group = sheet.subtotals.as_ref().map(|name| column_named(columns, name)).transpose().map_err(at_fault)?;
        let mut summed = match &sheet.sums {
            Some(names) => names.iter().map(summed).collect::<Result<_, _>>().map_err(at_fault)?,
            None => Vec::from_iter((0..columns.len()).filter(|&place| columns[place].adds_up())),
        };
        summed.retain(|place| Some(*place) != group && (workbook.totals || group.is_some()));
        let formats = sheet.formats.iter().map(format).collect::<Result<_, _>>().map_err(at_fault)?;
        Ok(Self { name: workbook.sheet_name(table), summed, group, formats })
    }

    /// The one that a person has chosen.
    fn format(&self, place: usize, column: &Column, measure: &Measure, workbook: &Workbook) -> Option<String> {
        let own = self.formats.iter().find(|(other, _)| *other == place).map(|(_, code)| code.clone());
        own.or(match column.column_type {
            FieldType::Decimal if measure.scale <= 2 => workbook.amounts.clone(),
            FieldType::Date => workbook.dates.clone(),
            FieldType::Datetime if measure.scale == 0 => workbook.dates.as_ref().map(|code| format!("{code} hh:mm:ss")),
            _ => None,
        })
    }

    /// Its format, its width, and whether its text wraps. The table has so many rows.
    pub fn look(
        &self,
        place: usize,
        column: &Column,
        measure: &Measure,
        rows: u64,
        workbook: &Workbook,
    ) -> (String, usize, bool) {
        // A sum may have more digits than any of its values.
        let growth = if self.summed.contains(&place) { rows.max(1).ilog10() as usize + 1 } else { 0 };
        let measure = Measure { whole: measure.whole + growth, bytes: measure.bytes + growth, ..*measure };
        let chosen = self.format(place, column, &measure, workbook);
        let (format, shown) = match chosen.and_then(|code| Some((FormatCode::parse(&code).ok()?, code))) {
            Some((parsed, code)) => (code, formatted(&widest(&parsed, &measure), &parsed).chars().count()),
            None => usual_format(column.column_type, &measure),
        };
        // A heading is bold, and so a fifth wider. In print, it may take two lines.
        let longest_word = column.name.split(' ').map(|word| word.len()).max().unwrap_or(0);
        let (heading, most) = if workbook.has_title() {
            (longest_word.max(column.name.len().div_ceil(2) + 1), WIDEST_IN_PRINT)
        } else {
            (column.name.len(), WIDEST)
        };
        let width = (shown + 2).max(heading * 6 / 5 + 3);
        (format, width.min(most), workbook.has_title() && width > most)
    }
}

fn widest(code: &FormatCode, measure: &Measure) -> Value<'static> {
    if code.is_for_dates() {
        return Value::Text("2026-09-30T23:59:59".into());
    }
    let digits = format!("-{}", "8".repeat(measure.whole.clamp(1, 20)));
    Value::Exact(fanfold_values::Decimal::from_canonical(digits.as_bytes()))
}

/// With the characters that it shows.
pub fn usual_format(column_type: FieldType, measure: &Measure) -> (String, usize) {
    let decimals = |most: usize| {
        if measure.scale > 0 { format!(".{}", "0".repeat(measure.scale.min(most))) } else { String::new() }
    };
    match column_type {
        FieldType::Text => (AS_TEXT.into(), measure.bytes + measure.bytes / 5),
        FieldType::Float | FieldType::Boolean => (GENERAL.into(), measure.bytes),
        FieldType::Integer => ("0".into(), measure.bytes),
        FieldType::Decimal => {
            (format!("#,##0{}", decimals(DECIMALS)), measure.whole + measure.whole / 3 + measure.scale + 2)
        }
        FieldType::Date => ("yyyy\\-mm\\-dd".into(), measure.bytes),
        FieldType::Time => (format!("hh:mm:ss{}", decimals(3)), measure.bytes),
        FieldType::Datetime => (format!("yyyy\\-mm\\-dd\\ hh:mm:ss{}", decimals(3)), measure.bytes),
    }
}
