//! Builds the fuzzer with coverage counters, and runs it on each parser. What it finds goes to `target/fuzz/finds`.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

const TARGETS: [&str; 14] = [
    "reader",
    "mapping",
    "guess",
    "pdf",
    "workbook",
    "expression",
    "dtl",
    "cobol",
    "sas",
    "spss",
    "stata",
    "datastage",
    "schema",
    "table",
];
/// Tracing comparisons too would take most of the time; the mutations bring in the keywords instead.
const COVERAGE: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table";

pub fn run(shell: &Shell, seconds: &str, targets: &[&str]) -> Result<()> {
    ensure!(targets.iter().all(|target| TARGETS.contains(target)), "the targets are {}", TARGETS.join(", "));
    // With a target named, the flags stay out of build scripts and macros.
    let host = cmd!(shell, "rustc --print host-tuple").read()?;
    cmd!(shell, "cargo build --locked --profile fuzz --package fanfold-fuzz --features link --target {host}")
        .env("RUSTFLAGS", COVERAGE)
        .run()?;
    let finds = shell.create_dir("target/fuzz/finds")?;
    for target in if targets.is_empty() { &TARGETS } else { targets } {
        let corpus = shell.create_dir(format!("target/fuzz/corpus/{target}"))?;
        let limits = ["-max_len=8192", "-entropic=0", "-timeout=20", "-rss_limit_mb=2048"];
        cmd!(shell, "target/{host}/fuzz/fanfold-fuzz {corpus} -max_total_time={seconds} -artifact_prefix={finds}/{target}- {limits...}")
            .env("FUZZ_TARGET", target)
            .env("FUZZ_SEEDS", &corpus)
            .run()?;
    }
    Ok(())
}
