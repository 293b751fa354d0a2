//! The controls that a field of the input and one of the output have in common.

use fanfold_mapping::{ByteOrder, Field, FieldType, Sign, Storage, limits};
use leptos::prelude::*;

use crate::controls::{Bounds, choice, number, optional_text, row, select_box, tick, when};
use crate::option_names::STORAGES;

/// A decimal mark and a grouping.
type Marks = (Option<char>, Option<char>);

/// The way to read a field's start or length, and the way to change it.
pub type Position = (fn(&Field) -> Option<u32>, fn(&mut Field, Option<u32>));
pub const START: Position = (Field::start, Field::set_start);
pub const LENGTH: Position = (Field::length, Field::set_length);

pub fn type_names() -> Vec<(FieldType, String)> {
    FieldType::ALL.map(|field_type| (field_type, field_type.name().to_owned())).into()
}

/// A field, and the way to change it.
#[derive(Clone, Copy)]
pub struct Form {
    pub field: Memo<Field>,
    /// Takes the changed field, with the gesture that changed it.
    replace: Callback<(Option<&'static str>, Field)>,
}

impl Form {
    pub fn new(
        field: impl crate::controls::Read<Field>,
        replace: impl Fn(Option<&'static str>, Field) + Send + Sync + 'static,
    ) -> Self {
        Self {
            field: Memo::new(move |_| field()),
            replace: Callback::new(move |(gesture, field)| replace(gesture, field)),
        }
    }

    pub fn set_as(self, gesture: Option<&'static str>, change: impl FnOnce(&mut Field)) {
        let mut field = self.field.get_untracked();
        change(&mut field);
        self.replace.run((gesture, field));
    }

    pub fn set(self, change: impl FnOnce(&mut Field)) {
        self.set_as(None, change);
    }

    pub fn field_type(self) -> FieldType {
        self.field.read().field_type
    }

    pub fn is_printed_number(self) -> bool {
        self.field_type().is_number() && self.field.read().notation.storage.is_none()
    }

    pub fn number<N: Copy + TryFrom<i64> + TryInto<i64> + 'static>(
        self,
        label: &'static str,
        bounds: Bounds,
        key: fn(&mut Field) -> &mut Option<N>,
    ) -> AnyView {
        number(
            label,
            bounds,
            move || *key(&mut self.field.get()),
            move |value| self.set_as(Some(label), |field| *key(field) = value),
        )
    }

    pub fn position(self, label: &'static str, bounds: Bounds, (get, put): Position) -> AnyView {
        number(
            label,
            bounds,
            move || get(&self.field.read()),
            move |value| self.set_as(Some(label), |field| put(field, value)),
        )
    }

    pub fn text(self, label: &'static str, hint: &'static str, key: fn(&mut Field) -> &mut Option<String>) -> AnyView {
        optional_text(
            label,
            hint,
            move || key(&mut self.field.get()).take(),
            move |text| self.set(|field| *key(field) = text),
        )
    }

    pub fn tick(self, label: &'static str, key: fn(&mut Field) -> &mut bool) -> AnyView {
        tick(label, move || *key(&mut self.field.get()), move |on| self.set(|field| *key(field) = on))
    }

    pub fn choice<T: Clone + PartialEq + Send + Sync + 'static>(
        self,
        label: &'static str,
        options: &[(T, &str)],
        key: fn(&mut Field) -> &mut T,
    ) -> AnyView {
        choice(
            label,
            options,
            move || key(&mut self.field.get()).clone(),
            move |value| self.set(|field| *key(field) = value),
        )
    }

    /// How its values are written: all that follows from its type.
    pub fn notation(self) -> AnyView {
        let field = self.field;
        let dates = move || {
            let century = move || {
                self.number("Years start at", Bounds::new(0, 9900).or_empty("1950"), |field| {
                    &mut field.notation.first_year
                })
            };
            let has_short_year = move || {
                field
                    .read()
                    .notation
                    .format
                    .as_ref()
                    .is_some_and(|format| format.contains("%y") || format.contains("%D"))
            };
            view! { {self.text("Written as", "%Y-%m-%d", |field| &mut field.notation.format)}{when(has_short_year, century)} }
                .into_any()
        };
        let implied = move || {
            let digits = limits::DIGITS as i32;
            let set = move |scale| {
                self.set_as(Some("implied"), |field| {
                    (field.notation.implied_decimals, field.writing.decimals) = (scale, None)
                })
            };
            number(
                "Implied decimals",
                Bounds::new(-digits, digits).or_empty("none"),
                move || field.read().notation.implied_decimals,
                set,
            )
        };
        view! {
            {when(move || self.is_printed_number(), move || marks(self))}
            {when(move || self.field_type() == FieldType::Decimal, implied)}
            {when(move || self.field_type().is_temporal(), dates)}
            {when(move || self.field_type() == FieldType::Boolean, move || self.text("Written as", "Y/N", |field| &mut field.notation.format))}
        }
        .into_any()
    }

