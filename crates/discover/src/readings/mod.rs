//! The types and notations that a field's values allow.
//!
//! A *reading* is a field with only a type and a notation. Each is tried with the reader's own [`Codec`]. This module
//! lists all that suit the values, and `verdict` picks one only where that is safe: a text that should be a number is
//! seen at once, but a wrong date or amount is not.

mod verdict;

use crate::guess::grid::lettered_currency;
use crate::hashing::HashSet;
use crate::sorting::sort_by;
use fanfold_core::{Line, Standing};
use fanfold_mapping::{Field, FieldType, Notation};
use fanfold_values::Codec;

const NULL_WORDS: [&str; 10] = ["NA", "N/A", "n/a", "NULL", "null", "NaN", ".", "..", "...", "…"];
const CURRENCIES: [&str; 7] = ["$", "€", "£", "¥", "₹", "￥", "%"];

/// Decimal marks and groupings, plainest first.
const NOTATIONS: [(Option<char>, Option<char>); 8] = [
    (None, None),
    (None, Some(',')),
    (Some(','), None),
    (Some(','), Some('.')),
    (None, Some('\'')),
    (Some(','), Some('\u{A0}')),
    (Some(','), Some(' ')),
    (None, Some(' ')),
];

const DATES: [&str; 30] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y%m%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%Y",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%d-%b-%Y",
    "%d%b%Y",
    "%d %b %Y",
    "%b %d, %Y",
    "%b %d %Y",
    "%Y年%m月%d日",
    "%d%m%Y",
    "%m%d%Y",
    "%Y%j",
    "%d/%m/%y",
    "%m/%d/%y",
    "%y/%m/%d",
    "%d.%m.%y",
    "%d-%m-%y",
    "%m-%d-%y",
    "%y-%m-%d",
    "%d-%b-%y",
    "%d%b%y",
    "%y%m%d",
    "%d%m%y",
    "%m%d%y",
];
const TIMES: [&str; 6] = ["%H:%M:%S%.f", "%I:%M:%S %p", "%I:%M %p", "%H:%M", "%H%M%S", "%H%M"];

/// The values that one field has in a sample.
#[derive(Clone)]
pub struct Evidence<'a> {
    values: Vec<&'a str>,
    /// Those that each reading is tried on: some from all over, and one of every shape.
    tried: Vec<&'a str>,
    nulls: Vec<String>,
    /// Whether the file has no other values.
    whole: bool,
    lenience: Lenience,
}

/// How many values may fail a reading.
#[derive(Clone, Copy)]
enum Lenience {
    None,
    /// One among so many, or a few among hundreds.
    Damage {
        among: usize,
    },
    Minority,
}

impl<'a> Evidence<'a> {
    const SPREAD: usize = 1000;
    const SHAPES: usize = 200;
    const DOZENS: usize = 50;

    pub(crate) fn new(values: impl IntoIterator<Item = &'a str>, whole: bool) -> Self {
        let (nulls, values): (Vec<&str>, Vec<&str>) = values
            .into_iter()
            .filter(|value| !value.is_empty())
            .partition(|value| value.len() <= 4 && NULL_WORDS.contains(value));
        let nulls = NULL_WORDS.iter().filter(|word| nulls.contains(word)).map(|word| (*word).into()).collect();
        let mut shapes = HashSet::default();
        let shape = |value: &str| {
            value.bytes().fold(0_u64, |hash, byte| {
                hash.wrapping_mul(257).wrapping_add(if byte.is_ascii_digit() { b'9' } else { byte }.into())
            })
        };
        let step = values.len() / Self::SPREAD + 1;
        let is_tried = |(place, value): &(usize, &str)| {
            (shapes.len() < Self::SHAPES && shapes.insert(shape(value))) || place % step == 0
        };
        let tried = values.iter().copied().enumerate().filter(is_tried).map(|(_, value)| value).collect();
        Self { values, tried, nulls, whole, lenience: Lenience::None }
    }

    /// The field's values on lines that its record takes.
    pub fn of_field(field: &Field, lines: impl Iterator<Item = &'a Line>, whole: bool) -> Self {
        let usable = lines.filter(|line| line.standing == Standing::Body && line.flaw.is_none());
        let values = usable.filter_map(|line| Some(line.trimmed(field.range()?)));
        Self::new(values.filter(|value| !field.notation.null_values.iter().any(|null| null == value)), whole)
    }

    /// For a person who has named the type: a reading need only suit most values.
    pub fn lenient(self) -> Self {
        Self { lenience: Lenience::Minority, ..self }
    }

    /// For values among which a few may be damaged.
    pub fn forgiving(self) -> Self {
        Self { lenience: Lenience::Damage { among: Self::DOZENS }, ..self }
    }

