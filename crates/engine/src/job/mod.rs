//! One conversion: unpacking, then the reader, any steps, and the writers.
//!
//! A step does the first of these that has work: hand over output, finish a closing file, advance the steps, read. So
//! nothing more is read while output waits, and memory stays bounded. The right side of each join is read before the
//! main input.
//!
//! The result must not show where a chunk or a batch ended. That is easiest to break in the order of rejects, and in
//! which of them fails the job.

mod audit;
mod cover;
mod excerpt;
pub mod file_batch;
mod files;
mod inputs;
mod printed_totals;
pub mod sharing;
mod stepping;
mod tie_out;

use std::sync::Arc;

use fanfold_core::{Batch, Program, RecordReader, Scratch, Yield};
use fanfold_formats::{LeftOutList, RejectList, Spool};
use fanfold_mapping::{Field, Format, Mapping, Output, Record, Unmapped, limits};
use fanfold_protocol::{
    Code, Destination, Diagnostic, Excerpt, Options, Reject, Repair, SourceSummary, Summary, plural,
};
use fanfold_steps::Flow;
use sha2::{Digest, Sha256};

use audit::{Audit, InputEntry};
use cover::CoverBuilder;
use excerpt::ExcerptBuilder;
use files::Files;
use inputs::{Input, OpenFile, check_sources};
use stepping::StepRunner;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stream {
    /// One of [`Job::file_names`].
    File(usize),
    Rejects,
    LeftOut,
    Audit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// [`Job::feed`] it this source's bytes from this offset, or call [`Job::end_source`].
    Need {
        source: usize,
        offset: u64,
    },
    /// Append [`Job::output`] to this stream.
    Output(Stream),
    Progress,
    Done,
}

/// Call [`step`](Self::step) until it is done or fails. After a failure, what was written must be
/// thrown away. Any chunking of the input gives the same bytes and the same error.
pub struct Job {
    mapping: Mapping,
    options: Options,
    names: Vec<String>,
    /// The main input is the last.
    inputs: Vec<Input>,
    current: usize,
    file: Option<OpenFile>,
    bytes_read: u64,
    /// Of all inputs.
    bytes_fed: u64,
    steps: Option<StepRunner>,
    scratch: Scratch,
    files: Files,
    formulas_escaped: u64,
    /// If rejects are listed. With no `RejectList`, they are written as lines of JSON.
    rejects: Option<(Option<RejectList>, Spool)>,
    left_out: Option<LeftOutList>,
    audit: Option<Audit>,
    /// For a workbook.
    cover: Option<CoverBuilder>,
    /// Of the file being read, if the audit or a tie-out needs it.
    digest: Option<Sha256>,
    excerpt: Option<ExcerptBuilder>,
    /// Those of the batch that is passing through the steps, each with whether a excerpt shows it.
    passing_rejects: Vec<(Reject, bool)>,
    /// If other readers read the main input: how far they have come.
    sharing: Option<Sharing>,
    /// Whether it has yet to end the audit summary. A [`FileBatch`](file_batch::FileBatch) does that for its jobs.
    must_end_audit: bool,
    finished: bool,
    output: Vec<u8>,
}

