//! A value while an expression is worked out, and the ways between its types.

use std::borrow::Cow;
use std::cmp::Ordering;

use fanfold_mapping::{Diagnostic, Field, FieldType, limits};

use crate::codec::Codec;
use crate::decimal::{Decimal, Rounding};
use crate::number::append_float;
use crate::text::quote;

/// Dates and times are their canonical text.
#[derive(Clone, Debug)]
pub enum Value<'a> {
    Null,
    Boolean(bool),
    Exact(Decimal),
    Float(f64),
    Text(Cow<'a, str>),
}

/// A value, or why its row is a reject.
pub type Outcome<'a> = Result<Value<'a>, Diagnostic>;

pub fn exact(number: Option<Decimal>) -> Outcome<'static> {
    let number = number.and_then(Decimal::within_limit);
    number
        .map(Value::Exact)
        .ok_or_else(|| format!("the result has more than {} digits. Round its parts.", limits::DIGITS).into())
}

pub fn float(number: f64) -> Outcome<'static> {
    match number {
        0.0 => Ok(Value::Float(0.0)),
        _ if number.is_normal() => Ok(Value::Float(number)),
        _ => Err("the result is too large or too small for a float.".into()),
    }
}

pub fn whole(number: impl TryInto<i128>) -> Outcome<'static> {
    exact(number.try_into().ok().map(Decimal::whole))
}

pub fn text(text: impl Into<String>) -> Outcome<'static> {
    let text = text.into();
    room_for(text.len()).map(|()| Value::Text(text.into()))
}

pub fn room_for(bytes: usize) -> Result<(), Diagnostic> {
    if bytes <= limits::LINE_BYTES {
        Ok(())
    } else {
        Err(format!("the text is longer than {} bytes.", limits::LINE_BYTES).into())
    }
}

/// A canonical time or datetime, less the zeros that end its fraction of a second.
pub fn shortest_moment(moment: &[u8]) -> &[u8] {
    match moment.iter().rposition(|&byte| byte != b'0').filter(|_| moment.contains(&b'.')) {
        Some(last) => &moment[..last + usize::from(moment[last] != b'.')],
        None => moment,
    }
}

/// The order of two canonical values that are not null.
pub fn compare_canonical(value_type: FieldType, one: &[u8], other: &[u8]) -> Ordering {
    match value_type {
        FieldType::Text | FieldType::Date | FieldType::Boolean => one.cmp(other),
        FieldType::Time | FieldType::Datetime => shortest_moment(one).cmp(shortest_moment(other)),
        _ => Value::read(value_type, one).compare(&Value::read(value_type, other), false).unwrap_or(Ordering::Equal),
    }
}

impl<'a> Value<'a> {
    #[inline]
    pub fn read(value_type: FieldType, canonical: &'a [u8]) -> Self {
        let text = || std::str::from_utf8(canonical).unwrap_or_default();
        match value_type {
            _ if canonical.is_empty() => Self::Null,
            FieldType::Integer | FieldType::Decimal => Self::Exact(Decimal::from_canonical(canonical)),
            FieldType::Float => Self::Float(text().parse().unwrap_or(0.0)),
            FieldType::Boolean => Self::Boolean(canonical == b"true"),
            _ => Self::Text(text().into()),
        }
    }

    /// Appends its canonical text.
    pub fn append_to(&self, out: &mut Vec<u8>) {
        match self {
            Self::Null => {}
            Self::Boolean(truth) => out.extend_from_slice(if *truth { b"true" } else { b"false" }),
            Self::Exact(number) => number.append_to(out),
            Self::Float(number) => append_float(*number, out),
            Self::Text(text) => out.extend_from_slice(text.as_bytes()),
        }
    }

    pub(crate) fn into_canonical(self) -> Vec<u8> {
        let mut text = Vec::new();
        self.append_to(&mut text);
        text
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn truth(&self) -> Option<bool> {
        if let Self::Boolean(truth) = self { Some(*truth) } else { None }
    }

    pub(crate) fn borrowed(&self) -> Value<'_> {
        if let Self::Text(text) = self { Value::Text(Cow::Borrowed(text)) } else { self.clone() }
    }

