//! Whole readings of a file, each from other rows, and how likely each is to be the one that a person wants.
//!
//! A line can look like a row and still belong to the wrong table. So each proposed set of rows is taken as far as an
//! outline, and only then are they compared: by how much of the file each explains, and by whether its totals add up.

use fanfold_protocol::Meaning;

use super::columns::ENOUGH;
use super::features::ReadingFeatures;
use super::outline::building;
use super::outline::nesting::Nesting;
use super::outline::{LineClass, LineType, Outline, Role};
use super::printout::Printout;
use super::printout::word::Sort;
use super::printout::wording;
use super::rows::proposals;
use super::rows::tables;
use super::rows::template::{Column, Template};
use super::rows::{CERTAIN, LEANING, Rows};
use super::shares::{flag, share, share_of};
use super::weights::Weights;
use crate::hashing::HashSet;
use crate::sorting::sort_by;

/// Odds, for or against, below which a line is in doubt.
pub const DOUBTFUL: f32 = 1.5;

pub struct Reading<'a, 'b> {
    pub outline: Outline<'a, 'b>,
    /// The odds on each line being a row.
    pub odds: Vec<f32>,
    /// The first rows of the tables of the same shape that it leaves out, and their number of rows.
    pub other_tables: Vec<(usize, usize)>,
    /// Its rows and theirs.
    pub candidates: Vec<usize>,
    pub features: ReadingFeatures,
}

/// Every reading that agrees with the `line_hints`.
pub fn readings<'a, 'b>(
    printout: &'b Printout<'a>,
    line_hints: &[(usize, Meaning)],
    weights: &Weights,
) -> Vec<Reading<'a, 'b>> {
    let proposed = proposals::all(printout, line_hints, weights).into_iter();
    let mut readings: Vec<Reading> = proposed.map(|rows| Reading::new(printout, rows, line_hints, weights)).collect();
    compare(&mut readings);
    readings
}

/// With the odds on each, the likeliest first.
pub fn weighed<'a, 'b, 'c>(readings: &'c [Reading<'a, 'b>], weights: &Weights) -> Vec<(f32, &'c Reading<'a, 'b>)> {
    let mut weighed: Vec<_> =
        readings.iter().map(|reading| (weights.reading.odds(&reading.features), reading)).collect();
    sort_by(&mut weighed, |one, other| other.0.total_cmp(&one.0));
    weighed
}

impl<'a, 'b> Reading<'a, 'b> {
    pub fn new(
        printout: &'b Printout<'a>,
        Rows { mut places, odds, period }: Rows,
        line_hints: &[(usize, Meaning)],
        weights: &Weights,
    ) -> Self {
        // Column headings of words alone can look like rows of words.
        let is_heading = |place: &usize| {
            let line = &printout.lines[*place];
            line.copies > 1
                && !line.has_figures()
                && printout.is_underlined(*place)
                && !line_hints.contains(&(*place, Meaning::Detail))
        };
        if places.iter().filter(|place| is_heading(place)).count() * 3 < places.len() {
            places.retain(|place| !is_heading(place));
        }
        // And the first row of words can look like the headings.
        let is_first_row = |place: &usize| {
            let is_like_next =
                printout.lines[*place].order == printout.lines[place + 1].order && printout.touches_above(place + 1);
            period == 1 && is_like_next && place.checked_sub(1).is_some_and(|names| printout.is_underlined(names))
        };
        let first = places[0]
            .checked_sub(1)
            .filter(is_first_row)
            .filter(|place| line_hints.iter().all(|(other, _)| other != place));
        places.splice(0..0, first);
        let mut template = Template::new(printout, &places, weights);
        let mut tables = tables::split(printout, &places, period, &template.ranges());
        let is_hinted = |table: &tables::Table| {
            line_hints.iter().any(|(place, meaning)| *meaning == Meaning::Detail && table.rows.contains(place))
        };
        let main =
            (0..tables.len()).rev().max_by_key(|&nth| (is_hinted(&tables[nth]), tables[nth].rows.len())).unwrap_or(0);
        let mut table = tables.remove(main);
        tables.extract_if(.., |other| is_hinted(other)).for_each(|other| table.rows.extend(other.rows));
        table.rows.sort_unstable();
        if table.rows != places {
            template = Template::new(printout, &table.rows, weights);
        }
        let other_tables = tables.iter().map(|table| (table.rows[0], table.rows.len())).collect();
        let outline = building::of_rows(printout, table.rows, period, template, table.headings, line_hints);
        let mut reading = Self {
            outline: building::with_roles(outline, &odds, line_hints, weights),
            odds,
            other_tables,
            candidates: places,
            features: ReadingFeatures::default(),
        };
        reading.features = reading.own_features();
        reading
    }

