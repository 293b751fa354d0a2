//! The clauses of SPECIAL-NAMES that change what a picture means.

use fanfold_protocol::Diagnostic;

use super::super::draft::fault;
use super::super::tokens::{Cursor, Token};
use super::picture::shows_decimal_comma;

const MOST_CURRENCIES: usize = 100;

#[derive(Default)]
pub struct SpecialNames {
    pub has_decimal_comma: bool,
    /// A copybook seldom has the clause, but one picture that shows it speaks for those that could go either way.
    pub seems_decimal_comma: bool,
    /// Each symbol that stands for a currency in a picture, and what is printed for it.
    pub currencies: Vec<(char, String)>,
}

impl SpecialNames {
    /// Also gives the tokens after the last sentence with such a clause.
    pub fn read<'a>(tokens: &'a [Token<'a>]) -> Result<(Self, &'a [Token<'a>]), Diagnostic> {
        let (mut names, mut cursor, mut rest) = (Self::default(), Cursor::new(tokens), tokens);
        let (mut has_clause, mut is_named) = (false, false);
        while let Some(token) = cursor.take() {
            if token.is(".") && std::mem::take(&mut has_clause) {
                rest = cursor.rest;
            } else if token.is_any(&["pic", "picture"]) {
                cursor.eat("is");
                names.seems_decimal_comma |= cursor.take().is_some_and(|picture| shows_decimal_comma(picture.text));
            } else if token.is("decimal-point") && !is_named {
                cursor.eat("is");
                cursor.expect("comma")?;
                (names.has_decimal_comma, has_clause) = (true, true);
            } else if token.is("currency") && !is_named && names.read_currency(&mut cursor)? {
                has_clause = true;
            }
            // What follows a level number is an item's name.
            is_named = token.number().is_some();
        }
        Ok((names, rest))
    }

    /// `SIGN IS "EUR" WITH PICTURE SYMBOL "U"`. Says whether that is what follows.
    fn read_currency(&mut self, cursor: &mut Cursor) -> Result<bool, Diagnostic> {
        let is_clause = cursor.eat("sign") | cursor.eat("is");
        let Some(sign) = cursor.take_if(|token| token.quoted) else {
            return if is_clause { Err(cursor.expected("the currency sign in quotes")) } else { Ok(false) };
        };
        cursor.eat("with");
        let has_symbol = cursor.eat_any(&["pic", "picture"]) && cursor.eat("symbol");
        let symbol = cursor.take_if(|token| token.quoted && has_symbol).unwrap_or(sign);
        if self.currencies.len() == MOST_CURRENCIES {
            return Err(fault(sign.line, format!("a copybook may name at most {MOST_CURRENCIES} currency signs")));
        }
        let sign = sign.short()?.text;
        self.currencies.extend(symbol.text.to_uppercase().chars().next().map(|symbol| (symbol, sign.into())));
        Ok(true)
    }
}
