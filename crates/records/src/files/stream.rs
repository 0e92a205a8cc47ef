//! Names that stand for a stream: devices, pipes, and open descriptors such as `/dev/stdout`.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{self, Component, Path, Prefix};

use super::paths::{folder_of, links};

/// The number of the open descriptor that `path` names, as `/dev/stdout` names 1.
fn descriptor(path: &Path) -> Option<OsString> {
    let table = fs::canonicalize("/dev/fd").ok()?;
    let in_table = |name: &Path| fs::canonicalize(folder_of(name)).is_ok_and(|at| at == table);
    links(path).find(|name| in_table(name))?.file_name().map(Into::into)
}

/// Whether `path` is a name such as `NUL`, which Windows takes for a device in every folder.
fn is_windows_device(path: &Path) -> bool {
    let is_device = |first: Component| match first {
        Component::Prefix(prefix) => matches!(prefix.kind(), Prefix::DeviceNS(_)),
        _ => false,
    };
    path::absolute(path).is_ok_and(|full| full.components().next().is_some_and(is_device))
}

/// Whether `path` names a device, a pipe or an open descriptor, even one of a plain file.
pub fn is_stream(path: &Path) -> bool {
    match fs::metadata(path) {
        Ok(found) => !found.is_dir() && (!found.is_file() || descriptor(path).is_some()),
        // Such a device has no metadata.
        Err(_) => is_windows_device(path),
    }
}

/// Opens a stream to add to it, without cutting off what was written before.
pub fn open(path: &Path) -> io::Result<File> {
    // A copy of our own descriptor shares the shell's offset, so neither overwrites the other.
    #[cfg(unix)]
    match descriptor(path).as_ref().and_then(|number| number.to_str()) {
        Some("1") => {
            return Ok(std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?.into());
        }
        Some("2") => {
            return Ok(std::os::fd::AsFd::as_fd(&io::stderr()).try_clone_to_owned()?.into());
        }
        _ => {}
    }
    File::options().append(true).open(path)
}
