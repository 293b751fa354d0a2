//! The encoding, from the bytes.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use fanfold_core::Encoding;
use fanfold_protocol::{Code, Diagnostic};

use crate::sample::Sample;

/// Bytes that the detector is shown.
const DETECTED_BYTES: usize = 64 << 10;
/// Runs of four bytes that are looked at to tell EBCDIC from ASCII.
const TRIED_RUNS: usize = 20_000;
const EBCDIC_BLANK: u8 = 0x40;
/// In EBCDIC, these two enclose characters of two bytes.
const SHIFT_OUT: u8 = 0x0E;
const SHIFT_IN: u8 = 0x0F;

/// A label for `input.encoding`, and whether the bytes leave room for doubt.
pub fn label(sample: &Sample) -> (String, bool) {
    let head = sample.head();
    let sure = |label: &str| (label.to_owned(), false);
    match head {
        [0xEF, 0xBB, 0xBF, ..] => return sure("utf-8"),
        [0xFF, 0xFE, ..] => return sure("utf-16le"),
        [0xFE, 0xFF, ..] => return sure("utf-16be"),
        _ => {}
    }
    if let Some(label) = utf16(head) {
        return sure(label);
    }
    if is_ebcdic(head) {
        // The code pages differ only in punctuation and national letters.
        let is_common = |byte: &u8| {
            is_ebcdic_alphanumeric(*byte)
                || b"\x00\x0D\x15\x25\x40\x4B\x4D\x4E\x50\x5C\x5D\x60\x61\x6B\x7A".contains(byte)
        };
        return (ebcdic_label(head).into(), !head.iter().all(is_common));
    }
    if head.contains(&0x1B)
        && sample.pieces().all(<[u8]>::is_ascii)
        && head.windows(3).any(|escape| escape == b"\x1B$B")
    {
        return sure("iso-2022-jp");
    }
    if is_utf8(sample) {
        return sure("utf-8");
    }
    (legacy(&words_beyond_ascii(sample)), true)
}

pub fn doubt(label: &str) -> Diagnostic {
    Diagnostic::doubt(
        Code::UnsureEncoding,
        format!("The encoding {label} is a guess. Check that letters beyond A to Z look right."),
    )
}

/// The usual page, unless there are Japanese characters between shifts.
pub fn ebcdic_label(head: &[u8]) -> &'static str {
    let japanese = fanfold_core::Encoding::for_label("cp300");
    let is_japanese = |run: &[u8]| {
        run.len() >= 4 && japanese.as_ref().is_ok_and(|japanese| japanese.decode(run, &mut Vec::new()).is_ok())
    };
    let (mut runs, mut single) = (0, Vec::new());
    for (number, piece) in head.split(|byte| *byte == SHIFT_OUT).enumerate() {
        let shifted =
            piece.iter().position(|byte| *byte == SHIFT_IN).filter(|end| number > 0 && is_japanese(&piece[..*end]));
        runs += usize::from(shifted.is_some());
        single.extend_from_slice(&piece[shifted.unwrap_or(0)..]);
    }
    // Packed numbers have such bytes too.
    if runs == 0 || runs * 4 < head.iter().filter(|byte| **byte == SHIFT_OUT).count() {
        return "cp037";
    }
    japanese_page(&single)
}

/// One page has katakana where the other has small letters. In the wrong one, words mix them or start small.
pub fn japanese_page(single_bytes: &[u8]) -> &'static str {
    let oddities = |label: &&str| {
        let encoding = fanfold_core::Encoding::for_label(label).ok()?;
        let characters = Vec::from_iter((0..=u8::MAX).map(|byte| encoding.character_of(byte).unwrap_or(' ')));
        let is_kana = |character: char| ('ｦ'..='ﾟ').contains(&character);
        let is_odd = |pair: &&[u8]| match (characters[usize::from(pair[0])], characters[usize::from(pair[1])]) {
            (before, small) if small.is_ascii_lowercase() => !before.is_ascii_alphabetic(),
            (before, after) => before.is_ascii_alphabetic() && is_kana(after),
        };
        Some([&[EBCDIC_BLANK], single_bytes].concat().windows(2).filter(is_odd).count())
    };
    ["cp939", "cp930"].into_iter().min_by_key(oddities).unwrap_or_default()
}

