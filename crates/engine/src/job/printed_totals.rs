//! Each printed total as a row of the tie-out: what it is of, what it was checked against, and the two figures.

use fanfold_core::{Batch, Fate, LineEntry, Total};
use fanfold_formats::{Cell, Look};
use fanfold_mapping::expression::{Expression, Form};
use fanfold_mapping::{Check, Mapping, RecordNode, Role};
use fanfold_values::Decimal;

/// Characters of a line that say what it is.
const LABEL: usize = 40;
/// A word after a figure may be its unit or sign, with up to so many letters.
const UNIT_LETTERS: usize = 3;

pub fn headings() -> [Cell; 8] {
    let [left, right] = [Look::Heading, Look::RightHeading].map(|look| move |name: &str| Cell::Text(name.into(), look));
    [
        right("Line"),
        left("Printed as"),
        left("Checked against"),
        left("Over lines"),
        right("Printed"),
        right("Read"),
        right("Difference"),
        left("Agrees"),
    ]
}

/// It keeps the last heading so far, which names the group of a total that covers no other.
#[derive(Default)]
pub struct PrintedTotals {
    heading: String,
    heading_line: u64,
    /// That of the heading before it.
    earlier_line: u64,
}

impl PrintedTotals {
    pub fn rows_of(&mut self, batch: &Batch, mapping: &Mapping) -> Vec<[Cell; 8]> {
        let record_types = mapping.record_types();
        let is_heading = |record_type: u16| {
            record_types[usize::from(record_type)].record.children.iter().any(|child| child.role == Role::Data)
        };
        let headings =
            batch.lines.iter().filter(|line| line.fate == Fate::Row && line.record_type.is_some_and(is_heading));
        let (mut headings, mut rows) = (headings.peekable(), Vec::new());
        for total in &batch.totals {
            while let Some(line) = headings.next_if(|line| line.number <= total.number) {
                self.pass_heading(line, batch);
            }
            rows.push(self.row_of(total, batch, &record_types));
        }
        headings.for_each(|line| self.pass_heading(line, batch));
        rows
    }

    fn pass_heading(&mut self, line: &LineEntry, batch: &Batch) {
        let words = label_of(batch.text_of(line).as_str());
        // A new page may repeat it, with a remark.
        if self.heading.is_empty() || !words.starts_with(&self.heading) {
            *self = Self { heading: words, heading_line: line.number, earlier_line: self.heading_line };
        }
    }

    fn row_of(&self, total: &Total, batch: &Batch, record_types: &[RecordNode]) -> [Cell; 8] {
        let (record_type, (first, last)) = (usize::from(total.record_type), total.lines);
        let record = record_types[record_type].record;
        let line =
            batch.lines.binary_search_by_key(&total.number, |line| line.number).ok().map(|place| &batch.lines[place]);
        let field = &record.fields[usize::from(total.place)];
        let text = line.map_or("", |line| batch.text_of(line).as_str());
        let own = field.range_on(1).and_then(|range| label_before(text, range.end as usize));
        let mut label = own.or(Some(label_of(text)).filter(|label| !label.is_empty())).unwrap_or("Total".into());
        if (1..total.number).contains(&self.heading_line) && self.earlier_line < first {
            label = format!("{}: {label}", self.heading);
        }
        let own_value = |name: &str| {
            let column = record.columns().iter().position(|field| field.name == name && field.field_type.is_exact())?;
            Some(Decimal::from_canonical(batch.value(batch.row_of(line?)?, column).bytes()))
        };
        let (words, also_printed) =
            in_words(field.check.as_deref().unwrap_or_default(), &field.name, record_type, record_types, &own_value);
        let printed = total.printed.checked_add(also_printed).unwrap_or(total.printed);
        let difference = total.read.and_then(|read| total.printed.checked_add(read.negated()));
        // So it has as many decimals as are printed.
        let read = difference.and_then(|difference| printed.checked_add(difference.negated()));
        let digits = |number: Option<Decimal>| number.map_or(String::new(), |number| number.to_string());
        [
            Cell::Count(total.number),
            Cell::Text(label, Look::Wrapped),
            Cell::Text(words, Look::Wrapped),
            Cell::Text(
                if first == 0 || first > last { String::new() } else { format!("{first} to {last}") },
                Look::Plain,
            ),
            Cell::Number(printed.to_string()),
            Cell::Number(digits(read)),
            Cell::Difference(digits(difference)),
            if total.agrees { Cell::Text("yes".into(), Look::Plain) } else { Cell::Text("NO".into(), Look::Warning) },
        ]
    }
}

