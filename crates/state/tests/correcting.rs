//! Questions, saying what a line is, and what is proven.

mod common;

use std::ops::Range;

use common::{Page, STOCK, file, project_file};
use fanfold_mapping::{Field, FieldType, Mapping, Role};
use fanfold_protocol::{Lesson, Meaning};
use fanfold_state::messages::advice;
use fanfold_state::{Cursor, Download, Notice, State, Tab};

fn account_file(name: &str) -> Page {
    Page::with("report.txt", project_file(&format!("tests/accounts/{name}.txt")))
}

/// Of a CSV whose cells have no commas, counting columns from the right.
fn sum(csv: &str, from_right: usize) -> String {
    let cells = csv.lines().skip(1).filter_map(|row| row.rsplit(',').nth(from_right)?.parse::<f64>().ok());
    format!("{:.2}", cells.sum::<f64>())
}

#[test]
fn aged_debts_are_right_after_two_answers() {
    let mut page = account_file("aged-debts");
    page.act(State::start_download);
    assert!(matches!(page.state.download, Some(Download::Unsure { count: 3, .. })), "{:?}", page.asked());
    for answer in ["69 rows", "19 November 2025"] {
        page.answer(answer);
    }
    let csv = page.download();
    assert_eq!((csv.lines().count() - 1, sum(&csv, 5).as_str()), (69, "317290.05"));
    assert!(csv.contains(",482612,INV,2025-11-19,2025-12-19,"), "{csv}");
    assert!(page.proofs().starts_with("6 columns tie to all 150 printed totals\n"), "{}", page.proofs());
    let columns = &page.state.seen.tables[0].columns;
    let tie = |name: &str| page.state.tie_of(columns.iter().find(|column| column.name == name).unwrap());
    assert_eq!((tie("OPEN BALANCE").unwrap().sum.as_deref(), tie("TYP")), (Some("317290.05"), None));
}

#[test]
fn a_payroll_names_the_figure_that_nothing_checks() {
    let mut page = account_file("payroll");
    while !page.asked().is_empty() {
        page.answer("A row");
    }
    let csv = page.download();
    assert_eq!([4, 2, 0].map(|column| sum(&csv, column)), ["43807.72", "8971.52", "3666.84"]);
    assert!(page.proofs().contains("Not checked: “NET PAY 2,733.84”"), "{}", page.proofs());

    // Only the end of “2,733.84” is selected.
    page.act(|state| state.move_cursor(Cursor { index: 11, position: 118, anchor: Some(114) }));
    page.act(State::make_column);
    let Some(Notice::OfTotal(record_type)) = page.state.notice else { panic!("{:?}", page.state.notice) };
    page.act(|state| state.list_totals(record_type));
    page.act(|state| state.edit_output(None, |output| output.table = Some("emp_total".into())));
    assert_eq!(sum(&page.download(), 0), "31169.36");
}

#[test]
fn selecting_a_number_that_is_a_column_leaves_the_others_their_signs() {
    let text = String::from_utf8(common::project_file("web/samples/register.txt")).unwrap();
    let mut page = Page::with("register.txt", text.clone());
    let before = page.state.mapping.clone();
    for (index, digits) in [(83, "2,566,607.55"), (15, "1,332,226.63")] {
        let start = text.lines().nth(index).unwrap().find(digits).unwrap() as u32;
        let (index, position) = (index as u64, start + digits.len() as u32);
        page.click(index + 1, start);
        page.act(|state| state.move_cursor(Cursor { index, position, anchor: Some(start) }));
        page.act(State::make_column);
        assert_eq!(page.state.mapping, before);
    }
    let Some(Notice::OfTotal(record_type)) = page.state.notice else { panic!("{:?}", page.state.notice) };
    page.act(|state| state.list_totals(record_type));
    let table = page.state.shown_table();
    page.act(|state| state.edit_output(None, |output| output.table = table));
    assert!(page.download().contains(",-2566607.55\n"));
    assert_eq!(page.state.seen.checked.summary.totals_agreed, 51);
}

#[test]
fn a_known_format_is_read_with_no_word_of_the_last_mapping() {
    let mut page = account_file("aged-debts");
    page.act(|state| state.rename_field(0, "Mine"));
    page.open("statement.txt", common::project_file("tests/bank/mt940.txt"));
    assert_eq!((page.state.mapping.name.as_str(), &page.state.notice), ("MT940 statement", &None));
}

#[test]
fn a_list_that_is_shorter_than_its_neighbour_is_not_filled_down() {
    let mut page = account_file("payroll");
    page.answer("A row");
    assert!(page.download().contains(",70450,,,,,MEDICARE,54.11,"));
}

