//! Fits a sum of small trees to examples, each tree to what the earlier ones still get wrong.
//!
//! This is gradient boosting with a logistic loss. There are few files, so much of it guards against learning them by
//! heart: each tree sees only some files, and a feature with a trend can only push the odds one way.

use fanfold_discover::search::features::Features;
use fanfold_discover::search::model::{Model, Tree};
use fastrand::Rng;

/// Thresholds that are tried for each feature.
const THRESHOLDS: usize = 24;
/// Shrinks the weight of a leaf that has few examples.
const CAUTION: f32 = 1.0;
/// The share of the files that each tree is shown. Each fork is shown half that share of the features.
const SHOWN: f32 = 0.6;
/// A fork that lessens the loss by no more than this is not made.
const LEAST_GAIN: f32 = 0.05;
/// Keeps an example that is all but certain from taking a huge step.
const LEAST_CURVATURE: f32 = 0.002;

#[derive(Clone)]
pub struct Example {
    /// The file that it comes from.
    pub file: usize,
    pub values: Vec<f32>,
    /// From 0 for no to 1 for yes.
    pub answer: f32,
    pub weight: f32,
}

#[derive(Clone, Copy)]
pub struct Size {
    pub trees: usize,
    pub depth: u32,
    pub step: f32,
}

struct Fitting<'a> {
    trends: &'a [i8],
    thresholds: Vec<Vec<f32>>,
    /// For each feature and example, how many thresholds are below its value.
    bins: Vec<Vec<u8>>,
    /// The slope and the curvature of each example's loss.
    slopes: Vec<[f32; 2]>,
    step: f32,
}

pub fn fit<S: Features>(examples: &[&Example], size: Size) -> Model {
    let thresholds: Vec<Vec<f32>> = (0..S::NAMES.len())
        .map(|feature| thresholds(examples.iter().map(|example| example.values[feature]).collect()))
        .collect();
    let bins = |(feature, thresholds): (usize, &Vec<f32>)| {
        examples
            .iter()
            .map(|example| thresholds.partition_point(|threshold| *threshold < example.values[feature]) as u8)
            .collect()
    };
    let mut fitting = Fitting {
        trends: S::TRENDS,
        bins: thresholds.iter().enumerate().map(bins).collect(),
        thresholds,
        slopes: Vec::new(),
        step: size.step,
    };
    let (mut trees, mut odds) = (Vec::new(), vec![0.0_f32; examples.len()]);
    let (mut random, files) = (Rng::with_seed(1), examples.iter().map(|example| example.file + 1).max().unwrap_or(0));
    for _ in 0..size.trees {
        let slope = |(example, odds): (&&Example, &f32)| {
            let chance = 1.0 / (1.0 + (-odds).exp());
            [
                (chance - example.answer) * example.weight,
                (chance * (1.0 - chance)).max(LEAST_CURVATURE) * example.weight,
            ]
        };
        fitting.slopes = examples.iter().zip(&odds).map(slope).collect();
        let is_shown: Vec<bool> = (0..files).map(|_| random.f32() < SHOWN).collect();
        let shown: Vec<usize> = (0..examples.len()).filter(|&nth| is_shown[examples[nth].file]).collect();
        let tree = fitting.grow(&shown, size.depth, [f32::MIN, f32::MAX], &mut random);
        odds.iter_mut().zip(examples).for_each(|(odds, example)| *odds += tree.weigh(&example.values));
        trees.push(tree);
    }
    Model::new(S::NAMES, trees)
}

/// Round numbers between the values, so that the weights read back as they were fitted.
fn thresholds(mut values: Vec<f32>) -> Vec<f32> {
    values.sort_by(f32::total_cmp);
    values.dedup();
    let between = |nth: usize| {
        let at = nth * (values.len() - 1) / THRESHOLDS.min(values.len() - 1);
        ((values[at] + values[at + 1]) * 50.0).round() / 100.0
    };
    let mut found: Vec<f32> = (0..THRESHOLDS.min(values.len().saturating_sub(1))).map(between).collect();
    found.dedup();
    found
}

impl Fitting<'_> {
    /// No leaf goes outside `bounds`, which keep each feature to its trend.
    fn grow(&self, examples: &[usize], depth: u32, bounds: [f32; 2], random: &mut Rng) -> Tree {
        let add = |[a, b]: [f32; 2], [c, d]: [f32; 2]| [a + c, b + d];
        let all = examples.iter().fold([0.0; 2], |sum, &nth| add(sum, self.slopes[nth]));
        let weight = |[slope, curve]: [f32; 2]| (-slope / (curve + CAUTION)).clamp(bounds[0], bounds[1]);
        let gain = |sums: [f32; 2]| -weight(sums) * (2.0 * sums[0] + (sums[1] + CAUTION) * weight(sums));
        let mut best: Option<(f32, usize, usize, f32)> = None;
        for feature in (0..self.bins.len()).filter(|_| depth > 0 && random.f32() < SHOWN / 2.0) {
            let mut bins = [[0.0; 2]; THRESHOLDS + 1];
            for &nth in examples {
                let bin = usize::from(self.bins[feature][nth]);
                bins[bin] = add(bins[bin], self.slopes[nth]);
            }
            let mut low = [0.0; 2];
            for (bin, sums) in bins.iter().enumerate().take(self.thresholds[feature].len()) {
                low = add(low, *sums);
                let high = [all[0] - low[0], all[1] - low[1]];
                let gained = gain(low) + gain(high) - gain(all);
                let follows_trend = (weight(high) - weight(low)) * f32::from(self.trends[feature]) >= 0.0;
                if follows_trend && gained > best.map_or(LEAST_GAIN, |best| best.0) {
                    best = Some((gained, feature, bin, (weight(low) + weight(high)) / 2.0));
                }
            }
        }
        let Some((_, feature, bin, middle)) = best else {
            return Tree::Leaf((weight(all) * self.step * 100.0).round() / 100.0);
        };
        let (low, high): (Vec<usize>, Vec<usize>) =
            examples.iter().partition(|&&nth| usize::from(self.bins[feature][nth]) <= bin);
        let (below, above) = ([bounds[0], middle], [middle, bounds[1]]);
        let (of_low, of_high) = match self.trends[feature] {
            ..0 => (above, below),
            0 => (bounds, bounds),
            1.. => (below, above),
        };
        let branches =
            Box::new([self.grow(&low, depth - 1, of_low, random), self.grow(&high, depth - 1, of_high, random)]);
        Tree::Fork { feature, threshold: self.thresholds[feature][bin], branches }
    }
}
