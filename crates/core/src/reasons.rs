//! A fault as a diagnostic: its code, its words, and the way to mend it.

use fanfold_mapping::{Code, Diagnostic, Field, FieldType, Repair, Sign, Storage, Unread, hex, limits};
use fanfold_values::{ValueFault, quote};

use crate::cut::is_stars;
use crate::encoding::Encoding;
use crate::fault::{Cause, Fault};
use crate::header::separated_by;
use crate::misfit::{lacking, misfit_reason};
use crate::program::Program;

const LONGEST_CHECK: usize = 80;

impl Fault {
    pub(crate) fn field_in<'a>(&self, program: &'a Program) -> Option<&'a Field> {
        self.field
            .map(|(record_type, place)| &program.types[usize::from(record_type)].fields[usize::from(place)].source)
    }

    /// What is wrong with `line`, and how to mend it.
    pub fn diagnostic(&self, line: &str, program: &Program) -> Diagnostic {
        let (message, repair) = self.words(line, program);
        let field = self.field_in(program);
        let is_stars = field.is_some_and(|field| field.field_type.is_number()) && is_stars(self.quoted_text(line));
        let mut diagnostic = Diagnostic::reject(code_of(&self.cause, is_stars), message);
        diagnostic.repairs.extend(repair);
        diagnostic.place.positions = Some(self.positions.clone()).filter(|positions| !positions.is_empty());
        let mut values = vec![("text", self.shown_value(line))];
        values.extend(self.follows().map(|line| ("rejected_line", line.to_string())));
        if let Cause::TotalDiffers { printed, read, lines: (first, last) } = &self.cause {
            values.extend([
                ("printed", printed.to_string()),
                ("first_line", first.to_string()),
                ("last_line", last.to_string()),
            ]);
            values.extend(read.map(|read| ("read", read.to_string())));
        }
        let known = values.into_iter().filter(|(_, value)| !value.is_empty());
        diagnostic.values.extend(known.map(|(name, value)| (name.into(), value)));
        diagnostic
    }

    fn words(&self, line: &str, program: &Program) -> (String, Option<Repair>) {
        let value = quote(self.quoted_text(line));
        let position = self.positions.start + 1;
        let blank = Field::default();
        let field = self.field_in(program).unwrap_or(&blank);
        let record_type = self.field.map_or("", |(record_type, _)| &program.types[usize::from(record_type)].name);
        let check = field.check.as_deref().unwrap_or("");
        match &self.cause {
            Cause::Undecodable { byte, .. } if let Some(unread) = program.unread(*byte) => match unread {
                Unread::Glyph => (format!("the PDF does not say which character the sign at position {position} is."), None),
                Unread::Crowded => ("a text is too long for its column, and pushes a figure out of place. Guess anew from this file.".into(), None),
                Unread::Scan => ("the page is a scan or a picture, and has no text to read.".into(), Some(Repair::ChoosePages)),
                Unread::ErrorCell => ("a cell holds an error, such as #N/A. Mend it in the workbook.".into(), None),
                Unread::Formula => ("a formula has never been worked out. Open the workbook in Excel, and save it.".into(), None),
            },
            Cause::Undecodable { byte, encoding } => {
                (format!("byte 0x{byte:02X} at position {position} is not {encoding}."), Some(Repair::SetEncoding))
            }
            Cause::Tab => (format!("there is a tab at position {position}."), Some(Repair::SetTabSize)),
            Cause::SplitCharacter => {
                (format!("a boundary near position {position} falls inside a character."), Some(Repair::MoveBoundary))
            }
            Cause::ShortRecord { has } => (
                format!("the last record has only {has} of {} positions.", program.input.record_length.unwrap_or(0)),
                Some(Repair::CheckRecordLength),
            ),
            Cause::LineEndInRecord => (
                format!("there is a line end at position {position}, inside the record."),
                Some(Repair::UseLineEndsOrStorage),
            ),
            Cause::Overstruck => (
                format!("a different digit is printed over the one at position {position}."),
                Some(Repair::CheckCarriageControl),
            ),
            Cause::LooseQuote => (
                format!(
                    "the quote at position {position} does not close at the end of its value. Close it, and double any quote inside."
                ),
                None,
            ),
            Cause::UnmappedCell(number, name) => {
                let column = name.as_deref().map_or_else(|| (number + 1).to_string(), quote);
                (format!("{value} is in column {column}, which the mapping does not have."), Some(Repair::CoverColumn))
            }
            Cause::TooManyCells { has, header } => (
                format!(
                    "the line has {has} values, but the header has {header}. A value that holds the delimiter needs quotes around it."
                ),
                None,
            ),
            Cause::Stored(bytes) if bytes.is_empty() => (format!("{value} is not {}", stored_reason(field)), None),
            Cause::Stored(bytes) => (format!("the bytes {} are not {}", hex(bytes), stored_reason(field)), None),
            Cause::BlanksAsNumber => (
                format!(
                    "the bytes are blanks, which are hardly meant as a binary number. If they mean no value, add {} to null_values.",
                    blanks_as_number(field, program.input.encoding_label())
                ),
                None,
            ),
            Cause::Unfit { place, value, why } => {
                misfit_reason(*why, value, place.and_then(|place| program.output_field(place)))
            }
            Cause::Unmapped => {
                (format!("{value} at position {position} is outside every column."), Some(Repair::CoverText))
            }
            Cause::CutShort if field.notation.storage.is_some() => (
                "the record ends inside this column, so digits or the sign are missing. Check the column's length."
                    .into(),
                None,
            ),
            Cause::CutShort => (
                format!(
                    "the line ends inside {value}, so its implied decimals cannot be placed. Check the column's length."
                ),
                None,
            ),
            Cause::Count { most } => (
                format!("the number of occurrences must be from 0 to {most}. Check the field, and occurs.times."),
                None,
            ),
            Cause::MissingOccurrence { record_type, number, used } => (
                format!(
                    "the line should have {used} of \"{}\", but ends before number {number} does. Check occurs.length and occurs.stored.",
                    program.types[usize::from(*record_type)].name
                ),
                None,
            ),
            Cause::ExtractMissed => (
                format!("{value} does not fit the extract pattern {}.", quote(field.extract.as_deref().unwrap_or(""))),
                None,
            ),
            Cause::FileName => ("the file's name has no such value. Check the name, and the field's extract and format.".into(), None),
            Cause::Required => ("the column must have a value, but has none.".into(), None),
            Cause::Unwritable(character) => (lacking(*character), None),
            Cause::NoRecordType { like: None } => ("the line fits no line type.".into(), Some(Repair::AddRecordType)),
            Cause::NoRecordType { like: Some(record_type) } => (
                format!(
                    "the line fits no line type, though it is much like \"{}\".",
                    program.types[usize::from(*record_type)].name
                ),
                Some(Repair::AddRecordType),
            ),
            Cause::RepeatedLabel => (format!("{value} comes again in one block."), Some(Repair::RepeatLabel)),
            Cause::BlockTooLong => {
                (format!("the block does not end within {} lines.", limits::BLOCK_LINES), Some(Repair::PartBlocks))
            }
            Cause::FewWords => (
                format!(
                    "{value} has too few words, so it is not clear which is missing. Add a record type for such lines."
                ),
                None,
            ),
            Cause::ForeignLine => {
                ("the labels below may belong to this line, and not to the block above.".into(), Some(Repair::AddRecordType))
            }
            Cause::UnclearPush => ("a number may be the end of this text, or the next value.".into(), None),
            Cause::OtherHeadings => (
                "these are nearly the column headings, so it is unclear where the columns below stand.".into(),
                Some(Repair::CheckHeadings),
            ),
            Cause::RowInHeading => {
                ("the line reads as a row, but stands where the mapping has a heading.".into(), Some(Repair::SkipLines))
            }
            Cause::NextRecord { has } => (
                format!("the record has only {has} of its lines before one that reads as the start of another. Check that no line is missing."),
                None,
            ),
            Cause::TotalLine => ("the line looks like a total, not a row.".into(), Some(Repair::IgnoreTotal)),
            Cause::RepeatedHeading => ("the line repeats the heading, and is no row.".into(), Some(Repair::AddRecordType)),
            Cause::LacksValues => {
                ("the line lacks values that every row should have.".into(), Some(Repair::AllowEmpty))
            }
            Cause::CutOff => (
                "the file seems to be cut off: its last line has no line end, and stops short of the other rows. Get a fresh copy; if it is whole, end that line."
                    .into(),
                None,
            ),
            Cause::OtherDelimiter(found) => (separated_by(*found, &program.input), Some(Repair::SetDelimiter)),
            Cause::CutsWord => (
                format!(
                    "a word runs from one column into the next at position {position}. Check where the columns start."
                ),
                None,
            ),
            Cause::NoRowBelow => ("the line should go on in a row below it, but none follows.".into(), None),
            Cause::NoFooting { record_type } => (
                format!("its footing, \"{}\", never comes.", program.types[usize::from(*record_type)].name),
                Some(Repair::AllowNoTotal),
            ),
            Cause::OtherGroup => ("the total names another group than the rows above it do.".into(), None),
            Cause::Value(_) if field.field_type.is_number() && is_stars(self.quoted_text(line)) => {
                (format!("{value} stands for a number that was too large for its column."), Some(Repair::AllowStars))
            }
            Cause::Value(fault) => {
                let (what, repair) = value_reason(*fault, field);
                (format!("{value} {what}"), repair)
            }
            Cause::Orphan { record_type, after } => {
                let child = &program.types[usize::from(*record_type)];
                let parent = child.parent.map_or("", |parent| &program.types[parent].name);
                let since = after.map_or(String::new(), |line| format!(" since line {line}, which is rejected"));
                (format!("this looks like \"{}\", but no \"{parent}\" is open{since}.", child.name), None)
            }
            Cause::MissingLines { has } => {
                (format!("the record breaks off after {has} of its lines."), Some(Repair::CheckLines))
            }
            Cause::KeyDiffers { first } => {
                (format!("the line repeats the key of line {first}, but this value differs."), Some(Repair::SkipOrKey))
            }
            Cause::RepeatedValue => {
                ("the record has a value for this field already; only text can be repeated.".into(), None)
            }
            Cause::JoinedTooLong => (
                format!("the joined text is longer than {} bytes. Check the part's match.", limits::JOINED_BYTES),
                None,
            ),
            Cause::RowTooLong => (
                format!(
                    "the record's values hold more than {} bytes together. Read each text once.",
                    limits::ROW_BYTES
                ),
                None,
            ),
            Cause::TotalDiffers { printed, read: Some(read), lines: (first, last) } => {
                // A balance's formula is long, and says little to a person.
                let check = if check.len() > LONGEST_CHECK { "its check" } else { check };
                (format!("the printed total is {printed}, but {check} over lines {first} to {last} is {read}."), None)
            }
            Cause::TotalDiffers { printed, read: None, .. } => (
                format!(
                    "the printed total is {printed}, but {check} cannot be worked out: it has more than {} digits, divides by zero, or casts a value that does not fit.",
                    limits::DIGITS
                ),
                None,
            ),
            Cause::NoTotal { after: Some(line) } => {
                (format!("its total, \"{record_type}\", does not come before line {line}, which is rejected."), None)
            }
            Cause::NoTotal { after: None } => {
                (format!("its total, \"{record_type}\", never comes."), Some(Repair::AllowNoTotal))
            }
            Cause::Because { line } => (format!("it depends on line {line}, which is rejected."), None),
        }
    }
}

