//! Searches, batches and reviews.

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use outflank::{Batch, Error, Line, Position, Report, Stop};
use pyo3::prelude::*;

use crate::arguments::{LimitFields, Source, options};
use crate::book::Book;
use crate::failure::Result;
use crate::records::EditedRecord;
use crate::review::{self, ReviewFields, SummaryFields, reviewer};
use crate::rules::{self, ACTIONS, Board, GameFields, action, names};
use crate::waiting::{interruptible, locked, run_search, with_progress};

/// Each job of a batch makes this many evaluations, since a single one is too quick to be worth
/// sending to a thread.
const EVALUATIONS_PER_JOB: usize = 1024;
/// The action reported for a finished game. Python reads it as a signed byte, which makes it -1.
const NO_ACTION: u8 = u8::MAX;

#[derive(IntoPyObject)]
struct LineFields {
    #[pyo3(item("move"))]
    played: String,
    score: f64,
    pv: Vec<String>,
    from_book: bool,
}

impl LineFields {
    /// The line of a finished game has no move, and gives `None`.
    fn of(line: &Line) -> Option<Self> {
        Some(Self {
            played: line.moves.first()?.to_string(),
            score: line.score.discs(),
            pv: names(&line.moves),
            from_book: line.from_book,
        })
    }
}

#[derive(IntoPyObject)]
pub(crate) struct ReportFields {
    score: f64,
    exact: bool,
    depth: u32,
    nodes: u64,
    seconds: f64,
    lines: Vec<LineFields>,
}

/// The columns of a batch's result, as the bytes of NumPy's arrays.
#[derive(Default, IntoPyObject)]
pub(crate) struct Columns {
    score: Vec<u8>,
    action: Vec<u8>,
    exact: Vec<u8>,
    scores: Vec<u8>,
}

impl Columns {
    fn push(&mut self, report: &Report, all_moves: bool) {
        self.score.extend((report.score().discs() as f32).to_ne_bytes());
        self.action.push(report.best_move().map_or(NO_ACTION, action));
        self.exact.push(report.is_exact().into());
        if all_moves {
            let mut row = [f32::NAN; ACTIONS];
            for line in &report.lines {
                if let Some(&played) = line.moves.first() {
                    row[usize::from(action(played))] = line.score.discs() as f32;
                }
            }
            self.scores.extend(bytemuck::cast_slice::<f32, u8>(&row));
        }
    }
}

#[pyclass(frozen, module = "outflank._native")]
pub(crate) struct Engine {
    pub(crate) engine: Mutex<outflank::Engine>,
    pub(crate) batch: Batch,
}

#[pymethods]
impl Engine {
    #[new]
    fn new(
        py: Python<'_>,
        threads: Option<usize>,
        hash_mb: Option<usize>,
        weights: Option<Source>,
    ) -> Result<Self> {
        py.detach(|| {
            let options = options(threads, hash_mb, weights)?;
            Ok(Self {
                engine: outflank::Engine::new(&options)?.into(),
                batch: Batch::new(&options)?,
            })
        })
    }

    fn clear(&self, py: Python<'_>) {
        py.detach(|| locked(&self.engine).clear());
    }

    fn evaluate(&self, py: Python<'_>, board: Board) -> f64 {
        py.detach(|| locked(&self.engine).evaluate(&board.0).discs())
    }

    fn search(
        &self,
        py: Python<'_>,
        board: Board,
        limits: LimitFields,
        lines: usize,
        book: Option<&Book>,
    ) -> Result<ReportFields> {
        let limits = limits.limits().lines(lines);
        let book = book.map(|book| &book.0);
        let report = run_search(py, &limits, |stop| {
            outflank::book::search(book, &mut locked(&self.engine), &board.0, &limits, stop, |_| {})
        })?;
        Ok(ReportFields {
            score: report.score().discs(),
            exact: report.is_exact(),
            depth: report.depth,
            nodes: report.nodes,
            seconds: report.elapsed.as_secs_f64(),
            lines: report.lines.iter().filter_map(LineFields::of).collect(),
        })
    }

    /// `progress` is told now and then how many boards are done.
    fn search_many(
        &self,
        py: Python<'_>,
        boards: &[u8],
        limits: LimitFields,
        all_moves: bool,
        progress: Py<PyAny>,
    ) -> Result<Columns> {
        let limits = limits.limits().lines(if all_moves { usize::MAX } else { 1 });
        let positions = rules::positions(boards)?;
        let done = AtomicUsize::new(0);
        let mut columns = Columns::default();
        let work = |stop: &Stop| {
            self.batch.run_mixed(
                positions.iter().take_while(|_| !stop.is_stopped()),
                |position| Batch::is_large(position, &limits),
                |engine, position| engine.search_with(position, &limits, stop, |_| {}),
                |report| {
                    columns.push(&report, all_moves);
                    done.fetch_add(1, Relaxed);
                    Ok(())
                },
            )
        };
        with_progress(py, work, |py| progress.call1(py, (done.load(Relaxed),)).map(drop))??;
        Ok(columns)
    }

    fn evaluate_many(&self, py: Python<'_>, boards: &[u8]) -> Result<Vec<u8>> {
        let positions = rules::positions(boards)?;
        let mut scores = Vec::new();
        let evaluate = |engine: &mut outflank::Engine, some: &[Position]| -> Vec<f32> {
            some.iter().map(|position| engine.evaluate(position).discs() as f32).collect()
        };
        let work = |stop: &Stop| {
            let jobs = positions.chunks(EVALUATIONS_PER_JOB).take_while(|_| !stop.is_stopped());
            self.batch.run(jobs, evaluate, |some| {
                scores.extend(bytemuck::cast_slice::<f32, u8>(&some));
                Ok::<(), Error>(())
            })
        };
        interruptible(py, work)??;
        Ok(scores)
    }

    fn review<'py>(
        &self,
        py: Python<'py>,
        game: GameFields,
        limits: LimitFields,
        exact: Option<u32>,
        book: Option<&Book>,
    ) -> Result<ReviewFields<'py>> {
        review::review(py, &self.batch, reviewer(limits, exact, book), &game.game()?)
    }

    fn summarize(
        &self,
        py: Python<'_>,
        games: Vec<EditedRecord<'_>>,
        limits: LimitFields,
        exact: Option<u32>,
        book: Option<&Book>,
    ) -> Result<Vec<SummaryFields>> {
        let games = games.into_iter().map(EditedRecord::into_record).collect::<Result<Vec<_>>>()?;
        review::summarize(py, &self.batch, reviewer(limits, exact, book), &games)
    }
}
