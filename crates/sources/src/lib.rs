//! What stands in front of the reader: it makes text of gzip and of documents, and lets any other file through.

mod document;
mod unpacker;

pub use document::{Document, Opener, Started, is_document, open_document, use_documents};
pub use unpacker::Unpacker;
