//! What to make of items that share their positions: views of one value, record types, or, where
//! that cannot be told, text that no wrong number can come of.

use std::collections::BTreeMap;

use fanfold_discover::one_of;
use fanfold_mapping::{Condition, FieldType, Match, Storage};

use super::super::draft::listed;
use super::codes::{self, Codes, Records};
use super::storage::{Area, Node};

/// No more record types are made once there are so many.
const MOST_VARIANTS: usize = 100;
/// A text up to this long is worth a column beside its parts, as a date is.
const SHORT_TEXT: u32 = 30;

#[derive(Clone, PartialEq)]
pub enum Choice {
    Views(Vec<usize>),
    /// Every view, with numbers as they are written.
    AsText,
}

/// One record type: a choice for each area that it has, and how its records are known.
#[derive(Clone, Default)]
pub struct Variant<'a> {
    /// By the address of each area.
    choices: BTreeMap<usize, Choice>,
    pub matching: Match,
    /// The view that gives it a table of its own.
    pub table: Option<&'a Node<'a>>,
    /// The last view that sets it apart.
    pub name: Option<&'a str>,
}

impl<'a> Variant<'a> {
    pub fn choice(&self, area: &Area) -> Option<&Choice> {
        self.choices.get(&std::ptr::from_ref(area).addr())
    }

    fn with(&self, area: &'a Area<'a>, choice: Choice) -> Self {
        let mut variant = self.clone();
        variant.choices.insert(std::ptr::from_ref(area).addr(), choice);
        variant
    }

    /// The first area with several views and no choice yet, and whether it is in an item that occurs.
    fn undecided(&self, area: &'a Area<'a>, repeats: bool) -> Option<(&'a Area<'a>, bool)> {
        let views = match self.choice(area) {
            None if area.views.len() > 1 => return Some((area, repeats)),
            None => &[0][..],
            Some(Choice::Views(views)) => views,
            Some(Choice::AsText) => &[],
        };
        let within = |view: &'a Node<'a>| {
            view.areas.iter().find_map(|inner| self.undecided(inner, repeats || view.item.times.is_some()))
        };
        views.iter().find_map(|view| within(&area.views[*view]))
    }

    /// The fields that every record of this variant has, outside any OCCURS.
    fn fields(&self, area: &'a Area<'a>, found: &mut Vec<&'a Node<'a>>) {
        let views = match self.choice(area) {
            None if area.views.len() == 1 => &[0][..],
            Some(Choice::Views(views)) => views,
            _ => &[],
        };
        for view in views.iter().map(|view| &area.views[*view]).filter(|view| view.item.times.is_none()) {
            found.extend(view.reading.as_ref().map(|_| view));
            view.areas.iter().for_each(|inner| self.fields(inner, found));
        }
    }
}

