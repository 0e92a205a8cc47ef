//! Games as JSON, one object a line.

use serde::{Deserialize, Serialize};

use super::{Record, Verdict, next_move_number, replay};
use crate::error::{At, Result, error};
use crate::rules::{Game, Move};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Object {
    black: String,
    white: String,
    event: String,
    date: String,
    /// Black's margin.
    result: Option<f64>,
    finished: bool,
    start: Option<String>,
    moves: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    theoretical: Option<Theory>,
}

#[derive(Serialize, Deserialize)]
struct Theory {
    empties: u8,
    black_discs: u8,
}

pub(super) fn read(line: &str) -> Result<Record> {
    let object: Object =
        serde_json::from_str(line).map_err(|cause| error!("not a game in JSON: {cause}"))?;
    let mut game = object
        .start
        .map(|start| start.parse().at("start"))
        .transpose()?
        .map(Game::new)
        .unwrap_or_default();
    for name in object.moves.ok_or_else(|| error!("not a game in JSON: it has no `moves`"))? {
        let played = name.parse().at(format_args!("move {}", next_move_number(&game)))?;
        replay(&mut game, None, played)?;
    }
    let Object { black, white, event, date, .. } = object;
    let theory = object.theoretical.map(|theory| (theory.empties, theory.black_discs));
    Ok(Record {
        game,
        black,
        white,
        event,
        date,
        verdict: object.result.map(Verdict::Margin),
        theory,
        ..Record::default()
    })
}

pub(super) fn write(record: &Record) -> String {
    let object = Object {
        black: record.black.clone(),
        white: record.white.clone(),
        event: record.event.clone(),
        date: record.date.clone(),
        result: record.outcome().map(Verdict::margin),
        finished: record.game.position().is_over(),
        start: Some(record.game.start().to_string()),
        moves: Some(record.game.moves().iter().map(Move::to_string).collect()),
        theoretical: record.theory.map(|(empties, black_discs)| Theory { empties, black_discs }),
    };
    serde_json::to_string(&object).unwrap_or_default() + "\n"
}
