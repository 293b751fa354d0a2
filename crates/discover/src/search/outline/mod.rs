//! What each line means, once the rows are known. A line has to earn a meaning; one that earns none is set aside.

pub mod groups;
pub mod nesting;
pub mod roles;
pub mod standings;
pub mod tidying;
pub mod weighing;

use fanfold_protocol::Meaning;

use crate::guess::words;
use crate::hashing::hash;
use crate::search::columns::headings::ColumnHeadings;
use crate::search::model::Weights;
use crate::search::rows::template::{Column, Template};
use crate::search::rows::{low_figures, periods};
use crate::search::sheet::word::Sort;
use crate::search::sheet::{Printed, Sheet};
use groups::Standing;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Heading,
    /// More values for the heading that is this kind, or else for the row above.
    Part {
        heading: Option<usize>,
    },
    /// It comes so many lines below each row, whose record has several.
    Line,
    /// More of the texts in a row's columns.
    Wrap {
        above: bool,
    },
    Total,
    Other,
}

#[derive(Clone, Debug)]
pub struct Kind {
    pub role: Role,
    pub lines: Vec<usize>,
}

pub struct Outline<'a, 'b> {
    pub sheet: &'b Sheet<'a>,
    pub rows: Vec<usize>,
    /// The lines that each record takes, if that is what marks them; otherwise 1.
    pub period: usize,
    pub template: Template<'a>,
    pub headings: ColumnHeadings<'a, 'b>,
    /// In the order in which they first come.
    pub kinds: Vec<Kind>,
    pub standings: Vec<Standing>,
    /// How many lines are beyond doubt sums of the rows.
    pub sums: usize,
    /// The lines that were weighed for a role, each with the odds by which the verdict won.
    pub doubts: Vec<(usize, f32)>,
    /// The lines that a person has spoken of.
    pub told: Vec<usize>,
}

impl<'a, 'b> Outline<'a, 'b> {
    /// With no line given a role yet, but for those of records that all have the same number.
    pub fn of_rows(
        sheet: &'b Sheet<'a>,
        rows: Vec<usize>,
        period: usize,
        template: Template<'a>,
        headings: ColumnHeadings<'a, 'b>,
        said: &[(usize, Meaning)],
    ) -> Self {
        let mut outline = Self {
            sheet,
            rows,
            period,
            template,
            headings,
            kinds: Vec::new(),
            standings: Vec::new(),
            sums: 0,
            doubts: Vec::new(),
            told: said.iter().map(|(place, _)| *place).collect(),
        };
        (outline.standings, outline.sums) = standings::find(&outline, said);
        let offsets = periods::lines_of_records(&outline);
        offsets.iter().flatten().for_each(|&place| outline.standings[place] = Standing::Furniture);
        outline.kinds.extend(offsets.into_iter().map(|lines| Kind { role: Role::Line, lines }));
        outline
    }

    /// `odds` are those on each line being a row, and `said` is what a person has said of some.
    pub fn with_roles(mut self, odds: &[f32], said: &[(usize, Meaning)], weights: &Weights) -> Self {
        let is_allowed = |starts: &Vec<usize>| {
            said.iter().all(|(place, meaning)| *meaning == Meaning::Continuation || !starts.contains(place))
        };
        if self.period == 1
            && let Some(lines) = low_figures::starts(self.sheet, &self.rows, &self.template).filter(is_allowed)
        {
            lines.iter().for_each(|&place| self.standings[place] = Standing::Furniture);
            self.kinds.push(Kind { role: Role::Wrap { above: true }, lines });
        }
        let groups = groups::gather(self.sheet, &self.standings, &self.rows);
        let mut kinds: Vec<Kind> = Vec::new();
        for (lines, signs) in groups.iter().zip(roles::signs(&self, &groups, odds)) {
            let first = kinds.len();
            for (&place, (role, margin)) in lines.iter().zip(weighing::roles(&self, lines, &signs, said, weights)) {
                self.doubts.extend(margin.map(|margin| (place, margin)));
                match kinds[first..].iter_mut().find(|kind| kind.role == role) {
                    Some(kind) => kind.lines.push(place),
                    None => kinds.push(Kind { role, lines: vec![place] }),
                }
            }
        }
        tidying::add_kinds(&mut self, kinds);
        self
    }

