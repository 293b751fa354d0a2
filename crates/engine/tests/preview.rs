//! The preview agrees with the job, and reads no more than it must.
#![cfg(not(target_arch = "wasm32"))]

mod common;

use common::{bytes_of, cases, keep_going, mapping, mapping_of, run, shapes};
use fanfold_engine::{Destination, Options, Preview, PreviewStep};
use fanfold_mapping::{Format, Mapping};
use fanfold_protocol::{Checked, LineFate, Place, Reply, Request, Summary, Target};
use serde_json::json;

struct Session {
    preview: Preview,
    file: Vec<u8>,
    /// The offsets that the last request had read.
    reads: Vec<u64>,
}

impl Session {
    fn new(file: impl Into<Vec<u8>>) -> Self {
        let file = file.into();
        Self { preview: Preview::new("in0.txt", file.len() as u64), file, reads: Vec::new() }
    }

    fn ask(&mut self, request: Request) -> Vec<Reply> {
        self.preview.request(request);
        self.reads.clear();
        let mut replies = Vec::new();
        loop {
            match self.preview.step() {
                PreviewStep::Need { offset, len } => {
                    self.reads.push(offset);
                    self.preview.feed(offset, self.file[offset as usize..(offset + len) as usize].to_vec());
                }
                PreviewStep::Reply(envelope) => replies.push(envelope.reply),
                PreviewStep::Working => {}
                PreviewStep::Idle => return replies,
            }
        }
    }

    fn check(&mut self, mapping: &Mapping) -> Option<Checked> {
        let replies = self.ask(Request::SetMapping { revision: 1, mapping: mapping.clone(), is_edited: false });
        replies
            .into_iter()
            .rev()
            .find_map(|reply| if let Reply::Checked(checked) = reply { Some(checked) } else { None })
    }

    fn first_row(&mut self, table: &str, first: u64) -> (bool, Vec<String>) {
        let Reply::Rows { rows, .. } =
            self.ask(Request::Rows { table: table.into(), first, count: 1, columns: 0..9 }).remove(0)
        else {
            panic!()
        };
        (rows[0].rejected, rows[0].cells.iter().map(|cell| cell.text.clone()).collect())
    }

    fn seek(&mut self, target: Target, index: u64) -> Option<Place> {
        let Reply::Found(place) = self.ask(Request::Seek { target, index, position: 0 }).remove(0) else { panic!() };
        place
    }
}

#[test]
fn on_every_case_the_preview_counts_as_the_job_does() {
    let mut compared = 0;
    for case in cases() {
        // The preview's check stops short of the steps.
        let is_compared = |mapping: &Mapping| mapping.output.format != Format::Text && !mapping.has_steps();
        let Some(mapping) = mapping_of(&case).ok().filter(is_compared) else { continue };
        let input = bytes_of(&case, "input");
        let Ok(outcome) = run(&mapping, &input, Options { destination: Destination::Nowhere, ..keep_going() }) else {
            continue;
        };
        let mut session = Session::new(input);
        let checked = session.check(&mapping).unwrap();
        assert_eq!(checked.summary, outcome.summary, "{}", case["name"]);
        assert_eq!(
            checked.problems.iter().map(|problem| problem.count + problem.followers).sum::<u64>(),
            outcome.summary.rejected,
            "{}",
            case["name"]
        );

        let Reply::Readings { readings, .. } = session.ask(Request::Readings { first: 0, count: 100 }).remove(0) else {
            panic!()
        };
        let shown = readings
            .iter()
            .take(checked.unread_from.unwrap_or(100) as usize)
            .filter(|reading| reading.fate == LineFate::Rejected);
        assert_eq!(shown.count() as u64, outcome.summary.rejected, "{}", case["name"]);
        compared += 1;
    }
    assert!(compared > 100);
}

#[test]
fn every_shape_is_read_alike_across_batches_and_from_a_checkpoint() {
    let mut compared = 0;
    for case in shapes().iter().filter(|case| case.get("output").is_some() && case.get("rejected").is_none()) {
        let (mapping, name) =
            (Mapping { steps: Vec::new(), results: Vec::new(), ..mapping_of(case).unwrap() }, &case["name"]);
        // Blanks at the lines' ends fill many batches with few lines.
        let pad = |line: &str| format!("{line}{}\n", " ".repeat(2000));
        let page: String = case["input"].as_str().unwrap().lines().map(pad).collect();
        let pages = |count: usize| vec![page.as_str(); count].join("\x0C");
        let many = 3_000_000 / page.len();
        let [once, twice, often] = [1, 2, many].map(|count| run(&mapping, pages(count), keep_going()).unwrap());
        let (head, rows) = once.text().split_once('\n').unwrap();
        // The copies of some run into one another, or count their lines.
        if twice.text() != format!("{head}\n{rows}{rows}") || twice.summary.rejected > 0 {
            continue;
        }
        assert!(often.text() == format!("{head}\n{}", rows.repeat(many)), "{name}");

        let mut session = Session::new(pages(many));
        assert_eq!(session.check(&mapping).unwrap().summary, often.summary, "{name}");
        let (table, lines) = (mapping.tables().pop().unwrap(), once.summary.lines);
        for deep in (often.summary.lines / 2..often.summary.lines - lines).step_by(97) {
            assert_eq!(session.first_row(table, deep), session.first_row(table, deep % lines), "{name}");
        }
        compared += 1;
    }
    assert!(compared > 25, "{compared}");
}

