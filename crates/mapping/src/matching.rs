//! `match`: the conditions by which a line is known.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::defaults::{is_default, is_one, one};

/// Conditions that must all hold. In JSON, a single one needs no list.
#[derive(Clone, Debug, Default, PartialEq, JsonSchema)]
pub struct Match(#[schemars(schema_with = "one_or_many")] pub Vec<Condition>);

fn one_or_many(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({ "anyOf": [generator.subschema_for::<Condition>(), generator.subschema_for::<Vec<Condition>>()] })
}

/// One test: `text`, `mask`, `regex`, `hex`, `page_line` or `any`. The other keys say where and how.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub line: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub field: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mask: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub regex: Option<String>,
    /// Bytes of a binary file, such as `00 1C`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hex: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub page_line: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub every_pages: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub any: Vec<Match>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ignore_case: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub not: bool,
}

impl Default for Condition {
    fn default() -> Self {
        Self {
            line: 1,
            field: None,
            start: None,
            text: None,
            mask: None,
            regex: None,
            hex: None,
            page_line: None,
            every_pages: None,
            any: Vec::new(),
            ignore_case: false,
            not: false,
        }
    }
}

impl Condition {
    /// `text` at a 0-based position.
    pub fn text_at(position: u32, text: impl Into<String>) -> Self {
        Self { start: Some(position + 1), text: Some(text.into()), ..Self::default() }
    }

    /// `mask` at a 0-based position.
    pub fn mask_at(position: u32, mask: impl Into<String>) -> Self {
        Self { start: Some(position + 1), mask: Some(mask.into()), ..Self::default() }
    }

    /// What `hex` stands for, if it is well formed.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        let digits = self.hex.as_ref()?.chars().filter(|digit| *digit != ' ');
        let digits: Vec<u32> = digits.map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
        let (pairs, odd) = digits.as_chunks();
        (!pairs.is_empty() && odd.is_empty()).then(|| pairs.iter().map(|[high, low]| (high << 4 | low) as u8).collect())
    }
}

/// `01 23 4D`
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(" ")
}

impl Match {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Every condition, those inside `any` included.
    pub fn conditions(&self) -> Vec<&Condition> {
        let mut found = Vec::new();
        for condition in &self.0 {
            found.push(condition);
            found.extend(condition.any.iter().flat_map(Self::conditions));
        }
        found
    }

    pub(crate) fn edit_conditions(&mut self, edit: &mut impl FnMut(&mut Condition)) {
        for condition in &mut self.0 {
            edit(condition);
            condition.any.iter_mut().for_each(|alternative| alternative.edit_conditions(edit));
        }
    }
}

impl Serialize for Match {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.as_slice() {
            [only] => only.serialize(serializer),
            all => all.serialize(serializer),
        }
    }
}

// An untagged enum would hide which key is misspelt.
impl<'de> Deserialize<'de> for Match {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OneOrMany;

        impl<'de> Visitor<'de> for OneOrMany {
            type Value = Match;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str(r#"a condition such as {"start": 1, "text": "D"}, or a list of them"#)
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Match, A::Error> {
                Condition::deserialize(MapAccessDeserializer::new(map)).map(|only| Match(vec![only]))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Match, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list)).map(Match)
            }
        }

        deserializer.deserialize_any(OneOrMany)
    }
}
