//! The leaves of a midgame search: the cached evaluation, and the last ply before it.

use super::node::Node;
use super::risk;
use super::worker::Worker;
use crate::cpu::{Kernel, enter};
use crate::eval::{Estimate, Features};
use crate::rules::{Board, Score, Square, Squares};

impl<K: Kernel> Worker<'_, K> {
    /// The value of a leaf.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, board: Board, features: &Features) -> Score {
        self.assess(board, features).score
    }

    #[inline(always)]
    pub(super) fn assess(&mut self, board: Board, features: &Features) -> Estimate {
        self.nodes += 1;
        let estimate = match self.shared.evaluations.probe(board) {
            Some(estimate) => estimate,
            None => self.evaluate_into_cache(board, features),
        };
        risk::weighed(estimate, self.shared.risk_aversion)
    }

    /// The value of the leaf that a move leads to, for the side that makes the move. `features` are
    /// those before the move, and are updated only if the leaf is not in the cache.
    #[inline(always)]
    pub(super) fn evaluate_move(
        &mut self,
        board: Board,
        features: &Features,
        square: Square,
        flips: u64,
    ) -> Score {
        self.nodes += 1;
        let child = board.after(square, flips);
        let estimate = match self.shared.evaluations.probe(child) {
            Some(estimate) => estimate,
            None => self.evaluate_into_cache(child, &features.after(self.kernel, square, flips)),
        };
        -risk::weighed(estimate, self.shared.risk_aversion).score
    }

    #[inline(always)]
    fn evaluate_into_cache(&self, board: Board, features: &Features) -> Estimate {
        let estimate = self.evaluate_afresh(board, features);
        self.shared.evaluations.store(board, estimate);
        estimate
    }

    pub(super) fn evaluate_afresh(&self, board: Board, features: &Features) -> Estimate {
        let kernel = self.kernel;
        let evaluation = &self.shared.weights.evaluation;
        enter!(kernel, {
            let moves = board.moves_with(kernel);
            let replies = board.passed().moves_with(kernel);
            match (moves, replies) {
                (0, 0) => Estimate { score: board.final_margin().fine(), spread: 0 },
                (0, _) => {
                    let passed = self.evaluate_afresh(board.passed(), &features.passed());
                    Estimate { score: -passed.score, ..passed }
                }
                _ => evaluation.of(kernel, board, features, [moves, replies]),
            }
        })
    }

    /// A search of depth 0 or 1, with any window and no table.
    pub(super) fn search_frontier(&mut self, node: &Node, features: &Features) -> Score {
        enter!(self.kernel, {
            let board = node.board;
            if node.depth == 0 {
                return self.evaluate(board, features);
            }
            self.nodes += 1;
            let mut moves = board.moves_with(self.kernel);
            if moves == 0 {
                if board.passed().moves_with(self.kernel) == 0 {
                    return board.final_margin().fine();
                }
                let passed =
                    Node { board: board.passed(), alpha: -node.beta, beta: -node.alpha, ..*node };
                return -self.search_frontier(&passed, &features.passed());
            }
            if self.is_safely_ahead(node, features) {
                return node.beta;
            }

            let mut flips_at = [0; 64];
            for square in Squares(moves) {
                let flips = board.flips_with(self.kernel, square);
                flips_at[usize::from(square.index())] = flips;
                self.shared.evaluations.prefetch(self.kernel, board.after(square, flips));
            }
            let mut best = -Score::INFINITE;
            while moves != 0 {
                let square = self.local.history.most_promising(board, moves);
                moves ^= square.bit();
                let flips = flips_at[usize::from(square.index())];
                let score = self.evaluate_move(board, features, square, flips);
                self.local.history.note(board, square, score - node.alpha, &self.shared.tuning);
                best = best.max(score);
                if best >= node.beta {
                    break;
                }
            }
            best
        })
    }
}
