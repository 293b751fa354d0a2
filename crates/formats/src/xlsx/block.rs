//! A stretch of a sheet that is made into XML and packed by itself, so that several can be side by side.

/// A block is full at this size. It ends by its rows alone, so where batches end does not show in the file.
const BYTES: usize = 48 << 10;

#[derive(Default)]
pub struct Block {
    /// All but a table's own rows.
    pub xml: Vec<u8>,
    pub rows: Vec<TableRow>,
    /// Those of the rows, as they were held.
    pub values: Vec<u8>,
}

pub struct TableRow {
    pub number: u32,
    /// Where in the XML it belongs.
    pub place: usize,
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
