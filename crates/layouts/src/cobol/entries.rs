//! Data description entries, and the tree that their level numbers make.

use fanfold_mapping::{Sign, limits};
use fanfold_protocol::Diagnostic;

use super::picture::{Picture, SpecialNames};
use super::special_names;
use crate::tokens::{Cursor, Token, whole_number};
use crate::wording::{fault, too_many_fields};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Usage {
    Display,
    Packed,
    Binary,
    /// COMP-5: in the machine's own byte order.
    Native,
    /// COMP-X: in as few bytes as will do.
    Compact,
    /// BINARY-LONG and its kin, of so many bytes.
    Sized(u32),
    /// COMP-6: packed with no sign.
    Signless,
    National,
    /// COMP-1 and COMP-2, of so many bytes.
    Float(u32),
    /// An index or a pointer, which means nothing outside its program.
    Unreadable(&'static str, u32),
}

#[derive(Clone, Debug, Default)]
pub struct Item {
    pub level: u32,
    /// None for FILLER.
    pub name: Option<String>,
    pub line: u64,
    pub picture: Option<Picture>,
    pub usage: Option<Usage>,
    pub is_unsigned: bool,
    /// Where the sign is, and whether it takes a position of its own.
    pub sign: Option<(Sign, bool)>,
    pub is_synchronized: bool,
    pub is_justified: bool,
    pub times: Option<u32>,
    /// DEPENDING ON: a name, then those of groups that it stands in.
    pub counter: Vec<String>,
    pub redefines: Option<String>,
    pub values: Vec<String>,
    /// Its level 88 entries.
    pub conditions: Vec<Item>,
    pub members: Vec<Item>,
}

const MOST_REDEFINITIONS: usize = 1000;
/// With ranges spelled out.
const MOST_VALUES: usize = 1_000_000;
/// A range of so many values or more is not spelled out.
const LONG_RANGE: u32 = 100;
/// An entry at this level names some values of the item above it.
const CONDITION_LEVEL: u32 = 88;

const USAGES: [(&str, Usage); 22] = [
    ("DISPLAY", Usage::Display),
    ("COMP-3", Usage::Packed),
    ("PACKED-DECIMAL", Usage::Packed),
    ("COMP", Usage::Binary),
    ("COMP-0", Usage::Binary),
    ("COMP-4", Usage::Binary),
    ("BINARY", Usage::Binary),
    ("COMP-5", Usage::Native),
    ("COMP-X", Usage::Compact),
    ("COMP-6", Usage::Signless),
    ("BINARY-CHAR", Usage::Sized(1)),
    ("BINARY-SHORT", Usage::Sized(2)),
    ("BINARY-LONG", Usage::Sized(4)),
    ("BINARY-DOUBLE", Usage::Sized(8)),
    ("NATIONAL", Usage::National),
    ("DISPLAY-1", Usage::National),
    ("COMP-1", Usage::Float(4)),
    ("FLOAT-SHORT", Usage::Float(4)),
    ("COMP-2", Usage::Float(8)),
    ("FLOAT-LONG", Usage::Float(8)),
    ("INDEX", Usage::Unreadable("INDEX", 4)),
    ("POINTER", Usage::Unreadable("POINTER", 4)),
];

const CLAUSES: [&str; 20] = [
    ".",
    "pic",
    "picture",
    "usage",
    "occurs",
    "redefines",
    "value",
    "values",
    "sign",
    "leading",
    "trailing",
    "sync",
    "synchronized",
    "just",
    "justified",
    "blank",
    "indexed",
    "ascending",
    "descending",
    "depending",
];

/// Words that say nothing of how a record is read.
const PASSED_OVER: [&str; 18] = [
    "usage",
    "is",
    "sign",
    "signed",
    "left",
    "right",
    "blank",
    "when",
    "zero",
    "zeros",
    "zeroes",
    "global",
    "external",
    "set",
    "to",
    "date",
    "volatile",
    "group-usage",
];

fn usage(token: &Token) -> Option<Usage> {
    let word = token.text.to_ascii_uppercase().replace("COMPUTATIONAL", "COMP");
    USAGES.iter().find(|(name, _)| !token.quoted && *name == word).map(|(_, usage)| *usage)
}

fn is_name(token: &Token) -> bool {
    let is_plain = token.text.contains(char::is_alphabetic)
        && token.text.chars().all(|c| c.is_alphanumeric() || "-_:()#@$".contains(c));
    is_plain && !token.quoted && !token.is_any(&CLAUSES) && usage(token).is_none()
}

/// The records: the entries at level 1, or one made of the entries where there is none.
pub fn records(tokens: &[Token], notes: &mut Vec<String>) -> Result<Vec<Item>, Diagnostic> {
    let (names, tokens) = special_names::read(tokens)?;
    let mut cursor = Cursor::new(data_division(tokens, notes));
    // The items that later ones may stand in, outermost first, under one that holds the records.
    let mut open = vec![Item::default()];
    let (mut redefinitions, mut values) = (0, 0);
    for count in 0.. {
        while cursor.eat(".") {}
        if cursor.eat_any(&["fd", "sd"]) {
            while cursor.take().is_some_and(|token| !token.is(".")) {}
            continue;
        }
        if cursor.is_done() {
            break;
        }
        if count > 10 * limits::FIELDS {
            return Err(too_many_fields(cursor.line));
        }
        let item = entry(&mut cursor, &names)?;
        redefinitions += usize::from(item.redefines.is_some() || item.level == 1);
        if redefinitions > MOST_REDEFINITIONS {
            return Err(fault(
                item.line,
                format!("a copybook may have at most {MOST_REDEFINITIONS} records and REDEFINES"),
            ));
        }
        values += item.values.len();
        if values > MOST_VALUES {
            return Err(fault(item.line, format!("a copybook may have at most {MOST_VALUES} values")));
        }
        match item.level {
            CONDITION_LEVEL => open.last_mut().expect("level 0 stays open").conditions.push(item),
            66 | 77 | 78 => notes.push(format!(
                "Line {}: a level {} entry takes no place in the record, and is left out.",
                item.line, item.level
            )),
            level => {
                close(&mut open, level);
                if open.len() == 1 && level > 1 {
                    open.push(Item { level: 1, line: item.line, ..Item::default() });
                }
                if let Some(Item { picture: Some(_), line, .. }) = open.last() {
                    return Err(fault(
                        item.line,
                        format!(
                            "this entry stands under the one on line {line}, which has a picture and so is no group"
                        ),
                    ));
                }
                open.push(item);
            }
        }
    }
    close(&mut open, 1);
    let records = open.remove(0).members;
    if records.is_empty() { Err(cursor.expected("an entry such as 05 NAME PIC X(10).")) } else { Ok(records) }
}

fn close(open: &mut Vec<Item>, level: u32) {
    while let Some(item) = open.pop_if(|item| item.level >= level) {
        open.last_mut().expect("level 0 stays open").members.push(item);
    }
}

/// Of a whole program, the first section that describes data.
fn data_division<'a>(tokens: &'a [Token<'a>], notes: &mut Vec<String>) -> &'a [Token<'a>] {
    let is_header = |three: &[Token]| three[1].is_any(&["section", "division"]) && three[2].is(".");
    let mut rest = tokens;
    while let Some(header) = rest.windows(3).position(is_header) {
        if rest[..header].iter().any(|token| token.is_any(&["pic", "picture"])) {
            notes.push(format!(
                "The program is read only up to line {}, where its first records end.",
                rest[header].line
            ));
            return &rest[..header];
        }
        rest = &rest[header + 3..];
    }
    rest
}

fn entry(cursor: &mut Cursor, names: &SpecialNames) -> Result<Item, Diagnostic> {
    if cursor.eat("copy") {
        return Err(fault(cursor.line, "COPY names another copybook; paste that one’s entries in its place"));
    }
    let is_level = |token: &Token| token.text.len() <= 2 && matches!(token.number(), Some(1..=49 | 66 | 77 | 78 | 88));
    let level = cursor.take_if(is_level).and_then(|token| token.number());
    let level = level.ok_or_else(|| cursor.expected("a level number from 01 to 49, or 88"))?;
    let line = cursor.line;
    let name = cursor.take_if(is_name).map(Token::short).transpose()?;
    let name = name.filter(|name| !name.is("filler")).map(|name| name.text.to_owned());
    let mut item = Item { level, name, line, ..Item::default() };
    while !cursor.eat(".") && !cursor.is_done() {
        if level == CONDITION_LEVEL && cursor.sees(0, "pic") {
            return Err(fault(line, "the entry lacks the point that ends it"));
        }
        if matches!(level, 66 | 78) {
            cursor.take();
        } else {
            clause(cursor, &mut item, names)?;
        }
    }
    Ok(item)
}

fn clause(cursor: &mut Cursor, item: &mut Item, names: &SpecialNames) -> Result<(), Diagnostic> {
    let name = |cursor: &mut Cursor| {
        cursor.take_if(is_name).map(|name| name.text.to_owned()).ok_or_else(|| cursor.expected("a name"))
    };
    if cursor.eat_any(&["pic", "picture"]) {
        cursor.eat("is");
        let mut text = cursor.take().map_or("", |token| token.text).to_owned();
        text.extend(cursor.take_if(|token| token.text.starts_with('(')).map(|token| token.text));
        item.picture = Some(Picture::under(names, &text).map_err(|what| fault(cursor.line, what))?);
    } else if let Some(found) = cursor.take_if(|token| usage(token).is_some()) {
        item.usage = usage(&found);
    } else if cursor.eat("redefines") {
        item.redefines = Some(name(cursor)?);
    } else if cursor.eat("occurs") {
        let least = cursor.number("how many times it occurs")?;
        item.times = Some(if cursor.eat("to") { cursor.number("the most times that it occurs")? } else { least });
        cursor.eat("times");
    } else if cursor.eat("depending") {
        cursor.eat("on");
        item.counter = vec![name(cursor)?];
        while cursor.eat_any(&["of", "in"]) {
            item.counter.push(name(cursor)?);
        }
    } else if cursor.eat_any(&["indexed", "ascending", "descending"]) {
        while cursor.take_if(is_name).is_some() {}
    } else if let Some(side) = cursor.take_if(|token| token.is_any(&["leading", "trailing"])) {
        item.sign = Some((if side.is("leading") { Sign::Leading } else { Sign::Trailing }, cursor.eat("separate")));
        cursor.eat("character");
    } else if cursor.eat_any(&["sync", "synchronized"]) {
        item.is_synchronized = true;
    } else if cursor.eat_any(&["just", "justified"]) {
        item.is_justified = true;
    } else if cursor.eat("unsigned") {
        item.is_unsigned = true;
    } else if cursor.eat_any(&["value", "values"]) {
        item.values = values(cursor, item.level == CONDITION_LEVEL);
    } else if cursor.eat_any(&["false", "format"]) {
        cursor.eat("is");
        cursor.take();
    } else if !cursor.eat_any(&PASSED_OVER) {
        return Err(cursor.expected("a clause such as PIC, or the point that ends the entry"));
    }
    Ok(())
}

/// The literals, with short ranges spelled out. None at all if one is not plain text or digits.
fn values(cursor: &mut Cursor, is_list: bool) -> Vec<String> {
    cursor.eat_any(&["is", "are"]);
    let (mut found, mut are_plain) = (Vec::<String>::new(), !cursor.eat("all"));
    let (mut is_first, mut is_range) = (true, false);
    let is_literal = |token: &Token| {
        let word = token.text.to_ascii_lowercase();
        let starts = ["thr", "zero", "space", "low-value", "high-value", "quote", "null", "+", "-"];
        let is_no_word = !is_name(token) && !token.is_any(&CLAUSES);
        let is_one_character = word.len() == 1 && word != ".";
        is_no_word || is_one_character || starts.iter().any(|start| word.starts_with(start)) || token.is("all")
    };
    // Only a level 88 entry has several, but a quote inside a text splits it in two.
    while let Some(token) =
        cursor.take_if(|token| token.quoted || (is_first && !token.is(".")) || (is_list && is_literal(token)))
    {
        is_first = false;
        let last = found.last().cloned().unwrap_or_default();
        match token {
            _ if token.is_any(&["thru", "through"]) => is_range = true,
            _ if std::mem::take(&mut is_range) => match (whole_number(&last), whole_number(token.text)) {
                (Some(low), Some(high)) if high.saturating_sub(low) < LONG_RANGE && found.len() <= MOST_VALUES => {
                    found.extend(
                        (low..=high).skip(1).map(|number| format!("{number:0width$}", width = last.len().min(10))),
                    );
                }
                _ => are_plain = false,
            },
            _ if token.quoted || token.number().is_some() => found.push(token.text.into()),
            _ if is_list && token.is_any(&["space", "spaces"]) => found.push(" ".into()),
            _ => are_plain = false,
        }
    }
    if are_plain { found } else { Vec::new() }
}
