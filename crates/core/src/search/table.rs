//! The hash table that all threads share.
//!
//! An entry holds the whole board, so a false hit is impossible. A sequence lock guards it, so a
//! half-written entry is never read. If two threads write to one entry at once, the second gives
//! up. Clearing only starts a new epoch, in which older entries count as empty.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use super::Selectivity;
use super::slots::Slots;
use crate::cpu::{Kernel, wide_product};
use crate::error::Result;
use crate::rules::{Board, Score, Square};

/// What a table entry records about a board: bounds on its value, and a best move.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Stored {
    lower: i16,
    upper: i16,
    depth: u8,
    selectivity: u8,
    best: u8,
    age: u8,
}

// SAFETY: all fields are integers, so zero is a valid value.
unsafe impl bytemuck::Zeroable for Stored {}
// SAFETY: all fields are integers, and together they fill eight bytes with no padding.
unsafe impl bytemuck::Pod for Stored {}

const _: () = assert!(size_of::<Stored>() == 8);
const _: () = assert!(Score::INFINITE.0 <= i16::MAX as i32 && size_of::<Bucket>() == 64);

const NO_MOVE: u8 = 64;
const FEWEST_BUCKETS: usize = 1 << 14;

impl Stored {
    pub(super) fn new(
        depth: u32,
        selectivity: Selectivity,
        (lower, upper): (Score, Score),
        best: Option<Square>,
    ) -> Self {
        debug_assert!(lower <= upper);
        let best = best.map_or(NO_MOVE, Square::index);
        Self {
            lower: lower.0 as i16,
            upper: upper.0 as i16,
            depth: depth as u8,
            selectivity: selectivity.0,
            best,
            age: 0,
        }
    }

    #[inline(always)]
    pub(super) fn best(self) -> Option<Square> {
        Square::from_index(self.best)
    }

    /// Whether a search of `board` could have stored this entry.
    pub(super) fn is_plausible(self, board: Board) -> bool {
        let is_proof = self.reaches(board.empties()) && self.selectivity == Selectivity::NONE.0;
        let is_score = |score: Score| {
            score.abs() <= Score::WIPE_OUT && (!is_proof || score == score.even_floor().fine())
        };
        let [lower, upper] = [self.lower, self.upper].map(|bound| Score(bound.into()));
        lower <= upper
            && (lower == -Score::INFINITE || is_score(lower))
            && (upper == Score::INFINITE || is_score(upper))
            && self.best().is_none_or(|square| board.moves() & square.bit() != 0)
    }

    /// Whether this entry comes from a search of at least `depth`.
    #[inline(always)]
    pub(super) fn reaches(self, depth: u32) -> bool {
        u32::from(self.depth) >= depth
    }

    /// The stored bounds, if the entry's search was at least as deep as `depth` and no more
    /// selective than `selectivity`. Otherwise the bounds are infinite.
    #[inline(always)]
    pub(super) fn bounds(self, depth: u32, selectivity: Selectivity) -> (Score, Score) {
        if u32::from(self.depth) >= depth && self.selectivity >= selectivity.0 {
            (Score(self.lower.into()), Score(self.upper.into()))
        } else {
            (-Score::INFINITE, Score::INFINITE)
        }
    }

    /// The value nearest to `guess` that lies within the bounds, however shallow their search was.
    #[inline(always)]
    pub(super) fn corrected(self, guess: Score) -> Score {
        guess.max(Score(self.lower.into())).min(Score(self.upper.into()))
    }

    #[inline(always)]
    fn merged_into(mut self, old: Self) -> Self {
        let new_quality = (self.depth, self.selectivity);
        let old_quality = (old.depth, old.selectivity);
        if new_quality < old_quality {
            return Self { age: self.age, ..old };
        }
        // Bounds of equal quality are combined, unless they contradict each other, as those of
        // selective searches can. Then the newer ones stand.
        if new_quality == old_quality && self.lower <= old.upper && old.lower <= self.upper {
            if old.lower > self.lower && old.best != NO_MOVE {
                self.best = old.best;
            }
            self.lower = self.lower.max(old.lower);
            self.upper = self.upper.min(old.upper);
        }
        if self.best == NO_MOVE {
            self.best = old.best;
        }
        self
    }
}

#[repr(C)]
struct Entry {
    /// The epoch in the high half; in the low half a counter that is odd during a write.
    guard: AtomicU64,
    mover: AtomicU64,
    opponent: AtomicU64,
    stored: AtomicU64,
}

#[repr(C, align(64))]
struct Bucket([Entry; 2]);

