//! Fits the weights, one sort of decision after the other, and measures them on files that they were not fitted to.

use fanfold_discover::search::SURE;
use fanfold_discover::search::context::Search;
use fanfold_discover::search::features::{Features, GapFeatures, ReadingFeatures, RoleFeatures, RowFeatures};
use fanfold_discover::search::model::Model;
use fanfold_discover::search::view::View;
use fanfold_discover::search::weights::Weights;
use fanfold_discover::{Sample, framing};
use rayon::prelude::*;

use crate::boosting::{self, Example, Size};
use crate::examples::{Judged, Studied};
use crate::judge::Verdict;
use crate::known::Known;
use crate::scoring::Outcome;
use crate::truth;

/// Each share of the files is judged by weights fitted to the others.
const FOLDS: usize = 4;
/// The rows' weights are fitted again to the lines that they have misjudged.
const ROUNDS: usize = 3;
/// Trees that each round but the last adds.
const EARLY_TREES: usize = 50;
/// The share of its values that a row must have on one line, for that line to count as the row.
const ON_MAIN_LINE: f32 = 0.45;
const GAP: Size = Size { trees: 120, depth: 3, step: 0.2 };
const ROW: Size = Size { trees: 200, depth: 3, step: 0.2 };
const ROLE: Size = Size { trees: 70, depth: 4, step: 0.3 };
const READING: Size = Size { trees: 260, depth: 2, step: 0.08 };

/// A model for each fold, and last one fitted to all the files.
fn fit_folds<S: Features>(examples: &[Example], size: Size) -> Vec<Model> {
    let fit = |fold: usize| {
        boosting::fit::<S>(&examples.iter().filter(|example| example.file % FOLDS != fold).collect::<Vec<_>>(), size)
    };
    (0..=FOLDS).into_par_iter().map(fit).collect()
}

/// The weights, and what those fitted without each file make of it.
pub fn fit(files: &[Known]) -> (Weights, Vec<Outcome>) {
    let samples: Vec<Sample> = files.iter().map(|known| Sample::of(&known.bytes)).collect();
    let view = |sample: &Sample| {
        let framed = framing::find(sample);
        View::new(framed.stretches, framed.input)
    };
    let views: Vec<View> = samples.par_iter().map(view).collect();
    let study = |file: usize| {
        let printout = views[file].printout();
        let truth = truth::find(&files[file], &printout).filter(|truth| truth.share > ON_MAIN_LINE);
        let studied = Search::new(&samples[file], &views[file], &printout, &[], Weights::fitted()).studied();
        Studied { file, studied, known: &files[file], sample: &samples[file], view: &views[file], printout, truth }
    };
    let studied: Vec<Studied> = (0..files.len()).into_par_iter().map(study).collect();

    let gaps = fit_folds::<GapFeatures>(&studied.par_iter().flat_map(Studied::gaps).collect::<Vec<_>>(), GAP);
    let mut weights: Vec<Weights> = gaps.into_iter().map(|gap| Weights { gap, ..Weights::default() }).collect();
    let mut examples: Vec<Example> = Vec::new();
    for round in 1..=ROUNDS {
        examples.par_extend(studied.par_iter().flat_map(|file| file.rows(&weights[FOLDS])));
        if round == ROUNDS {
            weights
                .iter_mut()
                .zip(fit_folds::<RowFeatures>(&examples, ROW))
                .for_each(|(weights, row)| weights.row = row);
        } else {
            let size = Size { trees: EARLY_TREES * round, ..ROW };
            weights[FOLDS].row = boosting::fit::<RowFeatures>(&examples.iter().collect::<Vec<_>>(), size);
        }
    }

    let roles: Vec<_> = studied.par_iter().map(|file| file.roles(&weights[file.file % FOLDS])).collect();
    let of_role = |nth: usize| {
        fit_folds::<RoleFeatures>(&roles.iter().flat_map(|file| file[nth].clone()).collect::<Vec<_>>(), ROLE)
    };
    for (weights, ((heading, below), above)) in
        weights.iter_mut().zip(of_role(0).into_iter().zip(of_role(1)).zip(of_role(2)))
    {
        (weights.heading, weights.below, weights.above) = (heading, below, above);
    }

    // The readings' weights have to know how the others do on files that are new to them.
    let readings: Vec<_> = studied.par_iter().map(|file| file.readings(&weights[file.file % FOLDS])).collect();
    let examples: Vec<Example> = studied
        .iter()
        .zip(&readings)
        .flat_map(|(file, readings)| readings.iter().map(|judged| file.reading(judged)))
        .collect();
    weights
        .iter_mut()
        .zip(fit_folds::<ReadingFeatures>(&examples, READING))
        .for_each(|(weights, reading)| weights.reading = reading);

    let outcome = |(file, readings): (usize, &Vec<Judged>)| {
        let weighed =
            readings.iter().map(|judged| (weights[file % FOLDS].reading.odds(&judged.reading.features), judged));
        let Some((odds, Judged { guess, judgement, .. })) = weighed.max_by(|one, other| one.0.total_cmp(&other.0))
        else {
            return Outcome { verdict: Verdict::Refused, is_sure: false, why: "no reading".into() };
        };
        let question = guess.questions.first().map_or("", |question| &question.message);
        let best = readings.iter().map(|other| other.judgement.verdict).min().filter(|best| *best < judgement.verdict);
        let better = best.map_or(String::new(), |best| format!("[another reading is {best:?}] "));
        let why = format!("{odds:.1} {better}{} {question}", judgement.why);
        Outcome { verdict: judgement.verdict, is_sure: guess.questions.is_empty() && odds >= SURE, why }
    };
    let outcomes = readings.iter().enumerate().map(outcome).collect();
    (weights.remove(FOLDS), outcomes)
}
