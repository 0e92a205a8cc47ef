//! Chooses the tasks of a round: those with the highest expected benefit for their time.
//!
//! The plan follows from the book and the archive alone, so a job needs no state of its own.

use std::collections::HashSet;

use outflank_core::batch::Shard;
use outflank_core::rules::{Board, Move, Score, Symmetry};

use super::interest::{Interest, appeal, doubt};
use super::links::Links;
use super::task::{Depths, SPLIT_MOVE, Task, Work, is_dealt_to, is_proof, moves_made};
use crate::book::graph::Graph;
use crate::book::popularity::Popularity;

/// Up to this move number, the book should cover whatever people are likely to play, good or bad.
const COVERED_MOVES: u32 = 10;
/// The share of a round that is reserved for covering likely openings, while any are missing.
const COVERING_SHARE: f64 = 0.25;
/// A position is added for coverage only if at least this many games are expected to reach it.
const FEWEST_EXPECTED_GAMES: f64 = 0.01;
/// A move without a value is taken to give up this much more than the leaf does.
const LOSS_BEYOND_LEAF: Score = Score::of(4);

// The worth of a task is its priority. Playing out a line is worth its stake, and the factors below
// rate other tasks by their benefit for their time.
/// Valuing a move that people have played is worth this many times its stake.
const PLAYED_MOVE_WORTH: f64 = 2.0;
/// A deeper search is worth this many times its stake, divided by its cost.
const DEEPER_SEARCH_WORTH: f64 = 4.0;
/// An outdated leaf gets the usual depth from this stake up, and otherwise the shallow one.
const STAKE_FOR_USUAL_DEPTH: f64 = 1.0;

/// Tasks, each with its worth.
#[derive(Default)]
struct Candidates(Vec<(f64, Task)>);

impl Candidates {
    fn offer(&mut self, worth: f64, board: Board, work: Work) {
        if worth > 0.0 {
            self.0.push((worth, Task { board, work }));
        }
    }
}

/// The tasks of one round, with at most one for each board.
struct Round {
    tasks: Vec<Task>,
    boards: HashSet<Board>,
    cost: f64,
    depths: Depths,
}

impl Round {
    /// Takes the best candidates until the round costs `budget`.
    fn fill(&mut self, Candidates(candidates): &mut Candidates, budget: f64) {
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        for &(_, task) in candidates.iter() {
            if self.cost >= budget {
                break;
            }
            if self.boards.insert(task.board) {
                self.cost += task.cost(self.depths);
                self.tasks.push(task);
            }
        }
    }
}

/// A legal move of a node.
struct Branch {
    played: Move,
    /// The board after the move, in canonical form.
    board: Board,
    /// The index of the node after the move, if that position is in the book.
    child: Option<usize>,
    /// What the move gives up. For a move without a value, this is what the leaf gives up.
    loss: Score,
    has_value: bool,
    games: u32,
}

impl Branch {
    fn appeal(&self) -> f64 {
        appeal(if self.has_value { self.loss } else { self.loss + LOSS_BEYOND_LEAF })
    }
}

/// Walks a complete book from the start, and gathers what could be done at each node.
pub(super) struct Planner<'a> {
    graph: &'a Graph,
    links: &'a Links,
    popularity: &'a Popularity,
    depths: Depths,
    shard: Shard,
    interests: Vec<Interest>,
    /// Tasks that search outdated leaves again.
    renewing: Candidates,
    /// Tasks that add openings which people may play.
    covering: Candidates,
    /// Tasks that make values more accurate.
    refining: Candidates,
}

impl<'a> Planner<'a> {
    pub(super) fn new(
        graph: &'a Graph,
        links: &'a Links,
        popularity: &'a Popularity,
        depths: Depths,
        shard: Shard,
    ) -> Self {
        Self {
            graph,
            links,
            popularity,
            depths,
            shard,
            interests: vec![Interest::default(); graph.len()],
            renewing: Candidates::default(),
            covering: Candidates::default(),
            refining: Candidates::default(),
        }
    }

    /// The next tasks, which take about as long as `budget` searches of the usual depth.
    pub(super) fn plan(mut self, budget: f64) -> Vec<Task> {
        let Some(start) = self.graph.locate(Board::START) else {
            let board = Symmetry::canonical(Board::START).0;
            return vec![Task { board, work: Work::Leaf(self.depths.usual()) }];
        };
        self.interests[start] = Interest::AT_START;
        for &at in self.links.backup_order.iter().rev() {
            self.visit(at);
        }
        let mut round =
            Round { tasks: Vec::new(), boards: HashSet::new(), cost: 0.0, depths: self.depths };
        round.fill(&mut self.renewing, budget);
        round.fill(&mut self.covering, budget * COVERING_SHARE);
        round.fill(&mut self.refining, budget);
        round.fill(&mut self.covering, budget);
        // The longest tasks start first, so that the threads finish at about the same time.
        round.tasks.sort_by(|a, b| b.cost(self.depths).total_cmp(&a.cost(self.depths)));
        round.tasks
    }

