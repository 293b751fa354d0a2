//! Sets columns side by side, with their headings, rules and boxes.

use crate::field::{Content, Field};
use crate::style::{Style, Twist};
use crate::text::{Align, indent, pad, rule, widest, width, wrap};

/// What all the lines of a record have in common.
pub struct Look {
    pub heading_lines: usize,
    /// The bar between columns, if there is one.
    pub bar: &'static str,
    pub has_sides: bool,
    pub underline: &'static str,
    underlines_columns: bool,
    heading_align: Option<Align>,
    has_units: bool,
    gaps: Vec<usize>,
    slack: usize,
    hang: usize,
    /// Whether the values after a wrapped text stand on its last line, as on bank statements.
    ends_low: bool,
}

impl Look {
    pub fn new(style: &Style, columns: usize, may_box: bool) -> Self {
        let dice = style.dice;
        let bar = if may_box && dice.chance(22) { dice.pick(&["|", "|", "|", "│"]) } else { "" };
        let (low, high) = dice.pick(&[(1, 1), (1, 3), (2, 2), (2, 2), (2, 4), (3, 3), (2, 7), (4, 12)]);
        // Many columns are set closer, to fit the paper.
        let (low, high) = if columns > 7 { (low.min(2), high.min(3)) } else { (low, high) };
        let needs_headings = style.twist == Twist::Stacked || low < 2;
        let heading_lines = dice.pick(&[usize::from(needs_headings), 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3]);
        Self {
            heading_lines: if style.twist == Twist::Stacked { 1 } else { heading_lines },
            bar,
            has_sides: !bar.is_empty() && dice.chance(65),
            underline: if bar == "│" {
                "─"
            } else {
                dice.word(if bar.is_empty() { "||||-|-|-|-|-|=|=|_|*|- |~" } else { "-|-|=" })
            },
            underlines_columns: dice.chance(55),
            heading_align: dice.pick(&[None, None, None, None, Some(Align::Centre), Some(Align::Left)]),
            has_units: dice.chance(50),
            gaps: (0..24).map(|_| if bar.is_empty() { dice.range(low, high) } else { 3 }).collect(),
            slack: dice.pick(&[0, 0, 1, 3, 6]),
            hang: dice.pick(&[0, 0, 0, 1, 2]),
            ends_low: style.year.is_multiple_of(4),
        }
    }
}

pub struct GridColumn {
    pub field: Field,
    pub start: usize,
    pub width: usize,
    heading: Vec<String>,
    wraps: bool,
}

/// One line of a record, with whatever wraps below it.
pub struct Grid<'a> {
    pub look: &'a Look,
    pub columns: Vec<GridColumn>,
}

impl<'a> Grid<'a> {
    pub fn new(style: &Style, look: &'a Look, fields: Vec<Field>, left: usize) -> Self {
        let (dice, mut columns) = (style.dice, Vec::new());
        let wraps_many = dice.chance(35);
        for field in fields {
            let is_name =
                matches!(field.content, Content::Company | Content::Thing) && (!columns.is_empty() || style.depth == 0);
            let wraps = style.twist == Twist::Wraps && (field.content == Content::Sentence || (is_name && wraps_many));
            let mut needed = widest(&field.cells) + dice.range(0, look.slack);
            if wraps {
                needed = if is_name { dice.range(13, 17) } else { dice.range(18, 38) };
            } else if field.is_summed() || field.content == Content::Balance {
                let largest: i64 = field.values.iter().map(|value| value.abs()).sum();
                needed = needed.max(width(&field.format.print(-largest)));
            }
            let limit = if look.heading_lines > 1 { 1 } else { 99 };
            let fits = |lines: &Vec<String>| lines.len() <= look.heading_lines;
            let mut heading = (limit..100).map(|limit| wrap(&field.name, limit)).find(fits).unwrap_or_default();
            if look.has_units && look.heading_lines > 0 && !field.unit.is_empty() {
                heading.push(if look.hang == 0 { format!("({})", field.unit) } else { field.unit.into() });
            }
            columns.push(GridColumn { start: 0, width: needed.max(widest(&heading)), field, heading, wraps });
        }
        let mut grid = Self { look, columns };
        grid.place(left + 2 * usize::from(look.has_sides));
        grid
    }

    fn place(&mut self, mut start: usize) {
        for (column, gap) in self.columns.iter_mut().zip(&self.look.gaps) {
            column.start = start;
            start += column.width + gap;
        }
    }

    /// Sets the columns of `below` under this grid's, from its second on.
    pub fn share_columns(&mut self, below: &mut Self) {
        self.columns[1..]
            .iter_mut()
            .zip(&below.columns)
            .for_each(|(upper, lower)| upper.width = upper.width.max(lower.width));
        self.place(self.columns[0].start);
        for (upper, lower) in self.columns[1..].iter().zip(&mut below.columns) {
            (lower.start, lower.width) = (upper.start, upper.width);
        }
    }

