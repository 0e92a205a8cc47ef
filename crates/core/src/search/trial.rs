//! Lets training watch the solver: how it rates the moves of a node, and what each really costs.

use super::Searcher;
use super::node::Node;
use super::order::{Candidate, List, RatingEffort, estimate_depth, sort};
use crate::cpu::{enter, with_kernel};
use crate::eval::Features;
use crate::rules::{Board, Discs, Score, Square};

/// A move and the priority that the ordering gives it.
#[derive(Clone, Copy)]
pub struct Rating {
    pub square: Square,
    pub priority: i32,
}

/// The result and the cost of searching one move.
pub struct Trial {
    /// The network's estimate, as the ordering would have it.
    pub estimate: Score,
    pub cuts: bool,
    pub nodes: u64,
}

impl Searcher {
    /// The bias that is subtracted from the reported score of a selective search to `depth`.
    pub fn optimism(&mut self, empties: u32, depth: u32) -> Score {
        with_kernel!(self.kernel, |kernel| self
            .alone(kernel, |worker| worker.optimism(empties, depth)))
    }

    /// Rates the moves without a search, and sorts them. The first is the likeliest to beat `alpha`
    /// discs cheaply.
    pub fn rate_moves(&mut self, board: Board, alpha: Discs) -> Vec<Rating> {
        let effort = RatingEffort { is_thinned: false, depth: 0 };
        let candidates = with_kernel!(self.kernel, |kernel| self.alone(kernel, |worker| {
            enter!(kernel, {
                let mut list = List::new();
                let candidates = worker.list(board, board.moves_with(kernel), &mut list);
                let features = Features::of(kernel, board);
                worker
                    .rate_for_proof(&Node::test(board, alpha), &features, candidates, effort)
                    .ok();
                sort(candidates);
                list
            })
        }));
        candidates
            .iter()
            .map(|rated| Rating { square: rated.square, priority: rated.priority })
            .collect()
    }

    /// Finds out, with empty tables, whether the move on `square` beats `alpha` discs.
    pub fn try_move(&mut self, board: Board, alpha: Discs, square: Square) -> Option<Trial> {
        self.clear();
        self.make_room_to_solve(board);
        let node = Node::test(board, alpha);
        with_kernel!(self.kernel, |kernel| self.alone(kernel, |worker| {
            enter!(kernel, {
                let features = Features::of(kernel, board);
                let mut tried = Candidate::new(square, board.flips_with(kernel, square));
                tried.estimate = worker
                    .estimate(&node, &features, &tried, estimate_depth(&node, worker.tuning()))
                    .ok()?;
                let before = worker.nodes;
                let best = worker.search_move(&node, &features, &tried, 0, || node.alpha).ok()?;
                let cuts = best.score > node.alpha;
                let nodes = worker.nodes - before;
                Some(Trial { estimate: tried.estimate, cuts, nodes })
            })
        }))
    }
}
