//! Which kinds may take a line, told from a few of its bytes, so that few matches need be tried.

use crate::line::Line;

/// A set of kinds. The last bit stands for that kind and all later ones.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Kinds(u64);

impl Kinds {
    pub const ALL: Self = Self(u64::MAX);
    pub const LAST: usize = u64::BITS as usize - 1;

    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn take_first(&mut self) -> Option<usize> {
        let first = (!self.is_empty()).then(|| self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        first
    }
}

impl FromIterator<usize> for Kinds {
    fn from_iter<T: IntoIterator<Item = usize>>(kinds: T) -> Self {
        Self(kinds.into_iter().fold(0, |bits, kind| bits | 1 << kind.min(Self::LAST)))
    }
}

/// One thing that a line must have for a match to hold.
pub(crate) enum Requirement<Admits> {
    Byte { position: usize, admits: Admits },
    PageLine(u64),
}

#[derive(Debug, Default)]
pub(crate) struct Prefilter {
    /// For a position: the kinds that each ASCII byte there lets through.
    bytes: Vec<(usize, [Kinds; 128])>,
    /// A line of the page, and the kinds that are left on any other line.
    page_lines: Vec<(u64, Kinds)>,
}

impl Prefilter {
    /// `requirements` has each kind's, in order.
    pub fn new(requirements: impl Iterator<Item = Option<Requirement<impl Fn(char) -> bool>>>) -> Self {
        let mut prefilter = Self::default();
        for (kind, requirement) in requirements.take(Kinds::LAST).enumerate() {
            let others = Kinds(!(1 << kind));
            match requirement {
                Some(Requirement::PageLine(line)) => prefilter.page_lines.push((line, others)),
                Some(Requirement::Byte { position, admits }) => {
                    let place = prefilter.bytes.iter().position(|(at, _)| *at == position).unwrap_or_else(|| {
                        prefilter.bytes.push((position, [Kinds::ALL; 128]));
                        prefilter.bytes.len() - 1
                    });
                    let refusing =
                        (0..).zip(&mut prefilter.bytes[place].1).filter(|(byte, _)| !admits(char::from(*byte)));
                    refusing.for_each(|(_, kinds): (u8, _)| *kinds = kinds.and(others));
                }
                None => {}
            }
        }
        prefilter
    }

    #[inline]
    pub fn passing(&self, line: &Line, page_line: u64) -> Kinds {
        let misplaced = self.page_lines.iter().filter(|(wanted, _)| *wanted != page_line);
        let kinds = misplaced.fold(Kinds::ALL, |kinds, (_, others)| kinds.and(*others));
        if !line.is_plain() {
            return kinds;
        }
        let text = line.text().bytes();
        let byte = |position: usize| usize::from(text.get(position).map_or(b' ', |byte| byte & 0x7F));
        self.bytes.iter().fold(kinds, |kinds, (position, admitted)| kinds.and(admitted[byte(*position)]))
    }
}
