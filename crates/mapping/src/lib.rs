//! The mapping: one JSON document that says how to read a file and what to write.
//!
//! It holds no path and no command, so a stranger's mapping is safe to open. This crate knows the
//! document's shape and its edits; it never sees data.

mod check;
mod diagnostic;
mod document;
mod edit;
mod expect;
pub mod expression;
mod field;
mod field_type;
mod format_code;
mod input;
mod json;
mod layout;
pub mod limits;
mod matching;
mod occurs;
mod output;
mod picture;
mod read_back;
mod record;
mod record_lengths;
mod results;
mod step;
mod validate;
mod workbook;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use check::{Check, CheckedField};
pub use diagnostic::{Code, Details, Diagnostic, DiagnosticKind, Location, Repair, Wording};
pub use document::{DocumentSettings, Pdf, Sheet, Stop, StopAlign, Unread};
pub use edit::{Change, Placement, means, parse_widths, unused_name};
pub use expect::Expect;
pub use field::{
    Align, ByteOrder, Field, Fill, Joint, LeadingZeros, Notation, Origin, Overflow, Place, Sign, Stars, Storage,
    Unnamed, Words, Writing,
};
pub use field_type::FieldType;
pub use format_code::{FormatCode, FormatPart};
pub use input::{BlankLines, CarriageControl, Input, OtherLines, Pages, Positions, PrinterCodes, Section, SideBySide};
pub use json::{nearest, suggestion};
pub use layout::{Draft, draft_layout, find_name, loose_name};
pub use matching::{Condition, Match, hex};
pub use occurs::{Occurs, Stored, counter_of, holders};
pub use output::{Control, Format, Formulas, LineEnd, Output};
pub use picture::picture_runs;
pub use record::{
    Kind, Record, Required, Role, Table, Unmapped, heading_column, heading_columns, kinds_above_footing, shared_kinds,
};
pub use record_lengths::{LengthField, RecordPrefix};
pub use results::ResultTable;
pub use step::{
    Aggregate, ColumnGroup, Compare, Computed, Ignore, Join, JoinKind, Per, Pivot, Split, SplitRows, Step, Unpivot,
    Window, sort_key,
};
pub use workbook::{Orientation, Paper, Title, Workbook, Worksheet};

/// The format version that this build writes, and the newest that it reads.
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mapping {
    pub version: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub input: Input,
    #[serde(default, skip_serializing_if = "is_default")]
    pub expect: Expect,
    #[serde(default)]
    pub records: Vec<Record>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub steps: Vec<Step>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub results: Vec<ResultTable>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub output: Output,
}

impl Default for Mapping {
    fn default() -> Self {
        Self {
            version: VERSION,
            name: String::new(),
            notes: String::new(),
            input: Input::default(),
            expect: Expect::default(),
            records: Vec::new(),
            steps: Vec::new(),
            results: Vec::new(),
            output: Output::default(),
        }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn yes() -> bool {
    true
}

fn is_yes(value: &bool) -> bool {
    *value
}

fn one() -> u32 {
    1
}

fn is_one(value: &u32) -> bool {
    *value == 1
}
