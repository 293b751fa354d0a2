//! The bindings to `js/page/host.js`, and to what the site and a portal each add to it.

use fanfold_bridge::{from_js, to_js};
use fanfold_mapping::Mapping;
use fanfold_protocol::{Diagnostic, Event, Options, Request};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::File;

#[wasm_bindgen]
extern "C" {
    #[derive(Default)]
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
    fn consult_with(this: &Host, method: &str, arguments: Vec<JsValue>, done: JsValue);

    // The site's alone.
    #[wasm_bindgen(method)]
    pub fn store(this: &Host, key: &str, value: Option<&str>) -> bool;
    #[wasm_bindgen(method)]
    pub fn stored(this: &Host, prefix: &str, is_whole: bool) -> Vec<String>;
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
    pub fn preview(&self, file: &File, listen: impl Fn(Event) + 'static) -> Preview {
        let listener = listener(listen);
        Preview(self.open_preview(file, &listener), listener)
    }

    /// `others` may read those files of a batch that `mapping` does not fit.
    pub fn job(
        &self,
        files: Vec<File>,
        mapping: &Mapping,
        others: &[Mapping],
        options: &Options,
        listen: impl Fn(Event) + 'static,
    ) -> Job {
        let listener = listener(listen);
        Job(self.start_job(files, to_js(mapping), to_js(&others), to_js(options), &listener), listener)
    }

    /// `done` gets the link, and whether the clipboard took it.
    pub fn copy_link(&self, mapping: &Mapping, done: impl FnOnce(String, bool) + 'static) {
        // Line ends and indents would only lengthen the link.
        let document: String = mapping.to_json().lines().map(str::trim_start).collect();
        self.copy_link_with(&document, Closure::once_into_js(done));
    }

    /// Calls a method of `js/engine/session.js`, with no file open.
    pub fn consult<T: DeserializeOwned>(
        &self,
        method: &str,
        arguments: Vec<JsValue>,
        done: impl FnOnce(Result<T, Diagnostic>) + 'static,
    ) {
        let done = move |result: JsValue| done(from_js(result).unwrap_or_else(Err));
        self.consult_with(method, arguments, Closure::once_into_js(done));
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