impl Job {
    /// `names` has a name for each source, to show in messages.
    pub fn new(
        mapping: &Mapping,
        names: Vec<String>,
        options: Options,
        mut scratch: Scratch,
    ) -> Result<Self, Diagnostic> {
        mapping.validate()?;
        let audit = options.audit.then(|| Audit::new(mapping));
        let mapping = mapping_to_run(mapping, &options);
        let steps = mapping.has_steps().then(|| StepRunner::new(&mapping, &names, &mut scratch)).transpose()?;
        check_sources(&mapping, names.len(), &options)?;
        let input = |source, mapping, program| Input::new(source, mapping, program, names.len(), &options);
        let mut inputs: Vec<Input> = match &steps {
            Some(steps) => steps
                .pipeline
                .feeds()
                .iter()
                .map(|feed| input(feed.source.as_deref(), &feed.mapping, feed.program.clone()))
                .collect(),
            None => vec![input(None, &mapping, Arc::new(Program::new(&mapping)?))],
        };
        let (written, program) =
            steps.as_ref().map_or((&mapping, &inputs[0].program), |steps| (&steps.result, &steps.program));
        if mapping.output.per_file && names.len() > 1 {
            return Err(Diagnostic::mapping("per_file makes an output for each input.").with_repair(Repair::NameFolder));
        }
        let files = Files::new(written, program, options.destination)?;
        let is_workbook = mapping.output.format == Format::Xlsx && !files.contents().is_empty();
        let cover = is_workbook.then(|| CoverBuilder::new(&mapping, &inputs));
        let mut excerpt = (options.destination == Destination::Excerpt).then(ExcerptBuilder::default);
        if let (Some(excerpt), Some(steps)) = (&mut excerpt, &steps) {
            excerpt.describe(&steps.result);
        }
        let rejects = options.list_rejects.then(|| {
            let mut spool = Spool::default();
            let is_csv = !options.rejects_as_json;
            let list = is_csv.then(|| RejectList::new(mapping.output.formulas, "line", &mut spool.tail));
            (list, spool)
        });
        Ok(Self {
            file: inputs[0].open_next(&names, options.keep_going),
            digest: (options.audit || cover.as_ref().is_some_and(CoverBuilder::has_tie_out)).then(Sha256::new),
            left_out: options.list_left_out.then(|| LeftOutList::new(mapping.output.formulas)),
            current: 0,
            bytes_read: 0,
            bytes_fed: 0,
            formulas_escaped: 0,
            passing_rejects: Vec::new(),
            sharing: None,
            must_end_audit: true,
            finished: false,
            output: Vec::new(),
            mapping,
            options,
            names,
            inputs,
            steps,
            scratch,
            files,
            rejects,
            audit,
            cover,
            excerpt,
        })
    }

    /// What to call each [`Stream::File`].
    pub fn file_names(&self) -> Vec<String> {
        if self.excerpt.is_some() { Vec::new() } else { self.files.names() }
    }

    /// While a format that had to wait for its last row is being written: the share that is done.
    pub fn share_written(&self) -> Option<f64> {
        self.files.share_written
    }

    pub fn summary(&self) -> Summary {
        let of_input = |number: usize| {
            let mut summary = self.inputs[number].account.summary.clone();
            if let Some(steps) = &self.steps {
                steps.pipeline.report(number, &mut summary);
            }
            summary
        };
        let source = |(number, input): (usize, &Input)| {
            Some(SourceSummary { name: input.source.clone()?, summary: of_input(number) })
        };
        let mut summary = of_input(self.inputs.len() - 1);
        summary.sources = self.inputs.iter().enumerate().filter_map(source).collect();
        summary.rows_rejected += self.steps.as_ref().map_or(0, |steps| steps.unfit);
        summary.formulas_escaped += self.formulas_escaped;
        summary.overflow_sheets = self.files.overflow_sheets;
        summary
    }

    /// Those of the first table that the steps give, or else as they are read.
    fn rows(&self) -> u64 {
        self.steps.as_ref().map_or_else(|| self.inputs[0].account.rows(), |steps| steps.pipeline.rows())
    }

    pub fn excerpt(&self) -> Option<Excerpt> {
        self.excerpt.as_ref().map(|excerpt| excerpt.finish(&self.mapping, self.rows()))
    }

    /// The bytes that the last step announced.
    pub fn output(&self) -> &[u8] {
        &self.output
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        let Some(file) = &mut self.file else { return };
        file.offset += bytes.len() as u64;
        self.bytes_fed += bytes.len() as u64;
        if let Some(digest) = &mut self.digest {
            digest.update(bytes);
        }
        if !self.inputs[self.current].account.summary.stopped_early {
            file.unpacker.feed(bytes, |plain| read_text(plain, &mut file.reader, &mut self.cover));
        }
    }

    /// Whether the source that is being fed is a document, so that its readers will be needed when it ends.
    pub fn holds_document(&self) -> bool {
        self.file.as_ref().is_some_and(|file| file.unpacker.holds_document())
    }

    pub fn end_source(&mut self) {
        let Some(file) = &mut self.file else { return };
        file.ended = true;
        file.unpacker.finish();
        if let Some(digest) = &mut self.digest {
            let sha256 = std::mem::take(digest).finalize().iter().map(|byte| format!("{byte:02x}")).collect();
            file.entry = InputEntry { name: self.names[file.number].clone(), bytes: file.offset, sha256 };
            if let Some(audit) = &mut self.audit {
                audit.add_input(file.entry.clone());
            }
        }
    }

