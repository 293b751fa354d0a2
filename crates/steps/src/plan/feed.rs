//! What is read for the steps: a mapping without them, and with the hidden fields that they need.

use std::sync::Arc;

use fanfold_core::Program;
use fanfold_mapping::{self as mapping, Field, FieldType, Mapping, Notation, Output, Role, Step};
use fanfold_protocol::Diagnostic;

use super::hidden_columns::untrimmed_name;

/// What is read for the main input, or for one join's right side.
pub struct Feed {
    /// None for the main input.
    pub source: Option<String>,
    /// The mapping that reads, with no steps.
    pub mapping: Mapping,
    pub program: Arc<Program>,
    pub keeps_records: bool,
    pub(crate) branches: Vec<usize>,
}

pub fn feed(mapping: &Mapping, source: Option<&str>) -> Result<Feed, Diagnostic> {
    let table = mapping.only_table().map(|name| mapping.lineage(name)[0]);
    let keeps_records = source.is_none() && mapping.output.keeps_records();
    let output = if keeps_records { mapping.output.clone() } else { Output::default() };
    let mut reading = mapping.without_steps(Output { table: table.map(String::from), ..output });
    let is_split = |field: &Field| {
        let names_it = |step: &Step| matches!(step, Step::Split(split) if mapping::loose_name(&split.field) == mapping::loose_name(&field.name));
        mapping.all_steps().any(names_it)
    };
    reading.edit_records(|record| {
        let is_trimmed = |field: &&Field| {
            field.length().is_some() && field.column_type() == FieldType::Text && field.extract.is_none() && !field.skip
        };
        let untrimmed = |field: &Field| Field {
            name: untrimmed_name(&field.name),
            trim: false,
            notation: Notation { pad: None, ..field.notation.clone() },
            ..field.clone()
        };
        let copies: Vec<Field> =
            record.fields.iter().filter(is_trimmed).filter(|field| is_split(field)).map(untrimmed).collect();
        record.fields.extend(copies);
    });
    let is_one_line = |record_type: &mapping::RecordNode| {
        record_type.record.lines == 1
            && record_type.record.occurs.is_none()
            && record_type.record.children.iter().all(|child| child.role != Role::Part)
    };
    if keeps_records {
        if table.is_none() {
            return Err(needs_layout("the steps make several tables"));
        }
        let record_types = mapping.record_types();
        if !record_types.iter().filter(|record_type| record_type.record.table_name() == table).all(is_one_line) {
            return Err(needs_layout("the table's rows are not one line each"));
        }
    }
    let program = Arc::new(Program::new(&reading)?);
    Ok(Feed { source: source.map(String::from), mapping: reading, program, keeps_records, branches: Vec::new() })
}

pub fn needs_layout(why: &str) -> Diagnostic {
    Diagnostic::mapping(format!(
        "output: {why}, so records cannot be written as they were read; give the output its fields"
    ))
}
