//! The search: it takes a board, limits and a stop flag, and reports what it finds.
//!
//! [`root`] deepens step by step. Each step is a principal variation search ([`node`]) pruned by
//! [`probcut`]. A node's moves are ordered by [`order`] and [`forecast`], tried by [`moves`] and
//! shared between threads by [`split`], when [`sharing`] says so. The leaves are evaluated in
//! [`midgame`], or solved in [`endgame`]. Another thread can [`watch`] a long solve and take a
//! [`checkpoint`] of it.

mod checkpoint;
mod clock;
mod endgame;
mod evaluations;
mod forecast;
mod history;
mod limits;
mod lockstep;
mod midgame;
mod moves;
mod node;
mod offers;
mod order;
mod passes;
mod probcut;
mod report;
mod risk;
mod root;
mod searcher;
mod selectivity;
mod sharing;
#[allow(unsafe_code)]
mod slots;
mod split;
#[allow(unsafe_code)]
mod table;
mod team;
#[cfg(feature = "training")]
mod trial;
mod tuning;
mod watch;
mod worker;

pub use checkpoint::Checkpoint;
pub use clock::Clock;
pub use endgame::{lone_squares, odd_quadrants};
pub(crate) use forecast::ProofCosts;
pub use limits::{Limits, Stop};
pub use report::{Bound, Line, Report};
pub(crate) use searcher::{MAX_HASH_MB, MAX_THREADS};
pub use searcher::{Searcher, Setup};
pub use selectivity::Selectivity;
#[cfg(feature = "training")]
pub use trial::Rating;
pub use tuning::{Parameter, Tuning};
pub use watch::{Status, Watch};