    /// For the values of a column of print, where a few may be damaged.
    pub(crate) fn in_print(values: &[&'a str], whole: bool) -> Self {
        let evidence = Self::new(values.iter().copied(), whole).with_dashes_as_null();
        // Stars, and a word that keeps coming, are no damage.
        let mut words: Vec<&str> = evidence
            .values
            .iter()
            .copied()
            .filter(|value| !value.contains(|c: char| c.is_ascii_digit()))
            .take(100)
            .collect();
        sort_by(&mut words, Ord::cmp);
        let is_meant = words.windows(2).any(|pair| pair[0] == pair[1])
            || words.iter().any(|word| word.starts_with("**") || word.len() <= 2);
        // Among amounts with cents, one with a letter for a digit is damage however few they are.
        let has_cents = |value: &&str| {
            matches!(value.trim_end_matches(['-', ')']).as_bytes(), [.., b'.' | b',', _, _])
                && value.starts_with(|c: char| !c.is_alphabetic())
        };
        let are_amounts = evidence.values.len() > 3 && evidence.values.iter().all(has_cents);
        // A duration may pass 24 hours.
        let has_hours = |value: &&str| value.split_once(':').is_some_and(|(hours, _)| hours.parse::<u32>().is_ok());
        let lenience = if is_meant || evidence.values.iter().all(has_hours) {
            Lenience::None
        } else {
            Lenience::Damage { among: if are_amounts { 4 } else { Self::DOZENS } }
        };
        Self { lenience, ..evidence }
    }

    /// For print, where a dash stands for nil.
    pub(crate) fn with_dashes_as_null(mut self) -> Self {
        let is_nil =
            |value: &&str| ["-", "--", "---", "–", "—"].contains(&value.trim_start_matches(['$', '€', '£', ' ']));
        for nil in self.values.extract_if(.., |value| is_nil(value)) {
            if !self.nulls.iter().any(|null| null == nil) {
                self.nulls.push(nil.into());
            }
        }
        self.tried.retain(|value| !is_nil(value));
        self
    }

    /// With a value that the sample may lack.
    pub(crate) fn with(mut self, value: &'a str) -> Self {
        self.values.push(value);
        self.tried.push(value);
        self
    }

    pub(crate) fn tried(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.tried.iter().copied()
    }

    /// How many of the tried values fail, unless too many do.
    fn failures(&self, reading: &Field) -> Option<usize> {
        let codec = Codec::new(reading).ok()?;
        let allowed = match self.lenience {
            Lenience::None => 0,
            Lenience::Damage { among } => usize::from(self.tried.len() >= among) + self.tried.len() / 200,
            Lenience::Minority => self.tried.len() * 3 / 10,
        };
        // Digits alone make a date in some year nearly always, so the year must be a likely one.
        let is_bare = reading.notation.format.as_ref().is_some_and(|format| {
            reading.field_type == FieldType::Date && !format.contains(['-', '/', '.', ' ', 'b', '年'])
        });
        let is_likely = |date: &String| !is_bare || ("1880".."2101").contains(&date.as_str()) || date == "9999-12-31";
        let failed = self
            .tried()
            .filter(|value| !codec.parse(value).is_ok_and(|parsed| is_likely(&parsed)))
            .take(allowed + 1)
            .count();
        (failed <= allowed && !self.values.is_empty()).then_some(failed)
    }

    /// Those of the candidates that fail least, less any that gives the same values as an earlier one.
    fn best(&self, candidates: impl Iterator<Item = Field>) -> Vec<Field> {
        let scored: Vec<(usize, Field)> =
            candidates.filter_map(|reading| Some((self.failures(&reading)?, reading))).collect();
        let fewest = scored.iter().map(|(failed, _)| *failed).min();
        let mut kept: Vec<Field> = Vec::new();
        for (_, reading) in scored.into_iter().filter(|(failed, _)| Some(*failed) == fewest) {
            // Day and month may agree in every sampled value and still differ elsewhere.
            if reading.field_type.is_temporal() || !kept.iter().any(|other| self.agree(other, &reading)) {
                kept.push(Field {
                    notation: Notation { null_values: self.nulls.clone(), ..reading.notation },
                    ..reading
                });
            }
        }
        kept
    }

    fn agree(&self, one: &Field, other: &Field) -> bool {
        let (Ok(one), Ok(other)) = (Codec::new(one), Codec::new(other)) else { return false };
        self.tried().all(|value| one.parse(value).ok() == other.parse(value).ok())
    }

    /// The notations of one type that suit the values.
    pub fn readings_as(&self, field_type: FieldType) -> Vec<Field> {
        let plain = Field { field_type, ..Field::default() };
        let formatted = |format: String| Field {
            notation: Notation { format: Some(format), ..plain.notation.clone() },
            ..plain.clone()
        };
        let has_mark = |mark: char| self.tried().any(|value| value.contains(mark));
        let longest = self.tried().map(str::len).max().unwrap_or(0);
        let absent: Vec<char> = ['-', '/', ':', ' ', '年']
            .into_iter()
            .filter(|&mark| field_type.is_temporal() && !has_mark(mark))
            .collect();
        let may_fit = |format: &String| !format.contains(absent.as_slice());
        match field_type {
            FieldType::Date if longest < 6 => Vec::new(),
            FieldType::Datetime if longest < 11 => Vec::new(),
            FieldType::Text => vec![plain],
            FieldType::Boolean => self.best(std::iter::once(plain)),
            FieldType::Date => self.best(DATES.into_iter().map(String::from).filter(may_fit).map(formatted)),
            FieldType::Time => self.best(TIMES.into_iter().map(String::from).filter(may_fit).map(formatted)),
            FieldType::Datetime => {
                let apart = DATES.iter().flat_map(|date| TIMES[..4].iter().map(move |time| format!("{date} {time}")));
                let joined = ["%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%d-%H.%M.%S%.f", "%d%b%Y:%H:%M:%S", "%Y%m%d%H%M%S"]
                    .map(String::from);
                self.best(apart.chain(joined).filter(may_fit).map(formatted))
            }
            FieldType::Integer | FieldType::Decimal | FieldType::Float => {
                let found = |symbols: &[&str]| {
                    symbols
                        .iter()
                        .find(|symbol| self.tried().any(|value| value.contains(**symbol)))
                        .map(|symbol| (*symbol).to_owned())
                };
                let signed = Field {
                    notation: Notation {
                        currency: self.tried().find_map(lettered_currency).map(String::from).or(found(&CURRENCIES)),
                        picture: self.tried().find_map(protecting_picture),
                        negative: found(&["CR", "Cr", "△", "▲"]),
                        positive: found(&["DR", "Dr"]),
                        ..plain.notation
                    },
                    ..plain
                };
                let mark = |mark: Option<char>| mark.filter(|_| field_type != FieldType::Integer);
                self.best(NOTATIONS.iter().map(|&(decimal_mark, grouping)| Field {
                    notation: Notation { decimal_mark: mark(decimal_mark), grouping, ..signed.notation.clone() },
                    ..signed.clone()
                }))
            }
        }
    }

    pub(crate) fn numbers(&self) -> Vec<Field> {
        let exact = self.best(
            [FieldType::Integer, FieldType::Decimal].into_iter().flat_map(|field_type| self.readings_as(field_type)),
        );
        let has_exponent = |value: &&str| {
            value.contains('.') && value.trim_end_matches(char::is_alphabetic).contains(['E', 'e', 'D', 'd'])
        };
        // A float would round a longer number.
        let is_short = |value: &&str| {
            value.split(['E', 'e', 'D', 'd']).next().unwrap_or("").bytes().filter(u8::is_ascii_digit).count() <= 17
        };
        if self.tried.iter().any(has_exponent)
            && self.values.iter().all(is_short)
            && let floats @ [_, ..] = self.readings_as(FieldType::Float).as_slice()
        {
            return floats.to_vec();
        }
        exact
    }

    pub(crate) fn moments(&self) -> Vec<Field> {
        [FieldType::Date, FieldType::Datetime, FieldType::Time]
            .into_iter()
            .flat_map(|field_type| self.readings_as(field_type))
            .collect()
    }

    /// Every reading but text that suits the values, for a person to pick from.
    pub fn readings(&self) -> Vec<Field> {
        [self.numbers(), self.moments(), self.readings_as(FieldType::Boolean)].concat()
    }
}

/// The picture of an amount that has stars before its digits, as on a cheque.
fn protecting_picture(value: &str) -> Option<String> {
    let digits = value.trim_start_matches('$').strip_prefix('*')?.trim_start_matches('*');
    let slot = |c: char| if c.is_ascii_digit() { '9' } else { c };
    let is_amount = value.starts_with('$') || digits.contains('.');
    is_amount.then(|| value[..value.len() - digits.len()].chars().chain(digits.chars().map(slot)).collect())
}

/// A reading in words, such as `date DD/MM/YYYY` or `decimal 1.234,56`.
pub fn describe(reading: &Field) -> String {
    let notation = match (&reading.notation.format, reading.notation.grouping, reading.notation.decimal_mark) {
        (Some(format), ..) => {
            let words = [("%Y", "YYYY"), ("%y", "YY"), ("%m", "MM"), ("%b", "MON"), ("%d", "DD"), ("%j", "DDD")];
            let clock = [("%H", "hh"), ("%I", "hh"), ("%M", "mm"), ("%S", "ss"), ("%.f", ""), ("%p", "AM")];
            words.iter().chain(&clock).fold(format.clone(), |text, (code, word)| text.replace(code, word))
        }
        (_, None, None) => return reading.field_type.name().into(),
        (_, grouping, mark) => {
            let fraction = if reading.field_type == FieldType::Integer {
                String::new()
            } else {
                format!("{}56", mark.unwrap_or('.'))
            };
            format!("1{}234{fraction}", grouping.map(String::from).unwrap_or_default())
        }
    };
    format!("{} {notation}", reading.field_type.name())
}
