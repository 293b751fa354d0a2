//! Pages, and the headings and footers that each of them repeats.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::clusters::{Cluster, shape};
use super::places::membership;
use super::printed::{Mark, Printed};
use crate::guess::grid::overlap;

/// How many lines a page's heading may have, and its footer.
pub const HEADING: usize = 24;
const FOOTER: usize = 4;
/// A page with no rows and more lines than this has some other subject.
const TOTALS_PAGE: usize = 30;

pub struct Pages {
    /// The printed lines of each. A window into the file starts with the rest of one.
    pub all: Vec<Range<usize>>,
    /// Where no form feeds show the pages: the line by which they are known, on the first.
    pub known_by: Option<usize>,
}

/// Sets `starts_page`, if form feeds have not.
pub fn find(lines: &mut [Printed]) -> Pages {
    let mut known_by = None;
    if !lines.iter().skip(1).any(|line| line.starts_page) {
        let recurrences = |first: usize| -> Vec<usize> {
            let is_same = |line: &Printed| match lines[first].mark {
                Mark::PageNumber => line.mark == Mark::PageNumber && line.wording() == lines[first].wording(),
                Mark::Rule => false,
                _ => line.text() == lines[first].text(),
            };
            (first..lines.len()).filter(|&place| is_same(&lines[place])).collect()
        };
        let numbered = (0..lines.len().min(6)).find(|&place| lines[place].mark == Mark::PageNumber);
        let first = numbered.or((0..lines.len().min(2)).find(|&place| lines[place].mark != Mark::Rule));
        let places = first.map(recurrences).unwrap_or_default();
        // Rows repeat too, but not with the line under them, nor as words among figures.
        let has_digit = |line: &Printed| line.text().contains(|c: char| c.is_ascii_digit());
        let is_heading = |first: usize| {
            let below = |place: usize| lines.get(place + 1).map(Printed::wording);
            lines[first].mark == Mark::PageNumber
                || (!has_digit(&lines[first]) && lines.iter().filter(|line| has_digit(line)).count() * 2 > lines.len())
                || (places.iter().all(|&place| below(place) == below(first))
                    && lines.get(first + 1).is_some_and(|next| {
                        next.is_spaced || next.cells.len() != lines[first].cells.len() || next.mark != Mark::Plain
                    }))
        };
        if places.len() > 1
            && is_heading(places[0])
            && places.windows(2).all(|pair| pair[1] - pair[0] > 3 || lines[pair[0]].run != lines[pair[1]].run)
        {
            known_by = first;
            places.iter().for_each(|place| lines[place - places[0]].starts_page = true);
        }
    }
    let is_break =
        |place: &usize| *place == 0 || lines[*place].starts_page || lines[*place].run != lines[place - 1].run;
    let starts: Vec<usize> = (0..lines.len()).filter(is_break).chain([lines.len()]).collect();
    Pages { all: starts.windows(2).map(|pair| pair[0]..pair[1]).collect(), known_by }
}

impl Pages {
    /// Lines that could not be rows, however they look: those underlined at the top of a page, and
    /// those that open every page with the same text.
    pub fn never_rows(&self, lines: &[Printed]) -> Vec<bool> {
        let tops: Vec<&Range<usize>> = self.all.iter().filter(|page| lines[page.start].starts_page).collect();
        let mut places = HashMap::<(usize, &str), usize>::new();
        let top_lines = || tops.iter().flat_map(|page| (**page).clone().take(HEADING).enumerate());
        top_lines().for_each(|(nth, place)| *places.entry((nth, lines[place].text())).or_default() += 1);
        let mut never = vec![false; lines.len()];
        for (nth, place) in top_lines().filter(|(_, place)| !lines[*place].has_amount()) {
            let is_everywhere = tops.len() > 1
                && places[&(nth, lines[place].text())] == tops.len()
                && (nth == 0 || never[place - 1] || lines[place - 1].mark != Mark::Plain);
            let is_underlined = nth < 8
                && lines.get(place + 1).is_some_and(|below| {
                    below.mark == Mark::Rule && !below.is_spaced && below.ink().start <= lines[place].ink().start + 1
                });
            never[place] = is_everywhere
                || (is_underlined
                    && lines[place].figures().all(|cell| {
                        (1900..2100).contains(&lines[place].row.text(cell.range.clone()).parse().unwrap_or(0))
                    }));
        }
        never
    }

    /// The pages that the table is on, with those that hold only its totals or a group's heading.
    pub fn of_table(&self, lines: &[Printed], table: &Cluster) -> Vec<Range<usize>> {
        let is_row = membership(&table.lines, lines.len());
        let has_rows = |page: &Range<usize>| page.clone().any(|place| is_row[place]);
        let with_rows = self.all.iter().filter(|page| has_rows(page)).flat_map(Clone::clone);
        let usual: HashSet<_> = with_rows.filter(|&place| !is_row[place]).map(|place| shape(&lines[place])).collect();
        let belongs = |page: &&Range<usize>| {
            let page_lines = || (*page).clone().map(|place| &lines[place]);
            let is_usual = |line: &Printed| usual.contains(&shape(line));
            let unusual = page_lines().filter(|line| !is_usual(line)).count();
            let has_totals = page.start > table.lines[0]
                && page_lines().any(|line| {
                    !is_usual(line) && table.has_figure_under(line) && (line.has_amount() || line.mark == Mark::Total)
                });
            has_rows(page)
                || unusual <= 1
                || (page.len() <= TOTALS_PAGE
                    && (has_totals || unusual * 3 <= page.len() && page.start > table.lines[0]))
        };
        self.all.iter().filter(belongs).cloned().collect()
    }
}

