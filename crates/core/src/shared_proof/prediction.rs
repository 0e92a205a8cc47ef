//! Predicts the top of a proof's tree, and picks the problems that would complete it.

use std::collections::{HashMap, HashSet};

use super::proven::{Answers, Proven};
use super::{Bounds, Node, Problem, SharedProof};
use crate::engine::Engine;
use crate::rules::{Discs, Move, Position};
use crate::search::Limits;

/// The confidence of the predictions. A higher one takes longer, and a lower one makes more rounds.
const CONFIDENCE: u8 = 97;
/// No problem is predicted to cost more than this part of a shard's work. Smaller problems fill the
/// shards more evenly, but they share fewer transpositions.
const PARTS_OF_SHARD: f64 = 4.0;

impl Node {
    const UNKNOWN: Self = Self { guessed: Bounds::UNKNOWN, choice: None, is_expanded: false };
}

/// The leaves on which the predicted proof rests, and which are not yet proven.
#[derive(Default)]
struct Frontier {
    /// Those in which the mover is expected to reach the target.
    problems: Vec<Problem>,
    /// Those in which the mover is expected to fail.
    failures: Vec<Position>,
    visited: HashSet<Problem>,
}

pub(super) struct Prediction<'a> {
    proof: &'a mut SharedProof,
    engine: &'a mut Engine,
    proven: Proven<'a>,
    /// What has been predicted since the tree last grew.
    verdicts: HashMap<Problem, bool>,
    costs: HashMap<Problem, Vec<(Move, f64)>>,
}

impl<'a> Prediction<'a> {
    pub(super) fn new(
        proof: &'a mut SharedProof,
        engine: &'a mut Engine,
        answers: &'a Answers,
    ) -> Self {
        let proven = Proven::new(answers);
        Self { proof, engine, proven, verdicts: HashMap::new(), costs: HashMap::new() }
    }

    /// The problems that would prove the expected score.
    pub(super) fn next_round(mut self) -> Vec<Problem> {
        let root = self.proof.root;
        if !self.node(&root).is_expanded {
            self.guess(&root, Limits::default());
            self.expand(vec![root]);
        }
        loop {
            let expected = self.expected_score();
            let mut frontier = Frontier::default();
            for target in [expected, expected + Discs::STEP] {
                self.collect(Problem { position: root, target }, &mut frontier);
            }
            // A failure is proven by refuting each move, and those are separate problems.
            if !frontier.failures.is_empty() {
                self.expand(frontier.failures);
                continue;
            }
            let mut problems: Vec<_> =
                frontier.problems.into_iter().map(|it| (it, self.cost(it))).collect();
            let total = problems.iter().fold(self.proof.predicted_cost, |sum, it| sum + it.1);
            let most = total / (PARTS_OF_SHARD * f64::from(self.proof.shards));
            let too_large = problems.iter().filter(|it| it.1 > most).map(|it| it.0.position);
            let too_large: Vec<_> = too_large.collect();
            if too_large.is_empty() {
                self.proof.predicted_cost = total;
                return deal(&mut problems, self.proof.shards as usize);
            }
            self.expand(too_large);
        }
    }

    fn node(&mut self, position: &Position) -> &mut Node {
        self.proof.tree.entry(*position).or_insert(Node::UNKNOWN)
    }

    fn expand(&mut self, positions: Vec<Position>) {
        for position in positions {
            self.node(&position).is_expanded = true;
        }
        self.proven.forget();
        self.verdicts.clear();
    }

    /// The root's score in the predicted tree. It is looked for from the score of the last time.
    fn expected_score(&mut self) -> Discs {
        let position = self.proof.root;
        let mut target = self.node(&position).guessed.lower;
        while !self.is_reached(Problem { position, target }) {
            target = target - Discs::STEP;
        }
        while self.is_reached(Problem { position, target: target + Discs::STEP }) {
            target = target + Discs::STEP;
        }
        self.node(&position).guessed = Bounds { lower: target, upper: target };
        target
    }

    fn is_decided(&mut self, problem: Problem) -> Option<bool> {
        self.proven.bounds(&self.proof.tree, &problem.position).reach(problem.target)
    }

