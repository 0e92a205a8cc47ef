//! How often people have played each common move of the opening.

use std::collections::HashMap;

use outflank_core::binary::Fields;
use outflank_core::error::Result;
use outflank_core::rules::{Board, Move, Position, Symmetry};

use crate::book::stable_key;

/// How often each move was played in some games. It holds only hashes and counts, and no games.
#[derive(Clone, Debug, Default)]
pub struct OpeningCounts {
    /// The [`key`] of each move, in rising order.
    keys: Vec<u32>,
    games: Vec<u16>,
}

/// A hash of a move that is the same in all eight forms of its position.
fn key(board: Board, played: Move) -> u32 {
    let hash = |board| stable_key(Symmetry::canonical(board).0);
    ((hash(board).rotate_left(1) ^ hash(board.play_unchecked(played))) >> 32) as u32
}

impl OpeningCounts {
    /// Counts some moves, and keeps those that were played at least `fewest` times.
    #[doc(hidden)]
    pub fn count(turns: impl Iterator<Item = (Position, Move)>, fewest: u16) -> Self {
        let mut counts = HashMap::<u32, u16>::new();
        for (position, played) in turns {
            let count = counts.entry(key(position.board, played)).or_default();
            *count = count.saturating_add(1);
        }
        let mut common: Vec<_> = counts.into_iter().filter(|&(_, games)| games >= fewest).collect();
        common.sort_unstable();
        let (keys, games) = common.into_iter().unzip();
        Self { keys, games }
    }

    /// The moves of a position that have been counted, each with its number of games. Moves that
    /// mirror each other share their games equally.
    pub fn of(&self, position: &Position) -> Vec<(Move, f64)> {
        self.of_board(position.board)
    }

    pub(super) fn of_board(&self, board: Board) -> Vec<(Move, f64)> {
        let keyed: Vec<_> =
            board.legal_moves().map(|played| (played, key(board, played))).collect();
        let counted = |&(played, key): &(Move, u32)| {
            let games = self.games[self.keys.binary_search(&key).ok()?];
            let images = keyed.iter().filter(|other| other.1 == key).count();
            Some((played, f64::from(games) / images as f64))
        };
        keyed.iter().filter_map(counted).collect()
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let len = (self.keys.len() as u32).to_le_bytes();
        [&len, bytemuck::cast_slice(&self.keys), bytemuck::cast_slice(&self.games)].concat()
    }

    pub(super) fn read(fields: &mut Fields) -> Result<Self> {
        let len = fields.take::<u32>()? as usize;
        let keys = bytemuck::pod_collect_to_vec(fields.bytes(len.saturating_mul(4))?);
        let games = bytemuck::pod_collect_to_vec(fields.bytes(2 * len)?);
        Ok(Self { keys, games })
    }
}
