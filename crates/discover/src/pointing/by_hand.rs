//! Changes to one record type of a mapping that a person has built, which leave the others as they are.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use fanfold_core::Line;
use fanfold_mapping::{Condition, Field, FieldType, Mapping, Match, Placement, Record, Role, Table, unused_name};
use fanfold_protocol::{Lesson, Meaning};

use crate::checks::Sums;
use crate::conditions::{any_of, only, regex};
use crate::guess::typed::{self, TypeCodes};
use crate::names::{IGNORED, table_name};
use crate::sample::Sample;
use crate::search::columns::headings::ColumnHeadings;
use crate::search::draft::matcher::Matcher;
use crate::search::draft::matches;
use crate::search::fields::cut;
use crate::search::fields::labels;
use crate::search::printout::Printout;
use crate::search::printout::wording::lead;
use crate::search::rows::ALIKE;
use crate::search::weights::Weights;
use crate::stretches::Stretches;
use crate::trial::Trial;
use crate::values::STUDIED;

/// The changed mapping, and the record type that the lesson was about.
pub fn change(
    mapping: &Mapping,
    sample: &Sample,
    stretches: &Stretches,
    example: &Line,
    lesson: Lesson,
    codes: Option<&TypeCodes>,
) -> Result<(Mapping, usize), String> {
    let printout = Printout::new(&stretches.runs, stretches.whole);
    let is_example = |line: &Line| line.index == example.index && line.text().bytes() == example.text().bytes();
    let Some(place) = printout.lines.iter().position(|line| is_example(line.line())) else {
        if lesson != Lesson::New(Meaning::Ignore) {
            return Err("This line has no text to read. It can only be left out.".into());
        }
        let mut changed = mapping.clone();
        let record_type = ignore(&mut changed, only(matches::of_rules(&[example])));
        return Ok((changed, record_type));
    };
    let trial = Trial::of_lines(mapping, sample, STUDIED).unwrap_or_default();
    let record_type_of = |place: usize| {
        let (line, taken) = (&printout.lines[place], &trial.taken);
        let found = taken.binary_search_by_key(&line.line().index, |taken| taken.index).ok().filter(|_| line.run == 0);
        found.map(|nth| taken[nth]).filter(|taken| taken.nth == 1).map(|taken| taken.record_type)
    };
    let pointed = Pointed {
        matcher: Matcher::new(&printout, &mapping.input),
        record_types: (0..printout.lines.len()).map(record_type_of).collect(),
        place,
    };
    let alike = pointed.alike(lesson == Lesson::New(Meaning::Detail));
    let follow = |lesson: Lesson| pointed.follow(mapping, &alike, lesson, codes);
    let (Lesson::New(meaning), None) = (lesson, codes) else { return follow(lesson) };

    // The line joins a record type with this meaning if it can, since a second one would split the table. One that has
    // no line in this file may have been made for this line, when it was worded otherwise.
    let record_types = mapping.record_types();
    let peers = (0..record_types.len())
        .filter(|&other| meaning != Meaning::Ignore && Meaning::of(record_types[other].record, 1) == meaning);
    let has_only_peer = meaning == Meaning::Detail && peers.clone().count() == 1;
    let like = peers.clone().find(|&peer| has_only_peer || pointed.is_like(peer, meaning));
    let faults = |(mapping, _): &(Mapping, usize)| {
        let trial = Trial::of_lines(mapping, sample, STUDIED).unwrap_or_default();
        (trial.faulty.contains(&example.index), trial.rejected, Reverse(trial.totals_agreed))
    };
    let added = || {
        let (added, record_type) = follow(lesson)?;
        Ok::<_, String>((with_checks(added, record_type, sample, stretches), record_type))
    };
    // A row that cannot be read has fixes of its own. Any other line was only like its peer.
    let joined = like.map(|peer| follow(Lesson::Is(peer))).transpose()?;
    let usual = joined.filter(|joined| meaning == Meaning::Detail || !faults(joined).0).map_or_else(added, Ok)?;
    let idle = peers.filter(|&peer| pointed.is_idle(peer)).filter_map(|peer| follow(Lesson::Is(peer)).ok());
    Ok(idle.min_by_key(faults).filter(|joined| faults(joined) < faults(&usual)).unwrap_or(usual))
}

