//! Parts the rows into nested groups, and words their headings.

use std::ops::Range;

use crate::field::{Content, Field};
use crate::report::{Column, Sort};
use crate::style::{NumberFormat, Style, Twist, company};
use crate::text::{Align, indent, pad, put, rule, width};
use crate::words::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Labelled,
    Bare,
    Pairs,
    Address,
    Centred,
    /// The code and name stand in the rows' first two columns.
    InColumns,
    /// A leading column, printed when it changes.
    OnChange,
    /// A leading column, printed on every row.
    Repeated,
}

pub struct Group {
    pub rows: Range<usize>,
    pub code: String,
    pub name: String,
    /// Values for the level's `extras`.
    extras: Vec<String>,
    address: Vec<String>,
}

pub struct Level {
    pub label: String,
    pub form: Form,
    pub groups: Vec<Group>,
    /// The labels of further values in a heading.
    extras: Vec<String>,
    colon: &'static str,
    dash: &'static str,
    ornament: &'static str,
    underline: &'static str,
}

const SUBJECTS: [(&str, &str); 5] = [
    ("Branch|Region|Location|Site|Warehouse;Sucursal;Filiale;Agence;Filial", PLACES),
    ("Department|Dept|Division|Cost Center;Sección;Abteilung;Service;Setor", DEPARTMENTS),
    ("Category|Class|Account|Group;Rubro;Konto;Compte;Conta", CATEGORIES),
    ("Customer|Vendor|Client;Cliente;Kunde;Client;Cliente", BRANDS),
    ("Salesperson|Manager|Agent;Vendedor;Vertreter;Vendeur;Vendedor", LAST_NAMES),
];
const EXTRAS: [(&str, &str); 4] = [
    ("Terms;Plazo;Ziel;Délai;Prazo", "Net %0|COD|EOM"),
    ("Phone;Tel;Tel;Tél;Fone", "555-01##"),
    ("Limit;Límite;Limit;Plafond;Limite", "%000|%#500"),
    ("Zone;Zona;Zone;Zone;Zona", "@%"),
];

/// The levels from the outermost in.
pub fn levels(style: &Style) -> Vec<Level> {
    use Form::*;
    let (dice, mut levels) = (style.dice, Vec::<Level>::new());
    for (depth, (labels, names)) in dice.shuffled(SUBJECTS).into_iter().take(style.depth).enumerate() {
        let is_inner = depth + 1 == style.depth;
        let form = match levels.last().map(|level| level.form) {
            Some(form @ (OnChange | Repeated)) => form,
            _ if style.twist == Twist::Blocks => Centred,
            _ if style.twist == Twist::Leaders => dice.pick(&[Bare, Labelled]),
            _ if matches!(style.twist, Twist::None | Twist::Wraps) && dice.chance(20) => {
                dice.pick(&[OnChange, OnChange, OnChange, Repeated])
            }
            _ if is_inner && style.twist == Twist::None && dice.chance(12) => InColumns,
            _ if names == BRANDS && dice.chance(50) => Address,
            Some(_) => dice.pick(&[Labelled, Labelled, Labelled, Bare, Pairs]),
            _ => dice.pick(&[Labelled, Labelled, Labelled, Labelled, Bare, Bare, Pairs, Centred]),
        };
        let is_leading = matches!(form, OnChange | Repeated);
        let has_code = matches!(form, InColumns | Address) || dice.chance(if is_leading { 25 } else { 50 });
        let has_name = !has_code || !(is_leading || (form == Labelled && dice.chance(25)));
        let pattern = if has_code { dice.word("##|0##|%###|@%#|00####|%#-###") } else { "" };
        let count = if form == Pairs || (form == Address && dice.chance(50)) { dice.range(1, 3) } else { 0 };
        let extras = &dice.shuffled(EXTRAS)[..count];
        let whole = 0..style.rows;
        let parents = levels.last().map_or(vec![whole], |level| level.groups.iter().map(|g| g.rows.clone()).collect());
        let mut groups: Vec<Group> = Vec::new();
        for parent in parents {
            let mut names_left = dice.shuffled(style.list(names).split('|'));
            // Neighbours differ even across parents, so that each change shows.
            names_left.retain(|name| groups.last().is_none_or(|last| !last.name.starts_with(&style.case(name))));
            let most = (parent.len() / if is_inner { 3 } else { 6 }).max(2).min(if is_inner { 12 } else { 4 });
            let count = dice.range(if depth == 0 || dice.chance(75) { 2 } else { 1 }, most).min(names_left.len());
            let mut cuts = dice.shuffled(parent.start + 1..parent.end);
            cuts.truncate(count - 1);
            cuts.extend([parent.start, parent.end]);
            cuts.sort_unstable();
            names_left.truncate(count);
            names_left.sort_unstable();
            let mut codes = std::collections::BTreeSet::new();
            while has_code && codes.len() < count {
                codes.extend(Some(dice.code(pattern)).filter(|code| groups.last().is_none_or(|g| g.code != *code)));
            }
            for (cut, name) in cuts.windows(2).zip(names_left) {
                let name = match names {
                    _ if !has_name => String::new(),
                    BRANDS if dice.chance(4) => style.case("Total ") + &company(style),
                    BRANDS => format!("{} {}", style.case(name), style.say(TRADES)),
                    _ => style.case(name),
                };
                let street = style.fill("%## Mill Road|%# High St, Unit %|PO Box %###|%### 5th Ave");
                let mut address = vec![street, format!("{} {}", style.say(PLACES), dice.code("%####"))];
                address.splice(0..0, dice.chance(25).then(|| style.case("Attn Accounts")));
                let extras = extras.iter().map(|extra| style.fill(extra.1)).collect();
                groups.push(Group {
                    rows: cut[0]..cut[1],
                    code: codes.pop_first().unwrap_or_default(),
                    name,
                    extras,
                    address,
                });
            }
        }
        levels.push(Level {
            label: style.say(labels),
            form,
            groups,
            extras: extras.iter().map(|extra| style.say(extra.0)).collect(),
            colon: dice.word(if form == Pairs { ": | : |:  " } else { ": |: |: | : | |....: | = |:   " }),
            dash: dice.word(" |  | - |   "),
            ornament: dice.word(if style.twist == Twist::Blocks { "===|***|-----" } else { "||||||***|--|==" }),
            underline: if matches!(form, Bare | Labelled) { dice.word("|||||-|=") } else { "" },
        });
    }
    levels
}

