//! Made-up files for someone who has none at hand.

use fanfold_mapping::{Format, Mapping};

use crate::host::file_of;
use crate::store::Store;

pub struct Sample {
    name: &'static str,
    bytes: &'static [u8],
    /// With none, it is guessed.
    mapping: Option<&'static str>,
    format: Format,
}

pub const STOCK: Sample = Sample {
    name: "stock.txt",
    bytes: include_bytes!("../samples/stock.txt"),
    mapping: Some(include_str!("../samples/stock.json")),
    format: Format::Xlsx,
};

pub const STATEMENT: Sample = Sample {
    name: "statement.pdf",
    bytes: include_bytes!("../samples/statement.pdf"),
    mapping: None,
    format: Format::Csv,
};

pub const REGISTER: Sample = Sample {
    name: "register.txt",
    bytes: include_bytes!("../samples/register.txt"),
    mapping: Some(include_str!("../samples/register.json")),
    format: Format::Csv,
};

impl Sample {
    pub fn open(&self, store: Store) {
        let mut mapping = self.mapping.and_then(|json| Mapping::from_json(json).ok());
        if let Some(mapping) = &mut mapping {
            mapping.output.set_format(self.format);
        }
        if let Some(file) = file_of(self.bytes, self.name) {
            store.act(|state| state.open_sample(file, mapping));
        }
    }
}
