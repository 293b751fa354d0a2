//! Stable sorts that share one copy of the algorithm. Each other copy adds kilobytes to the page.

use std::cmp::Ordering;

#[inline(never)]
fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&one, &other| compare(one, other));
    order
}

pub fn sort_by<T>(items: &mut Vec<T>, compare: impl Fn(&T, &T) -> Ordering) {
    let order = order(items.len(), &|one, other| compare(&items[one], &items[other]));
    let mut unsorted: Vec<Option<T>> = items.drain(..).map(Some).collect();
    items.extend(order.into_iter().filter_map(|nth| unsorted[nth].take()));
}

pub fn sort_by_key<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    sort_by(items, |one, other| key(one).cmp(&key(other)));
}

/// The places that have each key, in the order of the keys.
pub fn grouped<K: Ord>(places: &[usize], key: impl Fn(usize) -> K) -> Vec<Vec<usize>> {
    let keys: Vec<K> = places.iter().map(|&place| key(place)).collect();
    let order = order(keys.len(), &|one, other| keys[one].cmp(&keys[other]));
    let runs = order.chunk_by(|&one, &other| keys[one] == keys[other]);
    runs.map(|run| run.iter().map(|&nth| places[nth]).collect()).collect()
}
