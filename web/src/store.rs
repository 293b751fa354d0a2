//! Joins the page's [`State`] to the views, and carries out its commands.

use std::collections::BTreeMap;
use std::sync::Arc;

use fanfold_bridge::to_js;
use fanfold_mapping::{Field, Mapping, Record};
use fanfold_state::{Column, Command, Cursor, File, Focus, JobKind, Mode, PortalEvent, Spot, State};
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use crate::controls;
use crate::host::{Host, Job, Preview};

/// What belongs to the browser, and cannot be sent between threads.
struct Workers {
    host: Host,
    preview: Option<Preview>,
    jobs: BTreeMap<JobKind, Job>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    /// With where its button is.
    Column(Column, f64, f64),
    Link,
    Manual,
    Shortcuts,
    Paste,
}

#[derive(Clone, Copy)]
pub struct Store {
    state: RwSignal<Arc<State>>,
    workers: StoredValue<Workers, LocalStorage>,
    pub mode: Mode,
    /// The parts of the state that most controls depend on, so that nothing else wakes those.
    pub mapping: Memo<Mapping>,
    pub focus: Memo<Focus>,
    pub cursor: Memo<Cursor>,
    /// What only the views know.
    pub dialog: RwSignal<Option<Dialog>>,
    pub hover: RwSignal<Option<Spot>>,
    pub tour: RwSignal<Option<usize>>,
    /// Where there is no room for the side panel beside the text.
    pub shows_panel: RwSignal<bool>,
    /// Whether a line type's conditions are unfolded.
    pub shows_rules: RwSignal<bool>,
    pub viewer: NodeRef<leptos::html::Div>,
}

impl Store {
    pub fn new(host: Host, mode: Mode) -> Self {
        let state = RwSignal::new(Arc::new(State::new(mode)));
        let mapping = Memo::new_owning(move |old: Option<Mapping>| match old {
            Some(old) if old == state.read().mapping => (old, false),
            _ => (state.read().mapping.clone(), true),
        });
        let store = Self {
            workers: StoredValue::new_local(Workers { host, preview: None, jobs: BTreeMap::new() }),
            focus: Memo::new(move |_| state.read().focus),
            cursor: Memo::new(move |_| state.read().cursor),
            dialog: RwSignal::new(None),
            hover: RwSignal::new(None),
            tour: RwSignal::new(None),
            shows_panel: RwSignal::new(mode == Mode::Import),
            shows_rules: RwSignal::new(false),
            viewer: NodeRef::new(),
            state,
            mode,
            mapping,
        };
        store.recall();
        store
    }

    /// As it is now. Whatever reads it is run again after any change, so a view that holds controls goes through
    /// [`watch`](Self::watch) or [`show`](Self::show).
    pub fn state(self) -> Arc<State> {
        self.state.get()
    }

