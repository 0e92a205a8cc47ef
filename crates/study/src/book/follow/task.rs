//! The kinds of task that grow a book along an archive, and about how long each takes.

use outflank_core::batch::Shard;
use outflank_core::engine::Engine;
use outflank_core::rules::{Board, Color, Position, Score, Symmetry};
use outflank_core::search::{Limits, Report};

use super::chances::error_scale;
use crate::book::graph::Graph;
use crate::book::node::{Node, sort_key};

/// The step between search depths. Important positions are searched a step deeper than usual, and
/// rare ones a step less deeply.
const DEPTH_STEP: u32 = 4;
/// A search takes about this many times as long for each move that it looks further ahead.
const COST_PER_DEPTH: f64 = 1.55;
/// A line takes about as long as this many searches of the usual depth, for each move that is left
/// until a proof. Many lines stop early.
const COST_PER_MOVE_OF_LINE: f64 = 0.7;
/// Adding a position takes a search of it, and one of its parent for a new leaf.
const COST_OF_ADDING: f64 = 2.0;
/// A line stops once its value has changed by more than this many times the scale of a search's
/// error. One side then probably has a better move earlier in the line, and the next round decides
/// where to go on.
const LARGEST_DRIFT: f32 = 2.5;
/// The move number at which the book is divided among the shards. Each position at that move goes
/// to one shard, with all lines that follow it.
pub(super) const SPLIT_MOVE: u32 = 10;

/// How many moves lead from the start to a board, not counting passes.
pub(super) fn moves_made(board: Board) -> u32 {
    Board::START.empties().saturating_sub(board.empties())
}

/// Whether a canonical board belongs to this shard.
pub(super) fn is_dealt_to(shard: Shard, form: Board) -> bool {
    shard.holds(sort_key(form).0)
}

/// The depths of the searches, all derived from the usual depth in its one field.
#[derive(Clone, Copy)]
pub(super) struct Depths(pub(super) u32);

impl Depths {
    pub(super) fn usual(self) -> u32 {
        self.0
    }

    pub(super) fn shallow(self) -> u32 {
        self.0.saturating_sub(DEPTH_STEP).max(1)
    }

    /// The next depth for a leaf that was searched to `depth`, or `None` if it has had the deepest
    /// search.
    pub(super) fn after(self, depth: u32) -> Option<u32> {
        [self.0, self.0 + DEPTH_STEP].into_iter().find(|&next| next > depth)
    }

    /// How long a search to `depth` takes, in searches of the usual depth.
    pub(super) fn cost(self, depth: u32) -> f64 {
        COST_PER_DEPTH.powf(f64::from(depth) - f64::from(self.0))
    }
}

/// Whether a search of this board to this depth is replaced by an exact solve.
pub(super) fn is_proof(board: Board, depth: u32) -> bool {
    board.empties() <= Limits::exact_at_depth(depth)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Work {
    /// Finds the best move out of the book again, at this depth.
    Leaf(u32),
    /// Adds the board, and finds its best move at this depth.
    Add(u32),
    /// Adds the board and plays the best moves on from it, up to a proof.
    Line,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    /// The board is in canonical form.
    pub(super) board: Board,
    pub(super) work: Work,
}

impl Task {
    /// How long the task takes, in searches of the usual depth.
    pub(super) fn cost(&self, depths: Depths) -> f64 {
        match self.work {
            Work::Leaf(depth) => depths.cost(depth),
            Work::Add(depth) => COST_OF_ADDING * depths.cost(depth),
            Work::Line => {
                let proven_from = Limits::exact_at_depth(depths.usual());
                let moves = self.board.empties().saturating_sub(proven_from);
                COST_OF_ADDING + COST_PER_MOVE_OF_LINE * f64::from(moves)
            }
        }
    }
}

/// What the threads need to carry out tasks.
pub(super) struct Context<'a> {
    pub(super) graph: &'a Graph,
    pub(super) depths: Depths,
    pub(super) shard: Shard,
}

impl Context<'_> {
    /// Runs a task, and returns the nodes that it searched. No search is ever cut off, but a line
    /// ends early once `is_over` returns true.
    pub(super) fn run(
        &self,
        engine: &mut Engine,
        task: Task,
        is_over: impl Fn() -> bool,
    ) -> Vec<Node> {
        match task.work {
            Work::Leaf(depth) | Work::Add(depth) => {
                vec![self.search_leaf(engine, task.board, depth)]
            }
            Work::Line => self.play_line(engine, task.board, is_over),
        }
    }

    /// Scores the best `count` moves out of the book, if there is any such move.
    fn search(
        &self,
        engine: &mut Engine,
        board: Board,
        depth: u32,
        count: usize,
    ) -> Option<Report> {
        let is_exit = |&played: &_| self.graph.locate(board.play_unchecked(played)).is_none();
        let exits: Vec<_> = board.legal_moves().filter(is_exit).collect();
        if exits.is_empty() {
            return None;
        }
        let mut limits = Limits::default().among(exits);
        if !is_proof(board, depth) {
            limits = limits.depth(depth).lines(count);
        }
        Some(engine.search(&Position { board, side: Color::Black }, &limits))
    }

    fn search_leaf(&self, engine: &mut Engine, form: Board, depth: u32) -> Node {
        let mut node = Node::new(form);
        if let Some(report) = self.search(engine, form, depth, 1) {
            node.set_leaf(&report, &report.lines[0], depth, Symmetry::numbered(0));
        }
        node
    }

    /// Plays best moves from `start`. Each position is searched for two moves: the best continues
    /// the line, and the second becomes the leaf. The boards are not made canonical, so that each
    /// search can reuse the table entries of the one before.
    fn play_line(
        &self,
        engine: &mut Engine,
        start: Board,
        is_over: impl Fn() -> bool,
    ) -> Vec<Node> {
        let depth = self.depths.usual();
        let largest_drift = Score::nearest((LARGEST_DRIFT * error_scale(depth)).into());
        let mut nodes = Vec::new();
        let mut board = start;
        // This is the value at the start of the line, for the side that is to move now.
        let mut first_score = None;
        loop {
            let mut node = Node::new(board);
            let Some(report) = self.search(engine, board, depth, 2) else {
                nodes.push(node);
                return nodes;
            };
            let best = &report.lines[0];
            let first = first_score.unwrap_or(best.score);
            let next = board.play_unchecked(best.moves[0]);
            let goes_on = !report.is_exact()
                && (best.score - first).abs() <= largest_drift
                && !self.has_link_as_good(board, best.score)
                && !self.starts_other_shard(next)
                && !is_over();
            if let Some(leaf) = report.lines.get(usize::from(goes_on)) {
                node.set_leaf(&report, leaf, depth, Symmetry::canonical(board).1);
            }
            nodes.push(node);
            if !goes_on {
                return nodes;
            }
            board = next;
            first_score = Some(-first);
        }
    }

    /// Whether a move leads back into the book, and is worth `score` or more.
    fn has_link_as_good(&self, board: Board, score: Score) -> bool {
        let mut children = board
            .legal_moves()
            .filter_map(|played| self.graph.locate(board.play_unchecked(played)));
        children.any(|at| -Score(self.graph.nodes[at].value.into()) >= score)
    }

    fn starts_other_shard(&self, board: Board) -> bool {
        moves_made(board) == SPLIT_MOVE && !is_dealt_to(self.shard, Symmetry::canonical(board).0)
    }
}
