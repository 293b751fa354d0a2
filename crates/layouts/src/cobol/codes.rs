//! Finds the field that says which view applies to a record, and each view's codes in it: from
//! VALUE clauses, from the names of level 88 entries, or from the data.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fanfold_core::{FieldTest, Line};
use fanfold_mapping::{FieldType, Input};

use super::super::draft::{listed, placed};
use super::storage::{Area, Node};

const LONGEST_CODE: usize = 12;
/// Fields that are tried against the data.
const CANDIDATES: usize = 12;
/// Records of one code that are tried against each view.
const RECORDS: usize = 100;

/// Records of the data, and how they were read.
#[derive(Clone, Copy)]
pub struct Records<'a> {
    pub lines: &'a [&'a Line],
    pub input: &'a Input,
}

pub struct Codes {
    field: String,
    pub range: Range<u32>,
    /// For each view; none where it is not known.
    pub texts: Vec<Vec<String>>,
    /// The view for records with no known code.
    pub default: Option<usize>,
    source: &'static str,
}

impl Codes {
    fn new(field: &Node, texts: Vec<Vec<String>>, source: &'static str) -> Option<Self> {
        let mut seen = BTreeSet::new();
        let are_distinct =
            texts.iter().flatten().all(|text| text.chars().count() == field.range.len() && seen.insert(text));
        are_distinct.then(|| Self {
            field: field.name().into(),
            range: field.range.clone(),
            texts,
            default: None,
            source,
        })
    }

    /// Codes for a person to fill in, at the field that is likeliest to hold them.
    pub fn unknown(fields: &[&Node], views: usize) -> Self {
        let start = fields.iter().min_by_key(|field| !is_named_like_code(field)).map_or(0, |field| field.range.start);
        Self {
            field: String::new(),
            range: start..start + 1,
            texts: vec![Vec::new(); views],
            default: None,
            source: "",
        }
    }

    pub fn view_of(&self, line: &Line) -> Option<usize> {
        let code = code_on(line, &self.range);
        self.texts.iter().position(|texts| texts.contains(&code)).or(self.default)
    }

    pub fn in_words(&self, area: &Area, views: &[usize]) -> String {
        let each = views.iter().zip(&self.texts).enumerate().map(|(place, (view, texts))| {
            let codes = match texts.is_empty() {
                true if self.default == Some(place) => "any other".into(),
                true => "a code that is not known yet".into(),
                false => listed(texts.iter().map(|text| format!("“{}”", text.trim_end()))),
            };
            format!("{} for {codes}", area.views[*view].name())
        });
        format!(
            "Going by {}, {} tells them apart: {}. Check that.",
            self.source,
            self.field,
            each.collect::<Vec<_>>().join("; ")
        )
    }
}

/// `shared` are the fields outside the area.
pub fn find(area: &Area, views: &[usize], shared: &[&Node], data: Records, fixed_part: u32) -> Option<Codes> {
    let views: Vec<&Node> = views.iter().map(|view| &area.views[*view]).collect();
    let could_be_code = |field: &&Node| {
        field.reading.as_ref().is_some_and(|reading| !reading.is_binary() && !reading.skip)
            && field.range.len() <= LONGEST_CODE
            && field.range.end <= fixed_part
    };
    let own: Vec<Vec<&Node>> = views
        .iter()
        .map(|view| view.nodes(&|node| node.item.times.is_none()).into_iter().filter(could_be_code).collect())
        .collect();
    let in_every_view = |field: &&&Node| own.iter().all(|fields| fields.iter().any(|other| other.range == field.range));
    let mut candidates: Vec<&Node> =
        shared.iter().copied().filter(could_be_code).chain(own[0].iter().filter(in_every_view).copied()).collect();
    candidates.sort_by_cached_key(|field| !is_named_like_code(field));
    let mut with_conditions = BTreeMap::<(u32, u32), Vec<&Node>>::new();
    for field in shared.iter().chain(own.iter().flatten()).filter(|field| !field.item.conditions.is_empty()) {
        with_conditions.entry((field.range.start, field.range.end)).or_default().push(field);
    }
    let at_its_place = |field: &Node| with_conditions.get(&(field.range.start, field.range.end));
    by_own_values(&own)
        .or_else(|| candidates.iter().find_map(|field| by_condition_names(field, at_its_place(field)?, &views)))
        .or_else(|| {
            let tests: Vec<ViewTest> =
                views.iter().map(|view| ViewTest::new(view, area.extent().end, data.input)).collect();
            candidates.iter().take(CANDIDATES).find_map(|field| by_data(field, &tests, data.lines))
        })
}

