//! A folder of its own for the real binary to run in.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use flate2::write::GzEncoder;

pub const MAPPING: &str = r#"{"version": 1, "records": [{"name": "stock", "fields": [
    {"name": "t", "start": 1, "length": 3}, {"name": "n", "start": 4, "length": 1, "type": "integer"}]}]}"#;

pub struct Folder(pub tempfile::TempDir);

#[derive(Debug)]
pub struct Run {
    pub exit: i32,
    pub out: String,
    pub said: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { exit: output.status.code().unwrap_or(-1), out: text(&output.stdout), said: text(&output.stderr) }
    }
}

impl Folder {
    pub fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, bytes) in [("m.json", MAPPING.as_bytes())].iter().chain(files) {
            std::fs::write(folder.0.path().join(name), bytes).unwrap();
        }
        folder
    }

    /// With these files of `tests/documents`.
    pub fn with_documents(names: &[&str]) -> Self {
        let files: Vec<Vec<u8>> =
            names.iter().map(|name| std::fs::read(project("tests/documents").join(name)).unwrap()).collect();
        Self::with(&names.iter().copied().zip(files.iter().map(Vec::as_slice)).collect::<Vec<_>>())
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fanfold"));
        command
            .args(arguments.split(' '))
            .current_dir(self.0.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn piping(&self, input: &[u8], arguments: &str) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        output.into()
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.piping(b"", arguments)
    }

    /// A script for bash, with the binary on its path.
    #[cfg(unix)]
    pub fn script(&self, script: &str) -> Run {
        let binaries = Path::new(env!("CARGO_BIN_EXE_fanfold")).with_file_name("");
        let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
        let mut bash = Command::new("bash");
        bash.args(["-c", script]).env("PATH", path).env("HOME", self.0.path()).current_dir(self.0.path());
        bash.output().unwrap().into()
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = std::fs::read_dir(self.0.path())
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

/// A path in the repository.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

pub fn project_text(path: &str) -> String {
    std::fs::read_to_string(project(path)).unwrap()
}
