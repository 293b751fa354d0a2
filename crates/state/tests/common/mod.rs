//! A host for the state with no browser: the real engine, and storage in memory.
#![allow(dead_code, reason = "each test file uses a part")]

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use fanfold_engine::{FileBatch, Job, Preview, PreviewStep, Scratch, Step, Stream};
use fanfold_mapping::Mapping;
use fanfold_protocol::{Diagnostic, Event, Finished, Lesson, Meaning};
use fanfold_state::{
    Command, Cursor, Download, File, HostQuery, HostReply, JobKind, JobOrder, Mode, PortalEvent, State,
};

pub const STOCK: &str = "CODE  ITEM      COUNT\nA1    bolt       1250\nB22   nut          75\nC3    washer      400\n";

pub fn file(name: &str, bytes: impl Into<Vec<u8>>) -> File {
    let bytes: Vec<u8> = bytes.into();
    File { name: name.into(), size: bytes.len() as u64, handle: Arc::new(bytes) }
}

fn bytes_of(file: &File) -> &[u8] {
    file.handle.downcast_ref::<Vec<u8>>().unwrap()
}

/// From the project's root.
pub fn project_file(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[derive(Default)]
pub struct Page {
    pub state: State,
    pub stored: BTreeMap<String, String>,
    pub told: Vec<PortalEvent>,
    /// The tables of the downloads and imports that have run.
    pub written: Vec<Vec<u8>>,
    /// While it is set, downloads and imports wait.
    pub holds_jobs: bool,
    preview: Option<(Preview, File)>,
    commands: VecDeque<Command>,
    jobs: BTreeMap<JobKind, JobOrder>,
}

impl Page {
    pub fn new(mode: Mode) -> Self {
        let mut page = Self { state: State::new(mode), ..Self::default() };
        page.state.recall(&[]);
        page
    }

    pub fn with(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let mut page = Self::new(Mode::Site);
        page.open(name, bytes);
        page
    }

    pub fn reloaded(&self) -> Self {
        let mut page = Self { stored: self.stored.clone(), ..Self::default() };
        page.state.recall(&Vec::from_iter(self.stored.clone()));
        page
    }

    pub fn open(&mut self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.act(|state| state.open_all(vec![file(name, bytes)]));
    }

    /// Does something, and waits for all that follows from it.
    pub fn act(&mut self, action: impl FnOnce(&mut State)) {
        self.start(action);
        while self.step() {}
    }

    /// The same, with no wait.
    pub fn start(&mut self, action: impl FnOnce(&mut State)) {
        action(&mut self.state);
        self.commands.extend(self.state.settle());
    }

    /// Does one piece of the host's work, and says whether there was any.
    pub fn step(&mut self) -> bool {
        if let Some(command) = self.commands.pop_front() {
            self.carry_out(command);
            return true;
        }
        match self.preview.as_mut().map(|(preview, file)| (preview.step(), preview, file)) {
            Some((PreviewStep::Need { offset, len }, preview, file)) => {
                preview.feed(offset, bytes_of(file)[offset as usize..(offset + len) as usize].to_vec());
            }
            Some((PreviewStep::Reply(envelope), ..)) => self.start(|state| state.hear(Event::Reply(envelope))),
            Some((PreviewStep::Working, ..)) => {}
            _ => {
                let Some((job_kind, order)) = (!self.holds_jobs).then(|| self.jobs.pop_first()).flatten() else {
                    return false;
                };
                let event =
                    self.run(job_kind, order).map_or_else(Event::Failed, |finished| Event::Done(Box::new(finished)));
                self.start(|state| state.hear_job(job_kind, event));
            }
        }
        true
    }

    fn carry_out(&mut self, command: Command) {
        match command {
            Command::Preview(file) => self.preview = file.map(|file| (Preview::new(&file.name, file.size), file)),
            Command::Ask(request) => {
                self.preview.iter_mut().for_each(|(preview, _)| preview.request((*request).clone()))
            }
            Command::Job(job_kind, Some(order)) => drop(self.jobs.insert(job_kind, *order)),
            Command::Job(job_kind, None) => drop(self.jobs.remove(&job_kind)),
            Command::Store { key, value: Some(value) } => drop(self.stored.insert(key, value)),
            Command::Store { key, value: None } => drop(self.stored.remove(&key)),
            Command::Tell(told) => self.told.push(told),
            Command::Query(ticket, query) => {
                let reply = match query {
                    HostQuery::AreLayouts(files) => HostReply::AreLayouts(vec![false; files.len()]),
                    HostQuery::ReadText(file) => HostReply::Text(String::from_utf8_lossy(bytes_of(&file)).into()),
                    other => panic!("this host cannot answer {other:?}"),
                };
                self.start(|state| state.hear_host_reply(ticket, Ok(reply)));
            }
            _ => {}
        }
    }

    fn run(
        &mut self,
        job_kind: JobKind,
        JobOrder { files, mapping, options, .. }: JobOrder,
    ) -> Result<Finished, Diagnostic> {
        let names = files.iter().map(|file| file.name.clone());
        if FileBatch::is_wanted(&mapping, &options) {
            let mut batch =
                FileBatch::new(names.map(|name| (name, Ok(mapping.clone()))).collect(), options, Scratch::new(None))?;
            while let Some(mut job) = batch.next_job()? {
                let result = table_of(&mut job, &files[batch.current()..]).map(drop);
                batch.end_job(job, result);
            }
            return Ok(Finished {
                summaries: vec![batch.summary()],
                outcomes: batch.outcomes().into(),
                file_name: None,
                excerpt: None,
            });
        }
        let mut job = Job::new(&mapping, names.collect(), options, Scratch::new(None))?;
        let table = table_of(&mut job, &files)?;
        self.written.extend((job_kind == JobKind::Download).then_some(table));
        Ok(Finished {
            summaries: vec![job.summary()],
            outcomes: Vec::new(),
            file_name: job.file_names().pop(),
            excerpt: job.excerpt(),
        })
    }

    /// What Download saves, with no question.
    #[track_caller]
    pub fn download(&mut self) -> String {
        self.act(State::start_download);
        assert!(matches!(self.state.download, Some(Download::Done { .. })), "{:?}", self.state.download);
        String::from_utf8_lossy(self.written.last().unwrap()).into()
    }

    pub fn load(&mut self, json: &str) {
        self.act(|state| state.take_up(Mapping::from_draft_json(json).unwrap()));
    }

    /// Clicks a position of the line with this number.
    pub fn click(&mut self, line: u64, position: u32) {
        self.act(|state| state.move_cursor(Cursor { index: line - 1, position, anchor: None }));
        self.act(State::offer_meanings);
    }

    pub fn say(&mut self, line: u64, meaning: Meaning) {
        self.click(line, 0);
        self.act(|state| state.teach(Lesson::New(meaning)));
    }

    /// Presses the first answer that starts with these words.
    #[track_caller]
    pub fn answer(&mut self, words: &str) {
        let questions = self.state.questions();
        let answer = questions.iter().flat_map(|asked| &asked.answers).find(|(label, _)| label.starts_with(words));
        let (_, action) = answer.unwrap_or_else(|| panic!("no “{words}” among {:#?}", self.asked())).clone();
        self.act(|state| state.answer(action));
    }

    pub fn asked(&self) -> Vec<String> {
        self.state.questions().into_iter().map(|asked| asked.message).collect()
    }

    pub fn proofs(&self) -> String {
        Vec::from_iter(self.state.proofs().into_iter().map(|proof| proof.words)).join("\n")
    }
}

fn table_of(job: &mut Job, files: &[File]) -> Result<Vec<u8>, Diagnostic> {
    let mut table = Vec::new();
    loop {
        match job.step()? {
            Step::Need { source, offset } => match &bytes_of(&files[source])[offset as usize..] {
                [] => job.end_source(),
                rest => job.feed(rest),
            },
            Step::Output(Stream::File(_)) => table.extend_from_slice(job.output()),
            Step::Done => return Ok(table),
            _ => {}
        }
    }
}
