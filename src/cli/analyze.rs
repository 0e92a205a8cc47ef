//! `outflank solve` and `outflank analyze`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, value_parser};
use indicatif::ProgressBar;
use outflank_core::error::Result;
use outflank_service::rows::positions::{self, Layout, Pick, Problem};
use outflank_service::rows::{Source, Style};

use super::Outcome;
use super::jobs::{Delivery, JobArgs};
use super::long_solve::LongSolves;
use super::options::{self, EffortArgs, EngineArgs};
use crate::analysis::agreement;
use crate::analysis::job_record::JobRecord;
use crate::book::{self, Book};
use crate::{Batch, Engine, Limits, Position, Report, Stop};

/// The analysis of a lone position shows its progress once it has run this long.
const LONG_SEARCH: Duration = Duration::from_secs(2);
/// No position has this many legal moves, so `--moves N` with an N this large is the same job as
/// `all`.
const MORE_THAN_ANY_MOVES: usize = 64;

#[derive(Args)]
struct PositionArgs {
    /// Score the best N moves, or all
    #[arg(long, value_name = "N|all", value_parser = options::moves)]
    moves: Option<usize>,
    /// Of a game, take the position with N empty squares [default: its last]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=64))]
    empties: Option<u32>,
    /// Of a game, take every position
    #[arg(long, conflicts_with = "empties")]
    every: bool,
    #[command(flatten)]
    job: JobArgs,
}

#[derive(Args)]
pub(super) struct SolveArgs {
    /// Prove only whether it is a win, a draw or a loss
    #[arg(long)]
    wld: bool,
    /// Prune at this nominal confidence in percent: faster, but no proof
    #[arg(long, value_name = "P", value_parser = confidence)]
    confidence: Option<u8>,
    #[command(flatten)]
    positions: PositionArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

/// Reads a confidence, given as a percentage or as a fraction.
fn confidence(text: &str) -> Result<u8, String> {
    let percent = options::between(0.5, 100.0)(text.trim_end_matches('%'))
        .map(|value| if value < 1.0 { 100.0 * value } else { value });
    percent
        .ok()
        .filter(|&percent| percent >= 50.0)
        // In floating point, 100 times 0.57 is just below 57, which would be rounded down.
        .map(|percent| (percent + 1e-9) as u8)
        .ok_or("expected a percentage from 50 to 100".into())
}

#[derive(Args)]
pub(super) struct AnalyzeArgs {
    /// Take values from this opening book where it has them, or with no FILE from the built-in one
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = options::BUILT_IN)]
    book: Option<PathBuf>,
    #[command(flatten)]
    positions: PositionArgs,
    #[command(flatten)]
    effort: EffortArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn solve(args: SolveArgs) -> Result<Outcome> {
    let limits = Limits::default().confidence(args.confidence.unwrap_or(100));
    let limits = if args.wld { limits.win_loss_draw() } else { limits };
    let job = Job {
        task: Task::Solve,
        args: &args.positions,
        batch: Batch::new(&args.engine.options())?,
        engine: &args.engine,
        book: None,
        win_loss_draw: args.wld,
    };
    let pruned = args.confidence.filter(|&percent| percent < 100);
    let record = JobRecord::of("solve")
        .with_flag("--wld", args.wld)
        .with("--confidence", pruned)
        // The size of the hash table can change a pruned search, but never a proof.
        .with("--hash", pruned.map(|_| args.engine.hash_mb()));
    job.run(record, |_| limits, |position| Batch::is_large(position, &limits))
}

pub(super) fn analyze(args: AnalyzeArgs) -> Result<Outcome> {
    let effort = args.effort.effort();
    let book = args
        .book
        .as_deref()
        .map(|path| options::open_book(path).map(|book| (book, path)))
        .transpose()?;
    let job = Job {
        task: Task::Analyze,
        args: &args.positions,
        batch: Batch::new(&args.engine.options())?,
        engine: &args.engine,
        book,
        win_loss_draw: false,
    };
    // Each position of a batch gets one thread, which makes the results repeatable. Only a lone
    // position gets all threads.
    let is_alone = job.batch.threads() > 1 && args.positions.job.has_one_item(job.expander());
    let record =
        JobRecord::of("analyze").with_effort(effort).with("--hash", Some(args.engine.hash_mb()));
    job.run(record, |empties| effort.limits(empties, None), |_| is_alone)
}

#[derive(Clone, Copy, PartialEq)]
enum Task {
    Solve,
    Analyze,
}

struct Job<'a> {
    task: Task,
    args: &'a PositionArgs,
    batch: Batch,
    engine: &'a EngineArgs,
    book: Option<(Book, &'a Path)>,
    win_loss_draw: bool,
}

/// An item's index, with its problem, result and rows. The searching threads format the rows, since
/// only one thread at a time can write them.
type Solved = (u64, Result<(Problem, Report, String)>);

