//! The library's face: an engine that searches and solves positions.

use std::path::PathBuf;

use crate::cpu::AnyKernel;
use crate::error::{Result, bail};
use crate::eval::Weights;
use crate::rules::Position;
use crate::search::{Limits, MAX_HASH_MB, MAX_THREADS, Report, Searcher, Setup, Stop};

const THREADS_PER_CORE: usize = 8;

/// What an [`Engine`] is built with. By default: all cores, a 256 MB table, the built-in weights.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) threads: usize,
    pub(crate) hash_mb: usize,
    pub(crate) kernel: AnyKernel,
    pub(crate) weights: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
        Self { threads, hash_mb: 256, kernel: AnyKernel::fastest(), weights: None }
    }
}

impl Options {
    /// How many threads work on a search, from 1 to 1024. At most eight are started for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// The size of the hash table in megabytes, from 1 to 1,048,576.
    pub fn hash_mb(self, hash_mb: usize) -> Self {
        Self { hash_mb, ..self }
    }

    /// A file made by `outflank train`, in place of the built-in weights.
    pub fn weights(self, path: impl Into<PathBuf>) -> Self {
        Self { weights: Some(path.into()), ..self }
    }

    pub(crate) fn setup(&self) -> Result<Setup> {
        if !(1..=MAX_THREADS).contains(&self.threads) {
            bail!("the number of threads must be from 1 to {MAX_THREADS}");
        }
        let Some(hash_bytes) =
            self.hash_mb.checked_mul(1 << 20).filter(|_| (1..=MAX_HASH_MB).contains(&self.hash_mb))
        else {
            bail!("the hash size must be from 1 to {MAX_HASH_MB} MB");
        };
        // Threads far beyond the cores only take turns, and cost seconds to start and stop.
        let most_useful = THREADS_PER_CORE * Self::default().threads;
        let weights = Weights::shared(self.weights.as_deref())?;
        Ok(Setup {
            threads: self.threads.min(most_useful),
            hash_bytes,
            kernel: self.kernel,
            weights,
        })
    }
}

/// Searches positions, and keeps what it learns from one search to the next.
pub struct Engine {
    pub(crate) searcher: Searcher,
}

impl Engine {
    /// Fails if the weights cannot be read, or the memory or the threads cannot be had.
    pub fn new(options: &Options) -> Result<Self> {
        Ok(Self { searcher: Searcher::new(&options.setup()?)? })
    }

    /// Proves the score of perfect play, however long that takes.
    pub fn solve(&mut self, position: &Position) -> Report {
        self.search(position, &Limits::default())
    }

    /// Searches until a limit is reached or the position is solved.
    pub fn search(&mut self, position: &Position, limits: &Limits) -> Report {
        self.searcher.run(position.board, limits)
    }

    /// Like [`Self::search`], but `stop` can end it, and `observe` sees each step's result.
    pub fn search_with(
        &mut self,
        position: &Position,
        limits: &Limits,
        stop: &Stop,
        mut observe: impl FnMut(&Report),
    ) -> Report {
        self.searcher.search(position.board, limits, stop, &mut observe)
    }

    /// Forgets all earlier searches. It costs almost nothing.
    pub fn clear(&mut self) {
        self.searcher.clear();
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_far_beyond_the_cores_are_not_started() {
        let started = |threads| Options::default().threads(threads).setup().unwrap().threads;
        assert_eq!(started(1024), (8 * Options::default().threads).min(1024));
        assert_eq!(started(7), 7);
    }
}
