//! The bindings to `js/page/host.js`, and to what the site and a portal each add to it.

use std::sync::Arc;

use fanfold_bridge::{from_js, to_js};
use fanfold_mapping::Mapping;
use fanfold_protocol::{Diagnostic, Event, Request};
use fanfold_state::{HostQuery, HostReply, JobOrder};
use send_wrapper::SendWrapper;
use serde::de::DeserializeOwned;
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
    fn start_job(
        this: &Host,
        files: Vec<File>,
        mapping: JsValue,
        others: JsValue,
        options: JsValue,
        listen: &Listener,
    ) -> JobWorker;
    #[wasm_bindgen(method, js_name = addPassword)]
    pub fn add_password(this: &Host, password: &str);
    #[wasm_bindgen(method, js_name = saveText)]
    pub fn save_text(this: &Host, text: &str, name: &str);
    #[wasm_bindgen(method, js_name = readText)]
    fn read_text_with(this: &Host, file: &File, done: JsValue);
    #[wasm_bindgen(method, js_name = consult)]
    fn query_with(this: &Host, method: &str, arguments: Vec<JsValue>, done: JsValue);

    // The site's alone.
    #[wasm_bindgen(method)]
    pub fn store(this: &Host, key: &str, value: Option<&str>) -> bool;
    #[wasm_bindgen(method)]
    fn stored(this: &Host) -> JsValue;
    #[wasm_bindgen(method, js_name = showTheme)]
    pub fn show_theme(this: &Host, scheme: &str);
    #[wasm_bindgen(method, js_name = textsIn)]
    pub fn texts_in(this: &Host, mapping: &str) -> Vec<String>;
    #[wasm_bindgen(method, js_name = copyLink)]
    fn copy_link_with(this: &Host, mapping: &str, done: JsValue);
    #[wasm_bindgen(method, js_name = saveOfflineCopy)]
    pub fn save_offline_copy(this: &Host);

    // A portal's alone.
    #[wasm_bindgen(method)]
    pub fn tell(this: &Host, name: &str, detail: JsValue);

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

fn listener(listen: impl Fn(Event) + 'static) -> Listener {
    Closure::new(move |event| listen(from_js(event).unwrap_or_else(Event::Failed)))
}

/// A worker that serves one file until this is dropped.
pub struct Preview(PreviewWorker, #[expect(dead_code, reason = "the worker calls it")] Listener);

/// A download's worker, and then its results. Dropping it cancels the one and lets go of the other.
pub struct Job(JobWorker, #[expect(dead_code, reason = "the worker calls it")] Listener);

impl Host {
    pub fn preview(&self, file: &fanfold_state::File, listen: impl Fn(Event) + 'static) -> Preview {
        let listener = listener(listen);
        Preview(self.open_preview(&own(file), &listener), listener)
    }

    pub fn job(
        &self,
        JobOrder { files, mapping, others, options }: &JobOrder,
        listen: impl Fn(Event) + 'static,
    ) -> Job {
        let (files, listener) = (files.iter().map(own).collect(), listener(listen));
        Job(self.start_job(files, to_js(mapping), to_js(others), to_js(options), &listener), listener)
    }

    /// Each key, with its value.
    pub fn all_stored(&self) -> Vec<(String, String)> {
        from_js(self.stored()).unwrap_or_default()
    }

    /// `done` gets the link, and whether the clipboard took it.
    pub fn copy_link(&self, mapping: &Mapping, done: impl FnOnce(String, bool) + 'static) {
        // Line ends and indents would only lengthen the link.
        let document: String = mapping.to_json().lines().map(str::trim_start).collect();
        self.copy_link_with(&document, Closure::once_into_js(done));
    }

    pub fn query(&self, query: HostQuery, done: impl FnOnce(Result<HostReply, Diagnostic>) + 'static) {
        let all = |files: &[fanfold_state::File]| files.iter().map(|file| own(file).into()).collect();
        let done = Box::new(done);
        match query {
            HostQuery::Unzip(files) => {
                let unzipped = |Files(files)| HostReply::Files(files.iter().map(File::from).map(wrapped).collect());
                self.call("unzipped", all(&files), unzipped, done)
            }
            HostQuery::AreLayouts(files) => self.call("areLayouts", all(&files), HostReply::AreLayouts, done),
            HostQuery::ImportLayout { layout, data, only } => {
                let files = all(&Vec::from_iter([layout].into_iter().chain(data)));
                self.call("importLayout", [vec![to_js(&only)], files].concat(), HostReply::Layout, done)
            }
            HostQuery::ExportLayout { mapping, is_for_print } => {
                self.call("exportLayout", vec![to_js(&mapping), is_for_print.into()], HostReply::Text, done)
            }
            HostQuery::ReadText(file) => {
                let read = move |text: Option<String>| {
                    done(text.map(HostReply::Text).ok_or(Diagnostic::mapping("it cannot be read")))
                };
                self.read_text_with(&own(&file), Closure::once_into_js(read))
            }
        }
    }

    /// Calls a method of `js/engine/session.js`, with no file open.
    fn call<T: DeserializeOwned + 'static>(
        &self,
        method: &str,
        arguments: Vec<JsValue>,
        reply: fn(T) -> HostReply,
        done: Box<dyn FnOnce(Result<HostReply, Diagnostic>)>,
    ) {
        let done = move |result: JsValue| done(from_js::<Result<T, Diagnostic>>(result).unwrap_or_else(Err).map(reply));
        self.query_with(method, arguments, Closure::once_into_js(done));
    }
}

#[derive(serde::Deserialize)]
struct Files(#[serde(with = "fanfold_bridge::preserve")] js_sys::Array);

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

/// As the state holds it.
pub fn wrapped(file: File) -> fanfold_state::File {
    fanfold_state::File { name: file.name(), size: file.size() as u64, handle: Arc::new(SendWrapper::new(file)) }
}

fn own(file: &fanfold_state::File) -> File {
    File::clone(file.handle.downcast_ref::<SendWrapper<File>>().expect("every file was wrapped here"))
}

pub fn file_of(bytes: &[u8], name: &str) -> Option<fanfold_state::File> {
    File::new_with_u8_array_sequence(&js_sys::Array::of1(&js_sys::Uint8Array::from(bytes)), name).ok().map(wrapped)
}
