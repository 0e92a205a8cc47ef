//! The actions that value one position, and how much work each of their requests is.

use std::sync::Arc;
use std::time::Duration;

use outflank_core::error::{At, Result, bail};
use outflank_core::{Batch, Game, Limits, Move, Position, Report};
use outflank_study::Effort;
use serde_json::{Value, json};

use crate::request::Request;
use crate::rows::positions::{Layout, Problem};
use crate::rows::{Source, Style, names, number};
use crate::service::Service;
use crate::worker::Worker;

/// With this many empties or fewer, `solve` ignores the book, since it can prove the values.
const PROOF_IN_REACH: u32 = 28;

// A search within any one of these bounds is short: it takes some milliseconds on one thread.
const SHORT_DEPTH: u32 = 10;
const SHORT_NODES: u64 = 100_000;
const SHORT_TIME: Duration = Duration::from_millis(20);
/// A level that solves from this many empties is not short, whatever its depth.
const LONG_PROOF: u32 = 18;

/// How much work a request is, which tells a host how to share out its threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// An analysis that is best given one thread, and that need not wait for longer ones.
    Short,
    /// An analysis that is best given all threads if it is alone, and one if there are many.
    Medium,
    /// Any other request. It needs a worker with the whole engine.
    Large,
}

pub(crate) fn size(request: &Request, service: &Service) -> Size {
    match request.action.as_str() {
        "evaluate" => Size::Short,
        // A bad request keeps its place among the searches of no known size.
        "analyze" => size_of_analysis(request, service).unwrap_or(Size::Large),
        _ => Size::Large,
    }
}

fn size_of_analysis(request: &Request, service: &Service) -> Result<Size> {
    // The position has no say in this, so requests with the same limits keep their order.
    let usual = limits(request, service, LONG_PROOF)?;
    let is_short = usual.max_depth().is_some_and(|depth| depth <= SHORT_DEPTH)
        || usual.max_nodes().is_some_and(|nodes| nodes <= SHORT_NODES)
        || usual.max_time().is_some_and(|time| time <= SHORT_TIME);
    if is_short {
        return Ok(Size::Short);
    }
    let is_large = Batch::is_large(&request.position()?.position(), &usual);
    Ok(if is_large { Size::Large } else { Size::Medium })
}

/// The limits that end an analysis.
fn limits(request: &Request, service: &Service, empties: u32) -> Result<Limits> {
    let own = request.effort(Effort::default())?;
    let has_own = own != Effort::default();
    let solve = request.flag("solve")?;
    if solve && has_own {
        bail!("`solve` takes no limits");
    }
    if !has_own && (solve || request.flag("wld")?) {
        return Ok(Limits::default());
    }
    let effort = if has_own { own } else { service.settings.effort };
    Ok(effort.limits(empties, None))
}

/// The moves to consider, if the request names any. All of them are legal.
fn among(request: &Request, position: &Position) -> Result<Option<Vec<Move>>> {
    let Some(names) = request.get::<Vec<&str>>("among")? else { return Ok(None) };
    if names.is_empty() {
        bail!("`among`: expected at least one move");
    }
    let legal = |name: &str| -> Result<Move> {
        let played = name.parse()?;
        position.play(played)?;
        Ok(played)
    };
    names.into_iter().map(legal).collect::<Result<_>>().map(Some).at("`among`")
}

/// How many moves are to be scored, if the request asks for a list of them.
fn move_count(request: &Request) -> Result<Option<usize>> {
    match request.raw("moves") {
        Some(all) if all == "all" => Ok(Some(usize::MAX)),
        Some(count) if count.as_u64().is_none_or(|count| count == 0) => {
            bail!("`moves`: expected a number from 1, or \"all\"")
        }
        _ => request.get("moves"),
    }
}

/// Turns the reports on one position into rows of `analyze --json`.
pub(super) struct Rows {
    problem: Problem,
    layout: Layout,
    /// Whether each of several moves gets its line.
    has_lines: bool,
}

impl Rows {
    pub(super) fn new(game: Game) -> Self {
        let position = game.position();
        let ply = game.moves().len();
        let problem =
            Problem { source: Arc::new(Source::alone(game.into())), position, ply, window: None };
        let layout = Layout { style: Style::Json, several: false, win_loss_draw: false };
        Self { problem, layout, has_lines: false }
    }

    pub(super) fn of(&self, report: &Report) -> Value {
        let mut fields = self.layout.object(1, &self.problem, report);
        if self.layout.win_loss_draw && !report.is_proven() {
            fields["wld"] = Value::Null;
        }
        if self.has_lines
            && let Some(scored) = fields.get_mut("moves").and_then(Value::as_array_mut)
        {
            for (fields, line) in scored.iter_mut().zip(&report.lines) {
                fields["pv"] = names(&line.moves).into();
            }
        }
        fields
    }
}

pub(super) fn analyze(worker: &mut Worker, request: &Request) -> Result<Value> {
    let game = request.position()?;
    let position = game.position();
    let count = move_count(request)?;
    let is_win_loss_draw = request.flag("wld")?;
    let mut limits =
        limits(request, &worker.service, position.empties())?.lines(count.unwrap_or(1));
    if is_win_loss_draw {
        limits = limits.win_loss_draw();
    }
    if let Some(moves) = among(request, &position)? {
        limits = limits.among(moves);
    }

    let mut rows = Rows::new(game);
    rows.layout.several = count.is_some();
    rows.layout.win_loss_draw = is_win_loss_draw;
    rows.has_lines = request.flag("lines")?;
    let streams = request.flag("progress")?;
    let observe = |report: &Report| {
        if streams && report.pending().is_none() {
            request.progress(rows.of(report));
        }
    };

    let is_provable = !limits.is_bounded() && position.empties() <= PROOF_IN_REACH;
    let wants_book = request.flag("book")? && !is_provable && !is_win_loss_draw;
    let book = if wants_book { worker.book()? } else { None };
    let engine = worker.engine()?;
    let stop = &request.stop;
    let report =
        outflank_study::book::search(book.as_deref(), engine, &position, &limits, stop, observe);
    Ok(rows.of(&report))
}

pub(super) fn evaluate(worker: &mut Worker, request: &Request) -> Result<Value> {
    let position = request.position()?.position();
    let score = worker.engine()?.evaluate(&position);
    Ok(json!({
        "empties": position.empties(),
        "side": position.side().to_string(),
        "score": number(score),
        "exact": position.is_over(),
    }))
}
