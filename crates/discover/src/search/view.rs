//! The lines that a search looks at.

use fanfold_core::{Line, blank_borders};
use fanfold_mapping::Input;
use fanfold_protocol::Hint;

use super::one_table;
use super::printout::{self, Printout};
use crate::stretches::Stretches;

/// The readings are proposed and weighed on so many lines, and only the best is carried over the rest.
pub const STUDIED: usize = 1500;

/// The lines as the search sees them, and the settings under which the reader sees them so.
pub struct View {
    pub input: Input,
    pub(super) runs: Vec<Vec<Line>>,
    whole: bool,
}

impl View {
    pub fn new(Stretches { mut runs, whole }: Stretches, mut input: Input) -> Self {
        input.borders =
            !input.binary && printout::has_borders(runs.iter().flatten().filter(|line| !line.is_blank()).take(STUDIED));
        if input.borders {
            runs.iter_mut().for_each(|lines| blank_borders(lines));
        }
        Self { input, runs, whole }
    }

    /// The lines of one table, if a hint asks for that and the file has others.
    pub(super) fn narrowed(&self, hints: &[Hint]) -> Option<Self> {
        let number =
            hints.iter().rev().find_map(|hint| if let Hint::Only { only } = hint { Some(*only) } else { None })?;
        let (section, indexes) = one_table::find(&self.printout(), number)?;
        let own = self.runs[0].iter().filter(|line| indexes.contains(&line.index)).cloned().collect();
        let later = self.runs[1..].iter().filter(|_| section.until.is_empty()).cloned();
        let (runs, whole) = (std::iter::once(own).chain(later).collect(), self.whole || !section.until.is_empty());
        Some(Self { input: Input { section: Some(section), ..self.input.clone() }, runs, whole })
    }

    /// The first lines of a long file that is all here, and stretches of the rest down to its end.
    pub(super) fn thinned(&self, hints: &[Hint]) -> Option<Self> {
        const HEAD: usize = 1500;
        const WINDOWS: usize = 8;
        const WINDOW: usize = 150;
        let [lines] = &self.runs[..] else { return None };
        let has_late_hint = |last: &Line| hints.iter().filter_map(Hint::line).any(|number| number > last.number);
        if !self.whole || lines.len() < 2 * (HEAD + WINDOWS * WINDOW) || has_late_hint(&lines[HEAD - WINDOW]) {
            return None;
        }
        let window = |nth: usize| {
            let end = HEAD + (lines.len() - HEAD) * nth / WINDOWS;
            lines[end - WINDOW..end].to_vec()
        };
        let runs = std::iter::once(lines[..HEAD].to_vec()).chain((1..=WINDOWS).map(window)).collect();
        Some(Self { input: self.input.clone(), runs, whole: false })
    }

    pub fn printout(&self) -> Printout<'_> {
        let mut printout = Printout::new(&self.runs, self.whole);
        let is_typeset = self.input.sheet.is_some() || self.input.pdf.as_ref().is_some_and(|pdf| !pdf.stops.is_empty());
        printout.lines.iter_mut().for_each(|line| line.is_typeset = is_typeset);
        let widths =
            self.input.sheet.iter().filter_map(|settings| settings.widths.as_ref()).filter(|widths| widths.len() > 1);
        widths.flatten().for_each(|width| printout.cell_ends.push(printout.cell_ends.last().unwrap_or(&0) + width));
        printout
    }
}
