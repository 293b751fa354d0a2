//! `fanfold convert`: one job, from files to outputs.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::ValueEnum;
use fanfold_mapping::{FieldType, Mapping, Unmapped};
use fanfold_protocol::Code;

use crate::delivery::Delivery;
use crate::hints::Hints;
use crate::mappings::Guessing;
use crate::readers::Readers;
use crate::report::{Halt, say};
use crate::sources::Source;
use crate::{mappings, sources};

/// Convert files to a table, or a table to fixed width
#[derive(clap::Args)]
pub struct Args {
    /// Files or patterns, read as one in order; each may be gzipped [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The mapping, or a layout that `import` reads [default: a guess from the first file]
    #[arg(short, long)]
    mapping: Option<PathBuf>,
    /// A file or pattern for the right side of the join that has this source; name it again for more
    #[arg(long, value_name = "NAME=FILE", value_parser = named_file)]
    source: Vec<(String, PathBuf)>,
    #[command(flatten)]
    delivery: Delivery,
    /// Write an output for each input, named after it, in the folder OUT
    #[arg(long)]
    per_file: bool,
    /// Whether text outside every field rejects its line [default: as the mapping says]
    #[arg(long, value_name = "WHAT")]
    unmapped: Option<UnmappedChoice>,
    #[command(flatten)]
    readers: Readers,
    /// Convert though the guess is unsure
    #[arg(long)]
    accept_guess: bool,
    #[command(flatten)]
    hints: Hints,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum UnmappedChoice {
    Reject,
    Ignore,
}

fn named_file(argument: &str) -> Result<(String, PathBuf), &'static str> {
    argument.split_once('=').map(|(name, file)| (name.into(), file.into())).ok_or("write it as NAME=FILE")
}

pub fn run(args: &Args) -> Result<(), Halt> {
    let mut sources = sources::named(&args.files)?;
    let guessing = Guessing { hints: args.hints.all(), must_be_sure: !args.accept_guess };
    let mut mapping = mappings::for_sources(args.mapping.as_deref(), &mut sources, &guessing)?;
    mapping.output.per_file |= args.per_file;
    if let Some(choice) = args.unmapped {
        mapping.edit_records(|record| {
            record.unmapped = if choice == UnmappedChoice::Ignore { Unmapped::Ignore } else { Unmapped::Reject }
        });
    }

    let are_files = sources.iter().all(|source| source.path.is_some() && source.size.is_some());
    loop {
        let failure = match convert(args, mapping.clone(), sources) {
            Err(Halt::Failed(failure)) if args.mapping.is_none() && are_files && args.delivery.can_start_again() => {
                failure
            }
            outcome => return outcome,
        };
        // A field that the guess took for integers has a code in it, in a line that the guess did not see.
        let mut is_retyped = false;
        mapping.edit_records(|record| {
            for field in record.fields.iter_mut().filter(|field| Some(&field.name) == failure.place.field.as_ref()) {
                if failure.code == Code::LeadingZero && field.field_type == FieldType::Integer {
                    (*field, is_retyped) = (field.retyped(FieldType::Text), true);
                }
            }
        });
        if !is_retyped {
            return Err(failure.into());
        }
        sources = sources::named(&args.files)?;
    }
}

fn convert(args: &Args, mapping: Mapping, mut sources: Vec<Source>) -> Result<(), Halt> {
    let mut joined: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (name, file) in &args.source {
        let first = sources.len();
        sources.extend(sources::named(std::slice::from_ref(file))?);
        joined.entry(name.clone()).or_default().extend(first..sources.len());
    }

    let read: Vec<_> = sources::paths(&sources).chain(args.mapping.as_deref()).collect();
    let (mut job, mut outputs) = args.delivery.prepare(mapping, sources::names(&sources), joined, &read)?;
    let bar = args.delivery.progress_bar(&sources);
    args.readers.pump(&mut job, &mut sources, &bar, |stream, bytes| outputs.write(stream, bytes))?;
    drop(bar);
    outputs.commit()?;
    say(job.summary());
    Ok(())
}
