//! Patterns: groups of squares whose contents, read in base 3, select a row of a table.
//!
//! The evaluation looks at the board in eight views, one for each
//! [`Symmetry`](crate::rules::Symmetry), and the views share their tables. Its digits are 1 for the
//! mover, -1 for the opponent and 0 for an empty square. So the opponent reads each pattern as the
//! negative of what the mover reads.

use crate::cpu::{Kernel, Lanes};
use crate::rules::{Board, Square, Squares};

/// The bitboard of a list of square names, such as `"a1 b1"`.
pub(super) const fn shape(names: &str) -> u64 {
    let names = names.as_bytes();
    let mut set = 0;
    let mut at = 0;
    while at < names.len() {
        set |= 1 << (8 * (names[at + 1] - b'1') + names[at] - b'a');
        at += 3;
    }
    set
}

pub(super) const CORNER: u64 = shape("a1 b1 c1 a2 b2 c2 a3 b3 c3");
pub(super) const EDGE: u64 = shape("a1 b1 c1 d1 e1 f1 g1 h1");
pub(super) const DIAGONAL: u64 = shape("a1 b2 c3 d4 e5 f6 g7 h8");

/// The evaluation's shapes.
pub(super) const SHAPES: [u64; 12] = [
    CORNER,
    shape("a1 b1 c1 d1 a2 b2 a3 a4"),
    shape("a1 b1 c1 d1 a2 b2 c2 d2"),
    DIAGONAL,
    shape("a1 b1 c2 d3 e4 f5 g6 h7"),
    shape("f1 e2 d3 c4 b5 a6 c3 d4"),
    shape("e1 d2 c3 b4 a5 d1 c2 b3 a4"),
    EDGE << 8,
    EDGE << 16,
    EDGE << 24,
    shape("c1 d1 e1 f1 c2 d2 e2 f2"),
    shape("a1 b1 c1 d1 e1 f1 g1 h1 b2 g2"),
];

/// The symmetries in the order of the views. Each two in turn put the same edge in row 1, and are
/// mirror images of each other.
pub(super) const VIEWS: [usize; 8] = [0, 1, 2, 3, 4, 6, 5, 7];
/// The four symmetries that rotate the board by a multiple of 90 degrees.
pub(super) const QUARTER_TURNS: [usize; 4] = [0, 5, 3, 6];

/// A vector holds the eight views of two shapes.
const VECTORS: usize = SHAPES.len() / 2;

/// Where each shape's rows start in a table of all shapes. The last element is the total of rows.
pub(super) const fn offsets<const N: usize>(shapes: &[u64]) -> [usize; N] {
    let mut offsets = [0; N];
    let mut index = 0;
    while index < shapes.len() {
        offsets[index + 1] = offsets[index] + 3usize.pow(shapes[index].count_ones());
        index += 1;
    }
    offsets
}

/// The square of the real board that appears at `square` in a view.
const fn source(square: usize, view: usize) -> usize {
    let square = if view & 4 == 0 { square } else { square % 8 * 8 + square / 8 };
    square ^ (7 * (view & 1)) ^ (28 * (view & 2))
}

/// A table of each square's place value (a power of 3, or 0) in each pattern. The pattern of a
/// shape in a view has lane `views.len() * shape + view`.
pub(crate) const fn place_values<const N: usize>(
    shapes: &[u64],
    views: &[usize],
) -> [[u16; N]; 64] {
    let mut values = [[0; N]; 64];
    let mut lane = 0;
    while lane < views.len() * shapes.len() {
        let mut squares = shapes[lane / views.len()];
        let mut value = 1u32;
        while squares != 0 {
            let square = source(squares.trailing_zeros() as usize, views[lane % views.len()]);
            values[square][lane] = value as u16;
            value *= 3;
            squares &= squares - 1;
        }
        lane += 1;
    }
    values
}

/// Each pattern's index as earlier versions of the weights read it: the mover's discs count 1, and
/// the opponent's 2.
pub(super) fn plain_indices<const N: usize>(
    place_values: &[[u16; N]; 64],
    board: Board,
) -> [u16; N] {
    let mut indices = [0; N];
    for (discs, digit) in [(board.mover, 1), (board.opponent, 2)] {
        for square in Squares(discs) {
            let values = &place_values[usize::from(square.index())];
            indices.iter_mut().zip(values).for_each(|(index, value)| *index += digit * value);
        }
    }
    indices
}

/// Keeps vectors from straddling cache lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(32))]
pub(crate) struct Aligned<T>(pub(crate) T);

static PLACE_VALUES: Aligned<[[u16; 16 * VECTORS]; 64]> = Aligned(place_values(&SHAPES, &VIEWS));

/// The number that the mover reads in each pattern, in two's complement. A move updates them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub struct Features(pub(super) [Lanes; VECTORS]);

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
    pub fn of(kernel: impl Kernel, board: Board) -> Self {
        let mut numbers = sum(kernel, board.mover);
        for (number, other) in numbers.iter_mut().zip(sum(kernel, board.opponent)) {
            *number = kernel.subtract(*number, other);
        }
        Self(numbers)
    }

    #[inline(always)]
    pub fn after(&self, kernel: impl Kernel, square: Square, flips: u64) -> Self {
        let placed = values(square);
        let flipped = sum(kernel, flips);
        let mut next = *self;
        for at in 0..VECTORS {
            let gain = kernel.add(placed[at], kernel.add(flipped[at], flipped[at]));
            next.0[at] = kernel.subtract([0; 16], kernel.add(self.0[at], gain));
        }
        next
    }

    #[inline(always)]
    pub fn passed(&self) -> Self {
        Self(self.0.map(|numbers| numbers.map(u16::wrapping_neg)))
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
            let mut board = Board::START;
            let mut features = Features::of(Scalar, Board::START);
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
