//! Puts lines on the grid of characters: by the stops, or by a monospaced font's own pitch.

use std::borrow::Cow;
use std::ops::Range;

use fanfold_mapping::{Pdf, Stop, StopAlign, Unread};

use super::drawing::UNKNOWN;
use super::phrases::{Line, Phrase};

/// The blanks between two phrases, at least.
const GAP: u32 = 2;
/// A text that starts nearer to a stop, in points, is not indented.
const ON_STOP: f32 = 3.5;
/// In a monospaced font, a distance below this share of a character's width is none.
const OFF_PITCH: f32 = 0.3;

#[derive(Clone)]
struct Strip {
    align: StopAlign,
    /// The stop, in points and as a position in the strip.
    at: f32,
    indent: f32,
    /// Positions for each point.
    scale: f32,
    points: Range<f32>,
    positions: Range<u32>,
}

#[derive(Default)]
pub struct Grid {
    strips: Vec<Strip>,
}

/// A phrase on the grid.
struct Placed {
    start: u32,
    /// If another has pushed it out of its column: that column, and by how much.
    pushed: Option<(usize, u32)>,
}

impl Strip {
    fn new(stop: &Stop, points: Range<f32>, positions: Range<u32>) -> Self {
        let scale = (positions.len() as u32).saturating_sub(GAP) as f32 / (points.end - points.start);
        let at = (stop.at as f32).clamp(points.start, points.end);
        let is_flush = stop.align == StopAlign::Left && at - points.start < 6.0;
        let indent = if is_flush { 0.0 } else { ((at - points.start) * scale).round() };
        Self { align: stop.align, at, indent, scale, points, positions }
    }

    fn position(&self, x: f32) -> u32 {
        // Counted from the stop, so that the texts on it cannot round to two positions.
        let off = if (x - self.at).abs() < ON_STOP { 0.0 } else { (x - self.at) * self.scale };
        self.positions.start + (self.indent + off.round()).max(0.0) as u32
    }

    /// For the first strip. A title at the margin stays there, wherever the table stands.
    fn indent_of_title(&self, phrase: &Phrase) -> Option<u32> {
        let indent = phrase.left - self.points.start;
        (phrase.left < self.at && indent < phrase.size && !phrase.is_figure() && !self.has_on_stop(phrase))
            .then(|| (indent * self.scale).round() as u32)
    }

    fn has_on_stop(&self, phrase: &Phrase) -> bool {
        let edge = match self.align {
            StopAlign::Left => phrase.left,
            StopAlign::Centre => phrase.centre(),
            StopAlign::Right => phrase.right,
        };
        (edge - self.at).abs() < ON_STOP
    }
}

impl Grid {
    /// `pdf` has stops.
    pub fn new(pdf: &Pdf) -> Self {
        let (mut from, mut start) = (pdf.margin.unwrap_or(0), 0);
        let strip = |stop: &Stop| {
            let points = std::mem::replace(&mut from, stop.until) as f32..stop.until as f32;
            start += stop.length;
            Strip::new(stop, points, start - stop.length..start)
        };
        Self { strips: pdf.stops.iter().map(strip).collect() }
    }

    /// A table that is sized to its texts has its columns elsewhere each month. They keep their positions, if the
    /// `found` ones are alike and have a line of headings, by which the reader can tell that they are the same.
    pub fn following(self, found: &Self, lines: &[&Line]) -> Self {
        let (count, own) = (self.strips.len(), found.strips.len());
        // One of the two may have a last strip for what reaches beyond the table.
        let are_alike = count.abs_diff(own) < 2
            && self.strips.iter().zip(&found.strips).all(|(one, other)| one.align == other.align);
        let widest = lines.iter().map(|line| line.phrases.len()).max().unwrap_or(0);
        let is_heading = |line: &&Line| line.phrases.len() == widest && line.phrases.iter().all(Phrase::is_name);
        let Some(end) = found.strips.last().map(|last| last.points.end) else { return self };
        let moved = |(nth, strip): (usize, &Strip)| {
            let (at, points) = found.strips.get(nth).map_or((end, end..end + 1.0), |own| (own.at, own.points.clone()));
            Strip { at, points, ..strip.clone() }
        };
        let moved = Self { strips: self.strips.iter().enumerate().map(moved).collect() };
        let on_stops = |grid: &Self| {
            let phrases = lines.iter().flat_map(|line| &line.phrases);
            phrases.filter(|phrase| grid.strips[grid.strip_at(phrase.centre())].has_on_stop(phrase)).count()
        };
        if are_alike && lines.iter().any(is_heading) && on_stops(&moved) > on_stops(&self) { moved } else { self }
    }

    pub fn width_of(&self, nth: usize) -> f32 {
        self.strips[nth].points.end - self.strips[nth].points.start
    }

    fn strip_at(&self, x: f32) -> usize {
        self.strips.partition_point(|strip| strip.points.end <= x).min(self.strips.len() - 1)
    }

    /// The one that holds nearly all of the phrase.
    pub fn strip_of(&self, phrase: &Phrase) -> Option<usize> {
        let (nth, spare) = (self.strip_at(phrase.centre()), (phrase.right - phrase.left) * 0.12 + 1.0);
        let points = &self.strips[nth].points;
        (phrase.left > points.start - spare && phrase.right < points.end + spare).then_some(nth)
    }

