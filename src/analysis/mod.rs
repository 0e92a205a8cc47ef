//! Work on many positions at once: solving, analysing and reviewing, and the rows that they print.

pub(crate) mod bench;
pub(crate) mod html;
pub(crate) mod input;
pub(crate) mod positions;
pub(crate) mod review;
pub(crate) mod sink;

use serde_json::Value;

use crate::rules::Score;

/// Whole discs as an integer, anything else to two decimals.
pub(crate) fn number(score: Score) -> Value {
    if score.0 % Score::DISC == 0 {
        score.rounded().into()
    } else {
        ((score.discs() * 100.0).round() / 100.0).into()
    }
}
