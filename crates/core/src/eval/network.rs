//! The evaluation: a small integer network over the patterns.
//!
//! In each of the board's eight views, patterns of discs and of both sides' legal moves select
//! [`rows`], which are summed and rectified: once for the mover, and once for the opponent. The sums
//! over the views, and those of the squared values, feed one hidden layer, together with both sides'
//! mobility. So a board and its mirror images get exactly the same score.
//!
//! A few sets of rows divide the game between them. The layers above, the head, change with every
//! move.

use std::ops::Range;

use super::rows::{self, ROWS, Selection};
use super::{Features, Store};
use crate::binary::{Fields, stored_fields};
use crate::cpu::{BLOCK, Bytes, DenseWeights, HIDDEN, Kernel, Units};
use crate::error::{Result, bail};
use crate::rules::Board;

/// There is a head for each number of empties. The last one also serves larger numbers.
pub const HEADS: usize = 61;
/// How many different numbers of moves a head tells apart. Larger numbers count as the last.
pub const MOBILITIES: usize = 18;
/// Bits dropped from the output.
pub const OUTPUT_SHIFT: i32 = 12;

/// The size of a network, which its file states. By default, that of the built-in one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimensions {
    /// Lanes in a row.
    width: u32,
    /// Sets of rows.
    sets: u32,
}

impl Default for Dimensions {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Dimensions {
    #[doc(hidden)]
    pub const DEFAULT: Self = Self { width: BLOCK as u32, sets: 4 };
    const WIDEST: u32 = 256;
    const MOST_SETS: u32 = 8;
    /// The sets divide these empties evenly. The first and the last set also serve all beyond them.
    const SHARED_EMPTIES: Range<usize> = 6..48;

    /// Rows of `width` lanes, a multiple of 32 up to 256, in from 1 to 8 `sets`.
    pub fn new(width: u32, sets: usize) -> Result<Self> {
        Self { width, sets: sets.try_into().unwrap_or(u32::MAX) }.checked()
    }

    /// Reads the width and the sets from a file, and checks them.
    #[doc(hidden)]
    pub fn read(fields: &mut Fields) -> Result<Self> {
        let [width, sets] = fields.take()?;
        Self { width, sets }.checked()
    }

    #[doc(hidden)]
    pub fn to_bytes(self) -> [u8; 8] {
        bytemuck::cast([self.width, self.sets])
    }

    fn checked(self) -> Result<Self> {
        let Self { width, sets } = self;
        if !(1..=Self::WIDEST).contains(&width) || !(width as usize).is_multiple_of(BLOCK) {
            bail!("a width of {width}: it must be a multiple of {BLOCK}, up to {}", Self::WIDEST);
        }
        if !(1..=Self::MOST_SETS).contains(&sets) {
            bail!("{sets} sets of rows: there must be from 1 to {}", Self::MOST_SETS);
        }
        Ok(self)
    }

    /// Lanes in a row.
    pub fn width(self) -> u32 {
        self.width
    }

    /// A row is made of this many blocks of lanes.
    #[inline(always)]
    #[doc(hidden)]
    pub fn blocks(self) -> usize {
        self.width as usize / BLOCK
    }

    /// A head has an [`Inlet`] for each block and each side.
    #[doc(hidden)]
    pub fn inlets(self) -> usize {
        2 * self.blocks()
    }

    /// Sets of rows, which divide the game between them.
    pub fn sets(self) -> usize {
        self.sets as usize
    }

    /// The set of rows that serves a head.
    #[doc(hidden)]
    pub fn set_of(self, head: usize) -> usize {
        let shared = Self::SHARED_EMPTIES;
        (head.saturating_sub(shared.start) * self.sets() / shared.len()).min(self.sets() - 1)
    }

    /// Blocks of lanes in one set.
    #[doc(hidden)]
    pub fn set_len(self) -> usize {
        self.blocks() * ROWS
    }
}

#[inline(always)]
pub fn head_of(empties: u32) -> usize {
    (empties as usize).min(HEADS - 1)
}

#[inline(always)]
pub fn mobility(moves: u64) -> usize {
    (moves.count_ones() as usize).min(MOBILITIES - 1)
}

/// The weights by which one block of lanes, as one side sees it, enters a head.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Inlet {
    pub row_bias: Bytes,
    /// The weights of the two results of [`Kernel::pool`].
    pub dense: [DenseWeights; 2],
}

/// The biases and the output weights of a head.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Outlet {
    /// The hidden layer's biases, by the mover's and by the opponent's mobility.
    pub biases: [[Units; MOBILITIES]; 2],
    /// The weights of the hidden units in the score and in the spread.
    pub outputs: [Units; 2],
}

stored_fields!(Inlet { row_bias, dense });
stored_fields!(Outlet { biases, outputs });

pub struct Network {
    pub dimensions: Dimensions,
    pub store: Store,
    /// Ordered by head, then by block, then by side.
    pub inlets: Vec<Inlet>,
    pub outlets: Vec<Outlet>,
    set_of: [u8; HEADS],
}

