//! DataStage schema files: `record {properties} (name: type {properties}; …)`.

use fanfold_core::Encoding;
use fanfold_mapping::{ByteOrder, Field, FieldType, Input, Notation, Positions, Sign, Storage, limits};
use fanfold_protocol::Diagnostic;

use crate::draft::Draft;
use crate::field_list::{FieldList, placed};
use crate::notation::{of_type, printed, scaled, skipped, spelled_moment, stored};
use crate::tokens::{self, Cursor, Token, through, whole_number};
use crate::wording::{as_text_note, fault, too_many_fields, unread_note};

fn tokens(text: &str) -> Vec<Token<'_>> {
    tokens::split(text, |rest, _, _| rest.starts_with("//").then(|| through(rest, "\n")))
}

pub fn recognises(text: &str) -> bool {
    let tokens = tokens(text);
    let mut cursor = Cursor::new(&tokens);
    cursor.eat("schema");
    cursor.eat("record") && cursor.eat_any(&["{", "("]) && cursor.rest.iter().any(|token| token.is(":"))
}

pub fn read(text: &str) -> Result<Vec<Draft>, Diagnostic> {
    let tokens = tokens(text);
    let mut cursor = Cursor::new(&tokens);
    cursor.eat("schema");
    cursor.expect("record")?;
    let properties = Properties::read(&mut cursor)?;
    let items = items(&mut cursor, 0)?;
    cursor.eat(";");
    if !cursor.is_done() {
        return Err(cursor.expected("the end of the schema"));
    }
    let drafted = |native: ByteOrder, label: &str| {
        let mut placer = Placer { native, ..Placer::default() };
        items.iter().try_for_each(|item| placer.place(item, "", &properties))?;
        let input = Input { binary: placer.is_binary, ..properties.input()? };
        let draft = Draft::new(input, vec![placer.list.into_record("row", 1)], placer.notes);
        Ok(Draft { label: label.into(), may_be_partial: properties.get("intact").is_some(), ..draft })
    };
    // Unless the schema says, whole numbers are in the byte order of the machine that ran the job.
    [(ByteOrder::Little, "binary numbers from Linux or Windows"), (ByteOrder::Big, "binary numbers from AIX or z/OS")]
        .into_iter()
        .map(|(order, label)| drafted(order, label))
        .collect()
}

/// Keys and values. Of two that disagree, the later holds.
#[derive(Clone, Default)]
struct Properties<'a>(Vec<(Token<'a>, Option<Token<'a>>)>);

impl<'a> Properties<'a> {
    const MOST: usize = 100;

    fn read(cursor: &mut Cursor<'a>) -> Result<Self, Diagnostic> {
        let (mut found, mut depth) = (Vec::new(), usize::from(cursor.eat("{")));
        while depth > 0 {
            let key = cursor.take().filter(|_| found.len() < Self::MOST).ok_or_else(|| cursor.expected("“}”"))?;
            match key {
                _ if key.is("{") => depth += 1,
                _ if key.is("}") => depth -= 1,
                _ if key.is(",") || depth > 1 => {}
                _ => {
                    let value = cursor.eat("=").then(|| cursor.take_if(|value| !value.is("{"))).flatten();
                    found.push((key, value.map(Token::short).transpose()?));
                }
            }
        }
        Ok(Self(found))
    }

    fn get(&self, key: &str) -> Option<&'a str> {
        self.0.iter().rfind(|(other, _)| other.is(key)).map(|(_, value)| value.map_or("", |value| value.text))
    }

    fn number(&self, key: &str) -> Option<u32> {
        self.get(key).and_then(whole_number)
    }

    fn last_of(&self, keys: &[&'static str]) -> Option<&'static str> {
        self.0.iter().rev().find_map(|(key, _)| keys.iter().copied().find(|wanted| key.is(wanted)))
    }

    /// These as defaults under a field's own.
    fn under(&self, own: &Self) -> Self {
        let inherited = self.0.iter().filter(|(key, _)| !key.is_any(&["position", "skip"]));
        Self(inherited.chain(&own.0).copied().collect())
    }

    fn input(&self) -> Result<Input, Diagnostic> {
        let line = self.0.first().map_or(1, |(key, _)| key.line);
        let named = self.get("charset").map(Encoding::for_label).transpose().map_err(|what| fault(line, what))?;
        let encoding = named.map(|encoding| encoding.name()).or(self.get("ebcdic").map(|_| "cp037"));
        let has_line_ends = self.last_of(&["record_delim", "record_delim_string"]).is_some();
        Ok(Input {
            encoding: encoding.map(String::from),
            positions: if encoding.is_some() { Positions::Bytes } else { Positions::Characters },
            record_length: self.number("record_length").filter(|_| !has_line_ends),
            ..Input::default()
        })
    }

    /// The positions that the delimiter after a field takes.
    fn delimiter_width(&self, line: u64) -> Result<u32, Diagnostic> {
        let width = match self.last_of(&["delim", "delim_string"]).map(|key| (key, self.get(key).unwrap_or(""))) {
            None | Some(("delim", "none" | "end")) => 0,
            Some(("delim", _)) => 1,
            Some((_, text)) => text.replace("\\", "").chars().count() as u32,
        };
        let is_quoted = self.get("quote").is_some_and(|quote| quote != "none");
        if is_quoted || (width > 0 && self.get("record_length").is_none()) {
            return Err(fault(line, "the schema is of a delimited or quoted file; a fixed-width one has delim=none"));
        }
        Ok(width)
    }
}

struct Item<'a> {
    name: &'a str,
    line: u64,
    times: Option<u32>,
    type_name: String,
    /// What stands in square brackets after the type.
    arguments: Vec<Token<'a>>,
    properties: Properties<'a>,
    members: Vec<Item<'a>>,
}

