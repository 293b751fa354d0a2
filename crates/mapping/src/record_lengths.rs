//! The ways in which a record says how long it is.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::defaults::{is_default, is_one, one};
use crate::field::{ByteOrder, Field, Notation, Sign, Storage};
use crate::field_type::FieldType;

/// Four bytes before each record: its length in two, and two zeros. `Little` reverses all four, and
/// `Exclusive` leaves them out of the length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RecordPrefix {
    /// The z/OS record descriptor word.
    Rdw,
    RdwExclusive,
    RdwLittle,
    RdwLittleExclusive,
    /// The zeros first, and a length that leaves the prefix out.
    Length,
    LengthLittle,
}

impl RecordPrefix {
    pub const ALL: [Self; 6] =
        [Self::Rdw, Self::RdwExclusive, Self::RdwLittle, Self::RdwLittleExclusive, Self::Length, Self::LengthLittle];
    pub const BYTES: usize = 4;

    /// Where the length's high and low bytes are, and how many bytes of the prefix it counts.
    fn form(self) -> (usize, usize, usize) {
        match self {
            Self::Rdw => (0, 1, Self::BYTES),
            Self::RdwExclusive => (0, 1, 0),
            Self::RdwLittle => (3, 2, Self::BYTES),
            Self::RdwLittleExclusive => (3, 2, 0),
            Self::Length => (2, 3, 0),
            Self::LengthLittle => (1, 0, 0),
        }
    }

    /// The bytes of data that follow `prefix`, if it is one of this form.
    pub fn read(self, prefix: [u8; 4]) -> Option<usize> {
        let (high, low, own) = self.form();
        let length = usize::from(u16::from_be_bytes([prefix[high], prefix[low]])).checked_sub(own)?;
        (self.write(length) == Some(prefix)).then_some(length)
    }

    /// The prefix for so many bytes of data, if it can count that far.
    pub fn write(self, length: usize) -> Option<[u8; 4]> {
        let ((high, low, own), mut prefix) = (self.form(), [0; 4]);
        [prefix[high], prefix[low]] = u16::try_from(length + own).ok()?.to_be_bytes();
        Some(prefix)
    }
}

/// A whole number in each record. Its value, by `times` and with `add`, is the record's length from position 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LengthField {
    pub start: u32,
    pub length: u32,
    pub storage: Storage,
    #[serde(default, skip_serializing_if = "is_default")]
    pub byte_order: ByteOrder,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub times: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub add: i32,
}

impl LengthField {
    /// The first half of a z/OS descriptor.
    pub const DESCRIPTOR: Self =
        Self { start: 1, length: 2, storage: Storage::Binary, byte_order: ByteOrder::Big, times: 1, add: 0 };

    pub fn field(self) -> Field {
        let start = self.start.saturating_sub(1);
        let sign = Some(Sign::None);
        Field {
            field_type: FieldType::Integer,
            notation: Notation {
                storage: Some(self.storage),
                byte_order: self.byte_order,
                sign,
                ..Notation::default()
            },
            ..Field::text("length", start..start.saturating_add(self.length))
        }
    }
}
