//! SAS programs: the INPUT statements of a DATA step, in column or formatted style.

use std::collections::BTreeSet;

use fanfold_mapping::{Field, FieldType, Input, Notation, Record, Sign, Storage, limits};
use fanfold_protocol::Diagnostic;

use crate::draft::{Draft, add_record};
use crate::notation::{date_in, floating, grouped, moment, of_type, printed, skipped, stored};
use crate::selection::RowChoice;
use crate::setup::{self, Extras, Pointer, format_parts, names_at, numbered_names};
use crate::tokens::{self, Cursor, Token, through, whole_number};
use crate::wording::{as_text_note, fault, too_many_fields, unread_note};

const DEEPEST_BLOCKS: usize = 1000;

fn tokens(text: &str) -> Vec<Token<'_>> {
    tokens::split(text, |rest, before, _| {
        let starts_statement = before.is_none_or(|before| before.is(";"));
        (starts_statement && (rest.starts_with('*') || rest.starts_with("%*"))).then(|| through(rest, ";"))
    })
}

pub fn recognises(text: &str) -> bool {
    let is_input = |statement: &[Token]| {
        let is_place = |token: &Token| token.is("$") || token.number().is_some() || token.text.contains('.');
        matches!(statement, [input, first, rest @ ..]
            if input.is("input") && (first.is_name() || first.is_any(&["@", "(", "#", "+"])) && rest.iter().any(is_place))
    };
    // Data may have a semicolon between its values, but seldom at the end of a line.
    text.lines().any(|line| line.trim_end().ends_with(';')) && tokens(text).split(|token| token.is(";")).any(is_input)
}

#[derive(Default)]
struct DataStep {
    input: Input,
    /// What is read from every line.
    common: Pointer,
    /// The record types that conditions choose.
    chosen: Vec<Record>,
    has_input: bool,
    /// Whether the last INPUT ended with `@`, so that the next reads the same line.
    holds_line: bool,
    /// The line of OBS=, and the number of the last line to read if that is understood.
    last_line: Option<(u64, Option<u32>)>,
    /// Variables that a declaration has made text.
    texts: BTreeSet<String>,
    notes: Vec<String>,
}

pub fn read(text: &str) -> Result<Vec<Draft>, Diagnostic> {
    let tokens = tokens(text);
    let mut step = DataStep::default();
    let mut extras = Extras::default();
    extras.selection.missing = Some(std::cmp::Ordering::Less);
    // The conditions of the DO blocks that are open.
    let mut blocks: Vec<&[Token]> = Vec::new();
    let (mut has_ended, mut in_procedure) = (false, false);
    // The letters that stand for a missing number.
    let mut missing = BTreeSet::new();
    for statement in tokens.split(|token| token.is(";")).filter(|statement| !statement.is_empty()) {
        let action = match statement.iter().position(|token| token.is("then")) {
            Some(then) if statement[0].is_any(&["if", "else"]) => then + 1,
            _ if statement[0].is_any(&["else", "otherwise"]) => 1,
            _ if statement[0].is("when") => through_bracket(statement),
            _ => 0,
        };
        let (condition, mut cursor) = (&statement[..action], Cursor::new(&statement[action..]));
        in_procedure = cursor.sees(0, "proc") || (in_procedure && !cursor.sees(0, "data"));
        if cursor.sees(1, "=") {
            extras.change_values(cursor.line);
        } else if cursor.eat_any(&["options", "option"]) && !has_ended {
            while let Some(option) = cursor.take() {
                cursor.eat("=");
                if option.is("yearcutoff") {
                    extras.first_year = Some(cursor.number("a year")?);
                }
                step.read_line_limit(&option, &mut cursor)?;
            }
        } else if let Some(choice) = choice(statement, action).filter(|_| !in_procedure) {
            let is_plain = step.has_input && blocks.is_empty();
            extras.selection.add(statement[0].line, if is_plain { choice } else { RowChoice::Other });
        } else if cursor.eat_any(&["array", "retain", "set", "merge"]) {
            extras.selection.may_differ_from_file = true;
        } else if cursor.eat("input") {
            if !step.holds_line {
                // A row that was dropped has not taken this line.
                extras.selection.give_up();
            }
            let mut conditions = blocks.iter().copied().chain([condition]).filter(|condition| !condition.is_empty());
            match (conditions.next(), conditions.next()) {
                _ if has_ended => {
                    return Err(fault(cursor.line, "a second DATA step reads a file; import one at a time"));
                }
                (None, _) => step.read_common(cursor)?,
                (Some(condition), None) => step.read_chosen(condition, cursor)?,
                (Some(_), Some(_)) => return Err(unreadable_condition(cursor.line)),
            }
        } else if cursor.eat("missing") {
            missing.extend(cursor.rest.iter().flat_map(|token| token.text.chars()).filter(char::is_ascii_alphabetic));
        } else if cursor.eat("infile") {
            step.read_infile(cursor)?;
        } else if cursor.eat_any(&["length", "informat", "format", "attrib"]) {
            step.read_declarations(cursor);
        } else if cursor.eat_any(&["do", "select"]) {
            if blocks.len() == DEEPEST_BLOCKS {
                return Err(fault(
                    cursor.line,
                    format!("blocks may nest at most {DEEPEST_BLOCKS} deep; is an END missing?"),
                ));
            }
            blocks.push(if cursor.is_done() { condition } else { statement });
        } else if cursor.eat("end") {
            blocks.pop();
        } else if cursor.eat_any(&["datalines", "cards", "datalines4", "cards4"]) {
            break;
        } else if cursor.eat_any(&["data", "run"]) {
            has_ended = step.has_input;
            extras.selection.may_differ_from_file = has_ended;
        }
    }
    let mut records = if step.chosen.is_empty() { vec![step.common.into_record()] } else { step.chosen };
    let numbers = records.iter_mut().flat_map(|record| &mut record.fields).filter(|field| field.field_type.is_number());
    for field in numbers.filter(|field| field.notation.storage.is_none()) {
        let spellings = missing.iter().flat_map(|letter| [letter.to_ascii_uppercase(), letter.to_ascii_lowercase()]);
        field.notation.null_values.extend(spellings.map(String::from));
    }
    if let Some((line, last)) = step.last_line {
        let rows = |last: u32| last.saturating_sub(step.input.skip_lines) / records[0].lines.max(1);
        extras.selection.choices.insert(0, (line, last.map(rows).map_or(RowChoice::Other, RowChoice::First)));
    }
    Ok(setup::draft(step.input, records, step.notes, extras))
}

