//! The actions that show, change and check a repertoire.

use outflank_core::error::{At, Result, bail, error};
use outflank_core::{Color, Game, Move};
use outflank_study::coach::{Gap, Repertoire};
use outflank_study::review::Reviewer;
use serde_json::{Value, json};

use super::coach;
use crate::records;
use crate::request::Request;
use crate::rows::review::move_object;
use crate::rows::{joined, names};
use crate::worker::Worker;

/// How many gaps an answer lists.
const MOST_GAPS: usize = 10;

fn color(request: &Request) -> Result<Color> {
    request.color()?.ok_or_else(|| error!("{} needs `color`", request.action))
}

/// A share as a percentage with one decimal.
fn percent(share: f64) -> f64 {
    (1000.0 * share).round() / 10.0
}

pub(super) fn repertoire(worker: &mut Worker, request: &Request) -> Result<Value> {
    let service = &*worker.service;
    let progress = coach::read(&*service.host.storage)?;
    let repertoire = progress.repertoire(color(request)?);
    let game = request.position()?;
    let position = game.position();
    let own_move = |played: Move| json!({ "move": played.to_string(), "comment": repertoire.comment(&position, played) });
    let gap = |gap: Gap| json!({ "line": names(gap.line.moves()), "percent": percent(gap.share) });
    let gaps = repertoire.gaps(service.human_model()?.opening_counts()).into_iter();
    let is_known = |(position, played)| repertoire.moves(&position).contains(&played);
    Ok(json!({
        "size": repertoire.len(),
        "game": records::object(&repertoire.record())?,
        "has_line": game.turns().all(is_known),
        "moves": repertoire.distinct_moves(&position).into_iter().map(own_move).collect::<Value>(),
        "gaps": gaps.take(MOST_GAPS).map(gap).collect::<Value>(),
    }))
}

pub(super) fn add_lines(worker: &mut Worker, request: &Request) -> Result<Value> {
    let color = color(request)?;
    let games = request.need::<Vec<Value>>("games")?;
    let added = coach::change(&worker.service, |progress| {
        let mut added = 0;
        for (number, game) in (1..).zip(&games) {
            let outcome =
                records::parse(game).and_then(|it| progress.repertoire_mut(color).add(&it));
            added += outcome.at(format_args!("game {number}"))?;
        }
        Ok(added)
    })?;
    Ok(json!({ "added": added }))
}

pub(super) fn remove_line(worker: &mut Worker, request: &Request) -> Result<Value> {
    let color = color(request)?;
    let Some((position, played)) = request.position()?.turns().last() else {
        bail!("`position`: it has no move");
    };
    coach::change(&worker.service, |progress| {
        let repertoire = progress.repertoire_mut(color);
        let before = records::object(&repertoire.record())?;
        Ok(json!({ "removed": repertoire.remove(&position, played), "before": before }))
    })
}

/// Checks the lines in a request, and not the stored ones, so that no storage waits for a search.
pub(super) fn unsound(worker: &mut Worker, request: &Request) -> Result<Value> {
    let mut repertoire = Repertoire::new(color(request)?);
    repertoire.add(&request.game()?).at("`game`")?;
    let mut reviewer = Reviewer::default().effort(request.effort(worker.service.review_effort())?);
    let book = worker.review_book()?;
    if let Some(book) = &book {
        reviewer = reviewer.book(book);
    }
    let found = repertoire.unsound_moves(reviewer, worker.engine()?, &request.stop).into_iter();
    let describe = |(line, judged): (Game, _)| {
        joined([json!({ "line": names(line.moves()) }), move_object(&judged)])
    };
    Ok(json!({ "moves": found.map(describe).collect::<Value>() }))
}
