//! What Outflank does for players of Othello (Reversi): an opponent with levels or a human
//! style, opening books, reviews, archives, ratings, practice and a coach.
//!
//! The `outflank` crate has all of it under the same names.

// Blank lines divide the modules into layers. Each layer uses only those listed before it.
pub mod book;
mod effort;
pub mod opening;

pub mod archive;

pub mod human;

mod player;

pub mod rating;

#[doc(hidden)]
pub mod play;
pub mod practice;
pub mod review;

pub mod coach;

pub use effort::{Effort, LEVELS};
pub use player::{Player, Setting, Settings, TimeControl};
