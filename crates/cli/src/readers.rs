//! `--readers` and `--part`: the threads that read pieces of the input, and the way of their results to the job.
//!
//! Each thread takes the next piece and, under the same lock, queues a channel for its portions. The job drains those
//! channels in the queue's order, so the output is that of one reader. All channels are bounded, which holds the
//! threads back. Whichever side ends must drop its end of them, or the other waits for ever.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, MutexGuard, PoisonError};

use fanfold_engine::{Bytes, Helpers, Job, Joiner, Part, Piece, PieceReader, Pieces, Portion, Reading, Stream, Task};
use fanfold_protocol::{Diagnostic, DiagnosticKind};
use indicatif::ProgressBar;

use crate::pumping::{BUFFER_BYTES, drive, feed, pump};
use crate::report::{Halt, host_error};
use crate::scratch::Memory;
use crate::sources::{Source, check_unchanged};

const PIECE_BYTES: u64 = 2 << 20;
/// How far a reader may get ahead of the job in one piece, which may be a whole file.
const PORTIONS_AHEAD: usize = 32;
/// As much as a main thread usually has.
const STACK_BYTES: usize = 8 << 20;

#[derive(clap::Args)]
pub struct Readers {
    /// Threads that read pieces of a file, or several files, side by side [default: one for each core]
    #[arg(long, value_name = "N")]
    readers: Option<NonZeroU16>,
    /// Convert only the Kth of N shares of the file; rejects then give byte offsets
    #[arg(long, value_name = "K/N")]
    part: Option<Part>,
}

impl Readers {
    /// As [`pump`], with several readers where the job and its files allow them.
    pub fn pump(
        &self,
        job: &mut Job,
        sources: &mut [Source],
        bar: &ProgressBar,
        write: impl FnMut(Stream, &[u8]) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let count = self
            .readers
            .map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), |count| count.get().into());
        job.take_helpers(Helpers::new(move |tasks| side_by_side(tasks, count)));
        let reading = match self.part {
            Some(part) => Some(job.reading_of_part(part)?),
            None => job.reading().filter(|_| count > 1),
        };
        let ordinary = |source: &Source| source.path.clone().filter(|_| source.size.is_some());
        let paths: Vec<Option<PathBuf>> = sources.iter().map(ordinary).collect();
        let Some(reading) = reading.filter(|reading| reading.files().iter().all(|&file| paths[file].is_some())) else {
            return match self.part {
                Some(_) => Err(Diagnostic::mapping(
                    "--part must jump into the file, which a pipe does not allow. Name a file.",
                )
                .into()),
                None => pump(job, sources, bar, write),
            };
        };
        let mut pieces = reading.pieces(PIECE_BYTES);
        let first = pieces.next(&mut Files { paths: &paths, open: None })?;
        let count = match (pieces.is_empty(), self.part) {
            (true, None) => return pump(job, sources, bar, write),
            (true, Some(_)) => 1,
            (false, _) => count,
        };
        job.share();
        let (sender, queue) = sync_channel(count);
        let pool = ReaderPool {
            reading: &reading,
            paths: &paths,
            work: Mutex::new(Some(Work { first, pieces, queue: sender })),
            spent: Mutex::default(),
        };
        let result = pool.run(count, queue, job, sources, bar, write);
        check_unchanged(sources)?;
        match result {
            Err(Halt::Failed(error)) if self.part.is_some() => Err(at_offset(error).into()),
            other => other,
        }
    }
}

fn side_by_side(tasks: Vec<Task>, threads: usize) {
    let others = threads.min(tasks.len()).saturating_sub(1);
    let tasks = Mutex::new(tasks.into_iter());
    let work = || std::iter::from_fn(|| locked(&tasks).next()).for_each(|task| task());
    std::thread::scope(|scope| {
        // A thread that cannot be started leaves its share to the others.
        (0..others).for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, work)));
        work();
    });
}

/// In a part, what stands for a line's number is its offset.
fn at_offset(mut error: Diagnostic) -> Diagnostic {
    if let Some(offset) = error.place.line.take() {
        error.message = format!("in the line at byte offset {offset}, {}", error.message);
    }
    error
}

/// The portions of each piece, in the pieces' order.
type Queue = Receiver<Result<Receiver<Portion>, Diagnostic>>;

struct Work<'a> {
    first: Option<Piece>,
    pieces: Pieces<'a>,
    queue: SyncSender<Result<Receiver<Portion>, Diagnostic>>,
}

