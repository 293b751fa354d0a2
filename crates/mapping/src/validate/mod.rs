//! The rules that a mapping must keep, beyond its shape. Encodings, patterns and date formats are
//! checked where they are compiled.
//!
//! Only the first broken rule is reported, so the order of the rules decides the message. Later rules also rely on
//! earlier ones, and so does the reader: it subtracts 1 from a position without asking whether that is 0.

mod check;
mod field;
mod input;
mod matching;
mod occurs;
mod output;
mod patterns;
mod record;
mod report;
mod steps;
mod verdict;

use crate::diagnostic::Diagnostic;
use crate::mapping::{Mapping, check_version};
use input::{expect, framing};
use record::records;
use verdict::at;

impl Mapping {
    pub fn validate(&self) -> Result<(), Diagnostic> {
        check_version(self.version)?;
        self.input.validate()?;
        records(&self.record_types(), &self.input)?;
        at("input", framing(&self.settled_input()))?;
        at("expect", expect(&self.expect))?;
        at("output", output::output(self))?;
        steps::steps(self)?;
        patterns::patterns(self)
    }
}
