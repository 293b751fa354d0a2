//! Excel's functions of dates.

use fanfold_mapping::FieldType::{Date, Decimal, Integer};
use jiff::Span;
use jiff::civil::{self, Weekday};

use super::format::moment;
use crate::expr::functions::{DAY_COUNT, Function, Takes, date, day, days_between, last_optional, returning};
use crate::expr::value::{Outcome, Value, exact, whole};

const DAYS: &[Takes] = &[Takes::Day; 2];

pub static FUNCTIONS: [Function; 11] = [
    returning(Date, &["DATE"], &[Takes::Whole; 3], made),
    returning(Date, &["EDATE"], DAY_COUNT, |of| day(months_on(date(&of[0]), of[1].as_count()), "")),
    returning(Date, &["EOMONTH"], DAY_COUNT, |of| {
        day(months_on(date(&of[0]), of[1].as_count()).map(civil::Date::last_of_month), "")
    }),
    returning(Integer, &["DAYS"], DAYS, |of| whole(days_between(date(&of[1]), date(&of[0])))),
    returning(Integer, &["DATEDIF"], &[Takes::Day, Takes::Day, Takes::Text], difference),
    returning(Integer, &["NETWORKDAYS"], DAYS, |of| whole(working_days(date(&of[0]), date(&of[1])))),
    returning(Date, &["WORKDAY"], DAY_COUNT, |of| day(working_days_on(date(&of[0]), of[1].as_count()), "")),
    returning(Integer, &["DAYS360"], DAYS, |of| whole(days_360(date(&of[0]), date(&of[1])))),
    last_optional(returning(Integer, &["WEEKNUM"], DAY_COUNT, week_number)),
    last_optional(returning(Integer, &["WEEKDAY"], DAY_COUNT, |of| match of.get(1).map_or(1, Value::as_count) {
        1 => whole(date(&of[0]).weekday().to_sunday_one_offset()),
        2 => whole(date(&of[0]).weekday().to_monday_one_offset()),
        3 => whole(date(&of[0]).weekday().to_monday_zero_offset()),
        _ => Err("the type of WEEKDAY must be 1, 2 or 3.".into()),
    })),
    returning(Decimal, &["seconds between"], &[Takes::Any; 2], |of| {
        let nanoseconds = crate::decimal::Decimal::whole(moment(&of[0]).duration_since(moment(&of[1])).as_nanos());
        exact(
            nanoseconds
                .times(crate::decimal::Decimal::from_canonical(b"0.000000001"))
                .map(|seconds| seconds.trimmed(0)),
        )
    }),
];

fn months_on(start: civil::Date, months: i64) -> Option<civil::Date> {
    start.checked_add(Span::new().try_months(months).ok()?).ok()
}

/// The month 13 is next January, and the day 0 the last of the month before.
fn made(operands: &[Value]) -> Outcome<'static> {
    let [year, month, day_of_month] = [0, 1, 2].map(|place| operands[place].as_count());
    if year < 1900 {
        return Err(format!("the year {year} is before 1900. Write it with its century.").into());
    }
    let date = || {
        let first = months_on(civil::Date::new(year.try_into().ok()?, 1, 1).ok()?, month - 1)?;
        first.checked_add(Span::new().try_days(day_of_month - 1).ok()?).ok()
    };
    day(date(), "")
}

fn difference(operands: &[Value]) -> Outcome<'static> {
    let (start, end) = (date(&operands[0]), date(&operands[1]));
    let month_of = |date: civil::Date| i64::from(date.year()) * 12 + i64::from(date.month());
    let months = month_of(end) - month_of(start) - i64::from(end.day() < start.day());
    match operands[2].as_text().to_lowercase().as_str() {
        _ if end < start => Err("the start is after the end.".into()),
        "y" => whole(months / 12),
        "m" => whole(months),
        "ym" => whole(months % 12),
        "d" => whole(days_between(start, end)),
        _ => Err("the unit must be \"y\", \"m\", \"ym\" or \"d\".".into()),
    }
}

fn is_working(day: Weekday) -> bool {
    !matches!(day, Weekday::Saturday | Weekday::Sunday)
}

fn working_days(start: civil::Date, end: civil::Date) -> i64 {
    if end < start {
        return -working_days(end, start);
    }
    let days = days_between(start, end) + 1;
    let rest = start.weekday().cycle_forward().take(days as usize % 7);
    days / 7 * 5 + rest.filter(|day| is_working(*day)).count() as i64
}

fn working_days_on(start: civil::Date, days: i64) -> Option<civil::Date> {
    let weeks = (days.abs() - 1).max(0) / 5 * days.signum();
    let near = start.checked_add(Span::new().try_weeks(weeks).ok()?).ok()?;
    let onward = near.series(Span::new().days(days.signum())).skip(1).take(7);
    let mut working = onward.filter(|day| is_working(day.weekday()));
    if days == 0 { Some(start) } else { working.nth((days - weeks * 5).unsigned_abs() as usize - 1) }
}

/// By the US method.
fn days_360(start: civil::Date, end: civil::Date) -> i64 {
    let first = if start == start.last_of_month() { 30 } else { start.day() };
    let last = if first == 30 { end.day().min(30) } else { end.day() };
    i64::from(end.year() - start.year()) * 360 + i64::from(end.month() - start.month()) * 30 + i64::from(last - first)
}

/// The week of 1 January is the first.
fn week_number(operands: &[Value]) -> Outcome<'static> {
    let (day, new_year) = (date(&operands[0]), date(&operands[0]).first_of_year().weekday());
    let before = match operands.get(1).map_or(1, Value::as_count) {
        1 => new_year.to_sunday_zero_offset(),
        2 => new_year.to_monday_zero_offset(),
        _ => return Err("the type of WEEKNUM must be 1 or 2. There is ISOWEEKNUM too.".into()),
    };
    whole((day.day_of_year() - 1 + i16::from(before)) / 7 + 1)
}
