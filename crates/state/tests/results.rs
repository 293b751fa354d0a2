//! Summaries beside the detail, periods, and joins that miss.

mod common;

use common::{Page, file, project_file};
use fanfold_mapping::{ColumnGroup, Computed, Format, Step, Unpivot};
use fanfold_state::{Column, Mode, NewStep, State};

const NOVEMBER: &str = "id,who,pay\n1,ANN,5.00\n2,BOB,1.00\n";
const DECEMBER: &str = "id,who,pay\n1,ANN,6.00\n3,CY,2.00\n";
const CHANGES: &str = "changed,1,5.00,6.00,1.00\ngone,2,1.00,,-1.00\nnew,3,,2.00,2.00\n";

fn csv_of(page: &mut Page, table: &str) -> String {
    page.act(|state| state.set_format(Format::Csv, false));
    page.act(|state| state.edit(|mapping| mapping.choose_table(Some(table.into()))));
    page.download().split_once('\n').unwrap().1.into()
}

fn comparing(names: [&str; 2]) -> Page {
    let mut page = Page::new(Mode::Site);
    page.act(|state| state.open_all(vec![file(names[0], NOVEMBER), file(names[1], DECEMBER)]));
    page.act(|state| state.add_step(NewStep::Compare));
    page
}

#[test]
fn the_order_of_two_periods_is_asked_unless_their_names_have_dates() {
    let mut page = comparing(["z 2025-11.csv", "z 2025-12.csv"]);
    assert_eq!(csv_of(&mut page, "Changes"), CHANGES);
    for names in [["november.csv", "december.csv"], ["12-2025.csv", "01-2026.csv"]] {
        let mut page = comparing(names);
        page.answer(names[0]);
        assert_eq!(csv_of(&mut page, "Changes"), CHANGES);
        page.act(|state| state.open_all(vec![file("december.csv", NOVEMBER), file("january.csv", DECEMBER)]));
        assert_eq!(page.asked(), ["Which of the two files that are compared is the earlier?"]);
    }
}

#[test]
fn the_earlier_file_can_come_second() {
    let mut page = Page::with("december.csv", DECEMBER);
    page.act(|state| state.add_step(NewStep::Compare));
    page.act(|state| state.add_earlier_files(vec![file("november.csv", NOVEMBER)]));
    assert_eq!(csv_of(&mut page, "Changes"), CHANGES);
}

#[test]
fn a_summary_stands_beside_the_detail_and_follows_its_columns() {
    let mut page = Page::with("pay.csv", NOVEMBER);
    page.act(|state| {
        state.add_step_for(NewStep::Total, &Column { name: "who".into(), is_as_read: true, ..Column::default() })
    });
    assert_eq!(
        (page.state.mapping.written_tables(), page.state.mapping.output.format),
        (vec!["row", "By who"], Format::Xlsx)
    );
    page.act(|state| state.rename_result("Pay / person"));
    page.act(|state| state.rename_field(2, "net"));
    assert_eq!(csv_of(&mut page, "Pay   person"), "ANN,1,5.00\nBOB,1,1.00\n");
    page.act(State::remove_result);
    assert_eq!(page.download(), NOVEMBER.replace("pay", "net"));
}

#[test]
fn steps_stay_with_their_table_when_a_second_one_comes() {
    let mut page = Page::with("ledger.txt", project_file("tests/accounts/ledger.txt"));
    page.act(|state| state.edit_steps(None, |steps| steps.push(Step::Filter("=[Debits]>19000".into()))));
    page.answer("Add a second table");
    let mapping = &page.state.mapping;
    assert_eq!((mapping.written_tables().len(), mapping.steps_of("row").len(), mapping.validate()), (2, 1, Ok(())));
}

#[test]
fn a_sum_that_a_blank_empties_is_counted_and_mended() {
    let mut page = Page::with("pay.csv", "a,b\n1.50,\n2.00,3.00\n,\n");
    let step = Step::Compute(Computed { name: "c".into(), value: "a + b".into() });
    page.act(|state| state.edit_steps(None, |steps| steps.push(step)));
    page.act(|state| state.show_step(0));
    assert_eq!(page.state.step_count(0).unwrap().0.emptied, 1);
    page.act(|state| state.fill_blanks(0));
    assert_eq!(page.state.step_count(0).unwrap().0.emptied, 0);
    assert!(page.download().contains("\n1.50,,1.50\n"));
}

