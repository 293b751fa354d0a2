//! One libFuzzer program for every parser, which `cargo xtask fuzz` builds and runs.
//!
//! `FUZZ_TARGET` names the parser. If `FUZZ_SEEDS` names a folder, the target's seeds are written there first.
#![no_main]

mod documents;
mod input;
mod mutation;
mod seeds;
mod targets;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

use input::TARGET;

fuzz_target!(
    init: {
        if let Some(folder) = std::env::var_os("FUZZ_SEEDS") {
            for (number, seed) in seeds::of(&TARGET).iter().enumerate() {
                std::fs::write(std::path::Path::new(&folder).join(format!("seed-{number}")), seed).unwrap();
            }
        }
    },
    |input: &[u8]| match TARGET.as_str() {
        "reader" => targets::reader(input),
        "mapping" => targets::mapping(input),
        "guess" => targets::guess(input),
        "expression" => targets::expression(input),
        "dtl" => targets::task(input),
        "pdf" => targets::document(documents::pdf(input)),
        "workbook" => targets::document(documents::workbook(input)),
        _ => targets::layout(input),
    }
);

fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let mutated = match TARGET.as_str() {
        "mapping" if random.u8(..4) > 0 => mutation::of_json(&bytes[..size], &mut random),
        _ if random.bool() => mutation::of_text(&bytes[..size], &mut random),
        _ => None,
    };
    match mutated.filter(|mutated| mutated.len() <= most) {
        Some(mutated) => {
            bytes[..mutated.len()].copy_from_slice(&mutated);
            mutated.len()
        }
        None => fuzzer_mutate(bytes, size, most),
    }
});