fn is_named_like_code(field: &Node) -> bool {
    let name = field.name().to_ascii_uppercase();
    name.split(['-', '_'])
        .any(|word| ["TYPE", "TYP", "SEGMENT", "SEG", "KIND", "RECTYPE", "IND", "INDICATOR"].contains(&word))
        || (name.contains("REC") && ["ID", "CODE", "CD"].iter().any(|end| name.ends_with(end)))
}

/// A literal as the field holds it.
fn as_stored(field: &Node, value: &str) -> String {
    let width = field.range.len();
    match field.reading.as_ref().is_some_and(|reading| reading.field_type.is_number()) {
        true => format!("{:0>width$}", value.trim_start_matches('0')),
        false => format!("{value:width$}"),
    }
}

fn code_on(line: &Line, range: &Range<u32>) -> String {
    let glyphs = line.glyphs(range.start).take_while(|glyph| glyph.position < range.end);
    let code: String = glyphs.map(|glyph| if glyph.is_blank() { ' ' } else { glyph.character }).collect();
    format!("{code:width$}", width = range.len())
}

/// Each view has its own constant in one place. One view may lack it, as details do between a header and a trailer.
fn by_own_values(own: &[Vec<&Node>]) -> Option<Codes> {
    let constants = |field: &Node| match (field.item.values.as_slice(), field.item.conditions.as_slice()) {
        ([value], _) if !value.trim_matches([' ', '0']).is_empty() => vec![as_stored(field, value)],
        (_, [only]) => only.values.iter().map(|value| as_stored(field, value)).collect(),
        _ => Vec::new(),
    };
    own.iter().flatten().filter(|field| !constants(field).is_empty()).take(CANDIDATES).find_map(|field| {
        let in_view = |fields: &Vec<&Node>| {
            fields.iter().find(|other| other.range == field.range).map(|other| constants(other)).unwrap_or_default()
        };
        let texts: Vec<Vec<String>> = own.iter().map(in_view).collect();
        let lacking: Vec<usize> = (0..texts.len()).filter(|view| texts[*view].is_empty()).collect();
        let is_telling =
            lacking.is_empty() || (lacking.len() == 1 && (field.range.start == 0 || is_named_like_code(field)));
        let codes = Codes::new(field, texts, "the copybook’s values").filter(|_| is_telling)?;
        Some(Codes { default: lacking.first().copied(), ..codes })
    })
}

/// `88 IS-HEADER` goes with `HDR-RECORD`.
fn by_condition_names(field: &Node, at_its_place: &[&Node], views: &[&Node]) -> Option<Codes> {
    let words = |name: &str| name.to_ascii_uppercase().split(['-', '_']).map(String::from).collect::<Vec<_>>();
    let shortens = |short: &str, long: &str| {
        let mut letters = long.chars();
        short == long
            || (short.len() >= 3
                && short.get(..1) == long.get(..1)
                && short.chars().all(|letter| letters.any(|other| other == letter)))
    };
    let conditions: Vec<_> = at_its_place
        .iter()
        .flat_map(|field| &field.item.conditions)
        .filter(|condition| !condition.values.is_empty())
        .take(200)
        .collect();
    let names: Vec<Vec<String>> = views.iter().map(|view| words(view.name())).collect();
    let codes_of = |name: &Vec<String>| {
        let telling: Vec<&String> = name
            .iter()
            .filter(|word| {
                !names.iter().all(|other| other.contains(word))
                    && !["REC", "RECORD", "DATA", "AREA"].contains(&word.as_str())
            })
            .collect();
        let echoes = |condition: &str| {
            let theirs = words(condition);
            let is_echoed = |word: &&String| theirs.iter().any(|other| shortens(word, other) || shortens(other, word));
            !telling.is_empty() && telling.iter().all(is_echoed)
        };
        let mut alike = conditions.iter().filter(|condition| echoes(condition.name.as_deref().unwrap_or("")));
        let only = alike.next().filter(|first| alike.all(|other| other.values == first.values));
        only.map(|condition| condition.values.iter().map(|value| as_stored(field, value)).collect::<Vec<_>>())
            .unwrap_or_default()
    };
    let texts: Vec<Vec<String>> = names.iter().map(codes_of).collect();
    texts.iter().all(|texts| !texts.is_empty()).then(|| Codes::new(field, texts, "the names at level 88"))?
}

/// The fields of one view, ready to be tried on records.
struct ViewTest {
    numbers: Vec<(Range<u32>, FieldTest)>,
    texts: Vec<Range<u32>>,
    /// Fillers, and the part of the area that the view does not reach.
    unused: Vec<Range<u32>>,
    end: u32,
}

