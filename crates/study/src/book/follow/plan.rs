//! Chooses the tasks of a round: those with the highest expected benefit for their time.
//!
//! The plan follows from the book and the archive alone, so a job needs no state of its own.

use std::collections::HashSet;

use outflank_core::batch::Shard;
use outflank_core::engine::Engine;
use outflank_core::rules::{Board, Color, Position, Score, Symmetry};

use super::chances::{self, Chances, mirrored};
use super::interest::{Division, Interest, appeal, weight};
use super::links::Links;
use super::task::{Depths, SPLIT_MOVE, Task, Work, is_dealt_to, is_proof, moves_made};
use crate::book::graph::Graph;
use crate::book::popularity::Popularity;

/// Up to this move number, the book should cover whatever people are likely to play, good or bad.
const COVERED_MOVES: u32 = 10;
/// The share of a round that is reserved for covering likely openings, while any are missing.
const COVERING_SHARE: f64 = 0.25;
/// A position is added for coverage only if at least this many games are expected to reach it.
const FEWEST_EXPECTED_GAMES: f64 = 0.007;

// Playing out a line settles a leaf's whole stake. The next numbers say how much other tasks settle.
/// A deeper search settles this share of its leaf's stake.
const SHARE_OF_DEEPER_SEARCH: f64 = 0.3;
/// Adding a move that people have played settles this share of the stake of the leaf beside it.
const SHARE_OF_PLAYED_MOVE: f64 = 0.1;
/// Having any value for a position that people have played is worth this share of its weight.
const SHARE_OF_FIRST_VALUE: f64 = 0.1;
/// An outdated leaf gets the usual depth from this stake up, and otherwise the shallow one.
const STAKE_FOR_USUAL_DEPTH: f64 = 0.1;

/// The benefit of playing a leaf out to a proof. It settles the leaf's stake, and makes firm the
/// values whose best lines end there.
fn worth_of_proof(leaf: Interest) -> f64 {
    leaf.stake() + leaf.unproven
}

/// Tasks, each with its priority.
#[derive(Default)]
struct Candidates(Vec<(f64, Task)>);

