//! Values: decimals, dates, stored numbers, and the expressions over them.
//!
//! A value is text in one canonical notation, held as a [`Span`] of a buffer. A [`Codec`] checks what was printed and
//! gives that text, and a [`Printer`] goes the other way. Only totals and an [`Expr`] turn it into a number, so most
//! values pass from reader to writer as a copy. Nothing here knows of lines or files.
//!
//! Writers, sorts and expressions take canonical text on trust, so whatever makes a value must keep to that notation.
//! An empty text is null. Numbers and dates each have a quick path beside the general one, and property tests hold the
//! two to the same results.
//!
//! ```
//! use fanfold_mapping::{Field, FieldType, Notation};
//! use fanfold_values::{Codec, ValueFault};
//!
//! let german = Notation { decimal_mark: Some(','), grouping: Some('.'), ..Notation::default() };
//! let codec = Codec::new(&Field::reading(FieldType::Decimal, german))?;
//!
//! assert_eq!(codec.parse("1.234,50-").as_deref(), Ok("-1234.50"));
//! assert_eq!(codec.parse("1.2345,50"), Err(ValueFault::Grouping));
//! # Ok::<(), String>(())
//! ```

mod codec;
mod column;
mod decimal;
mod edited;
mod expr;
mod fault;
mod float;
mod misfit;
mod number;
mod printer;
pub mod scan;
mod span;
mod stored;
mod temporal;
mod text;
mod year;

pub use codec::Codec;
pub use column::{Column, Meaning};
pub use decimal::Decimal;
pub use expr::{Accumulator, Aggregation, Expr, Inputs, Scope, Value, column_named, formatted, shortest_moment};
pub use fault::ValueFault;
pub use misfit::Misfit;
pub use printer::{Printed, Printer};
pub use scan::Padded;
pub use span::Span;
pub use stored::Stored;
pub use text::{compile_regex, is_blank, quote};
pub use year::Period;
