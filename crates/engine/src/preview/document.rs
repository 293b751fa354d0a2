//! The preview of a PDF or a workbook: it makes the text that the mapping asks for, and shows that.

use fanfold_discover::Laid;
use fanfold_mapping::DocumentSettings;
use fanfold_protocol::{Diagnostic, Envelope, Extent, Reply, Request};

use super::{Preview, PreviewStep};

/// It never needs bytes.
pub struct DocumentPreview {
    name: String,
    laid: Laid,
    /// What the text is for. The document may have filled them in.
    asked: DocumentSettings,
    text: Vec<u8>,
    revision: u32,
    /// Of the text's start, until the text is whole. None before there is any.
    preview: Option<Preview>,
    is_whole: bool,
    /// What the preview of the whole text is to be asked.
    waiting: Vec<Request>,
}

/// Whether the start of a text can answer it for the time being.
fn is_for_show(request: &Request) -> bool {
    use Request::{Lines, QuickGuess, Readings, Rows, SetMapping};
    matches!(request, SetMapping { .. } | QuickGuess { .. } | Lines { .. } | Readings { .. } | Rows { .. })
}

/// What the start of a text may tell. Its counts, totals and end are not the file's.
fn for_now(reply: Reply) -> Option<Reply> {
    match reply {
        Reply::Extent(extent) => Some(Reply::Extent(Extent { done: false, failure: None, ..extent })),
        Reply::Checked(_) | Reply::Expects(_) => None,
        reply => Some(reply),
    }
}

impl DocumentPreview {
    pub fn new(name: &str, bytes: Vec<u8>) -> Result<Self, Diagnostic> {
        let laid = Laid::new(fanfold_sources::open_document(bytes)?);
        let (asked, text, waiting) = Default::default();
        Ok(Self { name: name.into(), laid, asked, text, revision: 0, preview: None, is_whole: false, waiting })
    }

    pub fn request(&mut self, request: Request) {
        if let Request::SetMapping { revision, mapping, .. } = &request {
            let settings = mapping.input.document();
            self.revision = *revision;
            if settings != self.asked && settings != self.laid.started.settings {
                (self.asked, self.preview, self.is_whole, self.waiting) = (settings, None, false, Vec::new());
            }
        }
        match &mut self.preview {
            Some(preview) if self.is_whole => preview.request(request),
            Some(start) if matches!(request, Request::QuickGuess { .. }) => start.request(request),
            Some(start) if is_for_show(&request) => {
                start.request(request.clone());
                self.waiting.push(request);
            }
            _ => self.waiting.push(request),
        }
    }

    pub fn step(&mut self) -> Result<PreviewStep, Diagnostic> {
        let Some(preview) = &mut self.preview else { return self.unpack() };
        Ok(match preview.step() {
            PreviewStep::Need { offset, len } => {
                let rest = &self.text[offset as usize..preview.blocks.size as usize];
                preview.feed(offset, rest[..rest.len().min(len as usize)].into());
                PreviewStep::Working
            }
            step if self.is_whole => step,
            PreviewStep::Reply(envelope) => {
                for_now(envelope.reply).map_or(PreviewStep::Working, |reply| self.tell(reply))
            }
            PreviewStep::Working => PreviewStep::Working,
            PreviewStep::Idle => self.unpack()?,
        })
    }

    fn unpack(&mut self) -> Result<PreviewStep, Diagnostic> {
        if self.preview.is_none() {
            self.text.clear();
            self.laid.start(&self.asked)?;
        }
        let (share, size) = (self.laid.read(&mut self.text)?, self.text.len() as u64);
        self.is_whole = share >= 1.0;
        if self.is_whole || self.preview.is_none() {
            let preview = self.preview.insert(Preview::new(&self.name, size));
            // Only the whole one may have the document, since to ask for another text would stop this one.
            if self.is_whole {
                preview.sample = std::mem::take(&mut preview.sample).with_document(self.laid.clone());
            }
            std::mem::take(&mut self.waiting).into_iter().for_each(|request| self.request(request));
        }
        Ok(self.tell(Reply::Unpacking { share, size, sheets: self.laid.started.sheets.clone() }))
    }

    fn tell(&self, reply: Reply) -> PreviewStep {
        PreviewStep::Reply(Box::new(Envelope { revision: self.revision, reply }))
    }
}
