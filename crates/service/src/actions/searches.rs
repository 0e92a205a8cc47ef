//! The actions that ask for a move, an endgame or the book.

use outflank_core::Clock;
use outflank_core::error::Result;
use outflank_study::Effort;
use outflank_study::human::{Habits, STRENGTHS};
use outflank_study::practice::{self, Endgame};
use serde_json::{Value, json};

use super::analysis::Rows;
use super::explorer;
use crate::request::Request;
use crate::rows::number;
use crate::rows::positions;
use crate::worker::Worker;

pub(super) fn choose(worker: &mut Worker, request: &Request) -> Result<Value> {
    let game = request.position()?;
    let service = worker.service.clone();
    let effort = request.effort(service.settings.effort)?;
    let own_human = request.within("human", STRENGTHS)?;
    // A request that says how to play takes nothing of that from the command line.
    let is_as_usual =
        own_human.is_none() && request.effort(Effort::default())? == Effort::default();
    let human = own_human.or(service.settings.human.filter(|_| is_as_usual));
    let usual_player = service.opens_like.as_deref().filter(|_| is_as_usual);
    let habits = match request.get::<&str>("opens_like")?.or(usual_player) {
        Some(name) => Some(Habits::of(&explorer::archive(&service)?.games, name)?),
        None => None,
    };
    let increment = request.seconds("increment")?.unwrap_or_default();
    let clock = request.seconds("clock")?.map(|left| Clock::new(left, increment));
    let seed = request.get::<u64>("seed")?;
    let player = worker.player()?;
    player.set_effort(effort)?;
    if human.is_some() {
        player.set_human_model(service.human_model()?.clone());
    }
    player.set_human(human)?;
    player.set_habits(habits);
    if let Some(seed) = seed {
        player.set("seed", &seed.to_string())?;
    }
    let report = player.choose(&game.position(), clock, &request.stop);
    Ok(Rows::new(game).of(&report))
}

pub(super) fn endgame(worker: &mut Worker, request: &Request) -> Result<Value> {
    request.within("empties", practice::EMPTIES)?;
    let empties = request.need("empties")?;
    let seed = request.get("seed")?.unwrap_or_else(|| fastrand::u32(..).into());
    let engine = worker.player()?.engine();
    Ok(match practice::endgame(engine, empties, seed, &request.stop)? {
        Some(Endgame { position, score, .. }) => {
            json!({ "position": position.to_string(), "score": number(score), "seed": seed })
        }
        None => json!({}),
    })
}

pub(super) fn book(worker: &mut Worker, request: &Request) -> Result<Value> {
    let position = request.position()?.position();
    let choices = worker.book()?.map_or(Ok(vec![]), |book| book.choices(&position))?;
    Ok(json!({ "moves": choices.iter().map(positions::book_move).collect::<Value>() }))
}
