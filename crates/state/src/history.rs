//! Undo and redo.

use crate::model::history::{History, Step};
use crate::model::state::State;

const STEPS: usize = 200;

impl State {
    /// Makes the present a step that undo comes back to.
    pub(crate) fn remember(&mut self, gesture: Option<&'static str>) {
        let history = &mut self.history;
        if gesture.is_none() || gesture != history.gesture {
            history.past.push((self.mapping.clone(), self.work.clone()).into());
            history.past.drain(..history.past.len().saturating_sub(STEPS));
        }
        history.future.clear();
        history.gesture = gesture;
    }

    pub fn end_gesture(&mut self) {
        self.history.gesture = None;
    }

    pub fn undo(&mut self) {
        self.travel(|history| (&mut history.past, &mut history.future));
    }

    pub fn redo(&mut self) {
        self.travel(|history| (&mut history.future, &mut history.past));
    }

    fn travel(&mut self, way: fn(&mut History) -> (&mut Vec<Step>, &mut Vec<Step>)) {
        self.end_gesture();
        // The guess is yet to come, and would take the place of what is brought back.
        if self.awaits_guess() {
            return;
        }
        let (from, to) = way(&mut self.history);
        let Some((mapping, work)) = from.pop().map(|step| (*step).clone()) else { return };
        to.push((self.mapping.clone(), self.work.clone()).into());
        self.focus.boundary = None;
        let is_same_work = mapping.name == self.mapping.name && work.origin == self.work.origin;
        self.adopt(mapping, false);
        self.work = work;
        if is_same_work { self.keep_work() } else { self.stored.start_afresh() }
    }
}
