//! Matches between engines that run as child processes. (`match` is a keyword.)

pub(crate) mod contestant;
mod driver;
pub(crate) mod elo;
pub(crate) mod guard;
pub(crate) mod openings;
mod process;
mod referee;
mod results;
pub(crate) mod standings;
pub(crate) mod tournament;