fn code_of(cause: &Cause, is_stars: bool) -> Code {
    match cause {
        Cause::Value(_) if is_stars => Code::Stars,
        Cause::Value(ValueFault::LeadingZero) => Code::LeadingZero,
        Cause::Undecodable { .. } => Code::Undecodable,
        Cause::Tab => Code::Tab,
        Cause::SplitCharacter => Code::SplitCharacter,
        Cause::ShortRecord { .. } => Code::ShortRecord,
        Cause::LineEndInRecord => Code::LineEndInRecord,
        Cause::Overstruck => Code::Overstruck,
        Cause::LooseQuote => Code::LooseQuote,
        Cause::Unmapped | Cause::UnmappedCell(..) => Code::UnmappedText,
        Cause::TooManyCells { .. } => Code::TooManyValues,
        Cause::Value(_) | Cause::Stored(_) | Cause::BlanksAsNumber | Cause::ExtractMissed | Cause::FileName => {
            Code::BadValue
        }
        Cause::CutShort | Cause::CutOff => Code::CutShort,
        Cause::RowInHeading => Code::RowInHeading,
        Cause::TotalLine | Cause::RepeatedHeading | Cause::LacksValues => Code::NoRow,
        Cause::OtherDelimiter(_) => Code::OtherDelimiter,
        Cause::Count { .. } => Code::BadCount,
        Cause::MissingOccurrence { .. } => Code::MissingOccurrence,
        Cause::Required => Code::Required,
        Cause::Unfit { .. } | Cause::Unwritable(_) => Code::DoesNotFit,
        Cause::NoRecordType { .. } => Code::NoRecordType,
        Cause::Orphan { .. } => Code::NoParent,
        Cause::MissingLines { .. } | Cause::NextRecord { .. } => Code::MissingLines,
        Cause::KeyDiffers { .. } => Code::KeyDiffers,
        Cause::RepeatedValue => Code::RepeatedValue,
        Cause::RepeatedLabel => Code::RepeatedLabel,
        Cause::FewWords => Code::FewWords,
        Cause::ForeignLine => Code::NoRecordType,
        Cause::CutsWord => Code::CutsWord,
        Cause::UnclearPush => Code::UnclearPush,
        Cause::OtherHeadings => Code::OtherHeadings,
        Cause::JoinedTooLong | Cause::RowTooLong | Cause::BlockTooLong => Code::TooLong,
        Cause::NoRowBelow => Code::NoRowBelow,
        Cause::NoFooting { .. } => Code::NoFooting,
        Cause::OtherGroup => Code::OtherGroup,
        Cause::TotalDiffers { .. } => Code::TotalDiffers,
        Cause::NoTotal { .. } => Code::NoTotal,
        Cause::Because { .. } => Code::DependsOnReject,
    }
}

