//! A line as it is drawn under a ruler.

use std::ops::Range;

use fanfold_core::{Line, LineReader, Next};
use fanfold_mapping::{Format, Input, Mapping};
use fanfold_protocol::{LineView, Look, OutputView, Run};
use unicode_width::UnicodeWidthChar;

/// How much of an output is shown.
pub(crate) const OUTPUT_BYTES: usize = 16 << 10;
const OUTPUT_LINES: usize = 200;
/// Where Unicode's pictures of the control characters start.
const CONTROL_PICTURES: u32 = 0x2400;

pub fn line_view(line: &Line, positions: Range<u32>) -> LineView {
    let mut runs: Vec<Run> = Vec::new();
    for glyph in line.glyphs(positions.start).take_while(|glyph| glyph.position < positions.end) {
        let (text, look) = picture(glyph.character, glyph.width);
        let continues = |last: &Run| {
            look == Look::Ascii && last.look == Look::Ascii && last.position + last.width == glyph.position
        };
        match runs.last_mut() {
            Some(last) if glyph.width == 0 || continues(last) => {
                last.text.extend((look != Look::Symbol).then_some(glyph.character));
                last.width += glyph.width;
            }
            _ => runs.push(Run { position: glyph.position, width: glyph.width, text, look }),
        }
    }
    LineView { number: line.number, wrapped: line.wrapped_at > 0, width: line.width(), runs }
}

/// Nothing that is invisible, or that turns the text around, is shown as itself.
fn picture(character: char, positions: u32) -> (String, Look) {
    let symbol = |picture: char| (picture.into(), Look::Symbol);
    match character {
        ' '..='~' => (character.into(), if positions == 1 { Look::Ascii } else { Look::Narrow }),
        '\0'..='\x1F' => symbol(char::from_u32(CONTROL_PICTURES + u32::from(character)).unwrap_or('¤')),
        '\x7F' => symbol('␡'),
        '\u{A0}' | '\u{202F}' => symbol('␣'),
        char::REPLACEMENT_CHARACTER => symbol(character),
        '\u{80}'..='\u{9F}'
        | '\u{AD}'
        | '\u{61C}'
        | '\u{200B}'..='\u{200F}'
        | '\u{2028}'..='\u{202E}'
        | '\u{2060}'..='\u{206F}'
        | '\u{FEFF}' => symbol('¤'),
        '\u{FF9E}' | '\u{FF9F}' => (character.into(), Look::Narrow),
        _ => match character.width() {
            Some(0) => (format!("◌{character}"), Look::Narrow),
            Some(2) => (character.into(), Look::Wide),
            _ => (character.into(), Look::Narrow),
        },
    }
}

/// The start of an output, as bytes and as lines.
pub(crate) fn output_view(mut bytes: Vec<u8>, is_whole: bool, mapping: &Mapping) -> OutputView {
    bytes.truncate(OUTPUT_BYTES);
    let lines = lines_of(&bytes, is_whole, mapping);
    OutputView { is_whole: is_whole && lines.len() < OUTPUT_LINES, lines, bytes }
}

fn lines_of(bytes: &[u8], is_whole: bool, mapping: &Mapping) -> Vec<String> {
    let input = match mapping.output.format {
        Format::Fixed => mapping.output_as_mapping(&[]).settled_input(),
        _ => Input { encoding: Some(mapping.output.encoding_label().into()), ..Input::default() },
    };
    let Ok(mut reader) =
        LineReader::new(&Input { tab_size: Some(1), carriage_control: None, add_lines: 0, skip_lines: 0, ..input })
    else {
        return Vec::new();
    };
    reader.feed(bytes);
    let (mut line, mut lines) = (Line::default(), Vec::new());
    while lines.len() < OUTPUT_LINES {
        match reader.next(&mut line) {
            Ok(Next::Line) => lines.push(line_view(&line, 0..u32::MAX).runs.into_iter().map(|run| run.text).collect()),
            // A part of a line is better than none.
            Ok(Next::NeedBytes) if is_whole || lines.is_empty() => reader.finish(),
            _ => break,
        }
    }
    lines
}
