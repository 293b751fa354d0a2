//! What some rows have in common, and how far another line departs from it.
//!
//! A line is always held against the others: what it adds to the counts itself is taken out again.

use std::ops::Range;

use crate::guess::words;
use crate::hashing::HashMap;
use crate::search::columns::headings::ColumnHeadings;
use crate::search::columns::{self, ENOUGH};
use crate::search::features::RowFeatures;
use crate::search::printout::shape::{CLASSES, class, shape};
use crate::search::printout::word::{Sort, Word};
use crate::search::printout::{PrintedLine, Printout, spread};
use crate::search::shares::{flag, share, share_of};
use crate::search::weights::Weights;
use crate::sorting::sort_by;

/// Positions past this one are not counted one by one.
const WIDTH: usize = 400;

pub struct Template<'a> {
    pub columns: Vec<Column<'a>>,
    /// The places of the rows that it was made from.
    members: Vec<usize>,
    /// For each position, how many have each class of character there.
    classes: Vec<[u16; CLASSES]>,
    /// How many have each trait.
    traits: HashMap<Trait, usize>,
    numbers: usize,
    usual_surprise: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Trait {
    Order(u64),
    Start(u32),
    FirstEdge(u32),
    FirstShape(u64),
    SaysTotal,
    SaysSummary,
    LacksDigits,
    HasLabel,
    HasCopies,
    RuleAbove,
    RuleBelow,
    BlanksAbove(u8),
    BlanksBelow(u8),
}

#[derive(Default)]
pub struct Column<'a> {
    pub range: Range<u32>,
    sorts: [usize; Sort::COUNT],
    starts: HashMap<u32, usize>,
    edges: HashMap<u32, usize>,
    decimals: HashMap<u8, usize>,
    values: HashMap<&'a str, usize>,
    /// The two greatest numbers, without their signs.
    greatest: [u64; 2],
}

impl Column<'_> {
    pub fn filled(&self) -> usize {
        self.sorts.iter().sum()
    }

    fn count(&self, holds: impl Fn(Sort) -> bool) -> usize {
        let sorts = [Sort::Integer, Sort::Amount, Sort::Code, Sort::Text, Sort::Filler];
        sorts.into_iter().filter(|sort| holds(*sort)).map(|sort| self.sorts[sort as usize]).sum()
    }

    fn is_mostly(&self, holds: fn(Sort) -> bool) -> bool {
        self.count(holds) > 3 * self.count(|sort| !holds(sort) && sort != Sort::Filler)
    }

    pub fn is_mixed(&self) -> bool {
        self.count(Sort::is_number).min(self.count(|sort| sort == Sort::Text)) * 10 > self.filled()
    }

    pub fn holds_numbers(&self) -> bool {
        self.is_mostly(Sort::is_number)
    }

    pub fn holds_digits(&self) -> bool {
        self.is_mostly(Sort::has_digits)
    }
}

/// Whether each of its words starts in a column that `may_wrap`, and stops short of the next.
pub fn keeps_to_columns(line: &PrintedLine, columns: &[Column], may_wrap: impl Fn(&Column) -> bool) -> bool {
    line.words.iter().all(|word| {
        let next = columns.partition_point(|column| column.range.start <= word.start + 1);
        let own = &columns[next.max(1) - 1];
        // What looks like two columns of text may be one.
        let is_short = |next: &Column| {
            word.end <= next.range.start
                || (!next.holds_digits() && next.filled() * 10 < columns[0].filled().max(own.filled()) * 9)
        };
        next > 0 && may_wrap(own) && columns.get(next).is_none_or(is_short)
    })
}

/// `Template::features` takes them apart in this order.
fn traits(printout: &Printout, place: usize) -> [Option<Trait>; 13] {
    let (line, below) = (&printout.lines[place], printout.lines.get(place + 1));
    let has_label = line.words.iter().any(|word| word.sort == Sort::Text && line.text(word).ends_with(':'));
    [
        Some(Trait::Order(line.order)),
        Some(Trait::Start(line.start())),
        Some(Trait::FirstEdge(line.phrases[0].edge)),
        Some(Trait::FirstShape(shape(line.text(&line.words[0])))),
        line.says_total.then_some(Trait::SaysTotal),
        has_label.then_some(Trait::HasLabel),
        (line.copies > 1).then_some(Trait::HasCopies),
        line.rule_above.map(|_| Trait::RuleAbove),
        below.and_then(|below| below.rule_above).map(|_| Trait::RuleBelow),
        Some(Trait::BlanksAbove(line.blanks_above.min(2))),
        below.map(|below| Trait::BlanksBelow(below.blanks_above.min(2))),
        (!line.has_digits()).then_some(Trait::LacksDigits),
        line.says_summary.then_some(Trait::SaysSummary),
    ]
}

