//! Why a value cannot be written in a field.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Misfit {
    TooLong {
        needs: u32,
    },
    /// The record is longer than its prefix can say.
    PastPrefix,
    Digits {
        most: u32,
    },
    Decimals,
    Negative,
    Null,
    LineEnd,
    Lacks(char),
    WrongType,
    AmbiguousMark,
    ReadsOtherwise,
    /// Digits after a text's own would make it another number.
    PadAddsDigits,
}
