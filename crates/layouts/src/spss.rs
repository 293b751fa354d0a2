//! SPSS syntax: DATA LIST in column or FORTRAN style, alone or for each RECORD TYPE of a mixed file.

use fanfold_mapping::{Field, FieldType, Input, Notation, Storage, limits};
use fanfold_protocol::Diagnostic;

use crate::draft::{Draft, add_record};
use crate::field_list::placed;
use crate::notation::{date_in, grouped, moment, of_type, printed, skipped, stored};
use crate::selection::RowChoice;
use crate::setup::{self, Extras, Pointer, format_parts, names_at};
use crate::tokens::{self, Cursor, Token};
use crate::wording::{as_text_note, fault, too_many_fields, unread_note};

const DEEPEST_BRACKETS: usize = 8;

/// The commands, each without the point that ends it.
fn commands(text: &str) -> Vec<Vec<Token<'_>>> {
    let mut commands = vec![Vec::new()];
    let mut in_comment = false;
    for (number, line) in (1..).zip(text.lines()) {
        let mut words = tokens::split(line, |_, _, _| None);
        let starts_command = commands.last().is_some_and(Vec::is_empty);
        // Comments are often left without their point.
        in_comment &= !words.is_empty() && !is_data_list(&words);
        in_comment |= starts_command && words.first().is_some_and(|first| first.is_any(&["*", "comment"]));
        if in_comment {
            in_comment = !line.trim_end().ends_with('.');
            continue;
        }
        if !starts_command && is_data_list(&words) {
            commands.push(Vec::new());
        }
        let mut ends = false;
        if let Some(last) = words.last_mut()
            && !last.quoted
            && let Some(text) = last.text.strip_suffix('.')
        {
            (last.text, ends) = (text, true);
        }
        let words = words.into_iter().filter(|word| word.quoted || !word.text.is_empty());
        commands
            .last_mut()
            .expect("there is always a command")
            .extend(words.map(|word| Token { line: number, ..word }));
        if ends {
            commands.push(Vec::new());
        }
    }
    commands
}

fn is_data_list(words: &[Token]) -> bool {
    let follows = ["/", "file", "fixed", "free", "list", "records", "table", "notable", "skip", "encoding"];
    matches!(words, [data, list, rest @ ..]
        if data.is("data") && list.is("list") && rest.first().is_none_or(|next| next.is_any(&follows)))
}

pub fn recognises(text: &str) -> bool {
    let has_variables = |command: &Vec<Token>| command.iter().any(|token| token.is_any(&["/", "free", "fixed"]));
    commands(text).iter().any(|command| is_data_list(command) && has_variables(command))
}

#[derive(Default)]
struct Syntax {
    input: Input,
    notes: Vec<String>,
    /// How many moves all repeat counts so far have made.
    moves: u64,
    has_decimal_comma: bool,
}

pub fn read(text: &str) -> Result<Vec<Draft>, Diagnostic> {
    let commands = commands(text);
    let mut syntax = Syntax::default();
    let (mut records, mut extras, mut limit) = (Vec::new(), Extras::default(), None);
    let (mut in_data, mut has_had_data) = (false, false);
    let (mut code_field, mut codes) = (None, Vec::new());
    for command in &commands {
        let mut cursor = Cursor::new(command);
        let mut starts = |first: &str, second: &str| {
            cursor.sees(0, first) && cursor.sees(1, second) && cursor.eat(first) && cursor.eat(second)
        };
        if in_data || starts("begin", "data") {
            in_data = !matches!(command.as_slice(), [.., end, data] if end.is("end") && data.is("data"));
            has_had_data = true;
        } else if starts("data", "list") {
            if has_had_data {
                break;
            }
            let pointer = syntax.data_list(cursor)?;
            match &code_field {
                Some(field) if !codes.is_empty() => {
                    add_record(&mut records, pointer.into_record_with(cursor.line, field, &codes)?, cursor.line)?
                }
                None if records.is_empty() => records.push(pointer.into_record()),
                _ => {
                    return Err(fault(
                        cursor.line,
                        "this DATA LIST has no RECORD TYPE of its own; import one at a time",
                    ));
                }
            }
            codes.clear();
        } else if starts("file", "type") {
            code_field = Some(code_of_mixed_file(cursor)?);
        } else if starts("record", "type") {
            while let Some(code) = cursor.take_if(|token| token.quoted || token.number().is_some()) {
                codes.push(code.text);
                cursor.eat(",");
            }
            if !cursor.is_done() {
                return Err(cursor.expected("the record type’s codes"));
            }
        } else if starts("select", "if") {
            extras.selection.add(cursor.line, RowChoice::KeepIf(cursor.rest));
        } else if starts("n", "of") || (command.len() == 2 && command[0].is("n")) {
            let rows = command.last().and_then(Token::number).filter(|_| !extras.selection.may_differ_from_file);
            limit = Some((cursor.line, rows.map_or(RowChoice::Other, RowChoice::First)));
        } else if starts("repeating", "data") || cursor.eat("reread") {
            return Err(fault(cursor.line, "this command reads data in a way that cannot be imported"));
        } else if cursor.eat_any(&["compute", "recode", "if", "missing"]) {
            extras.change_values(cursor.line);
            // Missing values are declared at once, before the conditions above are tried.
            if command[0].is("missing") {
                extras.selection.give_up();
            }
        } else if cursor.eat_any(&["sample", "filter"]) && !cursor.sees(0, "off") {
            extras.selection.add(cursor.line, RowChoice::Other);
        } else if cursor.eat_any(&["temporary", "do", "loop", "get", "match", "add", "sort", "save", "rename"]) {
            extras.selection.may_differ_from_file |= !cursor.sees(0, "value");
        } else if cursor.eat("set") {
            while let Some(setting) = cursor.take() {
                cursor.eat("=");
                if setting.is("epoch") {
                    extras.first_year = cursor.eat_number();
                } else if setting.is("decimal") {
                    syntax.has_decimal_comma = cursor.eat("comma");
                }
            }
        }
    }
    // It counts the cases that are selected, wherever it stands.
    extras.selection.choices.extend(limit);
    Ok(setup::draft(syntax.input, records, syntax.notes, extras))
}

