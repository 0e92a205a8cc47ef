//! Decides when the work of a node is shared between threads.
//!
//! The rule is known as "young brothers wait": a deep node's moves are offered once the first has
//! failed to cut. A node that will probably need all its moves does not wait for that.

use super::node::{Kind, Node};
use super::order::Candidate;
use super::worker::Worker;
use crate::cpu::Kernel;
use crate::eval::ordering::NETWORK_FROM;
use crate::rules::Score;

/// The least depth of a pass that needs helper threads, in the midgame and in the endgame.
const HELPED_FROM: [u32; 2] = [8, 15];
/// The least depth at which a node is shared, in the midgame and in the endgame.
const SHARED_FROM: [u32; 2] = [4, 13];
const _: () = assert!(SHARED_FROM[1] >= NETWORK_FROM, "the solver below neither polls nor shares");
/// A node that is this much deeper than [`SHARED_FROM`] is offered even if no thread is idle. Such
/// nodes are few, and a thread that becomes idle then finds a large task at once.
const ALWAYS_SHARED_ABOVE: u32 = 2;
/// The searches that order the moves of a midgame node are shared if they are this deep.
const ESTIMATES_SHARED_FROM: u32 = 2;

/// In a proof, a move among the first `PROMISING_RANKS` may well cut, unless its estimate is more
/// than `PROMISING_WITHIN` below the bound.
const PROMISING_RANKS: usize = 3;
const PROMISING_WITHIN: Score = Score::of(2);

/// A node whose guess is this far below its bound will probably need all its moves: in the midgame,
/// and in the endgame.
const LIKELY_TO_FAIL: [Score; 2] = [Score::of(2), Score::of(4)];
/// A selective midgame search has so narrow a tree that this many threads are often idle. They take
/// every node that is expected to fail, however narrowly, although more of their work is wasted.
const MANY_THREADS: usize = 4;

pub(super) fn needs_helpers(depth: u32, reaches_end: bool) -> bool {
    depth >= HELPED_FROM[usize::from(reaches_end)]
}

impl<K: Kernel> Worker<'_, K> {
    /// Whether to offer the moves from `rank` on to other threads.
    #[inline(always)]
    pub(super) fn should_share_moves(
        &self,
        node: &Node,
        candidates: &[Candidate],
        rank: usize,
    ) -> bool {
        let offers = &self.shared.offers;
        let least_depth = SHARED_FROM[usize::from(node.reaches_end())];
        if !offers.is_open() || rank + 1 >= candidates.len() || node.depth < least_depth {
            return false;
        }
        // While the next move may well cut, work on those after it is likely to be wasted.
        let is_promising = node.kind == Kind::Scout
            && node.reaches_end()
            && rank < PROMISING_RANKS
            && candidates[rank].estimate > node.alpha - PROMISING_WITHIN;
        !is_promising
            && (rank > 0 || self.is_likely_to_fail(node))
            && (node.depth >= least_depth + ALWAYS_SHARED_ABOVE || offers.has_idlers())
    }

    #[inline(always)]
    fn is_likely_to_fail(&self, node: &Node) -> bool {
        let has_spare_threads = !node.reaches_end() && self.shared.offers.threads() >= MANY_THREADS;
        let bound = match has_spare_threads {
            true => node.beta,
            false => node.alpha - LIKELY_TO_FAIL[usize::from(node.reaches_end())],
        };
        node.kind == Kind::Scout && node.guess < bound
    }

    /// Whether to offer other threads the searches to `depth` that order these moves.
    #[inline(always)]
    pub(super) fn should_share_estimates(&self, depth: u32, candidates: &[Candidate]) -> bool {
        depth >= ESTIMATES_SHARED_FROM && candidates.len() > 1 && self.shared.offers.has_idlers()
    }
}
