//! From a task to mappings.
//!
//! Fields are read as the text that they hold, and become numbers or dates only in the expression that
//! needs one. So a record is copied as it stands, and one that a filter drops need not have the layout's types.
//!
//! Each target is translated alone, in the order in which a record passes: the sources' filters and the task's type
//! (`task_types`), the target's filters, its fields (`target`), and how they are written (`writing`). What is read
//! comes last, since only then is it known which fields are needed.

mod evaluate;
mod filter;
mod functions;
mod notes;
mod operators;
mod reading;
mod scope;
mod shape;
mod step_builder;
mod target;
mod task_types;
mod user_values;
mod value;
mod writing;

use fanfold_mapping::{Mapping, Step};
use fanfold_protocol::Diagnostic;

use crate::diagnostics::refusal;
use crate::plan::{Plan, Source, Target};
use crate::syntax::{Function, Outfile, Task};
use notes::Notes;
use reading::Reading;
use step_builder::StepBuilder;

pub fn plan(task: &Task) -> Result<Plan, Diagnostic> {
    let mut notes = Notes::new();
    if let Some((name, _)) = task.definitions.iter().find(|(_, value)| value.calls(Function::Crc32)) {
        notes.insert((
            name.line,
            "CRC32 is the checksum of zip files, over the text in UTF-8. Check one value against the vendor's.".into(),
        ));
    }
    let readings: Vec<Reading> =
        (0..task.sides.len()).map(|side| Reading::new(task, side, &mut notes)).collect::<Result<_, _>>()?;
    let mut are_user_values_free = true;
    let targets =
        task.outfiles.iter().map(|outfile| target(task, &readings, outfile, &mut are_user_values_free, &mut notes));
    let targets = targets.collect::<Result<_, _>>()?;
    let sources = task.sides.iter().zip(&readings).flat_map(|(side, reading)| {
        side.infiles.iter().map(|infile| Source {
            line: infile.file.line,
            path: infile.file.path.clone(),
            is_pattern: infile.is_pattern,
            is_right_side: reading.side == Some(1),
            framing: reading.framing(infile),
        })
    });
    let notes = notes.into_iter().map(|(line, note)| format!("line {line}: {note}")).collect();
    Ok(Plan { sources: sources.collect(), targets, notes })
}

/// Each target runs alone, so only one may have the user-defined values.
fn target(
    task: &Task,
    readings: &[Reading],
    outfile: &Outfile,
    are_user_values_free: &mut bool,
    notes: &mut Notes,
) -> Result<Target, Diagnostic> {
    let (mut builder, line) = (StepBuilder::new(notes), outfile.file.line);
    readings[0].count_terms(readings.iter().map(|reading| reading.fields().len()).sum(), line)?;
    let scope = task_types::add_steps(task, readings, &mut builder)?;
    outfile.filters.iter().try_for_each(|filter| filter::add_steps(filter, &scope, &mut builder))?;
    scope.user_values.is_open.set(*are_user_values_free);
    let shape = target::shape(outfile, &scope, &mut builder)?;
    let uses_user_values = scope.user_values.add_steps(&mut builder)?;
    if uses_user_values {
        *are_user_values_free = false;
    }
    let (output, framing) = writing::output(outfile, &shape, &scope, &mut builder)?;

    // Only now is it known which fields are needed.
    let (mut steps, needed) = builder.finish();
    for step in &mut steps {
        if let Step::Join(join) = step {
            let steps = std::mem::take(&mut join.mapping.steps);
            join.mapping = Mapping { steps, ..readings[1].mapping(&needed, &shape) };
        }
    }
    let reading = readings[0].mapping(&needed, &shape);
    let mapping = Mapping { name: outfile.file.path.clone(), steps, output, ..reading };
    mapping.validate().map_err(|error| refusal(line, format!("no mapping can write this target: {error}")))?;
    Ok(Target { line, path: outfile.file.path.clone(), older_file: outfile.older_file, framing, mapping })
}
