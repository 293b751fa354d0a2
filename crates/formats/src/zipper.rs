//! A zip that is written as a stream, from pieces that may have been packed side by side.
//!
//! Nothing can be rewritten once it is out, so a member's sizes follow its data, and whether it needs Zip64 must be
//! said when it starts.

use crc32fast::Hasher;
use fanfold_protocol::{Diagnostic, DiagnosticKind};

use crate::deflate::{Deflater, END};

/// Bytes in a member, past which it may need Zip64. Some tools still stumble on that, Excel among them.
pub const LARGE: u64 = 3_500_000_000;
/// Bytes that are packed at a time.
const PIECE_BYTES: usize = 256 << 10;

/// What a number of four bytes is if Zip64 has the true one.
const SEE_ZIP64: u64 = u32::MAX as u64;
/// The sizes follow the data, and the name is UTF-8.
const FLAGS: u64 = 1 << 3 | 1 << 11;
const DEFLATED: u64 = 8;
/// Midnight on 1 January 1980, so that the same table gives the same file.
const TIME: u64 = 0x21 << 16;
/// The versions of the format that a reader needs.
const PLAIN_VERSION: u64 = 20;
const ZIP64_VERSION: u64 = 45;
const MADE_ON_UNIX: u64 = 3 << 8 | ZIP64_VERSION;
const ORDINARY_FILE: u64 = 0o100_644 << 16;

/// What each part of a zip starts with.
const LOCAL_HEADER: &[u8] = b"PK\x03\x04";
const DATA_DESCRIPTOR: &[u8] = b"PK\x07\x08";
const DIRECTORY_ENTRY: &[u8] = b"PK\x01\x02";
const ZIP64_END: &[u8] = b"PK\x06\x06";
const ZIP64_END_LOCATOR: &[u8] = b"PK\x06\x07";
const DIRECTORY_END: &[u8] = b"PK\x05\x06";
/// The size of the Zip64 end record, after the number that says so.
const ZIP64_END_BYTES: u64 = 44;

/// A piece of a member.
pub struct Packed {
    bytes: Vec<u8>,
    crc: Hasher,
    /// Before it was packed.
    pub size: u64,
}

struct Member {
    name: String,
    is_large: bool,
    offset: u64,
    data_offset: u64,
    crc: Hasher,
    size: u64,
}

#[derive(Default)]
pub struct Zipper {
    /// What is yet to be taken, and the size of what has been.
    out: Vec<u8>,
    taken: u64,
    open: Option<Member>,
    /// What is too little for a piece.
    unpacked: Vec<u8>,
    deflater: Deflater,
    directory: Vec<u8>,
    members: u64,
    is_closed: bool,
}

impl Packed {
    pub fn new(bytes: &[u8], deflater: &mut Deflater) -> Self {
        let mut crc = Hasher::new();
        crc.update(bytes);
        Self { bytes: deflater.pack(bytes), crc, size: bytes.len() as u64 }
    }
}

/// Appends numbers of so many bytes each.
fn put(out: &mut Vec<u8>, numbers: &[(u64, usize)]) {
    numbers.iter().for_each(|(number, bytes)| out.extend_from_slice(&number.to_le_bytes()[..*bytes]));
}

/// The extra field that has these numbers in full, if there are any.
fn zip64_field(numbers: &[u64]) -> Vec<u8> {
    if numbers.is_empty() {
        return Vec::new();
    }
    // The field's tag and its size, in two bytes each.
    let head = [1, 0, 8 * numbers.len() as u8, 0].into_iter();
    head.chain(numbers.iter().flat_map(|number| number.to_le_bytes())).collect()
}

impl Member {
    /// What its own header and its entry in the directory share.
    fn describe(&self, crc: u32, [packed, size]: [u64; 2], extra: &[u8], out: &mut Vec<u8>) {
        let version = if extra.is_empty() { PLAIN_VERSION } else { ZIP64_VERSION };
        put(out, &[(version, 2), (FLAGS, 2), (DEFLATED, 2), (TIME, 4), (crc.into(), 4)]);
        put(out, &if self.is_large { [SEE_ZIP64; 2] } else { [packed, size] }.map(|size| (size, 4)));
        put(out, &[(self.name.len() as u64, 2), (extra.len() as u64, 2)]);
    }
}

impl Zipper {
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    fn offset(&self) -> u64 {
        self.taken + self.out.len() as u64
    }

    pub fn start(&mut self, name: &str, is_large: bool) -> Result<(), Diagnostic> {
        if u16::try_from(name.len()).is_err() {
            return Err(Diagnostic::new(DiagnosticKind::Host, "a file in a zip cannot have so long a name."));
        }
        self.end_member();
        let (name, offset) = (name.to_owned(), self.offset());
        let member = Member { name, is_large, offset, data_offset: 0, crc: Hasher::new(), size: 0 };
        let extra = zip64_field(if is_large { &[0, 0] } else { &[] });
        self.out.extend_from_slice(LOCAL_HEADER);
        member.describe(0, [0, 0], &extra, &mut self.out);
        self.out.extend(member.name.bytes().chain(extra));
        self.open = Some(Member { data_offset: self.offset(), ..member });
        Ok(())
    }