/// If the record type is a total, gives each of its numbers the sum or count that it always equals.
fn with_checks(mapping: Mapping, record_type: usize, sample: &Sample, stretches: &Stretches) -> Mapping {
    let mut checked = mapping.clone();
    let Some(total) = checked.record_mut(record_type).filter(|record| record.total) else { return mapping };
    let sums = Sums::new(&mapping, sample, stretches, STUDIED);
    for (place, field) in total.fields.iter_mut().enumerate() {
        let mut offers = sums.offers(record_type, place, false).into_iter().map(|offer| offer.check);
        if let Some(offer) = offers.find(|offer| offer.tried > 0 && offer.agreed == offer.tried) {
            *field = offer.field;
        }
    }
    checked
}

/// Ignores each line that has the text anywhere.
pub fn without(mapping: &Mapping, text: &str) -> Result<(Mapping, usize), String> {
    if text.is_empty() {
        return Err("The selection has no text.".into());
    }
    let mut changed = mapping.clone();
    let record_type = ignore(&mut changed, only(Condition { text: Some(text.into()), ..Condition::default() }));
    Ok((changed, record_type))
}

/// Adds to the record type that ignores lines, and gives its number.
fn ignore(mapping: &mut Mapping, matching: Match) -> usize {
    let is_plain = |record: &Record| {
        record.role == Role::Ignore && record.lines == 1 && !record.matching.is_empty() && !record.total
    };
    match mapping.records.first_mut().filter(|first| is_plain(first)) {
        Some(ignored) => ignored.matching = any_of(vec![ignored.matching.clone(), matching]),
        None => {
            let name = unused_name(IGNORED, |name| mapping.record_type_named(name).is_some());
            mapping.records.insert(0, Record { role: Role::Ignore, matching, ..Record::new(name, Vec::new()) });
        }
    }
    0
}

/// The line that is pointed at, among the others.
struct Pointed<'a, 'b> {
    matcher: Matcher<'a, 'b>,
    /// For each line, the record type whose record it starts.
    record_types: Vec<Option<usize>>,
    place: usize,
}

impl Pointed<'_, '_> {
    fn lines_of(&self, record_type: usize) -> impl Iterator<Item = usize> {
        (0..self.record_types.len()).filter(move |&place| self.record_types[place] == Some(record_type))
    }

    fn is_idle(&self, record_type: usize) -> bool {
        self.lines_of(record_type).next().is_none()
    }

    fn is_like(&self, record_type: usize, meaning: Meaning) -> bool {
        let lines = &self.matcher.printout.lines;
        let is_like = |place: usize| lines[place].likeness(&lines[self.place]) >= ALIKE || meaning == Meaning::Detail;
        self.lines_of(record_type).take(50).any(is_like)
    }

    /// The changed mapping, and the record type that the lesson was about.
    fn follow(
        &self,
        mapping: &Mapping,
        alike: &[usize],
        lesson: Lesson,
        codes: Option<&TypeCodes>,
    ) -> Result<(Mapping, usize), String> {
        let (mut changed, all) = (mapping.clone(), 0..self.record_types.len());
        let record_type = match lesson {
            Lesson::New(meaning) => self.add_record_type(&mut changed, alike, meaning, codes)?,
            Lesson::Is(record_type) | Lesson::IsNot(record_type) => record_type,
            _ => return Err("That is said of no line type.".into()),
        };
        let record = changed.record_mut(record_type).ok_or("That line type is gone.")?;
        let name = record.name.clone();
        if lesson == Lesson::Is(record_type) && self.is_idle(record_type) && !record.matching.is_empty() {
            // Its own conditions are for other files.
            let new = self.record(alike, Meaning::of(record, 1), codes).matching;
            record.matching = any_of(vec![record.matching.clone(), new]);
        } else if lesson == Lesson::Is(record_type) {
            let is_wanted =
                |place: &usize| self.record_types[*place] == Some(record_type) || alike.binary_search(place).is_ok();
            self.refine(&mut changed, record_type, &Vec::from_iter(all.clone().filter(is_wanted)), all);
        }
        // The record type that has the line gives it up, unless it is tried later anyway.
        let taker = self.record_types[self.place]
            .and_then(|taker| Some((taker, changed.record_type_named(&mapping.record(taker)?.name)?)));
        if let Some((was, is)) = taker.filter(|(_, is)| *is < record_type || lesson == Lesson::IsNot(*is)) {
            let rest: Vec<usize> = self.lines_of(was).filter(|place| !alike.contains(place)).collect();
            self.refine(&mut changed, is, &rest, alike.iter().copied());
        }
        changed.forget_missing();
        let record_type = changed.record_type_named(&name).unwrap_or(0);
        Ok((changed, record_type))
    }

