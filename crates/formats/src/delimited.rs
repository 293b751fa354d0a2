//! CSV and TSV.
//!
//! A batch is written in two passes. The first goes down each column, finds the few values that need quotes or another
//! style, and points their spans at rewritten copies. The second only copies, a whole block at a time whatever the
//! value's length, so that it has almost no branches. It reads and writes past the end of each value, so both the text
//! and the output must keep their padding.

use fanfold_core::{Batch, Scratch, Table};
use fanfold_mapping::{FieldType, Format, Formulas, Output};
use fanfold_protocol::Diagnostic;
use fanfold_values::{Padded, Span};
use jiff::civil::Date;

use crate::spool::Spool;
use crate::transcoder::Transcoder;
use crate::writer::Writer;

static STARTS_FORMULA: [bool; 256] = {
    let mut table = [false; 256];
    [table[b'=' as usize], table[b'@' as usize], table[b'+' as usize], table[b'-' as usize]] = [true; 4];
    table
};

pub struct Delimited {
    table: Table,
    styles: Vec<Style>,
    /// The values of the batch in hand, as they are to be written.
    columns: Vec<Vec<Span>>,
    /// If some differ from the batch's: a copy of its text, and then those.
    text: Vec<u8>,
    cells: Cells,
    line_end: &'static str,
    needs_header: bool,
    transcoder: Transcoder,
}

#[derive(Clone)]
enum Style {
    Text,
    /// Canonical, and sure to need no quotes.
    Plain,
    /// Canonical, but it may hold the delimiter.
    Quotable,
    DecimalComma,
    Date(String),
}

/// Which values are put in quotes.
#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    AsInCsv,
    /// Those that would otherwise split their row.
    AgainstSplits,
    Never,
}

/// Writes single cells.
pub struct Cells {
    delimiter: u8,
    quoting: Quoting,
    escapes_formulas: bool,
    formulas_escaped: u64,
}

impl Delimited {
    pub fn new(table: Table, output: &Output) -> Result<Self, Diagnostic> {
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
        let styles: Vec<Style> = table.columns.iter().map(|column| style(column.column_type)).collect();
        let quoting = if !output.unquoted {
            Quoting::AsInCsv
        } else if styles.len() == 1 {
            Quoting::Never
        } else {
            Quoting::AgainstSplits
        };
        Ok(Self {
            columns: Vec::new(),
            text: Vec::new(),
            styles,
            cells: Cells { quoting, ..Cells::new(delimiter, output.formulas) },
            line_end: output.line_end.unwrap_or_default().text(),
            needs_header: output.has_header(),
            transcoder: Transcoder::new(output)?,
            table,
        })
    }
}

impl Writer for Delimited {
    fn write(&mut self, batch: &Batch, out: &mut Spool, _: &mut Scratch) -> Result<(), Diagnostic> {
        let Self { table, styles, columns, text, cells, line_end, needs_header, transcoder } = self;
        transcoder.write(&mut out.tail, |out| {
            if std::mem::take(needs_header) {
                cells.row(table.columns.iter().map(|column| column.name.as_str()), line_end, out);
            }
            if batch.lines.is_empty() {
                return Ok(());
            }
            let rows = table.gather(batch, columns);
            // Readers skip an empty line, and would lose the row.
            let quotes_nulls = styles.len() == 1 && cells.quoting == Quoting::AsInCsv;
            text.clear();
            for (spans, style) in columns.iter_mut().zip(&*styles) {
                cells.restyle(batch, spans, style, quotes_nulls, text)?;
            }
            let text = if text.is_empty() { batch.text() } else { Padded::pad(text) };
            join(text, columns, rows, cells.delimiter, line_end, out);
            Ok(())
        })
    }

    fn finish(&mut self, out: &mut Spool, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        self.write(&Batch::default(), out, scratch)
    }

    fn formulas_escaped(&self) -> u64 {
        self.cells.formulas_escaped
    }
}

impl Cells {
    pub fn new(delimiter: u8, formulas: Formulas) -> Self {
        Self {
            delimiter,
            quoting: Quoting::AsInCsv,
            escapes_formulas: formulas == Formulas::Escape,
            formulas_escaped: 0,
        }
    }

