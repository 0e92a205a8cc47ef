//! How much risk ProbCut may take when it prunes.

use crate::rules::Score;
use crate::statistics::normal_cdf;

/// The safety margin of a cut, in 32nds of a standard deviation. Larger is safer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Selectivity(pub(super) u8);

impl Selectivity {
    /// Prunes and reduces nothing, so a search to the end of the game is a proof.
    pub(crate) const NONE: Self = Self(u8::MAX);

    /// For a search to a fixed depth, whose score is wanted as much as its move.
    pub(super) const CAREFUL: Self = Self::sigmas(2.0);

    pub const fn sigmas(sigmas: f64) -> Self {
        Self((sigmas * 32.0) as u8)
    }

    /// The smallest margin that covers `percent` of the errors.
    pub fn with_confidence(percent: u8) -> Self {
        (0..u8::MAX).map(Self).find(|level| level.confidence() >= percent).unwrap_or(Self::NONE)
    }

    /// The share of errors within the margin, in percent. It is nominal, and for one cut.
    pub fn confidence(self) -> u8 {
        if self == Self::NONE {
            return 100;
        }
        ((200.0 * normal_cdf(self.margin_in_sigmas()) - 100.0) as u8).min(99)
    }

    pub(super) fn margin_in_sigmas(self) -> f64 {
        f64::from(self.0) / 32.0
    }

    #[inline(always)]
    pub(super) fn margin(self, deviation: u16) -> Score {
        Score(i32::from(self.0) * i32::from(deviation) / 32)
    }
}
