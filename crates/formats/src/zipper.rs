//! A zip that is written as a stream, and whose bytes can be taken as they come.

use std::cell::RefCell;
use std::io::Write;
use std::rc::Rc;

use fanfold_protocol::{Diagnostic, DiagnosticKind};
use zip::write::{SimpleFileOptions, StreamWriter};
use zip::{CompressionMethod, ZipWriter};

/// Bytes in a member, past which it may need Zip64. Some tools still stumble on that, Excel among them.
pub const LARGE: u64 = 3_500_000_000;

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

pub struct Zipper {
    /// None once it is closed.
    zip: Option<ZipWriter<StreamWriter<Outlet>>>,
    outlet: Outlet,
}

impl Zipper {
    pub fn new() -> Self {
        let outlet = Outlet::default();
        Self { zip: Some(ZipWriter::new_stream(outlet.clone())), outlet }
    }

    pub fn is_closed(&self) -> bool {
        self.zip.is_none()
    }

    pub fn start(&mut self, name: &str, is_large: bool) -> Result<(), Diagnostic> {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
        self.zip
            .iter_mut()
            .try_for_each(|zip| zip.start_file(name, options.compression_level(Some(2)).large_file(is_large)))
            .map_err(failed)
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.zip.iter_mut().try_for_each(|zip| zip.write_all(bytes)).map_err(failed)
    }

    pub fn close(&mut self) -> Result<(), Diagnostic> {
        self.zip.take().map_or(Ok(()), |zip| zip.finish().map(drop)).map_err(failed)
    }

    pub fn drain_into(&mut self, out: &mut Vec<u8>) {
        out.append(&mut self.outlet.0.borrow_mut());
    }
}

fn failed(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(DiagnosticKind::Host, format!("the zip could not be written: {error}"))
}
