//! A place among the tokens, with the limit on nesting. Both syntaxes are parsed with it.

use std::ops::Range;

use super::syntax::{Expression, Form, Mistake};
use super::tokens::Token;
use crate::limits;

pub type Parsed = Result<Expression, Mistake>;

pub struct Parser {
    pub tokens: Vec<(Token, Range<usize>)>,
    pub next: usize,
    depth: usize,
}

fn too_deep(at: Range<usize>) -> Mistake {
    Mistake::new(at, format!("an expression may nest at most {} operations deep", limits::EXPRESSION_DEPTH))
}

impl Parser {
    pub fn new(tokens: Vec<(Token, Range<usize>)>) -> Self {
        Self { tokens, next: 0, depth: 0 }
    }

    /// Parses what stands within something else.
    pub fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        if self.depth == limits::EXPRESSION_DEPTH {
            return Err(too_deep(self.here()));
        }
        self.depth += 1;
        parse(self).inspect(|_| self.depth -= 1)
    }

    pub fn peek(&self) -> &Token {
        &self.tokens[self.next].0
    }

    pub fn here(&self) -> Range<usize> {
        self.tokens[self.next].1.clone()
    }

    pub fn mistake(&self, what: impl Into<String>) -> Mistake {
        Mistake::new(self.here(), what)
    }

    pub fn is_at(&self, wanted: &str) -> bool {
        match self.peek() {
            Token::Word(word) => word.eq_ignore_ascii_case(wanted),
            Token::Sign(sign) => *sign == wanted,
            _ => false,
        }
    }

    pub fn take(&mut self, wanted: &str) -> bool {
        let is_there = self.is_at(wanted);
        self.next += usize::from(is_there);
        is_there
    }

    pub fn expect(&mut self, wanted: &str) -> Result<(), Mistake> {
        if self.take(wanted) { Ok(()) } else { Err(self.mistake(format!("{} is missing here", wanted.to_uppercase()))) }
    }

    /// What reaches from `start` to the last token taken.
    pub fn made(&self, start: usize, form: Form) -> Parsed {
        let mut made = Expression { at: start..self.tokens[self.next - 1].1.end, form, depth: 0 };
        made.depth = 1 + made.operands().iter().map(|operand| operand.depth).max().unwrap_or(0);
        if made.depth > limits::EXPRESSION_DEPTH { Err(too_deep(made.at)) } else { Ok(made) }
    }
}
