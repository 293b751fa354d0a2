//! What the file's own totals prove, and what nothing does.

use fanfold_mapping::{Check, Field, RecordNode};
use fanfold_protocol::{ColumnShape, Profile, Unchecked, plural, thousands};

use crate::effects::listed;
use crate::model::state::State;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProofStatus {
    Proven,
    Differs,
    Unchecked,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Proof {
    pub status: ProofStatus,
    pub words: String,
    /// The number of a line that shows it.
    pub line: Option<u64>,
}

/// How a column stands to the figures that are checked against it.
#[derive(Clone, Debug, PartialEq)]
pub struct Tie {
    pub differs: bool,
    /// Its sum, if one total covers all the rows.
    pub sum: Option<String>,
}

/// What some checks are of.
#[derive(Clone, PartialEq)]
enum Subject {
    Column(String),
    Count,
    RunningBalance(String),
    /// A formula on a line of totals, such as a closing balance.
    Total(String),
    Formula(String),
}

/// A field with a check, and how its printed figures have fared.
struct Checked<'a> {
    subject: Subject,
    place: (usize, usize),
    profile: &'a Profile,
}

fn subject(record_types: &[RecordNode], record_type: usize, field: &Field, check: &str) -> Subject {
    let record = record_types[record_type].record;
    match Check::plain(check, record_type, record_types) {
        Some(Check::Sum { field, .. }) => Subject::Column(field),
        Some(Check::Count { .. } | Check::Lines) => Subject::Count,
        _ if check.contains("previous(") => Subject::RunningBalance(field.name.clone()),
        _ if record.is_total() && record.table_name().is_none() => Subject::Total(record.name.replace('_', " ")),
        _ => Subject::Formula(field.name.clone()),
    }
}

impl State {
    fn checks(&self) -> Vec<Checked<'_>> {
        let (mut all, record_types) = (Vec::new(), self.mapping.record_types());
        for ((number, record_type), profiles) in record_types.iter().enumerate().zip(&self.seen.checked.profiles) {
            for ((place, field), profile) in record_type.record.fields.iter().enumerate().zip(profiles) {
                let check = field.check.as_ref().filter(|_| profile.agreed + profile.differ > 0);
                all.extend(check.map(|check| Checked {
                    subject: subject(&record_types, number, field, check),
                    place: (number, place),
                    profile,
                }));
            }
        }
        all
    }

    pub fn tie_of(&self, column: &ColumnShape) -> Option<Tie> {
        let (mut checks, name) = (self.checks(), &column.source(&self.mapping)?.name);
        checks.retain(
            |check| matches!(&check.subject, Subject::Column(own) | Subject::RunningBalance(own) if own == name),
        );
        let record_types = self.mapping.record_types();
        let is_grand = |check: &&Checked| {
            matches!(check.subject, Subject::Column(_))
                && check.profile.agreed == 1
                && record_types[check.place.0].depth == 0
        };
        let differs = checks.iter().any(|check| check.profile.differ > 0);
        let sum = checks.iter().find(is_grand).filter(|_| !differs).and_then(|check| check.profile.last_sum.clone());
        (!checks.is_empty()).then_some(Tie { differs, sum })
    }

    /// What differs, then what is proven, and then what is not checked.
    pub fn proofs(&self) -> Vec<Proof> {
        let checks = self.checks();
        let mut subjects: Vec<&Subject> = Vec::new();
        for check in &checks {
            if !subjects.contains(&&check.subject) {
                subjects.push(&check.subject);
            }
        }
        let (mut proofs, mut tied, mut totals) = (Vec::new(), Vec::new(), 0);
        for subject in subjects {
            let own = || checks.iter().filter(|check| check.subject == *subject);
            let (agreed, differ) = own()
                .fold((0, 0), |(agreed, differ), check| (agreed + check.profile.agreed, differ + check.profile.differ));
            match subject {
                _ if differ > 0 => {
                    let problem = self
                        .seen
                        .checked
                        .problems
                        .iter()
                        .find(|problem| own().any(|check| problem.field == Some(check.place)));
                    let line = problem.and_then(|problem| problem.instances.first()).map(|first| first.number);
                    proofs.push(Proof {
                        status: ProofStatus::Differs,
                        words: differing(subject, differ, agreed + differ),
                        line,
                    });
                }
                Subject::Column(name) => {
                    tied.push(name.clone());
                    totals += agreed;
                }
                _ => proofs.push(Proof { status: ProofStatus::Proven, words: agreeing(subject, agreed), line: None }),
            }
        }
        let ties = match tied.len() {
            1 => format!("{} ties", listed(&tied)),
            2 => format!("{} tie", listed(&tied)),
            count => format!("{count} columns tie"),
        };
        let words = format!("{ties} to {}", all_of(totals, "printed total"));
        if !tied.is_empty() {
            proofs.insert(0, Proof { status: ProofStatus::Proven, words, line: None });
        }
        proofs.sort_by_key(|proof| proof.status != ProofStatus::Differs);

        let unchecked = |figure: &Unchecked| Proof {
            status: ProofStatus::Unchecked,
            words: format!("Not checked: {}", figure.in_words()),
            line: Some(figure.line),
        };
        // Where the reading has broken off, rows would be listed too.
        let review = self.seen.review.iter().filter(|_| self.seen.checked.failure.is_none());
        proofs.extend(review.flat_map(|review| &review.unchecked).map(unchecked));
        let rest = if !self.seen.checked.done {
            "The file is still being checked"
        } else if checks.is_empty() {
            "No total is checked, so compare the figures with the file yourself"
        } else {
            "Nothing in the file can prove its other columns"
        };
        proofs.push(Proof { status: ProofStatus::Unchecked, words: rest.into(), line: None });
        proofs
    }
}

fn all_of(count: u64, noun: &str) -> String {
    match count {
        1 => format!("the {noun}"),
        2 => format!("both {noun}s"),
        _ => format!("all {}", plural(count, noun)),
    }
}

fn agreeing(subject: &Subject, count: u64) -> String {
    match subject {
        Subject::Column(_) | Subject::Count => {
            format!("The number of rows agrees with {}", all_of(count, "printed count"))
        }
        Subject::RunningBalance(name) => format!("“{name}” follows from the row before on {}", all_of(count, "line")),
        Subject::Total(name) if count == 1 => format!("“{name}” agrees with the rows"),
        Subject::Total(name) => format!("“{name}” agrees with the rows on {}", all_of(count, "line")),
        Subject::Formula(name) => format!("“{name}” works out on {}", all_of(count, "line")),
    }
}

fn differing(subject: &Subject, count: u64, of: u64) -> String {
    let (what, noun) = match subject {
        Subject::Column(name) => (format!("“{name}”"), "printed total"),
        Subject::Count => ("The number of rows".into(), "printed count"),
        Subject::RunningBalance(name) | Subject::Total(name) | Subject::Formula(name) => {
            (format!("“{name}”"), "printed figure")
        }
    };
    format!("{what}: {} of {} differ{}", thousands(count), plural(of, noun), if count == 1 { "s" } else { "" })
}
