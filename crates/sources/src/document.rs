//! PDFs and workbooks. Their readers are large, so each host brings them when it needs them.

use std::sync::RwLock;

use fanfold_mapping::{Code, Diagnostic, DiagnosticKind, DocumentSettings, limits};

/// A PDF, a zip such as an xlsx, xlsb or ods, and the compound file of an xls.
const SIGNATURES: [&[u8]; 3] = [b"%PDF-", b"PK\x03\x04", b"\xD0\xCF\x11\xE0"];

/// What the text of every [`Document`] starts with.
pub const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// What a document is to be read with.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Started {
    /// Those that were asked for, with what they left open filled in.
    pub settings: DocumentSettings,
    /// The names of the sheets that have cells.
    pub sheets: Vec<String>,
}

/// Its text is UTF-8 with a byte-order mark, so that no encoding in a mapping can garble it.
pub trait Document: Send {
    /// Goes to the start of the text that these settings give.
    fn start(&mut self, settings: &DocumentSettings) -> Result<Started, Diagnostic>;

    /// Appends some more lines, and gives the share that is then done: 1 at the end.
    fn read(&mut self, text: &mut Vec<u8>) -> Result<f32, Diagnostic>;
}

pub type Opener = Box<dyn Fn(Vec<u8>) -> Result<Box<dyn Document>, Diagnostic> + Send + Sync>;

static OPENER: RwLock<Option<Opener>> = RwLock::new(None);

/// The host's opener knows of any password, so nothing else has to.
pub fn use_documents(opener: Opener) {
    *OPENER.write().expect("no opener panics") = Some(opener);
}

pub fn is_document(head: &[u8]) -> bool {
    SIGNATURES.iter().any(|signature| head.starts_with(signature))
}

pub(crate) fn check_size(bytes: usize) -> Result<(), Diagnostic> {
    if bytes <= limits::DOCUMENT_BYTES {
        return Ok(());
    }
    let message = format!("a PDF or a workbook may have at most {} MB. Split it.", limits::DOCUMENT_BYTES / 1_000_000);
    Err(Diagnostic::refusal(Code::TooLarge, message))
}

pub fn open_document(bytes: Vec<u8>) -> Result<Box<dyn Document>, Diagnostic> {
    check_size(bytes.len())?;
    match &*OPENER.read().expect("no opener panics") {
        Some(open) => open(bytes),
        None => Err(Diagnostic::new(DiagnosticKind::Host, "the readers of PDF and workbooks are not loaded.")),
    }
}
