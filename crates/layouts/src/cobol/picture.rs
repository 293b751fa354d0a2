//! PICTURE strings: how many positions they take, and what they hold.

use fanfold_mapping::{Field, Notation, Sign, Storage, Writing, limits, picture_runs};

use crate::notation::{printed, scaled};

#[derive(Clone, Debug)]
pub struct Picture {
    pub class: Class,
    /// Positions under USAGE DISPLAY, without a separate sign.
    pub width: u32,
    pub digits: u32,
    /// Digits after the unprinted point; negative for P on the right.
    pub scale: i64,
    pub is_signed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Class {
    Text,
    /// Two bytes to a character: `N`, and `G`.
    National,
    Graphic,
    Number,
    /// A number laid out for print.
    Edited(Box<Field>),
}

/// What SPECIAL-NAMES says of the symbols in pictures.
#[derive(Default)]
pub struct SpecialNames {
    pub has_decimal_comma: bool,
    /// A copybook seldom has the clause, but one picture that shows it speaks for those that could go either way.
    pub seems_decimal_comma: bool,
    /// Each symbol that stands for a currency in a picture, and what is printed for it.
    pub currencies: Vec<(char, String)>,
}

impl Picture {
    pub fn parse(text: &str) -> Result<Self, String> {
        Self::under(&SpecialNames::default(), text)
    }

    pub fn under(names: &SpecialNames, text: &str) -> Result<Self, String> {
        let wrong =
            || format!("“{}” is no picture; one is like X(10) or S9(7)V99", text.chars().take(40).collect::<String>());
        let capitals = text.to_uppercase();
        let usual = "$£€¥".chars().map(|sign| (sign, sign.to_string()));
        let currency = names.currencies.iter().cloned().chain(usual).find(|(symbol, _)| capitals.contains(*symbol));
        let (symbol, currency) = currency.unzip();
        let plain = capitals.replace(symbol.unwrap_or('$'), "$");
        let runs = picture_runs(&plain).ok_or_else(wrong)?;
        let count = |symbols: &str| {
            runs.iter().filter(|(symbol, _)| symbols.contains(*symbol)).map(|(_, times)| u64::from(*times)).sum::<u64>()
        };
        // The runs have `c` and `d` for CR and DB. Those take two positions, as `N` and `G` do.
        let width = count("XA9Z*+-$.,B0/EcdNG")
            + count("cdNG")
            + currency.as_ref().map_or(0, |sign| sign.chars().count() as u64 - 1);
        if width == 0 || count("S") > 1 || count("V") > 1 || runs.iter().skip(1).any(|(symbol, _)| *symbol == 'S') {
            return Err(wrong());
        }
        if width > u64::from(limits::POSITION) {
            return Err(format!("a picture may take at most {} positions", limits::POSITION));
        }
        // A sign that is repeated floats, and its places hold digits.
        let is_digit =
            |symbol: char| "9Z*".contains(symbol) || ("+-$".contains(symbol) && count(&symbol.to_string()) > 1);
        let digits_from = |from: usize| {
            runs[from..]
                .iter()
                .filter(|(symbol, _)| is_digit(*symbol) || *symbol == 'P')
                .map(|(_, times)| i64::from(*times))
                .sum::<i64>()
        };
        let place = |wanted: &dyn Fn(char) -> bool| runs.iter().position(|(symbol, _)| wanted(*symbol));
        let scale = match (place(&|symbol| symbol == 'P'), place(&is_digit), place(&|symbol| symbol == 'V')) {
            (Some(scaling), Some(digit), _) if scaling > digit => -(count("P") as i64),
            (Some(_), ..) => digits_from(0),
            (None, _, Some(point)) => digits_from(point),
            _ => 0,
        };
        // Inserted slashes, zeros and dashes make dates and codes, not amounts.
        let has_insertions = count("0/") > 0 || has_inner(&runs, "B-");
        let has_stray_points = count(".") > 1 && count(",") == 0 && !has_thousands(&runs, '.');
        let has_stars_and_no_nines = count("*") > 0 && count("9") == 0;
        let class = if count("G") > 0 {
            Class::Graphic
        } else if count("N") > 0 {
            Class::National
        } else if count("XAE") > 0 || has_insertions || has_stray_points || has_stars_and_no_nines {
            Class::Text
        } else if count("9") == width {
            Class::Number
        } else {
            let picture = Some(plain.replace('S', ""));
            Class::Edited(Box::new(edited(&runs, scale, names).with_notation(|notation| Notation {
                currency,
                picture,
                ..notation
            })))
        };
        if class != Class::Text && scale.unsigned_abs() > limits::DIGITS as u64 {
            return Err(format!("a number may have at most {} decimals", limits::DIGITS));
        }
        Ok(Self { class, width: width as u32, digits: count("9") as u32, scale, is_signed: count("S") > 0 })
    }

