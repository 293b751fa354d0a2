//! Makes text of a source that turns out to be gzip or a document, and lets any other through.

use std::borrow::Cow;
use std::io::Write;

use fanfold_mapping::{Code, Diagnostic, DiagnosticKind, DocumentSettings, Repair, Sheet, limits};
use flate2::write::MultiGzDecoder;

use crate::document::{Document, check_size, is_document, open_document};

const GZIP: [u8; 3] = [0x1F, 0x8B, 0x08];
/// Bytes that tell any format from the others.
const SIGNATURE_BYTES: usize = 5;

/// Unpacked bytes to give at a time, however well they were packed.
const PIECE: usize = 256 << 10;

#[derive(Default)]
pub struct Unpacker {
    /// Bytes fed and not yet given or unpacked.
    input: Vec<u8>,
    used: usize,
    stage: Stage,
    finished: bool,
    settings: DocumentSettings,
}

#[derive(Default)]
enum Stage {
    #[default]
    Unknown,
    Plain,
    Packed(Box<MultiGzDecoder<Vec<u8>>>),
    /// A document, which can be opened only when all of it has come.
    Gathering,
    Document(Box<dyn Document>),
    Drained,
}

impl Unpacker {
    pub fn new(settings: DocumentSettings) -> Self {
        Self { settings, ..Self::default() }
    }

    /// Whether a file that starts so is other than its text.
    pub fn recognises(head: &[u8]) -> bool {
        head.starts_with(&GZIP) || is_document(head)
    }

    pub fn holds_document(&self) -> bool {
        matches!(self.stage, Stage::Gathering)
    }

    /// About the first `most` bytes that `packed` holds, and whether they are all. `is_whole` says that it is the whole file.
    pub fn head(packed: &[u8], is_whole: bool, most: usize) -> Result<(Vec<u8>, bool), Diagnostic> {
        let (mut gunzip, mut head) = (Self { input: packed.into(), finished: is_whole, ..Self::default() }, Vec::new());
        while head.len() < most && gunzip.advance(|plain| head.extend_from_slice(plain))? {}
        Ok((head, gunzip.is_drained()))
    }

    /// The text of a layout that may have come as a document: of several sheets, each under its name. Of one that is
    /// too long, enough to tell so.
    pub fn layout(file: &[u8]) -> Result<Cow<'_, [u8]>, Diagnostic> {
        if !is_document(file) {
            return Ok(file.into());
        }
        let (mut document, mut text) = (open_document(file.into())?, Vec::new());
        let names = document.start(&DocumentSettings::default())?.sheets;
        for name in if names.len() > 1 { names.into_iter().map(Some).collect() } else { vec![None] } {
            if let Some(title) = &name {
                text.extend_from_slice(format!("\n{title}\n").as_bytes());
                document.start(&DocumentSettings {
                    sheet: Some(Sheet { name, ..Sheet::default() }),
                    ..DocumentSettings::default()
                })?;
            }
            while text.len() <= limits::MAPPING_BYTES && document.read(&mut text)? < 1.0 {}
        }
        Ok(text.into())
    }

    /// Takes the next bytes. Plain ones go straight to `take`.
    pub fn feed(&mut self, bytes: &[u8], take: impl FnOnce(&[u8])) {
        if matches!(self.stage, Stage::Plain) && self.input.is_empty() {
            take(bytes);
        } else {
            self.input.extend_from_slice(bytes);
        }
    }

    pub fn finish(&mut self) {
        self.finished = true;
    }

    /// Whether the source has ended and all of it has been given.
    pub fn is_drained(&self) -> bool {
        matches!(self.stage, Stage::Drained)
    }

    /// Gives `take` a piece of what was fed, and says whether it got further. If not, it needs bytes.
    pub fn advance(&mut self, take: impl FnOnce(&[u8])) -> Result<bool, Diagnostic> {
        match &mut self.stage {
            // A program's first line may be all that comes for a while.
            Stage::Unknown if self.input.len() < SIGNATURE_BYTES && !self.input.contains(&b'\n') && !self.finished => {
                return Ok(false);
            }
            Stage::Unknown if is_document(&self.input) => self.stage = Stage::Gathering,
            Stage::Unknown if Self::recognises(&self.input) => {
                self.stage = Stage::Packed(Box::new(MultiGzDecoder::new(Vec::new())))
            }
            Stage::Unknown => self.stage = Stage::Plain,
            Stage::Drained => return Ok(false),
            Stage::Gathering if !self.finished => return check_size(self.input.len()).map(|()| false),
            Stage::Gathering => {
                self.stage = Stage::Document(open_and_start(std::mem::take(&mut self.input), &self.settings)?)
            }
            Stage::Document(document) => {
                let mut text = Vec::new();
                if document.read(&mut text)? >= 1.0 {
                    self.stage = Stage::Drained;
                }
                take(&text);
            }
            _ if self.input.is_empty() && !self.finished => return Ok(false),
            Stage::Plain if self.input.is_empty() => self.stage = Stage::Drained,
            Stage::Plain => take(&std::mem::take(&mut self.input)),
            Stage::Packed(decoder) if self.input.is_empty() => {
                decoder.try_finish().map_err(damaged)?;
                take(decoder.get_ref());
                self.stage = Stage::Drained;
            }
            Stage::Packed(decoder) => {
                while decoder.get_ref().len() < PIECE && self.used < self.input.len() {
                    match decoder.write(&self.input[self.used..]).map_err(damaged)? {
                        0 => return Err(damaged("it has bytes past its end")),
                        written => self.used += written,
                    }
                }
                if self.used == self.input.len() {
                    self.input.clear();
                    self.used = 0;
                }
                take(decoder.get_ref());
                decoder.get_mut().clear();
            }
        }
        Ok(true)
    }
}

/// No sheet is passed over unasked.
fn open_and_start(bytes: Vec<u8>, settings: &DocumentSettings) -> Result<Box<dyn Document>, Diagnostic> {
    let mut document = open_document(bytes)?;
    let sheets = document.start(settings)?.sheets;
    if sheets.len() > 1 && settings.sheet.as_ref().is_none_or(|sheet| sheet.name.is_none()) {
        let message = format!("the workbook has several sheets: “{}”.", sheets.join("”, “"));
        return Err(Diagnostic::refusal(Code::WhichSheet, message).with_repair(Repair::ChooseSheet));
    }
    Ok(document)
}

fn damaged(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(DiagnosticKind::Data, format!("the gzip file is cut off or damaged ({error}). Get a fresh copy."))
}
