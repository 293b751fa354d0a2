//! Whether a mapping made for one file suits another, and which of several does.
//!
//! The reader decides what is refused. This adds only what a choice needs: some proof that the file is the right one.

use std::cell::OnceCell;

use fanfold_mapping::{Field, Mapping, Storage};
use fanfold_protocol::{Code, Diagnostic, DiagnosticKind};

use crate::following;
use crate::guess::Guess;
use crate::guess::encoding;
use crate::guess::grid::{LineChars, overlap};
use crate::guessing::guess;
use crate::refusal::{knows_its_files, refusal};
use crate::sample::Sample;

/// A file, as mappings are held against it.
pub struct Fitting<'a> {
    sample: &'a Sample,
    /// The guess for it, which is made only if it is needed.
    fresh: OnceCell<Guess>,
}

impl<'a> Fitting<'a> {
    pub fn new(sample: &'a Sample, fresh: Option<Guess>) -> Self {
        Self { sample, fresh: fresh.map_or_else(OnceCell::new, OnceCell::from) }
    }

    pub fn fresh(&self) -> &Mapping {
        &self.guess().mapping
    }

    fn guess(&self) -> &Guess {
        self.fresh.get_or_init(|| guess(self.sample))
    }

    pub fn fits(&self, mapping: &Mapping) -> bool {
        // Packed numbers are the same in any encoding, so a file may have no reject though its text is garbled.
        !encoding::is_of_other_family(self.sample.head(), mapping.input.encoding_label())
            && refusal(mapping, self.sample).is_none()
            && (knows_its_files(mapping) || agrees(mapping, self.sample, self.fresh()))
    }

    /// The place of the one mapping that fits. One that knows its files by sight goes before one that merely reads
    /// this.
    pub fn choose(&self, mappings: &[Mapping]) -> Result<usize, Diagnostic> {
        let fitting = |knows: bool| -> Vec<usize> {
            (0..mappings.len())
                .filter(|&place| knows_its_files(&mappings[place]) == knows && self.fits(&mappings[place]))
                .collect()
        };
        let fitting = Some(fitting(true)).filter(|fitting| !fitting.is_empty()).unwrap_or_else(|| fitting(false));
        let message = match fitting[..] {
            [place] => return Ok(place),
            [] => {
                let why = |mapping: &Mapping| {
                    let refusal = refusal(mapping, self.sample);
                    format!(
                        "\n  {}: {}",
                        mapping.name,
                        refusal.map_or("its columns are elsewhere.".into(), |why| why.message.clone())
                    )
                };
                format!("no mapping fits this file.{}", mappings.iter().take(10).map(why).collect::<String>())
            }
            [one, other, ..] => format!(
                "both “{}” and “{}” fit this file. Name the one to use.",
                mappings[one].name, mappings[other].name
            ),
        };
        Err(Diagnostic::new(DiagnosticKind::Data, message).with_code(Code::OtherFile))
    }

    /// The mapping with each field under its heading, if the file has them all. It may gain a few columns.
    pub fn followed(&self, mapping: &Mapping) -> Option<Mapping> {
        refusal(mapping, self.sample).and_then(|_| following::followed(mapping, self.sample, self.guess()))
    }
}

/// For a mapping that expects nothing: whether the guess finds the same columns.
fn agrees(mapping: &Mapping, sample: &Sample, fresh: &Mapping) -> bool {
    let (ours, theirs) = (&mapping.input, &fresh.input);
    if ours.delimiter.is_some() || (theirs.delimiter.is_some() && mapping.is_flat()) {
        let width = |mapping: &Mapping| mapping.records.first().map(|record| record.fields.len());
        return ours.delimiter == theirs.delimiter && !theirs.header && width(mapping) == width(fresh);
    }
    // Other data would not pass for packed numbers.
    if !mapping.is_flat()
        || mapping.records[0].fields.iter().any(|field| field.notation.storage == Some(Storage::Packed))
    {
        return true;
    }
    // Text fields read anything without a reject, so the layout itself must be compared.
    let fields: Vec<&Field> = mapping.records[0].fields.iter().filter(|field| field.range().is_some()).collect();
    let stretches = sample.lines(&mapping.settled_input());
    let mut body = stretches.lines().filter(|line| !line.is_blank());
    let set_aside = mapping.input.lines_set_aside();
    let rows: Vec<LineChars> =
        body.by_ref().filter(|line| line.index >= set_aside).take(500).map(LineChars::new).collect();
    let has_values =
        |field: &&&Field| rows.iter().any(|row| field.range().and_then(|range| row.extent(range)).is_some());
    let typed =
        fields.iter().filter(|field| field.field_type != fanfold_mapping::FieldType::Text).filter(has_values).count();

    let guessed = fresh.records.first().map_or(&[][..], |record| &record.fields);
    let cuts = |field: &&Field| {
        let Some(range) = field.range() else { return false };
        let ragged = |at: u32| {
            at > 0
                && rows.iter().any(|row| row.inked(at - 1) && row.inked(at))
                && rows.iter().any(|row| row.inked(at - 1) != row.inked(at))
        };
        let starts_inside = |ours: &&Field| {
            ours.range()
                .is_some_and(|ours| ours.start > range.start && overlap(&ours, &range) > 0 && ragged(ours.start))
        };
        fields.iter().any(starts_inside)
    };
    let layout_agrees = typed >= 2 || guessed.iter().filter(cuts).count() * 4 <= guessed.len();
    let same_heading = set_aside == fresh.input.lines_set_aside() || typed > 0;
    let same_framing = mapping.input.record_length.is_some() == fresh.input.record_length.is_some()
        || mapping.input.max_line_length.is_some()
        || typed > 0;
    let same_encoding = sample.pieces().all(<[u8]>::is_ascii)
        || (mapping.input.encoding_label() == "utf-8") == (fresh.input.encoding_label() == "utf-8");
    // Other column names mean another table, unless dates in the right places show that the fields were only renamed.
    let shares_name =
        guessed.iter().any(|theirs| fields.iter().any(|ours| ours.name.eq_ignore_ascii_case(&theirs.name)));
    let has_dates = fields.iter().filter(has_values).any(|field| field.field_type.is_temporal());
    let same_names = shares_name || has_dates || guessed.iter().all(|field| field.unnamed.0);
    let is_too_coarse = typed == 0 && fields.len() * 2 < guessed.len();
    same_names
        && !is_too_coarse
        && layout_agrees
        && same_heading
        && same_framing
        && same_encoding
        && fields.iter().filter(has_values).count() * 2 > fields.len()
}
