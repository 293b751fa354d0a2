//! The items of a copybook that might say how long their record is.

use fanfold_mapping::{FieldType, LengthField, RecordPrefix, Storage};

use super::storage::{Area, Node};
use crate::own_lengths::OwnLengths;

/// A length stands near the start.
const TRIED_ITEMS: usize = 8;
const PREFIX: u32 = RecordPrefix::BYTES as u32;

pub fn own_lengths(records: &Area) -> OwnLengths {
    let record = &records.views[0];
    let items: Vec<&Node> =
        record.nodes(&|node| node.item.times.is_none()).into_iter().filter(|node| node.reading.is_some()).collect();
    let mut fields = Vec::new();
    for (item, field) in items.iter().take(TRIED_ITEMS).filter_map(|item| Some((item, as_length(item)?))) {
        // It counts the whole record, or what follows itself or a prefix.
        let adds = [0, item.range.end, PREFIX];
        fields.extend(adds.map(|add| (item.name().into(), LengthField { add: add as i32, ..field })));
    }
    fields.extend(by_counter(records, &items));

    let first = items.first().filter(|_| items.iter().any(|item| item.range.end == PREFIX));
    let is_named_prefix = first.is_some_and(|item| item.range.end <= PREFIX && is_named_like_length(item));
    let may_be_prefix = is_named_prefix || first.is_some_and(|item| item.item.name.is_none() || item.is_binary());
    if may_be_prefix {
        fields.extend(
            [0, PREFIX as i32].map(|add| ("its descriptor".into(), LengthField { add, ..LengthField::DESCRIPTOR })),
        );
    }
    OwnLengths { fields, may_be_prefix, is_named_prefix }
}

fn as_length(item: &Node) -> Option<LengthField> {
    let reading = item.reading.as_ref().filter(|reading| reading.field_type == FieldType::Integer)?;
    Some(LengthField {
        start: item.range.start + 1,
        length: item.range.len() as u32,
        storage: reading.notation.storage.unwrap_or(Storage::Zoned),
        byte_order: reading.notation.byte_order,
        times: 1,
        add: 0,
    })
    .filter(|_| reading.notation.encoding.is_none())
}

/// With one DEPENDING ON, the record is as long as its count makes it.
fn by_counter(records: &Area, items: &[&Node]) -> Option<(String, LengthField)> {
    let [record] = records.views.as_slice() else { return None };
    let counted = |enters: &dyn Fn(&Node) -> bool| {
        Vec::from_iter(record.nodes(enters).into_iter().filter(|node| !node.item.counter.is_empty()))
    };
    let ([group], [_]) =
        (&counted(&|_| true)[..], &counted(&|node| node.item.times.is_none() || !node.item.counter.is_empty())[..])
    else {
        return None;
    };
    let counter = items.iter().rfind(|item| item.name().eq_ignore_ascii_case(&group.item.counter[0]))?;
    let (times, add) = (group.range.len() as u32, (record.extent().len() - group.extent().len()) as i32);
    Some((counter.name().into(), LengthField { times, add, ..as_length(counter)? }))
}

fn is_named_like_length(item: &Node) -> bool {
    item.is_named_with(&["LL", "LLZZ", "RDW", "LEN", "LENGTH", "LRECL", "RECLEN", "SIZE"])
}
