//! Works out a target's shape: by its `/REFORMAT`, or else by the task's type.

use fanfold_mapping::suggestion;
use fanfold_protocol::Diagnostic;

use super::reading::{Reading, layout_named, separator_of};
use super::scope::{JoinKey, Scope, Stage};
use super::shape::{Cell, Content, Shape};
use super::step_builder::StepBuilder;
use crate::diagnostics::refusal;
use crate::syntax::{DataType, Expression, Form, Item, Layout, Name, Outfile, Reformat};

pub fn shape(outfile: &Outfile, scope: &Scope, builder: &mut StepBuilder) -> Result<Shape, Diagnostic> {
    let (line, source) = (outfile.file.line, &scope.readings[0]);
    if outfile.file.encoding.is_none() && scope.readings.iter().any(|reading| reading.encoding != source.encoding) {
        return Err(refusal(line, "the two sides have different encodings. Name the target's ENCODING."));
    }
    let encoding = outfile.file.encoding.unwrap_or(source.encoding);
    let own_separator = separator_of(&outfile.file, encoding)?;
    let separator = own_separator.or_else(|| scope.readings.iter().find_map(|reading| reading.separator));
    let keeps_widths = encoding == source.encoding || (encoding.is_single_byte() && source.encoding.is_single_byte());
    // In UTF-16 every position moves alike, and no length of the layout could hold.
    let would_shift = !keeps_widths && encoding.unit() == source.encoding.unit() && source.fields().len() > 1;
    let (cells, is_delimited) = match (&outfile.reformat, &scope.stage) {
        (Some(Reformat::Create { layout, is_delimited, items }), _) => {
            if *is_delimited && items.iter().any(|item| item.length.is_some()) {
                builder.note(layout.line, "a delimited field is neither padded nor cut to its length.");
            }
            let cells = (1..).zip(items).map(|(number, item)| created(number, item, scope, builder));
            (cells.collect::<Result<_, _>>()?, *is_delimited)
        }
        (Some(Reformat::MapTo { layout, mappings }), _) => mapped(layout, mappings, scope, builder)?,
        (None, Stage::Source) if separator.is_none() && would_shift => (fields_of(source, &[])?, false),
        (None, Stage::Source) if separator == source.separator => {
            return Ok(Shape { content: Content::Records, encoding, is_whole_layout: false });
        }
        (None, Stage::Source) if source.separator.is_none() => {
            let message = "the source has no separators to change. Name the target's fields with /REFORMAT CREATE LAYOUT name DELIMITED.";
            return Err(refusal(line, message));
        }
        (None, Stage::Source) => (fields_of(source, &[])?, true),
        (None, Stage::Joined(keys)) => {
            let names = scope.task.sides[0].join_keys.iter().map(|key| &key.name);
            let cells = names.zip(keys).map(|(name, key)| Cell::new(name, key.value.clone()));
            let cells = cells.chain(fields_of(source, keys)?).chain(fields_of(&scope.readings[1], keys)?);
            (cells.collect(), separator.is_some())
        }
        (None, Stage::Aggregated { summaries, .. }) => {
            let groups = scope.task.groups.iter().map(|group| Ok(Cell::new(&group.name, scope.resolve(group)?)));
            let summaries = scope
                .task
                .summaries
                .iter()
                .zip(summaries)
                .map(|(summary, value)| Ok(Cell::new(&summary.name, value.clone())));
            (groups.chain(summaries).collect::<Result<_, Diagnostic>>()?, separator.is_some())
        }
    };
    let content = match (is_delimited, separator) {
        (true, Some(separator)) => Content::Delimited(cells, separator),
        (true, None) => {
            builder.note(line, "the target has no FIELDSEPARATOR, so a comma is taken.");
            Content::Delimited(cells, ',')
        }
        (false, _) if own_separator.is_some() => {
            return Err(refusal(
                line,
                "the target has a FIELDSEPARATOR, but its layout is positional. Change one of them.",
            ));
        }
        (false, _) => Content::Positional(cells),
    };
    let is_whole_layout = outfile.reformat.is_none() && !matches!(scope.stage, Stage::Aggregated { .. });
    Ok(Shape { content, encoding, is_whole_layout })
}

/// All but the `keys`.
fn fields_of(reading: &Reading, keys: &[JoinKey]) -> Result<Vec<Cell>, Diagnostic> {
    if reading.layout.is_none() {
        return Err(refusal(reading.infile.file.line, "the target needs this source's fields. Name its LAYOUT."));
    }
    let rest =
        reading.fields().iter().filter(|field| !keys.iter().any(|key| key.sides.contains(&reading.column(field))));
    Ok(rest.map(|field| Cell::new(&field.name, reading.value(field))).collect())
}

fn created(number: usize, item: &Item, scope: &Scope, builder: &mut StepBuilder) -> Result<Cell, Diagnostic> {
    let text = match (&item.alias, &item.value.form) {
        (Some(alias), _) => alias.text.clone(),
        (None, Form::Reference(reference)) => reference.name.text.clone(),
        (None, _) => format!("field_{number}"),
    };
    // A field that is only passed on keeps its data.
    let field =
        if let Form::Reference(reference) = &item.value.form { scope.field_beside_constant(reference) } else { None };
    if field.is_some() {
        builder.note(
            item.value.line,
            format!("{text} names a field and a constant. The field is written; for the constant, rename it."),
        );
    }
    let value = field.map_or_else(|| scope.evaluate(&item.value), Ok)?;
    let mut cell = Cell::new(&Name { text, line: item.value.line }, value);
    if let Some(data_type) = &item.data_type {
        // A date is as long as its new pattern.
        if matches!(data_type, DataType::Datetime(_)) {
            cell.format.length = None;
        }
        cell.format.data_type = data_type.clone();
    }
    cell.format.length = item.length.or(cell.format.length);
    Ok(cell)
}

fn place_in(layout: &Layout, name: &Name) -> Result<usize, Diagnostic> {
    layout.fields.iter().position(|field| field.name.is(&name.text) && !field.is_filler).ok_or_else(|| {
        let named = layout.fields.iter().filter(|field| !field.is_filler);
        let known: Vec<&str> = named.map(|field| field.name.text.as_str()).collect();
        refusal(
            name.line,
            format!("the layout {} has no field {name}; {}", layout.name, suggestion(&name.text, &known)),
        )
    })
}

/// Also says whether the layout is delimited.
fn mapped(
    name: &Name,
    mappings: &[(Name, Expression)],
    scope: &Scope,
    builder: &mut StepBuilder,
) -> Result<(Vec<Cell>, bool), Diagnostic> {
    let layout = layout_named(scope.task, name)?;
    let blank =
        layout.fields.iter().map(|field| Cell { name: field.name.clone(), value: None, format: field.format.clone() });
    let mut cells: Vec<Cell> = blank.collect();
    for (target, expression) in mappings {
        let place = place_in(layout, target)?;
        cells[place].name.line = target.line;
        if cells[place].value.replace(scope.evaluate(expression)?).is_some() {
            return Err(refusal(target.line, format!("{target} is mapped twice. Take one away.")));
        }
    }
    let unmapped = layout.fields.iter().zip(&cells).filter(|(field, cell)| cell.value.is_none() && !field.is_filler);
    let unmapped: Vec<&str> = unmapped.map(|(field, _)| field.name.text.as_str()).collect();
    if !unmapped.is_empty() {
        builder.note(name.line, format!("left blank, since nothing is mapped there: {}.", unmapped.join(", ")));
    }
    Ok((cells, layout.is_delimited))
}
