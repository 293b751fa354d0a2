//! What each function makes of its values. The parser has counted them.

use fanfold_mapping::expression::{quoted_name, quoted_text};
use fanfold_protocol::Diagnostic;

use super::operators::{choice, condition, of_one_type};
use super::scope::{Scope, Stage};
use super::value::{Blank, Value};
use crate::dates::Pattern;
use crate::diagnostics::refusal;
use crate::syntax::{DataType, Function, Reference};

const SECONDS: [(&str, u32); 4] = [("second", 1), ("minute", 60), ("hour", 3600), ("day", 86_400)];

pub fn call(function: Function, operands: &[Value], scope: &Scope, line: u64) -> Result<Value, Diagnostic> {
    let boolean = |sql: String| Value::new(DataType::Boolean, sql, Blank::Null);
    let word = |place: usize, what: &str| {
        operands[place].constant.as_deref().ok_or_else(|| refusal(line, format!("{what} must be a text in quotes.")))
    };
    Ok(match function {
        Function::Not => boolean(format!("(NOT {})", condition(&operands[0], line)?)),
        Function::Negate => {
            let number = operands[0].to_number(line)?;
            Value::new(DataType::Number, format!("(- {})", number.operand()), number.blank)
        }
        Function::ToNumber => operands[0].to_number(line)?,
        Function::ToText => as_text(&operands[0], line)?,
        Function::IfThenElse => choice(&operands[0], operands[1].clone(), operands[2].clone(), line)?,
        Function::ToDate => {
            let pattern = Pattern::parse(word(1, "the pattern")?).map_err(|what| refusal(line, what))?;
            let sql = pattern.reading(&operands[0].to_text(line)?.sql);
            Value::new(DataType::Datetime(pattern), sql, Blank::Null)
        }
        Function::DateDiff => date_difference(&operands[0], &operands[1], word(2, "the unit")?, line)?,
        Function::IfEqualsAny if !word(1, "LIST")?.eq_ignore_ascii_case("LIST") => {
            return Err(refusal(line, "Fanfold reads IfEqualsAny only with \"LIST\"."));
        }
        Function::IfEqualsAny => {
            let items =
                Vec::from_iter(word(2, "the list")?.split(',').map(|item| Value::of_text(item.into()).compared()));
            boolean(format!("({} IN ({}))", as_text(&operands[0], line)?.compared(), items.join(", ")))
        }
        Function::Crc32 => {
            let sum = format!("coalesce(crc32({}), 0)", as_text(&operands[0], line)?.sql);
            let divisor = operands.get(1).map(|divisor| divisor.to_number(line)).transpose()?;
            let sql = divisor.map_or(sum.clone(), |divisor| format!("CAST({sum} % {} AS integer)", divisor.operand()));
            Value::new(DataType::Number, sql, Blank::Impossible)
        }
        Function::SourceName => Value::new(DataType::Text, source(scope, line)?.file_name(), Blank::Impossible),
        Function::IfRecordOrigin => {
            let paths = (1..operands.len()).map(|place| word(place, "the source")).collect::<Result<Vec<_>, _>>()?;
            boolean(origin_test(word(0, "the comparison")?, &paths, scope, line)?)
        }
        Function::IfRecordJoined => boolean(sides_test(word(0, "what is asked")?, scope, line)?),
        Function::GetUserDefinedValue => scope.user_values.get(word(0, "the name")?, line)?,
        Function::SetUserDefinedValue => {
            scope.user_values.set(word(0, "the name")?, as_text(&operands[1], line)?, line)?
        }
        Function::EvaluateExpressionList => operands[operands.len() - 1].clone(),
    })
}

/// A blank number is the text 0, as it is 0 in any other calculation.
fn as_text(value: &Value, line: u64) -> Result<Value, Diagnostic> {
    if value.data_type == DataType::Number {
        value.with_sql(value.operand()).to_text(line)
    } else {
        value.to_text(line)
    }
}

/// The whole units from the second date to the first.
fn date_difference(later: &Value, earlier: &Value, unit: &str, line: u64) -> Result<Value, Diagnostic> {
    let (later, earlier) = of_one_type(later.clone(), earlier.clone(), line)?;
    let seconds = SECONDS.iter().find(|(name, _)| unit.eq_ignore_ascii_case(name));
    let (DataType::Datetime(_), Some((_, seconds))) = (&later.data_type, seconds) else {
        return Err(refusal(
            line,
            "DateDiff takes two dates, and one of \"second\", \"minute\", \"hour\" and \"day\".",
        ));
    };
    let in_day = |of: &str| format!("(hour({of}) * 3600 + minute({of}) * 60 + second({of}))");
    let (later, earlier) = (&later.sql, &earlier.sql);
    let days = format!("(CAST({later} AS date) - CAST({earlier} AS date))");
    let sql = format!("CAST(trunc(({days} * 86400 + {} - {}) / {seconds}) AS integer)", in_day(later), in_day(earlier));
    Ok(Value::new(DataType::Number, sql, Blank::Null))
}

fn source<'a>(scope: &Scope<'a>, line: u64) -> Result<&'a super::reading::Reading<'a>, Diagnostic> {
    match scope.stage {
        Stage::Source => Ok(&scope.readings[0]),
        _ => Err(refusal(
            line,
            "a joined or aggregated record has no one source. Test it before, or summarise a /VALUE.",
        )),
    }
}

fn origin_test(comparison: &str, paths: &[&str], scope: &Scope, line: u64) -> Result<String, Diagnostic> {
    let reading = source(scope, line)?;
    let infiles = &scope.task.sides[reading.side.unwrap_or(0)].infiles;
    let is_source = |path: &&str| infiles.iter().any(|infile| infile.file.path == **path && !infile.is_pattern);
    if let Some(other) = paths.iter().find(|path| !is_source(path)) {
        return Err(refusal(
            line,
            format!("no /INFILE without wildcards has the path {other}. Write it as it stands there."),
        ));
    }
    let not = match comparison {
        "=" => "",
        "!=" => "NOT ",
        _ => return Err(refusal(line, "IfRecordOrigin starts with \"=\" or \"!=\".")),
    };
    let paths = Vec::from_iter(paths.iter().map(|path| quoted_text(path)));
    Ok(format!("({} {not}IN ({}))", reading.file_path(), paths.join(", ")))
}

/// The column that is null only where a side of a join has no record.
pub fn presence_column(side: usize) -> String {
    format!("{} is there", Reference::SIDES[side])
}

fn sides_test(asked: &str, scope: &Scope, line: u64) -> Result<String, Diagnostic> {
    let [left, right] = [0, 1].map(|side| quoted_name(&presence_column(side)));
    match (&scope.stage, asked.to_ascii_lowercase().as_str()) {
        (Stage::Joined(_), "matched") => Ok(format!("({left} IS NOT NULL AND {right} IS NOT NULL)")),
        (Stage::Joined(_), "unmatchedleft") => Ok(format!("({right} IS NULL)")),
        (Stage::Joined(_), "unmatchedright") => Ok(format!("({left} IS NULL)")),
        (Stage::Joined(_), _) => {
            Err(refusal(line, "IfRecordJoined takes \"Matched\", \"UnmatchedLeft\" or \"UnmatchedRight\"."))
        }
        _ => Err(refusal(line, "IfRecordJoined is known only to the target of a JOIN. Use it after an /OUTFILE.")),
    }
}
