//! The decisions that the search would have to make on a file, each with its right answer.

use std::collections::HashMap;

use fanfold_discover::search::columns::headings::ColumnHeadings;
use fanfold_discover::search::context::Search;
use fanfold_discover::search::features::{Features, RowFeatures};
use fanfold_discover::search::outline::{building, groups, roles};
use fanfold_discover::search::printout::{PrintedLine, Printout, spread};
use fanfold_discover::search::rows::tables;
use fanfold_discover::search::rows::template::Template;
use fanfold_discover::search::shares::{flag, share_of};
use fanfold_discover::search::view::View;
use fanfold_discover::search::weights::Weights;
use fanfold_discover::search::{choice, columns, rows};
use fanfold_discover::{Guess, Sample};

use crate::boosting::Example;
use crate::judge::{Judgement, Verdict, judge};
use crate::known::Known;
use crate::truth::{self, Truth, has_value};

/// Lines of one shape that are taken from a file in one round, beside those that the weights misjudge.
const ALIKE: usize = 4;

pub struct Studied<'a> {
    pub file: usize,
    pub known: &'a Known,
    pub sample: &'a Sample,
    pub view: &'a View,
    pub printout: Printout<'a>,
    /// The first of its lines, on which readings are weighed.
    pub studied: Printout<'a>,
    /// None if its records have no one line that holds much of them.
    pub truth: Option<Truth>,
}

pub struct Judged<'a, 'b> {
    pub reading: choice::Reading<'a, 'b>,
    pub guess: Guess,
    pub judgement: Judgement,
}

impl<'a> Studied<'a> {
    fn example(&self, features: &impl Features, answer: f32, weight: f32) -> Example {
        Example { file: self.file, values: features.values(), answer, weight }
    }

    /// With all the rows and with a few, since small tables line up by chance; and with their names and without.
    pub fn gaps(&self) -> Vec<Example> {
        let Some(truth) = &self.truth else { return Vec::new() };
        let mut found = Vec::new();
        let all = self.printout.pick(&truth.rows);
        let headings = ColumnHeadings::find(&self.printout, 0..truth.rows[0], &columns::usual_pieces(&all));
        let count = truth.rows.len();
        for places in [
            spread(&truth.rows, columns::ENOUGH),
            truth.rows[..count.min(12)].to_vec(),
            truth.rows[count.saturating_sub(5)..].to_vec(),
        ] {
            let rows = self.printout.pick(&places);
            let pieces = columns::usual_pieces(&rows);
            let weight = 1.0 / (pieces.len() as f32 / 8.0).max(1.0) / 2.0;
            columns::join_by(&rows, &pieces, |gap| {
                let is_in_one_cell = |(line, left, right): (&PrintedLine, _, _)| {
                    let row = all.iter().position(|other| std::ptr::eq(*other, line)).unwrap_or(0);
                    let both = crate::known::squeezed(&format!("{} {}", line.text(left), line.text(right)));
                    self.known.columns.iter().any(|column| has_value(&column.cells[row], &both))
                };
                let is_apart = gap.neighbours().next().is_none() && gap.right.start > gap.left.end + 1;
                let parts = is_apart || share_of(gap.neighbours(), is_in_one_cell) < 0.5;
                for headings in [&headings, &ColumnHeadings::default()] {
                    found.push(self.example(&gap.features(headings, &pieces), flag(parts), weight));
                }
                parts
            });
        }
        found
    }

