//! `/FILTER`. Each of its parts acts on the records that those before it leave.

use fanfold_protocol::Diagnostic;

use super::operators::condition;
use super::scope::{Scope, Stage};
use super::step_builder::StepBuilder;
use crate::diagnostics::refusal;
use crate::encoding::Family;
use crate::syntax::Filter;

pub fn add_steps(filter: &Filter, scope: &Scope, builder: &mut StepBuilder) -> Result<(), Diagnostic> {
    let (line, reading) = (filter.line, &scope.readings[0]);
    let record = |keyword: &str| match scope.stage {
        Stage::Source => Ok(reading.record()),
        _ => {
            Err(refusal(line, format!("{keyword} tests a record as it was read. Put this /FILTER after the /INFILE.")))
        }
    };
    let mut tests = Vec::new();
    tests.extend(filter.discard_first.map(|count| format!("row_number() > {count}")));
    tests.extend(filter.discard_after.map(|count| format!("row_number() <= {count}")));
    if filter.discards_blank {
        tests.push(format!("trim({}) IS NOT NULL", record("DISCARDBLANK")?));
    }
    if let Some(least) = filter.discard_short {
        let bytes = match reading.encoding {
            encoding if encoding.is_single_byte() => "length",
            encoding if encoding.family == Family::Utf8 => "octet_length",
            encoding => {
                return Err(refusal(
                    line,
                    format!("Fanfold cannot count DISCARDSHORT in {}. Convert the file first.", encoding.label),
                ));
            }
        };
        tests.push(format!("coalesce({bytes}({}), 0) >= {least}", record("DISCARDSHORT")?));
    }
    if let Some(expression) = &filter.condition {
        tests.push(condition(&scope.evaluate(expression)?, expression.line)?);
    }
    if filter.discard_after.is_some() && tests.len() > 1 {
        builder
            .note(line, "DISCARDAFTER counts the records that DISCARDFIRST leaves, before the filter's other tests.");
    }
    tests.into_iter().try_for_each(|test| builder.filter(test, line))
}
