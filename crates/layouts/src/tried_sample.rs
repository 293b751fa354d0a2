//! The sample as a draft reads it: how well it fits, and the lines in which each field stands.

use std::cell::OnceCell;

use fanfold_core::Line;
use fanfold_discover::{Sample, Stretches, Trial};
use fanfold_mapping::{Field, Input, Mapping, RecordNode};
use fanfold_protocol::Diagnostic;

/// Lines that say enough of how well a layout fits.
pub const TRIED_LINES: u64 = 2000;
/// With a larger share of its lines rejected, a layout does not fit at all.
pub const MOST_REJECTED: f64 = 0.5;

pub struct TriedSample<'a> {
    pub sample: &'a Sample,
    pub input: Input,
    pub trial: Trial,
    /// Decoded when first asked for, since most drafts need only the trial.
    lines: OnceCell<Stretches>,
}

/// A field, with the lines that its record takes. One that occurs stands for its first occurrence.
pub struct SampledField<'a> {
    pub record_type: usize,
    pub place: usize,
    pub field: Field,
    pub lines: Vec<&'a Line>,
}

impl<'a> TriedSample<'a> {
    pub fn new(mapping: &Mapping, sample: &'a Sample) -> Result<Self, Diagnostic> {
        let trial = Trial::of_lines(mapping, sample, TRIED_LINES)?;
        Ok(Self { sample, input: mapping.settled_input(), trial, lines: OnceCell::new() })
    }

    /// The lines that the trial took, each with its record type.
    pub fn taken(&self) -> impl Iterator<Item = (usize, &Line)> {
        let head = self.lines.get_or_init(|| self.sample.lines(&self.input)).head();
        self.trial.taken_among(head).map(|(taken, line)| (taken.record_type, line))
    }

    /// The `wanted` fields of the mapping that was tried.
    pub fn fields(&self, mapping: &Mapping, wanted: fn(&Field) -> bool) -> Vec<SampledField<'_>> {
        let (record_types, mut sampled) = (mapping.record_types(), Vec::new());
        for (record_type, own) in record_types.iter().enumerate() {
            let owner = owner_of_lines(&record_types, record_type);
            let lines = Vec::from_iter(self.taken().filter(|(taker, _)| Some(*taker) == owner).map(|(_, line)| line));
            for (place, field) in own.record.fields.iter().enumerate().filter(|(_, field)| wanted(field)) {
                sampled.push(SampledField { record_type, place, field: field.clone(), lines: lines.clone() });
            }
        }
        sampled
    }
}

/// A record type that occurs has no lines of its own, so its fields stand in those of one above it.
fn owner_of_lines(record_types: &[RecordNode], record_type: usize) -> Option<usize> {
    let mut upwards = std::iter::successors(Some(record_type), |own| record_types[*own].parent);
    upwards.find(|own| record_types[*own].record.occurs.is_none())
}
