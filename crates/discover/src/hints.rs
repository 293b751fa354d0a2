//! Hints that cannot be followed.

use fanfold_core::Line;
use fanfold_mapping::Input;
use fanfold_protocol::{Hint, Meaning};

use crate::sample::Sample;
use crate::search::printout::has_text;

/// `input` has the settings that were guessed with them.
pub fn check(hints: &[Hint], sample: &Sample, input: &Input) -> Result<(), String> {
    if hints.is_empty() {
        return Ok(());
    }
    let stretches = sample.lines(&input.without_head());
    let (lines, is_delimited) = (stretches.head(), input.delimiter.is_some());
    let (last, width) = (lines.last().map_or(0, |last| last.number), lines.iter().map(Line::width).max().unwrap_or(0));
    let fault = |hint: &Hint| match *hint {
        Hint::Column { .. }
        | Hint::Value { .. }
        | Hint::Only { .. }
        | Hint::Line { meaning: Meaning::GroupHeading | Meaning::Continuation, .. }
            if is_delimited =>
        {
            Some("the file is delimited, so a hint can only call a line a row, the names, a total or not needed".into())
        }
        Hint::Column { start, .. } if start > width => {
            Some(format!("a hint has a column at position {start}, but the lines end at {width}"))
        }
        Hint::Line { line, .. } | Hint::Only { only: line } if line > last => {
            Some(format!("a hint names line {line}. Name one from 1 to {last}."))
        }
        Hint::Line { line, .. } if !lines.iter().any(|each| each.number == line && has_text(each)) => {
            Some(format!("a hint names line {line}, which has no text to read"))
        }
        Hint::Line { line, .. } if hints.iter().any(|other| other.line() == Some(line) && other != hint) => {
            Some(format!("two hints say different things of line {line}"))
        }
        _ => None,
    };
    hints.iter().find_map(fault).map_or(Ok(()), Err)
}
