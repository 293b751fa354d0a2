//! Makes a block into XML and deflates it, on any thread.

use fanfold_values::Padded;

use super::block::{Block, TableRow};
use super::table::TableSheet;
use crate::deflate::Deflater;
use crate::held::take_value;
use crate::zipper::Packed;

/// The memory that one thread packs blocks in.
#[derive(Default)]
pub struct Packer {
    xml: Vec<u8>,
    deflater: Deflater,
}

impl Packer {
    /// A listing has no table.
    pub fn pack(&mut self, block: &mut Block, table: Option<&TableSheet>) -> Packed {
        let Some(table) = table else { return Packed::new(&block.xml, &mut self.deflater) };
        let (held, mut values, mut done) = (Padded::pad(&mut block.values), Vec::new(), 0);
        let mut rest = held.bytes();
        self.xml.clear();
        for TableRow { number, place } in &block.rows {
            self.xml.extend_from_slice(&block.xml[std::mem::replace(&mut done, *place)..*place]);
            values.clear();
            values.extend(table.plan.widths.iter().map(|_| {
                let (len, end) = (take_value(&mut rest).map_or(0, <[u8]>::len), held.len() - rest.len());
                held.slice(end - len, end)
            }));
            table.write_row(*number, &values, &mut self.xml);
        }
        self.xml.extend_from_slice(&block.xml[done..]);
        Packed::new(&self.xml, &mut self.deflater)
    }
}
