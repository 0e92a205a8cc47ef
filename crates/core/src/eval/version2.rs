//! The network in version 2 of the weights file, in plain arithmetic.
//!
//! In each of the board's eight views, patterns of discs, of moves on a line and of access select
//! rows, which are summed and rectified. The sum over the views feeds one hidden layer, together with
//! both sides' mobility.

use std::ops::Range;

use super::Store;
use super::network::Dimensions;
use super::patterns::{CORNER, DIAGONAL, EDGE, offsets, place_values, plain_indices, shape};
use crate::binary::{Fields, stored_fields};
use crate::cpu::Bytes;
use crate::error::{Result, bail};
use crate::rules::{Board, Squares, Symmetry};

/// These belong to the file format, so they must not follow changes to the current shapes.
const SHAPES: [u64; 11] = [
    CORNER,
    shape("a1 b1 c1 d1 a2 b2 a3 a4"),
    DIAGONAL,
    shape("g1 f2 e3 d4 c5 b6 a7"),
    shape("f1 e2 d3 c4 b5 a6 c3 d4"),
    shape("e1 d2 c3 b4 a5 d1 c2 b3 a4"),
    EDGE << 8,
    EDGE << 16,
    EDGE << 24,
    shape("c1 d1 e1 f1 c2 d2 e2 f2"),
    shape("a1 b1 c1 d1 e1 f1 g1 h1 b2 g2"),
];
const OFFSETS: [usize; 12] = offsets(&SHAPES);
static PLACE_VALUES: [[u16; 88]; 64] = place_values(&SHAPES, &[0, 1, 2, 3, 4, 5, 6, 7]);
const ACCESS_SHAPE: u64 = shape("a1 b1 c1 d1 b2");
/// The lines nearest to an edge, on which the legal moves select rows.
const MOVE_LINES: usize = 3;

// The first row of each kind of pattern in a table. Those of access come first.
const MOVE_ROWS: usize = 6usize.pow(ACCESS_SHAPE.count_ones());
const DISC_ROWS: usize = MOVE_ROWS + 2 * MOVE_LINES * 256;
pub const ROWS: usize = DISC_ROWS + OFFSETS[11];

/// There is a head for each number of empties.
pub const HEADS: usize = 61;
/// The sets divide these empties evenly. The first and the last set also serve all beyond them.
const SHARED_EMPTIES: Range<usize> = 6..48;
pub const MOBILITIES: usize = 18;
pub const LANES: usize = 32;
pub const UNITS: usize = 32;
pub const HIDDEN_SHIFT: i32 = 7;
pub const OUTPUT_SHIFT: i32 = 12;

#[derive(Clone, Copy)]
pub struct Inlet {
    pub row_bias: [i8; LANES],
    /// Indexed as `[input / 2][unit][input % 2]`.
    pub dense: [[[i16; 2]; UNITS]; LANES / 2],
}

#[derive(Clone, Copy)]
pub struct Outlet {
    /// The hidden layer's biases, by the mover's and by the opponent's mobility.
    pub biases: [[[i32; UNITS]; MOBILITIES]; 2],
    /// The weights of the hidden units in the score and in the spread.
    pub outputs: [[i32; UNITS]; 2],
}

stored_fields!(Inlet { row_bias, dense });
stored_fields!(Outlet { biases, outputs });

pub struct Network {
    pub dimensions: Dimensions,
    pub store: Store,
    /// Ordered by head, then by block.
    pub inlets: Vec<Inlet>,
    pub outlets: Vec<Outlet>,
}

/// The rows that one view selects, in the order in which they are added.
type Selection = [usize; SHAPES.len() + 2 * MOVE_LINES + 1];

fn select(board: Board, moves: [u64; 2]) -> [Selection; 8] {
    let indices = plain_indices(&PLACE_VALUES, board);
    std::array::from_fn(|view| {
        let symmetry = Symmetry::numbered(view as u8);
        let [opponent, empty, moves, replies] =
            [board.opponent, board.empty_squares(), moves[0], moves[1]].map(|it| symmetry.bits(it));
        let of_discs = (0..SHAPES.len())
            .map(|shape| DISC_ROWS + OFFSETS[shape] + usize::from(indices[8 * shape + view]));
        let of_moves = (0..2 * MOVE_LINES).map(|at| {
            let line = [moves, replies][at / MOVE_LINES].to_le_bytes()[at % MOVE_LINES];
            MOVE_ROWS + 256 * at + usize::from(line)
        });
        let of_access = Squares(ACCESS_SHAPE).zip(0..).map(|(square, place)| {
            let has = |set: u64| usize::from(set & square.bit() != 0);
            (has(opponent) + has(moves) + 2 * has(empty) + 2 * has(replies)) * 6usize.pow(place)
        });
        let mut rows = of_discs.chain(of_moves).chain([of_access.sum()]);
        std::array::from_fn(|_| rows.next().unwrap_or_default())
    })
}

