//! Undo and redo.

use fanfold_mapping::Mapping;

const STEPS: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct History {
    past: Vec<Mapping>,
    future: Vec<Mapping>,
    /// Edits of one gesture, such as a drag or the typing of a number, are one step.
    gesture: Option<&'static str>,
}

impl History {
    pub fn record(&mut self, before: Mapping, gesture: Option<&'static str>) {
        if gesture.is_none() || gesture != self.gesture {
            self.past.push(before);
            self.past.drain(..self.past.len().saturating_sub(STEPS));
        }
        self.future.clear();
        self.gesture = gesture;
    }

    pub fn end_gesture(&mut self) {
        self.gesture = None;
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self, now: Mapping) -> Option<Mapping> {
        self.gesture = None;
        self.past.pop().inspect(|_| self.future.push(now))
    }

    pub fn redo(&mut self, now: Mapping) -> Option<Mapping> {
        self.gesture = None;
        self.future.pop().inspect(|_| self.past.push(now))
    }
}
