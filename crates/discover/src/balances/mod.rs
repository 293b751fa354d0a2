//! Balances, which are checks that no plain sum explains.

pub mod closing;
pub mod running;
