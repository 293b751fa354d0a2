//! Excel's format codes, such as `#,##0.00;(#,##0.00)` and `dd.mm.yyyy`, for a workbook and for `TEXT`.

use crate::limits;

const COLOURS: [&str; 8] = ["black", "blue", "cyan", "green", "magenta", "red", "white", "yellow"];
/// Those that need no quotes.
const PLAIN_SIGNS: &str = " $€£¥-+/():!^&'~{}<>=";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormatPart {
    /// `0`, `#` or `?`.
    Digit(char),
    Point,
    Comma,
    Percent,
    /// One of `y`, `m`, `d`, `h` and `s`, so many times.
    Moment(char, usize),
    AmPm,
    Literal(char),
}

/// The parts of each section: for positive numbers, and then any for negative ones and for zero.
#[derive(Clone, Debug)]
pub struct FormatCode(pub Vec<Vec<FormatPart>>);

impl FormatCode {
    pub fn parse(code: &str) -> Result<Self, String> {
        if code.is_empty() || code.chars().count() > limits::FORMAT_CHARACTERS {
            return Err(format!("a format has 1 to {} characters", limits::FORMAT_CHARACTERS));
        }
        let sections = sections(code).map_err(|what| format!("in the format {code}, {what}"))?;
        let parsed = Self(sections);
        let has_digits = parsed.0.iter().flatten().any(|part| matches!(part, FormatPart::Digit(_)));
        if has_digits == parsed.is_for_dates() || parsed.0.len() > 3 {
            return Err(format!("{code} is no format like #,##0.00;(#,##0.00) or dd.mm.yyyy"));
        }
        Ok(parsed)
    }

    pub fn is_for_dates(&self) -> bool {
        self.0.iter().flatten().any(|part| matches!(part, FormatPart::Moment(..)))
    }
}

fn sections(mut rest: &str) -> Result<Vec<Vec<FormatPart>>, String> {
    let (mut sections, mut parts) = (Vec::new(), Vec::new());
    while let Some(sign) = take(&mut rest) {
        match sign.to_ascii_lowercase() {
            ';' => sections.push(std::mem::take(&mut parts)),
            '0' | '#' | '?' => parts.push(FormatPart::Digit(sign)),
            '.' => parts.push(FormatPart::Point),
            ',' => parts.push(FormatPart::Comma),
            '%' => parts.push(FormatPart::Percent),
            letter @ ('y' | 'm' | 'd' | 'h' | 's') => {
                let after = rest.trim_start_matches([letter, letter.to_ascii_uppercase()]);
                parts.push(FormatPart::Moment(letter, 1 + rest.len() - after.len()));
                rest = after;
            }
            'a' if rest.get(..4).is_some_and(|word| word.eq_ignore_ascii_case("m/pm")) => {
                parts.push(FormatPart::AmPm);
                rest = &rest[4..];
            }
            '"' => parts.extend(take_until(&mut rest, '"')?.chars().map(FormatPart::Literal)),
            '[' => parts.extend(shown_for(take_until(&mut rest, ']')?)?.chars().map(FormatPart::Literal)),
            // The next sign itself, room for it, or a fill of it.
            '\\' | '_' | '*' => {
                let next = take(&mut rest).ok_or(format!("a sign must follow {sign}"))?;
                parts.extend((sign != '*').then_some(FormatPart::Literal(if sign == '_' { ' ' } else { next })));
            }
            _ if PLAIN_SIGNS.contains(sign) => parts.push(FormatPart::Literal(sign)),
            _ => return Err(format!("{sign} must stand in double quotes")),
        }
    }
    sections.push(parts);
    Ok(sections)
}

fn take(rest: &mut &str) -> Option<char> {
    let first = rest.chars().next()?;
    *rest = &rest[first.len_utf8()..];
    Some(first)
}

fn take_until<'a>(rest: &mut &'a str, end: char) -> Result<&'a str, String> {
    let inside;
    (inside, *rest) = rest.split_once(end).ok_or(format!("a closing {end} is missing"))?;
    Ok(inside)
}

/// What stands in square brackets: a colour, or a currency with its language.
fn shown_for(inside: &str) -> Result<&str, String> {
    match inside.strip_prefix('$') {
        Some(currency) => Ok(currency.split('-').next().unwrap_or_default()),
        None if COLOURS.contains(&inside.to_lowercase().as_str()) => Ok(""),
        None => Err(format!("[{inside}] is neither a colour nor a currency")),
    }
}
