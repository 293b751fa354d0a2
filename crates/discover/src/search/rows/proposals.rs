//! The sets of lines that could be the rows, found in independent ways: by shape, by rhythm and by labels.

use fanfold_protocol::Meaning;

use super::LEANING;
use super::low_figures;
use super::periods;
use super::template::Template;
use crate::hashing::{HashSet, hash};
use crate::search::printout::Printout;
use crate::search::printout::wording;
use crate::search::rows::{self, CERTAIN, Rows};
use crate::search::shares::share_of;
use crate::search::sums::sums_among;
use crate::search::weights::Weights;
use crate::sorting::grouped;

/// Sets of rows that are grown.
const SEEDS: usize = 7;

/// Those that agree with the `line_hints`.
pub fn all(printout: &Printout, line_hints: &[(usize, Meaning)], weights: &Weights) -> Vec<Rows> {
    let hinted: Vec<usize> =
        line_hints.iter().filter(|(_, meaning)| *meaning == Meaning::Detail).map(|(place, _)| *place).collect();
    let mut seeds = rows::seeds(printout);
    seeds.retain(|seed| hinted.first().is_none_or(|row| seed.contains(row)));
    let mut found = grown(printout, &seeds, line_hints, weights);
    for rows in found.first().map_or(Vec::new(), |first| variants(printout, first, weights)) {
        if rows.places.len() > 1 && hinted.iter().all(|row| rows.places.contains(row)) {
            add(&mut found, rows);
        }
    }

    let mut blocks = periods::find(printout);
    let mut forms = form_starts(printout, &hinted);
    forms.retain(|starts| blocks.iter().all(|(others, _)| others.len() != starts.len()));
    blocks.extend(forms.into_iter().map(|starts| (starts, 1)));
    let is_line_of_block = |places: &[usize]| {
        let label = |place: usize| wording::label(&printout.lines[place]);
        let has_one_label = label(places[0]).is_some() && places.iter().all(|&place| label(place) == label(places[0]));
        has_one_label && blocks.iter().any(|(starts, _)| starts.len() == places.len())
    };
    found.retain(|rows| blocks.is_empty() || !(lists_labels(printout, &rows.places) || is_line_of_block(&rows.places)));
    for (starts, period) in blocks {
        let is_inside = |place: &usize| starts.iter().any(|start| (*start..start + period).contains(place));
        let agrees = |(place, meaning): &(usize, Meaning)| match meaning {
            Meaning::Detail => is_inside(place),
            Meaning::Continuation => !starts.contains(place),
            _ => !is_inside(place),
        };
        if line_hints.iter().all(agrees) {
            found.push(as_they_are(printout, starts, period));
        }
    }
    if found.is_empty() {
        found.extend(seeds.into_iter().next().map(|places| Rows {
            odds: vec![0.0; printout.lines.len()],
            places,
            period: 1,
        }));
    }
    found
}

fn add(found: &mut Vec<Rows>, rows: Rows) {
    if !rows.places.is_empty() && found.iter().all(|other| other.places != rows.places) {
        found.push(rows);
    }
}

fn grown(printout: &Printout, seeds: &[Vec<usize>], line_hints: &[(usize, Meaning)], weights: &Weights) -> Vec<Rows> {
    let line_hints: Vec<(usize, bool)> =
        line_hints.iter().map(|&(place, meaning)| (place, meaning == Meaning::Detail)).collect();
    let (mut found, mut tries) = (Vec::new(), 0);
    for seed in seeds {
        let covers = |rows: &Rows| {
            share_of(seed, |place| rows.places.binary_search(place).is_ok()) > 0.8
                && rows.places.len() < seed.len() * 10
        };
        if tries < SEEDS && !found.iter().any(covers) && (found.is_empty() || seed.len() > 1) {
            tries += 1;
            add(&mut found, rows::grow(printout, seed, &line_hints, weights));
        }
    }
    found
}

/// The verdicts on single lines may all lean one way, or all miss what only the whole shows.
fn variants(printout: &Printout, Rows { places, odds, .. }: &Rows, weights: &Weights) -> Vec<Rows> {
    let span = places[0].saturating_sub(2)..places[places.len() - 1] + 3;
    let above = |limit: f32| {
        let places =
            (0..odds.len()).filter(|place| odds[*place] > limit && (span.contains(place) || odds[*place] > 0.0));
        Rows { places: places.collect(), odds: odds.clone(), period: 1 }
    };
    // There is a reason for each line that these take or leave.
    let reasoned = |places: Vec<usize>| {
        let firm = |place: usize| {
            if places.binary_search(&place).is_ok() { odds[place].max(LEANING) } else { odds[place].min(-LEANING) }
        };
        Rows { odds: (0..odds.len()).map(firm).collect(), places, period: 1 }
    };
    let template = Template::new(printout, places, weights);
    let sums = sums_among(printout, places, &template.number_columns());
    let without_sums = (sums.len() > 1).then(|| places.iter().copied().filter(|place| !sums.contains(place)).collect());
    let others = [low_figures::rows(printout, places, odds, &template), without_sums].into_iter().flatten();
    [above(-LEANING), above(LEANING)].into_iter().chain(others.map(reasoned)).collect()
}

/// Labels and their values line up as two columns do, but they are no table if the labels come round again.
fn lists_labels(printout: &Printout, places: &[usize]) -> bool {
    let lines = printout.pick(places);
    let labels: Vec<&str> = lines.iter().filter_map(|line| wording::label(line)).collect();
    let distinct = labels.iter().collect::<HashSet<_>>().len();
    let come_round =
        (2..=labels.len() / 2).contains(&distinct) && share_of(labels.windows(2), |pair| pair[0] == pair[1]) < 0.3;
    labels.len() * 10 >= lines.len() * 8 && come_round && share_of(&lines, |line| line.numbers().count() > 2) < 0.5
}

pub fn as_they_are(printout: &Printout, places: Vec<usize>, period: usize) -> Rows {
    let mut odds = vec![-CERTAIN / 4.0; printout.lines.len()];
    places.iter().for_each(|&place| odds[place] = CERTAIN / 4.0);
    Rows { places, odds, period }
}

/// Where labels come round in turn, the lines with the first of them could each start a record.
fn form_starts(printout: &Printout, hinted: &[usize]) -> Vec<Vec<usize>> {
    let label = |place: usize| wording::label(&printout.lines[place]).filter(|_| !printout.lines[place].says_page);
    let labelled: Vec<usize> = (0..printout.lines.len()).filter(|&place| label(place).is_some()).collect();
    let mut sets = grouped(&labelled, |place| hash(label(place)));
    sets.retain(|places| places.len() > 1 && share_of(places.windows(2), |pair| pair[0] + 1 == pair[1]) < 0.3);
    let weight = |count: usize| sets.iter().filter(|set| set.len() == count).count().pow(2) * count;
    let usual = sets.iter().map(Vec::len).max_by_key(|&count| (weight(count), count));
    let most = sets.iter().map(Vec::len).max();
    let first_with = |count: Option<usize>| sets.iter().find(|set| Some(set.len()) == count).filter(|_| sets.len() > 1);
    let mut starts: Vec<Vec<usize>> = match hinted.first() {
        Some(row) => sets.iter().filter(|set| set.contains(row)).cloned().collect(),
        None => [first_with(usual), first_with(most)].into_iter().flatten().cloned().collect(),
    };
    starts.dedup();
    starts
}
