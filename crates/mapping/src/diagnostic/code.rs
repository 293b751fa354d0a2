//! What a diagnostic is about, for a program to tell by.

use serde::{Deserialize, Serialize};

/// What follows from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DiagnosticKind {
    /// A line or a row becomes no data.
    Reject,
    /// The file cannot be read any further.
    Data,
    /// The mapping or the call is at fault.
    Mapping,
    /// The host could not read or write.
    Host,
    /// A guess is unsure.
    Doubt,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// Its kind says all that a program can act on.
    #[default]
    Other,

    // Rejects.
    Undecodable,
    Tab,
    SplitCharacter,
    ShortRecord,
    LineEndInRecord,
    Overstruck,
    LooseQuote,
    UnmappedText,
    TooManyValues,
    BadValue,
    Stars,
    LeadingZero,
    CutShort,
    BadCount,
    MissingOccurrence,
    Required,
    DoesNotFit,
    NoRecordType,
    NoParent,
    MissingLines,
    KeyDiffers,
    RepeatedValue,
    RepeatedLabel,
    FewWords,
    CutsWord,
    UnclearPush,
    OtherHeadings,
    TooLong,
    NoRowBelow,
    NoFooting,
    OtherGroup,
    TotalDiffers,
    NoTotal,
    RowInHeading,
    NoRow,
    OtherDelimiter,
    DependsOnReject,
    Expression,

    // Files that cannot be read on.
    BadFraming,
    NoHeader,
    NoSection,
    NoRows,
    NotSorted,
    /// A comparison cannot tell its two periods.
    NoPeriods,
    NotText,
    Damaged,
    TooLarge,
    Password,
    Scan,
    WhichSheet,
    /// It is not what the mapping was made for.
    OtherFile,
    TooManyRows,
    Changed,
    /// There is no mapping, and the guess has questions.
    Unsure,

    // Mappings and calls.
    BadOutput,
    SeveralTables,
    NoSource,
    CannotSplit,

    // Doubts.
    UnsureEncoding,
    UnsureFraming,
    UnsureLines,
    UnsureField,
    /// A field stays text, though it may be more.
    UnsureType,
    /// A heading has an amount and no rows.
    EmptyGroup,
    UnsureTotal,
}
