//! The lines that are no rows, gathered by what they are like, before anything is known of what they mean.
//!
//! Lines that start alike are one group. Two groups are one if their lines stand in the same place and in the same
//! company, and never come together: the headings `NORTH` and `SOUTH` take turns, but a street and a town do not.

use crate::hashing::{HashMap, hash};
use crate::search::outline::LineClass;
use crate::search::printout::word::Sort;
use crate::search::printout::wording::{label, lead};
use crate::search::printout::{PrintedLine, Printout, spread};
use crate::search::shares::share_of;
use crate::sorting::{commonest, sort_by, sort_by_key};

/// Groups that a smaller one is tried against.
const TRIED: usize = 80;

struct Group {
    lines: Vec<usize>,
    /// For each of its lines, how many rows come before.
    gaps: Vec<usize>,
    /// What most of its lines have before and after them: a class, and where that line starts if it is `Other`.
    before: (LineClass, u32),
    after: (LineClass, u32),
    has_amounts: bool,
}

/// In the order in which they first come.
pub fn gather(printout: &Printout, classes: &[LineClass], rows: &[usize]) -> Vec<Vec<usize>> {
    let gap = |place: usize| rows.partition_point(|&row| row < place);
    let (mut numbers, mut found) = (HashMap::default(), Vec::<Vec<usize>>::new());
    // Totals of several levels may look alike, and then only their order tells them apart.
    let (mut turns, mut last_gap) = (HashMap::<u64, usize>::default(), 0);
    for (place, class) in classes.iter().enumerate().filter(|(_, class)| **class >= LineClass::Total) {
        let own_gap = gap(place);
        if own_gap != last_gap {
            turns.clear();
            last_gap = own_gap;
        }
        let line = &printout.lines[place];
        let mut key = hash((lead(line), *class));
        if *class == LineClass::Total {
            key = hash((key, line.start() * u32::from(line.words[0].sort == Sort::Text), last_mark(line)));
        }
        let turn = turns.entry(key).or_default();
        *turn += 1;
        let number = *numbers.entry((key, *turn * usize::from(*class == LineClass::Total))).or_insert(found.len());
        found.resize(found.len().max(number + 1), Vec::new());
        found[number].push(place);
    }

    let neighbour = |places: &mut dyn Iterator<Item = usize>| match places
        .take(30)
        .find(|&place| classes[place] != LineClass::Furniture)
    {
        Some(place) if classes[place] == LineClass::Other => (LineClass::Other, printout.lines[place].start()),
        other => (other.map_or(LineClass::Row, |place| classes[place]), 0),
    };
    // Of lines that are alone, those nearest to the rows have the first pick.
    sort_by_key(&mut found, |lines| {
        (std::cmp::Reverse(lines.len()), gap(lines[0]) == rows.len(), rows.get(gap(lines[0])).map(|row| row - lines[0]))
    });
    let mut groups: Vec<Group> = Vec::new();
    for lines in found {
        let some = spread(&lines, 50);
        let group = Group {
            gaps: lines.iter().map(|&place| gap(place)).collect(),
            before: commonest(some.iter().map(|&place| neighbour(&mut (0..place).rev())))
                .unwrap_or((LineClass::Row, 0)),
            after: commonest(some.iter().map(|&place| neighbour(&mut (place + 1..classes.len()))))
                .unwrap_or((LineClass::Row, 0)),
            has_amounts: share_of(printout.pick(&some), |line| {
                line.phrases.iter().any(|phrase| phrase.sort == Sort::Amount)
            }) > 0.5,
            lines,
        };
        let fits =
            groups.iter().take(TRIED).enumerate().filter_map(|(nth, other)| {
                Some((other.kinship(&group, printout, classes, rows.len())?, usize::MAX - nth))
            });
        match fits.max().map(|(_, nth)| &mut groups[usize::MAX - nth]) {
            Some(other) => {
                other.lines.extend(group.lines);
                group
                    .gaps
                    .into_iter()
                    .for_each(|gap| other.gaps.insert(other.gaps.partition_point(|other| *other < gap), gap));
            }
            None => groups.push(group),
        }
    }
    let mut groups: Vec<Vec<usize>> = groups.into_iter().map(|group| group.lines).collect();
    groups.iter_mut().for_each(|lines| lines.sort_unstable());
    sort_by(&mut groups, Vec::cmp);
    groups
}

/// The stars that tell a total's level.
fn last_mark(line: &PrintedLine) -> usize {
    line.value(&(0..line.end())).chars().rev().take_while(|c| *c == '*').count()
}

impl Group {
    /// How well the smaller group would go with this one, if it could at all.
    fn kinship(&self, smaller: &Self, printout: &Printout, classes: &[LineClass], rows: usize) -> Option<u8> {
        let (one, other) = (&printout.lines[self.lines[0]], &printout.lines[smaller.lines[0]]);
        let class = classes[self.lines[0]];
        let (first, other_first) = (one.phrases[0], other.phrases[0]);
        let is_centred = (one.start() + one.end()).abs_diff(other.start() + other.end()) <= 2 && one.start() > 0;
        let ends_alike =
            first.edge == other_first.edge || (first.sort.has_digits() && one.words[0].edge == other.words[0].edge);
        let is_placed = one.start() == other.start() || ends_alike || is_centred;
        let sort = |group: &Self, line: &PrintedLine| (classes[group.lines[0]], line.says_page, group.has_amounts);
        if !is_placed || sort(self, one) != sort(smaller, other) {
            return None;
        }
        // A label that keeps coming makes a line type of its own.
        let has_own_label = |group: &Self, line: &PrintedLine, others: usize| {
            label(line).is_some()
                && group.lines.len() > 1.max(others / 5)
                && group.lines.iter().take(5).all(|&place| label(&printout.lines[place]) == label(line))
        };
        let is_labelled = has_own_label(self, one, 0) || has_own_label(smaller, other, self.lines.len());
        let is_same_sort = one.words[0].sort.has_digits() == other.words[0].sort.has_digits();
        let closes = |group: &Self| group.before.0 != LineClass::Other;
        let is_outer = |group: &Self| group.gaps[0] == rows || group.gaps[group.gaps.len() - 1] == 0;
        let is_alike = one.likeness(other) > 0.7 && one.phrases.len() > 1;
        let (follow_alike, lead_alike) = (self.before == smaller.before, self.after == smaller.after);
        let keeps_company = match class {
            LineClass::Total => {
                let has_same_words = !is_labelled || (is_alike && one.says_total && one.common_words(other) > 0.0);
                let level = |group: &Self, line: &PrintedLine| (group.before.0, last_mark(line), line.says_summary);
                has_same_words && level(self, one) == level(smaller, other)
            }
            _ if is_labelled => false,
            // What follows the last row heads nothing.
            _ if smaller.gaps[0] == rows => self.gaps[0] > 0 && follow_alike && is_same_sort,
            _ if lead_alike => true,
            _ if is_outer(self) || is_outer(smaller) => is_same_sort && is_alike,
            _ => is_same_sort && (is_alike || follow_alike || (closes(self) && closes(smaller))),
        };
        let come_together = || share_of(&smaller.gaps, |gap| self.gaps.binary_search(gap).is_ok()) > 0.2;
        let kinship = [
            one.start() == other.start(),
            lead_alike,
            is_same_sort,
            one.order == other.order,
            one.stands_off() == other.stands_off(),
        ];
        (keeps_company && !come_together()).then(|| kinship.into_iter().map(u8::from).sum())
    }
}
