//! Chooses between the likeliest moves of a large proof by looking ahead at what each would cost.
//!
//! To prove a move, the solver must answer every reply. So its cost is the sum, over the replies,
//! of the cost of the likeliest answer. Those smaller costs can be predicted better than the whole.

use super::Searcher;
use super::node::Node;
use super::order::{Candidate, List, RatingEffort, sort};
use super::worker::Worker;
use crate::cpu::{Kernel, enter, with_kernel};
use crate::eval::Features;
use crate::eval::ordering::{E_FOLD, NETWORK_FROM};
use crate::rules::{Board, Discs, Move, Score};

/// The fewest empties at which a forecast saves more than it costs.
const FORECAST_FROM: u32 = 17;
/// From this many empties, each answer gets a forecast of its own.
const NESTED_FROM: u32 = 20;
const _: () = assert!(
    FORECAST_FROM >= NETWORK_FROM + 2 && NESTED_FROM >= NETWORK_FROM + 4,
    "costs are fitted only from there"
);
const MOST_CONTENDERS: usize = 4;
/// A move gets a forecast if its priority is within `GAP` of the best. The gap grows by
/// `GAP_PER_EMPTY` for each empty above [`FORECAST_FROM`].
const GAP: i32 = 110;
const GAP_PER_EMPTY: i32 = 20;
/// If the first move's estimate is this far below the bound, all moves will probably be searched
/// anyway, so no forecast is made.
const UNLIKELY: Score = Score::of(2);
/// How much lower the logarithm of the cost is taken to be for a move that forces a pass.
const PASS_SAVING: i32 = 3 * E_FOLD / 4;

/// A forecast only compares the moves of one node. These numbers turn it into the nodes of a whole
/// solve. They were fitted to 830 problems of shared proofs, whose logarithm they predict to within
/// 0.74 (one standard deviation).
const WHOLE_COST_PER_FORECAST: f64 = 1.2;
const WHOLE_COST_PER_EMPTY: f64 = 0.54;
const WHOLE_COST_BASE: f64 = -10.9;

/// A forecast counts for five eighths, and the direct prediction for the rest.
#[inline(always)]
fn blend(direct: i32, forecast: i32) -> i32 {
    direct + (forecast - direct) * 5 / 8
}

