//! The columns before and after each step, with no data read.

use fanfold_core::Table;
use fanfold_mapping::{FieldType, Mapping, Output, Step};
use fanfold_protocol::{Diagnostic, StepShapes};
use fanfold_steps::Pipeline;
use fanfold_values::Column;

fn result_of(mapping: &Mapping, steps: &[Step]) -> Result<Vec<(String, FieldType)>, Diagnostic> {
    let output = Output { table: mapping.output.table.clone(), ..Output::default() };
    let mapping = Mapping { steps: steps.into(), output, ..mapping.clone() };
    let described =
        |columns: &[Column]| columns.iter().map(|column| (column.name.clone(), column.column_type)).collect();
    match mapping.only_table() {
        Some(name) if steps.is_empty() => Table::flat(&mapping, name).map(|table| described(&table.columns)),
        _ => Pipeline::new(&mapping, Vec::new(), 0).map(|pipeline| described(pipeline.columns())),
    }
}

pub fn step_shapes(mapping: &Mapping) -> StepShapes {
    let right = |step: &Step| match step {
        Step::Join(join) => result_of(&join.mapping, &join.mapping.steps).unwrap_or_default(),
        _ => Vec::new(),
    };
    let mut shapes = StepShapes { right_columns: mapping.steps.iter().map(right).collect(), ..StepShapes::default() };
    for count in (0..=mapping.steps.len()).take_while(|_| !mapping.steps.is_empty()) {
        match result_of(mapping, &mapping.steps[..count]) {
            Ok(columns) => shapes.columns.push(columns),
            Err(error) => return StepShapes { mistake: Some(error), ..shapes },
        }
    }
    shapes
}
