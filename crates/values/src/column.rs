//! A column of a table, as an expression sees it.

use fanfold_mapping::FieldType;

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub name: String,
    pub column_type: FieldType,
    /// The decimals that its fields imply.
    pub least_scale: usize,
    pub meaning: Meaning,
}

/// What is known of a column's numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Meaning {
    /// It may be a rate or a balance, whose sum means nothing.
    #[default]
    Unknown,
    AddsUp,
    Share,
}

impl Meaning {
    pub fn adds_up_if(it_does: bool) -> Self {
        if it_does { Self::AddsUp } else { Self::Unknown }
    }
}

impl Column {
    /// What ends the name of a column that steps carry along and nobody sees.
    pub const HIDDEN: char = '\0';

    pub fn new(name: impl Into<String>, column_type: FieldType) -> Self {
        Self { name: name.into(), column_type, least_scale: 0, meaning: Meaning::Unknown }
    }

    pub fn adds_up(&self) -> bool {
        self.meaning == Meaning::AddsUp
    }

    /// As it is in a table that may repeat its values.
    pub fn repeated(&self) -> Self {
        Self { meaning: if self.adds_up() { Meaning::Unknown } else { self.meaning }, ..self.clone() }
    }

    pub fn is_hidden(&self) -> bool {
        self.name.ends_with(Self::HIDDEN)
    }
}
