//! Puts the moves of a node in the order in which to try them.

use super::endgame::odd_quadrants;
use super::knob;
use super::node::{Kind, Node};
use super::worker::{Aborted, Worker};
use crate::cpu::{Kernel, enter};
use crate::eval::Features;
use crate::eval::ordering::{NETWORK_FROM, Outline, Traits};
use crate::rules::{Board, Score, Square};

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub(super) square: Square,
    pub(super) flips: u64,
    pub(super) priority: i32,
    /// A guess at the move's score, once the moves are ordered.
    pub(super) estimate: i32,
}

impl Candidate {
    #[inline(always)]
    pub(super) fn child(&self, board: Board) -> Board {
        board.after(self.square, self.flips)
    }
}

/// Estimates beyond this distance from the window need not be told apart.
const PROBE_WINDOW: i32 = 12 * Score::DISC;

/// How deeply each child is searched for its estimate.
#[inline(always)]
pub(super) fn estimate_depth(node: &Node) -> u32 {
    if node.reaches_end() {
        (node.depth.saturating_sub(knob(4, 15) as u32) * 4 / knob(5, 8) as u32).min(8)
    } else {
        (node.depth.saturating_sub(knob(6, 6) as u32) / 3).min(4)
    }
}

impl<K: Kernel> Worker<'_, K> {
    pub(super) fn order(
        &mut self,
        node: &Node,
        features: &Features,
        candidates: &mut [Candidate],
    ) -> Result<(), Aborted> {
        enter!(self.kernel, {
            if !node.reaches_end() {
                self.estimate(node, features, candidates)?;
                self.rate_for_midgame(node, candidates);
            } else if candidates.len() > 1 {
                if node.depth >= NETWORK_FROM {
                    self.estimate(node, features, candidates)?;
                }
                self.rate_for_proof(node, candidates);
            }
            sort(candidates);
            Ok(())
        })
    }

    #[inline(always)]
    pub(super) fn estimate(
        &mut self,
        node: &Node,
        features: &Features,
        candidates: &mut [Candidate],
    ) -> Result<(), Aborted> {
        let depth = estimate_depth(node);
        let infinite = Score::INFINITE.0;
        let (alpha, beta) =
            ((-node.beta - PROBE_WINDOW).max(-infinite), (PROBE_WINDOW - node.alpha).min(infinite));
        for candidate in candidates {
            let board = candidate.child(node.board);
            let features = features.after(self.kernel, candidate.square, candidate.flips);
            let probe = Node {
                board,
                depth,
                alpha,
                beta,
                selectivity: super::probcut::PROBE_SELECTIVITY,
                kind: Kind::Principal,
            };
            candidate.estimate = -match depth {
                0 => self.evaluate(board, &features),
                1 => self.search_frontier(&probe, &features),
                _ => self.principal(probe, &features)?.score,
            };
        }
        Ok(())
    }

    /// By estimate, with a bonus for leaving few replies, which makes a smaller tree.
    #[inline(always)]
    fn rate_for_midgame(&self, node: &Node, candidates: &mut [Candidate]) {
        let per_reply = knob(7, 64);
        for candidate in candidates {
            let replies = candidate.child(node.board).moves_with(self.kernel).count_ones() as i32;
            candidate.priority = candidate.estimate - per_reply * replies;
        }
    }

    /// By the expected cost of the proof.
    #[inline(always)]
    fn rate_for_proof(&self, node: &Node, candidates: &mut [Candidate]) {
        let terms = self.shared.weights.ordering.at(node.depth);
        let (outline, odd) = (Outline::of(self.kernel, node.board), odd_quadrants(node.board));
        let mut ratings = arrayvec::ArrayVec::<_, 64>::new();
        for candidate in candidates.iter_mut() {
            let child = candidate.child(node.board);
            let traits = Traits::of(child, candidate.square, child.moves_with(self.kernel), odd);
            let rating =
                terms.rate(&outline.after(self.kernel, candidate.square, candidate.flips), traits);
            if node.depth < NETWORK_FROM {
                candidate.estimate = rating.estimate();
            }
            ratings.push(rating);
        }
        // In an open window, a move has to match the best one.
        let highest = candidates.iter().map(|candidate| candidate.estimate).max().unwrap_or(0);
        let bound = highest.min(node.beta - 1).max(node.alpha);
        let bound = bound - bound.rem_euclid(super::node::SCORE_STEP);
        for (candidate, rating) in candidates.iter_mut().zip(ratings) {
            candidate.priority = terms.priority(rating, candidate.estimate - bound);
        }
    }
}

/// Highest priority first. Ranking by counting takes no branch that depends on the priorities.
#[inline(always)]
fn sort(candidates: &mut [Candidate]) {
    let unsorted: arrayvec::ArrayVec<_, 64> = candidates.iter().copied().collect();
    let key = |at: usize, candidate: &Candidate| 64 * candidate.priority - at as i32;
    for (at, candidate) in unsorted.iter().enumerate() {
        let ahead = unsorted
            .iter()
            .enumerate()
            .filter(|&(other_at, other)| key(other_at, other) > key(at, candidate));
        candidates[ahead.count()] = *candidate;
    }
}
