//! How a rule is stated, and how a broken one names its place.

use std::fmt::Display;

use crate::diagnostic::Diagnostic;

pub type Verdict = Result<(), Diagnostic>;

pub fn require(holds: bool, otherwise: impl Display) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise.to_string().into()) }
}

pub fn within(key: &str, value: Option<u32>, most: u32) -> Verdict {
    match value {
        Some(value) if !(1..=most).contains(&value) => {
            Err(format!("{key} is {value}, but must be from 1 to {most}").into())
        }
        _ => Ok(()),
    }
}

pub fn at(place: impl Display, verdict: Verdict) -> Verdict {
    verdict.map_err(|what| what.within(place))
}
