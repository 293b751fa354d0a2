//! What was dropped, pasted or chosen: data, a mapping, or a layout in another language.

use fanfold_mapping::{Mapping, limits};
use fanfold_protocol::{Diagnostic, Imported};

use crate::model::command::{Command, File, HostQuery, HostReply};
use crate::model::opening::{LoadPurpose, Loading, Pending};
use crate::model::screen::{Notice, Tab};
use crate::model::state::{Mode, State};

/// A larger file that comes alone is taken for data with no look at it.
const LONE_LAYOUT_BYTES: u64 = 1 << 20;
/// In UTF-16, a mapping takes twice its limit.
const LARGEST_LOADED_BYTES: u64 = 2 * limits::MAPPING_BYTES as u64;

fn ends_in(file: &File, extension: &str) -> bool {
    file.name.to_lowercase().ends_with(extension)
}

fn is_json(file: &File) -> bool {
    ends_in(file, ".json")
}

impl State {
    /// Opens data, a mapping or layout, or both, in whatever order they were dropped.
    pub fn open_all(&mut self, files: Vec<File>) {
        if !self.can_edit() || files.is_empty() {
            return;
        }
        if self.mode == Mode::Import && self.is_downloading() {
            self.warn("An import is running. Wait for it, or cancel it, before you open another file.");
        } else if files.iter().any(|file| ends_in(file, ".zip")) {
            self.query_host(HostQuery::Unzip(files), Pending::Unzip);
        } else {
            self.sort_out(files);
        }
    }

    fn query_host(&mut self, query: HostQuery, pending: Pending) {
        (self.opening.ticket, self.opening.pending) = (self.opening.ticket + 1, Some(pending));
        self.commands.push(Command::Query(self.opening.ticket, query));
    }

    pub fn hear_host_reply(&mut self, ticket: u32, reply: Result<HostReply, Diagnostic>) {
        let Some(pending) = self.opening.pending.take_if(|_| ticket == self.opening.ticket) else { return };
        match (pending, reply) {
            (Pending::Unzip, Ok(HostReply::Files(files))) => self.sort_out(files),
            (Pending::Unzip, Err(error)) => self.warn(format!("The zip was not opened: {error}")),
            (Pending::Sort { mut files, small }, Ok(HostReply::AreLayouts(answers))) => {
                let layouts =
                    Vec::from_iter(small.into_iter().zip(answers).filter(|(_, is)| *is).map(|(file, _)| file));
                files.retain(|file| !layouts.contains(file));
                self.open_sorted(layouts, files);
            }
            // A file that cannot be read is left for the preview to name.
            (Pending::Sort { files, .. }, _) => self.open_sorted(Vec::new(), files),
            (Pending::Read(loading), Ok(HostReply::Text(text))) => self.take_text(loading, &text),
            (Pending::Read(loading), _) => self.warn(format!("{} cannot be read.", loading.file.name)),
            (Pending::Import(loading), Ok(HostReply::Layout(imported))) => self.take_layout(loading, imported),
            (Pending::Import(Loading { file, .. }), Err(error)) => {
                self.notice = Some(Notice::BadLayout(format!("{} was not loaded as a layout: {error}", file.name)));
                (self.opening.layout, self.opening.imported) = (Some(file), None);
            }
            (Pending::Export { name }, Ok(HostReply::Text(text))) => {
                self.commands.push(Command::SaveText { text, name })
            }
            (Pending::Export { .. }, Err(error)) => self.warn(format!("Mend the mapping first: {error}")),
            (_, Ok(reply)) => unreachable!("{reply:?} answers another query"),
        }
    }

    fn sort_out(&mut self, mut files: Vec<File>) {
        // A drop has no order of its own.
        files.sort_by(|one, other| one.name.cmp(&other.name));
        let most = if files.len() == 1 { LONE_LAYOUT_BYTES } else { limits::MAPPING_BYTES as u64 };
        // A PDF takes too long to read twice, so only one that comes with other files may be their layout.
        let has_lone_pdf = files.len() > 1 && files.iter().filter(|file| ends_in(file, ".pdf")).count() == 1;
        let may_be_layout = |file: &&File| file.size <= most && (has_lone_pdf || !ends_in(file, ".pdf"));
        let small: Vec<File> = files.iter().filter(may_be_layout).cloned().collect();
        if small.is_empty() || files.iter().any(is_json) {
            let (mappings, data) = files.into_iter().partition(is_json);
            return self.open_sorted(mappings, data);
        }
        self.query_host(HostQuery::AreLayouts(small.clone()), Pending::Sort { files, small });
    }

    fn open_sorted(&mut self, mut layouts: Vec<File>, data: Vec<File>) {
        match layouts.pop().or_else(|| self.waiting_layout()) {
            _ if data.len() > 1 && self.mode == Mode::Import => self.warn("Import one file at a time."),
            _ if !layouts.is_empty() => {
                self.warn("Open one mapping or layout at a time, with as many files as you like.")
            }
            Some(layout) => self.load(layout, data, LoadPurpose::Reading),
            None => {
                let data = self.take_sources(data);
                self.open(data)
            }
        }
    }

