//! Requests that are answered from the lines alone.

use std::ops::Range;

use fanfold_core::{Line, LineCheckpoint, LineReader, Next};
use fanfold_discover::teach;
use fanfold_protocol::{Hint, Lesson, LineView, Place, Reply, Request, Target};
use regex::bytes::{Regex, RegexBuilder};

use super::blocks::ReadAhead;
use super::context::{Context, Turn};
use super::index::Index;
use crate::display::line_view;

/// Lines on either side of one that is pointed at, which show what it belongs to.
const NEIGHBOURS: u64 = 400;
/// Characters of a text that are searched for.
const SEARCHED: usize = 1000;

pub struct LineTask {
    goal: Goal,
    reader: Option<LineReader>,
}

enum Goal {
    Lines {
        wanted: Range<u64>,
        positions: Range<u32>,
        lines: Vec<LineView>,
    },
    Probe {
        index: u64,
        position: u32,
    },
    Number(u64),
    /// From the place to the end, then from the start.
    Find {
        pattern: Regex,
        after: (u64, u32),
        wrapped: bool,
    },
    /// One stretch between checkpoints at a time, upwards.
    FindBackward {
        pattern: Regex,
        before: (u64, u32),
        start: u64,
        found: Option<Place>,
    },
    Teach {
        index: u64,
        lesson: Lesson,
        earlier: Vec<Hint>,
        is_trial: bool,
        lines: Vec<Line>,
    },
}

impl LineTask {
    pub fn new(request: &Request) -> Option<Self> {
        let goal = match *request {
            Request::Lines { first, count, ref positions } => {
                Goal::Lines { wanted: first..first + u64::from(count), positions: positions.clone(), lines: Vec::new() }
            }
            Request::Probe { index, position } => Goal::Probe { index, position },
            Request::Teach { index, lesson, ref earlier } | Request::Try { index, lesson, ref earlier } => {
                let is_trial = matches!(request, Request::Try { .. });
                Goal::Teach { index, lesson, earlier: earlier.clone(), is_trial, lines: Vec::new() }
            }
            Request::Seek { target: Target::Number(number), .. } => Goal::Number(number),
            Request::Seek { target: Target::Last, .. } => Goal::Number(u64::MAX),
            Request::Seek { target: Target::Text { ref text, backward }, index, position } => {
                let literal: String = text.chars().take(SEARCHED).collect();
                let pattern = RegexBuilder::new(&regex::escape(&literal)).case_insensitive(true).build().ok()?;
                if backward {
                    Goal::FindBackward { pattern, before: (index, position), start: 0, found: None }
                } else {
                    Goal::Find { pattern, after: (index, position), wrapped: false }
                }
            }
            _ => return None,
        };
        Some(Self { goal, reader: None })
    }

    pub fn teaches(&self) -> bool {
        matches!(self.goal, Goal::Teach { .. })
    }

    fn start(&self, index: &Index) -> Option<LineCheckpoint> {
        match self.goal {
            Goal::Lines { ref wanted, .. } => index.checkpoint_for(wanted.start),
            Goal::Probe { index: line, .. } | Goal::FindBackward { before: (line, _), .. } => {
                index.checkpoint_for(line)
            }
            Goal::Number(number) => index.checkpoint(|checkpoint| checkpoint.number < number),
            Goal::Find { after, wrapped, .. } => index.checkpoint_for(if wrapped { 0 } else { after.0 }),
            Goal::Teach { index: line, .. } => index.checkpoint_for(line.saturating_sub(NEIGHBOURS)),
        }
    }

