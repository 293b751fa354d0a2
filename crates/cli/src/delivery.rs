//! What becomes of a job's rows: the options that say so, and the job and the outputs that they make.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use clap::builder::PossibleValuesParser;
use fanfold_engine::{Destination, FileBatch, Job, Options, Stream};
use fanfold_mapping::{Format, Formulas, Mapping};
use fanfold_protocol::Diagnostic;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::outputs::{NewFolder, Outputs, STANDARD_OUTPUT, check_distinct};
use crate::scratch::Memory;
use crate::sources::{Source, is_standard};

const FOR_EXCEL: &str = "excel-csv";

#[derive(clap::Args)]
pub struct Delivery {
    /// A file, or a folder to take a file for each table [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The output's format [default: the mapping's, or else by OUT's extension, or else csv]
    #[arg(long, value_name = "FORMAT", value_parser = PossibleValuesParser::new(Format::ALL.map(Format::name).into_iter().chain([FOR_EXCEL])))]
    to: Option<String>,
    /// The one table to write, flat, with its ancestors' fields
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
    /// Write fixed width, as this mapping or layout reads it
    #[arg(long, value_name = "MAPPING", conflicts_with = "to")]
    layout: Option<PathBuf>,
    /// The encoding of CSV, TSV, fixed width or text [default: the mapping's, or else utf-8]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
    /// What separates CSV's values [default: ,]
    #[arg(long, value_name = "CHAR")]
    delimiter: Option<char>,
    /// What marks decimals in CSV and TSV [default: .]
    #[arg(long, value_name = "CHAR")]
    decimal_mark: Option<char>,
    /// Whether text that a spreadsheet would run gets a leading ' [default: escape]
    #[arg(long, value_name = "WHAT")]
    formulas: Option<FormulaChoice>,
    /// Whether the first reject fails the job [default: fail, or continue with --rejects]
    #[arg(long, value_name = "WHAT")]
    on_reject: Option<OnReject>,
    /// List rejected lines in this CSV file, and go on
    #[arg(long, value_name = "FILE")]
    rejects: Option<PathBuf>,
    /// List the lines that the mapping leaves out in this CSV file
    #[arg(long, value_name = "FILE")]
    left_out: Option<PathBuf>,
    /// Write evidence for an audit to this JSON file: digests, the mapping, counts and every total
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    #[command(flatten)]
    memory: Memory,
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

impl Delivery {
    fn out(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !is_standard(path))
    }

    /// Whether a job that fails has given nobody any rows.
    pub fn can_start_again(&self) -> bool {
        self.out().is_some_and(|path| path.metadata().map_or(true, |found| found.is_file() || found.is_dir()))
    }

