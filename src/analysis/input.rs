//! The inputs of a command: files, standard input, or the text itself.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use crate::error::{Result, error};
use crate::record::{Entry, Reader, Record};

/// A record and where it came from.
pub(crate) struct Source {
    /// The file's name, `-` for standard input, or empty for text given as an argument.
    pub(crate) file: Arc<str>,
    /// The record's number in its input, from 1.
    pub(crate) game: u64,
    pub(crate) record: Record,
}

impl Source {
    pub(super) fn file_name(&self) -> Option<&str> {
        Some(&*self.file).filter(|file| !file.is_empty())
    }

    pub(crate) fn place(&self) -> String {
        format!("{}{}game {}", self.file, if self.file.is_empty() { "" } else { ": " }, self.game)
    }
}

fn open(input: &OsString) -> Result<(Arc<str>, Reader)> {
    let (path, text) = (Path::new(input), input.to_string_lossy());
    if text == "-" {
        return Ok((text.into(), Reader::of_stdin()?));
    }
    let has_extension = path.extension().and_then(|found| found.to_str()).is_some_and(|found| {
        (3..=5).contains(&found.len()) && found.chars().all(|c| c.is_ascii_alphabetic())
    });
    let may_be_text = !text.trim().is_empty()
        && (!has_extension || text.len() >= 64 && !text.contains(['/', '\\']));
    if !path.exists() && may_be_text && Reader::recognises(&text) {
        return Ok(("".into(), Reader::of_text(&text)));
    }
    Ok((text.into(), Reader::open(path)?))
}

/// Every record of every input, in order. An input with no record at all is an error.
pub(crate) fn records(inputs: &[OsString]) -> impl Iterator<Item = Result<Source>> + Send + '_ {
    inputs.iter().flat_map(|input| -> Box<dyn Iterator<Item = Result<Source>> + Send> {
        let (file, reader) = match open(input) {
            Ok(opened) => opened,
            Err(cause) => return Box::new(std::iter::once(Err(cause))),
        };
        let mut entries = reader.peekable();
        let empty = (entries.peek().is_none() && &*file != "-")
            .then(|| Err(error!("{file}: it holds no game or position")));
        Box::new(empty.into_iter().chain(entries.map(move |Entry { number, record }| {
            Ok(Source { file: file.clone(), game: number, record: record? })
        })))
    })
}

/// Whether the inputs can be read a second time, to count them first.
pub(crate) fn can_reread(inputs: &[OsString]) -> bool {
    inputs
        .iter()
        .all(|input| input != "-" && (Path::new(input).is_file() || !Path::new(input).exists()))
}
