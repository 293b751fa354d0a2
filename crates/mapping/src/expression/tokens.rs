//! The words and signs of an expression.

use std::ops::Range;

use super::syntax::Mistake;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Word(String),
    /// In quotes or brackets, so never a keyword.
    Name(String),
    Text(String),
    Number(String),
    Sign(&'static str),
    End,
}

/// The longer first.
const SIGNS: [&str; 18] =
    ["<=", ">=", "<>", "!=", "==", "||", "<", ">", "=", "+", "-", "*", "/", "%", "(", ")", ",", "."];

pub fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Takes the rest of a text and its first character, and gives the token there with its length.
type Reader = fn(&str, char) -> Result<(Token, usize), String>;

pub fn tokens(text: &str, token: Reader) -> Result<Vec<(Token, Range<usize>)>, Mistake> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let (token, len) = token(rest, first).map_err(|what| Mistake::new(start..start + first.len_utf8(), what))?;
        tokens.push((token, start..start + len));
        rest = rest[len..].trim_start();
    }
    tokens.push((Token::End, text.len()..text.len()));
    Ok(tokens)
}

pub fn sql_token(rest: &str, first: char) -> Result<(Token, usize), String> {
    if let Some(len) = number_length(rest) {
        if rest[len..].starts_with(is_word) {
            return Err("a name that starts with a digit needs double quotes around it".into());
        }
        return Ok((Token::Number(rest[..len].into()), len));
    }
    match first {
        '\'' => quoted(rest, first).map(|(text, len)| (Token::Text(text), len)),
        '"' => quoted(rest, first).map(|(name, len)| (Token::Name(name), len)),
        '‘' | '’' | '“' | '”' => Err("write plain quotes: 'text' and \"column name\"".into()),
        // SQL would take the rest for a comment.
        '-' if rest.starts_with("--") => Err("put a blank between two minus signs".into()),
        '[' | '&' => Err(format!("{first} belongs to Excel's formulas, which start with =")),
        _ if is_word(first) => Ok(word(rest)),
        _ => match SIGNS.into_iter().find(|sign| rest.starts_with(sign)) {
            Some(sign) => Ok((Token::Sign(sign), sign.len())),
            None => Err(format!("{first} has no meaning here; a column's name that holds it needs double quotes")),
        },
    }
}

pub fn word(rest: &str) -> (Token, usize) {
    let len = rest.find(|character| !is_word(character)).unwrap_or(rest.len());
    (Token::Word(rest[..len].into()), len)
}

pub fn number_length(rest: &str) -> Option<usize> {
    let digits_from = |at: usize| at + rest[at..].bytes().take_while(u8::is_ascii_digit).count();
    let whole = digits_from(0);
    let end = if rest[whole..].starts_with('.') { digits_from(whole + 1) } else { whole };
    if whole == 0 && end <= 1 {
        return None;
    }
    let exponent =
        rest[end..].strip_prefix(['e', 'E']).map(|after| end + 1 + usize::from(after.starts_with(['+', '-'])));
    Some(exponent.map(digits_from).filter(|after| Some(*after) > exponent).unwrap_or(end))
}

/// A quote within is written twice.
pub fn quoted(rest: &str, quote: char) -> Result<(String, usize), String> {
    let (mut text, mut characters) = (String::new(), rest.char_indices().skip(1).peekable());
    while let Some((at, character)) = characters.next() {
        if character == quote && characters.next_if(|(_, next)| *next == quote).is_none() {
            return Ok((text, at + 1));
        }
        text.push(character);
    }
    Err(format!("this {quote} is never closed"))
}
