//! The action that sums up one player's games from their kept reviews.

use outflank_core::error::{At, Result, bail};
use outflank_core::{Color, Position};
use outflank_records::Record;
use outflank_study::archive::Archive;
use outflank_study::coach::{Departure, Season};
use outflank_study::review::Reviewer;
use serde_json::{Value, json};

use super::{coach, explorer, reviews};
use crate::host::{Folder, Storage};
use crate::records::{self, Games};
use crate::request::Request;
use crate::rows::season::{indices, object, puzzle_object};
use crate::rows::{joined, names};
use crate::saved_file::{SavedFile, is_name};
use crate::worker::Worker;

/// A season has at most this many games.
const MOST_GAMES: usize = 2000;

fn check_size(games: usize) -> Result<()> {
    if games > MOST_GAMES {
        bail!("a season has at most {MOST_GAMES} games; choose some years");
    }
    Ok(())
}

/// The saved games that were played from the start to a result, the oldest first, with their names.
fn finished_games(storage: &dyn Storage) -> Result<Vec<(String, Record)>> {
    let mut listed = storage.list(Folder::Saved)?;
    listed.retain(|it| is_name(&it.name));
    listed.sort_by_cached_key(|it| it.name.clone());
    // A game that cannot be read is left out here, as the list of saved games says what is wrong.
    let read = |name: String| {
        let record = SavedFile::read(storage, Folder::Saved, &name).ok()?.record().ok()?;
        let is_whole = record.outcome().is_some() && record.game.start() == Position::START;
        is_whole.then_some((name, record))
    };
    Ok(listed.into_iter().filter_map(|it| read(it.name)).collect())
}

fn departure_object(color: Color, departure: &Departure) -> Value {
    json!({
        "color": color.to_string(),
        "own": departure.position.side() == color,
        "indices": indices(&departure.games),
        "ply": departure.ply + 1,
        "number": 1 + Position::START.empties().saturating_sub(departure.position.empties()),
        "move": departure.played.to_string(),
        "expected": names(&departure.expected),
    })
}

pub(super) fn season(worker: &mut Worker, request: &Request) -> Result<Value> {
    let service = worker.service.clone();
    let storage = &*service.host.storage;
    let given = request.get::<Vec<Value>>("games")?;
    let saved = if given.is_none() { finished_games(storage)? } else { Vec::new() };
    let archive: Archive = match given {
        Some(games) => games.iter().map(records::parse).collect::<Result<_>>().at("`games`")?,
        None => saved.iter().map(|(_, record)| record.clone()).collect(),
    };
    let most_played = archive.players("").first().map(|person| person.name.clone());
    let Some(player) = request.get::<String>("player")?.or(most_played) else {
        bail!("there is no finished game with the names of its players");
    };
    let selection = archive.select(&explorer::filter(request)?.player(player))?;
    let mut season = Season::of(&selection, &service.openings);
    check_size(season.games.len())?;

    let book = worker.review_book()?;
    let mut reviewer = Reviewer::default().effort(service.review_effort());
    if let Some(book) = &book {
        reviewer = reviewer.book(book);
    }
    let mut waiting = Vec::new();
    let mut games = Vec::new();
    for (index, game) in season.games.iter_mut().enumerate() {
        let record = &game.record;
        let key = reviewer.for_record(record).key(&record.game, service.weights_name()?);
        game.review = reviews::kept(storage, &key);
        if game.review.is_none() {
            waiting.push(index);
        }
        let is_same = |own: &Record| own.game == record.game && own.black == record.black;
        let name = saved.iter().find(|(_, own)| is_same(own)).map(|(name, _)| name);
        games.push(json!({ "name": name, "game": records::object(record)? }));
    }

    let progress = coach::read(storage)?;
    let departures = Color::BOTH.into_iter().flat_map(|color| {
        let found = progress.repertoire(color).departures(&season);
        found.into_iter().map(move |departure| departure_object(color, &departure))
    });
    let new_puzzles = progress.new_puzzles(season.puzzles());
    let more = json!({
        "records": games,
        "waiting": indices(&waiting),
        "departures": departures.collect::<Value>(),
        "new_puzzles": new_puzzles.iter().map(puzzle_object).collect::<Value>(),
    });
    Ok(joined([object(&season), more]))
}

/// The games of one player of the archive.
pub(super) fn games_of(worker: &mut Worker, request: &Request) -> Result<Games> {
    let archive = explorer::archive(&worker.service)?;
    let filter = explorer::filter(request)?.player(request.need::<&str>("player")?);
    let selection = archive.games.select(&filter)?;
    let games: Vec<_> = selection.games_of_player().take(MOST_GAMES + 1).collect();
    check_size(games.len())?;
    if games.is_empty() {
        bail!("the player has no game in those years");
    }
    Games::gather(games.into_iter().map(|(record, _)| Ok(record)))
}
