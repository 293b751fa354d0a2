//! The names of columns that travel with the rows, and that no step can name.

/// The hidden column of records that are written as they were read.
pub const RECORDS: &str = "\0";

/// The hidden column in which a pivot packs those that the data tell.
pub const PACKED: &str = "\0packed\0";