    fn placed(&self, line: &Line) -> impl Iterator<Item = Placed> {
        let mut free = 0;
        let own = |nth: usize| self.strip_of(line.phrases.get(nth)?);
        line.phrases.iter().enumerate().map(move |(nth, phrase)| {
            let length = phrase.text.chars().count() as u32;
            let alone =
                own(nth).filter(|&strip| [nth.wrapping_sub(1), nth + 1].iter().all(|&other| own(other) != Some(strip)));
            let by_edge = |x: f32| self.strips[own(nth).unwrap_or(self.strip_at(x))].position(x);
            let wanted = match alone.map(|strip| &self.strips[strip]).map(|strip| (strip.align, strip)) {
                _ if let Some(indent) = self.strips[0].indent_of_title(phrase) => indent,
                Some((StopAlign::Right, strip)) => strip.positions.end.saturating_sub(GAP + length),
                Some((StopAlign::Centre, strip)) => strip.positions.start,
                Some((StopAlign::Left, strip)) if phrase.left < strip.at + ON_STOP => by_edge(phrase.left),
                _ if phrase.is_figure() => by_edge(phrase.right).saturating_sub(length),
                _ => by_edge(phrase.left + 0.5),
            };
            let is_near =
                nth > 0 && own(nth) == own(nth - 1) && phrase.left - line.phrases[nth - 1].right < phrase.size * 0.6;
            let goes_on = is_near && !line.is_ruled && alone.is_none() && !phrase.is_figure();
            let start = if goes_on { free - 1 } else { wanted.max(free) };
            free = start + length + GAP;
            Placed { start, pushed: alone.filter(|_| start > wanted).map(|strip| (strip, start - wanted)) }
        })
    }

    /// The strip that lacks room for the line, and how much.
    pub fn crowded(&self, line: &Line) -> Option<(usize, u32)> {
        let (nth, lacking) = self.placed(line).find_map(|placed| placed.pushed)?;
        Some((if self.strips[nth].align == StopAlign::Right { nth } else { nth.checked_sub(1)? }, lacking))
    }

    /// Stands for what sets a line of headings apart in print.
    pub fn underline(&self, line: &Line, out: &mut Vec<u8>) {
        let mut written = 0;
        for (phrase, Placed { start, .. }) in line.phrases.iter().zip(self.placed(line)) {
            written = write_at(start, written, &"-".repeat(phrase.text.chars().count()), out);
        }
    }

    pub fn write(&self, line: &Line, out: &mut Vec<u8>) {
        let (mut written, mut is_crowded) = (0, false);
        for (phrase, Placed { start, pushed }) in line.phrases.iter().zip(self.placed(line)) {
            written = write_at(start, written, &phrase.text, out);
            // Pushed further, a figure could be read as the next column's.
            is_crowded |= pushed.is_some_and(|(_, by)| by > 1) && phrase.is_figure();
        }
        out.extend(is_crowded.then_some(Unread::Crowded as u8));
    }
}

/// Gives the positions that are then written.
fn write_at(start: u32, written: u32, text: &str, out: &mut Vec<u8>) -> u32 {
    out.resize(out.len() + start.saturating_sub(written) as usize, b' ');
    for (nth, known) in text.split(UNKNOWN).enumerate() {
        out.extend((nth > 0).then_some(Unread::Glyph as u8));
        out.extend_from_slice(known.as_bytes());
    }
    start.max(written) + text.chars().count() as u32
}

/// Words that run from right to left are joined, since their order changes too.
fn in_reading_order(line: &Line, pitch: f32) -> Cow<'_, [Phrase]> {
    if line.phrases.iter().all(|word| word.text.is_ascii()) {
        return Cow::Borrowed(&line.phrases);
    }
    let together = line.phrases.chunk_by(|word, next| (next.left - word.right - pitch).abs() < pitch * OFF_PITCH);
    let joined = |words: &[Phrase]| {
        let mut phrase = words[0].clone();
        words[1..].iter().for_each(|word| phrase.append(" ", word));
        phrase.put_in_reading_order();
        phrase
    };
    together.map(joined).collect()
}

/// `line` has a phrase for each word.
pub fn write_monospaced(line: &Line, margin: f32, pitch: f32, out: &mut Vec<u8>) {
    let (mut written, mut right) = (0, f32::MIN);
    for word in in_reading_order(line, pitch).iter() {
        let is_apart = written > 0 && (word.left - right).abs() > pitch * OFF_PITCH;
        let start = (((word.left - margin) / pitch).round() as u32).max(written + u32::from(is_apart));
        (written, right) = (write_at(start, written, &word.text, out), word.right);
    }
}

/// The width of a character, if nearly all the words have the same, and start at multiples of it.
pub fn monospaced_pitch<'a>(words: impl Iterator<Item = &'a Phrase> + Clone) -> Option<f32> {
    let mut pitches: Vec<f32> = words.clone().map(|word| word.pitch).collect();
    pitches.sort_by(f32::total_cmp);
    let pitch = pitches.get(pitches.len() / 2).copied().filter(|pitch| *pitch > 1.0)?;
    let even = words.filter(|word| (word.pitch - pitch).abs() < pitch * 0.02);
    let origin = even.clone().map(|word| word.left).reduce(f32::min)?;
    let is_on_grid = |word: &&Phrase| (((word.left - origin) / pitch + 0.5).fract() - 0.5).abs() < 0.2;
    (even.filter(is_on_grid).count() * 10 >= pitches.len() * 9).then_some(pitch)
}