    fn ink(&self, places: impl Iterator<Item = usize>) -> usize {
        places.map(|place| self.outline.printout.lines[place].ink()).sum()
    }

    /// The lines that nothing explains, less those that a page or a group always has.
    pub fn unexplained(&self) -> Vec<usize> {
        let lines = &self.outline.printout.lines;
        let others = self.outline.lines_with(|role| role == Role::Other);
        let mut places: Vec<usize> = others
            .filter(|&place| {
                !lines[place].says_page
                    && (lines[place].copies == 1 || self.outline.has_figures_in_columns(&lines[place]))
            })
            .collect();
        places.sort_unstable();
        places
    }

    /// The lines on which the verdict is in doubt, the most doubtful first.
    pub fn doubtful(&self) -> Vec<usize> {
        let is_doubtful =
            |place: &usize| self.odds[*place].abs() < DOUBTFUL && self.outline.classes[*place] != LineClass::Furniture;
        let of_rows = (0..self.odds.len()).filter(is_doubtful).map(|place| (place, self.odds[place].abs()));
        let mut places: Vec<(usize, f32)> =
            of_rows.chain(self.outline.doubts.iter().copied().filter(|(_, odds)| *odds < DOUBTFUL / 2.0)).collect();
        // What every heading has is at worst a spare column.
        let line_types = &self.outline.line_types;
        let is_usual = |line_type: &&LineType| {
            matches!(line_type.role, Role::Part { heading: Some(own) } if line_types[own].lines.len() == line_type.lines.len())
                && line_type.lines.len() > 2
        };
        for line_type in line_types.iter().filter(is_usual) {
            places.retain(|(place, _)| self.odds[*place] > -DOUBTFUL || !line_type.lines.contains(place));
        }
        sort_by(&mut places, |one, other| one.1.total_cmp(&other.1));
        places.into_iter().map(|(place, _)| place).collect()
    }

