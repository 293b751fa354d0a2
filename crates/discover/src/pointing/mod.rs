//! Record types from lines that a person points at.

mod cutting;
mod labels;
mod nesting;
mod refining;
mod shapes;

use fanfold_core::Line;
use fanfold_mapping::{Condition, Field, Mapping, Match, Placement, Record, Role, Table, Unmapped, unused_name};
use fanfold_protocol::{Lesson, Meaning, Taught};

use crate::guess::framing;
use crate::guess::table::{self, begin_variously};
use crate::guess::type_codes::TypeCodes;
use crate::kinds::conditions::only;
use crate::kinds::corpus::Corpus;
use crate::kinds::{names, totals};
use crate::sample::{Sample, Stretches};

/// `stretches` must hold the line `example` and its neighbours.
pub fn teach(
    mapping: &Mapping,
    sample: &Sample,
    stretches: &Stretches,
    example: &Line,
    lesson: Lesson,
) -> Result<Taught, String> {
    if example.is_blank() {
        return Err("A blank line needs no kind. Select a line with text.".into());
    }
    let mut mapping = mapping.clone();
    let name = match lesson {
        Lesson::New(meaning) => {
            drop_stray_guess(&mut mapping, sample, stretches, meaning);
            add_kind(&mut mapping, stretches, example, meaning)?
        }
        Lesson::Is(kind) => refine(&mut mapping, kind, stretches, example, refining::widened)?,
        Lesson::IsNot(kind) => refine(&mut mapping, kind, stretches, example, refining::narrowed)?,
    };
    let kind = mapping.kind_named(&name).unwrap_or(0);
    let is_taken = matches!(lesson, Lesson::IsNot(_)) || give_way(&mut mapping, kind, stretches, example);
    mapping.forget_missing();

    let kinds = mapping.kinds();
    let remark = if !is_taken {
        let parent = kinds[kind].parent.map_or("", |parent| &kinds[parent].record.name);
        Some(format!(
            "“{name}” stands under “{parent}”, which is not open at this line. Move it in the tree, or make this line a new kind."
        ))
    } else if lesson == Lesson::New(Meaning::Total) && kinds[kind].record.is_unchecked_total() {
        Some("No sum or count of the rows equals a number here, so this total is not checked yet. Give the number and the rows’ amounts fields of their own; its sum is then offered on the right.".into())
    } else {
        None
    };
    Ok(Taught { mapping, kind, remark })
}

/// Replaces a kind's match with what `change` makes of it, and gives the kind's name.
fn refine(
    mapping: &mut Mapping,
    kind: usize,
    stretches: &Stretches,
    example: &Line,
    change: fn(&Corpus, usize, &Record, &Line) -> Match,
) -> Result<String, String> {
    let corpus = Corpus::new(mapping, stretches);
    let record = mapping.record_mut(kind).ok_or("That kind of line is gone.")?;
    record.matching = change(&corpus, kind, record, example);
    Ok(record.name.clone())
}

/// Has the kinds that are tried first give the example up, and says whether `kind` then takes it.
fn give_way(mapping: &mut Mapping, kind: usize, stretches: &Stretches, example: &Line) -> bool {
    for _ in 0..=kind {
        match Corpus::new(mapping, stretches).find(example).map(|seen| (seen.kind, seen.nth)) {
            Some((Some(taker), 1)) if taker < kind => {
                drop(refine(mapping, taker, stretches, example, refining::narrowed))
            }
            Some((taker, _)) => return taker.is_some(),
            None => break,
        }
    }
    true
}

/// The match for a line: a bank file's records are known by their code, headings and totals by
/// their words, and the rest by their shape.
fn match_for(corpus: &Corpus, example: &Line, meaning: Meaning) -> Match {
    if let Some(codes) = corpus.type_codes() {
        return codes.match_for(example);
    }
    let alike = shapes::lines_like(corpus, example);
    let is_shared = |label: &Condition| {
        let test = corpus.test(&only(label.clone()));
        // A line that is all label may be a title that happens to recur.
        let is_whole_line = label.text.as_deref() == Some(example.text().as_str().trim());
        alike.len() > 1
            && alike.iter().filter(|seen| test(seen.row.line)).count() * 10
                >= alike.len() * if is_whole_line { 10 } else { 6 }
    };
    match (meaning, labels::label(corpus, example, meaning)) {
        (Meaning::Total | Meaning::Ignore | Meaning::PageHeading, Some(label)) => only(label),
        (Meaning::GroupHeading | Meaning::Continuation, Some(label)) if is_shared(&label) => only(label),
        _ => shapes::by_shape(corpus, example, &alike),
    }
}

