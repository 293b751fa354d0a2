//! Output that may have to wait its turn.

use std::collections::VecDeque;

use fanfold_core::{Kept, Scratch};
use fanfold_protocol::Diagnostic;

/// Bytes that a waiting spool gathers before they go to scratch.
const PIECE: usize = 64 << 10;

#[derive(Debug, Default)]
pub struct Spool {
    pieces: VecDeque<Kept>,
    size_of_pieces: u64,
    /// The latest bytes; writers append here.
    pub tail: Vec<u8>,
}

impl Spool {
    pub fn size(&self) -> u64 {
        self.size_of_pieces + self.tail.len() as u64
    }

    /// Hands a long tail to scratch. Call it on a spool that is not being drained.
    pub fn park(&mut self, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        if self.tail.len() >= PIECE { self.cut(scratch) } else { Ok(()) }
    }

    fn cut(&mut self, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        self.size_of_pieces += self.tail.len() as u64;
        self.pieces.push_back(scratch.keep(self.tail.as_slice())?);
        self.tail.clear();
        Ok(())
    }

    /// Adds so many bytes to the end, without reading them back if they are in scratch.
    pub fn push(&mut self, piece: Kept, size: u64, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        if !self.tail.is_empty() {
            self.cut(scratch)?;
        }
        self.pieces.push_back(piece);
        self.size_of_pieces += size;
        Ok(())
    }

    /// Moves all of `other` to the end, without reading back what is in scratch.
    pub fn append(&mut self, other: &mut Self, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        if !other.pieces.is_empty() {
            self.cut(scratch)?;
            self.pieces.append(&mut other.pieces);
            self.size_of_pieces += std::mem::take(&mut other.size_of_pieces);
        }
        self.tail.append(&mut other.tail);
        Ok(())
    }

    /// Replaces `bytes` with the next piece, and says whether there was one.
    pub fn take(&mut self, bytes: &mut Vec<u8>, scratch: &mut Scratch) -> Result<bool, Diagnostic> {
        if let Some(piece) = self.pieces.pop_front() {
            *bytes = scratch.fetch(piece)?;
            self.size_of_pieces -= bytes.len() as u64;
            return Ok(true);
        }
        if self.tail.is_empty() {
            return Ok(false);
        }
        bytes.clear();
        std::mem::swap(bytes, &mut self.tail);
        Ok(true)
    }
}
