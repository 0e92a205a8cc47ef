//! A small network that says which moves look natural to people, before any calculation.
//!
//! Each move is rated alone. The board is turned so that the move lies on one of ten squares, and
//! each fact about it selects a row of numbers. The rows are summed, rectified and weighed.

use outflank_core::binary::Fields;
use outflank_core::error::{Result, bail};
use outflank_core::rules::{Board, Move, Score, Square, Squares, Symmetry};

use super::blend::{STAGES, stage};
use super::softmax;

pub const WIDTH: usize = 64;
pub type Row = [f32; WIDTH];

/// The squares a1 to d1, b2 to d2, c3, d3 and d4. A symmetry takes any square to one of them.
const HOME_SQUARES: u64 = 0x080c_0e0f;
const HOMES: usize = HOME_SQUARES.count_ones() as usize;
/// The sets of squares that describe a move: the discs of both sides, the flips, and the moves that
/// the opponent gains and loses by it.
const SETS: usize = 5;
/// Each of these facts is a number below [`FACT_VALUES`]. [`Sight::new`] lists them.
const FACTS: usize = 8;
const FACT_VALUES: usize = 32;
pub const ROWS: usize = HOMES * SETS * 64 + FACTS * FACT_VALUES;

/// A move as the network sees it.
pub struct Sight {
    pub square: Square,
    /// The indices of the rows that it selects.
    pub rows: Vec<u16>,
}

impl Sight {
    /// `loss` and `lead` are what the move gives up and what the best move is worth, both by the
    /// evaluation alone.
    fn new(board: Board, square: Square, loss: Score, lead: Score) -> Self {
        let is_home = |symmetry: &Symmetry| symmetry.square(square).bit() & HOME_SQUARES != 0;
        // A square on a diagonal has two such symmetries, and the smaller board decides.
        let symmetry = Symmetry::all().filter(is_home).min_by_key(|it| it.board(board));
        let symmetry = symmetry.expect("every square has a home");
        let turned = symmetry.board(board);
        let home = symmetry.square(square);
        let home_number = (HOME_SQUARES & (home.bit() - 1)).count_ones() as usize;
        let flips = turned.flips(home);
        let after = turned.after(home, flips);
        let old_replies = turned.passed().moves();
        let replies = after.moves();

        let sets: [u64; SETS] =
            [turned.mover, turned.opponent, flips, replies & !old_replies, old_replies & !replies];
        let mut rows = Vec::with_capacity(2 * 64);
        for (number, set) in sets.into_iter().enumerate() {
            let first = (home_number * SETS + number) * 64;
            rows.extend(Squares(set).map(|square| (first + usize::from(square.index())) as u16));
        }
        let facts: [usize; FACTS] = [
            home_number,
            board.empties() as usize / 2,
            flips.count_ones() as usize,
            replies.count_ones() as usize,
            after.passed().moves().count_ones() as usize,
            region(turned.empty_squares(), home).count_ones() as usize,
            // Small losses are told apart more finely than large ones.
            (4.0 * loss.discs().sqrt()).ceil() as usize,
            (lead.discs() / 4.0 + (FACT_VALUES / 2) as f64) as usize,
        ];
        for (number, value) in facts.into_iter().enumerate() {
            let first = HOMES * SETS * 64 + number * FACT_VALUES;
            rows.push((first + value.min(FACT_VALUES - 1)) as u16);
        }
        Self { square, rows }
    }

    /// Every move that the board has, apart from a pass.
    pub fn all(board: Board, mut evaluate: impl FnMut(Board) -> Score) -> Vec<Self> {
        let valued = |square| (square, -evaluate(board.play_unchecked(square)));
        let values: Vec<(Square, Score)> = Squares(board.moves()).map(valued).collect();
        let best = values.iter().map(|&(_, value)| value).max().unwrap_or_default();
        values.iter().map(|&(square, value)| Self::new(board, square, best - value, best)).collect()
    }
}

/// The empty squares that are connected to `square`.
fn region(empty: u64, square: Square) -> u64 {
    let mut region = square.bit();
    loop {
        let grown = region | outflank_core::rules::around(region) & empty;
        if grown == region {
            return region;
        }
        region = grown;
    }
}

#[derive(Clone)]
pub struct Instinct {
    pub rows: Vec<Row>,
    /// The weights of the rectified sums, for each stage of the game.
    pub outputs: [Row; STAGES],
}

impl Instinct {
    /// The rectified sum of a move's rows.
    pub fn activations(&self, sight: &Sight) -> Row {
        let mut sums = [0.0; WIDTH];
        for &row in &sight.rows {
            let row = &self.rows[usize::from(row)];
            sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight);
        }
        sums.map(|sum: f32| sum.max(0.0))
    }

    /// The chance of each move, from its [`Self::activations`].
    pub fn weigh(&self, empties: u32, activations: &[Row]) -> Vec<f64> {
        let output = &self.outputs[stage(empties)];
        let logit = |own: &Row| own.iter().zip(output).map(|(a, b)| f64::from(a * b)).sum();
        softmax(&activations.iter().map(logit).collect::<Vec<f64>>())
    }

    pub(super) fn chances(
        &self,
        board: Board,
        evaluate: impl FnMut(Board) -> Score,
    ) -> Vec<(Move, f64)> {
        let sights = Sight::all(board, evaluate);
        let activations: Vec<_> = sights.iter().map(|sight| self.activations(sight)).collect();
        let moves = sights.iter().map(|sight| sight.square.into());
        moves.zip(self.weigh(board.empties(), &activations)).collect()
    }

    /// A row is stored as whole multiples of a unit of its own, with one byte for each.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for row in self.outputs.iter().chain(&self.rows) {
            let largest = row.iter().fold(f32::MIN_POSITIVE, |most, it| most.max(it.abs()));
            let unit = largest / f32::from(i8::MAX);
            bytes.extend(unit.to_le_bytes());
            bytes.extend(row.map(|weight| (weight / unit).round() as i8 as u8));
        }
        bytes
    }

    pub(super) fn read(fields: &mut Fields) -> Result<Self> {
        /// No fit comes near this, and below it no sum can overflow.
        const LARGEST_UNIT: f32 = 1000.0;
        let mut row = || {
            let unit: f32 = fields.take()?;
            if !(0.0..LARGEST_UNIT).contains(&unit) {
                bail!("the file is damaged: a weight is out of range");
            }
            Ok(fields.take::<[i8; WIDTH]>()?.map(|multiple| f32::from(multiple) * unit))
        };
        let mut outputs = [[0.0; WIDTH]; STAGES];
        for output in &mut outputs {
            *output = row()?;
        }
        Ok(Self { outputs, rows: (0..ROWS).map(|_| row()).collect::<Result<_>>()? })
    }
}
