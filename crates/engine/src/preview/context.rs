//! What a preview's task is given for its turn, and what it gives back.

use std::cell::OnceCell;

use fanfold_discover::{Sample, Stretches};
use fanfold_mapping::Mapping;
use fanfold_protocol::Reply;

use super::blocks::{Blocks, Want};

/// What every task may consult.
pub struct Context<'a> {
    pub mapping: &'a Mapping,
    pub sample: &'a Sample,
    pub blocks: &'a Blocks,
    pub stretches: &'a OnceCell<Stretches>,
}

impl Context<'_> {
    pub fn stretches(&self) -> &Stretches {
        self.stretches.get_or_init(|| self.sample.lines(&self.mapping.settled_input()))
    }
}

/// What a task did with its turn.
#[expect(clippy::large_enum_variant, reason = "a turn is returned and used, never stored")]
pub enum Turn {
    Answers(Reply),
    Wants(Want),
    Working,
    AwaitsIndex,
    AwaitsCheck,
}
