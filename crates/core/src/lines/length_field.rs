//! Reads the field in which a record states its own length.

use std::cell::RefCell;
use std::ops::Range;

use fanfold_mapping::{LengthField, Storage, limits};
use fanfold_values::Stored;

use crate::encoding::Encoding;

thread_local! {
    /// For a field's text and its digits. A scanner has only a shared reference to its reader, which cannot hold them.
    static BUFFERS: RefCell<(Vec<u8>, Vec<u8>)> = const { RefCell::new((Vec::new(), Vec::new())) };
}

/// A [`LengthField`], ready to be read.
#[derive(Clone, Debug)]
pub struct LengthReader {
    settings: LengthField,
    pub range: Range<usize>,
    stored: Stored,
}

impl LengthReader {
    pub fn new(settings: LengthField, encoding: &Encoding) -> Option<Self> {
        let start = settings.start as usize - 1;
        let stored = encoding.stored(&settings.field()).ok()??;
        Some(Self { settings, range: start..start + settings.length as usize, stored })
    }

    pub fn read(&self, bytes: &[u8], encoding: &Encoding) -> Option<usize> {
        let value = BUFFERS.with_borrow_mut(|(text, digits)| self.value(bytes, encoding, text, digits))?;
        let length =
            (u64::from(value) * u64::from(self.settings.times)).checked_add_signed(self.settings.add.into())?;
        (self.range.end as u64..=limits::LINE_BYTES as u64).contains(&length).then_some(length as usize)
    }

    fn value(&self, bytes: &[u8], encoding: &Encoding, text: &mut Vec<u8>, digits: &mut Vec<u8>) -> Option<u32> {
        text.clear();
        let stored = match self.stored.storage {
            Storage::Zoned => encoding.decode(bytes, text).ok().map(|()| text.trim_ascii_start())?,
            _ => bytes,
        };
        self.stored.read(stored, digits)?;
        str::from_utf8(digits).ok()?.parse().ok()
    }
}
