//! Resolves paths and symbolic links, and tells whether two paths name the same file.

use std::fs;
use std::path::{Path, PathBuf};

use same_file::Handle;

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `path`, and each name that its links lead to in turn.
pub(super) fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MOST_LINKS: usize = 40;
    let next = |name: &PathBuf| Some(folder_of(name).join(fs::read_link(name).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS)
}

/// The real location of `path` after following all symbolic links. The file need not exist.
pub fn resolve(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| {
        let last = links(path).last().unwrap_or_default();
        match (fs::canonicalize(folder_of(&last)), last.file_name()) {
            (Ok(folder), Some(name)) => folder.join(name),
            _ => last,
        }
    })
}

/// `path` with `suffix` added to its whole name.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Whether `path` leads to one of `inputs`, in which `-` is standard input.
pub fn is_among(path: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> bool {
    inputs.into_iter().any(|input| match input.as_ref() {
        input if input == Path::new("-") => is_standard_input(path),
        input => is_same(input, path),
    })
}

fn is_standard_input(path: &Path) -> bool {
    let is_this_file = |input| Handle::from_path(path).is_ok_and(|file| file == input);
    path.is_file() && Handle::stdin().is_ok_and(is_this_file)
}

/// Whether two names lead to one file, which need not exist yet.
pub fn is_same(one: &Path, other: &Path) -> bool {
    // Only plain files are opened to compare them, since opening a pipe waits for its writer.
    resolve(one) == resolve(other)
        || one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}
