//! A report's kinds as the records of a mapping.

use fanfold_core::Line;
use fanfold_mapping::{Field, FieldType, Fill, Match, Record, Required, Role, Table, unused_name};
use fanfold_protocol::{Code, Diagnostic, Meaning};

use super::furniture::RESERVED_NAMES;
use super::kind::Kind;
use super::nesting::Nesting;
use super::places::most;
use super::stand_ins::StandIn;
use super::survey::Survey;
use crate::guess::grid;
use crate::kinds::fields::{self, Material};
use crate::kinds::names;

pub struct Builder<'a> {
    pub survey: &'a Survey<'a>,
    pub kinds: &'a [Kind<'a>],
    pub nesting: &'a Nesting,
    pub whole: bool,
}

impl Builder<'_> {
    /// The tree of records, the names of the totals among them, and the stand-ins from the outermost.
    pub fn build(&self, matches: Vec<Match>, doubts: &mut Vec<Diagnostic>) -> (Vec<Record>, Vec<String>, Vec<StandIn>) {
        let mut records: Vec<(usize, Record)> = Vec::new();
        for (number, matching) in matches.into_iter().enumerate() {
            let name = unused_name(&self.name(number, &matching), |name| is_taken(&records, name));
            let record = self.record(number, Record { matching, ..Record::new(name, Vec::new()) }, doubts);
            records.push((number, record));
        }
        for number in (0..self.kinds.len()).filter(|&number| self.kinds[number].meaning == Meaning::Continuation) {
            self.join_to_parent(number, &mut records);
        }
        let is_total = |number: usize| self.kinds[number].meaning == Meaning::Total;
        let totals =
            records.iter().filter(|(number, _)| is_total(*number)).map(|(_, record)| record.name.clone()).collect();

        let mut stand_ins = Vec::new();
        for usual in (1..self.kinds.len()).chain([0]) {
            let Record { name, matching, .. } = &records[usual].1;
            for (_, odd) in records.iter().filter(|(odd, _)| self.kinds[*odd].stands_for == Some(usual)) {
                let (odd, usual_match) = (odd.name.clone(), matching.clone());
                stand_ins.push(StandIn { odd, usual: name.clone(), is_row: usual == 0, usual_match });
            }
        }

        // The tree reads as the report does, but an open heading must have the first claim on a row.
        let mut outline = self.nesting.outline.clone();
        for &(table, heading) in &self.nesting.also_under {
            let family: Vec<(usize, Record)> = records
                .iter()
                .filter(|(number, _)| *number == table || outline.parent(*number) == Some(table))
                .cloned()
                .collect();
            let mut parent = heading;
            for (number, record) in family {
                let wanted = if number == table { self.table_name(heading, &records) } else { record.name.clone() };
                let copy = outline.add(parent);
                parent = if number == table { Some(copy) } else { parent };
                records.push((copy, Record { name: unused_name(&wanted, |name| is_taken(&records, name)), ..record }));
            }
        }
        records.sort_by_key(|(number, record)| {
            let rank = self.kinds.get(*number).map_or((2, 0), |kind| match kind.meaning {
                Meaning::GroupHeading => (0, kind.lines[0]),
                Meaning::Total => (3, kind.lines[0]),
                _ => (1, kind.lines[0]),
            });
            (record.role != Role::Ignore, rank)
        });
        (outline.tree(&records, None), totals, stand_ins)
    }

    fn title(&self, number: usize) -> Option<String> {
        let kind = Some(&self.kinds[number]).filter(|kind| kind.is_title)?;
        let text = self.survey.lines[kind.lines[0]].text();
        let is_spaced_out = text.split_whitespace().all(|word| word.chars().count() == 1);
        let words = text.split("  ").map(|word| if is_spaced_out { word.replace(' ', "") } else { word.into() });
        names::table_name(&words.collect::<Vec<_>>().join(" "))
    }

    /// For the rows that come under another heading than most do.
    fn table_name(&self, heading: Option<usize>, records: &[(usize, Record)]) -> String {
        heading.map_or("ungrouped".into(), |heading| {
            self.title(heading).unwrap_or(format!("{}_detail", records[heading].1.name))
        })
    }

    fn name(&self, number: usize, matching: &Match) -> String {
        let meaning = self.kinds[number].meaning;
        let under_title = self
            .nesting
            .outline
            .parent(number)
            .and_then(|parent| self.title(parent))
            .filter(|_| meaning == Meaning::Detail);
        let own_title = self.title(number).map(|title| format!("{title}_title"));
        own_title.or(under_title).unwrap_or_else(|| names::kind_name(matching, meaning))
    }

    fn record(&self, number: usize, mut record: Record, doubts: &mut Vec<Diagnostic>) -> Record {
        let kind = &self.kinds[number];
        let meaning = kind.meaning;
        if meaning == Meaning::Ignore {
            return Record { role: Role::Ignore, ..record };
        }
        let is_continued =
            |line: &&Line| kind.continued.is_some_and(|words| line.text().as_str().trim_end().ends_with(words));
        let (continued, lines): (Vec<&Line>, Vec<&Line>) =
            self.survey.lines_at(&kind.lines).into_iter().partition(is_continued);
        let headings = &self.survey.column_headings;
        let above = headings[..headings.partition_point(|&place| place < kind.lines[0])]
            .chunk_by(|one, next| next - one <= 2)
            .next_back();
        let material = Material {
            lines: &lines,
            above: &self.survey.lines_at(above.unwrap_or_default()),
            meaning,
            is_print: true,
            whole: self.whole,
        };
        let mut unheard = Vec::new();
        fields::cut(&mut record, &material, if meaning == Meaning::Total { &mut unheard } else { doubts });

        match meaning {
            Meaning::Total => {
                (record.total, record.table) = (true, Table::None);
                record.required =
                    if self.nesting.tenancies[number].is_optional() { Required::Never } else { Required::Always };
                // Room for a sign that no sampled total has.
                if let Some(last) = record.fields.last_mut()
                    && let Some(range) = last
                        .range()
                        .filter(|range| kind.lines.iter().all(|&place| self.survey.lines[place].ink().end <= range.end))
                {
                    last.set_range(range.start..range.end + 2);
                }
            }
            Meaning::Continuation => record.role = Role::Part,
            Meaning::GroupHeading => self.finish_heading(kind, &mut record, &lines, &continued),
            _ => doubts.extend(self.fill_down(number, &mut record)),
        }
        record
    }

    fn finish_heading(&self, kind: &Kind, record: &mut Record, plain: &[&Line], continued: &[&Line]) {
        let first = &self.survey.lines[kind.lines[0]];
        for field in &mut record.fields {
            let Some(range) = field.range() else { continue };
            if first.page_number.is_some() && first.page_number == first.row.extent(range.clone()) {
                *field = Field { skip: true, ..Field::text(field.name.clone(), range) };
            }
        }
        if !kind.repeats.is_empty() {
            record.key = record.fields.iter().filter(|field| !field.skip).map(|field| field.name.clone()).collect();
        }
        let (Some(words), Some(last)) = (kind.continued, record.fields.last_mut()) else { return };
        let Some(range) = last.range() else { return };
        let end = |line: &&Line| line.position(line.text().as_str().trim_end().len());
        let ends = || continued.iter().map(end);
        let (earliest, latest) = (ends().min().unwrap_or(0), ends().max().unwrap_or(0));
        let start = earliest.saturating_sub(words.chars().count() as u32);

        let stands_apart = earliest == latest && continued.len() > 2 && plain.iter().all(|line| end(line) < start);
        if (stands_apart || last.field_type != FieldType::Text) && start > range.start {
            last.set_range(range.start..start);
            let name = names::unused_field_name("continued", &record.fields);
            record.fields.push(Field { skip: true, ..Field::text(name, start..latest) });
        } else {
            let escaped: String = words
                .chars()
                .flat_map(|c| r"\.+*?()|[]{}^$".contains(c).then_some('\\').into_iter().chain([c]))
                .collect();
            last.set_range(range.start..range.end.max(latest) + words.len() as u32 + 8);
            last.extract = Some(format!(r"^(.*?)\s*(?:{escaped})?$"));
        }
    }

    /// Fills the first columns where they are printed only when they change, and says so.
    fn fill_down(&self, number: usize, record: &mut Record) -> Option<Diagnostic> {
        let (order, lines) = (&self.nesting.order, &self.survey.lines);
        let mut filled = Vec::new();
        for field in record.fields.iter_mut().filter(|field| !field.skip) {
            let Some(range) = field.range() else { continue };
            let (mut above, mut blanks, mut is_sound) = (None, 0, field.field_type != FieldType::Decimal);
            let mut last = 0;
            for &(place, kind) in order.0.iter().filter(|(place, _)| lines[*place].run == 0) {
                let is_new_page =
                    (std::mem::replace(&mut last, place) + 1..=place).any(|between| lines[between].starts_page);
                let opens_group = self.kinds[kind].meaning == Meaning::GroupHeading
                    && self.kinds[kind].repeats.binary_search(&place).is_err();
                let value = lines[place].row.text(range.clone());
                match above {
                    _ if opens_group => above = None,
                    _ if kind != number => above = above.map(|was| if is_new_page { "" } else { was }),
                    _ if value.is_empty() => (blanks, is_sound) = (blanks + 1, is_sound && above.is_some()),
                    _ => {
                        (is_sound, above) =
                            (is_sound && (is_new_page || above != Some(value) || !filled.is_empty()), Some(value))
                    }
                }
            }
            if blanks < 2 || !is_sound {
                break;
            }
            field.fill = Some(Fill::Down);
            filled.push(format!("“{}”", field.name));
        }
        (!filled.is_empty()).then(|| {
            Diagnostic::doubt(
                Code::UnsureField,
                format!("Where {} is blank, it is taken to repeat the value above.", filled.join(" or ")),
            )
        })
    }

    /// Settles which of its parent's columns a continuation's fields add to, and which are new.
    fn join_to_parent(&self, number: usize, records: &mut [(usize, Record)]) {
        let Some(parent) = self.nesting.outline.parent(number) else { return };
        let (kind, lines) = (&self.kinds[number], &self.survey.lines);
        let has_label = records[number].1.matching.0.iter().any(|test| test.text.is_some() && !test.not);
        let mut fields = std::mem::take(&mut records[number].1.fields);
        let is_free_text =
            !has_label && most(&kind.lines, |place| lines[place].is_one_phrase() && !lines[place].has_amount());
        if let (true, Some(first), Some(last)) =
            (is_free_text, fields.first().and_then(Field::range), fields.last().and_then(Field::range))
        {
            let start = kind.lines.iter().map(|&place| lines[place].ink().start).min().unwrap_or(first.start);
            fields = vec![Field::text("remark", start..last.end.max(start + 40))];
        }
        let family = |other: &&(usize, Record)| {
            other.0 == parent || (other.1.role == Role::Part && self.nesting.outline.parent(other.0) == Some(parent))
        };
        let mut taken: Vec<String> = records
            .iter()
            .filter(family)
            .flat_map(|(_, record)| &record.fields)
            .map(|field| field.name.clone())
            .collect();
        let may_wrap = !has_label && fields.iter().all(|field| field.field_type == FieldType::Text);
        for field in &mut fields {
            if self.nesting.tenancies[number].repeats || is_free_text {
                *field = field.retyped(FieldType::Text);
            }
            let wrapped =
                records[parent].1.fields.iter().find(|column| may_wrap && self.wraps(number, parent, column, field));
            field.name = wrapped
                .map_or(unused_name(&field.name, |name| taken.iter().any(|other| other == name)), |column| {
                    column.name.clone()
                });
            field.field_type = if wrapped.is_some() { FieldType::Text } else { field.field_type };
            taken.push(field.name.clone());
        }
        records[number].1.fields = fields;
    }

    /// Whether a field goes on with the text above it: it starts in that column, and its first word had no room there.
    fn wraps(&self, number: usize, parent: usize, column: &Field, field: &Field) -> bool {
        let (Some(above), Some(own)) = (column.range(), field.range()) else { return false };
        if column.field_type != FieldType::Text || field.field_type != FieldType::Text || above.start != own.start {
            return false;
        }
        let (lines, order) = (&self.survey.lines, &self.nesting.order);
        let length = |text: &str| text.chars().count();
        let all = self.survey.lines_at(&self.kinds[parent].lines);
        let values = grid::values(all.into_iter(), &above);
        if values.iter().all(|value| grid::has_digit(value) && !value.contains(' ')) {
            // A code is never too long for its column.
            return false;
        }
        let width = values.into_iter().map(length).max().unwrap_or(0);
        let pairs = order.0.windows(2).filter(|pair| pair[1].1 == number);
        let had_room = |pair: &&[(usize, usize)]| {
            let word = lines[pair[1].0].row.text(own.clone()).split(' ').next().unwrap_or_default();
            length(lines[pair[0].0].row.text(above.clone())) + 1 + length(word) <= width
        };
        pairs.clone().filter(had_room).count() * 10 <= pairs.count()
    }
}

fn is_taken(records: &[(usize, Record)], name: &str) -> bool {
    RESERVED_NAMES.contains(&name) || records.iter().any(|(_, record)| record.name == name)
}
