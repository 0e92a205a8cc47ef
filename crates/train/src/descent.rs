//! Stochastic gradient descent on one set of rows and its heads, a position at a time.
//!
//! A row is updated while it is still in the cache from the forward pass, which is several times as
//! fast as collecting a batch. The more often a row is used, the shorter its steps are.

use outflank_core::cpu::{BLOCK, Kernel, Words, enter};
use outflank_core::eval::Features;
use outflank_core::eval::network::{head_of, mobility};
use outflank_core::eval::rows::{REACH, ROWS, Selection, of_shape, swapped};

use super::games::Sample;
use super::head::{Head, Inputs, Pooled, dot};
use super::model::{ROW_SCALE, Set};
use super::quantise::{ROW_STEP, bias_word, nearest};

/// The heads' learning rate, as a fraction of the rows' rate.
const HEAD_RATE: f32 = 0.06;
/// A row that is used once in this many positions takes steps that are 1/√2 of the maximum length.
const RARE: f32 = 12_000.0;
/// The number of positions over which the gradient's size is averaged.
const SQUARE_SPAN: f32 = 10_000.0;

/// A step is computed with this many more bits than a row has, and then rounded with a dither. With
/// plain rounding, a common row would learn only from large errors and drift away from the others.
const FRACTION_BITS: i32 = 5;

/// A row that is used once in this many positions loses one bit of precision. It loses one more for
/// each factor of four in rarity, up to [`MOST_LOST_BITS`].
const COARSE_FROM: f32 = 700.0;
const MOST_LOST_BITS: u32 = 4;

/// How often each row is used, and the step length that results.
pub(super) struct Usage {
    /// How often each row is used in [`RARE`] positions.
    uses: Vec<f32>,
    /// The length of each row's steps, in 32768ths of the longest.
    strides: Vec<i16>,
}

impl Usage {
    pub(super) fn of<K: Kernel>(kernel: K, samples: &[Sample]) -> Self {
        let mut uses = vec![0u32; ROWS];
        let counts = &mut uses;
        enter!(kernel, {
            for sample in samples {
                let (selection, _) = prepare(kernel, sample);
                for (first_row, indices) in selection.patterns() {
                    for &index in indices {
                        counts[first_row + usize::from(index)] += 1;
                        counts[first_row + usize::from(swapped(index))] += 1;
                    }
                }
            }
        });
        let per_use = RARE / (samples.len() as f32 + RARE);
        let uses: Vec<f32> = uses.iter().map(|&count| count as f32 * per_use).collect();
        let strides = uses.iter().map(|uses| (32767.0 / (1.0 + uses).sqrt()) as i16).collect();
        Self { uses, strides }
    }
}

#[inline(always)]
fn prepare(kernel: impl Kernel, &Sample { board, .. }: &Sample) -> (Selection, [usize; 2]) {
    let moves = [board.moves_with(kernel), board.passed().moves_with(kernel)];
    (Selection::of(kernel, board, &Features::of(kernel, board), moves), moves.map(mobility))
}

/// What the forward pass leaves for the backward one, by inlet.
struct Scratch {
    inputs: Vec<Pooled>,
    active: Vec<Inputs>,
    /// The summed rows of each view, before they are rectified.
    views: Vec<[Words; 8]>,
}

/// Whether a lane of a view is neither rectified nor saturated, so that it passes a gradient.
#[inline(always)]
fn is_active(sum: i16) -> bool {
    (sum > 0) & (sum < i16::MAX)
}