    /// Where pieces end depends on the bytes alone, and not on how they come.
    pub fn write(&mut self, mut bytes: &[u8]) {
        while let Some(rest) = bytes.split_off(..PIECE_BYTES - self.unpacked.len()) {
            self.unpacked.extend_from_slice(rest);
            self.pack_rest();
        }
        self.unpacked.extend_from_slice(bytes);
    }

    fn pack_rest(&mut self) {
        if !self.unpacked.is_empty() {
            let packed = Packed::new(&self.unpacked, &mut self.deflater);
            self.unpacked.clear();
            self.add(&packed);
        }
    }

    pub fn add(&mut self, piece: &Packed) {
        self.pack_rest();
        let member = self.open.as_mut().expect("a member was started");
        member.crc.combine(&piece.crc);
        member.size += piece.size;
        self.out.extend_from_slice(&piece.bytes);
    }

    fn end_member(&mut self) {
        self.pack_rest();
        let Some(member) = self.open.take() else { return };
        self.out.extend(END);
        let (crc, packed, size) = (member.crc.clone().finalize(), self.offset() - member.data_offset, member.size);
        let width = if member.is_large { 8 } else { 4 };
        self.out.extend_from_slice(DATA_DESCRIPTOR);
        put(&mut self.out, &[(crc.into(), 4), (packed, width), (size, width)]);

        let sizes = [size, packed].into_iter().filter(|_| member.is_large);
        let extra = zip64_field(&Vec::from_iter(sizes.chain(Some(member.offset).filter(|at| *at >= SEE_ZIP64))));
        let entry = &mut self.directory;
        entry.extend_from_slice(DIRECTORY_ENTRY);
        put(entry, &[(MADE_ON_UNIX, 2)]);
        member.describe(crc, [packed, size], &extra, entry);
        // It has no comment, is on the first disk, and is not marked as text.
        put(entry, &[(0, 6), (ORDINARY_FILE, 4), (member.offset.min(SEE_ZIP64), 4)]);
        entry.extend(member.name.bytes().chain(extra));
        self.members += 1;
    }

    pub fn close(&mut self) {
        self.end_member();
        let (start, size, members) = (self.offset(), self.directory.len() as u64, self.members);
        let (out, few) = (&mut self.out, members.min(u16::MAX.into()));
        out.append(&mut self.directory);
        if few == u64::from(u16::MAX) || start + size >= SEE_ZIP64 {
            out.extend_from_slice(ZIP64_END);
            put(out, &[(ZIP64_END_BYTES, 8), (MADE_ON_UNIX, 2), (ZIP64_VERSION, 2), (0, 8)]);
            put(out, &[(members, 8), (members, 8), (size, 8), (start, 8)]);
            out.extend_from_slice(ZIP64_END_LOCATOR);
            put(out, &[(0, 4), (start + size, 8), (1, 4)]);
        }
        out.extend_from_slice(DIRECTORY_END);
        put(out, &[(0, 4), (few, 2), (few, 2), (size.min(SEE_ZIP64), 4), (start.min(SEE_ZIP64), 4), (0, 2)]);
        self.is_closed = true;
    }

    pub fn drain_into(&mut self, out: &mut Vec<u8>) {
        self.taken += self.out.len() as u64;
        out.append(&mut self.out);
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Read, Seek, SeekFrom, Write};

    use super::*;

    fn zipped(mut zipper: Zipper, members: &[(String, Vec<u8>)], is_large: bool) -> Vec<u8> {
        for (name, bytes) in members {
            zipper.start(name, is_large).unwrap();
            bytes.chunks(100_000).for_each(|chunk| zipper.write(chunk));
        }
        zipper.close();
        zipper.out
    }

    fn unzipped(file: impl Read + Seek) -> Vec<(String, Vec<u8>)> {
        let mut zip = zip::ZipArchive::new(file).unwrap();
        let member = |place| {
            let (mut member, mut bytes) = (zip.by_index(place).unwrap(), Vec::new());
            member.read_to_end(&mut bytes).unwrap();
            (String::from_utf8(member.name_raw().into()).unwrap(), bytes)
        };
        (0..3).map(member).collect()
    }

    fn members() -> Vec<(String, Vec<u8>)> {
        let rows = (0..60_000).flat_map(|row| format!("row {row}\n").into_bytes());
        vec![("Köln.csv".into(), rows.collect()), ("empty".into(), Vec::new()), ("a/b".into(), b"text".into())]
    }

    #[test]
    fn another_reader_gets_the_members_back() {
        for is_large in [false, true] {
            assert!(unzipped(Cursor::new(zipped(Zipper::default(), &members(), is_large))) == members());
        }
    }

    /// Elsewhere a file with a hole may take all its size.
    #[cfg(unix)]
    #[test]
    fn members_may_stand_past_four_gigabytes() {
        let (mut file, taken) = (tempfile::tempfile().unwrap(), SEE_ZIP64 - 1000);
        file.seek(SeekFrom::Start(taken)).unwrap();
        file.write_all(&zipped(Zipper { taken, ..Zipper::default() }, &members(), false)).unwrap();
        assert!(unzipped(file) == members());
    }
}
