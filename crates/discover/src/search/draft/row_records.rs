//! The record of the rows, with its later lines and its parts.

use std::ops::Range;

use fanfold_mapping::{Condition, Field, FieldType, Match, Record, Unmapped};
use fanfold_protocol::{Code, Diagnostic};

use super::builder::Builder;
use super::heading_records::Purpose;
use super::matches;
use crate::guess::doubts::of_field;
use crate::guess::grid::has_digit;
use crate::guess::words;
use crate::names::ROWS;
use crate::search::columns;
use crate::search::fields::cut::Cut;
use crate::search::fields::forms;
use crate::search::fields::rows::{self as row_fields, RowCuts, Wrapped};
use crate::search::outline::Role;

/// Among this many rows, a column that is never blank is taken to be never blank.
const MANY_ROWS: usize = 20;

/// Lines that a row's texts wrap onto.
struct Wraps<'a, 'b> {
    above: bool,
    lines: &'b [usize],
    fields: Vec<Wrapped<'a>>,
}

impl<'a> Builder<'a, '_, '_> {
    /// Gives the rows' fields, if they stand in columns.
    pub fn add_rows(&mut self, hinted: &[Range<u32>], is_print: bool) -> RowCuts<'a> {
        let (outline, lines) = (self.outline, &self.outline.printout.lines);
        let mut row = RowCuts::default();
        if let Some(block) = (outline.is_form() && outline.period == 1).then(|| forms::block(outline)).flatten() {
            let unmapped = if block.has_remarks { Unmapped::Ignore } else { Unmapped::Reject };
            let matching = Match(Vec::from_iter(matches::label_of(&lines[outline.rows[0]])));
            let record = Record { block: true, unmapped, matching, ..Record::new(ROWS, self.fields(&block.cuts)) };
            self.add(record, &outline.rows, None);
            self.inside = block.lines;
            return row;
        }
        let has_no_columns =
            outline.period > 1 && outline.headings.main().is_none() && outline.template.columns.len() < 4;
        if outline.is_form() || has_no_columns {
            let record = self.labelled(&outline.rows, Purpose::Row);
            self.add(Record { name: ROWS.into(), ..record }, &outline.rows, None);
            self.entries[0].has_fixed_words = outline.is_form();
        } else {
            row = row_fields::of_rows(outline, hinted, is_print, self.weights);
            self.add_rows_in_columns(&mut row);
        }
        for line_type in outline.line_types.iter().filter(|line_type| line_type.role == Role::Line) {
            let line = (lines[line_type.lines[0]].line().index - lines[outline.rows[0]].line().index) as u32 + 1;
            let Record { fields, matching, unmapped, .. } = self.labelled(&line_type.lines, Purpose::Line);
            let record = &mut self.entries[0].record;
            record.fields.extend(fields.into_iter().map(|field| Field { line, ..field }));
            record.matching.0.extend(matching.0.into_iter().map(|condition| Condition { line, ..condition }));
            record.lines = line;
            if unmapped == Unmapped::Ignore {
                record.unmapped = unmapped;
            }
            self.inside.extend(&line_type.lines);
        }
        for line_type in outline.line_types.iter().filter(|line_type| line_type.role == Role::Part { heading: None }) {
            self.add_part(&line_type.lines, 0);
        }
        row
    }

    fn add_rows_in_columns(&mut self, row: &mut RowCuts<'a>) {
        let outline = self.outline;
        let (mut wraps, mut remarks) = (Vec::new(), Vec::new());
        for line_type in &outline.line_types {
            let Role::Wrap { above } = line_type.role else { continue };
            let fields = row_fields::of_wraps(outline, &line_type.lines, above, row);
            // A remark of its own keeps to none of the row's fields.
            if matches!(&fields[..], [first, _, ..] if !first.joins)
                && row_fields::cross_fields(outline, &line_type.lines, row)
            {
                remarks.push(&line_type.lines);
            } else {
                wraps.push(Wraps { above, lines: &line_type.lines, fields });
            }
        }
        // What a line above completes is not blank.
        let completed =
            wraps.iter().filter(|wraps| wraps.above).flat_map(|wraps| &wraps.fields).map(|wrapped| wrapped.field).min();
        let end = completed.map_or(row.cuts.len(), |field| field + 1);
        row_fields::fill_down(&mut row.cuts[..end], |nth| !outline.is_under_row(outline.rows[nth]));

        let fields = self.fields_of_rows(row, &wraps);
        self.add(Record::new(ROWS, fields), &outline.rows, None);
        wraps.into_iter().for_each(|wraps| self.add_wraps(wraps, row));
        remarks.into_iter().for_each(|lines| self.add_part(lines, 0));
    }

    fn fields_of_rows(&mut self, row: &RowCuts<'a>, wraps: &[Wraps<'a, '_>]) -> Vec<Field> {
        let mut cuts = row.cuts.clone();
        for wrapped in wraps.iter().flat_map(|wraps| &wraps.fields).filter(|wrapped| wrapped.joins) {
            cuts[wrapped.field].values.extend(&wrapped.cut.values);
            cuts[wrapped.field].stays_text |= wrapped.adds;
        }
        let mut fields = self.fields(&cuts);
        for nth in 0..fields.len() {
            if nth > 0 && cuts[nth].is_empty() && is_among_amounts(&fields, nth) {
                fields[nth] = fields[nth].read_as(&fields[nth - 1]);
            }
            fields[nth].fill_stops_at = fields[nth].fill_stops_at.take().map(|_| fields[nth - 1].name.clone());
            if fields[nth].fill.is_some() {
                self.doubts.push(of_field(&fields[nth].name, "is blank where it would repeat, and is filled down."));
            }
        }
        if let Some(position) = columns::loose_signs(&self.outline.printout.pick(&self.outline.rows), &row.inks) {
            let message =
                format!("Position {} holds signs that belong to no number yet. Join them to theirs.", position + 1);
            self.doubts.push(Diagnostic::doubt(Code::UnsureField, message));
        }
        // A line that is cut off lacks its last value. One among hundreds that lacks the last two is such a line.
        let is_cut_off = |nth: usize| row.cuts.iter().rev().take(2).all(|cut| cut.values[nth].is_empty());
        let is_due = |(field, cut): &(&mut Field, &Cut)| {
            let may_be_empty = field.skip || !field.notation.null_values.is_empty();
            let lacking: Vec<usize> = (0..cut.values.len()).filter(|&nth| !has_digit(cut.values[nth])).collect();
            let is_full = lacking.len() * 500 < cut.values.len() && lacking.into_iter().all(is_cut_off);
            !may_be_empty && cut.values.len() >= MANY_ROWS && is_full
        };
        // Where a last column of amounts is empty, next month's may have those of the one before it.
        let is_spare = |(field, cut): (&Field, &Cut)| field.field_type.is_number() && cut.is_empty();
        let ends_in_spare = fields.last().zip(cuts.last()).is_some_and(is_spare);
        let count = fields.len().saturating_sub(if ends_in_spare { 2 } else { 0 });
        if let Some((field, _)) = fields.iter_mut().zip(&row.cuts).take(count).rfind(is_due) {
            field.required = true;
        }
        fields
    }

    fn add_wraps(&mut self, Wraps { above, lines, fields }: Wraps, row: &RowCuts) {
        let headings = self.outline.headings_of(lines[0]).of_columns(&row.inks);
        let field = |wrapped: Wrapped| {
            let own = &self.entries[0].record.fields[wrapped.field];
            if wrapped.joins && !own.skip {
                return Field { name: own.name.clone(), ..wrapped.cut.field.read_as(own) };
            }
            let name = match &headings[wrapped.field] {
                Some(heading) if !own.name.starts_with(heading) => heading.clone(),
                _ if lines.len() * 2 > self.outline.rows.len() => format!("{} 2", own.name),
                _ => "Remark".into(),
            };
            let stays_text = lines.windows(2).any(|pair| pair[0] + 1 == pair[1]);
            self.fields(&[Cut { name: Some(name), stays_text, ..wrapped.cut }]).remove(0)
        };
        let record = Record::new(if above { "start" } else { "continuation" }, fields.into_iter().map(field).collect());
        self.add(Record { role: fanfold_mapping::Role::Part, above, ..record }, lines, Some(0));
    }
}

/// Whether a field stands between two amounts, or is the credit beside a debit.
fn is_among_amounts(fields: &[Field], nth: usize) -> bool {
    let is_amount = |field: &Field| field.field_type == FieldType::Decimal;
    is_amount(&fields[nth - 1])
        && (fields.get(nth + 1).is_some_and(is_amount) || words::is_debit(&fields[nth - 1].name))
}