    pub fn row<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>, line_end: &str, out: &mut Vec<u8>) {
        for text in texts {
            self.text(Padded::pad(&mut text.into()), out);
            out.push(self.delimiter);
        }
        out.pop();
        out.extend_from_slice(line_end.as_bytes());
    }

    /// Writes the values that cannot be copied as they are to `text`, and points their spans there.
    fn restyle(
        &mut self,
        batch: &Batch,
        mut spans: &mut [Span],
        style: &Style,
        quotes_nulls: bool,
        text: &mut Vec<u8>,
    ) -> Result<(), Diagnostic> {
        // Whether no value has more than 16 bytes, found without a branch for each.
        let is_short =
            matches!(style, Style::Text) && spans.iter().fold(0, |long, span| long | (span.len() + 15) >> 5) == 0;
        loop {
            let next = match style {
                _ if quotes_nulls => {
                    spans.iter().position(|&span| span.is_null() || !self.is_plain(batch.padded(span), style))
                }
                Style::Plain => None,
                Style::Text if is_short => first_special::<16>(batch.text(), spans, self.delimiter),
                Style::Text => first_special::<32>(batch.text(), spans, self.delimiter),
                _ => spans.iter().position(|span| !span.is_null()),
            };
            let Some((span, rest)) = next.and_then(|next| spans[next..].split_first_mut()) else { return Ok(()) };
            if text.is_empty() {
                text.extend_from_slice(batch.text().bytes());
            }
            let (value, start) = (batch.padded(*span), text.len());
            match style {
                _ if value.is_empty() => text.extend_from_slice(b"\"\""),
                Style::Text => self.special_text(value, text),
                other => self.restyled(value, other, text)?,
            }
            (*span, spans) = (Span::new(start..text.len()), rest);
        }
    }

    fn is_plain(&self, value: Padded, style: &Style) -> bool {
        matches!(style, Style::Plain) || (matches!(style, Style::Text) && is_plain_text::<32>(value, self.delimiter))
    }

    #[inline]
    fn text(&mut self, value: Padded, out: &mut Vec<u8>) {
        if self.is_plain(value, &Style::Text) { value.append_to(out) } else { self.special_text(value, out) }
    }

    #[inline(never)]
    fn special_text(&mut self, value: Padded, out: &mut Vec<u8>) {
        let escape = self.escapes_formulas && is_formula(value.bytes());
        self.formulas_escaped += u64::from(escape);
        let needs_only_quotes = !escape
            && self.quoting != Quoting::Never
            && !value.holds_control_or([b'"'])
            && value.holds_control_or([self.delimiter]);
        if !needs_only_quotes {
            return self.quoted_if_needed(value.bytes(), escape, out);
        }
        out.push(b'"');
        value.append_to(out);
        out.push(b'"');
    }

    fn quoted_if_needed(&self, text: &[u8], escape: bool, out: &mut Vec<u8>) {
        let splits = (escape && self.delimiter == b'\'')
            || text.iter().any(|&byte| byte == self.delimiter || matches!(byte, b'\n' | b'\r'));
        let needs_quotes = match self.quoting {
            Quoting::AsInCsv => splits || text.contains(&b'"'),
            Quoting::AgainstSplits => splits,
            Quoting::Never => false,
        };
        out.extend(needs_quotes.then_some(b'"'));
        out.extend(escape.then_some(b'\''));
        for piece in text.split_inclusive(|&byte| byte == b'"') {
            out.extend_from_slice(piece);
            out.extend(piece.last().filter(|&&last| last == b'"' && needs_quotes));
        }
        out.extend(needs_quotes.then_some(b'"'));
    }

    #[inline(never)]
    fn restyled(&self, value: Padded, style: &Style, out: &mut Vec<u8>) -> Result<(), Diagnostic> {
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

/// Whether a text is sure to need neither quotes nor a leading `'`. It is quickest with at most `USUAL` bytes.
#[inline(always)]
fn is_plain_text<const USUAL: usize>(value: Padded, delimiter: u8) -> bool {
    let may_be_formula = STARTS_FORMULA[usize::from(value.block()[0])] & !value.is_empty();
    let wanted = [delimiter, b'"'];
    let has_special_byte = if USUAL == 16 && value.len() <= 16 {
        value.first_control_or(wanted) < value.len()
    } else {
        value.holds_control_or(wanted)
    };
    !(has_special_byte | may_be_formula)
}

#[inline(never)]
fn first_special<const USUAL: usize>(text: Padded, spans: &[Span], delimiter: u8) -> Option<usize> {
    spans.iter().position(|&span| !is_plain_text::<USUAL>(text.at(span), delimiter))
}

/// Appends rows whose values are ready to be written.
#[inline(never)]
fn join(text: Padded, columns: &[Vec<Span>], rows: usize, delimiter: u8, line_end: &str, out: &mut Vec<u8>) {
    let values: usize = columns.iter().map(|spans| spans.iter().map(|span| span.len()).sum::<usize>()).sum();
    let (mut at, mut ending) = (out.len(), [0; 2]);
    ending[..line_end.len()].copy_from_slice(line_end.as_bytes());
    out.resize(at + values + rows * (columns.len() + line_end.len()) + Padded::BLOCK + 1, 0);
    let (written, (fours, rest)) = (out.as_mut_slice(), columns.as_chunks::<4>());
    for row in 0..rows {
        fours.iter().for_each(|four| at = copy(text, four, row, delimiter, written, at));
        rest.iter().for_each(|one| at = copy(text, std::array::from_ref(one), row, delimiter, written, at));
        written[at - 1..=at].copy_from_slice(&ending);
        at = at - 1 + line_end.len();
    }
    out.truncate(at);
}

/// Writes some values of a row at `at`, each with a delimiter, and gives their end. All are read before any is
/// written, since many processors let no read pass a write whose address is still unknown.
#[inline(always)]
fn copy<const N: usize>(
    text: Padded,
    columns: &[Vec<Span>; N],
    row: usize,
    delimiter: u8,
    written: &mut [u8],
    mut at: usize,
) -> usize {
    let (mut spans, mut blocks) = ([Span::NULL; N], [[0; Padded::BLOCK]; N]);
    for place in 0..N {
        spans[place] = columns[place][row];
        blocks[place] = *text.at(spans[place]).block();
    }
    for (&span, block) in spans.iter().zip(&blocks) {
        if span.len() <= Padded::BLOCK {
            let room = &mut written[at..at + Padded::BLOCK + 1];
            room[..Padded::BLOCK].copy_from_slice(block);
            room[span.len()] = delimiter;
        } else {
            copy_long(text.at(span).bytes(), delimiter, &mut written[at..]);
        }
        at += span.len() + 1;
    }
    at
}

#[cold]
fn copy_long(value: &[u8], delimiter: u8, room: &mut [u8]) {
    room[..value.len()].copy_from_slice(value);
    room[value.len()] = delimiter;
}

fn format_date(date: Date, format: &str) -> Result<String, Diagnostic> {
    let fault = |what: &dyn std::fmt::Display| {
        Diagnostic::mapping(format!("output: date_format {format} cannot write a date: {what}"))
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
