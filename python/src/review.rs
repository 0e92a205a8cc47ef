//! Reviews, of one game and summed up over many.

use outflank::opening::Openings;
use outflank::record::Record;
use outflank::review::{Judgement, OpeningCost, PlayerSummary, Review, Reviewer, Summary};
use outflank::{Batch, Game, Stop};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::arguments::LimitFields;
use crate::book::Book;
use crate::failure::Result;
use crate::records::ResultsFields;
use crate::rules::{Board, names};
use crate::waiting::interruptible;

#[derive(IntoPyObject)]
pub(crate) struct JudgementFields<'py> {
    ply: usize,
    number: Option<u32>,
    board: Board,
    #[pyo3(item("move"))]
    played: String,
    score: f64,
    best: String,
    best_score: f64,
    exact: bool,
    from_book: bool,
    line: Vec<String>,
    /// Each move's score by its name, best first.
    choices: Bound<'py, PyDict>,
}

impl<'py> JudgementFields<'py> {
    pub(crate) fn of(py: Python<'py>, judged: &Judgement) -> PyResult<Self> {
        let choices =
            judged.choices.iter().map(|(played, score)| (played.to_string(), score.discs()));
        Ok(Self {
            ply: judged.ply,
            number: judged.number,
            board: Board(judged.position),
            played: judged.played.to_string(),
            score: judged.score.discs(),
            best: judged.best.to_string(),
            best_score: judged.best_score.discs(),
            exact: judged.exact,
            from_book: judged.from_book,
            line: names(&judged.line),
            choices: choices.into_py_dict(py)?,
        })
    }
}

#[derive(IntoPyObject)]
pub(crate) struct ReviewFields<'py> {
    moves: Vec<JudgementFields<'py>>,
    deciding_ply: Option<usize>,
    slid: bool,
}

#[derive(IntoPyObject)]
struct OpeningFields {
    name: String,
    games: u32,
    loss: f64,
}

#[derive(IntoPyObject)]
pub(crate) struct SummaryFields {
    name: String,
    results: ResultsFields,
    opening_loss: Option<f64>,
    midgame_loss: Option<f64>,
    endgame_loss: Option<f64>,
    thrown_away: u32,
    saved: u32,
    openings: Vec<OpeningFields>,
}

impl SummaryFields {
    fn of(player: &PlayerSummary) -> Self {
        let [opening_loss, midgame_loss, endgame_loss] = player.mean_losses();
        let opening = |cost: &OpeningCost| OpeningFields {
            name: cost.name.clone(),
            games: cost.games,
            loss: cost.loss,
        };
        Self {
            name: player.name.clone(),
            results: player.results.into(),
            opening_loss,
            midgame_loss,
            endgame_loss,
            thrown_away: player.thrown_away,
            saved: player.saved,
            openings: player.openings().into_iter().map(opening).collect(),
        }
    }
}

pub(crate) fn reviewer(
    limits: LimitFields,
    exact: Option<u32>,
    book: Option<&Book>,
) -> Reviewer<'_> {
    let mut reviewer = Reviewer::default().effort(limits.effort());
    if let Some(empties) = exact {
        reviewer = reviewer.exact(empties);
    }
    if let Some(book) = book {
        reviewer = reviewer.book(&book.0);
    }
    reviewer
}

pub(crate) fn review<'py>(
    py: Python<'py>,
    batch: &Batch,
    reviewer: Reviewer,
    game: &Game,
) -> Result<ReviewFields<'py>> {
    let work = |stop: &Stop| reviewer.review_in(batch, game, stop, |_| {});
    let review = interruptible(py, work)??.unwrap_or_default();
    let moves = review.moves.iter().map(|judged| JudgementFields::of(py, judged));
    Ok(ReviewFields {
        moves: moves.collect::<PyResult<_>>()?,
        deciding_ply: review.deciding_move().map(|judged| judged.ply),
        slid: review.slid_from().is_some(),
    })
}

pub(crate) fn summarize(
    py: Python<'_>,
    batch: &Batch,
    reviewer: Reviewer,
    records: &[Record],
) -> Result<Vec<SummaryFields>> {
    let mut summary = Summary::default();
    let openings = Openings::built_in();
    let games = records.iter().map(|record| (record, record.clone()));
    let add = |record: &Record, review: Review| {
        summary.add(record, &review, &openings);
        Ok(())
    };
    interruptible(py, |stop| reviewer.review_records(batch, games, stop, |_| {}, add))??;
    Ok(summary.players().into_iter().map(SummaryFields::of).collect())
}
