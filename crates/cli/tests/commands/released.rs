//! What releases have saved, in `tests/released`, opens whole and reads as it did. Add to those files; never change them.

use serde_json::Value;

use crate::folder::{Folder, project_text};

#[test]
fn every_key_and_choice_of_version_1_is_kept() {
    let (folder, mappings) = (Folder::with(&[]), project_text("tests/released/every-key.jsonl"));
    assert!(mappings.lines().count() > 60);
    for saved in mappings.lines() {
        let run = folder.piping(saved.as_bytes(), "import -");
        let json = |text: &str| serde_json::from_str::<Value>(text).ok();
        assert_eq!(json(&run.out), json(saved), "{}", run.said);
    }
}

#[test]
fn guesses_that_were_saved_give_the_tables_that_they_gave() {
    for name in ["register", "stock"] {
        let folder = Folder::with(&[("in.txt", project_text(&format!("web/samples/{name}.txt")).as_bytes())]);
        let run = folder.piping(project_text(&format!("tests/released/{name}.json")).as_bytes(), "convert in.txt -m -");
        assert_eq!(run.out, project_text(&format!("tests/released/{name}.csv")), "{}", run.said);
    }
}
