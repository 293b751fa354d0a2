//! Which lines are the rows: sets that grow from lines of one shape, as a fitted model judges each line against them.
//!
//! No one line shows what a row looks like, so a set starts from a seed of like lines. A [`Template`] is made of the
//! set, every line is weighed against that, and the lines that pass are the next round's set.
//!
//! Hints are applied after the weighing, so that the odds can be cached from one hint to the next. *Fellows* are the
//! lines that fill the template's columns alike.

pub mod low_figures;
pub mod periods;
pub mod proposals;
pub mod tables;
pub mod template;

use crate::guess::words;
use crate::hashing::{HashMap, HashSet, hash};
use crate::search::features::RowFeatures;
use crate::search::printout::word::{Sort, Word};
use crate::search::printout::{PrintedLine, Printout, RowOdds};
use crate::search::shares::{flag, share};
use crate::search::sums::{self, SumEvidence};
use crate::search::weights::Weights;
use crate::sorting::{grouped, sort_by};
use template::Template;

/// Lines this alike start a set together.
pub const ALIKE: f32 = 0.75;
/// Sets that a line is tried against.
const RECENT_SETS: usize = 60;
/// Times that a set of rows is judged and grown, unless it settles sooner.
const ROUNDS: usize = 4;
/// The odds on a line that a person has spoken for or against.
pub const CERTAIN: f32 = 20.0;
/// The odds by which the likeliest set of rows is also tried wider and narrower.
pub const LEANING: f32 = 2.5;

/// The odds on a line that plain facts decide: no wider or narrower set of rows differs on it.
const SETTLED: f32 = LEANING + 0.1;

/// Lines of one shape, those with the most to read first. Copies of a line count once.
pub fn seeds(printout: &Printout) -> Vec<Vec<usize>> {
    let mut sets: Vec<Vec<usize>> = Vec::new();
    // The sets that were added to last come first.
    let mut recent: Vec<usize> = Vec::new();
    for (place, line) in printout.lines.iter().enumerate() {
        let is_like = |set: &usize| {
            let first = &printout.lines[sets[*set][0]];
            (first.says_total, first.says_summary) == (line.says_total, line.says_summary)
                && first.likeness(line) >= ALIKE
        };
        let set = recent.iter().take(RECENT_SETS).position(is_like).map_or(sets.len(), |nth| recent.remove(nth));
        sets.resize(sets.len().max(set + 1), Vec::new());
        sets[set].push(place);
        recent.insert(0, set);
    }
    let weight = |line: &PrintedLine| {
        let values = line.phrases.len() + line.numbers().count();
        let discount = if line.says_total || line.says_page { 4.0 } else { 1.0 };
        values.min(12) as f32 / (line.copies as f32).sqrt() / discount
    };
    let mut weighed: Vec<(f32, Vec<usize>)> =
        sets.into_iter().map(|set| (printout.pick(&set).into_iter().map(weight).sum(), set)).collect();
    sort_by(&mut weighed, |one, other| other.0.total_cmp(&one.0));
    weighed.into_iter().map(|(_, set)| set).collect()
}

/// The rows, and the odds on each line being one.
#[derive(Clone, Default)]
pub struct Rows {
    pub places: Vec<usize>,
    pub odds: Vec<f32>,
    /// The lines that each record takes, if they all take as many; otherwise 1.
    pub period: usize,
}

/// `line_hints` has the lines that a person has called rows, or something else.
pub fn grow(printout: &Printout, seed: &[usize], line_hints: &[(usize, bool)], weights: &Weights) -> Rows {
    let digest = printout.digest();
    grow_by(printout, seed, line_hints, &mut |rows| {
        let judge = || judge(printout, rows, weights, &mut |_| {});
        printout.row_odds.map_or_else(judge, |known| known.get_or_compute((digest, rows.to_vec()), judge))
    })
}

/// `watch` is shown the features of every line in each round.
pub fn grow_watched(
    printout: &Printout,
    seed: &[usize],
    weights: &Weights,
    mut watch: impl FnMut(&[RowFeatures]),
) -> Rows {
    grow_by(printout, seed, &[], &mut |rows| judge(printout, rows, weights, &mut watch))
}

fn grow_by(
    printout: &Printout,
    seed: &[usize],
    line_hints: &[(usize, bool)],
    judge: &mut dyn FnMut(&[usize]) -> RowOdds,
) -> Rows {
    let mut rows = Rows { places: seed.to_vec(), odds: Vec::new(), period: 1 };
    for _ in 0..ROUNDS {
        let (odds, patterns) = judge(&rows.places);
        rows.odds = odds;
        obey(printout, line_hints, &patterns, &mut rows.odds);
        let places: Vec<usize> = (0..printout.lines.len()).filter(|&place| rows.odds[place] > 0.0).collect();
        let is_settled = places == rows.places || places.is_empty();
        rows.places = places;
        if is_settled {
            break;
        }
    }
    rows
}

