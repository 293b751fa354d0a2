//! Stata: `infile` and `infix` dictionaries, and the `infix` command of a do-file.

use std::collections::BTreeMap;

use fanfold_mapping::{Field, FieldType, Input};
use fanfold_protocol::Diagnostic;

use super::draft::{Draft, fault};
use super::notation::{of_type, printed, scaled};
use super::selection::Choice;
use super::setup::{self, Pointer, Remarks, format_parts, numbered_names};
use super::tokens::{self, Cursor, Token, through, whole_number};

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
    let mut remarks = Remarks::default();
    remarks.selection.missing = Some(std::cmp::Ordering::Greater);
    let (lines, using) = (text.lines().collect::<Vec<_>>(), cursor.line);
    let has_own_delimiter = text.contains("#d");
    let mut fields: BTreeMap<String, &mut Field> =
        pointer.list.fields.iter_mut().map(|field| (field.name.clone(), field)).collect();
    for statement in cursor.rest.chunk_by(|one, other| one.line == other.line) {
        let line = statement[0].line;
        // Statements are taken a line at a time, so one that goes on would be cut short.
        let own = lines.get(line as usize - 1).copied().unwrap_or_default();
        let goes_on = own.contains("///") || own.rfind("/*") > own.rfind("*/");
        let is_whole = !goes_on && !has_own_delimiter && !own.contains("/*");
        if let Some(choice) = choice(statement, line == using) {
            remarks.selection.add(line, if is_whole { choice } else { Choice::Other });
        } else if !goes_on && rescales(statement, &mut fields) {
            remarks.selection.give_up();
        } else if statement.iter().take(2).any(|word| word.is_any(&["replace", "recode", "mvdecode"])) {
            remarks.change_values(line);
        } else if line > using {
            let reshapes =
                ["use", "save", "preserve", "merge", "append", "collapse", "reshape", "sort", "gsort", "rename"];
            remarks.selection.is_adrift |=
                statement[0].is_any(&reshapes) || statement.last().is_some_and(|last| last.is("{"));
        }
    }
    Ok(setup::draft(input, vec![pointer.into_record()], Vec::new(), remarks))
}

/// How a statement chooses rows, if it does. `names_file` says that it is what follows `using`.
fn choice<'a>(statement: &'a [Token<'a>], names_file: bool) -> Option<Choice<'a>> {
    let statement = if statement[0].is_any(&["quietly", "qui"]) { &statement[1..] } else { statement };
    let Some(at) = statement.iter().position(|word| word.is_any(&["if", "in"])) else {
        return statement.first()?.is_any(&["sample", "duplicates"]).then_some(Choice::Other);
    };
    let keeps = match &statement[..at] {
        _ if names_file => true,
        [command] if command.is_any(&["keep", "drop"]) => command.is("keep"),
        before if before.last().is_none_or(|word| word.is_any(&["keep", "drop"])) => return Some(Choice::Other),
        _ => return None,
    };
    let before_options = statement[at + 1..].split(|word| word.is(",")).next()?;
    Some(match (statement[at].is("if"), before_options) {
        (true, condition) if keeps => Choice::KeepIf(condition),
        (true, condition) => Choice::DropIf(condition),
        (false, [first, slash, last]) if keeps && first.is_any(&["1", "f"]) && slash.is("/") => {
            last.number().map_or(Choice::Other, Choice::First)
        }
        _ => Choice::Other,
    })
}

/// `infix` has no implied decimals, so do-files follow it with `replace weight = weight / 100`.
fn rescales(statement: &[Token], fields: &mut BTreeMap<String, &mut Field>) -> bool {
    let [.., command, name, equals, again, slash, divisor] = statement else { return false };
    let zeros = divisor.text.strip_prefix('1').filter(|zeros| zeros.bytes().all(|digit| digit == b'0'));
    let zeros = zeros.filter(|_| command.is("replace") && equals.is("=") && again.text == name.text && slash.is("/"));
    let field = fields
        .get_mut(name.text)
        .filter(|field| field.field_type.is_exact() && field.notation.implied_decimals.is_none());
    field.zip(zeros).map(|(field, zeros)| **field = field.read_as(&printed(zeros.len() as u32))).is_some()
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
