//! The rules for `steps`. Columns and expressions are checked where they are compiled.

use super::{Verdict, at, field, require};
use crate::{Field, Format, Input, Join, Mapping, Record, Split, Step, limits};

pub fn steps(mapping: &Mapping) -> Verdict {
    if mapping.steps.is_empty() {
        return Ok(());
    }
    let joins = mapping.joins();
    let count = mapping.steps.len() + joins.iter().map(|join| join.mapping.steps.len()).sum::<usize>();
    require(count <= limits::STEPS, format_args!("a mapping may have at most {} steps", limits::STEPS))?;
    require(mapping.output.format != Format::Text, "the format text has no columns, so it cannot go with steps")?;
    require(!mapping.output.per_file || joins.is_empty(), "per_file cannot go with a join")?;
    one_table(mapping, "steps act on")?;
    for (number, join) in joins.iter().enumerate() {
        require(
            joins[..number].iter().all(|other| other.source != join.source),
            format_args!("two joins have the source \"{}\"; rename one", join.source),
        )?;
    }
    (1..)
        .zip(&mapping.steps)
        .try_for_each(|(number, each)| step(each).map_err(|what| what.in_step(number, each.name())))
}

fn one_table(mapping: &Mapping, need: &str) -> Verdict {
    let tables = mapping.tables();
    require(!tables.is_empty(), format_args!("{need} a table, and the mapping has no field"))?;
    require(
        mapping.only_table().is_some(),
        format_args!("{need} one table, and there are several ({}); choose it with output.table", tables.join(", ")),
    )
}

fn step(step: &Step) -> Verdict {
    let named = |name: &str| require(!name.trim().is_empty() && !name.contains('\0'), "every column needs a name");
    match step {
        Step::Filter(_) | Step::Distinct(_) => Ok(()),
        Step::Compute(computed) => named(&computed.name),
        Step::Select(names) | Step::Sort(names) | Step::Merge(names) => require(!names.is_empty(), "it needs a column"),
        Step::Aggregate(aggregate) => {
            require(aggregate.by.len() + aggregate.values.len() > 0, "it needs a column in by, or a value")?;
            aggregate.values.iter().try_for_each(|value| named(&value.name))
        }
        Step::Split(each) => split(each),
        Step::SplitRows(split) => require(split.at.as_deref() != Some(""), "at cannot be empty"),
        Step::Join(each) => join(each),
    }
}

fn split(Split { fields, .. }: &Split) -> Verdict {
    require((1..=limits::FIELDS).contains(&fields.len()), format_args!("it needs 1 to {} fields", limits::FIELDS))?;
    let is_plain =
        |field: &Field| field.origin().is_none() && field.fill.is_none() && field.check.is_none() && !field.is_binary();
    fields.iter().try_for_each(|each| {
        let is_fixed = !each.place.floats() && !each.pushes && !each.notation.takes_year();
        let plain =
            require(is_plain(each), "a field of a split takes no from, fill or check, and is not packed or binary")
                .and(require(
                    is_fixed,
                    "a field of a split has a start and a length, and takes no pushes, year_from or year_until",
                ));
        let valid = plain.and_then(|()| field::for_reading(each, &Record::new("", Vec::new()), &Input::default()));
        at(format_args!("field \"{}\"", each.name), valid)
    })
}

fn join(join: &Join) -> Verdict {
    require(!join.source.trim().is_empty() && !join.source.contains('='), "source needs a name, with no = in it")?;
    require(!join.on.is_empty(), "on needs a column")?;
    require(join.right_keys().len() == join.on.len(), "right_on needs as many columns as on")?;
    let valid = join.mapping.validate();
    at("its mapping", valid.and_then(|()| one_table(&join.mapping, "a join takes")))
}
