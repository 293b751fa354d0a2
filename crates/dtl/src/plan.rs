//! What a task translates to, for a host to run.

use fanfold_mapping::Mapping;

use crate::framing::Framing;

/// The name under which a join's mapping asks for the files of its right side.
pub const RIGHT_SIDE: &str = "right";

#[derive(Debug)]
pub struct Plan {
    /// Every target's mapping reads all of them, in this order.
    pub sources: Vec<Source>,
    pub targets: Vec<Target>,
    /// Choices that the task left open, and that the vendor's product may make otherwise.
    pub notes: Vec<String>,
}

#[derive(Debug)]
pub struct Source {
    /// The task's line that names it.
    pub line: u64,
    /// `-` for standard input.
    pub path: String,
    pub is_pattern: bool,
    pub is_right_side: bool,
    pub framing: Framing,
}

#[derive(Debug)]
pub struct Target {
    /// The task's line that names it.
    pub line: u64,
    /// `-` for standard output.
    pub path: String,
    pub older_file: OlderFile,
    pub framing: Framing,
    pub mapping: Mapping,
}

/// What becomes of a file that has the target's name already.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OlderFile {
    #[default]
    Refuse,
    Overwrite,
    Append,
}
