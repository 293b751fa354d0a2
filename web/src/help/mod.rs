//! Help that needs no network: the manual, a tour, and the keys.

mod manual;
mod shortcuts;
mod tour;

pub use manual::manual;
pub use shortcuts::shortcuts;
pub use tour::{lit_by_tour, start_tour, tour};
