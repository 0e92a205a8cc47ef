//! `outflank train`: the steps that make the weights.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, value_parser};

use super::options::EngineArgs;
use super::progress;
use crate::batch::{self, Shard};
use crate::error::{At, Result};
use crate::eval::Weights;
use crate::search::{Searcher, Setup};
use crate::statistics::rng_for;
use crate::train::games::{self, GAMES_PER_BLOCK};
use crate::train::journal::{self, Journal};
use crate::train::model::Model;
use crate::train::{calibrate, fit, ordering, proofs, quantise, report, selfplay, starts};

#[derive(Args)]
pub(super) struct TrainArgs {
    #[command(subcommand)]
    step: Step,
    /// Makes the step repeatable; give each batch of games its own
    #[arg(long, global = true, default_value_t = 1, value_name = "N")]
    seed: u64,
    #[command(flatten)]
    engine: EngineArgs<true>,
}

#[derive(Args)]
struct Files {
    /// Files of games made by `selfplay` or `label`
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The file to write. After a kill, the same command carries on
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

#[derive(Subcommand)]
enum Step {
    /// Write weights that know nothing, to start from
    #[command(after_help = "Example:\n  outflank train init --out 0.weights")]
    Init {
        /// The file to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Play games and store them with their scores
    #[command(after_help = "Example:\n  outflank train selfplay --games 10000 --out 1.games")]
    Selfplay {
        /// How many games all shards play together, rounded up to a multiple of 50
        #[arg(long, value_name = "N")]
        games: u64,
        /// Look N moves ahead
        #[arg(long, default_value_t = 6, value_name = "N", value_parser = super::options::depth())]
        depth: u32,
        /// Solve from N empties
        #[arg(long, default_value_t = 14, value_name = "N", value_parser = super::options::depth())]
        exact: u32,
        /// Do only part I of N of the job
        #[arg(long, default_value = "1/1", value_name = "I/N")]
        shard: Shard,
        /// The file to write. After a kill, or with more games, the same command carries on
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Score stored games again, with other weights or deeper searches
    #[command(after_help = "Example:\n  outflank train label 1.games --exact 20 --out exact.games")]
    Label {
        #[command(flatten)]
        files: Files,
        /// Take only the first N games
        #[arg(long, value_name = "N")]
        games: Option<usize>,
        /// Look N moves ahead [default: keep the scores of unsolved positions]
        #[arg(long, value_name = "N", value_parser = super::options::depth())]
        depth: Option<u32>,
        /// Solve from N empties
        #[arg(long, default_value_t = 18, value_name = "N", value_parser = super::options::depth())]
        exact: u32,
    },
    /// Fit the network to games, starting from the weights
    #[command(after_help = "Example:\n  outflank train fit *.games --epochs 6 --out 2.model")]
    Fit {
        #[command(flatten)]
        files: Files,
        /// Start from random numbers instead of the weights
        #[arg(long)]
        fresh: bool,
        /// Passes over the data
        #[arg(long, default_value_t = 4.0, value_name = "N", value_parser = super::options::between(0.0, 1e4))]
        epochs: f64,
        /// The highest learning rate
        #[arg(long, default_value_t = 0.02, value_name = "X", value_parser = super::options::between(0.0, 1.0))]
        rate: f64,
        /// The pull of weights towards zero, against overfitting. More games need less
        #[arg(long, default_value_t = 0.07, value_name = "X", value_parser = super::options::between(0.0, 1.0))]
        decay: f64,
        /// How much a label leans on later scores of its game, from 0 to 1
        #[arg(long, default_value_t = LAMBDA, value_name = "X", value_parser = super::options::between(0.0, 1.0))]
        lambda: f64,
    },
    /// Put a fitted network into the weights, as integers
    #[command(
        after_help = "Example:\n  outflank train quantise 2.model --out 2.weights",
        alias = "quantize"
    )]
    Quantise {
        /// A file made by `fit`
        model: PathBuf,
        /// The file to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Fit the errors that ProbCut uses
    #[command(
        after_help = "Example:\n  outflank train probcut 1.games --weights 2.weights --out 3.weights"
    )]
    Probcut {
        #[command(flatten)]
        files: Files,
        /// How many positions to search
        #[arg(long, default_value_t = 2000, value_name = "N", value_parser = value_parser!(u64).range(20..))]
        positions: u64,
        /// Look N moves ahead
        #[arg(long, default_value_t = 10, value_name = "N", value_parser = value_parser!(u32).range(4..=60))]
        depth: u32,
        /// Solve from N empties
        #[arg(long, default_value_t = 21, value_name = "N", value_parser = value_parser!(u32).range(12..=60))]
        exact: u32,
    },
    /// Fit the solver's move ordering to measured costs of proof
    #[command(
        after_help = "Example:\n  outflank train ordering 1.games --weights 3.weights --out 4.weights"
    )]
    Ordering {
        #[command(flatten)]
        files: Files,
        /// How many paths through proofs to sample, rounded up to a multiple of 1000
        #[arg(long, default_value_t = 400_000, value_name = "N", value_parser = value_parser!(u64).range(1..))]
        paths: u64,
        /// Measure positions with up to N empties
        #[arg(long, default_value_t = 20, value_name = "N", value_parser = value_parser!(u32).range(8..=30))]
        empties: u32,
    },
    /// Print positions from fresh games, one OBF line each, to test or tune on
    #[command(
        after_help = "Example:\n  outflank train positions --empties 20 --count 100 > 20.obf"
    )]
    Positions {
        /// How many empty squares each has
        #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=50))]
        empties: u32,
        /// How many to print
        #[arg(long, default_value_t = 100, value_name = "N")]
        count: u64,
    },
    /// Print balanced openings, one transcript a line
    #[command(after_help = "Example:\n  outflank train openings --count 100 > openings.txt")]
    Openings {
        /// How many to print, at most
        #[arg(long, default_value_t = 3000, value_name = "N")]
        count: usize,
    },
    /// Print the evaluation's error on held-out games, by phase
    #[command(after_help = "Example:\n  outflank train report exact.games --weights 3.weights")]
    Report {
        /// Files of games made by `selfplay` or `label`
        #[arg(required = true)]
        data: Vec<PathBuf>,
        /// Use every game, for data that was never fitted
        #[arg(long)]
        all: bool,
    },
}

