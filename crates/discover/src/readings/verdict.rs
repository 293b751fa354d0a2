//! Which reading of a field's values is safe to assume.

use fanfold_mapping::{Field, FieldType, LeadingZeros, Notation, Storage};
use fanfold_protocol::{Code, Diagnostic};
use fanfold_values::Codec;

use super::Evidence;
use crate::guess::doubts::of_field;
use crate::guess::words;

const MIXED_GROUPING: &str = "has thousands that are parted now by a blank, now by another mark";
const EITHER_MARK: &str = "has numbers whose point or comma could mark decimals or thousands";

pub(crate) struct Verdict {
    pub reading: Field,
    /// Why it is text, if the values seem to be more.
    reason: Option<String>,
}

impl Verdict {
    fn text(reason: Option<&str>) -> Self {
        Self { reading: Field::default(), reason: reason.map(String::from) }
    }

    pub fn doubt(&self, field: &str) -> Option<Diagnostic> {
        if self.reading.notation.positive.is_some() && self.reading.notation.negative.is_some() {
            return Some(of_field(field, "has amounts marked DR and CR. Those marked CR are read as negative."));
        }
        if self.reading.notation.storage.is_some() {
            let what = "has a sign punched over its last digit. Nothing shows whether it has implied decimals, so it is read as whole.";
            return Some(of_field(field, what));
        }
        let doubt = of_field(field, &format!("{}, so it stays text until you pick.", self.reason.as_ref()?));
        Some(doubt.with_code(if self.reason.as_deref() == Some(MIXED_GROUPING) {
            Code::Unsure
        } else {
            Code::UnsureType
        }))
    }
}

impl<'a> Evidence<'a> {
    /// The reading that is safe to assume.
    pub fn safest(&self) -> Field {
        self.verdict(None).reading
    }

    /// The decimal mark of a file's fields, if all that show one agree.
    pub(crate) fn file_mark(fields: &[Self]) -> Option<char> {
        let mut marks = fields.iter().filter_map(Self::decimal_mark);
        marks.next().filter(|first| marks.all(|mark| mark == *first))
    }

    /// Whether some values are like `1,234` and others like `56`, as decimals with a comma would not be.
    pub(crate) fn has_thousands_commas(&self) -> bool {
        let is_grouped =
            |reading: &Field| reading.field_type == FieldType::Integer && reading.notation.grouping == Some(',');
        self.tried().any(|value| !value.contains(',')) && self.numbers().iter().any(is_grouped)
    }

    /// Whether the values are like `18,870` and `98 452`, which could both be thousands.
    fn may_mix_groupings(&self, reading: &Field) -> bool {
        let mark = reading.notation.decimal_mark.unwrap_or('.');
        let could_be_thousands =
            |value: &&str| value.split_once(mark).is_none_or(|(whole, rest)| rest.len() == 3 && !whole.contains(' '));
        reading.notation.grouping == Some(' ') && self.values.iter().all(could_be_thousands)
    }

    /// The decimal mark, if the values can be read only with that one.
    fn decimal_mark(&self) -> Option<char> {
        match self.numbers().as_slice() {
            [only] if only.field_type == FieldType::Decimal && !self.may_mix_groupings(only) => {
                Some(only.notation.decimal_mark.unwrap_or('.'))
            }
            _ => None,
        }
    }

    /// For a file in which nothing speaks for a decimal point or a decimal comma.
    pub(crate) fn verdict_under_either_mark(&self) -> Verdict {
        let verdict = self.verdict(None);
        // Only what was read as a number can depend on the mark.
        let differ = || self.verdict(Some(',')).reading != self.verdict(Some('.')).reading;
        if verdict.reading.field_type.is_number() && differ() { Verdict::text(Some(EITHER_MARK)) } else { verdict }
    }

    /// As [`verdict`](Self::verdict), for a column whose name may tell a quantity from a code.
    pub(crate) fn verdict_for(&self, name: &str, file_mark: Option<char>) -> Verdict {
        let verdict = self.verdict(file_mark);
        let is_padded_quantity = verdict.reading.field_type == FieldType::Text
            && verdict.reason.is_none()
            && words::names_quantity(name)
            && self.values.iter().all(|value| value.len() < 12);
        match is_padded_quantity.then(|| self.numbers()).as_deref() {
            Some([only]) => Verdict { reading: only.clone(), reason: None },
            _ => verdict,
        }
    }

