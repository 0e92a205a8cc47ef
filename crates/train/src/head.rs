//! The layers above the rows in floating point, with their gradients and their optimiser, Adam.

use bytemuck::{Pod, Zeroable};
use outflank_core::cpu::{BLOCK, HIDDEN, Kernel};
use outflank_core::eval::network::MOBILITIES;
use outflank_core::statistics::noise;

/// An output of 1.0 stands for this many discs.
pub(super) const OUTPUT_DISCS: f32 = 16.0;
/// Errors beyond this many discs count linearly, so that outliers do not dominate the fit.
const HUBER_DISCS: f32 = 8.0;
/// The number of positions over which the usual error is averaged.
const ERROR_SPAN: u64 = 2000;
/// Positions between two updates of a head.
const BATCH: u32 = 64;
/// Adam's 1 - β1 and 1 - β2: the weight of the latest gradient in its running mean, and in the
/// running mean of its square.
const ADAM: [f32; 2] = [0.1, 0.01];

pub(super) type Inputs = [f32; BLOCK];
/// What enters one inlet: the rectified lanes summed over the views, and half their summed squares.
pub(super) type Pooled = [Inputs; 2];
type Units = [f32; HIDDEN];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Inlet {
    pub(super) row_bias: Inputs,
    pub(super) dense: [[Units; BLOCK]; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Outlet {
    pub(super) biases: [[Units; MOBILITIES]; 2],
    /// The weights of the hidden units in the score and in the spread.
    pub(super) outputs: [Units; 2],
}

/// Weights, with the gradient and the two running means that Adam keeps for each.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub(super) struct Learner<T> {
    pub(super) weights: T,
    gradient: T,
    mean: T,
    square: T,
}

impl<T: Pod> Learner<T> {
    pub(super) fn parts(&self) -> [&T; 4] {
        [&self.weights, &self.gradient, &self.mean, &self.square]
    }

    pub(super) fn parts_mut(&mut self) -> [&mut T; 4] {
        [&mut self.weights, &mut self.gradient, &mut self.mean, &mut self.square]
    }

    #[inline(always)]
    fn update(&mut self, rate: f32) {
        let [weights, gradients, means, squares] = self
            .parts_mut()
            .map(|part| bytemuck::cast_slice_mut::<T, f32>(std::slice::from_mut(part)));
        for at in 0..size_of::<T>() / size_of::<f32>() {
            let gradient = std::mem::take(&mut gradients[at]);
            // The tiny terms keep unused weights from decaying into slow subnormal numbers.
            means[at] += ADAM[0] * (gradient + 1e-12 - means[at]);
            squares[at] += ADAM[1] * (gradient * gradient + 1e-4 - squares[at]);
            weights[at] -= rate * means[at] / squares[at].sqrt();
        }
    }
}

#[derive(Clone)]
pub(super) struct Head {
    pub(super) inlets: Vec<Learner<Inlet>>,
    pub(super) outlet: Learner<Outlet>,
    /// How many positions this head has learnt from.
    pub(super) seen: u64,
    /// A running mean of the error in discs. The spread is measured relative to it.
    pub(super) usual_error: f32,
    /// Each inlet's dense weights by unit, as the backward pass reads them.
    transposed: Vec<[[Inputs; HIDDEN]; 2]>,
}

/// The values that the forward pass computes for one position.
pub(super) struct Activations {
    hidden: Units,
    mobilities: [usize; 2],
    pub(super) discs: f32,
    spread: f32,
}

/// `target += times * source`.
#[inline(always)]
fn add_scaled<const N: usize>(
    kernel: impl Kernel,
    target: &mut [f32; N],
    times: f32,
    source: &[f32; N],
) {
    let target = target.as_chunks_mut().0;
    let source = source.as_chunks().0;
    for at in 0..N / 8 {
        target[at] = kernel.multiply_add(target[at], [times; 8], source[at]);
    }
}

#[inline(always)]
pub(super) fn dot<const N: usize>(kernel: impl Kernel, a: &[f32; N], b: &[f32; N]) -> f32 {
    let a = a.as_chunks().0;
    let b = b.as_chunks().0;
    let mut lanes = [0.0; 8];
    for at in 0..N / 8 {
        lanes = kernel.multiply_add(lanes, a[at], b[at]);
    }
    ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6]))
        + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]))
}

/// An approximation of `exp(-spread)`. The system's `exp` differs between platforms, which would
/// make their fits differ.
#[inline(always)]
fn shrink(spread: f32) -> f32 {
    (0..4).fold(1.0 - spread.clamp(-4.0, 4.0) / 16.0, |power, _| power * power)
}

impl Head {
    pub(super) fn zeroed(inlets: usize) -> Self {
        Self {
            inlets: bytemuck::zeroed_vec(inlets),
            outlet: Learner::zeroed(),
            seen: 0,
            usual_error: 0.0,
            transposed: bytemuck::zeroed_vec(inlets),
        }
    }

    pub(super) fn random(inlets: usize, seed: u64) -> Self {
        let mut head = Self::zeroed(inlets);
        let mut rng = fastrand::Rng::with_seed(seed);
        let spread = 1.8 / ((8 * inlets * BLOCK) as f32).sqrt();
        for Learner { weights, .. } in &mut head.inlets {
            weights.row_bias.fill(0.3);
            weights.dense[0].as_flattened_mut().fill_with(|| spread * noise(&mut rng) as f32);
        }
        head.outlet.weights.outputs[0] = std::array::from_fn(|unit| [0.085, -0.085][unit % 2]);
        head
    }

