//! How much each position matters to the book. Each position passes its interest on to its
//! children.
//!
//! A value is right if neither side has a better move anywhere on its best line. A side's *stake*
//! in a position says how much it matters to find such a move for that side. A position that people
//! play gives both sides a stake, and the best move passes both on in full. Any other move passes
//! on only part of its own side's stake, and none of the opponent's, since a better answer to a
//! move that is already worse would change nothing.
//!
//! The numbers here are rough judgements of how far searches err and how people play.

use outflank_core::rules::{Board, Score};

use super::task::moves_made;
use crate::book::TOLERANCE;

/// A move that is as good as the best one gets this share of its side's stake.
const SHARE_OF_EQUAL_MOVE: f64 = 0.5;
/// [`SHARE_OF_EQUAL_MOVE`] is divided by e for every this many discs that a move loses.
const USUAL_DOUBT: f64 = 1.0;
/// This is added to [`USUAL_DOUBT`] for each reason to think that a move is better than it seems.
const EXTRA_DOUBT: f64 = 0.5;
/// The weight of games is divided by e for every this many discs that the two players have lost.
const UNSOUND_LOSS: f64 = 8.0;
/// Games have full weight for this many moves, since players look up early positions the most.
const OPENING_MOVES: u32 = 12;
/// After [`OPENING_MOVES`], the weight of games is multiplied by this for each move.
const FADING: f64 = 0.95;

/// The prior for new moves: in a position with n games, a future game picks its move independently
/// of them with probability `GAMES_AT_RANDOM / (n + GAMES_AT_RANDOM)`.
const GAMES_AT_RANDOM: f64 = 2.0;
/// The chance that people try a new move is divided by e for every this many discs that it loses.
const HUMAN_ERROR: f64 = 6.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Interest {
    /// How much it matters whether the mover has a better move here or later.
    pub(super) mover_stake: f64,
    pub(super) opponent_stake: f64,
    /// 1 if best moves lead here from the start. It falls with the discs that are lost on the way.
    pub(super) soundness: f64,
    /// How many games in a future archive of the same size are expected to get here by untried
    /// moves.
    pub(super) new_games: f64,
    /// Whether this shard's lines lead here.
    pub(super) is_in_shard: bool,
}

impl Interest {
    pub(super) const AT_START: Self = Self {
        mover_stake: 1.0,
        opponent_stake: 1.0,
        soundness: 1.0,
        new_games: 0.0,
        is_in_shard: true,
    };

    pub(super) fn stake(&self) -> f64 {
        self.mover_stake.max(self.opponent_stake)
    }

    /// The interest that the best move passes to its child.
    pub(super) fn after_best_move(self) -> Self {
        Self {
            mover_stake: self.opponent_stake,
            opponent_stake: self.mover_stake,
            new_games: 0.0,
            ..self
        }
    }

    /// The interest that a move which loses `loss` passes to its child. The stake is divided by e
    /// for every `doubt` discs lost.
    pub(super) fn after_other_move(self, loss: Score, doubt: f64) -> Self {
        Self {
            mover_stake: 0.0,
            opponent_stake: self.mover_stake * SHARE_OF_EQUAL_MOVE * (-loss.discs() / doubt).exp(),
            soundness: self.soundness * (-loss.discs() / UNSOUND_LOSS).exp(),
            new_games: 0.0,
            is_in_shard: self.is_in_shard,
        }
    }

    /// Raises both stakes to at least a minimum that grows with `games`, the number of games that
    /// reach this board. One game alone adds nothing. The square root keeps the most played lines
    /// from taking all the search time.
    pub(super) fn with_games(self, board: Board, games: u32) -> Self {
        let late_moves = moves_made(board).saturating_sub(OPENING_MOVES);
        let worth = f64::from(games.saturating_sub(1)).sqrt()
            * self.soundness
            * FADING.powi(late_moves as i32);
        Self {
            mover_stake: self.mover_stake.max(worth),
            opponent_stake: self.opponent_stake.max(worth),
            ..self
        }
    }

    /// Merges in the interest that arrives by another path to the same position.
    pub(super) fn join(&mut self, other: Self) {
        self.mover_stake = self.mover_stake.max(other.mover_stake);
        self.opponent_stake = self.opponent_stake.max(other.opponent_stake);
        self.soundness = self.soundness.max(other.soundness);
        self.new_games += other.new_games;
        self.is_in_shard |= other.is_in_shard;
    }

    /// How many future games are expected to choose their move here independently of the archive.
    /// `games` is how many of the archive's games reach this position.
    pub(super) fn games_straying(&self, games: u32) -> f64 {
        let games = f64::from(games);
        (games + self.new_games) * GAMES_AT_RANDOM / (games + GAMES_AT_RANDOM)
    }
}

/// The doubt about the other moves of a position whose value is `best`. It is wider if the mover is
/// behind, because a side that has lost a line is the likelier to have missed something in it. It
/// is also wider if the move `is_suspect`, as when people play it.
pub(super) fn doubt(best: Score, is_suspect: bool) -> f64 {
    let reasons = u8::from(best < -TOLERANCE) + u8::from(is_suspect);
    USUAL_DOUBT + EXTRA_DOUBT * f64::from(reasons)
}

/// How likely people are to try a move that gives up `loss`, if the best move counts as 1.
pub(super) fn appeal(loss: Score) -> f64 {
    (-loss.discs() / HUMAN_ERROR).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_side_that_left_the_best_line_tries_again() {
        let played = Interest::AT_START.with_games(Board::START, 101);
        assert_eq!(played.after_best_move(), played);

        let deviated = played.after_other_move(Score::ZERO, USUAL_DOUBT);
        assert_eq!(deviated.stake(), 5.0);
        assert_eq!(deviated.after_other_move(Score::ZERO, USUAL_DOUBT).stake(), 0.0);
        let answered = deviated.after_best_move();
        assert_eq!(answered.after_other_move(Score::ZERO, USUAL_DOUBT).stake(), 2.5);
        assert!(answered.after_other_move(Score::from_discs(4), USUAL_DOUBT).stake() < 0.1);
    }
}
