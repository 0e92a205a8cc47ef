//! Patterns of access: small patterns near an edge that also tell who may play on each empty square.
//!
//! A square has two digits. The first is that of the [patterns](super::patterns) of discs, where an
//! empty square counts for a side if only that side may play there. The second is binary, and tells
//! whether any side may. Only the first changes its sign when the opponent reads the pattern.

use std::array::from_fn;

use super::patterns::{Aligned, shape};
use crate::cpu::{Kernel, Lanes};
use crate::rules::{Board, Symmetry};

pub(super) const SHAPES: [u64; 4] = [
    shape("a1 b1 c1 d1 b2"),
    shape("a1 b1 a2 b2 c2"),
    shape("c1 d1 e1 c2 d2"),
    shape("b2 c2 d2 e2 c3"),
];
const SQUARES: u32 = 5;
/// The shapes lie within this many lines of the edge.
const LINES: usize = 3;
/// The rows for each value of the binary digits. The one extra row gives the number zero a pair of
/// rows, as every other number has with its negative.
pub(super) const TERNARY_ROWS: usize = 3usize.pow(SQUARES) + 1;
/// The rows of one shape.
pub(super) const ROWS: usize = TERNARY_ROWS << SQUARES;

/// For each line and each set of its squares, their summed place values: by shape, and then by the
/// two views of an edge.
type PlaceValues = [[[u16; 8]; 256]; LINES];

const fn place_values(first: u16, base: u16) -> PlaceValues {
    let mut values = [[[0; 8]; 256]; LINES];
    let mut lane = 0;
    while lane < 8 {
        let mut squares = SHAPES[lane / 2];
        let mut value = first;
        assert!(squares.count_ones() == SQUARES);
        while squares != 0 {
            let square = squares.trailing_zeros() as usize ^ (7 * (lane % 2));
            let mut set = 0;
            while set < 256 {
                values[square / 8][set][lane] += (set as u16 >> (square % 8) & 1) * value;
                set += 1;
            }
            squares &= squares - 1;
            value *= base;
        }
        lane += 1;
    }
    values
}

static TERNARY: Aligned<PlaceValues> = Aligned(place_values(1, 3));
static BINARY: Aligned<PlaceValues> = Aligned(place_values(TERNARY_ROWS as u16, 2));

/// The summed place values of `squares`, at the top edge and then at the bottom one.
#[inline(always)]
fn sum(kernel: impl Kernel, values: &PlaceValues, squares: u64) -> Lanes {
    let lines = squares.to_le_bytes();
    let mut sums = [0; 16];
    for (line, values) in values.iter().enumerate() {
        let edges = [values[usize::from(lines[line])], values[usize::from(lines[7 - line])]];
        sums = kernel.add(sums, bytemuck::cast(edges));
    }
    sums
}

#[inline(always)]
fn at_two_edges(kernel: impl Kernel, [own, other, playable]: [u64; 3]) -> Lanes {
    let ternary = kernel.subtract(sum(kernel, &TERNARY.0, own), sum(kernel, &TERNARY.0, other));
    kernel.add(kernel.fold_sign(ternary), sum(kernel, &BINARY.0, playable))
}

/// The index of each pattern: by shape and then by view. `moves` are the mover's and the
/// opponent's.
#[inline(always)]
pub(super) fn indices(kernel: impl Kernel, board: Board, [moves, replies]: [u64; 2]) -> [Lanes; 2] {
    let sets = [board.mover | moves & !replies, board.opponent | replies & !moves, moves | replies];
    let mut transposed = sets;
    transposed.iter_mut().for_each(|set| *set = Symmetry::TRANSPOSE.bits(*set));
    let by_edge: [[u32; 4]; 4] =
        bytemuck::cast([at_two_edges(kernel, sets), at_two_edges(kernel, transposed)]);
    let by_shape: [[u32; 4]; 4] = from_fn(|shape| from_fn(|edge| by_edge[edge][shape]));
    bytemuck::cast(by_shape)
}
