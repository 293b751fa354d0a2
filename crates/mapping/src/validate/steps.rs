//! The rules for `steps` and `results`. Columns and expressions are checked where they are compiled.

use super::field;
use super::record::file_name;
use super::verdict::{Verdict, at, require};
use crate::field::Field;
use crate::input::Input;
use crate::limits;
use crate::mapping::{Join, Mapping, ResultTable, Step};
use crate::names::suggestion;
use crate::output::Format;
use crate::record::Record;
use crate::step_settings::{Split, Unpivot};

pub fn steps(mapping: &Mapping) -> Verdict {
    if !mapping.has_steps() {
        return Ok(());
    }
    let joins = mapping.all_joins();
    let all = || joins.iter().map(|join| &join.mapping).chain([mapping]);
    let count = all().flat_map(Mapping::all_steps).count();
    require(count <= limits::STEPS, format_args!("a mapping may have at most {} steps", limits::STEPS))?;
    let count = all().flat_map(|mapping| &mapping.results).count();
    require(count <= limits::RESULTS, format_args!("a mapping may have at most {} results", limits::RESULTS))?;
    require(mapping.output.format != Format::Text, "the format text has no columns, so it cannot go with steps")?;
    require(!mapping.output.per_file || joins.is_empty(), "per_file cannot go with a join")?;
    let read = mapping.tables();
    require(!read.is_empty(), "steps act on a table, and the mapping has no field")?;
    if !mapping.steps.is_empty() && read.len() > 1 {
        require(
            mapping.results.is_empty(),
            "with several tables and results, move steps to a result of their table's name",
        )?;
        one_table(mapping, "steps act on")?;
    }
    for (number, join) in joins.iter().enumerate() {
        require(
            joins[..number].iter().all(|other| other.source != join.source),
            format_args!("two joins have the source \"{}\"; rename one", join.source),
        )?;
    }
    in_order(&mapping.steps)?;
    for (place, own) in mapping.results.iter().enumerate() {
        at(format_args!("result \"{}\"", own.name), result(own, &mapping.results[..place], mapping))?;
        in_order(&own.steps).map_err(|what| what.in_result(&own.name))?;
    }
    Ok(())
}

fn in_order(steps: &[Step]) -> Verdict {
    (1..).zip(steps).try_for_each(|(number, each)| step(each).map_err(|what| what.in_step(number, each.name())))
}

fn result(ResultTable { name, from, .. }: &ResultTable, earlier: &[ResultTable], mapping: &Mapping) -> Verdict {
    file_name(name)?;
    let read = mapping.tables();
    let earlier = Vec::from_iter(earlier.iter().map(|result| result.name.as_str()));
    let mut others = earlier.iter().chain(read.iter().filter(|table| *table != name));
    require(
        others.all(|other| other.to_lowercase() != name.to_lowercase()),
        "another table has this name; rename one",
    )?;
    let starts = [&read[..], &earlier].concat();
    match from.as_deref() {
        _ if read.contains(&name.as_str()) => require(
            from.as_ref().is_none_or(|from| from == name) && mapping.steps.is_empty(),
            "a table that is read has this name; rename it",
        ),
        Some(from) => require(
            starts.contains(&from),
            format_args!("from names no table or earlier result \"{from}\"; {}", suggestion(from, &starts)),
        ),
        None => {
            require(read.len() == 1, format_args!("say with from which table it starts from ({})", read.join(", ")))
        }
    }
}

fn one_table(mapping: &Mapping, need: &str) -> Verdict {
    let tables = mapping.all_tables();
    require(!tables.is_empty(), format_args!("{need} a table, and the mapping has no field"))?;
    require(
        mapping.only_table().is_some(),
        format_args!("{need} one table, and there are several ({}); choose it with output.table", tables.join(", ")),
    )
}

fn step(step: &Step) -> Verdict {
    match step {
        Step::Filter(_) | Step::Distinct(_) | Step::Compute(_) | Step::Carry(_) => Ok(()),
        Step::RunningTotal(_) | Step::Share(_) | Step::Previous(_) => Ok(()),
        Step::Select(names) | Step::Sort(names) | Step::Merge(names) => require(!names.is_empty(), "it needs a column"),
        Step::Aggregate(aggregate) => {
            require(aggregate.by.len() + aggregate.values.len() > 0, "it needs a column in by, or a value")
        }
        Step::Split(each) => return split(each),
        Step::SplitRows(split) => require(split.at.as_deref() != Some(""), "at cannot be empty"),
        Step::Join(each) => join(each),
        Step::Pivot(pivot) => require(
            pivot.columns.len() <= limits::PIVOT_COLUMNS,
            format_args!("it may have at most {} columns", limits::PIVOT_COLUMNS),
        ),
        Step::Unpivot(each) => unpivot(each),
        Step::Compare(compare) => require(!compare.on.is_empty(), "on needs a column").and(require(
            compare.between.as_ref().is_none_or(|[one, other]| one != other),
            "between needs two periods",
        )),
    }?;
    let is_name = |name: &&String| !name.trim().is_empty() && !name.contains('\0');
    require(step.names_made().iter().all(is_name), "every column needs a name")
}

fn unpivot(Unpivot { values, groups, .. }: &Unpivot) -> Verdict {
    require(!values.is_empty() && !groups.is_empty(), "it needs a name in values, and a group of columns")?;
    require(
        groups.len().saturating_mul(values.len()) <= limits::FIELDS,
        format_args!("it may take at most {} columns", limits::FIELDS),
    )?;
    require(
        groups.iter().all(|group| group.columns.len() == values.len()),
        "each group needs as many columns as there are values; write \"\" for one that it lacks",
    )
}

fn split(Split { fields, .. }: &Split) -> Verdict {
    require((1..=limits::FIELDS).contains(&fields.len()), format_args!("it needs 1 to {} fields", limits::FIELDS))?;
    for field in fields {
        at(format_args!("field \"{}\"", field.name), field_of_split(field))?;
    }
    Ok(())
}

fn field_of_split(field: &Field) -> Verdict {
    let is_plain = field.origin().is_none() && field.fill.is_none() && field.check.is_none() && !field.is_binary();
    require(is_plain, "a field of a split takes no from, fill or check, and is not packed or binary")?;
    let is_fixed = !field.place.floats() && !field.pushes && !field.notation.takes_year();
    require(is_fixed, "a field of a split has a start and a length, and takes no pushes, year_from or year_until")?;
    field::for_reading(field, &Record::new("", Vec::new()), &Input::default())
}

fn join(join: &Join) -> Verdict {
    require(!join.source.trim().is_empty() && !join.source.contains('='), "source needs a name, with no = in it")?;
    require(!join.on.is_empty(), "on needs a column")?;
    require(join.right_keys().len() == join.on.len(), "right_on needs as many columns as on")?;
    let valid = join.mapping.validate();
    at("its mapping", valid.and_then(|()| one_table(&join.mapping, "a join takes")))
}
