//! A value of a task, as the SQL expression that yields it.
//!
//! DTL and a mapping disagree on blanks. A mapping reads one as null, while a task mostly takes it for zero or the
//! empty text. So a value records what its blank stands for, and each use asks for its own form: `operand`, `compared`
//! or `key`. Using `sql` in their place loses the rows that have a blank.

use fanfold_mapping::expression::{quoted_name, quoted_text};
use fanfold_mapping::limits;
use fanfold_protocol::Diagnostic;

use crate::diagnostics::refusal;
use crate::limits::WRITTEN_OUT_BYTES;
use crate::syntax::{DataType, LayoutField};

#[derive(Clone, Debug)]
pub struct Value {
    pub data_type: DataType,
    /// It is null where a field is blank.
    pub sql: String,
    pub blank: Blank,
    /// Its bytes in a positional record, if they are known.
    pub length: Option<u32>,
    /// For a field: the expression for its characters as they were read.
    pub written: Option<String>,
    /// For a text in quotes.
    pub constant: Option<String>,
}

/// What a blank counts as. The later of two prevails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Blank {
    Impossible,
    /// Or the empty text.
    Zero,
    Null,
}

impl DataType {
    pub fn described(&self) -> String {
        match self {
            Self::Text => "a text".into(),
            Self::Number => "a number".into(),
            Self::Datetime(pattern) => format!("a date ({pattern})"),
            Self::Boolean => "a condition".into(),
        }
    }

    pub fn compares_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Datetime(one), Self::Datetime(other)) => one.compares_with(other),
            _ => self == other,
        }
    }
}

impl Value {
    pub fn new(data_type: DataType, sql: String, blank: Blank) -> Self {
        Self { data_type, sql, blank, length: None, written: None, constant: None }
    }

    pub fn of_text(text: String) -> Self {
        let value = Self::new(DataType::Text, quoted_text(&text), Blank::Impossible);
        Self { length: Some(text.len() as u32).filter(|_| text.is_ascii()), constant: Some(text), ..value }
    }

    pub fn of_field(column: &str, field: &LayoutField) -> Self {
        let is_nullable = field.is_null_if_empty || matches!(field.format.data_type, DataType::Datetime(_));
        let value = Self::new(
            field.format.data_type.clone(),
            String::new(),
            if is_nullable { Blank::Null } else { Blank::Zero },
        );
        Self { length: field.format.length, ..value }.read_from(quoted_name(column))
    }

    /// The same field, with its characters coming from elsewhere.
    pub fn read_from(&self, written: String) -> Self {
        let sql = match &self.data_type {
            DataType::Number => format!("CAST({written} AS decimal)"),
            DataType::Datetime(pattern) => pattern.reading(&written),
            _ if self.blank == Blank::Null => format!("CASE WHEN rtrim({written}, ' ') IS NOT NULL THEN {written} END"),
            _ => written.clone(),
        };
        Self { sql, written: Some(written), ..self.clone() }
    }

    /// A value of the same kind that another expression yields. A column holds the empty text as null.
    pub fn with_sql(&self, sql: String) -> Self {
        let least = if self.data_type == DataType::Text { Blank::Zero } else { Blank::Impossible };
        Self { sql, blank: self.blank.max(least), written: None, constant: None, ..self.clone() }
    }

    /// What a calculation takes.
    pub fn operand(&self) -> String {
        match (self.blank, &self.data_type) {
            (Blank::Zero, DataType::Number) => format!("coalesce({}, 0)", self.sql),
            (Blank::Zero, DataType::Text) => format!("coalesce({}, '')", self.sql),
            _ => self.sql.clone(),
        }
    }

    /// What a comparison takes: the blanks that end a text do not count.
    pub fn compared(&self) -> String {
        match (&self.constant, &self.data_type) {
            (Some(text), _) => quoted_text(text.trim_end_matches(' ')),
            (_, DataType::Text) => format!("rtrim({}, ' ')", self.operand()),
            _ => self.operand(),
        }
    }

    /// What a column of keys holds. A mark in front keeps the empty text from being null, which sorts last and joins nothing.
    pub fn key(&self) -> String {
        if self.data_type == DataType::Text { format!("'|' || {}", self.compared()) } else { self.operand() }
    }

    pub fn to_number(&self, line: u64) -> Result<Self, Diagnostic> {
        if let Some(text) = self.constant.as_deref().filter(|text| !is_number_or_blank(text.trim())) {
            return Err(refusal(line, format!("a number is needed here, but this is \"{text}\".")));
        }
        match &self.data_type {
            DataType::Number => Ok(self.clone()),
            DataType::Text => {
                Ok(Self::new(DataType::Number, format!("CAST({} AS decimal)", self.sql), self.blank.max(Blank::Zero)))
            }
            other => Err(refusal(line, format!("a number is needed here, but this is {}.", other.described()))),
        }
    }

    pub fn to_text(&self, line: u64) -> Result<Self, Diagnostic> {
        let sql = match &self.data_type {
            DataType::Text => return Ok(self.clone()),
            DataType::Number => format!("CAST({} AS text)", self.sql),
            DataType::Datetime(pattern) => pattern.writing(&self.sql),
            DataType::Boolean => return Err(no_value(line)),
        };
        Ok(Self::new(DataType::Text, sql, self.blank))
    }
}

fn is_number_or_blank(text: &str) -> bool {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text).replacen('.', "", 1);
    text.is_empty()
        || ((1..=limits::DIGITS).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

pub fn no_value(line: u64) -> Diagnostic {
    refusal(line, "a condition is no value. Make it one with IfThenElse.")
}

pub fn too_large(line: u64) -> Diagnostic {
    let most = format!("{WRITTEN_OUT_BYTES} bytes and {} operations within each other", limits::EXPRESSION_DEPTH);
    let what = "with the values and conditions that it names written out, this expression is too large";
    refusal(line, format!("{what}: it may have {most}. Split the task."))
}
