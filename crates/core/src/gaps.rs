//! The positions that no field covers, where text would be lost.

use std::ops::Range;

use fanfold_mapping::limits;

use crate::fault::{Cause, Fault};
use crate::line::Line;

/// Words of ink that cover any printer's line.
const WORDS: usize = 5;

/// The gaps of one line of a record.
#[derive(Debug)]
pub(crate) struct Gaps {
    pub ranges: Vec<Range<u32>>,
    /// A bit for each of the first positions that is in one.
    masks: [u64; WORDS],
}

impl Gaps {
    pub fn between(covered: Vec<Range<u32>>) -> Self {
        let (ranges, mut masks) = (gaps_between(covered), [0; WORDS]);
        let positions = ranges.iter().flat_map(|gap| gap.start as usize..gap.end as usize);
        for position in positions.take_while(|&position| position < WORDS * Line::WORD) {
            masks[position / Line::WORD] |= 1 << (position % Line::WORD);
        }
        Self { ranges, masks }
    }

    #[inline]
    pub fn hold_text(&self, line: &Line) -> bool {
        !self.are_surely_blank(line) && text_in(&self.ranges, line).is_some()
    }

    #[inline(always)]
    fn are_surely_blank(&self, line: &Line) -> bool {
        let len = line.text().len();
        for (word, mask) in self.masks.iter().enumerate().take_while(|_| line.is_plain()) {
            let at = word * Line::WORD;
            if len <= at + Line::WORD {
                return line.ink_word(at, len - at) & mask == 0;
            }
            if line.ink_word(at, Line::WORD) & mask != 0 {
                break;
            }
        }
        false
    }
}

/// The positions that none of `covered` holds, to the end of the longest line.
pub fn gaps_between(mut covered: Vec<Range<u32>>) -> Vec<Range<u32>> {
    const END: u32 = limits::LINE_BYTES as u32 * 2;
    covered.sort_by_key(|range| range.start);
    let mut gaps = Vec::new();
    let mut reach = 0;
    for range in covered.into_iter().chain(std::iter::once(END..END)) {
        if range.start > reach {
            gaps.push(reach..range.start);
        }
        reach = reach.max(range.end);
    }
    gaps
}

/// The first text that stands in a gap.
pub(crate) fn text_in(gaps: &[Range<u32>], line: &Line) -> Option<Range<usize>> {
    let reached = gaps.iter().take_while(|gap| gap.start < line.width());
    let mut offsets = reached.map(|gap| line.offsets(gap.start.max(line.control)..gap.end.max(line.control)));
    offsets.find(|gap| line.has_ink(gap.clone())).map(|gap| line.trim(gap))
}

impl Fault {
    /// `text` is where in the line's text it stands.
    pub(crate) fn unmapped(line: &Line, text: Range<usize>) -> Self {
        Self::new(Cause::Unmapped).at(line.position(text.start)..line.position(text.end)).quoting(text)
    }
}
