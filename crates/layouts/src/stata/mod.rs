//! Stata: `infile` and `infix` dictionaries, and the `infix` command of a do-file.

mod commands;

use fanfold_mapping::{Field, FieldType, Input};
use fanfold_protocol::Diagnostic;

use crate::draft::Draft;
use crate::notation::{of_type, printed, scaled};
use crate::setup::{self, Pointer, format_parts, numbered_names};
use crate::tokens::{self, Cursor, Token, through, whole_number};
use crate::wording::fault;

fn tokens(text: &str) -> Vec<Token<'_>> {
    tokens::split(text, |rest, _, starts_line| {
        (rest.starts_with("//") || (starts_line && rest.starts_with('*'))).then(|| through(rest, "\n"))
    })
}

/// Where the variables start, and whether they are written as `infix` has them.
fn opening<'a>(tokens: &'a [Token<'a>]) -> Option<(Cursor<'a>, bool)> {
    let starts_line = |at: &usize| *at == 0 || tokens[at - 1].line < tokens[*at].line;
    let last_using = tokens.iter().rposition(|token| token.is("using"));
    (0..tokens.len()).filter(starts_line).find_map(|at| {
        let mut cursor = Cursor::new(&tokens[at..]);
        cursor.eat_any(&["quietly", "qui"]);
        let is_infix = cursor.eat("infix");
        cursor.eat("infile");
        if cursor.eat("dictionary") {
            let line = cursor.line;
            if cursor.eat("using") {
                while cursor.take_if(|token| !token.is("{") && token.line <= line + 1).is_some() {}
            }
            return cursor.eat("{").then_some((cursor, is_infix));
        }
        let has_columns = cursor.rest.iter().take(6).any(|token| token.number().is_some());
        (is_infix && has_columns && last_using > Some(at)).then_some((cursor, true))
    })
}

pub fn recognises(text: &str) -> bool {
    (text.contains("dictionary") || text.contains("infix")) && opening(&tokens(text)).is_some()
}

pub fn read(text: &str) -> Result<Vec<Draft>, Diagnostic> {
    let tokens = tokens(text);
    let (mut cursor, is_infix) = opening(&tokens).ok_or_else(|| fault(1, "expected a dictionary"))?;
    let (mut input, mut pointer) = (Input::default(), Pointer::default());
    while !cursor.eat_any(&["}", "using"]) {
        if cursor.is_done() {
            return Err(fault(cursor.line, "the dictionary has no closing “}”; it may have been cut short"));
        }
        if is_infix {
            infix_item(&mut cursor, &mut pointer, &mut input)
        } else {
            infile_item(&mut cursor, &mut pointer, &mut input)
        }?;
    }
    let mut record = pointer.into_record();
    let extras = commands::follow(text, &tokens, &cursor, &mut record.fields)?;
    Ok(setup::draft(input, vec![record], Vec::new(), extras))
}

/// The reading for the storage type that may stand before a name.
fn storage_type(cursor: &mut Cursor) -> Option<Field> {
    let is_string = |token: &Token| {
        token.text.strip_prefix("str").is_some_and(|size| ["", "L"].contains(&size) || whole_number(size).is_some())
    };
    if cursor.eat_any(&["byte", "int", "long"]) {
        Some(scaled(0))
    } else if cursor.eat_any(&["float", "double"]) {
        Some(printed(0))
    } else {
        cursor.take_if(is_string).map(|_| Field::default())
    }
}

fn infile_item(cursor: &mut Cursor, pointer: &mut Pointer, input: &mut Input) -> Result<(), Diagnostic> {
    let directives =
        ["_column", "_col", "_skip", "_line", "_lines", "_newline", "_lrecl", "_firstlineoffile", "_first"];
    if let Some(directive) = cursor.take_if(|token| token.is_any(&directives)) {
        let mut number = 1;
        if cursor.eat("(") {
            number = cursor.number("a number")?;
            cursor.expect(")")?;
        }
        match directive.text.to_ascii_lowercase().as_str() {
            "_column" | "_col" => pointer.column = number.saturating_sub(1),
            "_skip" => pointer.skip(number),
            "_line" => pointer.go_to_line(number),
            "_lines" => pointer.lines = number,
            "_newline" => pointer.go_to_line(pointer.line.saturating_add(number)),
            "_lrecl" => input.record_length = Some(number),
            _ => input.skip_lines = number.saturating_sub(1),
        }
        return Ok(());
    }
    let declared = storage_type(cursor);
    let (name, line) = (cursor.name()?, cursor.line);
    if cursor.eat(":") {
        cursor.name()?;
    }
    let format = if cursor.eat("%") { cursor.take().map_or("", |token| token.text) } else { "" };
    let letter = format.chars().next_back().filter(|letter| "fgesS".contains(*letter));
    let parts = letter.and_then(|_| format_parts(&format[..format.len() - 1])).filter(|(name, ..)| name.is_empty());
    let Some((_, Some(width), scale)) = parts else {
        return Err(fault(line, format!("“{name}” has no fixed width; give it a format such as %8f or %12s")));
    };
    let reading = match (letter, declared) {
        (Some('s' | 'S'), _) => Field::default(),
        (_, Some(declared)) if declared.field_type == FieldType::Text => declared,
        (Some('e'), _) if scale == 0 => of_type(FieldType::Float),
        (_, Some(declared)) if scale == 0 => declared,
        _ => printed(scale),
    };
    while cursor.take_if(|token| token.quoted).is_some() {}
    pointer.read_next(line, name, &reading, width)
}

fn infix_item(cursor: &mut Cursor, pointer: &mut Pointer, input: &mut Input) -> Result<(), Diagnostic> {
    if cursor.eat("/") {
        pointer.next_line();
    } else if let Some(number) = cursor.eat_number() {
        if cursor.eat("lines") {
            pointer.lines = number;
        } else if cursor.eat_any(&["firstlineoffile", "firstline", "first"]) {
            input.skip_lines = number.saturating_sub(1);
        } else {
            cursor.expect(":")?;
            pointer.go_to_line(number);
        }
    } else {
        let reading = storage_type(cursor).unwrap_or_else(|| printed(0));
        let (name, line) = (cursor.name()?, cursor.line);
        let names = if cursor.eat("-") { numbered_names(line, name, cursor.name()?)? } else { vec![name.into()] };
        if cursor.sees(1, ":") {
            pointer.go_to_line(cursor.number("a line’s number")?);
            cursor.take();
        }
        pointer.read_each(line, &names, &reading, cursor.columns()?)?;
    }
    Ok(())
}
