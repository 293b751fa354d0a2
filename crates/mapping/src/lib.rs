//! The mapping: one JSON document that says how to read a file and what to write.
//!
//! It holds no path and no command, so a stranger's mapping is safe to open. This crate knows the document's shape, its
//! rules and its edits. It never sees data, so the page can edit a mapping without the engine.
//!
//! The types are the file format: the JSON Schema and the TypeScript types are generated from them, with their doc
//! comments. Saved mappings must stay readable, so a new key needs a default, at which it is left out of the JSON.
//! Parsing checks only the shape, because an editor has to hold half-made mappings. [`Mapping::validate`] checks the
//! rest, and the reader relies on it.
//!
//! Record types nest, and code refers to one by its number in [`Mapping::record_types`], which lists them in document order.
//! An edit that adds, moves or removes one changes those numbers.
//!
//! ```
//! use fanfold_mapping::{Mapping, Step};
//!
//! let mut mapping = Mapping::from_json(
//!     r#"{"version": 1,
//!         "records": [{"name": "row", "fields": [{"name": "amt", "start": 1, "length": 8, "type": "decimal"}]}],
//!         "steps": [{"filter": "amt > 0"}]}"#,
//! )?;
//!
//! // An edit keeps the rest of the mapping true.
//! mapping.rename_field(0, 0, "net amount");
//! assert_eq!(mapping.steps, [Step::Filter(r#""net amount" > 0"#.into())]);
//! # Ok::<(), fanfold_mapping::Diagnostic>(())
//! ```

mod check;
mod checked_fields;
mod defaults;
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
mod mapping;
mod matching;
mod names;
mod occurs;
mod output;
mod picture;
mod read_back;
mod record;
mod record_lengths;
mod record_tree;
mod results;
mod step;
mod step_settings;
mod validate;
mod workbook;

pub use check::Check;
pub use checked_fields::CheckedField;
pub use diagnostic::{Code, Details, Diagnostic, DiagnosticKind, Location, Repair, Wording};
pub use document::{DocumentSettings, Pdf, Sheet, Stop, StopAlign, Unread};
pub use edit::{Change, Placement, parse_widths};
pub use expect::Expect;
pub use field::{
    Align, ByteOrder, Field, Fill, Joint, LeadingZeros, Notation, Origin, Overflow, Place, Sign, Stars, Storage,
    Unnamed, Words, Writing,
};
pub use field_type::FieldType;
pub use format_code::{FormatCode, FormatPart};
pub use input::{BlankLines, CarriageControl, Input, OtherLines, Pages, Positions, PrinterCodes, Section, SideBySide};
pub use layout::{Draft, draft_layout};
pub use mapping::{Join, Mapping, ResultTable, Step, VERSION};
pub use matching::{Condition, Match, hex};
pub use names::{find_name, loose_name, means, nearest, suggestion, unused_name};
pub use occurs::{Occurs, Stored};
pub use output::{Control, Format, Formulas, LineEnd, Output};
pub use picture::picture_runs;
pub use record::{Record, Required, Role, Table, Unmapped};
pub use record_lengths::{LengthField, RecordPrefix};
pub use record_tree::{
    RecordNode, counter_of, heading_column, heading_columns, holders, pages_and_footings, types_above_footing,
};
pub use step_settings::{
    Aggregate, ColumnGroup, Compare, Computed, Ignore, JoinKind, Per, Pivot, Split, SplitRows, Unpivot, Window,
    sort_key,
};
pub use workbook::{Orientation, Paper, Title, Workbook, Worksheet};
