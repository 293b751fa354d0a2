//! Gives each item its place in the record, as a compiler does.

use std::ops::Range;

use fanfold_mapping::{Align, ByteOrder, Field, Notation, Sign, Storage, Writing, limits};
use fanfold_protocol::Diagnostic;

use super::entries::{Item, Usage};
use super::picture::{Class, Picture};
use crate::notation::{floating, scaled, skipped, stored};
use crate::wording::{fault, unread_note};

/// An item in its place. One that occurs stands for its first occurrence.
pub struct Node<'a> {
    pub item: &'a Item,
    pub range: Range<u32>,
    /// None for a group.
    pub reading: Option<Field>,
    pub areas: Vec<Area<'a>>,
}

/// A member of a group, and the members that redefine it.
pub struct Area<'a> {
    pub views: Vec<Node<'a>>,
}

impl<'a> Node<'a> {
    pub fn name(&self) -> &'a str {
        self.item.name.as_deref().unwrap_or("filler")
    }

    /// Whether its name has one of these words, which are in capitals.
    pub fn is_named_with(&self, words: &[&str]) -> bool {
        self.name().to_ascii_uppercase().split(['-', '_']).any(|word| words.contains(&word))
    }

    /// The positions of all its occurrences.
    pub fn extent(&self) -> Range<u32> {
        let size = (self.range.end - self.range.start).saturating_mul(self.item.times.unwrap_or(1));
        self.range.start..self.range.start.saturating_add(size)
    }

    /// Itself and all under it, but not what stands in a node that `enters` refuses.
    pub fn nodes(&self, enters: &dyn Fn(&Node) -> bool) -> Vec<&Self> {
        let below = self
            .areas
            .iter()
            .flat_map(|area| &area.views)
            .filter(|node| enters(node))
            .flat_map(|node| node.nodes(enters));
        std::iter::once(self).chain(below).collect()
    }

    pub fn leaves(&self) -> impl Iterator<Item = (&Self, &Field)> {
        self.nodes(&|_| true).into_iter().filter_map(|node| Some((node, node.reading.as_ref()?)))
    }

    /// Whether any of its bytes are not text.
    pub fn is_binary(&self) -> bool {
        self.leaves().any(|(_, reading)| reading.is_binary() || reading.skip)
    }
}

impl Area<'_> {
    pub fn extent(&self) -> Range<u32> {
        self.views[0].range.start..self.views.iter().map(|view| view.extent().end).max().unwrap_or(0)
    }
}

/// What compilers and machines differ in.
#[derive(Clone, Copy)]
pub struct Dialect {
    /// Whether a binary item takes as few bytes as will hold it, not IBM's 2, 4 or 8.
    pub is_tight: bool,
    /// Otherwise numbers in the machine's own form are a PC's.
    pub is_mainframe: bool,
    /// The encoding of `PIC N` and `PIC G`, if the data shows it.
    pub double_bytes: Option<&'static str>,
}

pub struct Placer {
    pub dialect: Dialect,
    pub notes: Vec<String>,
}

/// What a group's clauses say for its members.
#[derive(Clone, Copy, Default)]
struct Inherited {
    usage: Option<Usage>,
    sign: Option<(Sign, bool)>,
    is_synchronized: bool,
    /// How often the group stands in the record, if it occurs.
    times: Option<u32>,
}

