//! The book, the levels, and an agent's place among them.

use std::sync::Mutex;

use outflank::rating::{self, Ladder};
use outflank::{Effort, Error, Position, Settings};
use pyo3::prelude::*;

use crate::engine::{Source, is_brief, options};
use crate::failure::Result;
use crate::rules::{self, Raw, RawGame, action, move_of};
use crate::waiting::{locked, patiently};

/// Action, score, depth, games, and whether the position after it is in the book.
type RawChoice = (u8, f64, u32, u32, bool);
/// A place on the ladder with its interval, and each level met with the games and the score.
type RawRating = (f64, f64, f64, Vec<(u8, u64, f64)>);

fn open(source: Option<Source>) -> Result<outflank::book::Book> {
    Ok(match source {
        None => outflank::book::Book::built_in(),
        Some(Source::Content(bytes)) => outflank::book::Book::from_bytes(bytes),
        Some(Source::Path(path)) => outflank::book::Book::open(path),
    }?)
}

#[pyclass(frozen, module = "outflank._native")]
pub(crate) struct Book(pub(crate) outflank::book::Book);

#[pymethods]
impl Book {
    #[new]
    fn new(source: Option<Source>) -> Result<Self> {
        open(source).map(Self)
    }

    fn positions(&self) -> u64 {
        self.0.positions()
    }

    fn choices(&self, board: Raw) -> Result<Vec<RawChoice>> {
        let choices = self.0.choices(&rules::position(board)?)?.into_iter();
        Ok(choices
            .map(|it| (action(it.played), it.score.discs(), it.depth, it.games, it.linked))
            .collect())
    }
}

#[pyclass(frozen, module = "outflank._native")]
pub(crate) struct Player {
    player: Mutex<outflank::Player>,
    effort: Effort,
}

#[pymethods]
impl Player {
    #[new]
    fn new(
        level: u8,
        seed: Option<u64>,
        use_book: bool,
        book: Option<Source>,
        threads: Option<usize>,
        weights: Option<Source>,
    ) -> Result<Self> {
        let (mut settings, effort) = (Settings::default(), Effort::at_level(level));
        settings.options = options(threads, None, weights)?;
        (settings.effort, settings.seed, settings.use_book) = (effort, seed, use_book);
        let mut player = outflank::Player::new(settings)?;
        if book.is_some() {
            player.set_book(open(book)?);
        }
        Ok(Self { player: player.into(), effort })
    }

    fn choose(&self, py: Python<'_>, board: Raw) -> Result<Option<u8>> {
        let position = rules::position(board)?;
        let is_brief = is_brief(&self.effort.limits(position.empties(), None));
        let report =
            patiently(py, is_brief, |stop| locked(&self.player).choose(&position, None, stop))?;
        Ok(report.best_move().map(action))
    }
}

#[pyfunction]
pub(crate) fn openings() -> Vec<(RawGame, Raw)> {
    rating::openings().iter().map(rules::raw_game).collect()
}

/// `agent` maps a position to an action, and `progress` is told the level and its games so far.
#[pyfunction]
pub(crate) fn rate(
    py: Python<'_>,
    agent: Py<PyAny>,
    pairs: u32,
    seed: u64,
    top: u8,
    progress: Py<PyAny>,
) -> Result<RawRating> {
    // An exception ends the games as an error of the library's, and is then raised as it was.
    let raised = Mutex::new(None);
    let call = |function: &dyn Fn(Python<'_>) -> PyResult<u8>| {
        Python::attach(|py| py.check_signals().and_then(|()| function(py))).map_err(|exception| {
            *locked(&raised) = Some(exception);
            Error::new("an exception was raised")
        })
    };
    let choose = |position: &Position| {
        call(&|py| agent.call1(py, (rules::raw(*position),))?.extract(py)).map(move_of)
    };
    let observe = |level: u8, pairs: &rating::Pairs| {
        call(&|py| progress.call1(py, (level, 2 * pairs.count())).map(|_| 0)).map(drop)
    };
    let outcome =
        py.detach(|| Ladder::default().pairs(pairs).seed(seed).up_to(top).rate(choose, observe));
    if let Some(exception) = locked(&raised).take() {
        return Err(exception.into());
    }
    let rating = outcome?;
    let results = rating.results.iter();
    let results =
        results.map(|(level, pairs)| (*level, 2 * pairs.count(), pairs.score().unwrap_or(0.0)));
    Ok((rating.level, rating.low, rating.high, results.collect()))
}
