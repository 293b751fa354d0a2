//! One share of a file, for a job that runs on several machines.

use std::str::FromStr;

use fanfold_protocol::{Code, Diagnostic, Repair};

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