    fn own_features(&self) -> ReadingFeatures {
        let outline = &self.outline;
        let (printout, rows) = (outline.printout, &outline.rows);
        let (lines, printed) = (&printout.lines, printout.pick(rows));
        let all = self.ink(0..lines.len());
        let is_part = |role| matches!(role, Role::Part { heading: None } | Role::Wrap { .. } | Role::Line);
        let (in_rows, in_parts) = (self.ink(rows.iter().copied()), self.ink(outline.lines_with(is_part)));
        let unexplained = self.unexplained();
        let (inside, outside): (Vec<usize>, Vec<usize>) =
            unexplained.iter().partition(|place| (rows[0]..rows[rows.len() - 1] + 2).contains(place));
        let has_figures = |place: &&usize| lines[**place].has_figures() && outline.classes[**place] != LineClass::Total;
        let count = |holds: fn(Role) -> bool| {
            outline.line_types.iter().filter(|line_type| holds(line_type.role)).count() as f32
        };
        let parts = outline.line_types.iter().filter(|line_type| line_type.role == Role::Part { heading: None });
        let repeated: usize = parts
            .map(|line_type| {
                line_type.lines.windows(2).filter(|pair| outline.gap(pair[0]) == outline.gap(pair[1])).count()
            })
            .sum();
        // Lines of another table may be as likely as the rows.
        let is_inside = |place: usize| (rows[0]..rows[rows.len() - 1]).contains(&place) && self.other_tables.is_empty();
        let is_open = |place: usize| outline.classes[place] > LineClass::Furniture;
        let others =
            (0..lines.len()).filter(|&place| is_open(place) && (is_inside(place) || self.odds[place] < LEANING));
        let row_odds = || rows.iter().map(|&row| self.odds[row]);
        let shapes = printed.iter().map(|row| row.order).collect::<HashSet<_>>().len();
        let (some, columns) = (&printed[..printed.len().min(ENOUGH)], &outline.template.columns);
        let like_rows = |&place: &usize| {
            lines[rows[outline.gap(place).min(rows.len() - 1)]].likeness(&lines[place])
                * flag(lines[place].has_figures())
        };
        let nesting = Nesting::new(outline);
        let openings = nesting.levels.last().map_or(&[][..], |level| &level.openings);
        let sizes: Vec<usize> = openings.windows(2).map(|pair| outline.gap(pair[1]) - outline.gap(pair[0])).collect();
        ReadingFeatures {
            rows: rows.len() as f32,
            columns: outline.template.columns.len() as f32,
            number_columns: outline.template.number_columns().len() as f32,
            is_form: flag(outline.is_form()),
            period: outline.period as f32,
            lines_alike: (rows[0] + 1..rows[0] + outline.period)
                .map(|place| lines[place].likeness(&lines[place - 1]))
                .fold(0.0, f32::max),
            loose_headings: count(|role| role == Role::Heading) - nesting.levels.len() as f32,
            even_groups: if sizes.len() > 2 && sizes.iter().all(|size| *size == sizes[0]) {
                sizes[0] as f32
            } else {
                0.0
            },
            rows_have_digits: share_of(&printed, |row| row.has_digits()),
            in_rows: share(in_rows, all),
            in_records: share(in_rows + in_parts, all),
            in_parts: share(in_parts, in_rows + in_parts),
            in_headings: share(
                self.ink(outline.lines_with(|role| matches!(role, Role::Heading | Role::Part { heading: Some(_) }))),
                all,
            ),
            explained: 1.0 - share(self.ink(unexplained.iter().copied()), all),
            figures_explained: 1.0
                - share(
                    unexplained.iter().filter(has_figures).count(),
                    lines.iter().filter(|line| line.has_figures()).count(),
                ),
            figures_inside: inside.iter().filter(has_figures).count() as f32,
            texts_inside: inside.iter().filter(|place| !lines[**place].has_figures()).count() as f32,
            touching_inside: inside.iter().filter(|&&place| outline.is_under_row(place)).count() as f32,
            figures_outside: share(outside.iter().filter(has_figures).count(), rows.len()),
            other_tables: share(self.other_tables.iter().map(|(_, rows)| rows).sum(), rows.len()),
            heading_fit: outline.headings.fit,
            is_underlined: flag(outline.headings.is_underlined),
            sums: outline.sums as f32,
            headings: count(|role| role == Role::Heading),
            parts: count(|role| role == Role::Part { heading: None }),
            wraps: share(outline.lines_with(|role| matches!(role, Role::Wrap { .. })).count(), rows.len()),
            repeated_parts: share(repeated, rows.len()),
            rows_say_total: share_of(&printed, |row| row.says_total || row.says_page),
            rows_have_labels: share_of(&printed, |row| wording::label(row).is_some()) * flag(!outline.is_form()),
            rows_have_copies: share_of(&printed, |row| {
                row.copies > 1 && row.words.iter().all(|word| word.sort != Sort::Amount)
            }) * flag(outline.period == 1),
            rows_come_together: share_of(rows, |row| outline.is_row(row + 1)),
            row_shapes: share(shapes, rows.len()),
            rows_alike: some.windows(2).map(|pair| pair[0].likeness(pair[1])).sum::<f32>()
                / (some.len() - 1).max(1) as f32,
            rows_alternate: share_of(some.windows(3), |three| {
                three[0].likeness(three[2]) > three[0].likeness(three[1]) + 0.2
            }),
            mixed_columns: share_of(columns, Column::is_mixed),
            filled_cells: share(columns.iter().map(Column::filled).sum(), columns.len() * rows.len().min(ENOUGH)),
            others_like_rows: outline
                .line_types
                .iter()
                .filter(|line_type| line_type.role != Role::Total)
                .filter_map(|line_type| line_type.lines.last())
                .map(like_rows)
                .fold(0.0, f32::max),
            lowest_role: outline.doubts.iter().map(|(_, odds)| *odds).fold(CERTAIN, f32::min),
            role_mistakes: outline
                .doubts
                .iter()
                .filter(|(_, odds)| *odds < 3.0)
                .map(|(_, odds)| 1.0 / (1.0 + odds.exp()))
                .sum(),
            starts_late: share(rows[0], lines.len()),
            lowest_row: row_odds().fold(CERTAIN, f32::min),
            highest_other: others.clone().map(|place| self.odds[place]).fold(-CERTAIN, f32::max),
            mean_odds: row_odds().sum::<f32>() / rows.len() as f32,
            expected_mistakes: row_odds()
                .chain(others.clone().map(|place| self.odds[place]))
                .filter(|odds| odds.abs() < 4.0)
                .map(|odds| 1.0 / (1.0 + odds.abs().exp()))
                .sum(),
            overruled: row_odds()
                .map(|odds| (-odds).max(0.0))
                .chain(others.clone().map(|place| self.odds[place].max(0.0)))
                .sum(),
            ..ReadingFeatures::default()
        }
    }

