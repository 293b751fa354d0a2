//! Finds or installs the tools. What is installed goes to a per-user cache, outside the checkout.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use xshell::{Cmd, Shell, cmd};

const WASM_TARGET: &str = "wasm32-unknown-unknown";
/// conda-forge has no wasm32 library for the Rust that the native crates keep to.
const CONDA_RUST: &str = "1.96.0";
const TRUNK: &str = "0.21";

fn cache() -> Result<PathBuf> {
    let set = ["XDG_CACHE_HOME", "LOCALAPPDATA"].into_iter().find_map(std::env::var_os).map(PathBuf::from);
    Ok(set
        .or_else(|| Some(std::env::home_dir()?.join(".cache")))
        .context("no home folder for the tools")?
        .join("fanfold"))
}

fn is_on_path(program: &str) -> bool {
    which::which(program).is_ok()
}

/// A Rust that can build for wasm32, with Trunk and wasm-bindgen.
pub struct WasmTools {
    path: OsString,
}

impl WasmTools {
    pub fn set_up(shell: &Shell) -> Result<Self> {
        let mut folders = Vec::new();
        let library = cmd!(shell, "rustc --print target-libdir --target {WASM_TARGET}").read()?;
        if !shell.path_exists(library) {
            if is_on_path("micromamba") {
                let prefix = cache()?.join(format!("rust-{CONDA_RUST}"));
                if !prefix.join("bin/trunk").exists() {
                    let packages = [
                        format!("rust={CONDA_RUST}"),
                        format!("rust-std-{WASM_TARGET}={CONDA_RUST}"),
                        format!("trunk={TRUNK}"),
                    ];
                    cmd!(
                        shell,
                        "micromamba create --yes --quiet --prefix {prefix} --channel conda-forge {packages...}"
                    )
                    .run()?;
                }
                folders.push(prefix.join("bin"));
            } else {
                cmd!(shell, "rustup target add {WASM_TARGET}").run()?;
            }
        }
        if folders.is_empty() && !is_on_path("trunk") {
            folders.push(cargo_install(shell, "trunk", &format!("^{TRUNK}"))?);
        }
        // The tool must have the very version of the crate.
        let package = cmd!(shell, "cargo pkgid wasm-bindgen").read()?;
        let version = package.rsplit('@').next().unwrap_or_default();
        folders.push(cargo_install(shell, "wasm-bindgen-cli", version)?);

        folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
        Ok(Self { path: std::env::join_paths(folders)? })
    }

    /// Runs a command with these tools first on its path. Two compilers would rebuild each other's
    /// work, so it has a target folder of its own.
    pub fn run(&self, command: Cmd) -> Result<()> {
        Ok(command
            .env("PATH", &self.path)
            .env("CARGO_TARGET_DIR", concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/wasm"))
            .env_remove("CARGO")
            .run()?)
    }
}

/// Gives the folder that the package's programs are in.
fn cargo_install(shell: &Shell, package: &str, version: &str) -> Result<PathBuf> {
    let root = cache()?.join(format!("{package}-{}", version.trim_start_matches('^')));
    if !root.join("bin").exists() {
        cmd!(shell, "cargo install {package} --locked --version {version} --root {root}").run()?;
    }
    Ok(root.join("bin"))
}

pub fn set_up_node(shell: &Shell) -> Result<()> {
    if !is_on_path("npm") {
        bail!("the tests need Node.js 20 or later, with npm");
    }
    if cmd!(shell, "npm ls").quiet().ignore_stdout().ignore_stderr().run().is_err() {
        cmd!(shell, "npm ci --no-audit --no-fund").run()?;
    }
    Ok(())
}

pub fn set_up_browsers(shell: &Shell) -> Result<()> {
    let has = |setting: &str, names: &[&str]| {
        std::env::var_os(setting).is_some() || names.iter().any(|name| is_on_path(name))
    };
    if has("CHROMIUM", &["chromium", "chromium-browser", "google-chrome"])
        && has("FIREFOX", &["firefox-esr", "firefox"])
    {
        return Ok(());
    }
    let need = "the tests need Chromium and Firefox: put them on PATH, or name them in CHROMIUM and FIREFOX";
    apt_install(shell, &["chromium", "firefox-esr", "fonts-noto-cjk"], need)
}

/// GnuCOBOL referees mainframe numbers and copybooks.
pub fn set_up_cobol(shell: &Shell) -> Result<()> {
    if is_on_path("cobc") {
        Ok(())
    } else {
        apt_install(shell, &["gnucobol"], "the tests need GnuCOBOL's cobc on PATH")
    }
}

/// LibreOffice referees Excel's formulas and the workbooks.
pub fn set_up_libreoffice(shell: &Shell) -> Result<()> {
    if is_on_path("soffice") {
        return Ok(());
    }
    apt_install(shell, &["--no-install-recommends", "libreoffice-calc"], "the tests need LibreOffice's soffice on PATH")
}

/// The benchmark's `pdftotext`.
pub fn set_up_poppler(shell: &Shell) -> Result<()> {
    if is_on_path("pdftotext") {
        Ok(())
    } else {
        apt_install(shell, &["poppler-utils"], "the benchmark needs Poppler's pdftotext on PATH")
    }
}

/// Installs only where that needs no password: as root.
fn apt_install(shell: &Shell, packages: &[&str], need: &str) -> Result<()> {
    if !is_on_path("apt-get") || cmd!(shell, "id -u").read()? != "0" {
        bail!("{need}");
    }
    cmd!(shell, "apt-get update -qq").run()?;
    Ok(cmd!(shell, "apt-get install -y -qq {packages...}")
        .env("DEBIAN_FRONTEND", "noninteractive")
        .ignore_stdout()
        .run()?)
}

/// Gives a Python that has the packages.
pub fn set_up_python(shell: &Shell, packages: &[&str]) -> Result<PathBuf> {
    let environment = cache()?.join("python");
    let python = environment.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    if !python.exists() {
        cmd!(shell, "python3 -m venv {environment}").run()?;
    }
    cmd!(
        shell,
        "{python} -m pip install --quiet --disable-pip-version-check --constraint bench/constraints.txt {packages...}"
    )
    .run()?;
    Ok(python)
}
