//! Makes mappings from the evidence in a file: the guess, the types that a field's values allow, and fixes for
//! problems.
//!
//! All suggesting happens here. The reader never guesses and never falls back, and whatever is suggested is tried with
//! it. A guess takes a person's hints, and has questions where it is unsure.

mod balances;
mod cache;
mod caches;
mod checks;
mod columns_wanted;
mod completing;
mod conditions;
mod empty_groups;
mod expecting;
mod fit;
mod fixes;
mod following;
mod guess;
mod guessing;
mod hashing;
mod head;
mod hints;
mod names;
mod pointing;
mod readings;
mod refusal;
mod review;
mod sample;
/// Public for the command that fits its weights.
#[doc(hidden)]
pub mod search;
mod sorting;
mod stretches;
mod title;
mod title_columns;
mod total_row;
mod trial;
mod values;

pub use checks::check_offers;
pub use columns_wanted::match_columns;
pub use conditions::{any_of, one_of};
pub use expecting::expectation;
pub use fit::Fitting;
pub use fixes::{Case, failure_fixes, fixes, framing_fixes};
pub use guess::document::which_sheet;
pub use guess::{Guess, encoding, framing, lengths};
pub use guessing::{guess, guess_again, guess_parted_by, guess_with};
pub use pointing::{answer, teach};
pub use readings::{Evidence, describe};
pub use refusal::refusal;
pub use review::{review, unchecked_figures};
pub use sample::{Laid, Sample};
pub use search::table_heading::{Heading, heading};
pub use stretches::Stretches;
pub use title::printed_titles;
pub use title_columns::named_by_header;
pub use trial::Trial;
pub use values::evidence_for;
