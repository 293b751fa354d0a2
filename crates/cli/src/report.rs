//! What is said on standard error, and how a command ends.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use fanfold_protocol::{Diagnostic, DiagnosticKind, Outcome, Repair, Summary, plural, thousands};

/// Why a command ends early.
pub enum Halt {
    Failed(Diagnostic),
    /// Whoever read the output has seen enough.
    PipeClosed,
    /// Files of a batch have failed, and each has been named.
    InPart(DiagnosticKind),
}

impl Halt {
    pub fn writing(what: impl Display, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::PipeClosed,
            _ => host_error(format_args!("write {what}"), error).into(),
        }
    }

    pub fn report(self) -> ExitCode {
        let kind = match self {
            Self::PipeClosed => return ExitCode::SUCCESS,
            Self::InPart(kind) => kind,
            Self::Failed(error) => {
                say(format_args!("fanfold: {}", error.worded(in_options)));
                error.kind
            }
        };
        if kind == DiagnosticKind::Reject {
            say("To keep the good rows and list the rest, add --rejects FILE.");
        }
        ExitCode::from(if matches!(kind, DiagnosticKind::Reject | DiagnosticKind::Data) { 1 } else { 2 })
    }
}

impl From<Diagnostic> for Halt {
    fn from(error: Diagnostic) -> Self {
        Self::Failed(error)
    }
}

/// Says what became of each file of a batch, and of all.
pub fn outcomes(outcomes: &[Outcome], summary: &Summary) -> Result<(), Halt> {
    for outcome in outcomes {
        match &outcome.failure {
            Some(failure) => say(format_args!("FAILED {}", failure.clone().in_file(&outcome.name).worded(in_options))),
            None => say(format_args!("{}: {}", outcome.name, outcome.counts().unwrap_or_default())),
        }
    }
    let failures = outcomes.iter().filter_map(|outcome| Some(outcome.failure.as_ref()?.kind));
    let converted = (outcomes.len() - failures.clone().count()) as u64;
    say(format_args!("{} of {} converted: {summary}", thousands(converted), plural(outcomes.len() as u64, "file")));
    let severity = |kind: &DiagnosticKind| match kind {
        DiagnosticKind::Data => 0,
        DiagnosticKind::Reject => 1,
        _ => 2,
    };
    failures.max_by_key(severity).map_or(Ok(()), |kind| Err(Halt::InPart(kind)))
}

/// The repairs that an option makes.
pub fn in_options(repair: Repair, diagnostic: &Diagnostic) -> Option<String> {
    Some(match repair {
        Repair::ChooseTable => "Choose it with --table, or name a folder with -o.".into(),
        Repair::GivePassword => format!("Put it in the environment variable {}.", crate::documents::PASSWORD),
        Repair::ChoosePages => "To read only some pages, add --pages.".into(),
        Repair::ChooseSheet => "Name the one to read with --sheet.".into(),
        Repair::NameFolder => "Name a folder for them with -o.".into(),
        Repair::FollowHeadings => "To read each column from under its heading, add --follow-headings.".into(),
        Repair::GiveSource => format!("Give its file, as in --source {}=FILE.", diagnostic.values.get("source")?),
        Repair::ConvertWhole => "Convert the file whole, without --part.".into(),
        Repair::GiveOneFile => "Name one with --part, or give each machine whole files.".into(),
        Repair::GiveLayout => "Give its copybook with -m.".into(),
        _ => return None,
    })
}

pub fn host_error(doing: impl Display, error: impl Display) -> Diagnostic {
    Diagnostic::new(DiagnosticKind::Host, format!("cannot {doing}: {error}"))
}

/// Names and values in the message cannot steer the terminal.
pub fn say(message: impl Display) {
    let safe: String = message
        .to_string()
        .chars()
        .map(|c| if c.is_control() && c != '\n' { char::REPLACEMENT_CHARACTER } else { c })
        .collect();
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{safe}");
}
