//! A zip of files, which stands for those files.

use std::io::{Read, Seek};

use fanfold_mapping::{Code, Diagnostic, limits};
use zip::ZipArchive;

/// Office and OpenDocument files are zips too, with one of these at the top.
const OFFICE_PARTS: [&str; 2] = ["[Content_Types].xml", "mimetype"];

pub struct Archive<R> {
    zip: ZipArchive<R>,
    /// In order, with their folders.
    pub names: Vec<String>,
    places: Vec<usize>,
}

fn unreadable(why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::refusal(
        Code::Damaged,
        format!("it cannot be taken out of its zip ({why}). Unpack the zip, or get a fresh copy."),
    )
}

/// Folders, and what Windows and macOS add to them, are nobody's files.
fn is_wanted(name: &str) -> bool {
    let own = name.rsplit(['/', '\\']).next().unwrap_or(name);
    !own.is_empty() && !own.starts_with('.') && !["Thumbs.db", "desktop.ini"].contains(&own)
}

impl<R: Read + Seek> Archive<R> {
    /// None for any other file, a workbook too.
    pub fn open(mut file: R) -> Result<Option<Self>, Diagnostic> {
        let mut head = [0; 2];
        let is_zip = file.read_exact(&mut head).is_ok() && head == *b"PK";
        if !is_zip {
            return Ok(None);
        }
        let Ok(zip) = ZipArchive::new(file) else { return Ok(None) };
        if OFFICE_PARTS.iter().any(|name| zip.index_for_name(name).is_some()) {
            return Ok(None);
        }
        let mut files = Vec::new();
        for (place, name) in zip.file_names().enumerate() {
            files.push((name.map_err(unreadable)?.into_owned(), place));
        }
        files.sort();
        let (names, places): (Vec<_>, _) = files.into_iter().filter(|(name, _)| is_wanted(name)).unzip();
        if names.is_empty() {
            return Err(Diagnostic::refusal(Code::NotText, "the zip holds no file."));
        } else if names.len() > limits::ZIP_FILES || zip.decompressed_size() > Some(limits::UNPACKED_BYTES as u128) {
            let (files, most) = (limits::ZIP_FILES, limits::UNPACKED_BYTES / 1_000_000);
            let message = format!("a zip may hold at most {files} files and {most} MB. Unpack it first.");
            return Err(Diagnostic::refusal(Code::TooLarge, message));
        }
        Ok(Some(Self { zip, names, places }))
    }

    /// The file with the nth of the names.
    pub fn read(&mut self, nth: usize) -> Result<Vec<u8>, Diagnostic> {
        let file = self.zip.by_index(self.places[nth]).map_err(unreadable)?;
        let (stated, mut bytes) = (file.size().min(limits::UNPACKED_BYTES as u64), Vec::new());
        let read = file.take(stated + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        if read as u64 != stated {
            return Err(unreadable("it is not of its stated size"));
        }
        Ok(bytes)
    }
}