impl Set {
    /// Learns from each sample in turn, at a rate that moves linearly from `rates[0]` to
    /// `rates[1]`. Returns the summed squares of the errors.
    pub(super) fn learn<K: Kernel>(
        &mut self,
        kernel: K,
        samples: &[Sample],
        usage: &Usage,
        rates: [f32; 2],
    ) -> f64 {
        enter!(kernel, {
            let Some(first) = samples.first() else { return 0.0 };
            let first_head = self.first_head;
            let mut square = self.square;
            let (rows, heads) = self.parts_mut();
            let tables = rows.as_chunks_mut::<ROWS>().0;
            let inlets = 2 * tables.len();
            let mut scratch = Scratch {
                inputs: vec![[[0.0; BLOCK]; 2]; inlets],
                active: vec![[0.0; BLOCK]; inlets],
                views: vec![[[0; BLOCK]; 8]; inlets],
            };
            heads.iter_mut().for_each(Head::transpose);
            let mut prepared = [prepare(kernel, first); 2];
            let mut squared_errors = 0.0;
            for (at, sample) in samples.iter().enumerate() {
                prepared[(at + 1) % 2] = prepare(kernel, samples.get(at + 1).unwrap_or(first));
                let [(selection, mobilities), (coming, _)] =
                    [0, 1].map(|on| &prepared[(at + on) % 2]);
                let head = &mut heads[head_of(sample.board.empties()) - first_head];
                sum_rows(kernel, tables, head, selection, coming, &mut scratch);
                let activations = head.forward(kernel, &scratch.inputs, *mobilities);
                let error = activations.discs - sample.discs;
                squared_errors += f64::from(error * error);
                head.backward(kernel, &activations, error, &mut scratch.inputs, &scratch.active);

                let rate = rates[0] + (rates[1] - rates[0]) * (at as f32 / samples.len() as f32);
                head.advance(rate * HEAD_RATE);
                let mut latest = 0.0;
                for gradient in scratch.inputs.as_flattened() {
                    latest += dot(kernel, gradient, gradient) / (BLOCK * inlets) as f32;
                }
                square = if square == 0.0 { 4.0 * latest } else { square };
                square += (latest - square) / SQUARE_SPAN;
                let step = -rate * ROW_SCALE * (1 << FRACTION_BITS) as f32 / (square.sqrt() + 1e-3);
                move_rows(
                    kernel,
                    tables,
                    selection,
                    usage,
                    step,
                    (at % (1 << FRACTION_BITS)) as i16,
                    &scratch,
                );
            }
            self.square = square;
            squared_errors
        })
    }

    /// Pulls each row towards zero by `pull` times its stride. This acts as a prior, and matters
    /// only for rows that few positions use.
    pub(super) fn decay<K: Kernel>(&mut self, kernel: K, usage: &Usage, pull: f32) {
        enter!(kernel, {
            for (row, &stride) in self.parts_mut().0.iter_mut().zip(usage.strides.iter().cycle()) {
                let share = (pull * f32::from(stride)).min(32767.0) as i16;
                *row = kernel.add_words(*row, kernel.scale_words(*row, [-share; BLOCK]));
            }
        });
    }

    /// Rounds the rows, and rarer rows more coarsely. Most rows are rare, so the weights compress
    /// to about half the size, for a quarter of a percent more error.
    pub(super) fn coarsen(&mut self, usage: &Usage) {
        for (row, uses) in self.parts_mut().0.iter_mut().zip(usage.uses.iter().cycle()) {
            let rarity = RARE / COARSE_FROM / uses;
            let lost = ((4.0 * rarity) as u32).checked_ilog(4).unwrap_or(0).min(MOST_LOST_BITS);
            let step = i32::from(ROW_STEP) << lost;
            let round = |weight: i16| (i32::from(weight) + step / 2).div_euclid(step) * step;
            *row = row.map(|weight| round(weight).min(i16::MAX.into()) as i16);
        }
    }
}

/// Sums the rows of `selection` into `scratch`, and prefetches the rows of the next selection,
/// `coming`.
#[inline(always)]
fn sum_rows(
    kernel: impl Kernel,
    tables: &[[Words; ROWS]],
    head: &Head,
    selection: &Selection,
    coming: &Selection,
    scratch: &mut Scratch,
) {
    for (block, table) in tables.iter().enumerate() {
        let mut biases = [[0; BLOCK]; 2];
        for (bias, inlet) in biases.iter_mut().zip(&head.inlets[2 * block..]) {
            (0..BLOCK).for_each(|lane| bias[lane] = bias_word(inlet.weights.row_bias[lane]));
        }
        // The sums of two views fill the registers.
        for pair in 0..4 {
            let mut sums = [biases; 2];
            for ((first_row, indices), (_, coming)) in selection.patterns().zip(coming.patterns()) {
                let rows = of_shape(table, first_row);
                for (view, sums) in (2 * pair..).zip(&mut sums) {
                    sums[0] = kernel.add_words(sums[0], rows[usize::from(indices[view])]);
                    sums[1] = kernel.add_words(sums[1], rows[usize::from(swapped(indices[view]))]);
                    kernel.prefetch(&rows[usize::from(coming[view])]);
                    kernel.prefetch(&rows[usize::from(swapped(coming[view]))]);
                }
            }
            for (view, sums) in (2 * pair..).zip(sums) {
                [scratch.views[2 * block][view], scratch.views[2 * block + 1][view]] = sums;
            }
        }
    }
    for (inlet, views) in scratch.views.iter().enumerate() {
        (scratch.inputs[inlet], scratch.active[inlet]) = pool(views);
    }
}

