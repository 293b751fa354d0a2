//! Lets a control read and change one part of a larger value.

use leptos::prelude::*;

use crate::controls;

/// A part of the mapping, and the way to change it.
pub struct Lens<T: Send + Sync + 'static> {
    pub value: Memo<T>,
    replace: Callback<T>,
}

impl<T: Send + Sync> Copy for Lens<T> {}

impl<T: Send + Sync> Clone for Lens<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Clone + PartialEq + Send + Sync> Lens<T> {
    pub fn new(value: impl controls::Read<T>, replace: impl controls::Write<T>) -> Self {
        Self { value: Memo::new(move |_| value()), replace: Callback::new(replace) }
    }

    pub fn get(self) -> T {
        self.value.get()
    }

    pub fn edit(self, change: impl FnOnce(&mut T)) {
        let mut value = self.value.get_untracked();
        change(&mut value);
        self.set(value);
    }

    pub fn set(self, value: T) {
        self.replace.run(value);
    }

    pub fn part<P: Clone + PartialEq + Send + Sync>(self, part: fn(&mut T) -> &mut P) -> Lens<P> {
        Lens::new(move || part(&mut self.get()).clone(), move |value| self.edit(|whole| *part(whole) = value))
    }
}
