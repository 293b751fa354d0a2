//! The pass that counts lines and leaves checkpoints to start from. It depends on `input` alone.

use fanfold_core::{Line, LineCheckpoint, LineReader, Next};
use fanfold_discover::framing_fixes;
use fanfold_mapping::Input;
use fanfold_protocol::{Code, Diagnostic, Extent};

use super::blocks::{Blocks, ReadAhead, Want};

const LINES_PER_STEP: usize = 16_384;

pub struct Index {
    pub input: Input,
    reader: LineReader,
    checkpoints: Vec<LineCheckpoint>,
    line: Line,
    widest: u32,
    done: bool,
    failure: Option<Diagnostic>,
}

impl Index {
    pub fn new(input: &Input) -> Result<Self, Diagnostic> {
        let reader = LineReader::new(input)?;
        let checkpoints = vec![reader.checkpoint()];
        Ok(Self {
            input: input.clone(),
            reader,
            checkpoints,
            line: Line::default(),
            widest: 0,
            done: false,
            failure: None,
        })
    }

    pub fn is_done(&self) -> bool {
        self.done
    }

    /// Where the pass has come to.
    pub fn frontier(&self) -> LineCheckpoint {
        self.reader.checkpoint()
    }

    pub fn step(&mut self, blocks: &Blocks) -> Result<(), Want> {
        let mut outcome = Ok(());
        for _ in 0..LINES_PER_STEP {
            match self.reader.next(&mut self.line) {
                Ok(Next::Line) => self.widest = self.widest.max(self.line.width()),
                Ok(Next::NeedBytes) => {
                    outcome = blocks.feed(&mut self.reader, ReadAhead::WholeFile);
                    break;
                }
                ended => {
                    (self.done, self.failure) = (true, ended.err());
                    break;
                }
            }
        }
        if self.checkpoints.last().is_some_and(|last| last.index < self.frontier().index) {
            self.checkpoints.push(self.frontier());
        }
        outcome
    }

    /// The last checkpoint of those that are `before` some place, once the pass has come that far.
    pub fn checkpoint(&self, before: impl Fn(&LineCheckpoint) -> bool) -> Option<LineCheckpoint> {
        let passed = self.checkpoints.partition_point(before);
        (self.done || passed < self.checkpoints.len()).then(|| self.checkpoints[passed.max(1) - 1])
    }

    pub fn checkpoint_for(&self, index: u64) -> Option<LineCheckpoint> {
        if index == 0 { Some(self.checkpoints[0]) } else { self.checkpoint(|checkpoint| checkpoint.index <= index) }
    }

    pub fn reader_at(&self, checkpoint: LineCheckpoint) -> LineReader {
        self.reader.resume(checkpoint)
    }

    pub fn extent(&self, size: u64) -> Extent {
        let LineCheckpoint { index, offset, .. } = self.frontier();
        let estimate = index as f64 * size as f64 / offset.max(1) as f64;
        Extent {
            lines: if self.done { index } else { estimate as u64 },
            widest: self.widest,
            bytes_read: offset,
            done: self.done,
            failure: self.failure.clone().map(|error| {
                let fixes = if error.code == Code::NotText { Vec::new() } else { framing_fixes(&self.input) };
                (error, fixes)
            }),
        }
    }
}
