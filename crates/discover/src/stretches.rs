//! A sample's bytes as lines.

use std::borrow::Cow;

use fanfold_core::Line;

/// A sample's lines: runs of neighbours, the first of which starts the file.
#[derive(Clone, Debug, Default)]
pub struct Stretches {
    pub runs: Vec<Vec<Line>>,
    /// Whether these are all of the file's lines.
    pub whole: bool,
}

impl Stretches {
    /// With a run of neighbouring lines, unless the head has them already.
    pub fn including(&self, run: Vec<Line>) -> Cow<'_, Self> {
        let mut stretches = Cow::Borrowed(self);
        if run.last().is_some_and(|last| last.index >= self.head().len() as u64) {
            stretches.to_mut().runs.push(run);
        }
        stretches
    }

    /// The run that starts the file.
    pub fn head(&self) -> &[Line] {
        self.runs.first().map_or(&[], Vec::as_slice)
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> + Clone {
        self.runs.iter().flatten()
    }
}
