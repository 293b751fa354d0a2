//! The lines above a table whose fields come from a layout.

use fanfold_core::Line;

use super::choice::{self, Reading};
use super::columns;
use super::printout::Printout;
use super::weights::Weights;

/// What stands above a table's rows, as places among the lines.
#[derive(Clone, Copy, Debug, Default)]
pub struct Heading {
    /// How many lines it has.
    pub lines: usize,
    pub names: Option<usize>,
    pub is_underlined: bool,
}

/// For a file whose fields are known already. `head` has its first lines.
pub fn heading(head: &[Line]) -> Heading {
    let (runs, weights) = ([head[..head.len().min(columns::ENOUGH)].to_vec()], Weights::fitted());
    let printout = Printout::new(&runs, false);
    let readings = choice::readings(&printout, &[], weights);
    let Some((_, Reading { outline, .. })) = choice::weighed(&readings, weights).into_iter().next() else {
        return Heading::default();
    };
    let place = |line: &Line| head.partition_point(|other| other.index < line.index);
    let Some(names) = outline.headings.main().map(|names| place(names.line())) else { return Heading::default() };
    let below = &printout.lines[outline.headings.places.end];
    let last = below.rule_above.unwrap_or(printout.lines[outline.headings.places.end - 1].line());
    Heading { lines: place(last) + 1, names: Some(names), is_underlined: outline.headings.is_underlined }
}
