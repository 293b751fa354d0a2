//! The choices that a translation makes where a task leaves them open.

use std::collections::BTreeSet;

/// Each with its line.
pub type Notes = BTreeSet<(u64, String)>;