// SAFETY: a bucket holds only atomic integers, for which zeroed bytes are valid.
unsafe impl bytemuck::Zeroable for Bucket {}

pub(super) struct Table {
    buckets: Slots<Bucket>,
    /// The number of buckets in use. A small search uses few, so that it touches few new memory
    /// pages.
    len: usize,
    epoch: u32,
    age: u8,
}

impl Table {
    pub(super) fn new(bytes: usize) -> Result<Self> {
        let capacity = (bytes / size_of::<Bucket>()).max(1);
        Ok(Self { buckets: Slots::zeroed(capacity, "the hash table")?, len: 1, epoch: 1, age: 0 })
    }

    /// Forgets everything, in constant time.
    pub(super) fn clear(&mut self) {
        self.epoch = self.epoch.wrapping_add(1);
        self.len = 1;
    }

    /// Makes room for about `wanted_bytes`. Growing moves every bucket and so loses the entries,
    /// which is why it happens in large steps.
    pub(super) fn make_room(&mut self, wanted_bytes: f64) {
        let capacity = self.buckets.all().len();
        while self.len < capacity && ((self.len * size_of::<Bucket>()) as f64) < wanted_bytes {
            self.len = self.len.saturating_mul(4).max(FEWEST_BUCKETS).min(capacity);
        }
    }

    /// Marks all present entries as old, so that they are replaced before those of the next search.
    pub(super) fn age_entries(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    #[inline(always)]
    fn bucket(&self, board: Board) -> &Bucket {
        let index = wide_product(board.key(), self.len as u64).1 as usize;
        &self.buckets.all()[index]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, kernel: impl Kernel, board: Board) {
        kernel.prefetch(self.bucket(board));
    }

    #[inline(always)]
    fn holds(&self, entry: &Entry, guard: u64, board: Board) -> bool {
        entry.mover.load(Relaxed) == board.mover
            && entry.opponent.load(Relaxed) == board.opponent
            && (guard >> 32) as u32 == self.epoch
    }

    #[inline(always)]
    pub(super) fn probe(&self, board: Board) -> Option<Stored> {
        for entry in &self.bucket(board).0 {
            let guard = entry.guard.load(Acquire);
            if self.holds(entry, guard, board) {
                let stored = entry.stored.load(Relaxed);
                fence(Acquire);
                let whole = guard.is_multiple_of(2) && entry.guard.load(Relaxed) == guard;
                return whole.then(|| bytemuck::cast(stored));
            }
        }
        None
    }

    /// All entries, but for those that another thread is just writing.
    pub(super) fn entries(&self) -> impl Iterator<Item = (Board, Stored)> {
        let buckets = &self.buckets.all()[..self.len];
        buckets.iter().flat_map(|bucket| &bucket.0).filter_map(|entry| {
            let guard = entry.guard.load(Acquire);
            let board =
                Board { mover: entry.mover.load(Relaxed), opponent: entry.opponent.load(Relaxed) };
            let stored = entry.stored.load(Relaxed);
            fence(Acquire);
            let whole = guard.is_multiple_of(2) && entry.guard.load(Relaxed) == guard;
            (whole && (guard >> 32) as u32 == self.epoch).then(|| (board, bytemuck::cast(stored)))
        })
    }

    #[inline(always)]
    pub(super) fn store(&self, board: Board, stored: Stored) {
        let [first, second] = &self.bucket(board).0;
        let claim_on = |entry: &Entry| {
            let guard = entry.guard.load(Acquire);
            let old: Stored = bytemuck::cast(entry.stored.load(Relaxed));
            match (self.holds(entry, guard, board), (guard >> 32) as u32 == self.epoch) {
                (true, _) => -1,
                (false, false) => 0,
                (false, true) => 1 + i32::from(old.depth) + 64 * i32::from(old.age == self.age),
            }
        };
        let entry = if claim_on(second) < claim_on(first) { second } else { first };

        let guard = entry.guard.load(Relaxed) & !1;
        if entry.guard.compare_exchange(guard, guard | 1, Acquire, Relaxed).is_err() {
            return;
        }
        fence(Release);
        let mut stored = Stored { age: self.age, ..stored };
        if self.holds(entry, guard, board) {
            stored = stored.merged_into(bytemuck::cast(entry.stored.load(Relaxed)));
        }
        entry.mover.store(board.mover, Relaxed);
        entry.opponent.store(board.opponent, Relaxed);
        entry.stored.store(bytemuck::cast(stored), Relaxed);
        entry.guard.store(
            u64::from(self.epoch) << 32 | u64::from((guard as u32).wrapping_add(2)),
            Release,
        );
    }
}
