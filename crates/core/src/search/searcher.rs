//! Owns the table and the threads, and starts each search on them.

use std::sync::Arc;
use std::time::Duration;

use super::clock::Pace;
use super::evaluations::Evaluations;
use super::offers::Offers;
use super::table::{Stored, Table};
use super::team::Team;
use super::worker::{Local, Shared, Worker};
use super::{Bound, Limits, Line, Report, Selectivity, Stop, Tuning};
use crate::cpu::{AnyKernel, Kernel, enter, with_kernel};
use crate::error::{Result, bail};
use crate::eval::{Features, Weights};
use crate::platform::{self, Instant, ThreadPool};
use crate::rules::{Board, Move, Score, Square};

pub const MAX_THREADS: usize = 1024;
pub const MAX_HASH_MB: usize = 1 << 20;
const TABLE_SHARES: usize = 32;

/// The settings from which a [`Searcher`] is built.
#[derive(Clone)]
pub struct Setup {
    pub threads: usize,
    pub hash_bytes: usize,
    pub kernel: AnyKernel,
    pub weights: Arc<Weights>,
    pub tuning: Tuning,
}

impl Setup {
    /// The setup for one of several single-threaded searchers that work side by side. With up to
    /// [`TABLE_SHARES`] of them, each gets the same size of table, so their number does not change
    /// their results.
    pub fn for_one_thread(&self) -> Self {
        let hash_bytes = self.hash_bytes / self.threads.max(TABLE_SHARES);
        Self { threads: 1, hash_bytes, ..self.clone() }
    }

    pub fn pool(threads: usize) -> Result<ThreadPool> {
        platform::pool(threads)
    }
}

pub struct Searcher {
    pub(super) kernel: AnyKernel,
    weights: Arc<Weights>,
    tuning: Tuning,
    pace: Pace,
    table: Table,
    /// Whether the table holds scores that allow for [risk](super::risk).
    has_weighed_risk: bool,
    evaluations: Evaluations,
    /// One for the calling thread, then one for each helper.
    locals: Vec<Local>,
    helpers: Option<ThreadPool>,
}

/// A generous guess at how much of the table a search can fill.
fn table_bytes(empties: u32, limits: &Limits, time: Option<Duration>, threads: usize) -> f64 {
    const MB: f64 = (1 << 20) as f64;
    let by_depth = match limits.depth.filter(|&depth| depth < empties) {
        Some(depth) => 2f64.powi(depth as i32 - 12),
        None => 2f64.powi(empties as i32 - 19),
    };
    let by_time = time.map_or(f64::MAX, |time| 16.0 * time.as_secs_f64() * threads as f64);
    let by_nodes = limits.nodes.map_or(f64::MAX, |nodes| 4.0 * nodes as f64 / MB);
    MB * (by_depth * limits.lines.min(4) as f64).min(by_time).min(by_nodes).max(1.0)
}

fn shared<'a>(
    table: &'a Table,
    evaluations: &'a Evaluations,
    weights: &'a Weights,
    tuning: Tuning,
    stop: &'a Stop,
    threads: usize,
) -> Shared<'a> {
    Shared {
        table,
        evaluations,
        weights,
        tuning,
        risk_aversion: 0,
        stop,
        deadline: None,
        node_limit: None,
        out_of_budget: false.into(),
        nodes: Default::default(),
        offers: Offers::new(threads),
        root_best: Default::default(),
        passes: None,
    }
}

impl Searcher {
    pub fn new(setup: &Setup) -> Result<Self> {
        if !(1..=MAX_THREADS).contains(&setup.threads) {
            bail!("the number of threads must be from 1 to {MAX_THREADS}");
        }
        Ok(Self {
            kernel: setup.kernel,
            weights: Arc::clone(&setup.weights),
            tuning: setup.tuning,
            pace: Pace::guessed(setup.threads),
            table: Table::new(setup.hash_bytes)?,
            has_weighed_risk: false,
            evaluations: Evaluations::new(setup.threads, setup.hash_bytes)?,
            helpers: (setup.threads > 1).then(|| Setup::pool(setup.threads - 1)).transpose()?,
            locals: (0..setup.threads).map(|_| Local::new()).collect(),
        })
    }

    /// Forgets all earlier searches, in constant time.
    pub fn clear(&mut self) {
        self.table.clear();
        self.has_weighed_risk = false;
        self.locals.iter_mut().for_each(Local::clear);
    }

    pub fn prepare(&self) {
        self.weights.prepare();
    }

    /// Suggests a move to try first. It carries no score, so it cannot spoil a proof.
    pub(crate) fn suggest(&mut self, board: Board, square: Square) {
        self.make_room_to_solve(board);
        let unbounded = (-Score::INFINITE, Score::INFINITE);
        self.table.store(board, Stored::new(0, Selectivity::NONE, unbounded, Some(square)));
    }

    pub(super) fn make_room_to_solve(&mut self, board: Board) {
        self.table.make_room(table_bytes(board.empties(), &Limits::default(), None, 1));
    }

    /// Searches with no stop flag and no observer.
    pub fn run(&mut self, board: Board, limits: &Limits) -> Report {
        self.search(board, limits, &Stop::new(), &mut |_| {})
    }

    pub fn search(
        &mut self,
        board: Board,
        limits: &Limits,
        stop: &Stop,
        observe: &mut dyn FnMut(&Report),
    ) -> Report {
        if board.moves() != 0 {
            let (shared, team) = self.begin(board, limits, stop);
            return team.search(&shared, observe);
        }
        if board.is_over() {
            let score = board.final_margin().fine();
            let line = Line::of_search(Vec::new(), score, Bound::Equal);
            return Report { lines: vec![line], confidence: Some(100), ..Report::blank() };
        }
        self.search(board.passed(), &limits.after_pass(), stop, &mut |report| {
            observe(&report.clone().before_pass())
        })
        .before_pass()
    }

