//! A match, as a list of conditions to read and edit.

use fanfold_mapping::{Condition, Mapping, Match, limits};
use leptos::prelude::*;

use crate::controls::{Bounds, button, icon_button, named, number_box, select_box, text_box, tick, when};
use crate::store::Store;

const BLANK: &str = "^$";

/// Which match: the focused record type's, its `until`, or one of the input's.
#[derive(Clone, Copy, PartialEq)]
pub enum WhichMatch {
    RecordType,
    Until,
    Pages,
    SectionFrom,
    SectionUntil,
    ColumnsFrom,
    ColumnsUntil,
}

impl WhichMatch {
    /// The input's matches see only their own line's text.
    fn is_of_record_type(self) -> bool {
        matches!(self, Self::RecordType | Self::Until)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Test {
    Text,
    Mask,
    Regex,
    Bytes,
    Blank,
    PageLine,
    Field,
    Any,
}

const TESTS: [((Test, bool), &str); 15] = [
    ((Test::Text, false), "has the text"),
    ((Test::Text, true), "lacks the text"),
    ((Test::Mask, false), "has the shape"),
    ((Test::Mask, true), "lacks the shape"),
    ((Test::Blank, false), "is blank"),
    ((Test::Blank, true), "is not blank"),
    ((Test::PageLine, false), "is on page line"),
    ((Test::PageLine, true), "is not on page line"),
    ((Test::Field, false), "is under a column that is"),
    ((Test::Field, true), "is under a column that is not"),
    ((Test::Regex, false), "fits the regex"),
    ((Test::Regex, true), "misses the regex"),
    ((Test::Bytes, false), "has the bytes"),
    ((Test::Bytes, true), "lacks the bytes"),
    ((Test::Any, false), "is either"),
];

/// A match inside another: each step is a condition's place and one of its alternatives.
#[derive(Clone, Copy)]
struct Path {
    store: Store,
    which: WhichMatch,
    steps: StoredValue<Vec<(usize, usize)>>,
}

impl Path {
    fn read<T>(self, read: impl FnOnce(&Match) -> T) -> Option<T> {
        let record_type = self.store.focus.get().record_type;
        self.store.mapping.with(|mapping| {
            let root = match self.which {
                WhichMatch::RecordType => &mapping.record(record_type)?.matching,
                WhichMatch::Until => &mapping.record(record_type)?.until,
                WhichMatch::Pages => &mapping.input.pages.as_ref()?.matching,
                WhichMatch::SectionFrom => &mapping.input.section.as_ref()?.from,
                WhichMatch::SectionUntil => &mapping.input.section.as_ref()?.until,
                WhichMatch::ColumnsFrom => &mapping.input.side_by_side.as_ref()?.from,
                WhichMatch::ColumnsUntil => &mapping.input.side_by_side.as_ref()?.until,
            };
            self.steps
                .read_value()
                .iter()
                .try_fold(root, |matching, &(place, alternative)| matching.0.get(place)?.any.get(alternative))
                .map(read)
        })
    }

    fn find(self, mapping: &mut Mapping) -> Option<&mut Match> {
        let record_type = self.store.focus.get_untracked().record_type;
        let root = match self.which {
            WhichMatch::RecordType => &mut mapping.record_mut(record_type)?.matching,
            WhichMatch::Until => &mut mapping.record_mut(record_type)?.until,
            WhichMatch::Pages => &mut mapping.input.pages.as_mut()?.matching,
            WhichMatch::SectionFrom => &mut mapping.input.section.as_mut()?.from,
            WhichMatch::SectionUntil => &mut mapping.input.section.as_mut()?.until,
            WhichMatch::ColumnsFrom => &mut mapping.input.side_by_side.as_mut()?.from,
            WhichMatch::ColumnsUntil => &mut mapping.input.side_by_side.as_mut()?.until,
        };
        self.steps
            .read_value()
            .iter()
            .try_fold(root, |matching, &(place, alternative)| matching.0.get_mut(place)?.any.get_mut(alternative))
    }

    fn edit(self, gesture: Option<&'static str>, change: impl FnOnce(&mut Match)) {
        self.store.act(|state| state.edit_as(gesture, |mapping| self.find(mapping).map_or((), change)));
    }
}

pub fn conditions(store: Store, which: WhichMatch) -> AnyView {
    list(Path { store, which, steps: StoredValue::new(Vec::new()) })
}

/// A condition from the text under the cursor, so that it starts out true of the selected line.
fn from_cursor(store: Store) -> Condition {
    let cursor = store.cursor.get_untracked();
    let range = cursor.selection().unwrap_or(cursor.position..cursor.position + 1);
    let text = untrack(|| store.state().text_at(cursor.index, range.clone()));
    Condition::text_at(range.start, if text.is_empty() { " ".into() } else { text })
}

fn list(path: Path) -> AnyView {
    let count = Memo::new(move |_| path.read(|matching| matching.0.len()).unwrap_or(0));
    let add = move || path.edit(None, |matching| matching.0.push(from_cursor(path.store)));
    view! {
        <div class="conditions">
            <For each=move || 0..count.get() key=|place| *place children=move |place| condition(path, place) />
            {button("+ condition from the selected text", "link", add)}
        </div>
    }
    .into_any()
}

fn test_of(condition: &Condition) -> Test {
    match condition {
        Condition { field: Some(_), .. } => Test::Field,
        Condition { text: Some(_), .. } => Test::Text,
        Condition { mask: Some(_), .. } => Test::Mask,
        Condition { regex: Some(regex), .. } => {
            if regex == BLANK {
                Test::Blank
            } else {
                Test::Regex
            }
        }
        Condition { hex: Some(_), .. } => Test::Bytes,
        Condition { page_line: Some(_), .. } => Test::PageLine,
        _ => Test::Any,
    }
}

fn wording(condition: &mut Condition) -> Option<&mut String> {
    condition.text.as_mut().or(condition.mask.as_mut()).or(condition.regex.as_mut()).or(condition.hex.as_mut())
}

/// The fields of the records that are open when the match is tried.
fn ancestor_fields(path: Path) -> Vec<(Option<String>, String)> {
    let record_type = path.store.focus.get().record_type;
    path.store.mapping.with(|mapping| {
        let record_types = mapping.record_types();
        let lineage =
            std::iter::successors(record_types.get(record_type), |record_type| record_types.get(record_type.parent?))
                .skip(usize::from(path.which == WhichMatch::RecordType));
        let names = lineage.flat_map(|record_type| {
            record_type.record.columns().into_iter().map(|field| format!("{}.{}", record_type.record.name, field.name))
        });
        names.filter(|_| path.which.is_of_record_type()).map(|name| (Some(name.clone()), name)).collect()
    })
}

fn retested(path: Path, mut old: Condition, test: Test) -> Condition {
    let text = wording(&mut old).cloned().filter(|text| text != BLANK).unwrap_or("A".into());
    let placed = Condition { line: old.line, start: old.start, ..Condition::default() };
    match test {
        _ if test == test_of(&old) => old,
        Test::Text => Condition { text: Some(text), ..placed },
        Test::Mask => Condition { mask: Some(text), ..placed },
        Test::Regex => Condition { regex: Some(text), ..placed },
        Test::Bytes => Condition { hex: Some("00".into()), ..placed },
        Test::Blank => Condition { regex: Some(BLANK.into()), ..placed },
        Test::PageLine => Condition { page_line: Some(1), ..Condition::default() },
        Test::Field => Condition {
            field: untrack(|| ancestor_fields(path)).into_iter().find_map(|(name, _)| name),
            text: Some(text),
            ..Condition::default()
        },
        Test::Any => {
            Condition { any: vec![Match(vec![old]), Match(vec![from_cursor(path.store)])], ..Condition::default() }
        }
    }
}

fn condition(path: Path, place: usize) -> AnyView {
    let condition =
        Memo::new(move |_| path.read(|matching| matching.0.get(place).cloned()).flatten().unwrap_or_default());
    let edit = move |gesture, change: &dyn Fn(&mut Condition)| {
        path.edit(gesture, |matching| matching.0.get_mut(place).into_iter().for_each(change))
    };
    let test = move || test_of(&condition.read());
    let label = move |what: &str| format!("{what} of condition {}", place + 1);
    let number =
        move |what: &'static str, before: &'static str, bounds: Bounds, key: fn(&mut Condition) -> &mut Option<u32>| {
            let input = number_box(
                label(what),
                bounds,
                move || *key(&mut condition.get()),
                move |value| edit(Some(what), &|condition| *key(condition) = value),
            );
            view! { <span class="part"><small>{before}</small>{input}</span> }.into_any()
        };

    let tests = move || {
        let usable = |test: Test| match test {
            Test::Field => !ancestor_fields(path).is_empty(),
            Test::Bytes => path.store.mapping.read().settled_input().binary,
            Test::PageLine => path.which.is_of_record_type(),
            _ => true,
        };
        named(&TESTS).into_iter().filter(|((test, _), _)| usable(*test)).collect()
    };
    let set_test = move |(test, not)| {
        edit(None, &|condition| *condition = Condition { not, ..retested(path, condition.clone(), test) })
    };
    let words = move || {
        let set = move |text: String| {
            edit(None, &|condition| {
                wording(condition).filter(|_| !text.is_empty()).into_iter().for_each(|words| *words = text.clone())
            })
        };
        view! {
            <span class="words">{text_box(label("Text"), "", move || wording(&mut condition.get()).cloned().unwrap_or_default(), set)}</span>
            {when(move || test() == Test::Mask, || view! { <small class="legend">"#\u{A0}digit, A\u{A0}letter, _\u{A0}blank, *\u{A0}not\u{A0}blank, ?\u{A0}any"</small> }.into_any())}
        }
        .into_any()
    };
    let position = move || {
        let set_line = move |line: Option<u32>| edit(Some("line"), &|condition| condition.line = line.unwrap_or(1));
        let line = move || {
            let input = number_box(
                label("Line"),
                Bounds::new(1, limits::RECORD_LINES),
                move || Some(condition.read().line),
                set_line,
            );
            view! { <span class="part"><small>"line"</small>{input}</span> }.into_any()
        };
        view! { {number("Position", "at", Bounds::new(1, limits::POSITION).or_empty("any"), |condition| &mut condition.start)}{when(move || path.which.is_of_record_type(), line)} }.into_any()
    };
    let on_page = move || {
        let bounds = Bounds::new(1, limits::POSITION);
        view! { {number("Page line", "line", bounds, |condition| &mut condition.page_line)}{number("Page interval", "every", bounds.or_empty("page"), |condition| &mut condition.every_pages)} }.into_any()
    };
    let ancestor = move || {
        select_box(
            label("Field"),
            move || ancestor_fields(path),
            move || condition.read().field.clone(),
            move |field| edit(None, &|condition| condition.field = field.clone()),
        )
    };
    let any_case = move || {
        tick(
            "Any case",
            move || condition.read().ignore_case,
            move |on| edit(None, &|condition| condition.ignore_case = on),
        )
    };
    let alternatives = move || {
        let alternative = move |number: usize| {
            let steps = StoredValue::new([path.steps.get_value(), vec![(place, number)]].concat());
            let remove = move || {
                edit(None, &|condition| {
                    if condition.any.len() > 1 {
                        condition.any.remove(number);
                    }
                })
            };
            view! { <div class="alternative">{list(Path { steps, ..path })}{button("Remove this alternative", "link", remove)}</div> }
        };
        let count = Memo::new(move |_| condition.read().any.len());
        view! {
            <For each=move || 0..count.get() key=|number| *number children=alternative />
            {button("+ or", "link", move || edit(None, &|condition| condition.any.push(Match(vec![from_cursor(path.store)]))))}
        }
        .into_any()
    };
    view! {
        <div class="condition">
            {select_box(label("Test"), tests, move || (test(), condition.read().not), set_test)}
            {icon_button("×", format!("Remove condition {}", place + 1), move || path.edit(None, |matching| drop(matching.0.remove(place))))}
            {when(move || test() == Test::Field, ancestor)}
            {when(move || matches!(test(), Test::Text | Test::Mask | Test::Regex | Test::Bytes | Test::Field), words)}
            {when(move || matches!(test(), Test::Text | Test::Mask | Test::Regex | Test::Bytes | Test::Blank), position)}
            {when(move || test() == Test::PageLine, on_page)}
            {when(move || test() == Test::Text && (condition.read().start.is_none() || condition.read().ignore_case), any_case)}
            {when(move || test() == Test::Any, alternatives)}
        </div>
    }
    .into_any()
}