impl Network {
    /// A network with the rows in `store`, whose heads rate every position a draw.
    pub fn new(dimensions: Dimensions, store: Store) -> Self {
        Self {
            dimensions,
            store,
            inlets: vec![Inlet::zeroed(); HEADS * dimensions.inlets()],
            outlets: vec![Outlet::zeroed(); HEADS],
            set_of: std::array::from_fn(|head| dimensions.set_of(head) as u8),
        }
    }

    pub fn zeroed(dimensions: Dimensions) -> Result<Self> {
        let len = dimensions.sets() * dimensions.set_len();
        Ok(Self::new(dimensions, Store::of(std::iter::empty(), len)?))
    }

    pub fn is_blank(&self) -> bool {
        self.outlets.iter().all(|outlet| outlet.outputs[0] == [0; HIDDEN])
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.dimensions.to_bytes().to_vec();
        bytes.extend_from_slice(bytemuck::cast_slice(self.store.rows()));
        self.inlets.iter().for_each(|inlet| inlet.write(&mut bytes));
        self.outlets.iter().for_each(|outlet| outlet.write(&mut bytes));
        bytes
    }

    /// `keep` is given the rows, and decides where they are stored.
    pub(super) fn from_bytes<'a>(
        bytes: &'a [u8],
        keep: impl FnOnce(&'a [Bytes]) -> Result<Store>,
    ) -> Result<Self> {
        let mut fields = Fields(bytes);
        let dimensions = Dimensions::read(&mut fields)?;
        let rows = fields.bytes(dimensions.sets() * dimensions.set_len() * BLOCK)?;
        let mut network = Self::new(dimensions, keep(bytemuck::cast_slice(rows))?);
        for inlet in &mut network.inlets {
            *inlet = Inlet::read(&mut fields)?;
        }
        for outlet in &mut network.outlets {
            *outlet = Outlet::read(&mut fields)?;
        }
        fields.finish()?;
        Ok(network)
    }

    #[inline(always)]
    fn hidden_sums(&self, kernel: impl Kernel, head: usize, selection: &Selection) -> Units {
        let blocks = self.dimensions.blocks();
        let first_table = usize::from(self.set_of[head]) * blocks;
        let tables = &self.store.rows().as_chunks::<ROWS>().0[first_table..][..blocks];
        let inlets = &self.inlets.as_chunks::<2>().0[head * blocks..][..blocks];
        let mut sums = [0; HIDDEN];
        for (table, inlets) in tables.iter().zip(inlets) {
            let biases = [inlets[0].row_bias, inlets[1].row_bias];
            let [own, other] = rows::sum(kernel, table, biases, selection);
            for (inputs, inlet) in [kernel.pool(own), kernel.pool(other)].iter().zip(inlets) {
                sums = kernel.dense(sums, &inputs[0], &inlet.dense[0]);
                sums = kernel.dense(sums, &inputs[1], &inlet.dense[1]);
            }
        }
        sums
    }

    /// The score and the spread of an [`Estimate`](super::Estimate), given each side's moves.
    #[inline(always)]
    pub(super) fn evaluate(
        &self,
        kernel: impl Kernel,
        board: Board,
        features: &Features,
        moves: [u64; 2],
    ) -> [i32; 2] {
        let head = head_of(board.empties());
        let sums = self.hidden_sums(kernel, head, &Selection::of(kernel, board, features, moves));
        let outlet = &self.outlets[head];
        let [own, other] = &outlet.biases;
        let biases = [&own[mobility(moves[0])], &other[mobility(moves[1])]];
        let [score, spread] = kernel.weigh(sums, biases, &outlet.outputs);
        [score >> OUTPUT_SHIFT, spread >> OUTPUT_SHIFT]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::Scalar;
    use crate::eval::{Estimate, Weights};
    use crate::rules::Symmetry;

    fn estimate(board: Board) -> Estimate {
        let weights = Weights::built_in().unwrap();
        let moves = [board.moves(), board.passed().moves()];
        weights.evaluation.of(Scalar, board, &Features::of(Scalar, board), moves)
    }

    #[test]
    fn the_first_two_positions_are_about_level() {
        let second = Board::START.play_unchecked(Board::START.legal_moves().next().unwrap());
        for board in [Board::START, second] {
            assert!(estimate(board).score.discs().abs() < 3.0, "{:?}", estimate(board));
        }
    }

    #[test]
    fn mirror_images_get_the_same_estimate() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let board = Board::START.random_walk(rng.u32(1..60), &mut rng);
            assert!(Symmetry::all().all(|view| estimate(view.board(board)) == estimate(board)));
        }
    }

    #[test]
    fn every_set_serves_a_run_of_heads() {
        for sets in 1..=Dimensions::MOST_SETS {
            let dimensions = Dimensions::new(32, sets as usize).unwrap();
            let mut served: Vec<_> = (0..HEADS).map(|head| dimensions.set_of(head)).collect();
            served.dedup();
            assert!(served.into_iter().eq(0..sets as usize));
        }
    }
}
