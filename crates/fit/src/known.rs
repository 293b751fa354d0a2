//! Files whose right tables are known. Each has a folder with `about.json`, the file that it names, and `expected.csv`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
pub use fanfold_generator::{Column, Sort};

#[derive(Clone)]
pub struct Known {
    pub name: String,
    pub bytes: Vec<u8>,
    pub columns: Vec<Column>,
    /// The number of a line of its first row.
    pub row_line: u64,
}

pub fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Known {
    pub fn rows(&self) -> usize {
        self.columns[0].cells.len()
    }

    pub fn generated(seed: u64) -> Self {
        let fanfold_generator::Report { text, columns, row_line, .. } = fanfold_generator::report(seed);
        Self { name: format!("generated-{seed}"), bytes: text.into(), columns, row_line }
    }

    /// None for a bank file or a PDF, which the search is not for.
    fn read(folder: &Path) -> Result<Option<Self>> {
        let about: serde_json::Value = serde_json::from_slice(&fs::read(folder.join("about.json"))?)?;
        if about["kind"] == "bank" || about["kind"] == "pdf" {
            return Ok(None);
        }
        let mut table = csv::Reader::from_path(folder.join("expected.csv"))?;
        let column = |heading: &str| {
            let (name, sort) = heading.split_once(':').unwrap_or((heading, ""));
            let sort = match sort {
                "number" | "number-comma" => Sort::Number { decimal_comma: sort == "number-comma" },
                "date" => Sort::Date,
                "carried" => Sort::Carried,
                "optional" => Sort::Optional,
                _ => Sort::Text,
            };
            Column { name: name.into(), sort, cells: Vec::new() }
        };
        let mut columns: Vec<Column> = table.headers()?.iter().map(column).collect();
        for row in table.records() {
            columns.iter_mut().zip(&row?).for_each(|(column, cell)| column.cells.push(squeezed(cell)));
        }
        Ok(Some(Self {
            name: folder.file_name().unwrap_or_default().to_string_lossy().into(),
            bytes: fs::read(folder.join(about["file"].as_str().context("about.json names no file")?))?,
            columns,
            row_line: about["row_line"].as_u64().unwrap_or(1),
        }))
    }
}

/// Each of the folders is a file's own, or holds such folders.
pub fn read_all(folders: &[PathBuf]) -> Result<Vec<Known>> {
    let mut found = Vec::new();
    for folder in folders {
        let mut inner: Vec<PathBuf> = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
        inner.sort();
        for own in inner.iter().chain([folder]).filter(|own| own.join("expected.csv").exists()) {
            found.extend(Known::read(own).with_context(|| own.display().to_string())?);
        }
    }
    Ok(found)
}