    /// A layout that came before its data is read again, so that the data can have its say. A file that happened to be
    /// open is not its data if it reads so badly.
    fn waiting_layout(&self) -> Option<File> {
        let summary = &self.seen.checked.summary;
        let has_data = self.file.is_some() && (summary.read > summary.rejected || !self.opening.came_alone);
        self.opening.layout.clone().filter(|_| self.opening.imported.is_some() && !has_data)
    }

    pub fn open_layout_as_data(&mut self) {
        let Some(file) = self.opening.layout.clone() else { return };
        self.stored.last = None;
        self.open(vec![file]);
    }

    /// Loads a mapping or a layout. `data` are files to open with it.
    pub fn load(&mut self, file: File, data: Vec<File>, purpose: LoadPurpose) {
        if file.size > LARGEST_LOADED_BYTES {
            return self.warn(format!("{} is too large to be a mapping or a layout.", file.name));
        }
        self.query_host(HostQuery::ReadText(file.clone()), Pending::Read(Loading { file, data, purpose }));
    }

    fn take_text(&mut self, loading: Loading, text: &str) {
        let Loading { file, data, purpose } = loading.clone();
        if !is_json(&file) && !text.trim_start().starts_with('{') {
            let data =
                data.first().or(self.files.get(self.shown_file)).cloned().filter(|_| purpose != LoadPurpose::Writing);
            let only =
                (purpose == LoadPurpose::LineType).then(|| (Box::new(self.mapping.clone()), self.focus.record_type));
            return self.query_host(HostQuery::ImportLayout { layout: file, data, only }, Pending::Import(loading));
        }
        match Mapping::from_draft_json(text) {
            Ok(mapping) => {
                self.opening.layout = None;
                if !data.is_empty() {
                    self.start_preview(data, 0);
                    self.tab = Tab::Table;
                }
                self.put_to_use(mapping, purpose);
            }
            Err(error) => self.warn(format!("{} was not loaded: {error}", file.name)),
        }
    }

    fn take_layout(&mut self, Loading { file, data, purpose }: Loading, imported: Imported) {
        let (came_alone, has_choice) = (data.is_empty(), imported.readings.len() > 1);
        match (came_alone, has_choice) {
            (true, _) => {}
            (false, true) => self.open(data),
            (false, false) => self.start_preview(data, 0),
        }
        self.opening.came_alone = came_alone;
        let lead = format!("The {} in {} is read. Now open its data.", imported.kind, file.name);
        self.opening.layout = Some(file).filter(|_| purpose == LoadPurpose::Reading);
        (self.opening.imported, self.opening.asks_reading) = (Some((imported, purpose)), has_choice && self.has_file());
        if !has_choice {
            self.choose_reading(Some(0));
        }
        if !self.has_file() {
            self.notice = Some(Notice::Layout(vec![lead]));
        }
    }

    /// A layout that can be read in several ways, while a person has yet to choose.
    pub fn readings_to_choose(&self) -> Option<&Imported> {
        self.opening.imported.as_ref().filter(|_| self.opening.asks_reading).map(|(imported, _)| imported)
    }

    pub fn choose_reading(&mut self, number: Option<usize>) {
        self.opening.asks_reading = false;
        let Some(((Imported { kind, readings, .. }, purpose), number)) = self.opening.imported.clone().zip(number)
        else {
            return;
        };
        let mapping = readings[number].1.clone();
        let notes = std::iter::once(format!("The columns are those of the {kind}."));
        let notes = notes.chain(mapping.notes.lines().map(String::from)).collect();
        self.put_to_use(mapping, purpose);
        if purpose != LoadPurpose::Writing {
            (self.tab, self.notice) = (Tab::Table, Some(Notice::Layout(notes)));
        }
    }

    fn put_to_use(&mut self, mapping: Mapping, purpose: LoadPurpose) {
        match purpose {
            LoadPurpose::Reading => self.take_up(mapping),
            LoadPurpose::Writing => self.write_as(&mapping),
            LoadPurpose::LineType => match mapping.record_types().as_slice() {
                [only] => _ = self.edit_record(None, |record| record.fields.clone_from(&only.record.fields)),
                _ => self.warn("That mapping has several line types. Load it for the whole file."),
            },
        }
    }

    /// Saves the fields as a schema CSV, or as a table to print.
    pub fn export_layout(&mut self, is_for_print: bool) {
        let name = format!("{}.{}", self.file_stem(), if is_for_print { "layout.txt" } else { "schema.csv" });
        let mapping = Box::new(self.mapping.clone());
        self.query_host(HostQuery::ExportLayout { mapping, is_for_print }, Pending::Export { name });
    }
}
