//! The functions of text, numbers and dates. Texts are counted in characters, from 1.

use fanfold_mapping::FieldType::{self, Boolean, Date, Integer, Text};
use fanfold_mapping::{Diagnostic, limits};
use jiff::Span;
use jiff::civil::{self, DateTime};
use regex::bytes::Regex;

use super::value::{Outcome, Value, exact, float, room_for, text, whole};
use crate::codec::Codec;
use crate::decimal::{Decimal, Rounding};
use crate::text::quote;

/// What a function or an operator can work on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Any,
    Text,
    Truth,
    Whole,
    Number,
    Day,
    Clock,
}

impl Takes {
    pub fn allows(self, found: FieldType) -> bool {
        match self {
            Self::Any => true,
            Self::Text => found == Text,
            Self::Truth => found == Boolean,
            Self::Whole => found == Integer,
            Self::Number => found.is_number(),
            Self::Day => matches!(found, Date | FieldType::Datetime),
            Self::Clock => matches!(found, FieldType::Time | FieldType::Datetime),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Any => "a value",
            Self::Text => "text",
            Self::Truth => "a condition",
            Self::Whole => "an integer",
            Self::Number => "a number",
            Self::Day => "a date",
            Self::Clock => "a time",
        }
    }
}

#[derive(Debug)]
pub struct Function {
    pub names: &'static [&'static str],
    pub takes: &'static [Takes],
    /// How many of the last operands may be left out.
    pub optional: usize,
    /// Whether the last may be repeated. Such a function is given nulls too.
    pub is_variadic: bool,
    /// None for the type of the first operand.
    pub gives: Option<FieldType>,
    body: Body,
}

pub type Body = fn(&[Value]) -> Outcome<'static>;

impl Function {
    pub fn takes_count(&self, count: usize) -> bool {
        count + self.optional >= self.takes.len() && (count <= self.takes.len() || self.is_variadic)
    }

    /// What each operand must be.
    pub fn wants(&self) -> impl Iterator<Item = Takes> {
        self.takes.iter().chain(self.takes.last().into_iter().cycle()).copied()
    }

    pub fn rounding(&self) -> Option<Rounding> {
        let roundings = [
            ("round", Rounding::HalfAway),
            ("trunc", Rounding::TowardsZero),
            ("ROUNDUP", Rounding::AwayFromZero),
            ("floor", Rounding::Down),
            ("ceil", Rounding::Up),
        ];
        roundings.into_iter().find(|(name, _)| *name == self.names[0]).map(|(_, rounding)| rounding)
    }

    pub fn call(&self, operands: &[Value]) -> Outcome<'static> {
        if operands.iter().any(Value::is_null) && !self.is_variadic { Ok(Value::Null) } else { (self.body)(operands) }
    }
}

pub const fn returning(
    gives: FieldType,
    names: &'static [&'static str],
    takes: &'static [Takes],
    body: Body,
) -> Function {
    Function { names, takes, optional: 0, is_variadic: false, gives: Some(gives), body }
}

pub const fn keeping_type(names: &'static [&'static str], takes: &'static [Takes], body: Body) -> Function {
    Function { names, takes, optional: 0, is_variadic: false, gives: None, body }
}

pub const fn last_optional(function: Function) -> Function {
    Function { optional: 1, ..function }
}

pub const fn variadic(function: Function) -> Function {
    Function { is_variadic: true, ..function }
}

pub const TEXT: &[Takes] = &[Takes::Text];
pub const TEXTS: &[Takes] = &[Takes::Text, Takes::Text];
pub const TEXT_COUNT: &[Takes] = &[Takes::Text, Takes::Whole];
const PADDING: &[Takes] = &[Takes::Any, Takes::Whole, Takes::Text];
pub const NUMBER: &[Takes] = &[Takes::Number];
pub const ROUNDING: &[Takes] = &[Takes::Number, Takes::Whole];
pub const DAY: &[Takes] = &[Takes::Day];
pub const DAY_COUNT: &[Takes] = &[Takes::Day, Takes::Whole];
const CLOCK: &[Takes] = &[Takes::Clock];

