//! The solver for the last empties, where nearly all nodes of a proof lie.
//!
//! It works in whole discs, with null windows at even scores: a result above `alpha` is a lower
//! bound, any other an upper bound. It never prunes unsoundly, and it finishes too quickly to need
//! stopping. The fewer the empties, the less it spends on a node:
//!
//! | Empties | Order | Memory |
//! |---|---|---|
//! | 7 to 11 | fitted ([`crate::eval::ordering`]), unless expected to fail | the thread's [`Cache`] |
//! | 5 and 6, and 7 if expected to fail | lone squares, odd quadrants, corners | the same cache, at 6 |
//! | 1 to 4 | lone squares, odd quadrants; unrolled, on [sights](crate::cpu::Sight) | none |

mod cache;
mod last;
mod sorted;
mod tiers;

pub(super) use cache::Cache;

use crate::eval::ordering::Ordering;
use crate::rules::stability::Edges;
use crate::rules::{Board, Discs, Square, around};

pub(super) struct Solver<'a, K> {
    pub(super) kernel: K,
    pub(super) ordering: &'a Ordering,
    pub(super) edges: &'a Edges,
    pub(super) cache: &'a mut Cache,
    pub(super) nodes: u64,
}

/// A value that is lower than every real score.
const NO_SCORE: Discs = Discs(-66);
const FIRST_QUADRANT: u64 = 0x0f0f_0f0f;

/// All squares of the quadrants with an odd number of empties. Whoever starts in one tends to get
/// its last move.
#[inline(always)]
pub fn odd_quadrants(board: Board) -> u64 {
    let mut parity = board.empty_squares();
    for distance in [1, 2, 8, 16] {
        parity ^= parity >> distance;
    }
    (parity & 0x11_0000_0011) * FIRST_QUADRANT
}

/// The empty squares with no empty neighbour. After a move there, the opponent cannot reply nearby.
#[inline(always)]
pub fn lone_squares(board: Board) -> u64 {
    board.empty_squares() & !around(board.empty_squares())
}

#[inline(always)]
fn quadrant(square: Square) -> u64 {
    FIRST_QUADRANT << (square.index() & 0b100_100)
}
