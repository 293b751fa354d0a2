//! Encodings, read a character at a time so that positions can count source bytes.

mod code_page;
mod double_byte;
mod multi_byte;
mod symbol;
mod tables;

use std::sync::Arc;

use encoding_rs::EncoderResult;

use code_page::CodePage;
use double_byte::{SHIFT_IN, SHIFT_OUT};
use multi_byte::MultiByte;
pub(crate) use symbol::{Shift, Symbol};

use fanfold_mapping::Field;
use fanfold_values::Stored;
use fanfold_values::scan::printable_prefix;

#[derive(Clone, Debug)]
pub struct Encoding {
    name: &'static str,
    scheme: Scheme,
}

#[derive(Clone, Debug)]
enum Scheme {
    Utf8,
    Utf16 {
        big_endian: bool,
    },
    SingleByte {
        table: Arc<CodePage>,
        ebcdic: bool,
    },
    MultiByte(MultiByte),
    /// EBCDIC in two bytes to a character, and no shifts.
    DoubleByte,
    /// EBCDIC in single bytes, and in double ones between a shift out and a shift in.
    Shifted(Arc<CodePage>),
}

impl Encoding {
    /// The line end of z/OS, in every EBCDIC code page.
    pub(crate) const NEW_LINE: u8 = 0x15;
    /// The other line end of EBCDIC.
    pub(crate) const LINE_FEED: u8 = 0x25;
    pub const UTF_8: Self = Self { name: "utf-8", scheme: Scheme::Utf8 };
    pub(crate) const UTF_16LE: Self = Self { name: "utf-16le", scheme: Scheme::Utf16 { big_endian: false } };
    pub(crate) const UTF_16BE: Self = Self { name: "utf-16be", scheme: Scheme::Utf16 { big_endian: true } };

