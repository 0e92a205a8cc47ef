//! Work on many positions at once: solving, analysing and reviewing, and the rows that they print.

pub(crate) mod agreement;
pub(crate) mod bench;
pub(crate) mod earlier;
pub(crate) mod html;
pub(crate) mod input;
pub(crate) mod positions;
pub(crate) mod review;
pub(crate) mod sink;
pub(crate) mod terms;

use serde_json::Value;

use crate::rules::Score;

/// Whole discs as an integer, anything else to two decimals.
pub(crate) fn number(score: Score) -> Value {
    printed(hundredths(score))
}

fn hundredths(score: Score) -> i64 {
    (score.discs() * 100.0).round() as i64
}

fn printed(hundredths: i64) -> Value {
    if hundredths % 100 == 0 {
        (hundredths / 100).into()
    } else {
        (hundredths as f64 / 100.0).into()
    }
}
