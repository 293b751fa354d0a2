//! Lists of places among a report's printed lines.

pub fn most(places: &[usize], holds: impl Fn(usize) -> bool) -> bool {
    places.iter().filter(|&&place| holds(place)).count() * 2 > places.len()
}

pub fn membership(places: &[usize], count: usize) -> Vec<bool> {
    let mut is_member = vec![false; count];
    places.iter().for_each(|&place| is_member[place] = true);
    is_member
}
