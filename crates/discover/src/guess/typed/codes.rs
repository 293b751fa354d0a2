//! The code that tells a file's record types apart, found from how the records of each code are laid out.

use std::collections::BTreeMap;
use std::ops::Range;

use fanfold_core::Line;
use fanfold_mapping::{Condition, Input, Match};

use crate::conditions::{one_of, only};
use crate::guess::grid::{Class, has_digit};
use crate::guess::words;
use crate::search::printout::is_rule;
use crate::sorting::sort_by_key;

/// Lines at each end of the sample in which a code is looked for.
const HEAD: usize = 1500;
const TAIL: usize = 20;
/// How far into a record its code may stand.
const REACH: u32 = 24;
const MOST_CODES: usize = 24;

/// Where the codes stand, and which of them share a layout.
pub struct TypeCodes {
    range: Range<u32>,
    layouts: Vec<Layout>,
}

/// What some records have at each of their first 128 positions, a bit for each.
#[derive(Clone, Default)]
struct Layout {
    codes: Vec<String>,
    lines: usize,
    blanks: u128,
    digits: u128,
    letters: u128,
    /// The least and the greatest, where each record is as long as its layout needs.
    lengths: Option<(u32, u32)>,
}

impl Layout {
    fn of(line: &Line, input: &Input) -> Self {
        let lengths = input.states_lengths().then(|| (line.width(), line.width()));
        let mut layout = Self { lines: 1, lengths, ..Self::default() };
        for glyph in line
            .glyphs(0)
            .take_while(|glyph| glyph.position + glyph.width <= u128::BITS)
            .filter(|glyph| !glyph.is_blank())
        {
            let bits = ((1 << glyph.width) - 1) << glyph.position;
            let class = Class::of(glyph.character);
            layout.digits |= if class == Class::Letter { 0 } else { bits };
            layout.letters |= if class == Class::Digit { 0 } else { bits };
        }
        Self { blanks: !(layout.digits | layout.letters), ..layout }
    }

    fn add(&mut self, other: &Self) {
        self.codes.extend_from_slice(&other.codes);
        self.lines += other.lines;
        self.lengths = other
            .lengths
            .map(|(least, most)| self.lengths.map_or((least, most), |own| (own.0.min(least), own.1.max(most))));
        (self.blanks, self.digits, self.letters) =
            (self.blanks | other.blanks, self.digits | other.digits, self.letters | other.letters);
    }

    /// Whether a rarer code has another layout, and not just some fields that it leaves blank or fills.
    fn differs(&self, rarer: &Self, is_first_column: bool) -> bool {
        let length = |layout: &Self| layout.lengths.filter(|(least, most)| least == most && layout.lines > 4);
        if is_first_column && length(self).zip(length(rarer)).is_some_and(|(own, other)| own != other) {
            return true;
        }
        let apart = !((self.blanks & rarer.blanks) | (self.digits & rarer.digits) | (self.letters & rarer.letters));
        let (own, others) = (self.digits | self.letters, rarer.digits | rarer.letters);
        let count = |bits: u128| (apart & bits).count_ones();
        let (clashes, added, lacking) = (count(own & others), count(!own), count(!others));
        let is_trailer_like = rarer.lines <= 2 || rarer.lines * 8 <= self.lines;
        let differences = apart.count_ones();
        let has_many = differences >= 4 && differences * 8 >= (own | others).count_ones();
        let is_other_layout =
            if is_first_column { clashes > 2 || added.min(lacking) > 2 || is_trailer_like } else { clashes > 5 };
        has_many && is_other_layout
    }

    fn is_all(&self, class: Class) -> bool {
        self.codes.iter().all(|code| code.chars().all(|c| Class::of(c) == class))
    }
}

impl TypeCodes {
    /// `lines` are those that are not blank.
    pub fn find(lines: &[&Line], input: &Input) -> Option<Self> {
        let tail = lines.len().saturating_sub(TAIL).max(HEAD.min(lines.len()));
        let lines: Vec<&Line> = lines.iter().take(HEAD).chain(&lines[tail..]).copied().collect();
        // Print has rules, words for its totals and pages, and names over its columns.
        let is_printed = |line: &&Line| {
            let mut tokens = line.text().as_str().split_whitespace();
            line.starts_page
                || is_rule(line)
                || tokens.next().is_some_and(|word| word.len() < 10 && words::is_total(word))
        };
        let cells = |line: &Line| line.text().as_str().split("  ").filter(|cell| !cell.trim().is_empty()).count();
        let is_table = lines.iter().all(|line| {
            cells(line) > 2
                && cells(line) == cells(lines[0])
                && line.text().as_str().split(' ').all(|word| word.len() < 12)
        });
        if is_table || lines.len() < 4 || !has_digit(lines[0].text().as_str()) || lines.iter().any(is_printed) {
            return None;
        }
        let layouts: Vec<Layout> = lines.iter().map(|line| Layout::of(line, input)).collect();
        let at = |start: u32| {
            let widths = (1..=3).filter_map(|width| Self::at(start..start + width, &lines, &layouts));
            widths.min_by_key(|codes| std::cmp::Reverse(codes.layouts.iter().filter(|layout| layout.lines > 4).count()))
        };
        (0..REACH).find_map(at).map(|codes| codes.widened(&lines))
    }

