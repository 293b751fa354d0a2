//! Where a file's records end.
//!
//! A mapping ends a line at any line end or form feed, obeys a byte-order mark and unpacks gzip. In a
//! task those bytes are data, so a source that holds them is refused before they can change a record.

use fanfold_protocol::Diagnostic;

use crate::encoding::{Encoding, Family};

const LF: u16 = 0x0A;
const FORM_FEED: u16 = 0x0C;
const CR: u16 = 0x0D;
/// EBCDIC has two line ends, NL and LF. The byte of ASCII's LF is another control character there.
const EBCDIC_NL: u8 = 0x15;
const EBCDIC_LF: u8 = 0x25;
const NO_LINE_END: u16 = 0x8E;
/// Bytes in the longest signature that a file may start with.
const SIGNATURE: usize = 3;

/// DTL calls it the record type, which in a mapping is another thing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RecordEnd {
    #[default]
    Lf,
    Cr,
    CrLf,
    Fixed(u32),
}

impl RecordEnd {
    pub fn length(self) -> Option<u32> {
        if let Self::Fixed(length) = self { Some(length) } else { None }
    }
}

impl std::fmt::Display for RecordEnd {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Lf => formatter.write_str("STLF"),
            Self::Cr => formatter.write_str("STCR"),
            Self::CrLf => formatter.write_str("STREAM CRLF"),
            Self::Fixed(length) => write!(formatter, "FIXED {length}"),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Framing {
    pub(crate) record_end: RecordEnd,
    pub(crate) encoding: Encoding,
    pub(crate) header_bytes: u32,
    pub(crate) is_delimited: bool,
}

impl Framing {
    /// Bytes of a file's end that [`ends_whole`](Self::ends_whole) needs.
    pub const TAIL: u64 = 4;

    /// Whether records can be added to a file of this size, and stay apart from its last one.
    pub fn ends_whole(&self, size: u64, tail: &[u8]) -> bool {
        let mut last = tail.rchunks_exact(self.encoding.unit()).map(|bytes| self.code(bytes));
        match (self.record_end, last.next(), last.next()) {
            (RecordEnd::Fixed(length), ..) => size.is_multiple_of(length.into()),
            (RecordEnd::Lf, Some(LF), before) => before != Some(CR),
            (RecordEnd::Cr, Some(CR), _) | (RecordEnd::CrLf, Some(LF), Some(CR)) => true,
            _ => size == 0,
        }
    }

    /// One code unit, with EBCDIC's line ends as ASCII has them.
    #[inline]
    fn code(&self, bytes: &[u8]) -> u16 {
        match (self.encoding.family, bytes) {
            (Family::Ebcdic, [EBCDIC_NL | EBCDIC_LF]) => LF,
            (Family::Ebcdic, [0x0A]) => NO_LINE_END,
            (Family::Utf16 { big_endian: true }, &[high, low]) | (_, &[low, high]) => u16::from_be_bytes([high, low]),
            _ => bytes[0].into(),
        }
    }
}

/// Holds one source to its framing. Any chunking gives the same verdict.
pub struct FramingCheck {
    framing: Framing,
    /// Bytes that wait for the rest of a signature or of a code unit.
    waiting: Vec<u8>,
    has_started: bool,
    header_left: usize,
    follows_cr: bool,
    line: u64,
}

impl FramingCheck {
    pub fn new(framing: Framing) -> Self {
        let header_left = framing.header_bytes as usize;
        Self { framing, waiting: Vec::new(), has_started: false, header_left, follows_cr: false, line: 1 }
    }

    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.waiting.extend_from_slice(bytes);
        if self.has_started || self.waiting.len() >= SIGNATURE { self.scan() } else { Ok(()) }
    }

    pub fn finish(&mut self) -> Result<(), Diagnostic> {
        self.scan()?;
        if self.follows_cr && self.framing.record_end == RecordEnd::CrLf {
            Err(self.stray("a lone CR"))
        } else {
            Ok(())
        }
    }

