//! Expressions: checked against their columns' types once, then worked out for each row.

mod aggregate;
mod arithmetic;
mod compile;
mod excel;
mod functions;
mod operand;
mod scope;
mod sql;
mod tree;
mod value;

pub use aggregate::{Accumulator, Aggregation};
pub use excel::formatted;
pub use scope::{Scope, column_named};
pub use tree::{Expr, Inputs};
pub use value::{Value, shortest_moment};
