//! A Rust that can build for wasm32, with wasm-bindgen, and the modules that they build.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use xshell::{Cmd, Shell, cmd};

use crate::tools::cache;

const TARGET: &str = "wasm32-unknown-unknown";
/// conda-forge has no wasm32 library for the Rust that the native crates keep to.
const CONDA_RUST: &str = "1.96.0";

pub struct WasmTools {
    path: OsString,
    bindgen: PathBuf,
    /// Two compilers would rebuild each other's work, so this one has a target folder of its own.
    folder: PathBuf,
}

/// A WebAssembly module, and wasm-bindgen's script for it.
pub struct Module {
    pub bytes: Vec<u8>,
    pub script: String,
}

impl WasmTools {
    pub fn set_up(shell: &Shell) -> Result<Self> {
        let mut folders = Vec::new();
        let library = cmd!(shell, "rustc --print target-libdir --target {TARGET}").read()?;
        if !shell.path_exists(library) {
            if which::which("micromamba").is_ok() {
                folders.push(set_up_conda_rust(shell)?);
            } else {
                cmd!(shell, "rustup target add {TARGET}").run()?;
            }
        }
        let bindgen = set_up_bindgen(shell)?;
        folders.extend(bindgen.parent().map(PathBuf::from));
        folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
        Ok(Self { path: std::env::join_paths(folders)?, bindgen, folder: shell.current_dir().join("target/wasm") })
    }

    /// Runs a command with these tools first on its path.
    pub fn run(&self, command: Cmd) -> Result<()> {
        Ok(command.env("PATH", &self.path).env("CARGO_TARGET_DIR", &self.folder).env_remove("CARGO").run()?)
    }

    /// Its script is no ES module, since Chromium starts no module worker from a `blob:` URL under `file://`.
    pub fn build(&self, shell: &Shell, package: &str, profile: &str) -> Result<Module> {
        self.run(cmd!(shell, "cargo build --locked --target {TARGET} --package {package} --profile {profile}"))?;
        let (bindgen, name) = (&self.bindgen, package.replace('-', "_"));
        let (built, bound) = (self.folder.join(format!("{TARGET}/{profile}/{name}.wasm")), self.folder.join("bound"));
        cmd!(shell, "{bindgen} {built} --target no-modules --no-typescript --out-dir {bound}").run()?;
        Ok(Module {
            bytes: shell.read_binary_file(bound.join(format!("{name}_bg.wasm")))?,
            script: shell.read_file(bound.join(format!("{name}.js")))?,
        })
    }
}

/// Gives the folder of its programs.
fn set_up_conda_rust(shell: &Shell) -> Result<PathBuf> {
    let prefix = cache()?.join(format!("rust-{CONDA_RUST}"));
    if !prefix.join("bin/rustc").exists() {
        let packages = [format!("rust={CONDA_RUST}"), format!("rust-std-{TARGET}={CONDA_RUST}")];
        cmd!(shell, "micromamba create --yes --quiet --prefix {prefix} --channel conda-forge {packages...}").run()?;
    }
    Ok(prefix.join("bin"))
}

/// It must have the very version of the crate. One on `PATH` that has saves compiling it.
fn set_up_bindgen(shell: &Shell) -> Result<PathBuf> {
    let package = cmd!(shell, "cargo pkgid wasm-bindgen").read()?;
    let version = package.rsplit('@').next().unwrap_or_default();
    if let Ok(found) = which::which("wasm-bindgen")
        && cmd!(shell, "{found} --version").read()?.split_whitespace().any(|word| word == version)
    {
        return Ok(found);
    }
    let root = cache()?.join(format!("wasm-bindgen-cli-{version}"));
    if !root.join("bin").exists() {
        cmd!(shell, "cargo install wasm-bindgen-cli --locked --version {version} --root {root}").run()?;
    }
    Ok(root.join("bin/wasm-bindgen"))
}
