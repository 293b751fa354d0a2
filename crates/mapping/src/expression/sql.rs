//! Tokens to a tree, by the precedence of SQL's operators.

use super::parser::{Parsed, Parser};
use super::quoting::KEYWORDS;
use super::syntax::{Expression, Form, Mistake};
use super::tokens::{Token, sql_token, tokens};
use crate::field_type::FieldType;
use crate::limits;
use crate::names::suggestion;

const OR: u8 = 1;
const AND: u8 = 2;
const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const CONCATENATION: u8 = 5;
const SUM: u8 = 6;
const PRODUCT: u8 = 7;
const SIGN: u8 = 8;

const SQL_TYPES: [(&str, FieldType); 9] = [
    ("varchar", FieldType::Text),
    ("char", FieldType::Text),
    ("int", FieldType::Integer),
    ("bigint", FieldType::Integer),
    ("numeric", FieldType::Decimal),
    ("double", FieldType::Float),
    ("real", FieldType::Float),
    ("timestamp", FieldType::Datetime),
    ("bool", FieldType::Boolean),
];

pub fn parse(text: &str) -> Parsed {
    let mut parser = Parser::new(tokens(text, sql_token)?);
    let whole = parser.expression(OR)?;
    match (parser.peek(), &parser.tokens[parser.next - 1].0) {
        (Token::End, _) => Ok(whole),
        (Token::Word(_), Token::Word(_)) => {
            Err(parser.mistake("an operator is missing; a name with blanks needs double quotes"))
        }
        (Token::Sign(")"), _) => Err(parser.mistake("this ) has no ( before it")),
        (Token::Sign(","), _) => Err(parser.mistake("this comma is out of place; write numbers as in 1234.5")),
        _ => Err(parser.mistake("an operator is missing")),
    }
}

impl Parser {
    fn call(&self, start: usize, name: &str, operands: Vec<Expression>) -> Parsed {
        self.made(start, Form::Call(name.into(), operands))
    }

    /// An expression whose operators bind at least as tightly as `least`.
    fn expression(&mut self, least: u8) -> Parsed {
        self.nested(|parser| parser.chain(least))
    }

    fn chain(&mut self, least: u8) -> Parsed {
        let start = self.here().start;
        let mut left = self.operand(start)?;
        while let Some((name, binding)) = self.operator().filter(|(_, binding)| *binding >= least) {
            left = match name {
                "is" | "not" | "in" | "between" | "like" | "ilike" => self.test(start, left)?,
                _ => {
                    self.next += 1;
                    let right = self.expression(binding + 1)?;
                    self.call(start, name, vec![left, right])?
                }
            };
        }
        Ok(left)
    }

    fn operator(&self) -> Option<(&'static str, u8)> {
        let keyword = || KEYWORDS.into_iter().find(|keyword| self.is_at(keyword));
        let name = if let Token::Sign(sign) = self.peek() { *sign } else { keyword()? };
        Some(match name {
            "or" => (name, OR),
            "and" => (name, AND),
            "!=" => ("<>", COMPARISON),
            "==" => ("=", COMPARISON),
            "=" | "<>" | "<" | "<=" | ">" | ">=" | "is" | "not" | "in" | "between" | "like" | "ilike" => {
                (name, COMPARISON)
            }
            "||" => (name, CONCATENATION),
            "+" | "-" => (name, SUM),
            "*" | "/" | "%" => (name, PRODUCT),
            _ => return None,
        })
    }

    /// The tests that NOT can stand inside.
    fn test(&mut self, start: usize, subject: Expression) -> Parsed {
        let (asks_null, is_negated) = (self.take("is"), self.take("not"));
        let mut operands = vec![subject];
        let name = if asks_null {
            self.expect("null")?;
            "is null"
        } else if self.take("in") {
            self.expect("(")?;
            operands.extend(self.list()?);
            "in"
        } else if self.take("between") {
            operands.push(self.expression(COMPARISON + 1)?);
            self.expect("and")?;
            operands.push(self.expression(COMPARISON + 1)?);
            "between"
        } else {
            let name = ["like", "ilike"].into_iter().find(|name| self.take(name));
            let name = name.ok_or_else(|| self.mistake("IN, BETWEEN or LIKE must follow this NOT"))?;
            operands.push(self.expression(COMPARISON + 1)?);
            if self.take("escape") {
                operands.push(self.expression(SIGN)?);
            }
            name
        };
        let test = self.call(start, name, operands)?;
        if is_negated { self.call(start, "not", vec![test]) } else { Ok(test) }
    }

    /// Expressions between commas, and the bracket after them.
    fn list(&mut self) -> Result<Vec<Expression>, Mistake> {
        let mut items = vec![self.expression(OR)?];
        while self.take(",") {
            items.push(self.expression(OR)?);
        }
        self.expect(")").map(|()| items)
    }

