//! Holds each crate to having no circle of imports, so that it can be read from the bottom up.
//!
//! A module depends on each module that one of its paths leads into. So `mod child;` is no import, but
//! `pub use child::Name` is, and the child may then import nothing from its parent.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};
use xshell::Shell;

/// A module's path from the crate's root.
type Module = Vec<String>;

pub fn check(shell: &Shell) -> Result<()> {
    for folder in shell.read_dir("crates")?.into_iter().chain(["web".into()]) {
        check_crate(shell, &folder.join("src"))?;
    }
    Ok(())
}

fn check_crate(shell: &Shell, folder: &Path) -> Result<()> {
    let mut sources = BTreeMap::new();
    read_modules(shell, folder, &[], &mut sources)?;
    let mut left: BTreeMap<&Module, BTreeSet<&Module>> =
        sources.iter().map(|(module, source)| (module, imports_of(module, source, &sources))).collect();
    // A module that imports none of those left is in no circle.
    while let Some(&free) = left.keys().find(|module| left[*module].iter().all(|other| !left.contains_key(other))) {
        left.remove(free);
    }
    let names: Vec<String> = left.keys().map(|module| module.join("::")).collect();
    ensure!(
        names.is_empty(),
        "these modules of {} are in a circle of imports, or import one: {}",
        folder.display(),
        names.join(", ")
    );
    Ok(())
}

fn read_modules(shell: &Shell, folder: &Path, parent: &[String], found: &mut BTreeMap<Module, String>) -> Result<()> {
    for path in shell.read_dir(folder)? {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let own = (!["mod", "lib", "main"].contains(&name.as_str())).then_some(name);
        let module: Module = parent.iter().cloned().chain(own).collect();
        if path.is_dir() {
            read_modules(shell, &path, &module, found)?;
        } else if path.extension().is_some_and(|extension| extension == "rs") {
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
        let mut full = module.clone();
        for part in path.split("::") {
            match part {
                "crate" => full.clear(),
                "super" => drop(full.pop()),
                name => full.push(name.into()),
            }
        }
        (0..=full.len()).rev().find_map(|len| Some(all.get_key_value(&full[..len])?.0))
    };
    words.filter(|word| word.contains("::")).filter_map(target).filter(|other| *other != module).collect()
}
