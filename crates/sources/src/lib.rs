//! What stands in front of the reader: it takes files out of a zip, makes text of gzip and of documents, and lets any
//! other file through.
//!
//! The reader sees only text, so it has no case for any of these formats. A format is told by the first bytes, never by
//! the name, since a stream has none. Gzip is unpacked a piece at a time, so a small file that unpacks to a huge one
//! takes little memory. A document is held whole, and opened by the readers that the host has given to
//! [`use_documents`].
//!
//! ```
//! use std::io::Write;
//!
//! use fanfold_sources::Unpacker;
//!
//! let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
//! gzip.write_all(b"0001 Ada\n")?;
//!
//! let (mut unpacker, mut text) = (Unpacker::default(), Vec::new());
//! unpacker.feed(&gzip.finish()?, |plain| text.extend_from_slice(plain));
//! unpacker.finish();
//! while unpacker.advance(|plain| text.extend_from_slice(plain))? {}
//!
//! assert_eq!(text, b"0001 Ada\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod archive;
mod document;
mod unpacker;

pub use archive::Archive;
pub use document::{BYTE_ORDER_MARK, Document, Opener, Started, is_document, open_document, use_documents};
pub use unpacker::Unpacker;
