//! Importing layouts, and exporting them.

mod cases;
mod oversized;
mod recognition;
mod referee;

use std::collections::BTreeMap;
use std::sync::Arc;

use fanfold_core::{Program, RecordReader, Scratch, Table, WaitFor, Yield};
use fanfold_mapping::Mapping;

/// Each table as plain CSV. No line may be a reject.
fn tables(mapping: &Mapping, data: &[u8]) -> Result<BTreeMap<String, String>, String> {
    let mut reader = RecordReader::new(Arc::new(Program::new(mapping).unwrap()), "data", WaitFor::Everything);
    reader.lines().feed(data);
    reader.lines().finish();
    let started = |name: &str| {
        let table = Table::flat(mapping, name).unwrap();
        let header = table.columns.iter().map(|column| column.name.as_str()).collect::<Vec<_>>().join(",") + "\n";
        (table, header)
    };
    let mut tables: Vec<(Table, String)> = mapping.tables().into_iter().map(started).collect();
    loop {
        match reader.next(&mut Scratch::new(None)).map_err(|error| error.to_string())? {
            Yield::Batch(batch) => {
                for (table, text) in &mut tables {
                    for row in batch.good_rows().filter(|row| table.takes(row)) {
                        *text +=
                            &table.rows(&batch).values(row).map(|value| value.as_str()).collect::<Vec<_>>().join(",");
                        text.push('\n');
                    }
                }
            }
            Yield::Working | Yield::NeedBytes => {}
            Yield::End => break,
        }
    }
    match reader.first_reject() {
        Some(reject) => Err(format!("{reject:?}")),
        None => Ok(tables.into_iter().map(|(table, text)| (table.name, text)).collect()),
    }
}

/// The JSON files in a folder of the project's `tests`.
fn json_files(folder: &str) -> impl Iterator<Item = String> {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests").join(folder);
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension() == Some("json".as_ref())).map(|path| std::fs::read_to_string(path).unwrap())
}

fn from_hex(text: &str) -> Vec<u8> {
    let digits: Vec<u8> = text.chars().filter_map(|digit| digit.to_digit(16)).map(|digit| digit as u8).collect();
    digits.chunks(2).map(|pair| pair[0] << 4 | pair[1]).collect()
}
