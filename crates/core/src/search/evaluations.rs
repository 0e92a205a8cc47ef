//! The cache of evaluations that all threads share.
//!
//! A pass of a selective search evaluates many boards again that the previous pass, or the search of
//! the previous move, has evaluated. So the cache has room for a whole pass. It then no longer fits
//! in the processor's own cache, and saves time only if its entries are prefetched.
//!
//! It is never cleared, since it cannot change a result or a node count.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::slots::Slots;
use crate::cpu::Kernel;
use crate::error::Result;
use crate::eval::Estimate;
use crate::rules::{Board, Score};

const FEWEST_BYTES: usize = 256 << 10;
/// WebAssembly cannot prefetch, so a larger cache would not pay there.
const MOST_BYTES: usize = if cfg!(target_family = "wasm") { FEWEST_BYTES } else { 32 << 20 };
const BYTES_PER_THREAD: usize = 4 << 20;

/// An entry holds an estimate in this many low bits, and the top of its board's key in the others.
/// A false hit can spoil an estimate, but never a proof.
const ESTIMATE_BITS: u32 = 24;
const _: () =
    assert!(MOST_BYTES / 8 <= 1 << ESTIMATE_BITS, "the index must not reuse the stored key bits");

pub(super) struct Evaluations {
    entries: Slots<AtomicU64>,
    /// The number of entries in use, which is a power of two. A small search uses few, so that it
    /// touches few new memory pages.
    len: usize,
}

impl Evaluations {
    /// A cache for this many `threads`. Above its least size, it is no larger than `hash_bytes`.
    pub(super) fn new(threads: usize, hash_bytes: usize) -> Result<Self> {
        let bytes = (threads * BYTES_PER_THREAD).min(hash_bytes).clamp(FEWEST_BYTES, MOST_BYTES);
        let capacity = 1 << (bytes / size_of::<AtomicU64>()).ilog2();
        let entries = Slots::zeroed(capacity, "the cache of evaluations")?;
        Ok(Self { entries, len: FEWEST_BYTES / size_of::<AtomicU64>() })
    }

    /// Makes room for about `wanted_bytes`.
    pub(super) fn make_room(&mut self, wanted_bytes: f64) {
        let wanted = wanted_bytes as usize / size_of::<AtomicU64>();
        self.len = wanted.clamp(self.len, self.entries.all().len()).next_power_of_two();
    }

    #[inline(always)]
    fn entry(&self, key: u64) -> &AtomicU64 {
        &self.entries.all()[key as usize & (self.len - 1)]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, kernel: impl Kernel, board: Board) {
        kernel.prefetch(self.entry(board.key()));
    }

    #[inline(always)]
    pub(super) fn probe(&self, board: Board) -> Option<Estimate> {
        let key = board.key();
        let entry = self.entry(key).load(Relaxed);
        let estimate =
            Estimate { score: Score((entry as i16).into()), spread: (entry >> 16) as i8 };
        (entry >> ESTIMATE_BITS == key >> ESTIMATE_BITS).then_some(estimate)
    }

    #[inline(always)]
    pub(super) fn store(&self, board: Board, Estimate { score, spread }: Estimate) {
        let key = board.key();
        let check = key >> ESTIMATE_BITS << ESTIMATE_BITS;
        let entry = check | u64::from(spread as u8) << 16 | u64::from(score.0 as u16);
        self.entry(key).store(entry, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hit_is_the_estimate_that_was_stored_however_the_cache_has_grown() {
        let estimate_of = |board: Board| Estimate {
            score: Score((board.mover % 16_385) as i32 - 8192),
            spread: (board.opponent % 251) as i8,
        };
        let mut rng = fastrand::Rng::with_seed(1);
        let boards: Vec<_> = (0..2000).map(|_| Board::START.random_walk(40, &mut rng)).collect();
        for hash_bytes in [0, 3 << 20, 1 << 30] {
            let mut cache = Evaluations::new(3, hash_bytes).unwrap();
            for wanted_bytes in [0.0, 7e5, 1e6, f64::MAX] {
                cache.make_room(wanted_bytes);
                for &board in &boards {
                    assert!(cache.probe(board).is_none_or(|hit| hit == estimate_of(board)));
                    cache.store(board, estimate_of(board));
                    assert_eq!(cache.probe(board), Some(estimate_of(board)));
                }
            }
        }
    }
}
