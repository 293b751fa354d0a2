//! The fields and the key of a kind that a person has pointed out.

use fanfold_core::Line;
use fanfold_mapping::{Field, Record};
use fanfold_protocol::Meaning;

use crate::guess::cells::{Sort, cells};
use crate::kinds::corpus::{Corpus, Seen};
use crate::kinds::fields::{self, Material};

/// How far above a line its column headings may be.
const PAGE_LINES: usize = 80;

pub fn cut(record: &mut Record, corpus: &Corpus, example: &Line, meaning: Meaning, is_print: bool) {
    let is_claimed = corpus.claimed_by(&record.matching, example);
    let claimed = corpus.lines.iter().filter(|seen| is_claimed(seen) && seen.row.line.flaw.is_none());
    let mut lines: Vec<&Line> = claimed.map(|seen| seen.row.line).collect();
    if lines.is_empty() {
        lines.push(example);
    }
    let place = corpus.place_of(example).unwrap_or(0);
    let is_words = |seen: &&Seen| {
        let cells = cells(&seen.row);
        is_print && cells.len() > 1 && cells.iter().all(|cell| cell.sort == Sort::Words) && !is_claimed(seen)
    };
    let above: Vec<&Line> = corpus.lines[place.saturating_sub(PAGE_LINES)..place]
        .iter()
        .filter(is_words)
        .map(|seen| seen.row.line)
        .collect();
    fields::cut(record, &Material { lines: &lines, above: &above, meaning, is_print, whole: true }, &mut Vec::new());
    if meaning == Meaning::GroupHeading {
        record.key = repeated_key(record, corpus, &is_claimed).into_iter().collect();
    }
}

/// The first field, if a heading is sometimes printed again after a page break, and only then.
fn repeated_key(record: &Record, corpus: &Corpus, is_heading: &impl Fn(&Seen) -> bool) -> Option<String> {
    let read: Vec<&Field> = record.fields.iter().filter(|field| !field.skip).collect();
    let values = |place: usize| {
        read.iter().map(|field| field.range().map(|range| corpus.lines[place].row.text(range))).collect::<Vec<_>>()
    };
    let places: Vec<usize> = (0..corpus.lines.len())
        .filter(|&place| corpus.lines[place].run == 0 && is_heading(&corpus.lines[place]))
        .collect();
    let repeats: Vec<&[usize]> =
        places.windows(2).filter(|pair| values(pair[0]).first() == values(pair[1]).first()).collect();
    let has_page_break = |lines: &[Seen]| lines.iter().any(|seen| seen.row.line.starts_page);
    // With no form feeds, a page's heading is still a line or more that repeats the file's first.
    let has_title = |lines: &[Seen]| {
        lines.iter().any(|seen| {
            corpus
                .written()
                .next()
                .is_some_and(|first| first.row.text(0..20) == seen.row.text(0..20) && !seen.row.line.is_blank())
        })
    };
    let is_continued = |pair: &&[usize]| {
        let between = &corpus.lines[pair[0] + 1..=pair[1]];
        values(pair[0]) == values(pair[1])
            && if has_page_break(&corpus.lines) { has_page_break(between) } else { has_title(between) }
    };
    read.first().filter(|_| !repeats.is_empty() && repeats.iter().all(is_continued)).map(|field| field.name.clone())
}
