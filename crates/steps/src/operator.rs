//! What every step is: something that is given chunks, and gives chunks.

use fanfold_core::{Chunk, Origin, Scratch};
use fanfold_protocol::{Code, Diagnostic, DiagnosticKind, Reject, StepCount};
use fanfold_values::Column;

/// The rows that a step goes through in one pull, so that the job soon gets control back.
pub const ROWS_AT_A_TIME: usize = 10_000;

pub enum Pull {
    Chunk(Chunk),
    /// No rows yet, but there is more to do.
    Working,
    /// There is nothing to do until the step is given rows, or told that there are no more.
    Nothing,
}

impl Pull {
    /// The chunk if it has rows, and otherwise whether to pull again.
    pub fn of(chunk: Chunk, has_more: bool) -> Self {
        if !chunk.is_empty() {
            Self::Chunk(chunk)
        } else if has_more {
            Self::Working
        } else {
            Self::Nothing
        }
    }
}

pub trait Operator {
    /// Takes rows, and may give some at once.
    fn push(&mut self, chunk: Chunk, context: &mut Context) -> Result<Option<Chunk>, Diagnostic>;

    /// Does a bounded piece of what is left to do. It is called until nothing is, before the next push.
    fn pull(&mut self, _has_ended: bool, _context: &mut Context) -> Result<Pull, Diagnostic> {
        Ok(Pull::Nothing)
    }

    /// For a join: takes rows of the right side, which all come before the left's.
    fn push_right(&mut self, _chunk: Chunk, _context: &mut Context) -> Result<(), Diagnostic> {
        unreachable!("only a join has a right side")
    }

    /// For a pivot that has had its last row: the names of the columns that it has found.
    fn found_columns(&self) -> Vec<String> {
        Vec::new()
    }
}

pub struct Context<'a> {
    pub scratch: &'a mut Scratch,
    pub files: &'a [String],
    pub rejects: &'a mut Vec<Reject>,
    pub count: &'a mut StepCount,
    /// The step's number, from 1, and the columns that it is given.
    pub number: usize,
    pub columns: &'a [Column],
    pub result: Option<&'a String>,
    /// Rows that the step leaves for now, to be given to it again once the others have passed.
    pub left_over: &'a mut Option<Chunk>,
}

impl Context<'_> {
    fn placed(&self, why: Diagnostic) -> Diagnostic {
        why.in_step(self.number, &self.count.step).in_result(self.result)
    }

    /// What ends the job, since the rows as a whole do not suit the step.
    pub fn failure(&self, message: String) -> Diagnostic {
        self.placed(Diagnostic::new(DiagnosticKind::Data, message))
    }

    pub fn reject(&mut self, origin: Origin, field: Option<&str>, why: Diagnostic, text: String) {
        self.count.rejected += 1;
        let code = if why.code == Code::Other { Code::Expression } else { why.code };
        let why = self.placed(why.with_kind(DiagnosticKind::Reject).with_code(code));
        let why = why.in_file(&self.files[origin.file as usize]).on_line(origin.line).in_field(field);
        self.rejects.push(Reject { why, text });
    }

    pub fn reject_row(&mut self, chunk: &Chunk, row: usize, field: Option<&str>, why: Diagnostic) {
        let shown = (0..self.columns.len()).filter(|&column| !self.columns[column].is_hidden());
        self.reject(chunk.origins[row], field, why, chunk.text_of(row, shown));
    }
}
