//! What the preview has been asked, and has yet to answer.

use fanfold_mapping::Mapping;
use fanfold_protocol::{Lesson, Request};

use super::cursor::Focus;
use super::screen::Notice;

/// Whether the mapping is a quick guess from the file's start, and stands in for the guess.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum QuickGuess {
    #[default]
    None,
    /// The guess is not asked for yet, since it would hold up the first rows.
    Showing,
    Guessing,
}

/// Where the conversation with the preview stands.
#[derive(Clone, Default)]
pub struct Session {
    /// Counts the mappings that the preview was given; 0 while a file awaits its first.
    pub revision: u32,
    pub quick_guess: QuickGuess,
    /// A sample neither uses nor replaces the mapping that is kept, until it is edited.
    pub is_sample: bool,
    /// What the screen has asked for under this mapping.
    pub asked: Vec<Request>,
    /// Whether the engine is working out an edit, or what the edited mapping expects.
    pub awaits_edit: bool,
    /// The mapping that refused this file, as it was before the person's first edit.
    pub refused: Option<Mapping>,
    /// The lesson that it is working out, and what to say once it has found the new types.
    pub lesson: Option<Lesson>,
    pub remark: Option<Notice>,
    /// Whether the next new types belong to the last edit, and need no step of undo.
    pub retype_amends: bool,
    /// The pending search, and what to say if it finds nothing.
    pub search: Option<(Request, String)>,
    /// Whether the cursor is on a line whose record type is not known yet.
    pub awaits_reading: bool,
    /// Whether the next shapes of the steps are those after an edit of theirs.
    pub awaits_shapes: bool,
    /// Whether to go to the first problem once there is one.
    pub awaits_problem: bool,
    /// The focus that a new mapping was given, which follows its main table until the person moves it.
    pub first_focus: Option<Focus>,
}