    /// The lines as they look while sets of rows grow under these weights, and beside the true rows.
    pub fn rows(&self, weights: &Weights) -> Vec<Example> {
        let Some(truth) = &self.truth else { return Vec::new() };
        let is_row = |place: &usize| truth.rows.binary_search(place).is_ok();
        let seeds: Vec<Vec<usize>> =
            rows::seeds(&self.printout).into_iter().filter(|seed| share_of(seed, is_row) > 0.5).take(2).collect();
        // It is not for a line to tell that it is in another table of the same shape.
        let mut alike: Vec<usize> = (0..self.printout.lines.len())
            .filter(|&place| {
                is_row(&place)
                    || seeds.iter().any(|seed| self.printout.lines[seed[0]].likeness(&self.printout.lines[place]) > 0.6)
            })
            .collect();
        let columns = Template::new(&self.printout, &truth.rows, weights).ranges();
        let others = tables::split(&self.printout, &alike, 1, &columns)
            .into_iter()
            .filter(|table| !table.rows.iter().any(is_row) && table.rows.len() > 2);
        alike = others.flat_map(|table| table.rows).collect();

        let mut found = Vec::new();
        let mut random = fastrand::Rng::with_seed(weights.row.trees.len() as u64 + self.file as u64);
        let mut take = |features: &[RowFeatures]| {
            let mut by_shape: HashMap<_, Vec<usize>> = HashMap::new();
            for place in (0..features.len()).filter(|place| !alike.contains(place)) {
                let odds = weights.row.odds(&features[place]) * if is_row(&place) { 1.0 } else { -1.0 };
                let is_far = features[place].distance > 12.0 && odds > 2.0;
                let shape = if is_far { (0, 0, false) } else { self.printout.lines[place].shape_key() };
                by_shape.entry((is_row(&place), odds < 2.0, odds < 0.0, shape)).or_default().push(place);
            }
            let mut shapes: Vec<_> = by_shape.into_iter().collect();
            shapes.sort();
            let crowd = (shapes.len() as f32 / 12.0).max(1.0).sqrt();
            for ((is_row, ..), places) in shapes {
                let weight = (places.len() as f32).powf(0.4) / places.len().min(ALIKE) as f32 / crowd / 6.0;
                found.extend(
                    random
                        .choose_multiple(places, ALIKE)
                        .into_iter()
                        .map(|place| self.example(&features[place], flag(is_row), weight)),
                );
            }
        };
        for (nth, seed) in seeds.iter().chain([&truth.rows]).enumerate() {
            let mut round = 0;
            rows::grow_watched(&self.printout, seed, weights, |features| {
                round += 1;
                let rounds_taken = if nth == 0 { 3 } else { 1 };
                let has_true_row =
                    || features.iter().zip(0..).any(|(features, place)| is_row(&place) && features.filled > 0.5);
                if round <= rounds_taken && has_true_row() {
                    take(features);
                }
            });
        }
        found
    }

    /// For headings, for more of the row above, and for the start of the row below.
    pub fn roles(&self, weights: &Weights) -> [Vec<Example>; 3] {
        let (mut found, printout) = (<[Vec<Example>; 3]>::default(), &self.printout);
        // Where a record has no main line, any that the search proposes will do.
        let count = self.known.rows();
        let proposed = || {
            choice::readings(printout, &[], weights)
                .into_iter()
                .map(|reading| reading.outline)
                .find(|outline| outline.rows.len() == count && outline.period == 1)
                .map(|outline| outline.rows)
        };
        let Some(rows) = self.truth.as_ref().map(|truth| truth.rows.clone()).or_else(proposed) else { return found };
        let odds = rows::odds_beside(printout, &rows, weights);
        let template = Template::new(printout, &rows, weights);
        let headings = ColumnHeadings::find(printout, 0..rows[0], &template.ranges());
        let outline = building::of_rows(printout, rows, 1, template, headings, &[]);
        let groups = groups::gather(printout, &outline.classes, &outline.rows);
        let truths = truth::roles(self.known, printout, &outline.rows);
        let mut random = fastrand::Rng::with_seed(self.file as u64);
        let crowd = (groups.len() as f32 / 8.0).max(1.0).sqrt();
        for (lines, features) in groups.iter().zip(roles::features(&outline, &groups, &odds)) {
            let weight = (lines.len() as f32).powf(0.4) / lines.len().min(2 * ALIKE) as f32 / crowd / 2.0;
            for nth in random.choose_multiple(0..lines.len(), 2 * ALIKE) {
                let roles = [truth::Role::Heading, truth::Role::Below, truth::Role::Above];
                for (examples, role) in
                    found.iter_mut().zip(roles).filter(|_| truths[lines[nth]] != truth::Role::Either)
                {
                    examples.push(self.example(&features[nth], flag(truths[lines[nth]] == role), weight));
                }
            }
        }
        found
    }

    /// Each reading of the studied lines under these weights, with what its mapping makes of the file.
    pub fn readings(&self, weights: &Weights) -> Vec<Judged<'a, '_>> {
        let search = Search::new(self.sample, self.view, &self.printout, &[], weights);
        let judged = |reading| {
            let (guess, _) = search.carry_out(&reading)?;
            Some(Judged { judgement: judge(self.known, &guess.mapping), reading, guess })
        };
        choice::readings(&self.studied, &[], weights).into_iter().filter_map(judged).collect()
    }

    pub fn reading(&self, Judged { reading, judgement, .. }: &Judged) -> Example {
        let answer = match judgement.verdict {
            Verdict::Exact => 1.0,
            Verdict::Coarse => 0.8,
            Verdict::Refused => 0.5 * flag(reading.outline.rows.len() == self.known.rows()),
            Verdict::Wrong => 0.0,
        };
        self.example(&reading.features, answer, 1.0)
    }
}
