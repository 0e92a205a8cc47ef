//! The actions that ask the archive.

use std::io::Cursor;
use std::sync::Arc;

use outflank_core::error::{At, Result, bail, error};
use outflank_records::{ReadOptions, Reader};
use outflank_study::Effort;
use outflank_study::archive::{Archive, Filter, Person};
use serde_json::{Value, json};

use super::uploads::{File, contents, zip_of};
use crate::host::LoadedArchive;
use crate::records;
use crate::request::Request;
use crate::rows::explorer::{Answer, hit_object};
use crate::service::Service;
use crate::worker::Worker;

const MOST_LISTED: usize = 1000;
const MOST_PLAYERS: usize = 20;

pub(super) fn archive(service: &Service) -> Result<Arc<LoadedArchive>> {
    let Some(archive) = service.current_archive() else {
        bail!("there is no archive: name one with --archive");
    };
    match archive.faults.first() {
        Some(fault) if archive.games.is_empty() => bail!("{fault}"),
        _ => Ok(archive),
    }
}

pub(super) fn open_archive(worker: &mut Worker, request: &Request) -> Result<Value> {
    let files = contents(&request.need::<Vec<File>>("files")?).at("`files`")?;
    open_archive_files(&worker.service, files)
}

/// Does the work of the action `open_archive`, for a host that has the names and the bytes of the
/// files. If they have no good game, the archive stays as it was.
pub fn open_archive_files(service: &Service, files: Vec<(String, Vec<u8>)>) -> Result<Value> {
    let (name, bytes) = match <[_; 1]>::try_from(files) {
        Ok([only]) => only,
        Err(several) => (String::new(), zip_of(several).at("`files`")?),
    };
    let mut options = ReadOptions::default();
    options.quiet = true;
    let reader = Reader::of_stream(Cursor::new(bytes), &name, options)?;
    let mut faults = Vec::new();
    let records = reader.map(|entry| entry.record);
    let games: Archive =
        records.filter_map(|it| it.map_err(|cause| faults.push(cause.to_string())).ok()).collect();
    if games.is_empty() {
        bail!("{}", faults.first().map_or("it holds no game", |fault| fault));
    }
    let counts = json!({ "games": games.len(), "unreadable": faults.len() });
    service.open_archive(LoadedArchive { games, faults });
    Ok(counts)
}

pub(super) fn filter(request: &Request) -> Result<Filter> {
    let years = request.get("years")?.map(Filter::parse_years).transpose().at("`years`")?;
    let mut filter = Filter::default();
    if let Some(player) = request.get::<&str>("player")? {
        filter = filter.player(player);
    }
    if let Some(color) = request.color()? {
        filter = filter.color(color);
    }
    if let Some(years) = years {
        filter = filter.years(years);
    }
    Ok(filter)
}

pub(super) fn explore(worker: &mut Worker, request: &Request) -> Result<Value> {
    let game = request.position()?;
    let effort = request.effort(Effort::default())?;
    let listed = request.within("list", 0..=MOST_LISTED)?;
    let skipped = request.get::<usize>("skip")?.unwrap_or(0);
    let service = worker.service.clone();
    let archive = archive(&service)?;
    let games = archive.games.select(&filter(request)?)?;
    let mut found = games.explore(&game.position());
    let book = worker.book()?;
    found.evaluate(worker.player()?.engine(), book.as_deref(), effort, &request.stop);
    let mut fields = Answer { game: &game, found: &found, openings: &service.openings }.object();
    fields["player"] = games.player().map(|player| player.name.as_str()).into();
    fields["unreadable"] = archive.faults.len().into();
    if let Some(count) = listed {
        let latest = found.latest(skipped.saturating_add(count));
        fields["list"] = latest.iter().skip(skipped).map(hit_object).collect();
    }
    Ok(fields)
}

pub(super) fn players(worker: &mut Worker, request: &Request) -> Result<Value> {
    let archive = archive(&worker.service)?;
    let found = archive.games.players(request.need("name")?).into_iter();
    let describe = |person: &Person| json!({ "name": person.name, "games": person.games });
    Ok(json!({ "players": found.take(MOST_PLAYERS).map(describe).collect::<Value>() }))
}

pub(super) fn archived(worker: &mut Worker, request: &Request) -> Result<Value> {
    let loaded = archive(&worker.service)?;
    let archive = &loaded.games;
    let index = request.need::<usize>("index")?;
    let record = archive.get(index.wrapping_sub(1));
    let record =
        record.ok_or_else(|| error!("`index`: expected a number from 1 to {}", archive.len()))?;
    let position = request.position()?.position();
    // An archive of this one game finds the symmetry under which it has the position.
    let alone: Archive = [record.clone()].into_iter().collect();
    let found = alone.select(&Filter::default())?.explore(&position).games.pop();
    let turned = found.map(|hit| record.transformed(hit.symmetry));
    let game = records::object(turned.as_ref().unwrap_or(&record))?;
    Ok(json!({ "game": game, "ply": found.map(|hit| hit.ply) }))
}