fn value_reason(fault: ValueFault, field: &Field) -> (String, Option<Repair>) {
    let noun = field.field_type.name();
    match (fault, field.field_type) {
        (ValueFault::LeadingZero, _) => {
            ("starts with a zero, which an integer would lose.".into(), Some(Repair::KeepZeros))
        }
        (ValueFault::Grouping, _) => ("has its digits grouped wrongly.".into(), Some(Repair::CheckMarks)),
        (ValueFault::TooManyDigits, _) => (format!("has more than {} digits. Read it as text.", limits::DIGITS), None),
        (ValueFault::OutOfRange, _) => ("is too large or too small for a float. Read it as text.".into(), None),
        (ValueFault::NoYear, _) => ("has no year, and no heading above it gives one.".into(), None),
        (ValueFault::OutsidePeriod, _) => {
            ("is far outside the period in its heading, so its year is unknown.".into(), None)
        }
        (ValueFault::UnclearYear, _) => ("could be in either of two years.".into(), Some(Repair::GiveBothEnds)),
        (ValueFault::Impossible, _) => (format!("is not a real {noun}."), Some(Repair::CheckFormatOrNulls)),
        (_, FieldType::Boolean) if field.notation.format.is_some() => {
            (format!("is neither of {}.", field.notation.format.as_deref().unwrap_or("")), None)
        }
        (_, FieldType::Boolean) => ("is none of Y/N, T/F, 1/0, yes/no and true/false.".into(), None),
        (_, temporal) if temporal.is_temporal() => match &field.notation.format {
            Some(format) => (format!("is not a {noun} in the format {format}."), None),
            None => (format!("is not a {noun} as ISO 8601 writes it, year first."), Some(Repair::SetFormat)),
        },
        (_, FieldType::Integer) => ("is not an integer. Check the column's boundaries and type.".into(), None),
        _ => (format!("is not a {noun} number. Check the column's boundaries and notation."), None),
    }
}

fn stored_reason(field: &Field) -> String {
    let article = if field.notation.sign == Some(Sign::None) { "an unsigned" } else { "a" };
    let noun = if field.field_type.is_temporal() { field.field_type.name() } else { "number" };
    let storage = match field.notation.storage {
        Some(Storage::Packed | Storage::Bcd) => "packed",
        Some(Storage::Binary) => "binary",
        Some(Storage::HexFloat) => "hexadecimal floating-point",
        Some(Storage::Float) => "floating-point",
        Some(Storage::Zoned) | None => "zoned",
    };
    format!("{article} {storage} {noun}. Check the column's boundaries and storage.")
}

/// What a binary field reads as when it holds blanks.
pub fn blanks_as_number(field: &Field, encoding: &str) -> u128 {
    let blank = u128::from(Encoding::for_label(encoding).map_or(b' ', |encoding| encoding.blank_byte()));
    (0..field.length().unwrap_or(0)).fold(0, |number, _| number << 8 | blank)
}
