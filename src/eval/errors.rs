//! How far a shallow search tends to lie from a deep one: what ProbCut needs to know.

use bytemuck::{Pod, Zeroable};

use crate::rules::Score;

/// The depth of the search that stands in for one of `depth`; at `depth == empties`, for a solve.
#[inline(always)]
pub(crate) fn probe_depth(empties: u32, depth: u32) -> u32 {
    if depth >= empties {
        empties.saturating_sub(12) / 4 * 2
    } else {
        depth / 5 * 2 + depth % 2 * u32::from(depth > 3)
    }
}

/// Standard deviations in [`Score`] units, by empties and depth.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Errors {
    /// Of the search at [`probe_depth`].
    pub(crate) probe: [[u16; 65]; 65],
    /// Of the evaluation alone.
    pub(crate) evaluation: [[u16; 65]; 65],
}

impl Errors {
    /// Wide enough to be safe before anything has been measured.
    pub(crate) fn unfitted() -> Box<Self> {
        let wide = [[5 * Score::DISC as u16; 65]; 65];
        Box::new(Self { probe: wide, evaluation: wide })
    }
}
