//! What a mapping leaves open in a file: figures that nothing checks, and doubts that a person can settle.

use fanfold_mapping::expression::quoted_name;
use fanfold_mapping::{Change, Field, FieldType, Mapping, Record};
use fanfold_protocol::{Choice, Code, Diagnostic, Fix, Review, Unchecked};
use fanfold_values::Codec;

use crate::empty_groups::of_empty_group;
use crate::head::Head;
use crate::readings::describe;
use crate::sample::Sample;
use crate::search::draft::matches::label_of;
use crate::search::printout::word::{Sort, Word};
use crate::stretches::Stretches;
use crate::values::evidence_for;

/// Sorts of unchecked figure that are listed.
const LISTED: usize = 6;
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

pub fn review<'a>(
    mapping: &Mapping,
    doubts: &[Diagnostic],
    sample: &Sample,
    stretches: impl Fn() -> &'a Stretches,
) -> Review {
    let mut choices = if doubts.is_empty() { Vec::new() } else { of_types(mapping, doubts, sample, stretches()) };
    choices.extend(
        doubts
            .iter()
            .filter(|doubt| doubt.code == Code::EmptyGroup)
            .find_map(|doubt| of_empty_group(mapping, doubt, sample)),
    );
    Review { choices, unchecked: unchecked_figures(mapping, sample).0 }
}

/// With whether all of the file was searched, or has no such figures by its nature.
pub fn unchecked_figures(mapping: &Mapping, sample: &Sample) -> (Vec<Unchecked>, bool) {
    Head::new(mapping, sample).map_or((Vec::new(), true), |head| (unchecked(&head), head.is_whole))
}

fn unchecked(head: &Head) -> Vec<Unchecked> {
    let rows = head
        .record_types
        .iter()
        .filter(|record_type| record_type.record.table_name().is_some())
        .flat_map(|record_type| &record_type.record.fields);
    let quantities: Vec<_> = rows.filter(|field| field.field_type.is_number()).filter_map(Field::range).collect();
    let printout = head.printout_with(|record| record.total || record.is_total());
    let mut found: Vec<(String, Unchecked)> = Vec::new();
    for line in printout.lines.iter().filter(|line| !line.says_page && !head.trial.faulty.contains(&line.line().index))
    {
        let user = head.user_of(line.line()).map(|(_, record)| record);
        let is_figure = |word: &&Word| {
            let is_quantity = word.sort == Sort::Integer && quantities.iter().any(|column| word.overlaps(column));
            // A year may end a sentence.
            let is_amount = word.sort == Sort::Amount && !line.text(word).ends_with('.');
            is_amount || (is_quantity && (user.is_some() || line.says_total))
        };
        let is_open = |word: &&Word| user.is_none_or(|record| !is_checked(record, word));
        let Some(figure) = line.words.iter().filter(is_figure).find(is_open) else { continue };
        let label = line.phrases.iter().rfind(|phrase| phrase.start < figure.start && phrase.sort == Sort::Text);
        let key = label.and_then(|label| label_of(&line.clipped(&label.range())?)?.text).unwrap_or_default();
        match found.iter_mut().find(|(other, _)| *other == key) {
            Some((_, earlier)) => earlier.count = earlier.count.map(|count| count + 1),
            None => {
                let label = label.map_or("", |label| line.chars.text(label.start..label.end.min(figure.start)).trim());
                let text = format!("{label} {}", line.text(figure)).trim().into();
                found.push((key, Unchecked { text, line: line.line().number, count: head.is_whole.then_some(1) }));
            }
        }
    }
    found.into_iter().map(|(_, unchecked)| unchecked).take(LISTED).collect()
}

/// Whether a field of the total has the word, and has a check or stands in one.
fn is_checked(total: &Record, word: &Word) -> bool {
    let is_named = |field: &Field| {
        let name = format!("{}.{}", total.name, quoted_name(&field.name));
        total.fields.iter().filter_map(|other| other.check.as_ref()).any(|check| check.contains(&name))
    };
    let has_word = |field: &&Field| field.range().is_none_or(|range| word.overlaps(&range));
    total.fields.iter().filter(has_word).any(|field| field.check.is_some() || is_named(field))
}

