//! `fanfold pipe`, with the programs of any Unix.

use crate::folder::Folder;

/// Far more than a pipe holds.
fn many() -> Folder {
    let limited = br#"{"version": 1, "input": {"skip_lines": 1, "max_rows": 2}}"#;
    Folder::with(&[
        ("in.txt", "BBB2\nAAA1\n".repeat(200_000).as_bytes()),
        ("limited.json", limited),
        ("bad.txt", b"AAA1\nBBBx\n"),
    ])
}

#[test]
fn no_way_of_answering_deadlocks() {
    let folder = many();
    let rows = |arguments: &str| {
        let run = folder.run(&format!("pipe in.txt -m m.json {arguments}"));
        assert_eq!(run.exit, 0, "{arguments}: {}", run.said);
        run.out
    };
    assert!(rows("-- cat") == format!("t,n\n{}", "BBB,2\nAAA,1\n".repeat(200_000)));
    assert!(rows("--fields n,t -- sort") == format!("n,t\n{}{}", "1,AAA\n".repeat(200_000), "2,BBB\n".repeat(200_000)));
    assert_eq!(rows("-- head -n 1"), "t,n\nBBB,2\n");
    assert_eq!(rows("-- true"), "t,n\n");
    assert_eq!(rows("--receive limited.json -- cat"), "t,n\nAAA,1\nBBB,2\n");
    assert_eq!(rows("--receive limited.json -- yes CCC3"), "t,n\nCCC,3\nCCC,3\n");
    assert_eq!(rows("--fields t -- echo $A"), "t\n$A\n");
}

#[test]
fn a_failure_on_either_side_fails_the_job() {
    let folder = many();
    let names = folder.names();
    for (arguments, exit, says) in [
        ("in.txt -- sort no-such-file", 1, ["no-such-file", "sort failed"]),
        ("in.txt -- no-such-program", 2, ["cannot start", "no-such-program"]),
        ("in.txt -- tr 1 x", 1, ["the output of tr, line 2", "not an integer"]),
        ("bad.txt -- sort -o sorted", 1, ["bad.txt, line 2", "not an integer"]),
        ("in.txt --fields m -- cat", 2, ["no column", "\"m\""]),
    ] {
        let run = folder.run(&format!("pipe -m m.json -o out.csv {arguments}"));
        assert!(run.exit == exit && says.iter().all(|words| run.said.contains(words)), "{arguments}: {run:?}");
        let is_harmless = |name: &String| names.contains(name) || folder.read(name).is_empty();
        assert!(folder.names().iter().all(is_harmless) && !folder.names().contains(&"out.csv".into()), "{arguments}");
    }
}

#[test]
fn rejects_of_both_sides_are_listed() {
    let folder = many();
    assert_eq!(folder.run("pipe bad.txt -m m.json --rejects r.csv -- tr 1 y").out, "t,n\n");
    let places: Vec<String> = folder.read("r.csv").lines().map(|row| row.splitn(3, ',').take(2).collect()).collect();
    assert_eq!(places, ["fileline", "the output of tr1", "bad.txt2"]);
}
