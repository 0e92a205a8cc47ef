//! Judges the moves of a game: what each was worth, beside the best one.
//!
//! A game is judged as a whole, backwards from its end. The move played is worth what the position
//! after it has turned out to be worth, and only the other moves rest on a search alone.
//!
//! ```
//! # mod outflank { pub use {outflank_core::*, outflank_records::*, outflank_study::*}; }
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

mod annotate;
mod assessment;
mod decision;
mod game;
mod judgement;
mod kept;
mod parts;
mod phase;
mod reviewer;
mod running;
mod steps;
mod summary;

pub use game::Review;
pub use judgement::Judgement;
pub use kept::{LONGEST_KEPT_REVIEW, ReviewFolder, ReviewKey};
#[doc(hidden)]
pub use parts::{Collected, Finding};
pub use phase::Phase;
pub use reviewer::{DEFAULT_DEPTH, DEFAULT_EXACT, Reviewer};
pub use summary::{OpeningCost, PlayerSummary, Summary};