/// Fields that are still text, gathered by the readings that they could have.
fn of_types(mapping: &Mapping, doubts: &[Diagnostic], sample: &Sample, stretches: &Stretches) -> Vec<Choice> {
    struct Alike<'a> {
        doubts: Vec<&'a Diagnostic>,
        places: Vec<(usize, usize)>,
        readings: Vec<Field>,
        example: String,
    }
    let (record_types, mut all) = (mapping.record_types(), Vec::<Alike>::new());
    for doubt in doubts.iter().filter(|doubt| doubt.code == Code::UnsureType) {
        let is_it = |field: &Field| {
            doubt.place.field.as_ref() == Some(&field.name) && field.field_type == FieldType::Text && !field.skip
        };
        let found = record_types
            .iter()
            .enumerate()
            .find_map(|(record_type, own)| Some((record_type, own.record.fields.iter().position(is_it)?)));
        let Some((record_type, place)) = found else { continue };
        let evidence = evidence_for(mapping, record_type, place, sample, stretches);
        let readings =
            Some(evidence.moments()).filter(|moments| !moments.is_empty()).unwrap_or_else(|| evidence.numbers());
        match all.iter_mut().find(|alike| alike.readings == readings) {
            Some(alike) => {
                alike.doubts.push(doubt);
                alike.places.push((record_type, place));
            }
            None => {
                let example = telling_value(&readings, evidence.tried());
                all.extend(example.map(|example| Alike {
                    doubts: vec![doubt],
                    places: vec![(record_type, place)],
                    readings,
                    example,
                }));
            }
        }
    }
    let choice = |Alike { doubts, places, readings, example }: Alike| {
        let fix = |reading: &Field| {
            let mut changed = mapping.clone();
            for &(record_type, place) in &places {
                changed.apply(Change::Field {
                    record_type,
                    place,
                    field: Box::new(record_types[record_type].record.fields[place].read_as(reading)),
                });
            }
            Fix {
                label: meaning_of(&example, reading).unwrap_or_else(|| describe(reading)),
                change: Change::Records(changed.records),
            }
        };
        let names = Vec::from_iter(doubts.iter().filter_map(|doubt| doubt.place.field.as_deref())).join("” and “");
        Choice {
            message: format!("What does {example} mean, in “{names}”?"),
            lines: stretches
                .head()
                .iter()
                .filter(|line| line.text().as_str().contains(&example))
                .map(|line| line.number)
                .take(1)
                .collect(),
            fixes: readings.iter().take(3).map(fix).collect(),
            doubts: doubts.into_iter().cloned().collect(),
        }
    };
    all.into_iter().map(choice).collect()
}

/// A value that each reading takes for something else, if there is one.
fn telling_value<'a>(readings: &[Field], values: impl Iterator<Item = &'a str>) -> Option<String> {
    let values: Vec<&str> = values.take(200).filter(|_| !readings.is_empty()).collect();
    let differs =
        |value: &&&str| readings.windows(2).all(|pair| meaning_of(value, &pair[0]) != meaning_of(value, &pair[1]));
    values.iter().find(differs).or(values.first()).map(|value| (*value).to_owned())
}

/// In words that nobody can take two ways.
fn meaning_of(value: &str, reading: &Field) -> Option<String> {
    let read = Codec::new(reading).ok()?.parse(value).ok()?;
    if reading.field_type.is_number() {
        return Some(if read.contains('.') {
            format!("{read}, with decimals")
        } else {
            format!("{read}, a whole number")
        });
    }
    let [year, month, day] = read.get(..10)?.split('-').collect::<Vec<_>>()[..] else { return None };
    let month = MONTHS.get(month.parse::<usize>().ok()?.checked_sub(1)?)?;
    Some(format!("{} {month} {year}", day.trim_start_matches('0')))
}
