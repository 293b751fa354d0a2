//! The search's fitted models, which `cargo xtask guess fit` writes to `weights.txt`.
//!
//! Each line there is one tree: the name of its decision, and then its forks and leaves, depth first.

use std::fmt::{self, Display};
use std::sync::LazyLock;

use super::features::{GapFeatures, ReadingFeatures, RoleFeatures, RowFeatures};
use super::model::Model;

#[derive(Clone, Debug, Default)]
pub struct Weights {
    /// Whether a gap parts two columns.
    pub gap: Model,
    /// Whether a line is a row.
    pub row: Model,
    /// Whether another line is a heading of the rows below, more of the row above, or the start of the row below.
    pub heading: Model,
    pub below: Model,
    pub above: Model,
    /// Whether a reading of the whole file is the one that a person wants.
    pub reading: Model,
}

impl Weights {
    pub fn fitted() -> &'static Self {
        const TEXT: &str = include_str!("weights.txt");
        static FITTED: LazyLock<Weights> = LazyLock::new(|| Weights {
            gap: Model::read::<GapFeatures>(TEXT, "gap"),
            row: Model::read::<RowFeatures>(TEXT, "row"),
            heading: Model::read::<RoleFeatures>(TEXT, "heading"),
            below: Model::read::<RoleFeatures>(TEXT, "below"),
            above: Model::read::<RoleFeatures>(TEXT, "above"),
            reading: Model::read::<ReadingFeatures>(TEXT, "reading"),
        });
        &FITTED
    }
}

impl Display for Weights {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { gap, row, heading, below, above, reading } = self;
        for (decision, model) in
            [("gap", gap), ("row", row), ("heading", heading), ("below", below), ("above", above), ("reading", reading)]
        {
            for tree in &model.trees {
                out.write_str(decision)?;
                tree.write(model.names, out)?;
                writeln!(out)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_gives_the_sum_of_its_trees() {
        let Weights { gap, row, heading, below, above, reading } = Weights::fitted();
        let mut random = fastrand::Rng::with_seed(1);
        for model in [gap, row, heading, below, above, reading].repeat(50) {
            let values = Vec::from_iter(model.names.iter().map(|_| random.f32() * [1.0, 20.0][random.usize(..2)]));
            assert_eq!(model.odds_of(&values), model.trees.iter().map(|tree| tree.weigh(&values)).sum::<f32>());
        }
    }
}
