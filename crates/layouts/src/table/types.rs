//! What a table says of a field's type, in words, SQL, FORTRAN or COBOL.

use fanfold_mapping::{Align, Field, FieldType, Notation, Sign, Storage};

use crate::cobol::Picture;
use crate::notation::{of_type, printed, scaled, spelled_moment, stored};
use crate::tokens::whole_number;

#[derive(Clone, Debug, Default)]
pub struct Declared {
    pub reading: Field,
    /// Whether the data should have a say in it.
    pub is_loose: bool,
    pub width: Option<u32>,
}

pub fn is_type(word: &str) -> bool {
    whole_number(word).is_none() && declared(word).is_some()
}

pub const QUOTES: [char; 7] = ['\'', '"', '‘', '’', '“', '”', '`'];

/// Whether a cell gives the field's value, as `'H'`, in place of a type.
pub fn is_constant(cell: &str) -> bool {
    let inner = cell.strip_prefix(QUOTES).and_then(|rest| rest.split(QUOTES).next());
    // A picture or a date's form may stand in quotes too.
    inner.is_some_and(|inner| inner.len() < 3 || !is_type(inner))
}

pub fn is_usage(word: &str) -> bool {
    usage(word).is_some()
}

fn usage(word: &str) -> Option<Storage> {
    match word.to_ascii_lowercase().trim_end_matches('.') {
        "comp-3" | "comp3" | "packed" | "packed-decimal" | "pd" => Some(Storage::Packed),
        "comp" | "comp-4" | "comp-5" => Some(Storage::Binary),
        "zoned" | "zd" => Some(Storage::Zoned),
        _ => None,
    }
}

pub fn declared(cell: &str) -> Option<Declared> {
    let lower = cell.trim().trim_matches('`').to_lowercase();
    let storage = lower.split_whitespace().find_map(usage);
    let words: Vec<&str> = lower
        .split_whitespace()
        .filter(|word| !is_usage(word) && !["pic", "picture", "signed", "unsigned"].contains(word))
        .collect();
    let plain = words.join(" ");
    let loose = |reading: Field| Declared { reading, is_loose: true, width: None };
    if let Some(reading) = spelled_moment(plain.trim_start_matches("date").trim_matches([' ', '(', ')'])) {
        return Some(Declared { reading, ..Declared::default() });
    }
    let is_picture = plain.starts_with(['9', 'x', 's', 'z', 'v', '+', '-', '$'])
        && plain.contains(['9', 'x'])
        && plain != "9"
        && !plain.contains(' ');
    if let Some(picture) = Picture::parse(plain.trim_end_matches('.')).ok().filter(|_| is_picture) {
        let reading = picture.reading(storage);
        let is_loose = storage.is_none() && reading.field_type == FieldType::Integer && !picture.is_signed;
        let is_nines = is_loose && reading.notation.storage.is_some();
        let reading = if is_nines {
            zero_filled(scaled(0).with_notation(|notation| Notation { sign: Some(Sign::None), ..notation }))
        } else {
            reading
        };
        let width = match storage {
            None | Some(Storage::Zoned) => Some(picture.width),
            Some(Storage::Packed) => Some(picture.digits / 2 + 1),
            Some(_) => None,
        };
        return Some(Declared { reading, is_loose, width });
    }
    let (name, sizes) = plain
        .split_at(plain.find(|c: char| c.is_ascii_digit() || c == '(').filter(|_| plain != "9").unwrap_or(plain.len()));
    let sizes: Option<Vec<u32>> =
        sizes.split(['(', ')', ',', '.', ' ']).filter(|size| !size.is_empty()).map(whole_number).collect();
    let (width, scale) = sizes.map(|sizes| (sizes.first().copied(), sizes.get(1).copied().unwrap_or(0)))?;
    let name = name.trim();
    let declared = match (storage, name) {
        (Some(storage), "" | "decimal" | "numeric" | "number") => {
            return Some(Declared { reading: stored(storage, scale, true), ..Declared::default() });
        }
        (Some(_), _) => return None,
        (
            _,
            "a" | "an" | "a/n" | "c" | "x" | "ch" | "char" | "character" | "varchar" | "string" | "str" | "text"
            | "alpha" | "alphabetic" | "alphameric" | "alphanumeric" | "alpha-numeric" | "alpha/numeric" | "alphanum",
        ) => Declared::default(),
        (_, "i" | "int" | "integer" | "bigint" | "smallint") => loose(scaled(0)),
        (_, "9") => loose(zero_filled(printed(0))),
        (
            _,
            "n" | "num" | "number" | "numeric" | "f" | "dec" | "decimal" | "real" | "float" | "double" | "money"
            | "currency",
        ) => loose(printed(scale)),
        (_, "date") => loose(of_type(FieldType::Date)),
        (_, "time") => loose(of_type(FieldType::Time)),
        (_, "datetime" | "timestamp") => loose(of_type(FieldType::Datetime)),
        (_, "boolean" | "bool") => Declared { reading: of_type(FieldType::Boolean), ..Declared::default() },
        _ => return None,
    };
    // A precision counts digits, and says nothing of a sign or a point.
    let counts_positions = declared.reading.field_type == FieldType::Text || !plain.contains('(');
    Some(Declared { width: width.filter(|_| counts_positions && !name.starts_with("int")), ..declared })
}

/// It names its side, since the data may yet show it to be a code, and so text.
fn zero_filled(reading: Field) -> Field {
    Field { notation: Notation { pad: Some('0'), align: Some(Align::Right), ..reading.notation }, ..reading }
}

