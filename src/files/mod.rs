//! Files that survive a kill or a slip of the hand: the rule for replacing one, locks, and the
//! envelope of our binary formats.

pub(crate) mod cells;
mod destination;
mod draft;
pub(crate) mod stream;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

#[cfg(feature = "cli")]
pub(crate) use destination::is_among;
pub(crate) use destination::{Destination, Kind, Signature, head, is_same};
pub(crate) use draft::Draft;

use crate::error::{At, Result, bail, error};

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `path`, and each name that its links lead to in turn.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MOST_LINKS: usize = 40;
    let next = |name: &PathBuf| Some(folder_of(name).join(fs::read_link(name).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS)
}

/// Where the file of `path` is or will be, behind all links, even a dangling one.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| {
        let last = links(path).last().unwrap_or_default();
        match (fs::canonicalize(folder_of(&last)), last.file_name()) {
            (Ok(folder), Some(name)) => folder.join(name),
            _ => last,
        }
    })
}

/// Where the program saves games and what it has learnt, unless the user says otherwise.
#[cfg(feature = "cli")]
pub(crate) fn data_folder() -> Result<PathBuf> {
    let chosen = std::env::var_os("OUTFLANK_DATA").filter(|path| !path.is_empty());
    chosen
        .map(PathBuf::from)
        .or_else(|| Some(dirs::data_dir()?.join("outflank")))
        .ok_or_else(|| error!("there is no data folder: set OUTFLANK_DATA"))
}

/// Reads a whole file, refusing one of more than `limit` bytes.
pub(crate) fn read_limited(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes))
        .at(path.display())?;
    if bytes.len() > limit {
        return Err(error!("the file is larger than the limit of {limit} bytes"))
            .at(path.display());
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
        Err(fs::TryLockError::WouldBlock) => bail!(Refused: "another process is writing it"),
        Err(fs::TryLockError::Error(error)) if !has_no_locks(&error) => Err(error.into()),
        _ => Ok(()),
    }
}

fn has_no_locks(error: &io::Error) -> bool {
    // So says NFS without its lock daemon.
    #[cfg(unix)]
    if rustix::io::Errno::from_io_error(error) == Some(rustix::io::Errno::NOLCK) {
        return true;
    }
    error.kind() == io::ErrorKind::Unsupported
}

/// Opens a file that grows by whole entries, and locks it against a second writer.
pub(crate) fn open_log(path: &Path) -> Result<File> {
    if fs::metadata(path).is_ok_and(|found| found.is_file() && found.permissions().readonly()) {
        return Err(error!(Refused: "the file is read-only")).at(path.display());
    }
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
    file.map_err(outflank::Error::from)
        .and_then(|file| lock(&file).map(|()| file))
        .at(path.display())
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

/// The length and the checksum that a [`block`] starts with.
pub(crate) type BlockLead = [u8; 8];

/// The length of the block that starts with `lead`, if it fits in the `room` that its file has left.
/// A kill can leave a last block that does not.
pub(crate) fn whole_block_len(lead: BlockLead, room: u64) -> Option<usize> {
    let len = lead.len() as u64 + u64::from(bytemuck::cast::<_, [u32; 2]>(lead)[0]);
    len.try_into().ok().filter(|_| len <= room)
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
