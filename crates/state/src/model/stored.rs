//! The mappings that the browser stores.

use fanfold_mapping::Mapping;

#[derive(Clone, Default)]
pub struct StoredMappings {
    /// The mapping that survives a reload and is tried on the next file.
    pub last: Option<Mapping>,
    pub saved: Vec<Mapping>,
    /// Work with no name, and named mappings as they were before an edit. Each has a number, and the latest comes last.
    pub earlier: Vec<(u32, Mapping)>,
    /// Those of either sort that were deleted since the page was opened.
    pub forgotten: Vec<Mapping>,
    pub forgotten_earlier: Vec<Mapping>,
    /// Counts the mappings that were shown.
    pub(crate) origins: u32,
    /// Among the earlier ones: the number of the mapping in hand, or of what it has replaced under its name.
    pub(crate) own_number: Option<u32>,
    pub(crate) has_warned: bool,
}

impl StoredMappings {
    pub fn named(&self, name: &str) -> Option<&Mapping> {
        self.saved.iter().find(|mapping| mapping.name == name)
    }

    /// Another mapping is in hand, whose edits must not take the place of the last one's.
    pub(crate) fn start_afresh(&mut self) {
        (self.origins, self.own_number) = (self.origins + 1, None);
    }
}
