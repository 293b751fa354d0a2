//! A task as it is written. Names may be used before they are defined, so none is looked up here.

mod cursor;
mod dictionary;
mod expression;
mod files;
mod layouts;
mod options;
mod tokens;
mod variables;

use fanfold_mapping::JoinKind;

use crate::OlderFile;
use crate::dates::Pattern;
use crate::encoding::Encoding;
use crate::framing::RecordType;

pub use expression::{Expression, Form, Function, Operator, Reference};
pub use options::parse;

#[derive(Debug, Default)]
pub struct Task {
    pub kind: TaskKind,
    /// The line of `/TASKTYPE`.
    pub line: u64,
    /// A join has two, and any other task one.
    pub sides: Vec<Side>,
    pub outfiles: Vec<Outfile>,
    pub layouts: Vec<Layout>,
    pub keys: Vec<SortKey>,
    pub groups: Vec<Reference>,
    pub summaries: Vec<Summary>,
    /// Values and conditions.
    pub definitions: Vec<(Name, Expression)>,
    /// With its line.
    pub pad: Option<(Literal, u64)>,
    pub collates_as_ascii: bool,
}

impl Task {
    /// Whether any expression that a target could use calls the function.
    pub fn calls(&self, function: Function) -> bool {
        let of_target = |target| Outfile::expressions(target).into_iter();
        let defined = self.definitions.iter().map(|(_, expression)| expression);
        defined.chain(self.outfiles.iter().flat_map(of_target)).any(|expression| expression.calls(function))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum TaskKind {
    #[default]
    Copy,
    Sort {
        is_merge: bool,
        drops_duplicates: bool,
    },
    Aggregate,
    Join {
        kind: JoinKind,
        /// Of a full join: only the records that have no partner.
        drops_pairs: bool,
        is_sorted: bool,
    },
}

/// Its case does not count.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub line: u64,
}

impl Name {
    pub fn is(&self, other: &str) -> bool {
        self.text.eq_ignore_ascii_case(other)
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.text)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Text(String),
    /// What these stand for depends on the encoding.
    Bytes(Vec<u8>),
    /// A text with a variable that has no value, and what to say of it.
    Unset(String),
}

impl Literal {
    pub fn decoded(&self, encoding: Encoding, line: u64) -> Result<String, fanfold_protocol::Diagnostic> {
        let unknown = |byte: u8| {
            let what = format!("X\"{byte:02X}\" is no character that can be given in hex for {}.", encoding.label);
            crate::refusal(line, what + " Write the character itself, in quotes.")
        };
        match self {
            Self::Text(text) => Ok(text.clone()),
            Self::Unset(what) => {
                Err(crate::refusal(line, format!("a text {what} For a $ itself, end the text after it.")))
            }
            Self::Bytes(bytes) => {
                bytes.iter().map(|&byte| encoding.character(byte).ok_or_else(|| unknown(byte))).collect()
            }
        }
    }
}

#[derive(Debug, Default)]
pub struct Side {
    pub infiles: Vec<Infile>,
    pub filters: Vec<Filter>,
    pub join_keys: Vec<Reference>,
}

/// What sources and targets have in common.
#[derive(Clone, Debug, Default)]
pub struct File {
    pub line: u64,
    pub path: String,
    pub record_type: Option<RecordType>,
    pub encoding: Option<Encoding>,
    pub separator: Option<Literal>,
    pub is_not_enclosed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Infile {
    pub file: File,
    pub is_pattern: bool,
    pub header_bytes: u32,
    pub is_enclosed: bool,
    pub records_discarded: u32,
    pub layout: Option<Name>,
}

#[derive(Debug, Default)]
pub struct Outfile {
    pub file: File,
    pub older_file: OlderFile,
    pub has_header: bool,
    pub filters: Vec<Filter>,
    pub reformat: Option<Reformat>,
}

impl Outfile {
    fn expressions(&self) -> Vec<&Expression> {
        let written: Vec<&Expression> = match &self.reformat {
            Some(Reformat::Create { items, .. }) => items.iter().map(|item| &item.value).collect(),
            Some(Reformat::MapTo { mappings, .. }) => mappings.iter().map(|(_, value)| value).collect(),
            None => Vec::new(),
        };
        self.filters.iter().filter_map(|filter| filter.condition.as_ref()).chain(written).collect()
    }
}

#[derive(Debug, Default)]
pub struct Filter {
    pub line: u64,
    pub discard_first: Option<u32>,
    pub discard_after: Option<u32>,
    pub discards_blank: bool,
    pub discard_short: Option<u32>,
    pub condition: Option<Expression>,
}

#[derive(Debug)]
pub struct Layout {
    pub name: Name,
    pub is_delimited: bool,
    pub fields: Vec<LayoutField>,
}

#[derive(Debug)]
pub struct LayoutField {
    pub name: Name,
    pub format: Format,
    /// From 0: the bytes before it, or in a delimited layout the fields.
    pub offset: u32,
    pub is_null_if_empty: bool,
    pub is_filler: bool,
    pub encoding: Option<Encoding>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Format {
    pub data_type: DataType,
    pub length: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DataType {
    Text,
    Number,
    Moment(Pattern),
    /// Of a condition, which no field can hold.
    Truth,
}

#[derive(Debug)]
pub struct SortKey {
    pub field: Reference,
    pub descends: bool,
}

#[derive(Debug)]
pub struct Summary {
    pub name: Name,
    /// None for `COUNT`.
    pub of: Option<(Statistic, Reference)>,
    /// Its bytes in a positional target.
    pub length: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statistic {
    Total,
    Average,
    Minimum,
    Maximum,
    First,
    Last,
}

#[derive(Debug)]
pub enum Reformat {
    Create { layout: Name, is_delimited: bool, items: Vec<Item> },
    MapTo { layout: Name, mappings: Vec<(Name, Expression)> },
}

#[derive(Debug)]
pub struct Item {
    pub value: Expression,
    pub data_type: Option<DataType>,
    pub length: Option<u32>,
    pub alias: Option<Name>,
}
