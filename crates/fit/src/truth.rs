//! Which of a file's lines are the rows of its right table.

use fanfold_discover::search::printout::Printout;

use crate::known::{Known, Sort, squeezed};

/// A record's other lines may come this far above the one that `row_line` names.
const ABOVE: u64 = 25;
/// Lines on either side of a row in which its other values are looked for.
const REACH: usize = 60;

pub struct Truth {
    /// For each row, the place of the line that has most of its values.
    pub rows: Vec<usize>,
    /// The share of the rows' values that are on those lines.
    pub share: f32,
}

/// Whether the line has the value, and not just as the middle of a longer one.
pub fn has_value(line: &str, value: &str) -> bool {
    let is_edge = |c: Option<char>| c.is_none_or(|c| !c.is_alphanumeric() && c != '.' && c != ',');
    let is_whole = |(at, _): (usize, &str)| {
        value.len() > 4 || (is_edge(line[..at].chars().next_back()) && is_edge(line[at + value.len()..].chars().next()))
    };
    !value.is_empty() && line.match_indices(value).any(is_whole)
}

pub fn find(known: &Known, printout: &Printout) -> Option<Truth> {
    let first = printout.lines.iter().position(|line| line.line().number + ABOVE >= known.row_line)?;
    let texts: Vec<String> = printout.lines[first..].iter().map(|line| squeezed(line.line().text().as_str())).collect();
    let own: Vec<_> =
        known.columns.iter().filter(|column| !matches!(column.sort, Sort::Carried | Sort::Optional)).collect();
    let weight = |sort: Sort| if matches!(sort, Sort::Number { .. }) { 3 } else { 2 };
    let slack = texts.len().checked_sub(known.rows())?;

    // The best score of the rows so far, by how many lines they have passed over.
    let mut best = vec![0; slack + 1];
    let mut steps: Vec<Vec<bool>> = Vec::new();
    for row in 0..known.rows() {
        let mut takes = vec![true; slack + 1];
        for passed in 0..=slack {
            let is_named = row == 0 && printout.lines[first + passed].line().number == known.row_line;
            let found = own.iter().filter(|column| has_value(&texts[row + passed], &column.cells[row]));
            best[passed] += found.map(|column| weight(column.sort)).sum::<usize>() + usize::from(is_named);
            if passed > 0 && best[passed - 1] >= best[passed] {
                (best[passed], takes[passed]) = (best[passed - 1], false);
            }
        }
        steps.push(takes);
    }
    let (mut passed, mut rows) = (slack, Vec::new());
    for (row, takes) in steps.iter().enumerate().rev() {
        passed = (0..=passed).rfind(|&passed| takes[passed])?;
        rows.push(first + row + passed);
    }
    rows.reverse();
    let all: usize = own
        .iter()
        .map(|column| weight(column.sort) * column.cells.iter().filter(|cell| !cell.is_empty()).count())
        .sum();
    Some(Truth { rows, share: best[slack] as f32 / all.max(1) as f32 })
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Heading,
    /// More of the row above.
    Below,
    /// The start of the row below.
    Above,
    None,
    /// The right table may have its values or not.
    Either,
}

/// What each line is beside these `rows`, going by the values that the right table has and the rows' own lines lack.
pub fn roles(known: &Known, printout: &Printout, rows: &[usize]) -> Vec<Role> {
    let texts: Vec<String> = printout.lines.iter().map(|line| squeezed(line.line().text().as_str())).collect();
    let mut roles = vec![Role::None; texts.len()];
    for (nth, &row) in rows.iter().enumerate() {
        let above = nth.checked_sub(1).map_or(0, |last| rows[last] + 1)..row;
        let below = row + 1..rows.get(nth + 1).copied().unwrap_or(texts.len()).min(row + REACH);
        for column in known
            .columns
            .iter()
            .filter(|column| !column.cells[nth].is_empty() && !has_value(&texts[row], &column.cells[nth]))
        {
            let cell = column.cells[nth].as_str();
            let has_all = |place: &usize| has_value(&texts[*place], cell);
            let has_piece = |place: &usize| {
                let line = &printout.lines[*place];
                let pieces = line
                    .words
                    .chunk_by(|one, next| one.end + 1 >= next.start)
                    .map(|words| squeezed(line.chars.text(words[0].start..words[words.len() - 1].end)));
                pieces.into_iter().any(|piece| {
                    piece.contains(char::is_alphanumeric) && cell.contains(&piece) && !has_value(&texts[row], &piece)
                })
            };
            let is_new = nth == 0 || column.cells[nth - 1] != cell;
            let changes = column.cells.windows(2).filter(|pair| pair[0] != pair[1]).count() + 1;
            let (over, under) = (above.clone().rev().take(REACH).find(has_all), below.clone().find(has_all));
            match column.sort {
                Sort::Optional => {
                    let near = above
                        .clone()
                        .rev()
                        .take(REACH)
                        .filter(has_all)
                        .chain(under)
                        .chain(below.clone().take_while(has_piece));
                    for place in near {
                        if roles[place] == Role::None {
                            roles[place] = Role::Either;
                        }
                    }
                }
                Sort::Carried => {
                    let with_label = above.clone().rev().take(REACH).filter(has_all).max_by_key(|&place| {
                        (
                            !printout.lines[place].says_total && !printout.lines[place].says_page,
                            usize::MAX - printout.lines[place].phrases.len().min(4),
                            place,
                        )
                    });
                    let is_repeat = |place: &usize| {
                        let comes_again =
                            || printout.lines[*place].copies > 1 || texts[*place].to_lowercase().contains("cont");
                        is_new || (comes_again() && !printout.lines[*place].says_total && cell.len() > 2)
                    };
                    if let Some(place) = with_label.filter(is_repeat) {
                        roles[place] = Role::Heading;
                    }
                }
                _ if under.is_some() && (over.is_none() || nth > 0 && roles[over.unwrap_or(0)] == Role::Below) => {
                    under.into_iter().for_each(|place| roles[place] = Role::Below)
                }
                _ if over.is_some() => {
                    let is_of_group = changes * 10 < rows.len() * 8
                        && column.cells.iter().zip(rows).all(|(cell, &row)| !has_value(&texts[row], cell));
                    let role = if is_of_group { Role::Heading } else { Role::Above };
                    if let Some(place) = over.filter(|_| is_new) {
                        roles[place] = role;
                    }
                }
                _ => {
                    let is_skipped =
                        |place: &usize| printout.lines[*place].copies > 1 || printout.lines[*place].says_page;
                    below
                        .clone()
                        .take_while(|place| has_piece(place) || is_skipped(place) || *place == row + 1)
                        .filter(has_piece)
                        .for_each(|place| roles[place] = Role::Below);
                    let starts = |place: &usize| {
                        has_piece(place)
                            && roles[*place] != Role::Below
                            && cell.starts_with(printout.lines[*place].text(&printout.lines[*place].words[0]))
                    };
                    if let Some(place) = above.clone().next_back().filter(starts) {
                        roles[place] = Role::Above;
                    }
                }
            }
        }
    }
    roles
}
