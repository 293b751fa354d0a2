//! `compare`. The rows of all periods are sorted by key, and each key's rows of the two periods make one.

use fanfold_core::{Chunk, Origin, packed_values};
use fanfold_mapping::{self as mapping, FieldType, suggestion};
use fanfold_protocol::{Changes, Code, Diagnostic};
use fanfold_values::{Column, Expr, Inputs};

use crate::key::{Key, KeyPart};
use crate::operator::{Context, Operator, Pull, ROWS_AT_A_TIME};
use crate::sorter::Sorter;
use crate::value_list::ValueList;

pub struct Compared {
    pub place: usize,
    pub column: Column,
    /// For a number: the later less the earlier.
    pub difference: Option<Expr>,
}

pub struct Settings {
    /// The column that names the period, and its place.
    pub period: Column,
    pub period_place: usize,
    pub between: Option<[String; 2]>,
    pub key: Key,
    /// The keys, and the other columns that come from either row.
    pub shown: Vec<usize>,
    pub compared: Vec<Compared>,
    pub width: usize,
}

pub struct Compare {
    settings: Settings,
    periods: ValueList,
    /// For each period, the first file that has it.
    files: Vec<u32>,
    sorter: Sorter,
    /// After the last row: the places of the two periods.
    chosen: Option<[usize; 2]>,
    /// The key in hand, and its packed row in each of the two periods.
    open_key: Vec<u8>,
    open_rows: [Option<Vec<u8>>; 2],
}

impl Compare {
    pub fn new(settings: Settings, room: usize) -> Self {
        let periods = ValueList::new(&settings.period.name, settings.period.column_type);
        Self {
            settings,
            periods,
            files: Vec::new(),
            sorter: Sorter::new(room),
            chosen: None,
            open_key: Vec::new(),
            open_rows: [None, None],
        }
    }

    fn choose(&self, context: &mut Context) -> Result<[usize; 2], Diagnostic> {
        let (Column { name: column, column_type, .. }, names) = (&self.settings.period, &self.periods.names);
        let mut order = self.periods.sorted();
        // A name such as December says nothing of its place in time, so its file's place must.
        let dates: Option<Vec<_>> = names.iter().map(|name| mapping::Compare::date_in(name)).collect();
        let goes_by_file = *column_type == FieldType::Text && dates.is_none();
        if *column_type == FieldType::Text {
            order.sort_by_key(|&period| (dates.as_ref().map(|dates| &dates[period]), self.files[period]));
        }
        let named = |wanted: &String| {
            let advice = || suggestion(wanted, &Vec::from_iter(names.iter().map(String::as_str)));
            let missing = || context.failure(format!("no row has \"{wanted}\" in \"{column}\"; {}", advice()));
            names.iter().position(|name| name == wanted).ok_or_else(missing)
        };
        let chosen = match (&self.settings.between, &order[..]) {
            (Some([before, after]), _) => [named(before)?, named(after)?],
            (None, &[.., before, after]) if goes_by_file && self.files[before] == self.files[after] => {
                let (before, after) = (&names[before], &names[after]);
                return Err(context.failure(format!(
                    "nothing tells which is the earlier of {before} and {after}. Name them in between, or compare by a date."
                )));
            }
            (None, &[.., before, after]) => [before, after],
            (None, _) => {
                let found = order.first().map_or("none".into(), |&only| format!("only {}", names[only]));
                return Err(context
                    .failure(format!("it needs two periods, and \"{column}\" has {found}. Give the files of both.")));
            }
        };
        let [before, after] = chosen.map(|period| names[period].clone());
        context.count.changes = Some(Changes { before, after, ..Changes::default() });
        Ok(chosen)
    }