/// The field that tells the record types apart, from `MIXED … RECORD=name 1-2 (A)`.
fn code_of_mixed_file(mut cursor: Cursor) -> Result<Field, Diagnostic> {
    cursor.expect("mixed")?;
    while cursor.take_if(|token| !token.is("record")).is_some() {}
    cursor.expect("record")?;
    cursor.eat("=");
    cursor.eat("#");
    let name = cursor.take_if(|token| token.is_name()).map_or("type", |token| token.text);
    let columns = cursor.columns()?;
    Ok(placed(&if cursor.sees(1, "a") { Field::default() } else { printed(0) }, name, columns))
}

/// One item of a FORTRAN-like format list.
#[derive(Clone)]
enum Move {
    Skip(u32),
    Tab(u32),
    NextLine,
    Read(Box<Field>, u32),
}

impl Syntax {
    fn data_list(&mut self, mut cursor: Cursor) -> Result<Pointer, Diagnostic> {
        let mut pointer = Pointer::default();
        while let Some(option) = cursor.take_if(|token| !token.is("/")) {
            cursor.eat("=");
            if option.is_any(&["free", "list"]) {
                return Err(fault(option.line, "this DATA LIST reads values that are separated, not in fixed columns"));
            } else if option.is("records") {
                pointer.lines = cursor.number("the number of lines")?;
            } else if option.is("skip") {
                self.input.skip_lines = cursor.number("the number of lines")?;
            } else if option.is("file") {
                cursor.take();
            }
        }
        pointer.line = 0;
        while !cursor.is_done() {
            if cursor.eat("/") {
                pointer.go_to_line(cursor.eat_number().unwrap_or(pointer.line.saturating_add(1)));
            } else if !cursor.eat(",") {
                self.variables(&mut cursor, &mut pointer)?;
            }
        }
        if pointer.list.fields.is_empty() { Err(cursor.expected("“/” and the variables")) } else { Ok(pointer) }
    }

    fn variables(&mut self, cursor: &mut Cursor, pointer: &mut Pointer) -> Result<(), Diagnostic> {
        let mut names: Vec<String> = Vec::new();
        while names.is_empty() || cursor.rest.first().is_some_and(|next| next.is_name() || next.is_any(&["#", "@"])) {
            cursor.eat_any(&["#", "@"]);
            names.extend(names_at(cursor, "to")?);
            cursor.eat(",");
            if names.len() > limits::FIELDS {
                return Err(too_many_fields(cursor.line));
            }
        }
        let line = cursor.line;
        if cursor.eat("(") {
            let moves = self.format_list(cursor, 0)?;
            return follow(&moves, &names, line, pointer);
        }
        let columns = cursor.columns()?;
        let (mut format, mut scale) = (String::from("F"), 0);
        if cursor.eat("(") {
            if let Some(named) = cursor.take_if(|token| token.is_name()) {
                format = named.text.to_ascii_uppercase();
                cursor.eat(",");
            }
            scale = cursor.eat_number().unwrap_or(0);
            cursor.expect(")")?;
        }
        let reading = self.reading(line, &format, (columns.len() / names.len()) as u32, scale);
        pointer.read_each(line, &names, &reading, columns)
    }

