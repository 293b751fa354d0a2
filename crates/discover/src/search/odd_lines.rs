//! Lines that could be something else than an outline takes them for.

use std::ops::Range;

use super::outline::nesting::Nesting;
use super::outline::{LineClass, LineType, Outline, Role};
use super::printout::PrintedLine;
use super::printout::shape::shape;
use super::printout::word::{Sort, Word};
use super::rows::has_only_years;
use super::rows::template::Column;
use super::sums::{self, sums_among};
use crate::guess::words;

/// Among this many rows, the last does not outweigh all the others by chance.
const MANY_ROWS: usize = 100;

/// The place of the column headings, if they could as well be a row with words for its missing numbers.
pub fn doubtful_names<'a>(outline: &Outline<'a, '_>) -> Option<usize> {
    let (printout, rows) = (outline.printout, &outline.rows);
    let cells = |line: &PrintedLine<'a>| -> Vec<&str> {
        outline
            .template
            .columns
            .iter()
            .map(|column| line.cell(&column.range).map_or("", |cell| line.text(&cell)))
            .collect()
    };
    let below: Vec<Vec<&str>> = printout.pick(&rows[..rows.len().min(MANY_ROWS)]).into_iter().map(cells).collect();
    let is_alone = rows[0] == 1
        && outline.headings.names.is_empty()
        && outline.lines_with(|role| role == Role::Other).any(|place| place == 0);
    let place = rows[0]
        .checked_sub(1)
        .filter(|&place| printout.touches_above(place + 1) && printout.lines[place].copies == 1)?;
    let (line, first_shape) =
        (&printout.lines[place], |place: usize| shape(printout.lines[place].text(&printout.lines[place].words[0])));
    if outline.headings.places == (place..place + 1) {
        if has_only_years(line) && !has_only_years(&printout.lines[rows[0]]) {
            return None;
        }
        let is_short_row = || {
            outline.has_figures_in_columns(line)
                && line.numbers().count() == 1 + usize::from(line.words[0].sort.is_number())
                && line.words.len() < 4
        };
        return (words::could_be_row(&cells(line), &below) || is_short_row()).then_some(place);
    }
    // A title would not start with a value like the rows' first, nor be a value of theirs.
    let starts_alike = line.start() == printout.lines[rows[0]].start()
        && first_shape(place) == first_shape(rows[0])
        && line.phrases[0].end <= outline.template.columns[0].range.end;
    let recurs = |(nth, cell): (usize, &&str)| !cell.is_empty() && below.iter().any(|row| row[nth] == *cell);
    (is_alone && (starts_alike || cells(line).iter().enumerate().any(recurs))).then_some(place)
}

/// Headings and parts with an amount in a named column that no row fills. They may be rows themselves, as in a journal.
pub fn named_amounts(outline: &Outline) -> Vec<usize> {
    let (lines, columns) = (&outline.printout.lines, outline.template.number_columns());
    let Some(names) = outline.headings.main() else { return Vec::new() };
    let Some(own) = names.phrases.iter().position(|name| columns.last().is_some_and(|column| name.overlaps(column)))
    else {
        return Vec::new();
    };
    let beside = [own.wrapping_sub(1), own + 1].map(|nth| names.phrases.get(nth));
    let is_unfilled = |name: &&Word| !outline.template.columns.iter().any(|column| name.overlaps(&column.range));
    let has_amount = |place: &usize| {
        let mut amounts = lines[*place].words.iter().filter(|word| word.sort == Sort::Amount);
        amounts.any(|amount| beside.into_iter().flatten().filter(is_unfilled).any(|name| name.edge == amount.edge))
            && !outline.has_figures_in_columns(&lines[*place])
    };
    outline.lines_with(|role| matches!(role, Role::Heading | Role::Part { heading: None })).filter(has_amount).collect()
}

