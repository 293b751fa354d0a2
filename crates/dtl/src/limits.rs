//! The limits past which a task is refused, besides those of the mappings that it becomes.

/// Bytes in a task file.
pub const TASK_BYTES: usize = 1_000_000;
/// Each target reads the sources anew.
pub(crate) const TARGETS: usize = 200;
/// Each is as large as a task may be.
pub(crate) const DICTIONARIES: usize = 20;
/// Fields in a layout, items in any other list, and values and conditions. A join's mapping has two layouts.
pub(crate) const LIST_ITEMS: usize = 5_000;
/// Operations within each other. A translation adds a few levels, and a mapping allows 128.
pub(crate) const OPERATIONS: usize = 110;
/// Values are written out wherever they are named, so a few lines could make a huge expression.
pub(crate) const WRITTEN_OUT_BYTES: usize = 100_000;
/// Fields, constants and operations in all targets together, with values written out. It bounds the translation's work.
pub(crate) const TERMS: usize = 200_000;
