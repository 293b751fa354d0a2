//! A place between two lines, from which reading can go on.

use crate::encoding::Shift;

/// A place between two lines. It depends on `input` alone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LineCheckpoint {
    /// Where in the file the next line starts.
    pub offset: u64,
    /// The next line's index.
    pub index: u64,
    /// The next line's number.
    pub number: u64,
    pub(super) mark: ByteOrderMark,
    pub(super) shift: Shift,
    pub(super) to_remove: u64,
    pub(super) removal_split: bool,
    pub(super) added_blanks: u32,
    /// Blanks of a tab that did not fit before a wrap.
    pub(super) tab_blanks: u32,
    /// Positions still to come in a record of fixed length.
    pub(super) record_left: u32,
    /// Bytes still to come in a block of records.
    pub(super) block_left: u32,
    /// Positions of a wrapped line that earlier pieces took.
    pub(super) column: u64,
    pub(super) page_break: bool,
    /// Whether the last line end was EBCDIC's new line.
    pub(super) has_new_line: bool,
    /// Whether the file has ended in a line, with no line end.
    pub(crate) lacks_line_end: bool,
    /// Whether the line above has columns side by side.
    pub(super) is_flowing: bool,
    /// Among such columns, `offset` and `number` are their first line's, and so many pieces of them are past.
    pub(super) pieces_given: u32,
}

impl LineCheckpoint {
    /// To the start of another line, which gets the next index and number.
    pub(crate) fn move_to(&mut self, offset: u64) {
        (self.offset, self.pieces_given, self.record_left, self.column, self.tab_blanks) = (offset, 0, 0, 0, 0);
    }
}

/// The file's byte-order mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum ByteOrderMark {
    #[default]
    Unread,
    Absent,
    Utf8,
    Utf16Le,
    Utf16Be,
}
