//! Why a text is no value of its type.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ValueFault {
    Malformed,
    Grouping,
    LeadingZero,
    TooManyDigits,
    OutOfRange,
    /// In the right format, but in no calendar or on no clock.
    Impossible,
    /// A date has no year, and its heading has none to give.
    NoYear,
    /// Its heading allows two years.
    UnclearYear,
    OutsidePeriod,
}
