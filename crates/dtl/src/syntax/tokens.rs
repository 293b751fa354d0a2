//! The words and signs of a task.

use fanfold_protocol::Diagnostic;

use crate::dates::Pattern;
use crate::diagnostics::refusal;
use crate::encoding::Encoding;

/// The longer first.
const SIGNS: [&str; 18] =
    ["!=", "<=", ">=", "||", "=", "<", ">", "+", "-", "*", "/", "(", ")", "{", "}", ",", ".", ":"];
/// How far back an `ENCODING` looks for the `/INFILE` or `/OUTFILE` that it stands in.
const FILE_OPTION_TOKENS: usize = 40;
const LACKS_START: &str =
    "the task must start with /DTL. Without it, it is in the vendor's older SDK language, which Fanfold does not read.";

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// In capitals, with its slash.
    Option(String),
    Word(String),
    /// `I"name"`, which is no keyword whatever it spells.
    Name(String),
    Number(String),
    Literal(Literal),
    /// A path, an encoding or a date pattern, which have no syntax of their own.
    Raw(String),
    Sign(&'static str),
    End,
}

impl std::fmt::Display for Token {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Option(text) | Self::Word(text) | Self::Name(text) | Self::Number(text) | Self::Raw(text) => {
                formatter.write_str(text)
            }
            Self::Literal(Literal::Text(text)) => write!(formatter, "\"{text}\""),
            Self::Literal(Literal::Unset(_)) => formatter.write_str("a text"),
            Self::Literal(Literal::Bytes(_)) => formatter.write_str("a hex string"),
            Self::Sign(sign) => write!(formatter, "“{sign}”"),
            Self::End => formatter.write_str("the end of the file"),
        }
    }
}

