//! Reads the field in which a record states its own length.

use std::ops::Range;

use fanfold_mapping::{LengthField, Storage, limits};
use fanfold_values::Stored;

use crate::encoding::Encoding;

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
        let (mut text, mut digits) = (Vec::new(), Vec::new());
        let stored = match self.stored.storage {
            Storage::Zoned => encoding.decode(bytes, &mut text).ok().map(|()| text.trim_ascii_start())?,
            _ => bytes,
        };
        self.stored.read(stored, &mut digits)?;
        let value: u32 = str::from_utf8(&digits).ok()?.parse().ok()?;
        let length =
            (u64::from(value) * u64::from(self.settings.times)).checked_add_signed(self.settings.add.into())?;
        (self.range.end as u64..=limits::LINE_BYTES as u64).contains(&length).then_some(length as usize)
    }
}
