//! The actions that ask the archive.

use outflank::Effort;
use outflank::archive::{Archive, Filter, Person};
use serde_json::{Value, json};

use super::request::Request;
use super::{Desk, Service, games};
use crate::analysis::explorer::{Answer, hit_object};
use crate::error::{At, Result, bail, error};

const MOST_LISTED: usize = 1000;
const MOST_PLAYERS: usize = 20;

fn archive(service: &Service) -> Result<&Archive> {
    match service.archive() {
        _ if service.archive_files.is_empty() => {
            bail!("there is no archive: name one with --archive")
        }
        (archive, faults) if archive.is_empty() && !faults.is_empty() => bail!("{}", faults[0]),
        (archive, _) => Ok(archive),
    }
}

pub(super) fn filter(request: &Request) -> Result<Filter> {
    let years = request.get("years")?.map(Filter::parse_years).transpose().at("`years`")?;
    let filter = request.get::<&str>("player")?.into_iter().fold(Filter::default(), Filter::player);
    let filter = request.color()?.into_iter().fold(filter, Filter::color);
    Ok(years.into_iter().fold(filter, Filter::years))
}

pub(super) fn explore(desk: &mut Desk, request: &Request) -> Result<Value> {
    let (game, effort) = (request.position()?, request.effort(Effort::default())?);
    let (listed, service) = (request.within("list", 0..=MOST_LISTED)?, desk.service.clone());
    let games = archive(&service)?.select(&filter(request)?)?;
    let mut found = games.explore(&game.position());
    desk.with_book(|desk, book| {
        found.evaluate(desk.player()?.engine(), book, effort, &request.stop);
        Ok(())
    })?;
    let mut fields = Answer { game: &game, found: &found, openings: &service.openings }.object();
    fields["player"] = games.player().map(|player| player.name.as_str()).into();
    fields["unreadable"] = service.archive().1.len().into();
    if let Some(count) = listed {
        fields["list"] = found.latest(count).iter().map(hit_object).collect();
    }
    Ok(fields)
}

pub(super) fn players(desk: &mut Desk, request: &Request) -> Result<Value> {
    let found = archive(&desk.service)?.players(request.need("name")?).into_iter();
    let describe = |person: &Person| json!({ "name": person.name, "games": person.games });
    Ok(json!({ "players": found.take(MOST_PLAYERS).map(describe).collect::<Value>() }))
}

pub(super) fn archived(desk: &mut Desk, request: &Request) -> Result<Value> {
    let (archive, index) = (archive(&desk.service)?, request.need::<usize>("index")?);
    let record = archive.get(index.wrapping_sub(1));
    let record =
        record.ok_or_else(|| error!("`index`: expected a number from 1 to {}", archive.len()))?;
    let position = request.position()?.position();
    let alone: Archive = [record.clone()].into_iter().collect();
    let found = alone.select(&Filter::default())?.explore(&position).games.pop();
    let turned = found.map(|hit| record.transformed(hit.symmetry));
    let game = games::object(turned.as_ref().unwrap_or(&record))?;
    Ok(json!({ "game": game, "ply": found.map(|hit| hit.ply) }))
}
