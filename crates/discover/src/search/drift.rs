//! Pages whose columns stand elsewhere than on the first. The search is run again on lines that are moved back.

use fanfold_core::Line;
use fanfold_mapping::{Input, Positions, limits};

use super::outline::Outline;
use super::printout::{PrintedLine, is_rule};
use crate::stretches::Stretches;

/// The file's lines as they would be with no drift, and the settings that have the reader follow it.
pub fn undone(outline: &Outline, runs: &[Vec<Line>], input: &Input) -> Option<(Stretches, Input)> {
    let (lines, names) = (&outline.printout.lines, outline.headings.main()?);
    let is_headings = |line: &PrintedLine| line.wording == names.wording && line.words.len() == names.words.len();
    let has_moved =
        |line: &PrintedLine| line.words.iter().zip(&names.words).any(|(one, other)| one.start != other.start);
    let is_plain = input.positions == Positions::Characters
        && input.carriage_control.is_none()
        && !input.borders
        && input.side_by_side.is_none();
    let can_follow = is_plain && input.column_headings.is_none() && names.words.len() > 1;
    if !can_follow || !lines.iter().any(|line| is_headings(line) && has_moved(line)) {
        return None;
    }
    let mut moved = runs.to_vec();
    let mut headings = names;
    for (place, line) in lines.iter().enumerate() {
        // What stands above the headings on their page moves with them.
        if line.starts_page || is_headings(line) {
            let page = lines[place..]
                .iter()
                .take(limits::ABOVE_COLUMN_HEADINGS)
                .enumerate()
                .take_while(|(nth, line)| *nth == 0 || !line.starts_page);
            headings = page.map(|(_, line)| line).find(|line| is_headings(line)).unwrap_or(headings);
        }
        let run = &mut moved[line.run];
        let nth = run.partition_point(|other| other.index < line.line().index);
        if has_moved(headings) && !is_rule(&run[nth]) {
            let mut back = Line::from_text(&moved_back(line, headings, names));
            (back.index, back.number, back.starts_page) = (run[nth].index, run[nth].number, run[nth].starts_page);
            run[nth] = back;
        }
    }
    let column_headings = Some(names.line().text().as_str().trim_end().to_owned());
    Some((Stretches { runs: moved, whole: outline.printout.whole }, Input { column_headings, ..input.clone() }))
}

/// Each phrase goes as far as the heading that it is nearest to.
fn moved_back(line: &PrintedLine, from: &PrintedLine, to: &PrintedLine) -> String {
    let mut text = String::new();
    for phrase in &line.phrases {
        let distance = |nth: &usize| {
            if phrase.sort.is_number() {
                from.words[*nth].end.abs_diff(phrase.edge)
            } else {
                from.words[*nth].start.abs_diff(phrase.start)
            }
        };
        let nearest = (0..from.words.len()).min_by_key(distance).unwrap_or(0);
        let start = (phrase.start + to.words[nearest].start).saturating_sub(from.words[nearest].start) as usize;
        text += &" ".repeat(start.saturating_sub(text.chars().count()).max(usize::from(!text.is_empty())));
        text += line.text(phrase);
    }
    text
}
