//! Games saved to files: which format a file has, and what saving over it would lose.

use std::path::Path;

use crate::error::Result;
use crate::files::{self, Kind};
use crate::record::{self, Target, Writer};

/// A file of games in one format.
pub(crate) struct Games(pub(crate) Target);

impl Kind for Games {
    fn name(&self) -> String {
        format!("a file of games in {} format", format!("{:?}", self.0).to_lowercase())
    }

    fn is_in(&self, path: &Path) -> bool {
        let head = files::head(path, 4096);
        let text = String::from_utf8_lossy(&head);
        let line = text.trim_start_matches('\u{feff}').trim_start().lines().next().unwrap_or("");
        let format = match line.as_bytes() {
            _ if head.contains(&0) => Target::Wthor,
            [b'(', ..] if text.contains("BO[") => Target::Ggf,
            [b'(', ..] => Target::Sgf,
            [b'[', ..] => Target::Pgn,
            _ if line.starts_with("{\"index\":") => return false,
            [b'{', ..] => Target::Json,
            _ if line.contains(';') => Target::Obf,
            _ => Target::Transcript,
        };
        format == self.0
            && record::read_file(path)
                .is_ok_and(|mut records| records.next().is_none_or(|first| first.is_ok()))
    }
}

/// Whether all that the file says would still be there if its games were saved over it. Comments,
/// variations and unknown tags would not.
pub(crate) fn survives_saving(path: &Path) -> bool {
    const LARGEST: usize = 16 << 20;
    let marks = |bytes: &[u8]| {
        let text = String::from_utf8_lossy(bytes).to_lowercase();
        text.chars().filter(|&c| !c.is_whitespace() && c != '\u{feff}').collect::<Vec<_>>()
    };
    let compare = || -> Result<bool> {
        let (old, mut new) = (files::read_limited(path, LARGEST)?, Vec::new());
        let mut writer = Writer::new(&mut new, Target::for_game_in(path))?;
        record::read_file(path)?.try_for_each(|record| writer.write(&record?)?)?;
        drop(writer);
        let mut kept = marks(&new).into_iter();
        Ok(marks(&old).into_iter().all(|mark| kept.any(|found| found == mark)))
    };
    path.is_file() && compare().unwrap_or(false)
}