    /// The names over a row's first line, or over a later line that every row has.
    pub fn headings_of(&self, place: usize) -> ColumnHeadings<'a, 'b> {
        let is_of_each_row = |kind: &&Kind| {
            matches!(kind.role, Role::Line | Role::Part { heading: None } | Role::Wrap { above: false })
                && kind.lines.len() == self.rows.len()
                && self.gaps(&kind.lines).len() == self.rows.len()
        };
        let later: Vec<usize> = self.kinds.iter().filter(is_of_each_row).map(|kind| kind.lines[0]).collect();
        match later.iter().position(|first| *first == place) {
            Some(nth) => self.headings.of_line(nth + 1, later.len() + 1),
            None if self.is_row(place) => self.headings.of_line(0, later.len() + 1),
            None => self.headings.clone(),
        }
    }

    /// The gap between rows that the line at `place` is in: how many rows come before it.
    pub fn gap(&self, place: usize) -> usize {
        self.rows.partition_point(|&row| row < place)
    }

    pub fn is_told(&self, kind: &Kind) -> bool {
        self.told.iter().any(|place| kind.lines.binary_search(place).is_ok())
    }

    pub fn is_row(&self, place: usize) -> bool {
        self.standings.get(place) == Some(&Standing::Row)
    }

    /// Whether a row stands straight above the line.
    pub fn is_under_row(&self, place: usize) -> bool {
        self.sheet.touches_above(place) && self.is_row(place - 1)
    }

    pub fn is_over_row(&self, place: usize) -> bool {
        self.sheet.touches_above(place + 1) && self.is_row(place + 1)
    }

    pub fn lines_with(&self, holds: impl Fn(Role) -> bool) -> impl Iterator<Item = usize> {
        self.kinds.iter().filter(move |kind| holds(kind.role)).flat_map(|kind| kind.lines.iter().copied())
    }

    /// Whether the line has a number under the rows' numbers.
    pub fn has_figures_in_columns(&self, line: &Printed) -> bool {
        let is_under = |column: &&Column| {
            line.phrases.iter().any(|phrase| phrase.sort.is_number() && phrase.overlaps(&column.range))
        };
        self.template.columns.iter().skip(1).filter(|column| column.holds_numbers()).any(|column| is_under(&column))
    }

    /// The gaps that have any of these lines.
    pub fn gaps(&self, lines: &[usize]) -> Vec<usize> {
        let mut gaps: Vec<usize> = lines.iter().map(|&place| self.gap(place)).collect();
        gaps.dedup();
        gaps
    }

    /// Whether the rows are the first lines of records that go by labels.
    pub fn is_form(&self) -> bool {
        groups::is_form(self.sheet, &self.rows)
    }
}

/// What a line says, less its page number, the time and any remark that it is continued.
pub fn says(line: &Printed) -> u64 {
    *line.says.get_or_init(|| hash(lasting_words(line)))
}

fn lasting_words<'a>(line: &Printed<'a>) -> Vec<&'a str> {
    let words = &line.words;
    let is_numbers = words.iter().all(|word| word.sort != Sort::Text || line.text(word) == "of");
    let is_lone_number = is_numbers && words.len() < 4 && line.copies == 1 && line.stands_off() && line.start() > 20;
    let ends_page_heading = |nth: usize| line.starts_page && nth + 1 == words.len() && line.phrases.len() > 2;
    let page = words.iter().position(|word| line.says_page && words::is_page(line.text(word)));
    let is_page_number = |nth: usize| match page {
        Some(page) => (page..page + 5).contains(&nth),
        None if line.says_page && nth + 1 == words.len() && line.text(&words[nth]).contains('/') => true,
        None => {
            words[nth].sort == Sort::Integer
                && (is_lone_number || ends_page_heading(nth) || (line.says_page && nth + 2 == words.len()))
        }
    };
    let is_time =
        |text: &str| text.split_once(':').is_some_and(|(hours, _)| hours.len() <= 2 && hours.parse::<u8>().is_ok());
    let varies = |text: &str| ((line.says_page || line.starts_page) && is_time(text)) || words::is_continued(text);
    let kept = (0..words.len()).filter(|&nth| !is_page_number(nth) && words[nth].sort != Sort::Filler);
    kept.map(|nth| line.text(&words[nth])).filter(|text| !varies(text)).collect()
}
