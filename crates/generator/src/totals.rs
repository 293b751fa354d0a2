//! Prints sums, statistics and balances under their columns.

use std::ops::Range;

use crate::field::Content;
use crate::grid::{Grid, GridColumn};
use crate::style::{Style, Twist};
use crate::text::{Align, indent, pad, rule, width};
use crate::words;

/// How the totals of one level look.
pub struct Totals {
    /// With `^` for the level's label and `~` for the group's name.
    label: String,
    count: String,
    stars: String,
    above: &'static str,
    below: &'static str,
    align: Align,
    is_inline: bool,
    spaced: bool,
    pub skips_lone_rows: bool,
}

impl Totals {
    pub fn new(style: &Style, labels: &str, stars: usize, grid: &Grid) -> Self {
        let (dice, is_open) = (style.dice, grid.look.bar.is_empty());
        // Forms 0 to 5 each have an oddity, and the rest are plain.
        let form =
            if is_open && grid.columns.iter().any(|column| column.field.is_summed()) { dice.range(0, 13) } else { 13 };
        let count = style.say(" (~ items)|  Count: ~| - ~ records; (~)");
        Self {
            label: match form {
                0 => String::new(),
                1 => "*".repeat(stars),
                _ => style.say(labels),
            },
            count: if form == 2 || form == 3 { count } else { String::new() },
            stars: if form == 4 { indent(1, &"*".repeat(stars)) } else { String::new() },
            above: if is_open { dice.word(if form == 0 { "-" } else { "||-|-|=" }) } else { "" },
            below: if is_open { dice.word("|||||=") } else { "" },
            align: dice.pick(&[Align::Left, Align::Left, Align::Right, Align::Centre]),
            is_inline: form == 5,
            spaced: is_open && dice.chance(30),
            skips_lone_rows: dice.chance(15),
        }
    }

    pub fn lines(&self, style: &Style, grid: &Grid, rows: Range<usize>, level: &str, name: &str) -> Vec<String> {
        let label =
            self.label.replace('^', level).replace('~', name) + &self.count.replace('~', &rows.len().to_string());
        let sum = |column: &GridColumn| {
            column.field.is_summed().then(|| column.field.format.print(column.field.values[rows.clone()].iter().sum()))
        };
        let under = |mark: &str| {
            grid.line(|_, column| if column.field.is_summed() { rule(mark, column.width) } else { String::new() })
        };
        let left = grid.columns[0].start;
        if !grid.columns.iter().any(|column| column.field.is_summed()) {
            return vec![String::new(), indent(left, &format!("{label}  ({} {})", rows.len(), style.case("entries")))];
        }
        if self.is_inline {
            let pair = |column: &GridColumn| Some(format!("   {}: {}", column.field.name, sum(column)?.trim()));
            return vec![
                String::new(),
                indent(left, &label) + &grid.columns.iter().filter_map(pair).collect::<String>(),
            ];
        }
        let mut lines = Vec::from_iter((self.spaced || !self.above.is_empty()).then(|| under(self.above)));
        lines.extend(
            labelled(grid, &label, self.align, sum).into_iter().map(|line| line.trim_end().to_owned() + &self.stars),
        );
        lines.extend((!self.below.is_empty()).then(|| under(self.below)));
        lines
    }
}

/// Values under their columns, with the label to their left, or above if it is too long for that.
pub fn labelled(grid: &Grid, label: &str, align: Align, value: impl Fn(&GridColumn) -> Option<String>) -> Vec<String> {
    let line = grid.line(|_, column| value(column).unwrap_or_default());
    let left = grid.columns[0].start;
    let first_value = grid.columns.iter().find(|column| value(column).is_some()).map_or(left, |column| column.start);
    let room = first_value.saturating_sub(left + if grid.look.bar.is_empty() { 1 } else { 3 });
    if width(label) > room {
        return vec![indent(left, label), line];
    }
    let label = if grid.look.bar.is_empty() { pad(label, room, align) } else { label.into() };
    vec![line.chars().take(left).chain(label.chars()).chain(line.chars().skip(left + width(&label))).collect()]
}

/// The least, greatest and mean of each column of numbers.
pub fn statistics(style: &Style, grid: &Grid) -> Vec<String> {
    let names = style.say(words::STATISTICS);
    let line = |(at, name): (usize, &str)| {
        labelled(grid, name, Align::Left, |column| {
            let field = &column.field;
            let shown = field.values.iter().zip(&field.cells).filter(|(_, cell)| cell.contains(char::is_numeric));
            let values: Vec<i64> = shown.map(|(value, _)| *value).collect();
            let (least, most) = (*values.iter().min()?, *values.iter().max()?);
            let mean = (values.iter().sum::<i64>() as f64 / values.len() as f64).round() as i64;
            Some(field.format.print([mean, least, most][at]))
        })
    };
    names.split(',').enumerate().take(style.dice.pick(&[1, 3, 3])).flat_map(line).collect()
}

/// The running balance before or after a row, if the report has one.
pub fn balance(style: &Style, grid: &Grid, label: &str, row: usize, is_before: bool) -> Vec<String> {
    let (Twist::Balances, [.., debit, credit, _]) = (style.twist, &grid.columns[..]) else { return Vec::new() };
    let change = if is_before { debit.field.values[row] - credit.field.values[row] } else { 0 };
    let value = |column: &GridColumn| {
        (column.field.content == Content::Balance).then(|| column.field.format.print(column.field.values[row] - change))
    };
    labelled(grid, label, if style.year.is_multiple_of(2) { Align::Left } else { Align::Centre }, value)
}
