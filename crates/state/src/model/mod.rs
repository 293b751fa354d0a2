//! The data: [`State`](state::State) and the types that it holds. Nothing here imports from the rest of the crate.

pub mod batch;
pub mod command;
pub mod cursor;
pub mod download;
pub mod early;
pub mod history;
pub mod opening;
pub mod portal;
pub mod screen;
pub mod seen;
pub mod session;
pub mod set_aside;
pub mod shared;
pub mod state;
pub mod stored;
pub mod trial_run;
pub mod work;
