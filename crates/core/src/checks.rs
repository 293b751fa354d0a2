//! `check`, compiled: a running tally for each sum or count in it, and the formula over those.
//!
//! Rows are not kept until their total comes. Each adds to the tallies that its record type feeds, so a check takes the
//! same memory for any number of rows. `records/totals.rs` runs what is compiled here, and finds a formula's tallies by
//! their distance from its first. So their order matters.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use fanfold_mapping::expression::{Expression, Form, Mistake};
use fanfold_mapping::{Check, Field, FieldType, RecordNode, Required, Role, find_name, suggestion};
use fanfold_values::{Decimal, Expr, Scope};

use crate::record_type::{Feed, RecordType, column_named};

/// One tally. A formula's tallies stand together, and the first of them settles the check.
#[derive(Debug)]
pub struct CheckProgram {
    pub record_type: usize,
    pub place: usize,
    pub column: usize,
    pub method: Method,
    pub counts_lines: bool,
    /// Whether it covers the rows under its record, not those before.
    pub on_heading: bool,
    pub top_level: bool,
    /// Whether it starts afresh after each total, and not only when its parent opens.
    pub restarts: bool,
    /// Whether it is a running balance: one that goes on from the value printed before.
    pub runs: bool,
    /// Whether the total is a rounded one.
    pub has_mean: bool,
    /// Whether a single row needs no total.
    pub spares_lone_row: bool,
    /// For each column of the rows' key: the place of the total's own field that repeats it, if one does.
    pub printed_key: Vec<Option<usize>>,
    /// Whether rows are rejects if it never comes.
    pub required: bool,
    pub tolerance: Decimal,
    /// The record types that take the lines of the rows that it covers.
    pub targets: Vec<usize>,
}

#[derive(Debug)]
pub enum Method {
    /// The printed total must equal this tally.
    Plain,
    Formula(Expr, Vec<Variable>),
    /// It serves the formula before it.
    Term,
}

/// A value that a formula reads.
#[derive(Clone, Copy, Debug)]
pub enum Variable {
    /// Counted from the formula's first.
    Tally(usize),
    /// The sum there, over the count after it.
    Mean(usize),
    Previous,
    /// A column of the record so many parents up from the total's.
    Field {
        up: usize,
        column: usize,
    },
}

struct Term {
    counts_lines: bool,
    feeds: Vec<(usize, Feed)>,
}

impl Term {
    fn plain(check: &Check, source: &[RecordNode]) -> Self {
        let is_plain_data = |record_type: &usize| {
            let record = source[*record_type].record;
            record.role == Role::Data && record.occurs.is_none() && !record.has_checks()
        };
        let feed = |target: usize| match check {
            Check::Sum { field, .. } => Some((target, Feed::Column(column_named(&source[target], field)?))),
            _ => Some((target, Feed::One)),
        };
        let counts_lines = *check == Check::Lines;
        let targets =
            if counts_lines { (0..source.len()).filter(is_plain_data).collect() } else { check.targets(source) };
        Self { counts_lines, feeds: targets.into_iter().filter_map(feed).collect() }
    }
}

/// Outside its sums, a formula may name its own record's fields and its ancestors'.
struct Formula<'a> {
    record_type: usize,
    field: &'a Field,
    source: &'a [RecordNode<'a>],
    terms: Vec<Term>,
    variables: Vec<Variable>,
}

/// Inside a sum: the fields on the rows' own lines.
struct Summed<'a> {
    rows: &'a str,
    record_type: &'a RecordNode<'a>,
}

/// A part may add to the other columns later.
fn own_column(record_type: &RecordNode, name: &str) -> Result<(usize, FieldType), String> {
    let own: Vec<_> = record_type.record.fields.iter().filter(|field| !field.skip).collect();
    let names: Vec<&str> = own.iter().map(|field| field.name.as_str()).collect();
    let missing =
        || format!("\"{}\" has no field \"{name}\" of its own; {}", record_type.record.name, suggestion(name, &names));
    find_name(name, names.iter().copied()).map(|column| (column, own[column].column_type())).ok_or_else(missing)
}

impl Scope for Summed<'_> {
    fn column(&mut self, parts: &[String]) -> Result<(usize, FieldType), String> {
        match parts {
            [rows, name] if rows == self.rows => own_column(self.record_type, name),
            _ => Err(format!("in this sum, write each field as {}.NAME", self.rows)),
        }
    }
}

