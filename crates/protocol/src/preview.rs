//! The conversation between a page and the preview of one file.
//!
//! Lines are addressed by index: their place, from 0, after wrapping and adding. Positions are
//! 0-based. Every reply names the revision of the mapping that it is true of.

use std::ops::Range;

use fanfold_mapping::{Change, Diagnostic, Expect, Field, FieldType, Mapping, Output, ResultTable, Step};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::correction::{Effect, Fix, Lesson, Review, Taught};
use crate::hint::{Hint, Question};
use crate::summary::Summary;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Guess a mapping, and say whether the one in hand and the saved ones suit the file.
    Guess {
        in_hand: Option<Mapping>,
        saved: Vec<Mapping>,
    },
    /// Guess with the current mapping's way of turning bytes into lines.
    GuessAgain,
    /// A guess from the file's opening alone, for something to show meanwhile.
    QuickGuess {
        in_hand: Option<Mapping>,
    },
    /// Guess again, knowing what parts the fields and perhaps whether they have a header.
    PartBy {
        delimiter: Option<char>,
        has_header: Option<bool>,
    },
    /// Match a table's columns to a portal's: the one that a person chose, or else those that are sure.
    Match {
        table: String,
        wanted: Vec<WantedColumn>,
        choice: Option<(usize, Option<usize>)>,
    },
    /// Drops every request made under the last mapping.
    SetMapping {
        revision: u32,
        mapping: Mapping,
        /// Whether a person has changed it for this file, so that it is to expect others like this one.
        #[serde(default)]
        is_edited: bool,
    },
    /// For a change that cannot alter which lines are rejects, so that the passes go on.
    SetOutput(Output),
    /// Text for the viewer, clipped to `positions`.
    Lines {
        first: u64,
        count: u32,
        positions: Range<u32>,
    },
    /// What became of those lines.
    Readings {
        first: u64,
        count: u32,
    },
    /// At least `count` of a table's rows, from a line on or else its last, clipped to `columns`.
    Rows {
        table: String,
        first: u64,
        count: u32,
        columns: Range<usize>,
    },
    /// The record that starts at or above a line, with what stands under it.
    Family {
        index: u64,
    },
    /// The source of one position.
    Probe {
        index: u64,
        position: u32,
    },
    Seek {
        target: Target,
        index: u64,
        position: u32,
    },
    /// The types and checks that a field could have.
    Suggest {
        record_type: usize,
        place: usize,
    },
    /// Notations for fields, of the given type or else of the safest.
    Retype {
        record_type: usize,
        places: Vec<usize>,
        field_type: Option<FieldType>,
    },
    Teach {
        index: u64,
        lesson: Lesson,
        /// The hints that were given before.
        earlier: Vec<Hint>,
    },
    /// What that lesson would do.
    Try {
        index: u64,
        lesson: Lesson,
        earlier: Vec<Hint>,
    },
    /// Take the first line for the names of fields that go by position.
    NameColumns,
    /// What is not checked, and the ways to settle these doubts.
    Review(Vec<Diagnostic>),
    /// Answers one of the guess's questions.
    Answer {
        hint: Hint,
        earlier: Vec<Hint>,
    },
    /// The first bytes of the download; of this table, where each is a file of its own.
    Output {
        table: Option<String>,
    },
    /// How a field's values are spread over the whole file.
    Distribute {
        record_type: usize,
        place: usize,
    },
    /// For a change to the steps alone, which leaves the passes be.
    SetSteps(Vec<Step>, Vec<ResultTable>),
    /// Rests the passes over the whole file, to leave the processor to a download.
    Rest(bool),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// A text, in any case, after or before the place given.
    Text {
        text: String,
        backward: bool,
    },
    /// A line by the number that an editor gives it.
    Number(u64),
    Last,
    /// The next line that no record type takes.
    Stray,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Envelope {
    pub revision: u32,
    pub reply: Reply,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Guessed {
        mapping: Mapping,
        doubts: Vec<Diagnostic>,
        questions: Vec<Question>,
        in_hand: Fit,
        /// The names of the saved mappings that fit.
        fitting: Vec<String>,
    },
    /// The mapping in hand if it seems to fit, or else a guess.
    QuickGuess(Mapping),
    NoQuickGuess,
    /// A document is being made text. `size` is that of the text so far, and `sheets` has those that could be read.
    Unpacking {
        share: f32,
        size: u64,
        sheets: Vec<String>,
    },
    Parted(Mapping),
    /// What an edited mapping expects from now on.
    Expects(Expect),
    Matched(Matched),
    /// The mapping can run, and has these tables; or why it cannot.
    Compiled(Result<Vec<TableShape>, Diagnostic>),
    Steps(Vec<StepShapes>),
    Distributed {
        record_type: usize,
        place: usize,
        distribution: Distribution,
    },
    Extent(Extent),
    Checked(Checked),
    Lines {
        first: u64,
        lines: Vec<LineView>,
    },
    Readings {
        first: u64,
        readings: Vec<Reading>,
    },
    Rows {
        first: u64,
        columns: Range<usize>,
        rows: Vec<RowView>,
    },
    Family {
        members: Vec<Member>,
        cut_short: bool,
    },
    Probed {
        index: u64,
        position: u32,
        offset: u64,
        bytes: Vec<u8>,
    },
    Found(Option<Place>),
    Suggested {
        record_type: usize,
        place: usize,
        suggestions: Suggestions,
    },
    Retyped(Vec<Change>),
    Taught(Result<Taught, String>),
    Tried {
        index: u64,
        lesson: Lesson,
        effect: Result<Effect, String>,
    },
    Named(Mapping),
    Reviewed(Review),
    Output(Result<OutputView, Diagnostic>),
}

