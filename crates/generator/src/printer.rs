//! Prints rows in order, with their group headings and totals, and breaks them into pages.

use crate::field::Field;
use crate::grid::{Grid, Look};
use crate::groups::{Form, Level};
use crate::report::Role;
use crate::style::{Style, Theme, Twist};
use crate::surroundings;
use crate::text::{Align, indent, pad, widest};
use crate::totals::{self, Totals};
use crate::words;

struct Pages {
    header: Vec<String>,
    footer: Option<String>,
    length: usize,
    feed: &'static str,
    repeats_names: bool,
    /// What follows a group's heading when it is printed again on a new page, if it is.
    continued: Option<String>,
    total: Option<String>,
    splits_rows: bool,
    per_group: bool,
}

impl Pages {
    fn new(style: &Style, width: usize, is_open: bool) -> Self {
        let dice = style.dice;
        let is_paged = is_open && dice.chance(if style.theme == Theme::Business { 65 } else { 20 });
        let footer =
            style.say("Continued on next page|Internal use only|Sheet ~;Continúa;Fortsetzung folgt;À suivre;Continua");
        let continued = style.say("| (continued)| (cont.)|  - Cont'd; (cont.); (Forts.); (suite); (cont.)");
        let total = style.say("Page Total|Total this page;Total página;Seitensumme;Total page;Total da página");
        Self {
            header: if is_paged { surroundings::page_header(style, width) } else { Vec::new() },
            footer: (is_paged && dice.chance(20)).then(|| pad(&footer, width, Align::Centre)),
            length: if is_paged { dice.pick(&[22, 28, 36, 44, 55, 60]) } else { usize::MAX },
            feed: dice.word("\x0c|\x0c|"),
            repeats_names: dice.chance(90),
            continued: dice.chance(50).then_some(continued),
            total: (is_paged && style.depth == 0 && dice.chance(25)).then_some(total),
            splits_rows: dice.chance(40),
            per_group: is_paged && dice.chance(15),
        }
    }
}

struct Printer<'a> {
    style: &'a Style<'a>,
    levels: &'a [Level],
    grids: Vec<Grid<'a>>,
    /// Fields that are printed under the row, each on a line after its label.
    notes: Vec<(String, &'a Field)>,
    names: Vec<String>,
    /// The level whose headings stand above the column headings, which each of its groups then repeats.
    names_under: Option<usize>,
    step: usize,
    /// The first columns, which are left blank where they repeat.
    shared: usize,
    pages: Pages,
    lines: Vec<String>,
    roles: Vec<(usize, Role)>,
    page: usize,
    page_start: usize,
    page_row: usize,
}

/// The lines, the index of the first row's, and what the lines at some indexes are.
pub type Printed = (Vec<String>, usize, Vec<(usize, Role)>);

pub fn print(style: &Style, levels: &[Level], fields: &[Field]) -> Printed {
    let dice = style.dice;
    let headed = levels.iter().filter(|level| !level.is_leading()).count();
    let look = Look::new(
        style,
        fields.len() + levels.len() - headed,
        headed == 0 && matches!(style.twist, Twist::None | Twist::Wraps),
    );
    // Bare headings of several levels can be told apart only by their indents.
    let needs_steps = headed > 1 && levels.iter().any(|level| level.form == Form::Bare);
    let step = if needs_steps { dice.range(2, 3) } else { dice.pick(&[0, 0, 1, 2, 4]) };
    let in_columns = levels.iter().any(|level| level.form == Form::InColumns);
    let left = step * (headed - usize::from(in_columns));

    let note_count = match style.twist {
        Twist::Remarks => 1,
        Twist::Labelled => dice.range(1, 3).min(fields.len() - 2),
        _ => 0,
    };
    let (fields, notes) = fields.split_at(fields.len() - note_count);
    let mark = dice.word("~: |~: |** |> |- |");
    let label = |field: &Field| if style.twist == Twist::Remarks { mark } else { "~: " }.replace('~', &field.name);
    let notes = notes.iter().map(|field| (label(field), field)).collect();
    let grids = grids(style, &look, levels, fields, left);
    let width = grids.iter().map(Grid::width).max().unwrap_or(0);
    let (names, pages) = (names(style, &grids), Pages::new(style, width.max(50), look.bar.is_empty()));
    let names_under = (headed > 0 && !in_columns && dice.chance(35)).then(|| dice.range(0, headed - 1));
    let (lines, shared) = (Vec::new(), crate::fields::shared(style, fields));
    Printer {
        style,
        levels,
        grids,
        notes,
        names,
        names_under,
        step,
        shared,
        pages,
        lines,
        roles: Vec::new(),
        page: 0,
        page_start: 0,
        page_row: 0,
    }
    .run(width)
}

