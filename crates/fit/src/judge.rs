//! Whether a mapping reads a file as its right table.

use std::sync::Arc;

use fanfold_core::{Fate, Program, RecordReader, Scratch, Table, WaitFor, Yield};
use fanfold_mapping::Mapping;

use crate::known::{Column, Known, Sort, squeezed};

/// Columns that nobody asked for, such as a run date, that a right table may have.
const SPARE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Exact,
    /// The rows are right and no value is lost, but columns are fused, untyped or spare, or a group's values are
    /// absent.
    Coarse,
    /// A line is a reject.
    Refused,
    /// Rows are lost or made up, or a value is lost or changed.
    Wrong,
}

pub struct Judgement {
    pub verdict: Verdict,
    pub why: String,
    /// The columns that it lacks, by their places in the right table, each with the first row that shows it.
    pub missed: Vec<(usize, usize)>,
    /// The number and the fate of each line.
    pub fates: Vec<(u64, Fate)>,
    /// The numbers of the lines that start rows.
    pub rows: Vec<u64>,
    pub first_reject: Option<u64>,
}

pub fn judge(known: &Known, mapping: &Mapping) -> Judgement {
    let mut judgement = Judgement {
        verdict: Verdict::Refused,
        why: String::new(),
        missed: Vec::new(),
        fates: Vec::new(),
        rows: Vec::new(),
        first_reject: None,
    };
    let columns = match read(known, mapping, &mut judgement) {
        Ok(columns) => columns,
        Err(why) => return Judgement { why, ..judgement },
    };
    let rows = columns.first().map_or(0, Vec::len);
    if rows != known.rows() {
        return Judgement { verdict: Verdict::Wrong, why: format!("{rows} rows, not {}", known.rows()), ..judgement };
    }
    let mut used = vec![false; columns.len()];
    for (nth, wanted) in known.columns.iter().enumerate() {
        // A text may stand in two or three neighbours.
        let widest = if matches!(wanted.sort, Sort::Number { .. }) { 1 } else { 3 };
        let runs = (1..=widest).flat_map(|width| (width..=columns.len()).map(move |end| end - width..end));
        let cell = |run: &std::ops::Range<usize>, row: usize| {
            squeezed(&columns[run.clone()].iter().map(|column| column[row].as_str()).collect::<Vec<_>>().join(" "))
        };
        let fitting: Vec<_> = runs
            .filter(|run| (0..rows).all(|row| is_right(&wanted.cells[row], &cell(run, row), wanted.sort)))
            .collect();
        match fitting.iter().find(|run| !used[(*run).clone()].contains(&true)).or(fitting.first()) {
            Some(run) => used[run.clone()].fill(true),
            None if wanted.sort != Sort::Optional && wanted.cells.iter().any(|cell| !cell.is_empty()) => {
                let first_wrong = |column: &Vec<String>| {
                    (0..rows).find(|&row| !is_right(&wanted.cells[row], &column[row], wanted.sort)).unwrap_or(0)
                };
                let first_filled = wanted.cells.iter().position(|cell| !cell.is_empty());
                judgement.missed.push((nth, columns.iter().map(first_wrong).chain(first_filled).max().unwrap_or(0)));
            }
            None => {}
        }
    }
    let lost = |wanted: &Column| {
        let is_due = wanted.sort != Sort::Carried || columns.iter().any(|column| is_miscarried(&wanted.cells, column));
        let row = (0..rows).filter(|_| is_due).find(|&row| {
            !is_kept(&wanted.cells[row], columns.iter().map(|column| column[row].as_str()), wanted.sort)
        })?;
        Some(format!("row {} lacks {} {:?}", row + 1, wanted.name, wanted.cells[row]))
    };
    let missed = || judgement.missed.iter().map(|&(nth, _)| &known.columns[nth]);
    let spare =
        columns.iter().zip(used).filter(|(column, used)| !used && column.iter().any(|cell| !cell.is_empty())).count();
    let (verdict, why) = match missed().find_map(lost) {
        Some(why) => (Verdict::Wrong, why),
        None if missed().next().is_some() => (
            Verdict::Coarse,
            format!("lacks {}", missed().map(|column| column.name.as_str()).collect::<Vec<_>>().join(", ")),
        ),
        None if spare > SPARE => (Verdict::Coarse, format!("{spare} spare columns")),
        None => (Verdict::Exact, String::new()),
    };
    Judgement { verdict, why, ..judgement }
}

