//! Labelled form controls. Each shows a value that it reads, and reports what the person enters.

use fanfold_state::File;
use leptos::prelude::*;
use web_sys::{FileList, HtmlInputElement, HtmlSelectElement};

use crate::host::wrapped;

/// A closure that a view may hold.
pub trait Read<T>: Fn() -> T + Send + Sync + 'static {}
impl<T, F: Fn() -> T + Send + Sync + 'static> Read<T> for F {}

pub trait Write<T>: Fn(T) + Send + Sync + 'static {}
impl<T, F: Fn(T) + Send + Sync + 'static> Write<T> for F {}

/// A control with its label to the left. The control must carry the same label for screen readers.
pub fn row(label: &'static str, control: AnyView) -> AnyView {
    view! { <div class="row"><span aria-hidden="true">{label}</span>{control}</div> }.into_any()
}

/// Shows `content` while `condition` holds, and does not build it again in between.
pub fn when(condition: impl Read<bool>, content: impl Read<AnyView>) -> AnyView {
    let (holds, content) = (Memo::new(move |_| condition()), Callback::new(move |()| content()));
    (move || holds.get().then(|| untrack(|| content.run(())))).into_any()
}

/// One type for all views that change, so that the page has their code once.
pub fn drawn(view: impl Read<AnyView>) -> AnyView {
    fn boxed(view: Box<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
        view.into_any()
    }
    boxed(Box::new(view))
}

pub fn button(label: impl Into<String>, class: &'static str, press: impl Fn() + Send + Sync + 'static) -> AnyView {
    plain_button(label.into(), class, Callback::new(move |()| press()))
}

fn plain_button(label: String, class: &'static str, press: Callback<()>) -> AnyView {
    view! { <button type="button" class=class on:click=move |_| press.run(())>{label}</button> }.into_any()
}

/// A button that shows only a symbol.
pub fn icon_button(symbol: &'static str, label: String, press: impl Fn() + Send + Sync + 'static) -> AnyView {
    let title = label.clone();
    view! { <button type="button" class="icon" aria-label=label title=title on:click=move |_| press()>{symbol}</button> }.into_any()
}

/// Text that is entered on Enter or on leaving the box.
pub fn text_box(
    label: impl Into<String>,
    hint: &'static str,
    value: impl Read<String>,
    enter: impl Write<String>,
) -> AnyView {
    plain_text_box(label.into(), hint, Memo::new(move |_| value()), Callback::new(enter))
}

fn plain_text_box(label: String, hint: &'static str, value: Memo<String>, enter: Callback<String>) -> AnyView {
    let change = move |event| {
        let input: HtmlInputElement = event_target(&event);
        enter.run(input.value());
        // What was entered may have been refused, or tidied.
        value.try_get_untracked().inspect(|kept| input.set_value(kept));
    };
    view! { <input type="text" aria-label=label placeholder=hint spellcheck="false" autocomplete="off" prop:value=value on:change=change /> }.into_any()
}

/// Text of which none means that the key is not set.
pub fn optional_text(
    label: &'static str,
    hint: &'static str,
    value: impl Read<Option<String>>,
    enter: impl Write<Option<String>>,
) -> AnyView {
    row(
        label,
        text_box(
            label,
            hint,
            move || value().unwrap_or_default(),
            move |text| enter(Some(text).filter(|text| !text.is_empty())),
        ),
    )
}

/// What a number box accepts.
#[derive(Clone, Copy)]
pub struct Bounds {
    least: i64,
    most: i64,
    /// What an empty box means, if it may be empty.
    empty: Option<&'static str>,
}

impl Bounds {
    pub fn new(least: impl Into<i64>, most: impl Into<i64>) -> Self {
        Self { least: least.into(), most: most.into(), empty: None }
    }

    pub fn or_empty(self, meaning: &'static str) -> Self {
        Self { empty: Some(meaning), ..self }
    }
}