/// Each with its line. The last is [`Token::End`].
pub fn tokens(task: &str) -> Result<Vec<(Token, u64)>, Diagnostic> {
    let task = task.trim_start_matches('\u{FEFF}').trim_end_matches('\x1A').replace("\r\n", "\n").replace('\r', "\n");
    let (mut tokens, mut rest, mut line) = (Vec::new(), task.as_str(), 1);
    while let Some(first) = rest.chars().next() {
        let len = if first.is_whitespace() {
            first.len_utf8()
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.find("*/").ok_or_else(|| refusal(line, "this comment is never closed. End it with */."))?
                + "/**/".len()
        } else {
            let follows_value = task[..task.len() - rest.len()].ends_with(|last| is_word(last) || last == ')');
            let (token, len) = token(rest, first, follows_value, &tokens).map_err(|what| refusal(line, what))?;
            if tokens.is_empty() && token != Token::Option("/DTL".into()) {
                return Err(refusal(line, LACKS_START));
            }
            tokens.push((token, line));
            len
        };
        line += rest[..len].matches('\n').count() as u64;
        rest = &rest[len..];
    }
    let &(_, last_line) = tokens.last().ok_or_else(|| refusal(1, "the task is empty. Write it from /DTL to /END."))?;
    tokens.push((Token::End, last_line));
    Ok(tokens)
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// A hyphen belongs to the name that it stands inside.
fn word_length(rest: &str) -> usize {
    let end = rest.find(|character| !is_word(character) && character != '-').unwrap_or(rest.len());
    rest[..end].trim_end_matches('-').len()
}

fn token(rest: &str, first: char, follows_value: bool, before: &[(Token, u64)]) -> Result<(Token, usize), String> {
    let (earlier, last) = (before.iter().nth_back(1).map(|(token, _)| token), before.last().map(|(token, _)| token));
    let is_keyword = |token: Option<&Token>, keyword: &str| matches!(token, Some(Token::Word(word)) if word.eq_ignore_ascii_case(keyword));
    let is_path = matches!(last, Some(Token::Option(name)) if ["/INFILE", "/OUTFILE", "/DATADICTIONARY"].contains(&name.as_str()));
    let is_in_file = || {
        let option = before.iter().rev().take(FILE_OPTION_TOKENS).find(|(token, _)| matches!(token, Token::Option(_)));
        matches!(option, Some((Token::Option(name), _)) if name.ends_with("FILE")) && !is_keyword(earlier, "LAYOUT")
    };
    if is_path || (is_keyword(last, "ENCODING") && is_in_file()) {
        let len = rest.find(char::is_whitespace).unwrap_or(rest.len());
        let (text, len) = if matches!(first, '"' | '\'') { quoted(rest)? } else { (readable(&rest[..len])?, len) };
        return Ok((Token::Raw(text), len));
    }
    let digits_from = |at: usize| at + rest[at..].bytes().take_while(u8::is_ascii_digit).count();
    match (first, rest.as_bytes().get(1)) {
        ('(', _) if is_keyword(last, "DATETIME") || starts_pattern(&rest[1..]) => {
            let end = rest.find([')', '\n']).filter(|&end| rest[end..].starts_with(')'));
            let end = end.ok_or("the date pattern is never closed. End it with ).")?;
            Ok((Token::Raw(rest[1..end].into()), end + 1))
        }
        ('"' | '\'', _) => quoted(rest).map(|(text, len)| (Token::Literal(Literal::Text(text)), len)),
        ('i' | 'I', Some(b'"' | b'\'')) => quoted(&rest[1..]).map(|(text, len)| (Token::Name(text), len + 1)),
        ('x' | 'X', Some(b'"' | b'\'')) => {
            let (digits, len) = quoted(&rest[1..])?;
            let bytes = hex(&digits).ok_or("write two hex digits for each byte, as in X\"09\".")?;
            Ok((Token::Literal(Literal::Bytes(bytes)), len + 1))
        }
        ('/', Some(letter)) if letter.is_ascii_alphabetic() && !follows_value => {
            let len = 1 + word_length(&rest[1..]);
            Ok((Token::Option(rest[..len].to_ascii_uppercase()), len))
        }
        ('0'..='9', _) | ('.', Some(b'0'..=b'9')) => {
            let whole = digits_from(0);
            let len = if rest[whole..].starts_with('.') { digits_from(whole + 1) } else { whole };
            if rest[len..].starts_with(is_word) {
                let word = &rest[..len + word_length(&rest[len..])];
                return Err(format!("{word} is no number, and a name cannot start with a digit."));
            }
            Ok((Token::Number(rest[..len].trim_end_matches('.').into()), len))
        }
        _ if is_word(first) => Ok((Token::Word(rest[..word_length(rest)].into()), word_length(rest))),
        _ => match SIGNS.into_iter().find(|sign| rest.starts_with(sign)) {
            Some(sign) => Ok((Token::Sign(sign), sign.len())),
            None if first == '$' => {
                Err("a variable can stand only in a path, or in quotes. For a number, write ToNumber(\"$NAME\")."
                    .into())
            }
            None => {
                Err(format!("“{}” has no meaning here. Take it away, or put it in plain quotes.", first.escape_debug()))
            }
        },
    }
}

/// A target's field may have a date pattern with no `DATETIME`. A lone `YEAR` could be a name.
fn starts_pattern(rest: &str) -> bool {
    rest.split_once(')').is_some_and(|(text, _)| text.contains('0') && Pattern::parse(text).is_ok())
}

/// A quote within is written twice.
fn quoted(rest: &str) -> Result<(String, usize), String> {
    let mut characters = rest.char_indices().take_while(|(_, character)| *character != '\n').peekable();
    let (mut text, quote) = (String::new(), characters.next().map_or('"', |(_, quote)| quote));
    while let Some((at, character)) = characters.next() {
        if character == quote && characters.next_if(|(_, next)| *next == quote).is_none() {
            return Ok((readable(&text)?, at + 1));
        }
        text.push(character);
    }
    Err(format!("this {quote} is never closed. Close it on the same line."))
}

/// A comment may be in any encoding, but a text that was misread would match nothing.
fn readable(text: &str) -> Result<String, String> {
    if text.contains(char::REPLACEMENT_CHARACTER) {
        return Err("this text is not UTF-8. Save the task as UTF-8.".into());
    }
    Ok(text.into())
}

fn hex(digits: &str) -> Option<Vec<u8>> {
    let nibbles: Vec<u32> = digits.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let (pairs, odd) = nibbles.as_chunks();
    odd.is_empty().then(|| pairs.iter().map(|[high, low]| (high * 16 + low) as u8).collect())
}

/// Its case does not count.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub line: u64,
}

impl Name {
    pub fn is(&self, other: &str) -> bool {
        self.text.eq_ignore_ascii_case(other)
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.text)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Text(String),
    /// What these stand for depends on the encoding.
    Bytes(Vec<u8>),
    /// A text with a variable that has no value, and what to say of it.
    Unset(String),
}

impl Literal {
    pub fn decoded(&self, encoding: Encoding, line: u64) -> Result<String, Diagnostic> {
        let unknown = |byte: u8| {
            let what = format!("X\"{byte:02X}\" is no character that can be given in hex for {}.", encoding.label);
            refusal(line, what + " Write the character itself, in quotes.")
        };
        match self {
            Self::Text(text) => Ok(text.clone()),
            Self::Unset(what) => Err(refusal(line, format!("a text {what} For a $ itself, end the text after it."))),
            Self::Bytes(bytes) => {
                bytes.iter().map(|&byte| encoding.character(byte).ok_or_else(|| unknown(byte))).collect()
            }
        }
    }
}