/// Headings with figures in the rows' columns that only some rows stand under. They may be more of the row above.
pub fn late_headings(outline: &Outline) -> Vec<usize> {
    let is_late = |line_type: &&LineType| line_type.role == Role::Heading && line_type.lines[0] > outline.rows[0];
    let has_figures =
        |place: &usize| outline.is_under_row(*place) && outline.has_figures_in_columns(&outline.printout.lines[*place]);
    outline
        .line_types
        .iter()
        .filter(is_late)
        .flat_map(|line_type| line_type.lines.iter().copied())
        .filter(has_figures)
        .collect()
}

/// Lines that touch the rows and have figures in their columns, or only a code like theirs, and that nothing explains.
pub fn dropped_figures(outline: &Outline) -> Vec<usize> {
    let printout = outline.printout;
    let first = &printout.lines[outline.rows[0]];
    let is_lone_code = |line: &PrintedLine| {
        matches!(&line.words[..], [word] if word.sort.has_digits()
            && word.start == first.start()
            && shape(line.text(word)) == shape(first.text(&first.words[0])))
    };
    let is_dropped = |place: &usize| {
        let line = &printout.lines[*place];
        let touches_row = outline.is_under_row(*place) || outline.is_over_row(*place);
        let is_unexplained = outline.classes[*place] == LineClass::Other && !line.says_page && !line.says_summary;
        let is_amount_among_rows = || {
            line.words.iter().any(|word| word.sort == Sort::Amount)
                && (1..outline.rows.len()).contains(&outline.gap(*place))
        };
        touches_row
            && is_unexplained
            && (outline.has_figures_in_columns(line) || is_lone_code(line) || is_amount_among_rows())
    };
    let mut found: Vec<usize> = outline.lines_with(|role| role == Role::Other).filter(is_dropped).collect();
    found.sort_unstable();
    found
}

/// Lines that are left out and may be the end of a row's text: one that wraps onto a document's next page, or one that
/// a stray form feed has cut off.
pub fn dropped_texts(outline: &Outline) -> Vec<usize> {
    let (lines, columns) = (&outline.printout.lines, &outline.template.columns);
    let head = &lines[..outline.rows[0]];
    let is_dropped = |place: &usize| {
        let line = &lines[*place];
        let is_in = |column: &Column| {
            !column.holds_digits() && column.range.start <= line.start() && line.end() <= column.range.end
        };
        let is_wrapped = line.is_typeset && outline.is_over_row(*place) && columns.iter().skip(1).any(is_in);
        let is_cut_off = outline.is_row(place - 1) && lines[place - 1].line().number == line.line().number;
        (is_wrapped || is_cut_off)
            && !outline.is_row(*place)
            && !line.says_page
            && head.iter().all(|title| title.common_words(line) < 0.5)
            && !outline
                .line_types
                .iter()
                .any(|line_type| line_type.role != Role::Other && line_type.lines.binary_search(place).is_ok())
    };
    (outline.rows[0] + 1..lines.len()).filter(is_dropped).collect()
}

/// Rows that add up those above them or are alone in saying so, and a lone total of their shape that lacks either
/// the word or the sum.
pub fn doubtful_totals(outline: &Outline) -> Vec<usize> {
    let (lines, rows, columns) = (&outline.printout.lines, &outline.rows, outline.template.number_columns());
    let amounts = |row: usize| sums::amounts(&lines[row], &columns);
    let mut found = sums_among(outline.printout, rows, &columns);
    let last = rows[rows.len() - 1];
    let says_so =
        |row: usize| (lines[row].says_total || lines[row].says_summary) && lines[row].words[0].sort == Sort::Text;
    let is_alone = rows.iter().filter(|&&row| says_so(row)).count() * 3 < rows.len();
    // A sample lacks some of the terms of a grand total.
    let outweighs = |nth: usize| {
        let others = rows[..rows.len() - 1].iter().map(|&row| amounts(row)[nth].unsigned_abs());
        others.fold((0, 0_u64), |(count, sum), size| (count + usize::from(size > 0), sum.saturating_add(size)))
    };
    let is_great =
        |(nth, size): (usize, &i64)| matches!(outweighs(nth), (MANY_ROWS.., sum) if sum <= size.unsigned_abs());
    let is_beyond_sample = !outline.printout.whole && amounts(last).iter().enumerate().any(is_great);
    if !columns.is_empty() && ((says_so(last) && is_alone) || is_beyond_sample) {
        found.push(last);
    }

    let fills_columns =
        |line: &PrintedLine| outline.template.columns.iter().all(|column| line.cell(&column.range).is_some());
    let is_like_row = |total: &usize| outline.printout.touches_above(*total) && fills_columns(&lines[*total]);
    let adds_up = |total: usize| {
        let sum = |nth: usize| rows.iter().fold(0_i64, |sum, &row| sum.wrapping_add(amounts(row)[nth]));
        amounts(total).into_iter().enumerate().any(|(nth, printed)| printed == sum(nth))
    };
    if let [total] = outline.lines_with(|role| role == Role::Total).collect::<Vec<_>>()[..] {
        let is_clear = lines[total].says_summary
            || (lines[total].says_total
                && (!outline.printout.whole || outline.template.columns.len() < 3 || adds_up(total)));
        if is_like_row(&total) && !is_clear {
            found.push(total);
        }
    }
    found
}

