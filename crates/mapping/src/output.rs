//! `output`: what to write.

use serde::{Deserialize, Serialize};

use crate::{is_default, is_yes};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Output {
    #[serde(skip_serializing_if = "is_default")]
    pub format: Format,
    #[serde(skip_serializing_if = "is_default")]
    pub table: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub delimiter: Option<char>,
    #[serde(skip_serializing_if = "is_default")]
    pub encoding: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub bom: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub line_end: LineEnd,
    #[serde(skip_serializing_if = "is_yes")]
    pub header: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub date_format: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub decimal_mark: Option<char>,
    #[serde(skip_serializing_if = "is_default")]
    pub formulas: Formulas,
}

impl Default for Output {
    fn default() -> Self {
        Self {
            format: Format::Csv,
            table: None,
            delimiter: None,
            encoding: None,
            bom: false,
            line_end: LineEnd::Lf,
            header: true,
            date_format: None,
            decimal_mark: None,
            formulas: Formulas::Escape,
        }
    }
}

impl Output {
    /// JSON is UTF-8 by its standard, whatever is set for the other formats.
    pub fn encoding_label(&self) -> &str {
        self.encoding.as_deref().filter(|_| !self.format.nests()).unwrap_or("utf-8")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    #[default]
    Csv,
    Tsv,
    Json,
    Jsonl,
    Text,
}

impl Format {
    pub const ALL: [Self; 5] = [Self::Csv, Self::Tsv, Self::Json, Self::Jsonl, Self::Text];

    pub fn name(self) -> &'static str {
        match self {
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
            Self::Text => "txt",
        }
    }

    /// Whether one file of this format can hold the whole tree of records.
    pub fn nests(self) -> bool {
        matches!(self, Self::Json | Self::Jsonl)
    }

    pub fn is_delimited(self) -> bool {
        matches!(self, Self::Csv | Self::Tsv)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LineEnd {
    #[default]
    Lf,
    Crlf,
    Cr,
    None,
}

impl LineEnd {
    pub fn text(self) -> &'static str {
        match self {
            Self::Lf => "\n",
            Self::Crlf => "\r\n",
            Self::Cr => "\r",
            Self::None => "",
        }
    }
}

/// What becomes of text that a spreadsheet would run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Formulas {
    #[default]
    Escape,
    Keep,
}
