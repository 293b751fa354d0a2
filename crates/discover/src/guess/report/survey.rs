//! Every line of a report sorted: into its tables, its page furniture, and clusters whose meaning is yet to be found.

use std::collections::{HashMap, HashSet};

use fanfold_core::Line;

use super::clusters::{self, Cluster, shape};
use super::pages::{self, Pages};
use super::places::membership;
use super::printed::{Mark, Printed};
use super::{column_headings, rows};

/// Tables that are looked for on the pages that the main one is not on.
const SIDE_TABLES: usize = 8;

/// All but `lines` and the tables hold places among the lines, in order.
pub struct Survey<'a> {
    pub lines: Vec<Printed<'a>>,
    pub pages: Pages,
    never_rows: Vec<bool>,
    /// The main one first.
    pub tables: Vec<Cluster>,
    pub column_headings: Vec<usize>,
    /// The lines that each page repeats, other than column headings.
    pub page_headings: Vec<usize>,
    /// Lines that stand once, above the column headings or after the last row, and hold no amount.
    pub titles: Vec<usize>,
    pub clusters: Vec<Vec<usize>>,
    /// Lines that nothing explains.
    pub leftovers: Vec<usize>,
}

impl<'a> Survey<'a> {
    pub fn new(runs: &[&'a [Line]]) -> Option<Self> {
        let mut lines = Printed::all(runs);
        let count = lines.len();
        let pages = pages::find(&mut lines);
        let never_rows = pages.never_rows(&lines);
        let table = rows::table(&lines, (0..count).filter(|&place| !never_rows[place]))?;
        let own_pages = pages.of_table(&lines, &table);
        let is_own = membership(&own_pages.iter().cloned().flatten().collect::<Vec<_>>(), count);
        let is_row = membership(&table.lines, count);

        let mut survey = Self {
            lines,
            pages,
            never_rows,
            tables: Vec::new(),
            column_headings: Vec::new(),
            page_headings: Vec::new(),
            titles: Vec::new(),
            clusters: Vec::new(),
            leftovers: Vec::new(),
        };
        survey.add_table(table);
        let recurring =
            pages::recurring(&survey.lines, &own_pages, &is_row, &membership(&survey.column_headings, count));
        let wordings: HashSet<u64> = recurring.iter().map(|&place| survey.lines[place].wording()).collect();
        let texts: HashSet<&str> = recurring.iter().map(|&place| survey.lines[place].text()).collect();
        let is_recurring = membership(&recurring, count);
        let repeats = |line: &Printed| {
            texts.contains(line.text()) || (line.mark == Mark::PageNumber && wordings.contains(&line.wording()))
        };
        survey.page_headings =
            survey.unsorted().filter(|&place| is_recurring[place] || repeats(&survey.lines[place])).collect();
        survey.titles = [survey.opening_titles(&is_own), survey.closing_lines(&is_own)].concat();
        survey.find_side_tables(&is_own);

        let (own, foreign): (Vec<usize>, Vec<usize>) = survey.unsorted().partition(|&place| is_own[place]);
        (survey.clusters, survey.leftovers) = clusters::others(&survey.lines, survey.table(), own.into_iter());
        survey.adopt(foreign);
        Some(survey)
    }

    pub fn table(&self) -> &Cluster {
        &self.tables[0]
    }

    pub fn lines_at(&self, places: &[usize]) -> Vec<&'a Line> {
        places.iter().map(|&place| self.lines[place].line()).collect()
    }

    pub fn runs(&self) -> usize {
        self.lines.last().map_or(0, |last| last.run + 1)
    }

    /// The lines that have no place yet. A rule needs none.
    fn unsorted(&self) -> impl Iterator<Item = usize> {
        let rows = self.tables.iter().map(|table| table.lines.as_slice());
        let sorted: Vec<&[usize]> =
            rows.chain([&self.column_headings[..], &self.page_headings, &self.titles]).collect();
        let is_sorted = membership(&sorted.concat(), self.lines.len());
        (0..self.lines.len()).filter(move |&place| !is_sorted[place] && self.lines[place].mark != Mark::Rule)
    }

    fn add_table(&mut self, table: Cluster) {
        let texts: Vec<&str> = column_headings::find(&self.lines, &table, &self.never_rows)
            .iter()
            .map(|&place| self.lines[place].text())
            .collect();
        self.tables.push(table);
        let found: Vec<usize> = self.unsorted().filter(|&place| texts.contains(&self.lines[place].text())).collect();
        self.column_headings.extend(found);
        self.column_headings.sort_unstable();
    }

