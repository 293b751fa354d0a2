//! The columns before and after each step, with no data read.

use fanfold_core::Table;
use fanfold_mapping::{FieldType, Mapping, Step};
use fanfold_protocol::{Diagnostic, StepShapes};
use fanfold_steps::Pipeline;
use fanfold_values::Column;

fn columns_after(mapping: &Mapping, table: &str, count: usize) -> Result<Vec<Column>, Diagnostic> {
    if count == 0 && mapping.tables().contains(&table) {
        return Table::with_meanings(mapping, table).map(|table| table.columns);
    }
    Pipeline::new(&mapping.up_to(table, count), Vec::new(), 0).map(|pipeline| pipeline.tables().remove(0).1)
}

fn described(columns: &[Column]) -> Vec<(String, FieldType)> {
    columns.iter().map(|column| (column.name.clone(), column.column_type)).collect()
}

fn shapes_of(mapping: &Mapping, table: &str) -> StepShapes {
    let right = |step: &Step| {
        let Step::Join(join) = step else { return None };
        columns_after(&join.mapping, join.mapping.only_table()?, usize::MAX).ok().as_deref().map(described)
    };
    let steps = mapping.steps_of(table);
    let right_columns = steps.iter().map(|step| right(step).unwrap_or_default()).collect();
    let mut shapes = StepShapes { table: table.into(), right_columns, ..StepShapes::default() };
    for count in 0..=steps.len() {
        match columns_after(mapping, table, count) {
            Ok(columns) => {
                shapes.sums =
                    columns.iter().filter(|column| column.adds_up()).map(|column| column.name.clone()).collect();
                shapes.columns.push(described(&columns));
            }
            Err(error) => return StepShapes { mistake: Some(error), ..shapes },
        }
    }
    shapes
}

/// For each table and result.
pub fn step_shapes(mapping: &Mapping) -> Vec<StepShapes> {
    mapping.all_tables().into_iter().map(|table| shapes_of(mapping, table)).collect()
}