/// The lines that stand once on each of these pages, above the column headings or at the foot, and say
/// the same but for the page number and the time.
pub fn recurring(lines: &[Printed], pages: &[Range<usize>], is_row: &[bool], is_column_heading: &[bool]) -> Vec<usize> {
    let pages: Vec<&Range<usize>> = pages.iter().filter(|page| lines[page.start].starts_page).collect();
    let mut found = HashMap::<u64, Vec<(usize, usize)>>::new();
    for (number, page) in pages.iter().enumerate() {
        let top = (*page).clone().take(HEADING).take_while(|&place| !is_row[place] && !lines[place].has_amount());
        let last_heading = top.clone().filter(|&place| is_column_heading[place]).last();
        let is_high =
            |place: &usize| last_heading.is_none_or(|last| *place < last) || lines[*place].mark == Mark::PageNumber;
        let foot = (*page).clone().rev().take(FOOTER).take_while(|&place| !is_row[place] && !lines[place].has_amount());
        let is_set_off = |place: &usize| {
            lines[*place].mark == Mark::PageNumber
                || (page.end.saturating_sub(FOOTER)..=*place).any(|above| {
                    lines[above].is_spaced
                        && above > page.start
                        && (above..*place).all(|between| !is_row[between] && !lines[between].has_amount())
                })
        };
        let mut places: Vec<usize> = top.filter(is_high).chain(foot.filter(is_set_off)).collect();
        places.sort_unstable();
        places.dedup();
        places.into_iter().for_each(|place| found.entry(lines[place].wording()).or_default().push((number, place)));
    }

    let is_fixed = |places: &[(usize, usize)]| {
        let words =
            |place: usize| lines[place].row.tokens().map(move |token| (lines[place].row.text(token.clone()), token));
        let (first_page, first) = places[0];
        let says_the_same = |&(page, place): &(usize, usize)| {
            let is_incidental = |word: &str, token: &Range<u32>, was: &str| {
                let number = |word: &str| word.trim_matches('-').parse::<usize>().ok();
                lines[place].page_number.as_ref().is_some_and(|number| overlap(number, token) > 0)
                    || (word.contains(':') && !word.contains(char::is_alphabetic))
                    || (number(was) == Some(first_page + 1) && (lines[place].run > 0 || number(word) == Some(page + 1)))
            };
            words(place)
                .zip(words(first))
                .all(|((word, token), (was, _))| word == was || is_incidental(word, &token, was))
        };
        places.iter().all(says_the_same)
    };
    let is_on_each_page = |places: &[(usize, usize)]| {
        let on: HashSet<usize> = places.iter().map(|(page, _)| *page).collect();
        let ends_run = |page: usize| lines.get(pages[page].end).is_none_or(|next| !next.starts_page);
        let is_excused = |page: usize| page == 0 || ends_run(page);
        on.len() > 1 && (0..pages.len()).all(|page| on.contains(&page) || is_excused(page))
    };
    let candidates: Vec<Vec<usize>> = found
        .into_values()
        .filter(|places| is_on_each_page(places) && is_fixed(places))
        .map(|places| places.into_iter().map(|(_, place)| place).collect())
        .collect();

    // The heading of a group that fills several pages has relatives.
    let is_candidate = membership(&candidates.concat(), lines.len());
    let others = pages
        .iter()
        .flat_map(|page| (*page).clone())
        .filter(|&place| !is_candidate[place] && !is_row[place] && !is_column_heading[place]);
    let openings: HashSet<(u32, &str)> = others
        .filter(|&place| !lines[place].has_amount())
        .map(|place| (lines[place].ink().start, lines[place].first_word()))
        .collect();
    let is_alone =
        |places: &Vec<usize>| !openings.contains(&(lines[places[0]].ink().start, lines[places[0]].first_word()));
    // The last line of an address may be the same for every group.
    let ends_block = |&place: &usize| {
        let above = place
            .checked_sub(1)
            .filter(|&above| !lines[place].starts_page && !lines[place].is_spaced && !is_candidate[above]);
        lines[place].mark == Mark::Plain
            && above.is_some_and(|above| {
                lines[above].ink().start == lines[place].ink().start
                    && lines[above].mark != Mark::Rule
                    && lines[place].ink().start > 2
            })
    };
    let mut places = candidates
        .into_iter()
        .filter(|places| is_alone(places) && !places.iter().all(ends_block))
        .collect::<Vec<_>>()
        .concat();
    places.sort_unstable();
    places
}
