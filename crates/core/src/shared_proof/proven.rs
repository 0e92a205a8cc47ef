//! What the answers prove, by minimax over the expanded positions. No prediction enters here.

use std::collections::HashMap;

use super::{Bounds, Tree, child};
use crate::error::{Result, bail};
use crate::rules::{Discs, Move, Position};
use crate::search::Bound;

/// The proven results of problems.
#[derive(Default)]
pub struct Answers(HashMap<Position, Bounds>);

impl Answers {
    /// Notes the result of a search that pruned nothing.
    pub fn add(&mut self, position: Position, score: Discs, bound: Bound) {
        let known = self.0.entry(position).or_insert(Bounds::UNKNOWN);
        // A final score is even, so an odd bound also holds for the next even number.
        if bound != Bound::AtMost {
            known.lower = known.lower.max(-(-score).fine().even_floor());
        }
        if bound != Bound::AtLeast {
            known.upper = known.upper.min(score.fine().even_floor());
        }
    }
}

pub(super) struct Proven<'a> {
    answers: &'a Answers,
    /// The bounds that have been worked out, so that a transposition is visited once.
    known: HashMap<Position, Bounds>,
}

impl<'a> Proven<'a> {
    pub(super) fn new(answers: &'a Answers) -> Self {
        Self { answers, known: HashMap::new() }
    }

    /// Must be called after the tree has grown.
    pub(super) fn forget(&mut self) {
        self.known.clear();
    }

    pub(super) fn bounds(&mut self, tree: &Tree, position: &Position) -> Bounds {
        if let Some(&known) = self.known.get(position) {
            return known;
        }
        let mut bounds = self.answers.0.get(position).copied().unwrap_or(Bounds::UNKNOWN);
        if position.is_over() {
            let margin = position.board.final_margin();
            bounds = Bounds { lower: margin, upper: margin };
        } else if tree.get(position).is_some_and(|node| node.is_expanded) {
            let (mut lower, mut upper) = (Bounds::UNKNOWN.lower, Bounds::UNKNOWN.lower);
            for played in position.legal_moves() {
                let reply = self.bounds(tree, &child(position, played));
                lower = lower.max(-reply.upper);
                upper = upper.max(-reply.lower);
            }
            bounds = Bounds { lower: bounds.lower.max(lower), upper: bounds.upper.min(upper) };
        }
        self.known.insert(*position, bounds);
        bounds
    }

    /// Fails if the bounds that have been worked out leave no value for some position.
    pub(super) fn check(&self) -> Result<()> {
        match self.known.iter().find(|(_, bounds)| bounds.lower > bounds.upper) {
            Some((position, _)) => bail!("the answers contradict each other in {position}"),
            None => Ok(()),
        }
    }

    /// The move with the highest proven lower bound.
    pub(super) fn best_move(&mut self, tree: &Tree, position: &Position) -> Option<Move> {
        position
            .legal_moves()
            .min_by_key(|&played| self.bounds(tree, &child(position, played)).upper)
    }
}
