//! The latest results of a costly function.

use std::collections::VecDeque;
use std::sync::Mutex;

pub struct Cache<K, V, const MOST: usize>(Mutex<VecDeque<(K, V)>>);

impl<K, V, const MOST: usize> Default for Cache<K, V, MOST> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: PartialEq, V: Clone, const MOST: usize> Cache<K, V, MOST> {
    /// What `compute` gives, unless that is remembered for an equal key. It may ask for other keys meanwhile.
    pub fn get_or_compute(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let results = || self.0.lock().expect("nothing panics under this lock");
        let known = {
            let mut results = results();
            results.iter().position(|(other, _)| *other == key).and_then(|place| results.remove(place))
        };
        let value = known.map_or_else(compute, |(_, value)| value);
        let mut results = results();
        results.truncate(MOST - 1);
        results.push_front((key, value.clone()));
        value
    }
}