/// The main table, a column at a time.
fn read(known: &Known, mapping: &Mapping, judgement: &mut Judgement) -> Result<Vec<Vec<String>>, String> {
    let name = mapping.output.table.as_deref().or(mapping.tables().first().copied()).ok_or("no table")?;
    let table = Table::flat(mapping, name).map_err(|error| error.to_string())?;
    let mut reader =
        RecordReader::new(Arc::new(Program::new(mapping).map_err(|error| error.to_string())?), "", WaitFor::Everything);
    reader.lines().feed(&known.bytes);
    reader.lines().finish();
    let (mut columns, record_types) = (vec![Vec::new(); table.columns.len()], mapping.record_types());
    loop {
        match reader.next(&mut Scratch::new(None)).map_err(|error| error.to_string())? {
            Yield::Batch(batch) => {
                judgement.fates.extend(batch.lines.iter().map(|line| (line.number, line.fate)));
                let starts_row = |line: &&fanfold_core::LineEntry| {
                    line.nth == 0
                        && line.record_type.is_some_and(|record_type| {
                            record_types[usize::from(record_type)].record.table_name() == Some(name)
                        })
                };
                judgement.rows.extend(batch.lines.iter().filter(starts_row).map(|line| line.number));
                let mut view = table.rows(&batch);
                for row in batch.good_rows().filter(|row| table.takes(row)) {
                    columns
                        .iter_mut()
                        .zip(view.values(row))
                        .for_each(|(column, value)| column.push(squeezed(value.as_str())));
                }
            }
            Yield::Working => {}
            Yield::NeedBytes | Yield::End => break,
        }
    }
    judgement.first_reject = reader.first_reject().map(|reject| reject.line());
    reader.first_reject().map_or(Ok(columns), |reject| Err(format!("line {}: {}", reject.line(), reject.why.message)))
}

fn is_nil(printed: &str) -> bool {
    printed.chars().all(|c| "-–—.".contains(c))
        || ["na", "n/a", "null", "nan"].contains(&printed.to_lowercase().as_str())
}

fn plain_number(text: &str) -> Option<f64> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    text.parse().ok().filter(|_| digits.starts_with(|c: char| c.is_ascii_digit()) && !digits.ends_with('.'))
}

fn is_number(printed: &str, got: &str, decimal_comma: bool) -> bool {
    let Some(start) = printed.find(|c: char| c.is_ascii_digit()) else { return printed == got };
    let start = start - usize::from(printed[..start].ends_with(if decimal_comma { ',' } else { '.' }));
    let end = printed.rfind(|c: char| c.is_ascii_digit()).map_or(start, |last| last + 1);
    let digits = printed[start..end].replace([' ', '\'', if decimal_comma { '.' } else { ',' }], "").replace(',', ".");
    let rest = format!("{}{}", &printed[..start], &printed[end..]);
    let (Ok(size), Some(got)) = (digits.parse::<f64>(), plain_number(got)) else { return false };
    let has_either_sign = ["CR", "DR", "DB"].iter().any(|mark| rest.to_uppercase().contains(mark));
    let is_negative = rest.contains(['-', '−', '(', '<']) || (has_either_sign && got < 0.0);
    let wanted = if is_negative { -size } else { size };
    got == wanted
}

/// Whether `got` is an ISO date or time whose last part but zeros is printed.
fn is_moment(printed: &str, got: &str) -> bool {
    let is_iso = got.len() >= 5
        && got.chars().all(|c| c.is_ascii_digit() || "-:T. ".contains(c))
        && (got.as_bytes()[4] == b'-' || got.as_bytes()[2] == b':');
    let last = got.split(['-', ':', 'T', ' ']).map(|part| part.trim_start_matches('0')).rfind(|part| !part.is_empty());
    is_iso && last.is_none_or(|last| printed.contains(last) || printed.to_lowercase().contains("pm"))
}

fn is_right(printed: &str, got: &str, sort: Sort) -> bool {
    match sort {
        _ if got.is_empty() => is_nil(printed),
        Sort::Number { decimal_comma } => is_number(printed, got, decimal_comma),
        _ if printed == got => true,
        Sort::Text => false,
        Sort::Date => is_moment(printed, got),
        Sort::Carried | Sort::Optional => {
            !printed.is_empty() && (got.contains(printed) || is_moment(printed, got) || is_number(printed, got, false))
        }
    }
}

/// Whether the value is whole somewhere in the row, though fused, split or left as text.
fn is_kept<'a>(printed: &str, mut row: impl Iterator<Item = &'a str> + Clone, sort: Sort) -> bool {
    if is_nil(printed) || row.clone().any(|got| is_right(printed, got, sort)) {
        return true;
    }
    match sort {
        Sort::Number { .. } => row.any(|got| got.contains(printed) && plain_number(got).is_none()),
        _ => row.collect::<String>().replace(' ', "").contains(&printed.replace(' ', "")),
    }
}

/// Whether a column has a group's value on most rows, and another group's on some.
fn is_miscarried(wanted: &[String], column: &[String]) -> bool {
    let pairs = || wanted.iter().zip(column);
    2 * pairs().filter(|(wanted, got)| wanted == got && !got.is_empty()).count() > wanted.len()
        && pairs().any(|(own, got)| own != got && !got.is_empty() && wanted.contains(got))
}
