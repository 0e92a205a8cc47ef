//! An Othello (Reversi) engine with a fast exact solver and built-in weights.
//!
//! Depend on it with `default-features = false` to leave out the program and its terminal game.
//!
//! # A tour
//!
//! Read a game. [`read_file`] and [`read_text`] know all the common formats, and a transcript or a
//! board string can simply be parsed.
//!
//! ```
//! use outflank::{Color, Game};
//!
//! let mut game: Game = "f5d6c3".parse()?;
//! game.play("d3".parse()?)?;
//! assert_eq!(game.position().count(Color::White), 4);
//!
//! for record in outflank::read_text("[Black \"Ada\"]\n1. f5 f6 2. e6") {
//!     assert_eq!(record?.black, "Ada");
//! }
//! # Ok::<(), outflank::Error>(())
//! ```
//!
//! Search it, or solve an endgame. Scores are final margins for the side to move, with the empty
//! squares going to the winner.
//!
//! ```
//! use outflank::{Engine, Limits, Options, Position, Score};
//!
//! let mut engine = Engine::new(&Options::default().threads(2).hash_mb(16))?;
//! let report = engine.search(&Position::START, &Limits::default().depth(6).lines(2));
//! assert!(report.lines.len() == 2 && !report.is_exact());
//!
//! let endgame = "OXXOO---OOXOOOXOOOOXOXO-XXOOOX-XXXOOOXXXXXXXOXXXXXX-OOOXXXXOOO-O O".parse()?;
//! let report = engine.solve(&endgame);
//! assert_eq!(report.best_move(), Some("h1".parse()?));
//! assert!(report.score() == Score::from_discs(-4) && report.is_exact());
//! # Ok::<(), outflank::Error>(())
//! ```
//!
//! Stop a search from another thread. It still has a legal move.
//!
//! ```
//! use outflank::{Engine, Limits, Options, Position, Stop};
//!
//! let mut engine = Engine::new(&Options::default())?;
//! let stop = Stop::new();
//! let timer = stop.clone();
//! std::thread::spawn(move || {
//!     std::thread::sleep(std::time::Duration::from_millis(50));
//!     timer.stop();
//! });
//! let report = engine.search_with(&Position::START, &Limits::default(), &stop, |step| {
//!     println!("depth {}: {}", step.depth, step.score());
//! });
//! assert!(report.best_move().is_some() && !report.is_exact());
//! # Ok::<(), outflank::Error>(())
//! ```
//!
//! # The rest
//!
//! | For | See |
//! |---|---|
//! | Bitboards, symmetry and the static evaluation | [`Position`], [`Symmetry`], [`Engine::evaluate`] |
//! | Many searches on all cores | [`Batch`] |
//! | An opponent with levels, a book and a clock | [`Player`] |
//! | Which move a person is likely to play | [`human`] |
//! | Opening books | [`book`] |
//! | Every move of a game against the best one | [`review`] |
//! | What many games played from a position, and the names of openings | [`archive`], [`opening`] |
//! | One player's recurring mistakes, repertoire and training | [`coach`] |
//! | Endgames to practise on | [`practice`] |
//! | Reading with options, and writing | [`record`] |
//! | Balanced openings, Elo, and a place among the levels | [`rating`] |
//!
//! `docs/design.md` maps the crates behind this one, and follows a `genmove` through them.

#[doc(inline)]
pub use outflank_core::{
    Batch, Bench, Bound, Clock, Color, Discs, Engine, Error, ErrorKind, Game, IllegalMove, Kernel,
    Limits, Line, Move, Options, Parameter, Position, Report, Score, Scoring, Shard, Square, Stop,
    Symmetry, Tuning, Weights, bench,
};
#[doc(inline)]
pub use outflank_records::{self as record, Record, read_file, read_text};
#[doc(inline)]
pub use outflank_study::{
    Effort, LEVELS, Player, Setting, Settings, TimeControl, archive, book, coach, human, opening,
    practice, rating, review,
};
#[doc(inline)]
pub use outflank_train as train;

#[doc(hidden)]
pub mod data_folder;

// The program. Each group uses only the groups above it.
#[cfg(feature = "cli")]
mod analysis;

#[cfg(feature = "cli")]
mod host;

#[cfg(feature = "cli")]
mod protocol;

#[cfg(feature = "cli")]
mod arena;
#[cfg(feature = "cli")]
mod gui;
#[cfg(feature = "cli")]
mod tui;

#[cfg(feature = "cli")]
pub mod cli;

#[cfg(all(feature = "cli", any(fuzzing, test)))]
#[doc(hidden)]
pub mod fuzzing;
