//! The command line as Cargo packages, and the proof that it installs outside the checkout.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

const FOLDER: &str = "dist/crates";
const VERSION: &str = env!("CARGO_PKG_VERSION");
const LIBRARIES: [&str; 12] = [
    "core",
    "discover",
    "documents",
    "dtl",
    "engine",
    "formats",
    "layouts",
    "mapping",
    "protocol",
    "sources",
    "steps",
    "values",
];

/// Writes the packages, and beside them their contents, set up to find each other with no registry.
pub fn build(shell: &Shell) -> Result<()> {
    let names = || LIBRARIES.iter().chain(&["cli"]).map(|name| format!("fanfold-{name}"));
    let packages = names().map(|name| format!("--package={name}"));
    cmd!(shell, "cargo package --quiet --locked --no-verify --allow-dirty --target-dir target {packages...}").run()?;
    shell.remove_path(FOLDER)?;
    shell.create_dir(FOLDER)?;
    for name in names() {
        let package = format!("target/package/{name}-{VERSION}.crate");
        shell.copy_file(&package, FOLDER)?;
        cmd!(shell, "tar -xzf {package} -C {FOLDER}").quiet().run()?;
    }
    let patch = |name| format!("fanfold-{name}.path = \"fanfold-{name}-{VERSION}\"\n");
    let patches = format!("[patch.crates-io]\n{}", LIBRARIES.map(patch).concat());
    shell.write_file(format!("{FOLDER}/.cargo/config.toml"), patches)?;
    // Its lock file has them from a registry. This changes those entries alone.
    let _inside = shell.push_dir(format!("{FOLDER}/fanfold-cli-{VERSION}"));
    cmd!(shell, "cargo update --quiet --workspace").run()?;
    println!("{FOLDER}: the command line's packages");
    Ok(())
}

/// Installs from a copy of the packages, and from the last commit by its URL. Each binary must convert a file.
pub fn try_installing(shell: &Shell) -> Result<()> {
    build(shell)?;
    let (checkout, elsewhere) = (shell.current_dir().canonicalize()?, shell.create_temp_dir()?);
    let commit = cmd!(shell, "git rev-parse HEAD").read()?;
    let _outside = shell.push_dir(elsewhere.path());
    let (packages, url) = (checkout.join(FOLDER), format!("file://{}", checkout.display()));
    cmd!(shell, "cp -R {packages} crates").run()?;
    try_one(shell, &checkout, &["--path", &format!("crates/fanfold-cli-{VERSION}")])?;
    try_one(shell, &checkout, &["--git", &url, "--rev", &commit, "fanfold-cli"])
}

fn try_one(shell: &Shell, checkout: &Path, source: &[&str]) -> Result<()> {
    let target = checkout.join("target/install");
    shell.remove_path("installed")?;
    cmd!(shell, "cargo install --quiet --locked --debug --root installed --target-dir {target} {source...}").run()?;
    // Only a built-in format can name this table, so no file of those is missing either.
    let (fanfold, example) = (shell.current_dir().join("installed/bin/fanfold"), checkout.join("docs/examples"));
    let (payees, mapping) = (example.join("zengin-transfer.csv"), example.join("zengin-transfer.json"));
    cmd!(shell, "{fanfold} convert {payees} -m {mapping} -o transfer.txt").run()?;
    let table = cmd!(shell, "{fanfold} convert transfer.txt --table transfer").read()?;
    ensure!(table.lines().count() == shell.read_file(payees)?.lines().count(), "it reads back other rows:\n{table}");
    Ok(())
}
