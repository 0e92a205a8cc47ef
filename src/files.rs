//! Files that survive a kill: atomic replacement, locks, and the envelope of our binary formats.

use std::fs::{self, File};
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use crate::error::{At, Error, Result, bail};

/// Replaces `path` with what `write` produces, or leaves it untouched.
pub(crate) fn write_atomically<T>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> Result<T>,
) -> Result<T> {
    let replace = || {
        let existing = fs::metadata(path).ok();
        // A device or a pipe is written to, never replaced.
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return flushed(&File::options().write(true).open(path)?, write);
        }
        // Follow a link, so that it still points at the new content.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
        let temporary = tempfile::Builder::new()
            .prefix(".outflank-")
            .make_in(folder.unwrap_or(Path::new(".")), |name| File::create_new(name))?;
        let value = flushed(temporary.as_file(), write)?;
        if let Some(metadata) = existing {
            temporary.as_file().set_permissions(metadata.permissions())?;
        }
        temporary.as_file().sync_all()?;
        temporary.persist(&target).map_err(|failure| failure.error)?;
        Ok(value)
    };
    replace().at(path.display())
}

fn flushed<T>(file: &File, write: impl FnOnce(&mut BufWriter<&File>) -> Result<T>) -> Result<T> {
    let mut output = BufWriter::new(file);
    let value = write(&mut output)?;
    output.flush()?;
    Ok(value)
}

pub(crate) fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    write_atomically(path, |output| Ok(output.write_all(bytes)?))
}

/// Reads a whole file, refusing one of more than `limit` bytes.
pub(crate) fn read_limited(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes))
        .at(path.display())?;
    if bytes.len() > limit {
        bail!("{}: the file is larger than the limit of {limit} bytes", path.display());
    }
    Ok(bytes)
}

/// `path` with `suffix` added to its whole name.
pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Takes the writer's lock on an open file. The system frees it when the process ends.
pub(crate) fn lock(file: &File) -> Result<()> {
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => bail!("another process is writing it"),
        Err(fs::TryLockError::Error(error)) if error.kind() != std::io::ErrorKind::Unsupported => {
            Err(error.into())
        }
        _ => Ok(()),
    }
}

/// Opens a file that grows by whole entries, and locks it against a second writer.
pub(crate) fn open_log(path: &Path) -> Result<File> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
    file.map_err(Error::from).and_then(|file| lock(&file).map(|()| file)).at(path.display())
}

/// One of our binary formats. Each file starts with the magic word and the version.
pub(crate) struct Format {
    pub(crate) name: &'static str,
    pub(crate) magic: &'static [u8; 8],
    pub(crate) version: u32,
}

impl Format {
    pub(crate) const HEADER_LEN: usize = 12;

    pub(crate) fn header(&self) -> Vec<u8> {
        [self.magic.as_slice(), &self.version.to_le_bytes()].concat()
    }

    /// What follows the header.
    pub(crate) fn body<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8]> {
        let Some(rest) = bytes.strip_prefix(self.magic) else {
            bail!(
                "not an Outflank {} file: it does not start with {}",
                self.name,
                self.magic.escape_ascii()
            );
        };
        let mut fields = Fields(rest);
        match fields.take::<u32>()? {
            version if version == self.version => Ok(fields.0),
            version => bail!(
                "{} format version {version}, but this release reads {}",
                self.name,
                self.version
            ),
        }
    }

    /// A whole file: header, one block.
    pub(crate) fn seal(&self, parts: &[&[u8]]) -> Vec<u8> {
        [self.header(), block(&parts.concat())].concat()
    }

    /// The content of a file made by [`Self::seal`].
    pub(crate) fn unseal<'a>(&self, bytes: &'a [u8]) -> Result<Fields<'a>> {
        let mut fields = Fields(self.body(bytes)?);
        let content = fields.block()?;
        fields.finish()?;
        Ok(Fields(content))
    }
}

/// `content` behind its length and checksum.
pub(crate) fn block(content: &[u8]) -> Vec<u8> {
    [&(content.len() as u32).to_le_bytes(), &crc32fast::hash(content).to_le_bytes(), content]
        .concat()
}

// Numbers are stored as they lie in memory.
const _: () = assert!(cfg!(target_endian = "little"), "the file formats are little-endian");

/// Reads little-endian fields off the front of a slice.
pub(crate) struct Fields<'a>(pub(crate) &'a [u8]);

impl<'a> Fields<'a> {
    pub(crate) fn bytes(&mut self, len: usize) -> Result<&'a [u8]> {
        let Some((taken, rest)) = self.0.split_at_checked(len) else {
            bail!("the file is cut short: {} bytes are missing", len - self.0.len());
        };
        self.0 = rest;
        Ok(taken)
    }

    pub(crate) fn take<T: bytemuck::Pod>(&mut self) -> Result<T> {
        self.bytes(size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    pub(crate) fn fill<T: bytemuck::Pod>(&mut self, target: &mut [T]) -> Result<()> {
        let source = self.bytes(size_of_val(target))?;
        bytemuck::cast_slice_mut(target).copy_from_slice(source);
        Ok(())
    }

    /// The content of a [`block`].
    pub(crate) fn block(&mut self) -> Result<&'a [u8]> {
        let [len, checksum] = self.take::<[u32; 2]>()?;
        let content = self.bytes(len as usize)?;
        if crc32fast::hash(content) != checksum {
            bail!("the file is damaged: its checksum does not match");
        }
        Ok(content)
    }

    pub(crate) fn finish(&self) -> Result<()> {
        if !self.0.is_empty() {
            bail!("the file is damaged: it has {} bytes too many", self.0.len());
        }
        Ok(())
    }
}
