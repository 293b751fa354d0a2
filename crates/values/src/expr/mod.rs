//! Expressions: checked against their columns' types once, then worked out for each row.
//!
//! `compile` walks the parsed tree, and `sql` or `excel` turns each operation into a node of `tree`. Every type is
//! settled then, and every cast made explicit. So no row meets a value of the wrong type. A function's body indexes its
//! operands on trust, so its entry in the table must say exactly what it takes. A function whose name has a blank in it
//! is one that only the compiler can call.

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
