//! Whether a file can be read in pieces: outright, where no line depends on another, or else from a guess.

use fanfold_mapping::{Origin, Role};

use crate::lines::LineReader;
use crate::program::Program;
use crate::record_type::RecordType;

impl Program {
    /// Why a piece of a file cannot be read by itself, if it cannot.
    pub fn why_uncuttable(&self) -> Option<String> {
        let of_input = self.lines.why_uncuttable().or(self.input.pages.as_ref().map(|_| "pages counts from the start"));
        let of_input = of_input.or(self.input.max_rows.map(|_| "max_rows counts from the start"));
        let of_type = |(number, record_type): (usize, &RecordType)| {
            Some(format!("record \"{}\" {}", record_type.name, record_type.need_of_other_lines(number)?))
        };
        let of_shape = || Some(format!("with {} a line is read by the lines around it", self.input.report_key()?));
        of_input.map(String::from).or_else(of_shape).or_else(|| self.types.iter().enumerate().find_map(of_type))
    }

    /// Whether a piece can be read from a guess at what the lines above it mean, which is checked afterwards.
    /// Where rejects do not fail the job, a missing grand total could still reject the first row.
    pub fn may_guess_at_cuts(&self, keeps_going: bool) -> bool {
        let counts = |record_type: &RecordType| {
            record_type.counts_pages || record_type.has_field(Origin::Line) || record_type.has_field(Origin::Page)
        };
        self.input.max_rows.is_none()
            && (!keeps_going || self.checks.is_empty())
            && !self.types.iter().any(counts)
            && (!self.input.has_records() || self.lines.why_uncuttable().is_none())
    }

    /// A reader of the lines alone, from the start of a file.
    pub fn line_reader(&self) -> LineReader {
        self.lines.resume(self.lines.checkpoint())
    }
}

impl RecordType {
    fn has_field(&self, origin: Origin) -> bool {
        self.fields.iter().any(|field| field.source.origin() == Some(origin))
    }

    fn need_of_other_lines(&self, number: usize) -> Option<&'static str> {
        let needs = [
            (self.parent.is_some() && self.line_owner == number, "belongs to a record on an earlier line"),
            (self.role == Role::Page, "gives its values to later lines"),
            (self.role == Role::Footing, "gives its values to earlier lines"),
            (self.tested_lines.len() > 1, "reaches over several lines"),
            (self.mentions_page_line, "is matched by its line on the page"),
            (!self.key.is_empty(), "has a key, by which it may continue an earlier one"),
            (!self.printed_checks.is_empty(), "has a check over other lines"),
            (self.fields.iter().any(|field| field.fill.is_some()), "has a field that fills down"),
            (self.has_field(Origin::Line), "has a field from the line's number, which counts from the start"),
            (self.has_field(Origin::Page), "has a field from the page's number, which counts from the start"),
        ];
        needs.into_iter().find_map(|(holds, need)| holds.then_some(need))
    }
}
