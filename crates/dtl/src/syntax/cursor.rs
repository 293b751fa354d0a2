//! Steps through the tokens, and words what is amiss where it stands.

use fanfold_mapping::{limits, nearest};
use fanfold_protocol::Diagnostic;

use super::tokens::{Literal, Name, Token};
use crate::diagnostics::refusal;
use crate::limits::LIST_ITEMS;

pub struct Cursor {
    tokens: Vec<(Token, u64)>,
    next: usize,
    /// The option in hand.
    option: String,
}

impl Cursor {
    pub fn new(tokens: Vec<(Token, u64)>) -> Self {
        Self { tokens, next: 0, option: String::new() }
    }

    pub fn peek(&self) -> &Token {
        &self.tokens[self.next].0
    }

    pub fn advance(&mut self) {
        self.next = (self.next + 1).min(self.tokens.len() - 1);
    }

    pub fn is_at_option_end(&self) -> bool {
        matches!(self.peek(), Token::Option(_) | Token::End)
    }

    /// Of the next token; or of the last, since what an option lacks is not missing from the next one.
    pub fn line(&self) -> u64 {
        if self.is_at_option_end() { self.last_line() } else { self.tokens[self.next].1 }
    }

    pub fn last_line(&self) -> u64 {
        self.tokens[self.next.saturating_sub(1)].1
    }

    pub fn take_option(&mut self) -> Option<Name> {
        let (Token::Option(option), line) = self.tokens[self.next].clone() else { return None };
        self.option.clone_from(&option);
        self.advance();
        Some(Name { text: option, line })
    }

    pub fn pass_option(&mut self) {
        while !self.is_at_option_end() {
            self.advance();
        }
    }

    /// For the token that was just taken.
    pub fn refusal(&self, what: impl std::fmt::Display) -> Diagnostic {
        refusal(self.last_line(), format!("{}: {what}", self.option))
    }

    pub fn lacks(&self, wanted: &str) -> Diagnostic {
        refusal(self.line(), format!("{} needs {wanted} before {}.", self.option, self.peek()))
    }

    /// For a next token that is none of the keywords that may stand there.
    pub fn unknown(&self, known: &[&str]) -> Diagnostic {
        let found = self.peek().to_string();
        let advice = match nearest(&found, known) {
            _ if known.is_empty() => "Take it away, or put a comma or an operator before it.".into(),
            Some(nearest) if !nearest.eq_ignore_ascii_case(&found) => format!("Did you mean {nearest}?"),
            _ => format!("It reads {}.", known.join(", ")),
        };
        refusal(self.line(), format!("{}: Fanfold does not read {found} here. {advice}", self.option))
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

    pub fn expect(&mut self, wanted: &str) -> Result<(), Diagnostic> {
        if self.take(wanted) { Ok(()) } else { Err(self.lacks(wanted)) }
    }

    pub fn one_of(&mut self, known: &[&'static str]) -> Result<&'static str, Diagnostic> {
        match known.iter().find(|keyword| self.take(keyword)) {
            Some(keyword) => Ok(keyword),
            None if self.is_at_option_end() => Err(self.lacks(&known.join(" or "))),
            None => Err(self.unknown(known)),
        }
    }

    /// Gives `each` the keywords up to the option's end. They come in any order, but only once.
    pub fn keywords(
        &mut self,
        known: &[&'static str],
        mut each: impl FnMut(&mut Self, &'static str) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let mut seen = Vec::new();
        while !self.is_at_option_end() {
            let keyword = self.one_of(known)?;
            if seen.contains(&keyword) {
                return Err(self.refusal(format_args!("{keyword} is given twice. Take one away.")));
            }
            seen.push(keyword);
            each(self, keyword)?;
        }
        Ok(())
    }

    /// One or more, between commas.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T, Diagnostic>) -> Result<Vec<T>, Diagnostic> {
        let mut items = vec![item(self)?];
        while self.take(",") {
            if items.len() == LIST_ITEMS {
                return Err(self.refusal(format_args!("a list may have at most {} items.", items.len())));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn name(&mut self) -> Result<Name, Diagnostic> {
        let (Token::Word(text) | Token::Name(text), line) = self.tokens[self.next].clone() else {
            return Err(self.lacks("a name"));
        };
        self.advance();
        Ok(Name { text, line })
    }

    pub fn raw(&mut self, wanted: &str) -> Result<String, Diagnostic> {
        let Token::Raw(text) = self.peek().clone() else { return Err(self.lacks(wanted)) };
        self.advance();
        Ok(text)
    }

    pub fn literal(&mut self) -> Result<Literal, Diagnostic> {
        let Token::Literal(literal) = self.peek().clone() else { return Err(self.lacks("a character in quotes")) };
        self.advance();
        Ok(literal)
    }

    pub fn count(&mut self) -> Result<u32, Diagnostic> {
        let Token::Number(digits) = self.peek().clone() else { return Err(self.lacks("a number")) };
        self.advance();
        digits.parse().map_err(|_| self.refusal(format_args!("{digits} must be a whole number up to {}.", u32::MAX)))
    }

    pub fn length(&mut self) -> Result<u32, Diagnostic> {
        match self.count()? {
            length @ 1..=limits::POSITION => Ok(length),
            _ => Err(self.refusal(format_args!("a length must be from 1 to {}.", limits::POSITION))),
        }
    }
}
