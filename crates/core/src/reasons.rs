//! The words for a fault: what is wrong, and how to mend it.

use fanfold_mapping::{Advice, Field, FieldType, Sign, Storage, limits};

use crate::fault::{Cause, Fault, Misfit, hex};
use crate::program::Program;
use crate::value::ValueFault;

const PAST_PREFIX: &str = "a record with a length prefix may hold at most 65535 bytes. Shorten it.";

impl Fault {
    /// What is wrong with `line`, and how to mend it.
    pub fn reason(&self, line: &str, program: &Program) -> String {
        let value = quote(self.quoted_text(line));
        let position = self.positions.start + 1;
        let blank = Field::default();
        let field = self.field_in(program).unwrap_or(&blank);
        let kind = self.field.map_or("", |(kind, _)| &program.kinds[usize::from(kind)].name);
        let check = field.check.as_deref().unwrap_or("");
        match &self.cause {
            Cause::Undecodable { byte, encoding } => {
                format!("byte 0x{byte:02X} at position {position} is not {encoding}. {}", Advice::SetEncoding)
            }
            Cause::Tab => format!("there is a tab at position {position}. {}", Advice::SetTabSize),
            Cause::SplitCharacter => {
                format!("a boundary near position {position} falls inside a character. {}", Advice::MoveBoundary)
            }
            Cause::ShortRecord { has } => format!(
                "the last record has only {has} of {} positions. {}",
                program.input.record_length.unwrap_or(0),
                Advice::CheckRecordLength
            ),
            Cause::LineEndInRecord => format!(
                "there is a line end at position {position}, inside the record. {}",
                Advice::UseLineEndsOrStorage
            ),
            Cause::Overstruck => {
                format!(
                    "a different digit is printed over the one at position {position}. {}",
                    Advice::CheckCarriageControl
                )
            }
            Cause::LooseQuote => format!(
                "the quote at position {position} does not close at the end of its value. Close it, and double any quote inside."
            ),
            Cause::UnmappedCell(number, name) => {
                let column = name.as_deref().map_or_else(|| (number + 1).to_string(), quote);
                format!("{value} is in column {column}, which no field takes. {}", Advice::CoverColumn)
            }
            Cause::TooManyCells { has, header } => format!(
                "the line has {has} values, but the header has {header}. A value that holds the delimiter needs quotes around it."
            ),
            Cause::Stored(bytes) if bytes.is_empty() => format!("{value} is not {}", stored_reason(field)),
            Cause::Stored(bytes) => format!("the bytes {} are not {}", hex(bytes), stored_reason(field)),
            Cause::Unfit { place, value, why } => {
                misfit_reason(*why, value, place.and_then(|place| program.output_field(place)))
            }
            Cause::Unmapped => format!("{value} at position {position} is outside every field. {}", Advice::CoverText),
            Cause::Value(fault) => format!("{value} {}", value_reason(*fault, field)),
            Cause::CutShort if field.storage.is_some() => {
                "the record ends inside this field, so digits or the sign are missing. Check the field's length.".into()
            }
            Cause::CutShort => format!(
                "the line ends inside {value}, so its implied decimals cannot be placed. Check the field's length."
            ),
            Cause::Count { most } => {
                format!("the number of occurrences must be from 0 to {most}. Check the field, and occurs.times.")
            }
            Cause::MissingOccurrence { kind, number, used } => format!(
                "the line should have {used} of \"{}\", but ends before number {number} does. Check occurs.length and occurs.stored.",
                program.kinds[usize::from(*kind)].name
            ),
            Cause::ExtractMissed => {
                format!("{value} does not fit the extract pattern {}.", quote(field.extract.as_deref().unwrap_or("")))
            }
            Cause::Required => "the field is required, but has no value.".into(),
            Cause::Unwritable(character) => lacking(*character),
            Cause::NoKind => format!("the line is of no known kind. {}", Advice::AddKind),
            Cause::Orphan { kind, after } => {
                let child = &program.kinds[usize::from(*kind)];
                let parent = child.parent.map_or("", |parent| &program.kinds[parent].name);
                let since = after.map_or(String::new(), |line| format!(" since line {line}, which is rejected"));
                format!("this looks like \"{}\", but no \"{parent}\" is open{since}.", child.name)
            }
            Cause::MissingLines { has } => {
                format!("the record breaks off after {has} of its lines. {}", Advice::CheckLines)
            }
            Cause::KeyDiffers { first } => {
                format!("the line repeats the key of line {first}, but this value differs. {}", Advice::SkipOrKey)
            }
            Cause::RepeatedValue => "the record has a value for this field already; only text can be repeated.".into(),
            Cause::JoinedTooLong => {
                format!("the joined text is longer than {} bytes. Check the part's match.", limits::JOINED_BYTES)
            }
            Cause::RowTooLong => {
                format!("the record's values hold more than {} bytes together. Read each text once.", limits::ROW_BYTES)
            }
            Cause::TotalDiffers { printed, read: Some(read), lines: (first, last) } => {
                format!("the printed total is {printed}, but {check} over lines {first} to {last} is {read}.")
            }
            Cause::TotalDiffers { printed, read: None, .. } => {
                format!(
                    "the printed total is {printed}, but {check} cannot be worked out: it has more than {} digits, divides by zero, or casts a value that does not fit.",
                    limits::DIGITS
                )
            }
            Cause::NoTotal { after: Some(line) } => {
                format!("its total, \"{kind}\", does not come before line {line}, which is rejected.")
            }
            Cause::NoTotal { after: None } => format!("its total, \"{kind}\", never comes. {}", Advice::AllowNoTotal),
            Cause::Because { line } => format!("it depends on line {line}, which is rejected."),
        }
    }
}

