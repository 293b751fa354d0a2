//! The viewer's keys.

use fanfold_mapping::limits;
use fanfold_protocol::{Lesson, Target};
use leptos::html::Input;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use crate::panels::MEANINGS;
use crate::store::{Cursor, Store};

pub fn press(store: Store, event: &KeyboardEvent, find_box: NodeRef<Input>, line_box: NodeRef<Input>) {
    let enter_box = |input: NodeRef<Input>| {
        input.get_untracked().inspect(|input| {
            let _ = input.focus();
            input.select();
        });
    };
    let (cursor, focus) = (store.cursor.get_untracked(), store.focus.get_untracked());
    let page = i64::from(store.scroll.lines_in_view.get_untracked());
    let last = store.seen.extent.with_untracked(|extent| extent.lines.saturating_sub(1));
    let down = |lines: i64| {
        store.move_cursor(Cursor { index: cursor.index.saturating_add_signed(lines).min(last), anchor: None, ..cursor })
    };
    let across = |position: u32| {
        let anchor = cursor.anchor.or(Some(cursor.position)).filter(|_| event.shift_key());
        store.move_cursor(Cursor { position: position.min(limits::POSITION - 1), anchor, ..cursor });
    };
    let boundaries = || untrack(|| store.with_record(|record| record.boundaries(focus.line))).unwrap_or_default();
    let line_width = store.seen.lines.with_untracked(|lines| lines.get(cursor.index).map_or(0, |line| line.width));

    let key = event.key();
    let is_command = event.ctrl_key() || event.meta_key();
    match (is_command, key.as_str(), focus.boundary) {
        _ if event.alt_key() => return,
        (true, "f" | "F", _) => enter_box(find_box),
        (true, "g" | "G", _) => enter_box(line_box),
        (true, "Home" | "ArrowUp", _) => store.move_cursor(Cursor::default()),
        (true, "End" | "ArrowDown", _) => store.seek(Target::Last),
        (true, "ArrowLeft", _) => across(boundaries().into_iter().rfind(|&at| at < cursor.position).unwrap_or(0)),
        (true, "ArrowRight", _) => {
            across(boundaries().into_iter().find(|&at| at > cursor.position).unwrap_or(cursor.position))
        }
        (true, ..) => return,
        (_, "ArrowLeft", Some(boundary)) => store.move_boundary(boundary.saturating_sub(1)),
        (_, "ArrowRight", Some(boundary)) => store.move_boundary(boundary + 1),
        (_, "Escape" | "Enter" | "b" | "B", Some(boundary)) => {
            store.end_gesture();
            store.move_cursor(Cursor { position: boundary, anchor: None, ..cursor });
        }
        (_, "ArrowLeft", _) => across(cursor.position.saturating_sub(1)),
        (_, "ArrowRight", _) => across(cursor.position + 1),
        (_, "Home", _) => across(0),
        (_, "End", _) => across(line_width.saturating_sub(1)),
        (_, "ArrowUp", _) => down(-1),
        (_, "ArrowDown", _) => down(1),
        (_, "PageUp", _) => down(-page),
        (_, "PageDown", _) => down(page),
        (_, "b" | "B", _) => store.pick_boundary(cursor.position),
        (_, "Enter", _) => store.make_field(),
        (_, "Escape", _) => store.cursor.update(|cursor| cursor.anchor = None),
        (_, "Delete" | "Backspace", _) => store.remove_focused(),
        (_, "n" | "N", _) => store.seek(Target::Stray),
        _ => match MEANINGS.iter().find(|(_, _, shortcut, _)| shortcut.eq_ignore_ascii_case(&key)) {
            Some((meaning, ..)) => store.teach(Lesson::New(*meaning)),
            None => return,
        },
    }
    event.prevent_default();
}
