//! File patterns, for shells that do not expand them.

use std::io;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

/// Brackets alone make none, since names such as `pay[1].txt` are common.
pub fn is_pattern(argument: &Path) -> bool {
    !argument.exists() && argument.to_string_lossy().contains(['*', '?'])
}

/// The files that match, in order. A name that is not UTF-8 matches like any other.
pub fn matching(pattern: &Path) -> io::Result<Vec<PathBuf>> {
    let mut found = vec![PathBuf::new()];
    for part in pattern.iter() {
        let each = found.iter().map(|folder| matching_in(folder, Path::new(part)));
        found = each.collect::<io::Result<Vec<_>>>()?.concat();
    }
    found.retain(|path| path.exists() && !path.is_dir());
    found.sort();
    Ok(found)
}

fn matching_in(folder: &Path, part: &Path) -> io::Result<Vec<PathBuf>> {
    let (text, listed) = (part.to_string_lossy(), Path::new(".").join(folder));
    if !text.contains(['*', '?', '[']) || folder.join(part).exists() {
        return Ok(vec![folder.join(part)]);
    } else if !listed.is_dir() {
        return Ok(Vec::new());
    }
    let pattern = Pattern::new(&text).map_err(io::Error::other)?;
    let options =
        MatchOptions { require_literal_leading_dot: true, case_sensitive: !cfg!(windows), ..MatchOptions::new() };
    let is_any_depth = text == "**";
    let mut found = Vec::from_iter(is_any_depth.then(|| folder.to_owned()));
    for entry in listed.read_dir()? {
        let entry = entry?;
        let (name, path) = (entry.file_name(), folder.join(entry.file_name()));
        if is_any_depth {
            let is_visible_folder = entry.file_type()?.is_dir() && !name.to_string_lossy().starts_with('.');
            if is_visible_folder {
                found.extend(matching_in(&path, part)?);
            }
        } else if pattern.matches_with(&name.to_string_lossy(), options) {
            found.push(path);
        }
    }
    Ok(found)
}