#[test]
fn each_first_fix_mends_its_problem() {
    let fields =
        json!([{"name": "t", "start": 1, "length": 3}, {"name": "n", "start": 5, "length": 6, "type": "integer"}]);
    let start = mapping(json!({"version": 1, "records": [{"name": "row", "fields": fields}]}));
    let faults: [(&[u8], &str); 8] = [
        ("AAA 12\n東B 34\n京C 56\n".as_bytes(), "Count display cells"),
        (b"AAA 1\nB\xE9B 2\n", "Read as windows-1252"),
        (b"AAA\t1\n", "Tab stops every 8"),
        (b"AAA 1\nBBBB 2\n", "Widen t"),
        (b"AAA 1\nBBB 1,200\n", "Read as integer 1,234"),
        (b"AAA 1\nBBB 1.5\n", "Read as decimal"),
        (b"AAA 1\nBBB n/k\n", "“n/k” means empty"),
        (b"TXT COUNT\nAAA 1\n", "Remove this line"),
    ];
    for (input, label) in faults {
        let mut session = Session::new(input);
        let fix = session.check(&start).unwrap().problems.remove(0).fixes.remove(0);
        assert_eq!(fix.label, label);
        let mut mended = start.clone();
        mended.apply(fix.change);
        assert_eq!(session.check(&mended).unwrap().summary.rejected, 0, "{label}");
    }
}

#[test]
fn no_fix_hides_that_a_file_is_cut_off() {
    let record = |code: &str, field| json!({"name": code, "match": {"start": 1, "text": code}, "fields": [field]});
    let amount = json!({"name": "n", "start": 3, "length": 6, "type": "integer"});
    let sum = json!({"name": "sum", "start": 3, "length": 6, "type": "integer", "check": "sum(D.n)"});
    let report = mapping(json!({"version": 1, "records": [record("D", amount), record("T", sum)]}));
    let checked = Session::new("D 1\nT 1\nD 2\n").check(&report).unwrap();
    assert_eq!(checked.summary.rejected, 1);
    assert_eq!(checked.problems[0].fixes.len(), 0);
}

#[test]
fn a_deep_jump_knows_what_is_far_above_and_below_without_reading_from_the_start() {
    let filler = "x".repeat(200);
    let group = |id: u32, ending: &str| format!("G {id}\n{}{ending}\n", format!("D {filler}\n").repeat(30_000));
    let record = |name: &str, code: &str, field_type: &str| json!({"name": name, "match": {"start": 1, "text": code}, "fields": [{"name": name, "start": 3, "length": 200, "type": field_type}]});
    let (mut head, mut foot) = (record("group", "G", "integer"), record("foot", "F", "integer"));
    foot["role"] = json!("part");
    head["children"] = json!([record("item", "D", "text"), foot]);
    let mapping = mapping(json!({"version": 1, "records": [head]}));
    let input = [group(1, "F 11"), group(2, "F 22"), group(3, "F bad"), group(4, "F 44"), "stray\n".into()].concat();

    let mut session = Session::new(input.as_str());
    let expected: Summary =
        run(&mapping, &input, Options { destination: Destination::Nowhere, ..keep_going() }).unwrap().summary;
    assert_eq!(session.check(&mapping).unwrap().summary, expected);
    assert_eq!(session.first_row("item", 45_000), (false, vec!["2".into(), "22".into(), filler.clone()]));
    assert!(
        !session.reads.is_empty() && session.reads.len() < 10 && session.reads.iter().all(|&offset| offset > 8_000_000),
        "{:?}",
        session.reads
    );
    assert!(session.first_row("item", 61_000).0);
    assert_eq!(session.first_row("item", 120_008).1[0], "4", "past the last row, that row shows");

    let at = |index, positions| Some(Place { index, positions });
    let text = |text: &str, backward| Target::Text { text: text.into(), backward };
    assert_eq!(session.seek(Target::Stray, 50_000), at(120_008, 0..0));
    assert_eq!(session.seek(Target::Number(70_000), 0), at(69_999, 0..0));
    assert_eq!(session.seek(Target::Last, 0), at(120_008, 0..0));
    assert_eq!(session.seek(text("f 11", false), 100_000), at(30_001, 0..4));
    assert_eq!(session.seek(text("G 2", true), 59_000), at(30_002, 0..3));
    assert_eq!(session.seek(text("absent", false), 5), None);
}

#[test]
fn occurrences_are_rows_with_their_own_faults_and_bytes() {
    let mapping = mapping(json!({"version": 1, "input": {"record_length": 3}, "records": [{"name": "row",
        "fields": [{"name": "id", "start": 1, "length": 1}],
        "children": [{"name": "item", "occurs": {"start": 2, "length": 1, "times": 2},
            "fields": [{"name": "v", "start": 2, "length": 1, "type": "integer", "storage": "packed"}]}]}]}));
    let mut session = Session::new(*b"a\x1C\x2Db\x3C\x44");
    let counts = session.check(&mapping).unwrap().summary.kinds;
    assert_eq!(
        counts.iter().map(|record_type| (record_type.lines, record_type.rows)).collect::<Vec<_>>(),
        [(1, 1), (0, 2)]
    );

    let request = Request::Rows { table: "item".into(), first: 0, count: 9, columns: 1..2 };
    let Reply::Rows { rows, .. } = session.ask(request).remove(0) else { panic!() };
    let cells: Vec<_> =
        rows.iter().map(|row| (row.rejected, row.cells[0].faulty, row.cells[0].text.as_str())).collect();
    assert_eq!(cells, [(false, false, "1"), (false, false, "-2"), (true, false, "3"), (true, true, "44")]);

    let Reply::Readings { readings, .. } = session.ask(Request::Readings { first: 0, count: 1 }).remove(0) else {
        panic!()
    };
    let values: Vec<_> = readings[0].binary.iter().map(|value| (value.positions.start, value.value.as_str())).collect();
    assert_eq!(values, [(1, "1"), (2, "-2")]);
}
