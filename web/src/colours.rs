//! The classes that colour lines and fields.

use fanfold_mapping::Field;
use fanfold_protocol::Meaning;

/// It colours the line's mark and its fields.
pub fn class_of(meaning: Meaning) -> &'static str {
    match meaning {
        Meaning::Detail => "is-row",
        Meaning::GroupHeading | Meaning::PageHeading | Meaning::Continuation => "is-heading",
        Meaning::Total => "is-total",
        Meaning::Ignore => "set-aside",
    }
}

/// The class that colours a field. Neighbours differ.
pub fn tint(field: &Field, nth: usize, is_focused: bool) -> &'static str {
    match (is_focused, field.skip, nth % 2) {
        (true, ..) => "tint-on",
        (_, true, _) => "tint-skip",
        (_, _, 0) => "tint-0",
        _ => "tint-1",
    }
}
