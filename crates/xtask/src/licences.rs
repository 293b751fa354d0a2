//! The licences of the crates that the page, the package and the command line are built from.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use spdx::{Expression, ParseMode};
use xshell::{Shell, cmd};

const PERMISSIVE: [&str; 10] = [
    "0BSD",
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "CC0-1.0",
    "MIT",
    "Unicode-3.0",
    "Unlicense",
    "Zlib",
];
const NOTICE_FILES: [&str; 5] = ["COPYING", "COPYRIGHT", "LICENCE", "LICENSE", "NOTICE"];

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Crate>,
}

#[derive(Deserialize)]
struct Crate {
    name: String,
    version: String,
    license: Option<String>,
    /// None for our own.
    source: Option<String>,
    manifest_path: PathBuf,
}

/// The crates whose code is in these packages.
fn linked(shell: &Shell, target: &str, packages: &[&str]) -> Result<Vec<Crate>> {
    let packages = packages.iter().map(|package| format!("--package={package}"));
    let tree =
        cmd!(shell, "cargo tree --locked --edges normal,no-proc-macro --prefix none --target {target} {packages...}");
    let tree = tree.read()?;
    let metadata = cmd!(shell, "cargo metadata --locked --format-version 1 --filter-platform {target}").read()?;
    let mut crates = serde_json::from_str::<Metadata>(&metadata)?.packages;
    let lines: BTreeSet<&str> = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect();
    crates.retain(|each| each.source.is_some() && lines.contains(format!("{} v{}", each.name, each.version).as_str()));
    Ok(crates)
}

fn of_page(shell: &Shell) -> Result<Vec<Crate>> {
    linked(
        shell,
        "wasm32-unknown-unknown",
        &["fanfold-web", "fanfold-wasm", "fanfold-documents-wasm", "fanfold-unpack"],
    )
}

fn of_command_line(shell: &Shell) -> Result<Vec<Crate>> {
    linked(shell, "host-tuple", &["fanfold-cli"])
}

pub fn check(shell: &Shell) -> Result<()> {
    for Crate { name, license, .. } in of_page(shell)?.into_iter().chain(of_command_line(shell)?) {
        let license = license.with_context(|| format!("{name} names no licence"))?;
        let is_permissive = Expression::parse_mode(&license, ParseMode::LAX)?
            .evaluate(|term| term.license.id().is_some_and(|id| PERMISSIVE.contains(&id.name)));
        ensure!(is_permissive, "{name} is under {license}, which is not among the permissive licences");
    }
    Ok(())
}

pub fn write_notices(shell: &Shell) -> Result<()> {
    let page = notices(shell, "page and npm package hold", of_page(shell)?)?;
    shell.write_file("dist/NOTICES.txt", &page)?;
    shell.write_file("dist/npm/NOTICES.txt", &page)?;
    let command_line = notices(shell, "command line, as it is built for this system, holds", of_command_line(shell)?)?;
    Ok(shell.write_file("dist/NOTICES-command-line.txt", command_line)?)
}

/// Each text stands once, under the crates that it is from.
fn notices(shell: &Shell, what_holds: &str, crates: Vec<Crate>) -> Result<String> {
    let (mut list, mut texts) = (String::new(), BTreeMap::<String, Vec<String>>::new());
    for Crate { name, version, license, manifest_path, .. } in crates {
        list += &format!("{name} {version}: {}\n", license.unwrap_or_default());
        for path in shell.read_dir(manifest_path.with_file_name(""))? {
            let file = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
            if path.is_file() && NOTICE_FILES.iter().any(|start| file.starts_with(start)) {
                texts.entry(shell.read_file(&path)?.trim().into()).or_default().push(name.clone());
            }
        }
    }
    let section = |(text, names): (String, Vec<String>)| format!("\n{:=<80}\n{}\n\n{text}\n", "", names.join(", "));
    let sections: String = texts.into_iter().map(section).collect();
    Ok(format!("Fanfold's {what_holds} code from these Rust crates.\n\n{list}{sections}"))
}
