//! `fanfold guess`: the mapping that `convert` would use unasked.

use std::path::PathBuf;

use crate::documents::DocumentOptions;
use crate::hints::Hints;
use crate::mappings;
use crate::mappings::GuessOptions;
use crate::outputs::print;
use crate::report::Halt;
use crate::sources;

/// Print a mapping worked out from a file, to correct and to pass to `convert -m`
#[derive(clap::Args)]
pub struct Args {
    /// The file, which may be gzip, a PDF or a workbook [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    document: DocumentOptions,
    #[command(flatten)]
    hints: Hints,
}

pub fn run(args: &Args) -> Result<(), Halt> {
    let guess_options = GuessOptions { hints: args.hints.all(), must_be_sure: false, document: args.document.clone() };
    let mapping = mappings::for_sources(None, &mut sources::named(args.file.as_slice())?[..1], &guess_options)?;
    print(mapping.to_json().as_bytes())
}