/// The inputs of an inlet, and the number of views in which each lane is active.
#[inline(always)]
fn pool(views: &[Words; 8]) -> (Pooled, Inputs) {
    // This many bits are dropped from each view, so that the totals of eight fit in 16 bits.
    const SUM_SHIFT: u32 = 2;
    const SQUARE_SHIFT: u32 = 17;
    let [mut sums, mut squares, mut counts] = [[0u16; BLOCK]; 3];
    for view in views {
        for lane in 0..BLOCK {
            let value = view[lane].max(0) as u16;
            sums[lane] += value >> SUM_SHIFT;
            squares[lane] += (u32::from(value).pow(2) >> SQUARE_SHIFT) as u16;
            counts[lane] += u16::from(is_active(view[lane]));
        }
    }
    let square_unit = (1 << SQUARE_SHIFT) as f32 / (2.0 * ROW_SCALE * ROW_SCALE);
    let (mut inputs, mut active) = ([[0.0; BLOCK]; 2], [0.0; BLOCK]);
    for lane in 0..BLOCK {
        inputs[0][lane] = f32::from(sums[lane]) * ((1 << SUM_SHIFT) as f32 / ROW_SCALE);
        inputs[1][lane] = f32::from(squares[lane]) * square_unit;
        active[lane] = f32::from(counts[lane]);
    }
    (inputs, active)
}

/// Adds `step` times the gradient to the selected rows. The backward pass has left that gradient in
/// `scratch.inputs`.
#[inline(always)]
fn move_rows(
    kernel: impl Kernel,
    tables: &mut [[Words; ROWS]],
    selection: &Selection,
    usage: &Usage,
    step: f32,
    dither: i16,
    scratch: &Scratch,
) {
    for (block, table) in tables.iter_mut().enumerate() {
        let mut changes = [[[0; BLOCK]; 8]; 2];
        for (inlet, changes) in (2 * block..).zip(&mut changes) {
            let mut wanted = [[0; BLOCK]; 2];
            for (wanted, gradients) in wanted.iter_mut().zip(&scratch.inputs[inlet]) {
                (0..BLOCK).for_each(|at| wanted[at] = nearest(step * gradients[at], 32_000.0));
            }
            for (change, &sums) in changes.iter_mut().zip(&scratch.views[inlet]) {
                *change = change_in_view(kernel, wanted, sums);
            }
        }
        for (first_row, indices) in selection.patterns() {
            let rows = &mut table[first_row..][..REACH];
            let strides = &usage.strides[first_row..][..REACH];
            for (view, &index) in indices.iter().enumerate() {
                // The two sides' rows are always used together, so they have the same stride.
                let stride = [strides[usize::from(index)]; BLOCK];
                for (changes, index) in changes.iter().zip([index, swapped(index)]) {
                    let row = &mut rows[usize::from(index)];
                    let scaled = kernel.scale_words(changes[view], stride);
                    let fine = kernel.add_words(scaled, [dither; BLOCK]);
                    *row = kernel.add_words(*row, kernel.shift_words::<FRACTION_BITS>(fine));
                }
            }
        }
    }
}

/// The change to the rows of a view whose lanes have these `sums`, given the changes that the two
/// pooled inputs ask for. The second counts in proportion to the lane's value.
#[inline(always)]
fn change_in_view(kernel: impl Kernel, [by_sum, by_square]: [Words; 2], sums: Words) -> Words {
    // `scale_words` takes 32768 as 1.0, so its product is four times too small and is doubled twice.
    const _: () = assert!(4.0 * ROW_SCALE == 32768.0);
    let quarter = kernel.scale_words(by_square, sums);
    let half = kernel.add_words(quarter, quarter);
    let mut change = kernel.add_words(by_sum, kernel.add_words(half, half));
    (0..BLOCK).for_each(|lane| change[lane] &= -i16::from(is_active(sums[lane])));
    change
}
