//! Several records on each line, which the column headings show by coming again.

use fanfold_mapping::{Input, Mapping, Match, Occurs, Record, SideBySide};

use super::draft::matches::label_of;
use super::outline::Outline;
use super::shares::share_of;
use crate::conditions::only;
use crate::names::ROWS;

/// Records on one line.
const MOST_COLUMNS: usize = 20;
/// The share of the lines that must be in order for the records to be read across.
const IN_ORDER: f32 = 0.8;

pub struct SideBySideRecords {
    /// Where each record's column starts.
    starts: Vec<u32>,
    /// Whether they are in order along the lines, and not down the columns.
    pub go_across: bool,
}

pub fn find(outline: &Outline) -> Option<SideBySideRecords> {
    let (names, lines) = (outline.headings.main()?, &outline.printout.lines);
    let texts: Vec<&str> = names.words.iter().map(|word| names.text(word)).collect();
    let size = (2..=texts.len() / 2)
        .find(|&size| texts.len().is_multiple_of(size) && texts.chunks(size).all(|chunk| chunk == &texts[..size]))?;
    let rows = outline.printout.pick(&outline.rows);
    // The first record's words may start to the left of its heading, and so may the others'.
    let first = rows.iter().map(|row| row.start()).chain([names.start()]).min()?;
    let starts: Vec<u32> = names.words.iter().step_by(size).map(|word| word.start - (names.start() - first)).collect();
    let is_clear = |start: &u32| rows.iter().all(|row| !(row.chars.inked(start - 1) && row.chars.inked(*start)));
    let has_one_heading = outline.headings.names.iter().all(|line| line.words.len() % starts.len() == 0);
    if starts.len() > MOST_COLUMNS || !starts[1..].iter().all(is_clear) || !has_one_heading || outline.period > 1 {
        return None;
    }
    let key = |row: usize, column: usize| {
        let word =
            lines[row].words_in(&(starts[column]..starts.get(column + 1).copied().unwrap_or(u32::MAX))).first()?;
        Some((word.units, if word.sort.is_number() { "" } else { lines[row].text(word) }))
    };
    // Read across, a line's second record comes no later than the next line's first.
    let go_across = share_of(outline.rows.windows(2), |pair| {
        key(pair[0], 1).is_some_and(|second| key(pair[0], 0) <= Some(second) && Some(second) <= key(pair[1], 0))
    }) > IN_ORDER;
    Some(SideBySideRecords { starts, go_across })
}

impl SideBySideRecords {
    /// The settings that read the columns one after the other.
    pub fn downwards(&self, outline: &Outline, input: &Input) -> Input {
        let lines = &outline.printout.lines;
        let bound = |place: usize| lines.get(place).and_then(label_of).map_or(Match::default(), only);
        let last = outline.rows[outline.rows.len() - 1];
        let is_after = |place: &usize| {
            lines[*place].says_total || lines[*place].stands_off() || lines[*place].likeness(&lines[last]) == 0.0
        };
        let until = (last + 1..lines.len()).find(is_after).map_or(Match::default(), bound);
        let side_by_side = SideBySide {
            starts: self.starts.iter().map(|start| start + 1).collect(),
            from: bound(outline.headings.places.start),
            until,
        };
        Input { side_by_side: Some(side_by_side), ..input.clone() }
    }

    /// Has the fields of the first record occur along the line.
    pub fn across(&self, mapping: &mut Mapping) {
        let length = self.starts[1] - self.starts[0];
        if self.starts.windows(2).any(|pair| pair[1] - pair[0] != length) || mapping.has_checks() {
            return;
        }
        mapping.edit_records(|record| {
            let count = record.fields.len() / self.starts.len();
            let is_plain_row = record.name == ROWS && record.occurs.is_none() && record.children.is_empty();
            if !is_plain_row || count == 0 || record.fields.len() % count != 0 {
                return;
            }
            let spans: Option<Vec<_>> = record.fields.iter().take(count + 1).map(|field| field.range()).collect();
            let Some(spans) = spans else { return };
            let start = spans[count].start.saturating_sub(length).max(spans[count - 1].end.saturating_sub(length));
            let mut fields: Vec<_> = std::mem::take(&mut record.fields).into_iter().take(count).collect();
            for (field, span) in fields.iter_mut().zip(&spans) {
                field.set_range(span.start.max(start)..span.end.min(start + length));
                field.required = false;
            }
            let occurs = Occurs {
                start: start + 1,
                length,
                times: self.starts.len() as u32,
                depending_on: None,
                stored: Default::default(),
            };
            record.children.push(Record {
                occurs: Some(occurs),
                ..Record::new(std::mem::replace(&mut record.name, "line".into()), fields)
            });
        });
    }
}
