//! Finds the field that says which view applies to a record, and each view's codes in it: from
//! VALUE clauses, from the names of level 88 entries, or from the data.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fanfold_core::Line;
use fanfold_discover::{any_of, one_of};
use fanfold_mapping::{Condition, Field, Match, Storage, hex};
use fanfold_values::Stored;

use super::storage::{Area, Node};
use super::view_tests::{SampleRecords, ViewTest, suitable};
use crate::wording::listed;

const LONGEST_CODE: usize = 12;
/// Fields that are tried against the data.
const CANDIDATES: usize = 12;
/// Records of one code that are tried against each view.
const RECORDS: usize = 100;
/// Level 88 entries whose names are tried against each view's.
const CONDITIONS: usize = 200;
/// Codes that one view may have in the data.
const CODES_OF_A_VIEW: usize = 4;

/// Ways to pair codes with views that a person is asked to choose from.
const PAIRINGS: usize = 6;

#[derive(Clone)]
pub struct Codes {
    field: String,
    range: Range<u32>,
    /// Whether they are bytes, and written in hexadecimal.
    are_bytes: bool,
    /// For each view; none where it is not known.
    texts: Vec<Vec<String>>,
    /// The view for records with no known code.
    pub default: Option<usize>,
    source: &'static str,
}

impl Codes {
    fn new(field: &Node, are_bytes: bool, texts: Vec<Vec<String>>, source: &'static str) -> Option<Self> {
        let (mut seen, width) =
            (BTreeSet::new(), if are_bytes { 3 * field.range.len() - 1 } else { field.range.len() });
        let are_distinct = texts.iter().flatten().all(|text| text.chars().count() == width && seen.insert(text));
        let (field, range) = (field.name().into(), field.range.clone());
        are_distinct.then_some(Self { field, range, are_bytes, texts, default: None, source })
    }

    /// Codes for a person to fill in, at the field that is likeliest to hold them.
    pub fn unknown(fields: &[&Node], views: usize) -> Self {
        let start = fields.iter().min_by_key(|field| !is_named_like_code(field)).map_or(0, |field| field.range.start);
        Self {
            field: String::new(),
            range: start..start + 1,
            are_bytes: false,
            texts: vec![Vec::new(); views],
            default: None,
            source: "",
        }
    }

    pub fn view_of(&self, line: &Line) -> Option<usize> {
        let code = code_on(line, &self.range, self.are_bytes);
        self.texts.iter().position(|texts| texts.contains(&code)).or(self.default)
    }

    /// What the records of the view at `place` meet.
    pub fn conditions(&self, place: usize, view: &Node) -> Vec<Condition> {
        let (start, texts) = (self.range.start, &self.texts[place]);
        let bytes =
            |text: &String| Condition { start: Some(start + 1), hex: Some(text.clone()), ..Condition::default() };
        if texts.is_empty() && self.default == Some(place) {
            Vec::new()
        } else if texts.is_empty() {
            vec![Condition::text_at(start, format!("<code of {}>", view.name()))]
        } else if self.are_bytes {
            any_of(texts.iter().map(|text| Match(vec![bytes(text)])).collect()).0
        } else {
            one_of(start, texts).0
        }
    }

    /// Such as `TYPE tells them apart: HEAD for “H”; ITEM for “I”`.
    pub fn in_words(&self, area: &Area, views: &[usize]) -> String {
        let quoted = |text: &String| {
            if self.are_bytes { format!("the bytes {text}") } else { format!("“{}”", text.trim_end()) }
        };
        let each = views.iter().zip(&self.texts).enumerate().map(|(place, (view, texts))| {
            let codes = if !texts.is_empty() {
                listed(texts.iter().map(quoted))
            } else if self.default == Some(place) {
                "any other".into()
            } else {
                "a code that is not known yet".into()
            };
            format!("{} for {codes}", area.views[*view].name())
        });
        format!("{} tells them apart: {}", self.field, each.collect::<Vec<_>>().join("; "))
    }

    pub fn source(&self) -> &'static str {
        self.source
    }
}

