//! Checks a field's text against its type, and gives it in one canonical notation: `-1234.50`,
//! `2024-01-31`, `23:59:59`, `2024-01-31T23:59:59`, `true`. Writers copy that text, and only what
//! must compute turns it into a number.

use fanfold_mapping::{Field, FieldType};

use crate::fault::ValueFault;
use crate::number::Style;
use crate::scan::Padded;
use crate::span::Span;
use crate::temporal::Pattern;

/// One field's type and notation.
#[derive(Clone, Debug)]
pub struct Codec(Syntax);

#[derive(Clone, Debug)]
enum Syntax {
    Text,
    Number(Style),
    /// With the patterns that are tried when that fails.
    Temporal(Pattern, Vec<Pattern>),
    /// With the field's own words for true and false, if it has them.
    Boolean(Option<[String; 2]>),
}

impl Codec {
    pub fn new(field: &Field) -> Result<Self, String> {
        Ok(Self(match field.column_type() {
            FieldType::Text => Syntax::Text,
            FieldType::Integer | FieldType::Decimal | FieldType::Float => Syntax::Number(Style::new(field)),
            FieldType::Date | FieldType::Time | FieldType::Datetime => {
                let other = |format: &String| {
                    let mut field = field.clone();
                    field.notation.format = Some(format.clone());
                    Pattern::new(&field)
                };
                let others = field.notation.other_formats.iter().map(other).collect::<Result<_, _>>()?;
                Syntax::Temporal(Pattern::new(field)?, others)
            }
            FieldType::Boolean => Syntax::Boolean(field.notation.format.as_deref().map(truth_words).transpose()?),
        }))
    }

    /// The canonical form of a text that is trimmed and not empty.
    pub fn parse(&self, text: &str) -> Result<String, ValueFault> {
        let (mut source, mut out) = (text.as_bytes().to_vec(), text.as_bytes().to_vec());
        let span = self.read(Padded::pad(&mut source), 0, &mut out)?;
        Ok(String::from_utf8_lossy(&out[span.range()]).into_owned())
    }

    /// Replaces spans of `source`, a copy of which stands at `base` in `out`, with their checked
    /// values. It stops at the first bad one, and says how many were good.
    #[inline(never)]
    pub fn read_each(&self, values: &mut [Span], source: Padded, base: usize, out: &mut Vec<u8>) -> usize {
        match &self.0 {
            Syntax::Number(style) => each_while_good(values, source, base, |value, at| style.read(value, at, out)),
            _ => each_while_good(values, source, base, |value, at| self.read(value, at, out)),
        }
    }

    /// Reads `value`, a copy of which stands at `at` in `out`. The result is a part of that copy
    /// where it can be, and is appended otherwise.
    #[inline(always)]
    pub fn read(&self, value: Padded, at: usize, out: &mut Vec<u8>) -> Result<Span, ValueFault> {
        let start = out.len();
        match &self.0 {
            Syntax::Text => return Ok(Span::new(at..at + value.len())),
            Syntax::Number(style) => return style.read(value, at, out),
            Syntax::Temporal(pattern, others) => pattern
                .read(value.bytes(), out)
                .or_else(|fault| read_otherwise(others, value.bytes(), out).ok_or(fault))?,
            Syntax::Boolean(words) => out.extend_from_slice(boolean(value.bytes(), words.as_ref())?),
        }
        Ok(Span::new(start..out.len()))
    }
}

#[inline(always)]
fn each_while_good(
    values: &mut [Span],
    source: Padded,
    base: usize,
    mut read: impl FnMut(Padded, usize) -> Result<Span, ValueFault>,
) -> usize {
    for (good, value) in values.iter_mut().enumerate().filter(|(_, value)| !value.is_null()) {
        let at = value.range().start;
        match read(source.slice(at - base, at - base + value.len()), at) {
            Ok(checked) => *value = checked,
            Err(_) => return good,
        }
    }
    values.len()
}

#[cold]
fn read_otherwise(patterns: &[Pattern], text: &[u8], out: &mut Vec<u8>) -> Option<()> {
    patterns.iter().find_map(|pattern| pattern.read(text, out).ok())
}

pub(crate) fn truth_words(format: &str) -> Result<[String; 2], String> {
    match format.split('/').map(str::trim).collect::<Vec<_>>()[..] {
        [yes, no] if !yes.is_empty() && !no.is_empty() && !yes.eq_ignore_ascii_case(no) => Ok([yes.into(), no.into()]),
        _ => Err("a boolean's format is its two words, such as Y/N or 1/0".into()),
    }
}

fn boolean(text: &[u8], own: Option<&[String; 2]>) -> Result<&'static [u8], ValueFault> {
    let is = |word: &str| word.as_bytes().eq_ignore_ascii_case(text);
    let is_one_of = |nth: usize, usual: [&str; 5]| own.map_or(usual.into_iter().any(is), |words| is(&words[nth]));
    if is_one_of(0, ["y", "t", "1", "yes", "true"]) {
        Ok(b"true")
    } else if is_one_of(1, ["n", "f", "0", "no", "false"]) {
        Ok(b"false")
    } else {
        Err(ValueFault::Malformed)
    }
}
