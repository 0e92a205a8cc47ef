//! Games to be learnt, each with a fingerprint by which a book knows that it has counted it.

use std::collections::HashMap;

use crate::record::Record;
use crate::rules::{Game, Scoring};

pub(crate) struct Lesson {
    pub(super) fingerprint: u64,
    pub(super) opening: Game,
    /// Black's margin, if the game was finished.
    pub(super) result: Option<i32>,
}

/// FNV-1a. Books store its values, so it can never change.
fn fingerprint(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// Makes the lessons of one input. A game that it has several times was played several times.
#[derive(Default)]
pub(crate) struct Lessons(HashMap<u64, u64>);

impl Lessons {
    pub(crate) fn of(&mut self, record: Record, plies: usize) -> Lesson {
        let Record { mut game, black, white, event, date, .. } = record;
        let text =
            [game.start().to_string(), game.transcript(), black, white, event, date].join("\n");
        let times = self.0.entry(fingerprint(&text)).or_default();
        *times += 1;
        let result = game.position().result(Scoring::Japanese);
        game.truncate(plies);
        Lesson { fingerprint: fingerprint(&format!("{text}\n{times}")), opening: game, result }
    }
}
