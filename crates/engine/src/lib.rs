//! The engine: a conversion [`Job`] and a live [`Preview`], over the same reader.
//!
//! Both are state machines. Each `step()` does bounded work and says what it needs or has; the host
//! does all reading and writing.

mod account;
mod display;
mod job;
mod preview;

pub use display::line_view;
pub use fanfold_core::{Line, LineReader, Next, Scratch, ScratchFile, Standing, Table};
pub use fanfold_discover::{Fitting, Guess, Laid, Sample, guess, guess_with, refusal, which_sheet};
pub use fanfold_formats::{Helpers, Task};
pub use fanfold_layouts::{import, import_for_kind, is_layout, layout_text, printable, schema_csv};
pub use fanfold_protocol::{Destination, Options};
pub use job::file_batch::FileBatch;
pub use job::sharing::{Bytes, Joiner, Part, Piece, PieceReader, Pieces, Portion, Reading};
pub use job::{Job, Step, Stream};
pub use preview::document::DocumentPreview;
pub use preview::{Preview, PreviewStep, step_shapes, table_shape};
