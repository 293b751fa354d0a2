//! The files that a job writes: which there are, what they are called, and their way out.

use std::collections::VecDeque;

use fanfold_core::{Batch, Program, Scratch, Table};
use fanfold_formats::{Archive, Cover, Helpers, Rows, Spool, Writer};
use fanfold_mapping::{Format, Mapping};
use fanfold_protocol::{Destination, Diagnostic};

pub const ARCHIVE: &str = "tables.zip";

struct File {
    /// Its place among `names`.
    number: usize,
    writer: Box<dyn Writer>,
    spool: Spool,
    is_whole: bool,
}

pub struct Files {
    mapping: Mapping,
    /// What each file holds: one table, or all.
    contents: Vec<Option<String>>,
    pub names: Vec<String>,
    /// The number of its first file among those of a batch.
    pub first: usize,
    is_for_program: bool,
    helpers: Helpers,
    open: Vec<File>,
    /// Files that have had their last row.
    closing: VecDeque<File>,
    pub archive: Option<Archive>,
    /// The share of the closing file that is written, if that takes time.
    pub share_written: Option<f64>,
    /// Of the files that are whole.
    pub overflow_sheets: u64,
}

impl Files {
    pub fn new(mapping: &Mapping, program: &Program, destination: Destination) -> Result<Self, Diagnostic> {
        let contents = contents(mapping, destination)?;
        let extension = mapping.output.format.extension();
        let mut files = Self {
            archive: (destination == Destination::FileOrZip && contents.len() > 1)
                .then(|| Archive::new(contents.len())),
            names: contents
                .iter()
                .map(|table| format!("{}.{extension}", table.as_deref().unwrap_or("tables")))
                .collect(),
            open: Vec::new(),
            mapping: mapping.clone(),
            first: 0,
            is_for_program: destination == Destination::Rows,
            helpers: Helpers::default(),
            closing: VecDeque::new(),
            share_written: None,
            overflow_sheets: 0,
            contents,
        };
        files.open(mapping, program).map(|()| files)
    }

    /// Before any rows: makes the writers, or makes them anew for the same tables with other columns.
    pub fn open(&mut self, mapping: &Mapping, program: &Program) -> Result<(), Diagnostic> {
        let open = |(number, table): (usize, &Option<String>)| {
            let mut writer: Box<dyn Writer> = match table.as_deref() {
                Some(table) if self.is_for_program => Box::new(Rows::new(Table::flat(mapping, table)?)),
                table => fanfold_formats::writer(mapping, program, table)?,
            };
            writer.take_helpers(self.helpers.clone());
            Ok(File { number, writer, spool: Spool::default(), is_whole: false })
        };
        self.open = self.contents.iter().enumerate().map(open).collect::<Result<_, Diagnostic>>()?;
        Ok(())
    }

    pub fn names(&self) -> Vec<String> {
        if self.archive.is_some() { vec![ARCHIVE.into()] } else { self.names.clone() }
    }

    pub fn take_helpers(&mut self, helpers: Helpers) {
        self.open.iter_mut().for_each(|file| file.writer.take_helpers(helpers.clone()));
        self.helpers = helpers;
    }

    pub fn write(&mut self, batch: &Batch, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        for file in &mut self.open {
            file.writer.write(batch, &mut file.spool, scratch)?;
            if self.archive.is_some() {
                file.spool.park(scratch)?;
            }
        }
        Ok(())
    }

    /// Whether each row is written with no regard to any other, so that several writers' texts can be joined.
    pub fn are_joinable(&self) -> bool {
        let is_flat = self.contents.iter().all(Option::is_some);
        let is_row_by_row = match self.mapping.output.format {
            Format::Csv | Format::Tsv | Format::Text => true,
            Format::Jsonl => is_flat,
            Format::Fixed => self.mapping.output.controls().next().is_none(),
            _ => false,
        };
        is_row_by_row && self.archive.is_none() && !self.is_for_program
    }

    /// What each file holds.
    pub fn contents(&self) -> &[Option<String>] {
        &self.contents
    }

