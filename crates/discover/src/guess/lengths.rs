//! Where records end in a file with no line ends: after a fixed length, or as a prefix says.

use fanfold_core::{Encoding, Line, LineReader, Next};
use fanfold_mapping::{Input, Positions, RecordPrefix};
use fanfold_protocol::{Code, Diagnostic, Repair};

use super::grid::{Class, LineChars};
use crate::sample::Sample;

/// z/OS's longest record.
const LONGEST_RECORD: usize = 32_760;
/// Positions in a file that is too small to show a period by its statistics.
const TINY: usize = 1200;
/// Records in a row that do not follow each other by chance: up to the file's end, and up to damage.
const FEW: usize = 4;
const MANY: usize = 20;
/// A recurrence that leaves no doubt.
const SURE: f64 = 0.6;
/// One that is no chance, though packed fields or long texts weaken it.
const PLAIN: f64 = 0.4;

pub fn frame(sample: &Sample, encoding: &Encoding, input: &mut Input, doubts: &mut Vec<Diagnostic>) {
    // Packed numbers hold bytes that look like line ends, among other control bytes.
    let is_packed = |byte: &&u8| {
        if encoding.is_ebcdic() {
            matches!(byte, 0x01..0x40) && !b"\x05\x0C\x0D\x15\x25".contains(byte)
        } else {
            encoding.unit() == 1 && matches!(byte, 0x01..0x20) && !b"\t\n\x0C\r\x1A\x1B".contains(byte)
        }
    };
    let is_binary = |data: &[u8]| data.iter().filter(is_packed).count() > 4.min(data.len() / 60);
    let has_packed = match prefixed(sample, input) {
        Some((prefixed, records)) => {
            *input = prefixed;
            is_binary(&records.iter().flat_map(|record| record.bytes(0..u32::MAX)).copied().collect::<Vec<u8>>())
        }
        None => {
            let has_packed = is_binary(sample.head());
            find_length(sample, encoding, has_packed && encoding.is_ebcdic(), input, doubts);
            has_packed
        }
    };
    if has_packed && input.has_records() {
        input.binary = true;
        doubts.insert(
            0,
            Diagnostic::doubt(
                Code::UnsureFraming,
                "The file has packed or binary fields, which only its layout can place.",
            )
            .with_repair(Repair::GiveLayout),
        );
    }
}

/// `input` with the prefixes under which each record of the head leads to the next, and those records.
fn prefixed(sample: &Sample, input: &Input) -> Option<(Input, Vec<Line>)> {
    let blocks = RecordPrefix::ALL.map(Some).into_iter().chain([None]);
    let mut forms =
        blocks.flat_map(|block_prefix| RecordPrefix::ALL.map(|record_prefix| (block_prefix, record_prefix)));
    // Every form has zeros, which text has not.
    sample.head().get(..RecordPrefix::BYTES).filter(|first| first.contains(&0))?;
    forms.find_map(|(block_prefix, form)| {
        let input = Input { block_prefix, record_prefix: Some(form), ..input.clone() };
        measured_records(sample, &input).map(|(records, _)| (input, records))
    })
}

/// The records of the head as bytes, if under `input` each states a length that leads to the next; and whether
/// they do so without a fault.
pub fn measured_records(sample: &Sample, input: &Input) -> Option<(Vec<Line>, bool)> {
    let input = Input { binary: true, positions: Positions::Bytes, printer_codes: None, ..input.clone() };
    let (mut reader, mut line, mut records) = (LineReader::new(&input).ok()?, Line::default(), Vec::new());
    reader.feed(sample.head());
    if sample.is_whole() {
        reader.finish();
    }
    // A file that is cut off or damaged is still of its kind, and the reader will say so.
    let (least, is_sound) = loop {
        match reader.next(&mut line) {
            Ok(Next::Line) if line.width() > 0 => records.push(line.clone()),
            Ok(Next::Line) if records.is_empty() => return None,
            Ok(Next::Line) => {}
            Ok(Next::End) => break (1, true),
            Ok(Next::NeedBytes) => break (FEW, true),
            Err(error) if error.repairs.contains(&Repair::CheckRecordPrefix) => break (FEW, false),
            Err(_) => break (MANY, false),
        }
    };
    (records.len() >= least).then_some((records, is_sound))
}

/// Whether the file's bytes are records of `period` rather than of `length`.
pub fn repeats_rather_at(sample: &Sample, encoding: &Encoding, period: u32, length: u32) -> bool {
    let characters = Vec::from_iter((0..=u8::MAX).map(|byte| encoding.character_of(byte).unwrap_or('?')));
    let cells: Vec<char> = sample.head().iter().map(|byte| characters[usize::from(*byte)]).collect();
    let (recurrence, period, length) = (recurrence(&cells), period as usize, length as usize);
    let at_period = recurrence(period);
    if !length.is_multiple_of(period) {
        return at_period >= PLAIN && recurrence(length) < at_period * SURE;
    }
    // Either repeats as well as the other. But a record that has a table in it starts unlike the table's entries.
    let starts = (0..cells.len().saturating_sub(length + period - 1)).step_by(length).take(200);
    let likeness = |distance: usize| {
        let places = starts.clone().flat_map(|start| start..start + period);
        places.filter(|at| Class::of(cells[*at]) == Class::of(cells[at + distance])).count()
    };
    let of_records = likeness(length);
    at_period >= PLAIN && (period..length).step_by(period).all(|distance| likeness(distance) * 10 >= of_records * 9)
}

