//! `$NAME` and `${NAME}`, in paths and in texts.

use super::tokens::{Literal, Token};

pub type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

/// With their values. An empty one would name another file, so it counts as unset.
pub fn expanded(mut text: &str, variables: Variables) -> Result<String, String> {
    let mut whole = String::new();
    while let Some((before, after)) = text.split_once('$') {
        let name;
        (name, text) = match after.strip_prefix('{') {
            Some(braced) => braced.split_once('}').ok_or("has a ${ that is never closed. End it with }.")?,
            // Such as a price.
            None if after.starts_with(|c: char| c.is_ascii_digit()) => ("", after),
            None => after.split_at(after.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(after.len())),
        };
        let value = if name.is_empty() { Some("$".into()) } else { variables(name).filter(|value| !value.is_empty()) };
        whole += before;
        whole += &value.ok_or_else(|| format!("needs the variable {name}. Set it in the environment."))?;
    }
    Ok(whole + text)
}

/// A text whose variable is not set is a fault only if it is used.
pub fn expand_texts(tokens: &mut [(Token, u64)], variables: Variables) {
    for (token, _) in tokens {
        if let Token::Literal(literal) = token
            && let Literal::Text(text) = literal
        {
            *literal = expanded(text, variables).map_or_else(Literal::Unset, Literal::Text);
        }
    }
}
