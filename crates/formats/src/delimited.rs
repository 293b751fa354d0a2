//! CSV and TSV.

use fanfold_core::{Batch, Padded, Scratch, Table};
use fanfold_mapping::{FieldType, Format, Formulas, Output};
use fanfold_protocol::Error;
use jiff::civil::Date;

use crate::{Spool, Transcoder, Writer};

pub struct Delimited {
    table: Table,
    styles: Vec<Style>,
    cells: Cells,
    line_end: &'static str,
    owes_header: bool,
    transcoder: Transcoder,
}

#[derive(Clone)]
enum Style {
    Text,
    /// Canonical, and sure to need no quotes.
    Plain,
    Quotable,
    DecimalComma,
    Date(String),
}

/// Writes single cells.
pub struct Cells {
    delimiter: u8,
    escapes_formulas: bool,
    formulas_escaped: u64,
}

impl Delimited {
    pub fn new(table: Table, output: &Output) -> Result<Self, Error> {
        let delimiter =
            output.delimiter.map_or(if output.format == Format::Tsv { b'\t' } else { b',' }, |ascii| ascii as u8);
        if let Some(format) = &output.date_format {
            format_date(Date::MAX, format)?;
        }
        let style = |column_type: FieldType| match (column_type, &output.date_format) {
            (FieldType::Text, _) => Style::Text,
            (FieldType::Date | FieldType::Datetime, Some(format)) => Style::Date(format.clone()),
            (FieldType::Decimal | FieldType::Float, _) if output.decimal_mark == Some(',') => Style::DecimalComma,
            _ if b"-.:".contains(&delimiter) => Style::Quotable,
            _ => Style::Plain,
        };
        Ok(Self {
            styles: table.columns.iter().map(|column| style(column.column_type)).collect(),
            cells: Cells::new(delimiter, output.formulas),
            line_end: output.line_end.text(),
            owes_header: output.header,
            transcoder: Transcoder::new(output)?,
            table,
        })
    }
}

impl Writer for Delimited {
    fn write(&mut self, batch: &Batch, out: &mut Spool, _: &mut Scratch) -> Result<(), Error> {
        let Self { table, styles, cells, line_end, owes_header, transcoder } = self;
        transcoder.write(&mut out.tail, |out| {
            if std::mem::take(owes_header) {
                cells.row(table.columns.iter().map(|column| column.name.as_str()), line_end, out);
            }
            if batch.lines.is_empty() {
                return Ok(());
            }
            let mut rows = table.rows(batch);
            for row in batch.good_rows().filter(|row| table.takes(row)) {
                let start = out.len();
                cells.values(rows.values(row), styles, out)?;
                out.pop();
                // Readers skip an empty line, and would lose the row.
                if out.len() == start {
                    out.extend_from_slice(b"\"\"");
                }
                line_end.bytes().for_each(|byte| out.push(byte));
            }
            Ok(())
        })
    }

    fn finish(&mut self, out: &mut Spool, scratch: &mut Scratch) -> Result<(), Error> {
        self.write(&Batch::default(), out, scratch)
    }

    fn formulas_escaped(&self) -> u64 {
        self.cells.formulas_escaped
    }
}

impl Cells {
    pub fn new(delimiter: u8, formulas: Formulas) -> Self {
        Self { delimiter, escapes_formulas: formulas == Formulas::Escape, formulas_escaped: 0 }
    }

