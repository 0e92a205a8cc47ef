//! The network in version 1 of the weights file, in plain arithmetic.
//!
//! The rows of one quadrant's patterns are summed and clamped. The four sums feed one dense layer,
//! together with both sides' mobility. The layers above the rows change with the phase.

use super::patterns::{
    CORNER, DIAGONAL, EDGE, QUARTER_TURNS, offsets, place_values, plain_indices, shape,
};
use crate::binary::{Fields, stored_fields};
use crate::error::Result;
use crate::rules::Board;

const SHAPES: [u64; 11] = [
    CORNER,
    shape("a1 b1 c1 d1 e1 f1 g1 h1 b2 g2"),
    shape("a1 b1 c1 d1 a2 b2 c2 d2"),
    shape("a1 a2 a3 a4 b1 b2 b3 b4"),
    EDGE << 8,
    EDGE << 16,
    EDGE << 24,
    DIAGONAL,
    shape("a1 b1 c2 d3 e4 f5 g6 h7"),
    shape("f1 e2 d3 c4 b5 a6 c3 d4"),
    shape("e1 d2 c3 b4 a5 d1 c2 b3 a4"),
];
const OFFSETS: [usize; 12] = offsets(&SHAPES);
static PLACE_VALUES: [[u16; 48]; 64] = place_values(&SHAPES, &QUARTER_TURNS);

pub const ROWS: usize = OFFSETS[11];
pub const WIDTH: usize = 32;
pub const UNITS: usize = 16;
pub const PHASES: usize = 10;
pub const COUNTS: usize = 24;
pub const HIDDEN_SHIFT: i32 = 4;
pub const OUTPUT_SHIFT: i32 = 12;

#[derive(Clone, Copy)]
pub struct Head {
    pub row_bias: [i16; WIDTH],
    /// The dense layer's weights, indexed as `[input / 4][unit][input % 4]`.
    pub dense: [[[i8; 4]; UNITS]; WIDTH],
    /// Three tables of biases, indexed by the empties within the phase, by the mover's number of
    /// moves and by the opponent's.
    pub count_bias: [[[i32; UNITS]; COUNTS]; 3],
    pub output: [i32; UNITS],
}

stored_fields!(Head { row_bias, dense, count_bias, output });

pub struct Network {
    pub rows: Vec<[i8; WIDTH]>,
    pub heads: Vec<Head>,
}

impl Network {
    pub fn zeroed() -> Self {
        Self { rows: vec![[0; WIDTH]; ROWS], heads: vec![Head::zeroed(); PHASES] }
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut fields = Fields(bytes);
        let mut network = Self::zeroed();
        fields.fill(&mut network.rows)?;
        for head in &mut network.heads {
            *head = Head::read(&mut fields)?;
        }
        fields.finish()?;
        Ok(network)
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = bytemuck::cast_slice(&self.rows).to_vec();
        self.heads.iter().for_each(|head| head.write(&mut bytes));
        bytes
    }

    /// The mover's expected margin, in score units, given the mover's and the opponent's moves.
    #[inline(never)]
    pub(super) fn evaluate(&self, board: Board, moves: [u64; 2]) -> i32 {
        let indices = plain_indices(&PLACE_VALUES, board);
        let empties = board.empties() as usize;
        let phase = (empties.saturating_sub(4) / 5).min(PHASES - 1);
        let head = &self.heads[phase];
        let mut inputs = [head.row_bias; 4];
        for (lane, &index) in indices[..4 * SHAPES.len()].iter().enumerate() {
            let row = &self.rows[OFFSETS[lane / 4] + usize::from(index)];
            for (sum, &weight) in inputs[lane % 4].iter_mut().zip(row) {
                *sum = sum.wrapping_add(weight.into());
            }
        }
        let mut sums = [[0i32; 4]; UNITS];
        for (inputs, weights) in inputs.as_flattened().as_chunks::<4>().0.iter().zip(&head.dense) {
            let inputs = inputs.map(|input| input.clamp(0, 255));
            for (sums, weights) in sums.iter_mut().zip(weights) {
                (0..4).for_each(|at| sums[at] += i32::from(inputs[at] * i16::from(weights[at])));
            }
        }
        let [own, other] = moves.map(|moves| moves.count_ones() as usize);
        let counts = [empties - 5 * phase, own, other].map(|count| count.min(COUNTS - 1));
        let weighed = (0..UNITS).map(|unit| {
            let biases = head.count_bias.iter().zip(counts).map(|(biases, at)| biases[at][unit]);
            let sum = biases.chain(sums[unit]).fold(0, i32::wrapping_add);
            let active = if unit == 0 { sum } else { sum.max(0) };
            (active >> HIDDEN_SHIFT).wrapping_mul(head.output[unit])
        });
        weighed.fold(0, i32::wrapping_add) >> OUTPUT_SHIFT
    }
}