/// Whether the words say that an amount is in hundredths, and nothing else of its scale.
pub fn is_in_cents(words: &str) -> bool {
    let lower = words.to_lowercase().replace("no decimal", "").replace("without decimal", "");
    ["in cents", "in pence", "(cents)", "(pence)"].iter().any(|unit| lower.contains(unit))
        && !denies_scale(&lower)
        && !["implied", "decimal", "tenths", "hundredths", "v9", " per "].iter().any(|word| lower.contains(word))
}

/// Whether a clause that names a scale also says “not”, as in “whole dollars, not in cents”.
fn denies_scale(lower: &str) -> bool {
    let names_scale = |clause: &&str| {
        ["cents", "pence", "implied decimals", "implied decimal places"].iter().any(|words| clause.contains(words))
    };
    let denies = |clause: &str| clause.split(' ').any(|word| ["not", "never"].contains(&word) || word.ends_with("n't"));
    lower.split([',', ';', '.', '(', ')', '\n']).filter(names_scale).any(denies)
}

/// Whether an example gives digits and the fraction that they stand for, as in “00012345 = 123.45”.
fn shows_scale(words: &[&str]) -> bool {
    let significant = |word: &str| word.trim_matches(|c: char| !matches!(c, '1'..='9')).replace('.', "");
    let is_fraction = |word: &&&str| word.contains('.') && word.trim_start_matches('$').parse::<f64>().is_ok();
    let is_digits_of = |fraction: &str, word: &str| {
        whole_number(word).is_some() && word.len() > 2 && significant(word) == significant(fraction)
    };
    words.iter().filter(is_fraction).any(|fraction| words.iter().any(|word| is_digits_of(fraction, word)))
}

/// What a description adds to a type. None if it speaks of decimals in words that are not understood.
pub fn described(mut declared: Declared, description: &str, length: usize) -> Option<Declared> {
    let lower = description.to_lowercase();
    let words: Vec<&str> = lower
        .split([' ', '\n', ',', ';', '"', '\''])
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| !word.is_empty())
        .collect();
    let fills = ["zero fill", "zero pad", "with zeros", "with leading zeros"];
    let is_printed_number = declared.reading.field_type.is_number() && declared.reading.notation.storage.is_none();
    if is_printed_number && fills.iter().any(|words| lower.replace('-', " ").contains(words)) {
        declared.reading = zero_filled(declared.reading);
    }
    let Field { field_type, notation: Notation { implied_decimals, format, .. }, .. } = &declared.reading;
    let mut patterns = words.iter().map(|word| word.trim_matches(['(', ')']));
    if field_type.is_temporal() && format.is_none() {
        let spelled = patterns.find_map(spelled_moment);
        return Some(spelled.map_or(declared, |reading| Declared { reading, ..Declared::default() }));
    }
    let fills_it = |word: &&str| word.len() == length && word.contains("yy") && word.chars().all(char::is_alphabetic);
    let date = patterns.filter(fills_it).find_map(spelled_moment);
    if let Some(date) = date.filter(|_| is_printed_number && implied_decimals.is_none()) {
        let reading = date.with_notation(|notation| Notation { null_values: vec!["0".repeat(length)], ..notation });
        return Some(Declared { reading, ..Declared::default() });
    }
    let speaks_of_scale = ["implied", "decimal", "cents", "pence", "tenths", "hundredths", "$c", "$¢", "v9"]
        .iter()
        .chain(&["minor unit", "x 100", "x100", "* 100", "by 100", "times 100"])
        .any(|word| lower.contains(word))
        || shows_scale(&words);
    if !field_type.is_number() || implied_decimals.is_some() || !speaks_of_scale || lower.contains("decimal degrees") {
        return Some(declared);
    }
    if denies_scale(&lower) {
        return None;
    }
    let count = |word: &str| {
        let word = word.trim_matches(['(', ')']);
        whole_number(word).or_else(|| {
            (0..)
                .zip(["no", "one", "two", "three", "four", "five", "six"])
                .find(|(_, name)| *name == word)
                .map(|(count, _)| count)
        })
    };
    let is_implied = |word: &str| ["implied", "assumed"].contains(&word.trim_matches(['(', ')']));
    let has_no_point =
        words.iter().any(|word| is_implied(word)) && !words.windows(2).any(|two| two[0] == "not" && is_implied(two[1]));
    let others = Vec::from_iter(words.iter().filter(|word| !is_implied(word)));
    let counts = others.windows(2).filter(|two| two[1].starts_with("decimal") && has_no_point);
    let mut counts = counts.filter_map(|two| count(two[0]));
    let counted = counts.next();
    // “No decimal point” is no second count.
    if counts.any(|other| Some(other) != counted && other > 0) {
        return None;
    }
    let pictured = || {
        words
            .iter()
            .filter(|word| word.contains("v9"))
            .find_map(|word| u32::try_from(Picture::parse(word).ok()?.scale).ok())
    };
    let in_cents = || {
        let is_pattern = |word: &&str| word.starts_with("$$") && (word.ends_with("$cc") || word.ends_with("$¢¢"));
        (words.iter().any(is_pattern) || is_in_cents(description)).then_some(2)
    };
    Some(with_scale(declared, counted.or_else(pictured).or_else(in_cents)?))
}

/// `N2` is a number of two digits, or in a longer field one with two implied decimals, as EDI writes it.
pub fn scale_of_type(cell: &str, length: usize) -> Option<u32> {
    let scale = whole_number(cell.trim().strip_prefix(['N', 'n'])?)?;
    (scale <= 4 && length > scale as usize + 1).then_some(scale)
}

pub fn with_scale(declared: Declared, scale: u32) -> Declared {
    if scale == 0 { declared } else { Declared { reading: declared.reading.read_as(&printed(scale)), ..declared } }
}