    pub fn row<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>, line_end: &str, out: &mut Vec<u8>) {
        for text in texts {
            self.text(Padded::pad(&mut text.into()), out);
            out.push(self.delimiter);
        }
        out.pop();
        out.extend_from_slice(line_end.as_bytes());
    }

    /// Writes a delimiter after each value.
    #[inline(never)]
    fn values<'a>(
        &mut self,
        values: impl Iterator<Item = Padded<'a>>,
        styles: &[Style],
        out: &mut Vec<u8>,
    ) -> Result<(), Error> {
        /// Short values are gathered here, where the length stays in a register.
        const GATHERED: usize = 256;
        let (mut gathered, mut len) = ([0; GATHERED + 64], 0);
        let delimiter = self.delimiter;
        for (value, style) in values.zip(styles) {
            let is_quick = value.len() <= Padded::BLOCK
                && len < GATHERED
                && match style {
                    Style::Plain => true,
                    Style::Text => !is_awkward(value, delimiter),
                    _ => false,
                };
            if is_quick {
                gathered[len..len + Padded::BLOCK].copy_from_slice(value.block());
                gathered[len + value.len()] = delimiter;
                len += value.len() + 1;
                continue;
            }
            out.extend_from_slice(&gathered[..std::mem::take(&mut len)]);
            match style {
                Style::Plain => value.append_to(out),
                Style::Text => self.text(value, out),
                other => self.restyled(value, other, out)?,
            }
            out.push(delimiter);
        }
        out.extend_from_slice(&gathered[..len]);
        Ok(())
    }

    #[inline(never)]
    fn text(&mut self, value: Padded, out: &mut Vec<u8>) {
        if !is_awkward(value, self.delimiter) {
            return value.append_to(out);
        }
        let escape = self.escapes_formulas && is_formula(value.bytes());
        self.formulas_escaped += u64::from(escape);
        if escape || value.holds_control_or([b'"']) || !value.holds_control_or([self.delimiter]) {
            return self.quoted_if_needed(value.bytes(), escape, out);
        }
        out.push(b'"');
        value.append_to(out);
        out.push(b'"');
    }

    fn quoted_if_needed(&self, text: &[u8], escape: bool, out: &mut Vec<u8>) {
        let needs_quotes = (escape && self.delimiter == b'\'')
            || text.iter().any(|&byte| byte == self.delimiter || matches!(byte, b'"' | b'\n' | b'\r'));
        out.extend(needs_quotes.then_some(b'"'));
        out.extend(escape.then_some(b'\''));
        for piece in text.split_inclusive(|&byte| byte == b'"') {
            out.extend_from_slice(piece);
            out.extend(piece.last().filter(|&&last| last == b'"'));
        }
        out.extend(needs_quotes.then_some(b'"'));
    }

    #[inline(never)]
    fn restyled(&self, value: Padded, style: &Style, out: &mut Vec<u8>) -> Result<(), Error> {
        let text = value.as_str();
        let restyled = match style {
            Style::DecimalComma => text.replace('.', ","),
            Style::Date(format) if !text.is_empty() => {
                let (date, time) = text.split_once('T').map_or((text, None), |(date, time)| (date, Some(time)));
                let date = format_date(date.parse().expect("the date was checked"), format)?;
                time.map_or_else(|| date.clone(), |time| format!("{date} {time}"))
            }
            _ => text.to_owned(),
        };
        self.quoted_if_needed(restyled.as_bytes(), false, out);
        Ok(())
    }
}

/// Whether a text may need quotes or an escape.
#[inline(always)]
fn is_awkward(value: Padded, delimiter: u8) -> bool {
    const STARTS_FORMULA: u128 = 1 << b'=' | 1 << b'@' | 1 << b'+' | 1 << b'-';
    // An empty text's first byte is padding, which at worst sends it the slow way.
    value.holds_control_or([delimiter, b'"']) | (STARTS_FORMULA >> (value.block()[0] & 0x7F) & 1 == 1)
}

fn format_date(date: Date, format: &str) -> Result<String, Error> {
    let fault = |what: &dyn std::fmt::Display| {
        Error::mapping(format!("output: date_format {format} cannot write a date: {what}"))
    };
    // A date is not escaped as text is, so its format may not make a formula of it.
    if !format.starts_with('%') || format.contains(['=', '@']) {
        return Err(fault(&"it must start with a part of the date, as %d/%m/%Y does, and hold no = or @"));
    }
    jiff::fmt::strtime::format(format, date).map_err(|error| fault(&error))
}

/// Whether a spreadsheet would run this text.
fn is_formula(text: &[u8]) -> bool {
    if !matches!(text.first(), Some(b'+' | b'-')) {
        return matches!(text.first(), Some(b'=' | b'@'));
    }
    let text = String::from_utf8_lossy(text);
    let is_number = || {
        let digits = text[1..].trim_start();
        digits.starts_with(|c: char| c.is_ascii_digit() || c == '.')
            && digits.replace(['d', 'D'], "e").trim_end().parse::<f64>().is_ok()
    };
    text.contains(char::is_alphabetic) && !is_number()
}