fn value_reason(fault: ValueFault, field: &Field) -> String {
    let noun = field.field_type.name();
    match (fault, field.field_type) {
        (ValueFault::Grouping, _) => format!("has its digits grouped wrongly. {}", Advice::CheckMarks),
        (ValueFault::TooManyDigits, _) => format!("has more than {} digits. Read it as text.", limits::DIGITS),
        (ValueFault::OutOfRange, _) => "is too large or too small for a float. Read it as text.".into(),
        (ValueFault::Impossible, _) => format!("is not a real {noun}. {}", Advice::CheckFormatOrNulls),
        (_, FieldType::Boolean) if field.format.is_some() => {
            format!("is neither of {}.", field.format.as_deref().unwrap_or(""))
        }
        (_, FieldType::Boolean) => "is none of Y/N, T/F, 1/0, yes/no and true/false.".into(),
        (_, temporal) if temporal.is_temporal() => match &field.format {
            Some(format) => format!("is not a {noun} in the format {format}."),
            None => format!("is not a {noun} as ISO 8601 writes it, year first. {}", Advice::SetFormat),
        },
        (_, FieldType::Integer) => "is not an integer. Check the field's boundaries and type.".into(),
        _ => format!("is not a {noun} number. Check the field's boundaries and notation."),
    }
}

fn lacking(character: char) -> String {
    format!(
        "the output encoding has no {} (U+{:04X}). Choose another, such as utf-8.",
        quote(&character.to_string()),
        u32::from(character)
    )
}

fn stored_reason(field: &Field) -> String {
    let article = if field.sign == Some(Sign::None) { "an unsigned" } else { "a" };
    let storage = if field.storage == Some(Storage::Zoned) { "zoned" } else { "packed" };
    let noun = if field.field_type.is_temporal() { field.field_type.name() } else { "number" };
    let storage = if field.storage == Some(Storage::Binary) { "binary" } else { storage };
    format!("{article} {storage} {noun}. Check the field's boundaries and storage.")
}

/// With no `field`, the text is a part of a record that is written as it was read.
pub(crate) fn misfit_reason(why: Misfit, value: &str, field: Option<&Field>) -> String {
    let value = quote(value);
    let Some(field) = field else {
        return match why {
            Misfit::Lacks(character) => lacking(character),
            Misfit::PastPrefix => PAST_PREFIX.into(),
            Misfit::TooLong { needs } => format!(
                "{value} would take {needs} positions in the output, and has fewer. Count characters there, or lengthen the record."
            ),
            _ => format!("{value} holds a line end, which would break the record."),
        };
    };
    let mend_length =
        if field.field_type == FieldType::Text { Advice::LengthenOrCut.to_string() } else { "Lengthen it.".into() };
    match why {
        Misfit::TooLong { needs } => format!(
            "{value} needs {needs} positions, but the output field has {}. {mend_length}",
            field.length.unwrap_or(0)
        ),
        Misfit::PastPrefix => PAST_PREFIX.into(),
        Misfit::Digits { most } => format!(
            "{value} is too large: the output field holds {most} digits, decimals included, and a number is never cut."
        ),
        Misfit::AmbiguousMark => format!(
            "{value} is text, and its point or comma could mark decimals or thousands. Give the column a number type and its decimal_mark."
        ),
        Misfit::Decimals => format!(
            "{value} has more decimals than the output field, and a number is never rounded. Give the field more."
        ),
        Misfit::Negative => format!("{value} is negative, but the output field has no sign."),
        Misfit::Null if field.required => "there is no value, but the output field is required.".into(),
        Misfit::Null => {
            format!("there is no value, and a binary field cannot be blank. {}", Advice::GiveNullValue)
        }
        Misfit::LineEnd => format!("{value} holds a line end, which would break the record."),
        Misfit::Lacks(character) => lacking(character),
        Misfit::WrongType => format!(
            "{value} is no {}, as the output field needs. Set the type of the column that it writes.",
            field.field_type.name()
        ),
        Misfit::ReadsOtherwise => format!(
            "{value} would read back as another {} in the output field's format. {}",
            field.field_type.name(),
            Advice::CheckFirstYear
        ),
    }
}

/// The start of a text, in quotes, with nothing in it that a terminal would obey.
pub(crate) fn quote(text: &str) -> String {
    const SHOWN: usize = 40;
    let shown: String = text
        .chars()
        .take(SHOWN)
        .map(|c| if c.is_control() { c.escape_debug().to_string() } else { c.into() })
        .collect();
    format!("“{shown}{}”", if text.chars().nth(SHOWN).is_some() { "…" } else { "" })
}
