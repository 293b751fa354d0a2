//! What stands in front of the reader: it takes files out of a zip, makes text of gzip and of documents, and lets any
//! other file through.

mod archive;
mod document;
mod unpacker;

pub use archive::Archive;
pub use document::{BYTE_ORDER_MARK, Document, Opener, Started, is_document, open_document, use_documents};
pub use unpacker::Unpacker;