fn is_figure(word: &str) -> bool {
    word.contains(['.', ',']) && !word.contains(char::is_alphabetic)
}

/// The words between the last figure before `end` and an earlier one, where a line labels each of its figures.
fn label_before(line: &str, end: usize) -> Option<String> {
    let start = String::from_iter(line.chars().take(end));
    let words = Vec::from_iter(start.split_whitespace());
    let [_, .., own, _] = Vec::from_iter(words.split(|word| is_figure(word)))[..] else { return None };
    Some(own.join(" ")).filter(|label| label.chars().filter(|sign| sign.is_alphabetic()).count() > UNIT_LETTERS)
}

/// A line's words before its figures.
fn label_of(line: &str) -> String {
    let line = line.replace('|', " ");
    let (mut phrases, mut label) = (line.split("  ").map(str::trim).filter(|phrase| !phrase.is_empty()), String::new());
    while let Some(phrase) = phrases.next().filter(|phrase| label.is_empty() || label.len() + phrase.len() < LABEL) {
        label.extend(phrase.split(' ').take_while(|word| !is_figure(word)).flat_map(|word| [word, " "]));
        if phrase.split(' ').any(is_figure) {
            break;
        }
    }
    label.trim_matches([' ', '*', ':']).into()
}

/// What a formula adds up, each with whether it is subtracted. A blank counts as 0 in a check anyway.
fn add_terms<'a>(formula: &'a Expression, is_subtracted: bool, terms: &mut Vec<(bool, &'a Expression)>) {
    match &formula.form {
        Form::Call(sign, sides) if sign == "+" || sign == "-" => {
            add_terms(&sides[0], is_subtracted, terms);
            add_terms(&sides[1], is_subtracted != (sign == "-"), terms);
        }
        Form::Call(name, operands)
            if name == "coalesce" && operands[1..].iter().all(|other| other.form == Form::Number("0".into())) =>
        {
            add_terms(&operands[0], is_subtracted, terms)
        }
        _ => terms.push((is_subtracted, formula)),
    }
}

/// A balance may be printed as a debit or a credit. So where a formula has sums, the other figures on its own line go to
/// the printed side. Gives the words, and what those figures add to that side.
fn in_words(
    check: &str,
    column: &str,
    record_type: usize,
    record_types: &[RecordNode],
    own_value: &dyn Fn(&str) -> Option<Decimal>,
) -> (String, Decimal) {
    let mut moved = Decimal::default();
    let formula = match (Check::plain(check, record_type, record_types), Expression::parse(check)) {
        (Some(Check::Sum { field, .. }), _) => return (format!("Sum of {field}"), moved),
        (None, Ok(formula)) => formula,
        _ => return ("Count of rows".into(), moved),
    };
    let (mut terms, own) = (Vec::new(), &record_types[record_type].record.name);
    let (mut printed_side, mut read_side) = (column.to_owned(), String::new());
    add_terms(&formula, false, &mut terms);
    for (is_subtracted, term) in terms {
        let (function, named) = match &term.form {
            Form::Call(function, operands) if operands.len() == 1 => (function.as_str(), &operands[0].form),
            other => ("", other),
        };
        let Form::Name(parts) = named else {
            read_side += &format!(" {} {}", if is_subtracted { '−' } else { '+' }, &check[term.at.clone()]);
            continue;
        };
        let (rows, name) = (&parts[0], &parts[parts.len() - 1]);
        let is_of_rows =
            rows == own || record_types.iter().any(|record_type| record_type.record.table_name() == Some(rows));
        let words = if is_of_rows { name.clone() } else { format!("{} {name}", rows.replace('_', " ")) };
        let value = own_value(name).filter(|_| function.is_empty() && rows == own && formula.calls(&["sum"]) > 0);
        let sum = value.and_then(|value| moved.checked_add(if is_subtracted { value } else { value.negated() }));
        moved = sum.unwrap_or(moved);
        let words = match function {
            "" => words,
            "sum" if !is_of_rows => words,
            "previous" => format!("{words} before"),
            _ => format!("{function} of {words}"),
        };
        // A term that moves to the printed side changes its sign.
        let (side, is_minus) =
            if sum.is_some() { (&mut printed_side, !is_subtracted) } else { (&mut read_side, is_subtracted) };
        *side += &format!(" {} {words}", if is_minus { '−' } else { '+' });
    }
    (format!("{printed_side} = {}", read_side.trim_start_matches([' ', '+'])), moved)
}
