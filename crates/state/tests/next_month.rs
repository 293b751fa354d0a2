//! Last month's mapping meets a file that has changed.

mod common;

use common::{Page, project_file};
use fanfold_protocol::{Fit, Meaning};
use fanfold_state::{Notice, State};

const FEBRUARY: &str = "DATE,MEMO,Paid out,CREDIT\n2026-02-05,Rent,1210.00,0.00\n2026-02-17,Counter sales,0.00,1520.75\n\
    2026-02-23,Postage,12.50,0.00\n2026-02-26,Repairs billed,0.00,88.40\n";

fn month(number: u8) -> String {
    String::from_utf8(project_file(&format!("docs/examples/cash-2026-0{number}.txt"))).unwrap()
}

/// January's corrected and named mapping, and then this file.
fn after_january(text: &str) -> Page {
    let mut page = Page::with("january.txt", month(1));
    page.act(|state| state.rename_field(2, "Paid out"));
    page.act(|state| state.name_mapping("Cash book"));
    page.open("next.txt", text);
    page
}

fn kept_for(text: &str) -> Page {
    let mut page = after_january(text);
    if matches!(page.state.notice, Some(Notice::Choice(_))) {
        page.act(State::insist_on_kept);
    }
    page
}

/// Gives the third column the name of the fourth, and the fourth the name `debit`.
fn swap_names(page: &mut Page, debit: &str) {
    page.act(|state| {
        state.edit(|mapping| {
            let row = mapping.record_type_named("row").unwrap();
            for (place, name) in [(2, "was"), (3, debit), (2, "CREDIT")] {
                mapping.rename_field(row, place, name);
            }
        })
    });
}

fn offered(page: &Page) -> Vec<String> {
    page.state.unreadable().unwrap().1.into_iter().map(|fix| fix.label).collect()
}

#[track_caller]
fn fix(page: &mut Page, label: &str) {
    let fixes = page.state.unreadable().unwrap().1;
    let fix = fixes.into_iter().find(|fix| fix.label == label).unwrap();
    page.act(|state| state.edit(|mapping| mapping.apply(fix.change)));
}

#[track_caller]
fn assert_proven(page: &mut Page, table: &str) {
    let summary = &page.state.seen.checked.summary;
    assert_eq!((summary.rejected, summary.totals_agreed), (0, 2), "{}", page.state.mapping.to_json());
    assert_eq!(page.download(), table);
}

#[track_caller]
fn assert_does_not_fit(page: &mut Page, text: &str) {
    page.open("later.txt", text);
    assert!(matches!(page.state.notice, Some(Notice::Choice(_))), "{}", page.state.mapping.to_json());
}

#[test]
fn a_named_mapping_is_offered_for_its_changed_file_whatever_was_opened_since() {
    let example = |name: &str| project_file(&format!("docs/examples/{name}"));
    for (other, name) in
        [("FIRM,NET\nAlder,1.5\nFarrow,2.25\n".into(), "firms.csv"), (example("mt940.txt"), "mt940.txt")]
    {
        let mut page = Page::with("january.txt", example("cash-2026-01.txt"));
        page.act(|state| state.edit(|mapping| mapping.notes = "Ours".into()));
        page.act(|state| state.name_mapping("Cash book"));
        page.open(name, other);
        page.act(State::accept_guess);

        let mut page = page.reloaded();
        page.open("march.txt", example("cash-2026-03.txt"));
        let Some(Notice::Choice(Fit::Poor { why: Some(why), followed: Some(followed) })) = page.state.notice.clone()
        else {
            panic!("{:?}", page.state.notice)
        };
        assert!(why.message.contains("changed places") && followed.notes == "Ours", "{why:?}");
        page.act(State::insist_on_kept);
        assert_eq!(page.state.mapping.name, "Cash book");
    }
}

