//! The steps from a set of rows to its outline.

use fanfold_protocol::Meaning;

use super::classes;
use super::groups;
use super::roles;
use super::tidying;
use super::weighing;
use super::{LineClass, LineType, Outline, Role};
use crate::search::columns::headings::ColumnHeadings;
use crate::search::printout::Printout;
use crate::search::rows::low_figures;
use crate::search::rows::template::Template;
use crate::search::weights::Weights;

/// With no line given a role yet, but for those of records that all have the same number.
pub fn of_rows<'a, 'b>(
    printout: &'b Printout<'a>,
    rows: Vec<usize>,
    period: usize,
    template: Template<'a>,
    headings: ColumnHeadings<'a, 'b>,
    line_hints: &[(usize, Meaning)],
) -> Outline<'a, 'b> {
    let mut outline = Outline {
        printout,
        rows,
        period,
        template,
        headings,
        line_types: Vec::new(),
        classes: Vec::new(),
        sums: 0,
        doubts: Vec::new(),
        hinted: line_hints.iter().map(|(place, _)| *place).collect(),
    };
    (outline.classes, outline.sums) = classes::find(&outline, line_hints);
    let offsets = lines_of_records(&outline);
    offsets.iter().flatten().for_each(|&place| outline.classes[place] = LineClass::Furniture);
    outline.line_types.extend(offsets.into_iter().map(|lines| LineType { role: Role::Line, lines }));
    outline
}

/// `odds` are those on each line being a row, and `line_hints` is what a person has said of some.
pub fn with_roles<'a, 'b>(
    mut outline: Outline<'a, 'b>,
    odds: &[f32],
    line_hints: &[(usize, Meaning)],
    weights: &Weights,
) -> Outline<'a, 'b> {
    let is_allowed = |starts: &Vec<usize>| {
        line_hints.iter().all(|(place, meaning)| *meaning == Meaning::Continuation || !starts.contains(place))
    };
    if outline.period == 1
        && let Some(lines) = low_figures::starts(outline.printout, &outline.rows, &outline.template).filter(is_allowed)
    {
        lines.iter().for_each(|&place| outline.classes[place] = LineClass::Furniture);
        outline.line_types.push(LineType { role: Role::Wrap { above: true }, lines });
    }
    let groups = groups::gather(outline.printout, &outline.classes, &outline.rows);
    let mut line_types: Vec<LineType> = Vec::new();
    for (lines, features) in groups.iter().zip(roles::features(&outline, &groups, odds)) {
        let first = line_types.len();
        for (&place, (role, margin)) in
            lines.iter().zip(weighing::roles(&outline, lines, &features, line_hints, weights))
        {
            outline.doubts.extend(margin.map(|margin| (place, margin)));
            match line_types[first..].iter_mut().find(|line_type| line_type.role == role) {
                Some(line_type) => line_type.lines.push(place),
                None => line_types.push(LineType { role, lines: vec![place] }),
            }
        }
    }
    tidying::add_line_types(&mut outline, line_types);
    outline
}

/// For each line of the records but the first, its places.
fn lines_of_records(outline: &Outline) -> Vec<Vec<usize>> {
    (1..outline.period).map(|offset| outline.rows.iter().map(|row| row + offset).collect()).collect()
}