impl Formula<'_> {
    fn variable(&mut self, variable: Variable, value_type: FieldType) -> (usize, FieldType) {
        self.variables.push(variable);
        (self.variables.len() - 1, value_type)
    }

    fn previous(&mut self, parts: &[String]) -> Result<(usize, FieldType), String> {
        let (record, field) = (&self.source[self.record_type].record.name, &self.field.name);
        if !matches!(parts, [owner, name] if owner == record && name == field) {
            return Err(format!("previous takes the field that is checked, {record}.{field}"));
        }
        Ok(self.variable(Variable::Previous, self.field.field_type))
    }

    /// Two tallies: the least, the most or the sum, and then how many values there are.
    fn statistic(&mut self, function: &str, rows: &str, field: &str) -> Result<(usize, FieldType), String> {
        let check = Check::Sum { rows: rows.into(), field: field.into() };
        check.validate(self.record_type, self.source).map_err(|error| error.to_string())?;
        let has_field = |target: &usize| column_named(&self.source[*target], field).is_some();
        let column_in = |target: usize| Ok((target, own_column(&self.source[target], field)?.0));
        let columns: Vec<(usize, usize)> =
            check.targets(self.source).into_iter().filter(has_field).map(column_in).collect::<Result<_, String>>()?;
        let first = self.terms.len();
        let (feed, variable): (fn(usize) -> Feed, _) = match function {
            "min" => (|column| Feed::Extreme(column, Ordering::Less), Variable::Tally(first)),
            "max" => (|column| Feed::Extreme(column, Ordering::Greater), Variable::Tally(first)),
            _ => (Feed::Column, Variable::Mean(first)),
        };
        for feed in [feed, Feed::Filled] {
            let feeds = columns.iter().map(|&(target, column)| (target, feed(column))).collect();
            self.terms.push(Term { counts_lines: false, feeds });
        }
        Ok(self.variable(variable, FieldType::Decimal))
    }

    fn computed(&self, operand: &Expression) -> Result<Term, Mistake> {
        let names = operand.names();
        let Some(([rows, _], at)) = names.first() else {
            return Err(operand.mistake("name the rows that are added up, as in item.amount"));
        };
        let counted = Check::Count { rows: rows.clone() };
        counted.validate(self.record_type, self.source).map_err(|error| Mistake::new(at.clone(), error.to_string()))?;
        let feed = |target: usize| {
            let expr = Expr::of_tree(operand, &mut Summed { rows, record_type: &self.source[target] })?;
            if !expr.value_type().is_exact() {
                return Err(operand.mistake("a check adds up integers and decimals only; CAST it"));
            }
            Ok((target, Feed::Computed(Box::new(expr))))
        };
        Ok(Term {
            counts_lines: false,
            feeds: counted.targets(self.source).into_iter().map(feed).collect::<Result<_, _>>()?,
        })
    }
}

impl Scope for Formula<'_> {
    fn column(&mut self, parts: &[String]) -> Result<(usize, FieldType), String> {
        let lineage = std::iter::successors(Some(self.record_type), |&record_type| self.source[record_type].parent);
        let mut owners = lineage.map(|record_type| &self.source[record_type]).enumerate();
        let (owner, name) = match parts {
            [record, name] => (owners.find(|(_, record_type)| record_type.record.name == *record), name),
            _ => (None, &parts[0]),
        };
        let own = &self.source[self.record_type].record.name;
        let (up, owner) =
            owner.ok_or(format!("outside a sum, name a field of this record or one above, as in {own}.NAME"))?;
        // The parts of a record above have had their say by now.
        let of_part = || {
            column_named(owner, name)
                .filter(|_| up > 0)
                .map(|column| (column, owner.record.columns()[column].column_type()))
        };
        let (column, column_type) = own_column(owner, name).or_else(|missing| of_part().ok_or(missing))?;
        Ok(self.variable(Variable::Field { up, column }, column_type))
    }

    fn is_over_rows(&self, function: &str) -> bool {
        ["sum", "count", "min", "max", "avg", "previous"].contains(&function)
    }

    fn aggregate(
        &mut self,
        function: &str,
        operand: &Expression,
        call: &Expression,
    ) -> Result<(usize, FieldType), Mistake> {
        let plain = |check: Check| match check.validate(self.record_type, self.source) {
            Ok(()) => Ok(Term::plain(&check, self.source)),
            Err(error) => Err(operand.mistake(error.to_string())),
        };
        let parts = if let Form::Name(parts) = &operand.form { parts.as_slice() } else { &[] };
        let term = match (function, parts) {
            ("previous", _) => return self.previous(parts).map_err(|what| operand.mistake(what)),
            ("min" | "max" | "avg", [rows, field]) => {
                return self.statistic(function, rows, field).map_err(|what| operand.mistake(what));
            }
            ("count", []) if operand.form == Form::Star => plain(Check::Lines),
            ("count", [rows]) => plain(Check::Count { rows: rows.clone() }),
            ("sum", [rows, field]) => plain(Check::Sum { rows: rows.clone(), field: field.clone() }),
            ("sum", _) => self.computed(operand),
            _ => {
                Err(call
                    .mistake("a check takes sum(item.amount), count(item), count(*), and min, max or avg of one field"))
            }
        }?;
        self.terms.push(term);
        Ok(self.variable(
            Variable::Tally(self.terms.len() - 1),
            if function == "sum" { FieldType::Decimal } else { FieldType::Integer },
        ))
    }
}

