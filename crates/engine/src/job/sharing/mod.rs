//! Several readers for one job, with the same result as one.
//!
//! [`Job::reading`] gives a [`Reading`], which cuts the main input into [`Pieces`]. The host hands these to
//! [`PieceReader`]s, on any threads, and gives the [`Portion`]s that they yield to a [`Joiner`] in the pieces'
//! order. A reader cannot know its first line's number, so the job corrects the numbers as the portions come.
//!
//! Where lines depend on those above, as in a report, a reader starts from a guess, which the joiner checks.

mod bytes;
mod joiner;
mod part;
mod pieces;
mod portion;
mod reader;
mod reading;

use fanfold_formats::{Helpers, RejectList};
use fanfold_mapping::Step;
use fanfold_mapping::expression::Expression;
use fanfold_protocol::{Code, Diagnostic, Repair};

pub use bytes::Bytes;
pub use joiner::Joiner;
pub use part::Part;
pub use pieces::{Piece, Pieces};
pub use portion::Portion;
pub use reader::PieceReader;
pub use reading::Reading;

use super::cover::CoverBuilder;
use super::{Job, Sharing};
use part::refusal;

impl Job {
    /// Before the first step: how other readers could read the main input, if they can.
    pub fn reading(&self) -> Option<Reading> {
        let main = self.inputs.last()?;
        // A digest or a title needs each file's bytes in order, and a limit needs the rows before.
        let is_serial = self.digest.is_some()
            || self.cover.as_ref().is_some_and(CoverBuilder::needs_text)
            || self.excerpt.is_some()
            || main.mapping.input.max_rows.is_some();
        let open = self.file.iter().filter(|_| self.inputs.len() == 1).map(|file| file.number);
        // The lines that are left out are listed from the batches.
        let lists_lines = self.left_out.is_some() && main.mapping.input.leaves_lines_out();
        let writes = self.steps.is_none() && self.files.are_joinable() && !lists_lines;
        (!is_serial).then(|| Reading {
            files: open.chain(main.unopened.iter().copied()).collect(),
            names: self.names.clone(),
            mapping: main.mapping.clone(),
            program: main.program.clone(),
            wait_for: main.wait_for(self.options.keep_going),
            keep_going: self.options.keep_going,
            lists_rejects: self.lists_rejects(),
            contents: writes.then(|| self.files.contents().into()),
            part: None,
        })
    }

    /// From now on, a need of one of the [reading](Self::reading)'s files is met with [`accept`](Self::accept).
    pub fn share(&mut self) {
        self.sharing = Some(Sharing::default());
    }

    /// Lets the writers share out their own work.
    pub fn take_helpers(&mut self, helpers: Helpers) {
        self.files.take_helpers(helpers);
    }

    /// Takes the next portion; or of a guessed piece, which has several batches, one more.
    pub fn accept(&mut self, portion: &mut Portion) -> Result<(), Diagnostic> {
        let sharing = self.sharing.as_mut().expect("the job is shared");
        let lag = sharing.lag;
        sharing.lag = if portion.ends_file { 0 } else { lag + portion.numbers_used };
        let catch_up = |why: &mut Diagnostic| why.place.line = why.place.line.map(|line| line + lag);
        if let Some(mut failure) = portion.failure.take() {
            catch_up(&mut failure);
            return Err(failure);
        }
        portion.rejects.iter_mut().for_each(|reject| catch_up(&mut reject.why));
        let mut batch = portion.batches.pop_front();
        batch.iter_mut().flat_map(|batch| &mut batch.lines).for_each(|line| line.number += lag);

        self.inputs[self.current].account.summary.add(&std::mem::take(&mut portion.summary));
        self.bytes_fed += std::mem::take(&mut portion.bytes_read);
        self.pass_on(batch.as_deref_mut(), std::mem::take(&mut portion.rejects), portion.file)?;
        portion.spent.extend(batch);
        if !portion.texts.is_empty() {
            self.files.append(&mut portion.texts, &mut self.scratch)?;
        }
        if portion.ends_file {
            self.close_file();
        }
        Ok(())
    }

    /// Whether the outputs of its parts, joined end to end, are its own.
    pub fn parts_join(&self) -> bool {
        self.files.are_joinable()
    }

    /// As [`reading`](Self::reading), for a job that is to convert one part of its file and no more. Where the
    /// format lets the parts' outputs be joined end to end, only the first has column names.
    pub fn reading_of_part(&mut self, part: Part) -> Result<Reading, Diagnostic> {
        let of_step = |(number, step): (usize, &Step)| {
            Some(format!("step {}, {}, {}", number + 1, step.name(), need_of_other_rows(step)?))
        };
        let has_controls = self.mapping.output.controls().next().is_some();
        let why = (self.inputs.last().and_then(|main| main.program.why_uncuttable()))
            .or_else(|| {
                self.mapping
                    .needed_tables()
                    .into_iter()
                    .flat_map(|table| self.mapping.steps_of(table).iter().enumerate())
                    .find_map(of_step)
            })
            .or_else(|| has_controls.then(|| "the output's header and trailer records are over all rows".into()));
        if let Some(why) = why {
            return Err(refusal(why));
        }
        let reading = self
            .reading()
            .ok_or_else(|| refusal("an audit summary, a tie-out or a printed title is of the whole file"))?;
        if reading.files.len() != 1 {
            return Err(Diagnostic::mapping("a part is a share of one file.")
                .with_code(Code::CannotSplit)
                .with_repair(Repair::GiveOneFile));
        }
        if !part.is_first() && self.files.are_joinable() {
            self.files.skip_openings(&mut self.scratch)?;
        }
        if let Some((Some(list), spool)) = &mut self.rejects {
            spool.tail.clear();
            *list = RejectList::new(self.mapping.output.formulas, "offset", &mut spool.tail);
        }
        Ok(Reading { part: Some(part), ..reading })
    }
}

fn need_of_other_rows(step: &Step) -> Option<&'static str> {
    let counts = |text: &str| Expression::parse(text).is_ok_and(|tree| tree.calls(&["row_number"]) > 0);
    let numbering = "has row_number(), which counts from the start";
    match step {
        Step::Select(_) | Step::Split(_) | Step::SplitRows(_) | Step::Unpivot(_) => None,
        Step::Filter(test) => counts(test).then_some(numbering),
        Step::Compute(computed) => counts(&computed.value).then_some(numbering),
        Step::Join(_) => Some("accounts for each row of its right side once"),
        _ => Some("needs all rows"),
    }
}
