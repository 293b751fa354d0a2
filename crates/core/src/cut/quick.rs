//! Cuts the usual record, in which each value is just the trimmed text of its first line.

use std::ops::Range;

use fanfold_mapping::FieldType;
use fanfold_values::{Codec, Span};

use super::field::FieldReader;
use crate::line::Line;
use crate::lines::Run;

#[derive(Debug)]
pub(crate) struct QuickCutter {
    columns: Vec<QuickColumn>,
    skipped: Vec<Range<u32>>,
    /// A narrower line may have cut a number with implied decimals short.
    least_width: u32,
    /// The lengths of the columns together.
    positions: usize,
}

#[derive(Debug)]
struct QuickColumn {
    range: Range<u32>,
    /// None for text.
    codec: Option<Codec>,
    null_values: Vec<String>,
    is_required: bool,
    /// Whether either of those two has a say.
    has_rules: bool,
}

impl QuickColumn {
    /// What stands for a trimmed text before its type is checked: its span, or null. None if it may not be null, but
    /// is.
    #[inline]
    fn ruled(&self, value: Span, text: &[u8]) -> Option<Span> {
        let is_null = value.is_null() || self.null_values.iter().any(|null| *null.as_bytes() == text[value.range()]);
        if is_null { (!self.is_required).then_some(Span::NULL) } else { Some(value) }
    }
}

impl QuickCutter {
    pub fn new(fields: &[FieldReader]) -> Option<Self> {
        let is_quick = |FieldReader { source: field, binary, pad, .. }: &FieldReader| {
            let is_plain_text = field.notation.storage.is_none() && binary.is_none() && pad.is_none();
            let has_rules = field.extract.is_some() || field.fill.is_some() || field.notation.takes_year();
            is_plain_text && field.line == 1 && field.lines == 1 && field.trim && !has_rules
        };
        let mut cutter = Self { columns: Vec::new(), skipped: Vec::new(), least_width: 0, positions: 0 };
        for field in fields {
            let range = field.span.clone().filter(|_| is_quick(field))?;
            if field.has_implied_decimals {
                cutter.least_width = cutter.least_width.max(range.end);
            }
            if field.column.is_none() {
                cutter.skipped.push(range);
                continue;
            }
            let null_values = &field.source.notation.null_values;
            cutter.positions += range.len();
            cutter.columns.push(QuickColumn {
                range,
                codec: (field.source.field_type != FieldType::Text).then(|| field.codec.clone()),
                null_values: null_values.iter().map(|null| null.trim().into()).collect(),
                is_required: field.source.required,
                has_rules: field.source.required || !null_values.is_empty(),
            });
        }
        Some(cutter)
    }

    /// Adds a value to each of the record's own columns, and gives their lengths together. `line` has
    /// a copy at `base` in `text`. If anything is amiss it stops part way, and [`FieldReader`]s must start afresh.
    #[inline]
    pub fn cut(&self, line: &Line, base: usize, text: &mut Vec<u8>, columns: &mut [Vec<Span>]) -> Option<usize> {
        if line.width() < self.least_width {
            return None;
        }
        if line.is_plain() {
            let len = line.text().len();
            return self.cut_by(|position| Some(len.min(position as usize)), line, base, text, columns);
        }
        let is_whole = |range: &Range<u32>| line.offset(range.start).and(line.offset(range.end)).is_ok();
        if !self.skipped.iter().all(is_whole) {
            return None;
        }
        self.cut_by(|position| line.offset(position).ok(), line, base, text, columns)
    }

    /// The most that the values of a line of `len` bytes come to.
    pub fn most_bytes(&self, len: usize) -> usize {
        self.positions.min(len * self.columns.len())
    }

    /// As [`cut`](Self::cut), for the first `lines` of a run. It adds the values of the lines before
    /// the first that has anything amiss, and gives their number.
    pub fn cut_run(
        &self,
        run: &Run,
        lines: usize,
        base: usize,
        text: &mut Vec<u8>,
        columns: &mut [Vec<Span>],
    ) -> usize {
        let wide_enough = run.lines[..lines].iter().take_while(|line| line.width >= self.least_width).count();
        let mut good = self.skipped.iter().map(|range| run.lines_whole_at(range)).fold(wide_enough, usize::min);
        let before = columns.first().map_or(0, Vec::len);
        for (field, column) in self.columns.iter().zip(&mut *columns) {
            column.resize(before + good, Span::NULL);
            good = run.trim_each(&field.range, base, &mut column[before..]);
            if field.has_rules {
                let ruled = column[before..][..good]
                    .iter_mut()
                    .map_while(|value| field.ruled(*value, text).map(|ruled| *value = ruled));
                good = ruled.count();
            }
            if let Some(codec) = &field.codec {
                good = codec.read_each(&mut column[before..][..good], run.text.text(), base, text);
            }
        }
        columns.iter_mut().for_each(|column| column.truncate(before + good));
        good
    }

    #[inline(never)]
    fn cut_by(
        &self,
        offset: impl Fn(u32) -> Option<usize>,
        line: &Line,
        base: usize,
        text: &mut Vec<u8>,
        columns: &mut [Vec<Span>],
    ) -> Option<usize> {
        let mut size = 0;
        for (field, column) in self.columns.iter().zip(columns) {
            let ink = line.trim(offset(field.range.start)?..offset(field.range.end)?);
            let mut value = Span::new(base + ink.start..base + ink.end);
            if field.has_rules {
                value = field.ruled(value, text)?;
            }
            if let Some(codec) = field.codec.as_ref().filter(|_| !value.is_null()) {
                value = codec.read(line.text().slice(ink.start, ink.end), base + ink.start, text).ok()?;
            }
            size += value.len();
            column.push(value);
        }
        Some(size)
    }
}
