//! The records of lines that go by labels, not by the rows' columns: headings, footings and parts.

use fanfold_mapping::{Match, Record, Table, Unmapped, unused_name};

use super::builder::Builder;
use super::footings;
use crate::guess::grid::has_digit;
use crate::guess::words;
use crate::names::{ROWS, label_name, name_after, table_name};
use crate::search::columns::headings::ColumnHeadings;
use crate::search::fields::cut::{self, Cut};
use crate::search::fields::labels::{self, Labelled};
use crate::search::fields::years;
use crate::search::outline::Role;
use crate::search::outline::nesting::Nesting;
use crate::search::printout::PrintedLine;
use crate::search::shares::share_of;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Heading,
    Part,
    /// The first line of a row, and a later one.
    Row,
    Line,
}

impl Builder<'_, '_, '_> {
    /// A record for lines with labels, named after the first.
    pub fn labelled(&mut self, lines: &[usize], purpose: Purpose) -> Record {
        let (outline, printed) = (self.outline, self.outline.printout.pick(lines));
        let is_heading = purpose == Purpose::Heading;
        // The line that gives the rows their year may be a summary, with columns of its own.
        let is_period = is_heading && years::period(outline) == Some(lines[0]) && !outline.hinted.contains(&lines[0]);
        let headings = if is_period { ColumnHeadings::default() } else { outline.headings_of(lines[0]) };
        let Labelled { mut cuts, mut conditions, first_label, floats } =
            labels::cut(&printed, is_heading, &headings, self.weights);
        let comes_again = purpose == Purpose::Part && outline.gaps(lines).len() < lines.len();
        let has_few_numbers =
            |line: &&PrintedLine| line.phrases.iter().filter(|phrase| phrase.sort.is_number()).count() < 3;
        let is_prose = comes_again && first_label.is_none() && printed.iter().all(has_few_numbers);
        let falls_back = !self.fallback.has_no_levels
            && self.fallback.line_types.iter().any(|&line_type| outline.line_types[line_type].lines == lines);
        if is_prose || falls_back {
            let end = printed.iter().map(|line| line.end()).max().unwrap_or(0);
            (cuts, conditions) =
                (vec![Cut::of_span(printed[0].line().control()..end + 2 * cut::ROOM, &printed)], Vec::new());
        }

        let is_paged = share_of(&printed, |line| line.says_page || (line.starts_page && line.phrases.len() > 2)) > 0.5;
        let (is_column_names, any_varies) = (outline.headings.places.contains(&lines[0]), cuts.iter().any(Cut::varies));
        for cut in &mut cuts {
            let is_fixed_text =
                !cut.varies() && !cut.is_labelled && (is_column_names || (lines.len() > 2 && cut.name.is_none()));
            let is_label = is_fixed_text
                && match purpose {
                    Purpose::Heading => any_varies,
                    Purpose::Line => {
                        !cut.values.iter().any(|value| has_digit(value)) && (any_varies || outline.period > 3)
                    }
                    Purpose::Part | Purpose::Row => false,
                };
            cut.field.skip |= is_label || is_empty(cut, is_heading) || (is_paged && is_of_page(cut));
            cut.field.skip |= is_period && cut.name.is_none() && !years::is_date(cut.values[0]);
            (cut.stays_text, cut.is_heading) = (comes_again, is_heading);
        }
        let (record_name, field_name) = match purpose {
            Purpose::Heading => ("group", Some("Group")),
            Purpose::Part => ("remark", Some("Remark")),
            Purpose::Row | Purpose::Line => (ROWS, None),
        };
        if let Some(first) = cuts.iter_mut().find(|cut| !cut.field.skip) {
            first.name = first.name.take().or(field_name.map(String::from));
        }
        let is_pair = cuts.len() == 2
            || (is_heading && cuts.first().is_some_and(|code| code.values.iter().all(|value| has_digit(value))));
        if let [code, name, ..] = &mut cuts[..]
            && is_pair
        {
            name.name = name.name.take().or(code.name.as_deref().map(name_after));
        }
        if is_heading {
            name_by_own_words(&mut cuts);
        }
        let is_named_by_label = cuts.iter().find(|cut| !cut.field.skip).is_none_or(|first| first.is_labelled);
        let name =
            first_label.as_deref().filter(|_| is_named_by_label).and_then(table_name).unwrap_or(record_name.into());
        let ignores_rest = is_paged || (floats && cuts.iter().all(|cut| cut.field.skip));
        cuts.retain(|cut| !(is_paged && cut.field.skip && cut.field.range().is_some()));
        let unmapped = if ignores_rest { Unmapped::Ignore } else { Unmapped::Reject };
        Record { matching: Match(conditions), unmapped, ..Record::new(name, self.fields(&cuts)) }
    }

    pub fn add_part(&mut self, lines: &[usize], parent: usize) {
        let record = self.labelled(lines, Purpose::Part);
        self.add(Record { role: fanfold_mapping::Role::Part, ..record }, lines, Some(parent));
    }

    /// Gives the entry of each level.
    pub fn add_headings(&mut self, nesting: &Nesting) -> Vec<usize> {
        let outline = self.outline;
        let has_pages = outline.printout.lines.iter().skip(1).any(|line| line.starts_page || line.says_page);
        let mut levels: Vec<Option<usize>> = vec![None; nesting.levels.len()];
        for (nth, line_type) in outline.line_types.iter().enumerate() {
            let parent = match line_type.role {
                Role::Heading => None,
                Role::Part { heading: Some(heading) } => nesting.level_of(heading).and_then(|level| levels[level]),
                _ => continue,
            };
            if let Some(parent) = parent {
                self.add_part(&line_type.lines, parent);
                continue;
            }
            let mut record = self.labelled(&line_type.lines, Purpose::Heading);
            match nesting.level_of(nth) {
                Some(level) => {
                    let repeats = has_pages || nesting.levels[level].openings.len() < line_type.lines.len();
                    record.key = record.columns().iter().filter(|_| repeats).map(|field| field.name.clone()).collect();
                    record.table = Table::None;
                    levels[level] = Some(self.entries.len());
                }
                None => record.role = fanfold_mapping::Role::Page,
            }
            self.add(record, &line_type.lines, None);
        }
        let levels: Vec<usize> = levels.into_iter().flatten().collect();
        levels.windows(2).for_each(|pair| self.entries[pair[1]].parent = Some(pair[0]));
        levels
    }

    /// Makes a footing of the first line type that names its group, which may be a total already.
    pub fn add_footing(&mut self) {
        let outline = self.outline;
        for line_type in
            outline.line_types.iter().filter(|line_type| footings::closes_each_group(outline, line_type)).take(6)
        {
            let Labelled { mut cuts, conditions, first_label, .. } =
                labels::cut(&outline.printout.pick(&line_type.lines), true, &outline.headings, self.weights);
            cuts.retain(|cut| footings::names_group(outline, line_type, cut));
            if cuts.is_empty() {
                continue;
            }
            let name = first_label.as_deref().and_then(table_name).unwrap_or("footing".into());
            let record =
                Record { matching: Match(conditions), unmapped: Unmapped::Ignore, ..Record::new(name, Vec::new()) };
            let total = self.entries.iter().position(|entry| entry.lines == line_type.lines);
            let entry = total.unwrap_or_else(|| self.add(record, &line_type.lines, None));
            let fields = self.fields(&cuts);
            let record = &mut self.entries[entry].record;
            (record.role, record.table, record.total) = (fanfold_mapping::Role::Footing, Table::Own, false);
            for field in &mut record.fields {
                field.name =
                    unused_name(&format!("{} total", field.name), |name| self.names.contains(&name.to_lowercase()));
            }
            record.fields.extend(fields);
            return;
        }
    }
}

