//! Canonical dates and times as the numbers that Excel and Parquet store.

pub const NANOSECONDS_A_DAY: i64 = 86_400_000_000_000;

fn number(digits: &[u8]) -> i64 {
    digits.iter().fold(0, |number, digit| number * 10 + i64::from(digit & 0x0F))
}

/// Days from 1970 to the date that a canonical date or datetime starts with.
pub fn days(value: &[u8]) -> i64 {
    let date = jiff::civil::date(number(&value[..4]) as i16, number(&value[5..7]) as i8, number(&value[8..10]) as i8);
    date.duration_since(jiff::civil::date(1970, 1, 1)).as_hours() / 24
}

/// Nanoseconds from midnight to a canonical time or datetime; none for a date.
pub fn nanoseconds(value: &[u8]) -> i64 {
    let Some(time) = value.iter().position(|&byte| byte == b':').map(|colon| &value[colon - 2..]) else { return 0 };
    let fraction = time.get(9..).unwrap_or_default();
    let seconds = number(&time[..2]) * 3600 + number(&time[3..5]) * 60 + number(&time[6..8]);
    seconds * 1_000_000_000 + number(fraction) * 10_i64.pow(9 - fraction.len() as u32)
}
