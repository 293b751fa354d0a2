//! Clusters that hold several kinds of line, which have one shape but differ in their words or their order.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::places::most;
use super::printed::Printed;

/// Labels that one cluster may be split by.
const LABELS: usize = 8;

/// `is_body` tells the lines that count as standing between two others.
pub struct Splitter<'a> {
    pub lines: &'a [Printed<'a>],
    pub is_body: &'a [bool],
    pub is_row: &'a [bool],
}

impl Splitter<'_> {
    /// Whether two lines have no other of the body between them for which `divides`.
    fn are_together(&self, one: usize, next: usize, divides: impl Fn(usize) -> bool) -> bool {
        self.lines[one].run == self.lines[next].run
            && !(one + 1..next).any(|place| self.is_body[place] && divides(place))
    }

    /// A total that comes straight after another is of an outer group.
    pub fn totals(&self, cluster: &[usize]) -> Vec<Vec<usize>> {
        let streaks = cluster.chunk_by(|&one, &next| {
            // A new page may print the open headings again.
            let turns_page = (one + 1..=next).any(|place| self.lines[place].starts_page);
            self.are_together(one, next, |place| self.is_row[place] || !(turns_page || self.lines[place].has_amount()))
        });
        // Where an inner total is left out the outer one moves up, but keeps its words.
        let label = |place: usize| {
            let line = &self.lines[place];
            let phrase = line.row.text(line.opening().range.clone());
            phrase.split(|c: char| c.is_ascii_digit() || ":(".contains(c)).next().unwrap_or_default()
        };
        let successions: BTreeSet<(&str, &str)> =
            streaks.flat_map(|streak| streak.windows(2)).map(|pair| (label(pair[0]), label(pair[1]))).collect();
        let mut ranks = HashMap::<&str, usize>::new();
        for &(inner, outer) in (0..LABELS).flat_map(|_| &successions).filter(|(inner, outer)| inner != outer) {
            let least = (ranks.get(inner).unwrap_or(&0) + 1).min(LABELS);
            ranks.entry(outer).and_modify(|rank| *rank = least.max(*rank)).or_insert(least);
        }
        let mut kinds = BTreeMap::<Option<&usize>, Vec<usize>>::new();
        cluster.iter().for_each(|&place| kinds.entry(ranks.get(label(place))).or_default().push(place));
        kinds.into_values().collect()
    }

    /// Lines such as an opening and a closing balance have a few fixed phrases between them.
    pub fn balances(&self, cluster: &[usize]) -> Vec<Vec<usize>> {
        let mut kinds = BTreeMap::<&str, Vec<usize>>::new();
        for &place in cluster {
            let line = &self.lines[place];
            let phrase = line.row.text(line.opening().range.clone());
            kinds.entry(phrase.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default()).or_default().push(place);
        }
        if kinds.len() <= 4 { kinds.into_values().collect() } else { vec![cluster.to_vec()] }
    }

    /// Headings that follow each other are told apart by their first words.
    pub fn labelled(&self, cluster: &[usize]) -> Vec<Vec<usize>> {
        let (preface, rest) = cluster.split_at(self.preface(cluster));
        let mut rest = rest.to_vec();
        let mut kinds: Vec<Vec<usize>> = preface.iter().map(|&place| vec![place]).collect();
        while kinds.len() < LABELS
            && let Some(label) = self.label(&rest)
        {
            let (with, without) = rest.iter().partition(|&&place| self.lines[place].first_word() == label);
            kinds.push(with);
            rest = without;
        }
        kinds.extend(Some(rest).filter(|rest| !rest.is_empty()));
        kinds
    }

    /// How many lines stand above the first group's heading and have more in them than any heading has.
    fn preface(&self, cluster: &[usize]) -> usize {
        let first_row = self.is_row.iter().position(|is_row| *is_row).unwrap_or(0);
        let (above, headings) = cluster.split_at(cluster.partition_point(|&place| place < first_row).saturating_sub(1));
        let cells = |place: &usize| self.lines[*place].cells.len();
        let fullest = headings.iter().map(cells).max().unwrap_or(0);
        above.iter().take_while(|place| headings.len() > 1 && cells(place) > fullest).count()
    }

    fn label(&self, cluster: &[usize]) -> Option<&str> {
        let word = |place: usize| self.lines[place].first_word();
        let commonest = |places: &[usize]| {
            let mut counts = BTreeMap::<&str, usize>::new();
            places.iter().for_each(|&place| *counts.entry(word(place)).or_default() += 1);
            counts.into_iter().max_by_key(|(_, count)| *count).map(|(word, _)| word)
        };
        if cluster.iter().all(|&place| word(place) == word(cluster[0])) {
            return None;
        }
        let with_colon: Vec<usize> = cluster.iter().copied().filter(|&place| word(place).ends_with(':')).collect();
        if !with_colon.is_empty() {
            return commonest(&with_colon);
        }

        let streaks: Vec<&[usize]> = cluster.chunk_by(|&one, &next| self.are_together(one, next, |_| true)).collect();
        if streaks.len() == cluster.len() {
            return None;
        }
        let at_end = |end: fn(&&[usize]) -> usize| {
            let ends: Vec<usize> = streaks.iter().map(end).collect();
            let label = commonest(&ends)?;
            let count = |places: &[usize]| places.iter().filter(|&&place| word(place) == label).count();
            (most(&ends, |place| word(place) == label) && count(&ends) > 1 && count(&ends) * 10 >= count(cluster) * 7)
                .then_some(label)
        };
        at_end(|streak| streak[streak.len() - 1]).or_else(|| at_end(|streak| streak[0]))
    }
}
