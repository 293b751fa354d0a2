//! The names of columns that travel with the rows, and that no step can name.

use fanfold_values::Column;

/// The hidden column of records that are written as they were read.
pub const RECORDS: &str = "\0";

/// The hidden column in which a pivot packs those that the data tell.
pub const PACKED: &str = "\0packed\0";

/// The hidden copy of a text column that keeps its blanks, by which `split` counts positions.
pub fn untrimmed_name(column: &str) -> String {
    format!("{column}{}", Column::HIDDEN)
}

/// Renames a hidden column that no longer agrees with the row, so that no later step finds it.
pub fn mark_stale(column: &mut Column) {
    column.name.push(Column::HIDDEN);
}
