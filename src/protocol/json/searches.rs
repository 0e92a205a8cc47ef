//! The actions that ask the engine or its book.

use std::sync::Arc;

use outflank::practice::{self, Endgame};
use outflank::review::Reviewer;
use outflank::{Batch, Clock, Game, Limits, Report};
use serde_json::{Value, json};

use super::Desk;
use super::request::Request;
use crate::analysis::input::Source;
use crate::analysis::positions::{self, Layout, Problem};
use crate::analysis::review::{self, Sheet};
use crate::analysis::sink::Style;
use crate::analysis::{html, names, number};
use crate::error::{Result, bail};

/// From this many empties a proof is in reach, and a book's values would only hold it up.
const PROOF_IN_REACH: u32 = 28;

/// The row of `analyze --json`.
fn row(game: Game, several: bool) -> impl Fn(&Report) -> Value {
    let (position, ply) = (game.position(), game.moves().len());
    let problem = Problem { source: Arc::new(Source::alone(game.into())), position, ply };
    let layout = Layout { style: Style::Json, several, win_loss_draw: false };
    move |report| layout.object(1, &problem, report)
}

pub(super) fn analyze(desk: &mut Desk, request: &Request) -> Result<Value> {
    let (game, effort) = (request.position()?, request.effort(desk.service.settings.effort)?);
    let (position, solve) = (game.position(), request.flag("solve")?);
    let moves = match request.raw("moves") {
        Some(all) if all == "all" => Some(usize::MAX),
        Some(count) if count.as_u64().is_none_or(|count| count == 0) => {
            bail!("`moves`: expected a number from 1, or \"all\"")
        }
        _ => request.get("moves")?,
    };
    if solve && request.effort(Default::default())? != Default::default() {
        bail!("`solve` takes no limits");
    }
    let limits = if solve { Limits::default() } else { effort.limits(position.empties(), None) };
    let limits = limits.lines(moves.unwrap_or(1));
    let wants_book = request.flag("book")? && !(solve && position.empties() <= PROOF_IN_REACH);
    let (plain, has_lines) = (row(game, moves.is_some()), request.flag("lines")?);
    let row = |report: &Report| {
        let mut fields = plain(report);
        let scored = fields.get_mut("moves").and_then(Value::as_array_mut).filter(|_| has_lines);
        for (fields, line) in scored.into_iter().flatten().zip(&report.lines) {
            fields["pv"] = names(&line.moves).into();
        }
        fields
    };
    let streams = request.flag("progress")?;
    let observe = |report: &Report| {
        if streams && report.pending().is_none() {
            request.progress(row(report));
        }
    };
    desk.with_book(|desk, book| {
        let (engine, stop) = (desk.player()?.engine(), &request.stop);
        let book = book.filter(|_| wants_book);
        Ok(row(&outflank::book::search(book, engine, &position, &limits, stop, observe)))
    })
}

pub(super) fn choose(desk: &mut Desk, request: &Request) -> Result<Value> {
    let (game, effort) = (request.position()?, request.effort(desk.service.settings.effort)?);
    let increment = request.seconds("increment")?.unwrap_or_default();
    let clock = request.seconds("clock")?.map(|left| Clock::new(left, increment));
    let (seed, player) = (request.get::<u64>("seed")?, desk.player()?);
    player.set_effort(effort)?;
    seed.map(|seed| player.set("seed", &seed.to_string())).transpose()?;
    let report = player.choose(&game.position(), clock, &request.stop);
    Ok(row(game, false)(&report))
}

pub(super) fn endgame(desk: &mut Desk, request: &Request) -> Result<Value> {
    request.within("empties", practice::EMPTIES)?;
    let (empties, seed) = (request.need("empties")?, request.get("seed")?);
    let seed = seed.unwrap_or_else(|| fastrand::u32(..).into());
    let engine = desk.player()?.engine();
    Ok(match practice::endgame(engine, empties, seed, &request.stop)? {
        Some(Endgame { position, score, .. }) => {
            json!({ "position": position.to_string(), "score": number(score), "seed": seed })
        }
        None => json!({}),
    })
}

pub(super) fn book(desk: &mut Desk, request: &Request) -> Result<Value> {
    let position = request.position()?.position();
    let choices = desk.with_book(|_, book| book.map_or(Ok(vec![]), |it| it.choices(&position)))?;
    Ok(json!({ "moves": choices.iter().map(positions::book_move).collect::<Value>() }))
}

pub(super) fn review(desk: &mut Desk, request: &Request) -> Result<Value> {
    let (source, exact) = (Source::alone(request.game()?), request.within("exact", 0..=64)?);
    let reviewer = Reviewer::default().effort(request.effort(desk.service.settings.effort)?);
    let reviewer = exact.into_iter().fold(reviewer, Reviewer::exact);
    let [wants_book, wants_page, streams] = ["book", "page", "progress"].map(|it| request.flag(it));
    let (wants_book, wants_page, streams) = (wants_book?, wants_page?, streams?);
    let batch = Batch::new(&desk.service.settings.options)?;
    let review = desk.with_book(|_, book| {
        let reviewer = book.filter(|_| wants_book).into_iter().fold(reviewer, Reviewer::book);
        reviewer.review_in(&batch, &source.record.game, &request.stop, |judged| {
            if streams {
                request.progress(review::move_object(judged));
            }
        })
    })?;
    let Some(review) = review else { return Ok(json!({})) };
    let sheet = Sheet::new(1, &source, &review, exact, &desk.service.openings);
    let mut fields = sheet.object();
    if wants_page {
        let mut page = Vec::new();
        html::begin(&mut page).and_then(|()| html::add(&mut page, &sheet))?;
        html::end(&mut page)?;
        fields["page"] = String::from_utf8_lossy(&page).into();
    }
    Ok(fields)
}
