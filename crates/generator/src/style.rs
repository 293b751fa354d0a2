//! The choices that hold for a whole report, and how it prints words, numbers and dates.

use crate::dice::Dice;
use crate::text;
use crate::words::{self, BRANDS, TRADES};

/// The one thing that makes a report hard.
#[derive(Clone, Copy, PartialEq)]
pub enum Twist {
    None,
    Wraps,
    Remarks,
    Stacked,
    Labelled,
    Blocks,
    Leaders,
    Balances,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Theme {
    Business,
    Science,
    System,
    Directory,
    Series,
}

pub struct Style<'a> {
    pub dice: &'a Dice,
    pub twist: Twist,
    pub theme: Theme,
    pub rows: usize,
    pub depth: usize,
    pub language: usize,
    pub capitals: bool,
    pub dates: &'static str,
    pub year: usize,
}

impl<'a> Style<'a> {
    pub fn new(dice: &'a Dice) -> Self {
        use {Theme::*, Twist::*};
        let twists = [Wraps, Wraps, Wraps, Remarks, Stacked, Stacked, Labelled, Blocks, Blocks, Leaders, Balances];
        let (twist, depth) = match dice.range(0, 2) {
            0 => (None, 0),
            1 => (None, dice.pick(&[1, 1, 1, 1, 2, 2, 3])),
            _ => (dice.pick(&twists), dice.pick(&[0, 0, 0, 1, 1, 1, 2])),
        };
        let theme = match twist {
            Balances => Business,
            Leaders => dice.pick(&[Business, Series]),
            None if depth == 0 => dice.pick(&[Business, Business, Science, Science, System, System, Directory, Series]),
            _ => dice.pick(&[Business, Business, Business, Business, Business, Science, System, Directory]),
        };
        let (low, high) = dice.pick(&[(4, 8), (8, 20), (8, 20), (12, 30), (12, 30), (20, 60), (20, 60), (40, 150)]);
        let rows = dice.range(low, high).max(4 + 5 * depth);
        let language = if theme == Business && dice.chance(18) { dice.range(1, 4) } else { 0 };
        let capitals = dice.chance(match theme {
            Business => 50,
            System => 0,
            _ => 20,
        });
        let year = dice.range(1994, 2026);
        let style = Self { dice, twist, theme, rows, depth, language, capitals, dates: "", year };
        Self { dates: dice.word(style.list(words::DATES)), ..style }
    }

    /// The part of a word list that is in the report's language, or else the English.
    pub fn list<'b>(&self, list: &'b str) -> &'b str {
        list.split(';').nth(self.language).unwrap_or_else(|| list.split(';').next().unwrap_or(list))
    }

    pub fn case(&self, text: &str) -> String {
        if self.capitals { text.to_uppercase() } else { text.into() }
    }

    pub fn say(&self, list: &str) -> String {
        self.case(self.dice.word(self.list(list)))
    }

    /// Like `say`, with the choice read as a pattern for `Dice::code`.
    pub fn fill(&self, list: &str) -> String {
        self.case(&self.dice.code(self.dice.word(self.list(list))))
    }

    /// Day numbers count in months of 28 days, so that every date exists.
    pub fn date(&self, pattern: &str, day: usize) -> String {
        let (year, month, day) = (self.year + day / 336, day / 28 % 12, day % 28 + 1);
        let name = &words::MONTHS[month * 4..][..3];
        let part = |mark| match mark {
            'Y' => year.to_string(),
            'y' => format!("{:02}", year % 100),
            'm' => format!("{:02}", month + 1),
            'n' => format!("{:2}", month + 1),
            'd' => format!("{day:02}"),
            'b' => self.case(name),
            'B' => name.to_uppercase(),
            'H' => format!("{:02}", self.dice.range(0, 23)),
            'h' => format!("{:2}", self.dice.range(1, 12)),
            'M' | 'S' => format!("{:02}", self.dice.range(0, 59)),
            'P' => self.dice.word("AM|PM").into(),
            other => other.to_string(),
        };
        pattern.chars().map(part).collect()
    }
}

pub fn company(style: &Style) -> String {
    format!("{} {}", style.say(BRANDS), style.say(TRADES))
}

#[derive(Clone, Copy, Default)]
pub struct NumberFormat {
    pub decimals: usize,
    pub thousands: bool,
    pub decimal_comma: bool,
    pub drops_zero: bool,
    pub prefix: &'static str,
    /// The width that digits fill after the prefix, for a currency sign that stands still.
    pub fill: usize,
    pub suffix: &'static str,
    /// What goes before and after a negative number.
    pub minus: (&'static str, &'static str),
}

impl NumberFormat {
    /// `value` counts units of the last decimal, so sums are exact.
    pub fn print(&self, value: i64) -> String {
        let (point, comma) = if self.decimal_comma { (',', '.') } else { ('.', ',') };
        let mut digits = format!("{:01$}", value.abs(), self.decimals + usize::from(!self.drops_zero));
        let whole = digits.len() - self.decimals;
        if self.decimals > 0 {
            digits.insert(whole, point);
        }
        (1..whole)
            .rev()
            .filter(|at| self.thousands && (whole - at).is_multiple_of(3))
            .for_each(|at| digits.insert(at, comma));
        let blank = " ".repeat(text::width(self.minus.1));
        let (before, after) = if value < 0 { self.minus } else { ("", blank.as_str()) };
        format!("{before}{}{digits:>2$}{}{after}", self.prefix, self.suffix, self.fill)
    }
}
