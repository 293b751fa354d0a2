//! Filling down.

use fanfold_values::Span;

use crate::cut::Cut;
use crate::fault::Cause;

/// The value that a blank will repeat.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FillDown {
    value: Vec<u8>,
    /// The rejected line that may have held a newer value.
    spoiled_by: Option<u64>,
}

impl FillDown {
    pub fn forget(&mut self) {
        self.value.clear();
        self.spoiled_by = None;
    }

    pub fn spoil(&mut self, line: u64) {
        self.spoiled_by = Some(line);
    }

    /// `doubt` says that the positions of line `number` cannot be trusted.
    pub fn apply(
        &mut self,
        cut: Result<Cut, Cause>,
        number: u64,
        doubt: bool,
        text: &mut Vec<u8>,
    ) -> Result<Cut, Cause> {
        match &cut {
            Ok(Cut::Blank) => {
                let start = text.len();
                text.extend_from_slice(&self.value);
                return self
                    .spoiled_by
                    .map_or(Ok(Cut::Value(Span::new(start..text.len()))), |line| Err(Cause::Because { line }));
            }
            Ok(Cut::Value(value)) if !doubt => {
                self.forget();
                self.value.extend_from_slice(&text[value.range()]);
            }
            _ => self.spoil(number),
        }
        cut
    }
}
