//! The portable kernel, and the parts that the vector kernels share with it.

use super::lines::{COLUMN_A, DIAGONALS, INNER_COLUMNS, LINE_FLIPS, RAYS, STEPS, column};
use super::{
    BLOCK, Bytes, DenseWeights, HIDDEN, HIDDEN_SHIFT, Kernel, LAST_SHIFT, PAIR_SHIFT, ROUNDING,
    Units, Words,
};

#[derive(Clone, Copy, Debug)]
pub struct Scalar;

impl Kernel for Scalar {
    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn moves(self, mover: u64, opponent: u64) -> u64 {
        let mut moves = 0;
        for step in STEPS {
            let flippable = if step == 8 { opponent } else { opponent & INNER_COLUMNS };
            let pairs = flippable & (flippable << step);
            let mut up = flippable & (mover << step);
            let mut down = flippable & (mover >> step);
            up |= flippable & (up << step);
            down |= flippable & (down >> step);
            for _ in 0..2 {
                up |= pairs & (up << (2 * step));
                down |= (pairs >> step) & (down >> (2 * step));
            }
            moves |= (up << step) | (down >> step);
        }
        moves & !(mover | opponent)
    }

    #[inline(always)]
    fn flips(self, mover: u64, opponent: u64, square: u8) -> u64 {
        let rays = &RAYS[usize::from(square & 63)];
        let mut flips = 0;
        for ray in rays.rising {
            let stops = ray & !opponent;
            let anchor = stops & stops.wrapping_neg() & mover;
            flips |= ray & anchor.saturating_sub(1);
        }
        for ray in rays.falling {
            let stops = ray & !opponent;
            let anchor = (1 << (stops | 1).ilog2()) & ray & mover;
            flips |= ray & (anchor.wrapping_neg() << 1);
        }
        flips
    }
}

#[inline(always)]
pub(super) fn last_flips(mover: u64, square: u8) -> i32 {
    let (x, y) = (square & 7, (square >> 3) & 7);
    let by_column = &LINE_FLIPS[usize::from(x)];
    let by_row = &LINE_FLIPS[usize::from(y)];
    let [rising, falling] = DIAGONALS[usize::from(square & 63)];
    let diagonal = |mask: u64| ((mover & mask).wrapping_mul(COLUMN_A) >> 56) as usize;
    i32::from(
        by_column[usize::from((mover >> (8 * y)) as u8)]
            + by_row[usize::from(column(mover, x))]
            + by_column[diagonal(rising)]
            + by_column[diagonal(falling)],
    )
}

#[inline(always)]
pub(super) fn full_lines(occupied: u64) -> [u64; 4] {
    // Smear the empties along a line, with masks that keep each shift from wrapping.
    let smear = |step: u32, rightwards: bool| {
        let (mut up, mut down) = (!occupied, !occupied);
        for distance in [1, 2, 4] {
            let left = COLUMN_A * (0xff >> distance);
            let right = left << distance;
            let (from_up, from_down) = match (step, rightwards) {
                (8, _) => (!0, !0),
                (_, true) => (left, right),
                (_, false) => (right, left),
            };
            up |= (up & from_up) << (step * distance);
            down |= (down & from_down) >> (step * distance);
        }
        !(up | down)
    };
    [smear(1, true), smear(8, true), smear(7, false), smear(9, true)]
}

#[inline(always)]
pub(super) fn pool(views: [Bytes; 8]) -> [Words; 2] {
    let mut sums = [0; BLOCK];
    let mut squares = [ROUNDING; BLOCK];
    for [first, second] in views.as_chunks::<2>().0 {
        for lane in 0..BLOCK {
            let (a, b) = (i16::from(first[lane].max(0)), i16::from(second[lane].max(0)));
            sums[lane] += a + b;
            squares[lane] += (a * a + b * b) >> PAIR_SHIFT;
        }
    }
    [sums, squares.map(|sum| sum >> LAST_SHIFT)]
}

#[inline(always)]
pub(super) fn dense(mut sums: Units, inputs: &Words, weights: &DenseWeights) -> Units {
    for (inputs, weights) in inputs.as_chunks::<2>().0.iter().zip(weights) {
        for (sum, weights) in sums.iter_mut().zip(weights) {
            let [first, second] = [0, 1].map(|at| i32::from(inputs[at]) * i32::from(weights[at]));
            *sum = sum.wrapping_add(first.wrapping_add(second));
        }
    }
    sums
}

#[inline(always)]
pub(super) fn weigh(sums: Units, biases: [&Units; 2], weights: &Units) -> i32 {
    (0..HIDDEN).fold(0, |total: i32, unit| {
        let sum = biases.iter().fold(sums[unit], |sum, biases| sum.wrapping_add(biases[unit]));
        let active = if unit == 0 { sum } else { sum.max(0) };
        total.wrapping_add((active >> HIDDEN_SHIFT).wrapping_mul(weights[unit]))
    })
}
