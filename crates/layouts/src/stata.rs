//! Stata: `infile` and `infix` dictionaries, and the `infix` command of a do-file.

use std::cmp::Ordering;

use fanfold_mapping::expression::quoted_name;
use fanfold_mapping::{Computed, Field, FieldType, Input, Step, limits};
use fanfold_protocol::Diagnostic;

use super::conditions::Variables;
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
    remarks.selection.missing = Some(Ordering::Greater);
    let (using, mut divisions) = (cursor.line, Vec::new());
    for statement in statements(text, &tokens, cursor.rest) {
        let line = statement[0].line;
        if let Some(choice) = choice(statement, line == using) {
            remarks.selection.add(line, choice);
        } else if let Some(division) = division(statement) {
            divisions.push(Division { choices_before: remarks.selection.choices.len(), ..division });
        } else if statement.iter().take(2).any(|word| word.is_any(&["replace", "recode", "mvdecode"])) {
            remarks.change_values(line);
        } else if line > using {
            let reshapes =
                ["use", "save", "preserve", "merge", "append", "collapse", "reshape", "sort", "gsort", "rename"];
            remarks.selection.is_adrift |=
                statement[0].is_any(&reshapes) || statement.last().is_some_and(|last| last.is("{"));
        }
    }
    let mut record = pointer.into_record();
    remarks.selection.steps = divided(&mut record.fields, &divisions)?;
    Ok(setup::draft(input, vec![record], Vec::new(), remarks))
}

/// The statements among the last tokens. One ends with its line, unless that goes on, or at `;` after `#delimit ;`.
fn statements<'a>(text: &str, all: &[Token], last: &'a [Token<'a>]) -> Vec<&'a [Token<'a>]> {
    let (mut goes_on, mut is_in_comment) = (Vec::new(), false);
    for line in text.lines() {
        is_in_comment = line.rfind("/*").max(line.rfind("*/")).map_or(is_in_comment, |at| line[at..].starts_with("/*"));
        goes_on.push(is_in_comment || line.contains("///"));
    }
    let delimits = |tokens: &[Token]| match tokens {
        [mark, word, end, ..] if mark.is("#") && "delimit".starts_with(word.text) => Some(end.is(";")),
        _ => None,
    };
    let mut ends_at_semicolon = (0..all.len() - last.len()).rev().find_map(|at| delimits(&all[at..])).unwrap_or(false);
    let (mut found, mut rest) = (Vec::new(), last);
    while !rest.is_empty() {
        let is_joined = |pair: &[Token]| (pair[0].line..pair[1].line).all(|line| goes_on[line as usize - 1]);
        let length = match delimits(rest) {
            Some(is_semicolon) => {
                (ends_at_semicolon, rest) = (is_semicolon, &rest[3..]);
                continue;
            }
            None if ends_at_semicolon => rest.iter().position(|token| token.is(";")).unwrap_or(rest.len()),
            None => 1 + rest.windows(2).take_while(|pair| is_joined(pair)).count(),
        };
        found.extend(Some(&rest[..length]).filter(|statement| !statement.is_empty()));
        rest = rest.get(length + usize::from(ends_at_semicolon)..).unwrap_or_default();
    }
    found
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
struct Division<'a> {
    name: Token<'a>,
    zeros: usize,
    condition: &'a [Token<'a>],
    choices_before: usize,
}

fn division<'a>(statement: &'a [Token<'a>]) -> Option<Division<'a>> {
    let at = statement.iter().take(3).position(|word| word.is("replace"))?;
    let [name, equals, again, slash, divisor, condition @ ..] = &statement[at + 1..] else { return None };
    let zeros = divisor.text.strip_prefix('1').filter(|zeros| zeros.bytes().all(|digit| digit == b'0'))?.len();
    let is_plain =
        condition.first().is_none_or(|word| word.is_any(&["if", "in"])) && (1..=limits::DIGITS).contains(&zeros);
    (is_plain && equals.is("=") && again.text == name.text && slash.is("/")).then_some(Division {
        name: *name,
        zeros,
        condition,
        choices_before: 0,
    })
}

/// The steps that divide, each with the number of choices of rows that come before it.
fn divided(fields: &mut [Field], divisions: &[Division]) -> Result<Vec<(usize, Step)>, Diagnostic> {
    let mut steps = Vec::new();
    for &Division { name, zeros, condition, choices_before } in divisions {
        let Some(place) = fields.iter().position(|field| field.name == name.text && field.field_type.is_number())
        else {
            continue;
        };
        // A survey may have more weights than a mapping has steps. Their digits have no point.
        let is_whole = fields[place].field_type.is_exact() && fields[place].notation.implied_decimals.is_none();
        if divisions.len() > limits::STEPS / 2 && condition.is_empty() && choices_before == 0 && is_whole {
            fields[place] = fields[place].read_as(&printed(zeros as u32));
            continue;
        }
        let column = quoted_name(name.text);
        let quotient = format!("{column} * 0.{:0>zeros$}", 1);
        let value = match condition.split_first() {
            None => quotient,
            Some((word, condition)) => {
                let variables = Variables { fields, missing: Some(Ordering::Greater) };
                let unknown = || {
                    fault(
                        name.line,
                        format!(
                            "it is not understood for which rows “{}” is divided; take the statement out, and add a compute step",
                            name.text
                        ),
                    )
                };
                let test = variables.translate(condition).filter(|_| word.is("if")).ok_or_else(unknown)?;
                format!("CASE WHEN {test} THEN {quotient} ELSE {column} END")
            }
        };
        steps.push((choices_before, Step::Compute(Computed { name: name.text.into(), value })));
    }
    Ok(steps)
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