    pub fn as_text(&self) -> Cow<'_, str> {
        if let Self::Text(text) = self {
            return Cow::Borrowed(text);
        }
        String::from_utf8_lossy(&self.clone().into_canonical()).into_owned().into()
    }

    pub fn as_exact(&self) -> Decimal {
        if let Self::Exact(number) = self { *number } else { Decimal::default() }
    }

    /// An integer that counts something. One beyond all use stands at the edge.
    pub(crate) fn as_count(&self) -> i64 {
        self.as_exact().units_at(0).unwrap_or(0).clamp(i32::MIN.into(), i32::MAX.into()) as i64
    }

    pub fn as_float(&self) -> f64 {
        if let Self::Float(number) = self { *number } else { self.as_text().parse().unwrap_or(0.0) }
    }

    /// None if either is null. Both have one type.
    #[inline]
    pub fn compare(&self, other: &Self, has_seconds: bool) -> Option<Ordering> {
        match (self, other) {
            (Self::Exact(one), Self::Exact(other)) => Some(one.cmp(other)),
            (Self::Text(one), Self::Text(other)) if has_seconds => {
                Some(shortest_moment(one.as_bytes()).cmp(shortest_moment(other.as_bytes())))
            }
            (Self::Text(one), Self::Text(other)) => Some(one.cmp(other)),
            (Self::Float(one), Self::Float(other)) => one.partial_cmp(other),
            (Self::Boolean(one), Self::Boolean(other)) => Some(one.cmp(other)),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Cast {
    from: FieldType,
    to: FieldType,
    digits: Option<(u8, u8)>,
    /// Reads a text as the type; an integer is read as a decimal, and must turn out whole.
    codec: Codec,
}

impl Cast {
    pub fn new(from: FieldType, to: FieldType, digits: Option<(u8, u8)>) -> Option<Self> {
        use FieldType::{Boolean, Date, Datetime, Decimal, Integer, Text, Time};

        let is_possible = from == to
            || (from.is_number() && to.is_number())
            || matches!(
                (from, to),
                (Text, _) | (_, Text) | (Date, Datetime) | (Datetime, Date | Time) | (Boolean, Integer)
            );
        let field = Field { field_type: if to == Integer { Decimal } else { to }, ..Field::default() };
        Some(Self { from, to, digits, codec: Codec::new(&field).ok().filter(|_| is_possible)? })
    }

    pub fn apply<'a>(&self, value: Value<'a>) -> Outcome<'a> {
        use FieldType::{Boolean, Date, Datetime, Float, Integer, Text, Time};

        let cast = match (self.from, self.to) {
            _ if value.is_null() => return Ok(value),
            (from, to) if from == to || (from.is_exact() && to.is_exact()) => value,
            (_, Text) => text(value.as_text())?,
            (Text, _) => self.parse(value.as_text().trim())?,
            (_, Float) => float(value.as_float())?,
            (Float, _) => self.parse(&value.as_float().to_string())?,
            (Boolean, _) => whole(u8::from(value.truth() == Some(true)))?,
            (_, Datetime) => text(format!("{}T00:00:00", value.as_text()))?,
            (_, Date) => text(&value.as_text()[.."yyyy-mm-dd".len()])?,
            (_, Time) => text(&value.as_text()["yyyy-mm-ddT".len()..])?,
            _ => value,
        };
        match (&cast, self.digits.or((self.to == Integer).then_some((limits::DIGITS as u8, 0)))) {
            (Value::Exact(number), _) if (self.from, self.to) == (Text, Integer) && number.trimmed(0).scale() > 0 => {
                Err(format!("{number} is no integer. Cast it to a decimal, and round that.").into())
            }
            (Value::Exact(number), Some((digits, decimals))) => {
                let rounded = number.rounded(decimals.into(), Rounding::HalfAway);
                match rounded.and_then(|rounded| rounded.units_at(decimals)) {
                    Some(units) if units.unsigned_abs() >= 10_u128.pow(digits.into()) => {
                        Err(format!("{number} does not fit decimal({digits}, {decimals}). Give it more digits.").into())
                    }
                    _ => exact(rounded),
                }
            }
            _ => Ok(cast),
        }
    }

    fn parse(&self, source: &str) -> Outcome<'static> {
        if source.is_empty() {
            return Ok(Value::Null);
        }
        let hint = if self.to.is_temporal() { " in the form 2026-01-31 23:59:59" } else { "" };
        let canonical =
            self.codec.parse(source).map_err(|_| format!("{} is no {}{hint}.", quote(source), self.to.name()))?;
        Ok(match Value::read(self.to, canonical.as_bytes()) {
            Value::Null => Value::Null,
            Value::Boolean(truth) => Value::Boolean(truth),
            Value::Exact(number) => Value::Exact(number),
            Value::Float(number) => Value::Float(number),
            Value::Text(_) => Value::Text(canonical.into()),
        })
    }
}
