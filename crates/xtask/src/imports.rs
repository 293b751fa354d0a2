//! Holds the reader to having no circle of imports, so that it can be read from the bottom up.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};
use xshell::Shell;

const CORE: &str = "crates/core/src";

/// A module's path from the crate's root.
type Module = Vec<String>;

pub fn check(shell: &Shell) -> Result<()> {
    let mut sources = BTreeMap::new();
    read_modules(shell, Path::new(CORE), &[], &mut sources)?;
    let mut left: BTreeMap<&Module, BTreeSet<&Module>> =
        sources.iter().map(|(module, source)| (module, imports_of(module, source, &sources))).collect();
    // A module that imports none of those left is in no circle.
    while let Some(&free) = left.keys().find(|module| left[*module].iter().all(|other| !left.contains_key(other))) {
        left.remove(free);
    }
    let names: Vec<String> = left.keys().map(|module| module.join("::")).collect();
    ensure!(
        names.is_empty(),
        "these modules of {CORE} are in a circle of imports, or import one: {}",
        names.join(", ")
    );
    Ok(())
}

fn read_modules(shell: &Shell, folder: &Path, parent: &[String], found: &mut BTreeMap<Module, String>) -> Result<()> {
    for path in shell.read_dir(folder)? {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let own = (name != "mod" && name != "lib").then_some(name);
        let module: Module = parent.iter().cloned().chain(own).collect();
        if path.is_dir() {
            read_modules(shell, &path, &module, found)?;
        } else {
            found.insert(module, shell.read_file(path)?);
        }
    }
    Ok(())
}

/// The other modules that its paths lead into. Comments and tests do not count.
fn imports_of<'a>(module: &Module, source: &str, all: &'a BTreeMap<Module, String>) -> BTreeSet<&'a Module> {
    let code = source.lines().take_while(|line| *line != "mod tests {").filter(|line| !line.trim().starts_with("//"));
    let words = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':'));
    let target = |path: &str| {
        let (first, rest) = path.split_once("::")?;
        let mut full: Module = match first {
            "crate" => Vec::new(),
            "super" => module.split_last()?.1.into(),
            child => module.iter().cloned().chain([child.into()]).collect(),
        };
        full.extend(rest.split("::").map(String::from));
        (0..=full.len()).rev().find_map(|len| Some(all.get_key_value(&full[..len])?.0))
    };
    words.filter_map(target).filter(|other| *other != module).collect()
}
