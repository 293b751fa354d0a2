//! The patterns of `DATETIME` fields, such as `YEAR-MM0-DD0`.

use fanfold_mapping::expression::quoted_text;
use jiff::civil::DateTime;

#[derive(Clone, Copy)]
struct Part {
    word: &'static str,
    strftime: &'static str,
    digits: usize,
    /// Its value where a pattern leaves it out.
    default: &'static str,
}

const PARTS: [Part; 6] = [
    Part { word: "YEAR", strftime: "%Y", digits: 4, default: "2000" },
    Part { word: "MM0", strftime: "%m", digits: 2, default: "01" },
    Part { word: "DD0", strftime: "%d", digits: 2, default: "01" },
    Part { word: "HH0", strftime: "%H", digits: 2, default: "00" },
    Part { word: "MI0", strftime: "%M", digits: 2, default: "00" },
    Part { word: "SE0", strftime: "%S", digits: 2, default: "00" },
];
/// The first so many make the date, and the rest the time.
const DATE_PARTS: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern(Vec<Piece>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Piece {
    /// Its place in `PARTS`.
    Part(usize),
    Mark(char),
}

impl Pattern {
    pub fn parse(text: &str) -> Result<Self, String> {
        let upper = text.trim().to_ascii_uppercase();
        let (mut rest, mut pattern) = (upper.as_str(), Self(Vec::new()));
        while let Some(first) = rest.chars().next() {
            let (piece, len) = match PARTS.iter().position(|part| rest.starts_with(part.word)) {
                Some(part) if pattern.has(part) => return Err(format!("the pattern has {} twice.", PARTS[part].word)),
                Some(part) => (Piece::Part(part), PARTS[part].word.len()),
                None if "-/.:,_ T".contains(first) => (Piece::Mark(first), 1),
                None => {
                    return Err(format!(
                        "the date pattern is not understood from {rest} on. Make it of YEAR, MM0, DD0, HH0, MI0 and SE0."
                    ));
                }
            };
            pattern.0.push(piece);
            rest = &rest[len..];
        }
        let has_part = (0..PARTS.len()).any(|part| pattern.has(part));
        if has_part { Ok(pattern) } else { Err("write a date pattern such as (YEAR-MM0-DD0).".into()) }
    }

    fn has(&self, part: usize) -> bool {
        self.0.contains(&Piece::Part(part))
    }

    /// The characters of a value.
    pub fn width(&self) -> u32 {
        self.0.iter().map(|piece| if let Piece::Part(part) = piece { PARTS[*part].digits as u32 } else { 1 }).sum()
    }

    /// Whether a value tells all that `other` shows of a day. A day with no time is at midnight.
    pub fn covers(&self, other: &Self) -> bool {
        (0..DATE_PARTS).all(|part| self.has(part) || !other.has(part))
    }

    pub fn compares_with(&self, other: &Self) -> bool {
        self.covers(other) && other.covers(self)
    }

    fn strftime(&self) -> String {
        let code = |piece: &Piece| match *piece {
            Piece::Part(part) => PARTS[part].strftime.into(),
            Piece::Mark(mark) => mark.to_string(),
        };
        self.0.iter().map(code).collect()
    }

    /// The expression that reads `text` as a datetime. All patterns yield that one type, so that any two compare.
    pub fn reading(&self, text: &str) -> String {
        let needed = if (DATE_PARTS..PARTS.len()).any(|part| self.has(part)) { PARTS.len() } else { DATE_PARTS };
        let missing = || (0..needed).filter(|part| !self.has(*part)).map(|part| PARTS[part]);
        let values: String = missing().map(|part| format!(" {}", part.default)).collect();
        let codes: String = missing().map(|part| format!(" {}", part.strftime)).collect();
        // A mapping would take a day that was cut to its first digit.
        let whole = format!("rpad(nullif(trim({text}), ''), {}, '?')", self.width());
        let completed = if values.is_empty() { whole } else { format!("{whole} || '{values}'") };
        format!("CAST(parse_date({completed}, {}) AS datetime)", quoted_text(&(self.strftime() + &codes)))
    }

    pub fn writing(&self, datetime: &str) -> String {
        format!("format_date({datetime}, {})", quoted_text(&self.strftime()))
    }

    /// The expression for a text in this pattern, if it is a true date.
    pub fn constant(&self, text: &str) -> Option<String> {
        let (mut rest, mut parts) = (text, PARTS.map(|part| part.default));
        for piece in &self.0 {
            rest = match *piece {
                Piece::Mark(mark) => rest.strip_prefix(mark)?,
                Piece::Part(part) => {
                    let (digits, after) = rest.split_at_checked(PARTS[part].digits)?;
                    parts[part] = Some(digits).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
                    after
                }
            };
        }
        let datetime = format!("{} {}", parts[..DATE_PARTS].join("-"), parts[DATE_PARTS..].join(":"));
        let [year, .., second] = parts;
        // Jiff takes a year 0 and a leap second, which a mapping does not.
        let is_true = rest.is_empty() && year != "0000" && second != "60" && datetime.parse::<DateTime>().is_ok();
        is_true.then(|| format!("TIMESTAMP '{datetime}'"))
    }
}

impl std::fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.iter().try_for_each(|piece| match *piece {
            Piece::Part(part) => formatter.write_str(PARTS[part].word),
            Piece::Mark(mark) => write!(formatter, "{mark}"),
        })
    }
}
