//! A batch of files: a job for each, with an outcome for each. One that fails costs the others nothing.

use std::collections::BTreeSet;
use std::ops::Range;

use fanfold_core::Scratch;
use fanfold_formats::{Archive, Spool};
use fanfold_mapping::{Mapping, unused_name};
use fanfold_protocol::{Destination, Diagnostic, Options, Outcome, Summary, stem_of};

use super::audit::Audit;
use super::files::ARCHIVE;
use super::{Job, Stream};

/// An input, with the mapping that is to read it or the reason why there is none.
struct BatchInput {
    name: String,
    mapping: Result<Mapping, Diagnostic>,
    /// The places of its outputs among the batch's.
    outputs: Range<usize>,
}

/// What each job hands on to the next.
struct Shared {
    scratch: Scratch,
    archive: Option<Archive>,
    audit: Option<Audit>,
}

/// Run each [`next_job`](Self::next_job) and give it to [`end_job`](Self::end_job); then [`take_rest`](Self::take_rest).
/// Each job has one source, the file at [`current`](Self::current), and writes to the batch's streams.
pub struct FileBatch {
    inputs: Vec<BatchInput>,
    names: Vec<String>,
    options: Options,
    has_several_mappings: bool,
    /// None while a job has it.
    shared: Option<Shared>,
    /// What is yet to be written of the rejects and the lines left out. Each job has these in place of its own.
    lists: [(Stream, Spool); 2],
    outcomes: Vec<Outcome>,
    is_closed: bool,
}

impl FileBatch {
    /// Whether a job with these settings is to be a batch.
    pub fn is_wanted(mapping: &Mapping, options: &Options) -> bool {
        let takes_several =
            matches!(options.destination, Destination::Folder | Destination::FileOrZip | Destination::Nowhere);
        mapping.output.per_file && takes_several
    }

    /// `files` has each input's name and mapping. A mapping that cannot run at all is refused here.
    pub fn new(
        files: Vec<(String, Result<Mapping, Diagnostic>)>,
        options: Options,
        scratch: Scratch,
    ) -> Result<Self, Diagnostic> {
        let (mut inputs, mut names, mut taken) = (Vec::new(), Vec::new(), BTreeSet::new());
        let mut tried: Vec<(Mapping, Job)> = Vec::new();
        for (name, mut mapping) in files {
            let first = names.len();
            if let Ok(mapping) = &mut mapping {
                mapping.output.per_file = true;
                if tried.iter().all(|(other, _)| other != mapping) {
                    let job = Job::new(mapping, vec![name.clone()], options.clone(), Scratch::new(None))?;
                    tried.push((mapping.clone(), job));
                }
                let tables =
                    tried.iter().find(|(other, _)| other == mapping).map_or(&[][..], |(_, job)| &job.files.names);
                for (table, extension) in tables.iter().filter_map(|name| name.rsplit_once('.')) {
                    let stem =
                        if tables.len() > 1 { format!("{}.{table}", stem_of(&name)) } else { stem_of(&name).into() };
                    let stem = unused_name(&stem, |stem| taken.contains(&stem.to_lowercase()));
                    taken.insert(stem.to_lowercase());
                    names.push(format!("{stem}.{extension}"));
                }
            }
            inputs.push(BatchInput { name, mapping, outputs: first..names.len() });
        }
        let has_several_mappings = tried.iter().any(|(mapping, _)| mapping.name != tried[0].0.name);
        let (mut lists, mut audit) =
            ([Stream::Rejects, Stream::LeftOut].map(|stream| (stream, Spool::default())), None);
        if let Some((_, mut job)) = tried.into_iter().next() {
            swap_lists(&mut job, &mut lists);
            audit = job.audit;
        }
        let archive =
            (options.destination == Destination::FileOrZip && names.len() > 1).then(|| Archive::new(usize::MAX));
        let shared = Some(Shared { scratch, archive, audit });
        Ok(Self { inputs, names, options, has_several_mappings, shared, lists, outcomes: Vec::new(), is_closed: false })
    }

