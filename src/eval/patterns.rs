//! Patterns: groups of squares whose contents, read in base 3, select a row of a table.
//!
//! A digit is 0 for an empty square, 1 for the mover and 2 for the opponent. Each shape is laid on
//! the board four times, turned by a quarter each time, and the four share one table.

use crate::cpu::{Kernel, Lanes};
use crate::rules::{Board, Square, Squares};

/// The squares with names such as `"a1 b1"`.
pub(super) const fn shape(names: &str) -> u64 {
    let names = names.as_bytes();
    let (mut set, mut at) = (0, 0);
    while at < names.len() {
        set |= 1 << (8 * (names[at + 1] - b'1') + names[at] - b'a');
        at += 3;
    }
    set
}

pub(super) const CORNER: u64 = shape("a1 b1 c1 a2 b2 c2 a3 b3 c3");
pub(super) const EDGE: u64 = shape("a1 b1 c1 d1 e1 f1 g1 h1");
pub(super) const DIAGONAL: u64 = shape("a1 b2 c3 d4 e5 f6 g7 h8");

/// The evaluation's shapes, as they lie for the quadrant of a1.
pub(crate) const SHAPES: [u64; 11] = [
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

/// Lane `4 * shape + quadrant` holds one pattern; the rest pad to whole vectors.
const LANES: usize = 48;
const VECTORS: usize = LANES / 16;
pub(crate) type Indices = [u16; LANES];

/// Where each shape's rows start in a table of all shapes, and last the total.
pub(crate) const OFFSETS: [usize; SHAPES.len() + 1] = offsets(&SHAPES);

pub(super) const fn offsets<const N: usize>(shapes: &[u64]) -> [usize; N] {
    let (mut offsets, mut index) = ([0; N], 0);
    while index < shapes.len() {
        offsets[index + 1] = offsets[index] + 3usize.pow(shapes[index].count_ones());
        index += 1;
    }
    offsets
}

/// For each square, its power of 3 in each lane.
pub(super) const fn place_values<const N: usize>(shapes: &[u64]) -> [[u16; N]; 64] {
    let (mut values, mut lane) = ([[0; N]; 64], 0);
    while lane < 4 * shapes.len() {
        let (mut squares, mut value) = (shapes[lane / 4], 1);
        while squares != 0 {
            let (mut square, mut turns) = (squares.trailing_zeros() as usize, lane % 4);
            while turns > 0 {
                square = 8 * (square % 8) + 7 - square / 8;
                turns -= 1;
            }
            values[square][lane] = value as u16;
            value *= 3u32;
            squares &= squares - 1;
        }
        lane += 1;
    }
    values
}

/// Keeps vectors from straddling cache lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(32))]
pub(super) struct Aligned<T>(pub(super) T);

static PLACE_VALUES: Aligned<[Indices; 64]> = Aligned(place_values(&SHAPES));

/// The pattern indices from both sides, so that a move only has to add to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub(crate) struct Features {
    mover: [Lanes; VECTORS],
    opponent: [Lanes; VECTORS],
}

#[inline(always)]
fn values(square: Square) -> [Lanes; VECTORS] {
    bytemuck::cast(PLACE_VALUES.0[usize::from(square.index())])
}

#[inline(always)]
fn sum(kernel: impl Kernel, squares: u64) -> [Lanes; VECTORS] {
    let mut sums = [[0; 16]; VECTORS];
    for square in Squares(squares) {
        let values = values(square);
        for at in 0..VECTORS {
            sums[at] = kernel.add(sums[at], values[at]);
        }
    }
    sums
}

impl Features {
    #[inline(always)]
    pub(crate) fn of(kernel: impl Kernel, board: Board) -> Self {
        let (own, other) = (sum(kernel, board.mover), sum(kernel, board.opponent));
        let mut features = Self { mover: own, opponent: other };
        for at in 0..VECTORS {
            let both = kernel.add(own[at], other[at]);
            features.mover[at] = kernel.add(both, other[at]);
            features.opponent[at] = kernel.add(both, own[at]);
        }
        features
    }

    #[inline(always)]
    pub(crate) fn after(&self, kernel: impl Kernel, square: Square, flips: u64) -> Self {
        let (placed, flipped, mut next) = (values(square), sum(kernel, flips), *self);
        for at in 0..VECTORS {
            let twice = kernel.add(placed[at], placed[at]);
            next.mover[at] = kernel.add(kernel.add(self.opponent[at], twice), flipped[at]);
            next.opponent[at] =
                kernel.subtract(kernel.add(self.mover[at], placed[at]), flipped[at]);
        }
        next
    }

    #[inline(always)]
    pub(crate) fn passed(&self) -> Self {
        Self { mover: self.opponent, opponent: self.mover }
    }

    #[inline(always)]
    pub(crate) fn indices(&self) -> &Indices {
        bytemuck::cast_ref(&self.mover)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::Scalar;
    use crate::rules::Move;

    #[test]
    fn updated_features_equal_fresh_ones() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..200 {
            let (mut board, mut features) = (Board::START, Features::of(Scalar, Board::START));
            while let Some(played) = rng.choice(board.legal_moves().collect::<Vec<_>>()) {
                features = match played {
                    Move::Place(square) => features.after(Scalar, square, board.flips(square)),
                    Move::Pass => features.passed(),
                };
                board = board.play_unchecked(played);
                assert_eq!(features, Features::of(Scalar, board));
            }
        }
    }
}
