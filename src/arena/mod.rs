//! Matches between engines that run as child processes. (`match` is a keyword.)

mod child;
pub(crate) mod contestant;
mod driver;
pub(crate) mod guard;
pub(crate) mod openings;
mod referee;
mod results;
pub(crate) mod standings;
pub(crate) mod statistics;
pub(crate) mod tournament;
