//! One thread's proven bounds near the end of the game, where the shared table would be too slow.

use bytemuck::{Pod, Zeroable};

use crate::rules::{Board, Square};

const ENTRIES: usize = 1 << 15;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(in crate::search) struct Entry {
    mover: u64,
    opponent: u64,
    epoch: u32,
    lower: i8,
    pub(super) upper: i8,
    best: u16,
}

impl Entry {
    #[inline(always)]
    pub(super) fn best(&self) -> Option<Square> {
        Square::from_index(self.best as u8)
    }
}

/// Direct-mapped, with whole boards as keys.
pub(in crate::search) struct Cache {
    entries: Box<[Entry; ENTRIES]>,
    epoch: u32,
}

impl Cache {
    pub(in crate::search) fn new() -> Self {
        Self { entries: bytemuck::zeroed_box(), epoch: 1 }
    }

    pub(in crate::search) fn clear(&mut self) {
        self.epoch = self.epoch.wrapping_add(1);
    }

    #[inline(always)]
    pub(super) fn slot(&self, board: Board) -> &Entry {
        &self.entries[board.key() as usize % ENTRIES]
    }

    #[inline(always)]
    pub(super) fn probe(&self, board: Board) -> Option<&Entry> {
        let entry = self.slot(board);
        let differs = (entry.mover ^ board.mover) | (entry.opponent ^ board.opponent);
        (differs == 0 && entry.epoch == self.epoch).then_some(entry)
    }

    /// A bound that settles whether the mover gets more than `alpha`.
    #[inline(always)]
    pub(super) fn cutoff(&self, board: Board, alpha: i32) -> Option<i32> {
        let entry = self.probe(board)?;
        let (lower, upper) = (i32::from(entry.lower), i32::from(entry.upper));
        if lower > alpha { Some(lower) } else { (upper <= alpha).then_some(upper) }
    }

    #[inline(always)]
    pub(in crate::search) fn best(&self, board: Board) -> Option<Square> {
        self.probe(board)?.best()
    }

    #[inline(always)]
    pub(in crate::search) fn store(
        &mut self,
        board: Board,
        (lower, upper): (i32, i32),
        best: Option<Square>,
    ) {
        let Board { mover, opponent } = board;
        let best = best.map_or(64, |square| square.index().into());
        let mut entry = Entry {
            mover,
            opponent,
            epoch: self.epoch,
            lower: lower as i8,
            upper: upper as i8,
            best,
        };
        if let Some(old) = self.probe(board) {
            if old.lower > entry.lower {
                (entry.lower, entry.best) = (old.lower, old.best);
            }
            entry.upper = entry.upper.min(old.upper);
        }
        self.entries[board.key() as usize % ENTRIES] = entry;
    }
}
