//! Which record types may take a line, told from a few of its bytes, so that few matches need be tried.

use crate::line::Line;

/// A set of record types. The last bit stands for that record type and all later ones.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RecordTypeSet(u64);

impl RecordTypeSet {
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

impl FromIterator<usize> for RecordTypeSet {
    fn from_iter<T: IntoIterator<Item = usize>>(types: T) -> Self {
        Self(types.into_iter().fold(0, |bits, record_type| bits | 1 << record_type.min(Self::LAST)))
    }
}

/// One thing that a line must have for a match to hold.
pub(crate) enum Requirement<Admits> {
    Byte { position: usize, admits: Admits },
    PageLine(u64),
}

#[derive(Debug, Default)]
pub(crate) struct Prefilter {
    /// For a position: the record types that each ASCII byte there lets through.
    bytes: Vec<(usize, [RecordTypeSet; 128])>,
    /// A line of the page, and the record types that are left on any other line.
    page_lines: Vec<(u64, RecordTypeSet)>,
}

impl Prefilter {
    /// `requirements` has each record type's, in order.
    pub fn new(requirements: impl Iterator<Item = Option<Requirement<impl Fn(char) -> bool>>>) -> Self {
        let mut prefilter = Self::default();
        for (record_type, requirement) in requirements.take(RecordTypeSet::LAST).enumerate() {
            let others = RecordTypeSet(!(1 << record_type));
            match requirement {
                Some(Requirement::PageLine(line)) => prefilter.page_lines.push((line, others)),
                Some(Requirement::Byte { position, admits }) => {
                    let place = prefilter.bytes.iter().position(|(at, _)| *at == position).unwrap_or_else(|| {
                        prefilter.bytes.push((position, [RecordTypeSet::ALL; 128]));
                        prefilter.bytes.len() - 1
                    });
                    let refusing =
                        (0..).zip(&mut prefilter.bytes[place].1).filter(|(byte, _)| !admits(char::from(*byte)));
                    refusing.for_each(|(_, types): (u8, _)| *types = types.and(others));
                }
                None => {}
            }
        }
        prefilter
    }

    #[inline]
    pub fn passing(&self, line: &Line, page_line: u64) -> RecordTypeSet {
        let misplaced = self.page_lines.iter().filter(|(wanted, _)| *wanted != page_line);
        let types = misplaced.fold(RecordTypeSet::ALL, |types, (_, others)| types.and(*others));
        if !line.is_plain() {
            return types;
        }
        let text = line.text().bytes();
        let byte = |position: usize| usize::from(text.get(position).map_or(b' ', |byte| byte & 0x7F));
        self.bytes.iter().fold(types, |types, (position, admitted)| types.and(admitted[byte(*position)]))
    }
}
