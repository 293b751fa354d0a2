//! Prints the mapping's JSON Schema or, given `api`, that of all the types of the JavaScript API.

use fanfold_mapping::Mapping;
use fanfold_protocol::{ListedReject, Summary, WantedColumn};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Types {
    pub mapping: Mapping,
    pub reject: ListedReject,
    pub summary: Summary,
    pub column: WantedColumn,
}

fn main() {
    let generator = SchemaSettings::draft07().into_generator();
    let schema = match std::env::args().nth(1).as_deref() {
        Some("api") => generator.into_root_schema_for::<Types>(),
        _ => generator.into_root_schema_for::<Mapping>(),
    };
    println!("{:#}", schema.as_value());
}
