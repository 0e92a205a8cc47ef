//! Archives of games, and the names of openings.

use std::path::PathBuf;

use outflank::archive::{Branch, Exploration, Filter, Reach};
use outflank::opening::Openings;
use outflank::record::{ReadOptions, Results};
use outflank::{Color, Effort};
use pyo3::prelude::*;

use crate::engine::{Engine, Source};
use crate::failure::Result;
use crate::player::Book;
use crate::records::{Record, reader};
use crate::rules::{self, Raw, RawGame, action};
use crate::waiting::{locked, patiently};

/// Games, wins, draws, losses and the mean margin.
pub(crate) type RawResults = (u32, u32, u32, u32, Option<f64>);
/// The player, whether as Black, and the first and last year.
type RawFilter = (Option<String>, Option<bool>, Option<(u16, u16)>);
/// The results; each move with its results and value; the indices of the games, the latest first.
type RawExploration = (RawResults, Vec<(u8, RawResults, Option<f64>)>, Vec<usize>);

#[derive(IntoPyObject)]
pub(crate) struct RawBranch(u8, RawResults, Option<f64>, Option<(u8, f64)>, bool, Vec<RawBranch>);

pub(crate) fn results(it: &Results) -> RawResults {
    (it.games, it.wins, it.draws, it.losses, it.mean_margin())
}

fn branch(it: &Branch) -> RawBranch {
    RawBranch(
        action(it.played),
        results(&it.results),
        it.score.map(|score| score.discs()),
        it.departure.map(|(best, loss)| (action(best), loss.discs())),
        it.transposes,
        it.branches.iter().map(branch).collect(),
    )
}

fn color(is_black: bool) -> Color {
    if is_black { Color::Black } else { Color::White }
}

fn filter((player, is_black, years): RawFilter) -> Filter {
    let filter = player.into_iter().fold(Filter::default(), Filter::player);
    let filter = is_black.map(color).into_iter().fold(filter, Filter::color);
    years.into_iter().fold(filter, |filter, (first, last)| filter.years(first..=last))
}

#[pyclass(frozen, module = "outflank._native")]
pub(crate) struct Archive(outflank::archive::Archive);

#[pymethods]
impl Archive {
    /// A bad record is logged and passed over.
    #[new]
    fn new(py: Python<'_>, sources: Vec<Source>) -> Result<Self> {
        let mut options = ReadOptions::default();
        options.quiet = true;
        patiently(py, false, |stop| {
            // One at a time, as a process may open only so many files.
            let mut fault = None;
            let readers = sources.into_iter().map(|source| reader(source, options));
            let entries = readers.map_while(|it| it.map_err(|cause| fault = Some(cause)).ok());
            let entries = entries.flatten().take_while(|_| !stop.is_stopped());
            let records = entries.map(|entry| entry.record.inspect_err(|it| log::warn!("{it}")));
            let archive = Self(records.flatten().collect());
            fault.map_or(Ok(archive), Err)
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
        board: Raw,
        among: RawFilter,
        engine: &Engine,
        book: Option<&Book>,
    ) -> Result<RawExploration> {
        let position = rules::position(board)?;
        patiently(py, false, |stop| {
            let mut found = self.0.select(&filter(among))?.explore(&position);
            let book = book.map(|book| &book.0);
            found.evaluate(&mut locked(&engine.engine), book, Effort::default(), stop);
            let moves = found.moves.iter().map(|it| {
                let value = it.value.as_ref().map(|line| line.score.discs());
                (action(it.played), results(&it.results), value)
            });
            let games = found.latest(usize::MAX).into_iter().map(|hit| hit.index);
            Ok((results(&found.results), moves.collect(), games.collect()))
        })?
    }

    fn repertoire(
        &self,
        py: Python<'_>,
        board: Raw,
        among: RawFilter,
        extent: (u32, Option<u32>),
        engine: &Engine,
        book: Option<&Book>,
    ) -> Result<Vec<RawBranch>> {
        let (position, own) = (rules::position(board)?, color(among.1 == Some(true)));
        let (games, mut reach) = (self.0.select(&filter(among))?, Reach::default());
        (reach.plies, reach.games) = extent;
        let branches = patiently(py, false, |stop| {
            let (engine, book) = (&mut locked(&engine.engine), book.map(|book| &book.0));
            let evaluate =
                |it: &mut Exploration| it.evaluate(engine, book, Effort::default(), stop);
            games.repertoire(&position, own, reach, evaluate)
        })?;
        Ok(branches.iter().map(branch).collect())
    }
}

#[pyfunction]
pub(crate) fn opening_name(game: RawGame, more: Option<PathBuf>) -> Result<Option<String>> {
    let mut openings = Openings::built_in();
    more.iter().try_for_each(|path| openings.add_file(path))?;
    Ok(openings.of_game(&rules::game(game)?).map(String::from))
}
