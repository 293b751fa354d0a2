//! How a target's records are written: the mapping's `output`, and the columns that it takes.

use std::collections::BTreeSet;

use fanfold_mapping::{self as mapping, Align, Field, Formulas, LineEnd, Output, Positions, Step, Writing, limits};
use fanfold_protocol::Diagnostic;

use super::reading::Reading;
use super::scope::Scope;
use super::shape::{Cell, Content, Shape};
use super::step_builder::StepBuilder;
use super::value::{Value, no_value};
use crate::diagnostics::refusal;
use crate::encoding::Encoding;
use crate::framing::{Framing, RecordEnd};
use crate::syntax::{DataType, LayoutField, Outfile, Task};

pub fn output(
    outfile: &Outfile,
    shape: &Shape,
    scope: &Scope,
    builder: &mut StepBuilder,
) -> Result<(Output, Framing), Diagnostic> {
    let (line, source, encoding) = (outfile.file.line, &scope.readings[0], shape.encoding);
    let inherited =
        source.infile.file.record_end.filter(|own| own.length().is_none() || matches!(shape.content, Content::Records));
    let record_end = outfile.file.record_end.or(inherited).unwrap_or_default();
    let text = Output {
        encoding: (encoding != Encoding::default()).then(|| encoding.label.into()),
        line_end: Some(match record_end {
            RecordEnd::Lf => LineEnd::Lf,
            RecordEnd::Cr => LineEnd::Cr,
            RecordEnd::CrLf => LineEnd::Crlf,
            RecordEnd::Fixed(_) => LineEnd::None,
        }),
        header: Some(outfile.has_header),
        formulas: Formulas::Keep,
        ..Output::default()
    };
    let fixed = |fields: Vec<Field>, builder: &mut StepBuilder| {
        let mut columns: Vec<String> = fields.iter().filter_map(|field| field.column().map(String::from)).collect();
        columns.sort();
        columns.dedup();
        builder.push(Step::Select(columns), line)?;
        Ok::<_, Diagnostic>(Output {
            format: mapping::Format::Fixed,
            positions: Some(Positions::Bytes),
            pad: pad(scope.task, encoding)?,
            record_length: record_end.length(),
            fields,
            ..text.clone()
        })
    };
    let name = || if outfile.has_header { header_of(source, line) } else { Ok("record".into()) };
    let output = match (&shape.content, record_end.length()) {
        (Content::Records, None) => {
            let column = builder.compute(&name()?, source.record(), line)?;
            builder.push(Step::Select(vec![column]), line)?;
            Output { unquoted: true, ..text }
        }
        (Content::Records, Some(length)) => {
            let may_be_short = source.infile.file.record_end.and_then(RecordEnd::length).is_none();
            let has_values = source.fields().iter().any(|field| field.format.data_type != DataType::Text);
            if may_be_short && has_values && pad(scope.task, encoding)?.is_some_and(|pad| pad != '\0') {
                let message = "/PADBYTE would fill a number or a date that a short record cuts. Name the target's fields with /REFORMAT.";
                return Err(refusal(line, message));
            }
            // Blanks beyond the length are no loss, where blanks fill it again.
            let pads_with_blanks = pad(scope.task, encoding)?.is_none();
            let sql = if pads_with_blanks { format!("rtrim({}, ' ')", source.record()) } else { source.record() };
            let writing = Writing { column: Some(builder.column("record", sql, line)?), ..Writing::default() };
            fixed(vec![Field { writing, ..Field::text(name()?, 0..length) }], builder)?
        }
        (Content::Positional(cells), length) => fixed(positional_fields(cells, length, builder)?, builder)?,
        (Content::Delimited(cells, separator), None) => {
            let columns = delimited_columns(cells, outfile.has_header, builder)?;
            builder.push(Step::Select(columns), line)?;
            let unquoted =
                outfile.file.is_not_enclosed || !scope.readings.iter().any(|reading| reading.infile.is_enclosed);
            Output { delimiter: Some(*separator), unquoted, ..text }
        }
        (Content::Delimited(..), Some(_)) => {
            return Err(refusal(line, "Fanfold does not write delimited fields in FIXED records. Write STLF."));
        }
    };
    let is_delimited = matches!(shape.content, Content::Delimited(..));
    Ok((output, Framing { record_end, encoding, header_bytes: 0, is_delimited }))
}

/// None for a blank.
fn pad(task: &Task, encoding: Encoding) -> Result<Option<char>, Diagnostic> {
    let Some((literal, line)) = &task.pad else { return Ok(None) };
    match literal.decoded(encoding, *line)?.parse() {
        Ok(' ') => Ok(None),
        Ok(pad @ ('\0'..='\t' | '\x0E'..='\x7F')) => Ok(Some(pad)),
        _ => Err(refusal(*line, "/PADBYTE must be one ASCII character, and no line end.")),
    }
}

