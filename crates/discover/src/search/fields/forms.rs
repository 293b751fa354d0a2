//! Records that are blocks of labels, in which a label may come twice or a value go on below its label.

use std::ops::Range;

use fanfold_mapping::{Place, limits};

use super::cut::Cut;
use crate::hashing::hash;
use crate::names::label_name;
use crate::search::outline::{Outline, Role};
use crate::search::printout::PrintedLine;
use crate::search::printout::wording::label;
use crate::sorting::grouped;

pub struct Block<'a> {
    pub cuts: Vec<Cut<'a>>,
    /// All the records' lines but their first.
    pub lines: Vec<usize>,
    /// Whether some of those have text that is no field's.
    pub has_remarks: bool,
}

/// None if a part for each label would do.
pub fn block<'a>(outline: &Outline<'a, '_>) -> Option<Block<'a>> {
    let (printout, rows) = (outline.printout, &outline.rows);
    let lines = &printout.lines;
    let mut parts: Vec<usize> = outline
        .lines_with(|role| role == Role::Part { heading: None })
        .filter(|&place| label(&lines[place]).is_some())
        .collect();
    parts.extend(rows);
    parts.sort_unstable();
    // For each line with labels: where each is, and where its value ends.
    let mut found: Vec<Vec<(Range<u32>, u32)>> = vec![Vec::new(); lines.len()];
    let colons = |line: &PrintedLine| line.words.iter().filter(|word| line.text(word).ends_with(':')).count();
    for places in grouped(&parts, |place| hash((label(&lines[place]), colons(&lines[place])))) {
        let labels = super::phrases::with_colons(&printout.pick(&places));
        for (nth, &place) in places.iter().enumerate() {
            let ends = labels.iter().skip(1).map(|label| label[nth].start).chain([u32::MAX]);
            found[place] = labels.iter().map(|label| label[nth].clone()).zip(ends).collect();
        }
    }

    let goes_on = |place: usize, start: u32| {
        printout.touches_above(place)
            && parts.binary_search(&place).is_err()
            && lines[place].start() > start
            && !outline.is_row(place)
            && label(&lines[place]).is_none()
    };
    let (mut block, mut is_needed) = (Block { cuts: Vec::new(), lines: Vec::new(), has_remarks: false }, false);
    let mut keys: Vec<(String, usize)> = Vec::new();
    for (record, &row) in rows.iter().enumerate() {
        let mut seen: Vec<String> = Vec::new();
        let mut last = row;
        let end = rows.get(record + 1).copied().unwrap_or(lines.len());
        for &place in &parts[parts.partition_point(|part| *part < row)..parts.partition_point(|part| *part < end)] {
            let more: Vec<&PrintedLine> = (place + 1..)
                .take_while(|&below| goes_on(below, lines[place].start()))
                .map(|below| &lines[below])
                .collect();
            block.has_remarks |= place > last + 1;
            block.lines.extend(last + 1..=place + more.len());
            last = place + more.len();
            for (at, end) in &found[place] {
                let text = lines[place].value(at).split_whitespace().collect::<Vec<_>>().join(" ");
                let key = (text.clone(), seen.iter().filter(|other| **other == text).count());
                let nth = keys.iter().position(|other| *other == key).unwrap_or(keys.len());
                if nth == keys.len() {
                    let place = Place::Label { after: Some(text.clone()), before: None, words: None };
                    block.cuts.push(Cut {
                        name: label_name(&text),
                        is_labelled: true,
                        ..Cut::new(place, vec![""; rows.len()])
                    });
                    keys.push(key.clone());
                }
                let below = more
                    .iter()
                    .rposition(|line| !line.value(&(at.start..*end)).is_empty())
                    .map_or(0, |last| last as u32 + 1);
                let cut = &mut block.cuts[nth];
                cut.values[record] = lines[place].value(&(at.end..*end));
                cut.field.lines = cut.field.lines.max(if below > 0 { (below + 3).min(limits::BLOCK_LINES) } else { 1 });
                cut.stays_text |= below > 0;
                is_needed |= below > 0 || key.1 > 0;
                seen.push(text);
            }
        }
    }
    // Fields for one label tell its turns apart only if they read alike.
    for nth in (0..keys.len()).filter(|&nth| keys.iter().any(|other| other.0 == keys[nth].0 && other.1 > 0)) {
        block.cuts[nth].stays_text = true;
    }
    (is_needed && keys.len() < 200 && block.lines.len() < rows.len() * 80).then_some(block)
}
