//! What the guess makes of one file, for finding out why it is wrong.

use std::collections::HashMap;

use fanfold_discover::search::choice;
use fanfold_discover::search::view::View;
use fanfold_discover::search::weights::Weights;
use fanfold_discover::{Sample, framing, guess};

use crate::known::Known;
use crate::scoring::score;
use crate::truth;

/// Lines that are printed of each sort, and of all.
const OF_SORT: usize = 2;
const LINES: usize = 14;

pub fn show(known: &Known) {
    let (sample, outcome) = (Sample::of(&known.bytes), score(known));
    println!("##### {} {:?} {}", known.name, outcome.verdict, outcome.why);
    let first_row: Vec<String> =
        known.columns.iter().map(|column| format!("{}={}", column.name, column.cells[0])).collect();
    println!("{} rows like {}", known.rows(), first_row.join("|"));

    let framed = framing::find(&sample);
    let view = View::new(framed.stretches, framed.input);
    let (printout, weights) = (view.printout(), Weights::fitted());
    let truth = truth::find(known, &printout).map_or(Vec::new(), |truth| truth.rows);
    let readings = choice::readings(&printout, &[], weights);
    let weighed = choice::weighed(&readings, weights);
    let told: Vec<String> =
        weighed.iter().map(|(odds, reading)| format!("{} rows at {odds:.1}", reading.outline.rows.len())).collect();
    println!("Readings: {}", told.join(", "));
    let Some((_, best)) = weighed.first() else { return };

    let (mut counts, mut printed) = (HashMap::new(), 0);
    for (place, line) in printout.lines.iter().enumerate() {
        let line_type = best.outline.line_types.iter().zip(0..).find(|(line_type, _)| line_type.lines.contains(&place));
        let role = line_type.map_or(format!("{:?}", best.outline.classes[place]), |(line_type, nth)| {
            format!("{nth}{:?}", line_type.role)
        });
        let role: String = role.chars().take_while(|c| c.is_alphanumeric()).collect();
        let is_true = truth.contains(&place);
        let count = counts.entry((role.clone(), is_true)).or_insert(0);
        *count += 1;
        let is_near =
            truth.first().zip(truth.last()).is_some_and(|(first, last)| place + 8 > *first && place < last + 4);
        if *count <= OF_SORT && (is_true || best.outline.is_row(place) || (is_near && printed < LINES)) {
            printed += 1;
            let (line, mark) = (line.line(), if is_true { '*' } else { ' ' });
            println!("{:4}{mark}{:3.0} {role:9}|{}", line.number, best.odds[place], line.text().as_str().trim_end());
        }
    }
    for record_type in
        guess(&sample).mapping.record_types().iter().filter(|record_type| !record_type.record.fields.is_empty())
    {
        let field = |field: &&fanfold_mapping::Field| {
            format!("{} {:?} {}", field.name, field.range().unwrap_or_default(), field.field_type.name())
        };
        let fields: Vec<String> = record_type.record.columns().iter().map(field).collect();
        println!("  {}{}: {}", " ".repeat(record_type.depth), record_type.record.name, fields.join(" | "));
    }
}
