//! Dates that take their year from a heading.

use fanfold_mapping::Role;
use fanfold_values::{Period, Span};

use super::state::State;
use crate::cut::YearSource;
use crate::fault::Cause;
use crate::program::Program;

impl State {
    /// `date` is a value of a record of `record_type`, in the batch's text.
    #[inline(never)]
    pub fn give_year(
        &mut self,
        program: &Program,
        record_type: usize,
        source: YearSource,
        date: Span,
    ) -> Result<(), Cause> {
        let value = |heading: Option<(usize, usize)>| {
            heading.map_or(Ok(Vec::new()), |heading| self.heading_value(program, heading))
        };
        let (from, until) = (value(source.from)?, value(source.until)?);
        let own = &program.types[record_type];
        let depth = program.types[own.line_owner].depth - usize::from(own.role == Role::Part);
        let parent = depth.checked_sub(1).and_then(|depth| self.open.get(depth)).map_or(0, |parent| parent.index);
        let (last, under) = (&mut self.dates[source.number], ([&from[..], &until].concat(), parent));
        if last.under != under {
            last.under = under;
            last.date.clear();
        }
        let date = &mut self.batch.text[date.range()];
        Period { from: &from, until: &until, above: &last.date }.complete(date).map_err(Cause::Value)?;
        last.date = date.to_vec();
        Ok(())
    }

    /// Empty if no such heading has come.
    fn heading_value(&self, program: &Program, (record_type, column): (usize, usize)) -> Result<Vec<u8>, Cause> {
        let record = match program.types[record_type].role {
            Role::Page => self.pages.get(program.shared_number(record_type)).map(|page| (page.row, page.rejected)),
            _ => self.open.iter().find(|open| open.record_type == record_type).map(|open| (open.row, open.rejected)),
        };
        match record {
            Some((_, Some(line))) => Err(Cause::Because { line }),
            Some((row, None)) if (row as usize) < self.batch.rows.len() => Ok(self.batch.bytes(row, column).to_vec()),
            _ => Ok(Vec::new()),
        }
    }
}
