//! Chooses conditions that hold for some lines and for none of the others.
//!
//! The choice is greedy, and takes plain conditions before patterns, since a person has to read the match. Each is
//! tested with the reader's own [`LineTest`], so it means here what it will mean there. The order of the candidates
//! settles ties, so to change it changes the mappings that are guessed.

use std::cell::RefCell;
use std::rc::Rc;

use fanfold_core::{Line, LineTest};
use fanfold_mapping::{Condition, Input, Match};

use super::matches::{common_words, masks, patterns, refusals, single_positions};
use crate::conditions::{any_of, only, regex};
use crate::hashing::{HashSet, hash};
use crate::search::printout::word::Sort;
use crate::search::printout::wording::lead;
use crate::search::printout::{PrintedLine, Printout, spread};
use crate::sorting::{grouped, sort_by, sort_by_key};

/// Lines of different shapes that a match is held against.
const SHAPES: usize = 600;

/// Conditions of one tier in a match.
const CONDITIONS: usize = 6;
/// Matches in an `any`.
const ALTERNATIVES: usize = 12;

/// A sort of condition.
#[derive(Clone, Copy)]
enum Tier {
    Masks,
    Patterns,
    Words,
    LineBelow(u32),
}

/// In the order in which they are tried, the plainest first.
const TIERS: [Tier; 5] = [Tier::Masks, Tier::Patterns, Tier::Words, Tier::LineBelow(1), Tier::LineBelow(2)];

pub struct Matcher<'a, 'b> {
    pub printout: &'b Printout<'a>,
    input: &'b Input,
    /// The tests of the patterns that were tried, which are slow to make.
    patterns: RefCell<Vec<(Condition, Option<Rc<LineTest>>)>>,
}

impl<'a, 'b> Matcher<'a, 'b> {
    pub fn new(printout: &'b Printout<'a>, input: &'b Input) -> Self {
        Self { printout, input, patterns: RefCell::default() }
    }

    fn line_test(&self, condition: Condition) -> Option<Rc<LineTest>> {
        if let Some((_, test)) =
            self.patterns.borrow().iter().find(|(known, _)| condition.regex.is_some() && *known == condition)
        {
            return test.clone();
        }
        let test = LineTest::new(&only(condition.clone()), self.input).ok().map(Rc::new);
        if condition.regex.is_some() {
            self.patterns.borrow_mut().push((condition, test.clone()));
        }
        test
    }

