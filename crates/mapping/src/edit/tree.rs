//! Rearranging the record types.

use std::ops::Range;

use crate::field::Field;
use crate::mapping::Mapping;
use crate::names::unused_name;
use crate::occurs::{Occurs, Stored};
use crate::record::{Record, Role};

/// Where a record type goes, relative to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Before(usize),
    After(usize),
    /// As the last child, or at the end of the top level.
    Inside(Option<usize>),
}

impl Mapping {
    /// Adds a record type and gives its number.
    pub fn insert_record_type(&mut self, record: Record, placement: Placement) -> Option<usize> {
        let name = record.name.clone();
        let (siblings, place) = match placement {
            Placement::Before(record_type) => self.siblings_mut(record_type)?,
            Placement::After(record_type) => {
                self.siblings_mut(record_type).map(|(siblings, place)| (siblings, place + 1))?
            }
            Placement::Inside(parent) => self.children_mut(parent).map(|children| {
                let end = children.len();
                (children, end)
            })?,
        };
        siblings.insert(place, record);
        self.record_type_named(&name)
    }

    /// Moves a record type with all that stands under it, and gives its new number. A move that makes no
    /// sense changes nothing.
    pub fn move_record_type(&mut self, record_type: usize, placement: Placement) -> Option<usize> {
        let types = self.record_types();
        let moved = types.get(record_type)?.subtree.clone();
        let (anchor, parent) = match placement {
            Placement::Before(other) | Placement::After(other) => (Some(other), types.get(other)?.parent),
            Placement::Inside(parent) => (parent, parent),
        };
        let welcome = match parent {
            Some(parent) => types.get(parent)?.record.role == Role::Data,
            None => types[record_type].record.role != Role::Part,
        };
        if !welcome || anchor.is_some_and(|anchor| moved.contains(&anchor)) {
            return None;
        }
        let renumbered = |other: usize| if other > record_type { other - moved.len() } else { other };
        let placement = match placement {
            Placement::Before(other) => Placement::Before(renumbered(other)),
            Placement::After(other) => Placement::After(renumbered(other)),
            Placement::Inside(parent) => Placement::Inside(parent.map(renumbered)),
        };
        let (siblings, place) = self.siblings_mut(record_type)?;
        let record = siblings.remove(place);
        self.insert_record_type(record, placement)
    }

    /// Makes some positions of a record type's line a group of their own, with the fields that lie within, and gives
    /// its number.
    pub fn make_group(&mut self, record_type: usize, positions: Range<u32>) -> Option<usize> {
        let name = unused_name("group", |name| self.record_type_named(name).is_some());
        let is_within = |field: &mut Field| {
            field.range().is_some_and(|own| positions.start <= own.start && own.end <= positions.end)
        };
        let fields = self.record_mut(record_type)?.fields.extract_if(.., is_within).collect();
        let (start, length) = (positions.start + 1, positions.len() as u32);
        let occurs = Occurs { start, length, times: 1, depending_on: None, stored: Stored::All };
        self.insert_record_type(
            Record { occurs: Some(occurs), ..Record::new(name, fields) },
            Placement::Inside(Some(record_type)),
        )
    }

    /// Removes a record type, its parts and its groups. Its other children take its place.
    pub fn remove_record_type(&mut self, record_type: usize) {
        if let Some((siblings, place)) = self.siblings_mut(record_type) {
            let children = std::mem::take(&mut siblings[place].children);
            siblings.splice(
                place..=place,
                children.into_iter().filter(|child| child.role != Role::Part && child.occurs.is_none()),
            );
        }
        self.forget_missing();
    }
}
