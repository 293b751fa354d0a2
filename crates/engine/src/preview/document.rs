//! The preview of a PDF or a workbook: it makes the text that the mapping asks for, and shows that.

use fanfold_discover::Laid;
use fanfold_mapping::DocumentSettings;
use fanfold_protocol::{Diagnostic, Envelope, Reply, Request};

use super::{Preview, PreviewStep};

/// It never needs bytes.
pub struct DocumentPreview {
    name: String,
    laid: Laid,
    /// What the text is for. The document may have filled them in.
    asked: DocumentSettings,
    is_started: bool,
    text: Vec<u8>,
    revision: u32,
    /// None until the text is whole. Requests wait till then.
    preview: Option<Preview>,
    waiting: Vec<Request>,
}

impl DocumentPreview {
    pub fn new(name: &str, bytes: Vec<u8>) -> Result<Self, Diagnostic> {
        let laid = Laid::new(fanfold_sources::open_document(bytes)?);
        let (asked, text, waiting) = Default::default();
        Ok(Self { name: name.into(), laid, asked, is_started: false, text, revision: 0, preview: None, waiting })
    }

    pub fn request(&mut self, request: Request) {
        if let Request::SetMapping { revision, mapping, .. } = &request {
            let settings = mapping.input.document();
            self.revision = *revision;
            if settings != self.asked && settings != self.laid.started.settings {
                (self.asked, self.is_started, self.preview, self.waiting) = (settings, false, None, Vec::new());
            }
        }
        match &mut self.preview {
            Some(preview) => preview.request(request),
            None => self.waiting.push(request),
        }
    }

    pub fn step(&mut self) -> Result<PreviewStep, Diagnostic> {
        let Some(preview) = &mut self.preview else { return self.unpack() };
        let step = preview.step();
        let PreviewStep::Need { offset, len } = step else { return Ok(step) };
        let rest = &self.text[offset as usize..];
        preview.feed(offset, rest[..rest.len().min(len as usize)].into());
        Ok(PreviewStep::Working)
    }

    fn unpack(&mut self) -> Result<PreviewStep, Diagnostic> {
        if !std::mem::replace(&mut self.is_started, true) {
            self.text.clear();
            self.laid.start(&self.asked)?;
        }
        let (share, size) = (self.laid.read(&mut self.text)?, self.text.len() as u64);
        if share >= 1.0 {
            let preview = self.preview.insert(Preview::new(&self.name, size));
            preview.sample = std::mem::take(&mut preview.sample).with_document(self.laid.clone());
            self.waiting.drain(..).for_each(|request| preview.request(request));
        }
        let reply = Reply::Unpacking { share, size, sheets: self.laid.started.sheets.clone() };
        Ok(PreviewStep::Reply(Box::new(Envelope { revision: self.revision, reply })))
    }
}
