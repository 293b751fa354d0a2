//! Several finished files as one zip, a piece at a time.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::Write;
use std::rc::Rc;

use fanfold_core::Scratch;
use fanfold_protocol::{Error, ErrorKind};
use zip::write::{SimpleFileOptions, StreamWriter};
use zip::{CompressionMethod, ZipWriter};

use crate::Spool;

/// Lets the bytes out while the zip writer still owns its sink.
#[derive(Clone, Default)]
struct Outlet(Rc<RefCell<Vec<u8>>>);

impl Write for Outlet {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

pub struct Archive {
    zip: Option<ZipWriter<StreamWriter<Outlet>>>,
    outlet: Outlet,
    waiting: VecDeque<(String, Spool)>,
    current: Spool,
}

impl Archive {
    pub fn new(files: impl IntoIterator<Item = (String, Spool)>) -> Self {
        let outlet = Outlet::default();
        let zip = Some(ZipWriter::new_stream(outlet.clone()));
        Self { zip, outlet, waiting: files.into_iter().collect(), current: Spool::default() }
    }

    /// Replaces `bytes` with the next piece, which may be empty, and says whether there was one.
    pub fn take(&mut self, bytes: &mut Vec<u8>, scratch: &mut Scratch) -> Result<bool, Error> {
        let Some(zip) = &mut self.zip else { return Ok(false) };
        if self.current.take(bytes, scratch)? {
            zip.write_all(bytes).map_err(failed)?;
        } else if let Some((name, spool)) = self.waiting.pop_front() {
            // Zip64 only where it is needed, since some tools still stumble on it.
            let is_large = spool.size() > 3_500_000_000;
            let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
            zip.start_file(name, options.compression_level(Some(1)).large_file(is_large)).map_err(failed)?;
            self.current = spool;
        } else if let Some(zip) = self.zip.take() {
            zip.finish().map_err(failed)?;
        }
        *bytes = self.outlet.0.take();
        Ok(true)
    }
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Host, format!("the zip could not be written: {error}"))
}
