//! `results`: the further tables that steps make of one reading.
//!
//! Each table has a name and a list of steps. One that is read has `steps`, or else the result of its own name. Any
//! other result starts from an earlier table, as that one's steps leave it.

use crate::mapping::{Join, Mapping, ResultTable, Step};
use crate::output::Output;

impl Mapping {
    /// The tables that are read, and then the results.
    pub fn all_tables(&self) -> Vec<&str> {
        let mut names = self.tables();
        let read = names.clone();
        names.extend(self.results.iter().map(|result| result.name.as_str()).filter(|name| !read.contains(name)));
        names
    }

    pub fn written_tables(&self) -> Vec<&str> {
        self.output.table.as_deref().map_or_else(|| self.all_tables(), |table| vec![table])
    }

    /// The table that is chosen, or else the only one.
    pub fn only_table(&self) -> Option<&str> {
        if let [name] = self.written_tables()[..] { Some(name) } else { None }
    }

    /// The one that `steps` act on.
    pub fn stepped_table(&self) -> Option<&str> {
        if let [name] = self.tables()[..] { Some(name) } else { self.output.table.as_deref() }
    }

    pub fn result_named(&self, name: &str) -> Option<&ResultTable> {
        self.results.iter().find(|result| result.name == name)
    }

    pub fn steps_of(&self, table: &str) -> &[Step] {
        match self.result_named(table) {
            Some(result) => &result.steps,
            None if self.stepped_table() == Some(table) => &self.steps,
            None => &[],
        }
    }

    /// The table that is read for this one, each result between, and last this one.
    pub fn lineage<'a>(&'a self, table: &'a str) -> Vec<&'a str> {
        let (read, mut lineage) = (self.tables(), vec![table]);
        for result in self.results.iter().rev() {
            if result.name == lineage[0] && !read.contains(&lineage[0]) {
                lineage.splice(..0, result.from.as_deref().or(read.first().copied()));
            }
        }
        lineage
    }

    /// Those that must be worked out for the output, each after the one that it starts from.
    pub fn needed_tables(&self) -> Vec<&str> {
        self.output.table.as_deref().map_or_else(|| self.all_tables(), |table| self.lineage(table))
    }

    pub fn has_steps(&self) -> bool {
        !self.steps.is_empty() || !self.results.is_empty()
    }

    /// Those of all tables.
    pub fn all_steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().chain(self.results.iter().flat_map(|result| &result.steps))
    }

    pub fn all_steps_mut(&mut self) -> impl Iterator<Item = &mut Step> {
        self.steps.iter_mut().chain(self.results.iter_mut().flat_map(|result| &mut result.steps))
    }

    /// Every join that the output needs, those within a join's own mapping first.
    pub fn joins(&self) -> Vec<&Join> {
        let needed = if self.has_steps() { self.needed_tables() } else { Vec::new() };
        joins_in(needed.into_iter().flat_map(|table| self.steps_of(table)), Self::joins)
    }

    /// As [`joins`](Self::joins), with those of the tables that are not written.
    pub fn all_joins(&self) -> Vec<&Join> {
        joins_in(self.all_steps(), Self::all_joins)
    }

    /// One that only reads, and writes what `output` says.
    pub fn without_steps(&self, output: Output) -> Self {
        Self { steps: Vec::new(), results: Vec::new(), output, ..self.clone() }
    }

    /// One that gives this table alone, as so many of its steps leave it.
    pub fn up_to(&self, table: &str, count: usize) -> Self {
        let mut mapping = self.clone();
        mapping.set_steps(table, self.steps_of(table).iter().take(count).cloned().collect());
        let lineage = self.lineage(table);
        mapping.results.retain(|result| lineage.contains(&result.name.as_str()));
        Self { output: Output { table: Some(table.into()), ..Output::default() }, ..mapping }
    }
}

fn joins_in<'a>(steps: impl Iterator<Item = &'a Step>, within: fn(&Mapping) -> Vec<&Join>) -> Vec<&'a Join> {
    let own = steps.filter_map(|step| if let Step::Join(join) = step { Some(&**join) } else { None });
    own.flat_map(|join| within(&join.mapping).into_iter().chain([join])).collect()
}