/// A whole number with spin buttons, which acts as it is typed.
pub fn number_box<N>(
    label: impl Into<String>,
    bounds: Bounds,
    value: impl Read<Option<N>>,
    enter: impl Write<Option<N>>,
) -> AnyView
where
    N: TryFrom<i64> + TryInto<i64>,
{
    let value = Memo::new(move |_| value().and_then(|number| number.try_into().ok()));
    plain_number_box(
        label.into(),
        bounds,
        value,
        Callback::new(move |number: Option<i64>| enter(number.and_then(|number| number.try_into().ok()))),
    )
}

fn plain_number_box(label: String, bounds: Bounds, value: Memo<Option<i64>>, enter: Callback<Option<i64>>) -> AnyView {
    let shown = move || value.try_get().flatten().map(|number| number.to_string()).unwrap_or_default();
    let entered = move |input: &HtmlInputElement| input.value().parse::<i64>().ok();
    let input = move |event| {
        let input: HtmlInputElement = event_target(&event);
        match entered(&input) {
            Some(number) if (bounds.least..=bounds.most).contains(&number) => enter.run(Some(number)),
            None if bounds.empty.is_some() && input.check_validity() => enter.run(None),
            _ => {}
        }
    };
    // Half-typed numbers are let be until the box is left.
    let settle = move |event| {
        let input: HtmlInputElement = event_target(&event);
        if let Some(number) = entered(&input).filter(|number| !(bounds.least..=bounds.most).contains(number)) {
            enter.run(Some(number.clamp(bounds.least, bounds.most)));
        }
        input.set_value(&untrack(shown));
    };
    view! {
        <input type="number" aria-label=label min=bounds.least max=bounds.most placeholder=bounds.empty prop:value=shown on:input=input on:change=settle />
    }
    .into_any()
}

pub fn number<N>(
    label: &'static str,
    bounds: Bounds,
    value: impl Read<Option<N>>,
    enter: impl Write<Option<N>>,
) -> AnyView
where
    N: TryFrom<i64> + TryInto<i64>,
{
    row(label, number_box(label, bounds, value, enter))
}

/// A list of named values.
pub fn select_box<T>(
    label: impl Into<String>,
    options: impl Read<Vec<(T, String)>>,
    value: impl Read<T>,
    pick: impl Write<T>,
) -> AnyView
where
    T: Clone + PartialEq + Send + Sync + 'static,
{
    let options = Memo::new(move |_| options());
    let names = Signal::derive(move || options.with(|options| options.iter().map(|(_, name)| name.clone()).collect()));
    let chosen = Signal::derive(move || {
        options.with(|options| options.iter().map(|(option, _)| option).position(|option| *option == value()))
    });
    let pick = move |place: usize| {
        options
            .with_untracked(|options| options.get(place).map(|(option, _)| option.clone()))
            .into_iter()
            .for_each(&pick)
    };
    plain_select_box(label.into(), names, chosen, Callback::new(pick))
}

fn plain_select_box(
    label: String,
    names: Signal<Vec<String>>,
    chosen: Signal<Option<usize>>,
    pick: Callback<usize>,
) -> AnyView {
    let node = NodeRef::<leptos::html::Select>::new();
    let show_chosen = move |select: &HtmlSelectElement| {
        select.set_selected_index(chosen.try_get().flatten().map_or(-1, |place| place as i32))
    };
    Effect::new(move || {
        names.track();
        node.get().inspect(show_chosen);
    });
    let change = move |event| {
        let select: HtmlSelectElement = event_target(&event);
        pick.run(select.selected_index().max(0) as usize);
        untrack(|| show_chosen(&select));
    };
    // The effect may have run before a new option was there.
    let option =
        move |(place, name)| view! { <option prop:selected={chosen.get_untracked() == Some(place)}>{name}</option> };
    let options = move || names.get().into_iter().enumerate().map(option).collect_view();
    // A long name may be cut short.
    let title = move || names.with(|names| names.get(chosen.get()?).cloned());
    view! { <select aria-label=label title=title node_ref=node on:change=change>{options}</select> }.into_any()
}

pub fn named<T: Clone>(options: &[(T, &str)]) -> Vec<(T, String)> {
    options.iter().map(|(value, name)| (value.clone(), (*name).to_owned())).collect()
}