fn grids<'a>(style: &Style, look: &'a Look, levels: &[Level], fields: &[Field], left: usize) -> Vec<Grid<'a>> {
    let dice = style.dice;
    let mut first: Vec<Field> = levels.iter().filter(|level| level.is_leading()).map(Level::field).collect();
    first.extend_from_slice(fields);
    let mut lower = Vec::new();
    let lower_lines = if style.twist == Twist::Stacked { dice.pick(&[1, 1, 2]) } else { 0 };
    for _ in 0..lower_lines {
        let movable = (1..first.len()).rev().filter(|&at| !first[at].is_summed());
        let moved: Vec<usize> = movable.take(dice.range(1, 3).min((first.len() - 1) / 2)).collect();
        lower.push(moved.into_iter().map(|at| first.remove(at)).collect::<Vec<_>>());
    }
    let mut grids = vec![Grid::new(style, look, first, left)];
    if style.twist == Twist::Leaders {
        grids[0].widen_first(dice.range(5, 14));
    }
    lower.retain(|fields| !fields.is_empty());
    let shares = lower.len() == 1 && dice.chance(60);
    for fields in lower {
        let mut grid = Grid::new(style, look, fields, left + dice.range(2, 12));
        if shares {
            grids[0].share_columns(&mut grid);
        }
        grids.push(grid);
    }
    grids
}

/// The column headings with their rules.
fn names(style: &Style, grids: &[Grid]) -> Vec<String> {
    let (dice, look) = (style.dice, grids[0].look);
    let mut lines: Vec<String> = grids.iter().flat_map(|grid| grid.names(style)).collect();
    let is_ruled = !lines.is_empty() && !look.underline.is_empty();
    lines.extend(is_ruled.then(|| grids[0].rule(['├', '┼', '┤'])));
    if look.has_sides || (is_ruled && dice.chance(25)) {
        lines.insert(0, grids[0].rule(['┌', '┬', '┐']));
    }
    lines.extend(
        (!lines.is_empty() && look.bar.is_empty() && dice.chance(if is_ruled { 15 } else { 50 })).then(String::new),
    );
    lines
}