    /// Whether the mover is expected to reach the target.
    fn is_reached(&mut self, problem: Problem) -> bool {
        if let Some(verdict) = self.is_decided(problem).or(self.verdicts.get(&problem).copied()) {
            return verdict;
        }
        let Problem { position, target } = problem;
        let node = *self.node(&position);
        let verdict = if node.is_expanded {
            self.choose(problem).is_some()
        } else if let Some(verdict) = node.guessed.reach(target) {
            verdict
        } else {
            let (lower, upper) = problem.window();
            self.guess(&position, Limits::default().window(lower.fine(), upper.fine())).lower
                >= target
        };
        self.verdicts.insert(problem, verdict);
        verdict
    }

    /// Narrows a leaf's guessed bounds by a selective search, and returns them.
    fn guess(&mut self, position: &Position, limits: Limits) -> Bounds {
        let report = self.engine.search(position, &limits.confidence(CONFIDENCE));
        self.proof.nodes += report.nodes;
        let (floor, ceiling) = limits.window;
        let node = self.node(position);
        // An earlier guess stands, so that no verdict on this leaf ever changes without a proof.
        let score = report.score().even_floor().clamp(node.guessed.lower, node.guessed.upper);
        if score.fine() > floor {
            node.guessed.lower = score;
            node.choice = report.best_move();
        }
        if score.fine() < ceiling {
            node.guessed.upper = score;
        }
        node.guessed
    }

    /// A move of an expanded position that is expected to reach the target. The earlier choice is
    /// kept if it still does, because part of its proof may be done.
    fn choose(&mut self, problem: Problem) -> Option<Move> {
        let earlier = self.node(&problem.position).choice;
        if earlier.is_some_and(|played| !self.is_reached(problem.after(played))) {
            return earlier;
        }
        let mut moves = self.costs(problem).into_iter().map(|(played, _)| played);
        let found = moves.find(|&played| !self.is_reached(problem.after(played)))?;
        self.node(&problem.position).choice = Some(found);
        Some(found)
    }

    fn collect(&mut self, problem: Problem, frontier: &mut Frontier) {
        if self.is_decided(problem).is_some() || !frontier.visited.insert(problem) {
            return;
        }
        let position = problem.position;
        if !self.node(&position).is_expanded {
            match self.is_reached(problem) {
                true => frontier.problems.push(problem),
                false => frontier.failures.push(position),
            }
        } else if let Some(played) = self.choose(problem) {
            self.collect(problem.after(played), frontier);
        } else {
            for played in position.legal_moves() {
                self.collect(problem.after(played), frontier);
            }
        }
    }

    /// The predicted nodes of a problem.
    fn cost(&mut self, problem: Problem) -> f64 {
        let choice = self.node(&problem.position).choice;
        let costs = self.costs(problem);
        costs.iter().find(|it| Some(it.0) == choice).unwrap_or(&costs[0]).1
    }

    /// Each move with the predicted nodes of its proof, the likeliest first.
    fn costs(&mut self, problem: Problem) -> Vec<(Move, f64)> {
        let predict = || {
            let costs = self.engine.proof_costs(&problem.position, problem.window().0);
            self.proof.nodes += costs.nodes;
            costs.moves
        };
        self.costs.entry(problem).or_insert_with(predict).clone()
    }
}

/// Orders the problems so that `shards` which take them in turn get about equal work. In each turn,
/// the shard that has the least so far gets the largest problem.
fn deal(problems: &mut [(Problem, f64)], shards: usize) -> Vec<Problem> {
    problems.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut loads = vec![0.0f64; shards];
    let mut dealt = Vec::new();
    for turn in problems.chunks(shards) {
        let mut takers: Vec<usize> = (0..turn.len()).collect();
        takers.sort_by(|&a, &b| loads[a].total_cmp(&loads[b]));
        let mut placed: Vec<_> = takers.into_iter().zip(turn).collect();
        placed.sort_by_key(|&(shard, _)| shard);
        for (shard, &(problem, cost)) in placed {
            loads[shard] += cost;
            dealt.push(problem);
        }
    }
    dealt
}
