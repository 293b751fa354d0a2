use std::path::{Path, PathBuf};

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fanfold_engine::{Destination, Job, Options, Scratch, Step, Stream};
use fanfold_mapping::{Format, Formulas, Mapping, Unmapped};
use fanfold_protocol::{Error, ErrorKind};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::outputs::{Output, TemporaryFile, check_distinct};
use crate::sources::{self, Source};
use crate::{Halt, host_error, say};

/// Convert files to a table
#[derive(clap::Args)]
pub struct Args {
    /// Files or patterns, read as one in order; each may be gzipped [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The mapping [default: a guess from the first file]
    #[arg(short, long)]
    mapping: Option<PathBuf>,
    /// A file, or a folder to take a file for each table [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The output's format [default: the mapping's, or else by OUT's extension, or else csv]
    #[arg(long, value_name = "FORMAT", value_parser = format_parser())]
    to: Option<Format>,
    /// The one table to write, flat, with its ancestors' fields
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
    /// Whether the first reject fails the job [default: fail, or continue with --rejects]
    #[arg(long, value_name = "WHAT")]
    on_reject: Option<OnReject>,
    /// List rejected lines in this CSV file, and go on
    #[arg(long, value_name = "FILE")]
    rejects: Option<PathBuf>,
    /// Whether text that a spreadsheet would run gets a leading ' [default: escape]
    #[arg(long, value_name = "WHAT")]
    formulas: Option<FormulaChoice>,
    /// Write evidence for an audit to this JSON file: digests, the mapping, counts and every total
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Whether text outside every field rejects its line [default: as the mapping says]
    #[arg(long, value_name = "WHAT")]
    unmapped: Option<UnmappedChoice>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum OnReject {
    Fail,
    Continue,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum FormulaChoice {
    Escape,
    Keep,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum UnmappedChoice {
    Reject,
    Ignore,
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.map(Format::name))
        .map(|name| Format::ALL.into_iter().find(|format| format.name() == name).unwrap_or_default())
}

pub fn run(args: &Args) -> Result<(), Halt> {
    if args.rejects.is_some() && args.on_reject == Some(OnReject::Fail) {
        return Err(Error::mapping("--rejects lets the job go on, so it cannot go with --on-reject fail").into());
    }
    let mut sources = sources::named(&args.files)?;
    let out = args.output.as_deref().filter(|path| *path != Path::new("-"));
    let folder = out.filter(|path| path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator));
    let mut mapping = super::mapping_for(args.mapping.as_deref(), &mut sources[0])?;
    if args.mapping.is_none() {
        check_headings(&mapping, &sources[1..])?;
    }
    apply_flags(args, out.filter(|_| folder.is_none()), &mut mapping)?;

    let options = Options {
        destination: if folder.is_some() { Destination::Folder } else { Destination::File },
        keep_going: args.rejects.is_some() || args.on_reject == Some(OnReject::Continue),
        list_rejects: args.rejects.is_some(),
        audit: args.summary.is_some(),
    };
    let names = sources.iter().map(|source| source.name.clone()).collect();
    let mut job = Job::new(&mapping, names, options, Scratch::new(Some(Box::new(TemporaryFile::default()))))?;

    let paths: Vec<PathBuf> = match folder {
        Some(folder) => {
            std::fs::create_dir_all(folder)
                .map_err(|error| host_error(format_args!("make the folder {}", folder.display()), error))?;
            job.file_names().iter().map(|name| folder.join(name)).collect()
        }
        None => out.iter().map(PathBuf::from).collect(),
    };
    let tables = paths.iter().enumerate().map(|(number, path)| (Stream::File(number), Some(path)));
    let named =
        [(Stream::Rejects, args.rejects.as_ref()), (Stream::Audit, args.summary.as_ref())].into_iter().chain(tables);
    let named: Vec<(Stream, &Path)> = named.filter_map(|(stream, path)| Some((stream, path?.as_path()))).collect();
    let inputs: Vec<&Path> = sources
        .iter()
        .map(|source| source.path.as_deref().unwrap_or(Path::new("/dev/stdin")))
        .chain(args.mapping.as_deref())
        .collect();
    check_distinct(&named.iter().map(|(_, path)| *path).collect::<Vec<_>>(), &inputs)?;
    let mut outputs = named
        .into_iter()
        .map(|(stream, path)| Ok((stream, Output::create(path)?)))
        .collect::<Result<Vec<_>, Error>>()?;
    if out.is_none() {
        outputs.push((Stream::File(0), Output::Standard));
    }

    pump(&mut job, &mut sources, &mut outputs)?;
    // The tables come last: none may appear without the list of what it lacks.
    outputs.into_iter().try_for_each(|(_, output)| output.commit())?;
    say(job.summary());
    Ok(())
}

/// A heading that was guessed in the first file would take a row from a later one that has none.
fn check_headings(mapping: &Mapping, later: &[Source]) -> Result<(), Error> {
    let set_aside = mapping.input.lines_set_aside();
    for path in
        later.iter().filter(|source| set_aside > 0 && source.size > Some(0)).filter_map(|source| source.path.as_deref())
    {
        let mut source = Source::file(path)?;
        if fanfold_engine::would_lose_rows(mapping, &source.sample()?) {
            let message = "it lacks the heading that the first file has, so a row would be lost. Convert it by itself, or give a mapping with -m.";
            return Err(Error::new(ErrorKind::Data, message).in_file(&source.name));
        }
    }
    Ok(())
}

fn apply_flags(args: &Args, out: Option<&Path>, mapping: &mut Mapping) -> Result<(), Error> {
    let extension = out.and_then(Path::extension).map(|extension| extension.to_string_lossy().to_lowercase());
    let by_extension = match extension.as_deref().filter(|_| args.to.is_none() && mapping.output.format == Format::Csv)
    {
        Some(other @ ("xlsx" | "xls" | "parquet" | "xml" | "gz" | "zip")) => {
            return Err(Error::mapping(format!(
                "Fanfold does not write .{other} files. Choose another name, or say with --to what the file is to hold."
            )));
        }
        Some(extension) => Format::ALL.into_iter().find(|format| format.name() == extension),
        None => None,
    };
    let output = &mut mapping.output;
    if let Some(format) = args.to.or(by_extension).filter(|format| *format != output.format) {
        (output.format, output.delimiter) = (format, None);
    }
    output.table = args.table.clone().or(output.table.take());
    if let Some(choice) = args.formulas {
        output.formulas = if choice == FormulaChoice::Keep { Formulas::Keep } else { Formulas::Escape };
    }
    if let Some(choice) = args.unmapped {
        mapping.edit_records(|record| {
            record.unmapped = if choice == UnmappedChoice::Ignore { Unmapped::Ignore } else { Unmapped::Reject }
        });
    }
    Ok(())
}

fn pump(job: &mut Job, sources: &mut [Source], outputs: &mut [(Stream, Output)]) -> Result<(), Halt> {
    let rows_on_screen = outputs.iter().any(|(_, output)| matches!(output, Output::Standard))
        && std::io::IsTerminal::is_terminal(&std::io::stdout());
    let bar = if rows_on_screen {
        ProgressBar::hidden()
    } else {
        progress_bar(sources.iter().map(|source| source.size).sum())
    };
    let mut buffer = vec![0; 128 << 10];
    loop {
        match job.step()? {
            Step::Need { source, .. } => match sources[source].read(&mut buffer)? {
                [] => job.end_source(),
                bytes => {
                    job.feed(bytes);
                    bar.inc(bytes.len() as u64);
                }
            },
            Step::Output(stream) => outputs
                .iter_mut()
                .filter(|(other, _)| *other == stream)
                .try_for_each(|(_, output)| output.write(job.output()))?,
            Step::Progress => {}
            Step::Done => return Ok(()),
        }
    }
}

/// It is drawn only where standard error is a terminal.
fn progress_bar(total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{wide_bar} {decimal_bytes} of {decimal_total_bytes}, {eta} left"),
        None => (ProgressBar::no_length(), "{spinner} {decimal_bytes} read"),
    };
    bar.with_style(ProgressStyle::with_template(template).expect("the template is fixed"))
        .with_finish(ProgressFinish::AndClear)
}
