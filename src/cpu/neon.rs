//! The NEON kernel: two line directions to a vector. NEON is part of every AArch64 processor.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::lines::{INNER_COLUMNS, RAYS};
use super::{DENSE_INPUTS, DENSE_OUTPUTS, DenseWeights, Kernel};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon;

/// The steps of each pair of lanes. A negative shift moves bits down.
const STEPS: [[i64; 2]; 2] = [[1, 8], [7, 9]];

#[inline(always)]
fn shift(lanes: uint64x2_t, steps: [i64; 2], times: i64) -> uint64x2_t {
    // SAFETY: NEON is baseline on AArch64.
    unsafe { vshlq_u64(lanes, cast(steps.map(|step| step * times))) }
}

#[inline(always)]
fn or_lanes(lanes: uint64x2_t) -> u64 {
    let [low, high]: [u64; 2] = cast(lanes);
    low | high
}

impl Kernel for Neon {
    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn moves(self, mover: u64, opponent: u64) -> u64 {
        let inner = opponent & INNER_COLUMNS;
        let (own, mut ends) = (cast([mover; 2]), cast([0u64; 2]));
        for (steps, flippable) in STEPS.into_iter().zip([[inner, opponent], [inner; 2]]) {
            let flippable = cast(flippable);
            for sign in [1, -1] {
                // SAFETY: NEON is baseline on AArch64.
                unsafe {
                    let pairs = vandq_u64(flippable, shift(flippable, steps, sign));
                    let mut run = vandq_u64(flippable, shift(own, steps, sign));
                    run = vorrq_u64(run, vandq_u64(flippable, shift(run, steps, sign)));
                    for _ in 0..2 {
                        run = vorrq_u64(run, vandq_u64(pairs, shift(run, steps, 2 * sign)));
                    }
                    ends = vorrq_u64(ends, shift(run, steps, sign));
                }
            }
        }
        or_lanes(ends) & !(mover | opponent)
    }

    #[inline(always)]
    fn flips(self, mover: u64, opponent: u64, square: u8) -> u64 {
        let rays = &RAYS[usize::from(square & 63)];
        let rising: [uint64x2_t; 2] = cast(rays.rising);
        let falling: [uint64x2_t; 2] = cast(rays.falling);
        let (own, other, mut flips) = (cast([mover; 2]), cast([opponent; 2]), cast([0u64; 2]));
        for half in 0..2 {
            // SAFETY: NEON is baseline on AArch64.
            unsafe {
                let one = vdupq_n_u64(1);
                let stops = vbicq_u64(rising[half], other);
                let anchor = vandq_u64(vbicq_u64(stops, vsubq_u64(stops, one)), own);
                flips = vorrq_u64(flips, vandq_u64(rising[half], vqsubq_u64(anchor, one)));

                let anchors = vandq_u64(own, falling[half]);
                let gaps = veorq_u64(vbicq_u64(falling[half], other), anchors);
                let mut beyond = anchors;
                for distance in [1, 2, 4] {
                    beyond = vorrq_u64(beyond, shift(beyond, STEPS[half], -distance));
                }
                let closed = vandq_u64(falling[half], vcgtq_u64(anchors, gaps));
                flips = vorrq_u64(flips, vbicq_u64(closed, beyond));
            }
        }
        or_lanes(flips)
    }

    #[inline(always)]
    fn dense(self, inputs: &[u8; DENSE_INPUTS], weights: &DenseWeights) -> [i32; DENSE_OUTPUTS] {
        let mut sums: [int32x4_t; 8] = cast([0i32; 32]);
        for (inputs, weights) in inputs.as_chunks::<4>().0.iter().zip(weights) {
            let weights: [int8x8_t; 8] = cast(*weights);
            // SAFETY: NEON is baseline on AArch64.
            unsafe {
                let inputs = vreinterpretq_s16_u16(vmovl_u8(cast([*inputs; 2])));
                for (sum, weights) in sums.iter_mut().zip(weights) {
                    *sum = vpadalq_s16(*sum, vmulq_s16(inputs, vmovl_s8(weights)));
                }
            }
        }
        cast::<_, [[i32; 2]; DENSE_OUTPUTS]>(sums).map(|[first, second]| first + second)
    }
}
