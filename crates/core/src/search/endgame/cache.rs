//! One thread's proven bounds near the end of the game, where the shared table would be too slow.

use crate::rules::{Board, Discs, Square};

/// The cache is small, because most transpositions are of recent boards. Eight times as many
/// entries would save 3% of the nodes, and lose more than that in waiting for memory.
const ENTRIES: usize = 1 << 12;

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(in crate::search) struct Entry {
    mover: u64,
    opponent: u64,
    epoch: u32,
    lower: i8,
    upper: i8,
    best: u16,
}

impl Entry {
    #[inline(always)]
    pub(super) fn upper(&self) -> Discs {
        Discs(self.upper.into())
    }

    #[inline(always)]
    pub(super) fn best(&self) -> Option<Square> {
        Square::from_index(self.best as u8)
    }
}

/// Each board has one possible entry, and the entry holds the whole board, so no hit is false.
pub(in crate::search) struct Cache {
    entries: Box<[Entry; ENTRIES]>,
    epoch: u32,
}

impl Cache {
    pub(in crate::search) fn new() -> Self {
        Self { entries: Box::new([Entry::default(); ENTRIES]), epoch: 1 }
    }

    #[inline(always)]
    fn place(&self, board: Board) -> usize {
        board.key() as usize % ENTRIES
    }

    pub(in crate::search) fn clear(&mut self) {
        self.epoch = self.epoch.wrapping_add(1);
    }

    #[inline(always)]
    fn slot(&self, board: Board) -> &Entry {
        &self.entries[self.place(board)]
    }

    #[inline(always)]
    pub(super) fn probe(&self, board: Board) -> Option<&Entry> {
        let entry = self.slot(board);
        let differs = (entry.mover ^ board.mover) | (entry.opponent ^ board.opponent);
        (differs == 0 && entry.epoch == self.epoch).then_some(entry)
    }

    /// A bound that settles whether the mover gets more than `alpha`.
    #[inline(always)]
    pub(super) fn cutoff(&self, board: Board, alpha: Discs) -> Option<Discs> {
        let entry = self.probe(board)?;
        let (lower, upper) = (Discs(entry.lower.into()), entry.upper());
        if lower > alpha { Some(lower) } else { (upper <= alpha).then_some(upper) }
    }

    #[inline(always)]
    pub(in crate::search) fn best(&self, board: Board) -> Option<Square> {
        self.probe(board)?.best()
    }

    /// Stores the `score` that a test of `alpha` gave.
    #[inline(always)]
    pub(super) fn store_test(
        &mut self,
        board: Board,
        alpha: Discs,
        score: Discs,
        best: Option<Square>,
    ) {
        let most = Discs::WIPE_OUT;
        self.store(board, if score > alpha { (score, most) } else { (-most, score) }, best);
    }

    #[inline(always)]
    pub(in crate::search) fn store(
        &mut self,
        board: Board,
        (lower, upper): (Discs, Discs),
        best: Option<Square>,
    ) {
        let Board { mover, opponent } = board;
        let best = best.map_or(64, |square| square.index().into());
        let mut entry = Entry {
            mover,
            opponent,
            epoch: self.epoch,
            // A bound may be returned as a score, so an infinite one is stored as a wipe-out.
            lower: lower.max(-Discs::WIPE_OUT).0 as i8,
            upper: upper.min(Discs::WIPE_OUT).0 as i8,
            best,
        };
        if let Some(old) = self.probe(board) {
            if old.lower > entry.lower {
                entry.lower = old.lower;
                entry.best = old.best;
            }
            entry.upper = entry.upper.min(old.upper);
        }
        debug_assert!(entry.lower <= entry.upper, "two proofs contradict each other");
        self.entries[self.place(board)] = entry;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Score;

    #[test]
    fn a_missing_bound_never_becomes_a_score_beyond_a_wipe_out() {
        let mut cache = Cache::new();
        let most = Discs::WIPE_OUT;
        cache.store(Board::START, ((-Score::INFINITE).floor(), Score::INFINITE.floor()), None);
        assert_eq!(cache.cutoff(Board::START, -most - Discs::STEP), Some(-most));
        assert_eq!(cache.probe(Board::START).map(Entry::upper), Some(most));
    }
}