fn items<'a>(cursor: &mut Cursor<'a>, depth: usize) -> Result<Vec<Item<'a>>, Diagnostic> {
    if depth >= limits::DEPTH {
        return Err(fault(cursor.line, format!("subrecords may nest at most {} deep", limits::DEPTH)));
    }
    cursor.expect("(")?;
    let mut found = Vec::new();
    while !cursor.eat(")") {
        let (name, line) = (cursor.name()?, cursor.line);
        let mut times = None;
        if cursor.eat("[") {
            times = Some(cursor.number("a fixed number of elements")?);
            cursor.expect("]")?;
        }
        cursor.expect(":")?;
        cursor.eat("not");
        cursor.eat_any(&["nullable", "not_nullable"]);
        let type_name = cursor.take_if(|token| token.is_name()).ok_or_else(|| cursor.expected("a type"))?;
        let mut arguments = Vec::new();
        if cursor.eat("[") {
            arguments.extend(std::iter::from_fn(|| cursor.take_if(|token| !token.is_any(&["]", ";"]))));
            cursor.expect("]")?;
        }
        let mut properties = Properties::read(cursor)?;
        let members = if type_name.is("subrec") { items(cursor, depth + 1)? } else { Vec::new() };
        properties.0.extend(Properties::read(cursor)?.0);
        if type_name.is("tagged") || (type_name.is("subrec") && members.is_empty()) {
            return Err(fault(line, format!("“{name}” is tagged or empty, so it has no fixed width")));
        }
        if !cursor.sees(0, ")") {
            cursor.expect(";")?;
        }
        let type_name = type_name.text.to_ascii_lowercase();
        found.push(Item { name, line, times, type_name, arguments, properties, members });
    }
    Ok(found)
}

#[derive(Default)]
struct Placer {
    list: FieldList,
    position: u32,
    native: ByteOrder,
    is_binary: bool,
    notes: Vec<String>,
}

impl Placer {
    fn place(&mut self, item: &Item, prefix: &str, defaults: &Properties) -> Result<(), Diagnostic> {
        let properties = defaults.under(&item.properties);
        if let Some(key) = properties.last_of(&["prefix", "reference", "vector_prefix"]) {
            return Err(fault(item.line, format!("“{}” has a {key}, so it has no fixed width", item.name)));
        }
        if item.times.is_some_and(|times| times == 0 || times as usize > limits::FIELDS) {
            return Err(too_many_fields(item.line));
        }
        let start = properties.number("position").unwrap_or(self.position);
        self.position = start.saturating_add(properties.number("skip").unwrap_or(0));
        for element in 1..=item.times.unwrap_or(1) {
            let suffix = item.times.map(|_| format!("_{element}")).unwrap_or_default();
            let name = format!("{prefix}{}{suffix}", item.name);
            item.members.iter().try_for_each(|member| self.place(member, &format!("{name}."), &properties))?;
            if item.members.is_empty() {
                let delimiter = properties.delimiter_width(item.line)?;
                let (mut reading, width) = self.reading(item, &properties)?;
                reading.skip |= properties.get("drop").is_some();
                let null = properties.get("null_field").map(str::trim);
                let null = null.filter(|null| !null.is_empty()).map(|null| as_stored(null, &reading, width));
                reading.notation.null_values.extend(null);
                let end = self.position.saturating_add(width);
                self.list.add(item.line, placed(&reading, &name, self.position..end))?;
                self.position = end + delimiter;
            }
        }
        Ok(())
    }

