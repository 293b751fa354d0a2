//! A mapping from the file alone: a delimited file, a known format, records of several types, a report, or else
//! a plain table.

pub mod cells;
pub mod columns;
pub mod delimited;
pub mod doubts;
pub mod encoding;
pub mod framing;
pub mod grid;
pub mod heading;
mod hidden_totals;
mod known;
mod lengths;
mod outline;
mod proof;
mod records;
mod report;
pub mod table;
mod trailers;
pub mod type_codes;
pub mod words;

use fanfold_mapping::{FieldType, Mapping};
use fanfold_protocol::Diagnostic;

use crate::sample::Sample;
use framing::Framed;

#[derive(Clone, Debug, PartialEq)]
pub struct Guess {
    pub mapping: Mapping,
    /// What a person should look at.
    pub doubts: Vec<Diagnostic>,
}

/// For a file whose fields are lined up.
pub fn guess(sample: &Sample) -> Guess {
    if let Some(mapping) = known::recognise(sample) {
        return Guess { mapping, doubts: Vec::new() };
    }
    let Framed { input, stretches, decoding_doubts, length_doubts } = framing::find(sample);
    let mut doubts = [length_doubts, decoding_doubts].concat();
    if !input.binary {
        doubts.extend(doubts::of_unseen_characters(&stretches));
    }
    let structured = records::guess(sample, &stretches, &input).or_else(|| report::guess(sample, &stretches, &input));
    let mut mapping = match structured {
        Some(guess) => {
            doubts.extend(guess.doubts);
            guess.mapping
        }
        None => table::guess(&stretches, input, &mut doubts),
    };
    if mapping.input.binary {
        // A byte of a packed number may look like a digit.
        mapping
            .edit_records(|record| record.fields.iter_mut().for_each(|field| *field = field.retyped(FieldType::Text)));
    }
    Guess { mapping, doubts: doubts::shortened(doubts) }
}
