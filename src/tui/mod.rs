//! The game in the terminal: one more client of the [`outflank::Player`].
//!
//! A [`Session`] holds the games and saves them. [`app`] and [`plain`] are its two faces.

mod app;
mod archive;
mod board;
mod look;
mod panel;
mod phrases;
mod plain;
mod plan;
mod screen;
mod session;
mod thinker;

pub(crate) use archive::Archive;
pub(crate) use look::Look;
pub(crate) use plain::play_in_lines;
pub(crate) use plan::Plan;
pub(crate) use screen::play_on_screen;
pub(crate) use session::Session;
