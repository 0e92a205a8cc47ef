//! Helps one player to improve: what their games show, their repertoire, and their training.
//!
//! ```
//! # mod outflank { pub use {outflank_core::*, outflank_records::*, outflank_study::*}; }
//! use outflank::archive::{Archive, Filter};
//! use outflank::coach::Season;
//! use outflank::opening::Openings;
//! use outflank::review::Reviewer;
//! use outflank::{Batch, Effort, Options, Stop};
//!
//! let games = "[White \"Ada\"]\n1. e6 f4 2. e3 f6 3. g5 d6 4. e7 f5 5. c5\n\n\
//!              [White \"Ada\"]\n[Black \"Bo\"]\n1. f5 d6 2. c5 f6 3. e7 f4 4. g5 e6 5. e3\n";
//! let archive: Archive = outflank::read_text(games).collect::<Result<_, _>>()?;
//! let own = archive.select(&Filter::default().player("ada"))?;
//!
//! let mut season = Season::of(&own, &Openings::built_in());
//! let reviewer = Reviewer::default().effort(Effort::at_depth(4));
//! season.review(reviewer, &Batch::new(&Options::default())?, None, &Stop::new(), |_, _| {})?;
//! assert_eq!(season.recurring_mistakes()[0].spots.len(), 2);
//! # Ok::<(), outflank::Error>(())
//! ```

mod advice;
mod file;
mod mistakes;
mod progress;
mod repertoire;
mod schedule;
mod season;
#[cfg(test)]
mod tests;
mod training;

pub use advice::{Departure, Gap};
pub use file::LONGEST_PROGRESS;
pub use mistakes::{Puzzle, RecurringMistake, Spot};
pub use progress::{Due, Progress};
pub use repertoire::{MOST_MOVES, Repertoire};
pub use season::{Group, Season, SeasonGame};
pub use training::{Exercise, Trainer, Verdict};