/// `fixed_part` is where the positions start to depend on a count.
pub fn variants<'a>(
    records: &'a Area<'a>,
    data: Records,
    fixed_part: u32,
    notes: &mut Vec<String>,
) -> Vec<Variant<'a>> {
    let (mut done, mut waiting) = (Vec::new(), vec![(Variant::default(), data.lines.to_vec())]);
    while let Some((variant, lines)) = waiting.pop() {
        let Some((area, repeats)) = variant.undecided(records, false) else {
            done.push(variant);
            continue;
        };
        let is_in_place = !repeats && area.extent().start <= fixed_part;
        let evidence = Records { lines: if is_in_place { &lines } else { &[] }, ..data };
        let is_major = area.extent().len() * 2 >= records.extent().len() && !repeats;
        let detailed: Vec<usize> = (0..area.views.len()).filter(|view| !is_plain_text(&area.views[*view])).collect();
        let place = format!("Line {}: {}", area.views[1].item.line, listed(area.views.iter().map(Node::name)));
        let mut note = |what: String| {
            notes.extend(Some(format!("{place} share their positions. {what}")).filter(|note| !notes.contains(note)))
        };

        if let Some(kept) =
            agreeing_views(area, &detailed, if is_major { Records { lines: &[], ..data } } else { evidence })
        {
            if kept.len() < area.views.len() {
                note(format!("They are read as {}.", listed(kept.iter().map(|view| area.views[*view].name()))));
            }
            waiting.push((variant.with(area, Choice::Views(kept)), lines));
            continue;
        }
        let views = if detailed.len() > 1 { detailed } else { (0..area.views.len()).collect() };
        let has_room = !repeats && done.len() + waiting.len() + views.len() < MOST_VARIANTS;
        let mut fields = Vec::new();
        variant.fields(records, &mut fields);
        let found = has_room.then(|| codes::find(area, &views, &fields, evidence, fixed_part)).flatten();
        let awaits_codes = found.is_none()
            && has_room
            && is_major
            && variant.matching.is_empty()
            && views.iter().all(|view| area.views[*view].reading.is_none());
        if found.is_none() {
            let advice =
                if awaits_codes { " To read them as record types, put each one’s code in its match." } else { "" };
            note(format!(
                "Nothing shows which applies to a record, so their numbers are kept as text, and packed or binary ones are skipped.{advice}"
            ));
            let table = variant.table.filter(|_| !awaits_codes);
            waiting.push((Variant { table, ..variant.with(area, Choice::AsText) }, lines.clone()));
            if !awaits_codes {
                continue;
            }
        }
        let codes = found.unwrap_or_else(|| Codes::unknown(&fields, views.len()));
        if !awaits_codes {
            note(codes.in_words(area, &views));
        }
        // They are taken from the end, and one with no match must come last.
        for (place, &view) in views
            .iter()
            .enumerate()
            .filter(|(place, _)| codes.default == Some(*place))
            .chain(views.iter().enumerate().rev().filter(|(place, _)| codes.default != Some(*place)))
        {
            let (node, texts) = (&area.views[view], &codes.texts[place]);
            let mut chosen = Variant { name: Some(node.name()), ..variant.with(area, Choice::Views(vec![view])) };
            chosen.table = if is_major { Some(node) } else { chosen.table };
            match texts.is_empty() {
                true if codes.default == Some(place) => {}
                true => {
                    chosen.matching.0.push(Condition::text_at(codes.range.start, format!("<code of {}>", node.name())))
                }
                false => chosen.matching.0.extend(one_of(codes.range.start, texts).0),
            }
            waiting.push((chosen, lines.iter().copied().filter(|line| codes.view_of(line) == Some(place)).collect()));
        }
    }
    done
}

/// Whether it says no more of its positions than that they hold text.
fn is_plain_text(view: &Node) -> bool {
    let mut leaves = view.leaves();
    view.leaves().all(|(leaf, _)| leaf.item.name.is_none())
        || (leaves.next().is_some_and(|(_, reading)| reading.field_type == FieldType::Text && !reading.skip)
            && leaves.next().is_none()
            && view.nodes(&|_| true).iter().all(|node| node.item.times.is_none()))
}

/// The views to read, if they are just ways to look at one value and the data bears that out.
fn agreeing_views(area: &Area, detailed: &[usize], data: Records) -> Option<Vec<usize>> {
    let views = || detailed.iter().map(|view| &area.views[*view]);
    let is_digits = |view: &Node| {
        view.leaves().all(|(_, reading)| !reading.is_binary() && reading.notation.implied_decimals.is_none())
    };
    // A whole number and its parts, as of a date.
    let agree =
        detailed.len() <= 1 || (views().all(is_digits) && views().filter(|view| view.reading.is_none()).count() <= 1);
    // Any bytes make a binary number, so the data could not show that they were text.
    let is_unprovable = |view: &usize| {
        *view > 0
            && area.views[0].item.name.is_some()
            && area.views[*view]
                .reading
                .as_ref()
                .is_some_and(|reading| reading.notation.storage == Some(Storage::Binary))
    };
    if !agree || detailed.iter().any(is_unprovable) || !views().all(|view| codes::reads_all(view, data)) {
        return None;
    }
    let named = area.views.iter().position(|view| view.leaves().any(|(leaf, _)| leaf.item.name.is_some())).unwrap_or(0);
    let keeps_text =
        detailed.is_empty() || (area.extent().len() <= SHORT_TEXT as usize && !views().any(Node::is_binary));
    Some((0..area.views.len()).filter(|view| detailed.contains(view) || (*view == named && keeps_text)).collect())
}
