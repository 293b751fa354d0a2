//! What an output's path is called, and where it leads.

use std::io;
use std::path::{Path, PathBuf};

/// Stands for standard output, on any system.
pub const STANDARD_OUTPUT: &str = "/dev/stdout";

pub fn name_of(path: &Path) -> String {
    if path == Path::new(STANDARD_OUTPUT) { "standard output".into() } else { path.display().to_string() }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that a path leads to through links, whether it exists or not.
pub fn behind_links(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let next = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    let last = std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS).find(|path| !path.is_symlink());
    let last = last.ok_or_else(|| io::Error::other("its links lead in a circle"))?;
    Ok(folder_of(&last).canonicalize()?.join(last.file_name().ok_or(io::ErrorKind::InvalidFilename)?))
}
