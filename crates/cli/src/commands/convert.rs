//! `fanfold convert`: from files to outputs, as one job or as a batch.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use fanfold_engine::{FileBatch, Fitting, Stream, refusal};
use fanfold_mapping::{DocumentSettings, FieldType, Mapping, Unmapped};
use fanfold_protocol::{Code, Diagnostic, Repair};

use crate::delivery::Delivery;
use crate::documents::DocumentOptions;
use crate::hints::Hints;
use crate::mappings;
use crate::mappings::GuessOptions;
use crate::readers::Readers;
use crate::report;
use crate::report::{Halt, say};
use crate::sources;
use crate::sources::Source;

/// Convert files to a table, or a table to fixed width
#[derive(clap::Args)]
pub struct Args {
    /// Files or patterns, read as one in order; each may be gzip, a zip of files, a PDF or a workbook [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The mapping, a layout that `import` reads, or a folder of mappings to choose from [default: a guess from the first file]
    #[arg(short, long)]
    mapping: Option<PathBuf>,
    /// A file or pattern for the right side of the join that has this source; name it again for more
    #[arg(long, value_name = "NAME=FILE", value_parser = named_file)]
    source: Vec<(String, PathBuf)>,
    #[command(flatten)]
    delivery: Delivery,
    /// Convert each input by itself, to an output named after it in the folder OUT
    #[arg(long)]
    per_file: bool,
    /// Where a file's columns have moved or changed places, read each from under its heading
    #[arg(long)]
    follow_headings: bool,
    /// Whether text outside every field rejects its line [default: as the mapping says]
    #[arg(long, value_name = "WHAT")]
    unmapped: Option<UnmappedChoice>,
    #[command(flatten)]
    readers: Readers,
    /// Convert though the guess is unsure
    #[arg(long)]
    accept_guess: bool,
    #[command(flatten)]
    document: DocumentOptions,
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

/// The mappings that may read a file, and the files that they come from.
struct MappingChoice<'a> {
    args: &'a Args,
    mappings: Vec<Mapping>,
    paths: Vec<PathBuf>,
    is_folder: bool,
}

impl<'a> MappingChoice<'a> {
    fn new(args: &'a Args, sources: &mut [Source]) -> Result<Self, Diagnostic> {
        let guess_options =
            GuessOptions { hints: args.hints.all(), must_be_sure: !args.accept_guess, document: args.document.clone() };
        let folder = args.mapping.as_deref().filter(|path| path.is_dir() && guess_options.hints.is_empty());
        let (paths, mappings) = match folder {
            Some(folder) => mappings::in_folder(folder)?.into_iter().unzip(),
            None => {
                let mapping = mappings::for_sources(args.mapping.as_deref(), sources, &guess_options)?;
                (Vec::from_iter(args.mapping.clone()), vec![mapping])
            }
        };
        let mut choice = Self { args, mappings, paths, is_folder: folder.is_some() };
        for mapping in &mut choice.mappings {
            mapping.output.per_file |= args.per_file;
            if let Some(unmapped) = args.unmapped {
                let unmapped = if unmapped == UnmappedChoice::Ignore { Unmapped::Ignore } else { Unmapped::Reject };
                mapping.edit_records(|record| record.unmapped = unmapped);
            }
        }
        Ok(choice)
    }

    fn for_file(&self, source: &mut Source) -> Result<Mapping, Diagnostic> {
        if !self.is_folder && !self.args.follow_headings {
            return Ok(self.mappings[0].clone());
        }
        let sample = source.sample(&self.args.document.applied_to(DocumentSettings::default()))?;
        let file = Fitting::new(&sample, None);
        let chosen = if self.is_folder { file.choose(&self.mappings) } else { Ok(0) };
        let tried = chosen.as_ref().map_or(&self.mappings[..], |&place| &self.mappings[place..=place]);
        // The program that takes the table has no use for a new column.
        let follow = |mapping: &Mapping| file.followed(mapping).filter(|new| new.columns_beyond(mapping).is_empty());
        let mut followed = tried.iter().filter(|_| self.args.follow_headings).filter_map(follow);
        match (followed.next(), followed.next()) {
            (Some(followed), None) => {
                say(format_args!("note: in {}, each column is read from under its heading.", source.name));
                Ok(followed)
            }
            _ => {
                let mapping = &self.mappings[chosen.map_err(|error| error.in_file(&source.name))?];
                let unfollowed = refusal(mapping, &sample).filter(Diagnostic::has_moved_columns);
                let Some(mut why) = unfollowed else { return Ok(mapping.clone()) };
                why.message += " The headings could not be followed.";
                why.repairs = vec![Repair::CheckFile];
                Err(why.in_file(&source.name))
            }
        }
    }

