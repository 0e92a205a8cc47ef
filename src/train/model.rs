//! The network of [`crate::eval::network`] in floating point, with its gradients.

use std::path::Path;

use bytemuck::{Pod, Zeroable};

use crate::cpu::{DENSE_INPUTS, DENSE_OUTPUTS, Kernel, ROW_WIDTH};
use crate::error::{At, Result};
use crate::eval::network::{COUNT_VALUES, PHASES, ROWS};
use crate::eval::patterns::{Indices, OFFSETS, SHAPES};
use crate::files::{self, Format};
use crate::statistics::noise;

const FORMAT: Format = Format { name: "model", magic: b"OFMODEL\0", version: 1 };

/// Integer steps in 1.0 of the first layer.
pub(super) const ROW_SCALE: f32 = 64.0;
pub(super) const LARGEST_ROW_WEIGHT: f32 = 127.0 / ROW_SCALE;
const LARGEST_ACTIVATION: f32 = 255.0 / ROW_SCALE;
/// Discs in 1.0 of the output.
pub(super) const OUTPUT_DISCS: f32 = 16.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Row(pub(super) [f32; ROW_WIDTH]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Head {
    pub(super) row_bias: [f32; ROW_WIDTH],
    pub(super) dense: [[f32; DENSE_INPUTS]; DENSE_OUTPUTS],
    pub(super) count_bias: [[[f32; DENSE_OUTPUTS]; COUNT_VALUES]; 3],
    pub(super) output: [f32; DENSE_OUTPUTS],
}

impl Head {
    #[inline(always)]
    pub(super) fn numbers(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }
}

/// A head, with the optimiser's running means of its gradient and of that gradient's square.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct HeadState {
    pub(super) weights: Head,
    pub(super) mean: Head,
    pub(super) square: Head,
}

/// The weights and all that the optimiser needs to carry on.
pub(crate) struct Model {
    /// Identifies the data and settings, so that only the same job is resumed.
    pub(super) job: u32,
    pub(super) steps_done: u64,
    pub(super) rows: Vec<Row>,
    /// For each row, a running mean of its squared gradient, and that mean's total weight.
    pub(super) row_squares: Vec<[f32; 2]>,
    pub(super) heads: Vec<HeadState>,
}

impl Model {
    pub(super) fn zeroed() -> Self {
        Self {
            job: 0,
            steps_done: 0,
            rows: bytemuck::zeroed_vec(ROWS),
            row_squares: bytemuck::zeroed_vec(ROWS),
            heads: bytemuck::zeroed_vec(PHASES),
        }
    }

    /// Rows start at zero, so a pattern that is never seen has no effect. All phases start alike.
    pub(crate) fn random(seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut head = Head::zeroed();
        head.row_bias.fill(0.3);
        head.dense.as_flattened_mut().fill_with(|| 0.08 * noise(&mut rng) as f32);
        head.output = std::array::from_fn(|unit| if unit % 2 == 0 { 0.3 } else { -0.3 });
        let mut model = Self::zeroed();
        model.heads.iter_mut().for_each(|state| state.weights = head);
        model
    }

    pub(crate) fn load(path: &Path) -> Result<Self> {
        Self::from_bytes(&files::read_limited(path, 1 << 28)?).at(path.display())
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut fields = FORMAT.unseal(bytes)?;
        let mut model = Self { job: fields.take()?, steps_done: fields.take()?, ..Self::zeroed() };
        fields.fill(&mut model.rows)?;
        fields.fill(&mut model.row_squares)?;
        fields.fill(&mut model.heads)?;
        fields.finish()?;
        Ok(model)
    }

    pub(super) fn save(&self, path: &Path) -> Result<()> {
        use bytemuck::cast_slice;
        let parts: [&[u8]; 5] = [
            &self.job.to_le_bytes(),
            &self.steps_done.to_le_bytes(),
            cast_slice(&self.rows),
            cast_slice(&self.row_squares),
            cast_slice(&self.heads),
        ];
        files::save(path, &FORMAT.seal(&parts))
    }
}