impl Candidates {
    fn offer(&mut self, priority: f64, task: Task) {
        if priority > 0.0 {
            self.0.push((priority, task));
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
    /// The board after the move, in canonical form.
    board: Board,
    /// The index of the node after the move, if that position is in the book.
    child: Option<usize>,
    /// The move's value. A move without one has the leaf's.
    score: Score,
    has_value: bool,
    games: u32,
}

impl Branch {
    /// How likely people are to try the move, in a position whose value is `best`. A move without a
    /// value is judged by the evaluation, but never as better than the leaf.
    fn appeal(&self, best: Score, engine: &mut Engine) -> f64 {
        if self.has_value {
            return appeal(best - self.score);
        }
        let estimate = -engine.evaluate(&Position { board: self.board, side: Color::Black });
        appeal(best - self.score.min(estimate))
    }
}

/// Divides `games` among the moves of a position whose value is `best`, as people would choose.
fn divide_by_appeal(games: f64, branches: &[Branch], best: Score, engine: &mut Engine) -> Vec<f64> {
    let appeals: Vec<_> = branches.iter().map(|branch| branch.appeal(best, engine)).collect();
    let games_per_appeal = games / appeals.iter().sum::<f64>();
    appeals.into_iter().map(|appeal| appeal * games_per_appeal).collect()
}

/// Walks a complete book from the start, and gathers what could be done at each node.
pub(super) struct Planner<'a> {
    graph: &'a Graph,
    links: &'a Links,
    popularity: &'a Popularity,
    depths: Depths,
    shard: Shard,
    chances: Chances,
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
            chances: Chances::of(graph, links),
            interests: vec![Interest::default(); graph.len()],
            renewing: Candidates::default(),
            covering: Candidates::default(),
            refining: Candidates::default(),
        }
    }

    /// The next tasks, which take about as long as `budget` searches of the usual depth.
    pub(super) fn plan(mut self, engine: &mut Engine, budget: f64) -> Vec<Task> {
        let Some(start) = self.graph.locate(Board::START) else {
            let board = Symmetry::canonical(Board::START).0;
            return vec![Task { board, work: Work::Leaf(self.depths.usual()) }];
        };
        self.interests[start].is_in_shard = true;
        for &at in self.links.backup_order.iter().rev() {
            self.visit(engine, at);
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

    fn visit(&mut self, engine: &mut Engine, at: usize) {
        let node = self.graph.nodes[at];
        let board = node.board();
        let value = Score(node.value.into());
        let games = self.popularity.of(board);
        let mut interest = self.interests[at];
        let weight = weight(board, value, games);
        interest.add_own_stakes(weight, value, self.chances.of_node(at));
        interest.unproven += if node.is_firm { 0.0 } else { weight };
        if node.is_outdated() && is_dealt_to(self.shard, board) {
            let matters = interest.stake() >= STAKE_FOR_USUAL_DEPTH;
            let depth = if matters { self.depths.usual() } else { self.depths.shallow() };
            // One is added, so that even a leaf with no stake is searched again.
            self.renewing.offer(1.0 + interest.stake(), Task { board, work: Work::Leaf(depth) });
        }
        let covers = moves_made(board) < COVERED_MOVES;
        let branches = self.branches(at, games > 0 || covers);
        let new_games = if covers {
            divide_by_appeal(interest.games_straying(games), &branches, value, engine)
        } else {
            vec![0.0; branches.len()]
        };
        let scores = branches.iter().filter(|branch| branch.has_value).map(|branch| branch.score);
        let division = Division::new(interest.stakes, self.chances.of_node(at), scores);
        let of_leaf = chances::of_leaf(&node);
        let best = branches.iter().position(|branch| branch.has_value && branch.score == value);
        for (number, branch) in branches.iter().enumerate() {
            let chances = branch.child.map_or(of_leaf, |child| self.chances.of_move_to(child));
            let passed = Interest {
                stakes: mirrored(division.of_move(branch.score, chances)),
                unproven: if best == Some(number) { interest.unproven } else { 0.0 },
                new_games: new_games[number],
                is_in_shard: match moves_made(branch.board) {
                    SPLIT_MOVE => is_dealt_to(self.shard, branch.board),
                    _ => interest.is_in_shard,
                },
            };
            if let Some(child) = branch.child {
                self.interests[child].join(passed);
                continue;
            }
            if covers && passed.is_in_shard {
                self.offer_covering(branch, passed);
            }
            if node.is_leaf_proven {
                continue;
            }
            if branch.has_value {
                self.offer_deeper_search(at, interest, passed);
            }
            if passed.is_in_shard && !is_proof(board, self.depths.usual()) {
                self.offer_extension(branch, passed);
            }
        }
    }

    /// The moves of a node that have values, and the others too if `all` are wanted.
    fn branches(&self, at: usize, all: bool) -> Vec<Branch> {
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
            let games = if all && child.is_none() { self.popularity.of(board) } else { 0 };
            Some(Branch { board, child, score: Score(score.into()), has_value, games })
        };
        let mut branches: Vec<_> = node.board().legal_moves().filter_map(branch).collect();
        // Mirrored moves lead to the same position, which must not get its stake twice.
        branches.sort_by_key(|branch| (branch.board, !branch.has_value));
        branches.dedup_by_key(|branch| branch.board);
        branches
    }

    fn offer_covering(&mut self, exit: &Branch, passed: Interest) {
        let expected_games = f64::from(exit.games) + passed.new_games;
        if expected_games >= FEWEST_EXPECTED_GAMES {
            let work = Work::Add(self.depths.shallow());
            self.covering.offer(expected_games, Task { board: exit.board, work });
        }
    }

    /// Offers to search the leaf of node `at` again. `interest` is the node's, and `passed` is the
    /// part of it that goes to the leaf.
    fn offer_deeper_search(&mut self, at: usize, interest: Interest, passed: Interest) {
        let node = &self.graph.nodes[at];
        let board = node.board();
        // Every shard has the positions before `SPLIT_MOVE`, so their deeper searches are divided
        // among the shards.
        let is_ours = if moves_made(board) < SPLIT_MOVE {
            is_dealt_to(self.shard, board)
        } else {
            interest.is_in_shard
        };
        if !is_ours {
            return;
        }
        let usual = self.depths.usual();
        if is_proof(board, usual) {
            self.offer_refining(worth_of_proof(passed), board, Work::Leaf(usual));
        } else if let Some(depth) = self.depths.after(node.depth.into()) {
            self.offer_refining(passed.stake() * SHARE_OF_DEEPER_SEARCH, board, Work::Leaf(depth));
        }
    }

    /// Offers to add the position after `exit`, a move out of the book.
    fn offer_extension(&mut self, exit: &Branch, passed: Interest) {
        if exit.has_value {
            self.offer_refining(worth_of_proof(passed), exit.board, Work::Line);
        }
        if exit.games > 0 {
            let own = weight(exit.board, exit.score, exit.games) * SHARE_OF_FIRST_VALUE;
            let benefit = own + passed.stake() * SHARE_OF_PLAYED_MOVE;
            self.offer_refining(benefit, exit.board, Work::Add(self.depths.usual()));
        }
    }

    fn offer_refining(&mut self, benefit: f64, board: Board, work: Work) {
        let task = Task { board, work };
        self.refining.offer(benefit / task.cost(self.depths), task);
    }
}
