//! The ways in which a table's columns of numbers could place its fields.

use std::ops::Range;

use fanfold_protocol::Diagnostic;

use super::cells::Position;
use super::headings::Heading;
use crate::wording::fault;

/// What the last field is given where a table has only starts.
const OPEN_END: u32 = 255;

#[derive(Clone)]
pub struct Numbers {
    pub heading: Option<Heading>,
    pub values: Vec<Position>,
}

#[derive(Clone, Debug)]
pub struct Placing {
    pub label: String,
    /// 0-based, one for each row.
    pub ranges: Vec<Range<u32>>,
    /// Whether each row has its own start, so that a lost row moves no other.
    pub has_starts: bool,
    pub is_open_ended: bool,
    excludes_ends: bool,
}

/// How many fields overlap the one before, and how many leave a gap after it.
pub struct Flaws {
    pub overlaps: usize,
    pub gaps: usize,
}

impl Placing {
    fn new(label: &str, starts: &[u32], ends: impl IntoIterator<Item = u32>) -> Self {
        let ranges = starts.iter().zip(ends).map(|(start, end)| *start..end).collect();
        Self { label: label.into(), ranges, has_starts: true, is_open_ended: false, excludes_ends: false }
    }

    fn by_lengths(starts: &[u32], lengths: &[u32]) -> Self {
        Self::new(
            "starts and lengths",
            starts,
            starts.iter().zip(lengths).map(|(start, length)| start.saturating_add(*length)),
        )
    }

    fn by_ends(starts: &[u32], ends: &[u32]) -> [Self; 2] {
        [
            Self::new("starts and ends", starts, ends.iter().map(|end| end.saturating_add(1))),
            Self {
                excludes_ends: true,
                ..Self::new("starts, and ends that are just past the field", starts, ends.iter().copied())
            },
        ]
    }

    pub fn by_widths(widths: &[u32]) -> Self {
        let starts: Vec<u32> =
            widths.iter().scan(0_u32, |end, width| Some(std::mem::replace(end, end.saturating_add(*width)))).collect();
        Self { label: "widths".into(), has_starts: false, ..Self::by_lengths(&starts, widths) }
    }

    fn by_starts(starts: &[u32]) -> Self {
        let ends = starts.iter().skip(1).copied().chain(starts.last().map(|last| last.saturating_add(OPEN_END)));
        Self { is_open_ended: true, ..Self::new("starts", starts, ends) }
    }

    fn by_last_positions(ends: &[u32]) -> Self {
        let starts: Vec<u32> = [0].iter().chain(ends).copied().collect();
        Self { has_starts: false, ..Self::new("ends", &starts, ends.iter().copied()) }
    }

    fn first_empty(&self) -> Option<usize> {
        self.ranges.iter().position(Range::is_empty)
    }

    pub fn flaws(&self) -> Flaws {
        let mut ranges = self.ranges.clone();
        ranges.sort_by_key(|range| range.start);
        let count =
            |test: fn(&u32, &u32) -> bool| ranges.windows(2).filter(|pair| test(&pair[1].start, &pair[0].end)).count();
        Flaws { overlaps: count(u32::lt), gaps: count(u32::gt) }
    }

    fn lowest(&self) -> u32 {
        self.ranges.iter().map(|range| range.start).min().unwrap_or(0)
    }

    fn counted_from(&self, base: u32) -> Self {
        let ranges =
            self.ranges.iter().map(|range| range.start.saturating_sub(base)..range.end.saturating_sub(base)).collect();
        Self { ranges, ..self.clone() }
    }
}

pub struct NumberTable<'a> {
    pub columns: Vec<Numbers>,
    /// The widths that the types give, if all do.
    pub type_widths: Option<Vec<u32>>,
    /// The layout's line for each row.
    pub lines: &'a [u64],
    pub is_csvkit: bool,
}

