//! One column of the rows, with its values.

use crate::report::Sort;
use crate::style::NumberFormat;
use crate::text::Align;

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub unit: &'static str,
    pub sort: Sort,
    pub align: Align,
    pub cells: Vec<String>,
    pub content: Content,
    pub format: NumberFormat,
    /// The numbers behind the cells, for sums and statistics.
    pub values: Vec<i64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    /// Every cell follows the same one of these patterns.
    Code(&'static str),
    /// Each cell is any of these.
    Choice(&'static str),
    Serial,
    Person,
    Company,
    Thing,
    Sentence,
    Date,
    Time,
    Count,
    Quantity,
    Money,
    Price,
    Percent,
    Measure,
    Exponent,
    /// One of a run of like columns, such as years or ages of debt.
    Spread,
    Balance,
}

impl Field {
    pub fn is_summed(&self) -> bool {
        matches!(self.content, Content::Money | Content::Spread | Content::Quantity)
    }
}