/// The columns that one table's steps work on, as far as the steps are right.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StepShapes {
    pub table: String,
    /// Those of the last columns that are known to add up.
    pub sums: Vec<String>,
    /// Before the first step, then after each.
    pub columns: Vec<Vec<(String, FieldType)>>,
    /// By step: those of a join's right side.
    pub right_columns: Vec<Vec<(String, FieldType)>>,
    /// What is wrong with the first step that has no columns after it.
    pub mistake: Option<Diagnostic>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Distribution {
    /// None if there are too many to count.
    pub distinct: Option<u64>,
    /// Values, or else ranges of equal width by their least values, each with its count.
    pub bars: Vec<(String, u64)>,
    pub is_histogram: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OutputView {
    pub bytes: Vec<u8>,
    /// The same as lines or records, with a picture for each character that has none.
    pub lines: Vec<String>,
    pub is_whole: bool,
}

/// A layout of another language, as mappings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Imported {
    /// Such as "COBOL copybook".
    pub kind: String,
    /// One if the layout is clear. Otherwise a person must choose, by the labels.
    pub readings: Vec<(String, Mapping)>,
    /// What was assumed or left out, in sentences.
    pub notes: Vec<String>,
}

/// A column that a portal asks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WantedColumn {
    /// The key that its values have in each row.
    pub name: String,
    /// What the user sees in place of the name.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub label: String,
    #[serde(rename = "type", default)]
    pub column_type: FieldType,
    /// Whether it must be matched, and have a value in every row.
    #[serde(default)]
    pub required: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Matched {
    pub mapping: Mapping,
    /// For each wanted column that has no match: the table's column that it may be.
    pub suggestions: Vec<Option<usize>>,
}

/// How a mapping made for one file suits another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fit {
    Good,
    Poor {
        /// What differs, if the reader can say.
        why: Option<Diagnostic>,
        /// The mapping with each field under its heading, if the file has all of its headings. If that
        /// is so only of a saved mapping, it is that one, and `why` is about it too.
        followed: Option<Box<Mapping>>,
    },
}

/// How far the file's lines have been counted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Extent {
    /// An estimate, until `done`.
    pub lines: u64,
    pub widest: u32,
    pub bytes_read: u64,
    pub done: bool,
    /// Why the file cannot be read to its end, with the likely fixes.
    pub failure: Option<(Diagnostic, Vec<Fix>)>,
}

