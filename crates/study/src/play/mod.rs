//! The rules of a game in progress: turns, clocks, taking back, resigning and matches.
//!
//! The terminal game and the board in the browser both play by these rules. Nothing here reads a
//! clock: each call is told the time, as a `Duration` since any fixed moment.

mod clocks;
mod live_game;
mod match_score;

pub use clocks::Clocks;
pub use live_game::{EarlyEnd, ForcedPass, LiveGame, Strength};
pub use match_score::{MatchScore, starts_pair};
