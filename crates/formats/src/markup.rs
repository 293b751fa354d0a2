//! Text inside XML, for XML files and for Excel's.

use std::io::Write;

/// The bytes that may need an escape, besides control characters. 0xEF starts U+FFFE and U+FFFF, which XML lacks.
pub const ESCAPED: [u8; 5] = [b'&', b'<', b'>', b'"', 0xEF];

/// Appends `text` so that it reads back the same in an element or between double quotes. XML has no way
/// to write most control characters, so they become `_x001B_`, as in Office's files.
pub fn escape(text: &[u8], out: &mut Vec<u8>) {
    let may_need_escape = |&byte: &u8| byte < b' ' || ESCAPED.into_iter().any(|escaped| escaped == byte);
    if !text.iter().any(may_need_escape) {
        return out.extend_from_slice(text);
    }
    for character in String::from_utf8_lossy(text).chars() {
        match character {
            '&' => out.write_all(b"&amp;"),
            '<' => out.write_all(b"&lt;"),
            '>' => out.write_all(b"&gt;"),
            '"' => out.write_all(b"&quot;"),
            '\t' | '\n' | '\r' => write!(out, "&#{};", u32::from(character)),
            ..' ' | '\u{FFFE}' | '\u{FFFF}' => write!(out, "_x{:04X}_", u32::from(character)),
            _ => write!(out, "{character}"),
        }
        .expect("a Vec takes any bytes");
    }
}

pub fn escaped(text: &str) -> String {
    let mut out = Vec::new();
    escape(text.as_bytes(), &mut out);
    String::from_utf8_lossy(&out).into_owned()
}