    fn operand(&mut self, start: usize) -> Parsed {
        for (sign, name, binding) in [("not", "not", NOT), ("-", "negate", SIGN), ("+", "positive", SIGN)] {
            if self.take(sign) {
                let operand = self.expression(binding)?;
                return self.call(start, name, vec![operand]);
            }
        }
        if self.take("(") {
            let inner = self.expression(OR)?;
            return self.expect(")").map(|()| inner);
        }
        if self.take("case") {
            return self.case(start);
        }
        let form = match self.peek().clone() {
            Token::Number(digits) => Form::Number(digits),
            Token::Text(text) => Form::Text(text),
            Token::Name(_) => return self.name(start),
            Token::Word(word) => match word.to_lowercase().as_str() {
                "null" => Form::Null,
                truth @ ("true" | "false") => Form::Boolean(truth == "true"),
                word if KEYWORDS.contains(&word) => {
                    return Err(self.mistake("a value is missing; a column of this name needs double quotes"));
                }
                word => return self.word(start, word),
            },
            _ => return Err(self.mistake("a value is missing here")),
        };
        self.next += 1;
        self.made(start, form)
    }

    fn name(&mut self, start: usize) -> Parsed {
        let mut parts = Vec::new();
        while parts.is_empty() || self.take(".") {
            let (Token::Word(part) | Token::Name(part)) = self.peek() else {
                return Err(self.mistake("a name is missing here"));
            };
            parts.push(part.clone());
            self.next += 1;
        }
        self.made(start, Form::Name(parts))
    }

    /// A function, a literal such as `DATE '2026-01-31'`, or a column.
    fn word(&mut self, start: usize, word: &str) -> Parsed {
        match (&self.tokens[self.next + 1].0, type_named(word)) {
            (Token::Sign("("), _) => {
                self.next += 2;
                self.function(start, word)
            }
            (Token::Text(_), Some(literal_type)) => {
                self.next += 1;
                let text = self.operand(self.here().start)?;
                self.made(start, Form::Cast(Box::new(text), literal_type, None))
            }
            _ => self.name(start),
        }
    }

    fn function(&mut self, start: usize, name: &str) -> Parsed {
        let inside = self.here().start;
        let operands = match (name, self.peek().clone()) {
            ("cast", _) => return self.cast(start),
            ("extract", Token::Word(part)) => {
                self.next += 1;
                self.expect("from")?;
                let moment = self.list()?;
                return self.call(start, &part.to_lowercase(), moment);
            }
            _ if self.is_at("distinct") => return Err(self.mistake("DISTINCT is a step of its own; put it first")),
            _ if self.take(")") => Vec::new(),
            _ if self.take("*") => {
                let star = self.made(inside, Form::Star)?;
                self.expect(")").map(|()| vec![star])?
            }
            _ => self.list()?,
        };
        self.call(start, name, operands)
    }

    fn cast(&mut self, start: usize) -> Parsed {
        let operand = self.expression(OR)?;
        self.expect("as")?;
        let word = if let Token::Word(word) = self.peek() { word.to_lowercase() } else { String::new() };
        let unknown = || format!("this is no type; {}", suggestion(&word, &FieldType::ALL.map(FieldType::name)));
        let target = type_named(&word).ok_or_else(|| self.mistake(unknown()))?;
        self.next += 1;
        let mut digits = None;
        if target == FieldType::Decimal && self.take("(") {
            digits = Some((self.digits()?, if self.take(",") { self.digits()? } else { 0 }));
            self.expect(")")?;
        }
        self.expect(")")?;
        self.made(start, Form::Cast(Box::new(operand), target, digits))
    }

    fn digits(&mut self) -> Result<u8, Mistake> {
        let count = if let Token::Number(count) = self.peek() { count.parse::<u8>().ok() } else { None };
        let count = count.filter(|count| usize::from(*count) <= limits::DIGITS);
        let count =
            count.ok_or_else(|| self.mistake(format!("a number of digits up to {} belongs here", limits::DIGITS)))?;
        self.next += 1;
        Ok(count)
    }

    fn case(&mut self, start: usize) -> Parsed {
        let mut operands = Vec::new();
        if !self.is_at("when") {
            operands.push(self.expression(OR)?);
        }
        let name = if operands.is_empty() { "case" } else { "case of" };
        while operands.len() < 2 || self.is_at("when") {
            for keyword in ["when", "then"] {
                self.expect(keyword)?;
                operands.push(self.expression(OR)?);
            }
        }
        operands.push(if self.take("else") { self.expression(OR)? } else { self.made(start, Form::Null)? });
        self.expect("end")?;
        self.call(start, name, operands)
    }
}

fn type_named(word: &str) -> Option<FieldType> {
    let own = FieldType::ALL.map(|field_type| (field_type.name(), field_type));
    own.into_iter().chain(SQL_TYPES).find(|(name, _)| *name == word).map(|(_, field_type)| field_type)
}
