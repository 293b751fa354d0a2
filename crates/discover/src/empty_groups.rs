//! Groups that have an amount on their heading and no rows.

use fanfold_core::Line;
use fanfold_mapping::{Change, Mapping, Role, Table};
use fanfold_protocol::{Choice, Code, Diagnostic, Fix};

use crate::guess::doubts::quoted;
use crate::head::Head;
use crate::sample::Sample;
use crate::search::printout::word::Sort;
use crate::search::printout::{PrintedLine, Printout};

/// The first heading that has an amount and no rows, and the record type that has the amount.
fn first_empty_group(head: &Head) -> Option<(Line, usize)> {
    let rows = head.trial.is_row.iter().position(|is_row| *is_row)?;
    let heading =
        head.record_types[rows].parent.filter(|&parent| head.record_types[parent].record.table_name().is_none())?;
    // Each heading that no row follows, and the lines of its group that are neither totals nor parts.
    let (mut empty, mut open) = (Vec::new(), None::<(&Line, Vec<(u64, usize)>)>);
    for (line, (taken, record)) in head.lines().iter().filter_map(|line| Some((line, head.user_of(line)?))) {
        if taken.record_type == heading && taken.nth == 1 && !taken.is_joined {
            empty.extend(open.replace((line, Vec::new())));
        }
        if record.table_name().is_some() {
            open = None;
        } else if let Some((_, lines)) = open.as_mut().filter(|_| record.role == Role::Data && !record.is_total()) {
            lines.push((line.index, taken.record_type));
        }
    }
    empty.extend(open.filter(|_| head.is_whole));
    let indexes = Vec::from_iter(empty.iter().flat_map(|(_, lines)| lines).map(|(index, _)| *index));
    if indexes.is_empty() {
        return None;
    }
    let printout = Printout::of_some(&head.runs, head.is_whole, &|line| indexes.binary_search(&line.index).is_ok());
    let has_amount = |line: &&PrintedLine| line.words.iter().any(|word| word.sort == Sort::Amount && word.units != 0);
    let first = printout.lines.iter().find(has_amount)?.line().index;
    let with_it = |(heading, lines): &(&Line, Vec<(u64, usize)>)| {
        lines.iter().find(|(index, _)| *index == first).map(|(_, record_type)| ((*heading).clone(), *record_type))
    };
    empty.iter().find_map(with_it)
}

/// The table lacks such a group, and so its amount.
pub fn empty_group(mapping: &Mapping, sample: &Sample) -> Option<Diagnostic> {
    let has_groups = mapping
        .record_types()
        .iter()
        .any(|record_type| record_type.depth > 0 && record_type.record.table_name().is_some());
    if !has_groups {
        return None;
    }
    let (line, _) = first_empty_group(&Head::new(mapping, sample)?)?;
    let message = format!("{} has an amount but no rows, so it is not in the table.", quoted([&line]));
    Some(Diagnostic::doubt(Code::EmptyGroup, message).on_line(line.number))
}

pub fn of_empty_group(mapping: &Mapping, doubt: &Diagnostic, sample: &Sample) -> Option<Choice> {
    let (line, record_type) = first_empty_group(&Head::new(mapping, sample)?)?;
    let mut listed = mapping.clone();
    listed.record_mut(record_type)?.table = Table::Own;
    let fix = Fix { label: "Add a second table that lists each one".into(), change: Change::Records(listed.records) };
    Some(Choice {
        doubts: vec![doubt.clone()],
        message: doubt.message.clone(),
        lines: vec![line.number],
        fixes: vec![fix],
    })
}
