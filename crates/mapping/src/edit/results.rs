//! Changes to the steps of a table, and to the list of results.

use crate::expression::rename_columns;
use crate::mapping::{Mapping, ResultTable, Step};
use crate::names::{is_barred_from_file_names, unused_name};
use crate::step_settings::Compare;

/// Characters in a name that is made for a result.
const LONGEST_NAME: usize = 40;

impl Mapping {
    pub fn set_steps(&mut self, table: &str, steps: Vec<Step>) {
        self.pin_steps();
        let (is_read, is_alone) = (self.tables().contains(&table), self.tables().len() == 1);
        match self.results.iter().position(|result| result.name == table) {
            Some(place) if is_read && steps.is_empty() => drop(self.results.remove(place)),
            Some(place) => self.results[place].steps = steps,
            None if is_alone => self.steps = steps,
            None if steps.is_empty() => {}
            None => self.results.insert(0, ResultTable { name: table.into(), from: None, steps }),
        }
    }

    /// Where there are several tables: names this one wherever it went without saying, so that any can be written.
    pub fn pin_steps_to(&mut self, table: &str) {
        let read = Vec::from_iter(self.tables().into_iter().map(String::from));
        if read.len() < 2 {
            return;
        }
        for result in self.results.iter_mut().filter(|result| !read.contains(&result.name)) {
            result.from.get_or_insert(table.into());
        }
        let steps = Some(std::mem::take(&mut self.steps)).filter(|steps| !steps.is_empty());
        self.results.splice(..0, steps.map(|steps| ResultTable { name: table.into(), from: None, steps }));
    }

    fn pin_steps(&mut self) {
        if let Some(stepped) = self.stepped_table().map(String::from) {
            self.pin_steps_to(&stepped);
        }
    }

    /// Has one table written, or all.
    pub fn choose_table(&mut self, table: Option<String>) {
        self.pin_steps();
        self.output.table = table;
    }

    /// Adds a result that is written with the others, and gives its name.
    pub fn add_result(&mut self, wanted: &str, from: &str, steps: Vec<Step>) -> String {
        self.choose_table(None);
        let name = self.free_table_name(wanted);
        let from = (self.tables() != [from]).then(|| from.into());
        self.results.push(ResultTable { name: name.clone(), from, steps });
        name
    }

    /// As near to `wanted` as a file's name can be.
    pub fn free_table_name(&self, wanted: &str) -> String {
        let allowed = |sign: char| if is_barred_from_file_names(sign) { ' ' } else { sign };
        let wanted: String = wanted.chars().map(allowed).take(LONGEST_NAME).collect();
        let wanted = Some(wanted.trim_matches(['.', ' '])).filter(|name| !name.is_empty()).unwrap_or("Result");
        unused_name(wanted, |name| self.all_tables().iter().any(|other| other.to_lowercase() == name.to_lowercase()))
    }

    /// The results that start from it go too.
    pub fn remove_result(&mut self, name: &str) {
        let before = self.clone();
        self.results.retain(|result| !before.lineage(&result.name).contains(&name));
    }

    /// Follows a table's new name, or gives it to a result.
    pub fn rename_table(&mut self, old: &str, new: &str) {
        let in_results = self.results.iter_mut().flat_map(|result| result.from.iter_mut().chain([&mut result.name]));
        let in_sheets = self.output.workbook.sheets.iter_mut().map(|sheet| &mut sheet.table);
        let names = in_results.chain(in_sheets).chain(&mut self.output.table);
        names.filter(|name| *name == old).for_each(|name| *name = new.into());
    }

    /// Keeps all that follows the first so many of a table's steps on its columns, when those are renamed.
    pub fn rename_after(&mut self, table: &str, first: usize, new_name: &dyn Fn(&str) -> Option<String>) {
        let new_name = &|name: &str| new_name(name).or_else(|| of_compared(name, new_name));
        let later = self.all_tables().into_iter().filter(|other| self.lineage(other).contains(&table));
        let later = Vec::from_iter(later.map(String::from));
        let is_written = self.written_tables().iter().any(|written| later.iter().any(|other| other == written));
        for name in &later {
            let is_stepped = self.stepped_table() == Some(name);
            let own = self.results.iter_mut().find(|result| result.name == *name).map(|result| &mut result.steps);
            let steps = own.or(Some(&mut self.steps).filter(|_| is_stepped)).into_iter().flatten();
            steps.skip(if name == table { first } else { 0 }).for_each(|step| step.rename(new_name));
        }
        let output = &mut self.output;
        output
            .workbook
            .sheets
            .iter_mut()
            .filter(|sheet| later.contains(&sheet.table))
            .for_each(|sheet| sheet.rename(new_name));
        if !is_written {
            return;
        }
        let controls = output.header_records.iter_mut().chain(&mut output.trailer_records);
        for value in controls.flat_map(|control| &mut control.fields).filter_map(|field| field.writing.value.as_mut()) {
            rename_columns(value, &mut |parts| Some(vec![new_name(&parts.join("."))?]));
        }
        for field in &mut output.fields {
            if let Some(name) = new_name(field.column_name()) {
                *field.writing.column.as_mut().unwrap_or(&mut field.name) = name;
            }
        }
    }
}

/// A comparison names its columns after those that it compares.
fn of_compared(name: &str, new_name: &dyn Fn(&str) -> Option<String>) -> Option<String> {
    let (compared, _) = name.rsplit_once(' ')?;
    let place = Compare::names_for(compared).iter().position(|made| made == name)?;
    Some(Compare::names_for(&new_name(compared)?)[place].clone())
}