    pub fn for_label(label: &str) -> Result<Self, String> {
        let lower = label.trim().to_ascii_lowercase();
        let ascii = || (0..0x80).map(char::from);
        let label = match lower.as_str() {
            // WHATWG reads these as windows-1252, which would let wrong bytes pass.
            "us-ascii" | "ascii" => return Ok(Self::single_byte("us-ascii", ascii())),
            "iso-8859-1" | "iso8859-1" | "iso_8859-1" | "latin1" => {
                return Ok(Self::single_byte("iso-8859-1", (0..=0xFF).map(char::from)));
            }
            "cp932" => "shift_jis",
            "cp936" => "gbk",
            "cp949" => "euc-kr",
            "cp950" => "big5",
            other => other,
        };
        let numbered = tables::numbered(label).unwrap_or_default();
        if let Some((name, upper)) = tables::DOS.iter().find(|(name, _)| *name == numbered) {
            return Ok(Self::single_byte(name, ascii().chain(upper.chars())));
        }
        if let Some(encoding) = Self::ebcdic(&numbered) {
            return Ok(encoding);
        }
        match encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()) {
            Some(known) if known == encoding_rs::UTF_8 => Ok(Self::UTF_8),
            Some(known) if known == encoding_rs::UTF_16LE => Ok(Self::UTF_16LE),
            Some(known) if known == encoding_rs::UTF_16BE => Ok(Self::UTF_16BE),
            Some(known) if known.is_single_byte() => {
                let bytes: Vec<u8> = (0..=0xFF).collect();
                Ok(Self::single_byte(known.name(), known.decode_without_bom_handling(&bytes).0.chars()))
            }
            Some(known) => Ok(Self { name: known.name(), scheme: Scheme::MultiByte(MultiByte::new(known)) }),
            None => Err(format!(
                "unknown encoding \"{label}\"; use a label such as utf-8, windows-1252, shift_jis, utf-16le or cp037"
            )),
        }
    }

    fn single_byte(name: &'static str, characters: impl Iterator<Item = char>) -> Self {
        Self { name, scheme: Scheme::SingleByte { table: CodePage::new(characters), ebcdic: false } }
    }

    fn ebcdic(numbered: &str) -> Option<Self> {
        if numbered == "cp300" {
            return Some(Self { name: "cp300", scheme: Scheme::DoubleByte });
        }
        let among = |pages: &'static [(&str, &str)]| pages.iter().copied().find(|(name, _)| *name == numbered);
        let (euro, shifted) = (among(&tables::EURO), among(&tables::SHIFTED));
        let base = euro.or(shifted).map_or(numbered, |(_, base)| base);
        let (name, printable) = tables::EBCDIC.iter().find(|(name, _)| *name == base)?;
        let printable = printable.chars().map(|sign| if euro.is_some() && sign == '¤' { '€' } else { sign });
        let table = CodePage::new(tables::EBCDIC_CONTROLS.chars().chain(printable));
        Some(Self {
            name: euro.or(shifted).map_or(name, |(name, _)| name),
            scheme: if shifted.is_some() { Scheme::Shifted(table) } else { Scheme::SingleByte { table, ebcdic: true } },
        })
    }

    /// The single bytes of an EBCDIC encoding.
    fn ebcdic_page(&self) -> Option<&CodePage> {
        match &self.scheme {
            Scheme::SingleByte { table, ebcdic: true } | Scheme::Shifted(table) => Some(table),
            _ => None,
        }
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    pub fn is_utf8(&self) -> bool {
        matches!(self.scheme, Scheme::Utf8)
    }

    pub fn is_unicode(&self) -> bool {
        matches!(self.scheme, Scheme::Utf8 | Scheme::Utf16 { .. })
    }

    pub fn is_single_byte(&self) -> bool {
        matches!(self.scheme, Scheme::SingleByte { .. })
    }

    /// Whether, at the start of a line, each ASCII byte is that character.
    pub(crate) fn extends_ascii(&self) -> bool {
        !self.is_ebcdic() && self.unit() == 1
    }

    /// Whether shifts or escape sequences change what later bytes mean.
    pub(crate) fn has_shifts(&self) -> bool {
        match &self.scheme {
            Scheme::MultiByte(scheme) => scheme.has_shifts(),
            scheme => matches!(scheme, Scheme::Shifted(_)),
        }
    }

    pub fn is_ebcdic(&self) -> bool {
        self.ebcdic_page().is_some()
    }

    /// The byte that fills a packed or binary field which holds nothing.
    pub(crate) fn blank_byte(&self) -> u8 {
        if self.is_ebcdic() { 0x40 } else { b' ' }
    }

    /// Bytes in the shortest character.
    pub fn unit(&self) -> usize {
        if matches!(self.scheme, Scheme::Utf16 { .. } | Scheme::DoubleByte) { 2 } else { 1 }
    }

    /// Appends the run of one-byte, printable ASCII characters that `bytes` starts with, and gives
    /// its length.
    #[inline]
    pub(crate) fn copy_printable(&self, bytes: &[u8], shift: Shift, text: &mut Vec<u8>) -> usize {
        match &self.scheme {
            Scheme::Utf16 { .. } | Scheme::DoubleByte => 0,
            Scheme::MultiByte(_) | Scheme::Shifted(_) if shift != Shift::None => 0,
            Scheme::SingleByte { table, ebcdic: true } | Scheme::Shifted(table) => table.copy_printable(bytes, text),
            _ => {
                let run = printable_prefix(bytes);
                text.extend_from_slice(&bytes[..run]);
                run
            }
        }
    }

    /// The first symbol and its length in bytes, or `None` if `bytes` ends before it does.
    #[inline]
    pub(crate) fn symbol(&self, bytes: &[u8], shift: Shift) -> Option<(Symbol, usize)> {
        let first = *bytes.first()?;
        match &self.scheme {
            Scheme::Utf8 if first.is_ascii() => Some((Symbol::Char(first.into()), 1)),
            Scheme::Utf8 => utf8_symbol(bytes),
            Scheme::Utf16 { big_endian } => utf16_symbol(bytes, *big_endian),
            Scheme::SingleByte { table, ebcdic } => Some((table.symbol(first, *ebcdic), 1)),
            Scheme::MultiByte(scheme) => scheme.symbol(bytes, shift),
            Scheme::DoubleByte => double_byte::symbol(bytes),
            Scheme::Shifted(table) => match first {
                SHIFT_OUT => Some((Symbol::Shift(Shift::Out), 1)),
                SHIFT_IN => Some((Symbol::Shift(Shift::None), 1)),
                0x40.. if shift == Shift::Out => double_byte::symbol(bytes),
                _ => Some((table.symbol(first, true), 1)),
            },
        }
    }

    /// As [`symbol`](Self::symbol) with no shift, if that is one character.
    #[inline(always)]
    pub(crate) fn character(&self, bytes: &[u8]) -> Option<(char, usize)> {
        let usual = match &self.scheme {
            Scheme::Utf8 => usual_utf8(bytes),
            Scheme::MultiByte(scheme) => scheme.known(bytes),
            _ => None,
        };
        usual.or_else(|| match self.symbol(bytes, Shift::default())? {
            (Symbol::Char(character), len) => Some((character, len)),
            _ => None,
        })
    }

    /// What one byte stands for by itself.
    pub fn character_of(&self, byte: u8) -> Option<char> {
        self.character(&[byte]).map(|(character, _)| character)
    }

    /// Appends the text of `bytes` as UTF-8, or gives the offset of the first that stands for no whole character.
    pub fn decode(&self, bytes: &[u8], out: &mut Vec<u8>) -> Result<(), usize> {
        let (mut at, mut shift) = (0, Shift::default());
        let push =
            |character: char, out: &mut Vec<u8>| out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        loop {
            at += self.copy_printable(&bytes[at..], shift, out);
            if at == bytes.len() {
                return Ok(());
            }
            let (symbol, len) = self.symbol(&bytes[at..], shift).ok_or(at)?;
            match (symbol, self.ebcdic_page()) {
                (Symbol::Invalid, _) => return Err(at),
                // EBCDIC's two line ends stay apart.
                (Symbol::Char('\n'), Some(table)) => push(table.character(bytes[at]), out),
                (Symbol::Char(character), _) => push(character, out),
                (Symbol::Pair(letter, mark), _) => [letter, mark].into_iter().for_each(|each| push(each, out)),
                (Symbol::Shift(new), _) => shift = new,
            }
            at += len;
        }
    }

    /// The field's own encoding, if it has one.
    pub(crate) fn of_field(field: &Field) -> Result<Option<Self>, String> {
        field.notation.encoding.as_deref().map(Self::for_label).transpose()
    }

    /// How a field with a storage keeps its digits in this encoding.
    pub(crate) fn stored(&self, field: &Field) -> Result<Option<Stored>, String> {
        Stored::new(field, self.ebcdic_page().map(|table| &table.characters))
    }

    /// Appends `text` in this encoding, or gives the first character that the encoding lacks.
    pub fn encode(&self, text: &str, out: &mut Vec<u8>) -> Result<(), char> {
        match &self.scheme {
            Scheme::Utf8 => out.extend_from_slice(text.as_bytes()),
            Scheme::Utf16 { big_endian: true } => out.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            Scheme::Utf16 { big_endian: false } => out.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            _ if self.extends_ascii() && text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) => {
                out.extend_from_slice(text.as_bytes())
            }
            Scheme::SingleByte { table, .. } => {
                for character in text.chars() {
                    out.push(table.byte(character).ok_or(character)?);
                }
            }
            Scheme::Shifted(table) => table.encode_with_shifts(text, out)?,
            Scheme::DoubleByte => {
                for character in text.chars() {
                    out.extend(double_byte::bytes(widened(character)).ok_or(character)?);
                }
            }
            Scheme::MultiByte(scheme) => {
                let mut encoder = scheme.encoding.new_encoder();
                out.reserve(encoder.max_buffer_length_from_utf8_without_replacement(text.len()).unwrap_or(0));
                if let (EncoderResult::Unmappable(character), _) =
                    encoder.encode_from_utf8_to_vec_without_replacement(text, out, true)
                {
                    return Err(character);
                }
            }
        }
        Ok(())
    }
}

