//! Matches between engines that run as child processes. (`match` is a keyword.)

pub(crate) mod contestant;
mod driver;
mod errors;
pub(crate) mod guard;
mod names;
pub(crate) mod openings;
mod process;
mod referee;
mod results;
pub(crate) mod standings;
pub(crate) mod tournament;
