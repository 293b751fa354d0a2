//! `pdf` and `sheet`: how a document becomes lines of text.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::defaults::is_default;

/// Distances are in points, from the page's left edge.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Pdf {
    /// Such as `2-5,8,10-`.
    #[serde(skip_serializing_if = "is_default")]
    pub pages: Option<String>,
    /// Where position 1 is. Without it, the margin and the stops are found from each file.
    #[serde(skip_serializing_if = "is_default")]
    pub margin: Option<u32>,
    /// With none, the font is monospaced and the grid is its own.
    #[serde(skip_serializing_if = "is_default")]
    pub stops: Vec<Stop>,
}

/// A strip of the page, from the end of the one before it, and the positions that it gets.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stop {
    /// Where its texts start, end or centre.
    pub at: u32,
    pub align: StopAlign,
    pub until: u32,
    pub length: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StopAlign {
    Left,
    Centre,
    Right,
}

impl Pdf {
    /// None if `pages` is no list of pages and ranges.
    pub fn page_ranges(&self) -> Option<Vec<RangeInclusive<usize>>> {
        let range = |text: &str| {
            let (first, last) = text.split_once('-').unwrap_or((text, text));
            let last = if last.trim().is_empty() { usize::MAX } else { last.trim().parse().ok()? };
            Some(first.trim().parse().ok()?..=last).filter(|range| *range.start() > 0 && !range.is_empty())
        };
        self.pages.as_deref().unwrap_or("1-").split(',').map(range).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sheet {
    /// It may be left out if only one sheet has cells.
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// The positions that each column gets, to read the sheet as a printed report. An empty list is filled from each
    /// file. Without it, the sheet is read as comma-separated values.
    #[serde(skip_serializing_if = "is_default")]
    pub widths: Option<Vec<u32>>,
}

/// The two keys together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DocumentSettings {
    pub pdf: Option<Pdf>,
    pub sheet: Option<Sheet>,
}

impl DocumentSettings {
    /// The same pages or sheet, to be laid out anew.
    pub fn unlaid(&self) -> Self {
        Self {
            pdf: self.pdf.as_ref().map(|pdf| Pdf { pages: pdf.pages.clone(), ..Pdf::default() }),
            sheet: self.sheet.as_ref().map(|sheet| Sheet { widths: None, ..sheet.clone() }),
        }
    }
}

/// Bytes that no UTF-8 has. Each stands in a document's text for what cannot be read, and so rejects its line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unread {
    Glyph = 0xFF,
    Crowded = 0xFE,
    Scan = 0xFD,
    ErrorCell = 0xFC,
    Formula = 0xFB,
}

impl Unread {
    pub fn of(byte: u8) -> Option<Self> {
        [Self::Glyph, Self::Crowded, Self::Scan, Self::ErrorCell, Self::Formula]
            .into_iter()
            .find(|unread| *unread as u8 == byte)
    }
}
