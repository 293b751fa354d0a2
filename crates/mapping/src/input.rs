//! `input`: how bytes become lines.

use serde::{Deserialize, Serialize};

use crate::{Match, is_default};

/// The settings, in the order in which they apply.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Input {
    #[serde(skip_serializing_if = "is_default")]
    pub encoding: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub positions: Positions,
    #[serde(skip_serializing_if = "is_default")]
    pub add_characters: i64,
    #[serde(skip_serializing_if = "is_default")]
    pub printer_codes: Option<PrinterCodes>,
    #[serde(skip_serializing_if = "is_default")]
    pub record_length: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub carriage_control: Option<CarriageControl>,
    #[serde(skip_serializing_if = "is_default")]
    pub tab_size: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub max_line_length: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub add_lines: i64,
    #[serde(skip_serializing_if = "is_default")]
    pub header: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub pages: Option<Pages>,
    #[serde(skip_serializing_if = "is_default")]
    pub blank_lines: BlankLines,
    #[serde(skip_serializing_if = "is_default")]
    pub max_rows: Option<u64>,
}

impl Input {
    pub fn encoding_label(&self) -> &str {
        self.encoding.as_deref().unwrap_or("utf-8")
    }

    /// Lines at the head of each file that are not data: removed ones and the header.
    pub fn lines_set_aside(&self) -> u64 {
        self.add_lines.min(0).unsigned_abs() + u64::from(self.header)
    }
}

/// What every position and length counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Positions {
    #[default]
    Characters,
    Bytes,
    Cells,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PrinterCodes {
    Pcl,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CarriageControl {
    Asa,
    Overprint,
}

/// Where pages start, besides at form feeds: after `lines` lines, or `offset` lines from a match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pages {
    #[serde(skip_serializing_if = "is_default")]
    pub lines: Option<u32>,
    #[serde(rename = "match", skip_serializing_if = "is_default")]
    pub matching: Match,
    #[serde(skip_serializing_if = "is_default")]
    pub offset: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BlankLines {
    #[default]
    Skip,
    SkipEmpty,
    Keep,
}
