//! The syntax of expressions, which are written as in SQL, or after a `=` as in Excel. What they mean is the reader's
//! concern.

mod blanks;
mod criteria;
mod dialect;
mod excel;
mod excel_functions;
mod parser;
mod quoting;
mod sql;
mod syntax;
mod tokens;

pub use blanks::with_blanks_filled;
pub use criteria::{Comparison, Criteria, Criterion};
pub(crate) use dialect::rename_columns;
pub use excel::{bracketed_name, is_excel};
pub use excel_functions::{EXCEL_FUNCTIONS, ExcelFunction};
pub use quoting::{quoted_name, quoted_text};
pub use syntax::{Expression, Form, Mistake};
pub use tokens::is_word;
