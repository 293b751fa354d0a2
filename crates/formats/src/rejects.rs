//! The rejects file: a CSV of `file,line,field,reason,text`.

use fanfold_mapping::Formulas;
use fanfold_protocol::{ListedReject, Reject};

use crate::delimited::Cells;

pub struct RejectList(Cells);

impl RejectList {
    /// Writes the header, with `numbering` over the lines' numbers.
    pub fn new(formulas: Formulas, numbering: &str, out: &mut Vec<u8>) -> Self {
        let mut cells = Cells::new(b',', formulas);
        cells.row(["file", numbering, "field", "reason", "text"], "\n", out);
        Self(cells)
    }

    pub fn write(&mut self, reject: &Reject, out: &mut Vec<u8>) {
        let ListedReject { file, line, field, reason, text } = &reject.listed();
        self.0.row([file.as_str(), &line.to_string(), field.as_deref().unwrap_or(""), reason, text], "\n", out);
    }
}
