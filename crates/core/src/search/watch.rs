//! Lets another thread follow a long solve, and take checkpoints of it.

use std::ops::RangeInclusive;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::checkpoint::{self, Checkpoint};
use super::passes::Passes;
use super::worker::Shared;
use super::{Limits, Report, Searcher, Selectivity, Stop};
use crate::error::{Result, bail};
use crate::platform::{self, Instant};
use crate::rules::{Board, Move, Score};
use crate::sync::locked;

/// Until a run has searched this many nodes, its speed mostly reflects the time that it took to start.
const NODES_FOR_SPEED: u64 = 2_000_000;

/// What a running solve knows. Its time and its nodes include those of earlier runs.
#[derive(Clone, Debug)]
pub struct Status {
    /// The best move so far and its likely score, once the first pass has finished.
    pub best: Option<(Move, Score)>,
    /// The depth of the latest pass that has finished.
    pub depth: u32,
    /// That pass's confidence, if it reached the end of the game.
    pub confidence: Option<u8>,
    /// The confidence of a running pass to the end, and the range to which it has narrowed the score.
    pub pending: Option<(u8, RangeInclusive<Score>)>,
    pub nodes: u64,
    pub elapsed: Duration,
    pub nodes_per_second: f64,
    /// The seconds that are left, once the speed is known. The range is meant to be right four times
    /// in five.
    pub seconds_left: Option<RangeInclusive<f64>>,
}

/// The view of a running solve from another thread.
pub struct Watch<'a> {
    shared: &'a Shared<'a>,
    passes: &'a Mutex<Passes>,
    board: Board,
    /// Whether `board` is the position after the mover's forced pass.
    is_after_pass: bool,
    last_pass: Selectivity,
    started: Instant,
    /// The nodes and the time of earlier runs.
    earlier: (u64, Duration),
    /// Nothing is ever sent. The search drops the sender when it ends.
    ended: Receiver<()>,
}

impl Watch<'_> {
    /// Waits for at most `time`, and returns whether the search is still running.
    pub fn wait(&self, time: Duration) -> bool {
        self.ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout)
    }

    fn nodes(&self) -> u64 {
        self.shared.nodes.0.load(Relaxed)
    }

    pub fn status(&self) -> Status {
        // The search ends a pass before it forgets that pass's best move. So while `passes` is
        // locked, the best move belongs to the running pass.
        let (passes, found) = {
            let passes = locked(self.passes);
            (*passes, locked(&self.shared.root_best.0).clone().filter(|_| passes.running.is_some()))
        };
        let pending = passes.running.map(|pass| {
            let lower = found.as_ref().map_or(pass.lower, |found| found.score.max(pass.lower));
            (pass.selectivity.confidence(), lower.min(pass.upper), pass.upper)
        });
        let best = passes.finished.map(|pass| {
            let square = found.and_then(|found| found.square).unwrap_or(pass.square);
            let narrowed = pending.map(|(_, lower, upper)| pass.score.clamp(lower, upper));
            (Move::Place(square), narrowed.unwrap_or(pass.score))
        });
        let (best, pending) = if self.is_after_pass {
            let reversed = pending.map(|(percent, lower, upper)| (percent, -upper, -lower));
            (best.map(|(_, score)| (Move::Pass, -score)), reversed)
        } else {
            (best, pending)
        };

        let empties = self.board.empties();
        let to_the_end = passes.finished.filter(|pass| pass.depth >= empties);
        let (nodes, time) = (self.nodes(), self.started.elapsed());
        let own_nodes = nodes - self.earlier.0;
        let speed = own_nodes as f64 / time.as_secs_f64();
        let nodes_left = passes.nodes_left(empties, self.last_pass, nodes);
        Status {
            best,
            depth: passes.finished.map_or(0, |pass| pass.depth),
            confidence: to_the_end.map(|pass| pass.selectivity.confidence()),
            pending: pending.map(|(percent, lower, upper)| (percent, lower..=upper)),
            nodes,
            elapsed: self.earlier.1 + time,
            nodes_per_second: speed,
            seconds_left: (own_nodes >= NODES_FOR_SPEED)
                .then(|| nodes_left.start() / speed..=nodes_left.end() / speed),
        }
    }

    /// What has been found so far. It reads through the whole table, while the search goes on.
    pub fn checkpoint(&self) -> Checkpoint {
        let finished = locked(self.passes).finished;
        Checkpoint {
            board: self.board,
            nodes: self.nodes(),
            elapsed: self.earlier.1 + self.started.elapsed(),
            finished: finished.filter(|pass| pass.selectivity != Selectivity::NONE),
            entries: checkpoint::largest_entries(self.shared.table),
        }
    }
}

impl Searcher {
    /// Searches while `watcher` runs on another thread, and carries on from an `earlier` run if
    /// there is one. The report counts the nodes and the time of that run too.
    pub fn search_watched(
        &mut self,
        board: Board,
        limits: &Limits,
        stop: &Stop,
        earlier: Option<&Checkpoint>,
        watcher: impl FnOnce(&Watch) + Send,
    ) -> Result<Report> {
        if board.is_over() {
            return Ok(self.run(board, limits));
        }
        let is_after_pass = board.moves() == 0;
        let (board, limits) =
            if is_after_pass { (board.passed(), limits.after_pass()) } else { (board, *limits) };
        if earlier.is_some_and(|earlier| earlier.board != board) {
            bail!("the checkpoint is of another position");
        }
        let passes = &Mutex::new(Passes {
            finished: earlier.and_then(|earlier| earlier.finished),
            running: None,
        });
        let (shared, team) = self.begin(board, &limits, stop);
        let shared = &Shared { passes: Some(passes), ..shared };
        for &(board, stored) in earlier.iter().flat_map(|earlier| &earlier.entries) {
            shared.table.store(board, stored);
        }
        let earlier = earlier.map_or((0, Duration::ZERO), |it| (it.nodes, it.elapsed));
        shared.nodes.0.store(earlier.0, Relaxed);

        let (running, ended) = mpsc::channel();
        let (last_pass, started) = (limits.endgame, team.started);
        let watch =
            Watch { shared, passes, board, is_after_pass, last_pass, started, earlier, ended };
        let mut report = platform::scope(|scope| -> Result<_> {
            let _running = running;
            platform::spawn(scope, move || watcher(&watch))?;
            Ok(team.search(shared, &mut |_| {}))
        })?;
        report.elapsed += earlier.1;
        Ok(if is_after_pass { report.before_pass() } else { report })
    }
}