    pub fn step(&mut self) -> Result<Step, Diagnostic> {
        if let Some(stream) = self.take_output()? {
            let (Stream::File(_), Some(excerpt)) = (stream, &mut self.excerpt) else { return Ok(Step::Output(stream)) };
            excerpt.add_output(&self.output);
        } else if !self.files.advance(&mut self.scratch)? {
            if self.finished {
                return Ok(self.end_audit());
            }
            self.check_rows()?;
            if !self.advance_steps()? {
                return self.read();
            }
        }
        Ok(Step::Progress)
    }

    /// Added lines, occurrences, splits and joins multiply, so a few bytes could ask for rows without end.
    fn check_rows(&self) -> Result<(), Diagnostic> {
        let read = self.inputs.iter().flat_map(|input| &input.account.summary.kinds).map(|count| count.rows);
        let made = self.steps.iter().map(|steps| steps.pipeline.most_rows());
        let most = limits::FREE_ROWS.saturating_add(self.bytes_fed.saturating_mul(limits::ROWS_PER_BYTE));
        if read.chain(made).all(|rows| rows <= most) {
            return Ok(());
        }
        let message = format!(
            "the mapping makes more than {} of {}. Check its occurs, add_lines, split_rows and joins.",
            plural(most, "row"),
            plural(self.bytes_fed, "byte")
        );
        Err(Diagnostic::mapping(message).with_code(Code::TooManyRows))
    }

    /// Says whether the steps had anything to do.
    fn advance_steps(&mut self) -> Result<bool, Diagnostic> {
        let Some(steps) = &mut self.steps else { return Ok(false) };
        let flow = steps.advance(&mut self.scratch)?;
        let mut rejects = std::mem::take(&mut steps.pipeline.rejects);
        let (is_hungry, is_drained) = (matches!(flow, Flow::Hungry), matches!(flow, Flow::Drained));
        let mut batch = None;
        match flow {
            Flow::Chunk(table, chunk) => {
                let (rows, unfit) = steps.batch_of(table, chunk, &self.names);
                if table == 0
                    && let Some(excerpt) = &mut self.excerpt
                {
                    excerpt.add_rows(&rows);
                }
                rejects.extend(unfit);
                batch = Some(rows);
            }
            Flow::Columns => {
                steps.describe_again(&self.mapping)?;
                self.files.open(&steps.result, &steps.program)?;
                if let Some(excerpt) = &mut self.excerpt {
                    excerpt.describe(&steps.result);
                }
            }
            _ => {}
        }
        self.passing_rejects.extend(rejects.into_iter().map(|reject| (reject, true)));
        // A batch's rejects wait until it has passed, and go in line order, so that where batches end does not show.
        if is_hungry {
            self.passing_rejects.sort_by_key(|(reject, _)| reject.line());
        }
        if is_hungry || is_drained || steps.pipeline.has_all_rows() {
            self.settle_rejects()?;
        }
        let will_fail = !self.options.keep_going && !self.passing_rejects.is_empty();
        if !will_fail && let Some(batch) = &batch {
            self.write(batch)?;
        }
        if is_drained {
            self.end_output()?;
        }
        Ok(!is_hungry)
    }

    fn settle_rejects(&mut self) -> Result<(), Diagnostic> {
        for (reject, is_for_glimpse) in std::mem::take(&mut self.passing_rejects) {
            if !self.options.keep_going {
                return Err(reject.into());
            }
            if let Some(cover) = &mut self.cover {
                cover.add_reject(&reject, &mut self.scratch)?;
            }
            self.list(reject, is_for_glimpse);
        }
        Ok(())
    }

