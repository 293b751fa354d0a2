//! What names mean at one point of a task: in a source, after a join, or after aggregating.

use std::collections::BTreeMap;

use fanfold_mapping::suggestion;

use super::reading::Reading;
use super::user_values::UserValues;
use super::value::Value;
use crate::syntax::{Expression, LayoutField, Name, Reference, Task};

/// The names among which one is suggested for an unknown name.
const SUGGESTED_NAMES: usize = 60;

pub struct Scope<'a> {
    pub task: &'a Task,
    /// The sides that are in view.
    pub readings: &'a [Reading<'a>],
    pub stage: Stage,
    pub user_values: UserValues,
}

pub enum Stage {
    Source,
    Joined(Vec<JoinKey>),
    Aggregated {
        /// By what each stands for.
        groups: BTreeMap<String, Value>,
        summaries: Vec<Value>,
    },
}

pub struct JoinKey {
    /// What it stands for on each side.
    pub sides: [String; 2],
    /// From whichever side has it.
    pub value: Value,
}

pub enum Referent<'a> {
    Field(&'a Reading<'a>, &'a LayoutField),
    Definition(&'a Name, &'a Expression),
}

impl Referent<'_> {
    pub fn identity(&self) -> String {
        match self {
            Self::Field(reading, field) => reading.column(field),
            Self::Definition(name, _) => name.text.clone(),
        }
    }
}

impl<'a> Scope<'a> {
    pub fn of_source(task: &'a Task, reading: &'a Reading<'a>) -> Self {
        Self { task, readings: std::slice::from_ref(reading), stage: Stage::Source, user_values: UserValues::default() }
    }

    /// The field that the reference names, if it names a constant too.
    pub fn field_beside_constant(&self, reference: &Reference) -> Option<Value> {
        match (&self.stage, self.referents(reference).as_slice()) {
            (Stage::Source, [Referent::Field(reading, field), Referent::Definition(_, value)])
                if value.is_constant() =>
            {
                Some(reading.value(field))
            }
            _ => None,
        }
    }

    /// The same for every way of naming one field or value.
    pub fn identity(&self, reference: &Reference) -> String {
        self.referents(reference).first().map(Referent::identity).unwrap_or_default()
    }

    /// Fields first.
    pub fn referents(&self, reference: &Reference) -> Vec<Referent<'a>> {
        let is_meant = |reading: &&Reading| {
            let has_layout = |name: &Name| reading.layout.is_some_and(|layout| layout.name.is(&name.text));
            reference.side.is_none_or(|side| reading.side == Some(side))
                && reference.layout.as_ref().is_none_or(has_layout)
        };
        let field = |reading: &'a Reading<'a>| Some(Referent::Field(reading, reading.field(&reference.name)?));
        let definition =
            self.task.definitions.iter().find(|(name, _)| reference.is_bare() && name.is(&reference.name.text));
        let definition = definition.map(|(name, expression)| Referent::Definition(name, expression));
        self.readings.iter().filter(is_meant).filter_map(field).chain(definition).collect()
    }

    pub fn summary_named(&self, reference: &Reference) -> Option<usize> {
        self.task.summaries.iter().position(|summary| reference.is_bare() && summary.name.is(&reference.name.text))
    }

    pub fn why_unknown(&self, reference: &Reference) -> String {
        let Reference { side, layout, name } = reference;
        let fields = self.readings.iter().flat_map(Reading::fields).filter(|field| !field.is_filler);
        let definitions = self.task.definitions.iter().map(|(name, _)| name);
        let summaries = self.task.summaries.iter().map(|summary| &summary.name);
        let known: Vec<&Name> = fields.map(|field| &field.name).chain(definitions).chain(summaries).collect();
        let is_known = |text: &str| known.iter().any(|name| name.is(text));
        let advice = match self.readings {
            _ if self.summary_named(reference).is_some() => {
                return format!("{name} is a summary, so it is known only to a target. Use it after an /OUTFILE.");
            }
            [Reading { layout: None, .. }] => "name the source's LAYOUT in its /INFILE.".into(),
            _ if is_known(&name.text) => "check the side and the layout before it.".into(),
            _ if name.text.split_once('-').is_some_and(|(first, _)| is_known(first)) => {
                "to subtract, put blanks around the minus sign.".into()
            }
            _ => suggestion(
                &name.text,
                &known.iter().take(SUGGESTED_NAMES).map(|name| name.text.as_str()).collect::<Vec<_>>(),
            ),
        };
        let place = match self.readings {
            [Reading { side: Some(side), .. }] => format!(" on the {}", Reference::SIDES[*side]),
            _ => String::new(),
        };
        let side = side.map_or(String::new(), |side| format!("{}:", Reference::SIDES[side]));
        let layout = layout.as_ref().map_or(String::new(), |layout| format!("{layout}."));
        format!("there is no field or value {side}{layout}{name}{place}; {advice}")
    }
}
