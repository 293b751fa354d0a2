//! How the guess does on each file, and on all of them.

use fanfold_discover::{Sample, guess};

use crate::judge::{Verdict, judge};
use crate::known::Known;

pub struct Outcome {
    pub verdict: Verdict,
    pub is_sure: bool,
    pub why: String,
}

pub fn score(known: &Known) -> Outcome {
    let guess = guess(&Sample::of(&known.bytes));
    let judgement = judge(known, &guess.mapping);
    let question = guess.questions.first().map_or("", |question| &question.message);
    Outcome {
        verdict: judgement.verdict,
        is_sure: guess.questions.is_empty(),
        why: format!("{} {question}", judgement.why),
    }
}

pub fn report(files: &[Known], outcomes: &[Outcome]) {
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
