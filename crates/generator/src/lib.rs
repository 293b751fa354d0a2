//! Makes up printed reports and aligned tables from a seed, each with the flat table that a reader would want of it.
//!
//! Real reports with known tables are scarce, so the guess is fitted to these too, and tested on them. The table comes
//! first and is then printed, so the right answer needs no reading. `style` makes the choices for the whole report,
//! `groups` and `fields` make up the table, and `printer` or `blocks` prints it.
//!
//! Every choice draws on one stream of random numbers. To add, drop or reorder a draw changes the reports that the
//! seeds give, and so what the tests and the fit see. A report must also stay one that a person could read in only one
//! way, or the guess is fitted to noise.

mod blocks;
mod dice;
mod field;
mod fields;
mod grid;
mod groups;
mod printer;
mod report;
mod style;
mod surroundings;
mod text;
mod totals;
mod words;

use dice::Dice;
pub use report::{Column, Report, Role, Sort};
use style::{Style, Twist};

/// The report of a seed, which is always the same one.
pub fn report(seed: u64) -> Report {
    let dice = &Dice::new(seed);
    let style = &Style::new(dice);
    let levels = groups::levels(style);
    let fields = fields::fields(style, &levels);
    let (lines, first_row, roles) = match style.twist {
        Twist::Blocks => blocks::print(style, &levels, &fields),
        _ => printer::print(style, &levels, &fields),
    };

    let margin = " ".repeat(dice.pick(&[0, 0, 0, 0, 1, 1, 2, 5]));
    let mut text = String::new();
    for line in &lines {
        let (feed, rest) = line.strip_prefix('\x0c').map_or(("", line.as_str()), |rest| ("\x0c", rest));
        text += &format!("{feed}{}\n", format!("{margin}{rest}").trim_end());
    }

    let mut columns: Vec<Column> = levels.iter().flat_map(groups::Level::columns).collect();
    columns.extend(fields.into_iter().map(|field| Column { name: field.name, sort: field.sort, cells: field.cells }));
    columns.iter_mut().flat_map(|column| &mut column.cells).for_each(|cell| *cell = text::squeeze(cell));
    let has_text =
        |(index, _): &(usize, Role)| lines.get(*index).is_some_and(|line| line.contains(char::is_alphanumeric));
    let roles = roles.into_iter().filter(has_text).map(|(index, role)| (index as u64 + 1, role)).collect();
    Report { text, columns, row_line: first_row as u64 + 1, roles }
}

#[test]
fn tables_are_whole_and_their_numbers_are_printed() {
    for seed in 0..300 {
        let Report { text, columns, .. } = report(seed);
        let (text, rows) = (text::squeeze(&text), columns[0].cells.len());
        assert!(rows >= 3, "seed {seed}");
        for Column { name, sort, cells } in &columns {
            assert_eq!(cells.len(), rows, "seed {seed}, {name}");
            let is_number = matches!(sort, Sort::Number { .. });
            assert!(!is_number || cells.iter().all(|cell| text.contains(cell)), "seed {seed}, {name}");
        }
    }
}