    pub fn symbols(self) -> AnyView {
        let both = move || {
            view! { {self.text("Currency sign", "none", |field| &mut field.notation.currency)}{self.text("Negative mark", "- or ( )", |field| &mut field.notation.negative)} }.into_any()
        };
        let digits = move || {
            self.number("Digits at most", Bounds::new(1, limits::DIGITS as u32).or_empty("any"), |field| {
                &mut field.writing.digits
            })
        };
        // Only an imported layout brings one.
        let picture = move || self.text("COBOL picture", "", |field| &mut field.notation.picture);
        vec![
            when(move || self.is_printed_number(), both),
            when(move || self.field_type().is_exact(), digits),
            when(move || self.field.read().notation.picture.is_some(), picture),
        ]
        .into_any()
    }

    pub fn storage(self) -> AnyView {
        let storages = [(None, "text")].into_iter().chain(STORAGES.map(|(storage, name)| (Some(storage), name)));
        let storages = storages.collect::<Vec<_>>();
        let storage = move || self.field.read().notation.storage;
        let sign = move || {
            let signs = [(None, "signed"), (Some(Sign::Leading), "leading"), (Some(Sign::None), "unsigned")];
            let options = move || {
                crate::controls::named(&signs)
                    .into_iter()
                    .filter(|(sign, _)| *sign != Some(Sign::Leading) || storage() == Some(Storage::Zoned))
                    .collect()
            };
            let sign = move || self.field.read().notation.sign.filter(|sign| *sign != Sign::Trailing);
            row("Sign", select_box("Sign", options, sign, move |sign| self.set(|field| field.notation.sign = sign)))
        };
        let has_encoding = move || self.field.read().notation.encoding.is_some();
        let orders = [(ByteOrder::Big, "big-endian"), (ByteOrder::Little, "little-endian")];
        view! {
            {choice("Stored as", &storages, storage, move |storage| self.set(|field| *field = field.stored_as(storage)))}
            {when(move || storage().is_some_and(|storage| !storage.is_float()), sign)}
            {when(has_encoding, move || self.text("Own encoding", "utf-16be", |field| &mut field.notation.encoding))}
            {when(move || storage().is_some_and(Storage::has_byte_order), move || self.choice("Byte order", &orders, |field| &mut field.notation.byte_order))}
        }
        .into_any()
    }
}

fn marks(form: Form) -> AnyView {
    let current = move || -> Marks {
        (form.field.read().notation.decimal_mark.filter(|mark| *mark != '.'), form.field.read().notation.grouping)
    };
    let options = move || {
        let is_integer = form.field_type() == FieldType::Integer;
        let mut all: Vec<Marks> = if is_integer {
            [None, Some(','), Some('.'), Some(' '), Some('\'')].map(|grouping| (None, grouping)).into()
        } else {
            vec![
                (None, None),
                (None, Some(',')),
                (Some(','), None),
                (Some(','), Some('.')),
                (Some(','), Some(' ')),
                (None, Some(' ')),
                (None, Some('\'')),
            ]
        };
        all.extend(Some(current()).filter(|current| !all.contains(current)));
        let example = |(mark, grouping): Marks| {
            let fraction = if is_integer { String::new() } else { format!("{}56", mark.unwrap_or('.')) };
            format!("1{}234{fraction}", grouping.map(String::from).unwrap_or_default())
        };
        all.into_iter().map(|marks| (marks, example(marks))).collect::<Vec<_>>()
    };
    row(
        "Looks like",
        select_box("Looks like", options, current, move |notation| {
            form.set(|field| (field.notation.decimal_mark, field.notation.grouping) = notation)
        }),
    )
}
