//! `fanfold pipe`: one job that writes to a program, and another that reads its answer.

use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fanfold_engine::{Job, Options, Stream, Table, step_shapes, table_shape};
use fanfold_mapping::{Draft, Format, Mapping, Output, draft_layout, find_name, suggestion};
use fanfold_protocol::{Diagnostic, DiagnosticKind, Summary, TableShape};
use indicatif::ProgressBar;

use crate::delivery::Delivery;
use crate::outputs::Outputs;
use crate::pumping::pump;
use crate::report::{Halt, host_error, say};
use crate::scratch::{Memory, temporary_error};
use crate::sources::{self, Source};

/// Send rows to a program as fixed width, and convert what it answers
///
/// The program is started without a shell. It gets the mapping's output fields, or those named with
/// --fields, or else each record as it was read. The other options are for what comes back.
#[derive(clap::Args)]
pub struct Args {
    /// Files or patterns, read as one in order [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The mapping or layout that reads the files, and whose output says what is sent
    #[arg(short, long)]
    mapping: PathBuf,
    /// The columns to send, side by side, each as it was read
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    fields: Vec<String>,
    /// The mapping that reads the answer; with no records, it has those sent [default: the layout that was sent]
    #[arg(long, value_name = "MAPPING")]
    receive: Option<PathBuf>,
    #[command(flatten)]
    delivery: Delivery,
    /// The program and its arguments
    #[arg(last = true, required = true, value_name = "PROGRAM", num_args = 1.., value_hint = clap::ValueHint::CommandWithArguments)]
    program: Vec<OsString>,
}

/// What the sending thread has done.
struct Sent {
    summary: Summary,
    is_whole: bool,
    rejects: File,
}

/// The running program. Either side ends it on failure, so that it never acts on a part as if it were the whole.
#[derive(Clone)]
struct Program(Arc<Mutex<Child>>);

impl Program {
    fn child(&self) -> MutexGuard<'_, Child> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn end(&self) {
        // It may have ended already.
        let _ = self.child().kill();
    }
}

