//! What every format does for a job.

use fanfold_core::{Batch, Scratch};
use fanfold_protocol::Diagnostic;

use crate::helpers::Helpers;
use crate::spool::Spool;
use crate::xlsx::cover::Cover;

/// Writes one output file: `write` for each batch, then `finish`, then `write_held` until that gives None.
pub trait Writer {
    fn write(&mut self, batch: &Batch, out: &mut Spool, scratch: &mut Scratch) -> Result<(), Diagnostic>;

    fn finish(&mut self, out: &mut Spool, scratch: &mut Scratch) -> Result<(), Diagnostic>;

    /// After `finish`: writes the next piece of what had to wait for the last row, and gives the share
    /// that is done. None if nothing was left.
    fn write_held(&mut self, _out: &mut Spool, _scratch: &mut Scratch) -> Result<Option<f64>, Diagnostic> {
        Ok(None)
    }

    /// For a workbook, before `finish`. It takes the listings away.
    fn take_cover(&mut self, _cover: &mut Cover) {}

    /// For a format that has work to share out.
    fn take_helpers(&mut self, _helpers: Helpers) {}

    /// Text values that were given a leading `'`.
    fn formulas_escaped(&self) -> u64 {
        0
    }

    /// The sheets that were started because the one before was full.
    fn overflow_sheets(&self) -> u64 {
        0
    }
}
