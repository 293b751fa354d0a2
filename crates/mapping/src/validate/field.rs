//! The rules for one field: its place, and the keys that its type and storage allow.

use super::verdict::{Verdict, at, require, within};
use crate::diagnostic::{Diagnostic, Repair};
use crate::field::{Align, ByteOrder, Field, LeadingZeros, Notation, Origin, Overflow, Place, Sign, Stars, Storage};
use crate::field_type::FieldType;
use crate::input::Input;
use crate::limits;
use crate::picture::picture_runs;
use crate::record::Record;

const MOST_FORMATS: usize = 20;

pub fn for_reading(field: &Field, record: &Record, input: &Input) -> Verdict {
    require(!field.name.trim().is_empty(), "every field needs a name")?;
    require(field.writing.value.is_none(), "value is for header and trailer records; for rows, add a compute step")?;
    if field.origin() == Some(Origin::File) {
        let is_plain = field.line == 1 && field.lines == 1 && field.fill.is_none() && field.notation.storage.is_none();
        require(
            is_plain && !field.notation.takes_year(),
            "a field from the file's name takes no line, fill, storage or year",
        )?;
        return keys(field);
    } else if field.origin().is_some() {
        let bare = Field {
            name: field.name.clone(),
            place: field.place.clone(),
            field_type: field.field_type,
            skip: field.skip,
            ..Field::default()
        };
        return require(
            *field == bare && [FieldType::Text, field.column_type()].contains(&field.field_type),
            "a field with from takes no position, type or notation",
        );
    }
    if input.delimiter.is_some() {
        require(
            field.length().is_none(),
            "a delimited file has no positions; take length away, or the input's delimiter",
        )?;
        require(!field.is_binary(), "a delimited file cannot hold packed or binary fields")?;
        within("start", field.start(), limits::POSITION)?;
    } else if !field.place.floats() {
        place(field)?;
        require(!field.is_binary() || input.has_records(), "packed and binary fields need records with no line ends.")
            .map_err(|what| what.with_repair(Repair::FrameRecords))?;
    }
    at("the record's lines", within("line", Some(field.line), record.lines))?;
    let has_label = matches!(field.place, Place::Label { .. });
    let lines = if record.block && has_label { limits::BLOCK_LINES } else { record.lines + 1 - field.line };
    at("the record's lines", within("lines", Some(field.lines), lines))?;
    keys(field)
}

pub fn place(field: &Field) -> Verdict {
    require(matches!(field.place, Place::Span { .. }), "it needs a start and a length")?;
    within("start", field.start(), limits::POSITION)?;
    within("length", field.length(), limits::POSITION)?;
    within("its last position", field.range().map(|range| range.end), limits::POSITION)
}

impl Field {
    /// For an output field, once it has its type, which may be its column's.
    pub fn validate_for_writing(&self) -> Result<(), Diagnostic> {
        let pads_with_zeros = self.notation.pad == Some('0') && self.side() == Align::Right;
        let is_part_of_value =
            |pad: char| pad.is_ascii_digit() || (self.field_type.is_number() && "+-.,()".contains(pad));
        let changes_value =
            self.field_type != FieldType::Text && !pads_with_zeros && self.notation.pad.is_some_and(is_part_of_value);
        keys(self)?;
        require(!changes_value, "its pad would read as a part of the value; only zeros on the left do not")
    }
}

pub fn keys(field: &Field) -> Verdict {
    let field_type = field.field_type;
    let numbers = (field_type.is_number(), "integer, decimal or float");
    let exact = (field_type.is_exact(), "integer or decimal");
    let decimal = (field_type == FieldType::Decimal, "decimal");
    let keys = [
        (
            "storage",
            field.notation.storage.is_some(),
            match field.notation.storage.unwrap_or(Storage::Zoned) {
                float if float.is_float() => (float.holds(field_type), "float"),
                digits => (digits.holds(field_type), "integer, decimal, date, time or datetime"),
            },
        ),
        ("sign", field.notation.sign.is_some() && field.notation.storage.is_none(), numbers),
        ("implied_decimals", field.notation.implied_decimals.is_some(), decimal),
        ("decimals", field.writing.decimals.is_some(), decimal),
        ("digits", field.writing.digits.is_some(), exact),
        ("picture", field.notation.picture.is_some(), exact),
        ("decimal_mark", field.notation.decimal_mark.is_some(), numbers),
        ("grouping", field.notation.grouping.is_some(), numbers),
        ("currency", field.notation.currency.is_some(), numbers),
        ("negative", field.notation.negative.is_some(), numbers),
        (
            "format",
            field.notation.format.is_some(),
            (field_type.is_temporal() || field_type == FieldType::Boolean, "date, time, datetime or boolean"),
        ),
        (
            "other_formats",
            !field.notation.other_formats.is_empty(),
            (field_type.is_temporal(), "date, time or datetime"),
        ),
        ("first_year", field.notation.first_year.is_some(), (field_type.is_temporal(), "date, time or datetime")),
        ("positive", field.notation.positive.is_some(), numbers),
        ("stars", field.notation.stars != Stars::Reject, numbers),
        (
            "leading_zeros",
            field.notation.leading_zeros != LeadingZeros::Drop,
            (field_type == FieldType::Integer, "integer"),
        ),
        (
            "year_from or year_until",
            field.notation.takes_year(),
            (matches!(field_type, FieldType::Date | FieldType::Datetime), "date or datetime"),
        ),
        ("pushes", field.pushes, (field_type == FieldType::Text, "text")),
        ("check", field.check.is_some(), exact),
        ("overflow", field.writing.overflow == Overflow::Truncate, (field_type == FieldType::Text, "text")),
    ];
    for (key, given, (applies, types)) in keys {
        require(!given || applies, format_args!("{key} needs the type {types}, not {}", field_type.name()))?;
    }
    for (key, digits) in [
        ("implied_decimals", field.notation.implied_decimals.map(i8::unsigned_abs)),
        ("decimals", field.writing.decimals),
    ] {
        require(
            digits.is_none_or(|digits| usize::from(digits) <= limits::DIGITS),
            format_args!("{key} may be at most {}", limits::DIGITS),
        )?;
    }
    require(
        field.writing.decimals.is_none() || field.notation.implied_decimals.is_none(),
        "decimals are printed after a point, so they cannot go with implied_decimals",
    )?;
    require(
        field.notation.first_year.is_none_or(|year| (0..=9900).contains(&year)),
        "first_year must be from 0 to 9900",
    )?;
    require(
        field.notation.other_formats.len() <= MOST_FORMATS,
        format_args!("other_formats may list at most {MOST_FORMATS}"),
    )?;
    require(field.notation.pad.is_none_or(is_pad), PAD)?;
    require(
        field
            .notation
            .picture
            .as_deref()
            .is_none_or(|picture| is_edited(picture, field) && field.notation.storage.is_none()),
        "picture must be an edited one in capitals, such as -ZZ,ZZ9.99 or Z(5)9.99CR, with the marks in grouping and decimal_mark, and no storage",
    )?;
    storage(field)?;
    notation(field)
}

