//! The rows that `solve`, `analyze` and `review` print, their inputs, and the files that hold them.

pub(crate) mod agreement;
pub(crate) mod earlier;
pub(crate) mod html;
pub(crate) mod input;
pub(crate) mod positions;
pub(crate) mod review;
pub(crate) mod sink;
pub(crate) mod terms;

use outflank::Score;
use serde_json::Value;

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