    /// What to call each [`Stream::File`].
    pub fn file_names(&self) -> Vec<String> {
        let is_zipped = self.options.destination == Destination::FileOrZip && self.names.len() > 1;
        if is_zipped { vec![ARCHIVE.into()] } else { self.names.clone() }
    }

    /// The place of the input that the next job reads, or the one that is running.
    pub fn current(&self) -> usize {
        self.outcomes.len()
    }

    pub fn next_job(&mut self) -> Result<Option<Job>, Diagnostic> {
        while let Some(Err(failure)) = self.inputs.get(self.current()).map(|input| &input.mapping) {
            self.add_outcome(0, Err(failure.clone()));
        }
        let Some(BatchInput { name, mapping: Ok(mapping), outputs }) = self.inputs.get(self.current()) else {
            return Ok(None);
        };
        let Shared { scratch, archive, audit } = self.shared.take().expect("the last job has ended");
        let mut job = Job::new(mapping, vec![name.clone()], self.options.clone(), scratch)?;
        swap_lists(&mut job, &mut self.lists);
        (job.files.first, job.files.names) = (outputs.start, self.names[outputs.clone()].into());
        (job.files.archive, job.audit, job.must_end_audit) = (archive, audit, false);
        Ok(Some(job))
    }

    /// Gives the outputs that are to be thrown away, since the job has failed.
    pub fn end_job(&mut self, mut job: Job, result: Result<(), Diagnostic>) -> Range<usize> {
        let outputs = if result.is_ok() { 0..0 } else { self.inputs[self.current()].outputs.clone() };
        self.add_outcome(job.rows(), result.map(|()| job.summary()));
        swap_lists(&mut job, &mut self.lists);
        self.shared = Some(Shared { scratch: job.scratch, archive: job.files.archive, audit: job.audit });
        outputs
    }

    fn add_outcome(&mut self, rows: u64, result: Result<Summary, Diagnostic>) {
        let BatchInput { name, mapping, .. } = &self.inputs[self.current()];
        self.outcomes.push(Outcome {
            name: name.clone(),
            mapping: mapping.as_ref().ok().filter(|_| self.has_several_mappings).map(|mapping| mapping.name.clone()),
            rows: if result.is_ok() { rows } else { 0 },
            failure: result.clone().err(),
            summary: result.ok(),
        });
    }

    /// After the last job: replaces `bytes` with the next of what ends the outputs, and gives their stream.
    pub fn take_rest(&mut self, bytes: &mut Vec<u8>) -> Result<Option<Stream>, Diagnostic> {
        let summary = (!std::mem::replace(&mut self.is_closed, true)).then(|| self.summary());
        let Some(Shared { scratch, archive, audit }) = &mut self.shared else { return Ok(None) };
        if let (Some(audit), Some(summary)) = (audit.as_mut(), summary) {
            audit.finish(&summary, &self.outcomes);
        }
        if let Some(archive) = archive {
            archive.close();
            if archive.take(bytes, scratch)? {
                return Ok(Some(Stream::File(0)));
            }
        }
        let audit = audit.iter_mut().map(|audit| (Stream::Audit, &mut audit.out));
        for (stream, spool) in self.lists.iter_mut().map(|(stream, spool)| (*stream, spool)).chain(audit) {
            if spool.take(bytes, scratch)? {
                return Ok(Some(stream));
            }
        }
        Ok(None)
    }

    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// Of the files that were converted.
    pub fn summary(&self) -> Summary {
        let mut each = self.outcomes.iter().filter_map(|outcome| outcome.summary.as_ref());
        let mut all = each.next().cloned().unwrap_or_default();
        if self.has_several_mappings {
            (all.kinds, all.steps, all.results) = Default::default();
        }
        each.for_each(|summary| all.add(summary));
        all
    }
}

fn swap_lists(job: &mut Job, [(_, rejects), (_, left_out)]: &mut [(Stream, Spool); 2]) {
    if let Some((_, spool)) = &mut job.rejects {
        std::mem::swap(rejects, spool);
    }
    if let Some(list) = &mut job.left_out {
        std::mem::swap(left_out, &mut list.out);
    }
}
