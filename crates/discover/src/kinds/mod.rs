//! What a kind of line needs once its lines are known, whether a person pointed at one or the guess found them.

pub mod conditions;
pub mod corpus;
pub mod fields;
pub mod names;
pub mod totals;
pub mod values;
