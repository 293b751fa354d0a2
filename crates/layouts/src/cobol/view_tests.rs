//! Which views suit some records of the data, by what their fields would hold.

use std::ops::Range;

use fanfold_core::{FieldTest, Line};
use fanfold_mapping::{FieldType, Input};

use super::storage::Node;
use crate::field_list::placed;
use crate::misfits::is_garbled;

/// Records of the data, and how they were read.
#[derive(Clone, Copy)]
pub struct SampleRecords<'a> {
    pub lines: &'a [&'a Line],
    pub input: &'a Input,
}

/// The fields of one view, ready to be tried on records.
pub struct ViewTest {
    numbers: Vec<(Range<u32>, FieldTest)>,
    texts: Vec<Range<u32>>,
    /// Fillers, and the part of the area that the view does not reach.
    unused: Vec<Range<u32>>,
    extent: Range<u32>,
}

impl ViewTest {
    pub fn new(view: &Node, area_end: u32, input: &Input) -> Self {
        let extent = view.extent();
        let mut test = Self {
            numbers: Vec::new(),
            texts: Vec::new(),
            unused: std::iter::once(extent.end..area_end).collect(),
            extent,
        };
        // What is redefined in its turn may hold anything.
        let shared: Vec<Range<u32>> = view
            .nodes(&|_| true)
            .iter()
            .flat_map(|node| &node.areas)
            .filter(|area| area.views.len() > 1 && area.views.iter().any(Node::is_binary))
            .map(|area| area.extent())
            .collect();
        for node in view.nodes(&|node| node.item.redefines.is_none() && node.item.times.is_none()) {
            let range = node.range.clone();
            let is_own = !shared.iter().any(|area| area.contains(&range.start));
            let Some(reading) = node.reading.as_ref().filter(|reading| !reading.skip && is_own) else { continue };
            match reading.field_type {
                _ if node.item.name.is_none() => test.unused.push(range),
                FieldType::Text if reading.is_binary() => {}
                FieldType::Text => test.texts.push(range),
                _ => test
                    .numbers
                    .extend(FieldTest::new(&placed(reading, "", range.clone()), input).map(|field| (range, field))),
            }
        }
        test
    }

    pub fn reads_numbers(&self, line: &Line) -> bool {
        self.numbers.iter().all(|(_, number)| number.passes(line))
    }

    pub fn reads(&self, line: &Line) -> bool {
        let is_text = |range: &Range<u32>| !is_garbled(line.trimmed(range.clone()));
        self.numbers.iter().all(|(_, number)| number.passes_picture(line)) && self.texts.iter().all(is_text)
    }

    /// Whether the record has just text here, which this view would make binary numbers too long for their pictures.
    pub fn mistakes_text(&self, line: &Line) -> bool {
        let text = line.trimmed(self.extent.clone());
        let is_too_long = |(range, number): &(Range<u32>, FieldTest)| {
            !line.trimmed(range.clone()).is_empty() && number.passes(line) && !number.passes_picture(line)
        };
        !text.contains(char::is_control) && self.numbers.iter().any(is_too_long)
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

/// The views that nothing in the records speaks against. `varies` says that records differ in length.
pub fn suitable(tests: &[ViewTest], lines: &[&Line], varies: bool) -> Vec<usize> {
    let count = |test: &dyn Fn(&Line) -> bool| lines.iter().filter(|line| test(line)).count();
    let mut views: Vec<usize> =
        (0..tests.len()).filter(|view| count(&|line| tests[*view].reads(line)) * 10 >= lines.len() * 9).collect();
    let ends_with_records =
        |view: &usize| varies && count(&|line| line.width() == tests[*view].extent.end) == lines.len();
    if views.iter().any(ends_with_records) {
        views.retain(ends_with_records);
    }
    let misfits = |view: &usize| lines.iter().map(|line| tests[*view].misfits(line)).sum::<usize>();
    let fewest = views.iter().map(misfits).min().unwrap_or(0);
    views.retain(|view| misfits(view) * 2 < fewest * 4 + lines.len());
    views
}

/// The view that reads every record, if no other reads any.
pub fn only_view(tests: &[ViewTest], lines: &[&Line]) -> Option<usize> {
    let mut reading = (0..tests.len()).filter(|view| lines.iter().any(|line| tests[*view].reads(line)));
    reading.next().filter(|view| reading.next().is_none() && lines.iter().all(|line| tests[*view].reads(line)))
}