pub static FUNCTIONS: [Function; 45] = [
    returning(Text, &["||"], &[Takes::Any, Takes::Any], concatenated),
    variadic(returning(Text, &["concat"], &[Takes::Any], concatenated)),
    returning(Text, &["upper"], TEXT, |of| text(of[0].as_text().to_uppercase())),
    returning(Text, &["lower"], TEXT, |of| text(of[0].as_text().to_lowercase())),
    last_optional(returning(Text, &["trim"], TEXTS, |of| text(of[0].as_text().trim_matches(trimmed(of))))),
    last_optional(returning(Text, &["ltrim"], TEXTS, |of| text(of[0].as_text().trim_start_matches(trimmed(of))))),
    last_optional(returning(Text, &["rtrim"], TEXTS, |of| text(of[0].as_text().trim_end_matches(trimmed(of))))),
    returning(Integer, &["length", "len"], TEXT, |of| whole(length(&of[0]))),
    returning(Integer, &["octet_length"], TEXT, |of| whole(of[0].as_text().len())),
    returning(Integer, &["crc32"], TEXT, |of| whole(crc32fast::hash(of[0].as_text().as_bytes()))),
    last_optional(returning(Text, &["substr", "substring"], &[Takes::Text, Takes::Whole, Takes::Whole], substring)),
    returning(Text, &["left"], TEXT_COUNT, |of| characters(&of[0], 0, counted(&of[0], &of[1]))),
    returning(Text, &["right"], TEXT_COUNT, |of| {
        characters(&of[0], length(&of[0]) - counted(&of[0], &of[1]), i64::MAX)
    }),
    returning(Text, &["replace"], &[Takes::Text; 3], replaced),
    last_optional(returning(Text, &["lpad"], PADDING, padded_left)),
    last_optional(returning(Text, &["rpad"], PADDING, |of| text(of[0].as_text().into_owned() + &padding(of)?))),
    returning(Integer, &["instr", "strpos"], TEXTS, place_of),
    returning(Text, &["split_part"], &[Takes::Text, Takes::Text, Takes::Whole], part),
    returning(Boolean, &["contains"], TEXTS, |of| Ok(Value::Boolean(of[0].as_text().contains(&*of[1].as_text())))),
    returning(Boolean, &["starts_with"], TEXTS, |of| {
        Ok(Value::Boolean(of[0].as_text().starts_with(&*of[1].as_text())))
    }),
    returning(Boolean, &["ends_with"], TEXTS, |of| Ok(Value::Boolean(of[0].as_text().ends_with(&*of[1].as_text())))),
    keeping_type(&["negate"], NUMBER, |of| signed(&of[0], true)),
    keeping_type(&["abs"], NUMBER, |of| signed(&of[0], sign(&of[0]) < 0)),
    returning(Integer, &["sign"], NUMBER, |of| whole(sign(&of[0]))),
    last_optional(keeping_type(&["round"], ROUNDING, |of| rounded(of, Rounding::HalfAway))),
    last_optional(keeping_type(&["trunc"], ROUNDING, |of| rounded(of, Rounding::TowardsZero))),
    keeping_type(&["floor"], NUMBER, |of| rounded(of, Rounding::Down)),
    keeping_type(&["ceil", "ceiling"], NUMBER, |of| rounded(of, Rounding::Up)),
    returning(Integer, &["year"], DAY, |of| whole(date(&of[0]).year())),
    returning(Integer, &["quarter"], DAY, |of| whole((date(&of[0]).month() + 2) / 3)),
    returning(Integer, &["month"], DAY, |of| whole(date(&of[0]).month())),
    returning(Integer, &["week"], DAY, |of| whole(date(&of[0]).iso_week_date().week())),
    returning(Integer, &["day"], DAY, |of| whole(date(&of[0]).day())),
    returning(Integer, &["isodow"], DAY, |of| whole(date(&of[0]).weekday().to_monday_one_offset())),
    returning(Integer, &["hour"], CLOCK, |of| clock_part(&of[0], 0)),
    returning(Integer, &["minute"], CLOCK, |of| clock_part(&of[0], 1)),
    returning(Integer, &["second"], CLOCK, |of| clock_part(&of[0], 2)),
    returning(Date, &["make_date"], &[Takes::Whole; 3], made_date),
    returning(Date, &["first_day"], DAY, |of| day(Some(date(&of[0]).first_of_month()), "")),
    returning(Date, &["last_day"], DAY, |of| day(Some(date(&of[0]).last_of_month()), "")),
    keeping_type(&["add_days"], DAY_COUNT, |of| moved(&of[0], Span::new().try_days(of[1].as_count()).ok())),
    keeping_type(&["subtract days"], DAY_COUNT, |of| moved(&of[0], Span::new().try_days(-of[1].as_count()).ok())),
    keeping_type(&["add_months"], DAY_COUNT, |of| moved(&of[0], Span::new().try_months(of[1].as_count()).ok())),
    returning(Integer, &["subtract dates"], &[Takes::Day; 2], |of| whole(days_between(date(&of[1]), date(&of[0])))),
    returning(Text, &["format_date"], &[Takes::Day, Takes::Text], formatted),
];

