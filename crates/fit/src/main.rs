//! Fits the guess to files whose right tables are known, and measures it on them. `docs/guess.md` has the method.
//!
//! The search's models depend on each other: columns shape the rows, rows the roles, and all three the whole readings.
//! So `fitting` fits them in that order, each to `examples` that the search makes with the models before it. `truth`
//! finds the right answers from a file's table, `boosting` grows the trees, and `judge` holds a mapping against the
//! table.
//!
//! The examples come from the search's own functions, so that a feature means the same here as in a guess. The scores
//! that `fit` prints come from weights that were fitted without the file. Keep it so, or they will flatter every
//! change.

mod boosting;
mod examples;
mod fitting;
mod judge;
mod known;
mod scoring;
mod show;
mod truth;
mod user;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use rayon::prelude::*;

use known::Known;
use scoring::{report, score};

#[derive(Parser)]
#[command(bin_name = "cargo xtask guess")]
enum Command {
    /// Write the weights that suit these files, and list how each file does under weights fitted without it
    Fit(Files),
    /// List how the guess does on these files
    Score(Files),
    /// List how many hints a person needs who knows the right table
    User(Files),
    /// Print what the guess takes each sort of line for, beside what it is
    Show(Files),
}

#[derive(clap::Args)]
struct Files {
    /// Each holds a file and its right table, or such folders
    folders: Vec<PathBuf>,
    /// Add so many generated reports
    #[arg(long, default_value_t = 0)]
    generated: u64,
    /// The seed of the first
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl Files {
    fn read(&self) -> Result<Vec<Known>> {
        let generated = (self.seed..self.seed + self.generated).map(Known::generated);
        Ok(known::read_all(&self.folders)?.into_iter().chain(generated).collect())
    }
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Fit(files) => {
            let files = files.read()?;
            let (weights, outcomes) = fitting::fit(&files);
            std::fs::write(
                concat!(env!("CARGO_MANIFEST_DIR"), "/../discover/src/search/weights.txt"),
                weights.to_string(),
            )?;
            report(&files, &outcomes);
        }
        Command::Score(files) => {
            let files = files.read()?;
            report(&files, &files.par_iter().map(score).collect::<Vec<_>>());
        }
        Command::User(files) => user::report(&files.read()?),
        Command::Show(files) => files.read()?.iter().for_each(show::show),
    }
    Ok(())
}
