//! What bytes decode to, and the state that they are decoded in.

/// What the next few bytes stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symbol {
    Char(char),
    /// Four Big5 codes stand for a letter and a combining mark.
    Pair(char, char),
    Shift(Shift),
    Invalid,
}

/// What is in force in an encoding with a state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Shift {
    #[default]
    None,
    /// Of ISO-2022-JP.
    Escape([u8; 3]),
    /// EBCDIC's double bytes.
    Out,
}
