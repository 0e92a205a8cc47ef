//! How hard to think: a level, explicit limits, or the default.

use std::ops::RangeInclusive;
use std::time::Duration;

use outflank_core::error::{Result, bail};
use outflank_core::search::{Clock, Limits};

/// The time for a move when there is no limit and no clock.
const DEFAULT_TIME: Duration = Duration::from_secs(1);

/// The ways in which a level plays below full strength.
#[derive(Clone, Copy)]
pub(crate) struct Level {
    /// How many moves the level looks ahead.
    depth: u32,
    /// The level solves the game from this many empty squares.
    exact: u32,
    /// The spread, in discs, of the error added to each move's score.
    pub(crate) noise: f64,
    /// The level uses the book for this many moves of a game.
    pub(crate) book_plies: u32,
}

/// The levels of play. Level 0 moves at random, 1 suits a beginner, and 10 is full strength.
pub const LEVELS: RangeInclusive<u8> = 0..=10;

const _: () = assert!(HANDICAPS.len() == (*LEVELS.end() - *LEVELS.start()) as usize);

/// The handicaps of the levels from 0 up. The highest level has none.
const HANDICAPS: [Level; 10] = [
    // This much noise drowns every score, so level 0 moves at random.
    Level { depth: 1, exact: 0, noise: 1e9, book_plies: 0 },
    Level { depth: 1, exact: 2, noise: 11.5, book_plies: 0 },
    Level { depth: 1, exact: 4, noise: 7.7, book_plies: 0 },
    Level { depth: 2, exact: 6, noise: 5.45, book_plies: 2 },
    Level { depth: 2, exact: 8, noise: 3.6, book_plies: 2 },
    Level { depth: 3, exact: 10, noise: 2.7, book_plies: 4 },
    Level { depth: 4, exact: 12, noise: 1.95, book_plies: 6 },
    Level { depth: 5, exact: 14, noise: 1.3, book_plies: 8 },
    Level { depth: 7, exact: 17, noise: 0.8, book_plies: 12 },
    Level { depth: 10, exact: 20, noise: 0.65, book_plies: 16 },
];

/// How hard to think. A search ends at the first limit that it reaches. With no limit and no
/// clock, it takes a second.
///
/// ```
/// # mod outflank { pub use {outflank_core::*, outflank_records::*, outflank_study::*}; }
/// use outflank::{Effort, Limits};
///
/// let mut effort = Effort::default();
/// effort.depth = Some(8);
/// effort.exact = 16;
/// assert_eq!(effort.limits(40, None), Limits::default().depth(8));
/// assert_eq!(effort.limits(15, None), Limits::default().depth(15));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effort {
    /// One of the [`LEVELS`].
    pub level: Option<u8>,
    /// How many moves to look ahead, in place of the level's own depth.
    pub depth: Option<u32>,
    /// About how many nodes to spend on a position.
    pub nodes: Option<u64>,
    /// How long to spend on a position.
    pub move_time: Option<Duration>,
    /// Solve from this many empties, whatever the depth.
    pub exact: u32,
}

impl Effort {
    /// One of the [`LEVELS`], and no other limit.
    pub fn at_level(level: u8) -> Self {
        Self { level: Some(level), ..Self::default() }
    }

    /// This depth, and no other limit.
    pub fn at_depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.level.is_some_and(|level| !LEVELS.contains(&level)) {
            bail!("the level must be from {} to {}", LEVELS.start(), LEVELS.end());
        }
        Ok(())
    }

    /// The handicap of a level below the top.
    pub(crate) fn handicap(&self) -> Option<Level> {
        HANDICAPS.get(usize::from(self.level?.checked_sub(*LEVELS.start())?)).copied()
    }

    /// Sets the depth, and the empties from which to solve, but to no more than the level allows.
    #[must_use]
    pub fn with_depth_within_level(self, depth: u32, exact: u32) -> Self {
        match self.handicap() {
            Some(level) => {
                Self { depth: Some(depth.min(level.depth)), exact: exact.min(level.exact), ..self }
            }
            None => Self { depth: Some(depth), exact, ..self },
        }
    }

    /// The limits of a search with so many empty squares, on the mover's clock if there is one.
    pub fn limits(&self, empties: u32, clock: Option<Clock>) -> Limits {
        let level = self.handicap();
        let exact = match level {
            Some(level) if self.depth.is_none() => self.exact.max(level.exact),
            _ => self.exact,
        };
        let mut limits = Limits::default();
        if let Some(depth) = self.depth.or(level.map(|level| level.depth)) {
            let depth = if empties <= exact { empties } else { depth };
            limits = limits.depth(depth.max(1));
        }
        if let Some(nodes) = self.nodes {
            limits = limits.nodes(nodes);
        }
        if let Some(time) = self.move_time {
            limits = limits.time(time);
        }
        if let Some(clock) = clock {
            limits = limits.clock(clock);
        }
        if limits.is_bounded() { limits } else { limits.time(DEFAULT_TIME) }
    }
}
