//! The members of a record that occurs, or has groups that do, from left to right.

use std::ops::Range;

use fanfold_mapping::{Occurs, RecordNode, Unmapped, counter_of};

use crate::gaps::gaps_between;

/// What a record type that occurs, or has groups that do, needs for the walk.
#[derive(Debug)]
pub struct Repetition {
    pub occurs: Option<Occurs>,
    /// The record type and place of the field that says how many occurrences are used.
    pub counter: Option<(usize, usize)>,
    /// Whether an occurrence of blanks is no row. Zero bytes are blanks, but also a binary 0.
    pub skips_blanks: bool,
    pub has_shrinking_groups: bool,
    /// From left to right.
    pub members: Vec<Member>,
}

#[derive(Debug)]
pub enum Member {
    /// Its place, and its positions.
    Field(usize, Range<u32>),
    Group(usize),
    /// Positions that must be blank.
    Gap(Range<u32>),
}

impl Repetition {
    /// `matched` are the positions that the record's match covers.
    pub fn new(number: usize, types: &[RecordNode], mut matched: Vec<Range<u32>>) -> Option<Self> {
        let RecordNode { record, subtree, .. } = &types[number];
        if record.occurs.is_none() && record.groups().next().is_none() {
            return None;
        }
        let fields = record
            .fields
            .iter()
            .enumerate()
            .filter_map(|(place, field)| Some((field.range()?, Member::Field(place, field.range()?))));
        let children = subtree.clone().filter(|&record_type| types[record_type].parent == Some(number));
        let groups = children.filter_map(|record_type| {
            Some((types[record_type].record.occurs.as_ref()?.extent(), Member::Group(record_type)))
        });
        let mut members: Vec<(Range<u32>, Member)> = fields.chain(groups).collect();
        if record.unmapped == Unmapped::Reject {
            matched.extend(members.iter().map(|(range, _)| range.clone()));
            let own = record.occurs.as_ref().map_or(0..u32::MAX, Occurs::first);
            let gaps = gaps_between(matched).into_iter().map(|gap| gap.start.max(own.start)..gap.end.min(own.end));
            members.extend(gaps.filter(|gap| !gap.is_empty()).map(|gap| (gap.clone(), Member::Gap(gap))));
        }
        members.sort_by_key(|(range, _)| range.start);
        let mut fields = subtree.clone().flat_map(|record_type| &types[record_type].record.fields);
        let has_shrinking_groups = record.groups().any(|(group, _)| group.shrinks());
        Some(Self {
            occurs: record.occurs.clone(),
            counter: counter_of(types, number),
            skips_blanks: !has_shrinking_groups
                && !fields
                    .any(|field| field.is_binary() && field.notation.storage != Some(fanfold_mapping::Storage::Packed)),
            has_shrinking_groups,
            members: members.into_iter().map(|(_, member)| member).collect(),
        })
    }
}