const LAMBDA: f64 = 0.75;
/// Calibration draws on this many games at most.
const CALIBRATION_GAMES: usize = 100_000;

pub(super) fn run(args: TrainArgs) -> Result<()> {
    let TrainArgs { step, seed, engine } = args;
    if let Step::Init { out } = &step {
        return Weights::unfitted()?.save(out);
    }
    let setup = engine.options().setup()?;
    let own_weights = || Weights::load(engine.weights.as_deref());
    // Names the job in its journal, so that another job cannot be mistaken for it.
    let origin =
        format!("seed {seed}, weights {:08x}", crc32fast::hash(&setup.weights.to_bytes()[20..]));
    match step {
        Step::Init { .. } => Ok(()),
        Step::Selfplay { games, depth, exact, shard, out } => {
            let job = format!(
                "selfplay: {origin}, depth {depth}, exact {exact}, shard {}/{}",
                shard.index, shard.count
            );
            let blocks = shard.share(games.div_ceil(GAMES_PER_BLOCK));
            Journal::open(&out, &games::FORMAT, &job)?.complete(
                blocks,
                &setup,
                &progress::bar("self-play"),
                |searcher, block| {
                    let (mut rng, mut bytes) = (rng_for(seed, shard.number(block)), Vec::new());
                    for _ in 0..GAMES_PER_BLOCK {
                        searcher.clear();
                        games::encode(
                            &selfplay::play(searcher, depth, exact, &mut rng),
                            &mut bytes,
                        );
                    }
                    bytes
                },
            )
        }
        Step::Label { files, games: most, depth, exact } => {
            let all = games::load(&files.data, most.unwrap_or(usize::MAX))?;
            let blocks: Vec<_> = all.chunks(GAMES_PER_BLOCK as usize).collect();
            let job =
                format!("label: {origin}, depth {depth:?}, exact {exact}, {}", fingerprint(&all));
            let journal = Journal::open(&files.out, &games::FORMAT, &job)?;
            journal.complete(
                blocks.len() as u64,
                &setup,
                &progress::bar("labelling"),
                |searcher, block| {
                    let mut bytes = Vec::new();
                    for mut game in blocks[block as usize].iter().cloned() {
                        selfplay::relabel(searcher, &mut game, depth, exact);
                        games::encode(&game, &mut bytes);
                    }
                    bytes
                },
            )
        }
        Step::Fit { files, fresh, epochs, rate, decay, lambda } => Setup::pool(setup.threads)?
            .install(|| {
                let [rate, decay, lambda] = [rate, decay, lambda].map(|value| value as f32);
                let settings = fit::Settings { epochs, rate, decay, lambda, seed };
                let data = fit::Dataset::load(&files.data, &settings)?;
                log::info!("fitting {} positions", data.positions());
                let start = if fresh {
                    Model::random(seed)
                } else {
                    quantise::dequantise(&setup.weights.network)
                };
                fit::fit(
                    start,
                    &data,
                    &settings,
                    setup.kernel,
                    &files.out,
                    &progress::bar("fitting"),
                )
            }),
        Step::Quantise { model, out } => {
            Weights { network: quantise::quantise(&Model::load(&model)?)?, ..own_weights()? }
                .save(&out)
        }
        Step::Probcut { files, positions, depth, exact } => {
            let all = games::load(&files.data, CALIBRATION_GAMES)?;
            let job =
                format!("probcut: {origin}, depth {depth}, exact {exact}, {}", fingerprint(&all));
            let gaps = journal::measure(
                &files.out,
                &job,
                positions,
                &setup,
                &progress::bar("searching"),
                |searcher, number| {
                    calibrate::measure(
                        searcher,
                        &all[number as usize % all.len()],
                        depth,
                        exact,
                        &mut rng_for(seed, number),
                    )
                },
            )?;
            finish(&Weights { errors: calibrate::fit(&gaps), ..own_weights()? }, &files.out)
        }
        Step::Ordering { files, paths, empties } => {
            let all = games::load(&files.data, CALIBRATION_GAMES)?;
            let job = format!("ordering: {origin}, empties {empties}, {}", fingerprint(&all));
            let blocks = paths.div_ceil(proofs::WALKS as u64);
            let attempts = journal::measure(
                &files.out,
                &job,
                blocks,
                &setup,
                &progress::bar("solving"),
                |searcher, number| {
                    let (mut rng, mut bytes) = (rng_for(seed, number), Vec::new());
                    for _ in 0..proofs::WALKS {
                        proofs::walk(
                            searcher,
                            &all[rng.usize(..all.len())],
                            empties,
                            &mut rng,
                            &mut bytes,
                        );
                    }
                    bytes
                },
            )?;
            finish(
                &Weights { ordering: ordering::fit(&attempts, seed), ..own_weights()? },
                &files.out,
            )
        }
        Step::Positions { empties, count } => {
            let find = |searcher: &mut Searcher, number| {
                starts::position(searcher, empties, &mut rng_for(seed, number))
            };
            batch::in_order(&setup, 0..count, find, |position| {
                super::print(&format!("{position};\n"))
            })
        }
        Step::Openings { count } => {
            starts::openings(&setup, count, seed, &progress::bar("searching"), |game| {
                super::print(&(game.transcript() + "\n"))
            })
        }
        Step::Report { data, all } => {
            let table = report::error_table(
                &mut Searcher::new(&setup.for_one_thread())?,
                &data,
                LAMBDA as f32,
                all,
            )?;
            super::print(&table)
        }
    }
}

fn fingerprint(all: &[Vec<games::Step>]) -> String {
    let keys = all
        .iter()
        .filter_map(|game| game.last())
        .fold(0u64, |sum, step| sum.wrapping_add(step.board.key()));
    format!("games {keys:016x}")
}

/// Saves the weights, and drops the measurements that led to them.
fn finish(weights: &Weights, out: &Path) -> Result<()> {
    weights.save(out)?;
    let scratch = journal::scratch_path(out);
    std::fs::remove_file(&scratch).at(scratch.display())
}
