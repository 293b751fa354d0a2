//! What a lesson does, in words.

use fanfold_protocol::{Effect, Lesson, Meaning, Tally, plural, thousands};

/// Columns that are named before the rest are counted.
const NAMED: usize = 3;

pub fn in_words(lesson: Lesson, effect: &Effect) -> String {
    let Effect { lines, before, after, gained, lost, .. } = effect;
    let changes_nothing = *lines == 0 && before == after && gained.is_empty() && lost.is_empty();
    let sentences = [
        if changes_nothing { Some("Nothing changes.".into()) } else { of_lines(lesson, *lines, effect.dropped) },
        of_columns("Adds", gained),
        of_columns("Takes away", lost),
        Some(of_counts(*before, *after)),
        effect
            .is_unchecked_total
            .then(|| "No sum of the rows above this line equals a number on it, so it is not checked.".into()),
        effect.is_partial.then(|| "That is counted near the file’s start.".into()),
    ];
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}

fn of_lines(lesson: Lesson, count: u64, dropped: u64) -> Option<String> {
    let lines = plural(count, "line");
    (count > 0).then(|| match lesson {
        Lesson::New(Meaning::Ignore) | Lesson::Without { .. } => format!("Leaves out {lines}."),
        Lesson::OnlyTable => "Reads this table alone.".into(),
        _ if dropped > 0 => format!("Reads {lines} anew, and leaves out {} of them.", thousands(dropped)),
        _ => format!("Reads {lines} anew."),
    })
}

pub fn listed(names: &[String]) -> String {
    let quoted: Vec<String> = names.iter().take(NAMED).map(|name| format!("“{name}”")).collect();
    match (&quoted[..], names.len()) {
        ([first @ .., last], 2..=NAMED) => format!("{} and {last}", first.join(", ")),
        (_, ..=NAMED) => quoted.concat(),
        (_, count) => format!("{} and {} more", quoted.join(", "), count - NAMED),
    }
}

fn of_columns(verb: &str, names: &[String]) -> Option<String> {
    (!names.is_empty())
        .then(|| format!("{verb} the column{} {}.", if names.len() > 1 { "s" } else { "" }, listed(names)))
}

fn of_counts(before: Tally, after: Tally) -> String {
    let change = |what: &str, old: u64, new: u64| {
        (old != new).then(|| format!("{what} go from {} to {}.", thousands(old), thousands(new)))
    };
    let differing = |tally: Tally| tally.totals_checked - tally.totals_agreed;
    let staying = [
        (before.rows == after.rows).then(|| plural(after.rows, "row")),
        (before.totals_agreed == after.totals_agreed && after.totals_agreed > 0)
            .then(|| plural(after.totals_agreed, "total")),
    ];
    let staying = Vec::from_iter(staying.into_iter().flatten()).join(" and ");
    let sentences = [
        change("Rows", before.rows, after.rows),
        change("Totals that agree", before.totals_agreed, after.totals_agreed),
        change("Totals that differ", differing(before), differing(after)),
        change("Rejected lines", before.rejected, after.rejected),
        (!staying.is_empty()).then(|| format!("There are still {staying}.").replace("are still 1 ", "is still 1 ")),
    ];
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}
