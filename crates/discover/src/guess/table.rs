//! The guess for one plain table.

use fanfold_core::Line;
use fanfold_mapping::{Field, Input, Mapping, Record, Unnamed, limits, unused_name};
use fanfold_protocol::{Code, Diagnostic, Repair};

use super::columns::{self, Column};
use super::doubts::{of_header, of_lines};
use super::grid::{self, Row};
use super::{heading, hidden_totals};
use crate::readings::Evidence;
use crate::sample::Stretches;

pub fn guess(stretches: &Stretches, mut input: Input, doubts: &mut Vec<Diagnostic>) -> Mapping {
    let head = stretches.head();

    // A report's headings are kinds of line, and what is above its first column names may be data.
    let written: Vec<&Line> = stretches.lines().filter(|line| !line.is_blank()).collect();
    let heading = heading::find(head);
    let is_report = begin_variously(&written[head[..heading.lines].iter().filter(|line| !line.is_blank()).count()..]);
    let heading = if is_report { heading::Heading::default() } else { heading };
    input.header = heading.names.is_some_and(|line| line + 1 == heading.lines);
    input.add_lines = i64::from(input.header) - heading.lines as i64;
    if heading.titles > 0 {
        doubts.push(of_lines("Removed as a title", head[..heading.titles].iter().filter(|line| !line.is_blank())));
    }
    doubts.extend(heading.names.filter(|_| heading.is_doubtful).map(|names| of_header(&head[names])));
    if head.len() == 1 && head[0].width() > 100 && !input.has_records() {
        doubts.push(Diagnostic::doubt(
            Code::UnsureFraming,
            "The file is one line. If it holds several records, set their length.",
        ));
    }

    let repeats_heading =
        |line: &Line| head[..heading.lines].iter().any(|above| above.text().bytes() == line.text().bytes());
    let is_evidence =
        |line: &&Line| line.flaw.is_none() && !line.is_blank() && !repeats_heading(line) && !heading::is_rule(line);
    let body: Vec<&Line> = stretches.lines().skip(heading.lines).filter(is_evidence).collect();
    let row = |line: usize| Row::new(&head[line]);
    let (names, underline) = (heading.names.map(row), heading.underline.map(row));
    let (columns, body) = columns::find(&body, names.as_ref(), underline.as_ref());

    let characters = || written.iter().take(200).flat_map(|line| line.text().as_str().chars());
    if !input.binary
        && characters().filter(|c| c.is_control() && !"\0\t".contains(*c)).count() * 20 > characters().count()
    {
        doubts.insert(0, Diagnostic::doubt(Code::UnsureFraming, "Much of this file is not text. Fanfold cannot read PDF or spreadsheets, but the file may have packed or binary fields.").with_repair(Repair::GiveLayout));
    } else if !input.binary && (is_report || stretches.lines().any(|line| line.starts_page && line.index > 0)) {
        doubts.push(
            Diagnostic::doubt(Code::UnsureLines, "The lines are of several shapes, as in a report.")
                .with_repair(Repair::DescribeLines),
        );
    }
    doubts.extend(loose_signs(&columns, &body));
    let columns = &columns[..columns.len().min(limits::FIELDS)];
    let mut fields = typed_fields(columns, &body, |values| Evidence::new(values, stretches.whole), doubts);
    let text = |line, place: usize| fields[place].range().map_or("", |range| Line::trimmed(line, range));
    doubts.extend(hidden_totals::doubt_in_table(&body, &fields, text).filter(|_| !input.binary));
    if fields.iter().all(|field| field.skip) {
        let width = stretches.lines().map(Line::width).max().unwrap_or(0);
        fields = vec![Field {
            unnamed: Unnamed(true),
            ..Field::text(Field::numbered_name(1), 0..width.clamp(1, limits::POSITION))
        }];
    }
    Mapping { input, records: vec![Record::new("row", fields)], ..Mapping::default() }
}

/// `weigh` makes evidence of a column's values.
pub fn typed_fields<'a>(
    columns: &[Column],
    lines: &[&'a Line],
    weigh: impl Fn(Vec<&'a str>) -> Evidence<'a>,
    doubts: &mut Vec<Diagnostic>,
) -> Vec<Field> {
    let columns = columns.iter().filter(|column| column.range.end <= limits::POSITION);
    let evidence = |column: &Column| weigh(lines.iter().map(|line| line.trimmed(column.range.clone())).collect());
    let evidence: Vec<Evidence> = columns.clone().map(evidence).collect();
    let file_mark = Evidence::file_mark(&evidence);

    let mut taken = std::collections::BTreeSet::new();
    let mut fields = Vec::new();
    let mut kept = 0;
    for (column, evidence) in columns.zip(&evidence) {
        kept += usize::from(!column.is_rule);
        let label = if column.is_rule {
            Some("rule".into())
        } else {
            column.label.clone().filter(|label| !label.trim().is_empty())
        };
        let unnamed = Unnamed(label.is_none());
        let wanted = label.unwrap_or_else(|| Field::numbered_name(kept));
        let name = unused_name(&wanted, |name| taken.contains(name));
        taken.insert(name.clone());
        let verdict = evidence.verdict(file_mark);
        doubts.extend(verdict.doubt(&name));
        fields.push(Field {
            skip: column.is_rule,
            unnamed,
            ..Field::text(name, column.range.clone()).read_as(&verdict.reading)
        });
    }
    fields
}

/// Signs that stand between two numbers, and could be either's.
fn loose_signs(columns: &[Column], lines: &[&Line]) -> Vec<Diagnostic> {
    let values = |column: &Column| grid::values(lines.iter().copied(), &column.ink);
    let doubt = |(place, column): (usize, &Column)| {
        if !lines.iter().any(|line| line.trimmed(column.ink.clone()).ends_with(['-', '+'])) {
            return None;
        }
        let own = values(column);
        if columns::are_signs(&own, lines.len()) {
            return Some(format!(
                "Position {} holds signs that belong to no number yet. Join them to theirs.",
                column.ink.start + 1
            ));
        }
        let next = columns.get(place + 1).filter(|next| next.ink.start <= column.ink.end + 1).map(values)?;
        let is_unsigned = |value: &&str| grid::is_number(value) && !value.contains('-');
        let could_lead = own.iter().any(|value| value.ends_with('-') && grid::is_number(value))
            && !next.is_empty()
            && next.iter().all(is_unsigned);
        could_lead.then(|| {
            format!(
                "The minus at position {} is read with the number before it. Check that it is not the next one’s.",
                column.ink.end
            )
        })
    };
    columns
        .iter()
        .enumerate()
        .filter_map(doubt)
        .take(4)
        .map(|what| Diagnostic::doubt(Code::UnsureField, what))
        .collect()
}

/// Whether the lines begin in several ways, as headings, details and totals do.
pub fn begin_variously(lines: &[&Line]) -> bool {
    let mut shapes = std::collections::BTreeMap::new();
    for line in lines.iter().take(2000) {
        let row = Row::new(line);
        let first = row.tokens().next().unwrap_or_default();
        // A right-aligned number starts anywhere, so it is known by its end.
        let anchor = if row.is_number(first.clone()) { (first.end, true) } else { (first.start, false) };
        *shapes.entry(anchor).or_insert(0) += 1;
    }
    let seen = lines.len().min(2000);
    let commonest = shapes.values().copied().max().unwrap_or(0);
    shapes.len() > 2 && commonest * 10 < seen * 8
}