    /// The line so many below the one at `place`, if no blank line or rule comes between.
    fn below(&self, place: usize, by: u32) -> Option<&PrintedLine<'a>> {
        (place + 1..=place + by as usize)
            .all(|next| self.printout.touches_above(next))
            .then(|| &self.printout.lines[place + by as usize])
    }

    /// A test of the line at a place.
    pub fn test(&self, condition: &Condition) -> impl Fn(usize) -> bool {
        let test = self.line_test(Condition { line: 1, not: false, ..condition.clone() });
        let (by, not) = (condition.line - 1, condition.not);
        let blank = Line::from_text("");
        move |place| {
            test.as_ref().is_some_and(|test| not != test.holds(self.below(place, by).map_or(&blank, PrintedLine::line)))
        }
    }

    pub fn test_all(&self, matching: &Match) -> impl Fn(usize) -> bool {
        let tests: Vec<_> = matching.0.iter().map(|condition| self.test(condition)).collect();
        move |place| tests.iter().all(|test| test(place))
    }

    /// One line of each shape.
    pub fn distinct(&self, lines: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut seen = HashSet::default();
        let shape = |place: &usize| {
            let line = &self.printout.lines[*place];
            let words =
                line.phrases.iter().map(|word| (word.sort, if word.sort.is_number() { word.edge } else { word.start }));
            let below = self.below(*place, 1).map(|below| (below.order, below.start()));
            hash((
                words.collect::<Vec<_>>(),
                line.says_total,
                below,
                (line.words[0].sort == Sort::Text).then(|| lead(line)),
            ))
        };
        let mut lines: Vec<usize> = lines.filter(|place| seen.insert(shape(place))).collect();
        lines.sort_unstable();
        spread(&lines, SHAPES)
    }

    /// A match that starts from the `known` conditions. With `by_words`, the words that all wanted lines have may
    /// serve. Gives the unwanted lines that it still takes, too.
    pub fn separate(
        &self,
        known: Vec<Condition>,
        wanted: &[usize],
        unwanted: &[usize],
        by_words: bool,
    ) -> (Match, Vec<usize>) {
        let (matching, left) = self.all_of(known.clone(), wanted, unwanted, by_words);
        if left.is_empty() {
            return (matching, left);
        }
        // The lines may be of several shapes, each of which is easy to tell.
        let by_shape = |line: &PrintedLine| {
            hash((line.words[0].sort.broad(), line.start() * u32::from(!line.words[0].sort.is_number())))
        };
        for key in [by_shape, |line: &PrintedLine| line.order, lead] {
            let shapes = grouped(wanted, |place| key(&self.printout.lines[place]));
            if (2..=ALTERNATIVES).contains(&shapes.len()) {
                let (each, still): (Vec<Match>, Vec<Vec<usize>>) =
                    shapes.iter().map(|lines| self.all_of(Vec::new(), lines, &left, true)).unzip();
                if still.iter().all(Vec::is_empty) {
                    return (Match([matching.0, any_of(each).0].concat()), Vec::new());
                }
            }
        }
        (matching, left)
    }

    /// Conditions on the line that stands so many below each.
    fn on_line_below(&self, wanted: &[usize], unwanted: &[usize], by: u32) -> Vec<Condition> {
        let below = |places: &[usize]| -> Option<Vec<&PrintedLine>> {
            places.iter().map(|&place| self.below(place, by)).collect()
        };
        let own = below(wanted).map_or(vec![regex("^$".into())], |lines| {
            [common_words(&lines), masks(&lines), single_positions(&lines)].concat()
        });
        let theirs = below(unwanted).map_or(Vec::new(), |lines| masks(&lines));
        let not_theirs = theirs.into_iter().map(|mask| Condition { not: true, ..mask });
        own.into_iter().chain(not_theirs).map(|condition| Condition { line: by + 1, ..condition }).collect()
    }

    /// Takes, one by one, the condition that turns away the most unwanted lines.
    fn all_of(
        &self,
        mut chosen: Vec<Condition>,
        wanted: &[usize],
        unwanted: &[usize],
        by_words: bool,
    ) -> (Match, Vec<usize>) {
        let mut left = unwanted.to_vec();
        for condition in &chosen {
            let test = self.test(condition);
            left.retain(|&place| test(place));
        }
        let lines = self.printout.pick(wanted);
        for tier in TIERS {
            if left.is_empty() {
                break;
            }
            let candidates = match tier {
                Tier::Masks => [if by_words { common_words(&lines) } else { Vec::new() }, masks(&lines)].concat(),
                Tier::Patterns => {
                    [patterns(&lines), refusals(&self.printout.pick(&left)), single_positions(&lines)].concat()
                }
                Tier::Words => common_words(&lines),
                Tier::LineBelow(by) => self.on_line_below(wanted, &left, by),
            };
            let tests: Vec<_> = candidates.iter().map(|condition| self.test(condition)).collect();
            let mut holds_for_all: Vec<Option<bool>> = vec![None; tests.len()];
            let limit = chosen.len() + CONDITIONS;
            while !left.is_empty() && chosen.len() < limit {
                let mut ranked: Vec<(usize, usize)> =
                    tests.iter().map(|test| left.iter().filter(|&&place| test(place)).count()).zip(0..).collect();
                sort_by(&mut ranked, Ord::cmp);
                let mut helping = ranked.into_iter().take_while(|(passed, _)| *passed < left.len()).map(|(_, nth)| nth);
                let Some(best) = helping.find(|&nth| {
                    *holds_for_all[nth].get_or_insert_with(|| wanted.iter().all(|&place| tests[nth](place)))
                }) else {
                    break;
                };
                left.retain(|&place| tests[best](place));
                chosen.push(candidates[best].clone());
            }
        }
        sort_by_key(&mut chosen, |condition| (condition.line, condition.not, condition.start));
        (Match(chosen), left)
    }
}