/// One way to tell the views apart, or several if the data leaves a choice. `shared` are the fields outside the area.
pub fn find(area: &Area, views: &[usize], shared: &[&Node], data: SampleRecords, fixed_part: u32) -> Vec<Codes> {
    let views: Vec<&Node> = views.iter().map(|view| &area.views[*view]).collect();
    let could_be_code = |field: &&Node| {
        let Some(Field { skip, notation, .. }) = &field.reading else { return false };
        let is_plain = !skip && notation.encoding.is_none() && !notation.storage.is_some_and(Storage::is_float);
        is_plain && field.range.len() <= LONGEST_CODE && field.range.end <= fixed_part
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
    let named = || candidates.iter().find_map(|field| by_condition_names(field, at_its_place(field)?, &views));
    if let Some(codes) = by_own_values(&own).or_else(named) {
        return vec![codes];
    }
    let tests: Vec<ViewTest> = views.iter().map(|view| ViewTest::new(view, area.extent().end, data.input)).collect();
    let found = candidates.iter().take(CANDIDATES).map(|field| by_data(field, &tests, data));
    let ways = found.filter(|ways| !ways.is_empty()).min_by_key(|ways| ways.len() > 1).unwrap_or_default();
    if ways.len() != 1
        && let Some(codes) = by_first_and_last(&views, &candidates, &own, &tests, data.lines)
    {
        return vec![codes];
    }
    ways
}

/// A header is the data's first record and a trailer its last, where no other has their codes. One view takes the rest.
fn by_first_and_last(
    views: &[&Node],
    shared: &[&Node],
    own: &[Vec<&Node>],
    tests: &[ViewTest],
    lines: &[&Line],
) -> Option<Codes> {
    let named = |words: [&str; 4]| views.iter().position(|view| view.is_named_with(&words));
    let header = named(["HEADER", "HDR", "HEAD", "HD"]).zip(lines.first());
    let ends = Vec::from_iter(header.into_iter().chain(named(["TRAILER", "TRL", "TLR", "FOOTER"]).zip(lines.last())));
    let others = Vec::from_iter((0..views.len()).filter(|view| ends.iter().all(|(end, _)| end != view)));
    let [rest] = others[..] else { return None };
    let reads = |view: usize, line: &Line| tests[view].reads(line);
    let between = lines.get(1..lines.len().checked_sub(1)?).filter(|between| between.len() > 1)?;
    let reads_ends = ends.iter().all(|(view, line)| reads(*view, line));
    let reads_nearly_all_between = || between.iter().filter(|line| !reads(rest, line)).count() * 10 <= between.len();
    if !reads_ends || !reads_nearly_all_between() {
        return None;
    }
    let firsts = ends.iter().filter_map(|(view, _)| own[*view].first());
    let mut fields =
        shared.iter().filter(|field| is_named_like_code(field)).chain(firsts.min_by_key(|field| field.range.len()));
    fields.find_map(|field| {
        let code = |line: &Line| code_on(line, &field.range, field.is_binary());
        let mut texts = vec![Vec::new(); views.len()];
        for (view, end) in &ends {
            // A number that is only not repeated is no code, unless it is all one digit.
            let own = code(end);
            let is_code = field.is_binary()
                || !own.bytes().all(|byte| byte.is_ascii_digit())
                || own.len() < 4
                || own.trim_matches(['0', '9']).is_empty();
            if !is_code || between.iter().any(|line| code(line) == own) {
                return None;
            }
            texts[*view].push(own);
        }
        Some(Codes {
            default: Some(rest),
            ..Codes::new(field, field.is_binary(), texts, "the data’s first and last records")?
        })
    })
}

fn is_named_like_code(field: &Node) -> bool {
    let name = field.name().to_ascii_uppercase();
    field.is_named_with(&["TYPE", "TYP", "SEGMENT", "SEG", "KIND", "RECTYPE", "IND", "INDICATOR"])
        || (name.contains("REC") && ["ID", "CODE", "CD"].iter().any(|end| name.ends_with(end)))
}

/// A literal, in each way that the field may hold it.
fn as_stored(field: &Node, value: &str) -> Vec<String> {
    let width = field.range.len();
    let Some(reading) = field.reading.as_ref().filter(|reading| reading.field_type.is_number()) else {
        return vec![format!("{value:width$}")];
    };
    let Ok(Some(stored)) = Stored::new(reading, None).map(|stored| stored.filter(|_| reading.is_binary())) else {
        return vec![format!("{:0>width$}", value.trim_start_matches('0'))];
    };
    let (digits, mut bytes) = (value.trim_start_matches(['+', '-']), Vec::new());
    let is_whole = digits.bytes().all(|digit| digit.is_ascii_digit());
    if !is_whole || stored.write(value.starts_with('-'), digits, width, &mut bytes).is_err() {
        return Vec::new();
    }
    // Programs write a packed plus as C or F, whatever the picture says.
    let text = hex(&bytes);
    match text.strip_suffix(['C', 'F']).filter(|_| stored.storage == Storage::Packed) {
        Some(unsigned) => vec![format!("{unsigned}C"), format!("{unsigned}F")],
        None => vec![text],
    }
}

fn code_on(line: &Line, range: &Range<u32>, is_bytes: bool) -> String {
    if is_bytes {
        return hex(line.bytes(range.clone()));
    }
    let glyphs = line.glyphs(range.start).take_while(|glyph| glyph.position < range.end);
    let code: String = glyphs.map(|glyph| if glyph.is_blank() { ' ' } else { glyph.character }).collect();
    format!("{code:width$}", width = range.len())
}

/// Each view has its own constant in one place. One view may lack it, as details do between a header and a trailer.
fn by_own_values(own: &[Vec<&Node>]) -> Option<Codes> {
    let constants = |field: &Node| match (field.item.values.as_slice(), field.item.conditions.as_slice()) {
        ([value], _) if !value.trim_matches([' ', '0']).is_empty() => as_stored(field, value),
        (_, [only]) => only.values.iter().flat_map(|value| as_stored(field, value)).collect(),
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
        let codes = Codes::new(field, field.is_binary(), texts, "the copybook’s values").filter(|_| is_telling)?;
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
        .take(CONDITIONS)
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
        only.map(|condition| condition.values.iter().flat_map(|value| as_stored(field, value)).collect::<Vec<_>>())
            .unwrap_or_default()
    };
    let texts: Vec<Vec<String>> = names.iter().map(codes_of).collect();
    if texts.iter().any(Vec::is_empty) {
        return None;
    }
    Codes::new(field, field.is_binary(), texts, "the names at level 88")
}

/// Each way to give every code in the data a view that suits its records, unless there are many.
fn by_data(field: &Node, tests: &[ViewTest], SampleRecords { lines, input }: SampleRecords) -> Vec<Codes> {
    let has_control = |line: &&Line| {
        let mut glyphs = line.glyphs(field.range.start).take(field.range.len());
        glyphs.any(|glyph| glyph.character.is_control() && glyph.character != '\0')
    };
    let are_bytes = field.is_binary() || (input.binary && lines.iter().any(has_control));
    let mut groups: BTreeMap<String, Vec<&Line>> = BTreeMap::new();
    for line in lines {
        let group = groups.entry(code_on(line, &field.range, are_bytes)).or_default();
        if group.len() < RECORDS {
            group.push(*line);
        }
        if groups.len() > CODES_OF_A_VIEW * tests.len() + 2 {
            return Vec::new();
        }
    }
    // In a few records, any field has few values.
    let is_named = is_named_like_code(field);
    if !is_named && (groups.len() < 2 || groups.len() * 2 > lines.len()) {
        return Vec::new();
    }
    let varies = lines.iter().any(|line| line.width() != lines[0].width());
    let suited: Vec<Vec<usize>> = groups.values().map(|lines| suitable(tests, lines, varies)).collect();
    // Where codes and views can pair off, a view that one code needs is not another's.
    let mut ways = pairings(&suited, true);
    if ways.is_empty() {
        ways = pairings(&suited, false);
    }
    let most_ways = if is_named { PAIRINGS } else { 1 };
    let is_one_code_undecided = suited.len() == 1 && ways.len() > 1;
    if ways.len() > most_ways || is_one_code_undecided {
        return Vec::new();
    }
    let codes = |views: Vec<usize>| {
        let mut texts = vec![Vec::new(); tests.len()];
        groups.keys().zip(&views).for_each(|(code, view)| texts[*view].push(code.clone()));
        let is_telling = views.len() == 1 || views.iter().any(|view| *view != views[0]);
        Codes::new(field, are_bytes, texts, "the data").filter(|_| is_telling)
    };
    ways.into_iter().filter_map(codes).collect()
}

/// The ways to take one of each code's views. It stops at more than anyone could choose from.
fn pairings(suited: &[Vec<usize>], are_distinct: bool) -> Vec<Vec<usize>> {
    // The codes with the least choice go first, so that few ways are begun in vain.
    let mut order: Vec<usize> = (0..suited.len()).collect();
    order.sort_by_key(|code| suited[*code].len());
    let mut ways = vec![vec![usize::MAX; suited.len()]];
    for code in order {
        let mut longer = Vec::new();
        for (way, view) in ways.iter().flat_map(|way| suited[code].iter().map(move |view| (way, view))) {
            if !are_distinct || !way.contains(view) {
                let mut way = way.clone();
                way[code] = *view;
                longer.push(way);
            }
        }
        ways = longer;
        if ways.len() > PAIRINGS * PAIRINGS {
            break;
        }
    }
    ways
}