    fn scan(&mut self) -> Result<(), Diagnostic> {
        if !std::mem::replace(&mut self.has_started, true) {
            self.check_signature()?;
        }
        let (mut bytes, unit) = (std::mem::take(&mut self.waiting), self.framing.encoding.unit());
        let whole = bytes.len() - bytes.len() % unit;
        let (header, body) = bytes[..whole].split_at(self.header_left.min(whole));
        self.pass_header(header)?;
        if self.framing.record_end.length().is_none() {
            for bytes in body.chunks_exact(unit) {
                let code = self.framing.code(bytes);
                if code <= CR || self.follows_cr {
                    self.take(code)?;
                }
            }
        }
        bytes.drain(..whole);
        self.waiting = bytes;
        Ok(())
    }

    fn check_signature(&self) -> Result<(), Diagnostic> {
        let (marked, name) = match self.waiting[..] {
            [0x1F, 0x8B, ..] => return Err(Diagnostic::data(1, "the file is gzipped. Unpack it first.")),
            [0xEF, 0xBB, 0xBF, ..] => (Family::Utf8, "UTF-8"),
            [0xFF, 0xFE, ..] => (Family::Utf16 { big_endian: false }, "UTF-16LE"),
            [0xFE, 0xFF, ..] => (Family::Utf16 { big_endian: true }, "UTF-16BE"),
            _ => return Ok(()),
        };
        let advice = match self.framing {
            Framing { encoding, .. } if encoding.family != marked => format!("Write ENCODING {name}."),
            Framing { header_bytes: 0, .. } => return Ok(()),
            _ => "HEADER SIZE cannot count it; use FDISCARDFIRST.".into(),
        };
        Err(Diagnostic::data(1, format!("the file starts with the byte-order mark of {name}. {advice}")))
    }

    fn pass_header(&mut self, header: &[u8]) -> Result<(), Diagnostic> {
        let Framing { is_delimited, encoding, record_end, .. } = self.framing;
        // A mapping counts a delimited file in characters.
        if is_delimited && !encoding.is_single_byte() && !header.is_ascii() {
            let message = "the header is not all ASCII, so HEADER SIZE cannot count it. Use FDISCARDFIRST.";
            return Err(Diagnostic::data(1, message));
        }
        let end = if record_end == RecordEnd::Cr { CR } else { LF };
        self.line +=
            header.chunks_exact(encoding.unit()).filter(|bytes| self.framing.code(bytes) == end).count() as u64;
        self.header_left -= header.len();
        Ok(())
    }

    fn take(&mut self, code: u16) -> Result<(), Diagnostic> {
        let follows_cr = std::mem::replace(&mut self.follows_cr, code == CR);
        match (self.framing.record_end, follows_cr, code) {
            (_, _, FORM_FEED) => {
                let message =
                    "it holds a form feed, which would split the record. Read print reports with fanfold convert.";
                return Err(Diagnostic::data(self.line, message));
            }
            (RecordEnd::Lf, _, LF) | (RecordEnd::Cr, _, CR) | (RecordEnd::CrLf, true, LF) => self.line += 1,
            (RecordEnd::Lf, _, CR) => return Err(self.stray("a CR")),
            (RecordEnd::CrLf, true, _) => return Err(self.stray("a lone CR")),
            (RecordEnd::CrLf, false, LF) => return Err(self.stray("a lone LF")),
            (_, _, LF) => return Err(self.stray("an LF")),
            _ => {}
        }
        Ok(())
    }

    fn stray(&self, what: &str) -> Diagnostic {
        let advice = "Write STLF for lines that end in LF, STREAM CRLF for CR and LF, or STCR for CR.";
        Diagnostic::data(self.line, format!("it holds {what}, but the task says {}. {advice}", self.framing.record_end))
    }
}