/// How a statement chooses rows, if it does. What follows its THEN starts at `action`.
fn choice<'a>(statement: &'a [Token<'a>], action: usize) -> Option<RowChoice<'a>> {
    let is_option = |pair: &[Token]| pair[0].is_any(&["where", "obs", "firstobs"]) && pair[1].is("=");
    match &statement[action..] {
        [first, condition @ ..] if first.is("if") => {
            Some(if action == 0 { RowChoice::KeepIf(condition) } else { RowChoice::Other })
        }
        [only] if only.is("delete") && statement[0].is("if") => Some(RowChoice::DropIf(&statement[1..action - 1])),
        [first, ..] if first.is_any(&["delete", "output", "stop", "where"]) => Some(RowChoice::Other),
        [first, options @ ..] if first.is_any(&["data", "set"]) && options.windows(2).any(is_option) => {
            Some(RowChoice::Other)
        }
        _ => None,
    }
}

fn through_bracket(statement: &[Token]) -> usize {
    statement.iter().position(|token| token.is(")")).map_or(statement.len(), |at| at + 1)
}

fn unreadable_condition(line: u64) -> Diagnostic {
    fault(
        line,
        "this INPUT depends on a loop or a condition; only one like IF type = 'H' THEN, after INPUT type 1 @, can be read",
    )
}

/// One item of an informat list.
#[derive(Clone)]
enum Move {
    Skip(u32),
    Read(Box<Field>, u32),
}

impl DataStep {
    fn read_infile(&mut self, mut cursor: Cursor) -> Result<(), Diagnostic> {
        let (mut length, mut is_fixed) = (None, false);
        while let Some(option) = cursor.take() {
            cursor.eat("=");
            if option.is_any(&["dsd", "dlm", "delimiter", "dlmstr"]) {
                return Err(fault(option.line, "this INFILE reads a delimited file, which needs no layout"));
            } else if option.is("lrecl") {
                length = cursor.eat_number();
            } else if option.is("recfm") {
                is_fixed = cursor.eat_any(&["f", "fb"]);
            }
            self.read_line_limit(&option, &mut cursor)?;
        }
        self.input.record_length = length.filter(|_| is_fixed);
        Ok(())
    }

    /// FIRSTOBS= and OBS=, of INFILE or of OPTIONS.
    fn read_line_limit(&mut self, option: &Token, cursor: &mut Cursor) -> Result<(), Diagnostic> {
        if option.is("firstobs") {
            self.input.skip_lines = cursor.number("a line’s number")?.saturating_sub(1);
        } else if option.is("obs") {
            self.last_line = (!cursor.eat("max")).then(|| (option.line, cursor.eat_number()));
        }
        Ok(())
    }

    /// Lists of names, each followed by a length, a format, or attributes such as `length=$5`.
    fn read_declarations(&mut self, mut cursor: Cursor) {
        let (mut names, mut is_closed) = (Vec::<String>::new(), false);
        while let Some(token) = cursor.take() {
            let is_attribute = cursor.eat("=");
            if token.is("$") || (is_attribute && cursor.eat("$")) {
                self.texts.extend(names.drain(..).map(|name| name.to_lowercase()));
            } else if token.is("-") {
                let ends = names.last().zip(cursor.take_if(|token| token.is_name()));
                let run = ends.and_then(|(first, last)| numbered_names(token.line, first, last.text).ok());
                names.extend(run.into_iter().flatten().take(limits::FIELDS.saturating_sub(names.len())));
                continue;
            } else if token.is_name() && !is_attribute && !token.text.contains('.') {
                if std::mem::take(&mut is_closed) {
                    names.clear();
                }
                names.push(token.text.into());
                continue;
            }
            is_closed = true;
        }
    }

    fn read_common(&mut self, cursor: Cursor) -> Result<(), Diagnostic> {
        if !self.chosen.is_empty() {
            return Err(unreadable_condition(cursor.line));
        }
        let mut pointer = std::mem::take(&mut self.common);
        if std::mem::replace(&mut self.has_input, true) && !self.holds_line {
            pointer.go_to_line(pointer.lines.saturating_add(1));
        }
        self.holds_line = self.read_input(cursor, &mut pointer)?;
        self.common = pointer;
        Ok(())
    }

    fn read_chosen(&mut self, condition: &[Token], cursor: Cursor) -> Result<(), Diagnostic> {
        let words: Vec<&Token> =
            condition.iter().filter(|token| !token.is_any(&["else", "if", "then", "(", ")", ","])).collect();
        let [name, test, codes @ ..] = words.as_slice() else { return Err(unreadable_condition(cursor.line)) };
        let is_plain = test.is_any(&["=", "eq", "in"])
            && !codes.is_empty()
            && codes.iter().all(|code| code.quoted || code.number().is_some());
        let field = self.common.list.fields.iter().find(|field| name.is(&field.name) && field.line == 1);
        let field = field.filter(|_| is_plain && self.holds_line);
        let field = field.cloned().ok_or_else(|| unreadable_condition(cursor.line))?;
        let mut pointer = self.common.clone();
        // A record type may read its code again.
        if cursor.rest.iter().any(|token| token.is(&field.name)) {
            pointer.list = pointer.list.fields.into_iter().filter(|other| *other != field).collect::<Vec<_>>().into();
        }
        self.read_input(cursor, &mut pointer)?;
        let record =
            pointer.into_record_with(cursor.line, &field, &codes.iter().map(|code| code.text).collect::<Vec<_>>())?;
        if self.chosen.iter().any(|other| other.name == record.name) {
            return Err(unreadable_condition(cursor.line));
        }
        add_record(&mut self.chosen, record, cursor.line)
    }

    /// Says whether the statement holds its line for the next.
    fn read_input(&mut self, mut cursor: Cursor, pointer: &mut Pointer) -> Result<bool, Diagnostic> {
        while !cursor.is_done() {
            if cursor.eat("@") {
                if cursor.is_done() {
                    return Ok(true);
                }
                pointer.column = cursor.number("a column’s number after @")?.saturating_sub(1);
            } else if cursor.eat("+") {
                pointer.skip(cursor.number("a number of columns after +")?);
            } else if cursor.eat("#") {
                pointer.go_to_line(cursor.number("a line’s number after #")?);
            } else if cursor.eat("/") {
                pointer.next_line();
            } else if cursor.eat("(") {
                self.read_group(&mut cursor, pointer)?;
            } else {
                self.read_variable(&mut cursor, pointer)?;
            }
        }
        Ok(false)
    }

    fn read_variable(&mut self, cursor: &mut Cursor, pointer: &mut Pointer) -> Result<(), Diagnostic> {
        let (name, line) = (cursor.name()?, cursor.line);
        while cursor.eat("?") {}
        let is_text = cursor.eat("$") || self.texts.contains(&name.to_lowercase());
        if cursor.rest.first().is_some_and(|token| token.number().is_some()) {
            let columns = cursor.columns()?;
            let decimals = |token: &Token| whole_number(token.text.strip_prefix('.').unwrap_or(token.text));
            let scale = cursor.take_if(|token| decimals(token).is_some()).as_ref().and_then(decimals);
            let reading = if is_text { Field::default() } else { printed(scale.unwrap_or(0)) };
            pointer.read(line, name, &reading, columns)
        } else if cursor.rest.first().is_some_and(|token| !token.quoted && token.text.contains('.')) {
            let (reading, width) = self.informat(cursor, is_text)?;
            pointer.read_next(line, name, &reading, width)
        } else {
            Err(fault(
                line,
                format!("“{name}” has no fixed place; give it columns such as 13-20 or an informat such as 8.2"),
            ))
        }
    }

    /// `(a b c) (2*5. +1 $3.)`, after its first bracket. The informats repeat until the names run out.
    fn read_group(&mut self, cursor: &mut Cursor, pointer: &mut Pointer) -> Result<(), Diagnostic> {
        let mut names = Vec::new();
        while !cursor.eat(")") {
            names.extend(names_at(cursor, "-")?);
            if names.len() > limits::FIELDS {
                return Err(too_many_fields(cursor.line));
            }
        }
        cursor.expect("(")?;
        let mut moves = Vec::new();
        while !cursor.eat(")") {
            if cursor.eat("+") {
                let columns = cursor.number("a number of columns after +")?;
                match moves.last_mut() {
                    Some(Move::Skip(earlier)) => *earlier = columns.saturating_add(*earlier),
                    _ => moves.push(Move::Skip(columns)),
                }
            } else if !cursor.eat(",") {
                let times = if cursor.sees(1, "*") { cursor.number("a count")? } else { 1 };
                cursor.eat("*");
                let is_text = cursor.eat("$");
                let (reading, width) = self.informat(cursor, is_text)?;
                let times = (times as usize).min((2 * names.len()).saturating_sub(moves.len()));
                moves.extend(std::iter::repeat_n(Move::Read(Box::new(reading), width), times));
            }
        }
        if !moves.iter().any(|step| matches!(step, Move::Read(..))) {
            return Err(fault(cursor.line, "the list of variables needs an informat, such as (5.)"));
        }
        let mut moves = moves.iter().cycle();
        for name in &names {
            for step in moves.by_ref() {
                match step {
                    Move::Skip(columns) => pointer.skip(*columns),
                    Move::Read(reading, width) => {
                        pointer.read_next(cursor.line, name, reading, *width)?;
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    fn informat(&mut self, cursor: &mut Cursor, is_text: bool) -> Result<(Field, u32), Diagnostic> {
        let parts =
            cursor.rest.first().filter(|token| token.text.contains('.')).and_then(|token| format_parts(token.text));
        let Some((name, Some(width), scale)) = parts else {
            return Err(cursor.expected("an informat with a width, such as 8.2 or $10."));
        };
        cursor.take();
        let money = |decimal_comma| {
            grouped(scale, decimal_comma).with_notation(|notation| Notation { currency: Some("$".into()), ..notation })
        };
        let reading = match name.as_str() {
            "VARYING" => return Err(fault(cursor.line, "$VARYING has no fixed width, so it cannot be read")),
            "" | "CHAR" | "F" | "ASCII" | "EBCDIC" if is_text => Field::default(),
            "" | "F" | "BEST" | "S370FF" => printed(scale),
            "E" | "D" if scale == 0 => of_type(FieldType::Float),
            "COMMA" | "DOLLAR" => money(false),
            "COMMAX" | "DOLLARX" => money(true),
            "NUMX" => printed(scale).with_notation(|notation| Notation { decimal_mark: Some(','), ..notation }),
            "ZD" | "ZDV" | "S370FZD" => stored(Storage::Zoned, scale, true),
            "S370FZDU" => stored(Storage::Zoned, scale, false),
            "S370FZDL" => stored(Storage::Zoned, scale, true)
                .with_notation(|notation| Notation { sign: Some(Sign::Leading), ..notation }),
            "S370FZDS" | "S370FZDT" | "TRAILSGN" => printed(scale),
            "PD" | "S370FPD" => stored(Storage::Packed, scale, true),
            "S370FPDU" => stored(Storage::Packed, scale, false),
            "S370FIB" => stored(Storage::Binary, scale, true),
            "S370FPIB" | "S370FIBU" => stored(Storage::Binary, scale, false),
            "PK" => stored(Storage::Bcd, scale, false),
            "S370FRB" if scale == 0 && [4, 8].contains(&width) => floating(Storage::HexFloat),
            "YYMMDD" => date_in("ymd", "-", width),
            "MMDDYY" => date_in("mdy", "/", width),
            "DDMMYY" => date_in("dmy", "/", width),
            "DATE" => date_in("dby", "-", width),
            "JULIAN" => date_in("yj", "", width),
            "TIME" if width == 8 => moment("%H:%M:%S"),
            // The byte order of these is that of a machine which the program does not name.
            "IB" | "PIB" | "IBR" | "PIBR" | "RB" | "S370FRB" | "FLOAT" | "IEEE" => {
                self.input.binary = true;
                self.notes.push(unread_note(cursor.line, &name));
                skipped()
            }
            _ => {
                self.notes.push(as_text_note(cursor.line, &name));
                Field::default()
            }
        };
        Ok((reading, width))
    }
}
