//! The limits in the code, in `docs/limits.md` and in the binary's behaviour are the same.

use fanfold_protocol::thousands;
use regex::Regex;

use crate::folder::{Folder, project_text};

/// Kilobytes of memory, and seconds of work, at which a process is ended.
const CAPS: &str = "ulimit -d 500000 -t 60";

fn has_figure(text: &str, figure: u64) -> bool {
    text.replace(',', "").split(|c: char| !c.is_ascii_digit()).any(|digits| digits == figure.to_string())
}

/// A row of the page names its constants in a comment.
#[test]
fn the_page_has_the_figure_of_every_limit() {
    let page = project_text("docs/limits.md");
    let code = project_text("crates/mapping/src/limits.rs") + &project_text("crates/dtl/src/limits.rs");
    let constants = Regex::new(r"const (\w+): \w+ = (.+);").unwrap();
    for (_, [name, value]) in constants.captures_iter(&code).map(|found| found.extract()) {
        let figure = value.replace('_', "").parse().expect("a limit is a plain number");
        let mention = Regex::new(&format!(r"<!--.*\b{name}\b")).unwrap();
        let is_stated = page.lines().any(|row| mention.is_match(row) && has_figure(row, figure));
        assert!(is_stated, "docs/limits.md needs a row with {} and <!-- {name} -->", thousands(figure));
    }
}

#[test]
fn each_limit_lets_its_most_pass_and_refuses_more_by_name() {
    let (folder, page, text) = (Folder::with(&[]), project_text("docs/limits.md"), project_text("tests/limits.txt"));
    let (helpers, cases) = text.split_once("\n=== ").unwrap();
    let mut complaints = Vec::new();
    for (title, script) in cases.split("\n=== ").map(|case| case.split_once('\n').unwrap()) {
        let numbers = title.rsplit_once(": ").unwrap().1.split(' ');
        let numbers: Vec<u64> = numbers.map(|number| number.parse().unwrap()).collect();
        let (most, far, figure) = (numbers[0], numbers[1], *numbers.get(2).unwrap_or(&numbers[0]));
        assert!(has_figure(&page, figure), "docs/limits.md lacks {title}");
        for count in [most, most + 1, far] {
            let run = folder.script(&format!("{CAPS}; N={count}; exec > /dev/null\n{helpers}\n{script}"));
            let is_refused = matches!(run.exit, 1 | 2) && has_figure(&run.said, figure);
            if !(if count == most { run.exit == 0 } else { is_refused }) {
                complaints.push(format!("{title}, with {count}: status {}, {:.300}", run.exit, run.said));
            }
        }
    }
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

#[test]
fn endless_input_is_guessed_from_its_start_or_refused() {
    let folder = Folder::with(&[("v.json", br#"{"version": 1}"#)]);
    for (script, exit, says) in [
        ("tr '\\0' x < /dev/zero | fanfold guess", 0, "no line ends"),
        ("gzip -1 < /dev/zero | fanfold view", 0, "no line ends"),
        ("tr '\\0' x < /dev/zero | fanfold view -m v.json", 1, "longer than"),
        ("yes $(printf 'é%.0s' {1..30000}) | fanfold view -m v.json -n 100000", 0, "Go on with --from"),
    ] {
        let run = folder.script(&format!("{CAPS}; {script} > /dev/null"));
        assert!(run.exit == exit && run.said.contains(says), "{script}: {run:?}");
    }
}
