//! What a long solve has found so far, from which another process can carry on.
//!
//! It holds the table's entries for the largest subtrees. Each is true of its own board whatever
//! the root, and says whether it was pruned, so a checkpoint cannot make a guess pass for a proof.

use std::time::Duration;

use super::Selectivity;
use super::passes::Finished;
use super::table::{Stored, Table};
use crate::binary::{Fields, Format};
use crate::error::{Result, bail};
use crate::rules::{Board, Score, Square};

const FORMAT: Format = Format { name: "checkpoint", magic: b"OFSOLVE\0", version: 1 };
/// This many entries take 12 MB.
const MOST_ENTRIES: usize = 1 << 19;
/// The number that stands for no square.
const NO_SQUARE: u8 = 64;

/// See [`super::Watch::checkpoint`].
pub struct Checkpoint {
    /// The root, after the pass if the mover has to pass.
    pub(super) board: Board,
    pub(super) nodes: u64,
    pub(super) elapsed: Duration,
    pub(super) finished: Option<Finished>,
    /// Those with the fewest empties come first, so that they replace no larger ones in a table.
    pub(super) entries: Vec<(Board, Stored)>,
}

/// The entries of searches that reached the end of the game, or as many of the largest as fit.
pub(super) fn largest_entries(table: &Table) -> Vec<(Board, Stored)> {
    let mut entries = Vec::new();
    let mut fewest_empties = 0;
    for (board, stored) in table.entries() {
        if stored.reaches(fewest_empties) && stored.reaches(board.empties()) {
            entries.push((board, stored));
        }
        while entries.len() > MOST_ENTRIES {
            fewest_empties += 1;
            entries.retain(|(board, _)| board.empties() >= fewest_empties);
        }
    }
    entries.sort_by_key(|(board, _)| board.empties());
    entries
}

fn take_board(fields: &mut Fields) -> Result<Board> {
    let [mover, opponent] = fields.take::<[u64; 2]>()?;
    if mover & opponent != 0 {
        bail!("the file is damaged: a square has two discs");
    }
    Ok(Board { mover, opponent })
}

impl Checkpoint {
    /// No checkpoint has more bytes than this.
    pub const LONGEST: usize = 1024 + MOST_ENTRIES * size_of::<(Board, Stored)>();

    /// Whether `bytes` are the start of a checkpoint of any version.
    pub fn begins(bytes: &[u8]) -> bool {
        FORMAT.begins(bytes)
    }

    /// The time that all runs so far have taken.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Self { board, nodes, elapsed, finished, entries } = self;
        let (pass, score, pass_nodes) = finished.map_or(([NO_SQUARE, 0, 0], 0, 0), |it| {
            ([it.square.index(), it.depth as u8, it.selectivity.0], it.score.0, it.nodes)
        });
        let words = [board.mover, board.opponent, *nodes, elapsed.as_micros() as u64, pass_nodes];
        let entry = |&(board, stored): &(Board, Stored)| {
            [board.mover, board.opponent, bytemuck::cast(stored)]
        };
        let entries: Vec<_> = entries.iter().map(entry).collect();
        let entries = bytemuck::cast_slice(&entries);
        FORMAT.seal(&[bytemuck::bytes_of(&words), &score.to_le_bytes(), &pass, entries])
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut fields = FORMAT.unseal(bytes)?;
        let board = take_board(&mut fields)?;
        let [nodes, microseconds, pass_nodes] = fields.take::<[u64; 3]>()?;
        let score = Score(fields.take()?);
        let [square, depth, selectivity] = fields.take::<[u8; 3]>()?;
        let finished = Square::from_index(square).map(|square| Finished {
            square,
            score,
            depth: depth.into(),
            selectivity: Selectivity(selectivity),
            nodes: pass_nodes,
        });
        let is_possible = |pass: Finished| {
            board.moves() & pass.square.bit() != 0
                && (-Score::WIPE_OUT..=Score::WIPE_OUT).contains(&pass.score)
                && pass.selectivity != Selectivity::NONE
                && pass.nodes <= nodes
        };
        if !finished.is_none_or(is_possible) || nodes > u64::MAX / 2 {
            bail!("the file is damaged: no search has such a result");
        }
        let mut entries = Vec::new();
        while !fields.0.is_empty() {
            let (board, stored) = (take_board(&mut fields)?, fields.take::<Stored>()?);
            if !stored.is_plausible(board) {
                bail!("the file is damaged: no search has such a result");
            }
            entries.push((board, stored));
        }
        Ok(Self { board, nodes, elapsed: Duration::from_micros(microseconds), finished, entries })
    }
}