    /// `file_mark` is the decimal mark that other fields of the file use.
    pub(crate) fn verdict(&self, file_mark: Option<char>) -> Verdict {
        let text = Verdict::text;
        let is = |reading: &Field| Verdict { reading: reading.clone(), reason: None };
        let format = |reading: &Field| reading.notation.format.clone().unwrap_or_default();

        // Patterns that plain codes and durations fit too are only ever offered.
        let is_telling = |reading: &Field| match format(reading).as_str() {
            "%Y%m%d" | "%Y%m%d%H%M%S" => self.values.len() > 1,
            "%H:%M" => false,
            other => other.contains(|c: char| c != '%' && !c.is_ascii_alphabetic()) || other.contains("%b"),
        };
        let moments = self.moments();
        match moments.as_slice() {
            _ if !moments.iter().any(is_telling) => {}
            [only] if !format(only).contains("%y") => return is(only),
            [_] => return text(Some("has dates with no century")),
            _ => return text(Some("has dates whose day and month could swap")),
        }

        if let Some(value) = self.shortened_code() {
            return text(Some(&format!("has “{value}”, a long number whose last digits a spreadsheet has dropped")));
        }
        if self.are_overpunched() {
            return is(&Field::reading(
                FieldType::Integer,
                Notation { storage: Some(Storage::Zoned), ..Notation::default() },
            ));
        }
        let numbers = self.numbers();
        if self.are_codes() {
            return text(None);
        }
        if numbers.is_empty() {
            return text(self.odd_one_out().as_deref());
        }
        // `1,234` and `1.234` are a thousand or a unit by the file's custom, or else by what stands beside them.
        let mark_of = |reading: &&Field| {
            reading.notation.decimal_mark.unwrap_or(if reading.notation.grouping == Some('.') { ',' } else { '.' })
        };
        let all_hold = |mark: char| self.values.iter().all(|value| value.contains(mark));
        let some_hold = |mark: char| self.values.iter().any(|value| value.contains(mark));
        let custom = file_mark.or((all_hold('.') || (some_hold(',') && !all_hold(','))).then_some('.'));
        match (numbers.as_slice(), numbers.iter().find(|reading| Some(mark_of(reading)) == custom)) {
            ([only], _) | (_, Some(only))
                if only.notation.grouping != Some(' ')
                    || (only.field_type == FieldType::Decimal && !self.may_mix_groupings(only)) =>
            {
                // Plain digits may turn out to be codes, in lines or files that have not been seen.
                let could_be_codes = only.field_type == FieldType::Integer
                    && self.values.iter().all(|value| value.bytes().all(|byte| byte.is_ascii_digit()));
                let leading_zeros = if could_be_codes { LeadingZeros::Reject } else { LeadingZeros::Drop };
                is(&only.clone().with_notation(|notation| Notation { leading_zeros, ..notation }))
            }
            ([only], _) if only.field_type == FieldType::Decimal => text(Some(MIXED_GROUPING)),
            ([_], _) => text(None),
            _ => text(Some(EITHER_MARK)),
        }
    }

    /// Words for a value that alone keeps the others from being numbers or dates.
    fn odd_one_out(&self) -> Option<String> {
        let forgiving = self.clone().forgiving();
        let reading = [forgiving.moments(), forgiving.numbers()].concat().into_iter().next()?;
        let codec = Codec::new(&reading).ok()?;
        let odd: String = self.tried().find(|value| codec.parse(value).is_err())?.chars().take(30).collect();
        Some(format!(
            "has “{odd}” among its {}s",
            if reading.field_type.is_number() { "number" } else { reading.field_type.name() }
        ))
    }

    /// A value such as `1.23457E+11`, where no other is a fraction: measurements are not all huge and whole.
    fn shortened_code(&self) -> Option<&'a str> {
        let is_shortened = |value: &&str| {
            value.split_once("E+").is_some_and(|(digits, exponent)| {
                matches!(digits.as_bytes(), [b'1'..=b'9'] | [b'1'..=b'9', b'.' | b',', .., b'0'..=b'9'])
                    && exponent.len() == 2
                    && exponent.parse().is_ok_and(|exponent: u8| exponent >= 7)
            })
        };
        let is_fraction = |value: &str| value.contains(['.', ',']) || value.contains("E-");
        self.tried()
            .find(is_shortened)
            .filter(|_| self.tried().all(|value| is_shortened(&value) || !is_fraction(value)))
    }

    /// Digits of one width with a sign over the last. A code may end in a letter too, but not in a brace.
    fn are_overpunched(&self) -> bool {
        let is_zoned = |value: &&str| match value.as_bytes() {
            [digits @ .., b'{' | b'}' | b'A'..=b'R' | b'0'..=b'9'] => {
                digits.len() > 1 && digits.iter().all(u8::is_ascii_digit) && value.len() == self.values[0].len()
            }
            _ => false,
        };
        self.values.iter().all(is_zoned) && self.values.iter().any(|value| value.ends_with(['{', '}']))
    }

    /// Digits that name something, which arithmetic would spoil.
    fn are_codes(&self) -> bool {
        let all = |test: &dyn Fn(&str) -> bool| self.values.iter().all(|value| test(value));
        let any = |test: &dyn Fn(&str) -> bool| self.values.iter().any(|value| test(value));
        let is_digits = |value: &str| value.bytes().all(|byte| byte.is_ascii_digit());
        let width = self.values.first().map_or(0, |value| value.len());
        let is_signed = any(&|value| value.starts_with(['-', '+']) || value.ends_with(['-', '+']));
        let has_leading_zero =
            any(&|value| matches!(value.as_bytes(), [b'0', b'0'..=b'9', ..]) && is_digits(&value.replacen('.', "", 1)));
        // A column that is always full may have its leading zeros in lines that were not seen.
        let always_full =
            all(&|value| value.len() == width && is_digits(value)) && (width >= 5 || (width > 1 && !self.whole));
        // Amounts that show their plus have a minus, a fraction or zeros among them.
        let has_phone_numbers = any(&|value| value.len() > 7 && value.strip_prefix('+').is_some_and(is_digits))
            && !any(&|value| value.starts_with("+0") || value.starts_with('-') || value.contains(['.', ',']));
        let is_zero_filled_amount = all(&|value| value.contains('.') && value.len() == width)
            && self.values.iter().filter(|value| value.starts_with("00")).count() * 2 > self.values.len();
        // `110+` among plain numbers means “or more”.
        let has_open_ends = any(&|value| value.ends_with('+'))
            && !any(&|value| value.ends_with('-'))
            && !all(&|value| value.ends_with('+') || !value.contains(['1', '2', '3', '4', '5', '6', '7', '8', '9']));
        (has_leading_zero && !is_signed && !is_zero_filled_amount)
            || has_open_ends
            || all(&|value| value.ends_with(".-"))
            || always_full
            || any(&|value| value.len() > 15 && is_digits(value))
            || has_phone_numbers
            || all(&|value| value.starts_with('(') && !value.contains(['.', ',']))
    }
}