fn is_edited(picture: &str, field: &Field) -> bool {
    let mut after_groups =
        picture.chars().filter(|c| ".,".contains(*c)).skip_while(|c| Some(*c) == field.notation.grouping);
    let mark = field.notation.decimal_mark.unwrap_or('.');
    let has_right_marks = after_groups.next().is_none_or(|point| point == mark && after_groups.next().is_none());
    let Some(runs) = picture_runs(picture) else { return false };
    let has_known_symbols = runs.iter().all(|(symbol, _)| "9VPZ*+-$.,Bcd".contains(*symbol));
    let length: u64 = runs.iter().map(|(_, times)| u64::from(*times)).sum();
    has_right_marks && has_known_symbols && (1..=limits::POSITION.into()).contains(&length)
}

pub const PAD: &str = "pad cannot be a line end or a form feed";

pub fn is_pad(pad: char) -> bool {
    !matches!(pad, '\n' | '\r' | '\x0C' | '\u{85}')
}

fn storage(field: &Field) -> Verdict {
    require(
        field.notation.byte_order == ByteOrder::Big || field.notation.storage.is_some_and(Storage::has_byte_order),
        "byte_order needs the storage binary or float",
    )?;
    let Some(storage) = field.notation.storage else { return Ok(()) };
    let is_printed = field.notation.decimal_mark.or(field.notation.grouping).is_some()
        || field.notation.currency.is_some()
        || field.notation.negative.is_some()
        || field.notation.positive.is_some()
        || field.writing.decimals.is_some();
    require(
        !is_printed,
        "a field with storage holds digits alone, so it takes no decimal_mark, decimals, grouping, currency or negative",
    )?;
    require(field.extract.is_none() && field.lines == 1, "a field with storage takes no extract or lines")?;
    require(
        storage == Storage::Zoned || field.notation.sign != Some(Sign::Leading),
        "only a zoned field can have a leading sign",
    )?;
    require(
        storage == Storage::Zoned || field.notation.encoding.is_none(),
        "only text and zoned digits have an encoding",
    )?;
    let most = match storage {
        Storage::HexFloat | Storage::Float => {
            return require(matches!(field.length(), Some(4 | 8)), "a stored float has a length of 4 or 8");
        }
        Storage::Bcd => limits::DIGITS as u32 / 2,
        Storage::Zoned => limits::POSITION,
        Storage::Packed => limits::DIGITS as u32 / 2 + 1,
        Storage::Binary => size_of::<i128>() as u32,
    };
    within("the length in this storage", field.length(), most)
}

fn notation(field: &Field) -> Verdict {
    // An integer has no decimal mark for its grouping to be mistaken for.
    let mark = field.notation.decimal_mark.or((field.field_type != FieldType::Integer).then_some('.'));
    require(
        field.notation.grouping.is_none() || field.notation.grouping != mark,
        "grouping and decimal_mark must differ",
    )?;
    let is_numeric = |c: char| c.is_ascii_digit() || "+-".contains(c);
    for (key, mark) in [("decimal_mark", field.notation.decimal_mark), ("grouping", field.notation.grouping)] {
        require(!mark.is_some_and(is_numeric), format_args!("{key} cannot be a digit or a sign"))?;
    }
    let Notation { currency, negative, positive, .. } = &field.notation;
    let overlap = |(one, other): (&String, &String)| {
        let (one, other) = (one.trim().to_lowercase(), other.trim().to_lowercase());
        one.starts_with(&other) || other.starts_with(&one)
    };
    require(!negative.as_ref().zip(positive.as_ref()).is_some_and(overlap), "negative and positive must differ")?;
    for (key, text) in [("currency", currency), ("negative", negative), ("positive", positive)] {
        let usable = |text: &str| {
            !text.trim().is_empty()
                && !text.contains(|c: char| c.is_ascii_digit())
                && ![".", ",", "+"].contains(&text.trim())
        };
        require(
            text.as_deref().is_none_or(usable),
            format_args!("{key} must be a symbol or a word, with no digit in it"),
        )?;
    }
    require(
        field.notation.currency.as_deref().is_none_or(|sign| !sign.contains(['-', '(', ')'])),
        "currency cannot hold a sign",
    )
}
