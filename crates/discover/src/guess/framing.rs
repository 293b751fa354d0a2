//! How bytes become lines: the record length, tabs, and what positions count.

use fanfold_core::{Cause, Encoding};
use fanfold_mapping::{Input, Positions, PrinterCodes};

use super::encoding;
use super::grid::{Class, Row};
use crate::sample::Sample;

/// z/OS's longest record.
const LONGEST_RECORD: usize = 32_760;

pub fn input(sample: &Sample, doubts: &mut Vec<String>) -> Input {
    let (label, doubtful) = encoding::label(sample);
    if doubtful {
        doubts.push(format!("The encoding {label} is a guess. Check that letters beyond A to Z look right."));
    }
    let encoding = Encoding::for_label(&label).unwrap_or(Encoding::UTF_8);
    let has_pcl = sample.head().windows(3).take(4096).any(|code| matches!(code, b"\x1B&l" | b"\x1B(s" | b"\x1BE\x1B"));
    let mut input = Input {
        encoding: Some(label).filter(|label| label != "utf-8"),
        printer_codes: has_pcl.then_some(PrinterCodes::Pcl),
        ..Input::default()
    };
    frame_records(sample, &encoding, &mut input, doubts);

    let stretches = sample.lines(&input);
    let controls: Vec<char> =
        stretches.lines().filter_map(|line| line.glyphs(0).next()).map(|glyph| glyph.character).collect();
    let blanks = controls.iter().filter(|control| **control == ' ').count();
    if controls.first() == Some(&'1')
        && controls.iter().all(|control| " 01+-".contains(*control))
        && blanks * 2 > controls.len()
    {
        doubts.push("Position 1 may hold printer control, not data. If so, set the printer control to ASA.".into());
    }
    if stretches.lines().any(|line| line.flaw.as_ref().is_some_and(|flaw| flaw.cause == Cause::Tab)) {
        input = best_aligned(sample, [8, 4, 1].map(|size| Input { tab_size: Some(size), ..input.clone() }));
        doubts.push(format!(
            "The file has tabs. They are taken to stop every {} positions.",
            input.tab_size.unwrap_or(8)
        ));
    }
    if input.record_length.is_none() && !encoding.is_single_byte() && stretches.lines().any(|line| !line.is_plain()) {
        // Where the lines cannot tell, it is custom that decides: programs that write Shift_JIS count bytes.
        let units = match encoding.unit() {
            1 if encoding.is_utf8() => [Positions::Characters, Positions::Cells, Positions::Bytes],
            1 => [Positions::Bytes, Positions::Characters, Positions::Cells],
            _ => [Positions::Characters, Positions::Cells, Positions::Cells],
        };
        input = best_aligned(sample, units.map(|positions| Input { positions, ..input.clone() }));
    }
    input
}

/// The first of the settings under which the most words start and end in the same places.
fn best_aligned(sample: &Sample, candidates: [Input; 3]) -> Input {
    let alignment = |input: &Input| {
        let mut edges = std::collections::HashMap::<(u32, u8), u64>::new();
        let stretches = sample.lines(input);
        let (plain, wide): (Vec<_>, Vec<_>) = stretches.lines().partition(|line| line.is_plain());
        for line in plain.into_iter().take(2000).chain(wide.into_iter().take(2000)) {
            let row = Row::new(line);
            let words = row.tokens().flat_map(|token| [(token.start, 0), (token.end, 1)]);
            words.chain([(line.width(), 2)]).for_each(|edge| *edges.entry(edge).or_default() += 1);
        }
        edges.values().map(|count| count * count).sum::<u64>()
    };
    candidates.into_iter().min_by_key(|input| std::cmp::Reverse(alignment(input))).unwrap_or_default()
}

