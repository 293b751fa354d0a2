//! Exact arithmetic on checked numbers.

use std::cmp::Ordering;

use fanfold_mapping::limits;
use serde::{Deserialize, Serialize};

/// So many digits always fit in 64 bits, which are quicker to add up.
const I64_DIGITS: usize = 18;
const MEAN_DECIMALS: i32 = 12;

/// `units` × 10^−`scale`. Equality is of value: 1.50 is 1.5.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Decimal {
    units: i128,
    scale: u8,
}

impl Decimal {
    /// Reads an integer or a decimal in canonical notation; null is zero.
    #[inline]
    pub fn from_canonical(text: &[u8]) -> Self {
        let negative = text.first() == Some(&b'-');
        let number = &text[usize::from(negative)..];
        let mut scale = 0;
        let digits = number.iter().enumerate().filter_map(|(place, byte)| {
            scale = if *byte == b'.' { number.len() - place - 1 } else { scale };
            (*byte != b'.').then_some(byte & 0x0F)
        });
        let size = match number.len() {
            ..=I64_DIGITS => digits.fold(0, |size, digit| size * 10 + i64::from(digit)).into(),
            _ => digits.fold(0_i128, |size, digit| size.saturating_mul(10).saturating_add(digit.into())),
        };
        Self { units: if negative { -size } else { size }, scale: scale as u8 }
    }

    /// `None` if the sum does not fit in 128 bits.
    #[inline]
    pub fn checked_add(self, other: Self) -> Option<Self> {
        let scale = self.scale.max(other.scale);
        Some(Self { units: self.units_at(scale)?.checked_add(other.units_at(scale)?)?, scale })
    }

    /// Adds in place, and says whether the sum fits.
    #[inline]
    pub fn accumulate(&mut self, amount: &Self) -> bool {
        match self.units.checked_add(amount.units) {
            Some(units) if self.scale == amount.scale => self.units = units,
            _ => return self.checked_add(*amount).map(|sum| *self = sum).is_some(),
        }
        true
    }

    /// With `MEAN_DECIMALS` more decimals than the sum has. That of no values is zero.
    pub fn mean(sum: Self, count: Self) -> Option<Self> {
        if count.units == 0 {
            Some(sum)
        } else {
            sum.divided(count, i32::from(sum.scale) + MEAN_DECIMALS, Rounding::HalfAway)
        }
    }

    /// Rounded to the decimals of `printed`. A half goes to `printed`, since programs differ on that.
    pub fn rounded_like(self, printed: Self) -> Option<Self> {
        let half = Self { units: 5, scale: printed.scale + 1 };
        if self.is_within(half, printed) {
            Some(printed)
        } else {
            self.rounded(printed.scale.into(), Rounding::HalfAway)
        }
    }

    pub fn negated(self) -> Self {
        Self { units: self.units.saturating_neg(), ..self }
    }

    pub fn is_within(self, tolerance: Self, of: Self) -> bool {
        (self.units, self.scale) == (of.units, of.scale)
            || self.checked_add(of.negated()).is_some_and(|gap| gap.max(gap.negated()) <= tolerance)
    }

    /// The number times 10^`scale`, which may be no less than its own, if that fits in 128 bits.
    #[inline]
    pub fn units_at(self, scale: u8) -> Option<i128> {
        if scale == self.scale || self.units == 0 {
            return Some(self.units);
        }
        self.units.checked_mul(10_i128.checked_pow((scale - self.scale).into())?)
    }
}

/// What a number becomes when it loses decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    HalfAway,
    TowardsZero,
    AwayFromZero,
    Down,
    Up,
}

/// Arithmetic whose result is `None` if it has more than [`limits::DIGITS`] digits.
impl Decimal {
    pub(crate) fn whole(units: i128) -> Self {
        Self { units, scale: 0 }
    }

    pub(crate) fn scale(self) -> u8 {
        self.scale
    }

    pub(crate) fn signum(self) -> i128 {
        self.units.signum()
    }

    pub(crate) fn within_limit(self) -> Option<Self> {
        let fits = self.units.unsigned_abs() < 10_u128.pow(limits::DIGITS as u32);
        (fits && usize::from(self.scale) <= limits::DIGITS).then_some(self)
    }

    /// Less its last zeros, down to `scale` decimals.
    pub(crate) fn trimmed(mut self, scale: u8) -> Self {
        while self.scale > scale && self.units % 10 == 0 {
            self = Self { units: self.units / 10, scale: self.scale - 1 };
        }
        self
    }

    pub(crate) fn times(self, other: Self) -> Option<Self> {
        let product = |one: Self, other: Self| {
            Self { units: one.units.checked_mul(other.units)?, scale: one.scale + other.scale }.within_limit()
        };
        product(self, other).or_else(|| product(self.trimmed(0), other.trimmed(0)))
    }