impl Printer<'_> {
    fn run(mut self, width: usize) -> Printed {
        let (style, dice, levels, look) = (self.style, self.style.dice, self.levels, self.grids[0].look);
        let (is_open, has_sums) =
            (look.bar.is_empty(), self.grids[0].columns.iter().any(|column| column.field.is_summed()));
        let wants_totals = dice.chance(if has_sums { 80 } else { 20 * usize::from(is_open && style.depth > 0) });
        let new_totals = |labels, stars| Totals::new(style, labels, stars, &self.grids[0]);
        let level_totals = |depth| {
            (wants_totals && is_open && dice.chance(88)).then(|| new_totals(words::TOTALS, levels.len() - depth))
        };
        let subtotals: Vec<Option<Totals>> = (0..levels.len()).map(level_totals).collect();
        let grand = (wants_totals && dice.chance(75)).then(|| new_totals(words::GRAND_TOTALS, levels.len() + 1));
        let is_tall = !matches!(style.twist, Twist::None | Twist::Leaders | Twist::Balances);
        let spacing = dice
            .chance(if is_tall { 40 } else { 8 })
            .then(|| if is_open { String::new() } else { self.grids[0].rule(['├', '┼', '┤']) });
        let parts_groups = is_open && (dice.chance(75) || style.twist != Twist::None);
        let leader = if style.twist == Twist::Leaders { dice.word(".|.|. |.  ") } else { "" };
        let (note_left, gap_after_heading) = (self.grids[0].columns[0].start + dice.range(3, 12), dice.chance(25));
        let balances = style.say(words::BALANCES);
        let (opening, closing) = balances.split_once(',').unwrap_or_default();

        self.start(width);
        let mut first_row = 0;
        for row in 0..style.rows {
            let opened = levels.iter().position(|level| level.opens(row).is_some());
            if row > 0 && opened.is_some() && parts_groups {
                self.blank();
            } else if row > 0 {
                self.lines.extend(spacing.clone());
            }
            let wants_page = row > 0 && opened == Some(0) && self.pages.per_group;
            if wants_page || self.is_full(if opened.is_some() { 5 } else { 1 }) {
                self.break_page(row, opened.unwrap_or(levels.len()));
            }
            for (depth, level) in levels.iter().enumerate().skip(opened.unwrap_or(levels.len())) {
                self.heading(depth, row, "");
                if gap_after_heading && !level.is_leading() && self.names_under != Some(depth) {
                    self.blank();
                }
            }
            if row == 0 || opened.is_some() {
                self.lines.extend(totals::balance(style, &self.grids[0], opening, row, true));
            }
            if row == 0 {
                first_row = self.lines.len();
            }
            self.row(row, leader, note_left);

            let closed = |level: &'_ Level| level.groups.iter().position(|group| group.rows.end == row + 1);
            for (depth, level) in levels.iter().enumerate().rev() {
                let Some(group) = closed(level).map(|at| &level.groups[at]) else { break };
                if let Some(totals) =
                    subtotals[depth].as_ref().filter(|totals| group.rows.len() > 1 || !totals.skips_lone_rows)
                {
                    let lines = totals.lines(style, &self.grids[0], group.rows.clone(), &level.label, group.title());
                    self.add(lines, Role::Total);
                }
                if depth + 1 == levels.len() {
                    self.lines.extend(totals::balance(style, &self.grids[0], closing, row, false));
                }
            }
        }
        if levels.is_empty() {
            self.lines.extend(totals::balance(style, &self.grids[0], closing, style.rows - 1, false));
        }
        self.finish(grand, width);
        (self.lines, first_row, self.roles)
    }

    fn start(&mut self, width: usize) {
        if self.pages.header.is_empty() {
            self.lines = surroundings::opening(self.style, width);
        } else {
            self.page_header();
            if self.style.dice.chance(20) {
                self.lines.extend(surroundings::parameters(self.style));
                // Parameters often have a page to themselves.
                if self.style.dice.chance(40) {
                    self.page_header();
                }
            }
        }
        if self.names_under.is_none() {
            self.lines.extend(self.names.clone());
        }
    }

    fn finish(&mut self, grand: Option<Totals>, width: usize) {
        let style = self.style;
        if self.page > 1 {
            self.page_total(style.rows);
        }
        let (grid, is_open) = (&self.grids[0], self.grids[0].look.bar.is_empty());
        if let Some(totals) = grand {
            self.lines.extend((!is_open).then(|| grid.rule(['├', '┼', '┤'])));
            self.lines.extend((is_open && style.depth > 0).then(String::new));
            self.lines.extend(totals.lines(style, grid, 0..style.rows, "", ""));
        }
        if is_open && grid.columns.iter().any(|column| !column.field.values.is_empty()) && style.dice.chance(14) {
            self.lines.push(grid.rule([' '; 3]));
            self.lines.extend(totals::statistics(style, grid));
        }
        if grid.look.has_sides || style.dice.chance(12) {
            self.lines.push(grid.rule(['└', '┴', '┘']));
        }
        self.lines.extend(surroundings::closing(style, width));
    }

    fn row(&mut self, row: usize, leader: &str, note_left: usize) {
        let restates = self.page_row == row && self.pages.continued.is_some();
        let is_hidden = |level: &&Level| level.form == Form::OnChange && level.opens(row).is_none() && !restates;
        let repeats = row > 0
            && self.grids[0].columns[..self.shared]
                .iter()
                .all(|column| column.field.cells[row] == column.field.cells[row - 1]);
        let hidden = self.levels.iter().filter(is_hidden).count() + if repeats { self.shared } else { 0 };
        let mut lines: Vec<String> = self.grids.iter().flat_map(|grid| grid.row(row, hidden, leader)).collect();
        let own = lines.len();
        let label_width = widest(self.notes.iter().map(|(label, _)| label));
        for (label, field) in self.notes.iter().filter(|(_, field)| !field.cells[row].is_empty()) {
            lines.push(indent(note_left, &(pad(label, label_width, Align::Left) + field.cells[row].trim())));
        }
        for (at, line) in lines.into_iter().enumerate() {
            if at > 0 && self.pages.splits_rows && self.style.twist == Twist::Wraps && self.is_full(1) {
                self.break_page(row + 1, 0);
            }
            let role = if at >= own { Some(Role::Note) } else { (own == 1).then_some(Role::Row) };
            self.roles.extend(role.map(|role| (self.lines.len(), role)));
            self.lines.push(line);
        }
    }

    /// The role is that of the first of them with text.
    fn add(&mut self, lines: Vec<String>, role: Role) {
        let first = lines.iter().position(|line| line.contains(char::is_alphanumeric));
        self.roles.extend(first.map(|first| (self.lines.len() + first, role)));
        self.lines.extend(lines);
    }

    fn heading(&mut self, depth: usize, row: usize, suffix: &str) {
        let (level, grid) = (&self.levels[depth], &self.grids[0]);
        if let Some(group) = level.groups.iter().find(|group| group.rows.contains(&row)) {
            self.add(
                level.heading(group, depth * self.step, grid.columns[1].start, grid.width(), suffix),
                Role::Heading,
            );
        }
        if self.names_under == Some(depth) {
            self.lines.extend(self.names.clone());
        }
    }

    fn blank(&mut self) {
        if self.lines.last().is_some_and(|line| !line.trim().is_empty()) {
            self.lines.push(String::new());
        }
    }

    fn is_full(&self, needed: usize) -> bool {
        self.lines.len() - self.page_start + needed > self.pages.length
    }

    fn page_header(&mut self) {
        (self.page, self.page_start) = (self.page + 1, self.lines.len());
        let header = self.pages.header.iter().map(|line| line.replace('~', &format!("{:2}", self.page)));
        self.add(header.collect(), Role::PageHeading);
        if self.page > 1 {
            self.lines[self.page_start].insert_str(0, self.pages.feed);
        }
    }

    fn page_total(&mut self, end: usize) {
        let (grid, rows) = (&self.grids[0], self.page_row..end);
        let has_sums = grid.columns.iter().any(|column| column.field.is_summed());
        if let Some(label) = self.pages.total.as_ref().filter(|_| has_sums && !rows.is_empty()) {
            let sum =
                |field: &Field| field.is_summed().then(|| field.format.print(field.values[rows.clone()].iter().sum()));
            self.lines.push(String::new());
            self.lines.extend(totals::labelled(grid, label, Align::Left, |column| sum(&column.field)));
        }
    }

    /// Starts a page before `row`, where the outer `open` levels are in mid-group.
    fn break_page(&mut self, row: usize, open: usize) {
        self.page_total(row);
        if let Some(footer) = &self.pages.footer {
            self.lines.extend([String::new(), footer.replace('~', &self.page.to_string())]);
        }
        if self.pages.feed.is_empty() {
            self.lines.extend([String::new(), String::new()]);
        }
        self.page_header();
        self.page_row = row;
        let continued = self.pages.continued.clone();
        let lacks_names = self.names_under.is_none_or(|depth| depth < open && continued.is_none());
        if lacks_names && self.pages.repeats_names {
            self.lines.extend(self.names.clone());
        }
        if let Some(suffix) = continued {
            (0..open).for_each(|depth| self.heading(depth, row, &suffix));
        }
    }
}
