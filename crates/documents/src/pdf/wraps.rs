//! Wrapped text where no rules enclose it. Its lines stand closer together than rows do, or share a row's band.

use super::phrases::{Line, Phrase};
use super::rules::Rules;

/// A band with more lines is no row.
const MOST_LINES: usize = 10;
/// The lines of one text are nearer than this, in font sizes.
const WRAPPED_SPACING: f32 = 1.6;

/// The distance that is usual between a row and the line above it.
pub fn row_spacing(lines: &[Line]) -> Option<f32> {
    usual_gap(lines, 1)
}

/// Of two neighbouring lines, of which this one is a row.
fn usual_gap(lines: &[Line], row: usize) -> Option<f32> {
    let of = |least: usize| {
        let pairs = lines.windows(2).filter(|pair| pair[row].phrases.len() >= least);
        let mut gaps: Vec<f32> = pairs.map(|pair| pair[1].top - pair[0].baseline).collect();
        gaps.sort_by(f32::total_cmp);
        gaps.get(gaps.len().saturating_sub(1) / 2).copied()
    };
    of(2).or_else(|| of(1))
}

/// Whether each phrase of `more` could be more of a text in `row`, or fill a gap there.
fn could_continue(more: &Line, row: &Line, may_fill: bool) -> bool {
    let fits = |phrase: &Phrase| match row.phrases.iter().filter(|other| other.overlaps(phrase)).collect::<Vec<_>>()[..]
    {
        [] => may_fill,
        [text] => {
            more.phrases.iter().filter(|other| other.overlaps(text)).count() == 1
                && !text.is_figure()
                && (text.size - phrase.size).abs() < text.size * 0.25
        }
        _ => false,
    };
    !more.is_ruled && !row.is_ruled && more.phrases.iter().all(fits)
}

fn join(row: &mut Line, more: Line) {
    for mut phrase in more.phrases {
        match row.phrases.iter_mut().find(|other| other.overlaps(&phrase)) {
            Some(text) if more.top > row.top => text.append(" ", &phrase),
            Some(text) => {
                phrase.append(" ", text);
                *text = phrase;
            }
            None => row.phrases.push(phrase),
        }
    }
    row.phrases.sort_by(|one, other| one.left.total_cmp(&other.left));
    (row.top, row.baseline) = (row.top.min(more.top), row.baseline.max(more.baseline));
}

/// Whether the line's first word had no room before the rule that ends the text above it.
fn lacked_room(more: &Line, row: &Line, rules: &Rules) -> bool {
    more.phrases.iter().all(|phrase| {
        let word = phrase.text.split(' ').next().unwrap_or_default().chars().count() + 1;
        let above = row.phrases.iter().find(|above| above.overlaps(phrase) && above.font == phrase.font);
        above.is_some_and(|above| {
            let edge =
                rules.vertical.after(above.right - 1.0, above.middle()).filter(|_| phrase.left > above.left - 1.0);
            let is_parted =
                rules.horizontal.after(row.baseline, phrase.centre()).is_some_and(|at| at < phrase.middle());
            edge.is_some_and(|edge| edge - above.right < phrase.pitch * (word + 2) as f32) && !is_parted
        })
    })
}

/// Whether a blank line is to stand above the nth: it is further from the last than its neighbours are, and than rows.
pub fn is_apart(lines: &[Line], nth: usize, spacing: f32) -> bool {
    let gap = |nth: usize| Some(lines.get(nth)?.top - lines.get(nth.checked_sub(1)?)?.baseline);
    let least = [nth.saturating_sub(1), nth + 1].into_iter().filter_map(gap).fold(f32::MAX, f32::min);
    gap(nth).is_some_and(|gap| {
        let skips_a_row = gap > spacing * 1.9;
        let stands_out = gap > spacing * 1.15 && gap > least * 1.3 && gap > lines[nth].size() * 1.7;
        skips_a_row || stands_out
    })
}

/// The lines as one row, if one has its values and the others only more of its texts.
fn as_row(band: &[Line]) -> Option<Line> {
    let main = (0..band.len()).rev().max_by_key(|&nth| band[nth].phrases.len()).filter(|_| band.len() <= MOST_LINES)?;
    let mut row = Some(band[main].clone()).filter(|row| row.phrases.len() > 2)?;
    for more in band[main + 1..].iter().chain(band[..main].iter().rev()) {
        let is_near = (more.top - row.baseline).max(row.top - more.baseline) < more.size() * WRAPPED_SPACING;
        let has_figure = more
            .phrases
            .iter()
            .any(|phrase| phrase.is_figure() && !row.phrases.iter().any(|text| text.overlaps(phrase)));
        if !is_near || has_figure || !could_continue(more, &row, true) {
            return None;
        }
        join(&mut row, more.clone());
    }
    Some(row)
}