#[test]
fn columns_that_have_changed_places_are_followed_or_corrected_but_never_both_or_neither() {
    let mut page = Page::with("january.txt", project_file("docs/examples/cash-2026-01.txt"));
    page.open("march.txt", project_file("docs/examples/cash-2026-03.txt"));
    page.act(State::insist_on_kept);
    assert_eq!(offered(&page), ["Follow the headings"]);

    swap_names(&mut page, "DEBIT");
    assert_eq!(offered(&page), ["I have corrected the columns"]);
    page.act(State::undo);
    assert_eq!(offered(&page), ["Follow the headings"]);
}

#[test]
fn a_reworded_heading_needs_one_click() {
    let mut page = kept_for(&month(2).replace("DEBIT", " PAID"));
    assert!(!page.proofs().contains("Not checked"), "{}", page.proofs());
    fix(&mut page, "Read it all the same");
    assert_proven(&mut page, FEBRUARY);
    assert_does_not_fit(&mut page, &month(3).replace("DEBIT", " PAID"));
}

#[test]
fn whatever_is_said_of_the_headings_a_swap_of_columns_is_noticed() {
    for text in [month(2), month(2).replace("DEBIT", " PAID")] {
        for meaning in [Meaning::PageHeading, Meaning::GroupHeading, Meaning::Ignore] {
            let mut page = kept_for(&text);
            if page.state.unreadable().is_some() {
                fix(&mut page, "Read it all the same");
            }
            page.say(3, meaning);
            if meaning != Meaning::GroupHeading {
                assert_proven(&mut page, FEBRUARY);
            }
            assert_does_not_fit(&mut page, &month(3));
        }
    }
}

#[test]
fn headings_that_are_reworded_and_have_moved_are_not_just_accepted() {
    let mut page = kept_for(&month(3).replace("DEBIT", " PAID"));
    assert!(offered(&page).is_empty());
    page.say(3, Meaning::PageHeading);
    assert!(offered(&page).is_empty());
    swap_names(&mut page, "Paid out");
    fix(&mut page, "I have corrected the columns");
    assert!(page.download().starts_with("DATE,MEMO,CREDIT,Paid out\n2026-03-05,Rent,0.00,1210.00\n"));
}

#[test]
fn a_reworded_total_joins_the_old_one() {
    for word in ["SUM  ", "NET  ", "Summe"] {
        let mut page = kept_for(&month(2).replace("TOTAL", word));
        page.say(8, Meaning::Total);
        assert_proven(&mut page, FEBRUARY);
        page.open("february.txt", month(2));
        assert_proven(&mut page, FEBRUARY);
    }
}

#[test]
fn a_reworded_subtotal_joins_the_total_of_its_own_level() {
    let register = String::from_utf8(project_file("web/samples/register.txt")).unwrap();
    for (was, is, line) in [("INVOICE TOTAL", "  INVOICE SUM", 16), ("CUSTOMER TOTAL", "  CLIENT TOTAL", 17)] {
        let mut page = Page::with("january.txt", register.as_str());
        let table = page.download();
        page.open("february.txt", register.replace(was, is));
        page.act(State::insist_on_kept);
        page.say(line, Meaning::Total);
        assert!(page.state.seen.checked.summary.totals_agreed == 51 && page.download() == table, "{is}");
    }
}

#[test]
fn rows_that_are_written_otherwise_make_no_second_table() {
    let mut page = kept_for(&month(2).replace("2026-02-", "2026/02/"));
    page.say(4, Meaning::Detail);
    assert_eq!(page.state.mapping.tables(), ["row"]);
}

#[test]
fn a_total_with_no_label_may_grow() {
    let without_memo = |text: &str| {
        let cut = |line: &str| {
            if line.len() > 27 { format!("{}{}\n", &line[..12], &line[27..]) } else { format!("{line}\n") }
        };
        String::from_iter(text.lines().map(cut))
    };
    let (small, large) = (month(1), month(2).replace("  1,210.00", "101,210.00").replace("  1,222.50", "101,222.50"));
    for [small, large] in
        [[&small, &large].map(|text| text.replace("TOTAL", "     ")), [&small, &large].map(|text| without_memo(text))]
    {
        let mut page = Page::with("january.txt", small);
        page.act(|state| state.name_mapping("Cash book"));
        page.open("february.txt", large);
        assert!(page.state.mapping.name == "Cash book" && page.download().contains(",101210.00,"));
        assert_eq!(page.state.seen.checked.summary.totals_agreed, 2);
    }
}