    pub fn step(&mut self, index: &Index, context: &Context) -> Turn {
        if self.reader.is_none() {
            let Some(checkpoint) = self.start(index) else { return Turn::AwaitsIndex };
            let reader = self.reader.insert(index.reader_at(checkpoint));
            match &mut self.goal {
                Goal::Probe { position, .. } => reader.probe(*position),
                Goal::FindBackward { start, .. } => *start = checkpoint.index,
                _ => {}
            }
        }
        let Some(reader) = &mut self.reader else { return Turn::Working };
        let mut line = Line::default();
        loop {
            match reader.next(&mut line) {
                Ok(Next::Line) if self.goal.take(&line) => {}
                Ok(Next::NeedBytes) => {
                    let read_ahead = if matches!(self.goal, Goal::Find { .. }) {
                        ReadAhead::WholeFile
                    } else {
                        ReadAhead::Screenful
                    };
                    return context.blocks.feed(reader, read_ahead).map_or_else(Turn::Wants, |()| Turn::Working);
                }
                stopped => {
                    let turn = self.goal.conclude((stopped == Ok(Next::Line)).then_some(&line), reader, context);
                    self.reader = None;
                    return turn;
                }
            }
        }
    }
}

fn hits<'a>(pattern: &'a Regex, line: &'a Line) -> impl Iterator<Item = Place> + 'a {
    pattern
        .find_iter(line.text().bytes())
        .map(|hit| Place { index: line.index, positions: line.position(hit.start())..line.position(hit.end()) })
}

fn start_of(place: &Place) -> (u64, u32) {
    (place.index, place.positions.start)
}

impl Goal {
    /// Looks at a line, and says whether to read on.
    fn take(&mut self, line: &Line) -> bool {
        match self {
            Self::Lines { wanted, positions, lines } => {
                if wanted.contains(&line.index) {
                    lines.push(line_view(line, positions.clone()));
                }
                line.index + 1 < wanted.end
            }
            Self::Probe { index, .. } => line.index < *index,
            Self::Number(number) => line.number < *number,
            Self::Find { pattern, after, wrapped: true } => {
                line.index <= after.0 && !pattern.is_match(line.text().bytes())
            }
            Self::Find { pattern, after, .. } => {
                line.index < after.0 || !hits(pattern, line).any(|hit| start_of(&hit) >= *after)
            }
            Self::FindBackward { pattern, before, found, .. } => {
                *found = hits(pattern, line).take_while(|hit| start_of(hit) < *before).last().or(found.take());
                line.index < before.0
            }
            Self::Teach { index, lines, .. } => {
                if line.index + NEIGHBOURS >= *index {
                    lines.push(line.clone());
                }
                line.index < *index + NEIGHBOURS
            }
        }
    }

    /// `line` is the one at which reading stopped, unless the file ended.
    fn conclude(&mut self, line: Option<&Line>, reader: &LineReader, context: &Context) -> Turn {
        Turn::Answers(match self {
            Self::Lines { wanted, lines, .. } => Reply::Lines { first: wanted.start, lines: std::mem::take(lines) },
            Self::Probe { index, position } => {
                let (offset, bytes) = line.and(reader.probed()).unwrap_or((0, &[]));
                Reply::Probed { index: *index, position: *position, offset, bytes: bytes.into() }
            }
            Self::Number(_) => {
                let index = line.map(|line| line.index).or(reader.checkpoint().index.checked_sub(1));
                Reply::Found(index.map(|index| Place { index, positions: 0..0 }))
            }
            Self::Find { wrapped: wrapped @ false, .. } if line.is_none() => {
                *wrapped = true;
                return Turn::Working;
            }
            Self::Find { pattern, after, wrapped } => {
                Reply::Found(line.and_then(|line| hits(pattern, line).find(|hit| *wrapped || start_of(hit) >= *after)))
            }
            Self::FindBackward { before, start, found: None, .. } if *start > 0 => {
                *before = (*start - 1, u32::MAX);
                return Turn::Working;
            }
            Self::FindBackward { found, .. } => Reply::Found(found.take()),
            Self::Teach { index, lesson, earlier, is_trial, lines } => {
                let example = lines.iter().find(|line| line.index == *index).cloned();
                let stretches = context.stretches().including(std::mem::take(lines));
                let taught = example
                    .ok_or("Select a line first.".into())
                    .and_then(|example| teach(context.mapping, context.sample, &stretches, &example, *lesson, earlier));
                if *is_trial {
                    Reply::Tried { index: *index, lesson: *lesson, effect: taught.map(|taught| taught.effect) }
                } else {
                    Reply::Taught(taught)
                }
            }
        })
    }
}