pub fn concatenated(operands: &[Value]) -> Outcome<'static> {
    let mut all = String::new();
    for operand in operands {
        all += &operand.as_text();
        room_for(all.len())?;
    }
    text(all)
}

fn trimmed<'a>(operands: &'a [Value]) -> impl Fn(char) -> bool + 'a {
    move |character| operands.get(1).map_or(crate::text::is_blank(character), |set| set.as_text().contains(character))
}

pub fn length(value: &Value) -> i64 {
    value.as_text().chars().count() as i64
}

/// A negative count means all but so many.
fn counted(of: &Value, count: &Value) -> i64 {
    if count.as_count() < 0 { length(of) + count.as_count() } else { count.as_count() }
}

pub fn characters(of: &Value, start: i64, end: i64) -> Outcome<'static> {
    let within = |position: i64| position.clamp(0, i32::MAX.into()) as usize;
    text(of.as_text().chars().take(within(end)).skip(within(start)).collect::<String>())
}

/// A negative start counts from the end.
fn substring(operands: &[Value]) -> Outcome<'static> {
    let start = operands[1].as_count();
    let start = if start < 0 { length(&operands[0]) + start } else { start - 1 };
    characters(&operands[0], start, operands.get(2).map_or(i64::MAX, |count| start + count.as_count()))
}

pub fn replaced(operands: &[Value]) -> Outcome<'static> {
    let [within, old, new] = [0, 1, 2].map(|place| operands[place].as_text());
    if old.is_empty() {
        return text(within);
    }
    room_for(within.matches(&*old).count().saturating_mul(new.len()))?;
    text(within.replace(&*old, &new))
}

/// A text that is too long already gets none, and is not cut.
fn padding(operands: &[Value]) -> Result<String, Diagnostic> {
    let missing = (operands[1].as_count() - length(&operands[0])).max(0) as usize;
    room_for(missing)?;
    Ok(operands.get(2).map_or(" ".into(), Value::as_text).chars().cycle().take(missing).collect())
}

/// Zeros go after a number's sign.
fn padded_left(operands: &[Value]) -> Outcome<'static> {
    let (padding, own) = (padding(operands)?, operands[0].as_text());
    let fills_number = matches!(operands[0], Value::Exact(_) | Value::Float(_)) && padding.starts_with('0');
    let (sign, rest) = own.split_at(usize::from(fills_number && own.starts_with('-')));
    text(format!("{sign}{padding}{rest}"))
}

/// Of the whole numbers in the first group of each match.
pub fn sum_of_matches(text: &str, pattern: &Regex) -> Outcome<'static> {
    let mut sum = 0_i64;
    for found in
        pattern.captures_iter(text.as_bytes()).filter_map(|groups| groups.get(1)).filter(|found| !found.is_empty())
    {
        let digits = String::from_utf8_lossy(found.as_bytes());
        let with_it = digits.parse().ok().and_then(|number| sum.checked_add(number));
        sum = with_it.ok_or_else(|| format!("{} is no whole number, or is too large to add.", quote(&digits)))?;
    }
    whole(sum)
}

