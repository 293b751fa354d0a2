//! One file for each command.

pub mod completions;
pub mod convert;
pub mod guess;
pub mod import;
pub mod pipe;
pub mod run;
pub mod view;
