//! Prints each record as a block of labelled values.

use crate::field::Field;
use crate::groups::Level;
use crate::printer::Printed;
use crate::style::Style;
use crate::surroundings;
use crate::text::{Align, indent, pad, put, rule, widest};

const PAGE_WIDTH: usize = 64;

pub fn print(style: &Style, levels: &[Level], fields: &[Field]) -> Printed {
    let dice = style.dice;
    let (form, across, inset) = (dice.range(0, 5), dice.pick(&[1, 1, 1, 2, 3]), dice.pick(&[0, 0, 2, 4]));
    let (divider, omits_blanks) = (dice.word("|||-|=|*"), dice.chance(30));
    let label_width = widest(fields.iter().map(|field| &field.name)) + dice.range(0, 4);
    let step = label_width + widest(fields.iter().flat_map(|field| &field.cells)) + 8;
    let pair = |field: &Field, row: usize| {
        let label = match form {
            0 | 1 => field.name.clone() + ":",
            2 => pad(&field.name, label_width, Align::Left) + " :",
            3 => pad(&field.name, label_width, Align::Right) + ":",
            4 => format!("{:.<1$}:", field.name, label_width + 2),
            _ => pad(&field.name, label_width, Align::Left) + " =",
        };
        format!("{} {}", pad(&label, if form == 1 { label_width + 1 } else { 0 }, Align::Left), field.cells[row].trim())
    };

    let (mut lines, mut first_row) = (surroundings::opening(style, PAGE_WIDTH), 0);
    // Parameters just above would read as a record of their own.
    lines.extend((!lines.is_empty()).then(|| rule("=", PAGE_WIDTH)));
    for row in 0..style.rows {
        for (level, group) in levels.iter().filter_map(|level| Some((level, level.opens(row)?))) {
            lines.extend(level.heading(group, 0, 0, 0, "").into_iter().chain([String::new()]));
        }
        if row == 0 {
            first_row = lines.len();
        }
        for (number, fields) in fields.chunks(across).enumerate() {
            let left = if number > 0 && across == 1 { inset } else { 0 };
            let shown = fields.iter().enumerate().filter(|(_, field)| !omits_blanks || !field.cells[row].is_empty());
            let line = shown.fold(String::new(), |line, (at, field)| put(&line, at * step, &pair(field, row)));
            lines.extend((!line.is_empty()).then(|| indent(left, &line)));
        }
        lines.push(rule(divider, PAGE_WIDTH));
    }
    lines.extend(surroundings::closing(style, PAGE_WIDTH));
    (lines, first_row, Vec::new())
}