struct ReaderPool<'a> {
    reading: &'a Reading,
    paths: &'a [Option<PathBuf>],
    /// None once a reader has stopped, which closes the queue.
    work: Mutex<Option<Work<'a>>>,
    spent: Mutex<Vec<Portion>>,
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the work however a reader ends, so that the job never waits for a piece that nobody will read.
struct StopOnDrop<'a, 'b>(&'a ReaderPool<'b>);

impl Drop for StopOnDrop<'_, '_> {
    fn drop(&mut self) {
        *locked(&self.0.work) = None;
    }
}

impl ReaderPool<'_> {
    fn run(
        &self,
        count: usize,
        queue: Queue,
        job: &mut Job,
        sources: &mut [Source],
        bar: &ProgressBar,
        write: impl FnMut(Stream, &[u8]) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        std::thread::scope(|scope| {
            // When the job ends these are dropped, and each reader stops at the next thing that it would send.
            let (queue, mut portions, mut buffer) = (queue, None, vec![0; BUFFER_BYTES]);
            for _ in 0..count {
                let started = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || self.read());
                started.map_err(|error| host_error("start a reader (try fewer --readers)", error))?;
            }
            let mut joiner = Joiner::new(self.reading, Memory::default().scratch())?;
            let mut files = Files { paths: self.paths, open: None };
            let mut is_shared = vec![false; sources.len()];
            self.reading.files().iter().for_each(|&file| is_shared[file] = true);
            drive(job, bar, write, |job, source| {
                if !is_shared[source] {
                    return feed(job, &mut sources[source], &mut buffer, bar);
                }
                let lost = |_| Diagnostic::new(DiagnosticKind::Host, "a reader stopped before its work was done");
                let bytes_read = joiner.supply(job, &mut files, |portion, _| {
                    let piece = portions.take().map_or_else(|| queue.recv().map_err(lost)?, Ok)?;
                    let spent = std::mem::replace(portion, piece.recv().map_err(lost)?);
                    locked(&self.spent).push(spent);
                    portions = (!portion.ends_piece).then_some(piece);
                    Ok(())
                });
                bytes_read.map(|bytes| bar.inc(bytes))
            })
        })
    }

    /// One reader's thread.
    fn read(&self) -> Option<()> {
        let (_stop, mut files) = (StopOnDrop(self), Files { paths: self.paths, open: None });
        let mut reader = match PieceReader::new(self.reading, Memory::default().scratch()) {
            Ok(reader) => reader,
            Err(error) => return locked(&self.work).as_ref()?.queue.send(Err(error)).ok(),
        };
        loop {
            let (piece, portions) = self.take_piece(&mut files)?;
            reader.start(piece, &mut files);
            let mut has_ended = false;
            while !has_ended {
                let mut portion = locked(&self.spent).pop().unwrap_or_default();
                reader.read(&mut portion, &mut files);
                has_ended = portion.ends_piece;
                portions.send(portion).ok()?;
            }
        }
    }

    /// The next piece, and where its portions go. It joins the queue under the lock, which keeps the order.
    fn take_piece(&self, files: &mut Files) -> Option<(Piece, SyncSender<Portion>)> {
        let mut work = locked(&self.work);
        let Work { first, pieces, queue } = work.as_mut()?;
        let (sender, receiver) = sync_channel(PORTIONS_AHEAD);
        let piece = first.take().map(Ok).or_else(|| pieces.next(files).transpose())?;
        queue.send(piece.as_ref().map(|_| receiver).map_err(Diagnostic::clone)).ok()?;
        Some((piece.ok()?, sender))
    }
}

/// The job's ordinary files, of which one is open at a time.
struct Files<'a> {
    paths: &'a [Option<PathBuf>],
    open: Option<(usize, File)>,
}

impl Files<'_> {
    fn with<T>(&mut self, number: usize, act: impl FnOnce(&mut File) -> std::io::Result<T>) -> Result<T, Diagnostic> {
        let path = self.paths[number].as_ref().expect("readers get ordinary files only");
        let failed = |error| host_error(format_args!("read {}", path.display()), error);
        let open = self.open.take().filter(|(open, _)| *open == number);
        let file = open.map_or_else(|| File::open(path), |(_, file)| Ok(file)).map_err(failed)?;
        act(&mut self.open.insert((number, file)).1).map_err(failed)
    }
}

impl Bytes for Files<'_> {
    fn size(&mut self, file: usize) -> Result<u64, Diagnostic> {
        self.with(file, |file| Ok(file.metadata()?.len()))
    }

    fn read_at(&mut self, file: usize, offset: u64, buffer: &mut [u8]) -> Result<usize, Diagnostic> {
        self.with(file, |file| file.seek(SeekFrom::Start(offset)).and_then(|_| file.read(buffer)))
    }
}
