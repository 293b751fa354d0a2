//! The first file and its work, while a join's file is being mapped.

use fanfold_mapping::Mapping;

use super::command::File;
use super::history::History;
use super::seen::Columns;
use super::shared::Shared;
use super::stored::StoredMappings;
use super::work::WorkInProgress;

#[derive(Clone)]
pub struct SetAside {
    pub files: Vec<File>,
    pub mapping: Mapping,
    pub work: WorkInProgress,
    pub stored: Shared<StoredMappings>,
    pub history: History,
    /// The join's place among the steps; past their end for a new one.
    pub place: usize,
    pub table: String,
    /// Those of the join's two sides.
    pub columns: Columns,
    pub right_columns: Columns,
}
