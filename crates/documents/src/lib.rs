//! PDFs and workbooks as lines of text.
//!
//! Once a document is text, it is guessed, read and checked as any report is. These readers are large, so they are a
//! crate of their own, which the page loads only when a document comes.
//!
//! A saved mapping has positions in this text, so any change to how it is laid out can break mappings that people have
//! saved. What cannot be read is never dropped: it becomes an [`Unread`](fanfold_mapping::Unread) byte, which makes its
//! line a reject.
//!
//! ```
//! use fanfold_mapping::DocumentSettings;
//!
//! let workbook = std::fs::read("../../tests/documents/vendors.ods")?;
//! let mut document = fanfold_documents::open(workbook, "")?;
//! document.start(&DocumentSettings::default())?;
//!
//! let mut text = Vec::new();
//! while document.read(&mut text)? < 1.0 {}
//!
//! assert!(String::from_utf8(text)?.starts_with("\u{FEFF}Vendor,Name,Since,Balance\n00417,Alder Ltd,"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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
