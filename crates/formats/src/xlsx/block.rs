//! A stretch of a sheet that is made into XML and packed by itself, so that several can be side by side.

use fanfold_values::Padded;

use super::table::TableSheet;
use crate::deflate::Deflater;
use crate::held::take_value;
use crate::zipper::Packed;

/// A block is full at this size. It ends by its rows alone, so where batches end does not show in the file.
const BYTES: usize = 48 << 10;

#[derive(Default)]
pub struct Block {
    /// All but a table's own rows.
    pub xml: Vec<u8>,
    rows: Vec<TableRow>,
    /// Those of the rows, as they were held.
    values: Vec<u8>,
}

struct TableRow {
    number: u32,
    /// Where in the XML it belongs.
    place: usize,
}

impl Block {
    pub fn add_row(&mut self, number: u32, values: &[u8]) {
        self.rows.push(TableRow { number, place: self.xml.len() });
        self.values.extend_from_slice(values);
    }

    /// Roughly that of its values.
    pub fn size(&self) -> usize {
        self.values.len() + self.xml.len() / 4
    }

    pub fn is_full(&self) -> bool {
        self.size() >= BYTES
    }
}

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