/// The data record that takes every line that is left.
fn catch_all(mapping: &Mapping) -> Option<usize> {
    mapping.kinds().iter().position(|kind| {
        kind.record.matching.is_empty() && kind.record.table_name().is_some() && kind.subtree.len() == 1
    })
}

fn add_kind(mapping: &mut Mapping, stretches: &Stretches, example: &Line, meaning: Meaning) -> Result<String, String> {
    // A record that takes every line would hide which lines are free, and later the damaged ones too.
    // So it is the one that learns what a detail is.
    let mut others = mapping.clone();
    let plain_table =
        catch_all(mapping).and_then(|kind| mapping.record(kind).cloned().inspect(|_| others.remove_kind(kind)));
    let learner = plain_table.filter(|_| meaning == Meaning::Detail);
    let corpus = Corpus::new(&others, stretches);

    let mut record = Record::new("", Vec::new());
    match meaning {
        Meaning::PageHeading => (record.matching, record.lines) = labels::page_heading(&corpus, example),
        _ => record.matching = match_for(&corpus, example, meaning),
    }
    let is_plain_ignore =
        |record: &&mut Record| record.role == Role::Ignore && record.lines == 1 && !record.matching.is_empty();
    if meaning == Meaning::Ignore
        && let Some(ignored) = mapping.records.iter_mut().find(is_plain_ignore)
    {
        ignored.matching = refining::either(&ignored.matching, record.matching);
        return Ok(ignored.name.clone());
    }
    let is_taken = |name: &str| mapping.kinds().iter().any(|kind| kind.record.name.eq_ignore_ascii_case(name));
    record.name = unused_name(&names::kind_name(&record.matching, meaning), is_taken);
    match meaning {
        Meaning::Ignore => record.role = Role::Ignore,
        Meaning::PageHeading => (record.role, record.unmapped) = (Role::Page, Unmapped::Ignore),
        _ => {
            record.role = if meaning == Meaning::Continuation { Role::Part } else { Role::Data };
            record.total = meaning == Meaning::Total;
            // A heading's fields reach the table through the rows under it.
            record.table =
                if matches!(meaning, Meaning::GroupHeading | Meaning::Total) { Table::None } else { Table::Own };
            cutting::cut(&mut record, &corpus, example, meaning, corpus.type_codes().is_none());
        }
    }
    if let Some(table) = learner {
        record = Record { matching: record.matching, ..table };
        *mapping = others;
    }

    let name = record.name.clone();
    if record.role == Role::Ignore || record.role == Role::Page {
        let first = if mapping.records.is_empty() { Placement::Inside(None) } else { Placement::Before(0) };
        mapping.insert_kind(record, first);
    } else {
        nesting::insert(mapping, record, meaning, stretches, example)?;
    }
    totals::add_checks(mapping, stretches, (meaning == Meaning::Total).then_some(&name));
    Ok(name)
}

/// A plain table that was guessed for a report or a bank file went astray, and so did its title lines.
/// One whose boundaries a person has set is kept.
fn drop_stray_guess(mapping: &mut Mapping, sample: &Sample, stretches: &Stretches, meaning: Meaning) {
    let Some(kind) = catch_all(mapping) else { return };
    let lines: Vec<&Line> = stretches.lines().filter(|line| !line.is_blank()).collect();
    let is_report = meaning == Meaning::GroupHeading
        || begin_variously(&lines)
        || TypeCodes::find(&lines, &mapping.input).is_some();
    let layout =
        |record: Option<&Record>| record.map(|record| record.fields.iter().map(Field::range).collect::<Vec<_>>());
    let guessed = || {
        let framed = framing::find(sample);
        table::guess(&framed.stretches, framed.input, &mut Vec::new())
    };
    if is_report && layout(guessed().records.first()) == layout(mapping.record(kind)) {
        mapping.remove_kind(kind);
        (mapping.input.add_lines, mapping.input.header) = (0, false);
    }
}
