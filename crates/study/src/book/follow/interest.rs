//! How much each position matters to the book. Each position passes its interest on to its
//! children.
//!
//! A value is wrong if the true value lies on the other side of some threshold. A position's *stake*
//! at a threshold is the chance of that, times how much the position is played. The stake is passed
//! on to the moves that could be the cause, until it reaches the estimates that are worth a search.
//!
//! The weights here are rough judgements of what people look up.

use std::array::from_fn;

use outflank_core::rules::{Board, Score};

use super::chances::{ByThreshold, THRESHOLDS, exceeds};
use super::task::moves_made;

/// A position's weight is its games to this power, which keeps the most played lines from taking
/// all the search time.
const POWER_OF_GAMES: f64 = 2.0 / 3.0;
/// The weight is divided by e for every this many discs by which one side is ahead.
const UNSOUND_LEAD: f64 = 8.0;
/// Games have full weight for this many moves, since players look up early positions the most.
const OPENING_MOVES: u32 = 12;
/// After [`OPENING_MOVES`], the weight of games is multiplied by this for each move.
const FADING: f64 = 0.85;

/// The prior for new moves: in a position with n games, a future game picks its move independently
/// of them with probability `GAMES_AT_RANDOM / (n + GAMES_AT_RANDOM)`.
const GAMES_AT_RANDOM: f64 = 2.0;
/// The chance that people try a new move is divided by e for every this many discs that it loses.
/// This fits the new moves of WTHOR's games from 2010 to 2023 best.
const HUMAN_ERROR: f64 = 4.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Interest {
    pub(super) stakes: ByThreshold,
    /// The summed weights of the positions whose best lines lead here and end in no proof.
    pub(super) unproven: f64,
    /// How many games in a future archive of the same size are expected to get here by untried
    /// moves.
    pub(super) new_games: f64,
    /// Whether this shard's lines lead here.
    pub(super) is_in_shard: bool,
}

impl Interest {
    pub(super) fn stake(&self) -> f64 {
        self.stakes.iter().sum::<f32>().into()
    }

    /// Adds the stakes that a position has by being played itself.
    pub(super) fn add_own_stakes(&mut self, weight: f64, value: Score, chances: ByThreshold) {
        for (at, (stake, above)) in self.stakes.iter_mut().zip(chances).enumerate() {
            *stake += weight as f32 * if exceeds(value, at) { 1.0 - above } else { above };
        }
    }

    /// Merges in the interest that arrives by another path to the same position.
    pub(super) fn join(&mut self, other: Self) {
        self.stakes = from_fn(|at| self.stakes[at] + other.stakes[at]);
        self.unproven += other.unproven;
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

/// Divides a position's stakes among its moves.
pub(super) struct Division {
    stakes: ByThreshold,
    chances: ByThreshold,
    /// How many moves have a value above each threshold.
    moves_above: [u8; THRESHOLDS],
}

impl Division {
    /// `stakes` and `chances` are the position's, and `scores` are the values of its moves.
    pub(super) fn new(
        stakes: ByThreshold,
        chances: ByThreshold,
        scores: impl Iterator<Item = Score> + Clone,
    ) -> Self {
        let moves_above = from_fn(|at| scores.clone().filter(|&it| exceeds(it, at)).count() as u8);
        Self { stakes, chances, moves_above }
    }

    /// The stakes of a move with this value and these chances.
    ///
    /// If the position's value is too low, one better move is enough to raise it, so each move gets
    /// its chance of being that one. If the value is too high, every move above the threshold must
    /// be refuted, so those share the stake.
    pub(super) fn of_move(&self, score: Score, chances: ByThreshold) -> ByThreshold {
        let share = |at: usize| match self.moves_above[at] {
            0 => chances[at] / self.chances[at].max(chances[at]).max(f32::MIN_POSITIVE),
            count => f32::from(exceeds(score, at)) / f32::from(count),
        };
        from_fn(|at| self.stakes[at] * share(at))
    }
}

/// How much it matters that the `value` of a board is right, if `games` reach it.
pub(super) fn weight(board: Board, value: Score, games: u32) -> f64 {
    let late_moves = moves_made(board).saturating_sub(OPENING_MOVES);
    f64::from(games).powf(POWER_OF_GAMES)
        * (-value.abs().discs() / UNSOUND_LEAD).exp()
        * FADING.powi(late_moves as i32)
}

/// How likely people are to try a move that gives up `loss`, if the best move counts as 1.
pub(super) fn appeal(loss: Score) -> f64 {
    (-loss.discs() / HUMAN_ERROR).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stake_goes_to_the_moves_that_could_make_the_value_wrong() {
        let scores = [0, 0, -2].map(Score::from_discs);
        let win = (0..THRESHOLDS).find(|&at| !exceeds(Score::ZERO, at)).unwrap();
        let draw = win - 1;
        let division = Division::new([8.0; THRESHOLDS], [0.5; THRESHOLDS], scores.into_iter());
        let best = division.of_move(scores[0], [0.25; THRESHOLDS]);
        let worse = division.of_move(scores[2], [0.125; THRESHOLDS]);
        assert_eq!((best[win], worse[win]), (4.0, 2.0));
        assert_eq!((best[draw], worse[draw]), (4.0, 0.0));
    }
}
