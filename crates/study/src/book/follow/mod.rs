//! Grows a book along the lines of an archive, in rounds.
//!
//! The games only suggest where to look, and every value comes from a search. Each round works out
//! how likely each value is to be wrong (`chances`) and how much that matters (`interest`), chooses
//! the most promising tasks (`plan`), carries them out (`task`), and backs the values up (`links`).

mod chances;
mod interest;
mod links;
mod plan;
mod task;

use std::time::Duration;

use links::Links;
use outflank_core::batch::Shard;
use outflank_core::error::Result;
use outflank_core::platform::Instant;
use outflank_core::search::Stop;
use plan::Planner;
use task::{Context, Depths, Task, Work};

use super::editor::Editor;
use super::growth::{Progress, SAVE_EVERY};
use super::node::{Node, OUTDATED};
use super::popularity::Popularity;

/// A round gives each thread at least as much work as this many searches of the usual depth.
const SHORTEST_ROUND: f64 = 40.0;
/// Planning walks the whole book, so a larger book gets longer rounds. For every so many positions,
/// a round does as much work as one search of [`REFERENCE_DEPTH`].
const POSITIONS_PER_SEARCH: f64 = 3000.0;
const REFERENCE_DEPTH: u32 = 18;
/// A round has at most one search for every this many positions. This limits rounds of shallow
/// searches.
const FEWEST_POSITIONS_PER_SEARCH: f64 = 16.0;

/// When [`Editor::follow`] ends, and which part of the job it does. By default it does the whole
/// job until it is stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Goal {
    /// Ends the job after the round in which the book reaches this many positions.
    pub size: Option<usize>,
    /// Ends the job once about this much time has passed.
    pub time: Option<Duration>,
    /// Limits the job to this share of the openings. The books of all shards can then be merged.
    pub shard: Shard,
}

impl Default for Goal {
    fn default() -> Self {
        Self { size: None, time: None, shard: Shard::WHOLE }
    }
}

impl Editor {
    /// Grows the book along the sound lines of an archive, plays them on to proofs, and searches
    /// more deeply near them. The most played and most nearly best lines come first.
    ///
    /// The book is saved as it grows. If the job is stopped or killed, the same call resumes it.
    pub fn follow(
        &mut self,
        popularity: &Popularity,
        goal: Goal,
        stop: &Stop,
        mut observe: impl FnMut(Progress) + Send,
    ) -> Result<()> {
        let started = Instant::now();
        let is_over =
            || stop.is_stopped() || goal.time.is_some_and(|time| started.elapsed() >= time);
        let first_len = self.graph.len();
        let size = goal.size.unwrap_or(usize::MAX);
        let mut progress = Progress::default();
        let mut saved_at = started;
        loop {
            let links = self.settle(&mut progress)?;
            let len = self.graph.len();
            let by_size = (len - first_len) as f64 / size.saturating_sub(first_len).max(1) as f64;
            let by_time = goal.time.map_or(0.0, |time| started.elapsed().div_duration_f64(time));
            progress.share = by_size.max(by_time).min(1.0);
            progress.positions = self.positions();
            observe(progress);
            if is_over() || len >= size {
                break;
            }
            if saved_at.elapsed() >= SAVE_EVERY {
                self.save()?;
                saved_at = Instant::now();
            }
            let planner = Planner::new(&self.graph, &links, popularity, self.depths(), goal.shard);
            let tasks = self.plan(planner)?;
            if tasks.is_empty() {
                break;
            }
            let nodes = self.carry_out(&tasks, goal.shard, &is_over)?;
            progress.searches += nodes.len() as u64;
            // A node that was searched again replaces the old one, as its search is the deeper.
            self.graph.nodes.extend(nodes);
            self.graph.sort();
        }
        self.save()
    }

    /// Marks every estimate as outdated, so that [`Self::follow`] searches it again before it does
    /// anything else. Until then the old value is used. Proofs stay as they are.
    pub fn expire(&mut self) -> Result<()> {
        for node in self.graph.nodes.iter_mut().filter(|node| !node.is_leaf_proven) {
            node.depth = OUTDATED;
        }
        self.save()
    }

    /// How many estimates are marked as outdated.
    pub fn outdated(&self) -> u64 {
        self.graph.nodes.iter().filter(|node| node.is_outdated()).count() as u64
    }

    fn depths(&self) -> Depths {
        Depths(self.search.depth)
    }

    /// How much work the next round does, in searches of the usual depth.
    fn round_budget(&self) -> f64 {
        let len = self.graph.len() as f64;
        let for_planning = len / POSITIONS_PER_SEARCH * self.depths().cost(REFERENCE_DEPTH);
        let for_threads = SHORTEST_ROUND * self.search.batch.threads() as f64;
        for_planning.min(len / FEWEST_POSITIONS_PER_SEARCH).max(for_threads)
    }

    /// The planner needs an engine to evaluate moves, and the batch lends one for a single job.
    fn plan(&self, planner: Planner) -> Result<Vec<Task>> {
        let mut tasks = Vec::new();
        self.search.batch.run(
            std::iter::once(planner),
            |engine, planner| planner.plan(engine, self.round_budget()),
            |planned| {
                tasks = planned;
                Ok(())
            },
        )?;
        Ok(tasks)
    }

    /// Runs the tasks, and returns the nodes that they searched. No task starts once `is_over`
    /// returns true.
    fn carry_out(
        &self,
        tasks: &[Task],
        shard: Shard,
        is_over: &(impl Fn() -> bool + Sync),
    ) -> Result<Vec<Node>> {
        let context = Context { graph: &self.graph, depths: self.depths(), shard };
        let mut nodes = Vec::new();
        self.search.batch.run(
            tasks.iter().take_while(|_| !is_over()),
            |engine, &task| context.run(engine, task, is_over),
            |searched| {
                nodes.extend(searched);
                Ok(())
            },
        )?;
        Ok(nodes)
    }

    /// Completes the book: it finds the leaves that are missing, and backs the values up. A new
    /// leaf gets at most the usual depth, since a later round searches it more deeply if it
    /// matters.
    fn settle(&mut self, progress: &mut Progress) -> Result<Links> {
        let links = Links::of(&self.graph);
        let leafless = links.drop_stale_leaves(&mut self.graph);
        let depths = self.depths();
        let task = |&at: &usize| {
            let node = &self.graph.nodes[at];
            let depth = u32::from(node.depth).clamp(depths.shallow(), depths.usual());
            Task { board: node.board(), work: Work::Leaf(depth) }
        };
        let tasks: Vec<_> = leafless.iter().map(task).collect();
        let nodes = self.carry_out(&tasks, Shard::WHOLE, &|| false)?;
        progress.searches += nodes.len() as u64;
        for (at, node) in leafless.into_iter().zip(nodes) {
            self.graph.nodes[at] = Node { games: self.graph.nodes[at].games, ..node };
        }
        links.back_up(&mut self.graph);
        Ok(links)
    }
}