/// The usual marks, and the mapping's own if it is another.
pub fn marks_with(usual: &[(Option<char>, &str)], own: Option<char>) -> Vec<(Option<char>, String)> {
    let other = own.filter(|_| usual.iter().all(|(known, _)| *known != own));
    named(usual).into_iter().chain(other.map(|mark| (own, format!("“{mark}”")))).collect()
}

/// A labelled choice among fixed options.
pub fn choice<T>(label: &'static str, options: &[(T, &str)], value: impl Read<T>, pick: impl Write<T>) -> AnyView
where
    T: Clone + PartialEq + Send + Sync + 'static,
{
    let options = named(options);
    row(label, select_box(label, move || options.clone(), value, pick))
}

pub fn tick_box(label: impl Into<String>, value: impl Read<bool>, set: impl Write<bool>) -> AnyView {
    let (value, set) = (Signal::derive(value), Callback::new(set));
    view! { <input type="checkbox" aria-label=label.into() prop:checked=value on:change=move |event| set.run(event_target_checked(&event)) /> }.into_any()
}

pub fn tick(label: &'static str, value: impl Read<bool>, set: impl Write<bool>) -> AnyView {
    view! { <label class="tick">{tick_box(label, value, set)}<span>{label}</span></label> }.into_any()
}

/// A button that opens the browser's file chooser.
pub fn file_button(
    label: &'static str,
    accept: &'static str,
    multiple: bool,
    node: NodeRef<leptos::html::Input>,
    take: impl Write<Vec<File>>,
) -> AnyView {
    let take = Callback::new(take);
    let change = move |event| {
        let input: HtmlInputElement = event_target(&event);
        let files = files_in(input.files());
        // So that the same file can be chosen again.
        input.set_value("");
        take.run(files);
    };
    view! { <label class="button">{label}<input type="file" aria-label=label accept=accept multiple=multiple node_ref=node on:change=change /></label> }.into_any()
}

pub fn files_in(list: Option<FileList>) -> Vec<File> {
    list.map_or(Vec::new(), |list| (0..list.length()).filter_map(|place| list.get(place)).map(wrapped).collect())
}

/// A button that is there, but cannot be pressed unless `enabled`.
pub fn button_if(
    label: impl Into<String>,
    class: &'static str,
    enabled: impl Read<bool>,
    press: impl Fn() + Send + Sync + 'static,
) -> AnyView {
    let (enabled, press) = (Signal::derive(enabled), Callback::new(move |()| press()));
    view! { <button type="button" class=class disabled=move || !enabled.get() on:click=move |_| press.run(())>{label.into()}</button> }.into_any()
}

/// A modal dialog. Closing it gives the focus back to where it was.
pub fn modal(
    label: &'static str,
    node: NodeRef<leptos::html::Dialog>,
    closed: impl Fn() + 'static,
    content: AnyView,
) -> AnyView {
    node.on_load(|dialog| drop(dialog.show_modal()));
    view! { <dialog node_ref=node aria-label=label on:cancel=move |_: web_sys::Event| { close(node); closed() }>{content}</dialog> }.into_any()
}

pub fn close(dialog: NodeRef<leptos::html::Dialog>) {
    dialog.get_untracked().inspect(|dialog| dialog.close());
}

pub fn more(summary: &'static str, content: Vec<AnyView>) -> AnyView {
    view! { <details class="more"><summary>{summary}</summary>{content}</details> }.into_any()
}

pub fn px(length: impl Into<f64>) -> String {
    format!("{}px", length.into() as i64)
}

pub fn card(is_fault: bool, paragraphs: Vec<String>, actions: Vec<AnyView>) -> AnyView {
    view! {
        <div class="notice" class:fault=is_fault role=if is_fault { "alert" } else { "status" }>
            <div>{paragraphs.into_iter().map(|text| view! { <p>{text}</p> }).collect_view()}</div>
            {actions}
        </div>
    }
    .into_any()
}

/// A view for each of so many places, which lasts while its place does.
pub fn each(count: impl Read<usize>, view: impl Fn(usize) -> AnyView + Send + Sync + 'static) -> AnyView {
    let (count, view) = (Signal::derive(count), Callback::new(view));
    view! { <For each=move || 0..count.get() key=|place| *place children=move |place| view.run(place) /> }.into_any()
}