/// The likeliest encoding of text that is not UTF-8.
fn legacy(words: &[u8]) -> String {
    let (words, has_rules) = &without_dos_rules(words);
    if !has_rules && is_half_width_katakana(words) {
        return "shift_jis".into();
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(words, true);
    let found = detector.guess(None, Utf8Detection::Deny);
    let label = found.name().to_ascii_lowercase();
    if *has_rules {
        let is_cyrillic =
            words.windows(3).filter(|three| three.iter().all(|byte| matches!(byte, 0x80..=0xAF | 0xE0..=0xEF))).count()
                > 3;
        return if is_cyrillic { "ibm866" } else { "cp850" }.into();
    }
    // DOS keeps its Cyrillic capitals in the same bytes.
    if label != "ibm866" && is_everyday_japanese(words) {
        return "shift_jis".into();
    }
    if found.is_single_byte() && is_dos_latin(words) {
        return "cp850".into();
    }
    // The detector knows letters, not money.
    if found.is_single_byte() && words.windows(2).any(|pair| matches!(pair, [0xA3, b'0'..=b'9'])) {
        return "windows-1252".into();
    }
    // On a few names the detector may pick a neighbour that reads them just the same.
    let western = fanfold_core::Encoding::for_label("windows-1252");
    let mut again = Vec::new();
    let same = western
        .is_ok_and(|western| western.encode(&found.decode_without_bom_handling(words).0, &mut again).is_ok())
        && again == *words;
    if same { "windows-1252".into() } else { label }
}

/// Less the words that draw a line as DOS does, and whether there were any. No language has such a run of one letter.
fn without_dos_rules(words: &[u8]) -> (Vec<u8>, bool) {
    let is_rule = |word: &&[u8]| word.windows(8).any(|run| run == [0xC4; 8] || run == [0xCD; 8]);
    let (rules, others): (Vec<&[u8]>, Vec<&[u8]>) = words.split_inclusive(|&byte| byte == b' ').partition(is_rule);
    (others.concat(), !rules.is_empty())
}

fn utf16(head: &[u8]) -> Option<&'static str> {
    let units = head.as_chunks::<2>().0;
    let ascii_in =
        |low: usize| units.iter().filter(|unit| unit[1 - low] == 0 && (1..0x80).contains(&unit[low])).count();
    let (little, big) = (ascii_in(0), ascii_in(1));
    let has_much_ascii = little.max(big) * 5 > units.len() * 2;
    if has_much_ascii && little > big * 10 {
        Some("utf-16le")
    } else if has_much_ascii && big > little * 10 {
        Some("utf-16be")
    } else {
        None
    }
}

/// How often four letters, digits or blanks of an encoding stand together, as they seldom do in numbers' bytes.
pub fn plain_runs(bytes: &[u8], label: &str) -> usize {
    let mut plain = Vec::new();
    let alphabet: String = (' '..='z').filter(|c| c.is_ascii_alphanumeric() || *c == ' ').collect();
    if let Ok(encoding) = Encoding::for_label(label) {
        _ = encoding.encode(&alphabet, &mut plain);
    }
    bytes.chunks_exact(4).take(TRIED_RUNS).filter(|run| run.iter().all(|byte| plain.contains(byte))).count()
}

/// Whether much of the file is text in EBCDIC where the label is of ASCII's family, or the other way round.
pub fn is_of_other_family(head: &[u8], label: &str) -> bool {
    let other = match Encoding::for_label(label) {
        Ok(encoding) if encoding.is_ebcdic() => plain_runs(head, "windows-1252"),
        Ok(encoding) if encoding.is_single_byte() => plain_runs(head, "cp037"),
        // Japanese text has many of EBCDIC's bytes, and its encodings reject what is not theirs.
        _ => return false,
    };
    other * 4 > (head.len() / 4).min(TRIED_RUNS) && other > 4 * plain_runs(head, label)
}

fn is_ebcdic_alphanumeric(byte: u8) -> bool {
    matches!(byte, 0x81..=0x89 | 0x91..=0x99 | 0xA2..=0xA9 | 0xC1..=0xC9 | 0xD1..=0xD9 | 0xE2..=0xE9 | 0xF0..=0xF9)
}

fn is_ebcdic(head: &[u8]) -> bool {
    let count = |wanted: &dyn Fn(u8) -> bool| head.iter().filter(|&&byte| wanted(byte)).count();
    let telling = count(&|byte| matches!(byte, EBCDIC_BLANK | 0xF0..=0xF9));
    let text = count(&|byte| byte == EBCDIC_BLANK || is_ebcdic_alphanumeric(byte));
    telling > 4 * count(&|byte| matches!(byte, b' ' | b'0'..=b'9' | b'\n'))
        && (text * 2 > count(&|byte| byte != 0) || ebcdic_label(head) != "cp037")
        && !head.is_ascii()
}

