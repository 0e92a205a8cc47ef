//! Judges the moves of a game: what each was worth, beside the best one.
//!
//! ```
//! use outflank::review::Reviewer;
//! use outflank::{Color, Effort, Engine, Game, Options, Stop};
//!
//! let wipe_out: Game = "e6f4e3f6g5d6e7f5c5".parse()?;
//! let reviewer = Reviewer::default().effort(Effort::at_depth(4));
//! let mut engine = Engine::new(&Options::default())?;
//! let review = reviewer.review(&mut engine, &wipe_out, &Stop::new(), |_| {});
//! assert!(review.moves[7].is_blunder());
//! assert!(review.loss(Color::White) > review.loss(Color::Black));
//! # Ok::<(), outflank::Error>(())
//! ```

mod judgement;

pub use judgement::Judgement;
use judgement::Turn;

use crate::batch::Batch;
use crate::book::Book;
use crate::engine::Engine;
use crate::error::Result;
use crate::player::Effort;
use crate::rules::{Color, Game, Score};
use crate::search::{Limits, Stop};

/// The depth of a review, unless another effort is asked for.
pub const DEFAULT_DEPTH: u32 = 14;
/// The number of empties from which such a review solves.
pub const DEFAULT_EXACT: u32 = 20;

/// What a review has found in one game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// The moves that were judged, in order, with passes.
    pub moves: Vec<Judgement>,
}

impl Review {
    /// All that one side gave up.
    pub fn loss(&self, color: Color) -> Score {
        let own = self.moves.iter().filter(|judged| judged.position.side() == color);
        own.fold(Score::default(), |sum, judged| sum + judged.loss())
    }
}

/// How games are reviewed.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Reviewer<'a> {
    effort: Effort,
    exact: Option<u32>,
    skip: usize,
    book: Option<&'a Book>,
}

/// The work is shared out by the move, so that one game keeps all cores busy too.
enum Piece<M, T> {
    Move(M),
    /// Follows the moves of a game.
    End(T),
}

impl<'a> Reviewer<'a> {
    /// The effort for each move. One with no limit stands for the [`DEFAULT_DEPTH`].
    pub fn effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// Solves from this many empties. By default that is [`DEFAULT_EXACT`], or as far as the effort
    /// reaches if one is given.
    pub fn exact(self, empties: u32) -> Self {
        Self { exact: Some(empties), ..self }
    }

    /// Leaves out the first moves of each game.
    pub fn skip(self, plies: usize) -> Self {
        Self { skip: plies, ..self }
    }

    /// Takes values from a book where it has them.
    pub fn book(self, book: &'a Book) -> Self {
        Self { book: Some(book), ..self }
    }

    /// The limits of the search for the best move, with so many empty squares.
    pub fn limits(&self, empties: u32) -> Limits {
        let (effort, exact) = match self.effort == Effort::default() {
            true => (Effort::at_depth(DEFAULT_DEPTH), DEFAULT_EXACT),
            false => (self.effort, 0),
        };
        match empties <= self.exact.unwrap_or(exact) {
            true => Limits::default(),
            false => effort.limits(empties, None),
        }
    }

    fn turns(&self, game: &Game) -> Vec<Turn> {
        game.turns().enumerate().skip(self.skip).collect()
    }

    fn judge(&self, engine: &mut Engine, turn: Turn, stop: &Stop) -> Judgement {
        let (_, (position, _)) = turn;
        Judgement::of(engine, self.book, turn, &self.limits(position.empties()), stop)
    }

    /// Reviews one game. `observe` sees each judgement as it is made. After a stop, the review
    /// lacks the moves that were not judged in full.
    pub fn review(
        &self,
        engine: &mut Engine,
        game: &Game,
        stop: &Stop,
        mut observe: impl FnMut(&Judgement),
    ) -> Review {
        let judged = self.turns(game).into_iter().map(|turn| self.judge(engine, turn, stop));
        let whole = judged.take_while(|_| !stop.is_stopped());
        Review { moves: whole.inspect(|judged| observe(judged)).collect() }
    }

    /// Reviews many games on all threads, with results that do not depend on their number. Each
    /// game comes with a label, which `deliver` gets back in order. After a stop it gets no more.
    pub fn review_all<T: Send>(
        &self,
        batch: &Batch,
        games: impl Iterator<Item = (T, Game)> + Send,
        stop: &Stop,
        mut observe: impl FnMut(&Judgement) + Send,
        mut deliver: impl FnMut(T, Review) -> Result<()> + Send,
    ) -> Result<()> {
        let pieces = games.flat_map(|(label, game)| {
            self.turns(&game).into_iter().map(Piece::Move).chain([Piece::End(label)])
        });
        let judge = |engine: &mut Engine, piece| match piece {
            Piece::Move(turn) => Piece::Move(self.judge(engine, turn, stop)),
            Piece::End(label) => Piece::End(label),
        };
        let mut review = Review::default();
        batch.run(pieces.take_while(|_| !stop.is_stopped()), judge, |piece| match piece {
            _ if stop.is_stopped() => Ok(()),
            Piece::Move(judged) => {
                observe(&judged);
                review.moves.push(judged);
                Ok(())
            }
            Piece::End(label) => deliver(label, std::mem::take(&mut review)),
        })
    }
}
