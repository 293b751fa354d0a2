//! How far a page's columns stand from the mapping's, as its column headings show.
//!
//! Each word of the headings may have moved by its own distance, since a page's columns are as wide as its values need.

use std::ops::Range;

use fanfold_mapping::Align;

/// For each word, from the left: its positions in the mapping, and how far right of those it is.
#[derive(Debug, PartialEq)]
pub(crate) struct Drift(Vec<(Range<u32>, i32)>);

impl Drift {
    /// None if no word has moved.
    pub fn between(expected: &[Range<u32>], found: &[Range<u32>]) -> Option<Self> {
        let shift = |(expected, found): (&Range<u32>, &Range<u32>)| {
            (expected.clone(), found.start as i32 - expected.start as i32)
        };
        let words: Vec<_> = expected.iter().zip(found).map(shift).collect();
        words.iter().any(|(_, shift)| *shift != 0).then_some(Self(words))
    }

    /// A position moves with the nearest word.
    pub fn position(&self, position: u32) -> u32 {
        let distance =
            |word: &Range<u32>| word.start.saturating_sub(position).max((position + 1).saturating_sub(word.end));
        let nearest = self.0.iter().min_by_key(|(word, _)| distance(word));
        position.saturating_add_signed(nearest.map_or(0, |(_, shift)| *shift))
    }

    /// A field moves with the words above it, or else with the last one before it.
    pub fn span(&self, span: &Range<u32>) -> Range<u32> {
        let last = self.0.partition_point(|(word, _)| word.start < span.end).saturating_sub(1);
        let first = self.0.partition_point(|(word, _)| word.end <= span.start).min(last);
        let start = span.start.saturating_add_signed(self.0[first].1);
        start..span.end.saturating_add_signed(self.0[last].1).max(start)
    }

    /// Moves fields that are listed from the left, each with the side that its value keeps to. Text takes up the room
    /// that has opened on its right, or gives up what has closed. A number never grows, lest it take its neighbour's.
    pub fn spans(&self, spans: &[(Range<u32>, Align)]) -> Vec<Range<u32>> {
        let mut moved: Vec<Range<u32>> = spans.iter().map(|(span, _)| self.span(span)).collect();
        for (right, [(before, side), (after, _)]) in (1..).zip(spans.array_windows()) {
            let Some(gap) = after.start.checked_sub(before.end) else { continue };
            let left = right - 1;
            match side {
                Align::Left => moved[left].end = moved[right].start.saturating_sub(gap).max(moved[left].start),
                Align::Right => moved[right].start = moved[right].start.max(moved[left].end).min(moved[right].end),
            }
        }
        moved
    }
}
