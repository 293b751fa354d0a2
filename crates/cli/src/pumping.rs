//! The loop that reads and writes for a job.

use fanfold_engine::{Job, Step, Stream};
use fanfold_protocol::Diagnostic;
use indicatif::ProgressBar;

use crate::report::Halt;
use crate::sources::{Source, check_unchanged};

/// Bytes that are read at a time.
pub const BUFFER_BYTES: usize = 128 << 10;

/// Runs a job to its end.
pub fn pump(
    job: &mut Job,
    sources: &mut [Source],
    bar: &ProgressBar,
    write: impl FnMut(Stream, &[u8]) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let mut buffer = vec![0; BUFFER_BYTES];
    let result = drive(job, bar, write, |job, source| feed(job, &mut sources[source], &mut buffer, bar));
    check_unchanged(sources).map_err(Halt::from).and(result)
}

/// As [`pump`], with `supply` to answer the job's need of a source.
pub fn drive(
    job: &mut Job,
    bar: &ProgressBar,
    mut write: impl FnMut(Stream, &[u8]) -> Result<(), Halt>,
    mut supply: impl FnMut(&mut Job, usize) -> Result<(), Diagnostic>,
) -> Result<(), Halt> {
    loop {
        match job.step()? {
            Step::Need { source, .. } => supply(job, source)?,
            Step::Output(stream) => write(stream, job.output())?,
            Step::Progress => {
                if let Some(share) = job.share_written() {
                    bar.set_message(format!(", {:.0}% written", share * 100.0));
                }
            }
            Step::Done => return Ok(()),
        }
    }
}

/// Gives a job the next bytes of a source.
pub fn feed(job: &mut Job, source: &mut Source, buffer: &mut [u8], bar: &ProgressBar) -> Result<(), Diagnostic> {
    match source.read(buffer)? {
        [] => job.end_source(),
        bytes => {
            job.feed(bytes);
            bar.inc(bytes.len() as u64);
        }
    }
    Ok(())
}