    /// Starts the clock and readies the table, for a board on which the mover has a move.
    pub(super) fn begin<'a>(
        &'a mut self,
        board: Board,
        limits: &'a Limits,
        stop: &'a Stop,
    ) -> (Shared<'a>, Team<'a>) {
        let started = Instant::now();
        let weighs_risk = limits.weighs_risk(self.has_weighed_risk);
        // Scores that allow for risk do not estimate the discs, so no other search may reuse them.
        if self.has_weighed_risk && !weighs_risk {
            self.clear();
        }
        self.has_weighed_risk = weighs_risk;
        let allowance =
            limits.clock.map(|clock| clock.allowance(board.empties(), self.pace, &self.tuning));
        let time =
            [limits.time, allowance.map(|allowance| allowance.hard)].into_iter().flatten().min();
        let threads = self.locals.len();
        let wanted_bytes = table_bytes(board.empties(), limits, time, threads);
        self.evaluations.make_room(wanted_bytes);
        self.table.make_room(wanted_bytes);
        self.table.age_entries();
        let shared = Shared {
            deadline: time.and_then(|time| started.checked_add(time)),
            node_limit: limits.nodes,
            risk_aversion: if weighs_risk { self.tuning.risk_aversion } else { 0 },
            ..shared(&self.table, &self.evaluations, &self.weights, self.tuning, stop, threads)
        };
        let team = Team {
            kernel: self.kernel,
            locals: &mut self.locals,
            helpers: self.helpers.as_ref(),
            board,
            limits,
            started,
            allowance,
            pace: &mut self.pace,
        };
        (shared, team)
    }

    /// The evaluation, with no search.
    pub fn evaluate(&mut self, board: Board) -> Score {
        with_kernel!(self.kernel, |kernel| self.alone(kernel, |worker| {
            enter!(kernel, worker.evaluate(board, &Features::of(kernel, board)))
        }))
    }

    /// Runs `work` on this thread, with no helpers and no limits.
    pub(super) fn alone<K: Kernel, R>(
        &mut self,
        kernel: K,
        work: impl FnOnce(&mut Worker<K>) -> R,
    ) -> R {
        let stop = Stop::new();
        let shared = shared(&self.table, &self.evaluations, &self.weights, self.tuning, &stop, 0);
        work(&mut Worker::new(kernel, 0, &shared, &mut self.locals[0]))
    }
}

impl Report {
    #[doc(hidden)]
    pub fn blank() -> Self {
        Self {
            lines: Vec::new(),
            depth: 0,
            confidence: None,
            nodes: 0,
            elapsed: Duration::ZERO,
            pending: None,
        }
    }

    /// The same result for the side that had to pass first.
    pub(super) fn before_pass(mut self) -> Self {
        for line in &mut self.lines {
            line.moves.insert(0, Move::Pass);
            line.score = -line.score;
            line.bound = match line.bound {
                Bound::Equal => Bound::Equal,
                Bound::AtLeast => Bound::AtMost,
                Bound::AtMost => Bound::AtLeast,
            };
        }
        self.pending = self.pending.map(|(confidence, lower, upper)| (confidence, -upper, -lower));
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_of_a_batch_never_add_up_to_more_than_the_whole() {
        let whole = crate::Options::default().hash_mb(256).setup().unwrap();
        let share = |threads| Setup { threads, ..whole.clone() }.for_one_thread().hash_bytes >> 20;
        assert_eq!([1, 32, 64].map(share), [8, 8, 4]);
    }

    #[test]
    fn a_game_keeps_its_table_through_pondering_and_a_forced_pass() {
        let setup = crate::Options::default().threads(1).hash_mb(1).setup().unwrap();
        let mut searcher = Searcher::new(&setup).unwrap();
        let clock = crate::Clock::new(Duration::from_secs(60), Duration::ZERO);
        let for_move = Limits::default().clock(clock);
        let stop = Stop::new();
        searcher.begin(Board::START, &for_move, &stop);
        searcher.suggest(Board::START, crate::rules::Squares(Board::START.moves()).next().unwrap());
        for limits in [Limits::default().pondering(), for_move.after_pass(), for_move] {
            let (shared, _) = searcher.begin(Board::START, &limits, &stop);
            assert!(shared.table.probe(Board::START).is_some(), "{limits:?}");
            assert_eq!(shared.risk_aversion, setup.tuning.risk_aversion, "{limits:?}");
        }
    }

    #[test]
    fn a_panic_on_any_thread_ends_an_endless_search() {
        let setup = crate::Options::default().threads(3).hash_mb(1).setup().unwrap();
        for thread in [0, 2] {
            let mut searcher = Searcher::new(&setup).unwrap();
            searcher.locals[thread].panics = true;
            // Using one fixed kernel saves compiling the search for the other kernels in the test
            // build.
            let run = std::panic::AssertUnwindSafe(|| {
                let (limits, stop) = (Limits::default(), Stop::new());
                let (shared, team) = searcher.begin(Board::START, &limits, &stop);
                team.search_on(crate::cpu::Scalar, &shared, &mut |_| {})
            });
            assert_eq!(std::panic::catch_unwind(run).unwrap_err().downcast_ref(), Some(&"planted"));
        }
    }
}
