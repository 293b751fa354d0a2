//! The programs that the tests need besides Rust. Each is found, or installed where that needs no password, and its
//! version is checked, so that a missing or old one is named before a test fails for a reason that is hard to see.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use xshell::{Shell, cmd};

pub struct Tool {
    name: &'static str,
    /// Its names on `PATH`.
    programs: &'static [&'static str],
    /// The environment variable that may give its path instead.
    variable: Option<&'static str>,
    /// Major and minor.
    oldest: Option<[u32; 2]>,
    /// What `apt-get install` is given. With none, it is left to the user.
    debian: &'static [&'static str],
}

const NODE: Tool = Tool { name: "Node.js", programs: &["node"], variable: None, oldest: Some([20, 0]), debian: &[] };
const NPM: Tool = Tool { name: "npm", programs: &["npm"], variable: None, oldest: None, debian: &[] };
const PYTHON: Tool =
    Tool { name: "Python", programs: &["python3", "python"], variable: None, oldest: Some([3, 11]), debian: &[] };
pub const CHROMIUM: Tool = Tool {
    name: "Chromium",
    programs: &["chromium", "chromium-browser", "google-chrome"],
    variable: Some("CHROMIUM"),
    // There, `--version` opens a window and prints nothing.
    oldest: if cfg!(windows) { None } else { Some([123, 0]) },
    debian: &["chromium", "fonts-noto-cjk"],
};
pub const FIREFOX: Tool = Tool {
    name: "Firefox",
    programs: &["firefox-esr", "firefox"],
    variable: Some("FIREFOX"),
    oldest: Some([128, 0]),
    debian: &["firefox-esr", "fonts-noto-cjk"],
};
pub const WEBKIT: Tool = Tool {
    name: "WebKitGTK's driver",
    programs: &["WebKitWebDriver"],
    variable: None,
    oldest: None,
    debian: &["--no-install-recommends", "webkit2gtk-driver"],
};
/// WebKitGTK needs a screen.
pub const XVFB: Tool =
    Tool { name: "Xvfb", programs: &["xvfb-run"], variable: None, oldest: None, debian: &["xvfb", "xauth"] };
/// It referees mainframe numbers and copybooks.
pub const COBOL: Tool =
    Tool { name: "GnuCOBOL", programs: &["cobc"], variable: None, oldest: Some([3, 1]), debian: &["gnucobol"] };
/// It referees Excel's formulas and the workbooks.
pub const LIBREOFFICE: Tool = Tool {
    name: "LibreOffice",
    programs: &["soffice"],
    variable: None,
    oldest: Some([7, 4]),
    debian: &["--no-install-recommends", "libreoffice-calc"],
};
/// The benchmark's peer for PDF.
pub const POPPLER: Tool =
    Tool { name: "Poppler", programs: &["pdftotext"], variable: None, oldest: None, debian: &["poppler-utils"] };

impl Tool {
    /// Gives its full path, since on Windows a bare name does not find a script such as `npm.cmd`.
    pub fn set_up(&self, shell: &Shell) -> Result<PathBuf> {
        if self.find().is_none() && !self.debian.is_empty() && can_use_apt(shell)? {
            let packages = self.debian;
            cmd!(shell, "apt-get update -qq").run()?;
            cmd!(shell, "apt-get install -y -qq {packages...}")
                .env("DEBIAN_FRONTEND", "noninteractive")
                .ignore_stdout()
                .run()?;
        }
        let Some(path) = self.find() else {
            let or_named =
                self.variable.map(|variable| format!(", or give its path in {variable}")).unwrap_or_default();
            bail!("{} is needed: put {} on PATH{or_named}", self.name, self.programs[0]);
        };
        if let Some(oldest @ [major, minor]) = self.oldest {
            let said = cmd!(shell, "{path} --version").ignore_stderr().read()?;
            ensure!(
                version_in(&said) >= Some(oldest),
                "{} {major}.{minor} or later is needed, but {} says \"{}\"",
                self.name,
                path.display(),
                said.lines().next().unwrap_or_default()
            );
        }
        Ok(path)
    }

    fn find(&self) -> Option<PathBuf> {
        let named = self.variable.and_then(std::env::var_os).map(PathBuf::from);
        named.or_else(|| self.programs.iter().find_map(|program| which::which(program).ok()))
    }
}

/// Only root can, without a password.
fn can_use_apt(shell: &Shell) -> Result<bool> {
    Ok(which::which("apt-get").is_ok() && cmd!(shell, "id -u").read()? == "0")
}

/// The major and the minor of the first version number in a text.
fn version_in(text: &str) -> Option<[u32; 2]> {
    text.split(|character: char| !character.is_ascii_digit() && character != '.').find_map(|word| {
        let mut numbers = word.split('.').map(|number| number.parse().ok());
        Some([numbers.next()??, numbers.next()??])
    })
}

/// Where this user's installed tools are kept, outside the checkout.
pub fn cache() -> Result<PathBuf> {
    let set = ["XDG_CACHE_HOME", "LOCALAPPDATA"].into_iter().find_map(std::env::var_os).map(PathBuf::from);
    Ok(set
        .or_else(|| Some(std::env::home_dir()?.join(".cache")))
        .context("no home folder for the tools")?
        .join("fanfold"))
}

/// Installs the npm packages, and gives npm's path.
pub fn set_up_npm(shell: &Shell) -> Result<PathBuf> {
    NODE.set_up(shell)?;
    let npm = NPM.set_up(shell)?;
    if cmd!(shell, "{npm} ls").quiet().ignore_stdout().ignore_stderr().run().is_err() {
        cmd!(shell, "{npm} ci --no-audit --no-fund").run()?;
    }
    Ok(npm)
}

/// Gives a Python that has the packages.
pub fn set_up_python(shell: &Shell, packages: &[&str]) -> Result<PathBuf> {
    let environment = cache()?.join("python");
    let python = environment.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    if !python.exists() {
        let system = PYTHON.set_up(shell)?;
        cmd!(shell, "{system} -m venv {environment}").run()?;
    }
    cmd!(
        shell,
        "{python} -m pip install --quiet --disable-pip-version-check --constraint bench/constraints.txt {packages...}"
    )
    .run()?;
    Ok(python)
}

#[test]
fn a_version_is_found_in_what_each_tool_says() {
    let cases = [
        ("v20.20.2", Some([20, 20])),
        ("cobc (GnuCOBOL) 3.1.2.0\nCopyright (C) 2020", Some([3, 1])),
        ("Mozilla Firefox 153.9.0esr", Some([153, 9])),
        ("python3: Python 3.9.2", Some([3, 9])),
        ("Not found.", None),
    ];
    for (said, version) in cases {
        assert_eq!(version_in(said), version, "{said}");
    }
}
