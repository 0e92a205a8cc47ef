//! The evaluation: a small integer network over the patterns.
//!
//! The rows selected by one quadrant's patterns are summed and clamped. The four sums feed one
//! dense layer, together with both sides' mobility. The rows serve the whole game; the layers above
//! them, the head, change with the phase.

use bytemuck::{Pod, Zeroable};

use super::patterns::{Indices, OFFSETS, SHAPES};
use crate::cpu::{DENSE_OUTPUTS, DenseWeights, Kernel, MAX_DENSE_WEIGHT, ROW_WIDTH, Row};
use crate::error::{Result, bail};
use crate::files::Fields;
use crate::platform::Pages;
use crate::rules::Score;

pub(crate) const ROWS: usize = OFFSETS[SHAPES.len()];
/// With this many rows any 16-bit index is in bounds, so look-ups need no check.
const PADDED_ROWS: usize = OFFSETS[SHAPES.len() - 1] + (1 << 16);
pub(crate) const PHASES: usize = 10;
/// Values of each count that the head tells apart; larger ones share the last.
pub(crate) const COUNT_VALUES: usize = 24;
/// Bits dropped from the output.
pub(crate) const OUTPUT_SHIFT: i32 = 12;
/// An estimate stays short of a wipe-out, so that a real one is preferred.
const LARGEST_ESTIMATE: i32 = 64 * Score::DISC - 1;

/// Five plies to a phase; the first and last also take what lies beyond.
#[inline(always)]
pub(crate) fn phase(empties: u32) -> usize {
    (empties.saturating_sub(4) as usize / 5).min(PHASES - 1)
}

/// The numbers that each select a bias for the hidden layer.
#[inline(always)]
pub(crate) fn counts(empties: u32, moves: u64, replies: u64) -> [usize; 3] {
    let within_phase = empties as usize - 5 * phase(empties);
    let capped = |count: usize| count.min(COUNT_VALUES - 1);
    [
        capped(within_phase),
        capped(moves.count_ones() as usize),
        capped(replies.count_ones() as usize),
    ]
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Head {
    pub(crate) row_bias: [i16; ROW_WIDTH],
    pub(crate) dense: DenseWeights,
    pub(crate) count_bias: [[[i32; DENSE_OUTPUTS]; COUNT_VALUES]; 3],
    pub(crate) output: [i32; DENSE_OUTPUTS],
}

pub(crate) struct Network {
    rows: Pages,
    pub(crate) heads: Box<[Head; PHASES]>,
}

impl Network {
    /// A network that rates every position a draw.
    pub(crate) fn zeroed() -> Result<Self> {
        Ok(Self { rows: Pages::zeroed(PADDED_ROWS * ROW_WIDTH)?, heads: bytemuck::zeroed_box() })
    }

    pub(crate) fn rows(&self) -> &[Row] {
        &bytemuck::cast_slice(self.rows.bytes())[..ROWS]
    }

    pub(crate) fn rows_mut(&mut self) -> &mut [Row] {
        &mut bytemuck::cast_slice_mut(self.rows.bytes_mut())[..ROWS]
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        [bytemuck::cast_slice(self.rows()), bytemuck::bytes_of(&*self.heads)].concat()
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (mut network, mut fields) = (Self::zeroed()?, Fields(bytes));
        fields.fill(network.rows_mut())?;
        fields.fill(network.heads.as_mut_slice())?;
        fields.finish()?;
        let allowed = -MAX_DENSE_WEIGHT..=MAX_DENSE_WEIGHT;
        let in_range = |head: &Head| {
            head.dense.as_flattened().as_flattened().iter().all(|w| allowed.contains(w))
        };
        if !network.heads.iter().all(in_range) {
            bail!("a dense weight lies beyond {MAX_DENSE_WEIGHT}");
        }
        Ok(network)
    }

    /// The mover's expected margin, in [`Score`] units, given both sides' legal moves.
    #[inline(always)]
    pub(crate) fn evaluate(
        &self,
        kernel: impl Kernel,
        indices: &Indices,
        empties: u32,
        moves: u64,
        replies: u64,
    ) -> i32 {
        let rows: &[Row] = bytemuck::cast_slice(&self.rows.bytes()[..PADDED_ROWS * ROW_WIDTH]);
        let head = &self.heads[phase(empties)];
        // Loading an index from memory is cheaper than extracting it from a vector.
        let indices = std::hint::black_box(indices);
        let mut inputs = [[0; ROW_WIDTH]; 4];
        for (quadrant, sums) in inputs.iter_mut().enumerate() {
            let row =
                |shape: usize| &rows[OFFSETS[shape] + usize::from(indices[4 * shape + quadrant])];
            *sums = kernel.accumulate(&head.row_bias, SHAPES.len(), row);
        }
        let sums = kernel.dense(bytemuck::cast_ref(&inputs), &head.dense);
        let counts = counts(empties, moves, replies);
        let total =
            kernel.weigh(sums, [0, 1, 2].map(|at| &head.count_bias[at][counts[at]]), &head.output);
        (total >> OUTPUT_SHIFT).clamp(-LARGEST_ESTIMATE, LARGEST_ESTIMATE)
    }
}
