//! Which parser this run tries, and the parts of an input.

use std::sync::LazyLock;

/// Parts a mapping or a layout from the data that it is tried on, and one page of a PDF from the next.
pub const DIVIDER: &[u8] = b"\n<data>\n";

pub static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("FUZZ_TARGET").expect("FUZZ_TARGET is not set"));

pub fn divided(input: &[u8]) -> (&[u8], &[u8]) {
    let divider = input.windows(DIVIDER.len()).position(|window| window == DIVIDER);
    divider.map_or((input, &[]), |at| (&input[..at], &input[at + DIVIDER.len()..]))
}
