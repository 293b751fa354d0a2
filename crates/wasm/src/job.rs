//! A job, or a batch of them, that writes one file, which may be a zip.

use fanfold_bridge::{from_js, to_js};
use fanfold_engine as engine;
use fanfold_mapping::Mapping;
use fanfold_protocol::{Diagnostic, Options, Step, Stream};
use wasm_bindgen::prelude::*;

use crate::part::{PartReader, PartSource};
use crate::{ScratchFile, Sink, thrown, valid_mapping};

#[wasm_bindgen]
#[derive(Default)]
pub struct Job {
    /// In a batch: none before its first job and after its last.
    running: Option<engine::Job>,
    batch: Option<engine::FileBatch>,
    part: Option<PartReader>,
    /// What ends a batch's outputs.
    rest: Vec<u8>,
}

fn output(stream: engine::Stream) -> Result<Step, Diagnostic> {
    let stream = match stream {
        engine::Stream::File(0) => Stream::Table,
        engine::Stream::File(_) => return Err(Diagnostic::mapping("several files can be taken only as a zip")),
        engine::Stream::Rejects => Stream::Rejects,
        engine::Stream::LeftOut => Stream::LeftOut,
        engine::Stream::Audit => Stream::Audit,
    };
    Ok(Step::Output { stream })
}

#[wasm_bindgen]
impl Job {
    /// In a batch, `own` may have another mapping for each file.
    #[wasm_bindgen(constructor)]
    pub fn new(
        mapping: JsValue,
        names: Vec<String>,
        options: JsValue,
        scratch: ScratchFile,
        own: JsValue,
    ) -> Result<Job, JsValue> {
        let (mapping, options): (_, Options) = (valid_mapping(mapping)?, from_js(options).map_err(thrown)?);
        let scratch = engine::Scratch::new(Some(Box::new(scratch)));
        if !engine::FileBatch::is_wanted(&mapping, &options) || names.len() == 1 {
            let job = engine::Job::new(&mapping, names, options, scratch).map_err(thrown)?;
            return Ok(Self { running: Some(job), ..Self::default() });
        }
        let mut own = from_js::<Option<Vec<Option<Mapping>>>>(own).map_err(thrown)?.into_iter().flatten();
        let files = names.into_iter().map(|name| (name, Ok(own.next().flatten().unwrap_or_else(|| mapping.clone()))));
        let batch = engine::FileBatch::new(files.collect(), options, scratch).map_err(thrown)?;
        Ok(Self { batch: Some(batch), ..Self::default() })
    }

    /// Before the first step. The job then converts the part `K/N` alone, and reads for itself.
    #[wasm_bindgen(js_name = takePart)]
    pub fn take_part(&mut self, part: &str, source: PartSource) -> Result<(), JsValue> {
        let job = self.running.as_mut().ok_or_else(|| thrown("a batch has no parts"))?;
        PartReader::new(job, part, source).map(|reader| self.part = Some(reader)).map_err(thrown)
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        if let Some(job) = &mut self.running {
            job.feed(bytes);
        }
    }

    /// If so, the readers of documents must be loaded before the source is ended.
    #[wasm_bindgen(js_name = holdsDocument)]
    pub fn holds_document(&self) -> bool {
        self.running.as_ref().is_some_and(engine::Job::holds_document)
    }

    #[wasm_bindgen(js_name = endSource)]
    pub fn end_source(&mut self) {
        if let Some(job) = &mut self.running {
            job.end_source();
        }
    }

    /// The source that is needed cannot be read. That is thrown, unless a batch goes on without it.
    #[wasm_bindgen(js_name = failSource)]
    pub fn fail_source(&mut self, failure: JsValue) -> Result<(), JsValue> {
        self.end_job(Err(from_js(failure).map_err(thrown)?)).map(drop).map_err(thrown)
    }

    pub fn step(&mut self) -> Result<JsValue, JsValue> {
        self.next_step().map(|step| to_js(&step)).map_err(thrown)
    }

    fn next_step(&mut self) -> Result<Step, Diagnostic> {
        if let Some(batch) = self.batch.as_mut().filter(|_| self.running.is_none()) {
            self.running = batch.next_job()?;
            if self.running.is_none() {
                return batch.take_rest(&mut self.rest)?.map_or(Ok(Step::Done), output);
            }
        }
        let Some(job) = &mut self.running else { return Ok(Step::Done) };
        match (job.step(), &mut self.part) {
            (Ok(engine::Step::Need { .. }), Some(part)) => {
                part.meet_need(job).map(|()| Step::Working { share_written: None })
            }
            (Ok(engine::Step::Need { source, offset }), None) => Ok(Step::Need {
                source: self.batch.as_ref().map_or(source, engine::FileBatch::current),
                offset,
                length: 0,
            }),
            (Ok(engine::Step::Output(stream)), _) => output(stream),
            (Ok(engine::Step::Progress), _) => Ok(Step::Working { share_written: job.share_written() }),
            (ended, _) => self.end_job(ended.map(drop)),
        }
    }

    fn end_job(&mut self, result: Result<(), Diagnostic>) -> Result<Step, Diagnostic> {
        let Some(batch) = &mut self.batch else { return result.map(|()| Step::Done) };
        // A zip takes a file only when it is whole, so there is nothing to throw away.
        if let Some(job) = self.running.take() {
            batch.end_job(job, result);
        }
        Ok(Step::Working { share_written: None })
    }

    /// Lends `sink` the bytes that the last step announced.
    pub fn output(&self, sink: &Sink) -> Result<(), JsValue> {
        sink.append(self.running.as_ref().map_or(&self.rest, engine::Job::output))
    }

    /// What the engine would call the table's file.
    #[wasm_bindgen(js_name = fileName)]
    pub fn file_name(&self) -> Option<String> {
        let of_batch = self.batch.as_ref().map(engine::FileBatch::file_names);
        of_batch.or_else(|| self.running.as_ref().map(engine::Job::file_names))?.into_iter().next()
    }

    pub fn summary(&self) -> JsValue {
        let of_batch = self.batch.as_ref().map(engine::FileBatch::summary);
        to_js(&of_batch.or_else(|| self.running.as_ref().map(engine::Job::summary)))
    }

    pub fn outcomes(&self) -> JsValue {
        to_js(&self.batch.as_ref().map_or(&[][..], engine::FileBatch::outcomes))
    }

    pub fn excerpt(&self) -> JsValue {
        to_js(&self.running.as_ref().and_then(engine::Job::excerpt))
    }
}
