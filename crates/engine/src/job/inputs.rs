//! What a job reads: the main input, and before it the right side of each join.

use std::collections::VecDeque;
use std::sync::Arc;

use fanfold_core::{Program, RecordReader, WaitFor};
use fanfold_mapping::{Mapping, suggestion};
use fanfold_protocol::{Code, Diagnostic, Options, Repair};
use fanfold_sources::Unpacker;

use super::audit::InputEntry;
use crate::account::Account;

/// Files that one mapping reads as one.
pub struct Input {
    /// None for the main input.
    pub source: Option<String>,
    pub mapping: Mapping,
    pub program: Arc<Program>,
    pub account: Account,
    /// The places of its files that are yet to be opened.
    pub unopened: VecDeque<usize>,
}

/// The file being read.
pub struct OpenFile {
    pub number: usize,
    pub unpacker: Unpacker,
    pub reader: RecordReader,
    pub offset: u64,
    pub ended: bool,
    /// Once it has ended, if its digest is taken.
    pub entry: InputEntry,
}

impl Input {
    pub fn new(
        source: Option<&str>,
        mapping: &Mapping,
        program: Arc<Program>,
        files: usize,
        options: &Options,
    ) -> Self {
        let is_main = |file: &usize| !options.sources.values().any(|places| places.contains(file));
        let own = source.and_then(|source| options.sources.get(source));
        let unopened =
            own.map_or_else(|| (0..files).filter(is_main).collect(), |places| places.iter().copied().collect());
        Self {
            source: source.map(String::from),
            mapping: mapping.clone(),
            program,
            account: Account::new(mapping),
            unopened,
        }
    }

    pub fn wait_for(&self, keep_going: bool) -> WaitFor {
        if keep_going || self.mapping.input.max_rows.is_some() { WaitFor::Everything } else { WaitFor::Parts }
    }

    pub fn open_next(&mut self, names: &[String], keep_going: bool) -> Option<OpenFile> {
        let wait_for = self.wait_for(keep_going);
        self.unopened.pop_front().map(|number| OpenFile {
            number,
            unpacker: Unpacker::new(self.mapping.input.document()),
            reader: RecordReader::new(self.program.clone(), &names[number], wait_for),
            offset: 0,
            ended: false,
            entry: InputEntry::default(),
        })
    }
}

/// Every join needs its files, and no file may be given for a join that there is not.
pub fn check_sources(mapping: &Mapping, files: usize, options: &Options) -> Result<(), Diagnostic> {
    let wanted: Vec<&str> = mapping.joins().into_iter().map(|join| join.source.as_str()).collect();
    let known: Vec<&str> = mapping.all_joins().into_iter().map(|join| join.source.as_str()).collect();
    if let Some(name) = options.sources.keys().find(|name| !known.contains(&name.as_str())) {
        return Err(Diagnostic::mapping(format!("no join has the source \"{name}\"; {}", suggestion(name, &known))));
    }
    let has_files = |places: &Vec<usize>| !places.is_empty() && places.iter().all(|place| *place < files);
    match wanted.iter().find(|name| !options.sources.get(**name).is_some_and(has_files)) {
        Some(name) => {
            let missing = Diagnostic::mapping(format!("a join needs the source \"{name}\".")).with_code(Code::NoSource);
            Err(missing.with_value("source", name).with_repair(Repair::GiveSource))
        }
        None => Ok(()),
    }
}