    /// How an item of this picture is read. With no storage named, a number is zoned.
    pub fn reading(&self, storage: Option<Storage>) -> Field {
        match &self.class {
            Class::Edited(reading) => Field::clone(reading),
            Class::Number if self.digits as usize <= limits::DIGITS => scaled(self.scale)
                .with_notation(|notation| Notation {
                    storage: storage.or(Some(Storage::Zoned)),
                    sign: (!self.is_signed).then_some(Sign::None),
                    ..notation
                })
                .with_writing(|writing| Writing {
                    // These have room for more than the picture allows.
                    digits: storage.filter(|storage| *storage != Storage::Zoned).map(|_| self.digits as u8),
                    ..writing
                }),
            _ => Field::default(),
        }
    }
}

/// Whether one of the symbols stands between two nines.
fn has_inner(runs: &[(char, u32)], symbols: &str) -> bool {
    runs.windows(3).any(|three| three[0].0 == '9' && symbols.contains(three[1].0) && three[2].0 == '9')
}

/// Whether three digits follow the last `mark`.
fn has_thousands(runs: &[(char, u32)], mark: char) -> bool {
    let after = runs.rsplit(|(symbol, _)| *symbol == mark).next().unwrap_or_default();
    let digits = after
        .iter()
        .enumerate()
        .take_while(|(at, (symbol, _))| "9Z*".contains(*symbol) || (*at == 0 && "+-$".contains(*symbol)));
    digits.map(|(_, (_, times))| u64::from(*times)).sum::<u64>() == 3
}

fn marks(runs: &[(char, u32)]) -> Vec<char> {
    runs.iter().map(|(symbol, _)| *symbol).filter(|symbol| ".,".contains(*symbol)).collect()
}

/// Whether the marks stand as only a decimal comma, or only a decimal point, would have them.
fn is_decimal_comma(runs: &[(char, u32)]) -> Option<bool> {
    match marks(runs)[..] {
        [] => None,
        [only] => (!has_thousands(runs, only)).then_some(only == ','),
        [first, .., last] => Some(first == '.' && (last == ',' || has_thousands(runs, '.'))),
    }
}

pub fn shows_decimal_comma(picture: &str) -> bool {
    let is_amount = |reading: &Field| reading.notation.decimal_mark == Some(',');
    Picture::parse(picture).is_ok_and(|picture| matches!(picture.class, Class::Edited(reading) if is_amount(&reading)))
}

fn edited(runs: &[(char, u32)], scale: i64, names: &SpecialNames) -> Field {
    let has = |wanted: char| runs.iter().any(|(symbol, _)| *symbol == wanted);
    let groups_by_point = names.has_decimal_comma || is_decimal_comma(runs).unwrap_or(names.seems_decimal_comma);
    let grouping = if groups_by_point { '.' } else { ',' };
    let is_whole = marks(runs).iter().all(|mark| *mark == grouping);
    let trails = runs.len() > 1 && runs.last().is_some_and(|(symbol, _)| "+-".contains(*symbol));
    (if is_whole { scaled(scale) } else { printed(0) }).with_notation(|notation| Notation {
        decimal_mark: (groups_by_point && !(is_whole && scale == 0)).then_some(','),
        grouping: has(grouping).then_some(grouping),
        negative: [('c', "CR"), ('d', "DB")].iter().find(|(symbol, _)| has(*symbol)).map(|(_, mark)| (*mark).into()),
        sign: trails.then_some(Sign::Trailing),
        ..notation
    })
}
