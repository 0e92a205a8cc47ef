//! Games saved to files: which format a file has, and what saving over it would lose.

use std::path::Path;

use crate::files::{self, Kind};
use crate::record::{Format, ReadOptions, Reader};

/// A file of games in one format.
pub(crate) struct Games(pub(crate) Format);

/// None for a file that cannot be read, or is packed.
fn open(path: &Path, format: Option<Format>) -> Option<Reader> {
    let is_plain =
        path.is_file() && !matches!(files::head(path, 2)[..], [0x1f, 0x8b] | [b'P', b'K']);
    let options = ReadOptions { format, quiet: true, ..ReadOptions::default() };
    is_plain.then(|| Reader::open(path, options).ok())?
}

/// Other programs' JSON and tables, and our own rows of analysis, hold more than their games.
fn is_foreign(path: &Path, format: Format) -> bool {
    let start: &[u8] = match format {
        Format::Json => b"{\"black\":",
        Format::Csv => b"black,white,event,date,margin,",
        _ => b"",
    };
    files::head(path, start.len()) != start
}

impl Kind for Games {
    fn name(&self) -> String {
        format!("a file of games in {} format", format!("{:?}", self.0).to_lowercase())
    }

    fn is_in(&self, path: &Path) -> bool {
        let forced = Some(self.0).filter(|it| matches!(it, Format::Indices | Format::OthelloGpt));
        let Some(mut reader) = open(path, forced) else { return false };
        let Some(first) = reader.next() else { return self.0 == Format::Wthor };
        // A transcript may start with a board, but has no semicolon after it.
        let is_transcript = first.format == Format::Obf && !files::head(path, 80).contains(&b';');
        let format = if is_transcript { Format::Transcript } else { first.format };
        first.record.is_ok()
            && format == self.0
            && !is_foreign(path, format)
            && !reader.has_dropped_text()
    }
}

/// Whether all that the file says would still be there if its games were saved over it.
pub(crate) fn survives_saving(path: &Path) -> bool {
    let target = Format::for_game_in(path);
    open(path, None).is_some_and(|mut reader| {
        let is_kept = reader.all(|entry| {
            !is_foreign(path, entry.format)
                && entry.record.is_ok_and(|record| target.losses(&record).is_empty())
        });
        is_kept && !reader.has_dropped_text()
    })
}
