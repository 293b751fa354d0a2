//! What a target's records hold.

use super::value::Value;
use crate::encoding::Encoding;
use crate::syntax::{Format, Name};

pub struct Shape {
    pub content: Content,
    pub encoding: Encoding,
    /// Whether the sources' layouts stand for their whole records, so that text beyond them would be lost unasked.
    pub is_whole_layout: bool,
}

pub enum Content {
    /// Each record as it was read.
    Records,
    Positional(Vec<Cell>),
    Delimited(Vec<Cell>, char),
}

/// One field of the target.
pub struct Cell {
    pub name: Name,
    /// None leaves it blank.
    pub value: Option<Value>,
    pub format: Format,
}

impl Cell {
    /// With the value's own format.
    pub fn new(name: &Name, value: Value) -> Self {
        let format = Format { data_type: value.data_type.clone(), length: value.length };
        Self { name: name.clone(), value: Some(value), format }
    }
}
