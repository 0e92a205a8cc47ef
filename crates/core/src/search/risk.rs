//! Plays for the win on a clock: a side that is ahead prefers safe lines, and one that is behind
//! prefers sharp ones.
//!
//! The chance of a win depends on the size of a lead and on how uncertain it is. So a lead counts
//! for less where the evaluation expects a large error, and for more where it expects a small one.

use crate::eval::Estimate;
use crate::rules::Score;

/// A lead of this size wins anyway, so from here on only the discs count.
const DECISIVE: Score = Score::of(24);

/// Shrinks an uncertain lead, and enlarges a safe one. `aversion` is the largest change, in 64ths of
/// the lead.
#[inline(always)]
pub(super) fn weighed(estimate: Estimate, aversion: i32) -> Estimate {
    if aversion == 0 {
        return estimate;
    }
    let Estimate { score, spread } = estimate;
    let size = score.0.abs();
    // The part of the lead that is at stake fades towards a decisive lead, so that no score jumps.
    let at_stake = score.0.signum() * size.min(DECISIVE.0 - size).max(0);
    let risk = i32::from(spread).clamp(-Estimate::E_FOLD, Estimate::E_FOLD);
    let discount = at_stake * risk * aversion / (64 * Estimate::E_FOLD);
    Estimate { score: score - Score(discount), spread }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(score: Score, spread: i8, aversion: i32) -> Score {
        weighed(Estimate { score, spread }, aversion).score
    }

    #[test]
    fn an_uncertain_lead_counts_for_less_on_both_sides() {
        for lead in [Score::of(4), Score::of(-4)] {
            assert_eq!(score(lead, 32, 32), lead.share(48));
            assert_eq!(score(lead, -32, 32), lead.share(80));
            assert_eq!(score(lead, 32, 0), lead);
        }
    }

    #[test]
    fn scores_keep_their_order_and_a_decisive_one_stays() {
        for spread in [i8::MIN, -20, 0, 20, i8::MAX] {
            let scores = (-Score::WIPE_OUT.0..=Score::WIPE_OUT.0).map(Score);
            assert!(scores.map(|it| score(it, spread, 64)).is_sorted(), "spread {spread}");
            for decisive in [DECISIVE, Score::WIPE_OUT] {
                assert_eq!(score(decisive, spread, 64), decisive);
            }
        }
    }
}