/// A file with a few damaged lines is still UTF-8, and those lines are its rejects.
fn is_utf8(sample: &Sample) -> bool {
    let (mut good, mut bad) = (0, 0);
    for (number, piece) in sample.pieces().enumerate() {
        // A window may start and end inside a character.
        let start = if number == 0 { 0 } else { piece.iter().take(3).take_while(|&&byte| byte & 0xC0 == 0x80).count() };
        let mut chunks = piece[start..].utf8_chunks().peekable();
        while let Some(chunk) = chunks.next() {
            good += chunk.valid().bytes().filter(|&byte| byte >= 0xC0).count();
            bad += usize::from(!chunk.invalid().is_empty() && (chunks.peek().is_some() || sample.is_whole()));
        }
    }
    bad * 4 <= good
}

/// The detector is slow on padding and learns nothing from it.
fn words_beyond_ascii(sample: &Sample) -> Vec<u8> {
    let mut words = Vec::new();
    for (number, piece) in sample.pieces().enumerate() {
        let mut split: Vec<&[u8]> = piece.split(|&byte| byte <= b' ').collect();
        if !sample.is_whole() && split.len() > 2 {
            split.pop();
            split.drain(..usize::from(number > 0));
        }
        for word in split.into_iter().filter(|word| !word.is_ascii()) {
            if words.len() < DETECTED_BYTES {
                words.extend_from_slice(word);
                words.push(b' ');
            }
        }
    }
    words
}

/// Bank files write names in it, and the detector, made for web pages, all but rules it out.
fn is_half_width_katakana(words: &[u8]) -> bool {
    let runs: Vec<&[u8]> = words.split(u8::is_ascii).filter(|run| !run.is_empty()).collect();
    let kana: Vec<&[u8]> =
        runs.iter().copied().filter(|run| run.iter().all(|byte| (0xA1..=0xDF).contains(byte))).collect();
    let bytes = kana.concat();
    let first_rows = bytes.iter().filter(|byte| (0xB1..=0xBF).contains(*byte)).count();
    let has_odd_run = kana.iter().any(|run| run.len() % 2 == 1 && run.len() > 1);
    kana.len() * 2 > runs.len() && bytes.len() >= kana.len() * 2 && first_rows * 12 >= bytes.len() && has_odd_run
}

/// Shift_JIS has kana and its common kanji behind first bytes that other encodings keep for rare
/// characters, but on a few words the detector does not give that enough weight.
fn is_everyday_japanese(words: &[u8]) -> bool {
    let (mut bytes, mut common, mut others) = (words.iter(), 0, 0);
    while let Some(byte) = bytes.next() {
        match byte {
            // These are whole characters, the latter half-width katakana.
            0..=0x7F | 0xA1..=0xDF => continue,
            0x81..=0x83 | 0x88..=0x98 => common += 1,
            _ => others += 1,
        }
        bytes.next();
    }
    let mut text = Vec::new();
    let decodes = fanfold_core::Encoding::for_label("shift_jis").is_ok_and(|own| own.decode(words, &mut text).is_ok());
    let text = String::from_utf8_lossy(&text);
    // An accent or a curly quote would make one kanji, alone or among Latin letters.
    let foreign = text.split(|c: char| c.is_ascii() && !c.is_ascii_alphabetic()).filter(|word| !word.is_ascii());
    let is_japanese = |word: &&str| word.chars().count() > 1 && !word.contains(|c: char| c.is_ascii());
    decodes && common > others && foreign.clone().filter(is_japanese).count() * 2 >= foreign.count()
}

/// DOS keeps its accented letters where Windows has quotes, dashes and signs, which do not stand inside words.
fn is_dos_latin(words: &[u8]) -> bool {
    let is_dos_letter =
        |byte: u8| matches!(byte, 0x80..=0x89 | 0x8B | 0x8D | 0x8F | 0x90 | 0x93..=0x95 | 0x99 | 0xA1 | 0xA2 | 0xA4);
    let inside_word =
        |three: &&[u8]| is_dos_letter(three[1]) && three[0].is_ascii_alphabetic() && three[2].is_ascii_alphabetic();
    words.windows(3).filter(inside_word).count() * 3 > words.iter().filter(|byte| !byte.is_ascii()).count()
}
