//! An edit is kept, or asked about.

mod common;

use common::{Page, STOCK, file, project_file};
use fanfold_mapping::{Computed, FieldType, Format, Mapping, Step};
use fanfold_protocol::{Target, WantedColumn};
use fanfold_state::{FieldSource, Mode, NewStep, Notice, OutputRecord, PortalEvent, State};

const OTHER: &str = "FIRM,NET\nAlder,1.5\nFarrow,2.25\n";

fn has_field(mapping: &Mapping, name: &str) -> bool {
    mapping.records[0].fields.iter().any(|field| field.name == name)
}

#[test]
fn work_with_no_name_outlasts_other_files_and_a_reload() {
    let mut page = Page::with("stock.txt", STOCK);
    page.act(|state| state.rename_field(1, "Article"));
    page.act(|state| state.rename_field(0, "Part"));
    page.open("other.csv", OTHER);
    page.act(|state| state.set_format(Format::Json, false));
    page.act(|state| state.open_sample(file("sample.csv", OTHER), None));
    page.act(|state| state.set_format(Format::Tsv, false));
    let [(_, earlier)] = &page.reloaded().state.stored.earlier.clone()[..] else { panic!("{:?}", page.stored.keys()) };
    assert!(has_field(earlier, "Article") && has_field(earlier, "Part"));
}

#[test]
fn an_edit_of_a_named_mapping_is_kept_and_so_is_what_it_replaced() {
    let mut page = Page::with("stock.txt", STOCK);
    page.act(|state| state.name_mapping("Stock"));
    page.act(|state| {
        state.edit_field(None, 2, |field| {
            *field = field.retyped(FieldType::Decimal);
            field.notation.implied_decimals = Some(2);
        })
    });
    page.open("other.csv", OTHER);
    page.act(State::accept_guess);

    let mut page = page.reloaded();
    page.open("stock.txt", STOCK);
    assert!(matches!(page.state.notice, Some(Notice::Kept { .. })));
    assert!(page.download().contains("bolt,12.50\n"));
    let [(_, before)] = &page.state.stored.earlier[..] else { panic!("{:?}", page.stored.keys()) };
    assert_eq!(before.records[0].fields[2].field_type, FieldType::Integer);
}

#[test]
fn a_bank_file_does_not_push_out_the_last_mapping() {
    let mut page = Page::with("stock.txt", STOCK);
    page.act(|state| state.edit(|mapping| mapping.notes = "Ours".into()));
    page.open("mt940.txt", project_file("docs/examples/mt940.txt"));
    page.open("stock.txt", STOCK);
    assert!(matches!(page.state.notice, Some(Notice::Kept { .. })), "{:?}", page.state.notice);
}

#[test]
fn the_word_that_a_file_is_saved_goes_at_the_next_click() {
    let mut page = Page::with("stock.txt", STOCK);
    page.download();
    page.click(2, 0);
    assert!(page.state.download.is_none());
}

#[test]
fn a_mapping_that_is_deleted_can_be_brought_back() {
    let mut page = Page::with("stock.txt", STOCK);
    page.act(|state| state.name_mapping("Stock"));
    page.act(|state| state.forget_named("Stock"));
    page.act(|state| state.forget_named("Stock"));
    assert!(page.reloaded().state.stored.saved.is_empty());
    page.act(|state| state.bring_back("Stock"));
    assert_eq!(page.reloaded().state.stored.saved, [page.state.mapping.clone()]);
}

#[test]
fn edits_made_before_the_guess_ends_are_in_it() {
    let text = format!("CODE  ITEM      COUNT\n{}", "A1    bolt       1250\nB22   nut          75\n".repeat(10_000));
    for waits_for_quick_guess in [false, true] {
        let mut page = Page::new(Mode::Site);
        page.start(|state| state.open_all(vec![file("large.txt", text.as_str())]));
        while !page.state.has_file() || (waits_for_quick_guess && page.state.seen.lines.items.is_empty()) {
            page.step();
        }
        assert!(page.state.awaits_guess());
        page.start(|state| state.set_format(Format::Tsv, false));
        page.start(|state| state.edit_input(None, |input| input.max_rows = Some(1)));
        if waits_for_quick_guess {
            page.start(|state| state.rename_field(1, "Article"));
        }
        page.act(|_| {});
        let name = if waits_for_quick_guess { "Article" } else { "ITEM" };
        assert_eq!(page.download(), format!("CODE\t{name}\tCOUNT\nA1\tbolt\t1250\n"));
    }
}

