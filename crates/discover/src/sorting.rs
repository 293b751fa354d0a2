//! Stable sorts that share one copy of the algorithm. Each other copy adds kilobytes to the page.

use std::cmp::Ordering;

use crate::hashing::HashMap;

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

/// The places that have each key, in the order in which the keys first come. Keys are often hashes, whose own order
/// differs between the page and the command line.
pub fn grouped(places: &[usize], key: impl Fn(usize) -> u64) -> Vec<Vec<usize>> {
    let (mut numbers, mut groups) = (HashMap::default(), Vec::new());
    for &place in places {
        let number = *numbers.entry(key(place)).or_insert(groups.len());
        groups.resize_with(groups.len().max(number + 1), Vec::new);
        groups[number].push(place);
    }
    groups
}

/// Of items that are as common, the least.
pub fn commonest<T: Ord + Copy>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut items: Vec<T> = items.collect();
    sort_by(&mut items, T::cmp);
    items.chunk_by(T::eq).rev().max_by_key(|run| run.len()).map(|run| run[0])
}