/// Sets `record_length` if the file has no line ends and repeats itself.
fn frame_records(sample: &Sample, encoding: &Encoding, input: &mut Input, doubts: &mut Vec<String>) {
    let pieces = |positions| {
        sample
            .lines(&Input { max_line_length: Some(60_000), positions, ..input.clone() })
            .runs
            .into_iter()
            .next()
            .unwrap_or_default()
    };
    let by_characters = pieces(Positions::Characters);
    // Packed numbers hold bytes that look like line ends, among other control bytes.
    let is_binary = encoding.is_ebcdic()
        && sample.head().iter().filter(|byte| matches!(byte, 0x01..=0x04 | 0x10..=0x14 | 0x1C..=0x1F)).count() > 4;
    if by_characters.is_empty() || (by_characters.iter().any(|line| line.number > 1) && !is_binary) {
        return;
    }
    let mut units = vec![(Positions::Characters, by_characters)];
    if encoding.unit() == 1 && !encoding.is_single_byte() && !sample.head().is_ascii() {
        units.insert(usize::from(encoding.is_utf8()), (Positions::Bytes, pieces(Positions::Bytes)));
    }
    let mut best: Option<(f64, usize, Positions)> = None;
    let mut longest = 0;
    for (positions, lines) in units {
        let cells: Vec<char> = match is_binary {
            true => sample.head().iter().map(|&byte| char::from(byte.wrapping_sub(0x20))).collect(),
            false => lines.iter().flat_map(|line| Row::new(line).into_cells()).collect(),
        };
        let counts_bytes = encoding.unit() == 1
            && (positions == Positions::Bytes || encoding.is_single_byte() || sample.head().is_ascii());
        let total = if sample.is_whole() { Some(cells.len() as u64) } else { sample.size().filter(|_| counts_bytes) };
        longest = longest.max(cells.len());
        if let Some((score, length)) = period(&cells, total)
            && best.is_none_or(|(other, ..)| score > other)
        {
            best = Some((score, length, positions));
        }
    }
    match best {
        Some((score, length, positions)) => {
            (input.record_length, input.positions) = (Some(length as u32), positions);
            if score < 0.6 {
                doubts.push(format!("The file has no line ends, and its record length of {length} is a guess."));
            }
        }
        None if longest > LONGEST_RECORD => {
            input.max_line_length = Some(80);
            doubts.push("The file has no line ends and no record length shows, so it is wrapped at 80.".into());
        }
        None => {}
    }
}

/// The distance at which the text repeats its shape, and how well, from 0 to about 1.
fn period(cells: &[char], total: Option<u64>) -> Option<(f64, usize)> {
    let classes: Vec<Class> = cells.iter().copied().map(Class::of).collect();
    // Only where the class changes is there evidence: a run of blanks repeats at any distance.
    let changes: Vec<usize> = (1..cells.len()).filter(|&at| classes[at] != classes[at - 1]).take(3000).collect();
    let steps: Vec<usize> = (1..cells.len()).filter(|&at| cells[at] != cells[at - 1]).take(3000).collect();
    let recurrence = |length: usize| {
        let share = |places: &[usize], same: &dyn Fn(usize, usize) -> bool| {
            let within = &places[..places.partition_point(|at| at + length < cells.len())];
            within.iter().filter(|&&at| same(at, at + length)).count() as f64 / within.len().max(1) as f64
        };
        let by_class = share(&changes, &|a, b| classes[a] == classes[b] && classes[a - 1] == classes[b - 1]);
        let by_text = share(&steps, &|a, b| cells[a] == cells[b] && cells[a - 1] == cells[b - 1]);
        if changes.len() < 4 { by_text * 2.0 } else { by_class * 0.85 + by_text * 0.3 }
    };
    // A large file's size may include a final line end.
    let slack = if total == Some(cells.len() as u64) { 0 } else { 2 };
    let divides = |length: usize| {
        total.is_some_and(|total| total % length as u64 <= slack && (length > 8 || total % length as u64 == 0))
    };
    let is_short = cells.len() < 240;
    let lengths = (2..=(cells.len() / if is_short { 3 } else { 2 }).min(LONGEST_RECORD))
        .filter(|&length| length <= 2000 || divides(length));
    let scored: Vec<(f64, usize)> =
        lengths.map(|length| (recurrence(length) * if divides(length) { 1.0 } else { 0.8 }, length)).collect();
    let best = scored.iter().map(|(score, _)| *score).fold(0.0, f64::max);
    let least = if is_short { 0.6 } else { 0.25 };
    if best < least && !is_short {
        // Records of several layouts hardly repeat, but a long file with no line ends is records still.
        let whole_records =
            scored.into_iter().filter(|&(score, length)| divides(length) && length >= 40 && score >= 0.05);
        return whole_records.max_by(|(one, _), (other, _)| one.total_cmp(other));
    }
    // Every multiple of the length repeats as well as the length does.
    let (_, winner) = *scored.iter().find(|(score, _)| *score == best && best >= least)?;
    scored
        .into_iter()
        .find(|&(score, length)| winner % length == 0 && score >= best * if length >= 10 { 0.65 } else { 0.85 })
}
