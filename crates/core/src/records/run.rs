//! The usual stretch of a plain table, read a column at a time.
//!
//! Where no line depends on another, each field's work is one tight loop over many lines. The run
//! ends before the first line that is unusual in any way, which is then read as any line is.

use fanfold_values::Span;

use super::assemble::Assembler;
use crate::batch::{Fate, LineEntry, NONE};
use crate::lines::{LineReader, RunLine};

const LINES: usize = 128;
/// Bytes of values that a run may yield, however its fields overlap.
const VALUE_BYTES: usize = 1 << 20;

impl Assembler<'_> {
    /// For a stateless program. Says whether it read any lines.
    #[inline(never)]
    pub fn take_run(&mut self, reader: &mut LineReader) -> bool {
        let Some(record_type) = self.program.types.first() else { return false };
        let (Some(quick), Some(page)) = (&record_type.quick, self.window.idle_page()) else { return false };
        let (run, last) = (&mut self.buffers.run, std::mem::take(&mut self.buffers.last_run));
        let weight = record_type.weight + quick.most_bytes(LineReader::LONGEST_IN_RUN);
        // Work past a bad line is wasted, so a run is at most twice the last.
        reader.peek_run((last * 2 + 1).min(LINES).min(VALUE_BYTES / weight.max(1)), run);

        let gaps = record_type.gaps.first().map_or(&[][..], |gaps| &gaps.ranges);
        let is_usual = |line: &&RunLine| {
            let is_blank = |gap| run.offsets(line, gap).is_some_and(|offsets| !run.text.has_ink(offsets));
            run.text.has_ink(line.text.clone()) && gaps.iter().take_while(|gap| gap.start < line.width).all(is_blank)
        };
        // Only other text than ASCII can be lacking in the output's encoding.
        let writable = if self.program.narrow_output.is_some() { run.ascii_lines() } else { run.lines.len() };
        let usual = run.lines[..writable].iter().take_while(is_usual).count();
        if usual == 0 {
            return false;
        }

        let batch = &mut self.state.batch;
        let base = batch.append(run.text.text().bytes()).range().start;
        let good = quick.cut_run(run, usual, base, &mut batch.text, &mut batch.columns[0]);
        if good == 0 {
            batch.text.truncate(base);
            return false;
        }
        let (row, number) = (batch.add_rows(0, batch.end(), good), reader.numbers_in(run));
        batch.lines.extend(run.lines[..good].iter().enumerate().map(|(nth, line)| LineEntry {
            number: number(nth),
            page,
            starts_page: false,
            fate: Fate::Row,
            record_type: Some(0),
            nth: 0,
            overprints: 0,
            text: Span::new(base + line.text.start..base + line.text.end),
            row: row + nth as u32,
            occurrences: 0,
            fault: NONE,
        }));
        batch.weight += good * (record_type.weight + quick.most_bytes(run.text.text().len() / run.lines.len()));
        reader.skip_run(run, good);
        self.window.pass(good);
        self.buffers.last_run = good;
        true
    }
}
