//! Finds the strips in which a document's phrases stand, and the room that each needs.

use std::collections::BTreeMap;
use std::ops::Range;

use fanfold_mapping::{Pdf, Stop, StopAlign};

use super::grid::Grid;
use super::phrases::{Line, Phrase};

/// Edges that are nearer, in points, are on one stop.
const NEAR: f32 = 1.5;
/// Between two columns there is at most this share of the text that the thinner of them has.
const GUTTER: f32 = 0.2;
/// Positions beyond the longest value here. An amount has room for a thousand times as much, and a sign.
const SPARE_FOR_AMOUNT: u32 = 7;
const SPARE_FOR_TEXT: u32 = 3;

/// What some phrases have in common.
struct Column {
    ink: Range<f32>,
    at: f32,
    align: StopAlign,
}

/// Its middle part, since a column may start a little before the last has ended.
fn core(phrase: &Phrase) -> Range<f32> {
    let inset = (phrase.size * 0.3).min((phrase.right - phrase.left) * 0.1);
    phrase.left + inset..phrase.right - inset
}

/// For each point across the page, how many phrases cover it.
fn coverage(phrases: &[&Phrase]) -> Vec<u32> {
    let mut counts = vec![0; phrases.iter().map(|phrase| phrase.right as usize + 2).max().unwrap_or(0)];
    for phrase in phrases {
        let [left, right] = [core(phrase).start, core(phrase).end].map(|x| x.round() as usize);
        counts.iter_mut().take(right.max(left + 1)).skip(left).for_each(|count| *count += 1);
    }
    counts
}

/// Adds the stretches of `within` that gutters part, cutting first at the clearest.
fn split(counts: &[u32], within: Range<usize>, least: u32, found: &mut Vec<Range<usize>>) {
    let part = &counts[within.clone()];
    let peaks = |counts: &mut dyn Iterator<Item = &u32>| -> Vec<u32> {
        let mut peak = 0;
        let rise = |count: &u32| {
            peak = peak.max(*count);
            peak
        };
        counts.map(rise).collect()
    };
    let (before, after) = (peaks(&mut part.iter()), peaks(&mut part.iter().rev()));
    let depth = |at: usize| {
        let peak = before[at].min(after[part.len() - 1 - at]);
        (peak >= least)
            .then(|| (part[at] as f32 + 0.01) / peak as f32)
            .filter(|share| *share <= GUTTER)
            .map(|share| (share, at))
    };
    match (0..part.len()).filter_map(depth).min_by(|one, other| one.0.total_cmp(&other.0)) {
        Some((_, at)) => {
            let width = part[at..].iter().take_while(|count| **count == part[at]).count();
            split(counts, within.start..within.start + at, least, found);
            split(counts, within.start + at + width..within.end, least, found);
        }
        None => found.push(within),
    }
}

/// The edge that most have, and how many have it.
fn commonest(edges: impl Iterator<Item = f32>) -> (usize, f32) {
    let mut edges: Vec<f32> = edges.collect();
    edges.sort_by(f32::total_cmp);
    let near = |nth: usize| edges[nth..].partition_point(|edge| edge - edges[nth] <= NEAR);
    (0..edges.len()).rev().max_by_key(|&nth| near(nth)).map_or((0, 0.0), |nth| (near(nth), edges[nth + near(nth) / 2]))
}

fn is_date(phrase: &Phrase) -> bool {
    phrase.text.trim_matches('-').contains(['-', '/'])
}

impl Column {
    fn new(phrases: &[&Phrase], within: Range<f32>) -> Option<Self> {
        let is_own =
            |phrase: &&Phrase| core(phrase).start >= within.start - NEAR && core(phrase).end <= within.end + NEAR;
        let own: Vec<&Phrase> = phrases.iter().copied().filter(is_own).collect();
        let (left, right) =
            (commonest(own.iter().map(|phrase| phrase.left)), commonest(own.iter().map(|phrase| phrase.right)));
        let centre = commonest(own.iter().map(|phrase| phrase.centre()));
        let has_figures = own.iter().filter(|phrase| phrase.is_figure() && !is_date(phrase)).count() * 2
            > own.iter().filter(|phrase| phrase.text.contains(char::is_alphanumeric)).count();
        let is_flush_right = right.0 > left.0.max(centre.0) * 3 / 2;
        let is_centred = centre.0 > left.0 * 3 / 2;
        let (align, at) = if has_figures || is_flush_right {
            (StopAlign::Right, right.1)
        } else if is_centred {
            (StopAlign::Centre, centre.1)
        } else {
            (StopAlign::Left, left.1)
        };
        let mut ends: Vec<f32> = own.iter().map(|phrase| phrase.right).collect();
        ends.sort_by(f32::total_cmp);
        // What stands well beyond its figures is a page's number or the like.
        let usual = ends.get(ends.len() * 4 / 5)?;
        let end = ends.iter().rfind(|end| align != StopAlign::Right || **end < usual + 25.0)?;
        let ink = own.iter().map(|phrase| phrase.left).reduce(f32::min)?..*end;
        Some(Self { ink, at, align })
    }

