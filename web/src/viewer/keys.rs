//! The viewer's keys.

use fanfold_mapping::limits;
use fanfold_protocol::{Lesson, Target};
use fanfold_state::{Cursor, MEANINGS, State};
use leptos::html::Input;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};

use crate::store::Store;

pub fn press(store: Store, event: &KeyboardEvent, find_box: NodeRef<Input>, line_box: NodeRef<Input>) {
    let (key, is_command) = (event.key(), event.ctrl_key() || event.meta_key());
    let input = match key.to_lowercase().as_str() {
        _ if event.alt_key() => return,
        "f" if is_command => find_box.get_untracked(),
        "g" if is_command => line_box.get_untracked(),
        _ => None,
    };
    if key.eq_ignore_ascii_case("q") && !is_command {
        let app = event_target::<Element>(event).closest(".app").ok().flatten();
        let answer = app.and_then(|app| app.query_selector(".question > button").ok()?);
        if let Some(answer) = answer {
            let _ = answer.unchecked_into::<HtmlElement>().focus();
        }
        return;
    }
    let mut is_known = true;
    match input {
        Some(input) => drop(input.focus().map(|()| input.select())),
        None => store.act(|state| is_known = act_on(state, &key, is_command, event.shift_key())),
    }
    if is_known {
        event.prevent_default();
    }
}

/// Says whether the key has a meaning.
fn act_on(state: &mut State, key: &str, is_command: bool, selects: bool) -> bool {
    let (cursor, focus, page) = (state.cursor, state.focus, i64::from(state.viewport.lines));
    let last = state.seen.extent.lines.saturating_sub(1);
    let down =
        |lines: i64| Cursor { index: cursor.index.saturating_add_signed(lines).min(last), anchor: None, ..cursor };
    let anchor = cursor.anchor.or(Some(cursor.position)).filter(|_| selects);
    let across = |position: u32| Cursor { position: position.min(limits::POSITION - 1), anchor, ..cursor };
    let mut boundaries = state.record().map(|record| record.boundaries(focus.line)).unwrap_or_default().into_iter();
    let line_width = state.seen.lines.get(cursor.index).map_or(0, |line| line.width);

    match (is_command, key, focus.boundary) {
        (true, "Home" | "ArrowUp", _) => state.move_cursor(Cursor::default()),
        (true, "End" | "ArrowDown", _) => state.seek(Target::Last),
        (true, "ArrowLeft", _) => state.move_cursor(across(boundaries.rfind(|&at| at < cursor.position).unwrap_or(0))),
        (true, "ArrowRight", _) => {
            state.move_cursor(across(boundaries.find(|&at| at > cursor.position).unwrap_or(cursor.position)))
        }
        (true, ..) => return false,
        (_, "ArrowLeft", Some(boundary)) => state.move_boundary(boundary.saturating_sub(1)),
        (_, "ArrowRight", Some(boundary)) => state.move_boundary(boundary + 1),
        (_, "Escape" | "Enter" | "b" | "B", Some(boundary)) => {
            state.end_gesture();
            state.move_cursor(Cursor { position: boundary, anchor: None, ..cursor });
        }
        (_, "ArrowLeft", _) => state.move_cursor(across(cursor.position.saturating_sub(1))),
        (_, "ArrowRight", _) => state.move_cursor(across(cursor.position + 1)),
        (_, "Home", _) => state.move_cursor(across(0)),
        (_, "End", _) => state.move_cursor(across(line_width.saturating_sub(1))),
        (_, "ArrowUp", _) => state.move_cursor(down(-1)),
        (_, "ArrowDown", _) => state.move_cursor(down(1)),
        (_, "PageUp", _) => state.move_cursor(down(-page)),
        (_, "PageDown", _) => state.move_cursor(down(page)),
        (_, "b" | "B", _) => state.pick_boundary(cursor.position),
        (_, "Enter", _) if cursor.anchor.is_some() => state.make_column(),
        (_, "Enter", _) => state.offer_meanings(),
        (_, "Escape", _) => state.clear_selection(),
        (_, "Delete" | "Backspace", _) => state.remove_focused(),
        (_, "n" | "N", _) => state.seek(Target::Stray),
        (_, "i" | "I", _) if cursor.anchor.is_some() => state.drop_lines_with_selection(),
        _ => {
            match MEANINGS.iter().find(|(meaning, _, own)| own.eq_ignore_ascii_case(key) && state.can_mean(*meaning)) {
                Some((meaning, ..)) => state.teach(Lesson::New(*meaning)),
                None => return false,
            }
        }
    }
    true
}
