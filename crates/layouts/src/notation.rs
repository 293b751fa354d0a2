//! The ways in which a value may be written, as fields that have no name or place yet.

use fanfold_mapping::{Field, FieldType, Notation, Sign, Storage};

/// A number with so many digits after an unprinted point. With none, it is whole.
pub fn scaled(scale: i64) -> Field {
    let scale = scale.clamp(i8::MIN.into(), i8::MAX.into()) as i8;
    match scale {
        0 => of_type(FieldType::Integer),
        _ => {
            of_type(FieldType::Decimal).with_notation(|notation| Notation { implied_decimals: Some(scale), ..notation })
        }
    }
}

/// A number in text, which may print a point whatever its scale.
pub fn printed(scale: u32) -> Field {
    Field { field_type: FieldType::Decimal, ..scaled(scale.into()) }
}

pub fn stored(storage: Storage, scale: u32, signed: bool) -> Field {
    scaled(scale.into()).with_notation(|notation| Notation {
        storage: Some(storage),
        sign: (!signed).then_some(Sign::None),
        ..notation
    })
}

pub fn floating(storage: Storage) -> Field {
    of_type(FieldType::Float).with_notation(|notation| Notation { storage: Some(storage), ..notation })
}

/// An amount with thousands marked, in the English way or the continental.
pub fn grouped(scale: u32, decimal_comma: bool) -> Field {
    let (decimal_mark, grouping) = if decimal_comma { (Some(','), Some('.')) } else { (None, Some(',')) };
    printed(scale).with_notation(|notation| Notation { decimal_mark, grouping, ..notation })
}

pub fn of_type(field_type: FieldType) -> Field {
    Field { field_type, ..Field::default() }
}

pub fn skipped() -> Field {
    Field { skip: true, ..Field::default() }
}

/// A date, a time or both, as the strftime pattern says.
pub fn moment(format: &str) -> Field {
    let field_type = match (format.contains("%y") || format.contains("%Y"), format.contains("%H")) {
        (true, true) => FieldType::Datetime,
        (true, false) => FieldType::Date,
        (false, _) => FieldType::Time,
    };
    of_type(field_type).with_notation(|notation| Notation { format: Some(format.into()), ..notation })
}

/// A date of the parts in `order`, such as `mdy`, with the marks and the year that fill `width`.
pub fn date_in(order: &str, mark: &str, width: u32) -> Field {
    let bare: u32 = order.chars().map(|part| if "bj".contains(part) { 3 } else { 2 }).sum();
    let marks = order.len() as u32 - 1;
    let (mark, has_century) = match width.saturating_sub(bare) {
        spare if spare >= marks + 2 => (mark, true),
        spare if spare >= 2 => ("", true),
        spare if spare >= marks => (mark, false),
        _ => ("", false),
    };
    let parts = order.chars().map(|part| format!("%{}", if part == 'y' && has_century { 'Y' } else { part }));
    moment(&parts.collect::<Vec<_>>().join(mark))
}

/// A pattern as people write it, such as `MM/DD/YYYY` or `CCYYMMDD`, if it makes a whole date or time.
pub fn spelled_moment(pattern: &str) -> Option<Field> {
    const PARTS: [(&str, &str); 14] = [
        ("YYYY", "%Y"),
        ("CCYY", "%Y"),
        ("YY", "%y"),
        ("MMM", "%b"),
        ("MON", "%b"),
        ("MM", "%m"),
        ("DDD", "%j"),
        ("DD", "%d"),
        ("HH24", "%H"),
        ("HH", "%H"),
        ("MI", "%M"),
        ("NN", "%M"),
        ("SS", "%S"),
        ("T", "T"),
    ];
    let pattern = pattern.to_ascii_uppercase();
    let (mut rest, mut format) = (pattern.as_str(), String::new());
    while let Some(first) = rest.chars().next() {
        if let Some((spelled, part)) = PARTS.iter().find(|(spelled, _)| rest.starts_with(spelled)) {
            let is_minute = *part == "%m" && format.trim_end_matches([':', '.']).ends_with("%H");
            format += if is_minute { "%M" } else { part };
            rest = &rest[spelled.len()..];
        } else if "-/.: ".contains(first) {
            format.push(first);
            rest = &rest[1..];
        } else {
            return None;
        }
    }
    let has = |part: &str| format.contains(part);
    let (year, day) = (has("%Y") || has("%y"), has("%j") || (has("%d") && (has("%m") || has("%b"))));
    ((year && day) || (!year && !has("%d") && has("%H") && has("%M"))).then(|| moment(&format))
}