    pub fn folder(&self) -> Option<&Path> {
        self.out().filter(|path| path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator))
    }

    pub fn options(&self) -> Result<Options, Diagnostic> {
        if self.rejects.is_some() && self.on_reject == Some(OnReject::Fail) {
            return Err(Diagnostic::mapping("--rejects lets the job go on, so it cannot go with --on-reject fail"));
        }
        Ok(Options {
            destination: if self.folder().is_some() { Destination::Folder } else { Destination::File },
            keep_going: self.rejects.is_some() || self.on_reject == Some(OnReject::Continue),
            list_rejects: self.rejects.is_some(),
            list_left_out: self.left_out.is_some(),
            audit: self.summary.is_some(),
            ..Options::default()
        })
    }

    fn format_by_extension(&self) -> Result<Option<Format>, Diagnostic> {
        let extension = self.out().filter(|_| self.folder().is_none()).and_then(Path::extension);
        match extension.map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some(other @ ("xls" | "gz" | "zip")) => Err(Diagnostic::mapping(format!(
                "Fanfold does not write .{other} files. Choose another name, or say with --to what the file is to hold."
            ))),
            extension => Ok(Format::ALL.into_iter().find(|format| Some(format.name()) == extension)),
        }
    }

    pub fn apply(&self, mapping: &mut Mapping) -> Result<(), Diagnostic> {
        if let Some(path) = &self.layout {
            mapping
                .write_as(&crate::mappings::read(path, None, None)?)
                .map_err(|error| error.in_file(&path.display().to_string()))?;
        }
        let output = &mut mapping.output;
        match self.to.as_deref() {
            Some(FOR_EXCEL) => output.set_for_excel(),
            Some(name) => {
                output.set_format(Format::ALL.into_iter().find(|format| format.name() == name).unwrap_or_default())
            }
            None => match (self.format_by_extension(), output.format) {
                (found, Format::Csv) => output.set_format(found?.unwrap_or_default()),
                // No program would open such a file.
                (Ok(Some(found)), own)
                    if found != own && (found.is_container() || own.is_container()) && self.layout.is_none() =>
                {
                    output.set_format(found)
                }
                _ => {}
            },
        }
        let flags = [
            ("--encoding", self.encoding.is_some() && !output.format.is_plain_text()),
            ("--delimiter", self.delimiter.is_some() && !output.format.is_delimited()),
            ("--decimal-mark", self.decimal_mark.is_some() && !output.format.is_delimited()),
        ];
        if let Some((flag, _)) = flags.into_iter().find(|(_, is_idle)| *is_idle) {
            return Err(Diagnostic::mapping(format!("{flag} does not apply to the format {}", output.format.name())));
        }
        output.table = self.table.clone().or(output.table.take());
        output.encoding = self.encoding.clone().or(output.encoding.take());
        output.delimiter = self.delimiter.or(output.delimiter);
        output.decimal_mark = self.decimal_mark.or(output.decimal_mark);
        if let Some(choice) = self.formulas {
            output.formulas = if choice == FormulaChoice::Keep { Formulas::Keep } else { Formulas::Escape };
        }
        Ok(())
    }

    /// The job for these sources, and the files that it will write. None of them may be one that is `read`.
    pub fn prepare(
        &self,
        mut mapping: Mapping,
        names: Vec<String>,
        sources: BTreeMap<String, Vec<usize>>,
        read: &[&Path],
    ) -> Result<(Job, Outputs), Diagnostic> {
        self.apply(&mut mapping)?;
        let job = Job::new(&mapping, names, Options { sources, ..self.options()? }, self.memory.scratch())?;
        if self.out().is_none() && mapping.output.format.is_container() && is_on_screen() {
            let format = mapping.output.format.name();
            return Err(Diagnostic::mapping(format!("{format} is no text for a terminal. Name a file with -o.")));
        }
        self.outputs(&job.file_names(), read).map(|outputs| (job, outputs))
    }

    /// As [`prepare`](Self::prepare), for each file with its mapping, to which the options have been applied.
    pub fn prepare_batch(
        &self,
        files: Vec<(String, Result<Mapping, Diagnostic>)>,
        read: &[&Path],
    ) -> Result<(FileBatch, Outputs), Diagnostic> {
        let batch = FileBatch::new(files, self.options()?, self.memory.scratch())?;
        self.outputs(&batch.file_names(), read).map(|outputs| (batch, outputs))
    }

    fn outputs(&self, names: &[String], read: &[&Path]) -> Result<Outputs, Diagnostic> {
        let paths: Vec<PathBuf> = match self.folder() {
            Some(folder) => names.iter().map(|name| folder.join(name)).collect(),
            None => vec![self.out().unwrap_or(Path::new(STANDARD_OUTPUT)).into()],
        };
        let folder = self.folder().map(NewFolder::make).transpose()?;
        // The tables come last: none may appear without the list of what it lacks.
        let tables = paths.iter().enumerate().map(|(number, path)| (Stream::File(number), Some(path)));
        let named = [
            (Stream::Rejects, self.rejects.as_ref()),
            (Stream::LeftOut, self.left_out.as_ref()),
            (Stream::Audit, self.summary.as_ref()),
        ]
        .into_iter()
        .chain(tables);
        let named: Vec<(Stream, &Path)> = named.filter_map(|(stream, path)| Some((stream, path?.as_path()))).collect();
        check_distinct(named.iter().map(|(_, path)| *path), read.iter().copied().chain(self.layout.as_deref()))?;
        Outputs::create(&named, folder)
    }

    /// It is drawn only where standard error is a terminal, and the rows are not.
    pub fn progress_bar(&self, sources: &[Source]) -> ProgressBar {
        let (bar, template) = match sources.iter().map(|source| source.size).sum() {
            _ if self.out().is_none() && is_on_screen() => return ProgressBar::hidden(),
            Some(total) => (ProgressBar::new(total), "{wide_bar} {decimal_bytes} of {decimal_total_bytes}{msg}"),
            None => (ProgressBar::no_length(), "{spinner} {decimal_bytes} read{msg}"),
        };
        bar.with_style(ProgressStyle::with_template(template).expect("the template is fixed"))
            .with_finish(ProgressFinish::AndClear)
    }
}

fn is_on_screen() -> bool {
    std::io::IsTerminal::is_terminal(&std::io::stdout())
}