#[test]
fn a_format_gets_its_encoding_and_line_ends_back() {
    let mut page = Page::with("stock.txt", STOCK);
    page.load(r#"{"version":1,"records":[{"name":"row","fields":[{"name":"all","start":1,"length":21}]}],"output":{"format":"fixed","encoding":"shift_jis","line_end":"crlf"}}"#);
    let before = page.state.mapping.output.clone();
    for format in [Format::Xlsx, Format::Csv, Format::Fixed] {
        page.act(|state| state.set_format(format, false));
    }
    assert_eq!(page.state.mapping.output, before);
}

fn with_layout() -> Page {
    let mut page = Page::with("pay.csv", "Account,Pay\n00123456,12.50\n00654321,7.25\n");
    page.act(|state| state.set_format(Format::Fixed, false));
    page
}

#[test]
fn an_output_field_that_takes_something_else_loses_its_type() {
    let mut page = with_layout();
    page.act(|state| state.edit_written(None, |output| output.set_length(1, 8)));
    page.act(|state| state.set_field_source(1, FieldSource::Column("Account".into())));
    assert!(page.download().starts_with("0012345600123456\n"));

    let mut page = with_layout();
    page.act(|state| state.set_field_source(1, FieldSource::Text));
    page.act(|state| state.edit_written(None, |output| output.fields[1].writing.text = Some("007".into())));
    assert!(page.download().starts_with("00123456007"));
}

#[test]
fn a_trailers_sum_is_written_as_its_column_is() {
    let imply = |page: &mut Page| {
        page.act(|state| state.pick_output_record(OutputRecord::Rows));
        page.act(|state| {
            state.edit_written(None, |output| {
                (output.fields[1].notation.implied_decimals, output.fields[1].writing.decimals) = (Some(2), None)
            })
        });
    };
    let add_sum = |page: &mut Page| {
        page.act(|state| state.add_control(false));
        page.act(State::add_written_field);
        page.act(|state| state.set_field_source(1, state.totals_to_write().remove(1).0));
    };
    for order in [[imply, add_sum], [add_sum, imply]] {
        let mut page = with_layout();
        order.into_iter().for_each(|edit| edit(&mut page));
        let text = page.download();
        assert!(text.contains("1250\n") && text.ends_with("1975\n"), "{text}");
    }
}

fn compute(page: &mut Page, place: usize, name: &str, value: &str) {
    let step = Step::Compute(Computed { name: name.into(), value: value.into() });
    page.act(|state| state.edit_steps(None, |steps| steps[place] = step));
}

#[test]
fn a_column_computed_after_the_layout_is_asked_about_and_its_new_name_is_followed() {
    let mut page = with_layout();
    page.act(|state| state.add_step(NewStep::Compute));
    compute(&mut page, 0, "Twice", "Pay * 2");
    assert_eq!(page.asked(), ["The fixed-width layout has no place for “Twice”."]);
    page.answer("Add it");
    page.act(|state| state.edit_steps(None, |steps| steps.push(Step::Filter("Twice > 20".into()))));
    compute(&mut page, 0, "Doubled", "Pay * 2");
    let text = page.download();
    assert!(text.lines().count() == 1 && text.ends_with("25.00\n"), "{text}");
}

#[test]
fn a_joins_keys_are_made_alike_and_followed_when_renamed() {
    let mut page = Page::with("items.txt", project_file("tests/accounts/sap-open-items.txt"));
    page.act(|state| state.add_join(vec![file("vendors.csv", "Kreditor,Land\n100010,DE\n17,AT\n")]));
    page.act(|state| state.end_joining(true));
    page.answer("Ignore leading zeros");
    page.act(|state| state.edit_steps(None, |steps| steps.push(Step::Filter("Land = 'DE'".into()))));
    page.act(|state| state.edit_join(0));
    page.act(|state| state.rename_field(0, "Vendor"));
    page.act(|state| state.rename_field(1, "Country"));
    page.act(|state| state.end_joining(true));
    let csv = page.download();
    assert!(csv.lines().count() == 4 && csv.contains("\n0000100010,") && csv.contains("Country"), "{csv}");
}

fn importer(text: &str) -> Page {
    let mut page = Page::new(Mode::Import);
    let wanted =
        WantedColumn { name: "day".into(), label: String::new(), column_type: FieldType::Date, required: true };
    page.act(|state| state.supply_columns(vec![wanted]).unwrap());
    page.open("days.csv", text);
    page
}

#[test]
fn an_import_runs_once_and_is_not_cancelled_once_it_has_finished() {
    let mut page = importer("day,n\n2026-01-31,1\n2026-02-28,2\n");
    page.holds_jobs = true;
    page.act(State::start_download);
    page.act(State::start_download);
    page.open("second.csv", OTHER);
    assert_eq!(page.state.files[0].name, "days.csv");
    page.holds_jobs = false;
    page.act(|_| {});
    page.act(State::start_download);
    page.act(State::cancel);
    assert!(page.written.len() == 1 && !page.told.contains(&PortalEvent::Cancel));
}

#[test]
fn an_importer_asks_about_day_and_month() {
    let mut page = importer("Day,n\n01/02/2026,1\n03/04/2026,2\n");
    assert_eq!(page.asked(), ["What does 01/02/2026 mean, in “day”?"]);
    assert!(page.state.import_obstacle().is_some());
    page.answer("2 January 2026");
    assert_eq!((page.state.import_obstacle(), page.state.seen.rows.1[0].cells[0].text.as_str()), (None, "2026-01-02"));
}

#[test]
fn a_jump_to_the_end_outlasts_the_guess_and_an_edit() {
    let text = String::from_iter((0..40_000).map(|row| format!("{row:>6}  BOLT  12.50\n")));
    for edits in [false, true] {
        let mut page = Page::new(Mode::Site);
        page.start(|state| state.open_all(vec![file("large.txt", text.clone())]));
        while (page.state.seen.lines.items.is_empty() || edits) && page.step() {}
        assert_eq!(page.state.is_mapped(), edits);
        page.act(|state| {
            state.seek(Target::Last);
            if edits {
                state.edit_input(None, |input| input.tab_size = Some(4));
            }
        });
        assert_eq!(page.state.cursor.index, 39_999, "with an edit: {edits}");
    }
}
