//! A draft while its records are added. The modules for rows, headings and totals each add their own.

use std::collections::BTreeSet;

use fanfold_mapping::{Field, Record, unused_name};
use fanfold_protocol::Diagnostic;

use crate::names::IGNORED;
use crate::search::fields::cut::{self, Cut};
use crate::search::outline::Outline;
use crate::search::weights::Weights;

/// What a draft is to go without, since the reader could not follow it.
#[derive(Default)]
pub struct Fallback {
    /// Totals among these line types are not checked, and the lines of the others are one text each.
    pub line_types: Vec<usize>,
    /// Whether each heading is just carried until the next of its line type.
    pub has_no_levels: bool,
}

/// A record before it has its match and its children.
pub struct Entry {
    pub record: Record,
    pub lines: Vec<usize>,
    /// The entry that it stands under.
    pub parent: Option<usize>,
    /// Whether words that all its lines have will be on next month's too.
    pub has_fixed_words: bool,
}

pub struct Builder<'a, 'b, 'c> {
    pub outline: &'c Outline<'a, 'b>,
    pub fallback: &'c Fallback,
    pub weights: &'c Weights,
    /// The first is the rows'.
    pub entries: Vec<Entry>,
    /// The names of the table's columns, in small letters.
    pub names: BTreeSet<String>,
    pub doubts: Vec<Diagnostic>,
    /// The later lines of records that have several.
    pub inside: Vec<usize>,
}

impl Builder<'_, '_, '_> {
    /// Gives the entry's number.
    pub fn add(&mut self, mut record: Record, lines: &[usize], parent: Option<usize>) -> usize {
        let is_taken = |name: &str| name == IGNORED || self.entries.iter().any(|entry| entry.record.name == name);
        record.name = unused_name(&record.name, is_taken);
        let has_fixed_words =
            !self.entries.is_empty() && (record.total || !record.matching.is_empty() || record.has_labels());
        self.entries.push(Entry { record, lines: lines.to_vec(), parent, has_fixed_words });
        self.entries.len() - 1
    }

    pub fn fields(&mut self, cuts: &[Cut]) -> Vec<Field> {
        cut::fields(cuts, &mut self.names, self.outline.printout, &mut self.doubts)
    }
}
