//! A long document shows its first rows early, and nothing is counted until its text is whole.
#![cfg(not(target_arch = "wasm32"))]

use fanfold_engine::{DocumentPreview, PreviewStep};
use fanfold_mapping::{Diagnostic, DocumentSettings};
use fanfold_protocol::{Reply, Request};
use fanfold_sources::{Document, Started};

const PAGES: usize = 50;
const LINES: usize = 2000;

struct Pages(usize);

impl Document for Pages {
    fn start(&mut self, settings: &DocumentSettings) -> Result<Started, Diagnostic> {
        self.0 = 0;
        Ok(Started { settings: settings.clone(), sheets: Vec::new() })
    }

    fn read(&mut self, text: &mut Vec<u8>) -> Result<f32, Diagnostic> {
        for line in self.0 * LINES..(self.0 + 1) * LINES {
            text.extend(format!("A{line:06}  {:>6}.50\n", line % 997).bytes());
        }
        self.0 += 1;
        Ok(self.0 as f32 / PAGES as f32)
    }
}

fn next_reply(preview: &mut DocumentPreview) -> Option<Reply> {
    loop {
        match preview.step().unwrap() {
            PreviewStep::Reply(envelope) => return Some(envelope.reply),
            PreviewStep::Idle => return None,
            _ => {}
        }
    }
}

#[test]
fn rows_come_before_the_last_page_and_counts_after_it() {
    fanfold_sources::use_documents(Box::new(|_| Ok(Box::new(Pages(0)))));
    let mut preview = DocumentPreview::new("long.pdf", Vec::new()).unwrap();
    preview.request(Request::QuickGuess { in_hand: None });
    let (mut done, mut rows_at, mut counted) = (0.0, None, None);
    while let Some(reply) = next_reply(&mut preview) {
        match reply {
            Reply::Unpacking { share, .. } => done = share,
            Reply::QuickGuess(mapping) => {
                let table = mapping.records[0].name.clone();
                preview.request(Request::SetMapping { revision: 1, mapping, is_edited: false });
                preview.request(Request::Rows { table, first: 0, count: 5, columns: 0..2 });
            }
            Reply::Rows { rows, .. } => {
                assert_eq!(rows[0].cells[0].text, "A000000");
                rows_at.get_or_insert(done);
            }
            Reply::Extent(extent) => assert!(!extent.done || done == 1.0),
            Reply::Checked(checked) => {
                assert_eq!(done, 1.0);
                counted = Some(checked.summary.lines);
            }
            _ => {}
        }
    }
    assert!(rows_at.unwrap() < 0.1);
    assert_eq!(counted, Some((PAGES * LINES) as u64));
}
