//! The limit on patterns, each of which may take megabytes once it is compiled.

use super::verdict::{Verdict, require};
use crate::expression::Expression;
use crate::field::Field;
use crate::limits;
use crate::mapping::{Mapping, Step};
use crate::matching::Match;

pub fn patterns(mapping: &Mapping) -> Verdict {
    let joined = mapping.all_joins().into_iter().map(|join| &join.mapping);
    require(
        joined.chain([mapping]).map(in_mapping).sum::<usize>() <= limits::PATTERNS,
        format_args!(
            "a mapping may have at most {} regular expressions and LIKEs; use text, mask or IN for some",
            limits::PATTERNS
        ),
    )
}

fn in_mapping(mapping: &Mapping) -> usize {
    let records = mapping.record_types().into_iter().map(|record_type| record_type.record);
    let in_records =
        records.map(|record| in_match(&record.matching) + in_match(&record.until) + in_fields(&record.fields));
    let in_input = mapping.input.matches().into_iter().map(|(_, matching)| in_match(matching));
    let in_controls = mapping.output.controls().map(|control| in_fields(&control.fields));
    in_records.chain(in_input).chain(in_controls).chain(mapping.all_steps().map(in_step)).sum()
}

fn in_match(matching: &Match) -> usize {
    matching.conditions().iter().filter(|test| test.regex.is_some()).count()
}

fn in_fields(fields: &[Field]) -> usize {
    let formulas = fields.iter().flat_map(|field| field.check.iter().chain(&field.writing.value));
    fields.iter().filter(|field| field.extract.is_some()).count()
        + formulas.map(|text| in_expression(text)).sum::<usize>()
}

fn in_step(step: &Step) -> usize {
    match step {
        Step::Split(split) => in_fields(&split.fields),
        Step::Join(_) => 0,
        _ => step.clone().expressions().into_iter().map(|text| in_expression(text)).sum(),
    }
}

fn in_expression(text: &str) -> usize {
    Expression::parse(text).map_or(0, |tree| tree.calls(&["like", "ilike", "regexp_like", "regexp_sum"]))
}
