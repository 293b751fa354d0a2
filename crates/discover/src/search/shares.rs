//! Counts as fractions from 0 to 1.

pub fn flag(holds: bool) -> f32 {
    u8::from(holds).into()
}

/// Of nothing, the share is 0.
pub fn share(part: usize, all: usize) -> f32 {
    part as f32 / all.max(1) as f32
}

pub fn share_of<T>(items: impl IntoIterator<Item = T>, holds: impl Fn(T) -> bool) -> f32 {
    let (part, all) = items.into_iter().fold((0, 0), |(part, all), item| (part + usize::from(holds(item)), all + 1));
    share(part, all)
}
