//! Keeps a job from writing over what it reads, under any of a file's names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use fanfold_protocol::Diagnostic;

use super::paths::{behind_links, name_of};
use crate::sources::{STANDARD_INPUT, is_standard};

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    #[cfg(unix)]
    Inode(u64, u64),
    Path(PathBuf),
}

/// None for a device or a pipe, which may be named any number of times.
fn identity(path: &Path) -> Option<Identity> {
    match path.metadata() {
        Ok(found) if !found.is_file() => None,
        #[cfg(unix)]
        Ok(found) => {
            use std::os::unix::fs::MetadataExt;
            Some(Identity::Inode(found.dev(), found.ino()))
        }
        _ => path.canonicalize().or_else(|_| behind_links(path)).ok().map(Identity::Path),
    }
}

/// Refuses to write over an input, to write two things to one file, or to read standard input twice.
pub fn check_distinct<'a>(
    outputs: impl Iterator<Item = &'a Path>,
    inputs: impl Iterator<Item = &'a Path>,
) -> Result<(), Diagnostic> {
    let standard = Path::new(STANDARD_INPUT);
    let inputs: Vec<&Path> = inputs.map(|input| if is_standard(input) { standard } else { input }).collect();
    if inputs.iter().filter(|input| **input == standard).count() > 1 {
        return Err(Diagnostic::mapping("standard input can be read only once. Name a file."));
    }
    let (read, mut written): (HashSet<Identity>, _) =
        (inputs.into_iter().filter_map(identity).collect(), HashSet::new());
    for (output, identity) in outputs.filter_map(|output| Some((name_of(output), identity(output)?))) {
        if read.contains(&identity) {
            return Err(Diagnostic::mapping(format!(
                "{output} is read by this job, so it cannot be written too. Choose another name."
            )));
        }
        if !written.insert(identity) {
            return Err(Diagnostic::mapping(format!(
                "{output} is named for two outputs. Choose another name for one."
            )));
        }
    }
    Ok(())
}
