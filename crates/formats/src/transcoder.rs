//! Turns the UTF-8 that text formats are first written in into the output's encoding.

use fanfold_core::Encoding;
use fanfold_mapping::Output;
use fanfold_protocol::Diagnostic;

pub struct Transcoder {
    encoding: Encoding,
    needs_bom: bool,
}

impl Transcoder {
    pub fn new(output: &Output) -> Result<Self, Diagnostic> {
        let encoding = Encoding::for_label(output.encoding_label())
            .map_err(|what| Diagnostic::mapping(format!("output: {what}")))?;
        if output.bom && !encoding.is_unicode() {
            return Err(Diagnostic::mapping(format!(
                "output: {} has no byte-order mark; take bom away",
                encoding.name()
            )));
        }
        // Plain `utf-16` leaves the byte order to the mark.
        let needs_bom = output.bom || output.encoding_label().eq_ignore_ascii_case("utf-16");
        Ok(Self { encoding, needs_bom })
    }

    /// Appends to `out` what `write` writes.
    pub fn write(
        &mut self,
        out: &mut Vec<u8>,
        write: impl FnOnce(&mut Vec<u8>) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let start = out.len();
        if std::mem::take(&mut self.needs_bom) {
            out.extend_from_slice("\u{FEFF}".as_bytes());
        }
        write(out)?;
        if self.encoding.is_utf8() {
            return Ok(());
        }
        let text = out.split_off(start);
        // Values were checked as they were read, so what is left to lack is in the mapping.
        self.encoding.encode(&String::from_utf8_lossy(&text), out).map_err(|lacking| {
            Diagnostic::mapping(format!(
                "output: {} has no “{lacking}”. Rename the field, or choose another encoding.",
                self.encoding.name()
            ))
        })
    }
}
