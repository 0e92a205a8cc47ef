//! Converts between the model that is fitted and the network that plays.

use std::array::from_fn;

use outflank_core::cpu::{HIDDEN_SHIFT, SQUARES_SHIFT};
use outflank_core::error::Result;
use outflank_core::eval::network::{Network, OUTPUT_SHIFT};
use outflank_core::eval::{Estimate, Store};
use outflank_core::rules::Score;

use super::head::{Head, OUTPUT_DISCS};
use super::model::{Model, ROW_SCALE};

/// How many steps of a model's row make one step of a network's.
pub(super) const ROW_STEP: i16 = 256;
// The integer that stands for 1.0 in each layer.
const INPUT_SCALE: f32 = ROW_SCALE / ROW_STEP as f32;
const _: () = assert!(
    (1 << SQUARES_SHIFT) as f32 == 2.0 * INPUT_SCALE,
    "the model's second input is half the summed squares"
);
const DENSE_SCALE: f32 = 4096.0;
const HIDDEN_SCALE: f32 = INPUT_SCALE * DENSE_SCALE;
const OUTPUT_SCALE: f32 = (1 << (HIDDEN_SHIFT + OUTPUT_SHIFT)) as f32 / HIDDEN_SCALE;
const OUTPUT_SCALES: [f32; 2] =
    [OUTPUT_SCALE * OUTPUT_DISCS * Score::DISC as f32, OUTPUT_SCALE * Estimate::E_FOLD as f32];

pub(crate) fn quantise(model: &Model) -> Result<Network> {
    let round = |weight: i16| weight.saturating_add(ROW_STEP / 2).div_euclid(ROW_STEP) as i8;
    let rows = model.sets.iter().flat_map(|set| set.rows()).map(|row| row.map(round));
    let len = model.dimensions.sets() * model.dimensions.set_len();
    let mut network = Network::new(model.dimensions, Store::of(rows, len)?);
    let heads = || model.sets.iter().flat_map(|set| &set.heads);
    for (inlet, source) in network.inlets.iter_mut().zip(heads().flat_map(|head| &head.inlets)) {
        let source = &source.weights;
        inlet.row_bias = source.row_bias.map(|bias| (bias * INPUT_SCALE).round() as i8);
        inlet.dense = source.dense.map(|dense| {
            let weight = |input: usize, unit: usize| (dense[input][unit] * DENSE_SCALE).round();
            from_fn(|pair| from_fn(|unit| from_fn(|at| weight(2 * pair + at, unit) as i16)))
        });
    }
    for (outlet, source) in network.outlets.iter_mut().zip(heads()) {
        let source = &source.outlet.weights;
        let biases = outlet.biases.as_flattened_mut().iter_mut();
        for (biases, source) in biases.zip(source.biases.as_flattened()) {
            *biases = source.map(|bias| (bias * HIDDEN_SCALE).round() as i32);
        }
        outlet.outputs = from_fn(|at| {
            source.outputs[at].map(|weight| (weight * OUTPUT_SCALES[at]).round() as i32)
        });
    }
    Ok(network)
}

/// A model that evaluates as `network` does, so that training can go on from a weights file alone.
pub(crate) fn dequantise(network: &Network) -> Result<Model> {
    let inlets = network.dimensions.inlets();
    let mut model = Model::new(network.dimensions, |number| {
        let mut head = Head::zeroed(inlets);
        for (inlet, source) in head.inlets.iter_mut().zip(&network.inlets[number * inlets..]) {
            inlet.weights.row_bias = source.row_bias.map(|bias| f32::from(bias) / INPUT_SCALE);
            inlet.weights.dense = source.dense.map(|dense| {
                from_fn(|input| dense[input / 2].map(|it| f32::from(it[input % 2]) / DENSE_SCALE))
            });
        }
        let outlet = &mut head.outlet.weights;
        let source = &network.outlets[number];
        outlet.biases = source
            .biases
            .map(|side| side.map(|units| units.map(|bias| bias as f32 / HIDDEN_SCALE)));
        outlet.outputs =
            from_fn(|at| source.outputs[at].map(|weight| weight as f32 / OUTPUT_SCALES[at]));
        head
    })?;
    let rows = model.sets.iter_mut().flat_map(|set| set.parts_mut().0);
    for (row, source) in rows.zip(network.store.rows()) {
        *row = source.map(|weight| i16::from(weight) * ROW_STEP);
    }
    Ok(model)
}

/// A row bias in the rows' own type, rounded as the finished network will round it. That error is
/// the same in every position, so the fit must be able to correct for it.
#[inline(always)]
pub(super) fn bias_word(bias: f32) -> i16 {
    nearest(bias * INPUT_SCALE, 127.0) * ROW_STEP
}

/// The nearest integer within `limit` of zero. Unlike `as`, it vectorises.
#[inline(always)]
pub(super) fn nearest(value: f32, limit: f32) -> i16 {
    /// Adding this to a float rounds it, and leaves the whole part in the lowest bits.
    const SHIFT: f32 = (3 << 22) as f32;
    let value = if value < limit { value } else { limit };
    ((if value > -limit { value } else { -limit }) + SHIFT).to_bits() as i16
}