    /// Where it ends and the next begins. The blank goes to the one that grows into it.
    fn until(&self, next: &Self) -> f32 {
        let gap = next.ink.start - self.ink.end;
        let share = match (self.align, next.align) {
            (StopAlign::Centre, StopAlign::Centre) => 0.5,
            (StopAlign::Right, _) => 0.0,
            (_, StopAlign::Left) => 1.0,
            // A number grows less than a text does.
            _ => (1.0 - (next.ink.end - next.ink.start).max(25.0) / gap.max(1.0)).max(0.6),
        };
        let spare = (gap / 2.0).min(NEAR * 2.0);
        self.ink.end + spare + (gap - spare * 2.0) * share
    }
}

/// The lines that have columns, less the ruled ones whose cells are cut otherwise than most.
fn of_main_table<'a>(lines: &[&'a Line]) -> Vec<&'a Line> {
    let mut rows: Vec<&Line> = lines.iter().copied().filter(|line| line.phrases.len() > 1).collect();
    let mut cells = BTreeMap::<Vec<u32>, (usize, &Line)>::new();
    for line in rows.iter().filter(|line| line.is_ruled) {
        let edges = line.phrases[1..].iter().map(|cell| cell.left as u32).collect();
        cells.entry(edges).or_insert((0, line)).0 += line.phrases.len();
    }
    if let Some((_, usual)) = cells.into_values().max_by_key(|(count, _)| *count) {
        let cuts = |cell: &Phrase| {
            usual
                .phrases
                .iter()
                .any(|own| core(own).contains(&(cell.left - NEAR)) && core(own).contains(&(cell.left + NEAR)))
        };
        rows.retain(|line| !line.is_ruled || !line.phrases[1..].iter().any(cuts));
    }
    rows
}

/// The margin and the stops for these lines.
pub fn find(lines: &[&Line]) -> Pdf {
    let all = lines.iter().flat_map(|line| &line.phrases);
    let rows: Vec<&Phrase> = of_main_table(lines).into_iter().flat_map(|line| &line.phrases).collect();
    let (counts, mut stretches) = (coverage(&rows), Vec::new());
    // What only a few lines have, such as a page's heading, is no column.
    let least = (counts.iter().max().unwrap_or(&0) / 25).clamp(1, 20);
    split(&counts, 0..counts.len(), least, &mut stretches);
    let columns: Vec<Column> =
        stretches.iter().filter_map(|stretch| Column::new(&rows, stretch.start as f32..stretch.end as f32)).collect();

    let margin = all.clone().map(|phrase| phrase.left).fold(f32::MAX, f32::min).clamp(1.0, 10_000.0) as u32 - 1;
    let end = all.clone().map(|phrase| phrase.right).fold(0.0, f32::max) + 1.0;
    let mut stops = Vec::new();
    let mut add = |at: f32, align: StopAlign, until: f32| {
        if until.round() as u32 > stops.last().map_or(margin, |last: &Stop| last.until) {
            stops.push(Stop { at: at.round() as u32, align, until: until.round() as u32, length: 0 });
        }
    };
    // Titles may reach beyond the columns on either side.
    let beyond = |column: &Column| (column.ink.end - column.ink.start).max(20.0);
    if let Some(first) = columns.first().filter(|first| first.align != StopAlign::Left) {
        add(margin as f32, StopAlign::Left, first.ink.start - beyond(first));
    }
    for (nth, column) in columns.iter().enumerate() {
        let last = if column.align == StopAlign::Left { end } else { column.ink.end + NEAR * 2.0 };
        add(column.at, column.align, columns.get(nth + 1).map_or(last, |next| column.until(next)));
    }
    add(columns.last().map_or(margin as f32, |last| last.ink.end), StopAlign::Left, end.max(margin as f32 + 1.0));
    let mut pdf = Pdf { pages: None, margin: Some(margin), stops };
    give_room(&mut pdf, lines);
    pdf
}

/// Enough for the longest text that would fit a strip, and for more than its longest here.
fn give_room(pdf: &mut Pdf, lines: &[&Line]) {
    let all = lines.iter().flat_map(|line| &line.phrases);
    let mut pitches: Vec<f32> = all.clone().map(|phrase| phrase.pitch).collect();
    pitches.sort_by(f32::total_cmp);
    let pitch = pitches.get(pitches.len() / 5).map_or(1.0, |pitch| (pitch * 0.95).max(1.0));
    let grid = Grid::new(pdf);
    for (nth, stop) in pdf.stops.iter_mut().enumerate() {
        stop.length = (grid.width_of(nth) / pitch).ceil() as u32 + 2;
    }
    let fitting: Vec<u32> = pdf.stops.iter().map(|stop| stop.length).collect();
    for (nth, phrase) in all.filter_map(|phrase| Some((grid.strip_of(phrase)?, phrase))) {
        let length = phrase.text.chars().count() as u32;
        let was_wrapped = phrase.lines > 1 && length > fitting[nth];
        let spare = if was_wrapped {
            fitting[nth]
        } else if phrase.is_amount() {
            SPARE_FOR_AMOUNT
        } else {
            SPARE_FOR_TEXT
        };
        let wanted = length + spare;
        pdf.stops[nth].length = pdf.stops[nth].length.max(wanted);
    }
    let mut grid = Grid::new(pdf);
    for line in lines {
        for _ in 0..line.phrases.len() {
            let Some((nth, lacking)) = grid.crowded(line) else { break };
            pdf.stops[nth].length += lacking;
            grid = Grid::new(pdf);
        }
    }
}
