//! One move against the best one.

use crate::book::Book;
use crate::engine::Engine;
use crate::rules::{Move, Position, Score};
use crate::search::{Limits, Stop};

/// The least losses, in discs, that are marked `?` and `??`.
const MISTAKE: f64 = 4.0;
const BLUNDER: f64 = 10.0;

/// One move and the best one, both valued for the mover in the same way.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Judgement {
    /// The move's index in [`Game::moves`](crate::Game::moves).
    pub ply: usize,
    /// The position before the move.
    pub position: Position,
    /// The move.
    pub played: Move,
    /// Its value.
    pub score: Score,
    /// The best move, which is the one played unless another is worth more.
    pub best: Move,
    /// The best move's value.
    pub best_score: Score,
    /// Whether both values are proven.
    pub exact: bool,
    /// Whether both values come from the book. Otherwise neither does.
    pub from_book: bool,
}

/// A legal move to be judged, with its index in the game.
pub(super) type Turn = (usize, (Position, Move));

impl Judgement {
    /// What the move gave up. It is never negative.
    pub fn loss(&self) -> Score {
        self.best_score - self.score
    }

    /// Whether it lost 4 discs or more.
    pub fn is_mistake(&self) -> bool {
        self.loss().discs() >= MISTAKE
    }

    /// Whether it lost 10 discs or more.
    pub fn is_blunder(&self) -> bool {
        self.loss().discs() >= BLUNDER
    }

    pub(super) fn of(
        engine: &mut Engine,
        book: Option<&Book>,
        (ply, (position, played)): Turn,
        limits: &Limits,
        stop: &Stop,
    ) -> Self {
        let judged = |score, (best, best_score), exact, from_book| {
            // On a closer look the move played may turn out to be the best.
            let (best, best_score) =
                if score >= best_score { (played, score) } else { (best, best_score) };
            Self { ply, position, played, score, best, best_score, exact, from_book }
        };
        let known = book.map_or(Vec::new(), |book| book.choices_or_none(&position));
        if let Some(own) = known.iter().find(|choice| choice.played == played) {
            return judged(own.score, (known[0].played, known[0].score), false, true);
        }
        let top = engine.search_with(&position, limits, stop, |_| {});
        let best = top.best_move().unwrap_or(played);
        if best == played {
            return judged(top.score(), (best, top.score()), top.is_exact(), false);
        }
        // A budget could take one move deeper than the best one went.
        let depth = if limits.is_budgeted() { Some(top.depth) } else { limits.depth };
        let alone = Limits { depth, ..limits.among([played]) };
        let own = engine.search_with(&position, &alone, stop, |_| {});
        judged(own.score(), (best, top.score()), top.is_exact() && own.is_exact(), false)
    }
}
