//! Fits a model to games, in rounds that each hold a shuffled part of them in memory.
//!
//! The sets of rows learn side by side, each on one thread, so no two threads write one number. A
//! new network is first fitted with a single set, so that a rare pattern learns from the whole game.

use std::time::Duration;

use outflank_core::cpu::{AnyKernel, with_kernel};
use outflank_core::error::{Result, bail};
use outflank_core::eval::network::{Dimensions, head_of};
use outflank_core::platform::Instant;
use outflank_core::statistics::rng_for;
use rayon::prelude::*;

use super::dataset::Dataset;
use super::descent::Usage;
use super::games::{self, Sample};
use super::model::Model;

/// The most blocks in a round: some two million positions.
const ROUND_BLOCKS: usize = 1000;
/// Outside this range of empties the evaluation matters little, so only one position in
/// [`THINNING`] is used.
const DECISIVE_EMPTIES: std::ops::RangeInclusive<u32> = 10..=48;
const THINNING: u64 = 4;
/// With a `decay` of 1, each pass over the data pulls the rows towards zero by this many full
/// steps.
const DECAY_STEPS: f32 = 400.0;
/// The share of its rounds for which a new network has a single set of rows.
const COMMON_SHARE: f64 = 0.4;
const CHECKPOINT_EVERY: Duration = Duration::from_secs(60);

/// How a network is fitted.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Schedule {
    /// Passes over the data, up to 10,000.
    pub epochs: f64,
    /// The first learning rate, up to 1. It falls in a straight line to zero.
    pub rate: f64,
    /// Pulls the rows towards zero, from 0 to 1.
    pub decay: f64,
    /// The λ of TD(λ): the weight of a game's later scores in a position's label, from 0 to 1.
    pub lambda: f64,
}

impl Default for Schedule {
    fn default() -> Self {
        Self { epochs: 4.0, rate: 0.012, decay: 0.07, lambda: 0.5 }
    }
}

impl Schedule {
    pub(super) fn check(&self) -> Result<()> {
        let shares = [self.epochs / 1e4, self.rate, self.decay, self.lambda];
        if !shares.iter().all(|share| (0.0..=1.0).contains(share)) {
            bail!("the epochs must be from 0 to 10000, and the rate, decay and lambda from 0 to 1");
        }
        Ok(())
    }
}

pub(super) struct Fit<'a> {
    pub(super) data: Dataset<'a>,
    pub(super) schedule: Schedule,
    /// The size of the finished network.
    pub(super) dimensions: Dimensions,
    pub(super) seed: u64,
    pub(super) kernel: AnyKernel,
}

impl Fit<'_> {
    /// The samples of some blocks, by set, in a random order.
    fn samples(
        &self,
        dimensions: Dimensions,
        blocks: &[usize],
        round: u64,
    ) -> Result<Vec<Vec<Sample>>> {
        let by_block = self.data.read(blocks, |games| {
            let mut sets = vec![Vec::new(); dimensions.sets()];
            for game in games.iter().filter(|game| !games::is_held_out(game)) {
                let is_whole = game.last().is_some_and(|last| {
                    (last.board.key() >> 32).wrapping_add(round).is_multiple_of(THINNING)
                });
                for sample in games::samples(game, self.schedule.lambda as f32) {
                    let empties = sample.board.empties();
                    if is_whole || DECISIVE_EMPTIES.contains(&empties) {
                        sets[dimensions.set_of(head_of(empties))].push(sample);
                    }
                }
            }
            sets
        })?;
        let gather = |set: usize| {
            let mut samples = by_block.iter().map(|sets| &*sets[set]).collect::<Vec<_>>().concat();
            rng_for(!self.seed, round * dimensions.sets() as u64 + set as u64)
                .shuffle(&mut samples);
            samples
        };
        Ok((0..dimensions.sets()).into_par_iter().map(gather).collect())
    }

    /// How often the positions of some blocks use each row, by set.
    fn usages(&self, dimensions: Dimensions, blocks: &[usize]) -> Result<Vec<Usage>> {
        let of_set = |samples: &Vec<_>| with_kernel!(self.kernel, |it| Usage::of(it, samples));
        Ok(self.samples(dimensions, blocks, 0)?.par_iter().map(of_set).collect())
    }

    /// Runs the rounds that `model` has not had. `checkpoint` is called now and then, and `observe`
    /// after each round with the rounds done, their total, and the root mean square error.
    pub(super) fn run(
        &self,
        model: &mut Model,
        mut checkpoint: impl FnMut(&Model) -> Result<()>,
        observe: impl Fn(u64, u64, f64),
    ) -> Result<()> {
        let Schedule { epochs, rate, decay, .. } = self.schedule;
        let rate = rate as f32;
        let decay = decay as f32;
        let total = (epochs * self.data.blocks() as f64).ceil() as usize;
        let per_round = ROUND_BLOCKS.min(self.data.blocks());
        let rounds = total.div_ceil(per_round) as u64;
        let first: Vec<_> = self.data.shuffled(self.seed).take(per_round).collect();
        let common_rounds = (COMMON_SHARE * rounds as f64) as u64;
        let is_time_to_split = |model: &Model| {
            model.dimensions != self.dimensions && model.rounds_done >= common_rounds
        };
        if is_time_to_split(model) {
            *model = model.split(self.dimensions)?;
        }
        let mut usages = self.usages(model.dimensions, &first)?;
        let mut done = per_round.saturating_mul(model.rounds_done.min(rounds) as usize);
        let mut order = self.data.shuffled(self.seed).take(total).skip(done);
        let mut saved_at = Instant::now();
        while model.rounds_done < rounds {
            let blocks: Vec<_> = order.by_ref().take(per_round).collect();
            let samples = self.samples(model.dimensions, &blocks, model.rounds_done)?;
            let rates =
                [done, done + blocks.len()].map(|at| rate * (1.0 - at as f32 / total as f32));
            let passes = blocks.len() as f32 / self.data.blocks() as f32;
            let pull = decay * DECAY_STEPS * passes * (rates[0] + rates[1]) / 2.0;
            let squares: Vec<f64> = (&mut model.sets, &samples, &usages)
                .into_par_iter()
                .map(|(set, samples, usage)| {
                    with_kernel!(self.kernel, |kernel| {
                        set.decay(kernel, usage, pull);
                        set.learn(kernel, samples, usage, rates)
                    })
                })
                .collect();
            done += blocks.len();
            model.rounds_done += 1;
            if is_time_to_split(model) {
                *model = model.split(self.dimensions)?;
                usages = self.usages(model.dimensions, &first)?;
            }
            if model.rounds_done == rounds {
                model.sets.iter_mut().zip(&usages).for_each(|(set, usage)| set.coarsen(usage));
            }
            let count = samples.iter().map(Vec::len).sum::<usize>().max(1);
            observe(model.rounds_done, rounds, (squares.iter().sum::<f64>() / count as f64).sqrt());
            if saved_at.elapsed() >= CHECKPOINT_EVERY {
                checkpoint(model)?;
                saved_at = Instant::now();
            }
        }
        checkpoint(model)
    }
}
