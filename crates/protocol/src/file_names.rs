//! The parts of a path, whichever system wrote it.

/// A file's name, less its folders.
pub fn name_of(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// That, less its extension, and a `.gz` after that.
pub fn stem_of(path: &str) -> &str {
    let name = name_of(path);
    let name = name.strip_suffix(".gz").unwrap_or(name);
    name.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty()).unwrap_or(name)
}