    fn reading(&mut self, item: &Item, properties: &Properties) -> Result<(Field, u32), Diagnostic> {
        let argument = |place: usize| item.arguments.get(place).and_then(Token::number);
        let stated = properties.number("width");
        let is_binary = properties.last_of(&["text", "binary"]) == Some("binary");
        let type_name = item.type_name.as_str();
        let bits = type_name.trim_start_matches('u').strip_prefix("int").and_then(whole_number);
        let (reading, width) = match (type_name, bits) {
            ("string" | "ustring", _) => (Field::default(), stated.or(argument(0))),
            ("decimal", _) => decimal(argument(0), argument(2).unwrap_or(0), properties),
            (_, Some(bits @ (8 | 16 | 32 | 64))) if is_binary => {
                let order = match properties.last_of(&["big_endian", "little_endian", "native_endian"]) {
                    Some("big_endian") => ByteOrder::Big,
                    Some("little_endian") => ByteOrder::Little,
                    _ => self.native,
                };
                let byte_order = if bits > 8 { order } else { ByteOrder::Big };
                (
                    stored(Storage::Binary, 0, !type_name.starts_with('u'))
                        .with_notation(|notation| Notation { byte_order, ..notation }),
                    Some(bits / 8),
                )
            }
            (_, Some(8 | 16 | 32 | 64)) => (scaled(0), stated),
            ("sfloat" | "dfloat", _) if !is_binary => (of_type(FieldType::Float), stated),
            ("date" | "time" | "timestamp", _)
                if !is_binary && properties.last_of(&["julian", "days_since", "midnight_seconds"]).is_none() =>
            {
                self.moment(item, properties)
            }
            ("raw", _) => (self.unread(item), stated.or(argument(0))),
            ("sfloat" | "date" | "time", _) if is_binary => (self.unread(item), Some(4)),
            ("dfloat" | "timestamp", _) if is_binary => (self.unread(item), Some(8)),
            _ => {
                return Err(fault(
                    item.line,
                    format!("“{}” is a {type_name} of a sort that cannot be read", item.name),
                ));
            }
        };
        let no_width =
            || fault(item.line, format!("“{}” has no fixed width; give it one, as in {{width=8}}", item.name));
        Ok((reading, width.ok_or_else(no_width)?))
    }

    fn unread(&mut self, item: &Item) -> Field {
        self.is_binary = true;
        self.notes.push(unread_note(item.line, &format!("binary {}", item.type_name)));
        skipped()
    }

    fn moment(&mut self, item: &Item, properties: &Properties) -> (Field, Option<u32>) {
        let usual = match item.type_name.as_str() {
            "date" => "%yyyy-%mm-%dd",
            "time" => "%hh:%nn:%ss",
            _ => "%yyyy-%mm-%dd %hh:%nn:%ss",
        };
        let stated = properties.get(&format!("{}_format", item.type_name));
        let pattern = stated.unwrap_or(usual).replace('%', "");
        let usual_fraction = (stated.is_none() && !item.arguments.is_empty()).then_some(6);
        let (whole, fraction) = match pattern.rsplit_once("ss.").and_then(|(_, digits)| whole_number(digits)) {
            Some(digits @ 0..10) => (pattern.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'), Some(digits)),
            _ => (pattern.as_str(), usual_fraction),
        };
        let Some(mut reading) = spelled_moment(whole) else {
            self.notes.push(as_text_note(item.line, &pattern));
            return (Field::default(), properties.number("width"));
        };
        reading.notation.format = reading.notation.format.map(|format| format + fraction.map_or("", |_| "%.f"));
        (reading, properties.number("width").or(Some(whole.len() as u32 + fraction.map_or(0, |digits| digits + 1))))
    }
}

/// A binary field's `null_field` is its bytes, as in `\x40\x40`, where a mapping has the number that they make.
fn as_stored(null: &str, reading: &Field, width: u32) -> String {
    let bytes = null.strip_prefix("\\x").filter(|_| reading.notation.storage == Some(Storage::Binary));
    let bytes = bytes.and_then(|bytes| bytes.split("\\x").map(|byte| u8::from_str_radix(byte, 16).ok()).collect());
    let Some::<Vec<u8>>(bytes) = bytes else { return null.into() };
    // One byte stands for a field that is full of it.
    let mut bytes = Vec::from_iter(bytes.into_iter().cycle().take(width as usize));
    if reading.notation.byte_order == ByteOrder::Little {
        bytes.reverse();
    }
    let is_negative = reading.notation.sign != Some(Sign::None) && bytes[0] >= 0x80;
    bytes.iter().fold(-i128::from(is_negative), |number, byte| number << 8 | i128::from(*byte)).to_string()
}

fn decimal(precision: Option<u32>, scale: u32, properties: &Properties) -> (Field, Option<u32>) {
    let stated = properties.number("width");
    let with = |more: u32| stated.or(precision.map(|digits| digits.saturating_add(more)));
    let sign = properties.last_of(&["leading", "trailing"]);
    match properties.last_of(&["text", "binary", "packed", "zoned", "overpunch", "separate"]) {
        Some("binary" | "packed") => (stored(Storage::Packed, scale, true), precision.map(|digits| digits / 2 + 1)),
        Some("zoned" | "overpunch") => {
            let sign = (sign == Some("leading")).then_some(Sign::Leading);
            (stored(Storage::Zoned, scale, true).with_notation(|notation| Notation { sign, ..notation }), with(0))
        }
        Some("separate") => (scaled(scale.into()), with(1)),
        // As text it has a sign and a printed point, and its scale plays no part.
        _ => {
            let decimal_mark = properties.get("decimal_separator").and_then(|mark| mark.chars().next());
            (printed(0).with_notation(|notation| Notation { decimal_mark, ..notation }), with(2))
        }
    }
}
