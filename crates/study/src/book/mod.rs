//! The opening book: positions with values backed up by negamax.
//!
//! A position is stored once, as the smallest of its eight symmetrical forms, so a transposed or
//! mirrored game finds it too. It has two kinds of move. A *link* leads to another stored position.
//! The *leaf* is the best of the other moves, as a search found it. A position whose mover must
//! pass is stored like any other.
//!
//! ```
//! # mod outflank { pub use {outflank_core::*, outflank_records::*, outflank_study::*}; }
//! use outflank::book::{Book, EditOptions, Editor};
//! use outflank::{Position, Stop};
//!
//! let choices = Book::built_in()?.choices(&Position::START)?;
//! assert_eq!(choices.len(), 4);
//!
//! # let folder = tempfile::tempdir()?;
//! let path = folder.path().join("my.book");
//! let mut editor = Editor::open(&path, &EditOptions::default().depth(2))?;
//! editor.grow(Some(20), None, &Stop::new(), |progress| println!("{}", progress.positions))?;
//! assert_eq!(Book::from_bytes(std::fs::read(&path)?)?.positions(), 20);
//! # Ok::<(), outflank::Error>(())
//! ```

mod edax;
mod editor;
mod egaroucid;
mod exchange;
mod file;
mod follow;
#[doc(hidden)]
pub mod fuzzing;
mod graph;
mod growth;
mod learnt;
mod lesson;
mod lines;
mod node;
mod options;
mod packed;
mod plain;
mod playout;
mod popularity;

pub use editor::Editor;
pub use exchange::{Import, import, import_edax};
pub use file::Book;
pub use follow::Goal;
pub use graph::{DEFAULT_DEPTH, Fault};
pub use growth::{Added, Progress};
pub use lesson::Lessons;
pub use lines::search;
pub(crate) use lines::{choices_or_none, search_beside};
pub(crate) use node::stable_key;
pub use node::{Choice, TOLERANCE};
pub use options::EditOptions;
pub use popularity::{Coverage, Popularity};

/// How many moves of a game are worth learning.
pub const LEARNT_PLIES: usize = 24;
