//! Tries one field on a line, for the guess.

use fanfold_mapping::{Field, Input};

use super::field::FieldReader;
use crate::encoding::Encoding;
use crate::line::Line;

/// One field, to be tried on lines with no mapping around it.
pub struct FieldTest(FieldReader);

impl FieldTest {
    /// `input` is the settled one that the lines were read with.
    pub fn new(field: &Field, input: &Input) -> Result<Self, String> {
        FieldReader::new(field, None, None, input, &Encoding::for_label(input.encoding_label())?).map(Self)
    }

    /// Whether the field is blank on the line, or holds a value of its type.
    pub fn passes(&self, line: &Line) -> bool {
        self.0.span.clone().is_none_or(|span| self.0.reads(line, span))
    }

    /// The field's value on the line, which is empty for a null; none if it has no value of its type.
    pub fn value(&self, line: &Line) -> Option<String> {
        let (mut text, mut spare) = (Vec::new(), Vec::new());
        let value = self.0.read_alone(line, self.0.span.clone()?, &mut text, &mut spare).ok()?;
        Some(String::from_utf8_lossy(value).into())
    }

    /// As [`passes`](Self::passes), if besides the value has no more digits than the field's picture.
    pub fn passes_picture(&self, line: &Line) -> bool {
        let Field { notation, writing, .. } = &self.0.source;
        let zeros = notation.implied_decimals.unwrap_or(0).min(0).unsigned_abs();
        let digits = |value: &str| value.bytes().filter(u8::is_ascii_digit).skip_while(|digit| *digit == b'0').count();
        self.value(line)
            .is_some_and(|value| writing.digits.is_none_or(|most| digits(&value) <= usize::from(most + zeros)))
    }
}