impl<'a> Template<'a> {
    pub fn new(printout: &Printout<'a>, rows: &[usize], weights: &Weights) -> Self {
        let members = spread(rows, ENOUGH);
        let lines = printout.pick(&members);
        let ranges = columns::join(&lines, &columns::usual_pieces(&lines), &ColumnHeadings::default(), weights);
        let mut columns: Vec<Column> = ranges.into_iter().map(|range| Column { range, ..Column::default() }).collect();
        let width = printout.lines.iter().map(|line| line.end() as usize).max().unwrap_or(0).min(WIDTH);
        let (mut classes, mut counts) = (vec![[0; CLASSES]; width], HashMap::default());
        for (&place, line) in members.iter().zip(&lines) {
            for column in &mut columns {
                let Some(cell) = line.cell(&column.range) else { continue };
                column.sorts[cell.sort as usize] += 1;
                *column.starts.entry(cell.start).or_default() += 1;
                *column.edges.entry(cell.edge).or_default() += 1;
                *column.decimals.entry(cell.decimals).or_default() += 1;
                *column.values.entry(line.text(&cell)).or_default() += 1;
                let ([first, second], size) = (column.greatest, cell.units.unsigned_abs());
                column.greatest = [first.max(size), second.max(first.min(size))];
            }
            for (position, counts) in (0..).zip(&mut classes) {
                counts[class(line.chars.at(position))] += 1;
            }
            traits(printout, place).into_iter().flatten().for_each(|each| *counts.entry(each).or_default() += 1);
        }
        let numbers = lines.iter().map(|line| line.numbers().count()).sum();
        let mut template = Self { columns, members, classes, traits: counts, numbers, usual_surprise: 0.0 };
        let mut surprises: Vec<f32> = lines.iter().map(|line| template.surprise(line, 1).0).collect();
        sort_by(&mut surprises, f32::total_cmp);
        template.usual_surprise = surprises[surprises.len() / 2];
        template
    }

    pub fn number_columns(&self) -> Vec<Range<u32>> {
        self.columns.iter().filter(|column| column.holds_numbers()).map(|column| column.range.clone()).collect()
    }

    pub fn ranges(&self) -> Vec<Range<u32>> {
        self.columns.iter().map(|column| column.range.clone()).collect()
    }

    /// How unlike the rows' its characters are, and the share of its ink that is where they have none.
    fn surprise(&self, line: &PrintedLine, own: usize) -> (f32, f32) {
        let others = self.members.len() - own;
        let (mut missed, mut compared, mut alien, mut inked) = (0, 0, 0, 0);
        for (position, counts) in (0..).zip(&self.classes) {
            let class = class(line.chars.at(position));
            let (same, blank) = (usize::from(counts[class]) - own, usize::from(counts[0]));
            missed += others - same;
            compared += if class > 0 { others } else { others + own - blank };
            inked += usize::from(class > 0);
            alien += usize::from(class > 0 && blank == others);
        }
        (share(missed, compared), share(alien, inked))
    }

    /// The features that the line at `place` gives by itself, and a number that lines which fill the columns alike
    /// share.
    pub fn features(&self, printout: &Printout, place: usize) -> (RowFeatures, u64) {
        let line = &printout.lines[place];
        let own = usize::from(self.members.binary_search(&place).is_ok());
        let others = self.members.len() - own;
        // For each trait, the share of the other rows that have it too.
        let [
            order,
            start,
            first_edge,
            first_shape,
            says_total,
            has_label,
            has_copies,
            rule_above,
            rule_below,
            blanks_above,
            blanks_below,
            lacks_digits,
            says_summary,
        ] = traits(printout, place)
            .map(|each| each.map_or(1.0, |each| share(self.traits.get(&each).map_or(0, |count| count - own), others)));
        let (surprise, alien_ink) = self.surprise(line, own);
        let numbers = line.numbers().count() as f32;
        let mut features = RowFeatures {
            members: others as f32,
            columns: self.columns.len() as f32,
            surprise: surprise - self.usual_surprise,
            alien_ink,
            same_order: order,
            phrases: line.phrases.len() as f32,
            same_indent: start.max(first_edge),
            same_first_shape: first_shape,
            says_total: 1.0 - says_total,
            total_comes_late: line
                .phrases
                .iter()
                .position(|phrase| line.says_total && words::is_total(line.text(phrase)))
                .unwrap_or(0) as f32,
            has_label: 1.0 - has_label,
            has_copies: 1.0 - has_copies,
            rule_above: 1.0 - rule_above,
            rule_below: 1.0 - rule_below,
            blanks_above: flag(line.blanks_above > 0) * (1.0 - blanks_above),
            blanks_below: 1.0 - blanks_below,
            says_summary: flag(line.says_summary)
                * (2.0 - says_summary - flag(line.phrases[0].end != line.words[0].end) / 2.0),
            says_page: flag(line.says_page),
            names_columns: if line.has_digits() {
                0.0
            } else {
                share_of(&line.words, |word| words::names_column(line.text(word)))
            },
            counts_up: share_of(line.numbers().zip(line.numbers().skip(1)), |(one, next)| {
                one.units.abs_diff(next.units) == Word::ONE as u64 || (one.is_year() && next.is_year())
            }) * flag(numbers > 2.0),
            lacks_digits: 1.0 - lacks_digits,
            numbers: (numbers + 0.5) / (share(self.numbers, self.members.len()) + 0.5),
            ..RowFeatures::default()
        };
        let pattern = self.hold_against_columns(line, own, &mut features);
        (features, pattern)
    }

