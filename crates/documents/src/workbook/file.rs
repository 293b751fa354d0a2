//! A workbook's bytes, and the refusal of one that is damaged or too large.

use std::io::{Cursor, Read};
use std::sync::Arc;

use fanfold_mapping::{Code, Diagnostic, limits};

pub type Bytes = Cursor<Arc<[u8]>>;

pub fn damaged(why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::refusal(
        Code::Damaged,
        format!("the workbook is damaged ({why}). Get a fresh copy, or save it again in Excel."),
    )
}

pub fn too_large() -> Diagnostic {
    let most = limits::UNPACKED_BYTES / 1_000_000;
    Diagnostic::refusal(Code::TooLarge, format!("the workbook unpacks to more than {most} MB. Save its sheet as CSV."))
}

/// A zip may state any size, so each part is measured. That also tries its checksum.
pub fn check_zip(bytes: &[u8]) -> Result<(), Diagnostic> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if !["xl/workbook.xml", "xl/workbook.bin", "content.xml"].iter().any(|name| zip.index_for_name(name).is_some()) {
        return Err(Diagnostic::refusal(
            Code::NotText,
            "this is an Office file that is no workbook, or a zip in a place where one file is read. Unpack a zip first.",
        ));
    }
    let mut left = limits::UNPACKED_BYTES as u64;
    for place in 0..zip.len() {
        let part = zip.by_index(place).map_err(damaged)?;
        let (stated, mut part) = (part.size(), part.take(left + 1));
        let size =
            if stated > left { stated } else { std::io::copy(&mut part, &mut std::io::sink()).map_err(damaged)? };
        left = left.checked_sub(size).ok_or_else(too_large)?;
    }
    Ok(())
}