    pub fn watch<T: PartialEq + Send + Sync + 'static>(
        self,
        read: impl Fn(&State) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| read(&self.state()))
    }

    /// Draws something of the state, and again only when that has changed.
    pub fn show<T, V>(
        self,
        read: impl Fn(&State) -> T + Send + Sync + 'static,
        draw: impl Fn(T) -> V + Send + Sync + 'static,
    ) -> AnyView
    where
        T: Clone + PartialEq + Send + Sync + 'static,
        V: IntoView + 'static,
    {
        let value = self.watch(read);
        controls::drawn(move || {
            let value = value.get();
            untrack(|| draw(value).into_any())
        })
    }

    /// Shows `content` while the state is so.
    pub fn when(self, is_so: fn(&State) -> bool, content: impl controls::Read<AnyView>) -> AnyView {
        controls::when(move || is_so(&self.state()), content)
    }

    /// The action works on a copy, so whatever it calls can still read the state.
    pub fn act(self, action: impl FnOnce(&mut State)) {
        let mut action = Some(action);
        self.change(&mut |state| action.take().map_or((), |action| action(state)));
    }

    fn change(self, action: &mut dyn FnMut(&mut State)) {
        let Some(mut state) = self.state.try_with_untracked(|state| State::clone(state)) else { return };
        untrack(|| action(&mut state));
        let commands = state.settle();
        self.state.set(Arc::new(state));
        commands.into_iter().for_each(|command| self.carry_out(command));
    }

    fn carry_out(self, command: Command) {
        match command {
            Command::Preview(file) => self.workers.update_value(|workers| {
                workers.preview =
                    file.map(|file| workers.host.preview(&file, move |event| self.act(|state| state.hear(event))));
            }),
            Command::Ask(request) => {
                self.workers.with_value(|workers| workers.preview.iter().for_each(|preview| preview.request(&request)))
            }
            Command::Job(job_kind, order) => self.workers.update_value(|workers| {
                workers.jobs.remove(&job_kind);
                let listen = move |event| self.act(|state| state.hear_job(job_kind, event));
                workers.jobs.extend(order.map(|order| (job_kind, workers.host.job(&order, listen))));
            }),
            Command::Release(job_kind) => self.with_job(job_kind, Job::release),
            Command::SaveResult { stream, name } => self.with_job(JobKind::Download, |job| job.save(stream, &name)),
            Command::SaveText { text, name } => self.with_host(|host| host.save_text(&text, &name)),
            Command::Query(ticket, query) => self.with_host(|host| {
                host.query(query, move |reply| self.act(|state| state.hear_host_reply(ticket, reply)))
            }),
            Command::Store { key, value } if !self.with_host(|host| host.store(&key, value.as_deref())) => {
                self.act(|state| state.hear_not_stored(&key))
            }
            Command::Store { .. } => {}
            Command::AddPassword(password) => self.with_host(|host| host.add_password(&password)),
            Command::Tell(told) => self.with_host(|host| match told {
                PortalEvent::Change(mapping) => host.tell("change", to_js(&mapping)),
                PortalEvent::Error(error) => host.tell("error", to_js(&error)),
                PortalEvent::Cancel => host.tell("cancel", JsValue::NULL),
            }),
            Command::FocusViewer => self.focus_viewer(),
        }
    }

    fn with_job(self, job_kind: JobKind, act: impl FnOnce(&Job)) {
        self.workers.with_value(|workers| workers.jobs.get(&job_kind).map(act));
    }

    pub fn with_host<T>(self, act: impl FnOnce(&Host) -> T) -> T {
        self.workers.with_value(|workers| act(&workers.host))
    }

    pub fn stop_workers(self) {
        self.workers.update_value(|workers| (workers.preview, workers.jobs) = Default::default());
    }

    /// Another tab may have kept a mapping meanwhile.
    pub fn recall(self) {
        if self.mode == Mode::Site {
            let stored = self.with_host(Host::all_stored);
            self.act(|state| state.recall(&stored));
        }
    }

    pub fn open(self, files: Vec<File>) {
        self.recall();
        self.act(|state| state.open_all(files));
    }

    pub fn focus_viewer(self) {
        self.viewer.get_untracked().inspect(|viewer| drop(viewer.focus()));
    }

    pub fn can_edit(self) -> bool {
        self.mode != Mode::Preview
    }

    /// The focused record.
    pub fn with_record<T>(self, read: impl FnOnce(&Record) -> T) -> Option<T> {
        self.mapping.read().record(self.focus.get().record_type).map(read)
    }

    pub fn with_field<T>(self, read: impl FnOnce(&Field) -> T) -> Option<T> {
        let place = self.focus.get().field?;
        self.with_record(|record| record.fields.get(place).map(read))?
    }

    pub fn hover_over(self, spot: Option<Spot>) {
        if self.hover.get_untracked() != spot {
            self.hover.set(spot);
        }
    }

    /// The value that is pointed at, or else the one under the cursor.
    pub fn spot(self) -> Option<Spot> {
        let Cursor { index, position, .. } = self.cursor.get();
        self.hover.get().or_else(|| self.state().spot_at(index, position))
    }
}
