//! Several files as periods: the column that tells them apart, and their order in time.

use fanfold_mapping::{Compare, Field, FieldType, Mapping, Origin, Place, Step, unused_name};

use crate::model::command::File;
use crate::model::state::State;

/// What [`Compare::date_in`] finds in a name.
const DATE: &str = r"((?:19|20)\d\d[-_. ]?(?:0[1-9]|1[0-2])(?:[-_. ]?\d\d)?)";
/// With an `extract`, a name has no folder on the command line either.
const WHOLE: &str = "(.+)";

fn is_file_name(field: &Field) -> bool {
    field.origin() == Some(Origin::File)
}

/// The field that is read from the file's name.
pub fn file_column(mapping: &Mapping) -> Option<&Field> {
    mapping
        .record_types()
        .into_iter()
        .flat_map(|record_type| &record_type.record.fields)
        .find(|field| is_file_name(field))
}

/// `choice` is no column; or one with the whole name; or the `extract` of a part. A new one is named `wanted`.
pub fn set_file_column(mapping: &mut Mapping, choice: &Option<Option<String>>, wanted: &str) {
    let is_new = file_column(mapping).is_none();
    mapping.edit_records(|record| {
        // A heading's rows have the column already.
        if is_new && record.table_name().is_some() && record.children.iter().all(|child| child.table_name().is_none()) {
            let name = unused_name(wanted, |name| record.fields.iter().any(|field| field.name == name));
            record.fields.push(Field { name, place: Place::From(Origin::File), ..Field::default() });
        }
        record.fields.retain(|field| choice.is_some() || !is_file_name(field));
        record
            .fields
            .iter_mut()
            .filter(|field| is_file_name(field))
            .for_each(|field| field.extract = choice.clone().flatten());
    });
}

impl State {
    /// Whether the files' names have dates, each later than the one before.
    fn are_files_dated(&self) -> bool {
        let dates: Option<Vec<String>> = self.files.iter().map(|file| Compare::date_in(&file.name)).collect();
        dates.is_some_and(|dates| dates.is_sorted_by(|one, next| one < next))
    }

    /// Has a new pivot or comparison go by the files, which get a column if they have none.
    pub(crate) fn part_by_file(&self, step: &mut Step, mapping: &mut Mapping) {
        let column = match step {
            Step::Compare(compare) => &mut compare.period,
            Step::Pivot(pivot) if self.files.len() > 1 => {
                // The sum of several months' balances means nothing.
                pivot.total = None;
                &mut pivot.across
            }
            _ => return,
        };
        if file_column(mapping).is_none() {
            let (extract, name) = if self.are_files_dated() { (DATE, "Period") } else { (WHOLE, "File") };
            set_file_column(mapping, &Some(Some(extract.into())), name);
        }
        *column = file_column(mapping).map(|field| field.name.clone()).unwrap_or_default();
    }

    /// They are read with those that are open, and before them.
    pub fn add_earlier_files(&mut self, mut files: Vec<File>) {
        files.sort_by(|one, other| one.name.cmp(&other.name));
        let shown = files.len() + self.shown_file;
        files.extend(self.files.clone());
        self.reorder_files(files, shown);
    }

    /// Dates in their names settle the order.
    pub fn can_swap_periods(&self) -> bool {
        self.files.len() > 1 && !self.are_files_dated()
    }

    /// The last two change places.
    pub fn swap_periods(&mut self) {
        let mut files = self.files.clone();
        if let [.., before, after] = &mut files[..] {
            std::mem::swap(before, after);
        }
        let shown = files.iter().position(|file| *file == self.files[self.shown_file]).unwrap_or(0);
        self.reorder_files(files, shown);
    }

    fn reorder_files(&mut self, files: Vec<File>, shown: usize) {
        self.start_preview(files, shown);
        self.send_mapping(false);
        self.confirm_periods();
    }

    pub(crate) fn confirm_periods(&mut self) {
        self.files_in_order.clone_from(&self.files);
    }

    /// The names of the last two files, if a comparison goes by their order and nothing says that it is right.
    pub(crate) fn unsure_periods(&self) -> Option<[&str; 2]> {
        let [.., before, after] = &self.files[..] else { return None };
        let goes_by_order = |table: &str| {
            self.mapping.steps_of(table).iter().enumerate().any(|(place, step)| {
                let Step::Compare(Compare { period, between: None, .. }) = step else { return false };
                let columns = self.shapes_of(table).and_then(|shapes| shapes.columns.get(place));
                columns.is_none_or(|columns| columns.contains(&(period.clone(), FieldType::Text)))
            })
        };
        let is_open = self.files_in_order != self.files && self.mapping.has_steps() && self.can_swap_periods();
        (is_open && self.mapping.needed_tables().into_iter().any(goes_by_order)).then_some([&before.name, &after.name])
    }
}
