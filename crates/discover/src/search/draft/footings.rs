//! Lines that name a group below its rows, and nowhere else.

use crate::guess::grid::is_number;
use crate::guess::words;
use crate::search::fields::cut::Cut;
use crate::search::outline::{LineType, Outline, Role};
use crate::search::shares::share_of;

/// Whether one of its lines closes each run of rows, with no heading to open them.
pub fn closes_each_group(outline: &Outline, line_type: &LineType) -> bool {
    let gaps: Vec<usize> = line_type.lines.iter().map(|&place| outline.gap(place)).collect();
    matches!(line_type.role, Role::Total | Role::Other)
        && !outline.is_hinted(line_type)
        && gaps.len() > 1
        && gaps.windows(2).all(|pair| pair[0] < pair[1])
        && (gaps[0] > 0 && gaps[gaps.len() - 1] == outline.rows.len())
        && !outline.printout.lines[line_type.lines[0]].says_page
        && outline.lines_with(|role| role == Role::Heading).next().is_none()
}

/// Whether a value of those lines says which group it is, as the rows do not.
pub fn names_group(outline: &Outline, line_type: &LineType, cut: &Cut) -> bool {
    let is_under_numbers = cut.field.range().is_some_and(|range| {
        outline.printout.lines[line_type.lines[0]].words_in(&range).iter().any(|word| {
            outline.template.columns.iter().skip(1).any(|column| column.holds_numbers() && word.overlaps(&column.range))
        })
    });
    let is_code = cut.is_labelled
        && !is_under_numbers
        && cut.values.iter().all(|value| {
            value.len() == cut.values[0].len() && value.len() > 3 && value.bytes().all(|byte| byte.is_ascii_digit())
        });
    let is_name = cut.values.iter().all(|value| {
        !is_number(value.trim_end_matches(['*', ' ']))
            && value.contains(char::is_alphanumeric)
            && !value.contains(':')
            && !value.split(' ').all(words::is_total)
    });
    let is_in_rows = |(&place, value): (&usize, &&str)| {
        outline.rows[..outline.gap(place)]
            .iter()
            .rev()
            .take(60)
            .any(|&row| outline.printout.lines[row].line().text().as_str().contains(*value))
    };
    cut.varies() && (is_code || is_name) && share_of(line_type.lines.iter().zip(&cut.values).take(50), is_in_rows) < 0.5
}