    fn hold_against_columns(&self, line: &PrintedLine, own: usize, features: &mut RowFeatures) -> u64 {
        let others = self.members.len() - own;
        // Of all the columns and of those with digits: how often the rows fill them, and those that this line fills
        // too.
        let ([mut due, mut digits_due], [mut met, mut digits_met]) = ([0; 2], [0; 2]);
        let (mut cells, mut pattern, mut has_begun, mut has_lead) = (0.0_f32, 0_u64, false, false);
        let mut last: Option<(Word, bool)> = None;
        for column in &self.columns {
            let (cell, holds_digits) = (line.cell(&column.range), column.holds_digits());
            let filled = column.filled() - own * usize::from(cell.is_some());
            let is_usual = filled * 10 >= others * 9;
            let is_lead = is_usual && !std::mem::replace(&mut has_lead, true);
            (due, digits_due) = (due + filled, digits_due + filled * usize::from(holds_digits));
            features.digit_columns += flag(holds_digits);
            let mark = cell.map_or(0, |cell| if holds_digits { 1 + cell.sort.broad() as u64 } else { 1 });
            pattern = pattern.wrapping_mul(7).wrapping_add(mark);
            let Some(cell) = cell else {
                features.lead_missing += flag(is_lead);
                features.missing += flag(is_usual && has_begun);
                continue;
            };
            if !std::mem::replace(&mut has_begun, true) && !holds_digits {
                pattern = pattern.wrapping_mul(131).wrapping_add(cell.start.into());
            }
            let count = |counts: Option<&usize>| counts.map_or(0, |count| count - own);
            let alike = column.count(|sort| sort.broad() == cell.sort.broad()) - own;
            let conflicts = alike * 20 < filled && cell.sort != Sort::Filler;
            let fits = !conflicts || !holds_digits;
            (met, digits_met) =
                (met + filled * usize::from(fits), digits_met + filled * usize::from(fits && holds_digits));
            cells += 1.0;
            features.conflicts += flag(conflicts);
            features.text_for_digits += flag(conflicts && holds_digits && cell.sort == Sort::Text);
            features.lead_conflicts += flag(conflicts && is_lead) * (1.0 + flag(holds_digits));
            let placed = count(column.starts.get(&cell.start)).max(count(column.edges.get(&cell.edge)));
            features.misplaced += flag(placed * 10 < filled);
            features.known_values += flag(!cell.sort.is_number() && count(column.values.get(line.text(&cell))) > 0);
            if cell.sort.is_number() && column.holds_numbers() {
                features.other_decimals += flag(count(column.decimals.get(&cell.decimals)) * 20 < filled);
                let size = cell.units.unsigned_abs();
                features.greatest += flag(size > column.greatest[usize::from(own == 1 && size == column.greatest[0])]);
            }
            if let Some((_, other_holds_digits)) = last.filter(|(last, _)| last.end > cell.start) {
                let crossings = if holds_digits || other_holds_digits {
                    &mut features.crosses_digits
                } else {
                    &mut features.crosses_text
                };
                *crossings += 1.0;
            }
            last = Some((cell, holds_digits));
        }
        features.filled = share(met, due);
        features.digits_filled = if digits_due == 0 { features.filled } else { share(digits_met, digits_due) };
        let RowFeatures { conflicts, misplaced, known_values, other_decimals, greatest, .. } = features;
        [conflicts, misplaced, known_values, other_decimals, greatest]
            .into_iter()
            .for_each(|feature| *feature /= cells.max(1.0));
        pattern
    }
}
