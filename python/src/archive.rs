//! Archives of games, and the names of openings.

use std::path::PathBuf;

use outflank::Effort;
use outflank::archive::{Branch, Continuation, Exploration, Filter, Reach};
use outflank::coach::Season;
use outflank::opening::Openings;
use outflank::record::ReadOptions;
use pyo3::prelude::*;

use crate::arguments::{LimitFields, Source};
use crate::book::Book;
use crate::engine::Engine;
use crate::failure::Result;
use crate::records::{Record, ResultsFields, reader};
use crate::review::reviewer;
use crate::rules::{Board, GameFields, color};
use crate::season::{self, SeasonFields};
use crate::waiting::{interruptible, locked};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct FilterFields {
    player: Option<String>,
    as_black: Option<bool>,
    first_year: Option<u16>,
    last_year: Option<u16>,
}

impl FilterFields {
    fn filter(&self) -> Filter {
        let mut filter = Filter::default();
        if let Some(player) = &self.player {
            filter = filter.player(player);
        }
        if let Some(is_black) = self.as_black {
            filter = filter.color(color(is_black));
        }
        if let Some((first, last)) = self.first_year.zip(self.last_year) {
            filter = filter.years(first..=last);
        }
        filter
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct ReachFields {
    plies: u32,
    min_games: Option<u32>,
}

/// How the games of a season are reviewed.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct ReviewingFields {
    limits: LimitFields,
    kept: Option<PathBuf>,
    progress: Py<PyAny>,
}

#[derive(IntoPyObject)]
struct ContinuationFields {
    #[pyo3(item("move"))]
    played: String,
    results: ResultsFields,
    player_results: Option<ResultsFields>,
    score: Option<f64>,
}

impl ContinuationFields {
    fn of(next: &Continuation) -> Self {
        Self {
            played: next.played.to_string(),
            results: next.results.into(),
            player_results: next.player_results.map(Into::into),
            score: next.value.as_ref().map(|line| line.score.discs()),
        }
    }
}

#[derive(IntoPyObject)]
pub(crate) struct ExplorationFields {
    results: ResultsFields,
    player_results: Option<ResultsFields>,
    moves: Vec<ContinuationFields>,
    /// The indices of the games in the archive, the latest game first.
    indices: Vec<usize>,
}

#[derive(IntoPyObject)]
struct DepartureFields {
    best: String,
    loss: f64,
}

#[derive(IntoPyObject)]
pub(crate) struct BranchFields {
    #[pyo3(item("move"))]
    played: String,
    results: ResultsFields,
    score: Option<f64>,
    departure: Option<DepartureFields>,
    transposes: bool,
    branches: Vec<BranchFields>,
}

impl BranchFields {
    fn of(branch: &Branch) -> Self {
        Self {
            played: branch.played.to_string(),
            results: branch.results.into(),
            score: branch.score.map(|score| score.discs()),
            departure: branch
                .departure
                .map(|(best, loss)| DepartureFields { best: best.to_string(), loss: loss.discs() }),
            transposes: branch.transposes,
            branches: branch.branches.iter().map(Self::of).collect(),
        }
    }
}

#[pyclass(frozen, module = "outflank._native")]
pub(crate) struct Archive(pub(crate) outflank::archive::Archive);

#[pymethods]
impl Archive {
    /// Reads the sources. A bad record is logged and skipped.
    #[new]
    #[pyo3(signature = (sources, encoding = None))]
    fn new(py: Python<'_>, sources: Vec<Source>, encoding: Option<&str>) -> Result<Self> {
        let mut options = ReadOptions::default();
        options.encoding = encoding.map(str::parse).transpose()?;
        options.quiet_about_games = true;
        interruptible(py, |stop| {
            // The sources are opened one at a time, as a process may only have so many open files.
            let mut failure = None;
            let readers = sources.into_iter().map_while(|source| {
                reader(source, options).map_err(|cause| failure = Some(cause)).ok()
            });
            let entries = readers.flatten().take_while(|_| !stop.is_stopped());
            let records = entries
                .filter_map(|entry| entry.record.inspect_err(|cause| log::warn!("{cause}")).ok());
            let archive = Self(records.collect());
            failure.map_or(Ok(archive), Err)
        })?
    }

    fn games(&self) -> usize {
        self.0.len()
    }

    fn record(&self, index: usize) -> Option<Record> {
        self.0.get(index).map(Record)
    }

    fn explore(
        &self,
        py: Python<'_>,
        board: Board,
        among: FilterFields,
        engine: &Engine,
        book: Option<&Book>,
    ) -> Result<ExplorationFields> {
        let book = book.map(|book| &book.0);
        interruptible(py, |stop| {
            let mut found = self.0.select(&among.filter())?.explore(&board.0);
            found.evaluate(&mut locked(&engine.engine), book, Effort::default(), stop);
            Ok(ExplorationFields {
                results: found.results.into(),
                player_results: found.player_results.map(Into::into),
                moves: found.moves.iter().map(ContinuationFields::of).collect(),
                indices: found.latest(usize::MAX).iter().map(|hit| hit.index).collect(),
            })
        })?
    }

    fn season<'py>(
        &self,
        py: Python<'py>,
        among: FilterFields,
        how: ReviewingFields,
        engine: &Engine,
        book: Option<&Book>,
    ) -> Result<SeasonFields<'py>> {
        let season = Season::of(&self.0.select(&among.filter())?, &Openings::built_in());
        let reviewer = reviewer(how.limits, None, book);
        season::review(py, season, reviewer, &engine.batch, how.kept, how.progress)
    }

    fn repertoire(
        &self,
        py: Python<'_>,
        board: Board,
        among: FilterFields,
        extent: ReachFields,
        engine: &Engine,
        book: Option<&Book>,
    ) -> Result<Vec<BranchFields>> {
        let own_color = color(among.as_black == Some(true));
        let games = self.0.select(&among.filter())?;
        let book = book.map(|book| &book.0);
        let mut reach = Reach::default();
        reach.plies = extent.plies;
        reach.games = extent.min_games;
        let branches = interruptible(py, |stop| {
            let engine = &mut locked(&engine.engine);
            let evaluate =
                |found: &mut Exploration| found.evaluate(engine, book, Effort::default(), stop);
            games.repertoire(&board.0, own_color, reach, evaluate)
        })?;
        Ok(branches.iter().map(BranchFields::of).collect())
    }
}

#[pyfunction]
pub(crate) fn opening_name(game: GameFields, more: Option<PathBuf>) -> Result<Option<String>> {
    let mut openings = Openings::built_in();
    if let Some(path) = more {
        openings.add_file(path)?;
    }
    Ok(openings.of_game(&game.game()?).map(String::from))
}