fn judge(printout: &Printout, rows: &[usize], weights: &Weights, watch: &mut dyn FnMut(&[RowFeatures])) -> RowOdds {
    let (features, patterns) = features_of_lines(printout, rows, weights);
    watch(&features);
    let mut odds: Vec<f32> = features.iter().map(|features| weights.row.odds(features)).collect();
    agree(printout, &patterns, &mut odds);
    for (place, features) in features.iter().enumerate() {
        odds[place] = overruled(odds[place], printout, place, features);
    }
    (odds, patterns)
}

/// The odds on each line being one of these rows.
pub fn odds_beside(printout: &Printout, rows: &[usize], weights: &Weights) -> Vec<f32> {
    features_of_lines(printout, rows, weights).0.iter().map(|features| weights.row.odds(features)).collect()
}

/// Carries the `rows` of the first lines, which have their `odds`, over the rest.
pub fn extend(printout: &Printout, rows: &[usize], odds: &[f32], weights: &Weights) -> Rows {
    // A first guess at each line's neighbours: those that are like a row are rows.
    let shapes: HashSet<_> = printout.pick(rows).into_iter().map(PrintedLine::shape_key).collect();
    let later = (odds.len()..printout.lines.len()).filter(|&place| shapes.contains(&printout.lines[place].shape_key()));
    let places: Vec<usize> = rows.iter().copied().chain(later).collect();
    let studied = odds.len();
    let odds = [odds, &odds_beside(printout, &places, weights)[odds.len()..]].concat();
    let mut places: Vec<usize> =
        (studied..odds.len()).filter(|&place| odds[place] > 0.0).chain(rows.iter().copied()).collect();
    places.sort_unstable();
    places.dedup();
    Rows { places, odds, period: 1 }
}

/// What a few plain facts settle, however the rest weighs.
fn overruled(odds: f32, printout: &Printout, place: usize, features: &RowFeatures) -> f32 {
    let line = &printout.lines[place];
    let is_total = line.says_total
        && features.total_comes_late == 0.0
        && features.sums >= 0.5
        && features.sum_strength >= sums::BEYOND_CHANCE as f32;
    let names_years = features.row_above == 0.0
        && has_only_years(line)
        && printout.lines.get(place + 1).is_some_and(|next| !has_only_years(next));
    let fits = features.conflicts + features.misplaced == 0.0 && features.filled == 1.0 && features.row_below > 0.0;
    let lacks_a_number =
        || line.words.iter().any(|word| word.sort == Sort::Filler && words::is_placeholder(line.text(word)));
    if is_total || names_years {
        odds.min(-SETTLED)
    } else if fits && lacks_a_number() {
        odds.max(SETTLED)
    } else {
        odds
    }
}

/// Whether its numbers are years in a row, as those over columns are.
pub fn has_only_years(line: &PrintedLine) -> bool {
    let are_next = |(one, next): (&Word, &Word)| {
        one.is_year() && next.is_year() && one.units.abs_diff(next.units) == Word::ONE as u64
    };
    line.numbers().count() > 1 && line.numbers().zip(line.numbers().skip(1)).all(are_next)
}

/// No match could tell lines apart that start with the same word and fill the columns alike, so if most are no
/// rows, the doubtful ones are none either.
fn agree(printout: &Printout, patterns: &[u64], odds: &mut [f32]) {
    let worded: Vec<usize> =
        (0..odds.len()).filter(|&place| printout.lines[place].words[0].sort == Sort::Text).collect();
    let key = |place: usize| hash((patterns[place], printout.lines[place].text(&printout.lines[place].phrases[0])));
    for fellows in grouped(&worded, key).into_iter().filter(|fellows| fellows.len() > 2) {
        let mean = fellows.iter().map(|&place| odds[place]).sum::<f32>() / fellows.len() as f32;
        // One that is clearly a row has only the words of those in another table.
        if mean < 0.0 {
            for place in fellows {
                if odds[place] < LEANING {
                    odds[place] = mean.min(odds[place]);
                }
            }
        }
    }
}

/// What is said of a line goes for its fellows too: those that fill the columns as it does, unless most rows do, and
/// then those that also start with its word.
fn obey(printout: &Printout, line_hints: &[(usize, bool)], patterns: &[u64], odds: &mut [f32]) {
    let lead = |place: usize| printout.lines[place].text(&printout.lines[place].words[0]);
    for &(place, is_row) in line_hints {
        let fellows: Vec<usize> = (0..odds.len()).filter(|&other| patterns[other] == patterns[place]).collect();
        let rows = odds.iter().filter(|odds| **odds > 0.0).count();
        let rows_among = fellows.iter().filter(|&&other| odds[other] > 0.0).count();
        // That one firm is called Total says nothing of the totals.
        let is_usual = rows_among * 2 > rows || (is_row && printout.lines[place].says_total);
        let is_news = if is_row { rows_among < fellows.len() } else { rows_among > 0 };
        let has_same_word =
            |other: usize| printout.lines[place].words[0].sort == Sort::Text && lead(other) == lead(place);
        for other in fellows.into_iter().filter(|&other| is_news && (!is_usual || has_same_word(other))) {
            odds[other] = if is_row { CERTAIN } else { -CERTAIN } / 2.0;
        }
    }
    line_hints.iter().for_each(|&(place, is_row)| odds[place] = if is_row { CERTAIN } else { -CERTAIN });
}

