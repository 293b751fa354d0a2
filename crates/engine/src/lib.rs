//! The engine: a conversion [`Job`] and a live [`Preview`], over the same reader.
//!
//! Both are state machines. Each `step()` does bounded work and says what it needs or has, and the host does all
//! reading and writing. So the same code serves a browser's worker and the command line. A file, a clock or a thread
//! in here would work in only one of them.
//!
//! ```
//! use fanfold_engine::{Job, Options, Scratch, Step};
//! use fanfold_mapping::Mapping;
//!
//! let mapping = Mapping::from_json(
//!     r#"{"version": 1, "records": [{"name": "stock", "fields": [
//!         {"name": "item", "start": 1, "length": 6},
//!         {"name": "count", "start": 7, "length": 5, "type": "integer"}
//!     ]}]}"#,
//! )?;
//! let input = b"bolt   1250\nnut      75\n";
//!
//! let mut job = Job::new(&mapping, vec!["stock.txt".into()], Options::default(), Scratch::new(None))?;
//! let mut csv = Vec::new();
//! loop {
//!     match job.step()? {
//!         Step::Need { offset, .. } => match &input[offset as usize..] {
//!             [] => job.end_source(),
//!             rest => job.feed(rest),
//!         },
//!         Step::Output(_) => csv.extend_from_slice(job.output()),
//!         Step::Progress => {}
//!         Step::Done => break,
//!     }
//! }
//! assert_eq!(csv, b"item,count\nbolt,1250\nnut,75\n");
//! # Ok::<(), fanfold_protocol::Diagnostic>(())
//! ```

mod account;
mod display;
mod job;
mod preview;

pub use display::line_view;
pub use fanfold_core::{Line, LineReader, Next, Scratch, ScratchFile, Standing, Table};
pub use fanfold_discover::{Fitting, Guess, Laid, Sample, guess, guess_with, refusal, which_sheet};
pub use fanfold_formats::{Helpers, Task};
pub use fanfold_layouts::{import, import_for_record_type, is_layout, layout_text, printable, schema_csv};
pub use fanfold_protocol::{Destination, Options};
pub use job::file_batch::FileBatch;
pub use job::sharing::{Bytes, Joiner, Part, Piece, PieceReader, Pieces, Portion, Reading};
pub use job::{Job, Step, Stream};
pub use preview::document::DocumentPreview;
pub use preview::{Preview, PreviewStep, step_shapes, table_shape};
