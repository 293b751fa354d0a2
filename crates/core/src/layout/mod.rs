//! Fixed-width output. Records are made while lines are read, since one that cannot be written is a
//! reject like any other, in the preview too.

mod fields;
mod frame;
mod kept;
mod patch;

use fanfold_mapping::{Format, Mapping};

use crate::encoding::Encoding;
use crate::record_type::RecordType;
use fields::FieldLayout;
use frame::Frame;
use kept::KeptLayout;
pub use patch::Patch;

#[derive(Debug)]
pub enum Layout {
    Fields(Box<FieldLayout>),
    /// Each record as it was read.
    Kept(Box<KeptLayout>),
}

impl Layout {
    pub fn new(
        mapping: &Mapping,
        types: &[RecordType],
        input: &Encoding,
        output: &Encoding,
    ) -> Result<Option<Self>, String> {
        if mapping.output.format != Format::Fixed {
            return Ok(None);
        }
        let frame = Frame::new(mapping, output)?;
        let layout = if mapping.output.keeps_records() {
            Self::Kept(Box::new(KeptLayout::new(mapping, types, input, frame)?))
        } else {
            Self::Fields(Box::new(FieldLayout::new(mapping, frame)?))
        };
        Ok(Some(layout))
    }
}
