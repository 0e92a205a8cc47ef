//! Fits the network to labelled positions by gradient descent.
//!
//! A step takes the same number of positions from each phase, each under a random symmetry. First
//! the phases work in parallel, each updating its own head by Adam. Then the shapes do, each
//! updating the rows that were used, by RMSProp. No two threads ever write the same number.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bytemuck::Zeroable;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::games::{self, Sample};
use super::model::{Activations, Head, HeadState, LARGEST_ROW_WEIGHT, Model, Row, add_scaled, dot};
use crate::cpu::{AnyKernel, Kernel, enter, with_kernel};
use crate::error::{Result, bail};
use crate::eval::Features;
use crate::eval::network::{PHASES, counts, phase};
use crate::eval::patterns::{Indices, OFFSETS, SHAPES};
use crate::rules::Symmetry;
use crate::statistics::rng_for;

/// Positions from each phase in one step.
const BATCH: usize = 512;
/// Errors beyond this many discs count linearly, so that wild positions do not drown calm ones.
const HUBER_DISCS: f32 = 6.0;
/// The heads see every position, so they learn at this fraction of the rows' rate.
const HEAD_RATE: f32 = 0.15;
/// Keeps a row whose gradients are all tiny from taking full steps.
const GRADIENT_FLOOR: f32 = 0.1;
const CHECKPOINT_EVERY: Duration = Duration::from_secs(20);

#[derive(Debug)]
pub(crate) struct Settings {
    pub(crate) epochs: f64,
    pub(crate) rate: f32,
    /// Pulls each row that is used towards zero.
    pub(crate) decay: f32,
    pub(crate) lambda: f32,
    pub(crate) seed: u64,
}

/// The positions to fit, by phase.
pub(crate) struct Dataset(Vec<Vec<Sample>>);

impl Dataset {
    pub(crate) fn load(paths: &[PathBuf], settings: &Settings) -> Result<Self> {
        let mut phases = vec![Vec::new(); PHASES];
        for path in paths {
            games::read(path, &mut |game| {
                if !games::is_held_out(&game) {
                    games::samples(&game, settings.lambda)
                        .for_each(|sample| phases[phase(sample.board.empties())].push(sample));
                }
            })?;
        }
        if phases.iter().any(Vec::is_empty) {
            bail!("the data has too few games: some phase of the game has no position");
        }
        phases
            .par_iter_mut()
            .enumerate()
            .for_each(|(phase, samples)| rng_for(settings.seed, phase as u64).shuffle(samples));
        Ok(Self(phases))
    }

    pub(crate) fn positions(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }
}

/// What one phase passes on to the rows.
#[derive(Clone, Default)]
struct PhaseWork {
    indices: Vec<Indices>,
    gradients: Vec<[Row; 4]>,
    squared_error: f32,
}

/// The gradients of the rows of one shape that a step used.
#[derive(Clone, Default)]
struct ShapeWork {
    /// For each row, its place in `used`, from 1.
    places: Vec<u16>,
    used: Vec<u16>,
    gradients: Vec<Row>,
}

/// Fits `start`, or resumes from `out` if that holds a part of the same job.
pub(crate) fn fit(
    start: Model,
    data: &Dataset,
    settings: &Settings,
    kernel: AnyKernel,
    out: &Path,
    bar: &ProgressBar,
) -> Result<()> {
    let origin = crc32fast::hash(bytemuck::cast_slice(&start.heads));
    let labels: f64 = data.0.iter().flatten().map(|sample| f64::from(sample.discs)).sum();
    let job =
        crc32fast::hash(format!("{settings:?} {} {labels} {origin}", data.positions()).as_bytes());
    let saved = out.exists().then(|| Model::load(out)).transpose()?;
    let mut model = match saved {
        Some(saved) if saved.job == job => saved,
        Some(_) => bail!(
            "{}: it was fitted to other data or with other settings; name a new file",
            out.display()
        ),
        None => Model { job, steps_done: 0, ..start },
    };
    let steps = (settings.epochs * data.positions() as f64 / (BATCH * PHASES) as f64).ceil() as u64;
    bar.set_length(steps);
    let (mut phases, mut shapes) =
        (vec![PhaseWork::default(); PHASES], vec![ShapeWork::default(); SHAPES.len()]);
    let (mut saved_at, mut mean_square) = (Instant::now(), 0.0);
    while model.steps_done < steps {
        // A short warm-up, then a straight line down to zero.
        let done = model.steps_done as f32;
        let rate = settings.rate * ((done + 1.0) / 50.0).min(1.0) * (1.0 - done / steps as f32);
        with_kernel!(kernel, |kernel| step(
            kernel,
            &mut model,
            data,
            settings,
            rate,
            &mut phases,
            &mut shapes
        ));
        model.steps_done += 1;
        let latest =
            phases.iter().map(|work| work.squared_error).sum::<f32>() / (BATCH * PHASES) as f32;
        mean_square += (latest - mean_square) * if mean_square == 0.0 { 1.0 } else { 0.02 };
        bar.set_position(model.steps_done);
        bar.set_message(format!("error {:.2} discs", mean_square.sqrt()));
        if saved_at.elapsed() >= CHECKPOINT_EVERY {
            model.save(out)?;
            saved_at = Instant::now();
        }
    }
    bar.finish_and_clear();
    log::info!("root mean square error on the last batches: {:.3} discs", mean_square.sqrt());
    model.save(out)
}

