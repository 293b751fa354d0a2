//! Where a value is in a buffer of text.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A canonical value in a batch's text: its start and its length, in one word. An empty one is null.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Span(u64);

#[expect(clippy::len_without_is_empty, reason = "an empty value is null")]
impl Span {
    pub const NULL: Self = Self(0);

    #[inline]
    pub fn new(range: Range<usize>) -> Self {
        Self((range.start as u64) << 32 | (range.end - range.start) as u64)
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        let start = (self.0 >> 32) as usize;
        start..start + self.len()
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline]
    pub fn is_null(self) -> bool {
        self.len() == 0
    }
}
