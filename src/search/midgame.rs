//! The leaves of a midgame search: the cached evaluation, and the last ply before it.

use super::node::Node;
use super::worker::Worker;
use crate::cpu::{Kernel, enter};
use crate::eval::Features;
use crate::rules::{Board, Score, Square, Squares};

const EVALUATIONS: usize = 1 << 14;

/// What one thread has learnt at the leaves.
pub(super) struct Memory {
    /// 48 bits of key and a score. A false hit costs an estimate, never a proof.
    evaluations: Box<[u64; EVALUATIONS]>,
    /// How well each square has done lately at the last ply, for each parity of the empties.
    history: [[i32; 64]; 2],
}

impl Memory {
    pub(super) fn new() -> Self {
        Self { evaluations: bytemuck::zeroed_box(), history: [[0; 64]; 2] }
    }

    /// The evaluations may stay: they cannot change a result or a node count.
    pub(super) fn clear(&mut self) {
        self.history = [[0; 64]; 2];
    }
}

impl<K: Kernel> Worker<'_, K> {
    #[inline(always)]
    pub(super) fn evaluate(&mut self, board: Board, features: &Features) -> i32 {
        self.nodes += 1;
        let key = board.key();
        let slot = key as usize % EVALUATIONS;
        let cached = self.local.memory.evaluations[slot];
        if cached >> 16 == key >> 16 {
            return i32::from(cached as i16);
        }
        let score = self.evaluate_afresh(board, features);
        self.local.memory.evaluations[slot] = key >> 16 << 16 | u64::from(score as u16);
        score
    }

    pub(super) fn evaluate_afresh(&self, board: Board, features: &Features) -> i32 {
        let (kernel, network) = (self.kernel, &self.shared.weights.network);
        enter!(kernel, {
            let (moves, replies) = (board.moves_with(kernel), board.passed().moves_with(kernel));
            match (moves, replies) {
                (0, 0) => board.final_margin() * Score::DISC,
                (0, _) => -self.evaluate_afresh(board.passed(), &features.passed()),
                _ => network.evaluate(kernel, features.indices(), board.empties(), moves, replies),
            }
        })
    }

    /// A search of depth 0 or 1, with any window and no table.
    pub(super) fn search_frontier(&mut self, node: &Node, features: &Features) -> i32 {
        enter!(self.kernel, {
            let board = node.board;
            if node.depth == 0 {
                return self.evaluate(board, features);
            }
            self.nodes += 1;
            let mut moves = board.moves_with(self.kernel);
            if moves == 0 {
                if board.passed().moves_with(self.kernel) == 0 {
                    return board.final_margin() * Score::DISC;
                }
                let passed =
                    Node { board: board.passed(), alpha: -node.beta, beta: -node.alpha, ..*node };
                return -self.search_frontier(&passed, &features.passed());
            }
            let side = board.empties() as usize % 2;
            let mut best = -Score::INFINITE.0;
            while moves != 0 {
                let square = most_promising(moves, &self.local.memory.history[side]);
                moves ^= square.bit();
                let flips = board.flips_with(self.kernel, square);
                let score = -self.evaluate(
                    board.after(square, flips),
                    &features.after(self.kernel, square, flips),
                );
                // A running mean of the square's lead over the bound.
                let record = &mut self.local.memory.history[side][usize::from(square.index())];
                *record += ((score - node.alpha).clamp(-2048, 2048) - *record) >> 2;
                best = best.max(score);
                if best >= node.beta {
                    break;
                }
            }
            best
        })
    }
}

#[inline(always)]
fn most_promising(moves: u64, history: &[i32; 64]) -> Square {
    let mut best = i32::MIN;
    for square in Squares(moves) {
        best = best.max(history[usize::from(square.index())] << 6 | i32::from(square.index()));
    }
    Square::first(1 << (best & 63))
}
