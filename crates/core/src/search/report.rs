//! What a search has found.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::rules::{Move, Score};

/// How a [`Line`]'s score relates to the value of its move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The score is the move's value, not just a bound.
    Equal,
    /// The value is the score or more.
    AtLeast,
    /// The value is the score or less.
    AtMost,
}

/// A move, its score and the play expected after it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Legal moves, with passes, starting with the move scored. Empty only if the game is over.
    pub moves: Vec<Move>,
    /// The move's score, for the side to move.
    pub score: Score,
    /// [`Bound::Equal`] unless the search was asked for less, such as win, loss or draw.
    pub bound: Bound,
    /// Whether the score comes from the opening book, not from a search.
    pub from_book: bool,
    /// Whether the score is a book's, and the book's best line ends in a proof.
    pub firm: bool,
}

impl Line {
    /// A line that a search has found.
    pub(super) fn of_search(moves: Vec<Move>, score: Score, bound: Bound) -> Self {
        Self { moves, score, bound, from_book: false, firm: false }
    }

    /// A move whose score comes from an opening book.
    #[doc(hidden)]
    pub fn of_book(played: Move, score: Score) -> Self {
        Self { moves: vec![played], score, bound: Bound::Equal, from_book: true, firm: false }
    }
}

/// The result of a search, final or so far.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The best lines, best first. There is always at least one.
    pub lines: Vec<Line>,
    /// How many moves ahead the search looked, not counting passes.
    pub depth: u32,
    /// For a search that reached the end of the game, its nominal confidence in percent.
    pub confidence: Option<u8>,
    /// Positions visited.
    pub nodes: u64,
    /// Time taken.
    pub elapsed: Duration,
    /// Set while an iteration that reaches the end of the game is running: its confidence, and the
    /// lower and upper bound so far.
    #[doc(hidden)]
    pub pending: Option<(u8, Score, Score)>,
}

impl Report {
    /// The best move, unless the game is over.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first()?.moves.first().copied()
    }

    /// The best line's score, for the side to move.
    pub fn score(&self) -> Score {
        self.lines.first().map_or(Score::default(), |line| line.score)
    }

    /// While an iteration that reaches the end of the game is running, returns its confidence and
    /// the range to which it has narrowed the score. The lines are still those of the previous
    /// iteration.
    pub fn pending(&self) -> Option<(u8, RangeInclusive<Score>)> {
        self.pending.map(|(confidence, lower, upper)| (confidence, lower..=upper))
    }

    /// Whether the scores, or their bounds, are proven.
    pub fn is_proven(&self) -> bool {
        self.confidence == Some(100)
    }

    /// Whether every score is the proven result of perfect play.
    pub fn is_exact(&self) -> bool {
        self.is_proven() && self.lines.iter().all(|line| line.bound == Bound::Equal)
    }
}
