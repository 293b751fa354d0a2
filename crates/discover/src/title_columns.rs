//! Columns and names from the lines that a mapping has set aside.

use std::ops::Range;

use fanfold_core::Standing;
use fanfold_mapping::{Condition, Field, Mapping, Place, Record, Required, Role, Unmapped, unused_name};

use crate::conditions::only;
use crate::guess::grid::overlap;
use crate::head::Head;
use crate::names::label_name;
use crate::readings::Evidence;
use crate::sample::Sample;
use crate::search::draft::aside;
use crate::search::draft::matcher::Matcher;
use crate::search::draft::matches;
use crate::search::printout::word::Sort;
use crate::search::printout::wording::lead;
use crate::search::printout::{PrintedLine, Printout};
use crate::trial::Trial;
use crate::values::STUDIED;

/// Positions by which a value may grow, where nothing stands beside it.
const ROOM: u32 = 30;

/// The mapping, with these positions of a title, a page heading or a closing line as a column of the rows.
pub fn column(mapping: &Mapping, sample: &Sample, number: u64, selected: Range<u32>) -> Result<Mapping, String> {
    let head = Head::new(mapping, sample).ok_or("This file has no titles to take a column from.")?;
    let (printout, rows) = (head.printout(), &head.trial.rows);
    let example = printout.lines.iter().find(|line| line.line().number == number);
    let example = example.ok_or("Select this text where it first stands, near the start of the file.")?;
    if !example.words.iter().any(|word| word.overlaps(&selected)) {
        return Err("The selection has no text.".into());
    }
    let is_alike = |place: &usize| {
        let line = &printout.lines[*place];
        let has_label = lead(line) == lead(example) && line.start() == example.start();
        head.user_of(line.line()).is_none()
            && (has_label || line.common_words(example) > 0.5 || std::ptr::eq(line, example))
    };
    let (alike, others): (Vec<usize>, Vec<usize>) = (0..printout.lines.len()).partition(is_alike);
    let lines = printout.pick(&alike);
    let range = widened(selected, example, &lines);

    let matcher = Matcher::new(&printout, &mapping.input);
    let others = matcher.distinct(others.into_iter());
    let known = Vec::from_iter(fixed_words(example, &lines, &range));
    // The value itself will differ next month, so it is the last thing to know the line by.
    let by_shape = Some(matcher.separate(known.clone(), &alike, &others, false)).filter(|(_, left)| left.is_empty());
    let (matching, _) = by_shape.unwrap_or_else(|| matcher.separate(known, &alike, &others, true));

    let values: Vec<&str> = lines.iter().map(|line| line.value(&range)).collect();
    let reading = Evidence::in_print(&values, head.is_whole).safest();
    let field = Field { name: name_for(mapping, example, &range), place: Place::span(range), ..Field::default() };
    let closes = rows.first().is_some_and(|first| lines[0].line().index > *first)
        && rows.last().is_some_and(|last| lines[lines.len() - 1].line().index > *last);
    let (name, role) = if closes { ("footing", Role::Footing) } else { ("page_heading", Role::Page) };
    let name = unused_name(name, |name| mapping.record_type_named(name).is_some());
    let required = if closes { Required::Never } else { Required::Always };
    let record = Record {
        role,
        matching,
        required,
        unmapped: Unmapped::Ignore,
        ..Record::new(name, vec![field.read_as(&reading)])
    };

    let mut changed = mapping.clone();
    if example.line().index < mapping.input.lines_set_aside() {
        ignore_head(&mut changed, &printout, &matcher);
    }
    changed.records.insert(0, record);
    let tried = Trial::of_lines(&changed, sample, STUDIED).ok();
    let harms_nothing = tried.is_some_and(|tried| tried.rows == *rows && tried.rejected <= head.trial.rejected);
    harms_nothing.then_some(changed).ok_or("This line cannot be told from the others. First say what it is.".into())
}

/// To the whole words, or phrases, that any of the lines has there, and on into the blanks after them.
fn widened(selected: Range<u32>, example: &PrintedLine, lines: &[&PrintedLine]) -> Range<u32> {
    let touched = |line: &PrintedLine, by_phrase: bool| {
        let all = if by_phrase { &line.phrases } else { &line.words };
        let mut touched = all.iter().filter(|word| word.overlaps(&selected)).map(|word| word.range());
        touched.next().map(|first| touched.next_back().map_or(first.clone(), |last| first.start..last.end))
    };
    let (words, phrases) =
        (touched(example, false).unwrap_or(selected.clone()), touched(example, true).unwrap_or(selected.clone()));
    let (starts_phrase, ends_phrase) = (words.start == phrases.start, words.end == phrases.end);
    let start =
        lines.iter().filter_map(|line| touched(line, starts_phrase)).map(|own| own.start).fold(words.start, u32::min);
    let end = lines.iter().filter_map(|line| touched(line, ends_phrase)).map(|own| own.end).fold(words.end, u32::max);
    let all = || lines.iter().flat_map(|line| &line.words);
    let next = all().map(|word| word.start).filter(|at| *at >= end).min().map_or(u32::MAX, |at| at.saturating_sub(1));
    let last = all().map(|word| word.end + 1).filter(|at| *at <= start + 1).max().unwrap_or(lines[0].line().control());
    last.max(start.saturating_sub(ROOM)).min(start)..next.min(end + ROOM).max(end)
}