    /// For joinable files: appends to each the rows that another writer has written for it, and leaves those empty.
    pub fn append(&mut self, texts: &mut [Vec<u8>], scratch: &mut Scratch) -> Result<(), Diagnostic> {
        self.write(&Batch::default(), scratch)?;
        for (File { spool, .. }, text) in self.open.iter_mut().zip(texts) {
            if spool.tail.is_empty() { std::mem::swap(&mut spool.tail, text) } else { spool.tail.append(text) }
        }
        Ok(())
    }

    /// For joinable files: leaves out the byte-order mark and the column names.
    pub fn skip_openings(&mut self, scratch: &mut Scratch) -> Result<(), Diagnostic> {
        self.write(&Batch::default(), scratch)?;
        self.open.iter_mut().for_each(|file| file.spool.tail.clear());
        Ok(())
    }

    /// Writes a finished record of a fixed-width output.
    pub fn write_record(&mut self, record: &[u8], scratch: &mut Scratch) -> Result<(), Diagnostic> {
        // Any byte-order mark comes first.
        self.write(&Batch::default(), scratch)?;
        self.open.iter_mut().for_each(|file| file.spool.tail.extend_from_slice(record));
        Ok(())
    }

    /// Ends the open files. Gives the number of formulas that were escaped.
    pub fn close(&mut self, mut cover: Cover, scratch: &mut Scratch) -> Result<u64, Diagnostic> {
        let mut escaped = 0;
        for mut file in self.open.drain(..) {
            file.writer.take_cover(&mut cover);
            file.writer.finish(&mut file.spool, scratch)?;
            escaped += file.writer.formulas_escaped();
            self.closing.push_back(file);
        }
        Ok(escaped)
    }

    /// Does a piece of the work that closing files have left, and says whether there was any.
    pub fn advance(&mut self, scratch: &mut Scratch) -> Result<bool, Diagnostic> {
        let Some(file) = self.closing.front_mut() else { return Ok(false) };
        if !file.is_whole {
            self.share_written = file.writer.write_held(&mut file.spool, scratch)?;
            file.is_whole = self.share_written.is_none();
            if file.is_whole {
                self.overflow_sheets += file.writer.overflow_sheets();
            }
            if self.archive.is_some() {
                file.spool.park(scratch)?;
            }
        } else if let Some((file, archive)) = self.closing.pop_front().zip(self.archive.as_mut()) {
            archive.add(self.names[file.number].clone(), file.spool);
        }
        Ok(true)
    }

    /// Replaces `bytes` with the next that are ready, and gives their file's place among [`names`](Self::names).
    pub fn take(&mut self, bytes: &mut Vec<u8>, scratch: &mut Scratch) -> Result<Option<usize>, Diagnostic> {
        if let Some(archive) = &mut self.archive {
            return Ok(archive.take(bytes, scratch)?.then_some(0));
        }
        for file in self.closing.iter_mut().chain(&mut self.open) {
            if file.spool.take(bytes, scratch)? {
                return Ok(Some(self.first + file.number));
            }
        }
        Ok(None)
    }
}

fn contents(mapping: &Mapping, destination: Destination) -> Result<Vec<Option<String>>, Diagnostic> {
    let output = &mapping.output;
    let tables = mapping.written_tables();
    let wants_one_file = match destination {
        Destination::File | Destination::Excerpt => true,
        Destination::Folder if !output.per_file => output.format == Format::Fixed,
        _ => output.holds_all_tables(),
    };
    match tables.len() {
        _ if destination == Destination::Nowhere => Ok(Vec::new()),
        _ if destination == Destination::Excerpt && output.format.is_container() => Ok(Vec::new()),
        0 => Err(Diagnostic::mapping("the mapping has no field to write. Add one, or choose the format text.")),
        2.. if destination == Destination::Rows => {
            Err(Diagnostic::mapping(format!("the mapping has several tables ({}). Choose one.", tables.join(", "))))
        }
        2.. if wants_one_file => Ok(vec![None]),
        _ => Ok(tables.into_iter().map(|table| Some(table.into())).collect()),
    }
}
