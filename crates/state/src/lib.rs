//! All that the page knows, and all that can be done to it, as plain Rust.
//!
//! [`State`] is a state machine. A person's action or a worker's report is a method that changes it. Then
//! [`State::settle`] works out what the screen now needs, and gives the [`Command`]s that the host is to carry out.
//! The host tells their results through more methods. Nothing here touches a file, a clock or the DOM, so the tests
//! drive it natively, with the real engine as their host.
//!
//! The data is in `model`. Each other module adds the methods or the words for one subject. An action need not ask for
//! what the screen shows, since `settle` compares what is wanted with what was asked. The state is cloned for every
//! action, so anything large belongs in a [`Shared`].

mod asking;
mod batch;
mod cursor;
mod downloading;
mod editing;
mod effects;
mod history;
mod joining;
pub mod messages;
mod model;
mod navigation;
mod new_steps;
mod opening;
mod periods;
mod portal;
mod proofs;
mod questions;
mod replies;
mod session;
mod stepping;
mod storing;
mod teaching;
mod trial_run;
mod writing;

use fanfold_protocol::Event;

pub use model::batch::{Batch, has_problems};
pub use model::command::{Command, File, HostQuery, HostReply, JobKind, JobOrder, PortalEvent};
pub use model::cursor::{Cursor, Focus, Spot};
pub use model::download::Download;
pub use model::history::History;
pub use model::opening::LoadPurpose;
pub use model::portal::Portal;
pub use model::screen::{Notice, Offer, OutputRecord, Tab, Viewport};
pub use model::seen::{Columns, Seen, Window};
pub use model::shared::Shared;
pub use model::state::{Mode, OpenFile, State};
pub use model::stored::StoredMappings;
pub use model::trial_run::TrialResult;
pub use new_steps::{Column, NewStep};
pub use periods::{file_column, set_file_column};
pub use portal::{Matching, label_of};
pub use proofs::{Proof, ProofStatus, Tie};
pub use questions::{AnswerAction, OpenQuestion};
pub use teaching::MEANINGS;
pub use writing::FieldSource;

impl State {
    /// To be called after each change. Gives what the host is to do, in order.
    pub fn settle(&mut self) -> Vec<Command> {
        self.ask_for_view();
        self.keep_trial_running();
        self.keep_checking_files();
        self.keep_portal_told();
        std::mem::take(&mut self.commands)
    }

    pub fn hear_job(&mut self, job_kind: JobKind, event: Event) {
        match job_kind {
            JobKind::Download => self.hear_download(event),
            JobKind::Trial => self.hear_trial_run(event),
            JobKind::Files => self.hear_files(event),
        }
    }
}
