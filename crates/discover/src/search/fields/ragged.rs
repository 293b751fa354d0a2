//! Fields for rows that do not keep to their columns, because nothing pads them.

use std::ops::Range;

use fanfold_mapping::{Place, Words};

use super::cut::{Cut, Cuts};
use super::pushed;
use crate::guess::grid::is_number;
use crate::search::columns;
use crate::search::columns::headings::ColumnHeadings;
use crate::search::printout::word::{Sort, Word};
use crate::search::printout::{PrintedLine, spread};
use crate::search::shares::share_of;
use crate::search::weights::Weights;
use crate::sorting::{commonest, grouped, sort_by_key};

/// The neatest way to cut the rows, if that is not at the `inks` of their columns.
pub fn cuts<'a>(
    rows: &[&PrintedLine<'a>],
    inks: &[Range<u32>],
    headings: &ColumnHeadings,
    weights: &Weights,
) -> Option<Cuts<'a>> {
    let some = spread(rows, columns::ENOUGH);
    let usual = columns::join(&some, &columns::usual_pieces(&some), headings, weights);
    let is_fused = |ink: &Range<u32>| {
        let has_gap = |row: &&PrintedLine| {
            row.words_in(ink).windows(2).any(|pair| {
                pair[1].start > pair[0].end + 1
                    || (pair[0].sort.is_number() && pair[1].sort.is_number())
                    || pair.iter().any(|word| word.sort == Sort::Amount)
            })
        };
        share_of(&some, has_gap) > 0.3
            || usual.iter().filter(|column| ink.start <= column.start && column.end <= ink.end).count() > 1
    };
    if !columns::pieces(rows).iter().any(is_fused) {
        return None;
    }
    let tokens: Vec<Vec<Range<u32>>> = rows.iter().map(|row| row.chars.tokens().collect()).collect();
    let by_words = |columns: &[Range<u32>]| by_words(rows, &tokens, &with_texts_joined(rows, columns));
    let counted = [by_figures(rows), by_phrases(rows), by_words(&word_by_word(rows)), by_words(&usual)];
    let ways = pushed::ways(rows, &usual, headings, weights).into_iter().chain(counted.into_iter().flatten());
    // Of ways that do as well, the last is the plainest.
    let best = ways.max_by_key(|(cuts, _)| neatness(cuts))?;
    let in_place: Vec<Cut> = inks.iter().map(|ink| Cut::of_span(ink.clone(), rows)).collect();
    let cuts_amount = |ink: &Range<u32>| {
        let is_cut = |word: &Word| word.sort == Sort::Amount && word.start < ink.start;
        rows.iter()
            .any(|row| row.words_in(ink).first().is_some_and(|word| is_cut(word) && row.text(word).contains(' ')))
    };
    (neatness(&best.0) > neatness(&in_place) || inks.iter().any(cuts_amount)).then_some(best)
}

/// How many values have no gap inside, and are numbers or not as most in their column are.
fn neatness(cuts: &[Cut]) -> usize {
    let of_column = |cut: &Cut| {
        let whole = cut.values.iter().filter(|value| !value.is_empty() && !value.contains("  "));
        let (numbers, others): (Vec<&&str>, Vec<_>) = whole.partition(|value| is_number(&value.replace(' ', "")));
        numbers.len().max(others.len())
    };
    cuts.iter().map(of_column).sum()
}

/// Where rows differ in their number of words, two texts are columns only if the second mostly starts in one place.
fn with_texts_joined(rows: &[&PrintedLine], columns: &[Range<u32>]) -> Vec<Range<u32>> {
    let is_text = |column: &Range<u32>| {
        share_of(rows, |row| row.words_in(column).iter().all(|word| word.sort >= Sort::Text)) > 0.5
    };
    let are_counted = rows.iter().all(|row| row.words.len() == rows[0].words.len());
    let mut columns = columns.to_vec();
    columns.dedup_by(|right, left| {
        let stays = share_of(rows, |row| row.words.iter().any(|word| word.start == right.start)) > 0.5;
        let joins = !are_counted && !stays && is_text(left) && is_text(right);
        if joins {
            left.end = right.end;
        }
        joins
    });
    columns
}

