//! A proof that many machines share.
//!
//! Selective searches predict the top of the proof's tree. Its leaves are [`Problem`]s, which can
//! be solved apart from each other. Where an answer contradicts the prediction, the next round
//! predicts that part again. The idea is from Hiroki Takizawa's "Othello is Solved".
//!
//! The predictions only choose the problems. The result follows from the answers alone, by minimax
//! in [`proven`].

mod file;
mod prediction;
mod proven;

use std::collections::HashMap;

use prediction::Prediction;
pub use proven::Answers;
use proven::Proven;

use crate::engine::Engine;
use crate::error::Result;
use crate::rules::{Discs, Move, Position};

/// The most shards that a proof can be divided into.
pub const MOST_SHARDS: u32 = 4096;

/// The least and the most that a position can be worth. Both are even.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub lower: Discs,
    pub upper: Discs,
}

impl Bounds {
    pub const UNKNOWN: Self = Self { lower: Discs::new(-64), upper: Discs::WIPE_OUT };

    /// Whether the value is at least `target`, if these bounds tell.
    fn reach(self, target: Discs) -> Option<bool> {
        if self.lower >= target { Some(true) } else { (self.upper < target).then_some(false) }
    }
}

/// The question whether the mover gets at least `target` discs, which is an even number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    pub position: Position,
    pub target: Discs,
}

impl Problem {
    /// The window in which a search answers it.
    pub fn window(&self) -> (Discs, Discs) {
        (self.target - Discs::STEP, self.target)
    }

    /// The opponent's problem after a move. The move solves this problem unless the opponent solves
    /// that one.
    fn after(&self, played: Move) -> Self {
        Self { position: child(&self.position, played), target: Discs::STEP - self.target }
    }
}

fn child(position: &Position, played: Move) -> Position {
    Position { board: position.board.play_unchecked(played), side: !position.side }
}

/// A position in the top of the tree.
#[derive(Clone, Copy, Debug)]
struct Node {
    /// What selective searches have said of it. It counts only until the node is expanded.
    guessed: Bounds,
    /// The move by which it is expected to reach its target.
    choice: Option<Move>,
    /// Whether its value is taken from its children.
    is_expanded: bool,
}

type Tree = HashMap<Position, Node>;

/// What is to be done after a round.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The score is proven. The move is a best one, and is missing only if the game is over.
    Solved { best: Option<Move>, score: Discs },
    /// Another round has been added.
    Unsolved,
}

pub struct SharedProof {
    root: Position,
    shards: u32,
    tree: Tree,
    rounds: Vec<Vec<Problem>>,
    /// The nodes that the predictions have taken.
    nodes: u64,
    /// The predicted nodes of all problems so far.
    predicted_cost: f64,
}

impl SharedProof {
    /// A proof with no rounds yet. `shards` is brought within 1 and [`MOST_SHARDS`].
    pub fn new(root: Position, shards: u32) -> Self {
        let shards = shards.clamp(1, MOST_SHARDS);
        Self { root, shards, tree: Tree::new(), rounds: Vec::new(), nodes: 0, predicted_cost: 0.0 }
    }

    pub fn root(&self) -> Position {
        self.root
    }

    pub fn shards(&self) -> u32 {
        self.shards
    }

    /// The problems of each round. They are in such an order that shards which take them in turn
    /// get about equal work.
    pub fn rounds(&self) -> &[Vec<Problem>] {
        &self.rounds
    }

    /// The nodes that the predictions have taken.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The score that the latest round is meant to prove.
    pub fn expected(&self) -> Discs {
        self.tree.get(&self.root).map_or(Discs::ZERO, |node| node.guessed.lower)
    }

    /// What `answers` prove of the score. Fails if they contradict each other.
    pub fn proven(&self, answers: &Answers) -> Result<Bounds> {
        let mut proven = Proven::new(answers);
        let bounds = proven.bounds(&self.tree, &self.root);
        proven.check().map(|()| bounds)
    }

    /// Draws the conclusion from the `answers` of all rounds, and adds a round unless they prove the
    /// score.
    pub fn advance(&mut self, engine: &mut Engine, answers: &Answers) -> Result<Progress> {
        loop {
            let Bounds { lower, upper } = self.proven(answers)?;
            if lower == upper {
                let best = Proven::new(answers).best_move(&self.tree, &self.root);
                return Ok(Progress::Solved { best, score: lower });
            }
            let problems = Prediction::new(self, engine, answers).next_round();
            // Near the end of the game, the expanded tree alone can prove the score.
            if !problems.is_empty() {
                self.rounds.push(problems);
                return Ok(Progress::Unsolved);
            }
        }
    }
}
