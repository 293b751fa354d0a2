//! Whatever goes wrong, no input or older output is harmed, and no partial file is left.

use std::io::Write;
use std::process::{Child, Command};

use crate::folder::{Folder, gzip};

const APPENDING: &str = "/DTL /TASKTYPE COPY /OUTFILE out.csv APPEND STLF /END";
const JOINING: &str = r#"{"version": 1, "records": [{"name": "l", "fields": [{"name": "k", "start": 1, "length": 4}]}],
    "steps": [{"join": {"source": "right", "on": ["k"], "mapping":
        {"version": 1, "records": [{"name": "r", "fields": [{"name": "k", "start": 1, "length": 4}]}]}}}]}"#;

/// Far more than a pipe holds.
fn many_lines() -> String {
    "AAA1\n".repeat(200_000)
}

fn folder() -> Folder {
    let packed = gzip("AAA1\n".repeat(1000).as_bytes());
    let folder = Folder::with(&[
        ("in.txt", many_lines().as_bytes()),
        ("bad.txt", b"AAA1\nBBBx\n"),
        ("cut.gz", &packed[..packed.len() - 6]),
        ("out.csv", b"older\n"),
        ("append.dtl", APPENDING.as_bytes()),
        ("join.json", JOINING.as_bytes()),
    ]);
    assert_eq!(folder.script("ln in.txt hard && ln -s in.txt soft").exit, 0);
    folder
}

fn contents(folder: &Folder) -> Vec<(Option<Vec<u8>>, String)> {
    folder.names().into_iter().map(|name| (std::fs::read(folder.0.path().join(&name)).ok(), name)).collect()
}

#[test]
fn a_failed_job_leaves_nothing_and_harms_nothing() {
    let (folder, is_read) = (folder(), "is read by this job");
    let before = contents(&folder);
    for (script, exit, says) in [
        ("convert bad.txt -o out.csv", 1, "bad.txt, line 2, field \"n\": “x” is not an integer"),
        ("convert bad.txt -o new/tables/ --summary new/s.json", 1, "line 2"),
        ("convert cut.gz -o out.csv --rejects rejects.csv", 1, "cut.gz: the gzip file is cut off"),
        ("convert missing.txt -o out.csv", 2, "cannot read missing.txt"),
        ("convert in.txt -o out.xls", 2, "does not write .xls"),
        ("convert in.txt --table stok", 2, "did you mean \"stock\""),
        ("convert in.txt -o missing/out.csv", 2, "cannot write missing/out.csv: No such file"),
        // An input as an output.
        ("convert in.txt -o ./in.txt", 2, is_read),
        ("convert in.txt -o soft", 2, is_read),
        ("convert soft -o hard", 2, is_read),
        ("convert in.txt -o m.json", 2, is_read),
        ("convert in.txt --rejects in.txt", 2, is_read),
        ("convert in.txt --summary m.json", 2, is_read),
        ("convert -o in.txt < in.txt", 2, is_read),
        ("convert in.txt --to text >> hard", 2, is_read),
        ("fanfold convert in.txt -m <(cat m.json) --layout m.json -o m.json", 2, is_read),
        ("fanfold convert in.txt -m - -o m.json < m.json", 2, is_read),
        ("fanfold convert in.txt -m join.json --source right=bad.txt -o bad.txt", 2, is_read),
        ("fanfold pipe in.txt -m m.json -o soft -- cat", 2, is_read),
        ("fanfold run append.dtl < out.csv", 2, is_read),
        ("convert in.txt -o new.csv --rejects ./new.csv", 2, "two outputs"),
        ("convert in.txt --rejects out.csv >> out.csv", 2, "two outputs"),
        ("fanfold convert -m - < m.json", 2, "only once"),
        // No room.
        ("convert in.txt > /dev/full", 2, "cannot write standard output: No space"),
        ("convert in.txt -o out.csv --rejects /dev/full", 2, "No space"),
        ("convert in.txt -o out.csv --summary /dev/full", 2, "No space"),
        ("no_room; convert in.txt -o out.csv", 2, "cannot write out.csv"),
        ("no_room; fanfold run append.dtl < in.txt", 2, "cannot write out.csv"),
        ("no_room; convert in.txt -o out.xlsx --memory 0.1", 2, "set TMPDIR"),
        // Nobody reads.
        ("convert in.txt | true", 0, ""),
        ("convert in.txt --summary s.json | true", 2, "the other outputs are not written"),
        ("tr 1 x < in.txt | convert -o out.csv --rejects /dev/stdout | true; exit ${PIPESTATUS[1]}", 2, "was closed"),
    ] {
        let run = folder.script(&format!(
            "set -o pipefail; convert() {{ fanfold convert -m m.json \"$@\"; }}
            no_room() {{ trap '' XFSZ; ulimit -f 100; }}; {script}"
        ));
        assert!(run.exit == exit && run.said.contains(says) && (exit > 0 || run.said.is_empty()), "{script}: {run:?}");
        assert!(contents(&folder) == before, "{script}: {:?}", folder.names());
    }
}

