//! The list of lines that are left out: a CSV of `file,line,text`.

use fanfold_core::{Batch, Fate};
use fanfold_mapping::Formulas;

use crate::delimited::Cells;
use crate::spool::Spool;

pub struct LeftOutList {
    cells: Cells,
    pub out: Spool,
}

impl LeftOutList {
    pub fn new(formulas: Formulas) -> Self {
        let mut list = Self { cells: Cells::new(b',', formulas), out: Spool::default() };
        list.cells.row(["file", "line", "text"], "\n", &mut list.out.tail);
        list
    }

    pub fn write(&mut self, batch: &Batch, file: &str) {
        for line in batch.lines.iter().filter(|line| line.fate == Fate::LeftOut) {
            self.cells.row([file, &line.number.to_string(), batch.text_of(line).as_str()], "\n", &mut self.out.tail);
        }
    }
}
