//! Which line of a delimited file names its columns, if any does.

use fanfold_core::{Line, TITLE_LINES};

use crate::guess::grid::{has_digit, is_number};
use crate::guess::words::{self, is_placeholder, is_usual_name};
use crate::search::fields::years;
use crate::search::printout::shape::shape;

pub fn is_name(text: &str) -> bool {
    text.contains(char::is_alphabetic) && !is_number(text)
}

#[derive(Clone, Copy)]
pub struct Header {
    /// Among the lines.
    pub place: usize,
    /// Whether its words speak for it, and not just a title above it.
    has_evidence: bool,
    /// Whether little but one odd value tells it from a row.
    pub is_doubtful: bool,
}

/// A line that is set aside is lost to the table, so in doubt there are no column names.
pub fn find_header(lines: &[&Line], cells: usize) -> Option<Header> {
    let filled = |line: &Line| (0..line.cell_count()).filter(|&cell| !line.cell(cell).is_empty()).count();
    let fullest = lines.iter().take(200).map(|line| filled(line)).max()?.min(cells);
    let place = lines.iter().take(TITLE_LINES).position(|line| filled(line) * 3 > fullest * 2)?;
    let (header, below) = (lines[place], &lines[place + 1..lines.len().min(place + 500)]);
    let named: Vec<usize> = (0..header.cell_count()).filter(|&cell| !header.cell(cell).is_empty()).collect();
    let fits = |line: &&&Line| !overruns(line, header.cell_count());
    let all_overrun = !below.iter().any(|line| fits(&line));
    let values = |cell: usize| {
        below
            .iter()
            .filter(move |line| all_overrun || fits(line))
            .filter(|line| line.text().bytes() != header.text().bytes())
            .map(move |line| line.cell(cell))
            .filter(|value| !value.is_empty())
    };
    let mostly = |cell: usize, test: &dyn Fn(&str) -> bool| {
        values(cell).filter(|value| test(value)).count() * 5 > values(cell).count() * 4
    };
    // A word above numbers or dates tells, and a date above numbers. So do years in a row, which some tables have.
    let tells = |&cell: &usize| {
        let name = header.cell(cell);
        if is_name(name) {
            !is_placeholder(name) && ((!has_digit(name) && mostly(cell, &has_digit)) || mostly(cell, &is_number))
        } else {
            !is_number(name) && years::is_date(name) && mostly(cell, &is_number)
        }
    };
    let is_year = |cell: usize| header.cell(cell).parse().is_ok_and(|year: u16| (1900..2100).contains(&year));
    let is_value =
        |&cell: &usize| !is_name(header.cell(cell)) && has_digit(header.cell(cell)) && !is_year(cell) && !tells(&cell);
    let repeats = |&cell: &usize| values(cell).any(|value| value == header.cell(cell));
    let has_years = named.iter().filter(|&&cell| is_year(cell) && !mostly(cell, &|value| value.len() == 4)).count() > 1;
    let has_known_names = named.iter().filter(|&&cell| is_usual_name(header.cell(cell))).count() * 3 >= named.len();
    let telling = named.iter().filter(|cell| tells(cell)).count();
    let against = named.iter().filter(|cell| is_value(cell) || (is_name(header.cell(**cell)) && repeats(cell))).count();
    let has_no_values = || !named.iter().any(|cell| is_value(cell) || repeats(cell));
    let is_header = telling > against || (has_no_values() && (has_years || has_known_names || place > 0));
    // What stands above it would be lost as well.
    let is_title = |line: &&Line| {
        let could_be_of_row = |cell: usize| {
            line.cell(cell).is_empty()
                || !named.contains(&cell)
                || (mostly(cell, &is_number) && is_number(line.cell(cell)))
        };
        (line.cell_count() == 1 && cells > 2) || !(0..line.cell_count()).all(could_be_of_row)
    };
    let is_familiar = |&cell: &usize| words::is_familiar_name(header.cell(cell));
    // A row may have a word for a missing number, in several columns. Names would be written alike.
    let (odd, others): (Vec<usize>, Vec<usize>) = named.iter().partition(|cell| tells(cell));
    let is_capitalised = |cell: &usize| header.cell(*cell).starts_with(char::is_uppercase);
    let is_like_codes_below = |&cell: &usize| {
        let name = header.cell(cell);
        has_digit(name) && !is_number(name) && mostly(cell, &|value| shape(value) == shape(name))
    };
    let could_be_row = !odd.is_empty()
        && !others.is_empty()
        && (odd.iter().all(|&cell| header.cell(cell) == header.cell(odd[0]))
            || others.iter().any(is_like_codes_below)
            || (others.iter().all(is_capitalised) && !odd.iter().any(is_capitalised)));
    (is_header && lines[..place].iter().all(is_title)).then(|| Header {
        place,
        has_evidence: telling > 0 || has_years || has_known_names,
        is_doubtful: could_be_row && place == 0 && !named.iter().any(is_familiar),
    })
}

/// Whether a line has a value past so many cells, as a delimiter inside a value makes it.
pub fn overruns(line: &Line, cells: usize) -> bool {
    (cells..line.cell_count()).any(|cell| !line.cell(cell).is_empty())
}

/// The cells of a header that has fewer than the usual `cells`. The rows are then at fault, not the header.
pub fn short_header(lines: &[&Line], cells: usize) -> Option<usize> {
    let first = lines.iter().take(TITLE_LINES).position(|line| overruns(line, 1))?;
    let own = lines[first].cell_count();
    let is_short = own < cells && (0..own).all(|cell| is_name(lines[first].cell(cell)));
    let header_of = |cells: usize| find_header(lines, cells).filter(|header| header.has_evidence);
    (is_short && header_of(cells).is_none() && header_of(own)?.place == first).then_some(own)
}