impl Placer {
    /// The records all start at the first position, as if each redefined the first.
    pub fn records<'a>(&mut self, records: &'a [Item]) -> Result<Area<'a>, Diagnostic> {
        let views = records.iter().map(|record| Ok(self.place(record, 0, Inherited::default())?.0));
        Ok(Area { views: views.collect::<Result<_, Diagnostic>>()? })
    }

    /// Also gives the widest boundary that anything in the item is aligned to.
    fn place<'a>(&mut self, item: &'a Item, start: u32, above: Inherited) -> Result<(Node<'a>, u32), Diagnostic> {
        let clauses = Inherited {
            usage: item.usage.or(above.usage),
            sign: item.sign.or(above.sign),
            is_synchronized: item.is_synchronized || above.is_synchronized,
            times: item.times.map(|times| times.saturating_mul(above.times.unwrap_or(1))).or(above.times),
        };
        if item.name.is_some() && clauses.times > Some(limits::OCCURRENCES) {
            return Err(fault(
                item.line,
                format!("an item may occur at most {} times in a record", limits::OCCURRENCES),
            ));
        }
        let mut node = Node { item, range: start..start, reading: None, areas: Vec::new() };
        let mut boundary = 1;
        if item.members.is_empty() {
            let (reading, size) = self.elementary(item, clauses)?;
            boundary = match clauses.usage.filter(|_| clauses.is_synchronized && item.redefines.is_none()) {
                Some(Usage::Binary | Usage::Native | Usage::Sized(_)) if !self.dialect.is_tight => size.min(4),
                Some(Usage::Float(size) | Usage::Unreadable(_, size)) => size,
                _ => 1,
            };
            let start = start.next_multiple_of(boundary);
            (node.range, node.reading) = (start..start + size, Some(reading));
        }
        for member in &item.members {
            let shared = member.redefines.as_ref().map(|name| {
                let is_named = |area: &&mut Area| area.views.iter().any(|view| view.name().eq_ignore_ascii_case(name));
                let misplaced = || {
                    fault(
                        member.line,
                        format!("REDEFINES names “{name}”, which is not the item just above at the same level"),
                    )
                };
                node.areas.last_mut().filter(is_named).ok_or_else(misplaced)
            });
            let shared = shared.transpose()?;
            let (placed, needs) =
                self.place(member, shared.as_ref().map_or(node.range.end, |area| area.extent().start), clauses)?;
            // Slack for a group's first item stands before the group, and so not in each occurrence.
            if shared.is_none() && node.range.is_empty() && item.redefines.is_none() {
                node.range.start = placed.range.start;
            }
            (node.range.end, boundary) = (node.range.end.max(placed.extent().end), boundary.max(needs));
            match shared {
                Some(area) => area.views.push(placed),
                None => node.areas.push(Area { views: vec![placed] }),
            }
            if node.range.end > limits::POSITION {
                return Err(too_long(member));
            }
        }
        if item.times.is_some() {
            // Slack at the end keeps every occurrence aligned as the first is.
            node.range.end = node.range.start + (node.range.end - node.range.start).next_multiple_of(boundary);
        }
        match item.times {
            Some(0) => Err(fault(item.line, "an item must occur at least once")),
            None if !item.counter.is_empty() => Err(fault(item.line, "DEPENDING ON needs OCCURS")),
            _ if node.extent().end > limits::POSITION => Err(too_long(item)),
            _ => Ok((node, boundary)),
        }
    }

    fn elementary(&mut self, item: &Item, clauses: Inherited) -> Result<(Field, u32), Diagnostic> {
        let usage = clauses.usage.unwrap_or(Usage::Display);
        let Dialect { is_mainframe, double_bytes, .. } = self.dialect;
        let byte_order = if is_mainframe { ByteOrder::Big } else { ByteOrder::Little };
        let native = |field: Field| field.with_notation(|notation| Notation { byte_order, ..notation });
        let wide = |field: Field, usual: &str| {
            field
                .with_notation(|notation| Notation { encoding: Some(double_bytes.unwrap_or(usual).into()), ..notation })
        };
        let picture = match (usage, &item.picture) {
            (Usage::Unreadable(name, size), _) => return Ok(self.unread(item, name, size)),
            (Usage::Float(size), _) if is_mainframe => return Ok((floating(Storage::HexFloat), size)),
            (Usage::Float(size), _) => return Ok((native(floating(Storage::Float)), size)),
            (Usage::Sized(size), _) => return Ok((native(stored(Storage::Binary, 0, !item.is_unsigned)), size)),
            (_, Some(picture)) => picture,
            (_, None) => return Err(fault(item.line, "the entry has neither a picture nor entries under it")),
        };
        let Picture { width, digits, .. } = *picture;
        let binary = picture.reading(Some(Storage::Binary));
        Ok(match (usage, &picture.class) {
            (_, Class::National) => (wide(Field::default(), "utf-16be"), width),
            (_, Class::Graphic) => (wide(Field::default(), if is_mainframe { "cp300" } else { "shift_jis" }), width),
            (Usage::National, _) => {
                let (reading, width) = self.elementary(item, Inherited { usage: Some(Usage::Display), ..clauses })?;
                (wide(reading, "utf-16be"), 2 * width)
            }
            (Usage::Display, Class::Number) if picture.is_signed || item.sign.is_some() => match clauses.sign {
                Some((side, true)) => (
                    scaled(picture.scale).with_notation(|notation| Notation {
                        sign: Some(side),
                        pad: Some('0'),
                        ..notation
                    }),
                    width + 1,
                ),
                side => (
                    picture.reading(None).with_notation(|notation| Notation {
                        sign: side.map(|(side, _)| side).filter(|side| *side == Sign::Leading),
                        ..notation
                    }),
                    width,
                ),
            },
            (Usage::Display, Class::Text) if item.is_justified => (
                Field { notation: Notation { align: Some(Align::Right), ..Notation::default() }, ..Field::default() },
                width,
            ),
            (Usage::Display, _) => (picture.reading(None), width),
            (Usage::Compact, Class::Text) if width <= 8 => (stored(Storage::Binary, 0, false), width),
            (Usage::Native, Class::Text) if width <= 8 => (native(stored(Storage::Binary, 0, false)), width),
            (_, class) if *class != Class::Number || digits as usize > limits::DIGITS => {
                return Err(fault(
                    item.line,
                    format!("a packed or binary item needs a picture of 1 to {} nines", limits::DIGITS),
                ));
            }
            (Usage::Packed, _) => (picture.reading(Some(Storage::Packed)), digits / 2 + 1),
            (Usage::Signless, _) if picture.is_signed => (picture.reading(Some(Storage::Packed)), digits / 2 + 1),
            (Usage::Signless, _) => (picture.reading(Some(Storage::Bcd)), digits.div_ceil(2)),
            // These two may fill their bytes, whatever the picture says.
            (Usage::Compact, _) => {
                (Field { writing: Writing { digits: None, ..binary.writing }, ..binary }, fewest_bytes(picture))
            }
            (Usage::Native, _) => (
                native(Field { writing: Writing { digits: None, ..binary.writing }, ..binary }),
                self.binary_size(picture),
            ),
            _ => (binary, self.binary_size(picture)),
        })
    }

    fn binary_size(&self, picture: &Picture) -> u32 {
        match picture.digits {
            _ if self.dialect.is_tight => fewest_bytes(picture),
            0..=4 => 2,
            5..=9 => 4,
            10..=18 => 8,
            _ => 16,
        }
    }

    fn unread(&mut self, item: &Item, usage: &str, size: u32) -> (Field, u32) {
        self.notes.push(unread_note(item.line, usage));
        (skipped(), size)
    }
}

fn fewest_bytes(picture: &Picture) -> u32 {
    let bits = (10_u128.pow(picture.digits) - 1).ilog2() + 1 + u32::from(picture.is_signed);
    bits.div_ceil(8)
}

fn too_long(item: &Item) -> Diagnostic {
    fault(
        item.line,
        format!("with this item the record is longer than the {} positions that it may be", limits::POSITION),
    )
}
