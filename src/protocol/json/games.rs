//! The actions that need only the rules and the formats.

use std::io::Cursor;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use outflank::record::{Format, ReadOptions, Reader, Record, Results, Verdict, Writer};
use outflank::{Color, Error, LEVELS, practice, rating};
use serde_json::{Value, json};

use super::Desk;
use super::request::Request;
use crate::analysis::{joined, names, results};
use crate::error::{At, Result, bail};

/// The most that one answer holds: of games, and of the bytes that they come to.
const MOST_GAMES: usize = 100_000;
const MOST_BYTES: usize = 64 << 20;
/// How many of the errors it spells out.
const MOST_ERRORS: usize = 20;

fn written(record: &Record, format: Format) -> Result<(Vec<u8>, Vec<String>)> {
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes, format)?;
    writer.write(record)??;
    let warnings = writer.finish()?;
    Ok((bytes, warnings))
}

/// A record in our JSON format.
pub(super) fn object(record: &Record) -> Result<Value> {
    serde_json::from_slice(&written(record, Format::Json)?.0).map_err(Error::new)
}

/// The records of an input, and why some could not be read.
#[derive(Default)]
pub(crate) struct Games {
    records: Vec<Record>,
    errors: Vec<String>,
    unreadable: usize,
}

impl Games {
    /// Fails if there is no good record, or too much.
    pub(crate) fn gather(records: impl Iterator<Item = Result<Record>>) -> Result<Self> {
        let (mut games, mut bytes) = (Self::default(), 0);
        for (count, record) in records.enumerate() {
            bytes += record
                .as_ref()
                .map_or(Ok(0), |it| written(it, Format::Json).map(|it| it.0.len()))?;
            if count == MOST_GAMES || bytes > MOST_BYTES {
                bail!(
                    "it has more than the limit of {MOST_GAMES} games or {} MB; open it as an archive",
                    MOST_BYTES >> 20
                );
            }
            match record {
                Ok(record) => games.records.push(record),
                Err(cause) => {
                    games.unreadable += 1;
                    games
                        .errors
                        .extend((games.unreadable <= MOST_ERRORS).then(|| cause.to_string()));
                }
            }
        }
        if games.records.is_empty() {
            bail!("{}", games.errors.first().map_or("it holds no game or position", |it| it));
        }
        Ok(games)
    }

    fn object(&self) -> Result<Value> {
        let games = self.records.iter().map(object).collect::<Result<Value>>()?;
        Ok(joined([
            Value::from_iter([("games", games)]),
            json!({ "unreadable": self.unreadable, "errors": self.errors }),
        ]))
    }
}

pub(super) fn about(desk: &mut Desk, _: &Request) -> Result<Value> {
    let super::Service { settings, archive_files, input, .. } = &*desk.service;
    Ok(json!({
        "name": "Outflank",
        "version": env!("CARGO_PKG_VERSION"),
        "levels": [LEVELS.start(), LEVELS.end()],
        "endgames": [practice::EMPTIES.start(), practice::EMPTIES.end()],
        "level": settings.effort.level,
        "scoring": settings.scoring.name(),
        "archive": !archive_files.is_empty(),
        "input": input.records.len(),
        "started": desk.service.started,
    }))
}

pub(super) fn position(desk: &mut Desk, request: &Request) -> Result<Value> {
    let (game, scoring) = (request.position()?, request.scoring()?);
    let (position, scoring) = (game.position(), scoring.unwrap_or(desk.service.settings.scoring));
    Ok(json!({
        "board": position.squares_text(['X', 'O', '-']),
        "side": position.side().to_string(),
        "black": position.count(Color::Black),
        "white": position.count(Color::White),
        "empties": position.empties(),
        "legal": position.legal_moves().map(|played| played.to_string()).collect::<Value>(),
        "result": position.result(scoring),
        "announcement": position.announcement(scoring),
        "opening": desk.service.openings.of_game(&game),
    }))
}

pub(super) fn opening(_: &mut Desk, request: &Request) -> Result<Value> {
    let mut rng = request.get("seed")?.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed);
    let game = rng.choice(rating::openings()).unwrap_or_default();
    Ok(json!({ "moves": names(game.moves()) }))
}

pub(super) fn tally(_: &mut Desk, request: &Request) -> Result<Value> {
    let (mut own, mut record) = (Results::default(), Record::default());
    for margin in request.need::<Vec<i8>>("margins")? {
        if margin.unsigned_abs() > 64 {
            bail!("`margins`: expected numbers from -64 to 64");
        }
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

pub(super) fn read(_: &mut Desk, request: &Request) -> Result<Value> {
    let mut options = ReadOptions::default();
    (options.format, options.side, options.quiet) =
        (request.parsed("format")?, request.color()?, true);
    let reader = match (request.get::<&str>("text")?, request.get::<&str>("base64")?) {
        (Some(text), None) => Reader::of_text(text, options),
        (None, Some(encoded)) => {
            let bytes = BASE64_STANDARD.decode(encoded).map_err(Error::new).at("`base64`")?;
            Reader::of_stream(Cursor::new(bytes), "", options)?
        }
        _ => bail!("read needs either `text` or `base64`"),
    };
    Games::gather(reader.map(|entry| entry.record))?.object()
}

pub(super) fn input(desk: &mut Desk, _: &Request) -> Result<Value> {
    desk.service.input.object()
}

pub(super) fn write(_: &mut Desk, request: &Request) -> Result<Value> {
    let (record, format) = (request.game()?, request.need::<&str>("format")?);
    let (bytes, warnings) = written(&record, format.parse().at("`format`")?)?;
    let text = str::from_utf8(&bytes).ok().filter(|text| !text.contains('\0'));
    Ok(json!({ "text": text, "base64": BASE64_STANDARD.encode(&bytes), "warnings": warnings }))
}
