//! Locks and replaces files by the rules of Windows.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;
use std::time::{Duration, Instant};

use outflank_core::error::{Result, bail};

use super::{Lock, LockedFile, TemporaryFile, busy, open_to_replace};
use crate::files::paths::{folder_of, resolve};

const SHARE_READ_AND_DELETE: u32 = 0x1 | 0x4;
const ACCESS_DENIED: i32 = 5;
const SHARING_VIOLATION: i32 = 32;

/// How long a writer waits for other programs to close the file, and how often it tries meanwhile.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
const BETWEEN_TRIES: Duration = Duration::from_millis(20);

/// A lock would keep readers out too, so the file is opened without sharing writes.
pub(super) fn open_locked(path: &Path, options: &mut OpenOptions, lock: Lock) -> Result<File> {
    if matches!(lock, Lock::Exclusive) {
        options.share_mode(SHARE_READ_AND_DELETE);
    }
    options.open(path).map_err(|cause| match cause.raw_os_error() {
        Some(SHARING_VIOLATION) => busy(),
        _ => cause.into(),
    })
}

/// Creates a file beside `path`. `NamedTempFile::new_in` would give it Windows' attribute for
/// temporary files, which it would keep after it is renamed.
pub(super) fn temporary_file(path: &Path) -> io::Result<TemporaryFile> {
    tempfile::Builder::new().make_in(folder_of(path), |name| File::create_new(name))
}

fn is_in_use(cause: &io::Error) -> bool {
    matches!(cause.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

impl LockedFile {
    /// Tries several times, because a file usually cannot be replaced while a reader has it open.
    /// A browser or a virus scanner soon closes it again, and must not end a long job.
    pub(super) fn replace(&mut self, content: TemporaryFile) -> Result<()> {
        content.as_file().sync_all()?;
        let content = content.into_temp_path();
        let deadline = Instant::now() + LONGEST_WAIT;
        let real_path = resolve(&self.path);
        loop {
            // FAT, exFAT and many network drives replace no file that is open, even by its writer.
            self.file = None;
            let renamed = rename_over(&content, &real_path);
            self.file = Some(open_to_replace(&self.path)?);
            match renamed {
                Err(cause) if is_in_use(&cause) => {}
                _ => return Ok(renamed?),
            }
            if Instant::now() >= deadline {
                bail!(Refused: "another program has it open, or you may not replace it");
            }
            std::thread::sleep(BETWEEN_TRIES);
        }
    }
}

/// Windows replaces no file that is read-only, so that flag is cleared for the moment.
fn rename_over(new: &Path, old: &Path) -> io::Result<()> {
    let permissions = fs::metadata(old)?.permissions();
    let mut writable = permissions.clone();
    #[expect(clippy::permissions_set_readonly_false, reason = "it is one flag on Windows")]
    writable.set_readonly(false);
    let renamed = fs::set_permissions(old, writable).and_then(|()| fs::rename(new, old));
    fs::set_permissions(old, permissions)?;
    renamed
}
