//! `fanfold run`: the files of a DTL task, and a job for each of its targets.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{IsTerminal, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use fanfold_dtl::{Framing, FramingCheck, OlderFile, Plan, RIGHT_SIDE, Surroundings, Target, limits};
use fanfold_engine::{Job, Options, Step, Stream};
use fanfold_protocol::{Code, Diagnostic, DiagnosticKind, Summary, plural};

use crate::outputs::{Outputs, STANDARD_OUTPUT, check_distinct, name_of, print};
use crate::pumping::BUFFER_BYTES;
use crate::report::{Halt, host_error, say};
use crate::scratch::{Memory, temporary_error};
use crate::sources::{self, Source, Stamp, check_unchanged, stamp};

const STANDARD: &str = "-";

/// Run a task in the Connect ETL task language (DTL)
#[derive(clap::Args)]
pub struct Args {
    /// The task, from /DTL to /END
    #[arg(value_name = "TASK.dtl")]
    task: PathBuf,
    /// Print the mapping that each target translates to, and run nothing
    #[arg(long)]
    print: bool,
    #[command(flatten)]
    memory: Memory,
}

/// One file that the task reads.
struct Input {
    source: Source,
    framing: Framing,
    is_right_side: bool,
    /// What a pipe held, where several targets must read it.
    copy: Option<File>,
}

pub fn run(args: &Args) -> Result<(), Halt> {
    let name = sources::name_of(&args.task);
    let at_line = |line: u64, error: Diagnostic| error.in_file(&name).on_line(line);
    let variable = |name: &str| std::env::var(name).ok();
    let beside_task = |path: &str| Some(args.task.with_file_name(path)).filter(|_| !Path::new(path).exists());
    let dictionary = |path: &str| read_task(&beside_task(path).filter(|path| path.exists()).unwrap_or(path.into()));
    let surroundings = Surroundings { variable: &variable, dictionary: &dictionary };
    let plan = fanfold_dtl::translate(&read_task(&args.task)?, surroundings).map_err(|error| error.in_file(&name))?;
    plan.notes.iter().for_each(|note| say(format_args!("note: {name}, {note}")));
    if args.print {
        return plan.targets.iter().try_for_each(|target| print(target.mapping.to_json().as_bytes()));
    }

    let mut inputs = Vec::new();
    for source in &plan.sources {
        add_inputs(source, &mut inputs).map_err(|error| at_line(source.line, error))?;
    }
    let mut jobs = Vec::new();
    for (number, target) in plan.targets.iter().enumerate() {
        let checked = check_target(&plan.targets[..=number], &inputs, &args.task);
        jobs.push(
            checked.and_then(|()| job(target, &inputs, args.memory)).map_err(|error| at_line(target.line, error))?,
        );
    }
    write_targets(&plan, jobs, &mut inputs)
}

