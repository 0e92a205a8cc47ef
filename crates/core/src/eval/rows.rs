//! The first layer: which rows a board selects in each view, and their sums.
//!
//! Each view is summed twice, once as the mover sees it and once as the opponent does. Both use the
//! same table, in which a pattern's row lies beside that of the pattern with its colours swapped.
//! So one fetch from memory serves both sides, and each row is fitted to twice the positions.

use super::access;
use super::patterns::{self, Features};
use crate::cpu::{Bytes, Kernel};
use crate::rules::Board;

/// The patterns in one view: first those of access, then those of discs.
const PATTERNS: usize = access::SHAPES.len() + patterns::SHAPES.len();

/// The first row of each pattern's shape.
const FIRST_ROWS: [usize; PATTERNS] = {
    let mut first_rows = [0; PATTERNS];
    let mut at = 0;
    while at + 1 < PATTERNS {
        let rows = match at.checked_sub(access::SHAPES.len()) {
            None => access::ROWS,
            Some(shape) => 3usize.pow(patterns::SHAPES[shape].count_ones()) + 1,
        };
        first_rows[at + 1] = first_rows[at] + rows;
        at += 1;
    }
    first_rows
};

/// How many rows a 16-bit index can reach.
pub const REACH: usize = 1 << 16;
/// The rows of a table. With this many, any index of any shape is in bounds and needs no check.
pub const ROWS: usize = FIRST_ROWS[PATTERNS - 1] + REACH;

/// The index that the mover reads in each pattern, by pattern and then by view.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Selection([[u16; 8]; PATTERNS]);

impl Selection {
    /// `moves` are the mover's and the opponent's.
    #[inline(always)]
    pub fn of(kernel: impl Kernel, board: Board, features: &Features, moves: [u64; 2]) -> Self {
        let mut indices = [[0; 16]; PATTERNS / 2];
        let (of_access, of_discs) = indices.split_at_mut(access::SHAPES.len() / 2);
        of_access.copy_from_slice(&access::indices(kernel, board, moves));
        for (indices, &numbers) in of_discs.iter_mut().zip(&features.0) {
            *indices = kernel.fold_sign(numbers);
        }
        Self(bytemuck::cast(indices))
    }

    /// For each pattern, the first row of its shape and its index in each view.
    #[inline(always)]
    pub fn patterns(&self) -> impl Iterator<Item = (usize, &[u16; 8])> {
        // The length is hidden, so that loops over the patterns are not unrolled. An unrolled loop
        // loads all its indices first, and runs out of registers.
        std::hint::black_box(FIRST_ROWS.as_slice()).iter().copied().zip(&self.0)
    }
}

/// The rows of the shape that starts at `first_row`, and as many more as an index can reach.
#[inline(always)]
pub fn of_shape<T>(table: &[T; ROWS], first_row: usize) -> &[T; REACH] {
    table[first_row..].first_chunk().expect("the table is padded")
}

/// The row that the opponent selects where the mover reads `index`.
#[inline(always)]
pub fn swapped(index: u16) -> u16 {
    index ^ 1
}

/// For each side and each view, that side's bias plus the selected rows. The sums saturate, so
/// training must add the rows in the same order.
#[inline(always)]
pub(super) fn sum(
    kernel: impl Kernel,
    table: &[Bytes; ROWS],
    biases: [Bytes; 2],
    selection: &Selection,
) -> [[Bytes; 8]; 2] {
    let first = sum_four::<0>(kernel, table, biases, selection);
    let last = sum_four::<4>(kernel, table, biases, selection);
    bytemuck::cast([first[0], last[0], first[1], last[1]])
}

/// The sums of four views, which is as many as fit in the registers.
#[inline(always)]
fn sum_four<const FIRST_VIEW: usize>(
    kernel: impl Kernel,
    table: &[Bytes; ROWS],
    biases: [Bytes; 2],
    selection: &Selection,
) -> [[Bytes; 4]; 2] {
    let (mut own, mut other) = ([biases[0]; 4], [biases[1]; 4]);
    for (first_row, indices) in selection.patterns() {
        let rows = of_shape(table, first_row);
        for view in 0..4 {
            let index = indices[FIRST_VIEW + view];
            own[view] = kernel.add_bytes(own[view], rows[usize::from(index)]);
            other[view] = kernel.add_bytes(other[view], rows[usize::from(swapped(index))]);
        }
    }
    [own, other]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::{AnyKernel, BLOCK, with_kernel};
    use crate::rules::{Squares, Symmetry};

    /// The rows that the mover and the opponent select in the first view, square by square.
    fn plain_rows(board: Board) -> Vec<[usize; 2]> {
        let [moves, replies] = [board.moves(), board.passed().moves()];
        let number = |shape: u64, base: i32, set: u64| -> i32 {
            let digits = Squares(shape).map(|square| i32::from(set & square.bit() != 0));
            digits.zip(0..).map(|(digit, place)| digit * base.pow(place)).sum()
        };
        let balance = |shape, own, other| number(shape, 3, own) - number(shape, 3, other);
        let of_access = access::SHAPES.map(|shape| {
            let ternary =
                balance(shape, board.mover, board.opponent) + balance(shape, moves, replies);
            (ternary, access::TERNARY_ROWS * number(shape, 2, moves | replies) as usize)
        });
        let of_discs =
            patterns::SHAPES.map(|shape| (balance(shape, board.mover, board.opponent), 0));
        let rows = |((ternary, binary), first): ((i32, usize), usize)| {
            let pair = first + binary + 2 * ternary.unsigned_abs() as usize;
            if ternary < 0 { [pair + 1, pair] } else { [pair, pair + 1] }
        };
        of_access.into_iter().chain(of_discs).zip(FIRST_ROWS).map(rows).collect()
    }

    #[test]
    fn each_view_selects_and_sums_the_rows_of_the_board_that_it_sees() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut table = bytemuck::zeroed_box::<[Bytes; ROWS]>();
        table.as_flattened_mut().fill_with(|| rng.i8(-40..40));
        let biases = [3, -5];
        for _ in 0..300 {
            let board = Board::START.random_walk(rng.u32(1..60), &mut rng);
            let moves = [board.moves(), board.passed().moves()];
            for any in AnyKernel::available() {
                let (selection, sums) = with_kernel!(any, |k| {
                    let selection = Selection::of(k, board, &Features::of(k, board), moves);
                    (selection, sum(k, &table, biases.map(|bias| [bias; BLOCK]), &selection))
                });
                for (view, symmetry) in patterns::VIEWS.into_iter().enumerate() {
                    let plain = plain_rows(Symmetry::numbered(symmetry as u8).board(board));
                    let selected = selection.patterns().map(|(first_row, indices)| {
                        [indices[view], swapped(indices[view])].map(|at| first_row + at as usize)
                    });
                    assert_eq!(selected.collect::<Vec<_>>(), plain, "{any:?}");
                    for side in 0..2 {
                        let wanted: Bytes = std::array::from_fn(|lane| {
                            let weights = plain.iter().map(|rows| table[rows[side]][lane]);
                            weights.fold(biases[side], i8::saturating_add)
                        });
                        assert_eq!(sums[side][view], wanted, "{any:?}");
                    }
                }
            }
        }
    }
}