impl Network {
    /// Reads the size that weights and models start with. The network has no weights yet.
    pub fn read_size(fields: &mut Fields) -> Result<Self> {
        let dimensions = Dimensions::read(fields)?;
        let units: u32 = fields.take()?;
        if units as usize != UNITS {
            bail!("{units} hidden units, but version 2 has {UNITS}");
        }
        Ok(Self { dimensions, store: Store::default(), inlets: Vec::new(), outlets: Vec::new() })
    }

    /// The set of rows that serves a head.
    pub fn set_of(&self, head: usize) -> usize {
        let sets = self.dimensions.sets();
        (head.saturating_sub(SHARED_EMPTIES.start) * sets / SHARED_EMPTIES.len()).min(sets - 1)
    }

    pub fn is_blank(&self) -> bool {
        self.outlets.iter().all(|outlet| outlet.outputs[0] == [0; UNITS])
    }

    /// `keep` is given the rows, and decides where they are stored.
    pub(super) fn from_bytes<'a>(
        bytes: &'a [u8],
        keep: impl FnOnce(&'a [Bytes]) -> Result<Store>,
    ) -> Result<Self> {
        let mut fields = Fields(bytes);
        let mut network = Self::read_size(&mut fields)?;
        let blocks = network.dimensions.blocks();
        let rows = fields.bytes(network.dimensions.sets() * blocks * ROWS * LANES)?;
        network.store = keep(bytemuck::cast_slice(rows))?;
        for _ in 0..HEADS * blocks {
            network.inlets.push(Inlet::read(&mut fields)?);
        }
        for _ in 0..HEADS {
            network.outlets.push(Outlet::read(&mut fields)?);
        }
        fields.finish()?;
        Ok(network)
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.dimensions.to_bytes().to_vec();
        bytes.extend((UNITS as u32).to_le_bytes());
        bytes.extend_from_slice(bytemuck::cast_slice(self.store.rows()));
        self.inlets.iter().for_each(|inlet| inlet.write(&mut bytes));
        self.outlets.iter().for_each(|outlet| outlet.write(&mut bytes));
        bytes
    }

    /// The score and the spread of an [`Estimate`](super::Estimate), given each side's moves.
    #[inline(never)]
    pub(super) fn evaluate(&self, board: Board, moves: [u64; 2]) -> [i32; 2] {
        let head = (board.empties() as usize).min(HEADS - 1);
        let blocks = self.dimensions.blocks();
        let tables = self.store.rows().chunks(ROWS).skip(self.set_of(head) * blocks);
        let outlet = &self.outlets[head];
        let mobilities = moves.map(|moves| (moves.count_ones() as usize).min(MOBILITIES - 1));
        let [own, other] = [0, 1].map(|side| &outlet.biases[side][mobilities[side]]);
        let mut sums: [i32; UNITS] = std::array::from_fn(|at| own[at].wrapping_add(other[at]));
        let selections = select(board, moves);
        for (table, inlet) in tables.zip(&self.inlets[head * blocks..][..blocks]) {
            let mut inputs = [0i16; LANES];
            for selection in &selections {
                let mut view = inlet.row_bias;
                for row in selection.map(|row| &table[row]) {
                    (0..LANES).for_each(|lane| view[lane] = view[lane].saturating_add(row[lane]));
                }
                (0..LANES).for_each(|lane| inputs[lane] += i16::from(view[lane].max(0)));
            }
            for (inputs, weights) in inputs.as_chunks::<2>().0.iter().zip(&inlet.dense) {
                for (sum, weights) in sums.iter_mut().zip(weights) {
                    let term = |at: usize| i32::from(inputs[at]) * i32::from(weights[at]);
                    *sum = sum.wrapping_add(term(0) + term(1));
                }
            }
        }
        // The first unit is linear.
        sums[1..].iter_mut().for_each(|sum| *sum = (*sum).max(0));
        outlet.outputs.map(|weights| {
            let terms = (0..UNITS).map(|at| (sums[at] >> HIDDEN_SHIFT).wrapping_mul(weights[at]));
            terms.fold(0, i32::wrapping_add) >> OUTPUT_SHIFT
        })
    }
}