fn read_task(path: &Path) -> Result<String, Diagnostic> {
    let bytes = sources::read_limited(path, limits::TASK_BYTES)
        .map_err(|error| host_error(format_args!("read the task {}", path.display()), error))?;
    sources::check_not_unmarked_utf16(&bytes).map_err(|error| error.in_file(&sources::name_of(path)))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn add_inputs(described: &fanfold_dtl::Source, inputs: &mut Vec<Input>) -> Result<(), Diagnostic> {
    let path = PathBuf::from(&described.path);
    let found = match described.path.as_str() {
        STANDARD if inputs.iter().any(|input| input.source.path.is_none()) => {
            return Err(Diagnostic::mapping("standard input can be read only once. Name a file."));
        }
        STANDARD if std::io::stdin().is_terminal() => {
            return Err(Diagnostic::mapping(
                "the task reads standard input. Pipe a file in, or name one with /INFILE.",
            ));
        }
        text if described.is_pattern || text == STANDARD => sources::named(&[path])?,
        text if text.contains(['*', '?']) && !path.exists() => {
            return Err(Diagnostic::mapping(format!(
                "there is no file {text}. If that is a pattern, add EXPANDWILDCARDS."
            )));
        }
        _ => vec![Source::file(&path)?],
    };
    let fanfold_dtl::Source { framing, is_right_side, .. } = *described;
    inputs.extend(found.into_iter().map(|source| Input { source, framing, is_right_side, copy: None }));
    Ok(())
}

fn path_of(target: &Target) -> &Path {
    Path::new(if target.path == STANDARD { STANDARD_OUTPUT } else { &target.path })
}

/// The size of the ordinary file that has the target's name already.
fn older_size(target: &Target) -> Option<u64> {
    let path = Some(path_of(target)).filter(|path| *path != Path::new(STANDARD_OUTPUT))?;
    path.metadata().ok().filter(|older| older.is_file()).map(|older| older.len())
}

fn size_to_keep(target: &Target) -> u64 {
    older_size(target).filter(|_| target.older_file == OlderFile::Append).unwrap_or(0)
}

/// Checks the last of `targets`, against those before it too.
fn check_target(targets: &[Target], inputs: &[Input], task: &Path) -> Result<(), Diagnostic> {
    let written = targets.iter().map(path_of);
    let read = inputs.iter().flat_map(|input| sources::paths(std::slice::from_ref(&input.source)));
    check_distinct(written, read.chain([task]))?;
    let target @ Target { path, .. } = &targets[targets.len() - 1];
    match (older_size(target), target.older_file) {
        (Some(_), OlderFile::Refuse) => {
            Err(Diagnostic::mapping(format!("{path} exists already. Add OVERWRITE or APPEND.")))
        }
        (Some(size), OlderFile::Append) => {
            let tail = tail_of(path, size).map_err(|error| host_error(format_args!("read {path}"), error))?;
            let message = format!(
                "{path} does not end with a whole record of the target's type, so APPEND would run two together. Mend its end, or the type."
            );
            if target.framing.ends_whole(size, &tail) {
                Ok(())
            } else {
                Err(Diagnostic::new(DiagnosticKind::Data, message))
            }
        }
        _ => Ok(()),
    }
}

fn tail_of(path: &str, size: u64) -> std::io::Result<Vec<u8>> {
    let (mut file, mut tail) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(size.saturating_sub(Framing::TAIL)))?;
    file.read_to_end(&mut tail).map(|_| tail)
}

fn job(target: &Target, inputs: &[Input], memory: Memory) -> Result<Job, Diagnostic> {
    let mut mapping = target.mapping.clone();
    // A line of names in the middle of a file would be read as a record.
    if size_to_keep(target) > 0 {
        mapping.output.header = Some(false);
    }
    let right: Vec<usize> = (0..inputs.len()).filter(|&place| inputs[place].is_right_side).collect();
    let sources = BTreeMap::from_iter((!right.is_empty()).then(|| (RIGHT_SIDE.into(), right)));
    let names = inputs.iter().map(|input| input.source.name.clone()).collect();
    Job::new(&mapping, names, Options { sources, ..Options::default() }, memory.scratch())
}

/// No file takes its name until all are whole, so one that is appended to is copied first.
fn write_targets(plan: &Plan, jobs: Vec<Job>, inputs: &mut [Input]) -> Result<(), Halt> {
    let numbered = || plan.targets.iter().enumerate().map(|(number, target)| (Stream::File(number), target));
    let files: Vec<_> = numbered().map(|(stream, target)| (stream, path_of(target))).collect();
    let found: Vec<Stamp> = files.iter().map(|(_, path)| stamp(path)).collect();
    let (mut outputs, mut accounts) = (Outputs::create(&files, None)?, Vec::new());
    let has_several = plan.targets.len() > 1;
    for input in inputs.iter_mut().filter(|input| has_several && input.source.size.is_none()) {
        input.keep_copy()?;
    }
    for ((stream, target), mut job) in numbered().zip(jobs) {
        let mut write = |bytes: &[u8]| outputs.write(stream, bytes);
        if size_to_keep(target) > 0 {
            copy(&mut Source::file(Path::new(&target.path))?, &mut write)?;
        }
        let result = pump_checked(&mut job, inputs, write);
        inputs.iter().try_for_each(|input| check_unchanged(std::slice::from_ref(&input.source)))?;
        result?;
        accounts.push(format!("{}: {}", name_of(path_of(target)), account(job.summary())));
        if has_several {
            inputs.iter_mut().try_for_each(Input::rewind)?;
        }
    }
    let _locks = lock_folders(&files);
    let is_raced = |(target, found): &(&Target, Stamp)| {
        target.older_file != OlderFile::Overwrite && target.path != STANDARD && stamp(path_of(target)) != *found
    };
    if let Some((target, _)) = plan.targets.iter().zip(found).find(is_raced) {
        let message = "another program wrote to this file meanwhile, so nothing was written. Run the task again.";
        return Err(Diagnostic::new(DiagnosticKind::Data, message)
            .with_code(Code::Changed)
            .in_file(&target.path)
            .into());
    }
    outputs.commit()?;
    accounts.into_iter().for_each(say);
    Ok(())
}