#[test]
fn keys_that_nearly_match_are_asked_about_and_the_joined_file_is_known_in_a_drop() {
    let (items, names) = ("key,n\nab 1,1\nCD,2\nEF,3\n", "key,name\nAB1,one\nCD,two\n");
    let mut page = Page::with("items.csv", items);
    page.act(|state| state.add_join(vec![file("names.csv", names)]));
    page.act(|state| state.end_joining(true));
    assert_eq!(page.asked(), ["Are “ab 1” and “AB1” the same key? They differ only in case and blanks."]);
    page.answer("Yes");
    let joined = "key,n,name\nab 1,1,one\nCD,2,two\nEF,3,\n";
    assert_eq!(page.download(), joined);

    let mut page = page.reloaded();
    page.act(|state| state.open_all(vec![file("names.csv", names), file("next.csv", items)]));
    assert_eq!(page.download(), joined);
}

#[test]
fn a_hint_keeps_the_results_and_the_column_of_periods() {
    let mut page = Page::new(Mode::Site);
    let month = |month| {
        file(&format!("2025-{month}.txt"), project_file(&format!("tests/accounts/aged-debts-2025-{month}.txt")))
    };
    page.act(|state| state.open_all(vec![month(10), month(11)]));
    page.act(|state| state.add_step(NewStep::Pivot));
    page.answer("Not needed");
    page.answer("22 August");
    assert!(csv_of(&mut page, "By Group name").starts_with("ACME HARDWARE INC,11188.28,22229.50\n"));
}

#[test]
fn a_comparison_of_large_files_is_not_judged_by_their_start() {
    let rows =
        format!("id,who,pay\n{}", String::from_iter((0..5000).map(|id| format!("{id},{},1.00\n", "x".repeat(900)))));
    let mut page = Page::new(Mode::Site);
    page.act(|state| state.open_all(vec![file("2025-11.csv", rows.clone()), file("2025-12.csv", rows)]));
    page.act(|state| state.add_step(NewStep::Compare));
    assert_eq!(page.state.step_count(0).unwrap().0.changes.as_ref().unwrap().same, 5000);
}

#[test]
fn a_formula_follows_a_column_that_it_spells_in_another_case() {
    let mut page = Page::with("pay.csv", NOVEMBER);
    let twice = Computed { name: "twice".into(), value: "=[PAY]*2".into() };
    page.act(|state| state.edit_steps(None, |steps| steps.push(Step::Compute(twice))));
    page.act(|state| state.rename_field(2, "net"));
    assert_eq!(page.download(), "id,who,net,twice\n1,ANN,5.00,10.00\n2,BOB,1.00,2.00\n");
}

#[test]
fn a_total_keeps_apart_the_types_that_were_columns() {
    let mut page = Page::with("pay.csv", "name,hours,pay,tax\nANN,1.50,5.00,1.00\nANN,2.50,6.00,2.00\n");
    let groups = ["pay", "tax"].map(|name| ColumnGroup { label: None, columns: vec![name.into()] }).into();
    let unpivot = Unpivot { name: "Type".into(), values: vec!["Value".into()], groups };
    page.act(|state| state.edit_steps(None, |steps| steps.push(Step::Unpivot(unpivot))));
    page.act(|state| state.add_step(NewStep::Total));
    assert_eq!(csv_of(&mut page, "By name, Type"), "ANN,pay,2,11.00\nANN,tax,2,3.00\n");
}

#[test]
fn lines_that_are_left_out_do_not_take_the_place_of_the_columns() {
    let mut page = Page::with("aged.txt", project_file("tests/accounts/aged-debts.txt"));
    page.answer("Not needed");
    assert_eq!(page.state.mapping.record(page.state.focus.record_type).unwrap().name, "row");
}

#[test]
fn a_bank_file_opens_on_its_payments_though_other_lines_are_more() {
    let text = String::from_utf8(common::project_file("tests/bank/bgmax.txt")).unwrap();
    let payment = text.lines().find(|line| line.starts_with("20")).unwrap();
    let references = format!("\n22{}", &payment[2..]).repeat(3);
    let page = Page::with("payments.txt", text.replace(payment, &format!("{payment}{references}")));
    assert_eq!(page.state.shown_table().as_deref(), Some("payment"));
}

#[test]
fn a_sum_over_a_formula_is_not_called_a_column() {
    let page = Page::with("statement.txt", common::project_file("tests/bank/coda.txt"));
    assert!(page.proofs().contains("agrees with the rows") && !page.proofs().contains("THEN"), "{}", page.proofs());
}
