//! Dates and times by a strftime pattern.
//!
//! General parsers are lenient where this one must not be: they read `2024111` by `%Y%m%d`, and
//! `1/2/24` by `%m/%d/%Y` as the year 24. Here a number is short only where nothing touches it.

use fanfold_mapping::{Field, FieldType};
use jiff::civil::Date;

use crate::fault::ValueFault;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// Has every day, so it can stand in until a date is given its year.
const LEAP_YEAR: i16 = 2000;
/// A year of two digits is one of the hundred from this on, unless the field says otherwise.
const USUAL_FIRST_YEAR: i16 = 1950;
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Unit {
    Year,
    YearOfCentury,
    Month,
    Day,
    DayOfYear,
    Hour,
    HourOfHalfDay,
    Minute,
    Second,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Part {
    Number {
        unit: Unit,
        digits: u8,
        may_be_short: bool,
    },
    MonthName,
    Weekday,
    Meridiem,
    /// Digits after the second; `%.f` takes its point with it and may be absent.
    Fraction {
        with_point: bool,
    },
    Blanks,
    Literal(u8),
    /// The `T` or the blank in a datetime that has no format.
    DateTimeGap,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    parts: Vec<Part>,
    writes_date: bool,
    writes_time: bool,
    two_digit_year: bool,
    lacks_year: bool,
    day_of_year: bool,
    half_day: bool,
    first_year: i16,
    full_width: Option<FullWidth>,
}

/// A date of year, month and day with every digit written, which needs no parsing.
#[derive(Clone, Debug)]
struct FullWidth {
    len: usize,
    /// Where the year, the month and the day start.
    starts: [usize; 3],
    literals: Vec<(usize, u8)>,
}

impl FullWidth {
    fn new(parts: &[Part]) -> Option<Self> {
        let mut layout = Self { len: 0, starts: [0; 3], literals: Vec::new() };
        for &part in parts {
            match part {
                Part::Number { unit, digits, .. } => {
                    layout.starts[[Unit::Year, Unit::Month, Unit::Day].iter().position(|&known| known == unit)?] =
                        layout.len;
                    layout.len += usize::from(digits);
                }
                Part::Literal(byte) => {
                    layout.literals.push((layout.len, byte));
                    layout.len += 1;
                }
                _ => return None,
            }
        }
        Some(layout)
    }

    /// The digits of year, month and day, the first lowest.
    #[inline(always)]
    fn read(&self, text: &[u8]) -> Option<u64> {
        if text.len() != self.len || self.literals.iter().any(|&(at, byte)| text[at] != byte) {
            return None;
        }
        let [year, month, day] = self.starts;
        let ([a, b, c, d], [e, f], [g, h]) =
            (*text[year..].first_chunk()?, *text[month..].first_chunk()?, *text[day..].first_chunk()?);
        let written = u64::from_le_bytes([a, b, c, d, e, f, g, h]);
        // All eight at once: a digit becomes 0 to 9, which alone stays below 16 when 6 is added.
        let digits = written ^ 0x3030_3030_3030_3030;
        if (digits | digits.wrapping_add(0x0606_0606_0606_0606)) & 0xF0F0_F0F0_F0F0_F0F0 != 0 {
            return None;
        }
        let [century, _, year, _, month, _, day, _] = (digits * 10 + (digits >> 8)).to_le_bytes();
        // Every month has the days that are most often met, so the calendar is seldom asked.
        let is_real = matches!((month, day), (1..=12, 1..=28))
            || Date::new(i16::from(century) * 100 + i16::from(year), month as i8, day as i8).is_ok();
        (is_real && century | year != 0).then_some(written)
    }
}

impl Pattern {
    pub fn new(field: &Field) -> Result<Self, String> {
        let mut parts = Vec::new();
        compile(format_of(field), &mut parts)?;
        if field.notation.format.is_none() {
            parts.iter_mut().filter(|part| **part == Part::Literal(b'T')).for_each(|part| *part = Part::DateTimeGap);
        }
        let is_digits = |part: &Part| {
            matches!(part, Part::Number { .. } | Part::Fraction { with_point: false } | Part::Literal(b'0'..=b'9'))
        };
        for place in 1..parts.len() {
            if parts[place - 1..=place].iter().all(is_digits) {
                for part in &mut parts[place - 1..=place] {
                    if let Part::Number { may_be_short, .. } = part {
                        *may_be_short = false;
                    }
                }
            }
        }

        let count = |wanted: Unit| {
            parts.iter().filter(|part| matches!(part, Part::Number { unit, .. } if *unit == wanted)).count()
        };
        let has = |unit| count(unit) > 0;
        let months = count(Unit::Month) + parts.iter().filter(|part| **part == Part::MonthName).count();
        let days = (months, count(Unit::Day), count(Unit::DayOfYear));
        let (writes_date, writes_time) = (field.field_type != FieldType::Time, field.field_type != FieldType::Date);
        let lacks_year = field.notation.takes_year();
        let years = count(Unit::Year) + count(Unit::YearOfCentury);
        let has_month_and_day = days == (1, 1, 0);
        let has_day_of_year = days == (0, 0, 1);
        if lacks_year && (years > 0 || !has_month_and_day) {
            return Err("with year_from or year_until, format needs a month and a day but no year, as in %d.%m.".into());
        }
        if writes_date && !lacks_year && years == 0 && has_month_and_day {
            return Err("format has no year; add %Y, or else say which heading the year is from".into());
        }
        let has_whole_date = years == 1 && (has_month_and_day || has_day_of_year);
        if writes_date && !lacks_year && !has_whole_date {
            return Err("format needs one year (%Y or %y) with a month (%m or %b) and a day (%d), or with %j".into());
        }
        let hours = count(Unit::Hour) + count(Unit::HourOfHalfDay);
        if !writes_time && has(Unit::Minute) && hours == 0 {
            return Err("format has %M, the minute, but no hour; the month is %m".into());
        }
        let lacks_minute = has(Unit::Second) && count(Unit::Minute) != 1;
        if writes_time && (hours != 1 || lacks_minute) {
            return Err("format needs one hour (%H, or %I with %p), and a minute (%M) before any second".into());
        }
        if field.field_type == FieldType::Time && months > 0 && !has(Unit::Day) {
            return Err("format has %m, the month, but no day; the minute is %M".into());
        }
        if has(Unit::HourOfHalfDay) != parts.contains(&Part::Meridiem) {
            return Err("format needs %I and %p together, or %H alone".into());
        }
        Ok(Self {
            writes_date,
            writes_time,
            two_digit_year: has(Unit::YearOfCentury),
            lacks_year,
            day_of_year: has(Unit::DayOfYear),
            half_day: has(Unit::HourOfHalfDay),
            first_year: field.notation.first_year.unwrap_or(USUAL_FIRST_YEAR),
            full_width: FullWidth::new(&parts).filter(|_| !lacks_year),
            parts,
        })
    }

    /// How many digits it takes, if it takes nothing else.
    pub fn digits(&self) -> Option<usize> {
        let digits = |part: &Part| match part {
            Part::Number { digits, .. } => Some(usize::from(*digits)),
            Part::Literal(b'0'..=b'9') => Some(1),
            _ => None,
        };
        self.parts.iter().map(digits).sum()
    }

    #[inline(always)]
    pub fn read(&self, text: &[u8], out: &mut Vec<u8>) -> Result<(), ValueFault> {
        match self.full_width.as_ref().and_then(|layout| layout.read(text)) {
            Some(digits) => {
                let (year, month) = (digits & 0xFFFF_FFFF, digits >> 32 & 0xFFFF);
                out.extend_from_slice(&(year | month << 40 | u64::from_le_bytes(*b"\0\0\0\0-\0\0-")).to_le_bytes());
                out.extend_from_slice(&((digits >> 48) as u16).to_le_bytes());
            }
            None => self.read_any(text, out)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn read_any(&self, mut text: &[u8], out: &mut Vec<u8>) -> Result<(), ValueFault> {
        let mut numbers = [0_i16; 9];
        let (mut weekday, mut afternoon, mut fraction) = (None, false, &text[..0]);
        for &part in &self.parts {
            match part {
                Part::Number { unit, digits, may_be_short } => {
                    numbers[unit as usize] = number(&mut text, unit, digits.into(), may_be_short)?
                }
                Part::MonthName => numbers[Unit::Month as usize] = name(&mut text, &MONTHS)? as i16 + 1,
                Part::Weekday => weekday = Some(name(&mut text, &WEEKDAYS)?),
                Part::Meridiem => afternoon = name(&mut text, &["am", "pm"])? == 1,
                Part::Fraction { with_point: true } if text.first() != Some(&b'.') => {}
                Part::Fraction { with_point } => {
                    text = &text[usize::from(with_point)..];
                    (fraction, text) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
                    if !(1..=9).contains(&fraction.len()) {
                        return Err(ValueFault::Malformed);
                    }
                }
                Part::Blanks if text.first() == Some(&b' ') => text = text.trim_ascii_start(),
                Part::Literal(byte) if text.first() == Some(&byte) => text = &text[1..],
                Part::DateTimeGap if matches!(text.first(), Some(b'T' | b' ')) => text = &text[1..],
                _ => return Err(ValueFault::Malformed),
            }
        }
        if !text.is_empty() {
            return Err(ValueFault::Malformed);
        }
        let value = |unit: Unit| numbers[unit as usize];

        if self.writes_date {
            let date = self.date(value).filter(|date| {
                self.lacks_year || weekday.is_none_or(|day| date.weekday().to_monday_zero_offset() as usize == day)
            });
            let date = date.ok_or(ValueFault::Impossible)?;
            let ([a, b], [c, d]) = (pair(date.year() / 100), pair(date.year() % 100));
            let ([e, f], [g, h]) = (pair(date.month().into()), pair(date.day().into()));
            out.extend_from_slice(&[a, b, c, d, b'-', e, f, b'-', g, h]);
        }
        if self.writes_time {
            let hour = match value(Unit::HourOfHalfDay) {
                _ if !self.half_day => value(Unit::Hour),
                hour @ 1..=12 => hour % 12 + 12 * i16::from(afternoon),
                _ => return Err(ValueFault::Impossible),
            };
            if hour > 23 || value(Unit::Minute) > 59 || value(Unit::Second) > 59 {
                return Err(ValueFault::Impossible);
            }
            let ([a, b], [c, d], [e, f]) = (pair(hour), pair(value(Unit::Minute)), pair(value(Unit::Second)));
            out.extend_from_slice(&[b'T', a, b, b':', c, d, b':', e, f][usize::from(!self.writes_date)..]);
            if !fraction.is_empty() {
                out.push(b'.');
                out.extend_from_slice(fraction);
            }
        }
        Ok(())
    }

    fn date(&self, value: impl Fn(Unit) -> i16) -> Option<Date> {
        let year = if self.lacks_year {
            LEAP_YEAR
        } else if self.two_digit_year {
            self.first_year + (value(Unit::YearOfCentury) - self.first_year).rem_euclid(100)
        } else {
            value(Unit::Year)
        };
        if year == 0 {
            None
        } else if self.day_of_year {
            Date::new(year, 1, 1).ok()?.with().day_of_year(value(Unit::DayOfYear)).build().ok()
        } else {
            Date::new(year, value(Unit::Month) as i8, value(Unit::Day) as i8).ok()
        }
    }
}

/// The field's pattern: ISO 8601 if it has none, and in a storage that form's digits alone.
pub fn format_of(field: &Field) -> &str {
    field.notation.format.as_deref().unwrap_or(match (field.field_type, field.notation.storage) {
        (FieldType::Date, None) => "%F",
        (FieldType::Time, None) => "%T%.f",
        (_, None) => "%FT%T%.f",
        (FieldType::Date, _) => "%Y%m%d",
        (FieldType::Time, _) => "%H%M%S",
        _ => "%Y%m%d%H%M%S",
    })
}

fn compile(format: &str, parts: &mut Vec<Part>) -> Result<(), String> {
    let number = |unit, digits| Part::Number {
        unit,
        digits,
        may_be_short: !matches!(unit, Unit::Year | Unit::YearOfCentury | Unit::Minute | Unit::Second),
    };
    let mut bytes = format.trim().bytes().peekable();
    while let Some(byte) = bytes.next() {
        if byte != b'%' {
            if byte != b' ' || parts.last() != Some(&Part::Blanks) {
                parts.push(if byte == b' ' { Part::Blanks } else { Part::Literal(byte) });
            }
            continue;
        }
        let with_point = bytes.next_if_eq(&b'.').is_some();
        while bytes.next_if(|flag| b"-_^0123456789".contains(flag)).is_some() {}
        match bytes.next().unwrap_or(b' ') {
            b'Y' => parts.push(number(Unit::Year, 4)),
            b'y' => parts.push(number(Unit::YearOfCentury, 2)),
            b'm' => parts.push(number(Unit::Month, 2)),
            b'd' | b'e' => parts.push(number(Unit::Day, 2)),
            b'j' => parts.push(number(Unit::DayOfYear, 3)),
            b'H' | b'k' => parts.push(number(Unit::Hour, 2)),
            b'I' | b'l' => parts.push(number(Unit::HourOfHalfDay, 2)),
            b'M' => parts.push(number(Unit::Minute, 2)),
            b'S' => parts.push(number(Unit::Second, 2)),
            b'f' => parts.push(Part::Fraction { with_point }),
            b'b' | b'B' | b'h' => parts.push(Part::MonthName),
            b'a' | b'A' => parts.push(Part::Weekday),
            b'p' | b'P' => parts.push(Part::Meridiem),
            b'%' => parts.push(Part::Literal(b'%')),
            b'F' => compile("%Y-%m-%d", parts)?,
            b'D' => compile("%m/%d/%y", parts)?,
            b'T' => compile("%H:%M:%S", parts)?,
            b'R' => compile("%H:%M", parts)?,
            other => {
                let known = "%Y %y %m %b %B %d %e %j %a %A %H %I %p %M %S %f %.f %F %D %T %R";
                return Err(format!("format has %{}, which is none of {known}", other.escape_ascii()));
            }
        }
    }
    Ok(())
}

#[inline]
fn number(text: &mut &[u8], unit: Unit, digits: usize, may_be_short: bool) -> Result<i16, ValueFault> {
    // A blank may stand for a leading zero, as in ` 1/ 5/2024`.
    let blank = usize::from(text.first() == Some(&b' ') && !matches!(unit, Unit::Year | Unit::YearOfCentury));
    let (mut value, mut taken) = (0, blank);
    while taken < digits
        && let Some(digit) = text.get(taken).filter(|byte| byte.is_ascii_digit())
    {
        value = value * 10 + i16::from(digit - b'0');
        taken += 1;
    }
    if taken == blank || (taken < digits && !may_be_short) {
        return Err(ValueFault::Malformed);
    }
    *text = &text[taken..];
    Ok(value)
}

/// Takes an English name, whole or by its first three letters, and gives its place in `names`.
fn name(text: &mut &[u8], names: &[&str]) -> Result<usize, ValueFault> {
    for (place, name) in names.iter().enumerate() {
        for spelling in [name.as_bytes(), &name.as_bytes()[..name.len().min(3)]] {
            if text.get(..spelling.len()).is_some_and(|start| start.eq_ignore_ascii_case(spelling)) {
                *text = &text[spelling.len()..];
                return Ok(place);
            }
        }
    }
    Err(ValueFault::Malformed)
}

#[inline]
fn pair(value: i16) -> [u8; 2] {
    [b'0' + (value / 10) as u8, b'0' + (value % 10) as u8]
}

#[cfg(test)]
mod tests {
    use fanfold_mapping::Notation;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

        #[test]
        fn the_quick_way_agrees_with_the_general_one(
            (year, month, day) in ("(0000|1900|2000|202[0-9]|[0-9: ]{4})", "(0[0-9]|1[0-3]|[0-9/ ]{2})", "([0-3][0-9]|[0-9a ]{1,2})"),
            format in prop::sample::select(&["%Y%m%d", "%d/%m/%Y", "%m-%d-%Y"][..]),
        ) {
            let pattern = Pattern::new(&Field { field_type: FieldType::Date, notation: Notation { format: Some(format.into()), ..Notation::default() }, ..Field::default() }).unwrap();
            let text = format.replace("%Y", &year).replace("%m", &month).replace("%d", &day);
            let (mut quick, mut general) = (Vec::new(), Vec::new());
            prop_assert_eq!(pattern.read(text.as_bytes(), &mut quick), pattern.read_any(text.as_bytes(), &mut general));
            prop_assert_eq!(quick, general);
        }
    }
}
