//! A task as it is written. Names may be used before they are defined, so none is looked up here.

mod cursor;
mod dictionary;
mod expression;
mod files;
mod layouts;
mod options;
mod task;
mod tokens;
mod variables;

pub use expression::{Expression, Form, Function, Operator, Reference};
pub use options::parse;
pub use task::{
    DataType, File, Filter, Format, Infile, Item, Layout, LayoutField, Outfile, Reformat, Statistic, Summary, Task,
    TaskType,
};
pub use tokens::Name;