pub fn run(args: &Args) -> Result<(), Halt> {
    let mut sources = sources::named(&args.files)?;
    let (sending, receiving) = mappings(args, &mut sources)?;
    let options = Options { audit: false, destination: Default::default(), ..args.delivery.options()? };
    // Nothing is started for a mapping that cannot run.
    Job::new(&sending, sources::names(&sources), options.clone(), Memory::default().scratch())?;
    let name = args.program[0].to_string_lossy();
    let answer = format!("the output of {name}");
    let read: Vec<_> =
        sources::paths(&sources).chain([args.mapping.as_path()]).chain(args.receive.as_deref()).collect();
    let (mut job, mut outputs) = args.delivery.prepare(receiving, vec![answer.clone()], Default::default(), &read)?;

    let started =
        Command::new(&args.program[0]).args(&args.program[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = started.map_err(|error| host_error(format_args!("start {name}"), error))?;
    let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are pipes");
    let (program, bar) = (Program(Arc::new(Mutex::new(child))), args.delivery.progress_bar(&sources));
    let sender = std::thread::spawn({
        let program = program.clone();
        move || {
            let mut stdin = stdin;
            send(&sending, sources, options, &mut stdin, &bar).inspect_err(|_| program.end())
        }
    });

    let mut answers = [Source::stream(answer, stdout)];
    let received = pump(&mut job, &mut answers, &ProgressBar::hidden(), |stream, bytes| outputs.write(stream, bytes));
    let has_answered = answers[0].has_ended;
    if !has_answered {
        program.end();
    }
    let received = match received {
        Err(halt) if !has_answered => return Err(halt),
        other => other,
    };
    // An answer that breaks off is the effect. Its cause, on either side, is what to report.
    let sent = sender.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
    let status = program.child().wait().map_err(|error| host_error(format_args!("wait for {name}"), error))?;
    if has_answered && !status.success() {
        return Err(Diagnostic::new(
            DiagnosticKind::Data,
            format!("{name} failed ({status}). What it wrote to standard error is above."),
        )
        .into());
    }
    received?;
    add_rejects(sent.rejects, &mut outputs)?;
    outputs.commit()?;
    say(format_args!("sent: {}{}", sent.summary, if sent.is_whole { "" } else { "; the program took no more" }));
    say(format_args!("received: {}", job.summary()));
    Ok(())
}

/// The mapping that sends, and the one that receives.
fn mappings(args: &Args, sources: &mut [Source]) -> Result<(Mapping, Mapping), Diagnostic> {
    let mut sending = crate::mappings::for_sources(Some(&args.mapping), sources, &Default::default())?;
    sending.output.set_format(Format::Fixed);
    sending.output.per_file = false;
    if !sending.joins().is_empty() {
        return Err(Diagnostic::mapping(
            "pipe reads one input, so its mapping cannot join. Convert first, and pipe the result.",
        ));
    }
    let table = match sending.only_table() {
        Some(name) => table_shape(&Table::flat(&sending, sending.lineage(name)[0])?, &sending),
        _ if args.fields.is_empty() => TableShape { name: String::new(), columns: Vec::new() },
        _ => return Err(Diagnostic::mapping("--fields are of one table. Choose it with output.table in the mapping.")),
    };
    if !args.fields.is_empty() {
        let drafts = args.fields.iter().map(|name| draft(name, &table, &sending)).collect::<Result<Vec<_>, _>>()?;
        (sending.output.fields, sending.output.record_length) = (draft_layout(&drafts, false), None);
    }
    let after_steps = step_shapes(&sending)
        .into_iter()
        .find(|shapes| Some(&*shapes.table) == sending.only_table())
        .and_then(|mut shapes| shapes.columns.pop());
    let types = after_steps
        .as_ref()
        .map_or_else(|| table.types(), |columns| columns.iter().map(|(name, of)| (name.as_str(), *of)).collect());
    let sent = Mapping { output: Output::default(), ..sending.output_as_mapping(&types) };
    let own = args.receive.as_deref().map(|path| crate::mappings::read(path, None, None)).transpose()?;
    let receiving = match own {
        Some(own) if own.records.is_empty() => Mapping { records: sent.records, ..own },
        own => own.unwrap_or(sent),
    };
    Ok((sending, receiving))
}

fn draft<'a>(name: &str, table: &'a TableShape, mapping: &'a Mapping) -> Result<Draft<'a>, Diagnostic> {
    let names = || table.columns.iter().map(|column| column.name.as_str());
    let missing = || {
        Diagnostic::mapping(format!(
            "--fields: there is no column \"{name}\"; {}",
            suggestion(name, &names().collect::<Vec<_>>())
        ))
    };
    let column = &table.columns[find_name(name, names()).ok_or_else(missing)?];
    let unmeasured =
        || Diagnostic::mapping(format!("--fields: \"{name}\" has no length. Give the mapping output.fields instead."));
    Ok((&column.name, column.source(mapping).filter(|field| field.length().is_some()).ok_or_else(unmeasured)?, 0))
}

fn send(
    mapping: &Mapping,
    mut sources: Vec<Source>,
    options: Options,
    stdin: &mut ChildStdin,
    bar: &ProgressBar,
) -> Result<Sent, Diagnostic> {
    let mut job = Job::new(mapping, sources::names(&sources), options, Memory::default().scratch())?;
    let mut rejects = tempfile::tempfile().map_err(temporary_error)?;
    let outcome = pump(&mut job, &mut sources, bar, |stream, bytes| match stream {
        Stream::Rejects => Ok(rejects.write_all(bytes).map_err(temporary_error)?),
        _ => stdin.write_all(bytes).map_err(|error| Halt::writing("to the program", &error)),
    });
    match outcome {
        Err(Halt::Failed(error)) => Err(error),
        other => Ok(Sent { summary: job.summary(), is_whole: other.is_ok(), rejects }),
    }
}

/// Lists the rejects of the sending after those of the answer, under one header.
fn add_rejects(mut list: File, outputs: &mut Outputs) -> Result<(), Halt> {
    list.rewind().map_err(temporary_error)?;
    for row in BufReader::new(list).split(b'\n').skip(1) {
        outputs.write(Stream::Rejects, &[&row.map_err(temporary_error)?, b"\n".as_slice()].concat())?;
    }
    Ok(())
}
