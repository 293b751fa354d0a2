//! One share of a file, for a job that runs on several machines.

use std::str::FromStr;

use fanfold_formats::RejectList;
use fanfold_mapping::Step;
use fanfold_mapping::expression::Expression;
use fanfold_protocol::{Code, Diagnostic, Repair};

use super::Reading;
use crate::job::Job;

/// The lines that start in one of some equal stretches of a file. It is written `K/N`, from `1/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    number: u32,
    count: u32,
}

impl Default for Part {
    fn default() -> Self {
        Self { number: 1, count: 1 }
    }
}

impl FromStr for Part {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse =
            |(number, count): (&str, &str)| Some(Self { number: number.parse().ok()?, count: count.parse().ok()? });
        let part = text.split_once('/').and_then(parse).filter(|part| (1..=part.count).contains(&part.number));
        part.ok_or("write it as K/N with K from 1 to N, as in 2/8")
    }
}

impl Part {
    pub(super) fn is_first(self) -> bool {
        self.number == 1
    }

    /// The offsets after which its cuts are.
    pub(super) fn bounds(self, size: u64) -> [u64; 2] {
        [self.number - 1, self.number]
            .map(|parts| (u128::from(size) * u128::from(parts) / u128::from(self.count)) as u64)
    }
}

pub(super) fn refusal(why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::mapping(format!("this job cannot be split into parts: {why}."))
        .with_code(Code::CannotSplit)
        .with_repair(Repair::ConvertWhole)
}

impl Job {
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
        why.map_or(Ok(()), |why| Err(refusal(why)))?;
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
