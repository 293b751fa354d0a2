//! Why a line is a reject. A fault is cheap to make; `reasons` words it only when it is shown.

use std::ops::Range;

use fanfold_mapping::hex;
use fanfold_values::{Decimal, Misfit, ValueFault};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cause {
    Undecodable {
        byte: u8,
        encoding: String,
    },
    Tab,
    SplitCharacter,
    ShortRecord {
        has: u32,
    },
    LineEndInRecord,
    Overstruck,
    LooseQuote,
    Unmapped,
    /// Text in a cell that no field takes: its number, and its name if it has one.
    UnmappedCell(u32, Option<String>),
    TooManyCells {
        has: u32,
        header: u32,
    },
    /// The bytes of a packed or zoned field, which are no such number.
    Stored(Vec<u8>),
    /// A binary field of blanks, which would be a number too large for it.
    BlanksAsNumber,
    /// A value that a fixed-width output cannot hold, with the place of the output's field if it has fields.
    Unfit {
        place: Option<u16>,
        value: String,
        why: Misfit,
    },
    Value(ValueFault),
    CutShort,
    /// The field that occurrences depend on holds no number from 0 to `most`.
    Count {
        most: u32,
    },
    /// The line ends before occurrence `number` of the `used` that it should have.
    MissingOccurrence {
        record_type: u16,
        number: u32,
        used: u32,
    },
    ExtractMissed,
    /// The file's name has no value for the field.
    FileName,
    Required,
    Unwritable(char),
    /// With a record type that the line nearly fits.
    NoRecordType {
        like: Option<u16>,
    },
    /// A child's line with no parent open; `after` is the line that closed it, if that was a reject.
    Orphan {
        record_type: u16,
        after: Option<u64>,
    },
    /// The file ends inside a record of several lines, or the page inside a heading.
    MissingLines {
        has: u32,
    },
    KeyDiffers {
        first: u64,
    },
    RepeatedValue,
    /// In a block, whose end has not been seen.
    RepeatedLabel,
    BlockTooLong,
    /// In a block, after a blank line.
    ForeignLine,
    FewWords,
    /// A boundary that has moved, or one between columns side by side, has ink on both sides.
    CutsWord,
    /// The line reads well both with and without a push.
    UnclearPush,
    OtherHeadings,
    /// It reads as a row, where the mapping has a heading.
    RowInHeading,
    /// A line that the record would take reads as the start of another.
    NextRecord {
        has: u32,
    },
    TotalLine,
    RepeatedHeading,
    /// Fields that the mapping expects to be filled are missing, or most of them empty.
    LacksValues,
    /// The file's last line has no line end, and falls short of the other rows.
    CutOff,
    OtherDelimiter(char),
    /// A part stands above no line of its parent's.
    NoRowBelow,
    NoFooting {
        record_type: u16,
    },
    /// A total names another group than its rows do.
    OtherGroup,
    JoinedTooLong,
    RowTooLong,
    /// `read` is `None` if it cannot be worked out.
    TotalDiffers {
        printed: Decimal,
        read: Option<Decimal>,
        lines: (u64, u64),
    },
    /// `after` is the rejected line that closed the group.
    NoTotal {
        after: Option<u64>,
    },
    /// It depends on another line, which is a reject.
    Because {
        line: u64,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub cause: Cause,
    /// The record type, and the field's place in it.
    pub field: Option<(u16, u16)>,
    /// 0-based; empty if the fault is the whole line's.
    pub positions: Range<u32>,
    /// The part of the line's text that the message quotes.
    pub quoted: Range<u32>,
}

impl Fault {
    pub(crate) fn new(cause: Cause) -> Self {
        Self { cause, field: None, positions: 0..0, quoted: 0..0 }
    }

    pub(crate) fn at(self, positions: Range<u32>) -> Self {
        Self { positions, ..self }
    }

    pub(crate) fn quoting(self, text: Range<usize>) -> Self {
        Self { quoted: text.start as u32..text.end as u32, ..self }
    }

    pub(crate) fn in_field(self, record_type: usize, place: usize) -> Self {
        Self { field: Some((record_type as u16, place as u16)), ..self }
    }

    /// Whether the line can be read, and is rejected for what it seems to be.
    pub fn is_suspicion(&self) -> bool {
        matches!(
            self.cause,
            Cause::RowInHeading | Cause::TotalLine | Cause::RepeatedHeading | Cause::LacksValues | Cause::CutOff
        )
    }

    /// The rejected line that this fault follows from, if it is not a fault of its own.
    pub fn follows(&self) -> Option<u64> {
        match self.cause {
            Cause::Because { line } => Some(line),
            Cause::Orphan { after, .. } | Cause::NoTotal { after } => after,
            _ => None,
        }
    }

    pub fn quoted_text<'a>(&self, line: &'a str) -> &'a str {
        line.get(self.quoted.start as usize..self.quoted.end as usize).unwrap_or("")
    }

    /// The faulty value, as a table can show it.
    pub fn shown_value(&self, line: &str) -> String {
        match &self.cause {
            Cause::Stored(bytes) if !bytes.is_empty() => hex(bytes),
            _ => self.quoted_text(line).into(),
        }
    }
}