/// Locks the files' folders where the system allows it, so that no other task comes between a check and a new name.
fn lock_folders(files: &[(Stream, &Path)]) -> Vec<File> {
    let folder = |path: &Path| std::path::absolute(path).ok()?.parent()?.canonicalize().ok();
    let folders: BTreeSet<PathBuf> = files.iter().filter_map(|(_, path)| folder(path)).collect();
    folders.iter().filter_map(|folder| File::open(folder).ok()).filter(|folder| folder.lock().is_ok()).collect()
}

impl Input {
    fn keep_copy(&mut self) -> Result<(), Halt> {
        let mut file = tempfile::tempfile().map_err(temporary_error)?;
        copy(&mut self.source, |bytes| Ok(file.write_all(bytes).map_err(temporary_error)?))?;
        self.copy = Some(file);
        Ok(self.rewind()?)
    }

    fn rewind(&mut self) -> Result<(), Diagnostic> {
        if let Some(copy) = &mut self.copy {
            let again = copy.rewind().and_then(|()| copy.try_clone());
            self.source = Source::stream(self.source.name.clone(), again.map_err(temporary_error)?);
        } else if self.source.can_start_again() {
            self.source = self.source.afresh();
        }
        Ok(())
    }
}

fn copy(source: &mut Source, mut write: impl FnMut(&[u8]) -> Result<(), Halt>) -> Result<(), Halt> {
    let mut buffer = vec![0; BUFFER_BYTES];
    while !source.has_ended {
        write(source.read(&mut buffer)?)?;
    }
    Ok(())
}

/// Runs a job to its end. It sees no byte that has not passed its source's framing.
fn pump_checked(
    job: &mut Job,
    inputs: &mut [Input],
    mut write: impl FnMut(&[u8]) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let mut checks: Vec<FramingCheck> = inputs.iter().map(|input| FramingCheck::new(input.framing)).collect();
    let mut buffer = vec![0; BUFFER_BYTES];
    loop {
        match job.step().map_err(fanfold_dtl::in_task_terms)? {
            Step::Need { source: place, .. } => {
                let (source, check) = (&mut inputs[place].source, &mut checks[place]);
                let verdict = match source.read(&mut buffer)? {
                    [] => check.finish().map(|()| job.end_source()),
                    bytes => check.feed(bytes).map(|()| job.feed(bytes)),
                };
                verdict.map_err(|error| error.in_file(&source.name))?;
            }
            Step::Output(_) => write(job.output())?,
            Step::Progress => {}
            Step::Done => return Ok(()),
        }
    }
}

/// Less the steps that only the translation needs.
fn account(mut summary: Summary) -> String {
    let written = plural(summary.steps.last().map_or(0, |last| last.rows), "record");
    for steps in summary.sources.iter_mut().map(|side| &mut side.summary.steps).chain([&mut summary.steps]) {
        steps.retain(|count| !matches!(count.step.as_str(), "compute" | "carry" | "select"));
    }
    format!("{written} written; {summary}")
}
