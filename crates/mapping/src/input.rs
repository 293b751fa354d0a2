//! `input`: how bytes become lines.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::defaults::is_default;
use crate::document::{DocumentSettings, Pdf, Sheet};
use crate::matching::Match;
use crate::record_lengths::{LengthField, RecordPrefix};

/// The settings, in the order in which they apply.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Input {
    #[serde(skip_serializing_if = "is_default")]
    pub pdf: Option<Pdf>,
    #[serde(skip_serializing_if = "is_default")]
    pub sheet: Option<Sheet>,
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
    pub record_prefix: Option<RecordPrefix>,
    #[serde(skip_serializing_if = "is_default")]
    pub length_field: Option<LengthField>,
    /// What stands before each block of records that have a prefix or a length field.
    #[serde(skip_serializing_if = "is_default")]
    pub block_prefix: Option<RecordPrefix>,
    /// Whether every byte is data. A packed or binary field implies it, as does a length field.
    #[serde(skip_serializing_if = "is_default")]
    pub binary: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub carriage_control: Option<CarriageControl>,
    #[serde(skip_serializing_if = "is_default")]
    pub tab_size: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub max_line_length: Option<u32>,
    /// Lines to remove from the head, though they may be rows.
    #[serde(skip_serializing_if = "is_default")]
    pub skip_lines: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub add_lines: i64,
    #[serde(skip_serializing_if = "is_default")]
    pub header: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub side_by_side: Option<SideBySide>,
    #[serde(skip_serializing_if = "is_default")]
    pub pages: Option<Pages>,
    /// Whether rules, bars and box characters are decoration.
    #[serde(skip_serializing_if = "is_default")]
    pub borders: bool,
    /// The line of column headings, as it stands on a page for which the positions hold.
    #[serde(skip_serializing_if = "is_default")]
    pub column_headings: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub section: Option<Section>,
    #[serde(skip_serializing_if = "is_default")]
    pub blank_lines: BlankLines,
    #[serde(skip_serializing_if = "is_default")]
    pub other_lines: OtherLines,
    /// Whether a row that looks like a line of totals is read all the same.
    #[serde(skip_serializing_if = "is_default")]
    pub totals_are_rows: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub max_rows: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub delimiter: Option<char>,
    #[serde(skip_serializing_if = "is_default")]
    pub unquoted: bool,
}

impl Input {
    pub fn encoding_label(&self) -> &str {
        self.encoding.as_deref().unwrap_or("utf-8")
    }

    /// With what `binary` and `delimiter` imply for the other keys.
    pub fn settled(&self) -> Self {
        match self {
            Self { binary: true, .. } | Self { length_field: Some(_), .. } => {
                Self { binary: true, positions: Positions::Bytes, blank_lines: BlankLines::Keep, ..self.clone() }
            }
            Self { delimiter: Some(_), .. } => {
                Self { positions: Positions::Characters, tab_size: Some(1), ..self.clone() }
            }
            _ => self.clone(),
        }
    }

    /// Whether records end by a count, not at line ends.
    pub fn has_records(&self) -> bool {
        self.record_length.is_some() || self.states_lengths()
    }

    /// Whether each record says how long it is.
    pub fn states_lengths(&self) -> bool {
        self.record_prefix.is_some() || self.length_field.is_some()
    }

    /// With nothing that counts records out.
    pub fn with_line_ends(&self) -> Self {
        let (record_length, record_prefix, length_field, block_prefix) = (None, None, None, None);
        Self { record_length, record_prefix, length_field, block_prefix, binary: false, ..self.clone() }
    }

    /// Every match in it, each with its key.
    pub fn matches(&self) -> Vec<(&'static str, &Match)> {
        let mut all = Vec::new();
        all.extend(self.pages.iter().map(|pages| ("pages.match", &pages.matching)));
        if let Some(Section { from, until }) = &self.section {
            all.extend([("section.from", from), ("section.until", until)]);
        }
        if let Some(SideBySide { from, until, .. }) = &self.side_by_side {
            all.extend([("side_by_side.from", from), ("side_by_side.until", until)]);
        }
        all
    }

    pub(crate) fn matches_mut(&mut self) -> impl Iterator<Item = &mut Match> {
        let pages = self.pages.iter_mut().map(|pages| &mut pages.matching);
        let section = self.section.iter_mut().flat_map(|section| [&mut section.from, &mut section.until]);
        pages.chain(section).chain(self.side_by_side.iter_mut().flat_map(|flow| [&mut flow.from, &mut flow.until]))
    }

    pub fn leaves_lines_out(&self) -> bool {
        self.section.is_some() || self.other_lines == OtherLines::LeaveOut
    }

    /// The first key that is set of those for a report's shape. Each makes a line depend on others.
    pub fn report_key(&self) -> Option<&'static str> {
        let keys = [
            ("side_by_side", self.side_by_side.is_some()),
            ("borders", self.borders),
            ("column_headings", self.column_headings.is_some()),
            ("section", self.section.is_some()),
            ("other_lines", self.other_lines == OtherLines::LeaveOut),
        ];
        keys.into_iter().find_map(|(key, is_set)| is_set.then_some(key))
    }

    /// Lines at the head of each file that are not data: removed ones and the header.
    pub fn lines_set_aside(&self) -> u64 {
        self.lines_removed() + u64::from(self.header)
    }

    pub fn lines_removed(&self) -> u64 {
        self.add_lines.min(0).unsigned_abs() + u64::from(self.skip_lines)
    }

    /// Those that are set aside or added.
    pub fn lines_in_head(&self) -> u64 {
        self.lines_set_aside() + self.add_lines.max(0).unsigned_abs()
    }

    /// With no line added or set aside.
    pub fn without_head(&self) -> Self {
        Self { skip_lines: 0, add_lines: 0, header: false, ..self.clone() }
    }

    /// With the lines that it sets aside removed, whatever they hold.
    pub fn skipping_head(&self) -> Self {
        Self { skip_lines: u32::try_from(self.lines_set_aside()).unwrap_or(u32::MAX), ..self.without_head() }
    }

    pub fn document(&self) -> DocumentSettings {
        DocumentSettings { pdf: self.pdf.clone(), sheet: self.sheet.clone() }
    }

    pub fn set_document(&mut self, settings: DocumentSettings) {
        (self.pdf, self.sheet) = (settings.pdf, settings.sheet);
    }
}

/// What every position and length counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Positions {
    #[default]
    Characters,
    Bytes,
    Cells,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PrinterCodes {
    Pcl,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CarriageControl {
    Asa,
    Overprint,
}

/// Where pages start, besides at form feeds: after `lines` lines, or `offset` lines from a match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Pages {
    #[serde(skip_serializing_if = "is_default")]
    pub lines: Option<u32>,
    #[serde(rename = "match", skip_serializing_if = "is_default")]
    pub matching: Match,
    #[serde(skip_serializing_if = "is_default")]
    pub offset: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BlankLines {
    #[default]
    Skip,
    SkipEmpty,
    Keep,
}

/// The only lines that are read: from each line that fits `from`, up to the next that fits `until`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Section {
    #[serde(skip_serializing_if = "is_default")]
    pub from: Match,
    #[serde(skip_serializing_if = "is_default")]
    pub until: Match,
}

/// Columns that are read one after the other, as in a newspaper.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SideBySide {
    /// The position at which each starts.
    pub starts: Vec<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub from: Match,
    #[serde(skip_serializing_if = "is_default")]
    pub until: Match,
}

/// What becomes of a line that no record type takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OtherLines {
    #[default]
    Reject,
    /// Unless it nearly fits one.
    LeaveOut,
}
