//! Changes to the fields of a fixed-width output.

use crate::field::Field;
use crate::limits;
use crate::output::Output;

impl Output {
    /// Resizes a field, and moves the fields that stand after it by as much.
    pub fn set_length(&mut self, place: usize, length: u32) {
        let Some(old) = self.fields.get(place).and_then(Field::range) else { return };
        self.fields[place].set_length(Some(length));
        let moved = |position: u32| (position + length).saturating_sub(old.len() as u32).clamp(1, limits::POSITION);
        for field in self.fields.iter_mut().filter(|field| field.start() > Some(old.end)) {
            field.set_start(field.start().map(moved));
        }
    }

    /// Takes a field away, and closes the gap.
    pub fn remove_field(&mut self, place: usize) {
        if place < self.fields.len() {
            self.set_length(place, 0);
            self.fields.remove(place);
        }
    }

    /// Swaps two fields that are listed side by side, in the list and in the record.
    pub fn swap_fields(&mut self, first: usize) {
        let Some([one, other]) = self.fields.get_mut(first..first + 2) else { return };
        if let (Some(left), Some(right)) = (one.range(), other.range())
            && left.end <= right.start
        {
            other.set_range(left.start..left.start + right.len() as u32);
            one.set_range(right.end - left.len() as u32..right.end);
        }
        std::mem::swap(one, other);
    }
}
