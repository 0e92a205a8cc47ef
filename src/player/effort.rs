//! How hard to think: a level, explicit limits, or the default.

use std::time::Duration;

use crate::search::{Clock, Limits};

/// With no limit and no clock.
const DEFAULT_TIME: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub(crate) struct Level {
    /// Moves looked ahead.
    depth: u32,
    /// Empties from which the game is solved.
    exact: u32,
    /// The spread, in discs, of the error added to each move's score.
    pub(super) noise: f64,
    /// Moves of the game for which the book is used.
    pub(super) book_plies: u32,
}

/// Levels 1 to 9. Level 10 is full strength.
const LEVELS: [Level; 9] = [
    Level { depth: 1, exact: 2, noise: 9.0, book_plies: 0 },
    Level { depth: 1, exact: 4, noise: 5.5, book_plies: 0 },
    Level { depth: 2, exact: 6, noise: 3.8, book_plies: 2 },
    Level { depth: 2, exact: 8, noise: 2.2, book_plies: 2 },
    Level { depth: 3, exact: 10, noise: 1.3, book_plies: 4 },
    Level { depth: 4, exact: 12, noise: 0.6, book_plies: 6 },
    Level { depth: 6, exact: 14, noise: 0.2, book_plies: 8 },
    Level { depth: 9, exact: 17, noise: 0.0, book_plies: 12 },
    Level { depth: 13, exact: 20, noise: 0.0, book_plies: 16 },
];
pub(crate) const TOP_LEVEL: u8 = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Effort {
    pub(crate) level: Option<u8>,
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(crate) move_time: Option<Duration>,
    /// Solve from this many empties, whatever the depth.
    pub(crate) exact: u32,
}

impl Effort {
    /// The handicap of a level below the top.
    pub(super) fn handicap(&self) -> Option<Level> {
        LEVELS.get(usize::from(self.level?.checked_sub(1)?)).copied()
    }

    /// The same effort with this depth, solving from `exact` empties, unless its level allows less.
    pub(crate) fn with_depth_within_level(self, depth: u32, exact: u32) -> Self {
        let (depth, exact) = self
            .handicap()
            .map_or((depth, exact), |level| (depth.min(level.depth), exact.min(level.exact)));
        Self { depth: Some(depth), exact, ..self }
    }

    pub(crate) fn limits(&self, empties: u32, clock: Option<Clock>) -> Limits {
        let level = self.handicap();
        let exact =
            self.exact.max(level.filter(|_| self.depth.is_none()).map_or(0, |level| level.exact));
        let depth = self
            .depth
            .or(level.map(|level| level.depth))
            .map(|depth| if empties <= exact { empties.max(1) } else { depth });
        let limits =
            Limits { depth, nodes: self.nodes, time: self.move_time, clock, ..Limits::default() };
        if limits.is_bounded() { limits } else { limits.time(DEFAULT_TIME) }
    }
}
