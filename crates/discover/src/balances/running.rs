//! Finds a running balance among the rows' amounts, and has the mapping prove it.

use fanfold_mapping::expression::quoted_name;
use fanfold_mapping::{Field, FieldType, Mapping};

use crate::conditions::only;
use crate::sample::Sample;
use crate::search::draft::aside;
use crate::search::draft::matches;
use crate::search::printout::Printout;
use crate::trial::Trial;

/// Lines that a sum is first tried on.
const TRIED: u64 = 100;
/// Fewer rows could agree by chance.
const ROWS: usize = 5;

/// The balance is the last amount, and changes by the one or two before it.
pub fn prove(mapping: &mut Mapping, sample: &Sample) -> Option<()> {
    let record_types = mapping.record_types();
    let mut with_tables =
        (0..record_types.len()).filter(|&record_type| record_types[record_type].record.table_name().is_some());
    let record_type = with_tables.next().filter(|_| with_tables.next().is_none())?;
    let record = record_types[record_type].record;
    let is_amount =
        |place: &usize| record.fields[*place].field_type == FieldType::Decimal && !record.fields[*place].skip;
    let amounts: Vec<usize> = (0..record.fields.len()).rev().filter(is_amount).take(3).collect();
    let name = |place: usize| format!("{}.{}", record.name, quoted_name(&record.fields[place].name));
    let (&balance, changes) = amounts.split_first().filter(|(balance, _)| record.fields[**balance].check.is_none())?;
    let signs: [&[char]; 5] = [&['+'], &['-'], &['+', '-'], &['-', '+'], &['+', '+']];
    let checked = |signs: &&[char]| {
        let terms: String =
            signs.iter().zip(changes).rev().map(|(sign, &place)| format!(" {sign} sum({})", name(place))).collect();
        let mut checked = mapping.clone();
        checked.record_mut(record_type)?.fields[balance].check = Some(format!("previous({}){terms}", name(balance)));
        Some(checked)
    };
    let holds = |mapping: &Mapping, lines: u64| {
        let trial = Trial::of_lines(mapping, sample, lines).ok();
        trial.filter(|trial| trial.differing.is_empty() && trial.rejected == 0 && trial.rows.len() >= ROWS)
    };
    let candidates = signs.iter().filter(|signs| signs.len() <= changes.len()).filter_map(checked);
    let (mut proven, trial) = candidates
        .filter(|mapping| holds(mapping, TRIED).is_some())
        .find_map(|mapping| holds(&mapping, u64::MAX).map(|trial| (mapping, trial)))?;

    // The balance that is brought forward is no transaction.
    let first =
        [sample.first_lines(&mapping.settled_input(), trial.rows[0] as usize + 1).split_off(trial.rows[0] as usize)];
    let printout = Printout::new(&first, false);
    let is_empty = |field: &Field| field.range().is_some_and(|range| first[0][0].trimmed(range).is_empty());
    let has_no_change = changes.iter().all(|&place| is_empty(&record.fields[place]));
    let label = printout.lines.first().filter(|_| has_no_change).and_then(matches::label_of);
    if let Some(label) = label {
        let mut without = proven.clone();
        aside::add_names(&mut without, vec![only(label)]);
        if holds(&without, u64::MAX).is_some_and(|rest| rest.rows == trial.rows[1..]) {
            proven = without;
        }
    }
    *mapping = proven;
    Some(())
}
