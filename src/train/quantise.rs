//! Converts between the floating-point model and the integer network.

use super::model::{Model, OUTPUT_DISCS, ROW_SCALE};
use crate::cpu::{DENSE_INPUTS, DENSE_OUTPUTS, HIDDEN_SHIFT, MAX_DENSE_WEIGHT};
use crate::error::Result;
use crate::eval::network::{Network, OUTPUT_SHIFT};
use crate::rules::Score;

/// The integer output weight that stands for 1.0, for a unit whose dense weights were not scaled.
const OUTPUT_SCALE: f32 =
    OUTPUT_DISCS * (Score::DISC << (HIDDEN_SHIFT + OUTPUT_SHIFT)) as f32 / ROW_SCALE;

pub(crate) fn quantise(model: &Model) -> Result<Network> {
    let mut network = Network::zeroed()?;
    for (row, source) in network.rows_mut().iter_mut().zip(&model.rows) {
        *row = source.0.map(|weight| (weight * ROW_SCALE).round() as i8);
    }
    for (head, source) in
        network.heads.iter_mut().zip(model.heads.iter().map(|state| &state.weights))
    {
        head.row_bias = source.row_bias.map(|bias| (bias * ROW_SCALE).round() as i16);
        for (unit, weights) in source.dense.iter().enumerate() {
            // Rectifying commutes with scaling, so each unit can use the whole integer range.
            let largest = weights.iter().fold(0.05f32, |largest, weight| largest.max(weight.abs()));
            let scale = f32::from(MAX_DENSE_WEIGHT) / largest;
            // Inputs are positive, so rounding errors add up unless each is carried into the next.
            let mut carried = 0.0;
            for input in (0..DENSE_INPUTS).map(|at| at % 4 * (DENSE_INPUTS / 4) + at / 4) {
                let wanted = weights[input] * scale + carried;
                let rounded = (wanted.round() as i8).clamp(-MAX_DENSE_WEIGHT, MAX_DENSE_WEIGHT);
                head.dense[input / 4][unit][input % 4] = rounded;
                carried = wanted - f32::from(rounded);
            }
            for (biases, source) in
                head.count_bias.as_flattened_mut().iter_mut().zip(source.count_bias.as_flattened())
            {
                biases[unit] = (source[unit] * scale * ROW_SCALE).round() as i32;
            }
            head.output[unit] = (source.output[unit] * OUTPUT_SCALE / scale).round() as i32;
        }
    }
    Ok(network)
}

/// A model that evaluates as `network` does, so that training can go on from a weights file alone.
pub(crate) fn dequantise(network: &Network) -> Model {
    /// Gives dense weights about the size that fitting leaves them with.
    const SCALE: f32 = 100.0;
    let mut model = Model::zeroed();
    for (row, source) in model.rows.iter_mut().zip(network.rows()) {
        row.0 = source.map(|weight| f32::from(weight) / ROW_SCALE);
    }
    for (head, source) in
        model.heads.iter_mut().map(|state| &mut state.weights).zip(network.heads.iter())
    {
        head.row_bias = source.row_bias.map(|bias| f32::from(bias) / ROW_SCALE);
        for unit in 0..DENSE_OUTPUTS {
            head.dense[unit] = std::array::from_fn(|input| {
                f32::from(source.dense[input / 4][unit][input % 4]) / SCALE
            });
        }
        head.count_bias = source
            .count_bias
            .map(|biases| biases.map(|units| units.map(|bias| bias as f32 / SCALE / ROW_SCALE)));
        head.output = source.output.map(|weight| weight as f32 * SCALE / OUTPUT_SCALE);
    }
    model
}