    /// The lines that are meant with it. Where those of its shape are most of a record type, only its first word can
    /// tell.
    fn alike(&self, are_rows: bool) -> Vec<usize> {
        let (lines, own) = (&self.matcher.printout.lines, self.record_types[self.place]);
        let example = &lines[self.place];
        let is_alike = |place: &usize| {
            let line = &lines[*place];
            let has_shape = line.likeness(example) >= ALIKE || (!are_rows && lead(line) == lead(example));
            self.record_types[*place] == own && line.says_total == example.says_total && has_shape
        };
        let mut alike: Vec<usize> = (0..lines.len()).filter(is_alike).collect();
        if !are_rows && own.is_some_and(|record_type| alike.len() * 2 > self.lines_of(record_type).count()) {
            let first_word = |place: usize| lines[place].text(&lines[place].words[0]);
            alike.retain(|&place| first_word(place) == first_word(self.place));
        }
        alike
    }

    /// Has a record type take the `wanted` lines and none of the `others`, keeping the conditions that allow it.
    fn refine(&self, mapping: &mut Mapping, record_type: usize, wanted: &[usize], others: impl Iterator<Item = usize>) {
        let Some(record) = mapping.record_mut(record_type).filter(|_| !wanted.is_empty()) else { return };
        let is_of_text = |condition: &Condition| {
            only(condition.clone()).conditions().iter().all(|each| each.field.is_none() && each.page_line.is_none())
        };
        let (mut known, beside): (Vec<Condition>, Vec<Condition>) =
            record.matching.0.iter().cloned().partition(is_of_text);
        known.retain(|condition| wanted.iter().copied().all(self.matcher.test(condition)));
        if known.is_empty() && !record.matching.is_empty() {
            known = matches::pinning_conditions(&self.matcher.printout.pick(wanted));
        }
        let unwanted = self.matcher.distinct(others.filter(|place| wanted.binary_search(place).is_err()));
        record.matching = self.matcher.separate(known, wanted, &unwanted, false).0;
        record.matching.0.extend(beside);
    }