impl NumberTable<'_> {
    pub fn placings(&self) -> Result<Vec<Placing>, Diagnostic> {
        let mut found = self.candidates()?;
        if let Some(row) = found.iter().map(Placing::first_empty).max_by_key(|row| row.unwrap_or(usize::MAX)).flatten()
        {
            return Err(fault(self.lines[row], "the field has no length, or ends before it starts"));
        }
        found.retain(|placing| placing.first_empty().is_none());
        let fewest = found.iter().map(|placing| placing.flaws().overlaps).min().unwrap_or(0);
        let is_unheaded = self
            .columns
            .iter()
            .all(|column| column.heading.is_none() && column.values.iter().all(|value| value.last.is_none()));
        if found.is_empty() || (is_unheaded && fewest * 3 > self.lines.len()) {
            return Err(fault(
                self.lines[0],
                "the numbers do not place fields side by side; add a line of headings, such as name, start, length",
            ));
        }
        found.retain(|placing| placing.flaws().overlaps == fewest);
        prefer(&mut found, |placing| placing.flaws().gaps == 0);
        prefer(&mut found, |placing| placing.lowest() <= 1);
        // Only tables that count from 0 leave the end out of the field, unless nothing else fits.
        prefer(&mut found, |placing| !placing.excludes_ends || placing.lowest() == 0);
        Ok(found.iter().flat_map(|placing| self.counted(placing)).collect())
    }

    fn counted(&self, placing: &Placing) -> Vec<Placing> {
        let from = |base: u32| Placing {
            label: format!("{}, counted from {base}", placing.label),
            ..placing.counted_from(base)
        };
        match placing.lowest() {
            _ if !placing.has_starts => vec![placing.clone()],
            0 => vec![placing.clone()],
            _ if self.is_csvkit => vec![from(u32::from(placing.ranges[0].start == 1))],
            2.. if self.headed(&[Heading::Offset]).is_some() => vec![from(0), from(1)],
            _ => vec![placing.counted_from(1)],
        }
    }

    fn headed(&self, headings: &[Heading]) -> Option<Vec<u32>> {
        headings
            .iter()
            .find_map(|heading| self.columns.iter().find(|column| column.heading == Some(*heading)))
            .map(firsts)
    }

    fn candidates(&self) -> Result<Vec<Placing>, Diagnostic> {
        let mut with_ranges =
            self.columns.iter().filter(|column| column.values.iter().any(|value| value.last.is_some()));
        let ranged = with_ranges.next();
        if with_ranges.next().is_some() {
            return Err(fault(self.lines[0], "the rows have several ranges each; give each field a line of its own"));
        }
        let starts = ranged.map(firsts).or_else(|| self.headed(&[Heading::Start, Heading::Position, Heading::Offset]));
        let lasts = |column: &Numbers| column.values.iter().map(|value| value.last.unwrap_or(value.first)).collect();
        let ends = ranged.map(lasts).or_else(|| self.headed(&[Heading::End]));
        let lengths = self.headed(&[Heading::Length]);
        let unheaded: Vec<Vec<u32>> =
            self.columns.iter().filter(|column| column.heading.is_none()).map(firsts).collect();
        let either = |starts: &[u32], other: &[u32]| {
            Placing::by_ends(starts, other).into_iter().chain([Placing::by_lengths(starts, other)]).collect::<Vec<_>>()
        };
        Ok(match (starts, ends, lengths) {
            (Some(starts), Some(ends), Some(lengths)) => {
                let placing = Placing::by_lengths(&starts, &lengths);
                let first_unlike =
                    |other: Placing| other.ranges.iter().zip(&placing.ranges).position(|(one, other)| one != other);
                if let [Some(one), Some(other)] = Placing::by_ends(&starts, &ends).map(first_unlike) {
                    let row = one.max(other);
                    let (start, end, length) = (starts[row], ends[row], lengths[row]);
                    return Err(fault(
                        self.lines[row],
                        format!("a field from {start} to {end} is not {length} long; correct one of the three"),
                    ));
                }
                vec![placing]
            }
            (Some(starts), Some(ends), None) => Placing::by_ends(&starts, &ends).into(),
            (Some(starts), None, Some(lengths)) => vec![Placing::by_lengths(&starts, &lengths)],
            (None, Some(ends), Some(lengths)) => {
                let starts: Vec<u32> = ends
                    .iter()
                    .zip(&lengths)
                    .map(|(end, length)| end.saturating_add(1).saturating_sub(*length))
                    .collect();
                vec![Placing::by_lengths(&starts, &lengths)]
            }
            (Some(starts), None, None) if unheaded.is_empty() => vec![self.by_starts_alone(&starts)],
            (Some(starts), None, None) => unheaded.iter().flat_map(|other| either(&starts, other)).collect(),
            (None, Some(ends), None) if unheaded.is_empty() => vec![Placing::by_last_positions(&ends)],
            (None, Some(ends), None) => unheaded.iter().flat_map(|starts| Placing::by_ends(starts, &ends)).collect(),
            (None, None, Some(lengths)) => {
                let placed = unheaded.iter().map(|starts| Placing::by_lengths(starts, &lengths));
                let placed: Vec<Placing> =
                    placed.filter(|placing| placing.flaws().overlaps * 3 <= lengths.len()).collect();
                if placed.is_empty() { vec![Placing::by_widths(&lengths)] } else { placed }
            }
            (None, None, None) => match unheaded.as_slice() {
                [only]
                    if only.len() > 1
                        && only.is_sorted()
                        && only[0] <= 1
                        && self.type_widths.as_ref() != Some(only) =>
                {
                    vec![self.by_starts_alone(only), Placing::by_widths(only)]
                }
                [only] if only.len() > 3 && only.is_sorted() => {
                    vec![Placing::by_last_positions(only), Placing::by_widths(only)]
                }
                [only] => vec![Placing::by_widths(only)],
                several => {
                    let pairs = (0..several.len()).flat_map(|one| (0..several.len()).map(move |other| (one, other)));
                    pairs
                        .filter(|(one, other)| one != other)
                        .flat_map(|(one, other)| {
                            let order = if one < other { "" } else { ", with the starts second" };
                            either(&several[one], &several[other])
                                .into_iter()
                                .map(move |placing| Placing { label: placing.label.clone() + order, ..placing })
                        })
                        .collect()
                }
            },
        })
    }

    fn by_starts_alone(&self, starts: &[u32]) -> Placing {
        self.type_widths
            .as_ref()
            .map_or_else(|| Placing::by_starts(starts), |widths| Placing::by_lengths(starts, widths))
    }
}

/// Keeps those that are better, if any is.
fn prefer(placings: &mut Vec<Placing>, is_better: fn(&Placing) -> bool) {
    if placings.iter().any(is_better) {
        placings.retain(is_better);
    }
}

fn firsts(column: &Numbers) -> Vec<u32> {
    column.values.iter().map(|value| value.first).collect()
}
