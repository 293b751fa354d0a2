//! What is said on standard error, and how a command ends.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use fanfold_protocol::{Error, ErrorKind};

/// Why a command ends early.
pub enum Halt {
    Failed(Error),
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
        say(format_args!("fanfold: {error}"));
        if error.kind == ErrorKind::Reject {
            say("To keep the good rows and list the rest, add --rejects FILE.");
        }
        ExitCode::from(if matches!(error.kind, ErrorKind::Reject | ErrorKind::Data) { 1 } else { 2 })
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub fn host_error(doing: impl Display, error: impl Display) -> Error {
    Error::new(ErrorKind::Host, format!("cannot {doing}: {error}"))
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