    fn read(&mut self) -> Result<Step, Diagnostic> {
        let Some(file) = &mut self.file else { return self.end_rows().map(|()| Step::Progress) };
        let (input, number) = (&mut self.inputs[self.current], file.number);
        let need = Step::Need { source: number, offset: file.offset };
        if self.sharing.is_some() && input.source.is_none() {
            return Ok(need);
        }
        if input.account.summary.stopped_early {
            // Digests are of whole files.
            if self.digest.is_some() && !file.ended {
                return Ok(need);
            }
            self.close_file();
            return Ok(Step::Progress);
        }
        match file.reader.next(&mut self.scratch)? {
            Yield::NeedBytes => {
                let read = self.bytes_read + file.reader.lines().wanted_offset();
                let is_enough = input.source.is_none() && self.options.read_at_most.is_some_and(|most| read > most);
                if let Some(excerpt) = self.excerpt.as_mut().filter(|_| is_enough) {
                    (excerpt.found.is_partial, self.file) = (true, None);
                    input.unopened.clear();
                    return Ok(Step::Progress);
                }
                let unpacked = file.unpacker.advance(|plain| read_text(plain, &mut file.reader, &mut self.cover));
                if file.unpacker.is_drained() {
                    file.reader.lines().finish();
                }
                if !unpacked.map_err(|error| error.in_file(&self.names[number]))? {
                    return Ok(need);
                }
            }
            Yield::Working => {
                if let Some(reject) = self.fatal_reject() {
                    return Err(reject.into());
                }
            }
            Yield::Batch(batch) => self.take_batch(*batch, number)?,
            Yield::End => self.close_file(),
        }
        Ok(Step::Progress)
    }

    fn close_file(&mut self) {
        let input = &mut self.inputs[self.current];
        if let Some((cover, file)) = self.cover.as_mut().zip(self.file.as_ref()) {
            cover.end_file(input, &self.names[file.number], &file.entry);
        }
        if let Some(mut file) = self.file.take()
            && input.source.is_none()
        {
            self.bytes_read += file.reader.lines().wanted_offset();
        }
        self.file = input.open_next(&self.names, self.options.keep_going);
    }

    /// No more is to be read for this output, or for this side of a join.
    fn end_rows(&mut self) -> Result<(), Diagnostic> {
        let Some(steps) = &mut self.steps else { return self.end_output() };
        steps.pipeline.end_feed();
        Ok(())
    }

    /// Those rows have all passed.
    fn end_output(&mut self) -> Result<(), Diagnostic> {
        if self.current + 1 < self.inputs.len() {
            self.current += 1;
        } else {
            let summary = self.summary();
            let cover = self.cover.take().map(|cover| cover.finish(&self.mapping, &summary, &mut self.scratch));
            self.formulas_escaped += self.files.close(cover.transpose()?.unwrap_or_default(), &mut self.scratch)?;
            self.finished = true;
        }
        self.file =
            self.inputs[self.current].open_next(&self.names, self.options.keep_going).filter(|_| !self.finished);
        Ok(())
    }

    /// This waits for the files to be written, since the summary tells of them too.
    fn end_audit(&mut self) -> Step {
        if !std::mem::take(&mut self.must_end_audit) {
            return Step::Done;
        }
        let summary = self.summary();
        if let Some(audit) = &mut self.audit {
            audit.finish(&summary, &[]);
        }
        Step::Progress
    }

    fn lists_rejects(&self) -> bool {
        self.rejects.is_some() || self.cover.is_some()
    }

    /// The reject that fails the job, if there is one.
    fn fatal_reject(&self) -> Option<Reject> {
        let input = &self.inputs[self.current];
        // Under `max_rows` a reject may lie past the last row, where it is of no account.
        let is_within_limit = input.mapping.input.max_rows.is_none() || input.account.summary.rejected > 0;
        if self.options.keep_going || !is_within_limit {
            return None;
        }
        self.file.as_ref()?.reader.first_reject().cloned()
    }

    fn take_batch(&mut self, mut batch: Batch, file: usize) -> Result<(), Diagnostic> {
        self.inputs[self.current].account.add(&mut batch);
        let (input, name) = (&self.inputs[self.current], &self.names[file]);
        // The page has the main input's own rejects already.
        let is_listed = self.lists_rejects() || (self.excerpt.is_some() && input.source.is_some());
        let rejects = match self.fatal_reject() {
            Some(fatal) => vec![fatal],
            None if is_listed && self.options.keep_going => batch.rejects(&input.program, name),
            None => Vec::new(),
        };
        if let Some(audit) = &mut self.audit {
            audit.add_totals(&batch, &input.mapping, name);
        }
        if let Some(cover) = &mut self.cover {
            cover.add_batch(&mut batch, input, name, &mut self.scratch)?;
        }
        self.pass_on(Some(&mut batch), rejects, file)?;
        if let Some(file) = &mut self.file {
            file.reader.recycle(batch);
        }
        Ok(())
    }