#[test]
fn a_total_that_differs_is_told_with_its_difference() {
    let ledger = String::from_utf8(project_file("tests/accounts/ledger.txt")).unwrap();
    let page = Page::with("ledger.txt", ledger.replace("    78.14", "99,078.14"));
    let words = advice(&page.state.seen.checked.problems[0].instances[0].reason);
    assert!(
        words.starts_with("The printed figure is 99078.14, ") && words.ends_with("difference of 99000.00."),
        "{words}"
    );
}

#[test]
fn one_account_of_a_ledger_is_read_whole_with_its_totals() {
    let mut page = account_file("ledger");
    page.click(26, 5);
    page.act(|state| state.teach(Lesson::OnlyTable));
    let summary = &page.state.seen.checked.summary;
    assert_eq!((summary.totals_agreed, summary.rejected), (3, 0));
}

#[test]
fn a_join_that_repeats_rows_is_asked_about() {
    let mut page = Page::with("bills.csv", "Name,Amount\nAlder,10.50\nTarn,4.25\n");
    page.act(|state| state.add_join(vec![file("staff.csv", "Name,Number\nAlder,1\nAlder,2\nTarn,3\n")]));
    page.act(|state| state.end_joining(true));
    assert!(page.asked()[0].starts_with("The join makes 3 rows of 2,"), "{:?}", page.asked());
    page.answer("That is meant");
    assert_eq!(page.download().lines().count(), 4);
}

#[test]
fn a_ledger_shows_the_balance_that_differs_and_asks_about_a_dormant_account() {
    let text = String::from_utf8(project_file("tests/accounts/ledger.txt")).unwrap();
    let page = Page::with("ledger.txt", text.replace("           78.14", "       99,078.14"));
    let proof = page.state.proofs().remove(0);
    assert_eq!((proof.words.as_str(), proof.line), ("“closing balance”: 1 of 7 printed figures differs", Some(60)));
    assert!(page.asked().iter().any(|asked| asked.contains("Dormant Account")), "{:?}", page.asked());
}

#[test]
fn a_meaning_shows_its_effect_before_it_is_chosen_and_says_it_after() {
    let mut page = Page::with("stock.txt", STOCK);
    page.click(3, 2);
    let before = page.state.mapping.clone();
    page.act(|state| state.consider(Lesson::New(Meaning::Ignore)));
    let remark = page.state.offer_remark().unwrap();
    assert_eq!((remark.as_str(), &page.state.mapping), ("Leaves out 1 line. Rows go from 3 to 2.", &before));
    page.act(|state| state.consider(Lesson::New(Meaning::Detail)));
    assert_eq!(page.state.offer_remark().unwrap(), "Nothing changes. There are still 3 rows.");

    page.act(|state| state.teach(Lesson::New(Meaning::Ignore)));
    assert_eq!(page.state.notice, Some(Notice::Changed(remark)));
    page.act(State::undo);
    assert_eq!(page.download().lines().count(), 4);
}

#[test]
fn undo_brings_back_a_question_however_it_was_answered() {
    for answer in ["A total", "A row", "Leave it as it is"] {
        let mut page = Page::with("pay.csv", "Name,Pay\nAmara,12.05\nBertil,488.10\nChiyo,7.33\nTotal,507.48\n");
        page.answer(answer);
        assert_eq!(page.asked(), [""; 0], "{answer}");
        page.act(State::undo);
        assert_eq!(page.asked().len(), 1, "{answer}");
    }
}

#[test]
fn the_order_of_day_and_month_is_asked_until_it_is_answered() {
    let mut page = Page::with("days.txt", "ITEM  DAY\nbolt  01/02/2026\nnut   03/04/2026\n");
    page.act(|state| state.rename_field(1, "Sent"));
    assert_eq!(page.asked(), ["What does 01/02/2026 mean, in “Sent”?"]);
    page.answer("1 February 2026");
    assert_eq!(page.download(), "ITEM,Sent\nbolt,2026-02-01\nnut,2026-04-03\n");
}

#[test]
fn text_selected_in_a_page_heading_becomes_a_column() {
    let mut page = account_file("aged-debts");
    page.act(|state| state.move_cursor(Cursor { index: 2, position: 70, anchor: Some(63) }));
    page.act(State::make_column);
    assert_eq!(page.state.seen.rows.1[0].cells[0].text, "12/31/25");
    assert_eq!(page.state.seen.checked.summary.totals_agreed, 150);
}

#[test]
fn a_group_that_is_ignored_and_brought_back_has_its_key() {
    let mut page = account_file("expenses-continued");
    page.click(6, 2);
    let before = page.state.mapping.clone();
    assert!(!page.state.record().unwrap().key.is_empty());
    page.act(|state| state.set_role(Role::Ignore, false));
    page.act(|state| state.set_role(Role::Data, false));
    assert_eq!(page.state.mapping.records, before.records);
}

