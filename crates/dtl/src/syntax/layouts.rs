//! Record layouts, and the `/REFORMAT` that makes or fills one.

use std::collections::BTreeSet;

use fanfold_mapping::limits;
use fanfold_protocol::Diagnostic;

use super::cursor::Cursor;
use super::task::{DataType, Format, Item, Layout, LayoutField, Reformat};
use super::tokens::Token;
use crate::dates::Pattern;

const DATA_TYPES: [&str; 4] = ["CHARACTER", "EN", "DATETIME", "CHAR"];

impl Cursor {
    pub fn layout(&mut self, is_delimited: bool) -> Result<Layout, Diagnostic> {
        let (name, mut offset, mut names) = (self.name()?, 0, BTreeSet::new());
        self.expect("{")?;
        let fields = self.list(|cursor| {
            let field = cursor.layout_field(is_delimited, offset)?;
            offset += field.format.length.unwrap_or(1);
            if offset > limits::POSITION {
                return Err(cursor.refusal(format_args!("a record may have at most {} bytes.", limits::POSITION)));
            }
            if !field.is_filler && !names.insert(field.name.text.to_ascii_lowercase()) {
                return Err(cursor.refusal(format_args!("two fields are named {}. Rename one.", field.name)));
            }
            Ok(field)
        })?;
        self.expect("}")?;
        Ok(Layout { name, is_delimited, fields })
    }

    fn layout_field(&mut self, is_delimited: bool, offset: u32) -> Result<LayoutField, Diagnostic> {
        let (is_filler, name) = (self.is_at("FILLER"), self.name()?);
        let (data_type, length) = self.format(&["ENCODING", "NULLIFEMPTY", "NOTNULLABLE"])?;
        let encoding =
            self.take("ENCODING").then(|| self.name().and_then(|name| self.encoding(&name.text))).transpose()?;
        let length = if length.is_none() && encoding.is_some() { self.length_if_any()? } else { length };
        let is_null_if_empty = !self.take("NOTNULLABLE") && self.take("NULLIFEMPTY");
        if matches!(self.peek(), Token::Word(_)) {
            return Err(self.unknown(&[]));
        }
        let data_type = data_type.unwrap_or(DataType::Text);
        match length {
            Some(_) if is_delimited => Err(self.refusal(format_args!("{name} is delimited, so it takes no length."))),
            None if !is_delimited => Err(self.refusal(format_args!("{name} needs its length in bytes."))),
            _ => Ok(LayoutField {
                name,
                format: Format { data_type, length },
                offset,
                is_null_if_empty,
                is_filler,
                encoding,
            }),
        }
    }

    /// `[type] [length]`, up to one of the keywords `next`.
    fn format(&mut self, next: &[&str]) -> Result<(Option<DataType>, Option<u32>), Diagnostic> {
        let has_type =
            matches!(self.peek(), Token::Word(_) | Token::Raw(_)) && !next.iter().any(|next| self.is_at(next));
        let data_type = has_type.then(|| self.data_type()).transpose()?;
        let length = self.length_if_any()?;
        if let (Some(DataType::Datetime(pattern)), Some(length)) = (&data_type, length)
            && length < pattern.width()
        {
            return Err(self.refusal(format_args!("{pattern} needs a length of {}.", pattern.width())));
        }
        Ok((data_type, length))
    }

    pub fn length_if_any(&mut self) -> Result<Option<u32>, Diagnostic> {
        matches!(self.peek(), Token::Number(_)).then(|| self.length()).transpose()
    }

    fn data_type(&mut self) -> Result<DataType, Diagnostic> {
        let has_pattern_alone = matches!(self.peek(), Token::Raw(_));
        Ok(match if has_pattern_alone { "DATETIME" } else { self.one_of(&DATA_TYPES)? } {
            "EN" => DataType::Number,
            "DATETIME" => {
                let pattern = self.raw("a pattern such as (YEAR-MM0-DD0)")?;
                DataType::Datetime(Pattern::parse(&pattern).map_err(|what| self.refusal(what))?)
            }
            _ => DataType::Text,
        })
    }

    pub fn reformat(&mut self) -> Result<Reformat, Diagnostic> {
        let creates = self.one_of(&["CREATE", "MAPTO"])? == "CREATE";
        self.expect("LAYOUT")?;
        let layout = self.name()?;
        if creates {
            let is_delimited = self.one_of(&["DELIMITED", "POSITIONAL"])? == "DELIMITED";
            // It offers the layout to other tasks, and changes nothing in this one.
            self.take("EXPORT");
            self.expect("VALUES")?;
            return Ok(Reformat::Create { layout, is_delimited, items: self.list(Self::item)? });
        }
        self.expect("MAPPINGS")?;
        let mappings = self.list(|cursor| {
            let field = cursor.reference()?;
            if field.side.is_some() || field.layout.is_some_and(|own| !own.is(&layout.text)) {
                return Err(cursor.refusal(format_args!("a field of {layout} must stand before the =.")));
            }
            cursor.expect("=")?;
            Ok((field.name, cursor.expression()?))
        })?;
        Ok(Reformat::MapTo { layout, mappings })
    }

    fn item(&mut self) -> Result<Item, Diagnostic> {
        let value = self.expression()?;
        let (data_type, length) = self.format(&["ALIAS"])?;
        Ok(Item { value, data_type, length, alias: self.take("ALIAS").then(|| self.name()).transpose()? })
    }
}