fn place_of(operands: &[Value]) -> Outcome<'static> {
    let within = operands[0].as_text();
    whole(within.find(&*operands[1].as_text()).map_or(0, |at| within[..at].chars().count() + 1))
}

fn part(operands: &[Value]) -> Outcome<'static> {
    let (within, joint, number) = (operands[0].as_text(), operands[1].as_text(), operands[2].as_count());
    let nth = (number.unsigned_abs() as usize).wrapping_sub(1);
    let found = if number < 0 { within.rsplit(&*joint).nth(nth) } else { within.split(&*joint).nth(nth) };
    text(found.unwrap_or(""))
}

fn sign(number: &Value) -> i128 {
    if let Value::Float(number) = number {
        i128::from(*number > 0.0) - i128::from(*number < 0.0)
    } else {
        number.as_exact().signum()
    }
}

fn signed(number: &Value, is_negated: bool) -> Outcome<'static> {
    match *number {
        Value::Float(number) => float(if is_negated { -number } else { number }),
        _ => exact(Some(if is_negated { number.as_exact().negated() } else { number.as_exact() })),
    }
}

/// A float is rounded as it is written.
pub fn rounded(operands: &[Value], rounding: Rounding) -> Outcome<'static> {
    const MOST: usize = limits::DIGITS;
    let decimals = operands.get(1).map_or(0, Value::as_count).clamp(-(MOST as i64), MOST as i64) as i32;
    let Value::Float(number) = operands[0] else { return exact(operands[0].as_exact().rounded(decimals, rounding)) };
    let digits = number.to_string();
    let digits = if digits.len() <= MOST { digits } else { format!("{number:.0$}", MOST - "0.".len()) };
    let exact = Some(&digits)
        .filter(|digits| digits.len() <= MOST + 1)
        .map(|digits| Decimal::from_canonical(digits.as_bytes()));
    float(
        exact
            .and_then(|exact| exact.rounded(decimals, rounding))
            .map_or(number, |exact| Value::Exact(exact).as_float()),
    )
}

pub fn date(value: &Value) -> civil::Date {
    value.as_text().get(.."yyyy-mm-dd".len()).and_then(|date| date.parse().ok()).unwrap_or_default()
}

pub fn days_between(start: civil::Date, end: civil::Date) -> i64 {
    end.duration_since(start).as_hours() / 24
}

pub fn day(date: Option<civil::Date>, time: &str) -> Outcome<'static> {
    text(format!("{}{time}", date.filter(|date| date.year() > 0).ok_or("the result is no date from year 1 to 9999.")?))
}

fn moved(moment: &Value, by: Option<Span>) -> Outcome<'static> {
    day(by.and_then(|by| date(moment).checked_add(by).ok()), &moment.as_text()["yyyy-mm-dd".len()..])
}

fn made_date(operands: &[Value]) -> Outcome<'static> {
    let [year, month, day_of_month] = [0, 1, 2].map(|place| operands[place].as_count());
    let date = || civil::Date::new(year.try_into().ok()?, month.try_into().ok()?, day_of_month.try_into().ok()?).ok();
    day(date(), "")
}

fn clock_part(moment: &Value, nth: usize) -> Outcome<'static> {
    let moment = moment.as_text();
    let time = moment.rsplit('T').next().unwrap_or_default();
    exact(time.get(nth * 3..nth * 3 + 2).map(|digits| Decimal::from_canonical(digits.as_bytes())))
}

fn formatted(operands: &[Value]) -> Outcome<'static> {
    let moment: DateTime = operands[0].as_text().parse().unwrap_or_default();
    text(
        jiff::fmt::strtime::format(&*operands[1].as_text(), moment)
            .map_err(|error| format!("the format is wrong: {error}"))?,
    )
}

pub fn parse_moment(value: &Value, codec: &Codec, value_type: FieldType) -> Outcome<'static> {
    match value.as_text().trim() {
        "" => Ok(Value::Null),
        source => text(
            codec
                .parse(source)
                .map_err(|_| format!("{} is no {} in that format.", quote(source), value_type.name()))?,
        ),
    }
}