    /// Whether the line is one of its rows, or has a meaning beside them.
    pub fn uses(&self) -> Vec<bool> {
        let mut uses = vec![false; self.outline.printout.lines.len()];
        self.outline
            .lines_with(|role| role != Role::Other)
            .chain(self.outline.rows.iter().copied())
            .for_each(|place| uses[place] = true);
        uses
    }
}

/// Fills in the features that hold each reading against the others.
fn compare(readings: &mut [Reading]) {
    let uses: Vec<Vec<bool>> = readings.iter().map(Reading::uses).collect();
    for nth in 0..readings.len() {
        let own = &readings[nth];
        let rivals = || readings.iter().enumerate().filter(|(other, _)| *other != nth);
        let greatest = |feature: &dyn Fn(usize, &Reading) -> f32| {
            rivals().map(|(other, rival)| feature(other, rival)).fold(0.0, f32::max)
        };
        let shared = |rival: &Reading| own.outline.rows.iter().filter(|&&row| rival.outline.is_row(row)).count();
        let is_separate = |rival: &Reading| share_of(&rival.outline.rows, |&row| uses[nth][row]) < 0.3;
        let serves = |other: usize, rival: &Reading| {
            share_of(&own.outline.rows, |&row| uses[other][row] && !rival.outline.is_row(row))
                * flag(rival.features.rows > own.features.rows)
        };
        let differs = |rival: &Reading| {
            (own.features.rows + rival.features.rows - 2.0 * shared(rival) as f32) / own.features.rows
        };
        let features = ReadingFeatures {
            rows_beside_rival: own.features.rows
                / greatest(&|_, rival| rival.features.rows).max(own.features.rows / 10.0),
            ink_beside_rival: own.features.in_records - greatest(&|_, rival| rival.features.in_records),
            explained_beside_rival: own.features.explained - greatest(&|_, rival| rival.features.explained),
            separate_rival: greatest(&|_, rival| rival.features.in_records * flag(is_separate(rival)))
                / own.features.in_records,
            serves_rival: greatest(&serves),
            twin_differs: rivals().map(|(_, rival)| differs(rival)).fold(1.0, f32::min),
            ..own.features.clone()
        };
        readings[nth].features = features;
    }
}
