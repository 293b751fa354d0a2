//! A file that is being written beside the name that it will take.
//!
//! Where Linux allows it, the file has no name at all until it is whole, so nothing is left however the process ends.
//! Otherwise it has a hidden one, and is deleted on a failure and on any signal that can be caught.

use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once, PoisonError};

use tempfile::TempPath;

use super::paths::{behind_links, folder_of};

/// What shells report of a process that Ctrl+C has ended.
const INTERRUPTED: i32 = 130;

pub struct Unfinished {
    state: State,
    path: PathBuf,
}

enum State {
    #[cfg(target_os = "linux")]
    Nameless(File),
    Open(File, TempPath),
    Closed(TempPath),
}

/// A whole file, still under its hidden name.
pub struct Finished {
    hidden: TempPath,
    path: PathBuf,
}

impl Unfinished {
    /// `older` is the file that it will replace.
    pub fn create(path: &Path, older: Option<Metadata>, stays_open: bool) -> io::Result<Self> {
        if older.as_ref().is_some_and(|older| older.permissions().readonly()) {
            return Err(io::Error::other("the file is read-only"));
        }
        let path = behind_links(path)?;
        let mut options = File::options();
        options.write(true);
        // Nobody else may open it before it has the older file's access.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, if older.is_some() { 0o600 } else { 0o666 });

        #[cfg(target_os = "linux")]
        if let Some(file) = stays_open.then(|| nameless::create(folder_of(&path), options.clone())).flatten() {
            keep_access(&file, older);
            return Ok(Self { state: State::Nameless(file), path });
        }
        let (file, hidden) = hidden_beside(&path, |hidden| options.create_new(true).open(hidden))?;
        #[cfg(unix)]
        keep_access(&file, older);
        Ok(Self { state: if stays_open { State::Open(file, hidden) } else { State::Closed(hidden) }, path })
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match &mut self.state {
            #[cfg(target_os = "linux")]
            State::Nameless(file) => file.write_all(bytes),
            State::Open(file, _) => file.write_all(bytes),
            State::Closed(hidden) => File::options().append(true).open(hidden)?.write_all(bytes),
        }
    }

    pub fn finish(self) -> io::Result<Finished> {
        let hidden = match self.state {
            #[cfg(target_os = "linux")]
            State::Nameless(file) => hidden_beside(&self.path, |hidden| nameless::link(&file, hidden))?.1,
            // A network drive may tell only now that it is full.
            State::Open(file, hidden) => file.sync_data().map(|()| hidden)?,
            State::Closed(hidden) => hidden,
        };
        Ok(Finished { hidden, path: self.path })
    }
}

impl Finished {
    pub fn take_name(self) -> io::Result<()> {
        Ok(self.hidden.persist(self.path)?)
    }
}

fn hidden_beside<T>(path: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    let made = tempfile::Builder::new().prefix(".fanfold-").suffix(".partial").make_in(folder_of(path), make)?;
    delete_on_signal(made.path());
    Ok(made.into_parts())
}

fn delete_on_signal(path: &Path) {
    static HIDDEN: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    static HANDLER: Once = Once::new();
    let hidden = || HIDDEN.lock().unwrap_or_else(PoisonError::into_inner);
    hidden().push(path.into());
    // It is not set where a signal is ignored, as under nohup. Then the job goes on, as was asked.
    HANDLER.call_once(|| {
        let _ = ctrlc::try_set_handler(move || {
            hidden().iter().for_each(|path| drop(std::fs::remove_file(path)));
            std::process::exit(INTERRUPTED);
        });
    });
}

/// Gives a file the owner, the group and the mode of the one that it replaces, as far as the system allows.
#[cfg(unix)]
fn keep_access(file: &File, older: Option<Metadata>) {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    let Some(older) = older else { return };
    let _ = fchown(file, Some(older.uid()), None);
    // Another group must not gain what the older one could do.
    let kept = if fchown(file, None, Some(older.gid())).is_ok() { 0o777 } else { 0o707 };
    let _ = file.set_permissions(PermissionsExt::from_mode(older.mode() & kept));
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::fs::{File, OpenOptions};
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::OpenOptionsExt;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, OFlags, linkat};

    /// None where the file system has no such files, or they could not be named later.
    pub fn create(folder: &Path, mut options: OpenOptions) -> Option<File> {
        let file = options.custom_flags(OFlags::TMPFILE.bits().cast_signed()).open(folder).ok()?;
        descriptor(&file).exists().then_some(file)
    }

    pub fn link(file: &File, name: &Path) -> std::io::Result<()> {
        Ok(linkat(CWD, descriptor(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn descriptor(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}
