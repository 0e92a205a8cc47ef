//! One player's season.

use std::path::PathBuf;
use std::sync::Mutex;

use outflank::coach::{Group, Puzzle, RecurringMistake, Season, SeasonGame, Spot};
use outflank::review::{ReviewFolder, Reviewer};
use outflank::{Batch, Color};
use pyo3::prelude::*;

use crate::failure::Result;
use crate::records::{Record, ResultsFields};
use crate::review::JudgementFields;
use crate::rules::{Board, names};
use crate::waiting::{locked, with_progress};

#[derive(IntoPyObject)]
struct GroupFields {
    name: String,
    indices: Vec<usize>,
    results: ResultsFields,
    losses: [Option<f64>; 3],
}

impl From<Group> for GroupFields {
    fn from(Group { name, games, results, losses, .. }: Group) -> Self {
        Self { name, indices: games, results: results.into(), losses }
    }
}

#[derive(IntoPyObject)]
struct GameFields {
    record: Record,
    as_black: bool,
    opening: Option<String>,
    losses: [Option<f64>; 3],
}

#[derive(IntoPyObject)]
struct SpotFields<'py> {
    index: usize,
    judgement: JudgementFields<'py>,
}

#[derive(IntoPyObject)]
struct RecurringFields<'py> {
    loss: f64,
    spots: Vec<SpotFields<'py>>,
}

#[derive(IntoPyObject)]
struct PuzzleFields {
    board: Board,
    played: String,
    line: Vec<String>,
}

#[derive(IntoPyObject)]
pub(crate) struct SeasonFields<'py> {
    whole: GroupFields,
    games: Vec<GameFields>,
    periods: Vec<GroupFields>,
    as_black: Vec<GroupFields>,
    as_white: Vec<GroupFields>,
    recurring: Vec<RecurringFields<'py>>,
    thrown_endgames: Vec<SpotFields<'py>>,
    puzzles: Vec<PuzzleFields>,
}

/// Where the program keeps its reviews.
#[pyfunction]
pub(crate) fn review_folder() -> Result<PathBuf> {
    Ok(outflank::data_folder::reviews_path()?)
}

/// Reviews a season and describes it. `progress` is told how many reviews are done, and of how many.
pub(crate) fn review<'py>(
    py: Python<'py>,
    mut season: Season,
    reviewer: Reviewer,
    batch: &Batch,
    kept: Option<PathBuf>,
    progress: Py<PyAny>,
) -> Result<SeasonFields<'py>> {
    let kept = kept.map(ReviewFolder::new);
    let counts = Mutex::new((0, 0));
    let observe = |done, total| *locked(&counts) = (done, total);
    let report = |py: Python| {
        // The counts are copied first, so that the reviews go on while the caller's function runs.
        let counts = *locked(&counts);
        progress.call1(py, counts).map(drop)
    };
    with_progress(
        py,
        |stop| season.review(reviewer, batch, kept.as_ref(), stop, observe),
        report,
    )??;
    report(py)?;

    let groups = |groups: Vec<Group>| groups.into_iter().map(Into::into).collect();
    let spots = |spots: &[Spot]| {
        let fields = |spot: &Spot| {
            Ok(SpotFields { index: spot.game, judgement: JudgementFields::of(py, spot.judged)? })
        };
        spots.iter().map(fields).collect::<PyResult<Vec<_>>>()
    };
    let recurring =
        |it: &RecurringMistake| Ok(RecurringFields { loss: it.loss, spots: spots(&it.spots)? });
    let game = |game: &SeasonGame| GameFields {
        record: Record(game.record.clone()),
        as_black: game.color == Color::Black,
        opening: game.opening.clone(),
        losses: game.losses(),
    };
    let puzzle = |puzzle: Puzzle| PuzzleFields {
        board: Board(puzzle.position),
        played: puzzle.played.to_string(),
        line: names(&puzzle.line),
    };
    Ok(SeasonFields {
        whole: season.whole().into(),
        games: season.games.iter().map(game).collect(),
        periods: groups(season.periods()),
        as_black: groups(season.openings(Color::Black)),
        as_white: groups(season.openings(Color::White)),
        recurring: season.recurring_mistakes().iter().map(recurring).collect::<PyResult<_>>()?,
        thrown_endgames: spots(&season.thrown_endgames())?,
        puzzles: season.puzzles().into_iter().map(puzzle).collect(),
    })
}