/// For those with no name: `PHONE` for `PHONE 555-0100`, and `LIMIT` for the `5,000` after a `LIMIT` that stands apart.
fn name_by_own_words(cuts: &mut [Cut]) {
    const ENOUGH: usize = 5;
    let mut label = None;
    for place in 0..cuts.len() {
        let values =
            Vec::from_iter(cuts[place].values.iter().copied().filter(|value| !value.split(' ').all(is_trimming)));
        let is_shared = |(nth, word): &(usize, &str)| {
            word.chars().all(char::is_alphabetic) && values.iter().all(|value| value.split(' ').nth(*nth) == Some(word))
        };
        let words = values.first().filter(|_| values.len() >= ENOUGH).into_iter().flat_map(|first| first.split(' '));
        let start =
            label_name(&Vec::from_iter(words.enumerate().take_while(is_shared).map(|(_, word)| word)).join(" "));
        let (before, is_unnamed) = (label.take(), cuts[place].name.is_none());
        if is_unnamed && start.as_deref().is_some_and(|start| values.iter().all(|value| *value == start)) {
            label = start;
        } else if is_unnamed && start.is_none() && before.is_some() {
            (cuts[place - 1].field.skip, cuts[place].name) = (true, before);
        } else if is_unnamed {
            cuts[place].name = start;
        }
    }
}

fn is_trimming(word: &str) -> bool {
    words::is_continued(word) || !word.contains(char::is_alphanumeric)
}

/// Whether it has no value. On a heading, marks and a remark that it is continued are none.
fn is_empty(cut: &Cut, is_heading: bool) -> bool {
    cut.values.iter().all(|value| value.is_empty() || (is_heading && value.split(' ').all(is_trimming)))
}

/// Whether, on a page heading, it is a title, the page's number or the time.
fn is_of_page(cut: &Cut) -> bool {
    let is_number =
        cut.name.as_deref().is_some_and(|name| name.split(' ').any(words::is_page) || name.eq_ignore_ascii_case("of"));
    let is_time = cut.values.iter().all(|value| value.contains(':') && value.starts_with(|c: char| c.is_ascii_digit()));
    !cut.varies() || is_number || is_time
}