    fn at(range: Range<u32>, lines: &[&Line], of_lines: &[Layout]) -> Option<Self> {
        let mut by_code = BTreeMap::<&str, Layout>::new();
        for (line, layout) in lines.iter().zip(of_lines) {
            let code = line.trimmed(range.clone());
            if code.len() != range.len()
                || !code.bytes().all(|byte| byte.is_ascii_alphanumeric())
                || by_code.len() > MOST_CODES
            {
                return None;
            }
            by_code.entry(code).or_insert_with(|| Layout { codes: vec![code.into()], ..Layout::default() }).add(layout);
        }
        let mut codes: Vec<Layout> = by_code.into_values().collect();
        sort_by_key(&mut codes, |layout| std::cmp::Reverse(layout.lines));
        // One code for all but two records leaves those as a header and a trailer, if either shows it.
        let is_first_column = range.start < 2;
        let has_frame = codes.len() == 3
            && codes[0].lines + 2 == lines.len()
            && codes[1..].iter().any(|odd| codes[0].differs(odd, is_first_column));
        let mut layouts: Vec<Layout> = Vec::new();
        for code in codes {
            // One record shows too little to be called the twin of another.
            let is_twin = |other: &&mut Layout| !has_frame && other.lines > 1 && !other.differs(&code, is_first_column);
            match layouts.iter_mut().find(is_twin) {
                Some(twin) => twin.add(&code),
                None => layouts.push(code),
            }
        }
        let codes = Self { range, layouts };
        let is_plausible = |layout: &Layout| {
            layout.codes.len() == 1
                || codes.class_of(layout).is_some()
                || (layout.codes.len() <= 4 && layout.lines >= 30)
        };
        let [usual, others @ ..] = codes.layouts.as_slice() else { return None };
        let other_lines: usize = others.iter().map(|layout| layout.lines).sum();
        let lone = others.iter().filter(|layout| layout.lines == 1).count();
        let ends = [lines[0], lines[lines.len() - 1]].map(|line| codes.layout_of(line));
        // Among a few lines any column looks like codes, unless the odd ones are a header and a trailer.
        let is_framed = ends.iter().all(|end| *end != Some(0)) && lone <= 2 + lines.len() / 6 && codes.range.start < 2;
        let is_shown = is_framed || (lines.len() >= 20 && other_lines > lone + 2);
        (usual.lines > 1 && other_lines > 1 && is_shown && codes.layouts.iter().all(is_plausible)).then_some(codes)
    }

    /// With the letters and leading zeros that belong to every code, as in `HDR` and `01`.
    fn widened(mut self, lines: &[&Line]) -> Self {
        if self.layouts.iter().any(|layout| layout.codes.len() > 1) {
            return self;
        }
        let of_layout = |range: &Range<u32>, codes: &Self| {
            let mut found: Vec<Option<&str>> = vec![None; codes.layouts.len()];
            for line in lines {
                let code = line.trimmed(range.clone());
                let fits = code.len() == range.len()
                    && code.bytes().all(|byte| byte.is_ascii_uppercase() || range.end == codes.range.end);
                if !fits || *found[codes.layout_of(line)?].get_or_insert(code) != code {
                    return None;
                }
            }
            found.into_iter().map(|code| code.map(String::from)).collect::<Option<Vec<String>>>()
        };
        let wider = [0..3, 0..2].into_iter().filter(|range| range.end >= self.range.end && self.layouts[0].lines > 4);
        if let Some((range, codes)) = wider.filter_map(|range| Some((range.clone(), of_layout(&range, &self)?))).next()
        {
            self.layouts.iter_mut().zip(codes).for_each(|(layout, code)| layout.codes = vec![code]);
            self.range = range;
        }
        self
    }

    /// Where only some records have a code, the others start with any digit, or any letter.
    fn class_of(&self, layout: &Layout) -> Option<Class> {
        let is_only_one = |class: &Class| self.layouts.iter().filter(|other| other.is_all(*class)).count() == 1;
        let class = [Class::Digit, Class::Letter].into_iter().find(|class| layout.is_all(*class)).filter(is_only_one);
        class.filter(|_| layout.codes.len() > 1 && self.range == (0..1))
    }

    fn layout_of(&self, line: &Line) -> Option<usize> {
        let code = line.trimmed(self.range.clone());
        let class = code.chars().next().map(Class::of);
        let has_code = self.layouts.iter().position(|layout| layout.codes.iter().any(|known| known == code));
        has_code.or_else(|| self.layouts.iter().position(|layout| class.is_some() && self.class_of(layout) == class))
    }

    /// Where the codes start, from 1.
    pub fn position(&self) -> u32 {
        self.range.start + 1
    }

    /// The number of the line's type. A code that was not seen before makes a new one.
    pub fn admit(&mut self, line: &Line) -> Option<usize> {
        self.layout_of(line).or_else(|| {
            let code = line.trimmed(self.range.clone());
            (self.layouts.len() < MOST_CODES && code.len() == self.range.len()).then(|| {
                self.layouts.push(Layout { codes: vec![code.into()], ..Layout::default() });
                self.layouts.len() - 1
            })
        })
    }

    pub fn type_name(&self, number: usize) -> String {
        match self.class_of(&self.layouts[number]) {
            Some(Class::Digit) => "type_digit".into(),
            Some(_) => "type_letter".into(),
            None => format!("type_{}", self.layouts[number].codes.join("_").to_lowercase()),
        }
    }

    /// The match for the records of the example's type. A mask, unlike a text, leaves its positions to a field.
    pub fn match_for(&self, example: &Line) -> Match {
        let start = self.range.start;
        let layout = self.layout_of(example).map(|layout| &self.layouts[layout]);
        match layout.map(|layout| (layout, self.class_of(layout))) {
            Some((_, Some(class))) => only(Condition::mask_at(start, if class == Class::Digit { "#" } else { "A" })),
            Some((layout, None)) if layout.codes.len() > 1 => one_of(start, &layout.codes),
            _ if example.trimmed(self.range.clone()).is_empty() => {
                only(Condition::mask_at(start, "_".repeat(self.range.len())))
            }
            _ => only(Condition::text_at(start, example.trimmed(self.range.clone()))),
        }
    }
}
