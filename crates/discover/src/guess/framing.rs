//! How bytes become lines: printer control, tabs, and what positions count.

use fanfold_core::{Cause, Encoding, Line};
use fanfold_mapping::{CarriageControl, Input, Positions, PrinterCodes};
use fanfold_protocol::{Code, Diagnostic};

use super::encoding;
use super::grid::LineChars;
use super::lengths;
use super::words;
use crate::hashing::HashMap;
use crate::sample::Sample;
use crate::stretches::Stretches;

pub struct Framed {
    pub input: Input,
    /// The sample's lines as `input` reads them.
    pub stretches: Stretches,
    /// About the encoding and tabs.
    pub decoding_doubts: Vec<Diagnostic>,
    /// About where records end, which a layout would settle.
    pub length_doubts: Vec<Diagnostic>,
}

pub fn find(sample: &Sample) -> Framed {
    let (label, is_doubtful) = encoding::label(sample);
    let (mut decoding_doubts, mut length_doubts) =
        (Vec::from_iter(is_doubtful.then(|| encoding::doubt(&label))), Vec::new());
    let encoding = Encoding::for_label(&label).unwrap_or(Encoding::UTF_8);
    let has_pcl = sample.head().windows(3).take(4096).any(|code| matches!(code, b"\x1B&l" | b"\x1B(s" | b"\x1BE\x1B"));
    let has_colours = sample.pieces().any(|piece| {
        piece.contains(&0x1B)
            && piece.windows(4).any(|code| matches!(code, b"\x1B[0m" | [0x1B, b'[', b'm', _] | b"\x1B[00" | b"\x1B[39"))
    });
    let mut input = Input {
        encoding: Some(label).filter(|label| label != "utf-8"),
        printer_codes: (has_pcl || has_colours).then_some(PrinterCodes::Pcl),
        ..Input::default()
    };
    lengths::frame(sample, &encoding, &mut input, &mut length_doubts);

    let mut stretches = sample.lines(&input);
    let framed = input.clone();
    if input.max_line_length.is_none() && !input.binary && has_asa_control(&stretches) {
        input.carriage_control = Some(CarriageControl::Asa);
    }
    if stretches.lines().any(|line| line.flaw.as_ref().is_some_and(|flaw| flaw.cause == Cause::Tab)) {
        input = best_aligned(sample, [8, 4, 1, 32].map(|size| Input { tab_size: Some(size), ..input.clone() }));
        let size = input.tab_size.unwrap_or(8);
        decoding_doubts.push(Diagnostic::doubt(
            Code::UnsureFraming,
            format!("The file has tabs. They are taken to stop every {size} positions."),
        ));
    }
    if !input.has_records() && !encoding.is_single_byte() && stretches.lines().any(|line| !line.is_plain()) {
        // Where the lines cannot tell, it is custom that decides: programs that write Shift_JIS count bytes.
        let units = match encoding.unit() {
            1 if encoding.is_utf8() => [Positions::Characters, Positions::Cells, Positions::Bytes],
            1 => [Positions::Bytes, Positions::Characters, Positions::Cells],
            _ => [Positions::Characters, Positions::Cells, Positions::Cells],
        };
        input = best_aligned(sample, units.map(|positions| Input { positions, ..input.clone() }));
    }
    if input != framed {
        stretches = sample.lines(&input);
    }
    Framed { input, stretches, decoding_doubts, length_doubts }
}

/// Whether position 1 holds only printer control, and each `1` starts a page and is no digit of a row.
fn has_asa_control(stretches: &Stretches) -> bool {
    let control = |line: &Line| line.text().bytes().first().copied().unwrap_or(b' ');
    if !stretches.lines().all(|line| b" 01+-".contains(&control(line))) {
        return false;
    }
    let head = stretches.head();
    let edges = |line: &Line| -> Vec<u32> {
        let row = LineChars::new(line);
        let tokens = row.tokens().filter(|token| token.end > 1);
        tokens.map(|token| if row.is_number(token.clone()) { token.end } else { token.start.max(1) }).collect()
    };
    let is_like_neighbour = |place: &&usize| {
        let own = edges(&head[**place]);
        let is_like = |other: &Line| {
            let other = edges(other);
            own.iter().filter(|edge| other.contains(edge)).count() * 3 >= own.len().min(other.len()).max(3) * 2
        };
        !own.is_empty() && head[place.saturating_sub(1)..**place].iter().chain(head.get(**place + 1)).any(is_like)
    };
    let pages: Vec<usize> = (0..head.len()).filter(|&place| control(&head[place]) == b'1').collect();
    let opens_title = |&place: &usize| head[place].text().as_str().split(' ').any(words::is_page);
    // Right-aligned numbers from 10 to 19 start so too.
    let are_numbers = pages.iter().all(|&place| head[place].text().bytes().get(1).is_some_and(u8::is_ascii_digit));
    let has_pages = pages.first() == Some(&0) || (pages.len() > 1 && !are_numbers);
    let are_titles =
        || pages.iter().filter(is_like_neighbour).count() * 2 < pages.len() || pages.iter().all(opens_title);
    has_pages && pages.len() * 4 <= head.len() && are_titles()
}

/// The first of the settings under which the most words start and end in the same places.
fn best_aligned<const N: usize>(sample: &Sample, candidates: [Input; N]) -> Input {
    let alignment = |input: &Input| {
        let mut edges = HashMap::<(u32, u8), u64>::default();
        let stretches = sample.lines(input);
        let (plain, wide): (Vec<_>, Vec<_>) = stretches.lines().partition(|line| line.is_plain());
        for line in plain.into_iter().take(2000).chain(wide.into_iter().take(2000)) {
            let row = LineChars::new(line);
            let words = row.tokens().flat_map(|token| [(token.start, 0), (token.end, 1)]);
            words.chain([(line.width(), 2)]).for_each(|edge| *edges.entry(edge).or_default() += 1);
        }
        edges.values().map(|count| count * count).sum::<u64>()
    };
    candidates.into_iter().min_by_key(|input| std::cmp::Reverse(alignment(input))).unwrap_or_default()
}
