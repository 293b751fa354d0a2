//! The words for a value that a fixed-width output cannot hold.

use fanfold_mapping::{Field, FieldType, Repair};
use fanfold_values::{Misfit, quote};

const PAST_PREFIX: &str = "a record with a length prefix may hold at most 65535 bytes. Shorten it.";

/// With no `field`, the text is a part of a record that is written as it was read.
pub(crate) fn misfit_reason(why: Misfit, value: &str, field: Option<&Field>) -> (String, Option<Repair>) {
    let value = quote(value);
    let Some(field) = field else {
        let what = match why {
            Misfit::Lacks(character) => lacking(character),
            Misfit::PastPrefix => PAST_PREFIX.into(),
            Misfit::TooLong { needs } => format!(
                "{value} would take {needs} positions in the output, and has fewer. Count characters there, or lengthen the record."
            ),
            _ => breaks_record(&value),
        };
        return (what, None);
    };
    match why {
        Misfit::TooLong { needs } => {
            let what =
                format!("{value} needs {needs} positions, but the output field has {}.", field.length().unwrap_or(0));
            if field.field_type == FieldType::Text {
                (what, Some(Repair::LengthenOrCut))
            } else {
                (what + " Lengthen it.", None)
            }
        }
        Misfit::PastPrefix => (PAST_PREFIX.into(), None),
        Misfit::Digits { most } => (
            format!(
                "{value} is too large: the output field holds {most} digits, decimals included, and a number is never cut."
            ),
            None,
        ),
        Misfit::AmbiguousMark => (
            format!(
                "{value} is text, and its point or comma could mark decimals or thousands. Give the column a number type and its decimal_mark."
            ),
            None,
        ),
        Misfit::PadAddsDigits => (
            format!(
                "{value} is text, so its pad would follow it and read as more digits. Set align to right, or to left if that is meant."
            ),
            None,
        ),
        Misfit::Decimals => (
            format!(
                "{value} has more decimals than the output field, and a number is never rounded. Give the field more."
            ),
            None,
        ),
        Misfit::Negative => (format!("{value} is negative, but the output field has no sign."), None),
        Misfit::Null if field.required => ("there is no value, but the output field is required.".into(), None),
        Misfit::Null => ("there is no value, and a binary field cannot be blank.".into(), Some(Repair::GiveNullValue)),
        Misfit::LineEnd => (breaks_record(&value), None),
        Misfit::Lacks(character) => (lacking(character), None),
        Misfit::WrongType => (
            format!(
                "{value} is no {}, as the output field needs. Set the type of the column that it writes.",
                field.field_type.name()
            ),
            None,
        ),
        Misfit::ReadsOtherwise => (
            format!("{value} would read back as another {} in the output field's format.", field.field_type.name()),
            Some(Repair::CheckFirstYear),
        ),
    }
}

fn breaks_record(quoted: &str) -> String {
    format!("{quoted} holds a line end, which would break the record.")
}

pub(crate) fn lacking(character: char) -> String {
    format!(
        "the output encoding has no {} (U+{:04X}). Choose another, such as utf-8.",
        quote(&character.to_string()),
        u32::from(character)
    )
}
