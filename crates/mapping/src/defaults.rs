//! The defaults of keys, by which JSON may leave a key out.

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub fn yes() -> bool {
    true
}

pub fn is_yes(value: &bool) -> bool {
    *value
}

pub fn one() -> u32 {
    1
}

pub fn is_one(value: &u32) -> bool {
    *value == 1
}
