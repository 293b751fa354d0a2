//! A mapping's `steps`. Rows pass through them in chunks; those that must see every row keep to a
//! budget of memory, and spill the rest. No result depends on that budget.

mod aggregate;
mod carry;
mod compare;
mod distinct;
mod join;
mod key;
mod key_table;
mod operator;
mod pipeline;
mod pivot;
mod plan;
mod row_by_row;
mod row_cursor;
mod sort;
mod sorter;
mod split_rows;
mod unpivot;
mod value_list;
mod window;

pub use pipeline::{Flow, Pipeline};
pub use plan::Feed;