/// `target += times * source`.
#[inline(always)]
pub(super) fn add_scaled<const N: usize>(
    kernel: impl Kernel,
    target: &mut [f32; N],
    times: f32,
    source: &[f32; N],
) {
    let (target, source) = (target.as_chunks_mut().0, source.as_chunks().0);
    for at in 0..N / 8 {
        target[at] = kernel.multiply_add(target[at], [times; 8], source[at]);
    }
}

#[inline(always)]
pub(super) fn dot<const N: usize>(kernel: impl Kernel, a: &[f32; N], b: &[f32; N]) -> f32 {
    let (a, b, mut sums) = (a.as_chunks().0, b.as_chunks().0, [[0.0; 8]; 2]);
    for at in 0..N / 8 {
        sums[at % 2] = kernel.multiply_add(sums[at % 2], a[at], b[at]);
    }
    let lanes = kernel.multiply_add(sums[0], sums[1], [1.0; 8]);
    ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6]))
        + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]))
}

/// One position on its way through the network.
pub(super) struct Activations {
    inputs: [f32; DENSE_INPUTS],
    hidden: [f32; DENSE_OUTPUTS],
    counts: [usize; 3],
    pub(super) discs: f32,
}

impl Activations {
    #[inline(always)]
    pub(super) fn forward(
        kernel: impl Kernel,
        rows: &[Row],
        head: &Head,
        indices: &Indices,
        counts: [usize; 3],
    ) -> Self {
        let mut inputs = [0.0; DENSE_INPUTS];
        for (quadrant, inputs) in inputs.as_chunks_mut::<ROW_WIDTH>().0.iter_mut().enumerate() {
            let mut sums = head.row_bias;
            for shape in 0..SHAPES.len() {
                add_scaled(
                    kernel,
                    &mut sums,
                    1.0,
                    &rows[OFFSETS[shape] + usize::from(indices[4 * shape + quadrant])].0,
                );
            }
            for lane in 0..ROW_WIDTH {
                inputs[lane] = sums[lane].clamp(0.0, LARGEST_ACTIVATION);
            }
        }
        let mut hidden = [0.0; DENSE_OUTPUTS];
        for (sum, weights) in hidden.iter_mut().zip(&head.dense) {
            *sum = dot(kernel, weights, &inputs);
        }
        for (biases, count) in head.count_bias.iter().zip(counts) {
            add_scaled(kernel, &mut hidden, 1.0, &biases[count]);
        }
        hidden[1..].iter_mut().for_each(|sum| *sum = sum.max(0.0));
        Self { inputs, hidden, counts, discs: OUTPUT_DISCS * dot(kernel, &hidden, &head.output) }
    }

    /// Adds the head's gradient to `gradient`, and returns that of each quadrant's sum of rows.
    #[inline(always)]
    pub(super) fn backward(
        &self,
        kernel: impl Kernel,
        head: &Head,
        slope: f32,
        gradient: &mut Head,
    ) -> [Row; 4] {
        add_scaled(kernel, &mut gradient.output, slope, &self.hidden);
        let (mut by_hidden, mut active) = ([0.0; DENSE_OUTPUTS], 0u64);
        for (unit, by_unit) in by_hidden.iter_mut().enumerate() {
            let is_active = unit == 0 || self.hidden[unit] > 0.0;
            *by_unit = if is_active { slope * head.output[unit] } else { 0.0 };
            active |= u64::from(is_active) << unit;
        }
        for (biases, count) in gradient.count_bias.iter_mut().zip(self.counts) {
            add_scaled(kernel, &mut biases[count], 1.0, &by_hidden);
        }
        let mut by_input = [0.0; DENSE_INPUTS];
        while active != 0 {
            let unit = active.trailing_zeros() as usize % DENSE_OUTPUTS;
            active &= active - 1;
            add_scaled(kernel, &mut gradient.dense[unit], by_hidden[unit], &self.inputs);
            add_scaled(kernel, &mut by_input, by_hidden[unit], &head.dense[unit]);
        }
        for (by_input, &input) in by_input.iter_mut().zip(&self.inputs) {
            *by_input = if (input > 0.0) & (input < LARGEST_ACTIVATION) { *by_input } else { 0.0 };
        }
        let by_quadrant: [Row; 4] = bytemuck::cast(by_input);
        for row in &by_quadrant {
            add_scaled(kernel, &mut gradient.row_bias, 1.0, &row.0);
        }
        by_quadrant
    }
}
