//! Seeded choices, which come out the same on every platform.

use std::cell::RefCell;

pub struct Dice(RefCell<fastrand::Rng>);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(RefCell::new(fastrand::Rng::with_seed(seed)))
    }

    /// Both ends are included.
    pub fn range(&self, low: usize, high: usize) -> usize {
        self.0.borrow_mut().u32(low as u32..=high.max(low) as u32) as usize
    }

    pub fn chance(&self, percent: usize) -> bool {
        self.range(1, 100) <= percent
    }

    pub fn pick<T: Copy>(&self, items: &[T]) -> T {
        items[self.range(0, items.len() - 1)]
    }

    /// One of the choices that bars part in `list`.
    pub fn word<'a>(&self, list: &'a str) -> &'a str {
        self.pick(&list.split('|').collect::<Vec<_>>())
    }

    pub fn shuffled<T>(&self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        (1..items.len()).for_each(|last| items.swap(last, self.range(0, last)));
        items
    }

    /// The pattern with a digit for each `#`, one above zero for `%`, a capital for `@` and a hex digit for `^`.
    pub fn code(&self, pattern: &str) -> String {
        let fill = |mark| match mark {
            '#' => self.pick(b"0123456789") as char,
            '%' => self.pick(b"123456789") as char,
            '@' => self.pick(b"ABCDEFGHJKLMNPRSTUVWX") as char,
            '^' => self.pick(b"0123456789abcdef") as char,
            other => other,
        };
        pattern.chars().map(fill).collect()
    }
}
