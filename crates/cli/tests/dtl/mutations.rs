//! What must hold for any task: it is refused with a line, or it translates to mappings that run to an end.

use fanfold_dtl::{FramingCheck, Plan, RIGHT_SIDE, translate};
use fanfold_engine::{Job, Options, Scratch, Step};
use fanfold_protocol::{Diagnostic, DiagnosticKind};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::cases::{self, Case, Files, TASK};

const AWKWARD: [&str; 16] =
    ["(", ")", "\"", "/*", ",", "-", "X\"", "${", "é", "\0", "0", "4294967295", "1000000", "\"\"", "/END", "\r"];
const MOST_STEPS: usize = 100_000;

fn plan_of(task: &str) -> Result<Plan, Diagnostic> {
    translate(task, fanfold_dtl::Surroundings { variable: &|_| Some("may".into()), dictionary: &|_| Ok(task.into()) })
}

fn words(case: &Case) -> Vec<String> {
    String::from_utf8_lossy(&case.given[TASK]).split_inclusive([' ', '\n']).map(String::from).collect()
}

fn run_to_an_end(plan: &Plan, given: &Files) {
    let bytes =
        |place: usize| given.get(&plan.sources[place].path).or(given.get("stdin")).map_or(&[][..], Vec::as_slice);
    let right: Vec<usize> = (0..plan.sources.len()).filter(|&place| plan.sources[place].is_right_side).collect();
    let sources = (!right.is_empty()).then(|| (RIGHT_SIDE.into(), right)).into_iter().collect();
    let options = Options { sources, ..Options::default() };
    for target in &plan.targets {
        let names = plan.sources.iter().map(|source| source.path.clone()).collect();
        let mut job =
            Job::new(&target.mapping, names, options.clone(), Scratch::new(None)).expect("the engine takes it");
        let has_ended = (0..MOST_STEPS).any(|_| {
            match job.step() {
                Ok(Step::Need { source, offset: 0 }) if !bytes(source).is_empty() => job.feed(bytes(source)),
                Ok(Step::Need { .. }) => job.end_source(),
                Ok(Step::Output(_) | Step::Progress) => {}
                Ok(Step::Done) | Err(_) => return true,
            }
            false
        });
        assert!(has_ended);
    }
}

#[test]
fn a_damaged_task_is_refused_with_its_line_or_runs() {
    let cases: Vec<Case> = cases::all().into_iter().filter(|case| case.exit != 2).collect();
    let vocabulary: Vec<String> = cases.iter().flat_map(words).collect();
    let config = ProptestConfig {
        cases: 6000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let edits = prop::collection::vec((0..6, any::<Index>(), any::<Index>()), 1..3);
    let outcome = TestRunner::new(config).run(&(any::<Index>(), edits), |(which, edits)| {
        let case = which.get(&cases);
        let mut words = words(case);
        for (kind, place, choice) in edits {
            let at = place.index(words.len());
            words[at] = match kind {
                0 => String::new(),
                1 => format!("{}{}", choice.get(&AWKWARD), words[at]),
                2 => format!("{} ", choice.get(&AWKWARD)),
                3 => choice.get(&vocabulary).clone(),
                _ => choice.get(&words).clone(),
            };
        }
        let task = words.concat();
        match plan_of(&task) {
            Ok(plan) => run_to_an_end(&plan, &case.given),
            Err(error) => {
                let lines = 1..=task.split(['\n', '\r']).count() as u64;
                prop_assert!(
                    error.kind == DiagnosticKind::Mapping && error.place.line.is_some_and(|line| lines.contains(&line)),
                    "{error}"
                );
            }
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn expressions_that_would_exhaust_the_stack_or_memory_are_refused() {
    let defined = |step: &dyn Fn(usize) -> String| {
        (1..5000).map(|n| format!("/VALUE v{n} {}\n", step(n + 1))).collect::<String>()
    };
    let values = [
        format!("/VALUE v1 {}1", "(".repeat(100_000)),
        format!("/VALUE v1 {}1", "- ".repeat(100_000)),
        format!("/VALUE v1 1{}", " + 1".repeat(100_000)),
        defined(&|next| format!("v{next}")),
        defined(&|next| if next < 60 { format!("v{next} + v{next}") } else { "1".into() }),
    ];
    for values in values {
        let error = plan_of(&format!("/DTL /TASKTYPE COPY {values} /FILTER RETAINIF v1 > 0 /END")).unwrap_err();
        assert!(error.message.contains("at most 110") || error.message.contains("too large"), "{error}");
    }
}

#[test]
fn chunking_does_not_change_the_verdict_on_a_source() {
    let mut refused = 0;
    for case in cases::all() {
        for source in plan_of(&words(&case).concat()).map_or(Vec::new(), |plan| plan.sources) {
            let verdict = |size: usize| {
                let mut check = FramingCheck::new(source.framing);
                let mut chunks = case.given.get(&source.path).into_iter().flat_map(|bytes| bytes.chunks(size));
                chunks.try_for_each(|chunk| check.feed(chunk)).and_then(|()| check.finish())
            };
            assert_eq!(verdict(1), verdict(usize::MAX), "{}", case.name);
            refused += usize::from(verdict(1).is_err());
        }
    }
    assert!(refused > 3);
}
