//! The actions that need only the rules and the formats.

use std::io::Cursor;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use outflank_core::Color;
use outflank_core::error::{At, Result, bail};
use outflank_records::{ReadOptions, Reader, Record, Results, Verdict};
use outflank_study::{LEVELS, practice, rating};
use serde_json::{Map, Value, json};

use super::uploads::{File, decoded, zipped};
use crate::board;
use crate::records::{Games, written};
use crate::request::Request;
use crate::rows::{html, joined, names, results};
use crate::service::Service;
use crate::worker::Worker;

pub(super) fn about(worker: &mut Worker, _: &Request) -> Result<Value> {
    let Service { settings, input, started, .. } = &*worker.service;
    Ok(json!({
        "name": "Outflank",
        "version": env!("CARGO_PKG_VERSION"),
        "levels": [LEVELS.start(), LEVELS.end()],
        "endgames": [practice::EMPTIES.start(), practice::EMPTIES.end()],
        "level": settings.effort.level,
        "scoring": settings.scoring.name(),
        "archive": worker.service.has_archive(),
        "input": input.len(),
        "started": started,
        "human": settings.human,
        "opens_like": worker.service.opens_like,
    }))
}

pub(super) fn position(worker: &mut Worker, request: &Request) -> Result<Value> {
    let game = request.position()?;
    let position = game.position();
    let scoring = request.scoring()?.unwrap_or(worker.service.settings.scoring);
    Ok(json!({
        "board": position.squares_text(['X', 'O', '-']),
        "side": position.side().to_string(),
        "black": position.count(Color::Black),
        "white": position.count(Color::White),
        "empties": position.empties(),
        "legal": position.legal_moves().map(|played| played.to_string()).collect::<Value>(),
        "result": position.result(scoring),
        "announcement": position.announcement(scoring),
        "opening": worker.service.openings.of_game(&game),
    }))
}

pub(super) fn opening(_: &mut Worker, request: &Request) -> Result<Value> {
    let mut rng = request.get("seed")?.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed);
    let game = rng.choice(rating::openings()).unwrap_or_default();
    Ok(json!({ "moves": names(game.moves()) }))
}

pub(super) fn match_score(_: &mut Worker, request: &Request) -> Result<Value> {
    let mut own = Results::default();
    let mut record = Record::default();
    for margin in request.need::<Vec<i8>>("margins")? {
        board::check_margin(margin.into())?;
        record.verdict = Some(Verdict::Margin(margin.into()));
        own.add(&record, Color::Black);
    }
    let more = json!({
        "points": [own.points(), own.reversed().points()],
        "discs": own.discs() as i64,
        "lead": own.lead() as i8,
    });
    Ok(joined([results(&own), more]))
}

pub(super) fn read(_: &mut Worker, request: &Request) -> Result<Games> {
    let mut options = ReadOptions::default();
    options.format = request.parsed("format")?;
    options.encoding = request.parsed("encoding")?;
    options.side = request.color()?;
    options.quiet = true;
    let text = request.get::<&str>("text")?;
    let base64 = request.get::<&str>("base64")?;
    let files = request.get::<Vec<File>>("files")?;
    let of_bytes = |bytes| Reader::of_stream(Cursor::new(bytes), "", options);
    let reader = match (text, base64, files) {
        (Some(text), None, None) => Reader::of_text(text, options),
        (None, Some(base64), None) => of_bytes(decoded(base64)?)?,
        (None, None, Some(files)) => of_bytes(zipped(&files).at("`files`")?)?,
        _ => bail!("read needs one of `text`, `base64` and `files`"),
    };
    Games::gather(reader.map(|entry| entry.record))
}

pub(super) fn input(worker: &mut Worker, _: &Request) -> Result<Games> {
    Ok(worker.service.input.clone())
}

pub(super) fn write(_: &mut Worker, request: &Request) -> Result<Value> {
    let mut record = request.game()?;
    if let Some(notes) = request.record("notes")? {
        record = board::with_notes(record, &notes).at("`notes`")?;
    }
    let format = request.need::<&str>("format")?;
    let (bytes, warnings) = written(&record, format.parse().at("`format`")?)?;
    let text = str::from_utf8(&bytes).ok().filter(|text| !text.contains('\0'));
    Ok(json!({ "text": text, "base64": BASE64_STANDARD.encode(&bytes), "warnings": warnings }))
}

pub(super) fn page(_: &mut Worker, request: &Request) -> Result<Value> {
    let review = request.need::<Map<String, Value>>("review")?;
    Ok(json!({ "page": html::whole_page(review.into(), &request.game()?)? }))
}