/// The line of names over records that are copied.
fn header_of(source: &Reading, line: u64) -> Result<String, Diagnostic> {
    if source.fields().iter().all(|field| field.is_filler) {
        return Err(refusal(line, "HEADER needs the names of the fields. Name the source's LAYOUT."));
    }
    let name = |field: &LayoutField| match (field.name.text.as_str(), field.format.length) {
        (name, None) => name.into(),
        (name, Some(length)) => {
            let kept = &name[..name.floor_char_boundary(length as usize)];
            kept.to_owned() + &" ".repeat(length as usize - kept.len())
        }
    };
    Ok(source
        .fields()
        .iter()
        .map(name)
        .collect::<Vec<String>>()
        .join(&source.separator.map(String::from).unwrap_or_default()))
}

fn positional_fields(cells: &[Cell], most: Option<u32>, builder: &mut StepBuilder) -> Result<Vec<Field>, Diagnostic> {
    let (mut fields, mut end) = (Vec::new(), 0_u32);
    let most = most.unwrap_or(limits::POSITION);
    for cell @ Cell { name, format, .. } in cells {
        let width = if let DataType::Datetime(pattern) = &format.data_type { Some(pattern.width()) } else { None };
        let length = format.length.or(width).filter(|length| *length > 0).ok_or_else(|| {
            let example = if format.data_type == DataType::Number { "EN 12" } else { "CHARACTER 20" };
            let advice = format!("Give it one in the target's /REFORMAT, as in {name} {example}.");
            refusal(name.line, format!("{name} has no length of its own, and the target is positional. {advice}"))
        })?;
        let range = end..end.saturating_add(length);
        end = range.end;
        if end > most {
            return Err(refusal(
                name.line,
                format!("{name} ends at byte {end}, but the target's records have only {most}."),
            ));
        }
        let mut field = Field::text(&name.text, range);
        match &cell.value {
            Some(value) => {
                let is_copied = is_copied(value, cell, Some(length));
                field.set_column(Some(builder.column(&name.text, printed(value, cell, Some(length))?, name.line)?));
                field.notation.align = (format.data_type == DataType::Number && !is_copied).then_some(Align::Right);
            }
            None => field.writing.text = Some(String::new()),
        }
        // Another pad could change a number, or make one of a blank.
        field.notation.pad = (format.data_type != DataType::Text).then_some(' ');
        fields.push(field);
    }
    Ok(fields)
}

fn delimited_columns(cells: &[Cell], has_header: bool, builder: &mut StepBuilder) -> Result<Vec<String>, Diagnostic> {
    let (mut columns, mut taken) = (Vec::new(), BTreeSet::new());
    for cell @ Cell { name, value, .. } in cells {
        let sql = value.as_ref().map_or(Ok("''".into()), |value| printed(value, cell, None))?;
        let needs_own_column = !taken.insert(sql.clone()) || has_header;
        let add = if needs_own_column { StepBuilder::compute } else { StepBuilder::column };
        columns.push(add(builder, &name.text, sql, name.line)?);
    }
    Ok(columns)
}

/// A field that keeps its type and its length keeps its characters.
fn is_copied(value: &Value, cell: &Cell, length: Option<u32>) -> bool {
    value.written.is_some() && value.data_type == cell.format.data_type && value.length == length
}

/// The expression for what the cell holds, less its padding. A blank stays blank.
fn printed(value: &Value, cell: &Cell, length: Option<u32>) -> Result<String, Diagnostic> {
    let (name, line) = (&cell.name, cell.name.line);
    Ok(match (&value.data_type, &cell.format.data_type, &value.written) {
        (.., Some(written)) if is_copied(value, cell, length) => written.clone(),
        (DataType::Boolean, ..) => return Err(no_value(line)),
        (DataType::Text, DataType::Text, _) if value.constant.is_some() || length.or(value.length).is_none() => {
            value.sql.clone()
        }
        (DataType::Text, DataType::Text, _) => format!("rtrim({}, ' ')", value.sql),
        (_, DataType::Text, Some(written)) => format!("trim({written}, ' ')"),
        (_, DataType::Text, None) => value.to_text(line)?.sql,
        (DataType::Text | DataType::Number, DataType::Number, _) => value.to_number(line)?.sql,
        (DataType::Text, DataType::Datetime(pattern), _) => pattern.writing(&pattern.reading(&value.sql)),
        (DataType::Datetime(own), DataType::Datetime(pattern), _) if own.covers(pattern) => pattern.writing(&value.sql),
        (from, to, _) => {
            let message = format!(
                "{name} is {}, and cannot be filled from {}. Change one of the types.",
                to.described(),
                from.described()
            );
            return Err(refusal(line, message));
        }
    })
}
