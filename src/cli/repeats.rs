//! Leaves repeated games out of a command's input, and says how many there were.

use outflank_core::error::Result;
use outflank_service::rows::Source;

use super::note;
use crate::archive::UniqueGames;

#[derive(Default)]
pub(super) struct Repeats {
    seen: UniqueGames,
    count: u64,
}

impl Repeats {
    /// Whether this game has come before. A bad record never has, so that each is reported.
    pub(super) fn is_repeat(&mut self, source: &Result<Source>) -> bool {
        let is_repeat = source.as_ref().is_ok_and(|source| !self.seen.insert(&source.record));
        self.count += u64::from(is_repeat);
        is_repeat
    }

    pub(super) fn report(self) {
        if self.count > 0 {
            note(&format!("repeated games that were left out: {}", self.count));
        }
    }
}