/// The full-width form of a character of ASCII.
fn widened(character: char) -> char {
    match character {
        ' ' => '\u{3000}',
        '!'..='~' => char::from_u32(u32::from(character) - u32::from('!') + u32::from('！')).unwrap_or(character),
        _ => character,
    }
}

/// A character of two bytes, or of three from U+1000 on.
#[inline(always)]
fn usual_utf8(bytes: &[u8]) -> Option<(char, usize)> {
    let tail = |byte: u8| u32::from(byte & 0x3F);
    let (code, len) = match *bytes {
        [lead @ 0xC2..=0xDF, last @ 0x80..=0xBF, ..] => (u32::from(lead & 0x1F) << 6 | tail(last), 2),
        [lead @ 0xE1..=0xEF, second @ 0x80..=0xBF, last @ 0x80..=0xBF, ..] => {
            (u32::from(lead & 0x0F) << 12 | tail(second) << 6 | tail(last), 3)
        }
        _ => return None,
    };
    Some((char::from_u32(code)?, len))
}

fn utf8_symbol(bytes: &[u8]) -> Option<(Symbol, usize)> {
    if let Some((character, len)) = usual_utf8(bytes) {
        return Some((Symbol::Char(character), len));
    }
    let claimed = (bytes[0].leading_ones() as usize).clamp(1, 4);
    match std::str::from_utf8(&bytes[..claimed.min(bytes.len())]) {
        Ok(text) => text.chars().next().map(|character| (Symbol::Char(character), claimed)),
        Err(error) => error.error_len().map(|length| (Symbol::Invalid, length)),
    }
}

fn utf16_symbol(bytes: &[u8], big_endian: bool) -> Option<(Symbol, usize)> {
    let read = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
    let units = bytes.as_chunks::<2>().0;
    match char::decode_utf16(units.iter().copied().map(read)).next()? {
        Ok(character) => Some((Symbol::Char(character), character.len_utf16() * 2)),
        Err(lone) if lone.unpaired_surrogate() < 0xDC00 && units.len() == 1 => None,
        Err(_) => Some((Symbol::Invalid, 2)),
    }
}