    fn read<'b>(&'b self, sources: &'b [Source]) -> Vec<&'b Path> {
        sources::paths(sources).chain(self.paths.iter().map(PathBuf::as_path)).collect()
    }
}

pub fn run(args: &Args) -> Result<(), Halt> {
    let mut sources = sources::named(&args.files)?;
    let choice = MappingChoice::new(args, &mut sources)?;
    if choice.is_folder && sources.len() > 1 && args.delivery.folder().is_none() {
        return Err(Diagnostic::mapping("a folder of mappings makes an output for each input.")
            .with_repair(Repair::NameFolder)
            .into());
    }
    let is_batch =
        (choice.is_folder && sources.len() > 1) || FileBatch::is_wanted(&choice.mappings[0], &args.delivery.options()?);
    if is_batch && args.source.is_empty() {
        return convert_each(&choice, sources);
    }
    if args.follow_headings && sources.len() > 1 {
        return Err(
            Diagnostic::mapping("--follow-headings takes one file at a time. Add --per-file and a folder.").into()
        );
    }
    let mut mapping = choice.for_file(&mut sources[0])?;
    let are_files = sources.iter().all(Source::can_start_again);
    loop {
        let outcome = convert(&choice, mapping.clone(), sources);
        let Err(Halt::Failed(failure)) = outcome else { return outcome };
        let may_retry = args.mapping.is_none() && are_files && args.delivery.can_start_again();
        if !may_retry || !retype_as_code(&mut mapping, &failure) {
            return Err(failure.into());
        }
        sources = sources::named(&args.files)?;
    }
}

/// Makes a field text if the guess took it for integers, and a line that the guess did not see has a code in it. Says
/// whether there was such a field.
fn retype_as_code(mapping: &mut Mapping, failure: &Diagnostic) -> bool {
    let mut is_retyped = false;
    mapping.edit_records(|record| {
        for field in record.fields.iter_mut().filter(|field| Some(&field.name) == failure.place.field.as_ref()) {
            if failure.code == Code::LeadingZero && field.field_type == FieldType::Integer {
                (*field, is_retyped) = (field.retyped(FieldType::Text), true);
            }
        }
    });
    is_retyped
}

fn convert(choice: &MappingChoice, mapping: Mapping, mut sources: Vec<Source>) -> Result<(), Halt> {
    let args = choice.args;
    let mut joined: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (name, file) in &args.source {
        let first = sources.len();
        sources.extend(sources::named(std::slice::from_ref(file))?);
        joined.entry(name.clone()).or_default().extend(first..sources.len());
    }

    let (mut job, mut outputs) =
        args.delivery.prepare(mapping, sources::names(&sources), joined, &choice.read(&sources))?;
    let bar = args.delivery.progress_bar(&sources);
    args.readers.pump(&mut job, &mut sources, &bar, |stream, bytes| outputs.write(stream, bytes))?;
    drop(bar);
    outputs.commit()?;
    say(job.summary());
    Ok(())
}

fn convert_each(choice: &MappingChoice, mut sources: Vec<Source>) -> Result<(), Halt> {
    let (delivery, mut files) = (&choice.args.delivery, Vec::new());
    for source in &mut sources {
        let mut mapping = choice.for_file(source);
        if let Ok(mapping) = &mut mapping {
            delivery.apply(mapping)?;
        }
        files.push((source.name.clone(), mapping));
    }
    let (mut batch, mut outputs) = delivery.prepare_batch(files, &choice.read(&sources))?;
    let bar = delivery.progress_bar(&sources);
    while let Some(mut job) = batch.next_job()? {
        let (own, mut has_written) = (&mut sources[batch.current()..=batch.current()], true);
        let write = |stream, bytes: &[u8]| outputs.write(stream, bytes).inspect_err(|_| has_written = false);
        let result = match choice.args.readers.pump(&mut job, own, &bar, write) {
            Ok(()) => Ok(()),
            // A full disk is no fault of one file's.
            Err(Halt::Failed(failure)) if has_written => Err(failure),
            Err(halt) => return Err(halt),
        };
        own[0].close();
        batch.end_job(job, result).for_each(|number| outputs.discard(Stream::File(number)));
    }
    let mut bytes = Vec::new();
    while let Some(stream) = batch.take_rest(&mut bytes)? {
        outputs.write(stream, &bytes)?;
    }
    drop(bar);
    outputs.commit()?;
    report::outcomes(batch.outcomes(), &batch.summary())
}
