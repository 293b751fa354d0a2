//! What a job adds to a workbook besides its rows.

use std::collections::BTreeMap;

use super::listing::Listing;
use super::styles::Look;

/// What only the job's end can tell a workbook.
#[derive(Default)]
pub struct Cover {
    /// By table: its title, and the lines under that.
    pub above: BTreeMap<String, Vec<(String, Look)>>,
    /// By table: the files whose rows its total adds together, if they are several.
    pub files: BTreeMap<String, usize>,
    /// The sheets that follow the tables.
    pub listings: Vec<Listing>,
}
