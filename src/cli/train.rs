//! `outflank train`: the steps that make the weights.

mod human;

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::{Args, Subcommand, value_parser};
use indicatif::ProgressBar;
use outflank_core::error::Result;

use self::human::HumanArgs;
use super::options::{EngineArgs, ReadArgs};
use super::{print, progress};
use crate::train::{Dimensions, Generation, Plan, Play, Progress, Schedule, Start, Trainer};
use crate::{Parameter, Shard};

#[derive(Args)]
pub(super) struct TrainArgs {
    #[command(subcommand)]
    step: Step,
    /// Make self-play repeatable [default: random for each new file of games, and 1 for other steps]
    #[arg(long, global = true, value_name = "N")]
    seed: Option<u64>,
    /// Replace a file that has content
    #[arg(long, global = true)]
    force: bool,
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

#[derive(Args)]
struct ShapeArgs {
    /// Start from random numbers instead of the weights
    #[arg(long)]
    fresh: bool,
    /// Start afresh with rows of N lanes, a multiple of 32
    #[arg(long, value_name = "N")]
    width: Option<u32>,
    /// Start afresh with N sets of rows, which divide the game between them
    #[arg(long, value_name = "N")]
    sets: Option<usize>,
}

impl ShapeArgs {
    fn start(&self) -> Result<Start> {
        if !self.fresh && self.width.is_none() && self.sets.is_none() {
            return Ok(Start::Weights);
        }
        let default = Dimensions::default();
        let width = self.width;
        let sets = self.sets;
        Dimensions::new(width.unwrap_or(default.width()), sets.unwrap_or(default.sets()))
            .map(Start::Fresh)
    }
}

#[derive(Args)]
struct ScheduleArgs {
    /// Passes over the data
    #[arg(long, value_name = "N", value_parser = super::options::between(0.0, 1e4))]
    epochs: Option<f64>,
    /// The highest learning rate
    #[arg(long, value_name = "X", value_parser = super::options::between(0.0, 1.0))]
    rate: Option<f64>,
    /// The pull of weights towards zero, against overfitting
    #[arg(long, value_name = "X", value_parser = super::options::between(0.0, 1.0))]
    decay: Option<f64>,
    /// How much a label leans on later scores of its game, from 0 to 1
    #[arg(long, value_name = "X", value_parser = super::options::between(0.0, 1.0))]
    lambda: Option<f64>,
}

impl ScheduleArgs {
    fn or(&self, mut usual: Schedule) -> Schedule {
        usual.epochs = self.epochs.unwrap_or(usual.epochs);
        usual.rate = self.rate.unwrap_or(usual.rate);
        usual.decay = self.decay.unwrap_or(usual.decay);
        usual.lambda = self.lambda.unwrap_or(usual.lambda);
        usual
    }
}

fn as_options(Schedule { epochs, rate, decay, lambda, .. }: Schedule) -> String {
    format!("--epochs {epochs} --rate {rate} --decay {decay} --lambda {lambda}")
}

fn fit_help() -> String {
    let defaults = as_options(Schedule::default());
    format!(
        "Defaults: {defaults}\n\nExample:\n  outflank train fit *.games --epochs 6 --out 2.model"
    )
}

fn label_help() -> String {
    format!(
        "Without --depth, self-play keeps the scores of unsolved positions, and other games are \
         searched to depth {}.\n\nExample:\n  outflank train label club.pgn --out club.games",
        Trainer::LABEL_DEPTH
    )
}

const RUN_HELP: &str = "The run chooses each setting that you leave out, anew for each generation.

Example:
  outflank train run ~/outflank-training

The strongest weights so far are best.weights in that folder.";

#[derive(Args)]
struct RunArgs {
    /// Where everything is kept. After a kill, the same command carries on
    folder: PathBuf,
    /// Stop once the folder holds N generations [default: never]
    #[arg(long, value_name = "N")]
    generations: Option<u64>,
    /// Games in each generation
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(50..))]
    games: Option<u64>,
    /// Look N moves ahead
    #[arg(long, value_name = "N", value_parser = super::options::depth())]
    depth: Option<u32>,
    /// Solve from N empties
    #[arg(long, value_name = "N", value_parser = super::options::depth())]
    exact: Option<u32>,
    /// Fit the games of the last N generations
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    window: Option<u64>,
    #[command(flatten)]
    shape: ShapeArgs,
    #[command(flatten)]
    schedule: ScheduleArgs,
    /// Positions on which ProbCut's errors are measured; 0 leaves out the step `probcut`
    #[arg(long, value_name = "N")]
    positions: Option<u64>,
    /// Paths to which the solver's ordering of new best weights is fitted; 0 keeps the ordering
    #[arg(long, value_name = "N")]
    paths: Option<u64>,
    /// The most games in the sequential test against the best weights so far
    #[arg(long, default_value_t = Plan::default().match_games, value_name = "N", value_parser = super::options::even)]
    match_games: u64,
    /// Nodes for each move of the best weights there; the new ones get the same time
    #[arg(long, default_value_t = Plan::default().match_nodes, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    match_nodes: u64,
    /// Only add games to a run that another process leads, as its helper number N
    #[arg(long, value_name = "N")]
    helper: Option<NonZeroU32>,
}

