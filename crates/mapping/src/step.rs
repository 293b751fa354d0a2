//! `steps`: what any step is called, and which columns it reads and makes.

use crate::expression::rename_columns;
use crate::mapping::Step;
use crate::step_settings::{Aggregate, Compare, Computed, Pivot, Split, SplitRows, Window, sort_key};

impl Step {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Filter(_) => "filter",
            Self::Compute(_) => "compute",
            Self::Select(_) => "select",
            Self::Split(_) => "split",
            Self::SplitRows(_) => "split_rows",
            Self::Sort(_) => "sort",
            Self::Merge(_) => "merge",
            Self::Distinct(_) => "distinct",
            Self::Aggregate(_) => "aggregate",
            Self::Join(_) => "join",
            Self::Pivot(_) => "pivot",
            Self::Unpivot(_) => "unpivot",
            Self::RunningTotal(_) => "running_total",
            Self::Share(_) => "share",
            Self::Previous(_) => "previous",
            Self::Carry(_) => "carry",
            Self::Compare(_) => "compare",
        }
    }

    /// Whether what it makes of a row depends on other rows of its table.
    pub fn needs_other_rows(&self) -> bool {
        use Step::{Compute, Filter, Join, Select, Split, SplitRows, Unpivot};
        !matches!(self, Filter(_) | Compute(_) | Select(_) | Split(_) | SplitRows(_) | Unpivot(_) | Join(_))
    }

    pub fn expressions(&mut self) -> Vec<&mut String> {
        match self {
            Self::Filter(text)
            | Self::Compute(Computed { value: text, .. })
            | Self::Carry(Computed { value: text, .. })
            | Self::Pivot(Pivot { value: text, .. }) => {
                vec![text]
            }
            Self::Aggregate(aggregate) => aggregate.values.iter_mut().map(|computed| &mut computed.value).collect(),
            _ => Vec::new(),
        }
    }

    /// The names that it gives to columns.
    pub fn names_made(&self) -> Vec<&String> {
        match self {
            Self::Compute(Computed { name, .. }) | Self::Carry(Computed { name, .. }) => vec![name],
            Self::RunningTotal(window) | Self::Share(window) | Self::Previous(window) => vec![&window.name],
            Self::Aggregate(aggregate) => aggregate.values.iter().map(|value| &value.name).collect(),
            Self::Split(split) => split.fields.iter().map(|field| &field.name).collect(),
            Self::Pivot(pivot) => pivot.columns.iter().chain(&pivot.total).collect(),
            Self::Unpivot(unpivot) => std::iter::once(&unpivot.name).chain(&unpivot.values).collect(),
            _ => Vec::new(),
        }
    }

    /// Follows the renaming of columns that it reads.
    pub(crate) fn rename(&mut self, new_name: &dyn Fn(&str) -> Option<String>) {
        let plain = |name: &mut String| {
            if let Some(new) = new_name(name) {
                *name = new;
            }
        };
        for text in self.expressions() {
            rename_columns(text, &mut |parts| Some(vec![new_name(&parts.join("."))?]));
        }
        match self {
            Self::Filter(_) => {}
            Self::Compute(computed) | Self::Carry(computed) => plain(&mut computed.name),
            Self::Select(names) | Self::Distinct(names) => names.iter_mut().for_each(plain),
            Self::Split(Split { field, .. }) | Self::SplitRows(SplitRows { field, .. }) => plain(field),
            Self::Sort(keys) | Self::Merge(keys) => {
                for key in keys {
                    let (name, _) = sort_key(key, |name| new_name(name).is_some());
                    if let Some(new) = new_name(name) {
                        *key = new + &key[name.len()..];
                    }
                }
            }
            Self::Aggregate(Aggregate { by, values }) => {
                by.iter_mut().chain(values.iter_mut().map(|value| &mut value.name)).for_each(plain);
            }
            Self::Pivot(Pivot { by, across: other, .. })
            | Self::RunningTotal(Window { by, of: other, .. })
            | Self::Share(Window { by, of: other, .. })
            | Self::Previous(Window { by, of: other, .. }) => by.iter_mut().chain([other]).for_each(plain),
            Self::Unpivot(unpivot) => unpivot.groups.iter_mut().flat_map(|group| &mut group.columns).for_each(plain),
            Self::Compare(Compare { period, on, columns, show, .. }) => {
                on.iter_mut().chain(columns).chain(show).chain([period]).for_each(plain);
            }
            Self::Join(join) => {
                let right = join.right_keys().to_vec();
                join.on.iter_mut().for_each(plain);
                join.right_on = if right == join.on { Vec::new() } else { right };
            }
        }
    }
}
