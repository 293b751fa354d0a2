//! Several finished files as one zip, a piece at a time.

use std::collections::VecDeque;

use fanfold_core::Scratch;
use fanfold_protocol::Diagnostic;

use crate::spool::Spool;
use crate::zipper::{LARGE, Zipper};

pub struct Archive {
    zipper: Zipper,
    waiting: VecDeque<(String, Spool)>,
    current: Spool,
    /// Files that are yet to be added.
    expected: usize,
}

impl Archive {
    pub fn new(files: usize) -> Self {
        Self { zipper: Zipper::default(), waiting: VecDeque::new(), current: Spool::default(), expected: files }
    }

    pub fn add(&mut self, name: String, content: Spool) {
        self.waiting.push_back((name, content));
        self.expected -= 1;
    }

    /// No more files will be added.
    pub fn close(&mut self) {
        self.expected = 0;
    }

    /// Replaces `bytes` with the next piece, which may be empty, and says whether there was one.
    pub fn take(&mut self, bytes: &mut Vec<u8>, scratch: &mut Scratch) -> Result<bool, Diagnostic> {
        if self.current.take(bytes, scratch)? {
            self.zipper.write(bytes);
        } else if let Some((name, spool)) = self.waiting.pop_front() {
            self.zipper.start(&name, spool.size() > LARGE)?;
            self.current = spool;
        } else if self.expected == 0 && !self.zipper.is_closed() {
            self.zipper.close();
        } else {
            return Ok(false);
        }
        bytes.clear();
        self.zipper.drain_into(bytes);
        Ok(true)
    }
}
