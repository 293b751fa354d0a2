//! PDFs and workbooks as lines of text.

mod pdf;
mod workbook;

use fanfold_mapping::Diagnostic;
use fanfold_sources::Document;

/// With no password, give an empty one.
pub fn open(bytes: Vec<u8>, password: &str) -> Result<Box<dyn Document>, Diagnostic> {
    if bytes.starts_with(b"%PDF-") {
        Ok(Box::new(pdf::PdfReader::open(bytes, password)?))
    } else {
        Ok(Box::new(workbook::Workbook::open(bytes)?))
    }
}
