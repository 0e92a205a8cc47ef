//! Chooses among a book's moves, so that games differ at little cost.
//!
//! Early in the game, moves whose book values differ a little are mostly equally good. Later values
//! rest on proofs, so a lower value is a real loss.

use fastrand::Rng;
use outflank_core::rules::Score;
use outflank_core::statistics::weighted_choice;

use crate::book::Choice;

/// The full margin applies for this many moves of a game.
const VARIED_PLIES: u32 = 7;
/// Later in the game, the margin is divided by this number.
const NARROWING: i32 = 10;
/// A move that gives up the whole margin is this many times as likely as the best one. Firm values
/// are even numbers, so a margin of two would add no variety among them if this were zero.
const WEIGHT_AT_MARGIN: f64 = 0.25;

/// Picks one of `choices`, which are sorted best first, in a game that has had `plies` moves. The
/// more of the margin a move gives up, the rarer it is. If no move within the margin stays in the
/// book, it returns `None`, and the player searches instead.
pub(super) fn pick<'a>(
    choices: &'a [Choice],
    margin: Score,
    plies: u32,
    rng: &mut Rng,
) -> Option<&'a Choice> {
    let margin = if plies < VARIED_PLIES { margin.0 } else { margin.0 / NARROWING };
    let best = choices.first()?.score;
    let loss = |choice: &Choice| (best - choice.score).0;
    let sound = choices.iter().filter(|choice| choice.linked && loss(choice) <= margin);
    let weight = |choice: &Choice| {
        1.0 - (1.0 - WEIGHT_AT_MARGIN) * f64::from(loss(choice)) / f64::from(margin.max(1))
    };
    weighted_choice(sound.map(|choice| (weight(choice).ln(), choice)), rng)
}

#[cfg(test)]
mod tests {
    use outflank_core::rules::Position;

    use super::*;
    use crate::book::Book;

    #[test]
    fn a_move_is_rarer_the_more_it_gives_up_and_the_margin_narrows() {
        let mut choices = Book::built_in().unwrap().choices(&Position::START).unwrap();
        for (choice, discs) in choices.iter_mut().zip([0.0, -0.1, -1.0, -2.1]) {
            choice.score = Score::nearest(discs);
        }
        let tenths = |margin, plies| {
            let mut rng = Rng::with_seed(1);
            let mut counts = [0; 4];
            for _ in 0..4000 {
                let picked = pick(&choices, Score::nearest(margin), plies, &mut rng).unwrap();
                counts
                    [choices.iter().position(|choice| choice.played == picked.played).unwrap()] +=
                    1;
            }
            counts.map(|count| (count + 200) / 400)
        };
        assert_eq!(tenths(2.0, 6), [4, 4, 2, 0]);
        assert_eq!(tenths(2.0, 7), [6, 4, 0, 0]);
        assert_eq!(tenths(1.0, 0), [4, 4, 1, 0]);
        assert_eq!(tenths(0.0, 0), [10, 0, 0, 0]);
    }
}
