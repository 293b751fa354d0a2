//! One type for all that goes wrong or is in doubt: a bad mapping, a rejected line, a failed job, an unsure guess.
//!
//! A program goes by its code, place, values and repairs, and never by its words. The message says only what is wrong.
//! How to mend that depends on who is asking, so each host words the repairs in its own terms.

mod code;
mod repair;

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::ops::{Deref, DerefMut, Range};

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

pub use code::{Code, DiagnosticKind};
pub use repair::Repair;

/// Boxed, so that a `Result` stays small.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(transparent)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Details {
    pub kind: DiagnosticKind,
    #[serde(default)]
    pub code: Code,
    #[serde(default)]
    pub place: Location,
    pub message: String,
    /// What the message quotes or counts, by name.
    #[serde(default)]
    pub values: BTreeMap<String, String>,
    #[serde(default)]
    pub repairs: Vec<Repair>,
    /// The text around a mistake in an expression, and a line of marks under it.
    #[serde(default)]
    pub excerpt: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Location {
    pub file: Option<String>,
    /// As an editor numbers it, or the record's number where there are no line ends.
    pub line: Option<u64>,
    /// 0-based.
    pub positions: Option<Range<u32>>,
    pub field: Option<String>,
    /// Its number, from 1, and its name.
    pub step: Option<(usize, String)>,
    /// The result whose step that is.
    pub result: Option<String>,
}

/// A host's words for the repairs that it has its own means for.
pub type Wording = fn(Repair, &Diagnostic) -> Option<String>;

impl Diagnostic {
    /// Words every repair by the mapping's keys.
    pub const IN_KEYS: Wording = |_, _| None;

    pub fn new(kind: DiagnosticKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            code: Code::Other,
            place: Location::default(),
            message: message.into(),
            values: BTreeMap::new(),
            repairs: Vec::new(),
            excerpt: None,
        }))
    }

    pub fn mapping(message: impl Into<String>) -> Self {
        Self::new(DiagnosticKind::Mapping, message)
    }

    pub fn data(line: u64, message: impl Into<String>) -> Self {
        Self::new(DiagnosticKind::Data, message).on_line(line)
    }

    /// For a file that cannot be read at all, or any further.
    pub fn refusal(code: Code, message: impl Into<String>) -> Self {
        Self::new(DiagnosticKind::Data, message).with_code(code)
    }

    pub fn reject(code: Code, message: impl Into<String>) -> Self {
        Self::new(DiagnosticKind::Reject, message).with_code(code)
    }

    /// Its message is whole sentences, which name its place.
    pub fn doubt(code: Code, message: impl Into<String>) -> Self {
        Self::new(DiagnosticKind::Doubt, message).with_code(code)
    }

    pub fn with_kind(mut self, kind: DiagnosticKind) -> Self {
        self.kind = kind;
        self
    }

    pub fn with_code(mut self, code: Code) -> Self {
        self.code = code;
        self
    }

    pub fn with_value(mut self, name: &str, value: impl Display) -> Self {
        self.values.insert(name.into(), value.to_string());
        self
    }

    pub fn with_repair(mut self, repair: Repair) -> Self {
        self.repairs.push(repair);
        self
    }

    /// Whether a file is refused because it has some of the mapping's headings in other places.
    pub fn has_moved_columns(&self) -> bool {
        self.repairs.iter().any(|repair| matches!(repair, Repair::FollowHeadings | Repair::CorrectColumns))
    }

    pub fn in_file(mut self, file: &str) -> Self {
        self.place.file = Some(file.into());
        self
    }

    pub fn on_line(mut self, line: impl Into<Option<u64>>) -> Self {
        self.place.line = line.into();
        self
    }

    pub fn in_field(mut self, field: Option<&str>) -> Self {
        self.place.field = field.map(String::from);
        self
    }

    pub fn in_step(mut self, number: usize, name: &str) -> Self {
        self.place.step = Some((number, name.into()));
        self
    }

    pub fn in_result<'a>(mut self, name: impl Into<Option<&'a String>>) -> Self {
        self.place.result = name.into().cloned();
        self
    }

    /// Names the part of the mapping that it is in. A step that it names already is one within that part.
    pub fn within(mut self, part: impl Display) -> Self {
        self.message = format!("{part}: {}{}", self.step_words(), self.message);
        (self.place.step, self.place.result) = (None, None);
        self
    }

    fn step_words(&self) -> String {
        let result = self.place.result.as_ref().map_or(String::new(), |name| format!(" of \"{name}\""));
        self.place.step.as_ref().map_or(String::new(), |(number, name)| format!("step {number}{result}, {name}: "))
    }

    /// The message, and how to mend it.
    pub fn advice(&self, wording: Wording) -> String {
        let repairs =
            self.repairs.iter().map(|&repair| wording(repair, self).unwrap_or_else(|| repair.in_keys().into()));
        std::iter::once(self.message.clone()).chain(repairs).collect::<Vec<_>>().join(" ")
    }

    /// That, with its step and its excerpt.
    pub fn reason(&self, wording: Wording) -> String {
        let excerpt = self.excerpt.as_ref().map_or(String::new(), |excerpt| format!("\n{excerpt}"));
        format!("{}{}{excerpt}", self.step_words(), self.advice(wording))
    }

    /// That, after its file, line and field.
    pub fn worded(&self, wording: Wording) -> String {
        let Location { file, line, field, .. } = &self.place;
        let (line, field) =
            (line.map(|line| format!("line {line}")), field.as_ref().map(|name| format!("field \"{name}\"")));
        let place: Vec<String> = [file.clone(), line, field].into_iter().flatten().collect();
        if place.is_empty() || self.kind == DiagnosticKind::Doubt {
            self.reason(wording)
        } else {
            format!("{}: {}", place.join(", "), self.reason(wording))
        }
    }
}

impl Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

/// A script has no words for the repairs, so `reason` brings them.
impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut all = serializer.serialize_struct("Diagnostic", 8)?;
        all.serialize_field("kind", &self.kind)?;
        all.serialize_field("code", &self.code)?;
        all.serialize_field("place", &self.place)?;
        all.serialize_field("message", &self.message)?;
        all.serialize_field("values", &self.values)?;
        all.serialize_field("repairs", &self.repairs)?;
        all.serialize_field("excerpt", &self.excerpt)?;
        all.serialize_field("reason", &self.reason(Self::IN_KEYS))?;
        all.end()
    }
}

/// A message alone is about the mapping.
impl From<String> for Diagnostic {
    fn from(message: String) -> Self {
        Self::mapping(message)
    }
}

impl From<&str> for Diagnostic {
    fn from(message: &str) -> Self {
        Self::mapping(message)
    }
}

impl Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.worded(Self::IN_KEYS))
    }
}

impl std::error::Error for Diagnostic {}