#[derive(Subcommand)]
enum Step {
    /// Play, fit, calibrate and test, generation after generation, keeping what wins
    #[command(after_help = RUN_HELP)]
    Run(RunArgs),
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
    /// Score games of your own, or self-play again with other weights or deeper searches
    #[command(after_help = label_help())]
    Label {
        /// Files or folders of games in any format, or `-` for standard input
        #[arg(required = true)]
        data: Vec<PathBuf>,
        /// The file to write. After a kill, the same command carries on
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        #[command(flatten)]
        read: ReadArgs,
        /// Take only the first N games
        #[arg(long, value_name = "N")]
        games: Option<usize>,
        /// Look N moves ahead in the positions that are not solved
        #[arg(long, value_name = "N", value_parser = super::options::depth())]
        depth: Option<u32>,
        /// Solve from N empties
        #[arg(long, default_value_t = 18, value_name = "N", value_parser = super::options::depth())]
        exact: u32,
    },
    /// Fit the network to games, starting from the weights
    #[command(after_help = fit_help())]
    Fit {
        #[command(flatten)]
        files: Files,
        #[command(flatten)]
        shape: ShapeArgs,
        #[command(flatten)]
        schedule: ScheduleArgs,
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
    /// Scale the scores to the games' labels, and fit the errors that ProbCut uses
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
    /// Fit the model of human play to an archive, and test it on some years that are left out
    #[command(
        after_help = "Example:\n  outflank train human wthor/WTH_*.wtb --test-years 2023-2025 --out human.bin"
    )]
    Human(HumanArgs),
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
    /// List the search's tuned numbers: name, value, least, most and meaning
    #[command(after_help = "Example:\n  outflank train tuning --tuning bold_cut=30")]
    Tuning,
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

pub(super) fn run(args: TrainArgs) -> Result<()> {
    let TrainArgs { step, seed, force, engine } = args;
    let bar = progress::bar("");
    let observe = |Progress { task, done, total, remark, .. }| {
        let is_new = bar.prefix() != task || bar.length() != Some(total) || bar.position() > done;
        if total == u64::MAX {
            progress::without_end(&bar);
        }
        bar.set_length(total);
        bar.set_position(done);
        bar.set_message(remark);
        if is_new {
            bar.set_prefix(task);
            bar.reset_eta();
        }
    };
    let mut trainer = Trainer::new(&engine.options())?.force(force).observe(&observe);
    if let Some(seed) = seed {
        trainer = trainer.seed(seed);
    }
    match step {
        Step::Init { out } => trainer.init(&out),
        Step::Selfplay { games, depth, exact, shard, out } => {
            trainer.selfplay(games, Play::new(depth, exact), shard, &out)
        }
        Step::Label { data, out, read, games, depth, exact } => {
            let most = games.unwrap_or(usize::MAX);
            trainer.read_options(read.options()).label(&data, most, depth, exact, &out)
        }
        Step::Fit { files, shape, schedule } => {
            trainer.fit(&files.data, shape.start()?, schedule.or(Schedule::default()), &files.out)
        }
        Step::Quantise { model, out } => trainer.quantise(&model, &out),
        Step::Probcut { files, positions, depth, exact } => {
            trainer.probcut(&files.data, positions, Play::new(depth, exact), &files.out)
        }
        Step::Ordering { files, paths, empties } => {
            trainer.ordering(&files.data, paths, empties, &files.out)
        }
        Step::Human(args) => {
            let report = args.run(&trainer)?;
            bar.suspend(|| print(&report))
        }
        Step::Positions { empties, count } => {
            trainer.positions(empties, count, |position| print(&format!("{position};\n")))
        }
        Step::Openings { count } => {
            trainer.openings(count, |game| print(&(game.transcript() + "\n")))
        }
        Step::Tuning => {
            engine.tuning.unwrap_or_default().parameters().iter().try_for_each(|parameter| {
                let Parameter { name, value, least, most, meaning, .. } = parameter;
                print(&format!("{name:<16} {value:>5} {least:>5} {most:>5}  {meaning}\n"))
            })
        }
        Step::Run(args) => run_generations(&trainer, &args, &bar),
        Step::Report { data, all } => print(&trainer.report(&data, all)?),
    }
}

impl RunArgs {
    fn plan(&self) -> Result<Plan> {
        let mut plan = match self.shape.start()? {
            Start::Fresh(dimensions) => Plan::afresh(dimensions),
            _ => Plan::default(),
        };
        plan.generations = self.generations.unwrap_or(plan.generations);
        plan.games = self.games.unwrap_or(plan.games);
        plan.play.depth = self.depth.unwrap_or(plan.play.depth);
        plan.play.exact = self.exact.unwrap_or(plan.play.exact);
        plan.window = self.window.unwrap_or(plan.window);
        plan.schedule = self.schedule.or(plan.schedule);
        plan.positions = self.positions.unwrap_or(plan.positions);
        plan.paths = self.paths.unwrap_or(plan.paths);
        plan.match_games = self.match_games;
        plan.match_nodes = self.match_nodes;
        Ok(plan)
    }
}

fn run_generations(trainer: &Trainer, args: &RunArgs, bar: &ProgressBar) -> Result<()> {
    let plan = args.plan()?;
    if let Some(helper) = args.helper {
        return trainer.help(&args.folder, &plan, helper);
    }
    print("generation      games  score    Elo   95% interval  discs  kept\n")?;
    trainer.run(&args.folder, &plan, |generation| bar.suspend(|| print(&row(generation))))
}

fn row(generation: &Generation) -> String {
    let Generation { number, games, score, elo, elo_interval, discs, kept, .. } = *generation;
    let percent = 100.0 * score;
    let shown = |elo: f64| {
        let is_unbounded = elo.abs() >= Generation::LARGEST_ELO;
        format!("{:+.0}", if is_unbounded { elo * f64::INFINITY } else { elo })
    };
    let elo = shown(elo);
    let interval = elo_interval.map_or("-".into(), |ends| ends.map(shown).join(" to "));
    let kept = if kept { "yes" } else { "no" };
    format!(
        "{number:>10} {games:>10} {percent:>5.1}% {elo:>6} {interval:>14} {discs:>+6.2}  {kept}\n"
    )
}
