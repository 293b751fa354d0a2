//! The words for a fault: what is wrong, and how to mend it.

use fanfold_mapping::{Advice, Field, FieldType, Sign, Storage, limits};
use fanfold_values::{ValueFault, quote};

use crate::cut::is_stars;
use crate::fault::{Cause, Fault, hex};
use crate::misfit::{lacking, misfit_reason};
use crate::program::Program;

impl Fault {
    pub(crate) fn field_in<'a>(&self, program: &'a Program) -> Option<&'a Field> {
        self.field.map(|(kind, place)| &program.kinds[usize::from(kind)].fields[usize::from(place)].source)
    }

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
            Cause::CutShort if field.notation.storage.is_some() => {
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
            Cause::NoKind { like: None } => format!("the line is of no known kind. {}", Advice::AddKind),
            Cause::NoKind { like: Some(kind) } => format!(
                "the line is of no known kind, though it is much like \"{}\". {}",
                program.kinds[usize::from(*kind)].name,
                Advice::AddKind
            ),
            Cause::RepeatedLabel => format!("{value} comes again in one block. {}", Advice::PartBlocks),
            Cause::BlockTooLong => {
                format!("the block does not end within {} lines. {}", limits::BLOCK_LINES, Advice::PartBlocks)
            }
            Cause::FewWords => format!(
                "{value} has too few words, so it is not clear which is missing. Add a record type for such lines."
            ),
            Cause::CutsWord => format!(
                "a word runs from one column into the next at position {position}. Check where the columns start."
            ),
            Cause::NoRowBelow => "the line should go on in a row below it, but none follows.".into(),
            Cause::NoFooting { kind } => format!(
                "its footing, \"{}\", never comes. {}",
                program.kinds[usize::from(*kind)].name,
                Advice::AllowNoTotal
            ),
            Cause::OtherGroup => "the total names another group than the rows above it do.".into(),
            Cause::Value(_) if field.field_type.is_number() && is_stars(self.quoted_text(line)) => {
                format!("{value} stands for a number that was too large for its column. {}", Advice::AllowStars)
            }
            Cause::Value(fault) => format!("{value} {}", value_reason(*fault, field)),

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
        (ValueFault::NoYear, _) => "has no year, and no heading above it gives one.".into(),
        (ValueFault::UnclearYear, _) => format!("could be in either of two years. {}", Advice::GiveBothEnds),
        (ValueFault::Impossible, _) => format!("is not a real {noun}. {}", Advice::CheckFormatOrNulls),
        (_, FieldType::Boolean) if field.notation.format.is_some() => {
            format!("is neither of {}.", field.notation.format.as_deref().unwrap_or(""))
        }
        (_, FieldType::Boolean) => "is none of Y/N, T/F, 1/0, yes/no and true/false.".into(),
        (_, temporal) if temporal.is_temporal() => match &field.notation.format {
            Some(format) => format!("is not a {noun} in the format {format}."),
            None => format!("is not a {noun} as ISO 8601 writes it, year first. {}", Advice::SetFormat),
        },
        (_, FieldType::Integer) => "is not an integer. Check the field's boundaries and type.".into(),
        _ => format!("is not a {noun} number. Check the field's boundaries and notation."),
    }
}

fn stored_reason(field: &Field) -> String {
    let article = if field.notation.sign == Some(Sign::None) { "an unsigned" } else { "a" };
    let storage = if field.notation.storage == Some(Storage::Zoned) { "zoned" } else { "packed" };
    let noun = if field.field_type.is_temporal() { field.field_type.name() } else { "number" };
    let storage = if field.notation.storage == Some(Storage::Binary) { "binary" } else { storage };
    format!("{article} {storage} {noun}. Check the field's boundaries and storage.")
}
