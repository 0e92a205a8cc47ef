//! The core of the Outflank engine for Othello (Reversi): the rules, the evaluation and the search.
//!
//! Use it alone for a program that only searches. The `outflank` crate has all of it under the same
//! names, and adds records, books, reviews and training.
//!
//! ```
//! use outflank_core::{Engine, Game, Limits, Options};
//!
//! let game: Game = "f5d6c3".parse()?;
//! let mut engine = Engine::new(&Options::default())?;
//! let report = engine.search(&game.position(), &Limits::default().depth(8));
//! assert!(report.best_move().is_some());
//! # Ok::<(), outflank_core::Error>(())
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | `built-in-weights` (default) | The weights. Without it, give some to [`Options::loaded_weights`] |
//! | `weights-file` | `Options::weights` and `Weights::open`, which read a file |

// The hidden modules serve Outflank's other crates, and may change in any release. Blank lines
// divide the modules into layers, and each layer uses only those listed before it.
#[doc(hidden)]
pub mod cpu;
#[doc(hidden)]
pub mod statistics;
#[doc(hidden)]
pub mod sync;

#[doc(hidden)]
pub mod rules;

#[doc(hidden)]
pub mod error;

#[doc(hidden)]
pub mod binary;
#[doc(hidden)]
pub mod notation;
#[doc(hidden)]
pub mod platform;

#[doc(hidden)]
pub mod eval;

#[doc(hidden)]
pub mod search;

#[doc(hidden)]
pub mod engine;

#[doc(hidden)]
pub mod batch;
mod bench;
#[doc(hidden)]
pub mod shared_proof;

#[doc(inline)]
pub use {
    batch::{Batch, Shard},
    bench::{Bench, bench},
    engine::{Engine, Kernel, Options, Weights},
    error::{Error, ErrorKind},
    rules::{Color, Discs, Game, IllegalMove, Move, Position, Score, Scoring, Square, Symmetry},
    search::{Bound, Clock, Limits, Line, Parameter, Report, Stop, Tuning},
};
