//! The year of a date that is printed without one, from the period that its heading names.

use jiff::civil::Date;

use crate::fault::ValueFault;

// Days are counted as if every month had 31, which keeps their order and needs no calendar.
const MONTH: i32 = 31;
const YEAR: i32 = 12 * MONTH;

/// Canonical values, of which an empty one is not known.
#[derive(Clone, Copy)]
pub struct Period<'a> {
    /// Its first day, or a year alone.
    pub from: &'a [u8],
    pub until: &'a [u8],
    /// The date on the row above, under the same heading.
    pub above: &'a [u8],
}

impl Period<'_> {
    /// Writes the year over that of a canonical date or datetime.
    pub fn complete(self, date: &mut [u8]) -> Result<(), ValueFault> {
        let day = day_number(date).ok_or(ValueFault::Malformed)? % YEAR;
        let year = i16::try_from(self.year_of(day)?).ok().filter(|year| *year > 0).ok_or(ValueFault::NoYear)?;
        Date::new(year, (day / MONTH + 1) as i8, (day % MONTH + 1) as i8).map_err(|_| ValueFault::Impossible)?;
        date[..4].copy_from_slice(format!("{year:04}").as_bytes());
        Ok(())
    }

    /// `day` counts from the start of its year.
    fn year_of(self, day: i32) -> Result<i32, ValueFault> {
        let first_from = |earliest: i32| earliest + (day - earliest).rem_euclid(YEAR);
        let above = day_number(self.above);
        let found = match (day_number(self.from), day_number(self.until)) {
            (Some(from), Some(until)) if until - from < YEAR => {
                let is_near = |found: &i32| from <= until && (from - 3 * MONTH..=until + 3 * MONTH).contains(found);
                Some(first_from((from + until - YEAR + 1) / 2)).filter(is_near).ok_or(ValueFault::OutsidePeriod)?
            }
            (Some(from), Some(_)) => first_from(above.map_or(from, |above| from.max(above - 3 * MONTH))),
            (None, None) => return self.rolled_over(day, above),
            // With one end alone, a day near it may as well lie a year from there; only the row above can tell.
            (Some(from), None) => {
                let found = first_from(from);
                let (into, above) = (found - from, above.map_or(0, |above| above - from));
                let may_be_before = into >= YEAR - MONTH && above < YEAR / 2;
                let may_be_after = into < MONTH && above >= YEAR - MONTH;
                Some(found).filter(|_| !may_be_before && !may_be_after).ok_or(ValueFault::UnclearYear)?
            }
            (None, Some(until)) => {
                let found = first_from(until - YEAR + 1);
                let may_be_after = until - found >= YEAR - MONTH && above.is_none_or(|above| until - above < YEAR / 2);
                Some(found).filter(|_| !may_be_after).ok_or(ValueFault::UnclearYear)?
            }
        };
        Ok(found / YEAR)
    }

    /// The heading's year, until the rows pass from a year's last quarter into a first.
    fn rolled_over(self, day: i32, above: Option<i32>) -> Result<i32, ValueFault> {
        let first = number(self.from).filter(|year| *year >= 1000).ok_or(ValueFault::NoYear)?;
        let Some(above) = above else { return Ok(first) };
        let quarter = |day: i32| day % YEAR / (3 * MONTH);
        Ok(match (quarter(above), quarter(day)) {
            (3, 0) => above / YEAR + 1,
            (0, 3) => first.max(above / YEAR - 1),
            _ => above / YEAR,
        })
    }
}

fn number(digits: &[u8]) -> Option<i32> {
    str::from_utf8(digits).ok()?.parse().ok()
}

fn day_number(date: &[u8]) -> Option<i32> {
    let date = date.get(..10).filter(|date| date[4] == b'-')?;
    Some(number(&date[..4])? * YEAR + (number(&date[5..7])? - 1) * MONTH + number(&date[8..])? - 1)
}