    /// Gives the row for the key in hand, if either period has one.
    fn close(&mut self, chunk: &mut Chunk, context: &mut Context) {
        let rows = std::mem::take(&mut self.open_rows);
        let Some(latest) = rows.iter().flatten().next_back() else { return };
        let [before, after] = rows.each_ref().map(|row| Vec::from_iter(row.iter().flat_map(|row| packed_values(row))));
        let (mut values, mut changed) = (Vec::new(), Vec::new());
        for Compared { place, column, difference } in &self.settings.compared {
            let both = [&before, &after].map(|row| row.get(*place).copied().unwrap_or_default());
            values.extend(both.map(Vec::from));
            let value_at = |slot: usize| both[slot];
            let differs = match difference.as_ref().map(|difference| difference.evaluate(&Inputs::new(&value_at, 0))) {
                Some(Ok(difference)) => {
                    values.push(difference.as_text().as_bytes().into());
                    difference.as_float() != 0.0
                }
                Some(Err(why)) => return context.reject(Origin::of(latest), Some(&column.name), why, String::new()),
                None => !are_equal(both, column.column_type),
            };
            if differs {
                changed.push(column.name.as_str());
            }
        }
        let changes = context.count.changes.get_or_insert_default();
        let (count, change) = match rows {
            [None, _] => (&mut changes.new, "new"),
            [_, None] => (&mut changes.gone, "gone"),
            _ if changed.is_empty() => (&mut changes.same, "same"),
            _ => (&mut changes.changed, "changed"),
        };
        *count += 1;
        let changed = if change == "changed" { changed.join(", ") } else { String::new() };
        if self.settings.compared.len() > 1 {
            values.push(changed.into_bytes());
        }
        let shown = self.settings.shown.iter().map(|&place| after.get(place).unwrap_or_else(|| &before[place]));
        chunk.push(
            Origin::of(latest),
            [change.as_bytes()].into_iter().chain(shown.copied()).chain(values.iter().map(Vec::as_slice)),
        );
    }
}

fn are_equal(values: [&[u8]; 2], value_type: FieldType) -> bool {
    let [one, other] = values.map(|value| {
        let mut key = Vec::new();
        KeyPart::new(0, value_type).encode(value, &mut key);
        key
    });
    one == other
}

impl Operator for Compare {
    fn push(&mut self, chunk: Chunk, context: &mut Context) -> Result<Option<Chunk>, Diagnostic> {
        let (place, column) = (self.settings.period_place, &self.settings.period);
        for (row, origin) in chunk.origins.iter().enumerate() {
            if chunk.value(row, place).is_empty() {
                context.reject_row(&chunk, row, Some(&column.name), "it is empty, so the row is of no period.".into());
                continue;
            }
            let period = self.periods.place(chunk.value(row, place), context)?;
            self.files.resize(self.periods.names.len(), origin.file);
            self.files[period] = self.files[period].min(origin.file);
            self.sorter.add(self.settings.key.of(&chunk, row), context.scratch, |out| chunk.pack(row, out))?;
        }
        Ok(None)
    }

    fn pull(&mut self, has_ended: bool, context: &mut Context) -> Result<Pull, Diagnostic> {
        if !has_ended {
            return Ok(Pull::Nothing);
        }
        if !self.sorter.prepare(context.scratch)? {
            return Ok(Pull::Working);
        }
        let chosen = match self.chosen {
            Some(chosen) => chosen,
            None => self.choose(context).map_err(|why| why.with_code(Code::NoPeriods))?,
        };
        self.chosen = Some(chosen);
        let mut chunk = Chunk::new(self.settings.width);
        for _ in 0..ROWS_AT_A_TIME {
            if self.sorter.peek().is_none_or(|entry| entry.key() != self.open_key) {
                self.close(&mut chunk, context);
            }
            let Some(entry) = self.sorter.peek().filter(|_| !chunk.is_full()) else { break };
            entry.key().clone_into(&mut self.open_key);
            let value = packed_values(entry.row()).nth(self.settings.period_place).unwrap_or_default();
            let period = self.periods.place(value, context)?;
            match chosen.iter().position(|other| *other == period).map(|side| &mut self.open_rows[side]) {
                Some(Some(first)) => {
                    let Origin { file, line, .. } = Origin::of(first);
                    let other = context.files.get(file as usize).filter(|_| file != Origin::of(entry.row()).file);
                    let other = other.map_or(String::new(), |name| format!(" of {name}"));
                    let why = format!(
                        "line {line}{other} has the same key in this period. Add a key, or total the rows first."
                    );
                    context.reject(Origin::of(entry.row()), None, why.into(), String::new());
                }
                Some(free) => *free = Some(entry.row().into()),
                None => {}
            }
            self.sorter.advance(context.scratch)?;
        }
        let is_done = self.sorter.peek().is_none() && self.open_rows == [None, None];
        Ok(Pull::of(chunk, !is_done))
    }
}