#[test]
fn a_header_names_the_columns_and_a_fresh_guess_keeps_corrected_settings() {
    let mut page = Page::with("stock.txt", STOCK);
    page.load(r#"{"version":1,"records":[{"name":"row","fields":[{"name":"field_1","start":1,"length":6},{"name":"mine","start":7,"length":9},{"name":"field_3","start":16,"length":6}]}]}"#);
    page.act(|state| state.set_header(true));
    assert!(page.download().starts_with("CODE,mine,COUNT\nA1,bolt,1250\n"));

    let mut page =
        Page::with("towns.txt", *b"TOWN      PEOPLE\nK\x94ln         1086\nBonn         335\nUlm          128\n");
    page.act(|state| state.edit_input(None, |input| input.encoding = Some("cp850".into())));
    page.act(State::guess_afresh);
    assert_eq!(page.state.seen.rows.1[0].cells[0].text, "Köln");
}

#[test]
fn a_field_keeps_its_name_under_new_widths_and_its_type_when_its_halves_are_joined() {
    let mut page = Page::with("sums.txt", "ACME  001250\nZETA  009000\n");
    page.load(r#"{"version":1,"records":[{"name":"row","fields":[{"name":"firm","start":1,"length":6},{"name":"sum","start":7,"length":6,"type":"decimal","implied_decimals":2}]}]}"#);
    page.act(|state| state.pick_boundary(9));
    page.act(State::remove_focused);
    assert_eq!(page.download(), "firm,sum\nACME,12.50\nZETA,90.00\n");
    page.act(|state| state.recut(|record, line| record.set_widths(line, &[5, 7])));
    assert!(page.download().starts_with("firm,sum\n"));
}

#[test]
fn the_pieces_of_a_wrapped_line_are_counted() {
    let mut page = Page::with("one.txt", "AAA1BBB2CCCx");
    page.load(r#"{"version":1,"input":{"max_line_length":4},"records":[{"name":"row","fields":[{"name":"t","start":1,"length":3},{"name":"n","start":4,"length":1,"type":"integer"}]}]}"#);
    page.act(|state| state.go_to_line(2));
    assert_eq!(page.state.cursor.index, 1);
    page.act(State::start_download);
    assert!(matches!(&page.state.download, Some(Download::Rejecting { first, .. }) if first.starts_with("Line 3: ")));
}

#[test]
fn of_several_tables_the_one_with_the_most_rows_is_shown() {
    let mut page = Page::with("bank.txt", "H2026AB\nD01\nD02\nT2\n");
    let record = |name: &str, fields: &str| {
        format!(r#"{{"name":"{name}","match":{{"start":1,"text":"{}"}},"fields":[{fields}]}}"#, &name[..1])
    };
    let (one, two) = (
        r#"{"name":"a","start":2,"length":4}"#,
        r#"{"name":"a","start":2,"length":4},{"name":"b","start":6,"length":2}"#,
    );
    page.load(&format!(
        r#"{{"version":1,"records":[{},{},{}]}}"#,
        record("Header", two),
        record("Detail", one),
        record("Trailer", one)
    ));
    assert_eq!((page.state.shown_table().as_deref(), page.state.focus.record_type), (Some("Detail"), 1));
}

#[test]
fn every_open_file_is_checked_and_its_problems_are_reached() {
    let mut page = Page::with("first.txt", STOCK);
    let month = |nth: usize| {
        file(&format!("{nth:02}.txt"), if nth == 7 { STOCK.replace("  75", "n/k ") } else { STOCK.into() })
    };
    page.act(|state| state.open_all((1..=12).map(month).collect()));
    assert_eq!((page.state.batch.outcomes.len(), page.state.batch.with_problems()), (12, 1));
    assert_eq!(page.state.batch.outcomes[0].rows, 3);

    page.act(State::start_download);
    assert!(matches!(page.state.download, Some(Download::Rejecting { .. })));
    page.act(State::go_to_first_problem);
    assert_eq!((page.state.shown_file, page.state.tab, page.state.cursor.index), (6, Tab::Problems, 2));
    page.act(|state| state.retype(vec![2], Some(FieldType::Text)));
    assert_eq!(page.state.batch.with_problems(), 0);
}

#[test]
fn fields_that_touch_are_asked_about_until_they_are_parted() {
    let mut page = Page::with("records.txt", "4800020208Y ALDER\n4810031109N BIRCH\n4820017712Y CEDAR\n");
    let add = |range: Range<u32>| {
        move |mapping: &mut Mapping| mapping.records[0].fields.push(Field::text(format!("{range:?}"), range))
    };
    page.act(|state| state.edit(add(30..34)));
    assert_eq!(page.asked().len(), 1, "a column beside them parts nothing");
    page.act(|state| {
        state.edit(|mapping| {
            mapping.records[0].fields.remove(0);
            add(0..3)(mapping);
            add(3..12)(mapping);
        });
    });
    assert_eq!(page.asked(), [""; 0]);
}