    /// Its digits before the point; below 0.1, less than none.
    pub(crate) fn magnitude(self) -> i32 {
        self.digits() - i32::from(self.scale)
    }

    fn digits(self) -> i32 {
        self.units.unsigned_abs().checked_ilog10().map_or(0, |power| power as i32 + 1)
    }

    /// Rounded, if it has more decimals.
    pub(crate) fn with_at_most(self, decimals: i32) -> Self {
        let decimals = decimals.clamp(0, self.scale.into());
        self.rounded(decimals, Rounding::HalfAway).unwrap_or(self)
    }

    /// As `times`, but its last decimals give way if there is no room for them.
    pub(crate) fn times_nearly(self, other: Self) -> Option<Self> {
        const ROOM: i32 = limits::DIGITS as i32;
        let beside = |one: Self, other: Self| one.with_at_most((ROOM - other.digits()).max(ROOM / 2) - one.magnitude());
        let (one, other) = (beside(self, other), beside(other, self));
        let product = Self { units: one.units.checked_mul(other.units)?, scale: one.scale + other.scale };
        product.with_at_most(ROOM).within_limit()
    }

    /// It has the sign of `self`. `divisor` is not zero.
    pub(crate) fn remainder(self, divisor: Self) -> Option<Self> {
        let scale = self.scale.max(divisor.scale);
        Some(Self { units: self.units_at(scale)? % divisor.units_at(scale)?, scale })
    }

    /// The quotient, rounded once to `decimals`, which may be negative. `divisor` is not zero.
    pub(crate) fn divided(self, divisor: Self, decimals: i32, rounding: Rounding) -> Option<Self> {
        let (size, by) = (self.units.unsigned_abs(), divisor.units.unsigned_abs());
        let shift = decimals - i32::from(self.scale) + i32::from(divisor.scale);
        let power = 10_u128.checked_pow(shift.unsigned_abs());
        let to_scale = if shift < 0 { by } else { size };
        let (mut quotient, rest, by) = match power.and_then(|power| to_scale.checked_mul(power)) {
            Some(by) if shift < 0 => (size / by, size % by, by),
            // The divisor is then over twice the size.
            None if shift < 0 => (0, size.min(1), u128::MAX),
            Some(size) => (size / by, size % by, by),
            None => (0..shift).try_fold((size / by, size % by, by), next_digit)?,
        };
        let is_negative = (self.units < 0) != (divisor.units < 0);
        quotient += u128::from(match rounding {
            Rounding::HalfAway => rest >= by - rest,
            Rounding::TowardsZero => false,
            Rounding::AwayFromZero => rest > 0,
            Rounding::Down => rest > 0 && is_negative,
            Rounding::Up => rest > 0 && !is_negative,
        });
        let size = i128::try_from(quotient).ok()?.checked_mul(10_i128.checked_pow(decimals.min(0).unsigned_abs())?)?;
        Self { units: if is_negative { -size } else { size }, scale: decimals.max(0).try_into().ok()? }.within_limit()
    }

    pub(crate) fn rounded(self, decimals: i32, rounding: Rounding) -> Option<Self> {
        self.divided(Self::whole(1), decimals, rounding)
    }

    /// Appends it in canonical notation.
    pub(crate) fn append_to(self, out: &mut Vec<u8>) {
        let (mut buffer, scale) = (itoa::Buffer::new(), usize::from(self.scale));
        let digits = buffer.format(self.units.unsigned_abs()).as_bytes();
        let (whole, fraction) = digits.split_at(digits.len().saturating_sub(scale));
        out.extend((self.units < 0).then_some(b'-'));
        out.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
        out.extend((scale > 0).then_some(b'.'));
        out.resize(out.len() + scale - fraction.len(), b'0');
        out.extend_from_slice(fraction);
    }
}

/// One step of long division. Ten times the rest may not fit, so it is added ten times.
fn next_digit((quotient, rest, by): (u128, u128, u128), _: i32) -> Option<(u128, u128, u128)> {
    let add = |(digit, sum): (u128, u128), _| {
        if sum + rest >= by { (digit + 1, sum + rest - by) } else { (digit, sum + rest) }
    };
    let (digit, rest) = (0..10).fold((0, 0), add);
    Some((quotient.checked_mul(10)?.checked_add(digit)?, rest, by))
}

impl From<u64> for Decimal {
    fn from(count: u64) -> Self {
        Self { units: count.into(), scale: 0 }
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        let scale = self.scale.max(other.scale);
        // Only the one with the smaller scale can overflow, and then it is the larger in size.
        match (self.units_at(scale), other.units_at(scale)) {
            (Some(left), Some(right)) => left.cmp(&right),
            (None, _) => self.units.cmp(&0),
            (_, None) => 0.cmp(&other.units),
        }
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Decimal {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Decimal {}

impl std::fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut text = Vec::new();
        self.append_to(&mut text);
        formatter.write_str(&String::from_utf8_lossy(&text))
    }
}
