//! Whether a mapping made for one file suits another.

use fanfold_mapping::{Field, Mapping, Storage};
use fanfold_protocol::Fit;

use crate::guess::grid::{Row, overlap};
use crate::sample::Sample;
use crate::trial::Trial;

/// How far sideways a report is looked for.
const SHIFT: i32 = 20;

/// `fresh` is the guess for the sample.
pub fn fit(mapping: &Mapping, sample: &Sample, fresh: &Mapping) -> Fit {
    if fits(mapping, sample, fresh) {
        return Fit::Good;
    }
    // Only positioned matches pin a shift down; a plain table would read under several.
    let fits_shifted = |by: &i32| {
        let mut shifted = mapping.clone();
        !mapping.is_flat() && shifted.shift(*by).is_ok() && fits(&shifted, sample, fresh)
    };
    (1..=SHIFT).flat_map(|by| [by, -by]).find(fits_shifted).map_or(Fit::Poor, Fit::IfShifted)
}

/// As [`fit`], with no looking sideways.
pub fn fits(mapping: &Mapping, sample: &Sample, fresh: &Mapping) -> bool {
    let Some((read, rejected)) = read_and_rejected(mapping, sample) else { return false };
    // A few bad lines are what the mapping is there to find.
    if read == 0 || rejected * 10 > read + 10 * u64::from(read >= 5) {
        return false;
    }
    let (ours, theirs) = (&mapping.input, &fresh.input);
    if ours.delimiter.is_some() || (theirs.delimiter.is_some() && mapping.is_flat()) {
        // A header that names every field is proof enough.
        let width = |mapping: &Mapping| mapping.records.first().map(|record| record.fields.len());
        return ours.delimiter.is_some()
            && (ours.header
                || (ours.delimiter == theirs.delimiter && !theirs.header && width(mapping) == width(fresh)));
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
    let rows: Vec<Row> = body.by_ref().filter(|line| line.index >= set_aside).take(500).map(Row::new).collect();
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
    let same_heading = set_aside == fresh.input.lines_set_aside() || (typed > 0 && !drops_data(mapping, sample));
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

/// Whether the lines that the mapping takes for a heading are rows in this file.
pub fn would_lose_rows(mapping: &Mapping, sample: &Sample) -> bool {
    mapping.input.delimiter.is_none()
        && drops_data(mapping, sample)
        && crate::guess(sample).mapping.input.lines_set_aside() < mapping.input.lines_set_aside()
}

/// Whether a line that the mapping sets aside would have read as a row.
fn drops_data(mapping: &Mapping, sample: &Sample) -> bool {
    let mut keeping = mapping.clone();
    (keeping.input.add_lines, keeping.input.header) = (0, false);
    read_and_rejected(&keeping, sample).map(|(read, _)| read) > read_and_rejected(mapping, sample).map(|(read, _)| read)
}

/// How many of the first lines are read, and how many rejected.
fn read_and_rejected(mapping: &Mapping, sample: &Sample) -> Option<(u64, u64)> {
    let trial = Trial::new(mapping, sample).ok()?;
    // A total that is missing or differs is the file's fault, which a fresh guess could hide.
    let counts = (trial.read + trial.unproven, trial.rejected - trial.unproven);
    // The head may end inside a record.
    (!trial.broke_off || (!sample.is_whole() && trial.read > 0)).then_some(counts)
}
