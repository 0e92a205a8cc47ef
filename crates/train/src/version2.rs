//! Version 2 of the model file, which quantises to version 2 of the network.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
use outflank_core::binary::Format;
use outflank_core::error::Result;
use outflank_core::eval::version2::{
    HEADS, HIDDEN_SHIFT, Inlet, LANES, MOBILITIES, Network, OUTPUT_SHIFT, Outlet, ROWS, UNITS,
};
use outflank_core::eval::{Estimate, Store};
use outflank_core::rules::Score;

pub(super) const FORMAT: Format = Format { version: 2, ..super::model::FORMAT };

/// How many steps of a model's row make one step of a network's.
const ROW_STEP: i16 = 256;
// The integer that stands for 1.0 in each layer.
const INPUT_SCALE: f32 = 32.0;
const DENSE_SCALE: f32 = 4096.0;
const HIDDEN_SCALE: f32 = INPUT_SCALE * DENSE_SCALE;
const OUTPUT_SCALE: f32 = (1 << (HIDDEN_SHIFT + OUTPUT_SHIFT)) as f32 / HIDDEN_SCALE;
const OUTPUT_SCALES: [f32; 2] =
    [OUTPUT_SCALE * 16.0 * Score::DISC as f32, OUTPUT_SCALE * Estimate::E_FOLD as f32];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FloatInlet {
    row_bias: [f32; LANES],
    dense: [[f32; UNITS]; LANES],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FloatOutlet {
    biases: [[[f32; UNITS]; MOBILITIES]; 2],
    outputs: [[f32; UNITS]; 2],
}

impl FloatInlet {
    fn rounded(&self) -> Inlet {
        let dense = |input: usize, unit: usize| (self.dense[input][unit] * DENSE_SCALE).round();
        Inlet {
            row_bias: self.row_bias.map(|bias| (bias * INPUT_SCALE).round() as i8),
            dense: from_fn(|pair| from_fn(|unit| from_fn(|at| dense(2 * pair + at, unit) as i16))),
        }
    }
}

impl FloatOutlet {
    fn rounded(&self) -> Outlet {
        let round = |units: [f32; UNITS], scale: f32| units.map(|it| (it * scale).round() as i32);
        Outlet {
            biases: self.biases.map(|side| side.map(|units| round(units, HIDDEN_SCALE))),
            outputs: from_fn(|at| round(self.outputs[at], OUTPUT_SCALES[at])),
        }
    }
}

pub(crate) fn quantise(bytes: &[u8]) -> Result<Network> {
    let mut fields = FORMAT.unseal(bytes)?;
    let mut network = Network::read_size(&mut fields)?;
    let dimensions = network.dimensions;
    let _job = fields.take::<u32>()?;
    let _rounds = fields.take::<u64>()?;
    let round = |weight: i16| weight.saturating_add(ROW_STEP / 2).div_euclid(ROW_STEP) as i8;
    let mut rows = Vec::new();
    for set in 0..dimensions.sets() {
        let _square = fields.take::<f32>()?;
        for _ in 0..dimensions.blocks() * ROWS {
            rows.push(fields.take::<[i16; LANES]>()?.map(round));
        }
        let heads = (0..HEADS).filter(|&head| network.set_of(head) == set).count();
        for _ in 0..heads {
            let _seen = fields.take::<u64>()?;
            let _usual_error = fields.take::<f32>()?;
            // The weights are followed by three parts of the optimiser's state.
            for _ in 0..dimensions.blocks() {
                network.inlets.push(fields.take::<[FloatInlet; 4]>()?[0].rounded());
            }
            network.outlets.push(fields.take::<[FloatOutlet; 4]>()?[0].rounded());
        }
    }
    fields.finish()?;
    network.store = Store::of(rows.iter().copied(), rows.len())?;
    Ok(network)
}