    fn add_record_type(
        &self,
        mapping: &mut Mapping,
        alike: &[usize],
        meaning: Meaning,
        codes: Option<&TypeCodes>,
    ) -> Result<usize, String> {
        let mut record = self.record(alike, meaning, codes);
        // A value in a page heading is a column only once it is selected.
        if matches!(meaning, Meaning::Ignore | Meaning::PageHeading) {
            return Ok(ignore(mapping, record.matching));
        }
        record.name = unused_name(&record.name, |name| mapping.record_type_named(name).is_some());
        let record_types = mapping.record_types();
        let is_data = |record_type: &usize| {
            record_types[*record_type].record.role == Role::Data && !record_types[*record_type].record.is_total()
        };
        let above = self.record_types[..self.place].iter().rev().flatten().copied().find(is_data);
        let below = self.record_types[self.place + 1..].iter().flatten().copied().find(is_data);
        let is_heading = |record_type: usize| record_types[record_type].record.table_name().is_none();
        let placement = match (meaning, above, below) {
            (Meaning::Continuation, None, _) => return Err("First say what the line above this one is.".into()),
            (Meaning::Continuation, above, _) => Placement::Inside(above),
            (Meaning::GroupHeading, _, Some(below)) => Placement::Before(below),
            (_, Some(above), _) if is_heading(above) => Placement::Inside(Some(above)),
            // One that takes every line has to come last.
            (_, Some(above), _) if record_types[above].record.matching.is_empty() => Placement::Before(above),
            (_, Some(above), _) => Placement::After(above),
            _ => Placement::Inside(None),
        };
        if let (Meaning::Continuation, Some(above), None) = (meaning, above, codes)
            && let Some((matching, field)) = self.wrapped(alike, record_types[above].record)
        {
            (record.matching, record.fields) = (matching, vec![field]);
        }
        let record_type = mapping.insert_record_type(record, placement).ok_or("There is no place for such a line.")?;
        if meaning == Meaning::GroupHeading && below.is_some() {
            mapping.move_record_type(record_type + 1, Placement::Inside(Some(record_type)));
        }
        Ok(record_type)
    }

    /// The match and the field for lines that only go on with a text of the record `above`, whatever their words.
    fn wrapped(&self, alike: &[usize], above: &Record) -> Option<(Match, Field)> {
        let lines = self.matcher.printout.pick(alike);
        let holds_lines =
            |range: Range<u32>| lines.iter().all(|line| range.start <= line.start() && line.end() <= range.end);
        let is_text = |field: &&Field| field.field_type == FieldType::Text && !field.skip && field.extract.is_none();
        let field = above.fields.iter().filter(is_text).find(|field| field.range().is_some_and(holds_lines))?;
        let range = field.range()?;
        let ends = Condition { start: Some(range.end + 1), ..regex("^ *$".into()) };
        let known = [matches::pinning_conditions(&lines), vec![ends]].concat();
        Some((self.match_only(alike, known, false), Field::text(&field.name, range)))
    }

    /// A match for these lines and no others, which starts from the `known` conditions.
    fn match_only(&self, alike: &[usize], known: Vec<Condition>, by_words: bool) -> Match {
        let others = (0..self.record_types.len()).filter(|place| alike.binary_search(place).is_err());
        self.matcher.separate(known, alike, &self.matcher.distinct(others), by_words).0
    }

    fn record(&self, alike: &[usize], meaning: Meaning, codes: Option<&TypeCodes>) -> Record {
        let printout = self.matcher.printout;
        let (name, role, table) = match meaning {
            Meaning::Detail => ("detail", Role::Data, Table::Own),
            Meaning::GroupHeading => ("group", Role::Data, Table::None),
            Meaning::Total => ("total", Role::Data, Table::None),
            Meaning::Continuation => ("continuation", Role::Part, Table::Own),
            Meaning::PageHeading | Meaning::Ignore => (IGNORED, Role::Ignore, Table::Own),
        };
        let record = Record { role, table, total: meaning == Meaning::Total, ..Record::new(name, Vec::new()) };
        if let Some(codes) = codes {
            let matching = codes.match_for(printout.lines[self.place].line());
            let has_code = self.matcher.test_all(&matching);
            let lines: Vec<&Line> = (0..printout.lines.len())
                .filter(|&place| has_code(place))
                .map(|place| printout.lines[place].line())
                .collect();
            drop(has_code);
            return Record {
                fields: typed::fields(&lines, &matching, printout.whole, &mut Vec::new()),
                matching,
                ..record
            };
        }
        let labelled = labels::cut(
            &printout.pick(alike),
            meaning == Meaning::GroupHeading,
            &ColumnHeadings::default(),
            Weights::fitted(),
        );
        Record {
            name: labelled.first_label.as_deref().and_then(table_name).unwrap_or(name.into()),
            matching: self.match_only(alike, labelled.conditions, meaning != Meaning::Detail),
            fields: cut::fields(&labelled.cuts, &mut BTreeSet::new(), printout, &mut Vec::new()),
            ..record
        }
    }
}
