//! Words, quoted texts and marks with their lines, for the layouts that are written in a language.

use fanfold_protocol::Diagnostic;

use crate::wording::fault;

/// Bytes in a name or a property, which a range or a group may hand on to thousands of fields.
const LONGEST_WORD: usize = 256;

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// Without its quotes.
    pub text: &'a str,
    pub line: u64,
    pub quoted: bool,
}

impl Token<'_> {
    pub fn is(&self, word: &str) -> bool {
        !self.quoted && self.text.eq_ignore_ascii_case(word)
    }

    pub fn is_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }

    pub fn is_name(&self) -> bool {
        !self.quoted && self.text.starts_with(|c: char| c.is_alphabetic() || c == '_')
    }

    pub fn short(self) -> Result<Self, Diagnostic> {
        let too_long = || fault(self.line, format!("a name or a property may hold at most {LONGEST_WORD} bytes"));
        Some(self).filter(|token| token.text.len() <= LONGEST_WORD).ok_or_else(too_long)
    }

    pub fn number(&self) -> Option<u32> {
        whole_number(self.text).filter(|_| !self.quoted)
    }
}

/// Digits alone. A number too large for any layout stays too large.
pub fn whole_number(text: &str) -> Option<u32> {
    (!text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())).then(|| text.parse().unwrap_or(u32::MAX))
}

/// The length of `text` up to and with `end`, or all of it.
pub fn through(text: &str, end: &str) -> usize {
    text.find(end).map_or(text.len(), |at| at + end.len())
}

/// `comment` is given the rest of the text, the token before it, and whether that is on an earlier
/// line. It says how long the comment is that starts there, if it is of another sort than `/* */`.
pub fn split<'a>(text: &'a str, comment: impl Fn(&str, Option<&Token>, bool) -> Option<usize>) -> Vec<Token<'a>> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let (mut tokens, mut rest, mut line) = (Vec::<Token>::new(), text, 1);
    while let Some(first) = rest.chars().next() {
        let starts_line = tokens.last().is_none_or(|last| last.line < line);
        let len = if first.is_whitespace() {
            first.len_utf8()
        } else if rest.starts_with("/*") {
            through(rest, "*/")
        } else if let Some(len) = comment(rest, tokens.last(), starts_line) {
            len
        } else if first == '"' || first == '\'' {
            let end = rest[1..].find([first, '\n']).map_or(rest.len(), |at| at + 1);
            tokens.push(Token { text: &rest[1..end], line, quoted: true });
            rest.len().min(end + 1)
        } else {
            let len = if is_word(first) { rest.find(|c| !is_word(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
            tokens.push(Token { text: &rest[..len], line, quoted: false });
            len
        };
        line += rest[..len].matches('\n').count() as u64;
        rest = &rest[len..];
    }
    tokens
}

/// A place in some tokens.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub rest: &'a [Token<'a>],
    /// Of the token last taken.
    pub line: u64,
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: &'a [Token<'a>]) -> Self {
        Self { rest: tokens, line: tokens.first().map_or(1, |first| first.line) }
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    /// Whether the token so far ahead is `word`.
    pub fn sees(&self, ahead: usize, word: &str) -> bool {
        self.rest.get(ahead).is_some_and(|token| token.is(word))
    }

    pub fn take_if(&mut self, wanted: impl Fn(&Token) -> bool) -> Option<Token<'a>> {
        let (first, rest) = self.rest.split_first().filter(|(first, _)| wanted(first))?;
        (self.rest, self.line) = (rest, first.line);
        Some(*first)
    }

    pub fn take(&mut self) -> Option<Token<'a>> {
        self.take_if(|_| true)
    }

    pub fn eat(&mut self, word: &str) -> bool {
        self.eat_any(&[word])
    }

    pub fn eat_any(&mut self, words: &[&str]) -> bool {
        self.take_if(|token| token.is_any(words)).is_some()
    }

    pub fn eat_number(&mut self) -> Option<u32> {
        self.take_if(|token| token.number().is_some())?.number()
    }

    pub fn expect(&mut self, word: &str) -> Result<(), Diagnostic> {
        if self.eat(word) { Ok(()) } else { Err(self.expected(&format!("“{word}”"))) }
    }

    pub fn number(&mut self, what: &str) -> Result<u32, Diagnostic> {
        self.eat_number().ok_or_else(|| self.expected(what))
    }

    pub fn name(&mut self) -> Result<&'a str, Diagnostic> {
        let name = self.take_if(|token| token.is_name()).ok_or_else(|| self.expected("a field’s name"))?;
        Ok(name.short()?.text)
    }

    /// Columns such as `13-20` or `7`, counted from 1, as a 0-based range.
    pub fn columns(&mut self) -> Result<std::ops::Range<u32>, Diagnostic> {
        let first = self.number("columns such as 13-20")?;
        let last = if self.eat("-") { self.number("the last column")? } else { first };
        if first == 0 || last < first {
            return Err(fault(self.line, format!("the columns {first}-{last} must count upwards from 1 or more")));
        }
        Ok(first - 1..last)
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        match self.rest.first() {
            Some(found) => {
                let text: String = found.text.chars().take(40).collect();
                fault(found.line, format!("expected {what}, but found “{text}”"))
            }
            None => fault(self.line, format!("expected {what}, but the statement ends")),
        }
    }
}