/// In a report with groups: lines that come just before rows and are unlike its headings, and headings that do not
/// nest.
pub fn doubtful_headings(outline: &Outline) -> Vec<usize> {
    let (lines, nesting) = (&outline.printout.lines, Nesting::new(outline));
    let Some(inner) = nesting.levels.last() else { return Vec::new() };
    let leads_on = |place: usize| {
        let next = (place + 1..lines.len()).find(|&next| outline.classes[next] != LineClass::Furniture);
        next.is_some_and(|next| {
            outline.is_row(next) || (outline.printout.touches_above(next) && inner.openings.contains(&next))
        })
    };
    let is_odd = |place: &usize| {
        let line = &lines[*place];
        let is_among_rows =
            (1..outline.rows.len()).contains(&outline.gap(*place)) && outline.classes[*place] == LineClass::Other;
        is_among_rows && line.copies == 1 && !line.says_page && !line.has_figures() && leads_on(*place)
    };
    let is_loose = |(nth, line_type): &(usize, &LineType)| match line_type.role {
        Role::Other => true,
        Role::Heading => nesting.level_of(*nth).is_none() && line_type.lines[0] > outline.rows[0],
        Role::Wrap { .. } | Role::Part { heading: None } => line_type.lines.len() == 1,
        _ => false,
    };
    let mut found: Vec<usize> = outline
        .line_types
        .iter()
        .enumerate()
        .filter(is_loose)
        .flat_map(|(_, line_type)| line_type.lines.iter().copied())
        .filter(is_odd)
        .collect();
    found.sort_unstable();
    found
}

/// A row, and the two columns of numbers whose only minus signs touch both, so that either could own them.
pub fn doubtful_sign(outline: &Outline, columns: &[Range<u32>]) -> Option<(usize, [Range<u32>; 2], u32)> {
    let lines = &outline.printout.lines;
    columns.windows(2).filter(|pair| pair[0].end == pair[1].start).find_map(|pair| {
        let signs_of = |row: usize| (pair[0].start..pair[1].end).filter(move |&at| lines[row].chars.at(at) == '-');
        let mut signs = outline.rows.iter().flat_map(|&row| signs_of(row).map(move |at| (row, at))).peekable();
        let &(first, position) = signs.peek()?;
        let touches_both = |(row, at): (usize, u32)| {
            at == position
                && at > 0
                && [at - 1, at + 1].iter().all(|&beside| lines[row].chars.at(beside).is_ascii_digit())
        };
        // Where the right number's width varies, only a sign that is its own would always touch it.
        let keeps_width = |&row: &usize| lines[row].chars.at(position + 1).is_ascii_digit();
        let is_open = (pair[0].end - 1..=pair[1].start).contains(&position) && outline.rows.iter().all(keeps_width);
        (is_open && signs.all(touches_both)).then(|| (first, [pair[0].clone(), pair[1].clone()], position))
    })
}