impl ViewTest {
    fn new(view: &Node, area_end: u32, input: &Input) -> Self {
        let end = view.extent().end;
        let mut test =
            Self { numbers: Vec::new(), texts: Vec::new(), unused: std::iter::once(end..area_end).collect(), end };
        for node in view.nodes(&|node| node.item.redefines.is_none() && node.item.times.is_none()) {
            let Some(reading) = node.reading.as_ref().filter(|reading| !reading.skip) else { continue };
            let range = node.range.clone();
            match reading.field_type {
                _ if node.item.name.is_none() => test.unused.push(range),
                FieldType::Text => test.texts.push(range),
                _ => test
                    .numbers
                    .extend(FieldTest::new(&placed(reading, "", range.clone()), input).map(|field| (range, field))),
            }
        }
        test
    }

    fn reads_numbers(&self, line: &Line) -> bool {
        self.numbers.iter().all(|(_, number)| number.passes(line))
    }

    fn reads(&self, line: &Line) -> bool {
        self.reads_numbers(line)
            && self
                .texts
                .iter()
                .all(|range| !line.trimmed(range.clone()).contains(|c: char| c.is_control() && c != '\0'))
    }

    /// Signs that the record is of another view, though this one can read it.
    fn misfits(&self, line: &Line) -> usize {
        let blank = |range: &&Range<u32>| line.trimmed((*range).clone()).is_empty();
        let has_gap =
            |range: &&Range<u32>| ["   ", "\0"].iter().any(|gap| line.trimmed((*range).clone()).contains(gap));
        let is_indented = |range: &&Range<u32>| !blank(range) && line.trimmed(range.start..range.start + 1).is_empty();
        self.unused.iter().filter(|range| !blank(range)).count()
            + self.texts.iter().filter(|range| has_gap(range) || is_indented(range)).count()
            + self.numbers.iter().filter(|(range, _)| blank(&range)).count()
    }
}

pub fn reads_all(view: &Node, data: Records) -> bool {
    let test = ViewTest::new(view, 0, data.input);
    data.lines.iter().all(|line| test.reads_numbers(line))
}

/// Every code in the data must leave just one view that suits its records.
fn by_data(field: &Node, tests: &[ViewTest], lines: &[&Line]) -> Option<Codes> {
    let mut groups: BTreeMap<String, Vec<&Line>> = BTreeMap::new();
    for line in lines {
        let group = groups.entry(code_on(line, &field.range)).or_default();
        group.extend((group.len() < RECORDS).then_some(*line));
        if groups.len() > 2 * tests.len() + 2 {
            return None;
        }
    }
    // In a few records, any field has few values.
    if !is_named_like_code(field) && (groups.len() < 2 || groups.len() * 2 > lines.len()) {
        return None;
    }
    let varies = lines.iter().any(|line| line.width() != lines[0].width());
    let mut suited: Vec<Vec<usize>> = groups.values().map(|lines| suitable(tests, lines, varies)).collect();
    // Where codes and views pair off, a view that one code needs is not another's.
    for _ in (0..tests.len()).filter(|_| groups.len() <= tests.len()) {
        let taken: Vec<usize> = suited.iter().filter(|views| views.len() == 1).map(|views| views[0]).collect();
        suited.iter_mut().filter(|views| views.len() > 1).for_each(|views| views.retain(|view| !taken.contains(view)));
    }
    let mut texts = vec![Vec::new(); tests.len()];
    for (code, views) in groups.into_keys().zip(&suited) {
        let [view] = views.as_slice() else { return None };
        texts[*view].push(code);
    }
    let used = texts.iter().filter(|texts| !texts.is_empty()).count();
    (used > 1 || (used == 1 && suited.len() == 1)).then(|| Codes::new(field, texts, "the data"))?
}

/// The views that nothing in the records speaks against. `varies` says that records differ in length.
fn suitable(tests: &[ViewTest], lines: &[&Line], varies: bool) -> Vec<usize> {
    let count = |test: &dyn Fn(&Line) -> bool| lines.iter().filter(|line| test(line)).count();
    let mut views: Vec<usize> =
        (0..tests.len()).filter(|view| count(&|line| tests[*view].reads(line)) * 10 >= lines.len() * 9).collect();
    let ends_with_records = |view: &usize| varies && count(&|line| line.width() == tests[*view].end) == lines.len();
    if views.iter().any(ends_with_records) {
        views.retain(ends_with_records);
    }
    let misfits = |view: &usize| lines.iter().map(|line| tests[*view].misfits(line)).sum::<usize>();
    let fewest = views.iter().map(misfits).min().unwrap_or(0);
    views.retain(|view| misfits(view) * 2 < fewest * 4 + lines.len());
    views
}