/// Where rules or stripes part nearly every row from the next, what stands between two of them is one row.
fn by_bands(lines: Vec<Line>, rules: &Rules) -> Vec<Line> {
    let band = |line: &Line| rules.band_at(line.phrases[0].centre(), line.phrases[0].middle());
    let bands: Vec<&[Line]> = lines.chunk_by(|one, next| band(one).is_some() && band(one) == band(next)).collect();
    let row = |lines: &&[Line]| band(&lines[0]).filter(|_| !lines[0].is_ruled).and_then(|_| as_row(lines));
    let rows: Vec<Option<Line>> = bands.iter().map(row).collect();
    let has_values = |line: &&Line| line.phrases.len() > 2;
    let others =
        bands.iter().zip(&rows).filter(|(_, row)| row.is_none()).flat_map(|(band, _)| *band).filter(has_values);
    let count = rows.iter().flatten().count();
    if count < 4 || count < others.count() * 2 {
        return lines;
    }
    bands.into_iter().zip(rows).flat_map(|(band, row)| row.map_or_else(|| band.to_vec(), |row| vec![row])).collect()
}

/// Cells that are centred from top to bottom: the short ones stand between the lines of the long.
fn centred(mut lines: Vec<Line>) -> Vec<Line> {
    let is_interleaved = |[above, row, below]: &[Line; 3]| {
        (row.top - above.baseline) + (below.top - row.baseline) < row.size() * 1.7
            && could_continue(below, above, false)
            && [above, below].iter().all(|more| could_continue(more, row, true))
    };
    // One such row shows how the others are set, where no gap tells.
    let is_proven = lines
        .array_windows()
        .any(|three: &[Line; 3]| is_interleaved(three) && three[1].phrases.iter().any(Phrase::is_amount));
    let mut nth = 1;
    while let Some(three @ [above, row, below]) = lines.get(nth - 1..).and_then(<[Line]>::first_chunk) {
        let (up, down, size) = (row.top - above.baseline, below.top - row.baseline, row.size());
        let stands_off = lines.get(nth + 2).is_some_and(|next| next.top - below.baseline > down * 1.2)
            && nth.checked_sub(2).is_some_and(|last| above.top - lines[last].baseline > up * 1.2);
        let is_centred = (up - down).abs() < size * 0.2
            && up < size * 1.4
            && row.phrases.len() > above.phrases.len() + below.phrases.len()
            && (is_proven || stands_off)
            && could_continue(below, above, false)
            && [above, below].iter().all(|more| could_continue(more, row, false));
        if is_centred || is_interleaved(three) {
            let (below, above) = (lines.remove(nth + 1), lines.remove(nth - 1));
            join(&mut lines[nth - 1], above);
            join(&mut lines[nth - 1], below);
            nth = (nth - 1).max(1);
        } else {
            nth += 1;
        }
    }
    lines
}

/// Text that starts above a row's figures.
fn with_lines_above(lines: Vec<Line>) -> Vec<Line> {
    let spacing = usual_gap(&lines, 0).unwrap_or(0.0);
    let mut rows: Vec<Line> = Vec::new();
    for mut row in lines {
        let starts = |above: &Line, row: &Line| {
            let gap = row.top - above.baseline;
            let is_alike = |text: &Phrase| {
                row.phrases[1..].iter().any(|own| own.font == text.font && (own.left - text.left).abs() < 1.0)
            };
            row.phrases.len() > above.phrases.len() + 1
                && row.phrases.iter().any(Phrase::is_amount)
                && gap < (spacing * 0.85).min(row.size() * WRAPPED_SPACING)
                && above.phrases.iter().all(is_alike)
                && could_continue(above, row, false)
        };
        while let Some(above) = rows.pop_if(|above| starts(above, &row)) {
            join(&mut row, above);
        }
        rows.push(row);
    }
    rows
}

/// Text that goes on below a row's figures.
fn with_lines_below(lines: Vec<Line>, rules: &Rules) -> Vec<Line> {
    let spacing = row_spacing(&lines).unwrap_or(0.0);
    let mut rows: Vec<Line> = Vec::new();
    for line in lines {
        let is_wrapped = |row: &&mut Line| {
            let gap = line.top - row.baseline;
            let is_row = row.phrases.len() > line.phrases.len()
                && (row.phrases.len() > 2 || row.phrases.iter().any(Phrase::is_figure));
            let is_near = gap < spacing * 0.9 && gap < line.size() * WRAPPED_SPACING;
            is_row
                && (is_near || (gap < spacing * 1.1 && lacked_room(&line, row, rules)))
                && could_continue(&line, row, false)
        };
        match rows.last_mut().filter(is_wrapped) {
            Some(row) => join(row, line),
            None => rows.push(line),
        }
    }
    rows
}

pub fn joined(lines: Vec<Line>, rules: &Rules) -> Vec<Line> {
    with_lines_above(with_lines_below(centred(by_bands(lines, rules)), rules))
}
