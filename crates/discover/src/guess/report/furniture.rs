//! Records for the lines of a report that are no kind: what the pages repeat, titles, and lines that nothing explains.

use fanfold_core::Line;
use fanfold_mapping::{Condition, Field, Mapping, Match, Pages, Record, Role, Unmapped};
use fanfold_protocol::Diagnostic;

use super::kind::Kind;
use super::matches;
use super::printed::Mark;
use super::survey::Survey;
use crate::guess::doubts::of_lines;
use crate::guess::grid;
use crate::kinds::conditions::{any_of, negated, only};
use crate::readings::Evidence;

pub const RESERVED_NAMES: [&str; 4] = [HEADINGS, TITLES, PAGE, OTHER_LINES];
const HEADINGS: &str = "page_heading";
const TITLES: &str = "title";
const PAGE: &str = "page";
const OTHER_LINES: &str = "other_lines";

/// Unexplained lines that are few enough to be matched by what they say.
const FEW: usize = 40;

pub struct Furniture<'a> {
    survey: &'a Survey<'a>,
    /// Lines of every kind, which no match here may take.
    data: Vec<&'a Line>,
}

impl<'a> Furniture<'a> {
    pub fn new(survey: &'a Survey<'a>, kinds: &[Kind]) -> Self {
        Self { survey, data: kinds.iter().flat_map(|kind| matches::examples(&survey.lines, &kind.lines)).collect() }
    }

    fn matches(&self, places: &[usize], mapping: &Mapping) -> Vec<Match> {
        matches::by_wording(places, &self.survey.lines, &self.data, &mapping.input)
    }

    pub fn add_to(&self, mapping: &mut Mapping, doubts: &mut Vec<Diagnostic>) {
        let Survey { lines, pages, tables, column_headings, page_headings, titles, leftovers, .. } = self.survey;
        let is_cover = |place: &usize| *place < tables[0].lines[0] && !lines[*place].may_be_data();
        let has_cover = leftovers.len() <= FEW && leftovers.iter().all(is_cover);
        let (titles, leftovers) =
            if has_cover { ([&leftovers[..], titles].concat(), &[][..]) } else { (titles.clone(), &leftovers[..]) };

        let mut repeated = self.matches(&[&page_headings[..], column_headings].concat(), mapping);
        repeated.extend(
            lines.iter().find(|line| line.mark == Mark::Rule).map(|line| matches::rules(line.line().control())),
        );
        for (name, matches) in [(TITLES, self.matches(&titles, mapping)), (HEADINGS, repeated)] {
            if !matches.is_empty() {
                mapping.records.insert(
                    0,
                    Record { role: Role::Ignore, matching: any_of(matches), ..Record::new(name, Vec::new()) },
                );
            }
        }
        if !titles.is_empty() {
            doubts.push(of_lines("Ignored as a title or a closing line", self.survey.lines_at(&titles)));
        }
        if let Some(first) =
            pages.known_by.filter(|first| page_headings.contains(first) || column_headings.contains(first))
        {
            let offset = lines[0].line().index as i32 - lines[first].line().index as i32;
            let matching = self.matches(&[first], mapping).remove(0);
            mapping.input.pages = Some(Pages { lines: None, matching, offset: offset.max(-20) });
        }
        if !leftovers.is_empty() {
            doubts.push(of_lines(
                &format!("Kept as text in the table {OTHER_LINES}, since they fit no table"),
                self.survey.lines_at(leftovers),
            ));
            let record = self.other_lines(leftovers, mapping);
            mapping.records.push(record);
        }
    }

    fn other_lines(&self, places: &[usize], mapping: &Mapping) -> Record {
        let lines = &self.survey.lines;
        let width = lines.iter().map(|line| line.line().width()).max().unwrap_or(0);
        let text = Field::text("text", lines[0].line().control()..width + 40);
        let matching = if places.len() <= FEW {
            any_of(self.matches(places, mapping))
        } else {
            // A row whose heading is missing must stay a reject.
            let kinds = mapping.kinds();
            let mut rows: Vec<Match> =
                kinds.iter().filter(|kind| kind.depth > 0).map(|kind| kind.record.matching.clone()).collect();
            rows.dedup();
            if rows.is_empty() {
                Match::default()
            } else {
                only(negated(Condition { any: rows, ..Condition::default() }))
            }
        };
        Record { matching, ..Record::new(OTHER_LINES, vec![text]) }
    }

    /// Gives each row the number that is printed at the top of its page.
    pub fn add_page_number(&self, mapping: &mut Mapping) {
        let Survey { lines, page_headings, tables, .. } = self.survey;
        let numbered: Vec<usize> =
            page_headings.iter().copied().filter(|&place| lines[place].page_number.is_some()).collect();
        let numbers = || numbered.iter().filter_map(|&place| lines[place].page_number.clone());
        let (Some(start), Some(end)) =
            (numbers().map(|number| number.start).min(), numbers().map(|number| number.end).max())
        else {
            return;
        };
        let is_free = |position: &u32| numbered.iter().all(|&place| !lines[place].row.inked(*position));
        let range = (start.saturating_sub(4)..start).rev().take_while(is_free).last().unwrap_or(start)
            ..(end..end + 4).take_while(is_free).last().unwrap_or(end).max(end);
        if numbered[0] < tables[0].lines[0]
            && let [matching] = self.matches(&numbered, mapping).as_slice()
        {
            let values = grid::values(numbered.iter().map(|&place| lines[place].line()), &range);
            let field = Field::text(PAGE, range).read_as(&Evidence::new(values, true).safest());
            let record = Record {
                role: Role::Page,
                unmapped: Unmapped::Ignore,
                matching: matching.clone(),
                ..Record::new(PAGE, vec![field])
            };
            mapping.records.insert(0, record);
        }
    }
}