/// The longest word outside the value that all the lines have.
fn fixed_words(example: &PrintedLine, lines: &[&PrintedLine], value: &Range<u32>) -> Option<Condition> {
    let words = example.words.iter().filter(|word| word.sort == Sort::Text && !word.overlaps(value));
    let everywhere =
        words.filter(|word| lines.iter().all(|line| line.line().text().as_str().contains(example.text(word))));
    let word = everywhere.max_by_key(|word| word.range().len())?;
    let stays = lines.iter().all(|line| line.value(&word.range()) == example.text(word));
    let condition = Condition::text_at(word.start, example.text(word));
    Some(Condition { start: condition.start.filter(|_| stays && !example.is_typeset), ..condition })
}

fn name_for(mapping: &Mapping, example: &PrintedLine, value: &Range<u32>) -> String {
    let first = example.words.iter().find(|word| word.overlaps(value)).map_or(0, |word| word.start);
    let before = example.phrases.iter().rfind(|phrase| phrase.start < first);
    let label = before.map(|phrase| example.chars.text(phrase.start..phrase.end.min(first)));
    let is_label = |label: &&str| before.is_some_and(|phrase| phrase.end > first) || label.ends_with(':');
    let name = label.filter(is_label).and_then(label_name).filter(|name| name.len() < 30).unwrap_or("Heading".into());
    let record_types = mapping.record_types();
    unused_name(&name, |name| {
        record_types.iter().flat_map(|record_type| &record_type.record.fields).any(|field| field.name == name)
    })
}

/// A plain table drops its first lines unread. It has to name them instead, if one of them is to be read.
fn ignore_head(mapping: &mut Mapping, printout: &Printout, matcher: &Matcher) {
    let count = mapping.input.lines_set_aside();
    let (titles, rows): (Vec<usize>, Vec<usize>) =
        (0..printout.lines.len()).partition(|&place| printout.lines[place].line().index < count);
    let mut names = aside::name(&titles, &rows, &matcher.distinct(rows.iter().copied()), matcher, titles.len());
    let rules = Vec::from_iter(printout.rules.iter().copied().filter(|rule| rule.index < count));
    names.extend((!rules.is_empty()).then(|| only(matches::of_rules(&rules))));
    mapping.input = mapping.input.without_head();
    aside::add_names(mapping, names);
}

/// The mapping with its first line as the header, whose words name the fields that nobody has named.
pub fn named_by_header(mapping: &Mapping, sample: &Sample) -> Mapping {
    let mut named = mapping.clone();
    named.input.header = true;
    let lines = sample.first_lines(&named.settled_input(), named.input.lines_set_aside() as usize + 1);
    let header = lines.iter().find(|line| line.standing == Standing::Header).map(|line| PrintedLine::new(line, b'.'));
    let (Some(header), Some(record)) = (header, mapping.record(0).filter(|_| mapping.is_flat())) else { return named };
    let ranges: Vec<Range<u32>> = record.fields.iter().map(|field| field.range().unwrap_or_default()).collect();
    let owner = |word: &Range<u32>| (0..ranges.len()).rev().max_by_key(|&place| overlap(&ranges[place], word));
    let is_unnamed = |field: &Field| {
        field.unnamed.0 || field.name.strip_prefix("field_").is_some_and(|rest| rest.parse::<u32>().is_ok())
    };
    for (place, _) in record.fields.iter().enumerate().filter(|(_, field)| is_unnamed(field)) {
        let words =
            header.words.iter().filter(|word| word.overlaps(&ranges[place]) && owner(&word.range()) == Some(place));
        let words = Vec::from_iter(words.map(|word| header.text(word))).join(" ");
        // Names that touch are cut where their fields are.
        let own = if words.is_empty() { header.value(&ranges[place]) } else { &words };
        if let Some(name) = label_name(own) {
            let name = unused_name(&name, |name| named.records[0].fields.iter().any(|field| field.name == name));
            named.rename_field(0, place, &name);
        }
    }
    named
}
