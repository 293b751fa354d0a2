//! Makes mappings from the evidence in a file: the guess, the types that a field's values allow, and fixes for
//! problems.
//!
//! All suggesting happens here, so that the reader never has to guess or fall back. Whatever is suggested is tried with
//! the real reader, as a [`Trial`]. A guess takes a person's hints, and has questions where it is unsure.
//!
//! The work is done on a [`Sample`], which the host reads, so there is no I/O here. `guess` tells what sort of file it
//! is, `search` handles the tables and reports, and `completing` adds what every guess gets. `pointing` follows a hint
//! about a mapping that is in use, and `fixes` and `review` suggest changes to one.
//!
//! Two things are easy to break. A sample must give the same guess on the page as on the command line, so no result may
//! depend on the order of hashes. And the search's weights were fitted to the code as it is, so a change to what it
//! measures calls for a new fit: see `docs/guess.md`.
//!
//! ```
//! use fanfold_discover::{Sample, guess};
//! use fanfold_mapping::FieldType;
//!
//! let text = "\
//! NAME          CITY            AMOUNT
//! Ann Birch     Milton           12.50
//! Hugo Frost    Cedar Falls    1340.00
//! Ida Stone     Troy              7.25
//! Otto Reed     Bay City        208.10
//! ";
//! let mapping = guess(&Sample::of(text.as_bytes())).mapping;
//!
//! let fields = &mapping.records[0].fields;
//! let names: Vec<&str> = fields.iter().map(|field| field.name.as_str()).collect();
//! assert_eq!(names, ["NAME", "CITY", "AMOUNT"]);
//! assert_eq!(fields[2].field_type, FieldType::Decimal);
//! ```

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