/// What the pass over the whole file has found so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checked {
    pub summary: Summary,
    pub problems: Vec<Problem>,
    /// By record type, then by the place of the field.
    pub profiles: Vec<Vec<Profile>>,
    /// The index of the first line that `max_rows` leaves unread.
    pub unread_from: Option<u64>,
    /// Why the rows cannot be read to the end, though the lines may be.
    pub failure: Option<(Diagnostic, Vec<Fix>)>,
    pub bytes_read: u64,
    pub done: bool,
}

/// Rejects of one sort: one cause, in one field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    /// The record type and the place of the field.
    pub field: Option<(usize, usize)>,
    pub count: u64,
    /// Lines that are rejects only because these are.
    pub followers: u64,
    /// The first few.
    pub instances: Vec<Instance>,
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instance {
    pub place: Place,
    pub number: u64,
    pub reason: Diagnostic,
    /// For a total that differs: the number of the first line that it covers.
    pub covers_from: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub values: u64,
    pub empty: u64,
    /// Bytes in the longest value.
    pub longest: u32,
    /// For numbers and dates.
    pub range: Option<(String, String)>,
    /// For a field with a check: how many of its printed figures agree, and how many differ.
    pub agreed: u64,
    pub differ: u64,
    /// The sum that the last of them was held against.
    pub last_sum: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub index: u64,
    pub positions: Range<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineView {
    /// 0 for an added line.
    pub number: u64,
    pub wrapped: bool,
    pub width: u32,
    pub runs: Vec<Run>,
}

/// Text that can be drawn in one piece: ASCII, or one other character.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub position: u32,
    pub width: u32,
    pub text: String,
    pub look: Look,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Look {
    Ascii,
    Narrow,
    /// Drawn twice as wide as a letter.
    Wide,
    /// A picture of a character that has none of its own.
    Symbol,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub fate: LineFate,
    pub record_type: Option<usize>,
    /// Which line of its record it is, from 1.
    pub nth: u32,
    pub starts_page: bool,
    pub faults: Vec<Range<u32>>,
    pub reason: Option<Diagnostic>,
    /// In a delimited file: where each of the record type's fields is.
    pub fields: Vec<Range<u32>>,
    pub binary: Vec<BinaryValue>,
}

/// A packed or binary field on one line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BinaryValue {
    pub positions: Range<u32>,
    /// Two digits for each position.
    pub hex: String,
    pub value: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LineFate {
    Read,
    Ignored,
    LeftOut,
    Blank,
    Removed,
    Header,
    Rejected,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TableShape {
    pub name: String,
    pub columns: Vec<ColumnShape>,
}

impl TableShape {
    pub fn types(&self) -> Vec<(&str, FieldType)> {
        self.columns.iter().map(|column| (column.name.as_str(), column.column_type)).collect()
    }
}

impl ColumnShape {
    /// The first of the fields that fill it.
    pub fn source<'a>(&self, mapping: &'a Mapping) -> Option<&'a Field> {
        self.fields.first().and_then(|&(record_type, place)| mapping.record(record_type)?.fields.get(place))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColumnShape {
    pub name: String,
    pub column_type: FieldType,
    /// The fields that fill it, each as its record type and place.
    pub fields: Vec<(usize, usize)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowView {
    pub index: u64,
    pub number: u64,
    pub rejected: bool,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// The value, or for a faulty cell its source text. Empty is null.
    pub text: String,
    pub faulty: bool,
    /// The index of the line that it was read from, with the record type and place of its field.
    pub source: Option<(u64, usize, usize)>,
}

/// One record in a family.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub index: u64,
    pub record_type: usize,
    pub rejected: bool,
    /// One for each of the record's own columns.
    pub values: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Suggestions {
    /// Each with its description.
    pub readings: Vec<(String, Field)>,
    pub checks: Vec<CheckOffer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckOffer {
    /// The field with the check, as a number if it was text.
    pub field: Field,
    /// Printed totals in the sample that it was compared with.
    pub tried: u64,
    pub agreed: u64,
    /// Whether it is printed under the column that it would add up.
    pub stands_under: bool,
    pub likely: bool,
}
