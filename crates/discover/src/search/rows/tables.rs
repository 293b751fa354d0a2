//! Rows of one shape may stand under several column headings, and then they are several tables.

use std::ops::Range;

use crate::search::columns::headings::{ColumnHeadings, REACH};
use crate::search::printout::wording::is_form;
use crate::search::printout::{PrintedLine, Printout};

/// Stretches between rows in which new column headings are looked for.
const SEARCHES: usize = 60;
/// The rows that show which columns a table has.
const FIRST_ROWS: usize = 8;

#[derive(Default)]
pub struct Table<'a, 'b> {
    pub headings: ColumnHeadings<'a, 'b>,
    pub rows: Vec<usize>,
}

/// In the order in which they start.
pub fn split<'a, 'b>(
    printout: &'b Printout<'a>,
    rows: &[usize],
    period: usize,
    columns: &[Range<u32>],
) -> Vec<Table<'a, 'b>> {
    // What stands above the first line of a form is the end of the form before.
    if is_form(printout, rows)
        && rows.windows(2).any(|pair| pair[1] - pair[0] > 2)
        && printout.lines[rows[0]].phrases.len() < 3
    {
        return vec![Table { rows: rows.to_vec(), ..Table::default() }];
    }
    let (mut tables, mut open, mut searches) = (Vec::<Table>::new(), 0, 0);
    for (nth, &row) in rows.iter().enumerate() {
        let above = nth.checked_sub(1).map_or(0, |last| rows[last] + period)..row;
        let is_headed_by = |table: &Table, place: usize| {
            table.headings.main().is_some_and(|names| {
                let line = &printout.lines[place];
                let has_other_columns = line.is_typeset && line.phrases.len() != names.phrases.len();
                line.wording == names.wording || (line.common_words(names) > 0.6 && !has_other_columns)
            })
        };
        let known = above
            .clone()
            .rev()
            .take(100)
            .find_map(|place| Some((place, tables.iter().position(|table| is_headed_by(table, place))?)));
        open = known.map_or(open, |(_, table)| table);
        if nth == 0 || (known.is_none() && !above.is_empty() && searches < SEARCHES) {
            searches += 1;
            // A typeset table that follows may have fewer columns, and its headings name only those.
            let is_filled = |column: &Range<u32>| {
                let fills = |&row: &usize| printout.lines[row].words.iter().any(|word| word.overlaps(column));
                nth == 0 || !printout.lines[row].is_typeset || rows[nth..].iter().take(FIRST_ROWS).any(fills)
            };
            let filled: Vec<Range<u32>> = columns.iter().filter(|column| is_filled(column)).cloned().collect();
            let headings = ColumnHeadings::find(printout, above, if filled.len() > 2 { &filled } else { columns });
            // Rows that have no names above them are a table of their own only if they are few.
            let is_headed = tables
                .first()
                .is_some_and(|first| first.headings.main().is_some() || first.rows.len() < 4 || headings.is_underlined);
            // Those that the first rows have above them too belong to the page.
            let is_of_page = |names: &PrintedLine| {
                names.copies > 1
                    && printout.lines[rows[0].saturating_sub(REACH)..rows[0]]
                        .iter()
                        .any(|line| line.wording == names.wording)
            };
            if nth == 0 || (is_headed && headings.are_clear() && !headings.main().is_some_and(is_of_page)) {
                open = tables.len();
                tables.push(Table { headings, rows: Vec::new() });
            }
        }
        tables[open].rows.push(row);
    }
    tables
}
