//! The engine that searches and solves positions, and its options.

mod kernel;
mod options;
#[cfg(feature = "weights-file")]
mod weights_file;

pub use kernel::Kernel;
pub use options::{Options, Weights};

use crate::error::Result;
use crate::rules::{Discs, Position, Score, Square};
use crate::search::{Checkpoint, Limits, ProofCosts, Report, Searcher, Setup, Stop, Watch};

/// Searches positions, and keeps what it learns from one search to the next.
pub struct Engine {
    searcher: Searcher,
}

impl Engine {
    /// Fails if the weights cannot be read, or if allocating memory or starting threads fails.
    pub fn new(options: &Options) -> Result<Self> {
        Self::with_setup(&options.setup()?)
    }

    pub(crate) fn with_setup(setup: &Setup) -> Result<Self> {
        Ok(Self { searcher: Searcher::new(setup)? })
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

    /// See [`Searcher::search_watched`].
    #[doc(hidden)]
    pub fn search_watched(
        &mut self,
        position: &Position,
        limits: &Limits,
        stop: &Stop,
        earlier: Option<&Checkpoint>,
        watcher: impl FnOnce(&Watch) + Send,
    ) -> Result<Report> {
        self.searcher.search_watched(position.board, limits, stop, earlier, watcher)
    }

    /// See [`Searcher::proof_costs`].
    pub(crate) fn proof_costs(&mut self, position: &Position, alpha: Discs) -> ProofCosts {
        self.searcher.proof_costs(position.board, alpha)
    }

    /// The evaluation for the side to move, with no search. A finished game has its result.
    ///
    /// ```
    /// # use outflank_core as outflank;
    /// use outflank::{Engine, Game, Options, Score};
    ///
    /// let wipe_out: Game = "e6f4e3f6g5d6e7f5c5".parse()?;
    /// let score = Engine::new(&Options::default())?.evaluate(&wipe_out.position());
    /// assert_eq!(score, Score::from_discs(-64));
    /// # Ok::<(), outflank::Error>(())
    /// ```
    pub fn evaluate(&mut self, position: &Position) -> Score {
        self.searcher.evaluate(position.board)
    }

    /// Suggests a move to try first. It carries no score, so it cannot spoil a proof.
    pub fn suggest(&mut self, position: &Position, square: Square) {
        self.searcher.suggest(position.board, square);
    }

    /// Builds the tables of the weights now. Otherwise the first search in each phase of the game
    /// waits for them.
    pub fn prepare(&mut self) {
        self.searcher.prepare();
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