impl<K: Kernel> Worker<'_, K> {
    /// Reorders the first few of the sorted `candidates`.
    #[inline(always)]
    pub(super) fn look_ahead(
        &mut self,
        node: &Node,
        features: &Features,
        candidates: &mut [Candidate],
    ) {
        let first = candidates[0];
        if node.depth < FORECAST_FROM || first.estimate < node.alpha - UNLIKELY {
            return;
        }
        let gap = GAP + GAP_PER_EMPTY * (node.depth - FORECAST_FROM) as i32;
        let is_close = |candidate: &&Candidate| candidate.priority > first.priority - gap;
        let contenders = candidates.iter().take(MOST_CONTENDERS).take_while(is_close).count();
        if contenders > 1 {
            for candidate in &mut candidates[..contenders] {
                let log_cost = self.forecast(node, features, candidate, node.depth >= NESTED_FROM);
                candidate.priority = blend(candidate.priority, -log_cost);
            }
            sort(&mut candidates[..contenders]);
        }
    }

    #[inline(always)]
    fn proof_costs(&mut self, node: &Node) -> ProofCosts {
        let mut list = List::new();
        let candidates = self.list(node.board, node.board.moves_with(self.kernel), &mut list);
        let features = Features::of(self.kernel, node.board);
        if node.depth >= FORECAST_FROM {
            let effort = RatingEffort { is_thinned: false, depth: 0 };
            self.rate_for_proof(node, &features, candidates, effort).ok();
            sort(candidates);
        }
        let mut moves = Vec::new();
        for candidate in candidates.iter() {
            let mut log_nodes = WHOLE_COST_PER_EMPTY * f64::from(node.depth);
            if node.depth >= FORECAST_FROM {
                let forecast = self.forecast(node, &features, candidate, node.depth >= NESTED_FROM);
                let log_cost = f64::from(blend(candidate.log_cost, forecast)) / f64::from(E_FOLD);
                log_nodes += WHOLE_COST_BASE + WHOLE_COST_PER_FORECAST * log_cost;
            }
            moves.push((candidate.square.into(), log_nodes.exp()));
        }
        ProofCosts { moves, nodes: self.nodes }
    }

    /// The logarithm, in [`E_FOLD`]s, of the nodes that it will take to prove `candidate`.
    fn forecast(
        &mut self,
        node: &Node,
        features: &Features,
        candidate: &Candidate,
        nested: bool,
    ) -> i32 {
        enter!(self.kernel, {
            let kernel = self.kernel;
            let table = self.shared.table;
            let child = candidate.child(node.board);
            let features = features.after(kernel, candidate.square, candidate.flips);
            let mut list = List::new();
            let replies = &*self.list(child, child.moves_with(kernel), &mut list);
            if replies.is_empty() {
                return candidate.log_cost - PASS_SAVING;
            }
            for reply in replies {
                table.prefetch(kernel, reply.child(child));
            }
            let mut nodes = 1.0;
            for reply in replies {
                let next = Node { board: reply.child(child), depth: node.depth - 2, ..*node };
                let known = table.probe(next.board);
                if known
                    .is_some_and(|known| known.bounds(next.depth, node.selectivity).0 > node.alpha)
                {
                    continue;
                }
                let features = features.after(kernel, reply.square, reply.flips);
                let log_cost = self.answer_cost(&next, &features, nested);
                nodes += exp(log_cost.unwrap_or(candidate.log_cost));
            }
            ln(nodes)
        })
    }

    /// As [`Self::forecast`], for the likeliest move of `node`, if it has one.
    #[inline(always)]
    fn answer_cost(&mut self, node: &Node, features: &Features, nested: bool) -> Option<i32> {
        let mut list = List::new();
        let answers = self.list(node.board, node.board.moves_with(self.kernel), &mut list);
        self.rate_for_proof(node, features, answers, RatingEffort { is_thinned: true, depth: 0 })
            .ok()?;
        let answer = answers.iter().max_by_key(|answer| answer.priority)?;
        Some(match nested {
            true => blend(answer.log_cost, self.forecast(node, features, answer, false)),
            false => answer.log_cost,
        })
    }
}

/// What it would take to prove each move of a position.
pub(crate) struct ProofCosts {
    /// Each move with its predicted nodes, the likeliest first.
    pub(crate) moves: Vec<(Move, f64)>,
    /// The nodes that the forecasts have taken.
    pub(crate) nodes: u64,
}

impl Searcher {
    /// Predicts the cost of proving each move better than `alpha`. The game must not be over.
    pub(crate) fn proof_costs(&mut self, board: Board, alpha: Discs) -> ProofCosts {
        if board.moves() == 0 {
            // Refuting all replies is taken to cost as much as proving each of them.
            let replies = self.proof_costs(board.passed(), -alpha);
            let cost = replies.moves.iter().map(|(_, cost)| cost).sum();
            return ProofCosts { moves: vec![(Move::Pass, cost)], ..replies };
        }
        let node = Node::test(board, alpha);
        with_kernel!(self.kernel, |kernel| self
            .alone(kernel, |worker| enter!(kernel, worker.proof_costs(&node))))
    }
}

// The system's `exp` and `ln` differ between platforms, which would change the node counts. So
// these two read the bits of a float as an integer, which is close enough to its logarithm.
const BITS_PER_STEP: i32 = (std::f32::consts::LOG2_E * (1 << 23) as f32) as i32 / E_FOLD;
const ONE: i32 = 1f32.to_bits() as i32;

#[inline(always)]
fn exp(log_cost: i32) -> f32 {
    f32::from_bits((ONE + log_cost.clamp(0, 64 * E_FOLD) * BITS_PER_STEP) as u32)
}

#[inline(always)]
fn ln(nodes: f32) -> i32 {
    (nodes.to_bits() as i32 - ONE) / BITS_PER_STEP
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_is_close_and_ln_undoes_it() {
        for log_cost in 0..30 * E_FOLD {
            let ratio = exp(log_cost) / (log_cost as f32 / E_FOLD as f32).exp();
            assert!((0.99..1.07).contains(&ratio), "{log_cost}: {ratio}");
            assert_eq!(ln(exp(log_cost)), log_cost);
        }
    }
}
