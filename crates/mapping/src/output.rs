//! `output`: what to write.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::defaults::is_default;
use crate::field::Field;
use crate::input::Positions;
use crate::record_lengths::RecordPrefix;
use crate::workbook::Workbook;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Output {
    #[serde(skip_serializing_if = "is_default")]
    pub format: Format,
    #[serde(skip_serializing_if = "is_default")]
    pub table: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub per_file: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub delimiter: Option<char>,
    #[serde(skip_serializing_if = "is_default")]
    pub unquoted: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub encoding: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub bom: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub line_end: Option<LineEnd>,
    #[serde(skip_serializing_if = "is_default")]
    pub header: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub date_format: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub decimal_mark: Option<char>,
    #[serde(skip_serializing_if = "is_default")]
    pub formulas: Formulas,
    #[serde(skip_serializing_if = "is_default")]
    pub positions: Option<Positions>,
    #[serde(skip_serializing_if = "is_default")]
    pub pad: Option<char>,
    #[serde(skip_serializing_if = "is_default")]
    pub record_length: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub record_prefix: Option<RecordPrefix>,
    #[serde(skip_serializing_if = "is_default")]
    pub fields: Vec<Field>,
    #[serde(skip_serializing_if = "is_default")]
    pub header_records: Vec<Control>,
    #[serde(skip_serializing_if = "is_default")]
    pub trailer_records: Vec<Control>,
    #[serde(skip_serializing_if = "is_default")]
    pub workbook: Workbook,
}

/// A record of a fixed-width output that stands before or after all the rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Control {
    pub fields: Vec<Field>,
}

impl Output {
    pub fn controls(&self) -> impl Iterator<Item = &Control> {
        self.header_records.iter().chain(&self.trailer_records)
    }

    /// Most formats are UTF-8 by their standards, whatever is set for the others.
    pub fn encoding_label(&self) -> &str {
        self.encoding.as_deref().filter(|_| self.format.is_plain_text()).unwrap_or("utf-8")
    }

    /// Whether column names come first.
    pub fn has_header(&self) -> bool {
        self.header.unwrap_or(self.format != Format::Fixed)
    }

    /// Whether the records are written as they were read, with no layout of their own.
    pub fn keeps_records(&self) -> bool {
        self.format == Format::Fixed && self.fields.is_empty()
    }

    /// Whether one file can hold all of a mapping's tables.
    pub fn holds_all_tables(&self) -> bool {
        self.format.nests() || self.format == Format::Xlsx || self.keeps_records()
    }

    /// Drops the keys that were chosen for the old format and would mislead under the new one.
    pub fn set_format(&mut self, format: Format) {
        if format == self.format {
            return;
        }
        if format == Format::Fixed || self.format == Format::Fixed {
            (self.encoding, self.header) = (None, None);
        }
        if format == Format::Fixed || self.format == Format::Fixed || self.is_for_excel() {
            (self.bom, self.line_end) = (false, None);
        }
        self.line_end.take_if(|end| *end == LineEnd::None);
        (self.format, self.delimiter) = (format, None);
    }

    /// CSV that Excel opens rightly with a double-click: UTF-8 with a mark, and CRLF.
    pub fn set_for_excel(&mut self) {
        self.set_format(Format::Csv);
        (self.encoding, self.bom, self.line_end) = (None, true, Some(LineEnd::Crlf));
    }

    pub fn is_for_excel(&self) -> bool {
        (self.format, self.encoding_label(), self.bom, self.line_end)
            == (Format::Csv, "utf-8", true, Some(LineEnd::Crlf))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    #[default]
    Csv,
    Tsv,
    Json,
    Jsonl,
    Xml,
    Xlsx,
    Parquet,
    Fixed,
    Text,
}

impl Format {
    pub const ALL: [Self; 9] =
        [Self::Csv, Self::Tsv, Self::Json, Self::Jsonl, Self::Xml, Self::Xlsx, Self::Parquet, Self::Fixed, Self::Text];

    pub fn name(self) -> &'static str {
        match self {
            Self::Fixed => "fixed",
            Self::Text => "text",
            other => other.extension(),
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Tsv => "tsv",
            Self::Json => "json",
            Self::Jsonl => "jsonl",
            Self::Xml => "xml",
            Self::Xlsx => "xlsx",
            Self::Parquet => "parquet",
            Self::Fixed | Self::Text => "txt",
        }
    }

    /// Whether rows can stand inside their parents.
    pub fn nests(self) -> bool {
        matches!(self, Self::Json | Self::Jsonl | Self::Xml)
    }

    pub fn is_delimited(self) -> bool {
        matches!(self, Self::Csv | Self::Tsv)
    }

    /// Whether its encoding and line ends are ours to choose.
    pub fn is_plain_text(self) -> bool {
        self.is_delimited() || matches!(self, Self::Fixed | Self::Text)
    }

    /// Whether it is written only once all rows are known, and is no text.
    pub fn is_container(self) -> bool {
        matches!(self, Self::Xlsx | Self::Parquet)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LineEnd {
    #[default]
    Lf,
    Crlf,
    Cr,
    /// EBCDIC's new line, the byte 15.
    Nel,
    None,
}

impl LineEnd {
    pub fn text(self) -> &'static str {
        match self {
            Self::Lf => "\n",
            Self::Crlf => "\r\n",
            Self::Cr => "\r",
            Self::Nel => "\u{85}",
            Self::None => "",
        }
    }
}

/// What becomes of text that a spreadsheet would run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Formulas {
    #[default]
    Escape,
    Keep,
}
