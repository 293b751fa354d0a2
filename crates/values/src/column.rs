//! A column of a table, as an expression sees it.

use fanfold_mapping::FieldType;

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub name: String,
    pub column_type: FieldType,
    /// The decimals that its fields imply.
    pub least_scale: usize,
}

impl Column {
    /// What ends the name of a column that steps carry along and nobody sees.
    pub const HIDDEN: char = '\0';

    pub fn new(name: impl Into<String>, column_type: FieldType) -> Self {
        Self { name: name.into(), column_type, least_scale: 0 }
    }

    pub fn is_hidden(&self) -> bool {
        self.name.ends_with(Self::HIDDEN)
    }
}