/// For rows that all end in as many figures, some of which have blanks inside. What comes before is a code and a text.
fn by_figures<'a>(rows: &[&PrintedLine<'a>]) -> Option<Cuts<'a>> {
    let count = rows.iter().map(|row| row.words.iter().rev().take_while(|word| word.sort == Sort::Amount).count());
    let count = count.min().filter(|count| (1..=12).contains(count))?;
    let figures = |row: &PrintedLine| row.words.len() - count;
    let all = || rows.iter().flat_map(|row| row.words[figures(row)..].iter().map(|word| row.text(word)));
    if !all().any(|text| text.contains(' ')) || rows.iter().any(|row| figures(row) == 0) {
        return None;
    }
    let figure = if all().any(|text| text.contains('.')) {
        r"(?:[-($€£¥]+ *)?[-+]?[\d.,']*\d[-)%]?(?: (?:[CD][Rr]|[%€)]))?"
    } else {
        r"[-+(]?\d{1,3}(?: ?\d{3})*,\d+[-)%]?(?: (?:[CD][Rr]|[%€)]))?"
    };
    let has_code = rows.iter().all(|row| figures(row) > 1 && row.words[0].sort.has_digits())
        && rows.iter().all(|row| !row.text(&row.words[0]).contains(' '));
    let line = rows[0].line().control()..rows.iter().map(|row| row.chars.width()).max()? * 2;
    let cut = |pattern: String, place: &dyn Fn(&PrintedLine) -> Range<u32>| {
        let mut cut = Cut::new(Place::span(line.clone()), rows.iter().map(|row| row.value(&place(row))).collect());
        cut.field.extract = Some(pattern);
        (cut, place(rows[0]))
    };
    let (code, rest) = (if has_code { r"\S+\s+" } else { "" }, |count| format!(r"(?:\s+{figure}){{{count}}}$"));
    let mut cuts = Vec::from_iter(has_code.then(|| cut(r"^(\S+)".into(), &|row| row.words[0].range())));
    cuts.push(cut(format!("^{code}(.*?){}", rest(count)), &|row| {
        row.words[usize::from(has_code)].start..row.words[figures(row) - 1].end
    }));
    cuts.extend((0..count).map(|nth| {
        cut(format!(r"\s({figure}){}", rest(count - 1 - nth)), &|row| row.words[figures(row) + nth].range())
    }));
    Some(cuts.into_iter().unzip())
}

/// The words of a usual row, with those of a text as one.
fn word_by_word(rows: &[&PrintedLine]) -> Vec<Range<u32>> {
    let orders = grouped(&Vec::from_iter(0..rows.len()), |nth| rows[nth].order);
    let example = orders.iter().rev().max_by_key(|alike| alike.len()).map(|alike| rows[alike[0]]);
    let is_apart = |place: usize| {
        let alike = rows.iter().filter(|row| Some(row.words.len()) == example.map(|example| example.words.len()));
        share_of(alike, |row| {
            let (one, next) = (row.words[place], row.words[place + 1]);
            next.start > one.end + 1 || one.sort.is_number() || next.sort.is_number()
        }) > 0.3
    };
    let mut columns: Vec<Range<u32>> = Vec::new();
    for (place, word) in example.iter().flat_map(|row| &row.words).enumerate() {
        match columns.last_mut() {
            Some(last) if !is_apart(place - 1) => last.end = word.end,
            _ => columns.push(word.range()),
        }
    }
    columns
}

