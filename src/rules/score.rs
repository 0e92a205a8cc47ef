//! How a finished game is counted, and the unit in which the search measures a position.

use std::fmt;
use std::ops::{Neg, Sub};

/// Who gets the squares that are empty when the game ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Scoring {
    /// Empty squares go to the winner: 34-27 is +10
    #[default]
    Japanese,
    /// Empty squares are split: 34-27 is +7
    European,
}

impl Scoring {
    /// The final margin of the side with `own` discs against `other`.
    pub fn margin(self, own: u32, other: u32) -> i32 {
        let (own, other) = (own.min(64) as i32, other.min(64) as i32);
        match self {
            Self::Japanese => own - other + (own - other).signum() * (64 - own - other).max(0),
            Self::European => own - other,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Japanese => "japanese",
            Self::European => "european",
        }
    }
}

/// A final margin for the side to move, proven or estimated, in fractions of a disc.
///
/// Search scores always use [`Scoring::Japanese`]. Whole discs display as `+6`, others as `+5.73`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(pub(crate) i32);

impl Score {
    /// Units in a disc.
    pub(crate) const DISC: i32 = 128;
    /// Beyond every real score.
    pub(crate) const INFINITE: Self = Self(65 * Self::DISC);

    /// A whole number of discs, from -64 to 64.
    pub fn from_discs(discs: i32) -> Self {
        Self(discs.clamp(-64, 64) * Self::DISC)
    }

    /// The nearest score to `discs`, up to just beyond the real ones.
    pub(crate) fn nearest(discs: f64) -> Self {
        Self((discs.clamp(-65.0, 65.0) * f64::from(Self::DISC)).round() as i32)
    }

    /// The score in discs.
    pub fn discs(self) -> f64 {
        f64::from(self.0) / f64::from(Self::DISC)
    }

    /// The nearest whole number of discs.
    pub fn rounded(self) -> i32 {
        self.discs().round() as i32
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sub for Score {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = if self.0 % Self::DISC == 0 { 0 } else { 2 };
        f.pad(&format!("{:+.decimals$}", self.discs()))
    }
}
