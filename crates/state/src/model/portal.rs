//! What a portal, a site that has embedded the page, wants and has been told.

use fanfold_mapping::Mapping;
use fanfold_protocol::{Diagnostic, WantedColumn};

#[derive(Clone, Default)]
pub struct Portal {
    pub wanted: Vec<WantedColumn>,
    /// For each wanted column that has no match: the table's that it may be.
    pub likely_columns: Vec<Option<usize>>,
    /// Whether the sure matches are yet to be made in this mapping.
    pub(crate) owes_matches: bool,
    /// Whether this file has been imported with this mapping, and so must not be again.
    pub has_imported: bool,
    /// The mapping and the failure as the portal last knew them.
    pub(crate) mapping: Mapping,
    pub(crate) failure: Option<Diagnostic>,
}
