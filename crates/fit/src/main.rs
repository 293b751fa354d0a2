//! Fits the guess to files whose right tables are known, and measures it on them. `docs/guess.md` has the method.

mod boosting;
mod examples;
mod fitting;
mod judge;
mod known;
mod show;
mod truth;
mod user;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use fanfold_discover::{Sample, guess};
use rayon::prelude::*;

use fitting::Outcome;
use judge::Verdict;
use known::Known;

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

fn score(known: &Known) -> Outcome {
    let guess = guess(&Sample::of(&known.bytes));
    let judgement = judge::judge(known, &guess.mapping);
    let question = guess.questions.first().map_or("", |question| &question.message);
    Outcome {
        verdict: judgement.verdict,
        is_sure: guess.questions.is_empty(),
        why: format!("{} {question}", judgement.why),
    }
}

fn report(files: &[Known], outcomes: &[Outcome]) {
    for (known, Outcome { verdict, is_sure, why }) in files.iter().zip(outcomes) {
        println!("{:8}{:7}{}  {why}", format!("{verdict:?}"), if *is_sure { "sure" } else { "unsure" }, known.name);
    }
    for is_sure in [true, false] {
        let count = |verdict: Verdict| {
            let count =
                outcomes.iter().filter(|outcome| outcome.is_sure == is_sure && outcome.verdict == verdict).count();
            format!("{count} {verdict:?}").to_lowercase()
        };
        let counts = [Verdict::Exact, Verdict::Coarse, Verdict::Refused, Verdict::Wrong].map(count);
        println!("Of {} files, {}: {}", files.len(), if is_sure { "sure" } else { "unsure" }, counts.join(", "));
    }
}
