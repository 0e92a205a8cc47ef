//! Puts the moves of a node in the order in which to try them.

use arrayvec::ArrayVec;

use super::Tuning;
use super::endgame::{lone_squares, odd_quadrants};
use super::node::{Kind, Node};
use super::probcut::PROBE_SELECTIVITY;
use super::worker::{Aborted, Worker};
use crate::cpu::{Kernel, enter, weighted_replies};
use crate::eval::Features;
use crate::eval::ordering::{NETWORK_FROM, Outline, Room, Traits, UNRATED, reply_slack};
use crate::rules::{Board, Score, Square};

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub(super) square: Square,
    pub(super) flips: u64,
    pub(super) priority: i32,
    /// A guess at the move's score, once the moves are ordered.
    pub(super) estimate: Score,
    /// See [`weighted_replies`].
    replies: u8,
    /// See [`crate::eval::ordering::Pair::log_cost`].
    pub(super) log_cost: i32,
}

/// Room for the moves of a node.
pub(super) type List = ArrayVec<Candidate, 64>;

impl Candidate {
    #[inline(always)]
    pub(super) fn new(square: Square, flips: u64) -> Self {
        Self { square, flips, priority: 0, estimate: Score::ZERO, replies: 0, log_cost: 0 }
    }

    #[inline(always)]
    pub(super) fn child(&self, board: Board) -> Board {
        board.after(self.square, self.flips)
    }
}

/// The shallow search that estimates a move widens the node's window by this much on each side.
/// Moves that score outside it need no exact order.
const PROBE_WINDOW: Score = Score::of(12);

/// Up to this many empties, moves that allow too many replies are not even estimated.
const THINNED_UP_TO: u32 = 17;

/// How much work goes into rating moves for a proof.
#[derive(Clone, Copy)]
pub(super) struct RatingEffort {
    /// Whether moves that allow too many replies go unrated.
    pub(super) is_thinned: bool,
    /// The depth of the search for each estimate.
    pub(super) depth: u32,
}

/// How deeply each child is searched for its estimate. A proof adds a ply for every two empties
/// from 19, and the midgame adds one for every three plies of depth.
#[inline(always)]
pub(super) fn estimate_depth(node: &Node, tuning: &Tuning) -> u32 {
    if node.reaches_end() {
        (node.depth.saturating_sub(17) / 2).min(8)
    } else {
        ((node.depth + 3).saturating_sub(tuning.estimate_from as u32) / 3).min(4)
    }
}

