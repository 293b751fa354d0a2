//! The features by which a line that is no row is a heading of the rows below, or more of the row above or below it.

use super::{LineClass, Outline};
use crate::hashing::{HashMap, HashSet};
use crate::search::columns::ENOUGH;
use crate::search::features::RoleFeatures;
use crate::search::printout::wording::{label, says};
use crate::search::printout::{PrintedLine, spread};
use crate::search::rows::template::keeps_to_columns;
use crate::search::shares::{flag, share, share_of};
use crate::sorting::commonest;

/// Lines that are looked at between a line and the nearest row.
const REACH: usize = 40;

/// The features of each line of each group. `odds` are those on the lines being rows.
pub fn features(outline: &Outline, groups: &[Vec<usize>], odds: &[f32]) -> Vec<Vec<RoleFeatures>> {
    let (printout, rows, columns) = (outline.printout, &outline.rows, &outline.template.columns);
    let lines = &printout.lines;
    let some = spread(rows, ENOUGH);
    let starts: Vec<u32> = columns
        .iter()
        .map(|column| {
            commonest(printout.pick(&some).iter().filter_map(|row| Some(row.cell(&column.range)?.start))).unwrap_or(0)
        })
        .collect();
    let rows_start = some.iter().map(|&row| lines[row].start()).min().unwrap_or(0);
    let breaks = |line: &PrintedLine| {
        usize::from(line.blanks_above.min(3))
            + usize::from(line.rule_above.is_some())
            + 2 * usize::from(line.starts_page)
    };
    let spacing =
        commonest(some.iter().filter(|&&row| row > 0 && outline.is_row(row - 1)).map(|&row| lines[row].blanks_above))
            .map_or(0, usize::from);
    let together = share_of(&some, |row| outline.is_row(row + outline.period));
    let all_breaks = rows
        .windows(2)
        .filter(|pair| (pair[0] + outline.period..pair[1]).any(|place| outline.classes[place] != LineClass::Furniture))
        .count()
        + 1;
    let is_form = flag(outline.is_form());

    let own = |&place: &usize| {
        let (line, gap) = (&lines[place], outline.gap(place));
        let (last, next) = (gap.checked_sub(1).map(|nth| rows[nth]), rows.get(gap).copied());
        let above = last.map_or(0, |row| row + 1).max(place.saturating_sub(REACH))..place;
        let below = place + 1..next.unwrap_or(lines.len()).min(place + REACH);
        let count = |places: &std::ops::Range<usize>, class: LineClass| {
            outline.classes[places.clone()].iter().filter(|other| **other == class).count() as f32
        };
        let broken = |places: &std::ops::Range<usize>| {
            lines[places.start..(places.end + 1).min(lines.len())]
                .iter()
                .map(|line| breaks(line).saturating_sub(spacing))
                .sum::<usize>() as f32
        };
        let (breaks_above, breaks_below) =
            (last.map_or(20.0, |_| broken(&above)), next.map_or(20.0, |_| broken(&below)));
        let nth = columns.partition_point(|column| column.range.start <= line.start() + 1).max(1) - 1;
        let column = &columns[nth].range;
        let fills = |line: &PrintedLine| {
            line.cell(column).map_or(0.0, |cell| share(cell.end.saturating_sub(column.start) as usize, column.len()))
        };
        let next_row = next.map(|row| &lines[row]);
        let completes = columns.iter().filter(|column| {
            line.cell(&column.range).is_some() && next_row.is_some_and(|row| row.cell(&column.range).is_none())
        });
        let indent =
            |one: &PrintedLine, other: &PrintedLine| (one.start() as f32 - other.start() as f32).clamp(-9.0, 9.0);
        RoleFeatures {
            before_rows: flag(last.is_none()),
            after_rows: flag(next.is_none()),
            distance_above: last.map_or(REACH as f32, |_| above.len() as f32 - count(&above, LineClass::Furniture)),
            distance_below: next.map_or(REACH as f32, |_| below.len() as f32 - count(&below, LineClass::Furniture)),
            totals_above: count(&above, LineClass::Total),
            totals_below: count(&below, LineClass::Total),
            furniture_above: count(&above, LineClass::Furniture),
            furniture_below: count(&below, LineClass::Furniture),
            breaks_above,
            breaks_below,
            nearer_below: (breaks_above - breaks_below).clamp(-3.0, 3.0),
            stands_off: breaks(line).saturating_sub(spacing) as f32,
            rule_below: flag(lines.get(place + 1).is_some_and(|next| next.rule_above.is_some())),
            above_column_headings: flag(last.is_none() && place < outline.headings.places.start),
            indent: (line.start() as f32 - rows_start as f32).clamp(-9.0, 40.0),
            indent_from_above: place.checked_sub(1).map_or(0.0, |above| indent(line, &lines[above])),
            indent_of_below: lines.get(place + 1).map_or(0.0, |below| indent(below, line)),
            starts_column: line.start().abs_diff(starts[nth]).min(5) as f32,
            column_number: nth as f32,
            keeps_to_texts: flag(keeps_to_columns(line, columns, |column| !column.holds_digits()))
                + flag(keeps_to_columns(line, columns, |column| !column.holds_numbers())),
            keeps_to_columns: flag(keeps_to_columns(line, columns, |_| true)),
            figures_in_columns: flag(outline.has_figures_in_columns(line)),
            numbers: line.numbers().count() as f32,
            phrases: line.phrases.len() as f32,
            words: line.words.len() as f32,
            has_label: flag(label(line).is_some()),
            ends_in_colon: flag(line.chars.at(line.end() - 1) == ':'),
            starts_small: flag(line.chars.at(line.start()).is_lowercase()),
            starts_with_digit: flag(line.words[0].sort.has_digits()),
            is_total: flag(outline.classes[place] == LineClass::Total),
            says_page: flag(line.says_page),
            starts_page: flag(line.starts_page && place > 0),
            copies: line.copies as f32,
            row_odds: odds[place],
            like_row: next.or(last).map_or(0.0, |row| lines[row].likeness(line)),
            fills_above: place.checked_sub(1).map_or(0.0, |above| fills(&lines[above])),
            fills_own: fills(line),
            completes_next: completes.map(|column| share(column.filled(), some.len())).fold(0.0, f32::max),
            next_row_hangs: flag(
                line.start() == starts[nth]
                    && next_row
                        .and_then(|row| row.cell(column))
                        .is_some_and(|cell| cell.start > line.start() && !cell.sort.is_number()),
            ),
            is_form,
            rows_come_together: together,
            ..RoleFeatures::default()
        }
    };
    let mut found: Vec<Vec<RoleFeatures>> = groups.iter().map(|group| group.iter().map(own).collect()).collect();

    // For each start: how many lines have it, whether one opens or closes the rows, and the sum of their
    // `nearer_below`.
    let mut by_start: HashMap<u32, [f32; 4]> = HashMap::default();
    for (&place, features) in
        groups.iter().flatten().zip(found.iter().flatten()).filter(|(_, features)| {
            features.is_total == 0.0 && features.distance_above.min(features.distance_below) < 6.0
        })
    {
        let [count, opens, closes, nearer] = by_start.entry(lines[place].start()).or_default();
        *count += 1.0;
        *opens = opens.max(features.before_rows * (2.0 - features.above_column_headings));
        *closes = closes.max(features.after_rows * flag(features.breaks_above == 0.0));
        *nearer += features.nearer_below;
    }
    for (group, features) in groups.iter().zip(&mut found) {
        let gaps = outline.gaps(group);
        let wordings = spread(group, 50).into_iter().map(|place| says(&lines[place])).collect::<HashSet<_>>().len();
        let mean = |feature: fn(&RoleFeatures) -> f32| features.iter().map(feature).sum::<f32>() / group.len() as f32;
        let (follows, leads, nearer) = (
            mean(|features| flag(features.distance_above == 0.0)),
            mean(|features| flag(features.distance_below == 0.0)),
            mean(|features| features.nearer_below),
        );
        for (features, &place) in features.iter_mut().zip(group) {
            let [count, opens, closes, all_nearer] = by_start.get(&lines[place].start()).copied().unwrap_or_default();
            *features = RoleFeatures {
                group_size: group.len() as f32,
                group_for_each_row: share(gaps.len(), rows.len()),
                group_for_each_break: share(gaps.len(), all_breaks),
                group_in_one_gap: share(group.len(), gaps.len()),
                group_opens: flag(gaps[0] == 0),
                group_closes: flag(gaps[gaps.len() - 1] == rows.len()),
                group_varies: wordings.min(4) as f32,
                group_follows_rows: follows,
                group_leads_to_rows: leads,
                group_nearer_below: nearer,
                fellows: count,
                fellows_for_each_row: count / rows.len() as f32,
                fellows_open: opens,
                fellows_close: closes,
                fellows_nearer_below: all_nearer / count.max(1.0),
                ..std::mem::take(features)
            };
        }
    }
    found
}
