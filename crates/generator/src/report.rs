//! A made-up report, with the answers that a guess is held to.

/// A made-up report and its right table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    pub text: String,
    pub columns: Vec<Column>,
    /// The number, from 1, of a line of the first row.
    pub row_line: u64,
    /// What some of the lines are, by their numbers.
    pub roles: Vec<(u64, Role)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Row,
    /// A labelled line under a row.
    Note,
    Heading,
    Total,
    PageHeading,
}

/// One column of the right table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub name: String,
    pub sort: Sort,
    /// As printed, trimmed, with runs of blanks as one. Wraps are joined, and values printed on change filled down.
    pub cells: Vec<String>,
}

/// What a column holds. `Carried` is a value of the row's group, and `Optional` may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Text,
    Number { decimal_comma: bool },
    Date,
    Carried,
    Optional,
}
