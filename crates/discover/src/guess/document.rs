//! The guess for a PDF or a sheet, whose text is of a known form.

use fanfold_mapping::{DocumentSettings, FieldType, Input, Mapping, Place, Sheet};
use fanfold_protocol::{Hint, Question};
use fanfold_sources::Started;

use super::Guess;
use super::delimited;
use crate::names::ROWS;
use crate::sample::Sample;
use crate::search;
use crate::trial::Trial;

/// `completed` finishes a guess by the sample that it was made from.
pub fn guess(sample: &Sample, started: &Started, hints: &[Hint], completed: impl Fn(Guess, &Sample) -> Guess) -> Guess {
    let finished = |mut guess: Guess, sample: &Sample| {
        guess.mapping.input.set_document(sample.started().unwrap_or(started).settings.clone());
        give_room(&mut guess.mapping, sample);
        completed(guess, sample)
    };
    let as_report = |sample: &Sample| {
        let mut input = Input::default();
        input.set_document(sample.started().unwrap_or(started).settings.clone());
        finished(search::guess(sample, &input, hints, || sample.lines(&input)), sample)
    };
    let Some(sheet) = started.settings.sheet.as_ref().filter(|sheet| sheet.widths.is_none()) else {
        return as_report(sample);
    };

    let list = finished(delimited::guess_with(sample, ',', None, hints), sample);
    // A list has all its values on most rows, and a report has headings and totals among them.
    let is_list = list.questions.is_empty() && has_even_rows(&list, sample);
    let printed = DocumentSettings { pdf: None, sheet: Some(Sheet { widths: Some(Vec::new()), ..sheet.clone() }) };
    let report = (!is_list).then(|| sample.under(&printed).ok()).flatten().map(|sample| as_report(&sample));
    report
        .filter(|report| {
            !report.mapping.is_flat()
                && report
                    .mapping
                    .record_types()
                    .iter()
                    .any(|record_type| record_type.record.total || record_type.depth > 0)
        })
        .unwrap_or(list)
}

/// The blanks between a text and the number after it are the text's as far as its column goes, since it may grow.
pub fn give_room(mapping: &mut Mapping, sample: &Sample) {
    if sample.started().is_none() {
        return;
    }
    let stops = mapping.input.pdf.iter().flat_map(|pdf| &pdf.stops).map(|stop| stop.length);
    let widths = mapping.input.sheet.iter().flat_map(|sheet| sheet.widths.iter().flatten().copied());
    let mut starts = vec![0];
    stops.chain(widths).for_each(|length| starts.push(starts[starts.len() - 1] + length));
    let (Ok(trial), stretches) = (Trial::new(mapping, sample), sample.lines(&mapping.input)) else { return };
    let rows = || stretches.head().iter().filter(|line| trial.rows.binary_search(&line.index).is_ok());
    let mut roomy = mapping.clone();
    let Some(record) = mapping.record_type_named(ROWS).and_then(|record_type| roomy.record_mut(record_type)) else {
        return;
    };
    for place in 1..record.fields.len() {
        let [text, number] = &mut record.fields[place - 1..=place] else { continue };
        let (Some(left), Some(right)) = (text.range(), number.range()) else { continue };
        let is_free = |start: &&u32| {
            (right.start.max(left.end) + 1..right.end).contains(*start)
                && rows().all(|row| row.trimmed(right.start..**start).is_empty())
        };
        let is_pair = text.field_type == FieldType::Text && number.field_type.is_number() && number.line == 1;
        if let Some(&start) = starts.iter().rfind(is_free).filter(|_| is_pair) {
            text.place = Place::Span { start: left.start + 1, length: start - 1 - left.start };
            number.place = Place::Span { start: start + 1, length: right.end - start };
        }
    }
    let rejected = |mapping: &Mapping| Trial::new(mapping, sample).map(|trial| (trial.rejected, trial.differing)).ok();
    if roomy != *mapping && rejected(&roomy) == rejected(mapping) {
        *mapping = roomy;
    }
}

fn has_even_rows(guess: &Guess, sample: &Sample) -> bool {
    let input = guess.mapping.settled_input();
    let stretches = sample.lines(&input);
    let rows = stretches.lines().filter(|line| line.index >= input.lines_set_aside() && !line.is_blank());
    let counts: Vec<usize> =
        rows.map(|line| line.text().as_str().split(',').filter(|cell| !cell.is_empty()).count()).collect();
    let most = counts.iter().copied().max().unwrap_or(0);
    counts.iter().all(|count| count * 2 > most)
        && Trial::new(&guess.mapping, sample).is_ok_and(|trial| trial.rejected == 0)
}

/// For a workbook with several sheets, of which nobody has named one.
pub fn which_sheet(sample: &Sample) -> Option<Question> {
    let sheets = &sample.started().filter(|started| started.sheets.len() > 1)?.sheets;
    let message = format!("Which sheet is to be read? The workbook has “{}”. This is the first.", sheets.join("”, “"));
    Some(Question { message, ..Question::default() })
}
