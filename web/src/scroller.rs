//! Scrolls through any number of lines while only those in view exist.
//!
//! An empty element gives the bar its length, and the lines stay in place over it. The first line in view is the
//! state's, and the bar follows it. So a scroll event that this code has caused must not be reported back.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{ResizeObserver, WheelEvent};

use crate::controls::px;

/// Elements stop growing at some millions of pixels, so past this height the scroll bar is scaled.
const TALLEST: f64 = 4_000_000.0;
/// Pixels by which a sideways scroll goes past what it reveals.
const OVERSHOOT: f64 = 40.0;

#[derive(Clone, Copy)]
pub struct Scroller {
    pub node: NodeRef<leptos::html::Div>,
    pub top: Signal<u64>,
    pub scrolled: Callback<u64>,
    pub lines: Signal<u64>,
    pub line_height: Signal<f64>,
    /// Pixels above the first line, which do not scroll.
    pub heading_height: f64,
    pub content_width: Signal<f64>,
    /// Kept up to date: the whole lines in view.
    pub in_view: RwSignal<u32>,
    /// Kept up to date: the left edge and the width of what is in view, in pixels.
    pub across: RwSignal<(f64, f64)>,
}

impl Scroller {
    fn last_top(self) -> u64 {
        self.lines.get().saturating_sub(self.in_view.get().into())
    }

    /// Pixels through which the bar can be moved.
    fn travel(self) -> f64 {
        (self.last_top() as f64 * self.line_height.get()).min(TALLEST)
    }

    fn top_at(self, scroll: f64) -> u64 {
        let share = if scroll + 1.0 >= self.travel() && scroll > 0.0 { 1.0 } else { scroll / self.travel().max(1.0) };
        (share * self.last_top() as f64).round() as u64
    }

    pub fn view(self, label: &'static str, content: AnyView) -> impl IntoView {
        let height = RwSignal::new(0.0);
        // Where the bar was last put, so that its own scroll event is not taken for the person's.
        let placed = StoredValue::new(0);
        let measure = move || {
            let Some(node) = self.node.try_get_untracked().flatten() else { return };
            height.set(f64::from(node.client_height()));
            self.in_view.set(
                ((f64::from(node.client_height()) - self.heading_height) / self.line_height.get_untracked()).max(1.0)
                    as u32,
            );
            self.across.set((node.scroll_left().into(), node.client_width().into()));
        };
        Effect::new(move || self.line_height.with(|_| measure()));
        let watcher = StoredValue::new_local(None);
        Effect::new(move || watcher.set_value(self.node.get().and_then(|node| SizeWatcher::new(&node, measure))));
        Effect::new(move || {
            let (Some(node), top) = (self.node.get(), self.top.get()) else { return };
            if self.top_at(node.scroll_top().into()) != top.min(self.last_top()) {
                node.set_scroll_top((top as f64 / self.last_top().max(1) as f64 * self.travel()).round() as i32);
                placed.set_value(node.scroll_top());
            }
        });
        let scroll = move |_| {
            let Some(node) = self.node.get_untracked() else { return };
            self.across.set((node.scroll_left().into(), node.client_width().into()));
            if placed.try_update_value(|placed| std::mem::replace(placed, node.scroll_top())) != Some(node.scroll_top())
            {
                self.scrolled.run(untrack(|| self.top_at(node.scroll_top().into())));
            }
        };
        // On a scaled bar one notch of the wheel would leap over many screens.
        let unspent = StoredValue::new(0.0);
        let wheel = move |event: WheelEvent| {
            let is_scaled = untrack(|| self.travel()) >= TALLEST;
            let is_sideways = event.shift_key() || event.delta_x().abs() > event.delta_y().abs();
            if !is_scaled || event.ctrl_key() || is_sideways {
                return;
            }
            event.prevent_default();
            let is_in_pixels = event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL;
            let per_line = if is_in_pixels { self.line_height.get_untracked() } else { 1.0 };
            let lines = unspent.get_value() + event.delta_y() / per_line;
            unspent.set_value(lines.fract());
            self.scrolled.run(untrack(|| self.top.get().saturating_add_signed(lines as i64).min(self.last_top())));
        };
        view! {
            <div class="scroller" role="group" aria-label=label tabindex="0" node_ref=self.node on:scroll=scroll on:wheel=wheel>
                <div class="travel" style:height=move || px(height.get() + self.travel()) style:width=move || px(self.content_width.get())>
                    <div class="in-view" style:height=move || px(height.get())>{content}</div>
                </div>
            </div>
        }
    }

    /// Scrolls sideways until the pixels from `left` to `right` are in view, past a margin that covers them.
    pub fn reveal_across(self, left: f64, right: f64, margin: f64) {
        let Some(node) = self.node.get_untracked() else { return };
        let (scrolled, width) = (f64::from(node.scroll_left()), f64::from(node.client_width()));
        if left - margin < scrolled {
            node.set_scroll_left((left - margin - OVERSHOOT) as i32);
        } else if right > scrolled + width && width > 0.0 {
            node.set_scroll_left((right - width + OVERSHOOT).min(left - margin) as i32);
        }
    }
}

/// Reports an element's changes of size until it is dropped.
struct SizeWatcher(ResizeObserver, #[expect(dead_code, reason = "the observer calls it")] Closure<dyn Fn()>);

impl SizeWatcher {
    fn new(element: &web_sys::Element, resized: impl Fn() + 'static) -> Option<Self> {
        let resized = Closure::<dyn Fn()>::new(resized);
        let observer = ResizeObserver::new(resized.as_ref().unchecked_ref()).ok()?;
        observer.observe(element);
        Some(Self(observer, resized))
    }
}

impl Drop for SizeWatcher {
    fn drop(&mut self) {
        self.0.disconnect();
    }
}
