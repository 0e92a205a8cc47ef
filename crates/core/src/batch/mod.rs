//! Runs many searches: small ones side by side, and large ones in turn with all threads on each.

mod shard;
mod spread;

use std::fmt;

pub use shard::Shard;
use spread::spread;

use crate::engine::{Engine, Options};
use crate::error::Result;
use crate::rules::Position;
use crate::search::{Limits, Setup};

/// Up to this many empties, one thread for each solve is faster than all threads on one solve.
const SMALL_PROOF: u32 = 19;

/// Runs many independent jobs on all the threads of its [`Options`], and delivers their results in
/// order, each as soon as those before it are done. The jobs may be endless, or arrive slowly.
///
/// Every job gets a cleared engine. When each job has one thread, results do not depend on the
/// number of threads, up to 32. An error from `deliver` ends the batch. So does a panic, which is
/// then raised again in the caller.
///
/// ```
/// # use outflank_core as outflank;
/// use outflank::{Batch, Game, Limits, Options};
///
/// let game: Game = "f5d6c3d3c4".parse()?;
/// let mut scores = Vec::new();
/// Batch::new(&Options::default())?.run(
///     game.positions(),
///     |engine, position| engine.search(&position, &Limits::default().depth(4)).score(),
///     |score| Ok(scores.push(score)),
/// )?;
/// assert_eq!(scores.len(), 6);
/// # Ok::<(), outflank::Error>(())
/// ```
#[derive(Clone)]
pub struct Batch(Setup);

impl Batch {
    /// Fails if the options are out of range or the weights cannot be read.
    pub fn new(options: &Options) -> Result<Self> {
        options.setup().map(Self)
    }

    /// The number of threads that the batch uses.
    pub fn threads(&self) -> usize {
        self.0.threads
    }

    /// Text that tells its weights from others.
    #[doc(hidden)]
    pub fn weights_name(&self) -> String {
        format!("{:08x}", self.0.weights.checksum())
    }

    /// Gives each job one thread, and a 32nd of the hash table that the options ask for. More than
    /// 32 threads share that size evenly.
    pub fn run<J: Send, T: Send>(
        &self,
        jobs: impl Iterator<Item = J> + Send,
        work: impl Fn(&mut Engine, J) -> T + Sync,
        deliver: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let afresh = |engine: &mut Engine, job| {
            engine.clear();
            work(engine, job)
        };
        let new_engine = || Engine::with_setup(&self.0.for_one_thread());
        spread(self.threads(), new_engine, jobs, afresh, deliver)
    }

    /// Like [`Self::run`], but a job for which `is_large` is true gets all threads and the whole
    /// table.
    pub fn run_mixed<J: Send, T: Send>(
        &self,
        jobs: impl Iterator<Item = J> + Send,
        is_large: impl Fn(&J) -> bool + Sync,
        work: impl Fn(&mut Engine, J) -> T + Sync,
        mut deliver: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let mut jobs = jobs.peekable();
        let mut whole = None;
        while jobs.peek().is_some() {
            if let Some(job) = jobs.next_if(&is_large) {
                let engine = match &mut whole {
                    Some(engine) => engine,
                    None => whole.insert(Engine::with_setup(&self.0)?),
                };
                engine.clear();
                deliver(work(engine, job))?;
            } else {
                // The large table is freed first, so that the small ones do not add to the memory.
                whole = None;
                let small = std::iter::from_fn(|| jobs.next_if(|job| !is_large(job)));
                self.run(small, &work, &mut deliver)?;
            }
        }
        Ok(())
    }

    /// Whether a search is best given all threads: it has no limit, and is far from the end.
    pub fn is_large(position: &Position, limits: &Limits) -> bool {
        !limits.is_bounded() && position.empties() > SMALL_PROOF
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("threads", &self.threads()).finish_non_exhaustive()
    }
}

/// Like [`Batch::run`], but each job gets a `Searcher` instead of an `Engine`, as training needs.
pub fn in_order<J: Send, T: Send>(
    setup: &Setup,
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut crate::search::Searcher, J) -> T + Sync,
    deliver: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    let afresh = |searcher: &mut crate::search::Searcher, job| {
        searcher.clear();
        work(searcher, job)
    };
    let new_searcher = || crate::search::Searcher::new(&setup.for_one_thread());
    spread(setup.threads, new_searcher, jobs, afresh, deliver)
}