/// Whether the node is likely to fail low, so that the order of its moves does not matter. The
/// deeper the node, the further its guess must lie below the bound.
#[inline(always)]
fn is_hopeless(node: &Node) -> bool {
    node.kind == Kind::Scout && node.alpha - node.guess > Score::of(4 + node.depth as i32).share(32)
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
                self.rate_for_midgame(node, features, candidates)?;
                sort(candidates);
            } else if candidates.len() > 1 && !is_hopeless(node) {
                let is_thinned = node.kind == Kind::Scout && node.depth <= THINNED_UP_TO;
                let effort =
                    RatingEffort { is_thinned, depth: estimate_depth(node, self.tuning()) };
                self.rate_for_proof(node, features, candidates, effort)?;
                sort(candidates);
                self.look_ahead(node, features, candidates);
            }
            Ok(())
        })
    }

    /// A move of a shallow node that looks good enough to try before the others are evaluated.
    #[inline(always)]
    pub(super) fn eager_move(
        &mut self,
        node: &Node,
        features: &Features,
        candidates: &[Candidate],
    ) -> Option<usize> {
        let tuning = self.tuning();
        let wanted = node.beta + Score(tuning.eager_lead);
        if node.kind != Kind::Scout || node.reaches_end() || node.depth > tuning.eager_depth as u32
        {
            return None;
        }
        let all: u64 = candidates.iter().map(|candidate| candidate.square.bit()).sum();
        let mut moves = all;
        while moves != 0 {
            let square = self.local.history.most_promising(node.board, moves);
            moves ^= square.bit();
            let at = (all & (square.bit() - 1)).count_ones() as usize;
            let score = self.estimate(node, features, &candidates[at], 0).ok()?;
            self.local.history.note(node.board, square, score - node.alpha, tuning);
            if score >= wanted {
                return Some(at);
            }
        }
        // The ordering will count these evaluations again when it finds them in the cache, so they
        // are taken off the count here.
        self.nodes -= candidates.len() as u64;
        None
    }

    /// A move's score by the evaluation, or by a short search if the node is deep.
    #[inline(always)]
    pub(super) fn estimate(
        &mut self,
        node: &Node,
        features: &Features,
        candidate: &Candidate,
        depth: u32,
    ) -> Result<Score, Aborted> {
        let Candidate { square, flips, .. } = *candidate;
        if depth == 0 && !node.reaches_end() {
            return Ok(self.evaluate_move(node.board, features, square, flips));
        }
        let board = candidate.child(node.board);
        let features = features.after(self.kernel, square, flips);
        if depth == 0 {
            // Near the end the cache is seldom hit, and looking costs more than it saves.
            return Ok(-self.evaluate_afresh(board, &features).score);
        }
        let alpha = (-node.beta - PROBE_WINDOW).max(-Score::INFINITE);
        let beta = (PROBE_WINDOW - node.alpha).min(Score::INFINITE);
        let probe = Node {
            board,
            depth,
            alpha,
            beta,
            selectivity: PROBE_SELECTIVITY,
            kind: Kind::Principal,
            guess: Score::ZERO,
        };
        Ok(-if depth == 1 {
            self.search_frontier(&probe, &features)
        } else {
            self.principal(probe, &features)?.score
        })
    }

    /// Rates each move by its estimate, less a cost for each reply, since few replies make a small
    /// tree.
    #[inline(always)]
    fn rate_for_midgame(
        &mut self,
        node: &Node,
        features: &Features,
        candidates: &mut [Candidate],
    ) -> Result<(), Aborted> {
        let depth = estimate_depth(node, self.tuning());
        if self.should_share_estimates(depth, candidates) {
            self.estimate_together(node, features, candidates, depth)?;
        } else {
            for candidate in candidates.iter_mut() {
                candidate.estimate = self.estimate(node, features, candidate, depth)?;
            }
        }
        for candidate in candidates {
            let replies = candidate.child(node.board).moves_with(self.kernel).count_ones() as i32;
            candidate.priority = candidate.estimate.0 - self.tuning().reply_cost * replies;
        }
        Ok(())
    }

    /// Rates each move by the expected cost of its proof.
    #[inline(always)]
    pub(super) fn rate_for_proof(
        &mut self,
        node: &Node,
        features: &Features,
        candidates: &mut [Candidate],
        effort: RatingEffort,
    ) -> Result<(), Aborted> {
        let kernel = self.kernel;
        let board = node.board;
        for candidate in candidates.iter_mut() {
            candidate.replies = weighted_replies(candidate.child(board).moves_with(kernel));
            candidate.priority = UNRATED - i32::from(candidate.replies);
            candidate.estimate = node.alpha;
        }
        sort(candidates);
        let terms = self.shared.weights.ordering.at(node.depth);
        let outline = Outline::of(kernel, board);
        let odd = odd_quadrants(board);
        let lone = lone_squares(board);
        let mut ratings = ArrayVec::<_, 64>::new();
        let mut highest = -Score::INFINITE;
        let mut most = u8::MAX;
        for candidate in candidates.iter_mut() {
            if effort.is_thinned && candidate.replies > most {
                break;
            }
            let Candidate { square, flips, replies, .. } = *candidate;
            let child = candidate.child(board);
            let traits = Traits::of(child, square, replies, odd, lone);
            let rating = terms.rate(&outline.entries_after(kernel, square, flips), traits);
            let rating = terms.with_room(rating, Room::of(kernel, child));
            candidate.estimate = if node.depth < NETWORK_FROM {
                rating.estimate()
            } else {
                self.estimate(node, features, candidate, effort.depth)?
            };
            highest = highest.max(candidate.estimate);
            most = most.min(replies + reply_slack(candidate.estimate - node.alpha));
            ratings.push(rating);
        }
        // With an open window, a move is useful only if it is as good as the best one. So the
        // highest estimate serves as the bound.
        let bound = highest.min(node.beta - Score::TICK).max(node.alpha).even_floor().fine();
        for (candidate, &rating) in candidates.iter_mut().zip(&ratings) {
            candidate.priority = terms.priority(rating, candidate.estimate - bound);
            candidate.log_cost = rating.log_cost(candidate.priority);
        }
        Ok(())
    }
}

/// Sorts the highest priority first. It counts the moves ahead of each one, which needs no
/// unpredictable branch.
#[inline(always)]
pub(super) fn sort(candidates: &mut [Candidate]) {
    let mut unsorted = List::new();
    candidates.iter().for_each(|&candidate| unsorted.push(candidate));
    let key = |at: usize, candidate: &Candidate| 64 * candidate.priority - at as i32;
    for (at, candidate) in unsorted.iter().enumerate() {
        let ahead = unsorted
            .iter()
            .enumerate()
            .filter(|&(other_at, other)| key(other_at, other) > key(at, candidate));
        candidates[ahead.count()] = *candidate;
    }
}
