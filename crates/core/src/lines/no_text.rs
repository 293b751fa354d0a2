//! Files that start as some other format does, and so hold no lines.

use fanfold_protocol::{Code, Diagnostic};

const UNPACK: &str = "Unpack it first.";
const EXPORT: &str = "Export it as text or CSV.";
const ASK: &str = "Ask for the data as text.";

/// Where each signature stands, its bytes, what it shows, and what to do. None is a likely start of a text.
const SIGNATURES: [(usize, &[u8], &str, &str); 27] = [
    (0, b"\x89PNG", "a PNG picture", ASK),
    (0, b"\xFF\xD8\xFF", "a JPEG picture", ASK),
    (0, b"GIF87a", "a GIF picture", ASK),
    (0, b"GIF89a", "a GIF picture", ASK),
    (0, b"II*\0", "a TIFF picture", ASK),
    (0, b"MM\0*", "a TIFF picture", ASK),
    (8, b"WEBPVP8", "a WebP picture", ASK),
    (4, b"ftypheic", "a HEIC picture", ASK),
    (0, b"%PDF-", "a PDF inside an archive", UNPACK),
    (0, b"PK\x03\x04", "a zip or a workbook inside an archive", UNPACK),
    (0, b"\xD0\xCF\x11\xE0", "an Office file inside an archive", UNPACK),
    (0, b"\x1F\x8B\x08", "a gzip archive inside another", UNPACK),
    (4, b"1AY&SY", "a bzip2 archive", UNPACK),
    (0, b"\xFD7zXZ\0", "an xz archive", UNPACK),
    (0, b"\x28\xB5\x2F\xFD", "a Zstandard archive", UNPACK),
    (0, b"\x04\x22\x4D\x18", "an LZ4 archive", UNPACK),
    (0, b"\x1F\x9D\x90", "a Unix .Z archive", UNPACK),
    (0, b"7z\xBC\xAF", "a 7-Zip archive", UNPACK),
    (0, b"Rar!\x1A\x07", "a RAR archive", UNPACK),
    (257, b"ustar\0", "a tar archive", UNPACK),
    (257, b"ustar  \0", "a tar archive", UNPACK),
    (0, b"PAR1\x15", "a Parquet file", EXPORT),
    (0, b"ARROW1\0", "an Arrow file", EXPORT),
    (0, b"Obj\x01", "an Avro file", EXPORT),
    (0, b"SQLite format 3\0", "an SQLite database", EXPORT),
    (4, b"Standard Jet DB", "an Access database", EXPORT),
    (4, b"Standard ACE DB", "an Access database", EXPORT),
];
/// Where the furthest signature, that of tar, ends.
const REACH: usize = 265;

/// The first line, as far as any signature reaches. A program's first line may be all that comes for a while.
fn opening(head: &[u8]) -> &[u8] {
    let head = &head[..head.len().min(REACH)];
    head.split(|&byte| byte == b'\n').next().unwrap_or(head)
}

pub fn can_tell(head: &[u8]) -> bool {
    head.len() >= REACH || opening(head).len() < head.len()
}

pub fn refusal_of_no_text(head: &[u8]) -> Option<Diagnostic> {
    let head = opening(head);
    let (_, _, what, advice) =
        SIGNATURES.iter().find(|(at, bytes, ..)| head.get(*at..).is_some_and(|rest| rest.starts_with(bytes)))?;
    let message = format!("this is {what}, which Fanfold does not read. {advice}");
    Some(Diagnostic::refusal(Code::NotText, message).with_value("format", what))
}
