//! Which part of a PDF or a workbook is read.

use fanfold_mapping::{Input, Pdf};
use leptos::prelude::*;

use crate::controls::{optional_text, row, select_box, when};
use crate::store::Store;

pub fn document(store: Store, input: Memo<Input>) -> AnyView {
    let enter_pages = move |pages: Option<String>| {
        let pdf = Pdf { pages, ..input.get_untracked().pdf.unwrap_or_default() };
        match pdf.page_ranges() {
            Some(_) => store.act(|state| state.edit_input(None, |input| input.pdf = Some(pdf.clone()))),
            None => store.act(|state| state.warn("Write pages and ranges, such as 2-5,8.")),
        }
    };
    let pages = move || optional_text("Pages", "all", move || input.get().pdf?.pages, enter_pages);

    let sheets = store.watch(|state| state.file.as_ref().map(|file| file.sheets.clone()).unwrap_or_default());
    let options = move || sheets.get().into_iter().map(|name| (Some(name.clone()), name)).collect();
    let choose =
        move |name: Option<String>| name.into_iter().for_each(|name| store.act(|state| state.choose_sheet(name)));
    let sheet = move || row("Sheet", select_box("Sheet", options, move || input.get().sheet?.name, choose));
    view! {
        {when(move || input.read().pdf.is_some(), pages)}
        {when(move || sheets.read().len() > 1, sheet)}
    }
    .into_any()
}