    pub fn width(&self) -> usize {
        self.columns.last().map_or(0, |column| column.start + column.width) + 2 * usize::from(self.look.has_sides)
    }

    /// A line with what `cell` gives for each column.
    pub fn line(&self, cell: impl Fn(usize, &GridColumn) -> String) -> String {
        let (mut line, bar) = (String::new(), self.look.bar);
        for (at, column) in self.columns.iter().enumerate() {
            if !bar.is_empty() && (at > 0 || self.look.has_sides) {
                line = pad(&line, column.start - 2, Align::Left) + bar;
            }
            line = pad(&line, column.start, Align::Left) + &pad(&cell(at, column), column.width, column.field.align);
        }
        if self.look.has_sides { format!("{line} {bar}") } else { line }
    }

    /// The lines of a row, with the first `hidden` columns left blank.
    pub fn row(&self, row: usize, hidden: usize, leader: &str) -> Vec<String> {
        let hang = self.look.hang;
        let parts = |(at, column): (usize, &GridColumn)| match &column.field.cells[row] {
            _ if at < hidden => Vec::new(),
            cell if column.wraps => wrap(cell, column.width - hang),
            cell if at == 0 && !leader.is_empty() => {
                // Nobody could tell a word's own dot from a leader that touches it.
                let gap = (leader.len() / 2).max(usize::from(cell.ends_with('.')));
                let dots = rule(leader, column.width).chars().skip(width(cell) + gap).collect::<String>();
                vec![cell.clone() + &pad(&dots, column.width - width(cell), Align::Right)]
            }
            cell => vec![cell.clone()],
        };
        let cells: Vec<Vec<String>> = self.columns.iter().enumerate().map(parts).collect();
        let height = cells.iter().map(Vec::len).max().unwrap_or(1);
        let part = |at: usize, line: usize| {
            let is_low = self.look.ends_low && self.columns[at..].iter().all(|column| !column.wraps);
            let own = line.checked_sub(if is_low { height - 1 } else { 0 });
            own.and_then(|own| Some(indent(hang * own.min(1), cells[at].get(own)?))).unwrap_or_default()
        };
        (0..height).map(|line| self.line(|at, _| part(at, line))).collect()
    }

    /// Makes room for leaders after the longest text of the first column.
    pub fn widen_first(&mut self, by: usize) {
        self.columns[0].width += by;
        self.place(self.columns[0].start);
    }

    pub fn names(&self, style: &Style) -> Vec<String> {
        let depth = self.columns.iter().map(|column| column.heading.len()).max().unwrap_or(0);
        let from_top =
            style.dice.chance(25) || (self.look.has_units && self.columns.iter().any(|s| !s.field.unit.is_empty()));
        let name = |column: &GridColumn, line: usize| {
            let at = if from_top { Some(line) } else { (line + column.heading.len()).checked_sub(depth) };
            let text = at.and_then(|at| column.heading.get(at)).map_or("", String::as_str);
            pad(text, column.width, self.look.heading_align.unwrap_or(column.field.align))
        };
        let mut lines: Vec<String> = (0..depth).map(|line| self.line(|_, column| name(column, line))).collect();
        if !self.look.bar.is_empty() || depth == 0 {
            return lines;
        }
        // Headings that were typed by hand are often a little off.
        if self.look.gaps[0] > 2 && style.dice.chance(20) {
            let by = style.dice.range(1, 2);
            lines.iter_mut().for_each(|line| *line = indent(by, line));
        }
        let numbers = self.columns.iter().rev().take_while(|column| column.field.align == Align::Right).count();
        if numbers > 1 && numbers < self.columns.len() && style.twist != Twist::Stacked && style.dice.chance(20) {
            let start = self.columns[self.columns.len() - numbers].start;
            let title = style.say("This Period|Reported|Actual;Periodo;Zeitraum;Période;Período");
            let side = rule(style.dice.word("-|-| |."), (self.width() - start).saturating_sub(width(&title) + 2) / 2);
            lines.insert(0, indent(start, &format!("{side} {title} {side}")));
        }
        lines
    }

    /// `corners` are the left, inner and right joints of a drawn box.
    pub fn rule(&self, corners: [char; 3]) -> String {
        let Look { underline, bar, .. } = *self.look;
        if bar.is_empty() && self.look.underlines_columns {
            return self.line(|_, column| rule(underline, column.width));
        }
        let joint = |(at, mark): (usize, char)| match mark {
            ' ' => rule(underline, 1),
            _ if bar != "│" => (if self.look.underlines_columns || self.look.hang == 0 { "+" } else { bar }).into(),
            _ => corners[usize::from(at > 0) + usize::from(at + 1 == self.width())].into(),
        };
        match bar {
            "" => rule(underline, self.width()),
            _ => self.line(|_, _| String::new()).chars().enumerate().map(joint).collect(),
        }
    }
}
