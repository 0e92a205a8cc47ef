//! The engine's playing levels, and rating an agent against them.

use std::sync::Mutex;

use outflank::human::Habits;
use outflank::rating::{self, Ladder};
use outflank::{Effort, Error, Move, Position, Settings, Stop};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::archive::Archive;
use crate::arguments::{Source, options};
use crate::book;
use crate::failure::Result;
use crate::rules::{Board, GameFields, move_of};
use crate::waiting::{interruptible, locked, run_search};

/// How a player chooses its moves.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct StyleFields<'py> {
    level: u8,
    human: Option<u8>,
    opens_like: Option<(Bound<'py, Archive>, String)>,
}

#[pyclass(frozen, module = "outflank._native")]
pub(crate) struct Player {
    player: Mutex<outflank::Player>,
    effort: Effort,
}

/// A seed from the operating system. A generator in this process would not do, because every
/// forked child gets a copy of its state.
fn fresh_seed() -> PyResult<u64> {
    getrandom::u64()
        .map_err(|cause| PyOSError::new_err(format!("there is no random seed: {cause}")))
}

#[pymethods]
impl Player {
    #[new]
    fn new(
        style: StyleFields<'_>,
        seed: Option<u64>,
        use_book: bool,
        book: Option<Source>,
        threads: Option<usize>,
        weights: Option<Source>,
    ) -> Result<Self> {
        let effort = Effort::at_level(style.level);
        let mut settings = Settings::default();
        settings.options = options(threads, None, weights)?;
        settings.effort = effort;
        settings.human = style.human;
        settings.seed = Some(seed.map_or_else(fresh_seed, Ok)?);
        settings.use_book = use_book;
        let mut player = outflank::Player::new(settings)?;
        if book.is_some() {
            player.set_book(book::open(book)?);
        }
        if let Some((archive, name)) = style.opens_like {
            player.set_habits(Some(Habits::of(&archive.get().0, &name)?));
        }
        Ok(Self { player: player.into(), effort })
    }

    fn chances(&self, py: Python<'_>, board: Board) -> Result<Option<Vec<(String, f64)>>> {
        let chances = interruptible(py, |stop| locked(&self.player).chances(&board.0, stop))?;
        let named = |(played, chance): (Move, f64)| (played.to_string(), chance);
        Ok(chances.map(|chances| chances.into_iter().map(named).collect()))
    }

    fn choose(&self, py: Python<'_>, board: Board) -> Result<Option<String>> {
        let limits = self.effort.limits(board.0.empties(), None);
        let choose = |stop: &Stop| locked(&self.player).choose(&board.0, None, stop);
        Ok(run_search(py, &limits, choose)?.best_move().map(|played| played.to_string()))
    }
}

#[pyfunction]
pub(crate) fn openings() -> Vec<GameFields> {
    rating::openings().iter().map(GameFields::of).collect()
}

#[derive(IntoPyObject)]
struct LevelResultFields {
    level: u8,
    games: u64,
    score: f64,
}

#[derive(IntoPyObject)]
pub(crate) struct RatingFields {
    level: f64,
    low: f64,
    high: f64,
    results: Vec<LevelResultFields>,
}

/// Calls Python from within the library. An exception becomes an error that ends the library's
/// work, and is kept so that it can then be raised unchanged.
#[derive(Default)]
struct Callbacks {
    raised: Mutex<Option<PyErr>>,
}

impl Callbacks {
    fn call<T>(
        &self,
        call: impl FnOnce(Python<'_>) -> PyResult<T>,
    ) -> std::result::Result<T, Error> {
        Python::attach(|py| py.check_signals().and_then(|()| call(py))).map_err(|exception| {
            *locked(&self.raised) = Some(exception);
            Error::new("an exception was raised")
        })
    }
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
) -> Result<RatingFields> {
    let callbacks = Callbacks::default();
    let choose = |position: &Position| {
        callbacks.call(|py| agent.call1(py, (Board(*position),))?.extract(py)).map(move_of)
    };
    let observe = |level: u8, pairs: &rating::Pairs| {
        callbacks.call(|py| progress.call1(py, (level, 2 * pairs.count())).map(drop))
    };
    let outcome =
        py.detach(|| Ladder::default().pairs(pairs).seed(seed).up_to(top).rate(choose, observe));
    if let Some(exception) = locked(&callbacks.raised).take() {
        return Err(exception.into());
    }
    let rating = outcome?;
    let results = rating.results.iter().map(|(level, pairs)| LevelResultFields {
        level: *level,
        games: 2 * pairs.count(),
        score: pairs.score().unwrap_or(0.0),
    });
    Ok(RatingFields {
        level: rating.level,
        low: rating.low,
        high: rating.high,
        results: results.collect(),
    })
}
