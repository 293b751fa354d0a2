//! The bindings to `js/page/host.js`.

use fanfold_mapping::Mapping;
use fanfold_protocol::{Envelope, Error, ErrorKind, Request, Summary};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::File;

#[wasm_bindgen]
extern "C" {
    pub type Host;
    type PreviewWorker;
    type JobWorker;

    #[wasm_bindgen(method, js_name = openPreview)]
    fn open_preview(this: &Host, file: &File, listen: &Listener) -> PreviewWorker;
    #[wasm_bindgen(method, js_name = startJob)]
    fn start_job(this: &Host, file: &File, order: JsValue, listen: &Listener) -> JobWorker;
    #[wasm_bindgen(method, js_name = saveText)]
    pub fn save_text(this: &Host, text: &str, name: &str);
    #[wasm_bindgen(method, js_name = readText)]
    fn read_text_with(this: &Host, file: &File, done: JsValue);
    /// Says whether the browser took it.
    #[wasm_bindgen(method, js_name = keepMapping)]
    pub fn keep_mapping(this: &Host, json: &str) -> bool;
    #[wasm_bindgen(method, js_name = keptMapping)]
    pub fn kept_mapping(this: &Host) -> Option<String>;

    #[wasm_bindgen(method)]
    fn request(this: &PreviewWorker, request: JsValue);
    #[wasm_bindgen(method)]
    fn stop(this: &PreviewWorker);

    #[wasm_bindgen(method)]
    fn save(this: &JobWorker, stream: &str, name: &str);
    #[wasm_bindgen(method)]
    fn stop(this: &JobWorker);
}

type Listener = Closure<dyn Fn(JsValue)>;

/// What a worker reports.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Reply(Box<Envelope>),
    /// The size of the file as the preview reads it, unpacked.
    Size(u64),
    Progress(u64),
    Done {
        summary: Summary,
        file_name: Option<String>,
    },
    Failed(Error),
}

#[derive(Serialize)]
pub struct JobOrder {
    pub mapping: Mapping,
    pub options: JobOptions,
}

#[derive(Serialize)]
pub struct JobOptions {
    pub destination: &'static str,
    pub keep_going: bool,
    pub list_rejects: bool,
    pub audit: bool,
}

fn to_js(value: &impl Serialize) -> JsValue {
    // A mapping may hold counts that a JavaScript number cannot.
    value
        .serialize(&serde_wasm_bindgen::Serializer::new().serialize_large_number_types_as_bigints(true))
        .unwrap_or_default()
}

fn listener(listen: impl Fn(Event) + 'static) -> Listener {
    Closure::new(move |event| {
        listen(
            serde_wasm_bindgen::from_value(event)
                .unwrap_or_else(|error| Event::Failed(Error::new(ErrorKind::Host, error.to_string()))),
        );
    })
}

/// A worker that serves one file until this is dropped.
pub struct Preview(PreviewWorker, #[expect(dead_code, reason = "the worker calls it")] Listener);

/// A download's worker, and then its results. Dropping it cancels the one and lets go of the other.
pub struct Job(JobWorker, #[expect(dead_code, reason = "the worker calls it")] Listener);

impl Host {
    pub fn preview(&self, file: &File, listen: impl Fn(Event) + 'static) -> Preview {
        let listener = listener(listen);
        Preview(self.open_preview(file, &listener), listener)
    }

    pub fn job(&self, file: &File, order: &JobOrder, listen: impl Fn(Event) + 'static) -> Job {
        let listener = listener(listen);
        Job(self.start_job(file, to_js(order), &listener), listener)
    }

    pub fn read_text(&self, file: &File, done: impl FnOnce(Option<String>) + 'static) {
        self.read_text_with(file, Closure::once_into_js(done));
    }
}

impl Preview {
    pub fn request(&self, request: &Request) {
        self.0.request(to_js(request));
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Job {
    pub fn save(&self, stream: &str, name: &str) {
        self.0.save(stream, name);
    }

    /// Has the results deleted as soon as the browser has copied them.
    pub fn release(&self) {
        self.0.stop();
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.0.stop();
    }
}

pub fn text_file(text: &str, name: &str) -> Option<File> {
    File::new_with_str_sequence(&js_sys::Array::of1(&text.into()), name).ok()
}
