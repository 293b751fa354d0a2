//! The clauses of SPECIAL-NAMES that change what a picture means.

use fanfold_protocol::Diagnostic;

use super::picture::{SpecialNames, shows_decimal_comma};
use crate::tokens::{Cursor, Token};
use crate::wording::fault;

const MOST_CURRENCIES: usize = 100;

/// Also gives the tokens after the last sentence with such a clause.
pub fn read<'a>(tokens: &'a [Token<'a>]) -> Result<(SpecialNames, &'a [Token<'a>]), Diagnostic> {
    let (mut names, mut cursor, mut rest) = (SpecialNames::default(), Cursor::new(tokens), tokens);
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
        } else if token.is("currency") && !is_named && read_currency(&mut cursor, &mut names)? {
            has_clause = true;
        }
        // What follows a level number is an item's name.
        is_named = token.number().is_some();
    }
    Ok((names, rest))
}

/// `SIGN IS "EUR" WITH PICTURE SYMBOL "U"`. Says whether that is what follows.
fn read_currency(cursor: &mut Cursor, names: &mut SpecialNames) -> Result<bool, Diagnostic> {
    let is_clause = cursor.eat("sign") | cursor.eat("is");
    let Some(sign) = cursor.take_if(|token| token.quoted) else {
        return if is_clause { Err(cursor.expected("the currency sign in quotes")) } else { Ok(false) };
    };
    cursor.eat("with");
    let has_symbol = cursor.eat_any(&["pic", "picture"]) && cursor.eat("symbol");
    let symbol = cursor.take_if(|token| token.quoted && has_symbol).unwrap_or(sign);
    if names.currencies.len() == MOST_CURRENCIES {
        return Err(fault(sign.line, format!("a copybook may name at most {MOST_CURRENCIES} currency signs")));
    }
    let sign = sign.short()?.text;
    names.currencies.extend(symbol.text.to_uppercase().chars().next().map(|symbol| (symbol, sign.into())));
    Ok(true)
}
