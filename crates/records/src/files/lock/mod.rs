//! The lock that keeps a second writer away from a file. Readers never have to wait for it.
//!
//! It is held on the file itself, and the system frees it when the process ends.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use outflank_core::error::{At, Error, Result, bail, error};

use super::paths::resolve;
use super::reading::has_content;

#[cfg(windows)]
mod windows;
#[cfg(windows)]
use windows::open_locked;

pub(super) const BUFFER_BYTES: usize = 1 << 16;

#[cfg(not(windows))]
type TemporaryFile = atomic_write_file::AtomicWriteFile;
/// On Windows the renaming may take several tries, and `AtomicWriteFile` allows only one.
#[cfg(windows)]
type TemporaryFile = tempfile::NamedTempFile;

pub(super) type NewContent = BufWriter<TemporaryFile>;

/// Starts the next content of a file. If it is never committed, it leaves nothing behind.
pub(super) fn new_content(path: &Path) -> Result<NewContent> {
    #[cfg(not(windows))]
    let file = TemporaryFile::open(resolve(path))?;
    #[cfg(windows)]
    let file = windows::temporary_file(&resolve(path))?;
    Ok(BufWriter::with_capacity(BUFFER_BYTES, file))
}

#[derive(Clone, Copy)]
enum Lock {
    /// No other process may write.
    Exclusive,
    /// Only processes with the same kind of lock may write.
    Shared,
}

fn busy() -> Error {
    error!(Refused: "another process is writing it")
}

#[cfg(not(windows))]
fn check_locking(outcome: Result<(), fs::TryLockError>) -> Result<()> {
    match outcome {
        Err(fs::TryLockError::WouldBlock) => Err(busy()),
        Err(fs::TryLockError::Error(cause)) if !has_no_locks(&cause) => Err(cause.into()),
        _ => Ok(()),
    }
}

#[cfg(not(windows))]
pub(super) fn has_no_locks(cause: &io::Error) -> bool {
    // NFS fails with this error when its lock daemon is not running.
    #[cfg(unix)]
    if rustix::io::Errno::from_io_error(cause) == Some(rustix::io::Errno::NOLCK) {
        return true;
    }
    cause.kind() == io::ErrorKind::Unsupported
}

#[cfg(not(windows))]
fn open_locked(path: &Path, options: &mut OpenOptions, lock: Lock) -> Result<File> {
    use same_file::Handle;
    let file = options.open(path)?;
    check_locking(match lock {
        Lock::Exclusive => file.try_lock(),
        Lock::Shared => file.try_lock_shared(),
    })?;
    // Another writer may have replaced the file between the opening and the locking.
    if Handle::from_file(file.try_clone()?)? != Handle::from_path(path)? {
        return Err(busy());
    }
    Ok(file)
}

fn for_writing() -> OpenOptions {
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    options
}

pub(super) fn is_read_only(path: &Path) -> bool {
    let is_denied = |cause: io::Error| cause.kind() == io::ErrorKind::PermissionDenied;
    fs::metadata(path).is_ok_and(|found| found.is_file() && found.permissions().readonly())
        || path.is_file() && File::options().write(true).open(path).is_err_and(is_denied)
}

/// Opens a file that grows by whole entries, and locks it against a second writer.
pub fn open_log(path: &Path) -> Result<File> {
    open_to_grow(path, &mut for_writing(), Lock::Exclusive)
}

/// Opens a file for appending. Other processes may append too, but none may get an exclusive lock.
pub fn open_shared_log(path: &Path) -> Result<File> {
    open_to_grow(path, File::options().read(true).append(true).create(true), Lock::Shared)
}

fn open_to_grow(path: &Path, options: &mut OpenOptions, lock: Lock) -> Result<File> {
    if is_read_only(path) {
        bail!(Refused: "{}: the file is read-only", path.display());
    }
    open_locked(path, options, lock).at(path.display())
}

fn open_to_replace(path: &Path) -> Result<File> {
    let mut options = for_writing();
    if is_read_only(path) {
        options.write(false).create(false);
    }
    open_locked(path, &mut options, Lock::Exclusive)
}

/// A file that this process alone may replace, for as long as this value lives.
#[derive(Debug)]
pub struct LockedFile {
    path: PathBuf,
    /// The handle that holds the lock. On Windows it is closed while the file is being replaced.
    file: Option<File>,
    /// Whether the file was created only so that it could be locked.
    is_placeholder: bool,
}

impl LockedFile {
    /// Locks a file that is to be updated. A missing file is created empty, and is removed again if
    /// nothing is written to it.
    pub fn open(path: &Path) -> Result<Self> {
        if path.is_dir() {
            return Err(error!(Refused: "it is a folder; name a file")).at(path.display());
        }
        if is_read_only(path) {
            return Err(error!(Refused: "the file is read-only")).at(path.display());
        }
        Self::open_even_if_read_only(path)
    }

    /// Like [`Self::open`], for a user who has given `--force`.
    pub fn open_even_if_read_only(path: &Path) -> Result<Self> {
        let is_placeholder = !path.exists();
        let file = open_to_replace(path).at(path.display())?;
        Ok(Self { path: path.into(), file: Some(file), is_placeholder })
    }

    /// Replaces the file with what `write` produces, in one step, or leaves it as it is.
    pub fn write<T>(&mut self, write: impl FnOnce(&mut NewContent) -> Result<T>) -> Result<T> {
        let name = self.path.display().to_string();
        let mut content = new_content(&self.path).at(&name)?;
        let value = write(&mut content).at(&name)?;
        self.commit(content).at(&name)?;
        Ok(value)
    }

    /// Replaces the file with `bytes`.
    pub fn save(&mut self, bytes: &[u8]) -> Result<()> {
        self.write(|content| Ok(content.write_all(bytes)?))
    }

    pub(super) fn commit(&mut self, content: NewContent) -> Result<()> {
        self.replace(content.into_inner().map_err(io::Error::from)?)?;
        self.is_placeholder = false;
        Ok(())
    }

    /// The new file is locked before it gets its name, so that no other writer can come between.
    #[cfg(not(windows))]
    fn replace(&mut self, content: TemporaryFile) -> Result<()> {
        let file = content.as_file().try_clone()?;
        check_locking(file.try_lock())?;
        content.commit()?;
        self.file = Some(file);
        Ok(())
    }
}

impl Drop for LockedFile {
    fn drop(&mut self) {
        if self.is_placeholder && !has_content(&self.path) {
            fs::remove_file(resolve(&self.path)).ok();
        }
        // A child process that is being started shares the lock, so closing would not free it.
        if let Some(file) = &self.file {
            file.unlock().ok();
        }
    }
}