impl Job<'_> {
    /// The function that picks the positions of a record.
    fn expander(&self) -> impl Fn(Source) -> Vec<Result<Problem>> + Send + Copy + use<> {
        let pick = if self.args.every {
            Pick::Every
        } else {
            self.args.empties.map_or(Pick::Last, Pick::Empties)
        };
        let has_windows = self.task == Task::Solve && !self.win_loss_draw;
        let complete = move |it: Problem| if has_windows { it.with_window() } else { Ok(it) };
        move |source| {
            positions::problems(source, pick).into_iter().map(|it| it.and_then(complete)).collect()
        }
    }

    /// Runs the job. `limits` gives the limits for a number of empties, and `needs_all` says
    /// whether a position is to be searched by all threads together.
    fn run(
        &self,
        record: JobRecord,
        limits: impl Fn(u32) -> Limits + Sync,
        needs_all: impl Fn(&Position) -> bool + Sync,
    ) -> Result<Outcome> {
        let layout = Layout {
            style: self.args.job.style(),
            several: self.args.moves.is_some(),
            win_loss_draw: self.win_loss_draw,
        };
        let PositionArgs { moves, empties, every, job } = self.args;
        let limits = |empties| limits(empties).lines(moves.unwrap_or(1));
        let is_all = |count| count >= MORE_THAN_ANY_MOVES;
        let moves = moves.map(|count| if is_all(count) { "all".into() } else { count.to_string() });
        let record =
            record.with("--moves", moves).with("--empties", *empties).with_flag("--every", *every);
        let (book, path) = self.book.as_ref().map(|(book, path)| (book, *path)).unzip();
        let task = if self.task == Task::Solve { "solving" } else { "analysing" };
        let mut delivery = job.open(task, layout.header(), record, self.engine, path)?;
        let items = job.items(&mut delivery, self.expander(), |found, problem| {
            agreement::position(found, problem, layout.style)
        })?;
        let bar = delivery.bar.clone();
        let long_solves = (self.task == Task::Solve)
            .then(|| LongSolves::new(job.out_file(), bar.clone()))
            .transpose()?;
        let is_large = |(_, problem): &(u64, Result<Problem>)| {
            problem.as_ref().is_ok_and(|problem| needs_all(&problem.position))
        };
        // An error in the outer result ends the job, and one in the inner result only its item.
        let search = |engine: &mut Engine, item| -> Result<Solved> {
            let is_watched = is_large(&item);
            let (index, problem) = match item {
                (index, Ok(problem)) => (index, problem),
                (index, Err(cause)) => return Ok((index, Err(cause))),
            };
            let position = &problem.position;
            let mut limits = limits(position.empties());
            if let Some((lower, upper)) = problem.window {
                limits = limits.window(lower.score(), upper.score());
            }
            let report = match long_solves.as_ref().filter(|_| is_watched) {
                Some(long_solves) => long_solves.solve(engine, index, position, &limits)?,
                None => book::search(book, engine, position, &limits, &Stop::new(), |report| {
                    if is_watched {
                        show_progress(index, report, &bar);
                    }
                }),
            };
            let rows = layout.rows(index, &problem, &report);
            Ok((index, Ok((problem, report, rows))))
        };
        let mut totals = Totals::default();
        let deliver = |solved: Result<Solved>| {
            let solved = solved?;
            let position = solved.1.as_ref().ok().map(|(problem, ..)| problem.position);
            totals.deliver(solved, &mut delivery)?;
            match long_solves.as_ref().zip(position.filter(|it| needs_all(it))) {
                Some((long_solves, position)) => long_solves.finish(&position, || delivery.sync()),
                None => Ok(()),
            }
        };
        let ended = self.batch.run_mixed(items, is_large, search, deliver);
        if long_solves.is_some_and(|it| it.is_interrupted()) {
            return Ok(Outcome::Interrupted);
        }
        ended?;
        if layout.style == Style::Table && totals.positions > 1 {
            delivery.write(&totals.summary())?;
        }
        delivery.finish()
    }
}

fn show_progress(index: u64, report: &Report, bar: &ProgressBar) {
    if report.elapsed < LONG_SEARCH || (report.is_proven() && report.pending().is_none()) {
        return;
    }
    let reached = report
        .confidence
        .map_or(format!("depth {}", report.depth), |percent| format!("{percent}%"));
    let pending = report
        .pending()
        .map(|(percent, range)| {
            format!("; at {percent}% from {} to {}", range.start(), range.end())
        })
        .unwrap_or_default();
    let best = report.best_move().map(|played| played.to_string()).unwrap_or_default();
    let text = format!(
        "#{index} after {:.0} s: {best} {} at {reached}{pending}",
        report.elapsed.as_secs_f64(),
        report.score()
    );
    if bar.is_hidden() { super::note(&text) } else { bar.set_message(text) }
}

#[derive(Default)]
struct Totals {
    positions: u64,
    nodes: u64,
    time: Duration,
    checked: u64,
    wrong: u64,
}

impl Totals {
    fn deliver(&mut self, (index, solved): Solved, delivery: &mut Delivery) -> Result<()> {
        delivery.bar.inc(1);
        let (problem, report, rows) = match solved {
            Ok(solved) => solved,
            Err(cause) => return delivery.reject(index, &cause),
        };
        self.positions += 1;
        self.nodes += report.nodes;
        self.time += report.elapsed;
        delivery.write(&rows)?;
        if let Some(verdict) = problem.check(&report) {
            self.checked += 1;
            if let Err(mismatch) = verdict {
                self.wrong += 1;
                delivery.complain(&mismatch);
            }
        }
        Ok(())
    }

    fn summary(&self) -> String {
        let checks = if self.checked > 0 {
            format!("; {} of {} answers agree", self.checked - self.wrong, self.checked)
        } else {
            String::new()
        };
        format!(
            "{} positions, {} nodes, {:.3} s of search{checks}\n",
            self.positions,
            self.nodes,
            self.time.as_secs_f64()
        )
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_fraction_is_the_same_confidence_as_its_percentage() {
        for percent in 50..100 {
            assert_eq!(super::confidence(&format!("0.{percent}")), Ok(percent));
        }
    }
}
