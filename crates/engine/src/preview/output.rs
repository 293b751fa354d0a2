//! The first bytes of the download, from the very job that would write it.

use fanfold_core::Scratch;
use fanfold_mapping::{Format, Mapping};
use fanfold_protocol::{Diagnostic, Options, Reply};

use super::blocks::ReadAhead;
use super::context::{Context, Turn};
use crate::display::{OUTPUT_BYTES, output_view};
use crate::job::{Job, Step};

/// Input after which what there is, is shown.
const MOST_INPUT_BYTES: u64 = 32 << 20;

pub struct OutputTask {
    job: Result<Job, Diagnostic>,
    bytes: Vec<u8>,
}

impl OutputTask {
    pub fn new(mapping: &Mapping, name: &str, table: Option<String>) -> Self {
        let mut mapping = mapping.clone();
        let output = &mut mapping.output;
        let needs_table = !output.holds_all_tables() && output.format != Format::Fixed;
        output.table = output.table.take().or(table.filter(|_| needs_table));
        // Under a row limit, no row waits for its total.
        mapping.input.max_rows.get_or_insert(u64::MAX);
        let options = Options { keep_going: true, ..Options::default() };
        Self { job: Job::new(&mapping, vec![name.into()], options, Scratch::new(None)), bytes: Vec::new() }
    }

    pub fn step(&mut self, context: &Context) -> Turn {
        let step = self.job.as_mut().map_err(|error| error.clone()).and_then(|job| Ok((job.step()?, job)));
        let is_whole = match step {
            Err(error) => return Turn::Answers(Reply::Output(Err(error))),
            // These formats have no first bytes before they have had their last row.
            Ok(_) if context.mapping.output.format.is_container() => false,
            Ok((Step::Need { offset, .. }, job)) if offset < MOST_INPUT_BYTES => {
                match context.blocks.next(offset, ReadAhead::Screenful) {
                    Ok(Some(bytes)) => job.feed(bytes),
                    Ok(None) => job.end_source(),
                    Err(want) => return Turn::Wants(want),
                }
                return Turn::Working;
            }
            Ok((Step::Output(_), job)) if self.bytes.len() + job.output().len() <= OUTPUT_BYTES => {
                self.bytes.extend_from_slice(job.output());
                return Turn::Working;
            }
            Ok((Step::Output(_), job)) => {
                self.bytes.extend_from_slice(&job.output()[..OUTPUT_BYTES - self.bytes.len()]);
                false
            }
            Ok((Step::Progress, _)) => return Turn::Working,
            Ok((step, _)) => step == Step::Done,
        };
        Turn::Answers(Reply::Output(Ok(output_view(std::mem::take(&mut self.bytes), is_whole, context.mapping))))
    }
}