    fn visit(&mut self, at: usize) {
        let node = self.graph.nodes[at];
        let board = node.board();
        let games = self.popularity.of(board);
        let interest = self.interests[at].with_games(board, games);
        if node.is_outdated() && is_dealt_to(self.shard, board) {
            let matters = interest.stake() >= STAKE_FOR_USUAL_DEPTH;
            let depth = if matters { self.depths.usual() } else { self.depths.shallow() };
            // One is added to the worth, so that even a leaf with no stake is searched again.
            self.renewing.offer(1.0 + interest.stake(), board, Work::Leaf(depth));
        }
        let Some(best) = self.links.best(self.graph, at) else { return };
        let covers = moves_made(board) < COVERED_MOVES;
        let branches = self.branches(at, best.score, games > 0 || covers);
        let total_appeal: f64 = branches.iter().map(Branch::appeal).sum();
        for branch in &branches {
            let mut passed = if branch.played == best.played {
                interest.after_best_move()
            } else {
                interest.after_other_move(branch.loss, doubt(best.score, branch.games > 0))
            };
            if covers {
                passed.new_games = interest.games_straying(games) * branch.appeal() / total_appeal;
            }
            if moves_made(branch.board) == SPLIT_MOVE {
                passed.is_in_shard = is_dealt_to(self.shard, branch.board);
            }
            if let Some(child) = branch.child {
                self.interests[child].join(passed);
                continue;
            }
            if covers && passed.is_in_shard {
                self.offer_covering(branch, passed);
            }
            if !node.is_leaf_proven {
                self.offer_refining(at, interest, branch, passed);
            }
        }
    }

    /// The moves of a node that have values, and the others too if `all` are wanted.
    fn branches(&self, at: usize, best: Score, all: bool) -> Vec<Branch> {
        let node = &self.graph.nodes[at];
        let branch = |played| {
            let child = self.links.child(at, played);
            let has_value = child.is_some() || node.leaf() == Some(played);
            if !has_value && !all {
                return None;
            }
            let (board, score) = match child.map(|child| &self.graph.nodes[child]) {
                Some(child) => (child.board(), -child.value),
                None => {
                    (Symmetry::canonical(node.board().play_unchecked(played)).0, node.leaf_score)
                }
            };
            let games = if all { self.popularity.of(board) } else { 0 };
            Some(Branch {
                played,
                board,
                child,
                loss: best - Score(score.into()),
                has_value,
                games,
            })
        };
        node.board().legal_moves().filter_map(branch).collect()
    }

    fn offer_covering(&mut self, exit: &Branch, passed: Interest) {
        let expected_games = f64::from(exit.games) + passed.new_games;
        if expected_games >= FEWEST_EXPECTED_GAMES {
            self.covering.offer(expected_games, exit.board, Work::Leaf(self.depths.shallow()));
        }
    }

    /// Offers the most useful task for `exit`, a move out of the book from node `at`. `interest` is
    /// the node's, and `passed` is the part of it that the move passes on.
    fn offer_refining(&mut self, at: usize, interest: Interest, exit: &Branch, passed: Interest) {
        let node = &self.graph.nodes[at];
        let board = node.board();
        let usual = self.depths.usual();
        // Every shard has the positions before `SPLIT_MOVE`, so their deeper searches are divided
        // among the shards.
        let may_deepen = if moves_made(board) < SPLIT_MOVE {
            is_dealt_to(self.shard, board)
        } else {
            interest.is_in_shard
        };
        let stake = passed.with_games(exit.board, exit.games).stake();
        if is_proof(board, usual) {
            if may_deepen {
                self.refining.offer(stake * DEEPER_SEARCH_WORTH, board, Work::Leaf(usual));
            }
            return;
        }
        let extension_worth = match (passed.is_in_shard, exit.has_value) {
            (true, true) => stake,
            (true, false) if exit.games > 0 => stake * PLAYED_MOVE_WORTH,
            _ => 0.0,
        };
        if may_deepen
            && exit.has_value
            && let Some(depth) = self.depths.after(node.depth.into())
        {
            // A deeper search looks at all moves out of the book and may find a better one, so the
            // wider doubt applies.
            let doubt = doubt(Score(node.value.into()), true);
            let stake = stake.max(interest.after_other_move(exit.loss, doubt).stake());
            let worth = stake * DEEPER_SEARCH_WORTH / self.depths.cost(depth);
            if worth > extension_worth {
                self.refining.offer(worth, board, Work::Leaf(depth));
                return;
            }
        }
        let work = if exit.has_value { Work::Line } else { Work::Leaf(usual) };
        self.refining.offer(extension_worth, exit.board, work);
    }
}