fn compile(
    text: &str,
    field: &Field,
    record_type: usize,
    source: &[RecordNode],
) -> Result<(Method, Vec<Term>), String> {
    if let Some(check) = Check::plain(text, record_type, source) {
        return Ok((Method::Plain, vec![Term::plain(&check, source)]));
    }
    let mut formula = Formula { record_type, field, source, terms: Vec::new(), variables: Vec::new() };
    let expr = Expr::compile(text, &mut formula).map_err(|error| error.to_string())?;
    if !expr.value_type().is_exact() {
        return Err(format!("it must give the number that is printed, not {}", expr.value_type().name()));
    }
    if formula.terms.is_empty() {
        // The first tally settles the check, so there must be one.
        formula.terms.push(Term { counts_lines: false, feeds: Vec::new() });
    }
    Ok((Method::Formula(expr, formula.variables), formula.terms))
}

fn key_columns(by: &[String], rows: &RecordNode) -> Result<Vec<usize>, String> {
    if rows.record.occurs.is_some() {
        return Err("by and unless_alone need rows that have lines of their own".into());
    }
    by.iter()
        .map(|name| own_column(rows, name).map(|(column, _)| column).map_err(|what| format!("by: {what}")))
        .collect()
}

pub fn link_checks(source: &[RecordNode], types: &mut [RecordType]) -> Result<Vec<CheckProgram>, String> {
    let mut checks = Vec::new();
    for (number, record_type) in source.iter().enumerate() {
        for (place, field) in record_type.record.fields.iter().enumerate() {
            let Some(text) = &field.check else { continue };
            let in_field = |what: String| {
                format!("record \"{}\": field \"{}\": check: {what}", record_type.record.name, field.name)
            };
            let (mut method, terms) = compile(text, field, number, source).map_err(in_field)?;
            let is_below = |(other, _): &(usize, Feed)| *other != number && record_type.subtree.contains(other);
            let on_heading = terms[0].feeds.iter().any(is_below);
            if terms.iter().any(|term| term.feeds.iter().any(is_below) != on_heading) {
                return Err(in_field("it cannot add up both rows under its record and rows before it".into()));
            }
            let scope = if on_heading { Some(number) } else { record_type.parent };
            let tolerance = format!("{:.15}", field.tolerance.unwrap_or(0.0));
            let variables = if let Method::Formula(_, variables) = &method { variables.as_slice() } else { &[] };
            let runs = variables.iter().any(|variable| matches!(variable, Variable::Previous));
            let has_mean = variables.iter().any(|variable| matches!(variable, Variable::Mean(_)));
            let is_in_scope =
                |target: &usize| scope.is_none_or(|scope| *target != scope && source[scope].subtree.contains(target));
            let targets: BTreeSet<usize> =
                terms.iter().flat_map(|term| &term.feeds).map(|(target, _)| *target).filter(is_in_scope).collect();
            let (by, spares_lone_row) = (&record_type.record.by, record_type.record.required == Required::UnlessAlone);
            if on_heading && (runs || !by.is_empty()) {
                return Err(in_field("a check of the rows under its record takes no previous or by".into()));
            }
            let is_grouped = !by.is_empty() || spares_lone_row;
            let key_in = |&target: &usize| Ok((target, key_columns(by, &source[target])?));
            let keys: Vec<_> =
                targets.iter().filter(|_| is_grouped).map(key_in).collect::<Result<_, String>>().map_err(in_field)?;
            let repeats = |name: &String| {
                let is_alike = |own: &Field| {
                    keys.iter().all(|(target, _)| {
                        own_column(&source[*target], name).is_ok_and(|(_, of_rows)| of_rows == own.column_type())
                    })
                };
                record_type
                    .record
                    .fields
                    .iter()
                    .position(|own| own.name == *name && !own.skip && !keys.is_empty() && is_alike(own))
            };
            let is_footing_or_ignored = matches!(record_type.record.role, Role::Footing | Role::Ignore);
            let restarts = scope.is_none() || runs || !by.is_empty() || is_footing_or_ignored;
            for Term { counts_lines, mut feeds } in terms {
                feeds.retain(|(target, _)| is_in_scope(target));
                let id = checks.len();
                checks.push(CheckProgram {
                    record_type: number,
                    place,
                    column: types[number].fields[place].column.unwrap_or(0),
                    method: std::mem::replace(&mut method, Method::Term),
                    counts_lines,
                    on_heading,
                    top_level: scope.is_none(),
                    restarts,
                    runs,
                    has_mean,
                    spares_lone_row,
                    printed_key: by.iter().map(repeats).collect(),
                    required: !on_heading && types[number].is_required,
                    tolerance: Decimal::from_canonical(tolerance.trim_end_matches('0').as_bytes()),
                    targets: feeds.iter().map(|(target, _)| types[*target].line_owner).collect(),
                });
                feeds.into_iter().for_each(|(target, feed)| types[target].feeds.push((id, feed)));
                keys.iter().for_each(|(target, columns)| types[*target].grouped.push((id, columns.clone())));
                if let Some(scope) = scope {
                    types[scope].scoped_checks.push(id);
                }
                types[number].printed_checks.push(id);
            }
        }
    }
    Ok(checks)
}
