//! The syntax of expressions, which are written as in SQL, or after a `=` as in Excel. What they mean is up to
//! `fanfold-values`.
//!
//! Both syntaxes give one tree, in which each node knows its bytes in the text. So a mistake can point at its place,
//! and a column can be renamed without changing the rest of what the person wrote. Code that walks the tree recurses
//! freely, because the parser limits its depth. Make every node with `Parser::made`, which keeps that limit.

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
