//! What was dropped, pasted or chosen: data, a mapping, or a layout in another language.

use fanfold_bridge::to_js;
use fanfold_mapping::{Mapping, limits};
use fanfold_protocol::{Diagnostic, Imported};
use leptos::prelude::*;
use web_sys::File;

use super::{Mode, Notice, Store, Tab};
use crate::dialogs::Dialog;

/// A larger file that comes alone is taken for data with no look at it.
const LONE_LAYOUT_BYTES: usize = 1 << 20;

/// What a mapping or a layout is loaded for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Reading,
    Writing,
}

#[derive(serde::Deserialize)]
struct Files(#[serde(with = "fanfold_bridge::preserve")] js_sys::Array);

fn ends_in(file: &File, extension: &str) -> bool {
    file.name().to_lowercase().ends_with(extension)
}

fn is_json(file: &File) -> bool {
    ends_in(file, ".json")
}

impl Store {
    /// Opens data, a mapping or layout, or both, in whatever order they were dropped.
    pub fn open_all(self, files: Vec<File>) {
        if !self.can_edit() || files.is_empty() {
            return;
        } else if !files.iter().any(|file| ends_in(file, ".zip")) {
            return self.sort_out(files);
        }
        self.consult("unzipped", files.iter().map(Into::into).collect(), move |files: Result<Files, _>| match files {
            Ok(Files(files)) => self.sort_out(files.iter().map(File::from).collect()),
            Err(error) => self.warn(format!("The zip was not opened: {error}")),
        });
    }

    fn sort_out(self, mut files: Vec<File>) {
        // A drop has no order of its own.
        files.sort_by_key(File::name);
        let most = if files.len() == 1 { LONE_LAYOUT_BYTES } else { limits::MAPPING_BYTES };
        // A PDF takes too long to read twice.
        let may_be_layout = |file: &&File| file.size() <= most as f64 && !ends_in(file, ".pdf");
        let small: Vec<File> = files.iter().filter(may_be_layout).cloned().collect();
        if small.is_empty() || files.iter().any(is_json) {
            let (mappings, data) = files.into_iter().partition(is_json);
            return self.open_sorted(mappings, data);
        }
        let arguments = small.iter().map(Into::into).collect();
        self.consult("areLayouts", arguments, move |answers: Result<Vec<bool>, Diagnostic>| {
            // A file that cannot be read is left for the preview to name.
            let layouts = small.into_iter().zip(answers.unwrap_or_default()).filter(|(_, is_layout)| *is_layout);
            let layouts: Vec<File> = layouts.map(|(file, _)| file).collect();
            files.retain(|file| !layouts.contains(file));
            self.open_sorted(layouts, files);
        });
    }

    /// The answer is dropped if other files were opened meanwhile.
    fn consult<T: serde::de::DeserializeOwned>(
        self,
        method: &str,
        arguments: Vec<wasm_bindgen::JsValue>,
        take: impl FnOnce(Result<T, Diagnostic>) + 'static,
    ) {
        self.openings.update(|(asked, _)| *asked += 1);
        let (asked, _) = self.openings.get_untracked();
        let done = move |answer| {
            if self.openings.get_untracked().0 == asked {
                self.openings.set((asked, asked));
                take(answer);
            }
        };
        self.with_host(|host| host.consult(method, arguments, done));
    }

    pub(super) fn forget_opening(self) {
        self.openings.update(|(asked, answered)| (*asked, *answered) = (*asked + 1, *asked + 1));
    }

    fn open_sorted(self, layouts: Vec<File>, data: Vec<File>) {
        // A layout that came first is read again, now that the data can have its say.
        let waiting = self
            .layout_file()
            .filter(|_| self.file.with_untracked(Option::is_none) && self.imported.with_value(Option::is_some));
        match (layouts.as_slice(), &waiting) {
            _ if data.len() > 1 && self.mode == Mode::Import => self.warn("Import one file at a time."),
            ([], None) => self.open(data),
            ([], Some(layout)) | ([layout], _) => self.load(layout, data, Purpose::Reading),
            _ => self.warn("Open one mapping or layout at a time, with as many files as you like."),
        }
    }

    fn layout_file(self) -> Option<File> {
        self.handles.with_value(|handles| handles.layout.clone())
    }

    pub(super) fn set_layout_file(self, file: Option<File>) {
        self.handles.update_value(|handles| handles.layout = file);
    }

    pub fn open_layout_as_data(self) {
        let Some(file) = self.layout_file() else { return };
        self.kept.set(None);
        self.open(vec![file]);
    }

    /// Loads a mapping or a layout. `data` are files to open with it.
    pub fn load(self, file: &File, data: Vec<File>, purpose: Purpose) {
        let (name, own) = (file.name(), file.clone());
        if file.size() > 2.0 * limits::MAPPING_BYTES as f64 {
            return self.warn(format!("{name} is too large to be a mapping or a layout."));
        }
        let read = move |text: Option<String>| match text {
            Some(text) if is_json(&own) || text.trim_start().starts_with('{') => {
                match Mapping::from_draft_json(&text) {
                    Ok(mapping) => {
                        self.set_layout_file(None);
                        if !data.is_empty() {
                            self.start_preview(data, 0);
                            self.tab.set(Tab::Table);
                        }
                        self.put_to_use(mapping, purpose);
                    }
                    Err(error) => self.warn(format!("{name} was not loaded: {error}")),
                }
            }
            Some(_) => self.import(own, data, purpose),
            None => self.warn(format!("{name} cannot be read.")),
        };
        self.with_host(|host| host.read_text(file, read));
    }

    fn import(self, layout: File, data: Vec<File>, purpose: Purpose) {
        let shown = self.handles.with_value(|handles| handles.files.get(self.shown_file.get_untracked()).cloned());
        let evidence = data.first().cloned().or(shown).filter(|_| purpose == Purpose::Reading);
        let arguments = [Some(&layout), evidence.as_ref()].into_iter().flatten().map(Into::into).collect();
        self.consult("importLayout", arguments, move |imported: Result<Imported, Diagnostic>| {
            let name = layout.name();
            let imported = match imported {
                Ok(imported) => imported,
                Err(error) => {
                    self.set_layout_file(Some(layout));
                    self.imported.set_value(None);
                    return self
                        .notice
                        .set(Some(Notice::BadLayout(format!("{name} was not loaded as a layout: {error}"))));
                }
            };
            let has_choice = imported.readings.len() > 1;
            match (data.is_empty(), has_choice) {
                (true, _) => {}
                (false, true) => self.open(data),
                (false, false) => self.start_preview(data, 0),
            }
            self.set_layout_file(Some(layout).filter(|_| purpose == Purpose::Reading));
            let lead = format!("The {} in {name} is read. Now open its data.", imported.kind);
            self.imported.set_value(Some((imported, purpose)));
            match (self.file.with_untracked(Option::is_some), has_choice) {
                (true, true) => self.dialog.set(Some(Dialog::Readings)),
                (true, false) => self.choose_reading(0),
                (false, _) => {
                    if !has_choice {
                        self.choose_reading(0);
                    }
                    self.notice.set(Some(Notice::Layout(vec![lead])));
                }
            }
        });
    }

    pub fn choose_reading(self, number: usize) {
        let Some((Imported { kind, mut readings, .. }, purpose)) = self.imported.get_value() else { return };
        let (_, mapping) = readings.swap_remove(number);
        let notes = std::iter::once(format!("The fields are those of the {kind}."));
        let notes = notes.chain(mapping.notes.lines().map(String::from)).collect();
        self.put_to_use(mapping, purpose);
        if purpose == Purpose::Reading {
            self.tab.set(Tab::Table);
            self.notice.set(Some(Notice::Layout(notes)));
        }
    }

    fn put_to_use(self, mapping: Mapping, purpose: Purpose) {
        match purpose {
            Purpose::Reading => self.take_up(mapping),
            Purpose::Writing => self.write_as(&mapping),
        }
    }

    /// Saves the fields as a schema CSV, or as a table to print.
    pub fn export_layout(self, is_for_print: bool) {
        let name = format!("{}.{}", self.file_stem(), if is_for_print { "layout.txt" } else { "schema.csv" });
        let arguments = vec![self.mapping.with_untracked(to_js), is_for_print.into()];
        let save = move |text: Result<String, Diagnostic>| match text {
            Ok(text) => self.with_host(|host| host.save_text(&text, &name)),
            Err(error) => self.warn(format!("Mend the mapping first: {error}")),
        };
        self.with_host(|host| host.consult("exportLayout", arguments, save));
    }
}
