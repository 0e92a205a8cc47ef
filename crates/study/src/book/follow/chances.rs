//! How likely each position's true value is to lie above each threshold.
//!
//! Negamax takes every estimate at its word, so it cannot tell a value that is safe from one that a
//! hundred doubtful moves could overturn. Here each estimate is a distribution instead, and the
//! moves of a position count as independent. The chances only choose the next searches, and never
//! become a value of the book.

use std::array::from_fn;

use outflank_core::rules::Score;

use super::links::Links;
use crate::book::graph::Graph;
use crate::book::node::Node;

/// True values are even, so the thresholds are the odd numbers from -15 to 15.
pub(super) const THRESHOLDS: usize = 16;
/// The error of a search to [`MEASURED_DEPTH`] is taken to be logistic with this scale, in discs.
/// That is a standard deviation of 1.45, about as far as estimates move once they are played out.
const ERROR_SCALE: f32 = 0.8;
const MEASURED_DEPTH: f32 = 16.0;
/// The error falls with the depth to this power.
const POWER_OF_DEPTH: f32 = 0.75;

/// One number for each threshold, from the lowest up.
pub(super) type ByThreshold = [f32; THRESHOLDS];

fn threshold(at: usize) -> Score {
    Score::from_discs(2 * at as i32 + 1 - THRESHOLDS as i32)
}

pub(super) fn exceeds(score: Score, at: usize) -> bool {
    score > threshold(at)
}

/// The same thresholds as the opponent sees them.
pub(super) fn mirrored(numbers: ByThreshold) -> ByThreshold {
    from_fn(|at| numbers[THRESHOLDS - 1 - at])
}

fn of_proof(score: Score) -> ByThreshold {
    from_fn(|at| f32::from(exceeds(score, at)))
}

/// The scale of the error of a search to `depth`, in discs.
pub(super) fn error_scale(depth: u32) -> f32 {
    ERROR_SCALE * (MEASURED_DEPTH / depth.max(1) as f32).powf(POWER_OF_DEPTH)
}

fn of_estimate(score: Score, depth: u8) -> ByThreshold {
    let scale = error_scale(depth.into());
    from_fn(|at| 1.0 / (1.0 + ((threshold(at) - score).discs() as f32 / scale).exp()))
}

/// The chances of the best move out of the book.
pub(super) fn of_leaf(node: &Node) -> ByThreshold {
    let score = Score(node.leaf_score.into());
    if node.is_leaf_proven { of_proof(score) } else { of_estimate(score, node.depth) }
}

/// The chances of a position whose mover may choose between two moves.
fn of_either(one: ByThreshold, other: ByThreshold) -> ByThreshold {
    from_fn(|at| one[at] + other[at] - one[at] * other[at])
}

/// The chances of all nodes of a graph.
pub(super) struct Chances(Vec<ByThreshold>);

impl Chances {
    pub(super) fn of(graph: &Graph, links: &Links) -> Self {
        let mut chances = Self(vec![[0.0; THRESHOLDS]; graph.len()]);
        for &at in &links.backup_order {
            let node = &graph.nodes[at];
            let of_links = links.children(at).map(|child| chances.of_move_to(child));
            let of_moves = of_links.chain(node.leaf().map(|_| of_leaf(node)));
            let of_result = || of_proof(Score(node.value.into()));
            chances.0[at] = of_moves.reduce(of_either).unwrap_or_else(of_result);
        }
        chances
    }

    pub(super) fn of_node(&self, at: usize) -> ByThreshold {
        self.0[at]
    }

    /// The chances of a move, for the side that makes it.
    pub(super) fn of_move_to(&self, child: usize) -> ByThreshold {
        mirrored(self.0[child]).map(|chance| 1.0 - chance)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_doubtful_moves_probably_hide_a_draw() {
        let draw_or_better = (0..THRESHOLDS).rfind(|&at| exceeds(Score::ZERO, at)).unwrap();
        let doubtful = of_estimate(Score::from_discs(-3), 16);
        let with_doubtful_moves = |count| {
            let moves = std::iter::repeat_n(doubtful, count);
            moves.fold(of_proof(Score::from_discs(-2)), of_either)[draw_or_better]
        };
        assert_eq!(with_doubtful_moves(0), 0.0);
        assert!(with_doubtful_moves(1) < 0.1);
        assert!(with_doubtful_moves(30) > 0.9);
    }
}