    /// Gives lines that are counted to the steps or the writers, and their rejects to the list.
    fn pass_on(&mut self, batch: Option<&mut Batch>, rejects: Vec<Reject>, file: usize) -> Result<(), Diagnostic> {
        let is_main = self.current + 1 == self.inputs.len();
        self.passing_rejects.extend(rejects.into_iter().map(|reject| (reject, !is_main)));
        if self.steps.is_none() {
            self.settle_rejects()?;
        }
        let Some(batch) = batch else { return Ok(()) };
        if let Some(list) = &mut self.left_out {
            list.write(batch, &self.names[file]);
        }
        let Some(steps) = &mut self.steps else {
            let written = self.write(batch);
            return written
                .map_err(|error| if error.place.line.is_some() { error.in_file(&self.names[file]) } else { error });
        };
        if is_main && let Some(header) = steps.header_in(batch) {
            self.files.write_record(header, &mut self.scratch)?;
        }
        steps.pipeline.push(batch, file);
        Ok(())
    }

    fn write(&mut self, batch: &Batch) -> Result<(), Diagnostic> {
        if self.excerpt.as_ref().is_none_or(ExcerptBuilder::wants_output) {
            self.files.write(batch, &mut self.scratch)
        } else {
            Ok(())
        }
    }

    fn list(&mut self, reject: Reject, is_for_glimpse: bool) {
        match &mut self.rejects {
            Some((Some(list), spool)) => list.write(&reject, &mut spool.tail),
            Some((None, spool)) => spool
                .tail
                .extend(serde_json::to_vec(&reject.listed()).expect("all keys are strings").into_iter().chain([b'\n'])),
            None => {}
        }
        if let Some(excerpt) = self.excerpt.as_mut().filter(|_| is_for_glimpse) {
            excerpt.add_reject(reject);
        }
    }

    fn take_output(&mut self) -> Result<Option<Stream>, Diagnostic> {
        if let Some(number) = self.files.take(&mut self.output, &mut self.scratch)? {
            return Ok(Some(Stream::File(number)));
        }
        let rejects = self.rejects.as_mut().map(|(_, spool)| (Stream::Rejects, spool));
        let audit = self.audit.as_mut().map(|audit| (Stream::Audit, &mut audit.out));
        let left_out = self.left_out.as_mut().map(|list| (Stream::LeftOut, &mut list.out));
        for (stream, spool) in rejects.into_iter().chain(left_out).chain(audit) {
            if spool.take(&mut self.output, &mut self.scratch)? {
                return Ok(Some(stream));
            }
        }
        Ok(None)
    }
}

fn read_text(text: &[u8], reader: &mut RecordReader, cover: &mut Option<CoverBuilder>) {
    reader.lines().feed(text);
    if let Some(cover) = cover {
        cover.add_text(text);
    }
}

/// Plain text is written with no regard to records. Its one field is there so that a character
/// that the output's encoding lacks rejects its line.
fn mapping_to_run(mapping: &Mapping, options: &Options) -> Mapping {
    let mut mapping = mapping.clone();
    if options.read_at_most.is_some() {
        // Under a row limit, no row waits for its total.
        mapping.input.max_rows.get_or_insert(u64::MAX);
    }
    mapping.output.per_file &= options.destination != Destination::Excerpt;
    if options.destination == Destination::Rows {
        mapping.output = Output { table: mapping.output.table, ..Output::default() };
    }
    if mapping.output.format == Format::Text {
        mapping.input.tab_size = mapping.settled_input().tab_size;
        let whole_line = Field::text("text", 0..limits::POSITION);
        mapping.records = vec![Record { unmapped: Unmapped::Ignore, ..Record::new("text", vec![whole_line]) }];
        (mapping.input.delimiter, mapping.output.table) = (None, None);
    }
    mapping
}

#[derive(Default)]
struct Sharing {
    /// What the line numbers of the piece in hand lack.
    lag: u64,
}