    /// Updates the transposed copy of the weights. It must be called after every change to them.
    #[inline(always)]
    pub(super) fn transpose(&mut self) {
        for (transposed, inlet) in self.transposed.iter_mut().zip(&self.inlets) {
            for (transposed, dense) in transposed.iter_mut().zip(&inlet.weights.dense) {
                for (input, weights) in dense.iter().enumerate() {
                    (0..HIDDEN).for_each(|unit| transposed[unit][input] = weights[unit]);
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn forward(
        &self,
        kernel: impl Kernel,
        inputs: &[Pooled],
        mobilities: [usize; 2],
    ) -> Activations {
        let outlet = &self.outlet.weights;
        let mut hidden = outlet.biases[0][mobilities[0]];
        add_scaled(kernel, &mut hidden, 1.0, &outlet.biases[1][mobilities[1]]);
        for (inlet, inputs) in self.inlets.iter().zip(inputs) {
            // The processor can work on two separate sums at once.
            let [mut by_sums, mut by_squares] = [[0.0; HIDDEN]; 2];
            for (lane, (&sum, &square)) in inputs[0].iter().zip(&inputs[1]).enumerate() {
                add_scaled(kernel, &mut by_sums, sum, &inlet.weights.dense[0][lane]);
                add_scaled(kernel, &mut by_squares, square, &inlet.weights.dense[1][lane]);
            }
            add_scaled(kernel, &mut hidden, 1.0, &by_sums);
            add_scaled(kernel, &mut hidden, 1.0, &by_squares);
        }
        let linear = hidden[0];
        hidden.iter_mut().for_each(|sum| *sum = if *sum > 0.0 { *sum } else { 0.0 });
        hidden[0] = linear;
        let discs = OUTPUT_DISCS * dot(kernel, &hidden, &outlet.outputs[0]);
        Activations { hidden, mobilities, discs, spread: dot(kernel, &hidden, &outlet.outputs[1]) }
    }

    /// Notes the gradients of the weights, and replaces each of the `inputs` by its gradient.
    /// `active` counts the views in which each input was not clamped.
    #[inline(always)]
    pub(super) fn backward(
        &mut self,
        kernel: impl Kernel,
        &Activations { ref hidden, mobilities, spread, .. }: &Activations,
        error: f32,
        inputs: &mut [Pooled],
        active: &[Inputs],
    ) {
        self.usual_error +=
            (error.abs() - self.usual_error) / (self.seen + 1).min(ERROR_SPAN) as f32;
        // The score uses the Huber loss. The spread uses the log-likelihood of a Laplace
        // distribution.
        let surprise = error.abs() / (self.usual_error + 0.01) * shrink(spread);
        let slopes = [error.clamp(-HUBER_DISCS, HUBER_DISCS), (1.0 - surprise).max(-4.0)];
        let Learner { weights, gradient, .. } = &mut self.outlet;
        for (gradient, slope) in gradient.outputs.iter_mut().zip(slopes) {
            add_scaled(kernel, gradient, slope, hidden);
        }
        // The spread sends no gradient to the hidden units, because the score gets worse if it
        // does.
        let mut by_hidden = weights.outputs[0];
        for (by_unit, &unit) in by_hidden.iter_mut().zip(hidden) {
            *by_unit *= if unit != 0.0 { slopes[0] } else { 0.0 };
        }
        for (biases, mobility) in gradient.biases.iter_mut().zip(mobilities) {
            add_scaled(kernel, &mut biases[mobility], 1.0, &by_hidden);
        }
        // Keeping this in memory makes each broadcast a plain load, which is faster.
        let by_hidden = std::hint::black_box(&by_hidden);
        for (inlet, Learner { gradient, .. }) in self.inlets.iter_mut().enumerate() {
            let mut by_input = [[0.0; BLOCK]; 2];
            for (kind, by_input) in by_input.iter_mut().enumerate() {
                for (&input, gradients) in inputs[inlet][kind].iter().zip(&mut gradient.dense[kind])
                {
                    add_scaled(kernel, gradients, input, by_hidden);
                }
                for (&by_unit, weights) in by_hidden.iter().zip(&self.transposed[inlet][kind]) {
                    add_scaled(kernel, by_input, by_unit, weights);
                }
            }
            // The derivative of half a square is the value itself, and the first input is the sum
            // of those values.
            for lane in 0..BLOCK {
                gradient.row_bias[lane] += by_input[0][lane] * active[inlet][lane]
                    + by_input[1][lane] * inputs[inlet][0][lane];
            }
            inputs[inlet] = by_input;
        }
    }

    /// Counts a position, and at the end of a batch moves the weights by about `rate`.
    #[inline(always)]
    pub(super) fn advance(&mut self, rate: f32) {
        self.seen += 1;
        if self.seen.is_multiple_of(BATCH.into()) {
            // Steps are kept short at first, while Adam's running means are still warming up.
            let rate = rate * ((self.seen / u64::from(BATCH)) as f32 * ADAM[1]).min(1.0).sqrt();
            for inlet in &mut self.inlets {
                inlet.update(rate);
            }
            self.outlet.update(rate);
            self.transpose();
        }
    }
}
