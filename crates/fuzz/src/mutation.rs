//! Changes that keep an input's shape, which changes to single bytes seldom do.

use std::sync::LazyLock;

use fastrand::Rng;
use serde_json::Value;

use crate::input::{DIVIDER, TARGET, divided};
use crate::seeds;

/// At the edges of the integer types and of the limits.
const NUMBERS: [i128; 16] = [
    -1,
    0,
    1,
    2,
    38,
    39,
    200,
    256,
    65_535,
    100_000,
    1_000_000,
    i32::MAX as i128,
    u32::MAX as i128,
    i64::MIN as i128,
    u64::MAX as i128,
    10_i128.pow(38) - 1,
];

/// Each key and value of the test cases' mappings, with the keys beside it.
static MEMBERS: LazyLock<Vec<(String, Value, Vec<String>)>> = LazyLock::new(|| {
    fn gather(value: &Value, members: &mut Vec<(String, Value, Vec<String>)>) {
        if let Some(object) = value.as_object() {
            for (key, member) in object {
                members.push((key.clone(), member.clone(), object.keys().cloned().collect()));
                gather(member, members);
            }
        }
        value.as_array().into_iter().flatten().for_each(|item| gather(item, members));
    }
    let mut members = Vec::new();
    seeds::CASES.iter().for_each(|case| gather(&case["mapping"], &mut members));
    members.sort_by_cached_key(|(key, value, _)| (key.clone(), value.to_string()));
    members.dedup_by(|a, b| (&a.0, &a.1) == (&b.0, &b.1));
    members
});

static KEYWORDS: LazyLock<Vec<String>> = LazyLock::new(|| seeds::keywords(&TARGET));

pub fn of_json(input: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let (mapping, data) = divided(input);
    let mut mapping = serde_json::from_slice(mapping).ok()?;
    change(&mut mapping, random)?;
    Some([mapping.to_string().as_bytes(), DIVIDER, data].concat())
}

fn change(value: &mut Value, random: &mut Rng) -> Option<()> {
    let goes_deeper = random.u8(..4) > 0;
    match value {
        Value::Object(object) if goes_deeper => {
            let members: Vec<_> = object.iter_mut().filter(|(key, _)| *key != "version").collect();
            change(random.choice(members)?.1, random)?;
        }
        Value::Object(object) if random.u8(..5) == 0 => drop(object.remove(&random.choice(object.keys())?.clone())),
        Value::Object(object) => {
            let neighbour = random.choice(object.keys())?;
            let fitting: Vec<_> = MEMBERS.iter().filter(|(.., keys)| keys.contains(neighbour)).collect();
            let (key, member, _) = random.choice(fitting)?;
            object.insert(key.clone(), member.clone());
        }
        Value::Array(items) if goes_deeper => change(random.choice(items)?, random)?,
        Value::Array(items) if random.bool() => random.shuffle(items),
        Value::Array(items) => items.push(random.choice(items.iter())?.clone()),
        Value::Number(_) if goes_deeper => *value = random.u8(..24).into(),
        Value::Number(_) => *value = serde_json::from_str(&random.choice(NUMBERS)?.to_string()).ok()?,
        Value::Bool(truth) => *truth ^= true,
        Value::String(text) => *text = String::from_utf8(of_text(text.as_bytes(), random)?).ok()?,
        Value::Null => return None,
    }
    Some(())
}

/// Puts an extreme number for a number, adds a keyword, or repeats or moves a line or a word.
pub fn of_text(input: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let number = random.choice(NUMBERS)?.to_string();
    let mut pieces: Vec<&[u8]> = match random.u8(..3) {
        0 => input.split_inclusive(|&byte| byte == b'\n').collect(),
        1 => input.split_inclusive(|&byte| byte == b' ').collect(),
        _ => input.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).collect(),
    };
    let (at, other) = (random.choice(0..pieces.len())?, random.usize(..pieces.len()));
    match pieces[at] {
        piece if piece.iter().all(u8::is_ascii_digit) => pieces[at] = number.as_bytes(),
        _ if random.bool() => {
            drop(pieces.splice(at..at + random.usize(..2), [random.choice(&*KEYWORDS)?.as_bytes(), b" "]))
        }
        piece if random.bool() => pieces.insert(other, piece),
        _ => pieces.swap(at, other),
    }
    Some(pieces.concat())
}
