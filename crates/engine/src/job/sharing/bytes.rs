//! The way in which readers get at any place in a file.

use fanfold_protocol::Diagnostic;

/// The host's way into the job's files, which must be ordinary ones.
pub trait Bytes {
    fn size(&mut self, file: usize) -> Result<u64, Diagnostic>;

    /// Reads from an offset, and gives the number of bytes: 0 at the end only.
    fn read_at(&mut self, file: usize, offset: u64, buffer: &mut [u8]) -> Result<usize, Diagnostic>;
}

/// Reads until the window is full or the file ends.
pub fn fill<'a>(
    bytes: &mut impl Bytes,
    file: usize,
    offset: u64,
    window: &'a mut [u8],
) -> Result<&'a [u8], Diagnostic> {
    let mut len = 0;
    while len < window.len()
        && let read @ 1.. = bytes.read_at(file, offset + len as u64, &mut window[len..])?
    {
        len += read;
    }
    Ok(&window[..len])
}
