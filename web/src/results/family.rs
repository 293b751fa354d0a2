//! One record with its ancestors and its children.

use fanfold_protocol::{Member, Place};
use leptos::prelude::*;

use crate::controls::px;
use crate::store::Store;
use crate::words::legible;

pub fn family(store: Store) -> AnyView {
    let family = store.watch(|state| state.seen.family.clone());
    let members = move || {
        let mapping = store.mapping.read();
        let record_types = mapping.record_types();
        let member = |member: &Member| {
            let (record_type, index) = (record_types.get(member.record_type)?, member.index);
            let values =
                record_type.record.columns().into_iter().zip(&member.values).filter(|(_, value)| !value.is_empty());
            let values = values
                .map(|(field, value)| view! { <span><small>{field.name.clone()}</small>" "{legible(value)}</span> })
                .collect_view();
            Some(view! {
                <li class:rejected=member.rejected class:on=move || store.cursor.get().index == index style:padding-left=px(16 + 20 * record_type.depth as u32)>
                    <button type="button" class="link" on:click=move |_| store.act(|state| state.reveal(&Place { index, positions: 0..0 }))>{record_type.record.name.clone()}</button>
                    {member.rejected.then(|| view! { <b class="bad">"rejected"</b> })}
                    {values}
                </li>
            })
        };
        family.with(|(members, _)| members.iter().filter_map(member).collect_view())
    };
    let remark = move || {
        family.with(|(members, cut_short)| match (members.is_empty(), cut_short) {
            (true, _) => Some("Select a line to see its record, with all that stands under it."),
            (_, true) => Some("This record has more under it. Select one of its children to look closer."),
            _ => None,
        })
    };
    view! { <div class="scrolls" tabindex="0"><ul class="family" aria-label="Record">{members}</ul><p class="empty">{remark}</p></div> }.into_any()
}
