//! What is said on standard error, and how a command ends.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use fanfold_protocol::{Diagnostic, DiagnosticKind, Repair};

/// Why a command ends early.
pub enum Halt {
    Failed(Diagnostic),
    /// Whoever read the output has seen enough.
    PipeClosed,
}

impl Halt {
    pub fn writing(what: impl Display, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::PipeClosed,
            _ => host_error(format_args!("write {what}"), error).into(),
        }
    }

    pub fn report(self) -> ExitCode {
        let Self::Failed(error) = self else { return ExitCode::SUCCESS };
        say(format_args!("fanfold: {}", error.worded(in_options)));
        if error.kind == DiagnosticKind::Reject {
            say("To keep the good rows and list the rest, add --rejects FILE.");
        }
        ExitCode::from(if matches!(error.kind, DiagnosticKind::Reject | DiagnosticKind::Data) { 1 } else { 2 })
    }
}

impl From<Diagnostic> for Halt {
    fn from(error: Diagnostic) -> Self {
        Self::Failed(error)
    }
}

/// The repairs that an option makes.
pub fn in_options(repair: Repair, diagnostic: &Diagnostic) -> Option<String> {
    Some(match repair {
        Repair::ChooseTable => "Choose it with --table, or name a folder with -o.".into(),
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
