//! Where a record's fields are on its lines, when the mapping's positions do not settle that.
//!
//! A span may have drifted with its page or been pushed by a long value, and a floating field is found by its label or
//! by counting words. Each becomes a range of positions on a line, and is then read as any span is.

mod floating;
mod found;
mod spans;

pub(crate) use found::{Found, Located};

use crate::line::Line;
use crate::record_type::RecordType;

/// `readers` are the record types that read the lines together.
pub(crate) fn locate(types: &[RecordType], readers: &[usize], lines: &[&Line]) -> Located {
    let mut located = Located::default();
    for &record_type in readers {
        for (nth, line) in lines.iter().enumerate() {
            spans::locate(types, record_type, nth, line, &mut located);
        }
    }
    floating::locate(types, readers, lines, &mut located);
    located.pieces.sort_by_key(|piece| (piece.field, piece.nth));
    located
}