    /// Where the column headings are printed once, what stands above them is a title, unless a line below has its label.
    fn opening_titles(&self, is_own: &[bool]) -> Vec<usize> {
        let (Some(&first), Some(&last)) = (self.column_headings.first(), self.column_headings.last()) else {
            return Vec::new();
        };
        let opening = |place: usize| (self.lines[place].ink().start, self.lines[place].first_word());
        let below: HashSet<_> = self.unsorted().filter(|&place| place > last).map(opening).collect();
        let is_title =
            |&place: &usize| is_own[place] && !self.lines[place].may_be_data() && !below.contains(&opening(place));
        self.unsorted().take_while(|&place| place < first && last < self.table().lines[0]).filter(is_title).collect()
    }

    /// Lines such as "End of report", which stand off after the last row and start as no other does.
    fn closing_lines(&self, is_own: &[bool]) -> Vec<usize> {
        let last_row = self.table().lines.last().copied().unwrap_or(0);
        let (above, below): (Vec<usize>, Vec<usize>) = self.unsorted().partition(|&place| place < last_row);
        let is_closing = |place: &usize| {
            let line = &self.lines[*place];
            let has_relative = || above.iter().any(|&other| self.lines[other].first_word() == line.first_word());
            is_own[*place] && line.is_spaced && !line.text().contains(|c: char| c.is_ascii_digit()) && !has_relative()
        };
        below[below.len().saturating_sub(3)..].iter().copied().filter(is_closing).collect()
    }

    /// A table on other pages is believed only if it has column headings, amounts, and no other lines among its rows.
    fn find_side_tables(&mut self, is_own: &[bool]) {
        let mut is_open: Vec<bool> =
            membership(&self.unsorted().filter(|&place| !is_own[place]).collect::<Vec<_>>(), is_own.len());
        for _ in 0..SIDE_TABLES {
            let Some(table) = rows::table(&self.lines, (0..is_open.len()).filter(|&place| is_open[place])) else {
                return;
            };
            table.lines.iter().for_each(|&place| is_open[place] = false);
            let is_unbroken = |pair: &&[usize]| {
                pair[0] + 1 == pair[1] || (pair[0] + 1..=pair[1]).any(|place| self.lines[place].starts_page)
            };
            let headings = column_headings::find(&self.lines, &table, &self.never_rows);
            let follows_headings = headings
                .iter()
                .max()
                .is_some_and(|last| (last + 1..table.lines[0]).all(|place| self.lines[place].mark == Mark::Rule));
            if table.lines.len() > 2
                && follows_headings
                && table.lines.iter().all(|&place| self.lines[place].has_amount())
                && table.lines.windows(2).filter(is_unbroken).count() + 1 == table.lines.len()
            {
                self.add_table(table);
            }
        }
    }

    /// Gives the lines of other pages to the clusters that have their very shape and first word, or that are under a table's title.
    fn adopt(&mut self, foreign: Vec<usize>) {
        let key = |place: usize| (shape(&self.lines[place]), self.lines[place].first_word());
        let mut homes = HashMap::new();
        for (cluster, places) in self.clusters.iter().enumerate().filter(|_| !foreign.is_empty()) {
            homes.extend(places.iter().map(|&place| (key(place), cluster)));
        }
        let side_rows: Vec<usize> = self.tables[1..].iter().flat_map(|table| table.lines.clone()).collect();
        let is_side_row = membership(&side_rows, self.lines.len());
        let side_pages: Vec<_> =
            self.pages.all.iter().filter(|page| (*page).clone().any(|place| is_side_row[place])).collect();
        let mut titles = Vec::new();
        for place in foreign {
            let is_beside_table = side_pages.iter().any(|page| page.contains(&place));
            match homes.get(&key(place)).filter(|_| is_beside_table) {
                Some(&cluster) => self.clusters[cluster].push(place),
                None if is_beside_table && self.is_centred_title(place) => titles.push(place),
                None => self.leftovers.push(place),
            }
        }
        self.clusters.extend(Some(titles).filter(|titles| !titles.is_empty()));
        self.clusters.iter_mut().for_each(|cluster| cluster.sort_unstable());
        self.leftovers.sort_unstable();
    }

    /// Whether the line stands straight above column headings, and in their middle.
    pub fn is_centred_title(&self, place: usize) -> bool {
        let below = (place + 1..self.lines.len()).skip_while(|&below| self.lines[below].mark == Mark::Rule);
        let headings = below.take_while(|below| self.column_headings.binary_search(below).is_ok());
        let Some(over) = headings.last().map(|last| self.lines[last].ink()) else { return false };
        let ink = self.lines[place].ink();
        let off_centre = (ink.start + ink.end).abs_diff(over.start + over.end) / 2;
        !self.lines[place].has_amount() && ink.start > over.start + 4 && off_centre as usize <= over.len() / 12 + 1
    }
}
