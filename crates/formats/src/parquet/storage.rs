//! How a column is stored: its entry in the schema, and its values' bytes.

use fanfold_mapping::{FieldType, limits};
use fanfold_values::{Column, Decimal};

use super::thrift::Fields;
use crate::calendar::{NANOSECONDS_A_DAY, days, nanoseconds};
use crate::held::Measure;

const DIGITS_IN_64_BITS: usize = 18;
const DIGITS_OF_MICROSECONDS: usize = 6;

// The numbers of `parquet.thrift`, for a `FieldRepetitionType`, a `Type` and a `ConvertedType`.
const OPTIONAL: usize = 1;

const BOOLEAN: usize = 0;
const INT32: usize = 1;
const INT64: usize = 2;
const DOUBLE: usize = 5;
const BYTE_ARRAY: usize = 6;
const FIXED_LEN_BYTE_ARRAY: usize = 7;

const UTF8: usize = 0;
const DECIMAL: usize = 5;
const DATE: usize = 6;
const TIME_MICROS: usize = 8;
const TIMESTAMP_MICROS: usize = 10;

// The fields of the unions `LogicalType` and `TimeUnit`.
const LOGICAL_STRING: u8 = 1;
const LOGICAL_DECIMAL: u8 = 5;
const LOGICAL_DATE: u8 = 6;
const LOGICAL_TIME: u8 = 7;
const LOGICAL_TIMESTAMP: u8 = 8;

const MICROS: u8 = 2;
const NANOS: u8 = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Text,
    Integer,
    Decimal { scale: u8, is_wide: bool },
    Float,
    Date,
    Time { in_nanoseconds: bool },
    Timestamp { in_nanoseconds: bool },
    Boolean,
}

/// The least and the greatest of some values.
#[derive(Default)]
pub struct Bounds {
    numbers: Option<[i128; 2]>,
    /// No text is empty, so empty ones stand for none.
    texts: [Vec<u8>; 2],
}

impl Storage {
    /// Whether a column's storage depends on its values.
    pub fn must_be_measured(column: &Column) -> bool {
        matches!(column.column_type, FieldType::Integer | FieldType::Decimal | FieldType::Time | FieldType::Datetime)
    }

    /// `has_far_date` says that there is a datetime whose nanoseconds since 1970 would not fit in 64 bits.
    pub fn new(column: &Column, measure: &Measure, has_far_date: bool) -> Self {
        let (digits, in_nanoseconds) = (measure.whole + measure.scale, measure.scale > DIGITS_OF_MICROSECONDS);
        match column.column_type {
            FieldType::Integer if digits <= DIGITS_IN_64_BITS => Self::Integer,
            FieldType::Integer | FieldType::Decimal if digits <= limits::DIGITS => {
                Self::Decimal { scale: measure.scale as u8, is_wide: digits > DIGITS_IN_64_BITS }
            }
            FieldType::Float => Self::Float,
            FieldType::Date => Self::Date,
            FieldType::Time => Self::Time { in_nanoseconds },
            FieldType::Datetime if !(in_nanoseconds && has_far_date) => Self::Timestamp { in_nanoseconds },
            FieldType::Boolean => Self::Boolean,
            _ => Self::Text,
        }
    }

    /// Its number among Parquet's physical types.
    pub fn physical(self) -> usize {
        match self {
            Self::Boolean => BOOLEAN,
            Self::Date => INT32,
            Self::Float => DOUBLE,
            Self::Text => BYTE_ARRAY,
            Self::Decimal { is_wide: true, .. } => FIXED_LEN_BYTE_ARRAY,
            _ => INT64,
        }
    }

