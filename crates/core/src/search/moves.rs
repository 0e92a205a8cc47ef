//! The loop over the moves of a node: windows, late-move reductions and re-searches.

use super::node::{Best, Kind, Node};
use super::order::Candidate;
use super::worker::{Aborted, Worker};
use super::{Selectivity, Tuning};
use crate::cpu::Kernel;
use crate::eval::Features;
use crate::rules::{Score, Square};
use crate::sync::locked;

impl<K: Kernel> Worker<'_, K> {
    /// Tries the hinted move, then the others in order. Shares them with other threads once that is
    /// worthwhile.
    #[inline(always)]
    pub(super) fn search_moves(
        &mut self,
        node: &Node,
        features: &Features,
        candidates: &mut [Candidate],
        hint: Option<Square>,
    ) -> Result<Best, Aborted> {
        if !node.reaches_end() {
            for candidate in candidates.iter() {
                self.shared.evaluations.prefetch(self.kernel, candidate.child(node.board));
            }
        }
        let mut hinted = candidates.iter().position(|candidate| Some(candidate.square) == hint);
        // `or_else` is avoided here, because its closure would be compiled without the kernel's
        // target features.
        if hinted.is_none() {
            hinted = self.eager_move(node, features, candidates);
        }
        candidates.swap(0, hinted.unwrap_or(0));
        candidates.iter_mut().for_each(|candidate| candidate.estimate = node.guess);
        let first_unordered = usize::from(hinted.is_some());
        let mut best = Best::leaf(-Score::INFINITE);
        for rank in 0..candidates.len() {
            let alpha = node.alpha.max(best.score);
            if rank == first_unordered {
                self.order(&Node { alpha, ..*node }, features, &mut candidates[rank..])?;
            }
            if self.should_share_moves(node, candidates, rank) {
                // Other threads start on the later moves at once, and their reductions depend on
                // the order.
                if rank < first_unordered {
                    self.order(node, features, &mut candidates[first_unordered..])?;
                }
                return self.search_together(node, features, candidates, rank, best);
            }
            let found = self.search_move(node, features, &candidates[rank], rank, || alpha)?;
            if self.improve(node, &mut best, found) {
                break;
            }
        }
        Ok(best)
    }

    /// Replaces `best` with `found` if that scores higher, and returns whether the node has a
    /// cutoff.
    #[inline(always)]
    pub(super) fn improve(&self, node: &Node, best: &mut Best, found: Best) -> bool {
        if found.score > best.score {
            if node.kind == Kind::Root && found.score > node.alpha {
                *locked(&self.shared.root_best.0) = Some(found.clone());
            }
            *best = found;
        }
        best.score >= node.beta
    }

    /// Searches one move. Other threads may raise `alpha` in the meantime.
    #[inline(always)]
    pub(super) fn search_move(
        &mut self,
        node: &Node,
        features: &Features,
        candidate: &Candidate,
        rank: usize,
        alpha: impl Fn() -> Score,
    ) -> Result<Best, Aborted> {
        let child = Node {
            board: candidate.child(node.board),
            depth: node.depth - 1,
            guess: -candidate.estimate,
            ..*node
        };
        let features = features.after(self.kernel, candidate.square, candidate.flips);
        if rank > 0 || node.kind == Kind::Scout {
            let bound = alpha();
            let test = child.scout(-bound - Score::TICK);
            let reduction = reduction(node, candidate, rank, bound, self.tuning());
            let reduced = Node { depth: child.depth - reduction, ..test };
            let mut score = -self.scout(reduced, &features)?;
            if score > bound && reduction > 0 {
                score = -self.scout(test, &features)?;
            }
            if score <= bound || score >= node.beta {
                return Ok(Best { square: Some(candidate.square), ..Best::leaf(score) });
            }
        }
        // A cutoff elsewhere can push alpha past beta; the result is then discarded.
        let open = Node {
            alpha: -node.beta,
            beta: -alpha().min(node.beta - Score::TICK),
            kind: Kind::Principal,
            ..child
        };
        Ok(self.principal(open, &features)?.reached_by(candidate.square))
    }
}

/// The late-move reduction, in plies, for a move of a selective midgame search. It grows with the
/// node's depth and the move's rank, and as the move's estimate falls below `bound`.
#[inline(always)]
fn reduction(
    node: &Node,
    candidate: &Candidate,
    rank: usize,
    bound: Score,
    tuning: &Tuning,
) -> u32 {
    if node.selectivity == Selectivity::NONE || node.reaches_end() || rank == 0 || node.depth < 3 {
        return 0;
    }
    // At `CAREFUL` selectivity or above the score must be accurate, so a late rank alone causes no
    // reduction.
    let lateness = match node.selectivity < Selectivity::CAREFUL {
        true => doublings(node.depth) * doublings(rank as u32 + 1),
        false => 0,
    };
    let gap = (bound - candidate.estimate).clamp(Score::of(-8), Score::of(16));
    let sixty_fourths = tuning.reduction_base
        + tuning.reduction_rate * lateness / (64 * 64)
        + tuning.reduction_gap * gap.0 / Score::DISC;
    ((sixty_fourths / 64).max(0) as u32).min(node.depth - 2)
}

/// About 64 times the logarithm to base 2. It is read from the bits of a float, so that it is the
/// same on every platform.
#[inline(always)]
fn doublings(number: u32) -> i32 {
    (((number as f32).to_bits() - 1f32.to_bits()) >> 17) as i32
}
