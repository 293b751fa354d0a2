//! Formulas as Excel has them in a table: `=IF([Amount]>0, "due", "")`.

use super::parser::{Parsed, Parser};
use super::syntax::{Expression, Form, Mistake};
use super::tokens::{Token, is_word, number_length, quoted, tokens, word};

/// The longer first.
const SIGNS: [&str; 17] = ["<=", ">=", "<>", "<", ">", "=", "+", "-", "*", "/", "^", "&", "%", "(", ")", ",", ";"];
/// Those that bind least come first.
const OPERATORS: [&[&str]; 5] = [&["=", "<>", "<", "<=", ">", ">="], &["&"], &["+", "-"], &["*", "/"], &["^"]];
/// In a column's name, each of these follows a `'`.
const ESCAPED: [char; 5] = ['[', ']', '#', '@', '\''];

pub fn is_excel(text: &str) -> bool {
    text.trim_start().starts_with('=')
}

/// A column's name as an Excel formula must write it.
pub fn bracketed_name(name: &str) -> String {
    let escaped = name.chars().flat_map(|sign| ESCAPED.contains(&sign).then_some('\'').into_iter().chain([sign]));
    format!("[{}]", escaped.collect::<String>())
}

pub fn parse(text: &str) -> Parsed {
    let mut parser = Parser::new(tokens(text, token)?);
    let place_of = |sign| parser.tokens.iter().find(|(token, _)| *token == Token::Sign(sign)).map(|(_, at)| at.clone());
    // Where `;` parts the values, a comma is likely meant as a decimal mark.
    if let Some((comma, _)) = place_of(",").zip(place_of(";")) {
        return Err(Mistake::new(comma, "part all values with , or all with ; and write numbers as in 1234.5"));
    }
    parser.expect("=")?;
    let whole = formula(&mut parser)?;
    let what = match parser.peek() {
        Token::End => return Ok(whole),
        Token::Word(_) => "an operator is missing; a column's name stands in square brackets",
        Token::Sign(")") => "this ) has no ( before it",
        Token::Sign("," | ";") => "this is out of place; write numbers as in 1234.5",
        _ => "an operator is missing",
    };
    Err(parser.mistake(what))
}

fn token(rest: &str, first: char) -> Result<(Token, usize), String> {
    if let Some(len) = number_length(rest) {
        return Ok((Token::Number(rest[..len].into()), len));
    }
    match first {
        '"' => quoted(rest, first).map(|(text, len)| (Token::Text(text), len)),
        '[' => column(rest),
        '\'' | '‘' | '’' | '“' | '”' => {
            Err("write \"text\" in plain double quotes, and a [column] in brackets".into())
        }
        '$' | ':' | '!' => Err("there are no cells here; name a column, as in [Amount]".into()),
        _ if is_word(first) => Ok(word(rest)),
        _ => match SIGNS.into_iter().find(|sign| rest.starts_with(sign)) {
            Some(sign) => Ok((Token::Sign(sign), sign.len())),
            None => Err(format!("{first} has no meaning here; a column's name stands in square brackets")),
        },
    }
}

/// `[Name]`; or as Excel copies it, `[@Name]` or `[@[Long name]]`.
fn column(rest: &str) -> Result<(Token, usize), String> {
    let (opening, closing) = [("[@[", "]]"), ("[@", "]"), ("[", "]")]
        .into_iter()
        .find(|(opening, _)| rest.starts_with(opening))
        .expect("it starts with a bracket");
    let (mut name, mut characters) = (String::new(), rest.char_indices().skip(opening.len()).peekable());
    while let Some((at, character)) = characters.next() {
        if rest[at..].starts_with(closing) {
            return Ok((Token::Name(name), at + closing.len()));
        }
        let escaped = characters.next_if(|(_, next)| character == '\'' && ESCAPED.contains(next));
        name.push(escaped.map_or(character, |(_, escaped)| escaped));
    }
    Err("this [ is never closed".into())
}

fn formula(parser: &mut Parser) -> Parsed {
    parser.nested(|parser| chain(parser, 0))
}

/// Operands between the operators from the level `least` on.
fn chain(parser: &mut Parser, least: usize) -> Parsed {
    let start = parser.here().start;
    let mut left = signed(parser)?;
    while let Token::Sign(sign) = *parser.peek()
        && let Some(level) = (least..OPERATORS.len()).find(|&level| OPERATORS[level].contains(&sign))
    {
        parser.next += 1;
        let right = parser.nested(|parser| chain(parser, level + 1))?;
        left = parser.made(start, Form::Excel(sign.into(), vec![left, right]))?;
    }
    Ok(left)
}

/// A minus sign binds more tightly than `^`, as in Excel.
fn signed(parser: &mut Parser) -> Parsed {
    let start = parser.here().start;
    if parser.take("+") {
        return parser.nested(signed);
    } else if parser.take("-") {
        let operand = parser.nested(signed)?;
        return parser.made(start, Form::Excel("negate".into(), vec![operand]));
    }
    let mut value = operand(parser)?;
    while parser.take("%") {
        value = parser.made(start, Form::Excel("%".into(), vec![value]))?;
    }
    Ok(value)
}

fn operand(parser: &mut Parser) -> Parsed {
    let (at, token) = (parser.here(), parser.peek().clone());
    parser.next += usize::from(token != Token::End);
    let form = match token {
        Token::Sign("(") => {
            let inner = formula(parser)?;
            return parser.expect(")").map(|()| inner);
        }
        Token::Number(digits) => Form::Number(digits),
        Token::Text(text) => Form::Text(text),
        Token::Name(name) => Form::Name(vec![name]),
        Token::Word(word) => match (word.to_uppercase(), parser.take("(")) {
            (truth, has_brackets) if truth == "TRUE" || truth == "FALSE" => {
                if has_brackets {
                    parser.expect(")")?;
                }
                Form::Boolean(truth == "TRUE")
            }
            (function, true) => Form::Excel(function, arguments(parser)?),
            _ => Form::Name(vec![word]),
        },
        _ => return Err(Mistake::new(at, "a value is missing here")),
    };
    parser.made(at.start, form)
}

/// A function's values, and the bracket after them.
fn arguments(parser: &mut Parser) -> Result<Vec<Expression>, Mistake> {
    if parser.take(")") {
        return Ok(Vec::new());
    }
    let mut values = vec![formula(parser)?];
    while parser.take(",") || parser.take(";") {
        values.push(formula(parser)?);
    }
    parser.expect(")").map(|()| values)
}