/// Counts words from both ends of the line. One column may have any number.
fn by_words<'a>(rows: &[&PrintedLine<'a>], tokens: &[Vec<Range<u32>>], columns: &[Range<u32>]) -> Option<Cuts<'a>> {
    let counts_of = |tokens: &Vec<Range<u32>>| {
        let within = |column: &Range<u32>| {
            tokens.iter().filter(|token| column.start <= token.start && token.end <= column.end).count()
        };
        Some(columns.iter().map(within).collect::<Vec<_>>())
            .filter(|counts| counts.iter().sum::<usize>() == tokens.len())
    };
    let lined_up: Vec<Vec<usize>> = tokens.iter().filter_map(counts_of).collect();
    let counts: Vec<usize> =
        (0..columns.len()).map(|nth| commonest(lined_up.iter().map(|counts| counts[nth]))).collect::<Option<_>>()?;
    let example = tokens.iter().position(|tokens| counts_of(tokens).as_ref() == Some(&counts))?;
    let total: usize = counts.iter().sum();
    let with_free = |free: Option<usize>| {
        let places = |nth: usize| {
            let (before, after) =
                (counts[..nth].iter().sum::<usize>() as i32, counts[nth + 1..].iter().sum::<usize>() as i32);
            let first = if free.is_some_and(|free| free < nth) { before - total as i32 } else { before + 1 };
            (first, if free.is_some_and(|free| free <= nth) { -after - 1 } else { before + counts[nth] as i32 })
        };
        let cut = |nth: usize| {
            let (first, last) = places(nth);
            let value = |(row, tokens): (&&PrintedLine<'a>, &Vec<Range<u32>>)| {
                let place = |word: i32| if word > 0 { word - 1 } else { tokens.len() as i32 + word };
                let token = |word: i32| tokens.get(usize::try_from(place(word)).ok()?);
                let fits = free.map_or(tokens.len() == total, |free| tokens.len() >= total - counts[free]);
                if place(first) > place(last) {
                    fits.then_some("")
                } else {
                    Some(row.chars.text(token(first)?.start..token(last)?.end)).filter(|_| fits)
                }
            };
            let values: Vec<&str> = rows.iter().zip(tokens).map(value).collect::<Option<_>>()?;
            // A value that has slipped into its neighbour's field shows as a word among numbers, or the reverse.
            let usual = is_number(values[example]);
            let keeps_count = lined_up.iter().all(|each| each[nth] == counts[nth]);
            let is_safe = match free {
                Some(free) if free == nth => !usual,
                Some(free) => keeps_count && free + 1 == columns.len(),
                None => true,
            };
            let is_steady = is_safe || values.iter().all(|value| is_number(value) == usual);
            let is_whole = Some(nth) == free || (counts[nth] > 0 && keeps_count);
            (is_steady && is_whole).then(|| {
                Cut::new(Place::Words(Words { first, last: Some(last).filter(|last| *last != first) }), values)
            })
        };
        (0..columns.len()).map(cut).collect::<Option<Vec<Cut>>>()
    };
    let mut frees: Vec<usize> =
        (0..columns.len()).filter(|&nth| !is_number(rows[example].value(&columns[nth]))).collect();
    sort_by_key(&mut frees, |&nth| {
        (lined_up.iter().all(|each| each[nth] == counts[nth]), std::cmp::Reverse(columns[nth].len()))
    });
    let cuts = with_free(None).or_else(|| frees.into_iter().take(4).find_map(|free| with_free(Some(free))))?;
    Some((cuts, columns.to_vec()))
}

/// For rows whose values are parted by bars, or by two blanks or more, and are as many in each.
fn by_phrases<'a>(rows: &[&PrintedLine<'a>]) -> Option<Cuts<'a>> {
    let has_bars = rows.iter().all(|row| row.line().text().as_str().contains('|'));
    let text = |row: &PrintedLine<'a>| {
        row.line().text().as_str().get(row.line().control() as usize..).unwrap_or_default().trim()
    };
    let pieces = |row: &&PrintedLine<'a>| -> Vec<&'a str> {
        if has_bars {
            text(row).trim_matches('|').split('|').map(str::trim).collect()
        } else {
            text(row).split("  ").map(str::trim).filter(|piece| !piece.is_empty()).collect()
        }
    };
    let count = pieces(&rows[0]).len();
    let split: Vec<Vec<&str>> =
        rows.iter().map(|row| Some(pieces(row)).filter(|pieces| pieces.len() == count)).collect::<Option<_>>()?;
    if count > 30
        || (has_bars && rows.iter().any(|row| row.value(&(0..row.end())).is_empty() || text(row).starts_with("||")))
    {
        return None;
    }
    let line = rows[0].line().control()..rows.iter().map(|row| row.chars.width()).max()? * 2;
    let cut = |nth: usize| {
        let mut cut = Cut::new(Place::span(line.clone()), split.iter().map(|pieces| pieces[nth]).collect());
        cut.field.extract = Some(if has_bars {
            format!(r"^(?:[^|]*\|){{{nth}}}\s*([^|]*?)\s*(?:\||$)|^[^|]*(?:\|[^|]*){{0,{}}}()$", nth.saturating_sub(1))
        } else {
            format!(r"^(?:\S+(?: \S+)*  +){{{nth}}}(\S+(?: \S+)*)(?:  +\S+(?: \S+)*){{{}}}$", count - 1 - nth)
        });
        cut
    };
    let place = |piece: &&str| {
        let line = rows[0].line();
        let offset = piece.as_ptr() as usize - line.text().as_str().as_ptr() as usize;
        line.position(offset)..line.position(offset + piece.len())
    };
    Some(((0..count).map(cut).collect(), split[0].iter().map(place).collect()))
}