/// What the lines that fill the columns alike do.
#[derive(Default)]
struct Fellows {
    count: usize,
    first: usize,
    among_rows: usize,
    follow_rows: usize,
    lead_to_rows: usize,
    come_together: usize,
    are_sums: usize,
    say_total: usize,
}

fn features_of_lines(printout: &Printout, rows: &[usize], weights: &Weights) -> (Vec<RowFeatures>, Vec<u64>) {
    let lines = &printout.lines;
    let template = Template::new(printout, rows, weights);
    let (mut features, patterns): (Vec<RowFeatures>, Vec<u64>) =
        (0..lines.len()).map(|place| template.features(printout, place)).unzip();
    let patterns: Vec<u64> = patterns
        .into_iter()
        .zip(lines)
        .map(|(pattern, line)| hash((pattern, line.says_total || line.says_summary)))
        .collect();
    let mut is_row = vec![false; lines.len() + 1];
    rows.iter().for_each(|&place| is_row[place] = true);
    let follows_row = |place: usize| place > 0 && is_row[place - 1];

    let numbers = template.number_columns();
    let step = |place: usize, other: usize| sums::Step {
        amounts: sums::amounts(&lines[place], &numbers),
        is_row: is_row[place],
        may_start: patterns.get(other) != Some(&patterns[place]),
    };
    let above = sums::sum_evidence((0..lines.len()).map(|place| step(place, place.wrapping_sub(1))));
    let below = sums::sum_evidence((0..lines.len()).rev().map(|place| step(place, place + 1)));
    let below: Vec<SumEvidence> = below.into_iter().rev().collect();

    let mut fellows: HashMap<u64, Fellows> = HashMap::default();
    for (place, pattern) in patterns.iter().enumerate() {
        let fellows = fellows.entry(*pattern).or_insert(Fellows { first: place, ..Fellows::default() });
        fellows.count += 1;
        fellows.among_rows += usize::from(is_row[place]);
        fellows.follow_rows += usize::from(follows_row(place));
        fellows.lead_to_rows += usize::from(is_row[place + 1]);
        fellows.come_together += usize::from(patterns.get(place + 1) == Some(pattern));
        fellows.are_sums += usize::from(above[place].sums.max(below[place].sums) + above[place].repeats >= 0.5);
        fellows.say_total += usize::from(lines[place].says_total || lines[place].says_summary);
    }
    let completes = |[first, second]: &[RowFeatures; 2]| {
        (second.digits_filled - first.digits_filled).max(0.0)
            * flag(second.lead_missing > 0.0 && second.conflicts == 0.0 && first.conflicts == 0.0)
    };
    let completions: Vec<f32> = features.array_windows().map(completes).chain([0.0]).collect();
    for (place, features) in features.iter_mut().enumerate() {
        let before = rows.partition_point(|&row| row < place);
        let neighbours =
            [before.checked_sub(1).map(|nth| rows[nth]), rows.get(before + usize::from(is_row[place])).copied()];
        let [like_above, like_below] = neighbours.map(|row| row.map_or(0.0, |row| lines[row].likeness(&lines[place])));
        let [distance_above, distance_below] =
            neighbours.map(|row| row.map_or(99, |row| row.abs_diff(place).min(50)) as f32);
        let fellows = &fellows[&patterns[place]];
        let own = usize::from(is_row[place]);
        *features = RowFeatures {
            sum_strength: above[place].strength as f32 * above[place].sums,
            sums: above[place].sums,
            repeats: above[place].repeats,
            sum_of_rows_below: below[place].strength as f32 * below[place].sums,
            row_above: flag(follows_row(place)),
            row_below: flag(is_row[place + 1]),
            like_row_above: like_above,
            like_row_below: like_below,
            like_both_rows: like_above.min(like_below),
            like_either_row: like_above.max(like_below),
            distance_above,
            distance_below,
            distance: distance_above.min(distance_below),
            above_is_total: flag(place > 0 && (lines[place - 1].says_total || above[place - 1].is_beyond_chance())),
            completed_below: completions[place] * flag(printout.touches_above(place + 1)),
            completes_above: if printout.touches_above(place) { completions[place - 1] } else { 0.0 },
            opens_rows: flag(
                is_row[place + 1]
                    && printout.touches_above(place + 1)
                    && lines[place].rule_above.is_some()
                    && features.conflicts == 0.0
                    && features.lacks_digits == 0.0,
            ),
            fellows: (fellows.count - 1) as f32,
            fellows_among_rows: share(fellows.among_rows - own, rows.len() - own),
            fellows_follow_rows: share(fellows.follow_rows, fellows.count),
            fellows_lead_to_rows: share(fellows.lead_to_rows, fellows.count),
            fellows_come_together: share(fellows.come_together, fellows.count - 1),
            fellows_are_sums: share(fellows.are_sums, fellows.count),
            fellows_say_total: share(fellows.say_total, fellows.count),
            fellows_come_first: flag(fellows.first < rows[0]),
            fellows_for_each_row: share(fellows.count, rows.len()),
            ..std::mem::take(features)
        };
    }
    (features, patterns)
}