    /// `A5, 2X, 3(F4.1, T20))`, after its first bracket.
    fn format_list(&mut self, cursor: &mut Cursor, depth: usize) -> Result<Vec<Move>, Diagnostic> {
        let mut moves = Vec::new();
        while !cursor.eat(")") {
            let (times, repeated) = if cursor.eat(",") {
                continue;
            } else if cursor.eat("/") {
                (1, vec![Move::NextLine])
            } else if depth < DEEPEST_BRACKETS && (cursor.sees(0, "(") || cursor.sees(1, "(")) {
                let times = cursor.eat_number().unwrap_or(1);
                cursor.expect("(")?;
                (times, self.format_list(cursor, depth + 1)?)
            } else {
                let (times, step) = self.format(cursor)?;
                (times, vec![step])
            };
            self.moves += u64::from(times) * repeated.len() as u64;
            if self.moves > 10 * limits::FIELDS as u64 {
                return Err(too_many_fields(cursor.line));
            }
            moves.extend(repeated.iter().cycle().take(times as usize * repeated.len()).cloned());
        }
        Ok(moves)
    }

    /// A format such as `3F4.1`, and how often it repeats.
    fn format(&mut self, cursor: &mut Cursor) -> Result<(u32, Move), Diagnostic> {
        let unknown = cursor.expected("a format such as F8.2, A10, 2X or T20");
        let text = cursor.take().map_or("", |token| token.text);
        let (times, format) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
        let times = tokens::whole_number(times).unwrap_or(1);
        match format_parts(format) {
            Some((name, None, 0)) if name == "X" => Ok((1, Move::Skip(times))),
            Some((name, Some(column), 0)) if name == "T" => Ok((1, Move::Tab(column))),
            Some((name, Some(width), scale)) if !name.is_empty() => {
                Ok((times, Move::Read(Box::new(self.reading(cursor.line, &name, width, scale)), width)))
            }
            _ => Err(unknown),
        }
    }

    fn reading(&mut self, line: u64, format: &str, width: u32, scale: u32) -> Field {
        let decimal_mark = self.has_decimal_comma.then_some(',');
        let marked = |reading: Field| reading.with_notation(|notation| Notation { decimal_mark, ..notation });
        match format {
            "A" => Field::default(),
            "F" | "N" => marked(printed(scale)),
            "E" if scale == 0 => marked(of_type(FieldType::Float)),
            "COMMA" => grouped(scale, false),
            "DOT" => grouped(scale, true),
            "DOLLAR" => {
                grouped(scale, false).with_notation(|notation| Notation { currency: Some("$".into()), ..notation })
            }
            "PCT" => printed(scale).with_notation(|notation| Notation { currency: Some("%".into()), ..notation }),
            "Z" => stored(Storage::Zoned, scale, true),
            "P" => stored(Storage::Packed, scale, true),
            "DATE" => date_in("dby", "-", width),
            "ADATE" => date_in("mdy", "/", width),
            "EDATE" => date_in("dmy", ".", width),
            "SDATE" => date_in("ymd", "/", width),
            "JDATE" => date_in("yj", "", width),
            "TIME" if width == 8 => moment("%H:%M:%S"),
            "IB" | "PIB" | "PK" | "RB" => {
                self.input.binary = true;
                self.notes.push(unread_note(line, format));
                skipped()
            }
            _ => {
                self.notes.push(as_text_note(line, format));
                Field::default()
            }
        }
    }
}

fn follow(moves: &[Move], names: &[String], line: u64, pointer: &mut Pointer) -> Result<(), Diagnostic> {
    let formats = moves.iter().filter(|step| matches!(step, Move::Read(..))).count();
    if formats != names.len() {
        return Err(fault(line, format!("{} variables have {formats} formats; give each one", names.len())));
    }
    let mut names = names.iter();
    for step in moves {
        match step {
            Move::Skip(columns) => pointer.skip(*columns),
            Move::Tab(column) => pointer.column = column.saturating_sub(1),
            Move::NextLine => pointer.next_line(),
            Move::Read(reading, width) => {
                pointer.read_next(line, names.next().map_or("", String::as_str), reading, *width)?;
            }
        }
    }
    Ok(())
}
