//! The values that one column takes, where they are to be few: a pivot's columns, and a comparison's periods.

use fanfold_mapping::{FieldType, limits};
use fanfold_protocol::{Diagnostic, thousands};

use crate::key::KeyPart;
use crate::key_table::KeyTable;
use crate::operator::Context;

const LONGEST_NAME: usize = 1000;

pub struct ValueList {
    column: String,
    part: KeyPart,
    key: Vec<u8>,
    keys: KeyTable,
    /// In the order in which they came.
    pub names: Vec<String>,
}

pub fn name_of(value: &[u8]) -> String {
    if value.is_empty() { "(empty)".into() } else { String::from_utf8_lossy(value).into() }
}

impl ValueList {
    pub fn new(column: &str, value_type: FieldType) -> Self {
        let (key, keys, names) = Default::default();
        Self { column: column.into(), part: KeyPart::new(0, value_type), key, keys, names }
    }

    /// Its place among the names.
    pub fn place(&mut self, value: &[u8], context: &Context) -> Result<usize, Diagnostic> {
        self.key.clear();
        self.part.encode(value, &mut self.key);
        if let Some(place) = self.keys.find(&self.key) {
            return Ok(place);
        }
        if self.names.len() == limits::PIVOT_COLUMNS || value.len() > LONGEST_NAME {
            let (column, most, longest) =
                (&self.column, thousands(limits::PIVOT_COLUMNS as u64), thousands(LONGEST_NAME as u64));
            return Err(context.failure(format!(
                "\"{column}\" has more than {most} different values, or one of more than {longest} bytes. Choose another column."
            )));
        }
        self.names.push(name_of(value));
        Ok(self.keys.add(&self.key))
    }

    /// The places, in the order of their values.
    pub fn sorted(&self) -> Vec<usize> {
        let mut places = Vec::from_iter(0..self.names.len());
        places.sort_by_key(|&place| self.keys.keys.get(place));
        places
    }
}
