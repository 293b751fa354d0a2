//! `occurs`: a record type whose rows are a repeated group of positions in its parent's line.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Kind, Record, is_default, one};

/// The record's fields stand where they do in the first occurrence. All positions are those of a line
/// that has every occurrence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Occurs {
    pub start: u32,
    /// Of one occurrence.
    pub length: u32,
    /// How many there are, or at most.
    #[serde(default = "one")]
    pub times: u32,
    /// The field that says how many are used.
    #[serde(default, skip_serializing_if = "is_default")]
    pub depending_on: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stored: Stored,
}

/// Which occurrences take room in the line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stored {
    #[default]
    All,
    /// What follows moves left by those that are not used.
    Used,
}

impl Occurs {
    /// The positions of the first occurrence, 0-based.
    pub fn first(&self) -> Range<u32> {
        let start = self.start.saturating_sub(1);
        start..start.saturating_add(self.length)
    }

    /// The positions of all occurrences, 0-based.
    pub fn extent(&self) -> Range<u32> {
        let start = self.first().start;
        start..start.saturating_add(self.length.saturating_mul(self.times))
    }
}

impl Record {
    /// The children that occur within its own positions.
    pub fn groups(&self) -> impl Iterator<Item = (&Record, &Occurs)> {
        self.children.iter().filter_map(|child| Some((child, child.occurs.as_ref()?)))
    }

    /// Whether it, or a group in it, is shorter where occurrences are not used.
    pub fn shrinks(&self) -> bool {
        self.occurs.as_ref().is_some_and(|occurs| occurs.stored == Stored::Used)
            || self.groups().any(|(group, _)| group.shrinks())
    }

    /// Keeps the groups in it counted by a field that is renamed.
    pub(crate) fn rename_counter(&mut self, new_name: &impl Fn(&str) -> Option<String>) {
        for child in &mut self.children {
            let Some(occurs) = &mut child.occurs else { continue };
            occurs.depending_on = occurs.depending_on.take().map(|name| new_name(&name).unwrap_or(name));
            child.rename_counter(new_name);
        }
    }
}

/// The kind, then each that it occurs in, up to the one that takes the line.
pub fn holders<'a>(kinds: &'a [Kind], kind: usize) -> impl Iterator<Item = usize> + 'a {
    std::iter::successors(Some(kind), |&kind| kinds[kind].parent.filter(|_| kinds[kind].record.occurs.is_some()))
}

/// The kind and place of the field that a kind's occurrences depend on: the nearest of that name.
pub fn counter_of(kinds: &[Kind], kind: usize) -> Option<(usize, usize)> {
    let name = kinds[kind].record.occurs.as_ref()?.depending_on.as_ref()?;
    let place_in = |holder: usize| kinds[holder].record.fields.iter().position(|field| field.name == *name);
    holders(kinds, kind).skip(1).find_map(|holder| Some((holder, place_in(holder)?)))
}
