//! Totals that look like the rows around them, so that only arithmetic shows them.

use std::collections::BTreeMap;

use fanfold_core::Line;
use fanfold_mapping::Field;
use fanfold_protocol::Diagnostic;
use fanfold_values::Codec;

use super::doubts::of_lines;
use super::words;

pub const LEFT_AMONG_ROWS: &str = "Left among the rows, though it seems to be their total";

/// A sum is beyond chance if it has this many terms and significant digits together.
const TELLING: u32 = 6;
/// Columns of numbers that are added up, from the right.
const COLUMNS: usize = 8;
/// Among this many rows, the last does not outweigh all the others by chance.
const MANY_ROWS: usize = 100;

/// The numbers in one row.
pub struct Figures {
    /// Each with its column, in units that the column shares.
    pub amounts: Vec<(u32, i64)>,
    /// Whether the line above it is no row.
    pub opens_run: bool,
}

/// For each column, the sum of some rows and how many amounts went into it.
#[derive(Default)]
struct Tally(BTreeMap<u32, (i64, u32)>);

#[derive(Clone, Copy)]
struct Agreement {
    terms: u32,
    is_telling: bool,
}

impl Figures {
    fn amounts(&self) -> impl Iterator<Item = (u32, i64)> {
        self.amounts.iter().copied().filter(|(_, units)| *units != 0)
    }
}

impl Tally {
    fn add(&mut self, row: &Figures) {
        for (column, units) in row.amounts() {
            let (sum, terms) = self.0.entry(column).or_default();
            (*sum, *terms) = (sum.wrapping_add(units), *terms + 1);
        }
    }

    /// A total may also show prices and codes, so a third of its numbers will do.
    fn agreement(&self, row: &Figures) -> Option<Agreement> {
        let agreement = |(column, units): (u32, i64)| {
            let &(_, terms) = self.0.get(&column).filter(|(sum, _)| *sum == units)?;
            let digits = units.unsigned_abs().to_string().trim_end_matches('0').len() as u32;
            Some(Agreement { terms, is_telling: terms > 1 && terms + digits >= TELLING })
        };
        let agreeing: Vec<Agreement> = row.amounts().filter_map(agreement).collect();
        let are_enough = agreeing.len() * 3 >= row.amounts().count();
        agreeing.into_iter().max_by_key(|each| (each.is_telling, each.terms)).filter(|_| are_enough)
    }
}

/// The rows that equal the sum of those since the last such row, of all above them, or of the run that they end.
pub fn find(rows: &[Figures]) -> Vec<usize> {
    let [mut group, mut run, mut details, mut all]: [Tally; 4] = Default::default();
    let mut found: Vec<(usize, Agreement)> = Vec::new();
    for (place, row) in rows.iter().enumerate() {
        if row.opens_run {
            run = Tally::default();
        }
        let telling = |tally: &Tally| tally.agreement(row).filter(|agreement| agreement.is_telling);
        let of_all = telling(&all);
        if of_all.is_some() {
            // The earlier ones are among its terms, so they agreed by chance.
            found.clear();
        }
        let ends_run = rows.get(place + 1).is_none_or(|next| next.opens_run);
        let of_run = || telling(&run).filter(|_| ends_run);
        match of_all.or_else(|| group.agreement(row)).or_else(|| telling(&details)).or_else(of_run) {
            Some(agreement) => {
                found.push((place, agreement));
                group = Tally::default();
            }
            None => [&mut group, &mut details].into_iter().for_each(|tally| tally.add(row)),
        }
        [&mut run, &mut all].into_iter().for_each(|tally| tally.add(row));
    }
    // A group may have one row, but where most seem to, an amount just repeats.
    let are_groups = found.iter().filter(|(_, agreement)| agreement.terms > 1).count() * 2 > found.len();
    let is_shown = found.iter().any(|(_, agreement)| agreement.is_telling);
    let believed = found.into_iter().filter(|(_, agreement)| is_shown && (are_groups || agreement.is_telling));
    believed.map(|(place, _)| place).collect()
}

/// Names the lines that stay rows though they seem to be totals. `rows` has the figures of each.
pub fn doubt(lines: &[&Line], rows: &[Figures]) -> Option<Diagnostic> {
    let mut places = find(rows);
    // A sample lacks some of the terms of a grand total.
    if let Some((last, above)) = rows.split_last().filter(|_| places.is_empty() && rows.len() > MANY_ROWS) {
        let mut tally = Tally::default();
        above.iter().for_each(|row| tally.add(row));
        let outweighs = |(column, units): (u32, i64)| {
            tally.0.get(&column).is_some_and(|&(sum, terms)| terms as usize >= MANY_ROWS && (1..=units).contains(&sum))
                && above.iter().flat_map(Figures::amounts).all(|other| other.0 != column || other.1 < units / 2)
        };
        places.extend(last.amounts().any(outweighs).then_some(above.len()));
    }
    let says_total = |line: &&&Line| line.text().as_str().split([' ', ',', ';', '\t']).take(3).any(words::is_total);
    if places.is_empty() && lines.iter().filter(says_total).count() == 1 && lines.last().filter(says_total).is_some() {
        places.extend(rows.last().filter(|last| last.amounts().next().is_some()).map(|_| rows.len() - 1));
    }
    (!places.is_empty()).then(|| of_lines(LEFT_AMONG_ROWS, places.into_iter().map(|place| lines[place])))
}

/// As [`doubt`], for a table that has its fields. `text` gives what a line has in the field at some place.
pub fn doubt_in_table<'a>(
    lines: &[&'a Line],
    fields: &[Field],
    text: impl Fn(&'a Line, usize) -> &'a str,
) -> Option<Diagnostic> {
    let numbers = fields.iter().enumerate().rev().filter(|(_, field)| field.field_type.is_exact()).take(COLUMNS);
    let codecs: Vec<(usize, Codec)> =
        numbers.filter_map(|(place, field)| Some((place, Codec::new(field).ok()?))).collect();
    let figures = |(nth, line): (usize, &&'a Line)| {
        let amount = |(place, codec): &(usize, Codec)| {
            // In ten-thousandths, since a column's values may differ in scale.
            let value: f64 = codec.parse(text(line, *place)).ok()?.parse().ok()?;
            Some((*place as u32, (value * 1e4).round() as i64))
        };
        let opens_run = nth > 0 && lines[nth - 1].index + 1 != line.index;
        Figures { amounts: codecs.iter().filter_map(amount).collect(), opens_run }
    };
    doubt(lines, &lines.iter().enumerate().map(figures).collect::<Vec<_>>())
}
