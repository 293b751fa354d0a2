//! A number or a date as one of Excel's format codes shows it.

use fanfold_mapping::FormatCode;
use fanfold_mapping::FormatPart::{self, AmPm, Comma, Digit, Literal, Moment, Percent, Point};
use jiff::civil::{self, DateTime};

use crate::decimal::{Decimal, Rounding};
use crate::expr::value::Value;

/// `value` is an exact number; or for a code of dates, a date or a time.
pub fn formatted(value: &Value, code: &FormatCode) -> String {
    if code.is_for_dates() {
        return of_moment(moment(value), &code.0[0]);
    }
    let number = value.as_exact();
    let own_section = code.0.get(match number.signum() {
        1 => 0,
        -1 => 1,
        _ => 2,
    });
    let shown = of_number(number.max(number.negated()), own_section.unwrap_or(&code.0[0]));
    let has_sign = number.signum() < 0 && own_section.is_none() && shown.contains(|sign| ('1'..='9').contains(&sign));
    if has_sign { format!("-{shown}") } else { shown }
}

/// A date, a time, or both.
pub fn moment(value: &Value) -> DateTime {
    let text = value.as_text();
    let on_any_day = |time: civil::Time| time.to_datetime(civil::Date::default());
    text.parse().or_else(|_| text.parse().map(on_any_day)).unwrap_or_default()
}

fn plain(part: FormatPart) -> Option<char> {
    match part {
        Literal(sign) => Some(sign),
        Percent => Some('%'),
        Point => Some('.'),
        Comma => Some(','),
        _ => None,
    }
}

/// What stands where a number has no digit.
fn filler(place: char) -> Option<char> {
    (place != '#').then_some(if place == '0' { '0' } else { ' ' })
}

fn of_number(size: Decimal, parts: &[FormatPart]) -> String {
    let is_digit = |part: &FormatPart| matches!(part, Digit(_));
    let count = |parts: &[FormatPart], wanted| parts.iter().filter(|part| **part == wanted).count() as i32;
    let Some(last) = parts.iter().rposition(is_digit) else { return parts.iter().copied().filter_map(plain).collect() };
    let (before, after) = parts.split_at(parts.iter().position(|part| *part == Point).unwrap_or(parts.len()));
    let decimals = after.iter().filter(|part| is_digit(part)).count();
    // Each comma after the last digit takes thousands off.
    let shift = 2 * count(parts, Percent) - 3 * count(&parts[last..], Comma);
    let power = Decimal::whole(10_i128.saturating_pow(shift.unsigned_abs()));
    let (size, divisor) = if shift < 0 { (Some(size), power) } else { (size.times(power), Decimal::from(1)) };
    let Some(rounded) = size.and_then(|size| size.divided(divisor, decimals as i32, Rounding::HalfAway)) else {
        return "#####".into();
    };
    let digits = rounded.to_string();
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));

    let mut shown = whole_part(whole.trim_start_matches('0'), before, count(&parts[..last], Comma) > 0);
    let mut fraction = fraction.trim_end_matches('0').chars();
    shown.extend(after.iter().filter_map(|part| match *part {
        Digit(place) => fraction.next().or(filler(place)),
        Comma => None,
        other => plain(other),
    }));
    shown
}

/// Digits fill their places from the right, and the first place takes all that are left.
fn whole_part(digits: &str, parts: &[FormatPart], is_grouped: bool) -> String {
    let first = parts.iter().position(|part| matches!(part, Digit(_)));
    let (mut digits, mut backwards, mut written) = (digits.chars().rev(), Vec::new(), 0);
    let mut write = |digit: char, backwards: &mut Vec<char>| {
        backwards.extend((is_grouped && written > 0 && written % 3 == 0 && digit != ' ').then_some(','));
        backwards.push(digit);
        written += 1;
    };
    if first.is_none() {
        digits.by_ref().for_each(|digit| write(digit, &mut backwards));
    }
    for (place, part) in parts.iter().enumerate().rev() {
        match *part {
            Digit(sort) => {
                let own = digits.next().or(filler(sort));
                let rest = digits.by_ref().take(if Some(place) == first { usize::MAX } else { 0 });
                own.into_iter().chain(rest).for_each(|digit| write(digit, &mut backwards));
            }
            Comma => {}
            other => backwards.extend(plain(other)),
        }
    }
    backwards.into_iter().rev().collect()
}

fn of_moment(moment: DateTime, parts: &[FormatPart]) -> String {
    let letter = |part: &FormatPart| if let Moment(letter, _) = part { Some(*letter) } else { None };
    let shown = |(place, part): (usize, &FormatPart)| {
        // `m` is minutes after the hour, or before the seconds.
        let is_in_time = parts[..place].iter().rev().find_map(letter) == Some('h')
            || parts[place + 1..].iter().find_map(letter) == Some('s');
        let pattern = match *part {
            Moment('y', ..=2) => "%y",
            Moment('y', _) => "%Y",
            Moment('m', ..=2) if is_in_time => "%M",
            Moment('m', ..=2) => "%m",
            Moment('m', 3) => "%b",
            Moment('m', _) => "%B",
            Moment('d', ..=2) => "%d",
            Moment('d', 3) => "%a",
            Moment('d', _) => "%A",
            Moment('h', _) if parts.contains(&AmPm) => "%I",
            Moment('h', _) => "%H",
            Moment(..) => "%S",
            AmPm => "%p",
            other => return plain(other).map_or(String::new(), String::from),
        };
        // The century is cut off here, since `%y` takes only the years around 2000.
        let text =
            if pattern == "%y" { format!("{:02}", moment.year() % 100) } else { moment.strftime(pattern).to_string() };
        let is_short = matches!(*part, Moment(letter, 1) if letter != 'y');
        text.strip_prefix('0').filter(|_| is_short).unwrap_or(&text).into()
    };
    parts.iter().enumerate().map(shown).collect()
}
