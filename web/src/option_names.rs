//! What the lists call each unit of position, length prefix, storage and encoding.

use fanfold_mapping::{Positions, RecordPrefix, Storage};

use crate::controls::named;

pub const UNITS: [(Positions, &str); 3] =
    [(Positions::Characters, "characters"), (Positions::Bytes, "bytes"), (Positions::Cells, "display cells")];

pub const PREFIXES: [(RecordPrefix, &str); 6] = [
    (RecordPrefix::Rdw, "z/OS RDW"),
    (RecordPrefix::RdwExclusive, "RDW, not counting itself"),
    (RecordPrefix::RdwLittle, "RDW, little-endian"),
    (RecordPrefix::RdwLittleExclusive, "RDW, little-endian, not counting itself"),
    (RecordPrefix::Length, "4-byte length"),
    (RecordPrefix::LengthLittle, "4-byte length, little-endian"),
];

pub const STORAGES: [(Storage, &str); 6] = [
    (Storage::Zoned, "zoned"),
    (Storage::Packed, "packed, COMP-3"),
    (Storage::Binary, "binary, COMP"),
    (Storage::Bcd, "packed with no sign, COMP-6"),
    (Storage::HexFloat, "IBM floating point"),
    (Storage::Float, "IEEE floating point"),
];

/// Labels for `encoding`, with the names that people know them by.
const ENCODINGS: [(&str, &str); 54] = [
    ("utf-8", "UTF-8"),
    ("windows-1252", "Windows-1252"),
    ("iso-8859-1", "ISO-8859-1"),
    ("iso-8859-15", "ISO-8859-15"),
    ("us-ascii", "ASCII"),
    ("utf-16le", "UTF-16LE"),
    ("utf-16be", "UTF-16BE"),
    ("shift_jis", "Shift_JIS"),
    ("euc-jp", "EUC-JP"),
    ("iso-2022-jp", "ISO-2022-JP"),
    ("gbk", "GBK"),
    ("gb18030", "GB18030"),
    ("big5", "Big5"),
    ("euc-kr", "EUC-KR"),
    ("windows-1250", "Windows-1250, Central European"),
    ("windows-1251", "Windows-1251, Cyrillic"),
    ("windows-1253", "Windows-1253, Greek"),
    ("windows-1254", "Windows-1254, Turkish"),
    ("windows-1255", "Windows-1255, Hebrew"),
    ("windows-1256", "Windows-1256, Arabic"),
    ("windows-1257", "Windows-1257, Baltic"),
    ("windows-1258", "Windows-1258, Vietnamese"),
    ("windows-874", "Windows-874, Thai"),
    ("iso-8859-2", "ISO-8859-2, Central European"),
    ("iso-8859-5", "ISO-8859-5, Cyrillic"),
    ("iso-8859-7", "ISO-8859-7, Greek"),
    ("iso-8859-8", "ISO-8859-8, Hebrew"),
    ("koi8-r", "KOI8-R"),
    ("koi8-u", "KOI8-U"),
    ("macintosh", "Mac Roman"),
    ("cp437", "DOS 437"),
    ("cp850", "DOS 850"),
    ("ibm866", "DOS 866, Cyrillic"),
    ("cp037", "EBCDIC 037, US"),
    ("cp1140", "EBCDIC 1140, US with €"),
    ("cp1141", "EBCDIC 1141, German with €"),
    ("cp1147", "EBCDIC 1147, French with €"),
    ("cp1148", "EBCDIC 1148, international with €"),
    ("cp1047", "EBCDIC 1047, z/OS Unix"),
    ("cp500", "EBCDIC 500, international"),
    ("cp273", "EBCDIC 273, German"),
    ("cp277", "EBCDIC 277, Danish, Norwegian"),
    ("cp278", "EBCDIC 278, Finnish, Swedish"),
    ("cp280", "EBCDIC 280, Italian"),
    ("cp284", "EBCDIC 284, Spanish"),
    ("cp285", "EBCDIC 285, UK"),
    ("cp297", "EBCDIC 297, French"),
    ("cp870", "EBCDIC 870, Central European"),
    ("cp871", "EBCDIC 871, Icelandic"),
    ("cp875", "EBCDIC 875, Greek"),
    ("cp1025", "EBCDIC 1025, Cyrillic"),
    ("cp1026", "EBCDIC 1026, Turkish"),
    ("cp930", "EBCDIC 930, Japanese with katakana"),
    ("cp939", "EBCDIC 939, Japanese with small letters"),
];

/// The common encodings, and `current` if it is not one of them.
pub fn encodings(current: &str) -> Vec<(String, String)> {
    let mut options: Vec<(String, String)> =
        named(&ENCODINGS).into_iter().map(|(label, name)| (label.into(), name)).collect();
    if options.iter().all(|(label, _)| label != current) {
        options.push((current.into(), current.into()));
    }
    options
}
