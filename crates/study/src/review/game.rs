//! The review of one game.

use outflank_core::rules::{Color, Score};

use super::decision::{self, Decision};
use super::judgement::Judgement;
use super::phase::Phase;

/// What a review has found in one game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// The moves that were judged, in order, with passes.
    pub moves: Vec<Judgement>,
}

impl Review {
    /// The sum of the discs that one side gave up.
    pub fn loss(&self, color: Color) -> Score {
        let own = self.moves.iter().filter(|judged| judged.position.side() == color);
        own.fold(Score::default(), |sum, judged| sum + judged.loss())
    }

    /// The discs that one side gave up in each [`Phase`]. A phase in which it did not move has
    /// `None`.
    pub fn losses_by_phase(&self, color: Color) -> [Option<f64>; 3] {
        let mut losses = [None; 3];
        for judged in self.moves.iter().filter(|judged| judged.position.side() == color) {
            let phase = Phase::at(judged.position.empties());
            *losses[phase as usize].get_or_insert(0.0) += judged.loss().discs();
        }
        losses
    }

    /// The mistake that decided the game. There is none if nobody's lead changed, or if the game
    /// [slid away](Self::slid_from).
    ///
    /// Among proven moves it is the last that changed the result. Before the proofs it lost at least
    /// four discs, and more than its player was behind, and the game never came back from it.
    pub fn deciding_move(&self) -> Option<&Judgement> {
        match decision::find(&self.moves)? {
            Decision::Mistake(at) => Some(&self.moves[at]),
            Decision::Slide(_) => None,
        }
    }

    /// The side that let the game slide away in small steps, with no single deciding move.
    pub fn slid_from(&self) -> Option<Color> {
        match decision::find(&self.moves)? {
            Decision::Mistake(_) => None,
            Decision::Slide(color) => Some(color),
        }
    }
}
