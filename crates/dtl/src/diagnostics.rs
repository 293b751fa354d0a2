//! Diagnostics in a task's own terms.

use fanfold_protocol::{Code, Diagnostic, DiagnosticKind, Repair};

pub fn refusal(line: u64, message: impl Into<String>) -> Diagnostic {
    Diagnostic::mapping(message).on_line(line)
}

/// What went wrong in a running mapping, less the step that it names, and with its repairs in terms that a task can follow.
pub fn in_task_terms(mut error: Diagnostic) -> Diagnostic {
    // A source's one record type takes every other line.
    if error.code == Code::NoRecordType {
        error.message = "the layout ends inside a number.".into();
        error.repairs = vec![Repair::CoverText];
    }
    error.message = error.advice(|repair, _| in_task_words(repair).map(String::from));
    (error.repairs, error.place.step) = (Vec::new(), None);
    // A task has no way to go on after a reject.
    if error.kind == DiagnosticKind::Reject { error.with_kind(DiagnosticKind::Data) } else { error }
}

fn in_task_words(repair: Repair) -> Option<&'static str> {
    Some(match repair {
        Repair::LengthenOrCut => "Lengthen it; a value is never cut or rounded to fit.",
        Repair::SortInstead => "Use /TASKTYPE SORT instead.",
        Repair::SetEncoding => "Name the ENCODING that the file was saved in.",
        Repair::MoveBoundary => "Check the layout, whose lengths are bytes.",
        Repair::GuardDivisor => "Test the divisor with IfThenElse.",
        Repair::UseLineEndsOrStorage => "If the file has line ends, write STLF or STREAM CRLF.",
        Repair::CoverText | Repair::CoverColumn => "Lengthen the field, or end the layout with a FILLER.",
        Repair::UseLineEnds => "Write STLF or STREAM CRLF.",
        Repair::CheckRecordLength => "The file is cut off, or its FIXED length is wrong.",
        Repair::EndLines => "If the file has no line ends, write FIXED and its length; or check the ENCODING.",
        _ => return None,
    })
}