/// It has read and written most of its input, and waits for more.
fn in_mid_write(mut command: Command, signal: &str) -> Child {
    let mut child = command.spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(many_lines().as_bytes()).unwrap();
    assert!(Command::new("sh").args(["-c", &format!("kill -s {signal} {}", child.id())]).status().unwrap().success());
    child
}

fn kill(folder: &Folder, arguments: &str, signal: &str) {
    let mut child = in_mid_write(folder.command(arguments), signal);
    let _still_open = child.stdin.take();
    assert!(!child.wait().unwrap().success());
}

#[test]
fn a_killed_job_leaves_no_file() {
    let folder = folder();
    std::fs::create_dir(folder.0.path().join("tables")).unwrap();
    let before = contents(&folder);
    // Some file systems have no nameless files, and nothing can tidy up there after KILL.
    let flags = rustix::fs::OFlags::TMPFILE | rustix::fs::OFlags::WRONLY;
    let has_nameless = rustix::fs::open(folder.0.path(), flags, rustix::fs::Mode::empty()).is_ok();
    for signal in ["TERM"].into_iter().chain(has_nameless.then_some("KILL")) {
        kill(&folder, "convert -m m.json -o out.csv --rejects r.csv --summary s.json", signal);
        kill(&folder, "convert -m m.json -o tables", signal);
        kill(&folder, "run append.dtl", signal);
        assert!(contents(&folder) == before && folder.script("ls -A tables").out.is_empty(), "{signal}");
    }
}

#[test]
fn a_job_under_nohup_outlives_its_terminal() {
    let (folder, mut nohup) = (folder(), Command::new("nohup"));
    nohup
        .args([env!("CARGO_BIN_EXE_fanfold"), "convert", "-m", "m.json", "-o", "out.csv"])
        .current_dir(folder.0.path());
    nohup.stdin(std::process::Stdio::piped()).stdout(std::process::Stdio::null()).stderr(std::process::Stdio::null());
    assert!(in_mid_write(nohup, "HUP").wait().unwrap().success());
    assert_eq!(folder.read("out.csv").lines().count(), 200_001);
}

#[test]
fn an_output_keeps_its_links_its_mode_and_what_the_shell_appends_to() {
    let folder = folder();
    for (script, expected) in [
        ("chmod 660 out.csv; umask 77; convert -o out.csv; stat -c %a out.csv", "660\n"),
        ("umask 27; convert -o new.csv; stat -c %a new.csv", "640\n"),
        ("ln -s later.csv link.csv; convert -o link.csv; cat later.csv", "t,n\nAAA,1\n"),
        ("echo older > log; convert -o /dev/stdout >> log; cat log", "older\nt,n\nAAA,1\n"),
        ("echo older > log; convert -o /dev/fd/3 3>> log; cat log", "older\nt,n\nAAA,1\n"),
    ] {
        let run = folder.script(&format!("convert() {{ echo AAA1 | fanfold convert -m m.json \"$@\"; }}; {script}"));
        assert_eq!(run.out, expected, "{script}: {}", run.said);
    }
}

#[test]
fn a_file_that_changes_while_it_is_read_fails_the_job() {
    for change in ["truncate -s 4000000", "echo BBB2 >>", "printf B 1<>"] {
        for readers in [1, 2] {
            // The job waits on the full pipe while the file is changed.
            let run = Folder::with(&[("in.txt", many_lines().repeat(40).as_bytes())]).script(&format!(
                "set -o pipefail; fanfold convert in.txt -m m.json --readers {readers} |
                    {{ head -c 1; {change} in.txt; cat; }} > /dev/null"
            ));
            assert!(run.exit == 1 && run.said.contains("changed"), "{change}: {run:?}");
        }
    }
}

#[test]
fn a_task_does_not_append_over_what_another_has_written_meanwhile() {
    let folder = folder();
    let mut slow = folder.command("run append.dtl").spawn().unwrap();
    slow.stdin.as_mut().unwrap().write_all(many_lines().as_bytes()).unwrap();
    assert_eq!(folder.piping(b"QUICK\n", "run append.dtl").exit, 0);
    assert_eq!(slow.wait_with_output().unwrap().status.code(), Some(1));
    assert_eq!(folder.read("out.csv"), "older\nQUICK\n");
}

#[test]
fn a_few_bytes_cannot_ask_for_rows_without_end() {
    let side = r#""input": {"add_lines": 100000, "blank_lines": "keep"}, "records": [{"name": "r", "fields": [
        {"name": "a", "start": 1, "length": 1}]}], "steps": [{"compute": {"name": "k", "value": "1"}}"#;
    let mapping = format!(
        r#"{{"version": 1, {side}, {{"join": {{"source": "s", "on": ["k"], "mapping": {{"version": 1, {side}]}}}}}}]}}"#
    );
    let folder = Folder::with(&[("in.txt", b"a\n"), ("square.json", mapping.as_bytes())]);
    let run = folder.run("convert in.txt -m square.json --source s=in.txt -o out.csv");
    assert!(run.exit == 2 && run.said.contains("rows of 4 bytes"), "{run:?}");
}
