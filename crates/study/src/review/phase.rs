//! The three phases of a game, by which losses are summed up.

use super::reviewer::DEFAULT_EXACT;

/// The midgame starts at this many empties, after twenty moves.
const MIDGAME_FROM: u32 = 40;

/// A third of a game. As a number, it is the index into a list that has a value for each phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The first twenty moves.
    Opening,
    /// From 40 empties.
    Midgame,
    /// From 20 empties.
    Endgame,
}

impl Phase {
    /// The phase of a position with so many empties.
    pub fn at(empties: u32) -> Self {
        match empties {
            _ if empties <= DEFAULT_EXACT => Self::Endgame,
            _ if empties <= MIDGAME_FROM => Self::Midgame,
            _ => Self::Opening,
        }
    }
}
