//! `--readers` and `--part`.

use crate::folder::{Folder, gzip};

/// Enough lines for several pieces, of which one in so many is bad.
fn many_lines(bad_every: usize) -> Vec<u8> {
    let line =
        |n: usize| format!("{:03}{}{:60}\n", n % 1000, if n % bad_every == bad_every - 1 { 'x' } else { '7' }, "");
    (0..120_000).flat_map(|n| line(n).into_bytes()).collect()
}

#[test]
fn several_readers_write_what_one_does() {
    let folder = Folder::with(&[("a.txt", &many_lines(50_000)), ("b.gz", &gzip(b"zip1\nbadx\n")), ("c.txt", b"")]);
    let results = [1, 3].map(|readers| {
        let run = folder.run(&format!("convert a.txt b.gz c.txt a.txt -m m.json --rejects r.csv --readers {readers}"));
        let failed = folder.run(&format!("convert a.txt -m m.json -o never.csv --readers {readers}"));
        (run.out, run.said, folder.read("r.csv"), failed.exit, failed.said)
    });
    assert!(results[0] == results[1]);
    let (_, said, rejects, exit, failure) = &results[1];
    assert_eq!(said, "240,002 lines = 239,997 read + 5 rejected\n");
    assert!(rejects.contains("a.txt,100000,n,") && rejects.contains("b.gz,2,n,"), "{rejects}");
    assert!(*exit == 1 && failure.contains("a.txt, line 50000,"), "{failure}");
    assert!(!folder.names().contains(&"never.csv".into()));
}

#[test]
fn parts_join_into_the_whole_and_give_offsets() {
    let folder = Folder::with(&[("a.txt", &many_lines(100_000)), ("b.gz", b"\x1F\x8B\x08")]);
    let convert = |more: &str| folder.run(&format!("convert a.txt -m m.json {more}"));
    let parts = ["1/3", "2/3", "3/3"].map(|part| convert(&format!("--on-reject continue --part {part}")).out);
    assert!(parts.concat() == convert("--on-reject continue").out && parts.iter().all(|part| part.len() > 200_000));
    assert!(convert("--part 3/3").said.contains(&format!("in the line at byte offset {},", 99_999 * 65)));

    let refusals = [
        (convert("--part 4/3"), "K from 1 to N"),
        (convert("--part 1/3 a.txt"), "one file"),
        (convert("--part 1/3 --summary s.json"), "audit summary"),
        (folder.run("convert b.gz -m m.json --part 2/3"), "gzip"),
        (folder.piping(b"abc1\n", "convert -m m.json --part 1/3"), "a pipe"),
    ];
    for (run, why) in refusals {
        assert!(run.exit == 2 && run.out.is_empty() && run.said.contains(why), "{run:?}");
    }
}