impl Group {
    pub fn title(&self) -> &str {
        if self.name.is_empty() { &self.code } else { &self.name }
    }
}

impl Level {
    pub fn opens(&self, row: usize) -> Option<&Group> {
        self.groups.iter().find(|group| group.rows.start == row)
    }

    pub fn is_leading(&self) -> bool {
        matches!(self.form, Form::OnChange | Form::Repeated)
    }

    fn column(&self, name: &str, sort: Sort, value: impl Fn(&Group) -> String) -> Column {
        let cells = self.groups.iter().flat_map(|group| vec![value(group); group.rows.len()]).collect();
        Column { name: name.into(), sort, cells }
    }

    pub fn columns(&self) -> Vec<Column> {
        let sort = if self.form == Form::Repeated { Sort::Text } else { Sort::Carried };
        let mut columns = vec![
            self.column(&format!("{} code", self.label), sort, |group| group.code.clone()),
            self.column(&self.label, sort, |group| group.name.clone()),
        ];
        columns.extend(
            self.extras
                .iter()
                .enumerate()
                .map(|(at, name)| self.column(&format!("{} {name}", self.label), sort, |g| g.extras[at].clone())),
        );
        if self.form == Form::Address {
            columns.push(self.column("address", Sort::Optional, |group| group.address.join(" ")));
        }
        columns.retain(|column| !column.cells[0].is_empty());
        columns
    }

    /// The level as a leading column.
    pub fn field(&self) -> Field {
        let Column { name, sort, cells } = self.column(&self.label, Sort::Carried, |group| group.title().into());
        let (content, format) = (Content::Choice(""), NumberFormat::default());
        Field { name, unit: "", sort, align: Align::Left, cells, content, format, values: Vec::new() }
    }

    /// `name_at` is where the rows' second column starts, and `suffix` marks a heading that is printed again.
    pub fn heading(&self, group: &Group, left: usize, name_at: usize, page_width: usize, suffix: &str) -> Vec<String> {
        let dash = if group.code.is_empty() || group.name.is_empty() { "" } else { self.dash };
        let value = format!("{}{dash}{}", group.code, group.name);
        let labelled = format!("{}{}{value}", self.label, self.colon);
        let dress = |text: &str| format!("{0} {text} {0}", self.ornament).trim().to_owned();
        let mut line = match self.form {
            Form::OnChange | Form::Repeated => return Vec::new(),
            Form::Labelled => indent(left, &dress(&labelled)),
            Form::Pairs => indent(left, &labelled),
            Form::Bare => indent(left, &dress(&value)),
            Form::Address => indent(left, &format!("{}  {}", group.code, group.name)),
            Form::Centred => pad(&dress(if self.dash == " " { &value } else { &labelled }), page_width, Align::Centre),
            Form::InColumns => put(&indent(left, &group.code), name_at, &group.name),
        };
        for (at, (label, value)) in self.extras.iter().zip(&group.extras).enumerate() {
            line = put(&line, left + 48 + 19 * at, &format!("{label}: {value}"));
        }
        let mut lines = vec![line.trim_end().to_owned() + suffix];
        if !self.underline.is_empty() {
            lines.push(indent(left, &rule(self.underline, width(line.trim()))));
        }
        if self.form == Form::Address && suffix.is_empty() {
            lines.extend(group.address.iter().map(|text| indent(left + width(&group.code) + 2, text)));
        }
        lines
    }
}