    /// Writes a `SchemaElement`, with both the old converted type and the logical one.
    pub fn describe(self, name: &str, element: &mut Fields) {
        element.i32(1, self.physical());
        if matches!(self, Self::Decimal { is_wide: true, .. }) {
            element.i32(2, size_of::<i128>());
        }
        element.i32(3, OPTIONAL).binary(4, name.as_bytes());
        match self {
            Self::Text => element.i32(6, UTF8).nested(10, |logical| _ = logical.empty(LOGICAL_STRING)),
            Self::Date => element.i32(6, DATE).nested(10, |logical| _ = logical.empty(LOGICAL_DATE)),
            Self::Decimal { scale, is_wide } => {
                let (scale, precision) = (scale.into(), if is_wide { limits::DIGITS } else { DIGITS_IN_64_BITS });
                let decimal = |decimal: &mut Fields| _ = decimal.i32(1, scale).i32(2, precision);
                element
                    .i32(6, DECIMAL)
                    .i32(7, scale)
                    .i32(8, precision)
                    .nested(10, |logical| _ = logical.nested(LOGICAL_DECIMAL, decimal))
            }
            Self::Time { in_nanoseconds } | Self::Timestamp { in_nanoseconds } => {
                let unit = |unit: &mut Fields| _ = unit.empty(if in_nanoseconds { NANOS } else { MICROS });
                let is_time = matches!(self, Self::Time { .. });
                let (converted, field) =
                    if is_time { (TIME_MICROS, LOGICAL_TIME) } else { (TIMESTAMP_MICROS, LOGICAL_TIMESTAMP) };
                // Nanoseconds have no converted type.
                if !in_nanoseconds {
                    element.i32(6, converted);
                }
                let not_in_utc = |time: &mut Fields| _ = time.bool_false(1).nested(2, unit);
                element.nested(10, |logical| _ = logical.nested(field, not_in_utc))
            }
            Self::Integer | Self::Float | Self::Boolean => element,
        };
    }

    /// Appends a canonical value that is not null in the plain encoding, except that a boolean takes a byte.
    #[inline]
    pub fn write(self, value: &[u8], bounds: &mut Bounds, out: &mut Vec<u8>) {
        if self == Self::Text {
            bounds.add_text(value);
            out.extend_from_slice(&(value.len() as u32).to_le_bytes());
            return out.extend_from_slice(value);
        }
        let number = self.number(value);
        let [least, greatest] = bounds.numbers.unwrap_or([number; 2]);
        bounds.numbers = Some([least.min(number), greatest.max(number)]);
        self.write_number(number, out);
    }

    /// A number that stands for a value, and is ordered as the values are.
    #[inline]
    fn number(self, value: &[u8]) -> i128 {
        let units = |scale| Decimal::from_canonical(value).units_at(scale).expect("the column was measured");
        let tick = |in_nanoseconds| if in_nanoseconds { 1 } else { 1000 };
        i128::from(match self {
            Self::Integer => return units(0),
            Self::Decimal { scale, .. } => return units(scale),
            Self::Float => {
                let float: f64 = String::from_utf8_lossy(value).parse().expect("the float was checked");
                mirrored(float.to_bits().cast_signed())
            }
            Self::Date => days(value),
            Self::Time { in_nanoseconds } => nanoseconds(value) / tick(in_nanoseconds),
            Self::Timestamp { in_nanoseconds } => {
                days(value) * (NANOSECONDS_A_DAY / tick(in_nanoseconds)) + nanoseconds(value) / tick(in_nanoseconds)
            }
            Self::Boolean | Self::Text => (value == b"true").into(),
        })
    }

    #[inline]
    fn write_number(self, number: i128, out: &mut Vec<u8>) {
        match self {
            Self::Boolean => out.push(number as u8),
            Self::Date => out.extend_from_slice(&(number as i32).to_le_bytes()),
            Self::Float => out.extend_from_slice(&mirrored(number as i64).to_le_bytes()),
            Self::Decimal { is_wide: true, .. } => out.extend_from_slice(&number.to_be_bytes()),
            _ => out.extend_from_slice(&(number as i64).to_le_bytes()),
        }
    }

    /// The least and the greatest value as statistics have them; empty if there are none.
    pub fn written_bounds(self, bounds: Bounds) -> [Vec<u8>; 2] {
        let Some([least, greatest]) = bounds.numbers else { return bounds.texts };
        // The format asks for −0 as the least of floats that start at zero, and +0 as the greatest of those that end there.
        let minus_zero = mirrored(i64::MIN).into();
        let least = if self == Self::Float && least == 0 { minus_zero } else { least };
        let greatest = if self == Self::Float && greatest == minus_zero { 0 } else { greatest };
        [least, greatest].map(|number| {
            let mut bytes = Vec::new();
            self.write_number(number, &mut bytes);
            bytes
        })
    }
}

/// From a float's bits to an integer that is ordered as floats are, and back.
fn mirrored(bits: i64) -> i64 {
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

impl Bounds {
    #[inline]
    fn add_text(&mut self, text: &[u8]) {
        let [least, greatest] = &mut self.texts;
        // The first bytes settle most comparisons.
        if least.first().is_none_or(|first| text[0] <= *first && text < least.as_slice()) {
            text.clone_into(least);
        }
        if greatest.first().is_none_or(|first| text[0] >= *first && text > greatest.as_slice()) {
            text.clone_into(greatest);
        }
    }
}