/// Sets `record_length` if the file has no line ends and repeats itself.
fn find_length(sample: &Sample, encoding: &Encoding, is_binary: bool, input: &mut Input, doubts: &mut Vec<Diagnostic>) {
    let wrapped = |positions| Input { max_line_length: Some(60_000), positions, ..input.clone() };
    let pieces = |positions| sample.first_lines(&wrapped(positions), 64);
    let by_characters = pieces(Positions::Characters);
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
        let cells: Vec<char> = if is_binary {
            sample.head().iter().map(|&byte| char::from(byte.wrapping_sub(0x20))).collect()
        } else {
            lines.iter().flat_map(|line| LineChars::new(line).into_cells()).collect()
        };
        let counts_bytes = encoding.unit() == 1
            && (positions == Positions::Bytes || encoding.is_single_byte() || sample.head().is_ascii());
        let total = if sample.is_whole() { Some(cells.len() as u64) } else { sample.size().filter(|_| counts_bytes) };
        longest = longest.max(cells.len());
        // A line that has its line end is a line.
        let is_unended = sample.is_whole() && !matches!(sample.head().last(), Some(b'\n' | b'\r' | 0x15 | 0x25));
        let tiny = || Some((0.0, tiny_period(&cells).filter(|_| is_unended)?));
        if let Some((score, length)) = period(&cells, total).or_else(tiny)
            && best.is_none_or(|(other, ..)| score > other)
        {
            best = Some((score, length, positions));
        }
    }
    match best {
        Some((score, length, positions)) => {
            (input.record_length, input.positions) = (Some(length as u32), positions);
            if score < SURE {
                doubts.push(Diagnostic::doubt(
                    Code::UnsureFraming,
                    format!("The file has no line ends, and its record length of {length} is a guess."),
                ));
            }
        }
        None if longest > LONGEST_RECORD => {
            input.max_line_length = Some(80);
            doubts.push(Diagnostic::doubt(
                Code::UnsureFraming,
                "The file has no line ends and no record length shows, so it is wrapped at 80.",
            ));
        }
        None => {}
    }
}

/// How well the text repeats its shape at a distance, from 0 to about 1.
fn recurrence(cells: &[char]) -> impl Fn(usize) -> f64 {
    let classes: Vec<Class> = cells.iter().copied().map(Class::of).collect();
    // Only where the class changes is there evidence: a run of blanks repeats at any distance.
    let changes: Vec<usize> = (1..cells.len()).filter(|&at| classes[at] != classes[at - 1]).take(3000).collect();
    let steps: Vec<usize> = (1..cells.len()).filter(|&at| cells[at] != cells[at - 1]).take(3000).collect();
    move |length: usize| {
        let share = |places: &[usize], same: &dyn Fn(usize, usize) -> bool| {
            let within = &places[..places.partition_point(|at| at + length < cells.len())];
            within.iter().filter(|&&at| same(at, at + length)).count() as f64 / within.len().max(1) as f64
        };
        let by_class = share(&changes, &|a, b| classes[a] == classes[b] && classes[a - 1] == classes[b - 1]);
        let by_text = share(&steps, &|a, b| cells[a] == cells[b] && cells[a - 1] == cells[b - 1]);
        if changes.len() < 4 { by_text * 2.0 } else { by_class * 0.85 + by_text * 0.3 }
    }
}

/// The distance at which the text repeats its shape, and how well.
fn period(cells: &[char], total: Option<u64>) -> Option<(f64, usize)> {
    let recurrence = recurrence(cells);
    // A large file's size may include a final line end.
    let slack = if total == Some(cells.len() as u64) { 0 } else { 2 };
    let divides = |length: usize| {
        total.is_some_and(|total| total % length as u64 <= slack && (length > 8 || total % length as u64 == 0))
    };
    let is_short = cells.len() < 240;
    let fewest_records = if is_short { 3 } else { 2 };
    let lengths =
        (2..=(cells.len() / fewest_records).min(LONGEST_RECORD)).filter(|&length| length <= 2000 || divides(length));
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
    let share_of_best = |length: usize| if length >= 10 { 0.65 } else { 0.85 };
    scored.into_iter().find(|&(score, length)| winner % length == 0 && score >= best * share_of_best(length))
}

/// The shortest length that cuts a few records so that their words start and their numbers end alike.
fn tiny_period(cells: &[char]) -> Option<usize> {
    let classes: Vec<Class> = cells.iter().take(TINY + 1).copied().map(Class::of).collect();
    let cuts_well = |length: &usize| {
        let in_all = |test: &dyn Fn(&[Class]) -> bool| classes.chunks(*length).all(test);
        let in_any = |at: usize, class: Class| classes.chunks(*length).any(|record| record[at] == class);
        let starts_word = |at: &usize| {
            in_all(&|record| record[*at] == Class::Letter && (*at == 0 || record[at - 1] != Class::Letter))
        };
        let ends_number =
            |at: &usize| in_all(&|record| record[*at] == Class::Digit && record.get(at + 1) != Some(&Class::Digit));
        let clashes = (0..*length).filter(|&at| in_any(at, Class::Digit) && in_any(at, Class::Letter)).count();
        let (words, numbers) = ((0..*length).filter(starts_word).count(), (0..*length).filter(ends_number).count());
        clashes * 20 <= *length && words > 0 && numbers > 0 && words + numbers + classes.len() / length > 4
    };
    (6..=classes.len() / 2)
        .filter(|length| classes.len() <= TINY && classes.len().is_multiple_of(*length))
        .find(cuts_well)
}