fn step<K: Kernel>(
    kernel: K,
    model: &mut Model,
    data: &Dataset,
    &Settings { seed, decay, .. }: &Settings,
    rate: f32,
    phases: &mut [PhaseWork],
    shapes: &mut [ShapeWork],
) {
    let (rows, done) = (&model.rows, model.steps_done);
    (&mut model.heads, &mut *phases, &data.0).into_par_iter().enumerate().for_each(
        |(phase, (head, work, samples))| {
            enter!(kernel, {
                let mut rng = rng_for(!seed, done * PHASES as u64 + phase as u64);
                let first = (done * BATCH as u64 % samples.len() as u64) as usize;
                let batch = samples[first..].iter().chain(samples.iter().cycle()).take(BATCH);
                let mut gradient = learn(kernel, rows, &head.weights, batch, &mut rng, work);
                update_head(head, &mut gradient, rate * HEAD_RATE, done);
            });
        },
    );
    let (mut rows, mut squares) = (&mut model.rows[..], &mut model.row_squares[..]);
    let mut tasks = Vec::new();
    for (shape, work) in shapes.iter_mut().enumerate() {
        let len = OFFSETS[shape + 1] - OFFSETS[shape];
        tasks.extend(
            rows.split_off_mut(..len)
                .zip(squares.split_off_mut(..len))
                .map(|own| (shape, own, work)),
        );
    }
    let phases = &*phases;
    tasks.into_par_iter().for_each(|(shape, (rows, squares), work)| {
        enter!(kernel, {
            gather(kernel, shape, rows, phases, work);
            update_rows(kernel, rows, squares, work, rate, decay);
        });
    });
}

#[inline(always)]
fn learn<'a>(
    kernel: impl Kernel,
    rows: &[Row],
    head: &Head,
    batch: impl Iterator<Item = &'a Sample>,
    rng: &mut fastrand::Rng,
    work: &mut PhaseWork,
) -> Head {
    work.indices.clear();
    work.gradients.clear();
    work.squared_error = 0.0;
    let mut targets = Vec::with_capacity(BATCH);
    for sample in batch {
        let board = Symmetry::numbered(rng.u8(..)).board(sample.board);
        work.indices.push(*Features::of(kernel, board).indices());
        targets.push((
            counts(board.empties(), board.moves_with(kernel), board.passed().moves_with(kernel)),
            sample.discs,
        ));
    }
    let mut gradient = Head::zeroed();
    for (at, &(counts, discs)) in targets.iter().enumerate() {
        for (lane, &index) in work.indices[(at + 1) % BATCH][..4 * SHAPES.len()].iter().enumerate()
        {
            prefetch_row(kernel, &rows[OFFSETS[lane / 4] + usize::from(index)]);
        }
        let activations = Activations::forward(kernel, rows, head, &work.indices[at], counts);
        let error = activations.discs - discs;
        work.squared_error += error * error;
        work.gradients.push(activations.backward(
            kernel,
            head,
            error.clamp(-HUBER_DISCS, HUBER_DISCS),
            &mut gradient,
        ));
    }
    gradient
}

#[inline(always)]
fn prefetch_row(kernel: impl Kernel, row: &Row) {
    kernel.prefetch(&row.0[0]);
    kernel.prefetch(&row.0[16]);
}

#[inline(always)]
fn update_head(state: &mut HeadState, gradient: &mut Head, rate: f32, steps_done: u64) {
    let corrected = rate * (1.0 - 0.99f32.powi(steps_done.min(10_000) as i32 + 1)).sqrt();
    let moments = state.mean.numbers().iter_mut().zip(state.square.numbers());
    for ((weight, &mut gradient), (mean, square)) in
        state.weights.numbers().iter_mut().zip(gradient.numbers()).zip(moments)
    {
        // The tiny terms keep unused weights from decaying into slow subnormal numbers.
        *mean += 0.1 * (gradient + 1e-12 - *mean);
        *square += 0.01 * (gradient * gradient + 1e-4 - *square);
        *weight -= corrected * *mean / square.sqrt();
    }
}

#[inline(always)]
fn gather(
    kernel: impl Kernel,
    shape: usize,
    rows: &[Row],
    phases: &[PhaseWork],
    work: &mut ShapeWork,
) {
    work.places.resize(rows.len(), 0);
    for phase in phases {
        for (indices, gradients) in phase.indices.iter().zip(&phase.gradients) {
            for (&index, gradient) in indices[4 * shape..].iter().zip(gradients) {
                let place = &mut work.places[usize::from(index)];
                if *place == 0 {
                    prefetch_row(kernel, &rows[usize::from(index)]);
                    work.used.push(index);
                    work.gradients.push(*gradient);
                    *place = work.used.len() as u16;
                } else {
                    add_scaled(
                        kernel,
                        &mut work.gradients[usize::from(*place) - 1].0,
                        1.0,
                        &gradient.0,
                    );
                }
            }
        }
    }
}

#[inline(always)]
fn update_rows(
    kernel: impl Kernel,
    rows: &mut [Row],
    squares: &mut [[f32; 2]],
    work: &mut ShapeWork,
    rate: f32,
    decay: f32,
) {
    let keep = 1.0 - rate * decay;
    for (index, gradient) in work.used.drain(..).map(usize::from).zip(work.gradients.drain(..)) {
        work.places[index] = 0;
        let [square, weight] = &mut squares[index];
        *square +=
            0.02 * (dot(kernel, &gradient.0, &gradient.0) / gradient.0.len() as f32 - *square);
        *weight += 0.02 * (1.0 - *weight);
        let stride = rate / ((*square / *weight).sqrt() + GRADIENT_FLOOR);
        for (value, slope) in rows[index].0.iter_mut().zip(gradient.0) {
            *value =
                (keep * *value - stride * slope).clamp(-LARGEST_ROW_WEIGHT, LARGEST_ROW_WEIGHT);
        }
    }
}
