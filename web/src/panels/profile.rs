//! What the whole file holds in the focused field.

use fanfold_protocol::{Distribution, thousands};
use fanfold_state::State;
use leptos::prelude::*;

use crate::store::Store;
use crate::words::{grouped, legible};

pub fn profile(store: Store) -> AnyView {
    let found = |state: &State| {
        let (focused, checked) = (state.focused()?, &state.seen.checked);
        let profile =
            checked.profiles.get(focused.0)?.get(focused.1).filter(|profile| profile.values + profile.empty > 0)?;
        let spread =
            state.seen.distribution.as_ref().filter(|(field, _)| *field == focused).map(|(_, spread)| spread.clone());
        Some((profile.clone(), spread, checked.done))
    };
    store.show(found, |found| {
        let (profile, spread, is_whole) = found?;
        let distinct = spread.as_ref().and_then(|spread| spread.distinct).map(|count| ("Different", thousands(count)));
        let bounds = profile
            .range
            .into_iter()
            .flat_map(|(least, most)| [("Smallest", grouped(&least)), ("Largest", grouped(&most))]);
        let facts = [("Values", thousands(profile.values)), ("Empty", thousands(profile.empty))];
        let facts = facts.into_iter().chain(bounds).chain(distinct);
        Some(view! {
            <h2>{if is_whole { "In the whole file" } else { "So far" }}</h2>
            <dl>{facts.map(|(name, value)| view! { <dt>{name}</dt><dd>{value}</dd> }).collect_view()}</dl>
            {spread.and_then(bars)}
        })
    })
}

fn bars(Distribution { bars, is_histogram, .. }: Distribution) -> Option<impl IntoView> {
    // Values that each occur once have no commonest.
    let most = bars.iter().map(|(_, count)| *count).max().filter(|most| *most > 1)?;
    let bar = |(value, count): (String, u64)| {
        let words = match (is_histogram, count) {
            (true, 0) => "none".into(),
            (true, _) => format!("{} from {}", thousands(count), grouped(&value)),
            (false, _) => legible(&value),
        };
        view! {
            <li title=words.clone() style=("--share", format!("{}%", (count * 100).div_ceil(most)))>
                <span class:unseen=is_histogram>{words.clone()}</span>{(!is_histogram).then(|| view! { <small>{thousands(count)}</small> })}
            </li>
        }
    };
    let (class, label) =
        if is_histogram { ("histogram", "From smallest to largest") } else { ("commonest", "Commonest values") };
    Some(view! { <h3>{label}</h3><ul class=class aria-label=label>{bars.into_iter().map(bar).collect_view()}</ul> })
}