#[test]
fn a_text_that_has_outgrown_its_column_is_followed() {
    for memo in ["Postage, parcels", "Postage and parcels"] {
        let mut page = after_january(&month(2).replace(&format!("{:19}", "Postage"), &format!("{memo:19}")));
        page.act(State::follow_headings);
        let quoted = if memo.contains(',') { format!("\"{memo}\"") } else { memo.into() };
        assert_proven(&mut page, &FEBRUARY.replace("Postage", &quoted));
        page.open("february.txt", month(2));
        assert_proven(&mut page, FEBRUARY);
        assert_does_not_fit(&mut page, &month(3));
    }
}

#[test]
fn a_text_that_wraps_joins_its_column_in_later_files_too() {
    let wrapped = |words: &str| month(2).replace("\n2026-02-23", &format!("\n{:12}{words}\n2026-02-23", ""));
    let mut page = kept_for(&wrapped("and online"));
    page.say(6, Meaning::Continuation);
    assert_proven(&mut page, &FEBRUARY.replace("sales", "sales and online"));
    page.open("later.txt", wrapped("market stall"));
    assert_proven(&mut page, &FEBRUARY.replace("sales", "sales market stall"));
}

#[test]
fn a_total_of_another_sort_gets_its_own_line_type() {
    let mut page = kept_for(&format!("{}{:12}{:18}1,147.00\n", month(2), "", "CLOSING BALANCE"));
    page.say(9, Meaning::Total);
    assert_proven(&mut page, FEBRUARY);
    assert!(page.proofs().contains("Not checked"), "{}", page.proofs());
}

#[test]
fn a_new_title_or_footer_adds_no_column() {
    for meaning in [Meaning::PageHeading, Meaning::Ignore] {
        let mut page = kept_for(&(month(2).replace("CASH BOOK", "ALDER MILL      BANK ACCOUNT") + "*** END ***\n"));
        page.say(1, meaning);
        page.say(9, meaning);
        assert_proven(&mut page, FEBRUARY);
    }
}

#[test]
fn a_total_that_is_new_is_checked() {
    let mut page = Page::with("february.txt", month(2));
    page.load(
        r#"{"version":1,"input":{"skip_lines":3},"records":[{"name":"row","match":{"start":1,"text":"2026"},"fields":[
        {"name":"DATE","start":1,"length":12},{"name":"MEMO","start":13,"length":15},
        {"name":"Paid out","start":29,"length":10,"type":"decimal","grouping":","},
        {"name":"CREDIT","start":40,"length":10,"type":"decimal","grouping":","}]},
        {"name":"end","role":"ignore","match":{"text":"END"}}]}"#,
    );
    page.say(8, Meaning::Total);
    assert_proven(&mut page, FEBRUARY);
}

#[test]
fn a_new_column_is_followed_and_named() {
    let with_reference = |(nth, line): (usize, &str)| match nth {
        2 => format!("{}REF    {}\n", &line[..12], &line[12..]),
        3..=6 => format!("{}V-10{nth}  {}\n", &line[..12], &line[12..]),
        7 => format!("       {line}\n"),
        _ => format!("{line}\n"),
    };
    let mut page = after_january(&String::from_iter(month(2).lines().enumerate().map(with_reference)));
    page.act(State::follow_headings);
    let Some(Notice::Info(words)) = &page.state.notice else { panic!("{:?}", page.state.notice) };
    assert!(words.contains("“REF”") && words.contains("“Cash book” now expects"), "{words}");
    assert!(page.download().starts_with("DATE,MEMO,Paid out,CREDIT,REF\n2026-02-05,Rent,1210.00,0.00,V-103\n"));
    assert_eq!(page.reloaded().state.stored.saved, [page.state.mapping.clone()]);
}
